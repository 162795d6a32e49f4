//! Puzzle files and data files, read into values that know their place.

mod data;
mod dimacs;
mod figures;
mod files;
mod layout;
mod reader;
mod sheet;
mod sheet_columns;
mod sheet_header;
mod strings;
mod toml_errors;

pub use data::{Data, Shape};
pub use files::{from_json, read_data, read_source};
pub use layout::{Constraint, Find, Picture, PuzzleFile, Values, Variable, schema};
pub use reader::{Entries, Placed, read_puzzle, read_value};
