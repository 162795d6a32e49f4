//! From files to a model: puzzles, their data, answers and FlatZinc.

pub mod answer;
pub mod compile;
pub mod document;
pub mod flatzinc;
pub mod gallery;
pub mod link;
pub mod syntax;
pub mod value;
