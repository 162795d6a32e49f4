//! The kinds of ground term.

use super::{Global, IntSet, Matrix, RegionSum};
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Number,
    Truth,
    Text,
}

/// A single value that depends on variables: `term / scale`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbolic {
    pub term: TermId,
    pub kind: Kind,
    /// Positive.
    pub scale: i64,
    /// Written with `/` or a fractional constant, and so no integer even where `scale` is 1.
    pub fractional: bool,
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
    /// The cell under a row's key and a column's. Undefined if the matrix lacks either.
    Lookup([TermId; 2], Arc<Matrix>),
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
    /// The same kind of node over other operands.
    pub fn with_operands(&self, new: &mut dyn FnMut(TermId) -> TermId) -> Node {
        let mut node = self.clone();
        let mut replace = |operand: &mut TermId| *operand = new(*operand);
        match &mut node {
            Node::Constant(_) | Node::Variable(_) => {}
            Node::Abs(a) | Node::Not(a) | Node::Defined(a) | Node::Within(a, _) => replace(a),
            Node::Arithmetic(_, a, b) | Node::Compare(_, a, b) | Node::Lookup([a, b], _) => {
                [a, b].into_iter().for_each(replace)
            }
            Node::If(condition, a, b) => [condition, a, b].into_iter().for_each(replace),
            Node::Sum(parts) => parts.iter_mut().map(|(_, part)| part).for_each(replace),
            Node::Element(key, options) => options.iter_mut().map(|(_, option)| option).chain([key]).for_each(replace),
            Node::Gather(_, members) => {
                members.iter_mut().flat_map(|it| [&mut it.value, &mut it.when]).for_each(replace)
            }
            Node::All(parts) | Node::Any(parts) | Node::Table(parts, _) => parts.iter_mut().for_each(replace),
            Node::RegionSum(sum) => {
                let RegionSum { board, amounts, .. } = &mut **sum;
                Arc::make_mut(board).cells.iter_mut().chain(Arc::make_mut(amounts)).for_each(replace)
            }
            Node::Global(global) => global.operands_mut().into_iter().for_each(replace),
        }
        node
    }

    pub fn each_operand(&self, mut visit: impl FnMut(TermId)) {
        match self {
            Node::Constant(_) | Node::Variable(_) => {}
            Node::Abs(a) | Node::Not(a) | Node::Defined(a) | Node::Within(a, _) => visit(*a),
            Node::Arithmetic(_, a, b) | Node::Compare(_, a, b) | Node::Lookup([a, b], _) => {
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
