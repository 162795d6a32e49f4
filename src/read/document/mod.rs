//! Puzzle files and data files, read into values that know their place.

mod data;
mod data_files;
mod dimacs;
mod expressions;
pub mod figures;
mod file_entry;
mod files;
mod json;
mod layout;
mod reader;
mod setting;
mod sheet;
mod strings;
mod survey;
mod toml_errors;
mod workbook;

pub use data::{Data, Shape};
pub use data_files::read_data;
pub use expressions::Expressions;
pub use figures::{readings, sheet_integer};
pub use file_entry::DataFile;
pub use files::{read_source, read_source_up_to};
pub use json::{from_json, place_of_json_error};
pub use layout::{
    Allowed, Cost, Find, Goal, MARK_KEYS, Picture, PuzzleFile, Values, Variable, VariableTable, Wish, read_puzzle,
    schema,
};
pub use reader::{Entries, NamedEntry, Placed, read_value};
pub use setting::{Clue, ClueTable, Line, SiteTable, Words, WordsTable};
pub use sheet::{Row, split_rows};
pub use survey::{expression_strings, is_puzzle};
pub use workbook::Address;
