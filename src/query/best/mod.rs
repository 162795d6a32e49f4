//! Optimisation: each solution found makes a better one a constraint.

mod climber;
mod sifter;
mod summit;

use super::turns::{Job, Rounds, WORK_BEFORE_RELAXING};
use super::{Ledger, Observer, Progress, Report, Settings, Task, split, symmetry};
use crate::analyse::{Problem, interchanges};
use crate::budget::{Statistics, quota};
use crate::diagnostic::Result;
use crate::lower::suits_relaxation;
use crate::model::{FinalCheck, TermId};
use climber::Climber;
use num_bigint::BigUint;
use sifter::Sifter;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use summit::{State, Summit};

const MOST_CLIMBERS: usize = 4;
/// The work after which a run with a ledger is cut into pieces, so that a proof can be saved bit by bit.
const CUT_AFTER: u64 = quota(200_000_000);
const PIECES: usize = 64;

pub fn run(problem: &Problem, cost: TermId, settings: &Settings, observer: &mut dyn Observer) -> Result<Report> {
    let interchanges = interchanges(problem, Some(cost));

    // A ledger or a part must say all that it leaves out, so there symmetry is in the tasks and not in the engine.
    let is_whole = !settings.keeps_ledger && settings.resume.is_none();
    let ordered = if is_whole { &interchanges[..] } else { &[] };
    let start = || Ledger { open: symmetry::tasks(problem, &interchanges, false).0, ..Ledger::default() };
    let mut ledger = settings.resume.clone().unwrap_or_else(start);
    let cubes = ledger.open.iter().map(|task| task.cube.clone()).collect();
    if is_whole {
        ledger.open = vec![Task::of(Vec::new())];
    }
    let open = ledger.open.into_iter().enumerate().collect();
    let state = State { observer, best: None, improvements: BigUint::ZERO, open, was_refused: false, error: None };
    let summit = Summit { state: Mutex::new(state), is_over: AtomicBool::new(false) };
    if let Some(best) = &ledger.best {
        summit.offer(best, &mut FinalCheck::new(&problem.model));
        summit.state().improvements = ledger.found;
    }
    let is_over = || summit.is_over.load(Ordering::Relaxed) || settings.stop.is_due();
    let (mut rounds, mut climbers, mut is_cut) = (Rounds::default(), Vec::new(), !settings.keeps_ledger);
    let mut sifter = Sifter::new(problem, cost, &summit, cubes);
    let (mut relaxed, mut may_relax) = (None, suits_relaxation(&problem.model));
    while !summit.state().open.is_empty() {
        let threads = rounds.threads(settings.threads).min(MOST_CLIMBERS);
        let climber = |place| Climber::new(problem, cost, &summit, ordered, settings.seed, place);
        climbers.extend((climbers.len()..threads).map(climber));
        if may_relax && rounds.work >= WORK_BEFORE_RELAXING {
            (relaxed, may_relax) = (Some(climber(0).relaxed()), false);
        }
        let mut lanes: Vec<_> = climbers.iter_mut().map(|climber| vec![climber as &mut dyn Job]).collect();
        let last_lane = lanes.last_mut().expect("there is a climber");
        last_lane.push(&mut sifter);
        last_lane.extend(
            relaxed
                .iter_mut()
                .filter(|climber| climber.lowering.engine.has_adviser())
                .map(|climber| climber as &mut dyn Job),
        );
        rounds.play(lanes, &is_over);
        if is_over() {
            break;
        }
        let least = climbers
            .iter_mut()
            .chain(&mut relaxed)
            .map(|climber| climber.lowering.least(cost))
            .max()
            .unwrap_or(i128::MIN);
        let mut state = summit.state();
        if !is_cut && rounds.work >= CUT_AFTER && state.open.len() < PIECES / 2 {
            let numbers = state.open.iter().map(|(number, _)| number + 1).max().unwrap_or(0)..;
            state.open = numbers
                .zip(split::shuffled(problem, state.open.iter().map(|(_, task)| task.clone()).collect(), PIECES))
                .collect();
            climbers.iter_mut().chain(&mut relaxed).for_each(|climber| climber.piece = None);
            is_cut = true;
        }
        let costs = state.best.as_ref().map(|(best, _)| (*best, least.min(*best)));
        let progress = Progress {
            nodes: statistics(&climbers, &relaxed, &sifter).nodes,
            found: state.improvements.clone(),
            done: None,
            costs,
        };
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
    let methods = [sifter.prover.unwrap_or("engine")]
        .into_iter()
        .chain(relaxed.iter().filter(|climber| climber.has_finished).map(|_| "linear relaxation"))
        .chain((!interchanges.is_empty()).then_some("interchangeable values"))
        .collect();
    Ok(Report {
        count,
        is_exhaustive: state.open.is_empty(),
        cost,
        methods,
        statistics: statistics(&climbers, &relaxed, &sifter),
    })
}

fn statistics<'a, 'o>(
    climbers: &[Climber<'a, 'o>],
    relaxed: &Option<Climber<'a, 'o>>,
    sifter: &Sifter<'_, '_>,
) -> Statistics {
    let mut statistics = sifter.statistics();
    climbers.iter().chain(relaxed).for_each(|climber| statistics += climber.lowering.engine.statistics);
    statistics
}
