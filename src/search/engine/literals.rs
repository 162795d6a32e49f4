//! Numbers the facts that occur in clauses, and caches whether each is true. A clause then takes four bytes for each
//! fact, and checking one need not read the store.

use super::fact::{Fact, View};
use super::store::Store;
use smallvec::SmallVec;
use std::ops::{Not, Range};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Literal(pub u32);

impl Literal {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Literal {
    type Output = Literal;

    fn not(self) -> Literal {
        Literal(self.0 ^ 1)
    }
}

#[derive(Default)]
pub struct Literals {
    facts: Vec<Fact>,
    /// Whether each literal is true. This lags behind the store until its events have been passed to `mark`.
    holds: Vec<bool>,
    /// For each variable, the lower bounds that have a literal, rising. Their negations are its upper bounds.
    by_variable: Vec<SmallVec<[(i64, Literal); 1]>>,
}

impl Literals {
    pub fn add_variable(&mut self) {
        self.by_variable.push(SmallVec::new());
    }

    pub fn count(&self) -> usize {
        self.facts.len()
    }

    pub fn mention(&self, view: View) -> bool {
        !self.by_variable[view.variable()].is_empty()
    }

    #[inline]
    pub fn fact(&self, literal: Literal) -> Fact {
        self.facts[literal.index()]
    }

    #[inline]
    pub fn holds(&self, literal: Literal) -> bool {
        self.holds[literal.index()]
    }

    #[inline]
    pub fn of(&mut self, fact: Fact, store: &Store) -> Literal {
        let lower = if fact.view.is_negated() { !fact } else { fact };
        let known = &mut self.by_variable[fact.view.variable()];
        let place = known.binary_search_by_key(&{ lower.bound }, |(bound, _)| *bound).unwrap_or_else(|place| {
            known.insert(place, (lower.bound, Literal(self.facts.len() as u32)));
            self.facts.extend([lower, !lower]);
            self.holds.extend([store.holds(lower), store.fails(lower)]);
            place
        });
        self.at(fact.view, place)
    }

    /// The literals that become true when a view's bound rises from `previous` to `fact`, as a range of indices for
    /// `at`.
    #[inline]
    pub fn between(&self, previous: i64, fact: Fact) -> Range<usize> {
        let (above, up_to) = if fact.view.is_negated() { (-fact.bound, -previous) } else { (previous, fact.bound) };
        match &*self.by_variable[fact.view.variable()] {
            [] => 0..0,
            [(only, _)] => 0..usize::from(above < *only && *only <= up_to),
            known => {
                let start = known.partition_point(|(bound, _)| *bound <= above);
                start..start + known[start..].iter().take_while(|(bound, _)| *bound <= up_to).count()
            }
        }
    }

    #[inline]
    pub fn at(&self, view: View, place: usize) -> Literal {
        Literal(self.by_variable[view.variable()][place].1.0 ^ u32::from(view.is_negated()))
    }

    /// Updates the cached truth values for an event, or with `holds` false, for its undoing.
    #[inline]
    pub fn mark(&mut self, previous: i64, fact: Fact, holds: bool) {
        for place in self.between(previous, fact) {
            let literal = self.at(fact.view, place);
            self.holds[literal.index()] = holds;
        }
    }

    /// Marks a literal that has just been set in the store as true, before its event reaches `mark`.
    #[inline]
    pub fn mark_early(&mut self, literal: Literal) {
        self.holds[literal.index()] = true;
    }

    /// Forgets every literal, and returns the fact that each stood for.
    pub fn clear(&mut self) -> Vec<Fact> {
        for fact in &self.facts {
            self.by_variable[fact.view.variable()].clear();
        }
        self.holds.clear();
        std::mem::take(&mut self.facts)
    }
}
