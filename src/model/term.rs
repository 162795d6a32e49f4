//! The kinds of ground term.

use super::{Global, IntSet, RegionSum};
use std::sync::Arc;

pub type VarId = usize;

/// A term's operands have smaller ids than the term, so id order is evaluation order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TermId(pub(super) u32);

impl TermId {
    /// Also the number 0.
    pub const FALSE: TermId = TermId(0);
    /// Also the number 1.
    pub const TRUE: TermId = TermId(1);

    pub fn of_truth(truth: bool) -> TermId {
        TermId(truth.into())
    }

    pub fn as_truth(self) -> Option<bool> {
        (self.0 <= 1).then_some(self.0 == 1)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A number may be undefined. A truth never is: it is false where a number in it is undefined.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Constant(i128),
    Variable(VarId),
    Sum(Box<[(i64, TermId)]>),
    Arithmetic(Arithmetic, TermId, TermId),
    Abs(TermId),
    If(TermId, TermId, TermId),
    /// A key, and options sorted by the key's value that selects each. Undefined if the key selects none.
    Element(TermId, Box<[(i64, TermId)]>),
    Gather(Gather, Box<[Member]>),
    RegionSum(Box<RegionSum>),
    Compare(Relation, TermId, TermId),
    Not(TermId),
    All(Box<[TermId]>),
    Any(Box<[TermId]>),
    Defined(TermId),
    /// Whether a number is in a set, whose `step` is 1.
    Within(TermId, Arc<IntSet>),
    /// Whether the columns equal some row. The rows are stored one after another, and there is at least one column.
    Table(Box<[TermId]>, Arc<Vec<i64>>),
    Global(Box<Global>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Multiply,
    FloorDivide,
    Remainder,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gather {
    Min,
    Max,
    CountDistinct,
    AllDifferent,
}

/// A value that takes part only `when` a truth holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    pub value: TermId,
    pub when: TermId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    AtMost,
}

impl Relation {
    pub fn holds(self, ordering: std::cmp::Ordering) -> bool {
        match self {
            Relation::Equal => ordering.is_eq(),
            Relation::NotEqual => ordering.is_ne(),
            Relation::Less => ordering.is_lt(),
            Relation::AtMost => ordering.is_le(),
        }
    }
}

impl Node {
    pub fn each_operand(&self, mut visit: impl FnMut(TermId)) {
        match self {
            Node::Constant(_) | Node::Variable(_) => {}
            Node::Abs(a) | Node::Not(a) | Node::Defined(a) | Node::Within(a, _) => visit(*a),
            Node::Arithmetic(_, a, b) | Node::Compare(_, a, b) => {
                visit(*a);
                visit(*b);
            }
            Node::If(condition, a, b) => {
                visit(*condition);
                visit(*a);
                visit(*b);
            }
            Node::Sum(parts) => {
                for (_, part) in parts {
                    visit(*part);
                }
            }
            Node::Element(key, options) => {
                visit(*key);
                for (_, option) in options {
                    visit(*option);
                }
            }
            Node::Gather(_, members) => {
                for member in members {
                    visit(member.value);
                    visit(member.when);
                }
            }
            Node::All(parts) | Node::Any(parts) | Node::Table(parts, _) => {
                for part in parts {
                    visit(*part);
                }
            }
            Node::RegionSum(sum) => sum.operands().for_each(visit),
            Node::Global(global) => {
                for operand in global.operands() {
                    visit(operand);
                }
            }
        }
    }
}
