//! The kinds of node and of edge. Each node has an input, which its edges keep at the sum of its operands, and a gate
//! that turns the input into its value.

use crate::model::TermId;
use std::ops::Range;

#[derive(Clone, Copy)]
pub enum Gate {
    /// The value is the input. A choice is a `Sum` too, whose input is set from outside.
    Sum,
    /// 1 if the input is in `low..=high`, and otherwise 0.
    Between {
        low: i64,
        high: i64,
    },
    /// How far the input lies outside `low..=high`.
    Distance {
        low: i64,
        high: i64,
    },
    /// The entry of `Maps` that the input numbers.
    Entry,
    /// A function of the input, by its place in `InvariantGraph::functions`.
    Function(u32),
    /// The operand that the input numbers, from 0. That number is itself the last operand.
    Select,
    /// The product of the two operands, or the greatest of a few.
    Product,
    Greatest,
    /// How many operands repeat another's value: the violation of an `all_different`. Each operand is an index into
    /// `InvariantGraph::tallies`.
    Repeats,
    /// A term that is evaluated afresh from its operands.
    General {
        term: TermId,
        work: u32,
    },
    /// How badly a global constraint is broken, which is also measured afresh.
    Violation {
        term: TermId,
        work: u32,
    },
}

pub struct Node {
    pub gate: Gate,
    pub input: i64,
    pub value: i64,
    /// Nodes are recomputed in order of level, which is greater than that of any operand.
    pub level: u32,
    /// The edges that any change of the value follows.
    pub users: Range<u32>,
    /// If some users ask only whether the node has one value, their edges for a value are those that
    /// `InvariantGraph::askers` lists at this plus the value, in wrapping arithmetic.
    pub askers: Option<u32>,
    pub is_waiting: bool,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub node: u32,
    pub link: Link,
    pub factor: i64,
}

/// What a change of an operand does to a user. A map is given by its origin.
#[derive(Clone, Copy)]
pub enum Link {
    /// Adds `factor` times the change to the user's input.
    Linear,
    Mapped(u32),
    /// Wakes a `Gate::Select` if its input is `factor`.
    Selected,
    /// Moves a member of a `Gate::Repeats` to the tally at `factor` plus its new value.
    Tallied,
    TalliedThrough(u32),
}

impl Node {
    /// A node with no user, whose value is still its input.
    pub fn new(gate: Gate, input: i64) -> Node {
        Node { gate, input, value: input, level: 0, users: 0..0, askers: None, is_waiting: false }
    }
}
