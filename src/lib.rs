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

mod analyse;
mod api;
mod budget;
mod cli;
mod compile;
mod count;
mod decimal;
mod diagnostic;
mod document;
mod engine;
mod lower;
mod model;
mod nested;
mod packed;
mod plain;
mod propagators;
mod query;
mod recolour;
mod render;
mod source;
mod syntax;

pub use api::{Error, Puzzle, Solution};
#[doc(hidden)]
pub use cli::main;
