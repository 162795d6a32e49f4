//! Optimises the independent parts of a problem one by one. A single search must refute every combination of the parts'
//! costs, so its work is the product of theirs, and this searcher's is the sum.

use super::{Best, GaveUp, Searched, Searcher};
use crate::base::budget::{Budget, Statistics, Step};
use crate::model::{Cube, TermId};
use crate::search::analyse::{LinearForm, Problem, costed_components};
use crate::search::engine::Int;
use crate::search::lower::Lowering;
use crate::search::tuning::Tuning;
use std::collections::VecDeque;
use std::sync::Arc;

/// Lowering a part takes some work for each variable of the whole model, which more parts would multiply.
const MOST_PARTS: usize = 2000;
const WORK_TO_LOWER_A_RULE: usize = 200;

struct Part {
    problem: Problem,
    cost: Vec<(i128, TermId)>,
    /// The engine and the cost in it, from the part's first turn on.
    lowered: Option<(Lowering, Int)>,
    best: Option<i128>,
}

pub struct ByParts {
    /// The parts that are not yet solved to optimality, in the order of their turns.
    open: VecDeque<Part>,
    /// The constant of the cost, and the least costs of the other parts.
    settled: i128,
    /// The best values so far of each part.
    assignment: Vec<i64>,
    incumbent: Option<i128>,
    is_refuted: bool,
    tuning: Tuning,
    retired: Statistics,
}

impl ByParts {
    /// `None` unless at least two parts have both rules and a cost.
    pub fn new(problem: &Problem, cost: TermId, tuning: Tuning) -> Option<Self> {
        let terms = &problem.model.terms;
        let form = LinearForm::of(terms, &[(1, cost)]).filter(|_| !terms.bounds(cost).partial)?;
        let parts = costed_components(problem, &form).filter(|parts| parts.len() <= MOST_PARTS)?;
        parts.iter().filter(|(part, cost)| !part.rules.is_empty() && !cost.is_empty()).nth(1)?;
        Some(ByParts {
            open: parts.into_iter().map(|(problem, cost)| Part { problem, cost, lowered: None, best: None }).collect(),
            settled: form.constant,
            assignment: problem.domains.iter().map(|domain| domain.min()).collect(),
            incumbent: None,
            is_refuted: false,
            tuning,
            retired: Statistics::default(),
        })
    }

    /// The cost of `assignment`, once each part has a solution.
    fn total(&self) -> Option<i128> {
        self.open.iter().try_fold(self.settled, |total, part| Some(total + part.best?))
    }

    fn take_turn(&mut self, mut part: Part, budget: &mut Budget) -> Result<(), GaveUp> {
        if part.lowered.is_none() {
            let mut lowering = Lowering::new(&part.problem, None, self.tuning);
            let cost = lowering.weighted_total(&part.cost).filter(|_| !part.problem.stop.is_due()).ok_or(GaveUp)?;
            part.lowered = Some((lowering, cost));
            budget.spend(WORK_TO_LOWER_A_RULE * part.problem.rules.len() + self.assignment.len());
        }
        let (lowering, cost) = part.lowered.as_mut().ok_or(GaveUp)?;
        match (lowering.engine.solve(budget), part.best) {
            (Step::Solution, _) => {
                let found = lowering.engine.store.low(*cost);
                lowering.read(&part.problem.variables, &mut self.assignment);
                lowering.engine.follow_solution();
                lowering.engine.add_clause([cost.at_most(found - 1)]);
                part.best = Some(found.into());
            }
            (Step::Paused, _) if lowering.engine.is_overgrown() => return Err(GaveUp),
            (Step::Paused, _) => {}
            (Step::Exhausted, best) => {
                self.retired += lowering.engine.statistics;
                self.settled += best.unwrap_or(0);
                self.is_refuted = best.is_none();
                return Ok(());
            }
        }
        self.open.push_back(part);
        Ok(())
    }
}

impl Searcher for ByParts {
    fn name(&self) -> &'static str {
        "engine, independent parts"
    }

    fn start(&mut self, _whole: &Cube) {}

    fn improve_on(&mut self, best: &Arc<Best>) {
        self.incumbent = Some(best.cost);
    }

    fn next(&mut self, budget: &mut Budget, assignment: &mut [i64]) -> Searched {
        while !self.is_refuted && !budget.is_spent() {
            let Some(part) = self.open.pop_front() else { break };
            self.take_turn(part, budget)?;
        }
        budget.spend(self.open.len());
        if self.is_refuted {
            return Ok(Step::Exhausted);
        }
        if let Some(total) = self.total().filter(|total| self.incumbent.is_none_or(|best| *total < best)) {
            self.incumbent = Some(total);
            assignment.copy_from_slice(&self.assignment);
            return Ok(Step::Solution);
        }
        Ok(if self.open.is_empty() { Step::Exhausted } else { Step::Paused })
    }

    fn bound(&self) -> Option<i128> {
        let least = |part: &Part| {
            let (lowering, cost) = part.lowered.as_ref()?;
            let proved = i128::from(lowering.engine.store.root_bounds(*cost).0);
            Some(part.best.map_or(proved, |best| best.min(proved)))
        };
        self.open.iter().try_fold(self.settled, |total, part| Some(total + least(part)?))
    }

    fn statistics(&self) -> Statistics {
        let lowered = self.open.iter().filter_map(|part| part.lowered.as_ref());
        lowered.map(|(lowering, _)| lowering.engine.statistics).chain([self.retired]).sum()
    }
}
