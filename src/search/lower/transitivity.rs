//! Redundant clauses for the transitivity of equality, which the engine would otherwise have to learn for each value in
//! turn. Where reified equalities form a sparse graph, as between the cells of a grid, each cycle of three or four gets
//! clauses that say that if all but one of its equalities hold, so does the last.

use super::Lowering;
use crate::search::engine::{Fact, Int};
use std::collections::BTreeMap;

/// A number with more equalities than this lies on too many cycles.
const MOST_EQUALITIES: usize = 8;

impl Lowering {
    pub(super) fn close_equalities(&mut self) {
        let mut equal: BTreeMap<Int, BTreeMap<Int, Fact>> = BTreeMap::new();
        for (&(a, b), &fact) in self.equalities.iter().filter(|((a, b), _)| self.size(*a).min(self.size(*b)) > 2) {
            equal.entry(a).or_default().insert(b, fact);
            equal.entry(b).or_default().insert(a, fact);
        }
        equal.retain(|_, others| others.len() <= MOST_EQUALITIES);
        // Each cycle is found from its least number, in one direction.
        for (first, others) in &equal {
            let later = || others.range(first..).filter_map(|(other, fact)| Some((other, *fact, equal.get(other)?)));
            for (second, to_second, of_second) in later() {
                for (last, to_last, of_last) in later().filter(|(last, ..)| *last > second) {
                    if let Some(across) = of_second.get(last) {
                        self.not_just_one_false(&[to_second, *across, to_last]);
                        continue;
                    }
                    for (third, to_third) in
                        of_second.iter().filter(|(third, _)| *third > first && !others.contains_key(third))
                    {
                        if let Some(back) = of_last.get(third) {
                            self.not_just_one_false(&[to_second, *to_third, *back, to_last]);
                        }
                    }
                }
            }
        }
    }

    fn not_just_one_false(&mut self, cycle: &[Fact]) {
        for implied in 0..cycle.len() {
            self.engine.add_clause(
                cycle.iter().enumerate().map(|(place, fact)| if place == implied { *fact } else { !*fact }),
            );
        }
    }
}
