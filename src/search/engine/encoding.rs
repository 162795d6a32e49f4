//! The direct encoding of a small variable: a truth `x == v` for each value, so that its domain can have holes.

use super::Engine;
use super::fact::{Fact, Int, View};
use super::store::{Event, NONE, Propagated, Reason, Store};

pub struct Encoding {
    pub variable: usize,
    /// The variable that is the literal of the least value. The literals of the other values are numbered on from it.
    first: usize,
    values: Box<[i64]>,
    is_dense: bool,
    /// How many literals are not false.
    pub left: u32,
    /// Whether a clause or propagator reads the bounds, so that removing the least or greatest value must move them. If
    /// not, removals leave the bounds alone.
    pub ordered: bool,
    /// The propagators to wake when the variable is fixed.
    pub waiting: Vec<u32>,
}

impl Encoding {
    /// How many values are less than `value`.
    #[inline]
    fn rank(&self, value: i64) -> usize {
        if self.is_dense {
            value.saturating_sub(self.values[0]).clamp(0, self.values.len() as i64) as usize
        } else {
            self.values.partition_point(|known| *known < value)
        }
    }

    #[inline]
    fn literal(&self, value: i64) -> Fact {
        let rank = self.rank(value);
        if self.values.get(rank) == Some(&value) { Fact::literal(self.first + rank) } else { Fact::FALSE }
    }

    /// Whether a rise of this view, which is the variable's or a literal's, makes a value literal false.
    #[inline]
    pub fn loses_a_value_by(&self, view: View) -> bool {
        view.is_negated() & (view.variable() != self.variable)
    }

    pub fn value_of(&self, literal: usize) -> i64 {
        self.values[literal - self.first]
    }

    fn literals(&self) -> impl Iterator<Item = Fact> + use<> {
        (self.first..self.first + self.values.len()).map(Fact::literal)
    }

    /// The literals that are not false, in rising order of value.
    pub fn possible(&self, store: &Store) -> impl Iterator<Item = Fact> {
        self.literals().filter(|literal| !store.fails(*literal))
    }
}

impl Engine {
    /// Gives a variable a literal for each of its `values`, which are in rising order, so that `Store::equals` works
    /// for it. `int` must have no sign or offset.
    pub fn encode(&mut self, int: Int, values: impl Iterator<Item = i64>) {
        self.reopen();
        let (low, high) = self.store.root_bounds(int);
        let values: Box<[i64]> = values.filter(|value| (low..=high).contains(value)).collect();
        let (Some(&least), Some(&greatest)) = (values.first(), values.last()) else { return self.add_clause([]) };
        self.add_clause([int.at_least(least)]);
        self.add_clause([int.at_most(greatest)]);
        if values.len() <= 2 {
            return self.add_clause([int.at_most(least), int.at_least(greatest)]);
        }
        let first = self.store.variable_count();
        let place = self.store.encodings.len() as u32;
        let literals: Vec<Fact> = values.iter().map(|_| self.new_truth()).collect();
        for view in [int.view.index(), (-int.view).index()].into_iter().chain(2 * first..self.store.slots.len()) {
            self.store.slots[view].encoding = place;
        }
        let is_read = |view: View| self.store.slots[view.index()].readers != NONE || self.store.is_in_a_clause(view);
        let ordered = is_read(int.view) || is_read(-int.view);
        let is_dense = greatest.abs_diff(least) + 1 == values.len() as u64;
        let left = values.len() as u32;
        self.store.encodings.push(Encoding {
            variable: int.variable(),
            first,
            values,
            is_dense,
            left,
            ordered,
            waiting: Vec::new(),
        });
        self.add_clause(literals);
    }
}

impl Store {
    #[inline]
    pub(super) fn encoding(&self, variable: usize) -> Option<&Encoding> {
        self.encodings.get(self.slots[2 * variable].encoding as usize)
    }

    /// Like `encoding`, but `None` for a value literal.
    #[inline]
    pub(super) fn own_encoding(&self, variable: usize) -> Option<&Encoding> {
        self.encoding(variable).filter(|encoding| encoding.variable == variable)
    }

    /// For a value literal, the variable that it encodes. For any other variable, that variable itself.
    pub(super) fn owner(&self, variable: usize) -> usize {
        self.encoding(variable).map_or(variable, |encoding| encoding.variable)
    }

    pub(super) fn note_bounds_are_read(&mut self, variable: usize) {
        if let Some(encoding) = self.encodings.get_mut(self.slots[2 * variable].encoding as usize) {
            encoding.ordered |= encoding.variable == variable;
        }
    }

    /// How many values an encoded variable has left, once propagation is done.
    pub fn values_left(&self, int: Int) -> Option<u64> {
        self.own_encoding(int.variable()).map(|encoding| encoding.left.into())
    }

    /// The fact `int == value`. The variable must be encoded, or have at most two values.
    #[inline]
    pub fn equals(&self, int: Int, value: i64) -> Fact {
        match self.own_encoding(int.variable()) {
            Some(encoding) => {
                let own = value.saturating_sub(int.offset);
                encoding.literal(if int.view.is_negated() { own.saturating_neg() } else { own })
            }
            None => match self.root_bounds(int) {
                (low, _) if low == value => int.at_most(value),
                (_, high) if high == value => int.at_least(value),
                _ => Fact::FALSE,
            },
        }
    }

    /// Channels an event between the bounds and the value literals of the encoding at `place`. Says whether the event
    /// made a value literal true.
    #[inline]
    pub(super) fn channel(&mut self, event: &Event, place: usize) -> Result<bool, super::Conflict> {
        let (view, variable) = (event.fact.view, event.fact.view.variable());
        let encoding = &mut self.encodings[place];
        let own = Int { view: View::of(encoding.variable), offset: 0 };
        let follows_choice = matches!(event.reason, Reason::Chosen(_));
        if encoding.variable == variable {
            if !follows_choice {
                self.follow_bound(place, event)?;
            }
        } else if !view.is_negated() {
            self.choose(place, variable)?;
            return Ok(true);
        } else {
            encoding.left -= 1;
            if encoding.ordered && !follows_choice {
                let value = encoding.value_of(variable);
                if value == self.low(own) {
                    self.skip_holes(place, own)?;
                }
                if value == self.high(own) {
                    self.skip_holes(place, -own)?;
                }
            }
        }
        Ok(false)
    }

    #[inline(never)]
    fn choose(&mut self, place: usize, literal: usize) -> Propagated {
        let encoding = &self.encodings[place];
        let own = Int { view: View::of(encoding.variable), offset: 0 };
        let value = encoding.value_of(literal);
        let reason = Reason::Chosen(literal as u32);
        for other in encoding.literals().filter(|other| other.view.variable() != literal) {
            self.set(!other, reason)?;
        }
        self.set(own.at_least(value), reason)?;
        self.set(own.at_most(value), reason)
    }

    fn follow_bound(&mut self, place: usize, event: &Event) -> Propagated {
        let side = Int { view: event.fact.view, offset: 0 };
        let encoding = &self.encodings[place];
        let (from, to, sign) = if side.view.is_negated() {
            (1 - event.fact.bound, 1 - event.previous, -1)
        } else {
            (event.previous, event.fact.bound, 1)
        };
        for rank in encoding.rank(from)..encoding.rank(to) {
            let encoding = &self.encodings[place];
            self.infer(!Fact::literal(encoding.first + rank), [side.at_least(sign * encoding.values[rank] + 1)])?;
        }
        self.skip_holes(place, side)?;
        match self.fixed(side) {
            Some(value) => self.infer(self.equals(side, value), self.bounds(side)),
            None => Ok(()),
        }
    }

    /// Raises the lower bound of one view to its next possible value.
    fn skip_holes(&mut self, place: usize, side: Int) -> Propagated {
        let encoding = &self.encodings[place];
        let low = self.low(side);
        let first = encoding.first;
        let count = encoding.values.len();
        let is_possible = |rank: &usize| !self.fails(Fact::literal(first + rank));
        let (next, skipped) = if side.view.is_negated() {
            let end = encoding.rank(1 - low);
            let found = (0..end).rfind(is_possible);
            (found.map(|rank| -encoding.values[rank]), found.map_or(0, |rank| rank + 1)..end)
        } else {
            let start = encoding.rank(low);
            let found = (start..count).find(is_possible);
            (found.map(|rank| encoding.values[rank]), start..found.unwrap_or(count))
        };
        let holes = skipped.map(|rank| !Fact::literal(first + rank));
        self.infer(next.map_or(Fact::FALSE, |next| side.at_least(next)), holes.chain([side.at_least(low)]))
    }
}
