//! Fixed search: branching by the variable and value orders that a modeller gave, as in MiniZinc's search annotations.

use super::Engine;
use super::branching::Brancher;
use super::fact::{Fact, Int};
use super::schedule::Strategy;
use super::store::Store;
use crate::base::budget::Budget;
use crate::model::{ValueChoice, VariableChoice};

/// One phase of a fixed search. All of its `ints` are fixed before the next stage begins.
pub struct Stage {
    pub ints: Vec<Int>,
    pub variable: VariableChoice,
    pub value: ValueChoice,
}

impl Engine {
    /// Branches by these stages from now on. Whatever they leave open is then decided by activity.
    pub fn set_fixed_search(&mut self, stages: Vec<Stage>) {
        for int in stages.iter().flat_map(|stage| &stage.ints) {
            self.store.note_bounds_are_read(int.variable());
        }
        self.brancher.stages = stages;
        self.pin(Strategy::FixedSearch);
    }
}

impl Brancher {
    pub(super) fn next_fixed_decision(&mut self, store: &Store, budget: &mut Budget) -> Option<Fact> {
        let (int, value) =
            self.stages.iter().find_map(|stage| Some((self.choose(stage, store, budget)?, stage.value)))?;
        let low = store.low(int);
        let high = store.high(int);
        let middle = low + (high - low) / 2;
        let target = match value {
            ValueChoice::Least => return Some(int.at_most(low)),
            ValueChoice::Greatest => return Some(int.at_least(high)),
            ValueChoice::LowerHalf => return Some(int.at_most(middle)),
            ValueChoice::UpperHalf => return Some(int.at_least(middle + 1)),
            ValueChoice::Middle => middle,
            ValueChoice::Random => self.random_between(low, high),
        };
        let (_, sign, offset) = int.parts();
        Some(self.towards(store, int.variable(), sign * (target - offset)))
    }

    fn choose(&self, stage: &Stage, store: &Store, budget: &mut Budget) -> Option<Int> {
        let mut open = stage.ints.iter().copied().filter(|int| store.fixed(*int).is_none());
        budget.spend(stage.ints.len() / 8);
        let size = |int: Int| store.values_left(int).unwrap_or(store.high(int).abs_diff(store.low(int)) + 1);
        match stage.variable {
            VariableChoice::InOrder => open.next(),
            VariableChoice::FewestValues => open.min_by_key(|int| size(*int)),
            VariableChoice::MostValues => open.min_by_key(|int| std::cmp::Reverse(size(*int))),
            VariableChoice::Smallest => open.min_by_key(|int| store.low(*int)),
            VariableChoice::Largest => open.min_by_key(|int| store.low(-*int)),
            VariableChoice::WeightedDegree => {
                open.min_by_key(|int| (size(*int) as f32 / self.weight(int.variable())).to_bits())
            }
        }
    }
}
