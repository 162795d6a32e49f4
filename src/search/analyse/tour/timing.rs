//! The times that follow from a tour, as a graph of precedences.

use crate::model::VarId;

/// `later >= earlier + lag`, by places in `Timing::variables`. The place after the last is a time that is always 0.
#[derive(Clone, Copy)]
pub struct Precedence {
    pub earlier: u32,
    pub later: u32,
    pub lag: i64,
}

#[derive(Default)]
pub struct Timing {
    pub variables: Vec<VarId>,
    pub fixed: Vec<Precedence>,
    /// By arc, like the costs of a tour. Empty if there are no variables.
    pub by_arc: Vec<Vec<Precedence>>,
}
