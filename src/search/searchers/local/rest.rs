//! What a tour or a schedule leaves over: the other rules, the rest of the cost and the other variables. They stay in an
//! invariant graph, where each rule is a penalty.

use super::walk::{Reserved, Walk};
use crate::model::VarId;
use crate::search::analyse::{LinearForm, Problem};
use crate::search::invariants::Suspect;
use rand::RngExt;

/// The greatest gain that a move is thought able to make shrinks by this factor at each review.
const FORGETTING: f64 = 0.99;
/// The mean size of the changes in cost is a moving average, in which the latest has at least this weight.
const WEIGHT_OF_A_CHANGE: f64 = 0.001;

pub struct Rest {
    pub walk: Walk,
    /// The cost and the penalty at the last move that was kept.
    cost: i64,
    penalty: f64,
    /// What a unit of penalty costs.
    price: f64,
    greatest_gain: f64,
    mean_change: f64,
    changes: f64,
}

impl Rest {
    pub fn new(problem: &Problem, cost: &LinearForm, reserved: &Reserved<'_>, seed: Option<u64>) -> Option<Rest> {
        let walk = Walk::new(problem, Some(cost), false, reserved, seed)?;
        let greatest_gain = f64::INFINITY;
        Some(Rest { walk, cost: 0, penalty: 0.0, price: 1.0, greatest_gain, mean_change: 0.0, changes: 0.0 })
    }

    /// Sets a reserved variable, and says whether its domain has the value. If not, it keeps its old one.
    #[inline]
    pub fn set(&mut self, variable: VarId, value: i64) -> bool {
        let graph = &mut self.walk.graph;
        graph.work += 1;
        if graph.chosen(variable) != value {
            if !graph.domains[variable].contains(value.into()) {
                return false;
            }
            graph.set(variable, value);
        }
        true
    }

    /// Keeps all that has been set, whatever it costs.
    pub fn keep(&mut self) {
        self.walk.graph.keep();
        (self.cost, self.penalty) = (self.walk.graph.cost(), self.walk.graph.penalty());
    }

    /// About the most that a move could gain here.
    pub fn hope(&self) -> f64 {
        self.price * self.penalty + self.greatest_gain.min((self.cost - self.walk.graph.least_cost()) as f64)
    }

    /// What all that has been set adds to the cost and the penalty.
    pub fn rise(&mut self) -> f64 {
        self.walk.graph.settle();
        let change = (self.walk.graph.cost() - self.cost) as f64;
        if change != 0.0 {
            self.changes += 1.0;
            self.mean_change += (change.abs() - self.mean_change) * WEIGHT_OF_A_CHANGE.max(1.0 / self.changes);
            self.greatest_gain = if self.changes == 1.0 { change.abs() } else { self.greatest_gain.max(-change) };
        }
        change + self.price * self.walk.graph.added_penalty()
    }

    /// Keeps what has been set if it adds at most `allowance`, and says whether it did.
    pub fn conclude(&mut self, allowance: f64) -> bool {
        let is_kept = self.rise() <= allowance;
        if is_kept {
            self.keep()
        } else {
            self.walk.graph.undo()
        }
        is_kept
    }

    /// Half of the time, a choice that is to blame for a broken rule, or else for the cost.
    pub fn suspect(&mut self) -> Option<Suspect> {
        let walk = &mut self.walk;
        if self.penalty == 0.0 && self.changes == 0.0 || walk.random.random() {
            return None;
        }
        walk.culprit().or_else(|| walk.graph.blame_cost(&mut walk.random))
    }

    /// Whether the next move should be on the other variables, beside a structure of this size.
    pub fn wants_turn(&mut self, size: usize) -> bool {
        let free = self.walk.free.len();
        free > 0 && self.walk.random.random_range(0..size + free.min(size)) >= size
    }

    /// Makes a move on the other variables. It must then be concluded.
    pub fn try_move(&mut self) {
        let suspect = self.suspect().filter(|(choice, _)| self.walk.is_free[*choice]);
        let suspect = suspect.unwrap_or_else(|| self.walk.anyone());
        self.walk.try_move(suspect);
    }

    pub fn step(&mut self, allowance: f64) {
        self.try_move();
        let rise = self.rise();
        self.walk.conclude(rise <= allowance, rise < 0.0);
        self.keep();
    }

    pub fn review(&mut self, was_feasible: bool) {
        self.greatest_gain *= FORGETTING;
        self.walk.review_weights(was_feasible);
        self.penalty = self.walk.graph.penalty();
    }

    /// The size of a typical change in the whole cost, given that of the structure's part. It also prices the penalty.
    pub fn calibrate(&mut self, own: f64) -> f64 {
        const SHARE: f64 = 0.3;
        self.price = (own + SHARE * self.mean_change).max(1.0);
        self.price
    }

    pub fn solution_cost(&self) -> Option<i128> {
        self.walk.graph.broken().is_empty().then_some(self.cost.into())
    }
}
