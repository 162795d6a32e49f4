//! Comparisons as the puzzle's text has them. A term has lost their wording, their scale and the order of their sides.

use super::Value;
use crate::base::source::Span;
use crate::model::TermId;
use rustc_hash::FxHashMap;

/// By the truth that they became. Several constraints may each have written one truth in their own way.
pub type Comparisons = FxHashMap<TermId, Vec<Comparison>>;

pub struct Comparison {
    /// The place in `Model::constraints` of the one that was being unrolled.
    pub constraint: usize,
    pub left: Side,
    pub demand: Demand,
    pub right: Side,
}

pub struct Side {
    pub span: Span,
    /// For the range after `in`, a list of its two ends.
    pub value: Value,
    /// The loop names and arguments in it that were bound outside it, in the order written.
    pub locals: Vec<(Span, Value)>,
}

/// What a comparison asks of its left side.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Demand {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
}

impl Demand {
    pub fn negated(self) -> Demand {
        match self {
            Demand::Equal => Demand::NotEqual,
            Demand::NotEqual => Demand::Equal,
            Demand::Less => Demand::AtLeast,
            Demand::AtMost => Demand::Greater,
            Demand::Greater => Demand::AtMost,
            Demand::AtLeast => Demand::Less,
            Demand::In => Demand::NotIn,
            Demand::NotIn => Demand::In,
        }
    }

    /// What it asks of its right side, unless that is a collection to be in.
    pub fn mirrored(self) -> Option<Demand> {
        match self {
            Demand::Equal | Demand::NotEqual => Some(self),
            Demand::Less => Some(Demand::Greater),
            Demand::AtMost => Some(Demand::AtLeast),
            Demand::Greater => Some(Demand::Less),
            Demand::AtLeast => Some(Demand::AtMost),
            Demand::In | Demand::NotIn => None,
        }
    }
}
