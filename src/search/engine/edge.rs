//! A difference constraint as an edge of a graph over the views: `guard -> head >= tail + gap`.

use super::fact::{Fact, Int, View};
use super::store::Past;

#[derive(Clone, Copy)]
pub struct Edge {
    pub tail: View,
    pub head: View,
    pub gap: i64,
    pub guard: Fact,
    /// Its index in `Differences::edges`.
    pub id: u32,
}

impl Edge {
    /// Why the head is at least `bound`.
    pub fn explain_rise(&self, bound: i64) -> [Fact; 2] {
        [Fact { view: self.tail, bound: bound - self.gap }, self.guard]
    }

    /// Why the guard is false. If the head's upper bound is low enough by itself, the tail is left out.
    pub fn explain_refutation(&self, past: &Past<'_>) -> [Fact; 2] {
        let [tail, head] = [self.tail, self.head].map(|view| Int { view, offset: 0 });
        let least = past.store.root_bounds(tail).0;
        let low = if -past.low(-head) < least + self.gap { least } else { past.low(tail) };
        [tail.at_least(low), head.at_most(low + self.gap - 1)]
    }
}
