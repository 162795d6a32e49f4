//! From a puzzle file to a model: names, kinds, constants, loops and built-in functions.
//!
//! A `Program` is the file parsed and its names resolved, once. Grounding it evaluates every expression, with terms
//! standing for whatever depends on variables.

mod allow;
mod arithmetic;
mod builtins;
mod checks;
mod choice;
mod clue_sheets;
mod clues;
mod codes;
mod codings;
mod comparison;
mod data;
mod declare;
mod dice;
mod display;
mod evaluator;
mod faults;
mod forecast;
mod goal;
mod grid_text;
mod ground;
mod identity;
mod index;
mod joins;
mod lists;
mod logic;
mod lookup;
mod loops;
mod membership;
mod memo;
mod outline;
mod overrides;
mod pattern;
mod per_unit;
mod prefix;
mod program;
mod ranks;
mod replanning;
mod resolve;
mod rewrite;
mod shared_sums;
mod slips;
mod sum;
mod texts;
mod twins;
mod unused;
mod uses;
mod words;
mod written;

pub use clue_sheets::{Clues, Params, Symmetry};
pub use codings::Coding;
pub use data::value_of_json;
pub use dice::Dice;
pub use display::Shown;
pub use goal::Goal;
pub use ground::{Grounded, Ungrounded, Variation};
pub use outline::{Inspection, Role, Target, built_in_usages};
pub use overrides::{ASSUMPTIONS, Overrides};
pub use prefix::Prefix;
pub use program::Program;
pub use rewrite::as_toml;

pub use crate::read::document::{Find, schema};
