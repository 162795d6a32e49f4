//! A modeller's advice on the order of a search. It never changes which solutions there are.

use super::TermId;

#[derive(Clone, Debug)]
pub struct Hint {
    pub terms: Vec<TermId>,
    pub variable: VariableChoice,
    pub value: ValueChoice,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableChoice {
    InOrder,
    FewestValues,
    MostValues,
    /// The variable with the least lower bound. `Largest` is the one with the greatest upper bound.
    Smallest,
    Largest,
    WeightedDegree,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueChoice {
    Least,
    Greatest,
    LowerHalf,
    UpperHalf,
    Middle,
    Random,
}
