//! Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983) on the cost plus a weighted penalty for broken rules.
//!
//! A move that makes things worse is accepted with a probability that falls with the temperature, which lets the search
//! leave local minima. A rule's weight rises while it stays broken, which draws the search back to solutions. After
//! each cooling the search restarts from the best solution, and cools more slowly.

use super::walk::Walk;
use crate::base::budget::{Budget, Statistics, Step};
use crate::model::{Cube, TermId};
use crate::search::analyse::Problem;
use crate::search::invariants::Cost;
use crate::search::searchers::{Best, Searched, Searcher};
use rand::RngExt;
use std::sync::Arc;

/// The moves of the first cooling, for each variable, and the growth from one to the next.
const FIRST_COOLING: usize = 100;
const COOLING_GROWTH: f64 = 1.5;
/// The first and last temperature of a cooling, as fractions of the typical rise in cost of a move that makes it worse.
/// Successive coolings alternate between the pairs.
const RANGES: [(f64, f64); 2] = [(0.3, 0.02), (0.1, 0.002)];
/// The typical rise is a moving average, in which the latest rise has at least this weight.
const WEIGHT_OF_A_RISE: f64 = 0.001;
/// At each review, the weight of every broken rule is multiplied by `DEARER`. If none is broken, every weight is
/// multiplied by `CHEAPER`.
const DEARER: f64 = 1.1;
const CHEAPER: f64 = 0.97;
/// A rule's weight stays within this factor of its first weight.
const WIDEST_SWING: f64 = 1000.0;
const LEAST_MOVES_BETWEEN_REVIEWS: usize = 100;

pub struct Anneal {
    walk: Walk,
    first_weights: Vec<f64>,
    best: Option<Arc<Best>>,
    typical_rise: f64,
    rises: f64,
    temperature: f64,
    coolings: usize,
    /// The number of moves in this cooling. `moves` of them have been made.
    length: usize,
    moves: usize,
    /// Whether the search has been at a solution since the last review of the weights.
    was_feasible: bool,
}

impl Anneal {
    pub fn new(problem: &Arc<Problem>, cost: TermId, seed: Option<u64>) -> Option<Anneal> {
        let walk = Walk::new(problem, Cost::Measured(cost), seed)?;
        Some(Anneal {
            first_weights: walk.graph.weights.clone(),
            length: FIRST_COOLING * walk.free.len(),
            walk,
            best: None,
            typical_rise: 1.0,
            rises: 0.0,
            temperature: 0.0,
            coolings: 0,
            moves: 0,
            was_feasible: true,
        })
    }

    fn step(&mut self, budget: &mut Budget) {
        let walk = &mut self.walk;
        let suspect = match walk.random.random_range(0..4) {
            0 | 1 => walk.culprit(),
            2 => walk.graph.blame_cost(&mut walk.random),
            _ => None,
        };
        let suspect = suspect.unwrap_or_else(|| walk.anyone());
        let before = walk.graph.cost();
        walk.try_move(suspect);
        let rise = (walk.graph.cost() - before) as f64;
        if rise > 0.0 {
            self.rises += 1.0;
            self.typical_rise += (rise - self.typical_rise) * WEIGHT_OF_A_RISE.max(1.0 / self.rises);
        }
        let added = rise / self.typical_rise + walk.graph.added_penalty();
        let is_kept = added <= 0.0
            || added < 20.0 * self.temperature && walk.random.random::<f64>() < (-added / self.temperature).exp();
        walk.conclude(is_kept, added < 0.0 && rise < 0.0, budget);
        self.was_feasible |= walk.graph.broken().is_empty();
        self.moves += 1;
        if self.moves.is_multiple_of(LEAST_MOVES_BETWEEN_REVIEWS.max(self.first_weights.len() / 8)) {
            self.review_prices();
            self.cool();
        }
    }

    fn review_prices(&mut self) {
        let graph = &mut self.walk.graph;
        if std::mem::take(&mut self.was_feasible) && graph.broken().is_empty() {
            for (weight, first) in graph.weights.iter_mut().zip(&self.first_weights) {
                *weight = (*weight * CHEAPER).max(first / WIDEST_SWING);
            }
        }
        for place in 0..graph.broken().len() {
            let rule = graph.broken()[place] as usize;
            graph.weights[rule] = (graph.weights[rule] * DEARER).min(self.first_weights[rule] * WIDEST_SWING);
        }
    }

    fn cool(&mut self) {
        if self.moves >= self.length {
            self.moves = 0;
            self.coolings += 1;
            self.length = (self.length as f64 * COOLING_GROWTH) as usize;
            if let Some(best) = &self.best {
                self.walk.graph.load(&best.assignment);
            }
        }
        let (hottest, coldest) = RANGES[self.coolings % RANGES.len()];
        self.temperature = hottest * (coldest / hottest).powf(self.moves as f64 / self.length as f64);
    }
}

impl Searcher for Anneal {
    fn name(&self) -> &'static str {
        "annealing"
    }

    fn start(&mut self, _cube: &Cube) {}

    fn improve_on(&mut self, best: &Arc<Best>) {
        if self.best.replace(best.clone()).is_none() {
            self.walk.graph.load(&best.assignment);
        }
    }

    /// Never `Step::Exhausted`.
    fn next(&mut self, budget: &mut Budget, assignment: &mut [i64]) -> Searched {
        let to_beat = self.best.as_ref().expect("it joins once there is a solution").cost;
        while !budget.is_spent() {
            self.step(budget);
            if self.walk.graph.broken().is_empty() && i128::from(self.walk.graph.cost()) < to_beat {
                self.walk.adaptive_share.note_find();
                self.walk.write(assignment);
                return Ok(Step::Solution);
            }
        }
        Ok(Step::Paused)
    }

    fn share(&self) -> u64 {
        self.walk.adaptive_share.share()
    }

    fn statistics(&self) -> Statistics {
        self.walk.statistics()
    }
}
