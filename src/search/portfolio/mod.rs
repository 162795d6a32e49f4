//! The one scheduler, for listing, counting and optimising. Members take turns in rounds of growing length until one of
//! them has the whole answer. Work is counted and never timed, so a run on one thread is deterministic.
//!
//! A *member* is a row of `table::MEMBERS`: a searcher, and when to use it. The *favourite* is the member that is
//! expected to finish first, and the others are its *rivals*.

mod account;
mod agenda;
mod context;
mod frontier;
mod lanes;
mod merit;
mod pool;
mod request;
mod roster;
mod sink;
pub mod split;
pub mod symmetry;
mod table;
mod worker;

pub use account::{Account, Accounts};
pub use frontier::{Frontier, Task};
pub use request::{Event, Mode, Report, Settings, Status};
pub use table::switched_off;

use crate::base::budget::Budget;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::search::analyse::Problem;
use crate::search::searchers::FULL_SHARE;
use context::{Context, Kind, Role};
use merit::Clock;
use num_bigint::BigUint;
use pool::WorkerPool;
use roster::FREE_SETUP;
use sink::{Batch, SolutionSink};
use table::MEMBERS;

/// What a round costs even if no member has a turn in it.
const WORK_OF_A_ROUND: usize = 100;
/// About the sum of the shares in a round, without bonuses.
const USUAL_SHARES: u64 = 3 * FULL_SHARE;

/// The stop signal is checked once for this many solutions that are handed to the caller. So a batch of up to this many
/// is always delivered in full, even after a stop.
const GIVEN_IN_ANY_CASE: usize = 16;

pub struct Portfolio {
    context: Context,
    sink: SolutionSink,
    /// The number of solutions of the whole puzzle that each solution of this problem stands for. `earlier` is the
    /// count of the run that is being resumed.
    factor: BigUint,
    earlier: BigUint,
    /// One pool for each running member. The first is the favourite's: its tasks are divided among the threads, and
    /// what is left of them is the frontier.
    pools: Vec<WorkerPool>,
    /// The rows of the table that may yet join.
    candidates: Vec<usize>,
    retired: Accounts,
    retired_bound: Option<i128>,
    /// Counts the work of the first thread.
    clock: Clock,
    /// The incumbent's cost at the last review.
    reviewed_cost: Option<i128>,
    /// The sum of the quotas of the rounds that are over.
    work: u64,
    threads: usize,
    is_between_rounds: bool,
    cuts: usize,
    /// The result of the first complete search, once a pool has finished one.
    total: Option<Total>,
    is_over: bool,
    /// Solutions to hand to the caller. The first `given` have been handed over.
    outbox: Batch,
    given: usize,
    owes_progress: bool,
}

struct Total {
    /// The number of solutions. Where only one is wanted, a pool may break symmetry without weighting its count, but
    /// such a pool finishes only if there is no solution at all.
    found: BigUint,
    finisher: &'static str,
}

impl Portfolio {
    pub fn new(problem: Problem, mode: Mode, settings: Settings, factor: BigUint) -> Portfolio {
        let context = Context::new(problem, mode, settings);
        let sink = SolutionSink::new(
            &context.problem,
            mode.wanted(),
            context.rival_role() == Role::Lists,
            context.settings.keeps_frontier,
        );
        let earlier = context.settings.resume.as_ref().map(|frontier| frontier.found.clone()).unwrap_or_default();
        let mut portfolio = Portfolio {
            candidates: (0..MEMBERS.len()).filter(|row| context.admits(&MEMBERS[*row])).collect(),
            context,
            sink,
            factor,
            earlier,
            pools: Vec::new(),
            retired: Accounts::default(),
            retired_bound: None,
            clock: Clock::default(),
            reviewed_cost: None,
            work: 0,
            threads: 1,
            is_between_rounds: true,
            cuts: 0,
            total: None,
            is_over: false,
            outbox: Batch::default(),
            given: 0,
            owes_progress: false,
        };
        portfolio.admit_favourite();
        if portfolio.context.kind() == Kind::Optimising && portfolio.context.weight_of_engine().work() > FREE_SETUP {
            portfolio.review();
        }
        portfolio
    }

    /// When optimising: offers a solution from elsewhere as the incumbent. It must have passed the final check.
    pub fn offer(&self, assignment: &[i64], cost: i128) {
        self.sink.offer_better(assignment, cost);
    }

    /// Searches until about `budget` is spent, unless an event is waiting.
    pub fn advance(&mut self, budget: &mut Budget) -> Result<()> {
        if !self.owes_progress && !self.is_over {
            self.search(budget)?;
            self.sink.collect(&mut self.outbox);
            self.given = 0;
            self.owes_progress = true;
        }
        Ok(())
    }

    /// The next event, after `advance`.
    pub fn next_event(&mut self) -> Event<'_> {
        if self.given < self.outbox.len() {
            if self.leaves_the_rest() {
                self.is_over = true;
                return Event::Done;
            }
            let place = self.given;
            self.given += 1;
            return Event::Solution { assignment: self.outbox.assignment(place), costs: self.outbox.costs(place) };
        }
        self.owes_progress = false;
        if self.is_over { Event::Done } else { Event::Progress }
    }

    /// Whether to drop the rest of the outbox because the run has been stopped. Otherwise a caller that is slow to
    /// consume a long list could not stop promptly.
    fn leaves_the_rest(&self) -> bool {
        self.given >= GIVEN_IN_ANY_CASE
            && self.given.is_multiple_of(GIVEN_IN_ANY_CASE)
            && self.context.own_role() == Role::Lists
            && !self.context.settings.keeps_frontier
            && self.context.settings.stop.is_due()
    }

    fn search(&mut self, budget: &mut Budget) -> Result<()> {
        loop {
            self.play(budget);
            self.note_finisher()?;
            let settings = &self.context.settings;
            let is_used_up = settings.most_work.is_some_and(|most| self.work >= most);
            self.is_over = self.is_settled() || self.sink.has_enough() || is_used_up || settings.stop.is_due();
            if self.is_between_rounds && !self.is_over {
                self.threads = if self.work < settings.tuning.before_threads { 1 } else { settings.threads.max(1) };
                self.review();
                if self.pools[0].has_withdrawn() {
                    return Err(out_of_memory());
                }
            }
            if self.is_over || budget.is_spent() || self.sink.wants_pause() {
                return Ok(());
            }
        }
    }

    /// Continues the present round, or begins a new one: assigns the workers to threads, and runs their turns.
    fn play(&mut self, budget: &mut Budget) {
        let divides_tasks = self.divides_tasks();
        let leads_alone = self.context.cost().is_some() && self.pools[0].brief.share == FULL_SHARE;
        let Portfolio { context, sink, .. } = self;
        let tuning = context.settings.tuning;
        // Bonuses take work from the others, and do not make the round longer.
        let bonuses: u64 = self.pools.iter().map(|pool| pool.brief.bonus).sum();
        let quota = (self.work / 2).clamp(tuning.first_round, tuning.longest_round) * USUAL_SHARES;
        let quota = quota.div_ceil(USUAL_SHARES + bonuses);
        let mut lanes: Vec<Vec<_>> = (0..self.threads).map(|_| Vec::new()).collect();
        let active = self.pools.iter_mut().filter(|pool| pool.starts_at <= self.work && !pool.is_resting);
        for (place, pool) in active.enumerate() {
            for (worker, turn) in pool.turns(context, sink).enumerate() {
                let lane = match place {
                    _ if divides_tasks => worker % self.threads,
                    0 => 0,
                    // When optimising, the favourite has a thread to itself, unless `weigh_bounds` has cut its share.
                    _ if self.threads > 1 && leads_alone => 1 + place % (self.threads - 1),
                    _ => place % self.threads,
                };
                lanes[lane].push(turn);
            }
        }
        lanes.retain(|lane| !lane.is_empty());
        if self.is_between_rounds {
            budget.spend(WORK_OF_A_ROUND);
            for turn in lanes.iter_mut().take(1).flatten() {
                turn.grant(quota);
            }
        }
        let must_pause = || sink.wants_pause() || context.settings.stop.is_due();
        let before = *budget;
        self.is_between_rounds = lanes::play(lanes, quota, budget, &must_pause);
        self.clock.now += budget.spent_since(before) as u64;
        if self.is_between_rounds {
            self.work += quota;
        }
    }

    fn note_finisher(&mut self) -> Result<()> {
        if self.sink.has_failed_check() {
            return Err(failed_final_check());
        }
        let finished = self.pools.iter().rev().filter(|pool| pool.brief.agenda.is_finished());
        if let Some(pool) = finished.max_by_key(|pool| pool.is_finisher()) {
            self.total = Some(Total { found: pool.found(), finisher: pool.name() });
        }
        let lists = self.context.own_role() == Role::Lists;
        if lists && self.total.as_ref().is_some_and(|total| total.found < self.sink.accepted().into()) {
            return Err(Diagnostic::bug("more solutions were listed than exist"));
        }
        Ok(())
    }

    /// Whether the question is answered. When listing, a pool that only counts may finish first, and the list is
    /// complete only once it is as long as that count.
    fn is_settled(&self) -> bool {
        let lists = self.context.own_role() == Role::Lists;
        self.total.as_ref().is_some_and(|total| !lists || total.found <= self.sink.accepted().into())
    }

    /// The indices in the outbox of the solutions that the caller has not received.
    fn ungiven(&self) -> std::ops::Range<usize> {
        self.given..self.outbox.len()
    }

    fn count(&self) -> BigUint {
        &self.earlier
            + match (self.context.mode, &self.total) {
                (Mode::Count, Some(total)) => &total.found * &self.factor,
                (Mode::Count, None) => self.pools[0].found() * &self.factor,
                _ => (self.sink.accepted() - self.ungiven().len() as u64).into(),
            }
    }

    /// The work that a resumed run must still do. `None` while solutions wait in the outbox, or if the favourite cannot
    /// describe its open work at present.
    pub fn frontier(&self) -> Option<Frontier> {
        if !self.ungiven().is_empty() {
            return None;
        }
        let open = if self.is_settled() { Vec::new() } else { self.pools[0].open()? };
        Some(Frontier { found: self.count(), open, ..Frontier::default() })
    }

    pub fn report(&self) -> Report {
        let favourite = &self.pools[0];
        let peers = self.pools.iter().rev().filter(|pool| pool.brief.role == favourite.brief.role);
        let searcher = match &self.total {
            Some(total) if self.is_settled() => total.finisher,
            _ => peers.max_by_key(|pool| pool.found()).unwrap_or(favourite).name(),
        };
        let cost = self.sink.best_cost();
        let proved =
            self.pools.iter().map(WorkerPool::bound).fold(self.context.floor().max(self.retired_bound), Option::max);
        let mut accounts = Accounts::default();
        accounts.add(self.pools.iter().flat_map(WorkerPool::accounts).chain(self.retired.clone()));
        Report {
            count: self.count(),
            is_exhaustive: self.is_settled() && self.ungiven().is_empty(),
            done: (self.divides_tasks() && self.cuts > 0).then(|| 1.0 - favourite.open_share()),
            costs: cost.into_iter().collect(),
            rank: 0,
            bound: if self.is_settled() {
                cost
            } else {
                proved.map(|proved| cost.map_or(proved, |cost| proved.min(cost)))
            },
            methods: [searcher].into_iter().chain(self.context.symmetry).collect(),
            accounts,
        }
    }
}

pub fn failed_final_check() -> Diagnostic {
    Diagnostic::bug("a solution failed the final check")
}

pub fn out_of_memory() -> Diagnostic {
    Diagnostic::new(Code::Limit, "the search has outgrown its memory")
        .help("bounds are creeping across a huge domain one value at a time: declare narrower domains")
}
