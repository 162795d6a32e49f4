//! Output files that flags ask for, and the checks on what they may overwrite.

use super::console::Console;
use super::disk::{self, cannot_write};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::show::render::seal;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Svg,
    Html,
    Dot,
    Workbook,
    Puzzle,
}

/// A destination that has been checked. Make it before the search, so that a bad path is refused at once and not after
/// a long run.
pub struct Output<'p> {
    pub path: &'p Path,
    pub format: Format,
    target: Target,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Target {
    File,
    /// A pipe, a device, or a file that the shell has opened. It is written to, and never replaced.
    Stream,
    StandardOutput,
}

pub fn ends_in_separator(path: &Path) -> bool {
    path.to_string_lossy().ends_with(std::path::is_separator)
}

/// Fails if two of the output flags that were given lead to the same file.
pub fn check_distinct<'p>(paths: impl IntoIterator<Item = &'p Option<PathBuf>>) -> Result<()> {
    let mut taken = Vec::new();
    for path in paths.into_iter().flatten().filter(|path| Target::of(path) == Target::File) {
        let file = disk::destination(path);
        if taken.contains(&file) {
            let error = Diagnostic::new(Code::CannotWrite, format!("two flags would write `{}`", path.display()));
            return Err(error.help("give each a file of its own"));
        }
        taken.push(file);
    }
    Ok(())
}

impl<'p> Output<'p> {
    pub fn new(path: &'p Path, format: Format, inputs: &[PathBuf]) -> Result<Self> {
        if path.is_dir() || ends_in_separator(path) {
            return Err(cannot_write(path, &io::ErrorKind::IsADirectory.into()));
        }
        let output = Output { path, format, target: Target::of(path) };
        if path.is_file()
            && let Ok(real) = path.canonicalize()
            && inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == real))
        {
            return Err(output.refusal("is an input").help("choose another name"));
        }
        if output.is_file() {
            output.check_old_file()?;
            disk::try_folder(disk::folder_of(&disk::destination(path))).map_err(|error| cannot_write(path, &error))?;
        }
        Ok(output)
    }

    /// Like `new`, for an optional flag.
    pub fn of(path: Option<&'p Path>, format: Format, inputs: &[PathBuf]) -> Result<Option<Self>> {
        path.map(|path| Output::new(path, format, inputs)).transpose()
    }

    pub fn is_file(&self) -> bool {
        self.target == Target::File
    }

    /// The sentence that reports a save. Empty for a stream.
    pub fn wrote(&self) -> String {
        if self.is_file() { format!("Wrote {}", self.path.display()) } else { String::new() }
    }

    pub fn save(&self, bytes: impl AsRef<[u8]>, console: &mut Console<'_>) -> Result<()> {
        let bytes = bytes.as_ref();
        let written = match self.target {
            Target::File => {
                // Check again, since someone may have edited the file during the search.
                self.check_old_file()?;
                disk::replace(self.path, bytes)
            }
            Target::Stream => File::options().append(true).open(self.path).and_then(|mut file| file.write_all(bytes)),
            Target::StandardOutput => {
                console.write(bytes);
                Ok(())
            }
        };
        written.map_err(|error| cannot_write(self.path, &error))
    }

    fn check_old_file(&self) -> Result<()> {
        /// How much of the old file is read. Our own workbooks and puzzles are smaller, and the other formats are
        /// recognised by their first lines.
        const MOST_BYTES: u64 = 256 << 20;
        let mut old = Vec::new();
        // Open it for writing too, to detect a read-only file. The rename that replaces it would not notice.
        let file = File::options().read(true).write(true).open(self.path);
        match file.and_then(|file| file.take(MOST_BYTES).read_to_end(&mut old)) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(cannot_write(self.path, &error)),
            _ if old.trim_ascii().is_empty() || self.format.may_replace(&old) => Ok(()),
            _ => {
                let cause = format!("is not {}", self.format.replaceable());
                Err(self.refusal(&cause).help("choose another name, or delete the file if it is no longer needed"))
            }
        }
    }

    fn refusal(&self, cause: &str) -> Diagnostic {
        Diagnostic::new(Code::CannotWrite, format!("`{}` {cause}, so it will not be written over", self.path.display()))
    }
}

impl Target {
    fn of(path: &Path) -> Target {
        let descriptors = Path::new("/dev/fd").canonicalize().ok();
        match disk::links(path).find(|link| Some(disk::folder_of(link)) == descriptors.as_deref()) {
            Some(descriptor) if descriptor.ends_with("1") => Target::StandardOutput,
            Some(_) => Target::Stream,
            None if path.metadata().is_ok_and(|file| !file.is_file()) => Target::Stream,
            None => Target::File,
        }
    }
}

impl Format {
    fn replaceable(self) -> &'static str {
        match self {
            Format::Svg => "an SVG picture",
            Format::Html => "an HTML page",
            Format::Dot => "a Graphviz file",
            Format::Workbook => "a workbook as `solve` wrote it",
            Format::Puzzle => "a puzzle as `solve` wrote it",
        }
    }

    /// Whether an existing file may be overwritten. That depends on its contents, since any file may have any name.
    fn may_replace(self, old: &[u8]) -> bool {
        const OPENING_BYTES: usize = 4096;
        let opening = encoding_rs::UTF_8.decode(&old[..old.len().min(OPENING_BYTES)]).0.to_lowercase();
        let opening = opening.trim_start();
        let is_archive = old.starts_with(b"PK\x03\x04");
        match self {
            Format::Svg => root_element(opening) == Some("svg"),
            Format::Html => opening.starts_with("<!doctype html") || root_element(opening) == Some("html"),
            Format::Dot => {
                ["digraph ", "digraph{", "graph ", "graph{", "strict "].iter().any(|word| opening.starts_with(word))
            }
            Format::Workbook => is_archive && seal::is_intact(old),
            Format::Puzzle => !is_archive && seal::is_intact(old),
        }
    }
}

/// The first tag after any declarations and comments.
fn root_element(markup: &str) -> Option<&str> {
    let tag = markup.strip_prefix('<')?.split('<').find(|tag| !tag.starts_with(['?', '!']))?;
    tag.split(|letter: char| !letter.is_alphanumeric()).next()
}
