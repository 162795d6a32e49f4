//! A sum that numbers the pairs of two small variables, such as `8 * row + column`. As a member of an `all_different`,
//! or as a key, it stands for the pair itself. Its bounds then say next to nothing, so it is tied to both value by value.

use super::Lowering;
use super::values::FEW;
use crate::model::{IntSet, Node, TermId};
use crate::search::engine::{Fact, Int};

const MOST_PAIRS: u64 = 1024;

impl Lowering {
    /// Like `number`, for a term that a constraint will read value by value.
    pub(super) fn number_by_value(&mut self, term: TermId) -> Option<Int> {
        if matches!(self.model.terms[term], Node::Sum(_))
            && !self.numbers.contains_key(&term)
            && let Some(int) = self.pairing(term)
        {
            self.numbers.insert(term, Some(int));
        }
        self.number(term)
    }

    /// `None` unless each value of the sum comes from only one pair.
    fn pairing(&mut self, term: TermId) -> Option<Int> {
        let sum = self.sum(&[(1, term)]).filter(|sum| sum.high.max(-sum.low) < i32::MAX.into())?;
        let [(first_factor, first), (second_factor, second)] = *sum.parts else { return None };
        let pairs = self.size(first).saturating_mul(self.size(second));
        (pairs <= MOST_PAIRS.min(self.literals_left as u64)).then_some(())?;
        let total =
            |a: i64, b: i64| (sum.constant + first_factor * i128::from(a) + second_factor * i128::from(b)) as i64;
        let (firsts, seconds) = (self.value_set(first), self.value_set(second));
        let totals = IntSet::from_iter(firsts.values().flat_map(|a| seconds.values().map(move |b| total(a, b))));
        (totals.size() == firsts.size() * seconds.size()).then_some(())?;

        let (firsts, seconds) = (self.literals(first, FEW)?, self.literals(second, FEW)?);
        let int = self.new_within(&totals);
        self.encode(int, MOST_PAIRS).then_some(())?;
        for (a, has_a) in &firsts {
            self.tie(*has_a, Vec::from_iter(seconds.iter().map(|(b, _)| self.engine.store.equals(int, total(*a, *b)))));
        }
        for (b, has_b) in &seconds {
            self.tie(*has_b, Vec::from_iter(firsts.iter().map(|(a, _)| self.engine.store.equals(int, total(*a, *b)))));
        }
        Some(int)
    }

    /// Posts that a fact holds exactly when one of some cases does.
    pub(super) fn tie(&mut self, fact: Fact, cases: Vec<Fact>) {
        for case in &cases {
            self.engine.add_clause([!*case, fact]);
        }
        self.engine.add_clause(cases.into_iter().chain([!fact]));
    }
}
