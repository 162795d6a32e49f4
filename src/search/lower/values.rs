//! Single values of a number: holes, equality and membership.

use super::Lowering;
use super::linear::LinearExpr;
use crate::model::IntSet;
use crate::search::engine::{Fact, Int, LIMIT};
use std::collections::BTreeMap;

/// Limits on the number of values for which a variable gets value literals: `FEW` for the sake of one comparison, and
/// `MANY` for a constraint that works value by value.
pub const FEW: u64 = 128;
pub const MANY: u64 = 4096;
const VERY_FEW: u64 = 20;

/// For each value among the literals of some numbers, the facts that they take it.
pub fn takers_by_value(literals: &[Vec<(i64, Fact)>]) -> BTreeMap<i64, Vec<Fact>> {
    let mut takers: BTreeMap<i64, Vec<Fact>> = BTreeMap::new();
    for (value, takes) in literals.iter().flatten() {
        takers.entry(*value).or_default().push(*takes);
    }
    takers
}

impl Lowering {
    /// A new variable with these values.
    pub(super) fn new_within(&mut self, set: &IntSet) -> Int {
        let int = self.engine.new_int(set.min(), set.max());
        if set.runs().len() == 1 && set.step() == 1 {
            return int;
        }
        self.values.insert(int.variable(), set.clone());
        if self.encode(int, MANY) {
            return int;
        }
        for pair in set.runs().windows(2) {
            self.engine.add_clause([int.at_most(pair[0].1), int.at_least(pair[1].0)]);
        }
        if set.step() > 1 {
            let steps = self.engine.new_int(0, (set.max() - set.min()) / set.step());
            let sum =
                self.sum_of([(1, int), (-i128::from(set.step()), steps)]).expect("the steps span no more than the set");
            self.bound_both_ways(Fact::TRUE, &sum, set.min().into(), set.min().into());
        }
        int
    }

    /// The values that a number may have at the root. Never empty: if its bounds lie within a hole, this gives one
    /// value, and propagation will find the conflict.
    pub(super) fn value_set(&self, int: Int) -> IntSet {
        let (bare, sign, offset) = int.parts();
        let (low, high) = self.engine.store.root_bounds(bare);
        let range = IntSet::between(low, high);
        let values = self.values.get(&int.variable()).map_or_else(|| range.clone(), |set| set.intersection(&range));
        if values.is_empty() { IntSet::single(low) } else { values }.mapped(sign, offset)
    }

    /// The values that some of these numbers may have at the root.
    pub(super) fn union(&self, ints: impl Iterator<Item = Int>) -> IntSet {
        IntSet::from_runs(ints.flat_map(|int| self.value_set(int).runs().to_vec()).collect())
    }

    pub(super) fn size(&self, int: Int) -> u64 {
        let (low, high) = self.engine.store.root_bounds(int);
        self.values.get(&int.variable()).map_or(u64::MAX, IntSet::size).min(high.abs_diff(low) + 1)
    }

    /// Gives a number value literals, if it has at most `most` values. Says whether `Store::equals` now works for it.
    pub(super) fn encode(&mut self, int: Int, most: u64) -> bool {
        let (low, high) = self.engine.store.root_bounds(int);
        if high - low <= 1 || self.encoded.contains(&int.variable()) {
            return true;
        }
        let size = self.size(int);
        if size > most.min(self.literals_left as u64) || self.is_stopped(size as usize) {
            return false;
        }
        self.literals_left -= size as usize;
        self.encoded.insert(int.variable());
        let bare = int.parts().0;
        self.engine.encode(bare, self.value_set(bare).values());
        true
    }

    /// The most values that a number may have and still be linked to `ints` value by value. Value literals make a large
    /// move of a bound cost many events, so the limit is low unless all of `ints` have them already.
    pub(super) fn most_worth_encoding(&self, ints: impl IntoIterator<Item = Int>) -> u64 {
        let has_literals = |int: Int| self.size(int) <= 2 || self.encoded.contains(&int.variable());
        if ints.into_iter().all(has_literals) { FEW } else { VERY_FEW }
    }

    /// Each value of a number, with its literal. `None` if there are more than `most` values, or no more literals may
    /// be made.
    pub(super) fn literals(&mut self, int: Int, most: u64) -> Option<Vec<(i64, Fact)>> {
        (self.size(int) <= most && self.encode(int, most))
            .then(|| self.value_set(int).values().map(|value| (value, self.engine.store.equals(int, value))).collect())
    }

    /// The `literals` of each number.
    pub(super) fn literals_of_each(&mut self, ints: &[Int], most: u64) -> Option<Vec<Vec<(i64, Fact)>>> {
        ints.iter().map(|int| self.literals(*int, most)).collect()
    }

    /// The fact `int == value`.
    pub(super) fn is(&mut self, int: Int, value: i64) -> Fact {
        let (low, high) = self.engine.store.root_bounds(int);
        if value < low || high < value {
            return Fact::FALSE;
        }
        if self.encode(int, FEW) {
            return self.engine.store.equals(int, value);
        }
        let key = (int, Int::constant(value));
        self.equalities.get(&key).copied().unwrap_or_else(|| {
            let fact = self.all_of([int.at_least(value), int.at_most(value)]);
            self.equalities.insert(key, fact);
            fact
        })
    }

    /// The fact `a == b`.
    pub(super) fn same(&mut self, a: Int, b: Int) -> Fact {
        let (a, b) = (a.max(b), a.min(b));
        let (a_low, a_high) = self.engine.store.root_bounds(a);
        let (b_low, b_high) = self.engine.store.root_bounds(b);
        match self.equalities.get(&(a, b)) {
            Some(fact) => *fact,
            None if a == b => Fact::TRUE,
            None if a_high < b_low || b_high < a_low => Fact::FALSE,
            None if a_low == a_high => self.is(b, a_low),
            None if b_low == b_high => self.is(a, b_low),
            None => {
                let fact = self.engine.new_truth();
                self.equalities.insert((a, b), fact);
                self.equal(fact, a, b);
                self.unequal(!fact, a, b);
                fact
            }
        }
    }

    fn difference(&self, a: Int, b: Int) -> LinearExpr {
        self.sum_of([(1, a), (-1, b)]).expect("two parts of 64 bits fit")
    }

    pub(super) fn equal(&mut self, guard: Fact, a: Int, b: Int) {
        let most = self.most_worth_encoding([a]).max(self.most_worth_encoding([b]));
        if !self.equal_by_value(guard, a, b, most) {
            let difference = self.difference(a, b);
            self.bound_both_ways(guard, &difference, 0, 0);
        }
    }

    /// Posts `guard -> a == b` on value literals, if neither has more than `most` values. Says whether it did.
    pub(super) fn equal_by_value(&mut self, guard: Fact, a: Int, b: Int, most: u64) -> bool {
        let is_small = self.size(a).max(self.size(b)) <= most && self.encode(a, most) && self.encode(b, most);
        for (own, other) in [(a, b), (b, a)].into_iter().filter(|_| is_small) {
            for (value, fact) in self.literals(own, most).unwrap_or_default() {
                self.engine.add_clause([!guard, !fact, self.engine.store.equals(other, value)]);
            }
        }
        is_small
    }

    pub(super) fn unequal(&mut self, guard: Fact, a: Int, b: Int) {
        const MOST_CLAUSES: u64 = 20;
        let (small, large) = if self.size(a) <= self.size(b) { (a, b) } else { (b, a) };
        if let Some(literals) = self.literals(small, MOST_CLAUSES) {
            for (value, fact) in literals {
                let other = self.is(large, value);
                self.engine.add_clause([!guard, !fact, !other]);
            }
        } else if self.encode(large, MANY) && self.encode(small, MANY) {
            self.differ_by_value(guard, [a, b].into());
        } else {
            let difference = self.difference(a, b);
            self.sum_is_not(guard, &difference, 0);
        }
    }

    /// Facts that together say that a number is in a set. The set's `step` must be 1.
    pub(super) fn within(&mut self, int: Int, set: &IntSet) -> Vec<Fact> {
        let (low, high) = self.engine.store.root_bounds(int);
        let set = set.intersection(&IntSet::between(low.max(-LIMIT), high));
        if let Some(only) = set.only().filter(|_| self.encoded.contains(&int.variable())) {
            return vec![self.engine.store.equals(int, only)];
        }
        if set.is_empty() {
            return vec![Fact::FALSE];
        }
        let mut facts = vec![int.at_least(set.min()), int.at_most(set.max())];
        if set.runs().len() > 1
            && let Some(literals) = self.literals(int, FEW)
        {
            facts.extend(
                literals.into_iter().filter(|(value, _)| !set.contains((*value).into())).map(|(_, fact)| !fact),
            );
        } else {
            facts.extend(
                set.runs()
                    .windows(2)
                    .map(|pair| !self.all_of([int.at_least(pair[0].1 + 1), int.at_most(pair[1].0 - 1)])),
            );
        }
        facts
    }

    /// Posts `guard -> int is in set`.
    pub(super) fn keep_within(&mut self, guard: Fact, int: Int, set: &IntSet) {
        for fact in self.within(int, set) {
            self.engine.add_clause([!guard, fact]);
        }
    }

    /// How many of the facts hold.
    pub(super) fn count_of(&mut self, facts: impl IntoIterator<Item = Fact>) -> Option<LinearExpr> {
        let parts = Vec::from_iter(facts.into_iter().map(|fact| (1, self.indicator(fact))));
        self.sum_of(parts)
    }

    /// A fact as the number 0 or 1.
    pub(super) fn indicator(&mut self, fact: Fact) -> Int {
        let store = &self.engine.store;
        if store.always_holds(fact) || store.always_holds(!fact) {
            return Int::constant(store.always_holds(fact).into());
        }
        if store.root_bounds(fact.as_int()) == (0, 1) {
            return fact.as_int();
        }
        self.indicators.get(&fact).copied().unwrap_or_else(|| {
            let own = self.engine.new_truth();
            self.engine.add_clause([!own, fact]);
            self.engine.add_clause([own, !fact]);
            self.indicators.insert(fact, own.as_int());
            own.as_int()
        })
    }
}
