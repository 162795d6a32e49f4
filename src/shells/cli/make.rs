//! `solve make`.

use super::console::{Console, Handled};
use super::disk::{self, cannot_write};
use super::flags::{self, Make};
use super::output::{self, Format, Output};
use crate::api::{Draft, Error, Made, Status, Symmetry, Update, Wanted};
use crate::base::diagnostic::{Code, Diagnostic, Result, counted};
use crate::show::render::{booklet, seal};
use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

/// Where the puzzles go.
enum Destination<'f> {
    Console,
    File(Output<'f>),
    Folder(&'f Path),
    Booklet(Output<'f>, Vec<booklet::Leaf>),
}

pub fn run(flags: &Make, console: &mut Console<'_>) -> Handled {
    let options = flags.asked.effort.options()?;
    let draft = flags.asked.changes.loader(&flags.asked.file).read(&options)?;
    console.report(&draft.diagnostics()?);
    let mut destination = Destination::of(flags, &draft)?;
    let symmetry = match flags.symmetry {
        flags::Symmetry::None => Symmetry::None,
        flags::Symmetry::Turn => Symmetry::Turn,
        flags::Symmetry::Mirror => Symmetry::Mirror,
    };
    let wanted = Wanted {
        n: flags.n,
        symmetry,
        keep: flags.keep,
        difficulty: flags.difficulty,
        size: flags.size,
        layout: flags.layout,
    };

    let (mut count, mut failure) = (0, None);
    let outcome = draft.make(&wanted, &options, &mut |update| {
        if let Update::Made(made) = update {
            count += 1;
            failure = destination.write(made, count, flags, console).err();
        }
        let is_wanted = failure.is_none() && (console.is_open() || flags.output.is_some());
        if is_wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    destination.finish(console)?;
    let mut outcome = failure.map_or(outcome, Err)?;
    if outcome.status == Status::Solved {
        let path = flags.output.as_ref().filter(|_| !console.manner.is_json);
        let wrote = path.map(|path| format!("Wrote {} to {}", counted(count, "puzzle"), path.display()));
        outcome.sentence = wrote.unwrap_or_default();
    }
    // Standard output may be a puzzle file.
    Ok(console.sum_up_aside(outcome))
}

impl<'f> Destination<'f> {
    fn of(flags: &'f Make, draft: &Draft) -> Result<Self> {
        let Some(path) = flags.output.as_deref() else { return Ok(Destination::Console) };
        let output = |format| Output::new(path, format, &draft.inputs());
        let has_ending = |wanted: &str| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(wanted));
        if has_ending("html") {
            Ok(Destination::Booklet(output(Format::Html)?, Vec::new()))
        } else if flags.n > 1 && has_ending("toml") {
            Err(Diagnostic::new(Code::BadFlag, "one file holds one puzzle")
                .help("name a folder, or a booklet that ends in .html"))
        } else if flags.n > 1 || path.is_dir() || output::ends_in_separator(path) {
            let made = std::fs::create_dir_all(path).and_then(|()| disk::try_folder(path));
            made.map(|()| Destination::Folder(path)).map_err(|error| cannot_write(path, &error))
        } else {
            output(Format::Puzzle).map(Destination::File)
        }
    }

    fn write(
        &mut self,
        made: &Made<'_>,
        number: u64,
        flags: &Make,
        console: &mut Console<'_>,
    ) -> std::result::Result<(), Error> {
        let file = |folder: Option<&Path>| puzzle_file(made, flags, folder);
        match self {
            Destination::Console if console.manner.is_json => {}
            Destination::Console if flags.n == 1 => print(&file(None), console),
            Destination::Console => print(&format!("# Puzzle {number}\n{}\n", file(None)), console),
            Destination::File(output) => {
                output.save(file(output.is_file().then(|| disk::folder_of(output.path))), console)?;
            }
            Destination::Folder(folder) => add_to(folder, &flags.asked.file, &file(Some(folder)))?,
            Destination::Booklet(_, leaves) => leaves.push(made.leaf()?),
        }
        if console.manner.is_json {
            console.write(format!("{}\n", made.fields()));
        }
        console.flush();
        Ok(())
    }

    fn finish(self, console: &mut Console<'_>) -> Result<()> {
        match self {
            Destination::Booklet(output, leaves) if !leaves.is_empty() => output.save(booklet::page(&leaves), console),
            _ => Ok(()),
        }
    }
}

/// Prints a puzzle file. Control characters are escaped only for a terminal, since escapes would corrupt a redirected
/// file.
fn print(text: &str, console: &mut Console<'_>) {
    if std::io::stdout().is_terminal() { console.say(text.trim_end()) } else { console.write(text) }
}

/// The text of a made puzzle, with its paths adjusted for `folder`. They are relative, so that the puzzle can be moved
/// along with its data. With no folder the text is printed and may be saved anywhere, so a path that has to change
/// becomes absolute.
fn puzzle_file(made: &Made<'_>, flags: &Make, folder: Option<&Path>) -> String {
    let real = |folder: &Path| folder.canonicalize().unwrap_or_else(|_| folder.into());
    let old_folder = real(disk::folder_of(&flags.asked.file));
    let stays = old_folder == real(folder.unwrap_or(Path::new(".")));
    let respelt = |path: &Path| {
        let absolute = disk::in_real_folder(path);
        folder.and_then(|folder| pathdiff::diff_paths(&absolute, real(folder))).unwrap_or(absolute)
    };
    let moved = |written: &Path| {
        if stays || written.is_absolute() { written.into() } else { respelt(&old_folder.join(written)) }
    };
    seal::puzzle(&made.text_with_paths(&moved, &respelt))
}

/// Saves a puzzle as `STEM-N.toml` with the first free `N`, so that nothing is overwritten.
fn add_to(folder: &Path, source: &Path, text: &str) -> Result<()> {
    let stem = source.file_stem().filter(|stem| *stem != "-").map_or("puzzle".into(), |stem| stem.to_string_lossy());
    let mut paths = (1..).map(|number| folder.join(format!("{stem}-{number}.toml")));
    let path: PathBuf = paths.find(|path| path.symlink_metadata().is_err()).expect("there is no end of them");
    disk::create(&path, text.as_bytes()).map_err(|error| cannot_write(&path, &error))
}
