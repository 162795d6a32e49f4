//! What the local searches share: the present assignment, and the making and undoing of moves.

use super::moves::{Kind, MoveSelector};
use crate::base::budget::{Budget, Statistics};
use crate::model::{Node, VarId};
use crate::search::analyse::{Problem, Rule, definitions};
use crate::search::invariants::{Cost, InvariantGraph, Suspect};
use crate::search::searchers::adaptive_share::AdaptiveShare;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use std::sync::Arc;

/// How many steps of the invariant graph make a unit of work, and how many steps are charged for drawing a move.
const STEPS_IN_A_UNIT: usize = 2;
const STEPS_OF_A_DRAW: usize = 14;
/// The work that a local search may do without progress before its share falls: a base amount, plus an amount for each
/// rule and for each value of a variable. At most `MOST_VALUES_ON_TRIAL` values of one variable count.
const LEAST_TRIAL: u64 = 1_500_000;
const TRIAL_FOR_A_RULE: u64 = 200;
const TRIAL_FOR_A_VALUE: u64 = 20;
const MOST_VALUES_ON_TRIAL: u64 = 1000;
/// In a larger domain, some new values are drawn near the present one instead of uniformly.
const MOST_VALUES_DRAWN_EVENLY: u64 = 16;

pub struct Walk {
    pub problem: Arc<Problem>,
    pub graph: InvariantGraph,
    pub random: Xoshiro256PlusPlus,
    /// The variables that moves may change, which are the graph's inputs. `is_free` is the same set, indexed by
    /// variable.
    pub free: Vec<VarId>,
    pub is_free: Vec<bool>,
    pub adaptive_share: AdaptiveShare,
    move_selector: MoveSelector,
    /// The move that is being tried.
    kind: Kind,
    steps: u64,
}

impl Walk {
    /// `None` if there is no free variable or the problem is too large. `None` also for a global constraint, which has
    /// no measure of how badly it is broken, and for regions, which one move may change all over the grid.
    pub fn new(problem: &Arc<Problem>, cost: Cost, seed: Option<u64>) -> Option<Walk> {
        let is_global =
            |rule: &Rule| matches!(rule, Rule::Other(term, _) if matches!(problem.model.terms[*term], Node::Global(_)));
        let terms = &problem.model.terms;
        if problem.rules.iter().any(is_global) || terms.ids().any(|term| matches!(terms[term], Node::RegionSum(_))) {
            return None;
        }
        let graph = InvariantGraph::new(problem, cost, &definitions(problem)).filter(|it| !it.inputs.is_empty())?;
        let free = graph.inputs.clone();
        let mut is_free = vec![false; problem.domains.len()];
        for variable in &free {
            is_free[*variable] = true;
        }
        let values: u64 = free.iter().map(|variable| problem.domains[*variable].size().min(MOST_VALUES_ON_TRIAL)).sum();
        Some(Walk {
            graph,
            problem: problem.clone(),
            random: Xoshiro256PlusPlus::seed_from_u64(seed.unwrap_or(0)),
            adaptive_share: AdaptiveShare::new(
                LEAST_TRIAL + TRIAL_FOR_A_RULE * problem.rules.len() as u64 + TRIAL_FOR_A_VALUE * values,
            ),
            free,
            is_free,
            move_selector: MoveSelector::default(),
            kind: Kind::Change,
            steps: 0,
        })
    }

    /// Gives random values to `count` consecutive free variables, starting from a random one.
    pub fn scatter(&mut self, count: usize) {
        let start = self.random.random_range(0..self.free.len());
        for place in (start..self.free.len()).chain(0..start).take(count) {
            let value = self.any_value(self.free[place]);
            self.graph.set(self.free[place], value);
        }
        self.graph.settle();
        self.graph.keep();
    }

    pub fn write(&self, assignment: &mut [i64]) {
        for &variable in &self.problem.variables {
            assignment[variable] = self.graph.value(variable);
        }
    }

    pub fn anyone(&mut self) -> Suspect {
        (self.free[self.random.random_range(0..self.free.len())], 0)
    }

    /// A variable of a broken rule.
    pub fn culprit(&mut self) -> Option<Suspect> {
        let rule = *self.graph.broken().choose(&mut self.random)?;
        self.graph.blame_rule(rule as usize, &mut self.random)
    }

    /// Makes a move that changes the suspect. It must then be judged by `conclude`.
    pub fn try_move(&mut self, suspect: Suspect) {
        self.steps += 1;
        self.kind = self.move_selector.draw(&mut self.random);
        if self.is_free[suspect.0] {
            self.make(self.kind, suspect);
        }
        self.graph.settle();
    }

    pub fn conclude(&mut self, is_kept: bool, is_gain: bool, budget: &mut Budget) {
        if is_kept {
            self.graph.keep()
        } else {
            self.graph.undo()
        }
        let work = (std::mem::take(&mut self.graph.work) + STEPS_OF_A_DRAW) / STEPS_IN_A_UNIT;
        self.move_selector.judge(self.kind, is_gain, work);
        self.adaptive_share.spend(work);
        budget.spend(work);
    }

    fn any_value(&mut self, variable: VarId) -> i64 {
        let domain = &self.problem.domains[variable];
        domain.nth(self.random.random_range(0..domain.size())).expect("the place is within the size")
    }

    /// A new value for the suspect: often the one that its wished-for change leads to, and otherwise a random one.
    pub fn value_for(&mut self, (variable, wish): Suspect) -> i64 {
        let present = self.graph.value(variable);
        let domain = &self.problem.domains[variable];
        let (low, high, size) = (domain.min(), domain.max(), domain.size());
        let step = match self.random.random_range(0..4) {
            _ if size == 2 => return if present == low { high } else { low },
            0..3 if wish != 0 => wish,
            0 if size > MOST_VALUES_DRAWN_EVENLY => {
                let reach = 1i64 << self.random.random_range(0..size.ilog2().min(60));
                self.random.random_range(-reach..=reach).saturating_mul(domain.step())
            }
            _ => 0,
        };
        let mut value = present.saturating_add(step).clamp(low, high);
        while value == present || !self.problem.domains[variable].contains(value.into()) {
            value = self.any_value(variable);
        }
        value
    }

    pub fn statistics(&self) -> Statistics {
        Statistics { nodes: self.steps, ..Statistics::default() }
    }
}
