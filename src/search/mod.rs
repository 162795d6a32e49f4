//! From a model to its solutions.

pub mod analyse;
pub mod engine;
pub mod invariants;
pub mod lower;
pub mod portfolio;
pub mod propagators;
pub mod searchers;
pub mod tuning;
