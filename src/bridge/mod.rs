//! What the bindings for Python and the browser call, with JSON both ways. It changes along with them, and is no part
//! of the public API.

mod dropped;
mod questions;
mod views;

pub use dropped::{load_in_memory, paths_read};
pub use questions::ask;
pub use views::{facts, show};

use crate::api::{Cancel, Diagnostic, Error, Loader, Puzzle};
use crate::budget::Stop;
use crate::editor;
use crate::gallery;
use serde_json::{Value as Json, json};
use std::path::Path;

/// The error may have no diagnostics if it was cancelled.
pub fn load_until(loader: &Loader, cancel: &Cancel) -> Result<Puzzle, Error> {
    let cancel = cancel.clone();
    loader.load_until(&Stop::when(move || cancel.is_cancelled()))
}

pub fn diagnostics(diagnostics: &[Diagnostic]) -> String {
    let as_json = |diagnostic: &Diagnostic| {
        let mut fields = diagnostic.json.clone();
        fields["text"] = diagnostic.to_string().into();
        fields
    };
    Json::from_iter(diagnostics.iter().map(as_json)).to_string()
}

/// The start, end and kind of each token in an expression, counted in UTF-16 units.
pub fn colours(text: &str) -> String {
    let (mut bytes, mut units) = (0, 0);
    let mut advance = |to: usize| {
        units += text[std::mem::replace(&mut bytes, to)..to].encode_utf16().count();
        units
    };
    let token = |token: editor::Token| json!([advance(token.bytes.start), advance(token.bytes.end), token.kind]);
    Json::from_iter(editor::colours(text).into_iter().map(token)).to_string()
}

pub fn examples() -> String {
    let example = |(name, text): (&str, &str)| {
        let files = Vec::from_iter(gallery::data_of(text).map(|(path, _)| path));
        json!({ "name": name, "text": text, "files": files })
    };
    Json::from_iter(gallery::puzzles().map(example)).to_string()
}

pub fn example_file(name: &str) -> Option<&'static [u8]> {
    gallery::file(Path::new(name))
}
