//! Core-guided search (Gange, Berg, Demirović and Stuckey, 2020), which raises the lower bound on the cost.
//!
//! It assumes that each part of the cost is at its lower bound. If the engine refutes that, it returns a core: parts
//! that cannot all be at their bounds. These are replaced by a variable for their sum, whose bound is at least one
//! higher. This proves optima quickly where most parts can be at their least.

use super::adaptive_share::AdaptiveShare;
use super::{Best, GaveUp, Searched, Searcher};
use crate::base::budget::{Budget, Statistics, Step};
use crate::model::{Cube, TermId};
use crate::search::analyse::Problem;
use crate::search::engine::{Fact, Int, Strategy};
use crate::search::lower::Lowering;
use std::sync::Arc;

/// `TRIAL` is the work that the searcher may do without progress before its share falls. Progress means that the lower
/// bound has closed more than one part in `LEAST_PROGRESS` of the gap.
const TRIAL: u64 = 3_000_000;
const LEAST_PROGRESS: i128 = 16;
/// Stratification: heavy parts are assumed first. Each stratum adds the parts whose weight is more than the greatest
/// remaining weight divided by this.
const STRATUM: i128 = 4;

pub struct CoreGuided {
    problem: Arc<Problem>,
    cost: TermId,
    lowering: Lowering,
    /// The cost is `constant` plus the weighted sum of `parts` and `cores`. No weight is negative.
    parts: Vec<Part>,
    constant: i128,
    /// Cores that have no variable for their sum yet. That is put off until the remaining assumptions are satisfiable,
    /// which yields smaller cores (weight-aware core extraction; Berg and Järvisalo, 2017).
    cores: Vec<Core>,
    least_weight: i128,
    /// The assumptions, each as an index into `parts` and the value that the part is held to. `None` when they must be
    /// made afresh.
    assumed: Option<Vec<(usize, i64)>>,
    to_beat: Option<i128>,
    adaptive_share: AdaptiveShare,
    bound_at_last_find: i128,
}

struct Part {
    weight: i128,
    int: Int,
}

struct Core {
    weight: i128,
    members: Vec<Int>,
    least_sum: i128,
}

impl CoreGuided {
    /// `lowering` must be a lowering of `problem`. The searcher ignores cubes, so it must be given the whole problem.
    pub fn new(problem: &Arc<Problem>, cost: TermId, mut lowering: Lowering) -> Option<Self> {
        lowering.engine.pin(Strategy::Activity);
        let (parts, constant) = lowering.weighted_parts(problem, cost)?;
        let parts: Vec<Part> = parts.into_iter().map(|(weight, int)| Part { weight, int }).collect();
        let mut searcher = CoreGuided {
            problem: problem.clone(),
            cost,
            lowering,
            least_weight: parts.iter().map(|part| part.weight).max()? / STRATUM + 1,
            parts,
            constant,
            cores: Vec::new(),
            assumed: None,
            to_beat: None,
            adaptive_share: AdaptiveShare::new(TRIAL),
            bound_at_last_find: 0,
        };
        searcher.bound_at_last_find = searcher.least_cost();
        Some(searcher)
    }

    fn least(&self, int: Int) -> i64 {
        self.lowering.engine.store.root_bounds(int).0
    }

    fn least_cost(&self) -> i128 {
        let parts = self.parts.iter().map(|part| part.weight * i128::from(self.least(part.int)));
        self.constant + parts.chain(self.cores.iter().map(|core| core.weight * core.least_sum)).sum::<i128>()
    }

    /// Assumes that each part of the present stratum is at its lower bound, and returns those assumptions. First it
    /// bounds each part by what the gap to the best cost allows (hardening).
    fn aim(&mut self) -> Vec<(usize, i64)> {
        self.parts.retain(|part| part.weight > 0);
        if let Some(gap) = self.to_beat.map(|cost| cost - 1 - self.least_cost()) {
            let ceiling = |part: &Part| {
                let room = (gap / part.weight).clamp(0, i64::MAX.into()) as i64;
                part.int.at_most(self.least(part.int).saturating_add(room))
            };
            for ceiling in Vec::from_iter(self.parts.iter().map(ceiling)) {
                self.lowering.engine.add_clause([ceiling]);
            }
        }
        let heavy = self.parts.iter().enumerate().filter(|(_, part)| part.weight >= self.least_weight);
        let assumed: Vec<_> = heavy.map(|(place, part)| (place, self.least(part.int))).collect();
        let facts: Vec<Fact> = assumed.iter().map(|(place, least)| self.parts[*place].int.at_most(*least)).collect();
        self.lowering.engine.assume(&facts);
        assumed
    }

    /// Records that some member of a core exceeds its assumed value, and moves the least of their weights from the
    /// members to the core.
    fn take_core(&mut self, members: &[(usize, i64)]) {
        let exceeds = members.iter().map(|(place, least)| self.parts[*place].int.at_least(least + 1));
        self.lowering.engine.add_clause(Vec::from_iter(exceeds));
        if let [_, _, ..] = members {
            let weight = members.iter().map(|(place, _)| self.parts[*place].weight).fold(i128::MAX, i128::min);
            for (place, _) in members {
                self.parts[*place].weight -= weight;
            }
            let least_sum = 1 + members.iter().map(|(_, least)| i128::from(*least)).sum::<i128>();
            let members = members.iter().map(|(place, _)| self.parts[*place].int).collect();
            self.cores.push(Core { weight, members, least_sum });
        }
        let bound = self.least_cost();
        let gap = self.to_beat.map_or(0, |cost| cost - self.bound_at_last_find);
        if bound - self.bound_at_last_find > gap / LEAST_PROGRESS {
            self.bound_at_last_find = bound;
            self.adaptive_share.note_find();
        }
    }

    /// After a solution under the assumptions: gives each waiting core a variable for its sum, or if there is none,
    /// moves on to the next stratum.
    fn tighten(&mut self) -> Result<(), GaveUp> {
        if self.cores.is_empty() {
            let lighter = self.parts.iter().map(|part| part.weight).filter(|weight| *weight < self.least_weight);
            self.least_weight = lighter.max().unwrap_or(0) / STRATUM + 1;
        }
        while let Some(Core { weight, members, least_sum }) = self.cores.last() {
            let int = self.lowering.total_of(members).ok_or(GaveUp)?;
            self.lowering.engine.add_clause([int.at_least(*least_sum as i64)]);
            self.parts.push(Part { weight: *weight, int });
            self.cores.pop();
        }
        Ok(())
    }
}

impl Searcher for CoreGuided {
    fn name(&self) -> &'static str {
        "engine, guided by cores"
    }

    fn start(&mut self, _cube: &Cube) {}

    fn improve_on(&mut self, best: &Arc<Best>) {
        self.lowering.require_below(self.cost, best.cost);
        self.to_beat = Some(best.cost);
        self.assumed = None;
    }

    fn next(&mut self, budget: &mut Budget, assignment: &mut [i64]) -> Searched {
        if self.to_beat.is_some_and(|cost| cost <= self.least_cost()) {
            return Ok(Step::Exhausted);
        }
        let before = *budget;
        let assumed = self.assumed.take().unwrap_or_else(|| self.aim());
        budget.spend(self.parts.len());
        let step = self.lowering.engine.solve(budget);
        self.adaptive_share.spend(budget.spent_since(before));
        match step {
            Step::Paused if self.lowering.engine.is_overgrown() => return Err(GaveUp),
            Step::Paused => self.assumed = Some(assumed),
            Step::Solution => {
                self.lowering.read(&self.problem.variables, assignment);
                self.lowering.engine.follow_solution();
                self.tighten()?;
            }
            Step::Exhausted => {
                budget.spend(self.lowering.engine.store.variable_count() / 2);
                let core: Vec<_> = self.lowering.engine.core().into_iter().map(|place| assumed[place]).collect();
                if !core.is_empty() {
                    self.take_core(&core);
                    return Ok(Step::Paused);
                }
            }
        }
        Ok(step)
    }

    fn bound(&self) -> Option<i128> {
        Some(self.least_cost())
    }

    fn share(&self) -> u64 {
        self.adaptive_share.share()
    }

    fn statistics(&self) -> Statistics {
        self.lowering.engine.statistics
    }
}
