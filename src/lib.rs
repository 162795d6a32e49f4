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

mod api;
mod base;
mod model;
mod query;
mod read;
mod search;
mod shells;
mod show;
#[cfg(test)]
#[path = "../tests/trials/main.rs"]
mod trials;

pub use api::{
    Advice, Answer, Attempt, Cancel, Diagnostic, Difficulty, Error, Event, Forced, Goal, Instance, Loader, Made,
    Number, Options, Outcome, Place, Progress, Puzzle, Question, Search, Severity, Site, Solution, Status, Step,
    Symmetry, Update, Values, Walk, Wanted, Why, booklet, import,
};
#[doc(hidden)]
pub use shells::bridge;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use shells::cli::{main, main_as};
