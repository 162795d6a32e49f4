//! Describe a puzzle in TOML, and get its solutions.
//!
//! ```
//! use puzzle_solve::Puzzle;
//!
//! let puzzle = Puzzle::parse(r#"
//!     [variables]
//!     "x, y" = "1..9"
//!     [constraints]
//!     total = "x + y == 5 and x < y"
//! "#, &[])?;
//! assert_eq!(puzzle.count()?, "2");
//! # Ok::<(), puzzle_solve::Error>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]
// Some of the core serves only the shells. The build with all of them finds what is really dead.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod analyse;
mod answer;
mod api;
#[doc(hidden)]
pub mod bridge;
mod budget;
#[cfg(feature = "cli")]
mod cli;
mod compile;
mod decimal;
mod diagnostic;
mod document;
mod editor;
mod engine;
mod files;
mod flatzinc;
mod gallery;
mod invariants;
mod lower;
#[cfg(feature = "cli")]
mod lsp;
mod model;
mod moment;
mod portfolio;
mod propagators;
mod query;
mod render;
mod searchers;
mod source;
mod stack;
mod stored;
mod syntax;
mod text;
#[cfg(test)]
mod trials;
mod tuning;

pub use api::{
    Advice, Answer, Attempt, Cancel, Diagnostic, Error, Event, Forced, Goal, Instance, Loader, Made, Number, Options,
    Outcome, Place, Progress, Puzzle, Question, Search, Severity, Solution, Status, Step, Symmetry, Update, Values,
    Walk, Wanted, Why,
};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::{main, main_as};
