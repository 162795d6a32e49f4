//! A second front end: FlatZinc, as MiniZinc writes it for a solver, in text or JSON.

mod annotations;
mod argument;
mod arithmetic;
mod bounds;
mod file;
mod json;
mod lexer;
pub mod library;
mod output;
mod predicates;
mod text;
mod translate;

pub use translate::Translated;

use crate::base::diagnostic::Result;
use crate::base::source::{SourceId, Sources};

/// Flattened models are far larger than what people write.
pub const LARGEST_FILE_MIB: u64 = 2048;

/// `lists` says that several solutions are wanted. Those that differ only in variables that are not output then count
/// as one.
pub fn read(sources: &Sources, source: SourceId, lists: bool) -> Result<Translated> {
    let text = &sources.get(source).text;
    let file = if text.trim_start().starts_with('{') { json::read(text, source)? } else { text::read(text, source)? };
    translate::translate(file, lists)
}
