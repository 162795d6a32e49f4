//! `solve make`.

use super::console::{Console, Failure, Handled};
use super::disk::{self, cannot_write};
use super::flags::{self, Make};
use super::load;
use super::output::{self, Format, Output};
use crate::api::maker::{Made, Maker, NOTHING_TO_MAKE, Unmade, Wanted};
use crate::api::subject::Viewer;
use crate::budget::Stop;
use crate::compile::{Overrides, Program, Symmetry};
use crate::diagnostic::{Code, Diagnostic, Result, counted};
use crate::query::Status;
use crate::render::json::fields;
use crate::render::{booklet, seal};
use serde_json::Value as Json;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

/// Where the puzzles go.
enum Destination<'f> {
    Console,
    File(Output<'f>),
    Folder(&'f Path),
    Booklet(Output<'f>, Vec<booklet::Leaf>),
}

pub fn run(flags: &Make, console: &mut Console<'_>) -> Handled {
    let question = &flags.question;
    let settings = question.effort.settings();
    let program = load::program(&question.file, question.changes.overrides(), &settings.stop)?;
    console.report(&program.diagnostics, &program.sources);
    if program.diagnostics.iter().any(Diagnostic::is_error) {
        return Err(Failure::Reported);
    }
    let mut destination = Destination::of(flags, &program)?;
    let symmetry = match flags.symmetry {
        flags::Symmetry::None => Symmetry::None,
        flags::Symmetry::Turn => Symmetry::Turn,
        flags::Symmetry::Mirror => Symmetry::Mirror,
    };
    let wanted = Wanted {
        symmetry,
        keeps_all: flags.keep,
        difficulty: flags.difficulty.clone(),
        is_patient: question.effort.time_limit.is_some(),
    };

    let mut count = 0;
    let mut why_not = String::new();
    let outcome = Maker::new(&program, wanted, &settings).and_then(|mut maker| {
        while count < flags.n && (console.is_open() || flags.output.is_some()) {
            let made = maker.make().inspect_err(|_| why_not = maker.why_not())?;
            count += 1;
            destination.write(&maker, &made, count, flags, console)?;
        }
        Ok(())
    });
    destination.finish(&program, console)?;
    let (status, sentence) = match outcome {
        Ok(()) => (
            Status::Solved,
            flags
                .output
                .as_ref()
                .map(|path| format!("Wrote {} to {}", counted(count, "puzzle"), path.display()))
                .unwrap_or_default(),
        ),
        Err(Unmade::Unsatisfiable) => (Status::Unsatisfiable, NOTHING_TO_MAKE.into()),
        Err(Unmade::Stopped) => {
            (Status::Stopped, format!("Stopped after making {}.{why_not}", counted(count, "puzzle")))
        }
        Err(Unmade::Faulty(errors)) => {
            console.report(&errors, &program.sources);
            return Err(Failure::Reported);
        }
    };
    // Standard output may be a puzzle file.
    if !sentence.is_empty() && (status != Status::Solved || !console.manner.is_json) {
        console.aside(sentence + "\n");
    }
    console.finish(status, fields! { "count": count.to_string() }, "")
}

impl<'f> Destination<'f> {
    fn of(flags: &'f Make, program: &Program) -> Result<Self> {
        let Some(path) = flags.output.as_deref() else { return Ok(Destination::Console) };
        let output = |format| Output::new(path, format, &output::inputs(program));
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
        maker: &Maker<'_>,
        made: &Made,
        number: u64,
        flags: &Make,
        console: &mut Console<'_>,
    ) -> Result<()> {
        let subject = maker.subject(made);
        let program = subject.program;
        let file = |folder: Option<&Path>| puzzle_file(program, made, flags, folder);
        match self {
            Destination::Console if console.manner.is_json => {}
            Destination::Console if flags.n == 1 => print(&file(None), console),
            Destination::Console => print(&format!("# Puzzle {number}\n{}\n", file(None)), console),
            Destination::File(output) => {
                output.save(file(output.is_file().then(|| disk::folder_of(output.path))), console)?;
            }
            Destination::Folder(folder) => add_to(folder, &flags.question.file, &file(Some(folder)))?,
            Destination::Booklet(_, leaves) => leaves.push(booklet::Leaf {
                blank: subject.blank()?.svg(subject.title()),
                answer: Viewer::new(subject, Stop::default()).svg(&made.solution)?,
                difficulty: made.difficulty,
            }),
        }
        if console.manner.is_json {
            console.write(format!("{}\n", Json::Object(made.fields(program))));
        }
        console.flush();
        Ok(())
    }

    fn finish(self, program: &Program, console: &mut Console<'_>) -> Result<()> {
        match self {
            Destination::Booklet(output, leaves) if !leaves.is_empty() => {
                let title = program.title.as_deref().unwrap_or("Puzzles");
                output.save(booklet::page(title, program.description.as_deref().unwrap_or_default(), &leaves), console)
            }
            _ => Ok(()),
        }
    }
}

/// Spelling out a character such as a tab protects a terminal, but would spoil a file.
fn print(text: &str, console: &mut Console<'_>) {
    if std::io::stdout().is_terminal() { console.say(text.trim_end()) } else { console.write(text) }
}

/// As it must read in `folder`. Its paths are relative, so that it can move along with the files that it names. One that
/// is printed may be saved in any folder, so there a path that has to change becomes absolute.
fn puzzle_file(program: &Program, made: &Made, flags: &Make, folder: Option<&Path>) -> String {
    let real = |folder: &Path| folder.canonicalize().unwrap_or_else(|_| folder.into());
    let old_folder = real(disk::folder_of(&flags.question.file));
    let stays = old_folder == real(folder.unwrap_or(Path::new(".")));
    let respelt = |path: &Path| {
        let absolute = disk::in_real_folder(path);
        folder.and_then(|folder| pathdiff::diff_paths(&absolute, real(folder))).unwrap_or(absolute)
    };
    let mut overrides: Overrides = flags.question.changes.overrides();
    for (_, path) in &mut overrides.files {
        *path = respelt(path);
    }
    let moved = |written: &Path| {
        if stays || written.is_absolute() { written.into() } else { respelt(&old_folder.join(written)) }
    };
    seal::puzzle(&program.rewritten(&made.params, &overrides, &moved))
}

/// Under the first number that is free, so that nothing is written over.
fn add_to(folder: &Path, source: &Path, text: &str) -> Result<()> {
    let stem = source.file_stem().filter(|stem| *stem != "-").map_or("puzzle".into(), |stem| stem.to_string_lossy());
    let mut paths = (1..).map(|number| folder.join(format!("{stem}-{number}.toml")));
    let path: PathBuf = paths.find(|path| path.symlink_metadata().is_err()).expect("there is no end of them");
    disk::create(&path, text.as_bytes()).map_err(|error| cannot_write(&path, &error))
}
