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
#![cfg_attr(not(feature = "internals"), warn(missing_docs))]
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

/// What `tests/trials` looks into. Unit tests would need no such opening, but would compile the library a second time.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub mod base {
        pub use crate::base::*;
    }
    pub mod model {
        pub use crate::model::*;
    }
    pub mod query {
        pub use crate::query::*;
    }
    pub mod read {
        pub use crate::read::*;
    }
    pub mod search {
        pub use crate::search::*;
    }
}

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
