//! The playground's file system: there is no disk, only the files that the user dropped on the page.

use crate::base::files::{Files, simplified};
use crate::read::compile::{Overrides, Program};
use indexmap::IndexMap;
use std::cell::RefCell;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// A dropped file has no folder, so it may stand for a path that ends in its name. It stands for only one, since
/// `old/staff.csv` and `new/staff.csv` are two files.
pub(super) struct Dropped<'d> {
    files: &'d [(PathBuf, Vec<u8>)],
    /// Each path that was asked for, with the index in `files` of the file that stood for it.
    read: RefCell<IndexMap<PathBuf, Option<usize>>>,
}

impl<'d> Dropped<'d> {
    pub fn new(files: &'d [(PathBuf, Vec<u8>)]) -> Self {
        Dropped { files, read: RefCell::default() }
    }

    fn is_unread(&self, place: usize) -> bool {
        !self.read.borrow().values().any(|read| *read == Some(place))
    }

    fn place_of(&self, path: PathBuf) -> Option<usize> {
        let named = |name: &Path| self.files.iter().rposition(|(own, _)| simplified(own) == name);
        let place = named(&path).or_else(|| named(path.file_name()?.as_ref())).filter(|place| self.is_unread(*place));
        *self.read.borrow_mut().entry(path).or_insert(place)
    }
}

impl Files for Dropped<'_> {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let place = self.place_of(simplified(path)).ok_or(io::ErrorKind::NotFound)?;
        Ok(Box::new(self.files[place].1.as_slice()))
    }

    fn names_in(&self, _folder: &Path) -> Vec<String> {
        let unread = (0..self.files.len()).filter(|place| self.is_unread(*place));
        unread.map(|place| self.files[place].0.display().to_string()).collect()
    }
}

/// The puzzle as an editor needs it, with whatever errors it has.
pub fn program(name: &str, text: &str, files: &[(PathBuf, Vec<u8>)]) -> Program {
    Program::unsaved(&Dropped::new(files), Path::new(name), text, &Overrides::default())
}

/// Each path that the puzzle reads, even if it has errors, with the index in `files` of the file that stands for it.
pub fn paths_read(name: &str, text: &str, files: &[(PathBuf, Vec<u8>)]) -> IndexMap<PathBuf, Option<usize>> {
    let dropped = Dropped::new(files);
    Program::unsaved(&dropped, Path::new(name), text, &Overrides::default());
    dropped.read.into_inner()
}
