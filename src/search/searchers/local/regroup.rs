//! Moves that ruin and recreate a group: the choices in a line of an array that share a value.
//!
//! Where the use of a value has a fixed cost, as a depot or a bin has, no single change saves it. The whole group must
//! go, or come, at once.

use super::axes::Axis;
use super::walk::Walk;
use crate::model::VarId;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashSet;

/// The most choices that one move changes, and the most values that each of them tries.
const LARGEST_GROUP: usize = 200;
const MOST_TRIED: usize = 8;

impl Walk {
    /// The free choices in line with this one.
    fn line(&mut self, choice: VarId, axis: Axis) -> Vec<VarId> {
        self.graph.work += axis.length;
        let line = (0..axis.length).map(|place| self.axes(choice).at(choice, axis, place));
        line.filter(|choice| self.is_free[*choice]).collect()
    }

    /// Gives a choice the first of these values that adds no penalty, or else the last.
    fn give_first_harmless(&mut self, choice: VarId, values: &[i64]) {
        let before = self.graph.added_penalty();
        for &value in values {
            self.graph.set(choice, value);
            self.graph.settle_rules();
            if self.graph.added_penalty() <= before + f64::from(f32::EPSILON) {
                return;
            }
        }
    }

    /// Moves every choice that has `value` to another value that is in use, the cheapest if that is known.
    pub(super) fn disband(&mut self, choice: VarId, axis: Axis, value: i64) {
        let (group, others): (Vec<_>, Vec<_>) =
            self.line(choice, axis).into_iter().partition(|it| self.graph.chosen(*it) == value);
        let others = Vec::from_iter(others.into_iter().map(|other| self.graph.chosen(other)));
        let in_use = FxHashSet::from_iter(others.iter().copied());
        for member in group.into_iter().take(LARGEST_GROUP) {
            let cheap = self.values_by_cost.get(&member).map_or(&[][..], Vec::as_slice);
            let drawn = (0..MOST_TRIED).filter_map(|_| others.choose(&mut self.random));
            let values = cheap.iter().filter(|it| in_use.contains(*it)).chain(drawn).take(MOST_TRIED);
            let mut values = Vec::from_iter(values.copied());
            self.graph.work += cheap.len() + MOST_TRIED;
            values.retain(|value| self.can_take(member, *value));
            self.give_first_harmless(member, &values);
        }
    }

    /// Gives `value` to this choice, and to every other for which it is cheaper and adds no penalty.
    pub(super) fn gather(&mut self, choice: VarId, axis: Axis, value: i64) {
        self.give_first_harmless(choice, &[value]);
        let mut line = self.line(choice, axis);
        line.retain(|other| {
            let (present, cheap) = (self.graph.chosen(*other), self.values_by_cost.get(other));
            let cheaper = cheap.into_iter().flatten().take_while(|cheap| **cheap != present);
            cheaper.inspect(|_| self.graph.work += 1).any(|cheap| *cheap == value)
        });
        for other in line.into_iter().take(LARGEST_GROUP) {
            self.give_first_harmless(other, &[value, self.graph.chosen(other)]);
        }
    }
}
