//! Cuts tasks into pieces of about equal size. Unless the run is stopped, the result does not depend on time, threads
//! or the machine.

use super::{Settings, Task};
use crate::base::budget::Budget;
use crate::model::{IntSet, VarId, narrowed};
use crate::search::analyse::Problem;
use crate::search::lower::Lowering;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const WORK_FOR_A_CUT: u64 = 50_000;
/// A piece whose size is this far below the median is a *crumb*. A size is 16 times the base-2 logarithm of the number
/// of assignments that propagation leaves, so this is a factor of about 1,000.
const CRUMB_BELOW_USUAL: u64 = 16 * 10;

/// Cuts the tasks into about `pieces` more, in a pseudo-random order that is the same on every run.
pub fn shuffled(problem: &Problem, tasks: Vec<Task>, pieces: usize, settings: &Settings) -> Vec<Task> {
    let whole: f64 = tasks.iter().map(|task| task.share).sum();
    let (sizes, mut tasks): (Vec<u64>, Vec<Task>) = cut(problem, tasks, pieces, settings).into_iter().unzip();
    // The crumbs are searched first and have no share, so that they do not distort the estimate of progress.
    let usual = sizes.get(pieces / 2).copied().unwrap_or(0);
    let sizeable = sizes.partition_point(|size| size + CRUMB_BELOW_USUAL >= usual);
    for (place, task) in tasks.iter_mut().enumerate() {
        task.share = if place < sizeable { whole / sizeable as f64 } else { 0.0 };
    }
    tasks[..sizeable].shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(0));
    tasks
}

/// Bisects the largest piece, up to `cuts` times, and drops the pieces that propagation refutes. Returns the pieces
/// with their sizes, largest first.
pub fn cut(problem: &Problem, tasks: Vec<Task>, cuts: usize, settings: &Settings) -> Vec<(u64, Task)> {
    let mut cutter = Cutter {
        problem,
        settings,
        lowering: Lowering::new(problem, None, settings.tuning),
        budget: Budget::new(WORK_FOR_A_CUT * (cuts + tasks.len()) as u64),
        pieces: Vec::new(),
        largest: BinaryHeap::new(),
    };
    for task in tasks {
        cutter.add(task);
    }
    for _ in 0..cuts {
        if !cutter.halve_largest() {
            break;
        }
    }
    let by_size = cutter.largest.into_sorted_vec().into_iter().rev();
    by_size.map(|(size, Reverse(place))| (size, cutter.pieces[place].task.clone())).collect()
}

struct Cutter<'c> {
    problem: &'c Problem,
    settings: &'c Settings,
    lowering: Lowering,
    budget: Budget,
    pieces: Vec<Piece>,
    /// The size and index of each piece that has not been bisected. The earlier piece wins a tie.
    largest: BinaryHeap<(u64, Reverse<usize>)>,
}

struct Piece {
    task: Task,
    /// The open variable with the fewest values, and those values.
    tightest: Option<(VarId, IntSet)>,
}

/// About `16 * log2(count)`, computed in integers so that every machine agrees.
fn logarithm(count: u64) -> u64 {
    u128::from(count.min(255)).pow(16).ilog2() as u64 + 16 * u64::from((count / 128).max(1).ilog2())
}

impl Cutter<'_> {
    fn add(&mut self, task: Task) {
        let mut size = 0;
        let mut tightest = None;
        if !self.budget.is_spent() && !self.settings.stop.is_due() {
            let facts = self.lowering.facts_of(&task.cube);
            if !self.lowering.engine.probe(&facts, &mut self.budget) {
                return;
            }
            self.budget.spend(10 * self.problem.variables.len());
            let counts =
                self.problem.visible().iter().map(|variable| (*variable, self.lowering.possible_count(*variable)));
            let open = counts.filter(|(_, count)| *count > 1);
            size = open.clone().map(|(_, count)| logarithm(count)).sum();
            tightest =
                open.min_by_key(|(_, count)| *count).map(|(variable, _)| (variable, self.lowering.possible(variable)));
        }
        self.largest.push((size, Reverse(self.pieces.len())));
        self.pieces.push(Piece { task, tightest });
    }

    /// Bisects the largest piece on its variable with the fewest values, and says whether that was possible.
    fn halve_largest(&mut self) -> bool {
        let Some(&(_, Reverse(place))) = self.largest.peek() else { return false };
        let Some((variable, values)) = self.pieces[place].tightest.take() else { return false };
        self.largest.pop();
        let middle = values.nth((values.size() - 1) / 2).expect("there are at least two values");
        for half in [IntSet::between(i64::MIN, middle), IntSet::between(middle + 1, i64::MAX)] {
            let whole = self.pieces[place].task.clone();
            self.add(Task { cube: narrowed(whole.cube, variable, half), ..whole });
        }
        true
    }
}
