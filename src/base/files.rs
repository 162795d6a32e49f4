//! Where files come from: the disk, or memory.

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

pub trait Files {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>>;

    /// The names of some files in a folder, among which to look for one that was misspelt.
    fn names_in(&self, _folder: &Path) -> Vec<String> {
        Vec::new()
    }
}

/// The path `-` is standard input.
pub struct Disk;

impl Files for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(std::fs::File::open(path)?) })
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        /// A suggestion is not worth reading a huge folder to its end.
        const MOST: usize = 1000;
        let entries = folder.read_dir().into_iter().flatten().flatten().take(MOST);
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }
}

/// Files in memory, which hide those of the same path in `rest`.
pub struct Overlay<'o> {
    pub files: &'o [(PathBuf, Vec<u8>)],
    pub rest: &'o dyn Files,
}

impl Files for Overlay<'_> {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        match self.files.iter().rfind(|(known, _)| simplified(known) == simplified(path)) {
            Some((_, bytes)) => Ok(Box::new(bytes.as_slice())),
            None => self.rest.open(path),
        }
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let own = self.files.iter().filter(|(path, _)| path.parent().map(simplified) == Some(simplified(folder)));
        let own = own.filter_map(|(path, _)| Some(path.file_name()?.to_str()?.to_owned()));
        own.chain(self.rest.names_in(folder)).collect()
    }
}

/// Resolves `.` and `..` lexically, so that two spellings of one path compare equal.
pub fn simplified(path: &Path) -> PathBuf {
    let mut simple = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if simple.file_name().is_some() => drop(simple.pop()),
            _ => simple.push(component),
        }
    }
    simple
}
