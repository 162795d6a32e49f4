//! The kinds of node. Each has an input, which its edges keep at a weighted sum of its operands.

use crate::model::TermId;
use std::ops::Range;

/// `NO_VALUE` is the value of an undefined number. `UNFILLED` marks a table entry that has not been computed yet.
pub const NO_VALUE: i64 = i64::MIN;
pub const UNFILLED: i64 = i64::MAX;

#[derive(Clone, Copy)]
pub enum Gate {
    /// The value is the input. A variable is a `Sum` too, whose input may be set from outside.
    Sum,
    /// A variable that is compared with constants. Its `Answer` nodes for a value are at `askers[first + value]`, so a
    /// change wakes only those of the old and the new value.
    Asked {
        first: i64,
    },
    /// `variable == value`, or without `is_equal`, `variable != value`. The input is 1 if the variable has the value.
    Answer {
        value: i64,
        is_equal: bool,
    },
    /// 1 if the input is in `low..=high`, and otherwise 0; without `inside`, the opposite.
    Between {
        low: i64,
        high: i64,
        inside: bool,
    },
    /// How far the input lies outside `low..=high`.
    Distance {
        low: i64,
        high: i64,
    },
    /// The value in `low..=high` that is nearest to the input.
    Clamp {
        low: i64,
        high: i64,
    },
    Abs,
    Product(u32, u32),
    /// Any term over one or two small variables, looked up in a table that is filled on demand. The input is the index
    /// of the entry.
    Table(TermId),
    /// How many operands repeat another's value: the violation of an `all_different`. An edge's `factor` plus its
    /// operand's value is an index into `tallies`.
    Repeats,
    /// Any other term, which is evaluated afresh from its operands.
    General {
        term: TermId,
        work: u32,
    },
}

pub struct Node {
    pub gate: Gate,
    pub input: i64,
    pub value: i64,
    /// Greater than that of any operand.
    pub depth: u32,
    pub users: Range<u32>,
    pub is_waiting: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Edge {
    pub node: u32,
    pub factor: i64,
}
