//! Atomic writes: at every moment, even after a power cut, a path holds either the whole old file or the whole new one.

use crate::base::diagnostic::{Code, Diagnostic};
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

pub fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    let cause = if error.kind() == io::ErrorKind::NotFound {
        "there is no such folder".into()
    } else {
        error.kind().to_string()
    };
    Diagnostic::new(Code::CannotWrite, format!("cannot write `{}`: {cause}", path.display()))
}

/// Writes a file atomically. An existing file keeps its permissions, and a symbolic link is followed.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = destination(path);
    let mut file = draft_in(folder_of(&path))?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    fill(&mut file, bytes)?;
    file.persist(&path)?;
    // Not every system can open or sync a folder, and the file is in place either way.
    let _ = File::open(folder_of(&path)).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Fails if there is a file of that name.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = draft_in(folder_of(path))?;
    fill(&mut file, bytes)?;
    file.persist_noclobber(path)?;
    Ok(())
}

/// Checks that a file can be created in the folder, and leaves none behind.
pub fn try_folder(folder: &Path) -> io::Result<()> {
    draft_in(folder).map(drop)
}

/// A temporary file with the usual permissions. By default, `tempfile` would let only its owner read it.
fn draft_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().make_in(folder, |path| File::create_new(path))
}

fn fill(file: &mut NamedTempFile, bytes: &[u8]) -> io::Result<()> {
    file.write_all(bytes)?;
    file.as_file().sync_all()
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Canonicalises the folder of a path, but not its last component, which need not exist and may be a link.
pub fn in_real_folder(path: &Path) -> PathBuf {
    let real = folder_of(path).canonicalize().ok().zip(path.file_name());
    real.map_or_else(|| path.into(), |(folder, name)| folder.join(name))
}

/// The path, and then what each symbolic link points to.
pub fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    /// As many as Linux follows.
    const MOST_LINKS: usize = 40;
    let target = |link: &PathBuf| Some(in_real_folder(&folder_of(link).join(link.read_link().ok()?)));
    std::iter::successors(Some(in_real_folder(path)), target).take(MOST_LINKS)
}

/// The file that a path leads to, which need not exist yet.
pub fn destination(path: &Path) -> PathBuf {
    links(path).last().expect("the path itself comes first")
}
