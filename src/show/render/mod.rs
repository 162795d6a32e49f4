//! Results as text, JSON, CSV, workbooks, SVG, DOT and HTML. Nothing here reads or writes a file.

pub mod booklet;
pub mod csv;
pub mod diagnostics;
mod drawing;
pub mod estimate;
mod excerpts;
pub mod explain;
pub mod handover;
pub mod inventory;
pub mod json;
pub mod members;
pub mod picture;
pub mod play;
pub mod seal;
pub mod standing;
pub mod steps;
pub mod tables;
pub mod terminal;
pub mod text;
pub mod tree;
pub mod verdict;
pub mod words;
pub mod workbook;

use crate::base::text::Text;
use crate::model::Model;
use crate::read::value::Value;

/// What is shown of a solution: its `[display]`, or else its visible variables.
pub type Entries = Vec<(Text, Value)>;

pub fn hex(bytes: impl IntoIterator<Item = u8>) -> String {
    bytes.into_iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn variables(model: &Model, assignment: &[i64]) -> Entries {
    model.visible_arrays().map(|array| (array.name.clone(), model.solved(array, assignment))).collect()
}
