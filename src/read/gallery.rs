//! The puzzles that ship inside the program.

use crate::base::files::Files;
use include_dir::{Dir, include_dir};
use std::io::{self, Read};
use std::path::Path;

static GALLERY: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/puzzles");

/// The virtual folder in which `use` finds the gallery.
pub const FOLDER: &str = "<gallery>";

/// Wraps a file system, adding the gallery as the folder `FOLDER`.
pub struct WithGallery<'f>(pub &'f dyn Files);

impl Files for WithGallery<'_> {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        match path.strip_prefix(FOLDER) {
            Ok(name) => Ok(Box::new(file(name).ok_or(io::ErrorKind::NotFound)?)),
            Err(_) => self.0.open(path),
        }
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        self.0.names_in(folder)
    }
}

pub fn file(name: &Path) -> Option<&'static [u8]> {
    GALLERY.get_file(name).map(|file| file.contents())
}

/// Each name, with the text of its file.
pub fn puzzles() -> impl Iterator<Item = (&'static str, &'static str)> {
    GALLERY.files().filter_map(|file| Some((file.path().to_str()?.strip_suffix(".toml")?, file.contents_utf8()?)))
}

/// The data files that the text of a gallery puzzle names.
pub fn data_of(puzzle: &str) -> impl Iterator<Item = (&'static Path, &'static [u8])> {
    let is_named =
        move |name: &Path| ['"', '#'].iter().any(|end| puzzle.contains(&format!("= \"{}{end}", name.display())));
    let named = GALLERY.files().filter(move |file| is_named(file.path()));
    named.map(|file| (file.path(), file.contents()))
}
