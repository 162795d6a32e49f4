//! The landscape that suits any problem: moves change a few choices, and every rule is a penalty.

use super::anneal::Landscape;
use super::construction::Construction;
use super::walk::Walk;
use crate::model::TermId;
use crate::search::analyse::{LinearForm, Problem};
use rand::RngExt;
use std::sync::Arc;

/// The work of the first cooling, for each choice.
const FIRST_COOLING: u64 = 3000;
/// The moves that are tried, and not kept, to learn how much the cost tends to rise.
const SAMPLES: usize = 500;
/// The last temperature is this fraction of a small rise, which is one that only `SMALL` of all rises are below.
const COLD: f64 = 0.1;
const SMALL: f64 = 0.03;
/// Successive coolings start this far, on a logarithmic scale, from the last temperature towards the median rise.
const HEATS: [f64; 3] = [0.45, 0.3, 0.7];
/// The greatest gain that a move is thought able to make shrinks by this factor at each review.
const FORGETTING: f64 = 0.995;

pub struct Choices {
    walk: Walk,
    construction: Option<Construction>,
    /// What a unit of penalty costs. It starts as the median rise.
    price: f64,
    /// The most that a recent move has lowered the cost. A move whose penalty outweighs that is rejected unmeasured.
    greatest_gain: f64,
}

impl Choices {
    pub fn new(problem: &Arc<Problem>, cost: TermId, seed: Option<u64>) -> Option<Choices> {
        let cost = LinearForm::of(&problem.model.terms, &[(1, cost)])?;
        let mut walk = Walk::of_all(problem, Some(&cost), false, seed)?;
        Some(Choices { construction: Some(Construction::new(&mut walk)), walk, price: 0.0, greatest_gain: 0.0 })
    }

    /// How much some random moves would raise the cost, in rising order.
    fn rises(&mut self) -> Vec<f64> {
        let before = self.walk.graph.cost();
        let mut rises = Vec::new();
        for _ in 0..SAMPLES.min(20 * self.walk.graph.choices.len()) {
            let suspect = self.walk.anyone();
            self.walk.try_move(suspect);
            self.walk.graph.settle();
            rises.push((self.walk.graph.cost() - before).abs() as f64);
            self.walk.graph.undo();
        }
        rises.retain(|rise| *rise > 0.0);
        rises.sort_by(f64::total_cmp);
        rises
    }
}

impl Landscape for Choices {
    const NAME: &'static str = "annealing";

    fn construct(&mut self) -> bool {
        self.construction.take_if(|construction| construction.step(&mut self.walk));
        self.construction.is_none()
    }

    fn load(&mut self, solution: &[i64]) {
        self.walk.graph.load(solution);
    }

    fn write(&mut self, assignment: &mut [i64]) {
        self.walk.write(assignment);
    }

    fn solution_cost(&self) -> Option<i128> {
        self.walk.graph.broken().is_empty().then(|| self.walk.graph.cost().into())
    }

    fn step(&mut self, allowance: f64) {
        let walk = &mut self.walk;
        let suspect = match walk.random.random_range(0..4) {
            0 => walk.culprit(),
            1 => walk.graph.blame_cost(&mut walk.random),
            _ => None,
        };
        let suspect = suspect.unwrap_or_else(|| walk.anyone());
        let before = walk.graph.cost();
        walk.try_move(suspect);
        let penalty = self.price * walk.graph.added_penalty();
        if penalty - self.greatest_gain > allowance {
            return walk.conclude(false, false);
        }
        walk.graph.settle();
        let rise = (walk.graph.cost() - before) as f64;
        let is_kept = rise + penalty <= allowance;
        if penalty <= 0.0 || is_kept {
            self.greatest_gain = self.greatest_gain.max(-rise);
        }
        walk.conclude(is_kept, rise + penalty < 0.0);
    }

    fn review_penalties(&mut self, was_feasible: bool) {
        self.greatest_gain *= FORGETTING;
        self.walk.review_weights(was_feasible);
    }

    fn temperatures(&mut self, cooling: usize) -> (f64, f64) {
        self.walk.survey();
        let rises = self.rises();
        let quantile = |share: f64| rises.get((share * rises.len() as f64) as usize).copied().unwrap_or(1.0);
        if cooling == 0 {
            self.price = quantile(0.5);
        }
        self.greatest_gain = quantile(0.9);
        let coldest = COLD * quantile(SMALL);
        (coldest * (quantile(0.5) / coldest).powf(HEATS[cooling % HEATS.len()]), coldest)
    }

    fn first_cooling(&self) -> u64 {
        FIRST_COOLING * self.walk.graph.choices.len() as u64
    }

    fn take_work(&mut self) -> usize {
        self.walk.take_work()
    }
}
