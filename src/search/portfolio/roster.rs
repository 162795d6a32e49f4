//! What happens between rounds: members join and retire, shares are adjusted, and the favourite may be replaced.

use super::agenda::Agenda;
use super::context::{Kind, Role};
use super::pool::WorkerPool;
use super::table::{Joins, MEMBERS, MOST_SPARE_COPIES, Tasks};
use super::{Portfolio, Task, split};
use crate::search::searchers::FULL_SHARE;
use num_bigint::BigUint;
use std::sync::Arc;

/// What is left of a long search is cut into pieces, in random order. The share of them that is done is then a fair
/// estimate of progress, and a frontier advances even where there are no solutions.
const PIECES: usize = 256;
/// A search that lasts this many times `Tuning::before_cutting` is cut again, into more pieces.
const RECUT_AFTER: u64 = 75;
const PIECES_OF_A_RECUT: usize = 4096;
/// Cutting slows a proof of optimality more than it slows an enumeration, so a proof gets only enough pieces for
/// checkpoints to record its progress.
const PIECES_OF_A_PROOF: usize = 64;
/// A rival that has found fewer solutions than the favourite has its share halved for each factor of four in the
/// favourite's count, at most this many times.
const MOST_HALVINGS: u64 = 7;
const FAR_NARROWER_GAP: i128 = 3;
/// The work over which a heuristic's share would grow from nothing to a full one: about a second of the favourite's
/// time.
const WORK_OF_THE_RAMP: u64 = 40_000_000;
/// The work that may go into setting engines up before any other is done. Beyond it, the search must have done this many
/// times as much work as the setting up takes: at first, and once there is a solution.
pub const FREE_SETUP: u64 = 3_000_000;
const PATIENCE: [u64; 2] = [1, 4];
/// Engines are set up only while their estimated memory stays within this. One that alone needs more waits
/// `PATIENCE_WITH_A_GIANT` times as long.
const MOST_ENGINE_BYTES: u64 = 300_000_000;
const PATIENCE_WITH_A_GIANT: u64 = 8;
/// The work for which a relaxation that may settle the problem gets most of the turns while it solves its first LP.
const WORK_AT_THE_ROOT: u64 = 300_000_000;

impl Portfolio {
    pub(super) fn admit_favourite(&mut self) {
        let context = &self.context;
        let mut favourites = (0..MEMBERS.len())
            .filter(|row| MEMBERS[*row].kind == context.kind() && MEMBERS[*row].joins == Joins::AsFavourite);
        let chosen = favourites.clone().find(|row| context.admits(&MEMBERS[*row]) && (MEMBERS[*row].applies)(context));
        let row = chosen.or(favourites.next_back()).expect("the last favourite of each kind takes any problem");
        let pool = WorkerPool::new(context, row, 0, self.agenda_for(MEMBERS[row].tasks));
        self.pools.push_mut(pool).is_resting = chosen.is_none();
    }

    /// There is always a favourite, so that every search can end. One that has been switched off rests for as long as
    /// another member can do the work.
    fn rest_or_wake_favourite(&mut self) {
        let (favourite, rivals) = self.pools.split_first_mut().expect("there is a favourite");
        let has_stand_in =
            self.total.is_none() && rivals.iter().any(|pool| !pool.has_withdrawn() && pool.brief.share > 0);
        favourite.is_resting = has_stand_in && !self.context.admits(favourite.brief.member());
    }

    pub(super) fn review(&mut self) {
        let is_optimising = self.context.kind() == Kind::Optimising;
        if self.divides_tasks() {
            self.relieve_sink();
            self.promote();
        } else if is_optimising {
            self.weigh_bounds();
        }
        self.admit();
        self.ramp_up_heuristics();
        self.retire();
        self.rest_or_wake_favourite();
        if is_optimising {
            self.hold_engines_back();
            self.award_bonuses();
        }
        if self.divides_tasks() && self.pools[0].size() < self.threads && self.pools[0].open().is_some() {
            self.pools[0].grow_to(self.threads);
        }
        self.cut();
    }

    /// Whether the threads share out the favourite's tasks, rather than each trying a member of its own.
    pub(super) fn divides_tasks(&self) -> bool {
        self.context.kind() == Kind::Enumerating && !self.context.wants_few()
    }

    fn agenda_for(&self, tasks: Tasks) -> Arc<Agenda> {
        let context = &self.context;
        Agenda::new(match tasks {
            Tasks::Shared if let Some(favourite) = self.pools.first() => return favourite.brief.agenda.clone(),
            Tasks::All => context.all_tasks(),
            Tasks::Whole => vec![Task::whole()],
            Tasks::ForEngine | Tasks::Shared if context.orders_values() => vec![Task::whole()],
            Tasks::Reduced | Tasks::ForEngine | Tasks::Shared => context.reduced_tasks.clone(),
        })
    }

    fn admit(&mut self) {
        for row in std::mem::take(&mut self.candidates) {
            let member = &MEMBERS[row];
            let copies = match member.joins {
                Joins::AsFavourite => continue,
                Joins::AfterFirstRound => 1,
                Joins::OnSpareThreads => {
                    let busy = if self.context.kind() == Kind::Optimising { 2 } else { 1 };
                    self.threads.saturating_sub(busy).min(MOST_SPARE_COPIES)
                }
                Joins::WithIncumbent => usize::from(self.sink.incumbent().is_some()),
            };
            if copies == 0 {
                self.candidates.push(row);
            } else if (member.applies)(&self.context) {
                for copy in 0..copies {
                    self.pools.push(WorkerPool::new(&self.context, row, copy, self.agenda_for(member.tasks)));
                }
                self.pools[1..].sort_by_cached_key(|pool| pool.brief.row);
            }
        }
    }

    fn retire(&mut self) {
        let has_solution = self.pools[0].found() > BigUint::ZERO || self.sink.accepted() > 0;
        for pool in self.pools.split_off(1) {
            let is_needless = match pool.brief.role {
                Role::Lists => !self.sink.remembers(),
                Role::Counts => self.total.is_some(),
                Role::Refutes => self.total.is_some() || has_solution,
                Role::Improves | Role::Bounds => false,
            };
            // A lister that has found solutions is kept even when it can do no more, because `relieve_sink` must see
            // that the favourite was not the only finder.
            let is_spent = pool.has_withdrawn() || pool.brief.share == 0;
            if is_needless || is_spent && (pool.brief.role != Role::Lists || pool.found() == BigUint::ZERO) {
                self.retired.add(pool.accounts());
                self.retired_bound = self.retired_bound.max(pool.bound());
            } else {
                self.pools.push(pool);
            }
        }
    }

    fn make_favourite(&mut self, pool: usize) {
        if pool > 0 {
            self.pools.swap(0, pool);
            self.pools[0].brief.share = FULL_SHARE;
            self.cuts = 0;
        }
    }

    /// Several members may list at once only while the sink remembers solutions to drop duplicates. Once there are too
    /// many to remember, the lister that has found the most becomes the favourite, and goes on alone.
    fn relieve_sink(&mut self) {
        if self.sink.is_crowded(self.context.settings.tuning.most_remembered) {
            let can_list = |pool: &WorkerPool| pool.brief.role == Role::Lists && !pool.has_withdrawn();
            let listers = (0..self.pools.len()).rev().filter(|pool| can_list(&self.pools[*pool]));
            let leader = listers.max_by_key(|pool| self.pools[*pool].found()).unwrap_or(0);
            self.make_favourite(leader);
            let has_listed = |pool: &WorkerPool| pool.brief.role == Role::Lists && pool.found() > BigUint::ZERO;
            self.sink.stop_remembering(!self.pools[1..].iter().any(has_listed));
        }
    }

    /// Adjusts shares when enumerating. The rate at which a searcher finds solutions shows how well it suits the
    /// problem, so a rival that is far ahead becomes the favourite, and rivals that trail the favourite get less work.
    fn promote(&mut self) {
        if self.total.is_some() {
            return;
        }
        let role = self.pools[0].brief.role;
        let lead = self.pools[0].found();
        let far_ahead = &lead * 2u8 + self.context.settings.tuning.clear_lead;
        let is_far_ahead = |pool: &WorkerPool| {
            pool.brief.role == role && pool.walks() && !pool.has_withdrawn() && pool.found() > far_ahead
        };
        let may_change = role == Role::Counts || self.sink.remembers();
        if may_change && let Some(ahead) = self.pools.iter().position(is_far_ahead) {
            return self.make_favourite(ahead);
        }
        for pool in self.pools[1..].iter_mut().filter(|pool| pool.walks() && pool.found() < lead) {
            pool.brief.share = pool.brief.share.min(FULL_SHARE >> (lead.bits() / 2).min(MOST_HALVINGS));
        }
    }

    /// Adjusts shares when optimising, by comparing lower bounds. A relaxation that bounds the cost no better than the
    /// favourite does is seldom the one to finish, so it gets little work. One that closes most of the gap nearly
    /// always is, so it gets most of the work.
    fn weigh_bounds(&mut self) {
        let (favourite, rivals) = self.pools.split_first_mut().expect("there is a favourite");
        let own = favourite.bound();
        let best = self.sink.best_cost();
        favourite.brief.share = FULL_SHARE;
        for pool in rivals.iter_mut().filter(|pool| pool.brief.role == Role::Bounds && pool.statistics().nodes > 0) {
            let gap = |bound: Option<i128>| Some(best? - bound?);
            let is_far_better = gap(pool.bound()).zip(gap(own)).is_some_and(|(its, own)| its < own / FAR_NARROWER_GAP);
            pool.brief.share = if pool.bound() > own { FULL_SHARE } else { FULL_SHARE / 8 };
            if is_far_better {
                pool.brief.share = 2 * FULL_SHARE;
                favourite.brief.share = FULL_SHARE / 3;
            }
        }
    }

    /// On a large problem, the heuristics have a good solution before an engine would even be set up. So the engines
    /// start one by one as the run goes on, and only as many as memory allows. The relaxation goes first if it may
    /// settle the problem outright.
    fn hold_engines_back(&mut self) {
        let weight = self.context.weight_of_engine();
        let is_engine = |pool: &WorkerPool| pool.brief.member().is_engine;
        let has_heuristic = self.pools.iter().any(|pool| pool.brief.member().is_heuristic && !is_engine(pool));
        let has_solution = self.sink.incumbent().is_some();
        let may_settle = |pool: &WorkerPool| pool.brief.role == Role::Bounds && self.context.has_separable_cost();
        let mut engines = self.pools.iter().filter(|pool| is_engine(pool) && pool.is_set_up()).count() as u64;
        let mut waiting = Vec::from_iter(self.pools.iter_mut().filter(|pool| is_engine(pool) && !pool.is_set_up()));
        waiting.retain(|pool| self.context.admits(pool.brief.member()));
        waiting.sort_by_key(|pool| !may_settle(pool));
        for pool in waiting {
            let mut patience = PATIENCE[usize::from(has_solution && !may_settle(pool))];
            patience *= if weight.bytes > MOST_ENGINE_BYTES { PATIENCE_WITH_A_GIANT } else { 1 };
            let is_due = patience * ((engines + 1) * weight.work()).saturating_sub(FREE_SETUP) <= self.clock.now;
            let has_room = engines == 0 || (engines + 1) * weight.bytes <= MOST_ENGINE_BYTES;
            pool.is_resting = !(has_room && (is_due || !has_heuristic));
            if !pool.is_resting && weight.work() > FREE_SETUP {
                pool.starts_at = 0;
            }
            engines += u64::from(!pool.is_resting && pool.starts_at <= self.work);
        }
    }

    fn award_bonuses(&mut self) {
        let cost = self.sink.best_cost();
        if std::mem::replace(&mut self.reviewed_cost, cost) != cost {
            self.clock.last_improvement = self.clock.now;
        }
        let promise = |pool: &WorkerPool| pool.brief.member().promise * u64::from(pool.is_set_up());
        let promises = Vec::from_iter(self.pools.iter().map(promise));
        let mut merits = Vec::from_iter(self.pools.iter_mut().map(WorkerPool::merit));
        let bonuses = self.clock.bonuses(&mut merits, &promises, self.context.problem.variables.len());
        let all: u64 = bonuses.iter().sum();
        for (pool, bonus) in self.pools.iter_mut().zip(bonuses) {
            // A relaxation has nothing to show until its first LP is solved.
            let is_at_root = pool.brief.role == Role::Bounds && pool.is_set_up() && pool.statistics().nodes == 0;
            pool.brief.bonus = if is_at_root && pool.work() < WORK_AT_THE_ROOT && self.context.has_separable_cost() {
                3 * all
            } else {
                bonus
            };
        }
    }

    fn ramp_up_heuristics(&mut self) {
        let share = (FULL_SHARE / 4 + FULL_SHARE * self.work / WORK_OF_THE_RAMP).min(FULL_SHARE);
        for pool in self.pools.iter_mut().filter(|pool| pool.brief.member().is_heuristic) {
            pool.brief.share = share;
        }
    }

    fn cut(&mut self) {
        let settings = &self.context.settings;
        let is_optimising = self.context.kind() == Kind::Optimising;
        let (due, pieces) = match self.cuts {
            0 if self.divides_tasks() => (settings.tuning.before_cutting, PIECES),
            1 if self.divides_tasks() => (RECUT_AFTER * settings.tuning.before_cutting, PIECES_OF_A_RECUT),
            0 if is_optimising && settings.keeps_frontier => {
                (settings.tuning.before_cutting_a_proof, PIECES_OF_A_PROOF)
            }
            _ => return,
        };
        if self.work >= due
            && let Some(open) = self.pools[0].open()
            && !(is_optimising && 2 * open.len() >= pieces)
        {
            self.pools[0].replace(split::shuffled(&self.context.problem, open, pieces, settings));
            self.cuts += 1;
        }
    }
}
