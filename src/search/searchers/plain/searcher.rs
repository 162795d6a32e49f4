//! `--method plain`.

use super::{Verdict, Walk};
use crate::base::budget::{Budget, Statistics, Step};
use crate::model::{Cube, FinalCheck, Model};
use crate::search::searchers::{Best, Searched, Searcher};
use std::sync::Arc;

/// Chronological backtracking over the model as written. It ignores cubes, so it must be given the whole problem.
pub struct Plain {
    walk: Walk,
    /// Works out the cost, since the objective has no part in the walk.
    check: FinalCheck,
    optimises: bool,
    cost_to_beat: Option<i128>,
    nodes: u64,
}

impl Plain {
    pub fn new(model: &Arc<Model>, optimises: bool) -> Self {
        Plain { walk: Walk::new(model), check: FinalCheck::new(model), optimises, cost_to_beat: None, nodes: 0 }
    }

    fn has_wanted_cost(&mut self) -> bool {
        self.check.evaluate(self.walk.assignment());
        self.check.meets_premises() && self.check.cost().zip(self.cost_to_beat).is_none_or(|(cost, best)| cost < best)
    }
}

impl Searcher for Plain {
    fn name(&self) -> &'static str {
        "plain"
    }

    fn start(&mut self, _cube: &Cube) {}

    fn next(&mut self, budget: &mut Budget, assignment: &mut [i64]) -> Searched {
        while !budget.is_spent() {
            let Some(visit) = self.walk.next() else { return Ok(Step::Exhausted) };
            self.nodes += 1;
            budget.spend(1 + std::mem::take(&mut self.walk.judge.work));
            if matches!(visit.verdict, Verdict::Solution { .. }) && self.has_wanted_cost() {
                assignment.copy_from_slice(self.walk.assignment());
                // Another witness may have a better cost.
                if !self.optimises {
                    self.walk.skip_witnesses();
                }
                return Ok(Step::Solution);
            }
        }
        Ok(Step::Paused)
    }

    fn improve_on(&mut self, best: &Arc<Best>) {
        self.cost_to_beat = Some(best.cost);
    }

    fn statistics(&self) -> Statistics {
        Statistics { nodes: self.nodes, ..Statistics::default() }
    }
}
