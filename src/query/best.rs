//! Optimisation: each solution found makes a better one a constraint.

use super::turns::{Job, Rounds, in_slices};
use super::{Ledger, Observer, Progress, Report, Settings, Task, failed_final_check, out_of_memory, split, symmetry};
use crate::analyse::{Interchange, Problem, interchanges};
use crate::budget::{Budget, Statistics, Step};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Fact, Strategy};
use crate::lower::Lowering;
use crate::model::{FinalCheck, TermId};
use num_bigint::BigUint;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard};

const MOST_CLIMBERS: usize = 4;
/// The work after which a run with a ledger is cut into pieces, so that a proof can be saved bit by bit.
const CUT_AFTER: u64 = 200_000_000;
const PIECES: usize = 64;
/// The work that one piece gets before the next has its turn, and that one leap gets before it is given up.
const WORK_ON_A_PIECE: u64 = 30_000_000;
const WORK_ON_A_LEAP: u64 = 300_000;

/// What the climbers share.
struct Summit<'o> {
    state: Mutex<State<'o>>,
    is_over: AtomicBool,
}

struct State<'o> {
    observer: &'o mut dyn Observer,
    best: Option<(i128, Vec<i64>)>,
    improvements: BigUint,
    /// The pieces that may still hold something better, each under a number of its own.
    open: Vec<(usize, Task)>,
    was_refused: bool,
    error: Option<Diagnostic>,
}

impl<'o> Summit<'o> {
    fn state(&self) -> MutexGuard<'_, State<'o>> {
        self.state.lock().expect("no thread panics")
    }

    fn fail(&self, error: Diagnostic) {
        self.state().error.get_or_insert(error);
        self.is_over.store(true, Ordering::Relaxed);
    }

    fn offer(&self, assignment: &[i64], check: &mut FinalCheck<'_>) {
        let (true, Some(cost)) = (check.accepts(assignment), check.cost()) else {
            return self.fail(failed_final_check());
        };
        let mut state = self.state();
        if state.best.as_ref().is_none_or(|(best, _)| cost < *best) && !state.was_refused {
            state.best = Some((cost, assignment.to_vec()));
            state.improvements += 1u8;
            if let refusal @ (Ok(false) | Err(_)) = state.observer.solution(assignment, Some(cost)) {
                (state.was_refused, state.error) = (true, refusal.err());
                self.is_over.store(true, Ordering::Relaxed);
            }
        }
    }
}

impl State<'_> {
    fn save(&mut self) -> Result<()> {
        let open = self.open.iter().map(|(_, task)| task.clone()).collect();
        self.observer.save(&Ledger {
            found: self.improvements.clone(),
            open,
            best: self.best.as_ref().map(|(_, best)| best.clone()),
        })
    }
}

struct Climber<'a, 'o> {
    problem: &'a Problem,
    cost: TermId,
    summit: &'a Summit<'o>,
    lowering: Lowering,
    check: FinalCheck<'a>,
    /// The best cost that its engine has been told of.
    known: Option<i128>,
    /// The piece in hand, as facts, and the work left for it.
    piece: Option<(usize, Vec<Fact>)>,
    turn: usize,
    patience: Budget,
    /// How much better it tries to get at once, and the work left for the try. A cost that falls by one at a time
    /// across a huge range would otherwise take for ever.
    leap: i128,
    leap_patience: Budget,
}

impl Job for Climber<'_, '_> {
    fn take_turn(&mut self, quota: u64, is_over: &(dyn Fn() -> bool + Sync)) {
        in_slices(&mut Budget::new(quota), is_over, |slice| self.work(slice).is_some());
    }
}

impl<'a, 'o> Climber<'a, 'o> {
    fn new(
        problem: &'a Problem,
        cost: TermId,
        summit: &'a Summit<'o>,
        ordered: &[Interchange],
        seed: Option<u64>,
        place: usize,
    ) -> Self {
        let mut lowering =
            Lowering::new(problem, if place == 0 { seed } else { Some(seed.unwrap_or(0).wrapping_add(place as u64)) });
        ordered.iter().for_each(|interchange| lowering.order_values(interchange));
        if place > 0 || lowering.orders_tasks() {
            lowering.engine.pin([Strategy::Activity, Strategy::Activity, Strategy::Fewest, Strategy::Dive][place]);
        }
        let (check, patience) = (FinalCheck::new(&problem.model), Budget::new(0));
        Climber {
            problem,
            cost,
            summit,
            lowering,
            check,
            known: None,
            piece: None,
            turn: place * 7,
            patience,
            leap: 1,
            leap_patience: patience,
        }
    }

    /// Takes up the best cost so far and a piece that is open, and states what to look for. `None` if none is open.
    fn aim(&mut self) -> Option<usize> {
        let state = self.summit.state();
        let best = state.best.as_ref().map(|(cost, _)| *cost);
        let is_open = self.piece.as_ref().is_some_and(|(piece, _)| state.open.iter().any(|(open, _)| open == piece));
        let moves_on = !is_open || self.patience.is_spent() && state.open.len() > 1;
        let next = if moves_on { Some(state.open.get(self.turn % state.open.len().max(1))?.clone()) } else { None };
        drop(state);
        let gives_up_leap = self.leap > 1 && self.leap_patience.is_spent();
        if next.is_none() && best == self.known && !gives_up_leap {
            return self.piece.as_ref().map(|(piece, _)| *piece);
        }
        if let Some((piece, task)) = next {
            self.piece = Some((piece, self.lowering.facts_of(&task.cube)));
            (self.turn, self.patience) = (self.turn + 1, Budget::new(WORK_ON_A_PIECE));
        }
        let (piece, mut facts) = self.piece.clone()?;
        if let Some(best) = best.filter(|_| best != self.known) {
            let better = self.lowering.at_most(self.cost, best - 1);
            self.lowering.engine.add_clause([better]);
            self.leap =
                self.known.map_or(1, |known| (2 * (known - best)).min((best - self.lowering.least(self.cost)) / 2));
            (self.known, self.leap_patience) = (Some(best), Budget::new(WORK_ON_A_LEAP));
        } else {
            self.leap = 1;
        }
        facts.extend(best.filter(|_| self.leap > 1).map(|best| self.lowering.at_most(self.cost, best - self.leap)));
        self.lowering.engine.assume(&facts);
        Some(piece)
    }

    fn work(&mut self, budget: &mut Budget) -> Option<()> {
        let piece = self.aim()?;
        let before = budget.left();
        match self.lowering.engine.solve(budget) {
            Step::Solution => {
                let mut assignment = vec![0; self.problem.domains.len()];
                self.lowering.read(&self.problem.variables, &mut assignment);
                self.lowering.engine.follow_solution();
                self.summit.offer(&assignment, &mut self.check);
                budget.spend(self.problem.model.terms.count());
            }
            Step::Exhausted if self.leap > 1 => self.leap_patience = Budget::new(0),
            Step::Exhausted => {
                let mut state = self.summit.state();
                state.open.retain(|(open, _)| *open != piece);
                self.summit.is_over.fetch_or(state.open.is_empty(), Ordering::Relaxed);
            }
            Step::Paused if self.lowering.engine.is_overgrown() => self.summit.fail(out_of_memory()),
            Step::Paused => {}
        }
        [&mut self.patience, &mut self.leap_patience]
            .into_iter()
            .for_each(|patience| patience.spend((before - budget.left()) as usize));
        Some(())
    }
}

pub fn run(problem: &Problem, cost: TermId, settings: &Settings, observer: &mut dyn Observer) -> Result<Report> {
    let interchanges = interchanges(problem, Some(cost));
    let methods =
        ["engine"].into_iter().chain((!interchanges.is_empty()).then_some("interchangeable values")).collect();
    // A ledger or a part must say all that it leaves out, so there symmetry is in the tasks and not in the engine.
    let is_whole = !settings.keeps_ledger && settings.resume.is_none();
    let (ordered, in_tasks) = if is_whole { (&interchanges[..], &[][..]) } else { (&[][..], &interchanges[..]) };
    let ledger = settings.resume.clone().unwrap_or_else(|| {
        let (tasks, _) = symmetry::tasks(problem, in_tasks, false);
        Ledger { open: tasks, ..Ledger::default() }
    });
    let open = ledger.open.into_iter().enumerate().collect();
    let state = State { observer, best: None, improvements: BigUint::ZERO, open, was_refused: false, error: None };
    let summit = Summit { state: Mutex::new(state), is_over: AtomicBool::new(false) };
    if let Some(best) = &ledger.best {
        summit.offer(best, &mut FinalCheck::new(&problem.model));
        summit.state().improvements = ledger.found;
    }
    let is_over = || summit.is_over.load(Ordering::Relaxed) || settings.stop.is_due();
    let (mut rounds, mut climbers, mut is_cut) = (Rounds::default(), Vec::new(), !settings.keeps_ledger);
    let statistics = |climbers: &[Climber<'_, '_>]| {
        let mut statistics = Statistics::default();
        climbers.iter().for_each(|climber| statistics += climber.lowering.engine.statistics);
        statistics
    };
    while !summit.state().open.is_empty() {
        let places = climbers.len()..rounds.threads(settings.threads).min(MOST_CLIMBERS);
        climbers.extend(places.map(|place| Climber::new(problem, cost, &summit, ordered, settings.seed, place)));
        rounds.play(climbers.iter_mut().map(|climber| vec![climber as &mut dyn Job]).collect(), &is_over);
        if is_over() {
            break;
        }
        let least = climbers.iter_mut().map(|climber| climber.lowering.least(cost)).max().unwrap_or(i128::MIN);
        let mut state = summit.state();
        if !is_cut && rounds.work >= CUT_AFTER && state.open.len() < PIECES / 2 {
            let numbers = state.open.iter().map(|(number, _)| number + 1).max().unwrap_or(0)..;
            state.open = numbers
                .zip(split::shuffled(problem, state.open.iter().map(|(_, task)| task.clone()).collect(), PIECES))
                .collect();
            climbers.iter_mut().for_each(|climber| climber.piece = None);
            is_cut = true;
        }
        let costs = state.best.as_ref().map(|(best, _)| (*best, least.min(*best)));
        let progress =
            Progress { nodes: statistics(&climbers).nodes, found: state.improvements.clone(), done: None, costs };
        state.observer.progress(&progress);
        if state.observer.wants_ledger() {
            state.save()?;
        }
    }
    let mut state = summit.state();
    state.error.take().map_or(Ok(()), Err)?;
    if settings.keeps_ledger {
        state.save()?;
    }
    let (count, cost) = (state.improvements.clone(), state.best.as_ref().map(|(cost, _)| *cost));
    Ok(Report { count, is_exhaustive: state.open.is_empty(), cost, methods, statistics: statistics(&climbers) })
}
