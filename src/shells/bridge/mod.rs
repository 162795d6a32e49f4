//! What the bindings for Python and the browser call, with JSON both ways. It changes along with them, and is no part
//! of the public API.

mod editing;
mod questions;
mod views;

pub use editing::{assist, colours};
pub use questions::{ask, attempt, booklet};
pub use views::{facts, show};

use crate::api::{Cancel, Diagnostic, Error, Loader, Options, Puzzle, dropped};
use crate::read::gallery;
use serde_json::{Value as Json, json};
use std::path::{Path, PathBuf};

/// Loads a puzzle unless it is cancelled first. The error for a cancellation may have no diagnostics.
pub fn load_until(loader: &Loader, cancel: &Cancel) -> Result<Puzzle, Error> {
    loader.load_within(&Options::default().cancel(cancel))
}

/// A loader with no disk: it can read only `files`. Diagnostics refer to the text as `name`.
pub fn in_memory(name: &str, text: &str, files: Vec<(PathBuf, Vec<u8>)>) -> Loader {
    Loader::dropped(name, text, files)
}

/// A JSON list of each `path` that such a puzzle reads, with the index in `files` of the `file` that stands for it.
pub fn paths_read(name: &str, text: &str, files: &[(PathBuf, Vec<u8>)]) -> String {
    let read = dropped::paths_read(name, text, files).into_iter();
    Json::from_iter(read.map(|(path, file)| json!({ "path": path.to_string_lossy(), "file": file }))).to_string()
}

pub fn diagnostics(diagnostics: &[Diagnostic]) -> String {
    Json::from_iter(diagnostics.iter().map(with_text)).to_string()
}

fn with_text(diagnostic: &Diagnostic) -> Json {
    let mut fields = diagnostic.json();
    fields["text"] = diagnostic.to_string().into();
    fields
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
