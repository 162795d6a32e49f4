//! The kinds of node. Each has an input, which its edges keep at a weighted sum of its operands.

use crate::model::TermId;
use std::ops::Range;

/// An undefined number, and an entry of a table that has not been needed yet.
pub const NO_VALUE: i64 = i64::MIN;
pub const UNFILLED: i64 = i64::MAX;

#[derive(Clone, Copy)]
pub enum Gate {
    /// Also a variable, whose input is set from outside.
    Sum,
    /// A variable whose askers for a value are at `first + value`. A change wakes those of two values, not of all.
    Asked {
        first: i64,
    },
    /// Whether a variable has a value, or lacks it. Its input is 1 if it has.
    Answer {
        value: i64,
        is_equal: bool,
    },
    Between {
        low: i64,
        high: i64,
        inside: bool,
    },
    Distance {
        low: i64,
        high: i64,
    },
    /// The nearest value to its input.
    Clamp {
        low: i64,
        high: i64,
    },
    Abs,
    Product(u32, u32),
    /// Any term over one or two small variables. Its input is the place of their values in the tables.
    Table(TermId),
    /// How many operands repeat another's value. The factor of an edge is the place of the tally for the value 0.
    Repeats,
    /// Worked out afresh from its operands.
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
