//! Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983) on the cost plus a penalty for broken rules.
//!
//! A move that makes things worse is accepted with a probability that falls with the temperature, which lets the search
//! leave local minima. Nobody knows how long the run will last, so the first cooling is short. Each later one starts
//! from the best solution, and takes longer.

use crate::base::budget::{Budget, Statistics, Step};
use crate::model::Cube;
use crate::search::analyse::Problem;
use crate::search::searchers::adaptive_share::AdaptiveShare;
use crate::search::searchers::record::Record;
use crate::search::searchers::{Best, Searched, Searcher};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::sync::Arc;

const COOLING_GROWTH: f64 = 1.8;
/// The temperature falls, and the penalties are reviewed, after this many moves.
const MOVES_BETWEEN_REVIEWS: u64 = 100;
/// The search's share falls once it has gone without a better solution for this many times its first cooling.
const COOLINGS_ON_TRIAL: u64 = 16;

/// A present assignment, and the moves that lead away from it.
pub trait Landscape: Send {
    const NAME: &'static str;

    /// Takes a step towards a first assignment, and says whether that is finished.
    fn construct(&mut self) -> bool;

    /// Moves to a solution, or to an assignment that is at least as good.
    fn load(&mut self, solution: &[i64]);

    fn write(&mut self, assignment: &mut [i64]);

    /// The cost, if the assignment is a solution.
    fn solution_cost(&self) -> Option<i128>;

    /// Tries a random move, and keeps it if it adds at most `allowance` to the cost and the penalty.
    fn step(&mut self, allowance: f64);

    /// Makes broken rules dearer, or all rules cheaper if the search has lately been at a solution.
    fn review_penalties(&mut self, was_feasible: bool);

    /// The first and the last temperature of a cooling, counted from 0.
    fn temperatures(&mut self, cooling: usize) -> (f64, f64);

    /// The work of the first cooling.
    fn first_cooling(&self) -> u64;

    /// The work done since this was last called.
    fn take_work(&mut self) -> usize;
}

pub struct Anneal<L> {
    landscape: L,
    random: Xoshiro256PlusPlus,
    is_optimising: bool,
    is_constructed: bool,
    record: Record,
    /// All the work so far, and the total from which a solution may next be saved.
    work: u64,
    next_save: u64,
    variables: usize,
    coolings: usize,
    /// The totals of work between which this cooling runs, and its temperatures at either end.
    span: (u64, u64),
    temperatures: (f64, f64),
    temperature: f64,
    was_feasible: bool,
    moves: u64,
    adaptive_share: AdaptiveShare,
}

impl<L: Landscape> Anneal<L> {
    pub fn new(problem: &Problem, landscape: L, is_optimising: bool, seed: Option<u64>) -> Self {
        Anneal {
            adaptive_share: AdaptiveShare::new(COOLINGS_ON_TRIAL * landscape.first_cooling()),
            landscape,
            random: Xoshiro256PlusPlus::seed_from_u64(!seed.unwrap_or(0)),
            is_optimising,
            is_constructed: false,
            record: Record::new(problem),
            work: 0,
            next_save: 0,
            variables: problem.domains.len(),
            coolings: 0,
            span: (0, 0),
            temperatures: (1.0, 1.0),
            temperature: 0.0,
            was_feasible: false,
            moves: 0,
        }
    }

    fn step(&mut self) {
        if self.moves.is_multiple_of(MOVES_BETWEEN_REVIEWS) {
            self.landscape.review_penalties(std::mem::take(&mut self.was_feasible));
            if self.work >= self.span.1 {
                self.reheat();
            }
            let ((start, end), (hottest, coldest)) = (self.span, self.temperatures);
            self.temperature = hottest * (coldest / hottest).powf((self.work - start) as f64 / (end - start) as f64);
        }
        self.moves += 1;
        self.landscape.step(-self.temperature * f64::from(self.random.random::<f32>().max(1e-9).ln()));
    }

    fn reheat(&mut self) {
        if let Some(best) = self.record.best.as_ref().filter(|_| self.is_optimising) {
            self.landscape.load(&best.assignment);
        }
        let length = self.landscape.first_cooling() as f64 * COOLING_GROWTH.powi(self.coolings as i32);
        self.span = (self.work, self.work + 1 + length as u64);
        self.temperatures = self.landscape.temperatures(self.coolings);
        self.coolings += 1;
    }

    /// Saves the assignment if it is the best so far. In a quick descent most such assignments are passed over, since
    /// copying each would take longer than finding the next.
    fn look(&mut self) {
        let Some(cost) = self.landscape.solution_cost() else { return };
        self.was_feasible = true;
        let is_better = !self.is_optimising || self.record.is_beaten_by(cost);
        if is_better && self.work >= self.next_save {
            let mut assignment = vec![0; self.variables];
            self.landscape.write(&mut assignment);
            self.record.set(Best { cost, assignment });
            self.next_save = self.work + 2 * self.variables as u64;
        }
    }
}

impl<L: Landscape> Searcher for Anneal<L> {
    fn name(&self) -> &'static str {
        L::NAME
    }

    fn start(&mut self, _cube: &Cube) {}

    fn improve_on(&mut self, best: &Arc<Best>) {
        self.record.adopt(best);
    }

    /// Never `Step::Exhausted`. Without a cost, a solution may come more than once.
    fn next(&mut self, budget: &mut Budget, assignment: &mut [i64]) -> Searched {
        while !budget.is_spent() {
            if self.is_constructed {
                self.step();
            } else {
                self.is_constructed = self.landscape.construct();
            }
            let work = 1 + self.landscape.take_work();
            self.work += work as u64;
            self.adaptive_share.spend(work);
            budget.spend(work);
            if self.is_constructed {
                self.look();
            }
            if self.record.report(work, assignment) {
                if self.is_optimising {
                    self.adaptive_share.note_find();
                }
                return Ok(Step::Solution);
            }
        }
        Ok(Step::Paused)
    }

    fn share(&self) -> u64 {
        self.adaptive_share.share()
    }

    fn statistics(&self) -> Statistics {
        Statistics { nodes: self.moves, restarts: self.coolings.saturating_sub(1) as u64, conflicts: 0 }
    }
}
