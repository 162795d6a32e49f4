//! Variables, and the facts that can be stated about them.

use std::ops::{Add, Neg, Not};

/// No variable, and no `Int`, has a value further from zero.
pub const LIMIT: i64 = 4 * 10i64.pow(18);

/// A variable or its negation. An upper bound is a lower bound on the other view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct View(u32);

impl View {
    pub fn of(variable: usize) -> View {
        View(2 * variable as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn variable(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_negated(self) -> bool {
        self.0 % 2 == 1
    }
}

impl Neg for View {
    type Output = View;

    fn neg(self) -> View {
        View(self.0 ^ 1)
    }
}

/// `view >= bound`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(C, packed(4))]
pub struct Fact {
    pub(super) view: View,
    pub(super) bound: i64,
}

impl Fact {
    /// Variable 0 is the constant 0.
    pub const TRUE: Fact = Fact { view: View(0), bound: 0 };
    pub const FALSE: Fact = Fact { view: View(1), bound: 1 };

    /// The fact that a 0-1 variable is 1.
    pub(super) fn literal(variable: usize) -> Fact {
        Fact { view: View::of(variable), bound: 1 }
    }

    /// An `Int` that is at least 1 exactly when this fact holds.
    pub fn as_int(self) -> Int {
        Int { view: self.view, offset: 1 - self.bound }
    }
}

impl Not for Fact {
    type Output = Fact;

    fn not(self) -> Fact {
        Fact { view: -self.view, bound: 1 - self.bound }
    }
}

/// `view + offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Int {
    pub(super) view: View,
    pub(super) offset: i64,
}

impl Int {
    pub fn constant(value: i64) -> Int {
        Int { view: View(0), offset: value }
    }

    pub fn variable(self) -> usize {
        self.view.variable()
    }

    /// Splits this into `(variable, sign, offset)`, where it equals `sign * variable + offset`.
    pub fn parts(self) -> (Int, i64, i64) {
        (Int { view: View::of(self.variable()), offset: 0 }, if self.view.is_negated() { -1 } else { 1 }, self.offset)
    }

    #[inline]
    pub fn at_least(self, value: i64) -> Fact {
        Fact { view: self.view, bound: value.saturating_sub(self.offset).clamp(-LIMIT, LIMIT + 1) }
    }

    #[inline]
    pub fn at_most(self, value: i64) -> Fact {
        (-self).at_least(value.saturating_neg())
    }

    /// The lower bound that `fact` puts on this `Int`. The fact must be about the same view.
    pub fn bound_in(self, fact: Fact) -> i64 {
        fact.bound + self.offset
    }
}

impl Neg for Int {
    type Output = Int;

    fn neg(self) -> Int {
        Int { view: -self.view, offset: -self.offset }
    }
}

impl Add<i64> for Int {
    type Output = Int;

    fn add(self, offset: i64) -> Int {
        Int { view: self.view, offset: self.offset + offset }
    }
}
