//! Branch and bound: one engine, whose cost is bounded anew after each better solution, and which keeps its nogoods.

use super::{Best, GaveUp, Searched, Searcher, engine};
use crate::base::budget::{Budget, Statistics, Step};
use crate::model::{Cube, TermId};
use crate::search::analyse::Problem;
use crate::search::engine::Fact;
use crate::search::lower::Lowering;
use crate::search::tuning::Tuning;
use std::sync::Arc;

const FIRST_BOLDNESS: f64 = 0.125;
const MOST_BOLDNESS: f64 = 0.5;

pub struct BranchAndBound {
    problem: Arc<Problem>,
    cost: TermId,
    lowering: Lowering,
    tuning: Tuning,
    /// The fraction of the gap between the best cost and the lower bound that the next probe tries to close.
    boldness: f64,
    /// This searcher's last solution, which already guides the engine's choice of values.
    found: Vec<i64>,
    /// The cube that is being searched, as facts.
    region: Vec<Fact>,
    probe: Option<ObjectiveProbe>,
    /// Whether the engine's assumptions are up to date with `region` and `probe`.
    is_aimed: bool,
}

/// Objective probing: the assumption that the cost is well below the best so far, held for a limited amount of work.
///
/// Plain branch and bound may improve by one unit at a time, which takes for ever across a huge range. So each
/// improvement is followed by a probe. `boldness` doubles when a solution is found, and falls when a probe is refuted
/// or runs out of patience. The search then goes on without the assumption.
struct ObjectiveProbe {
    cost: i128,
    patience: Budget,
}

impl BranchAndBound {
    /// `lowering` must be a lowering of `problem`.
    pub fn new(problem: &Arc<Problem>, cost: TermId, lowering: Lowering, tuning: Tuning) -> Self {
        BranchAndBound {
            problem: problem.clone(),
            cost,
            lowering,
            tuning,
            boldness: FIRST_BOLDNESS,
            found: Vec::new(),
            region: Vec::new(),
            probe: None,
            is_aimed: false,
        }
    }

    fn aim(&mut self) {
        let mut facts = self.region.clone();
        if let Some(probe) = &self.probe {
            facts.push(self.lowering.at_most(self.cost, probe.cost));
        }
        self.lowering.engine.assume(&facts);
        self.is_aimed = true;
    }

    fn give_up_probe(&mut self) {
        self.probe = None;
        self.is_aimed = false;
    }
}

impl Searcher for BranchAndBound {
    fn name(&self) -> &'static str {
        engine::name_of(&self.lowering)
    }

    fn start(&mut self, cube: &Cube) {
        self.region = self.lowering.facts_of(cube);
        self.give_up_probe();
    }

    fn improve_on(&mut self, best: &Arc<Best>) {
        let patience = Budget::new(self.tuning.work_on_an_objective_probe);
        if self.found != best.assignment {
            let mut budget = patience;
            self.lowering.follow(&self.problem.variables, &best.assignment, &mut budget);
        }
        self.lowering.require_below(self.cost, best.cost);
        let gain = ((best.cost - self.lowering.least(self.cost)) as f64 * self.boldness) as i128;
        self.probe = (gain > 1).then_some(ObjectiveProbe { cost: best.cost - gain, patience });
        self.is_aimed = false;
    }

    fn next(&mut self, budget: &mut Budget, assignment: &mut [i64]) -> Searched {
        if !self.is_aimed {
            self.aim();
        }
        let before = *budget;
        let step = self.lowering.engine.solve(budget);
        if step == Step::Solution {
            self.lowering.read(&self.problem.variables, assignment);
            self.lowering.engine.follow_solution();
            assignment.clone_into(&mut self.found);
            self.boldness = (2.0 * self.boldness).min(MOST_BOLDNESS);
        } else if self.lowering.engine.is_overgrown() {
            return Err(GaveUp);
        } else if let Some(probe) = &mut self.probe {
            probe.patience.spend(budget.spent_since(before));
            if step == Step::Exhausted || probe.patience.is_spent() {
                self.boldness /= if step == Step::Exhausted { 2.0 } else { 4.0 };
                self.give_up_probe();
            }
            return Ok(Step::Paused);
        }
        Ok(step)
    }

    fn bound(&self) -> Option<i128> {
        Some(self.lowering.least(self.cost))
    }

    fn share(&self) -> u64 {
        let is_dismissed = self.lowering.is_relaxed() && !self.lowering.engine.has_lp_branching();
        if is_dismissed { 0 } else { super::FULL_SHARE }
    }

    fn statistics(&self) -> Statistics {
        self.lowering.engine.statistics
    }
}
