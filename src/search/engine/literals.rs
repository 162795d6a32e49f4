//! Numbers the facts that occur in clauses, and caches whether each is true. A clause then takes four bytes for each
//! fact, and checking one need not compare bounds.

use super::fact::{Fact, View};
use super::store::Store;
use std::ops::{Not, Range};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Literal(pub u32);

impl Literal {
    /// In the slot of a variable that is in no clause. It is marked like any other, which saves a branch.
    pub const NONE: Literal = Literal(0);
    /// A slot's literal from this on is no literal. It stands for the `Ladder` with the number beyond this.
    const FIRST_LADDER: u32 = 1 << 31;

    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub fn ladder(self) -> Option<usize> {
        self.0.checked_sub(Literal::FIRST_LADDER).map(|ladder| ladder as usize)
    }
}

impl Not for Literal {
    type Output = Literal;

    fn not(self) -> Literal {
        Literal(self.0 ^ 1)
    }
}

/// For a variable of more than two values: the lower bounds that have a literal, rising. Their negations are its upper
/// bounds.
type Ladder = Vec<(i64, Literal)>;

pub struct Literals {
    facts: Vec<Fact>,
    holds: Vec<bool>,
    ladders: Vec<Ladder>,
}

impl Default for Literals {
    fn default() -> Self {
        Literals { facts: vec![Fact::TRUE, Fact::FALSE], holds: vec![false; 2], ladders: Vec::new() }
    }
}

impl Literals {
    pub fn count(&self) -> usize {
        self.facts.len()
    }

    #[inline]
    pub fn fact(&self, literal: Literal) -> Fact {
        self.facts[literal.index()]
    }

    #[inline]
    pub fn holds(&self, literal: Literal) -> bool {
        self.holds[literal.index()]
    }

    /// The rungs of a ladder whose literals become true when a view's bound rises from `previous` to `fact`.
    #[inline]
    pub fn climbed(&self, ladder: usize, previous: i64, fact: Fact) -> Range<usize> {
        let (above, up_to) = if fact.view.is_negated() { (-fact.bound, -previous) } else { (previous, fact.bound) };
        let rungs = &self.ladders[ladder];
        let start = rungs.partition_point(|(bound, _)| *bound <= above);
        start..start + rungs[start..].iter().take_while(|(bound, _)| *bound <= up_to).count()
    }

    #[inline]
    pub fn at(&self, ladder: usize, rung: usize, view: View) -> Literal {
        Literal(self.ladders[ladder][rung].1.0 ^ u32::from(view.is_negated()))
    }

    /// Updates the cached truth values for an event, or with `holds` false, for its undoing. `own` is the literal in the
    /// slot of its view.
    #[inline]
    pub fn mark(&mut self, own: Literal, previous: i64, fact: Fact, holds: bool) {
        match own.ladder() {
            None => self.holds[own.index()] = holds,
            Some(ladder) => self.mark_rungs(ladder, previous, fact, holds),
        }
    }

    fn mark_rungs(&mut self, ladder: usize, previous: i64, fact: Fact, holds: bool) {
        for rung in self.climbed(ladder, previous, fact) {
            let literal = self.at(ladder, rung, fact.view);
            self.holds[literal.index()] = holds;
        }
    }
}

impl Store {
    pub(super) fn is_in_a_clause(&self, view: View) -> bool {
        self.slots[view.index()].literal != Literal::NONE
    }

    /// The literal of a fact that is open at the root. It is made if there is none.
    #[inline]
    pub(super) fn literal_of(&mut self, fact: Fact) -> Literal {
        let own = self.slots[fact.view.index()].literal;
        if own != Literal::NONE && own.ladder().is_none() {
            return own;
        }
        if fact.view.is_negated() { !self.literal_of_lower_bound(!fact) } else { self.literal_of_lower_bound(fact) }
    }

    fn literal_of_lower_bound(&mut self, fact: Fact) -> Literal {
        let (view, new) = (fact.view.index(), Literal(self.literals.count() as u32));
        if !self.is_in_a_clause(fact.view) {
            let has_two_values = self.root[view] + self.root[view + 1] == -1;
            let ladder = Literal(Literal::FIRST_LADDER + self.literals.ladders.len() as u32);
            [self.slots[view].literal, self.slots[view + 1].literal] =
                if has_two_values { [new, !new] } else { [ladder; 2] };
            self.literals.ladders.extend((!has_two_values).then(Ladder::new));
        }
        if let Some(ladder) = self.slots[view].literal.ladder() {
            let rungs = &mut self.literals.ladders[ladder];
            match rungs.binary_search_by_key(&{ fact.bound }, |(bound, _)| *bound) {
                Ok(rung) => return rungs[rung].1,
                Err(rung) => rungs.insert(rung, (fact.bound, new)),
            }
        }
        self.literals.facts.extend([fact, !fact]);
        self.literals.holds.extend([self.holds(fact), self.fails(fact)]);
        new
    }

    /// Forgets every literal, and returns the fact that each stood for.
    pub(super) fn clear_literals(&mut self) -> Vec<Fact> {
        let facts = std::mem::take(&mut self.literals).facts;
        for fact in &facts {
            self.slots[fact.view.index()].literal = Literal::NONE;
        }
        facts
    }
}
