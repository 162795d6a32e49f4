//! `solve make`.

use super::console::{Console, Failure, Handled, cannot_write, check_output, save};
use super::flags::{self, Make};
use super::load;
use crate::api::maker::{Made, Maker, NOTHING_TO_MAKE, Unmade, Wanted};
use crate::api::subject::Viewer;
use crate::budget::Stop;
use crate::compile::{Overrides, Program, Symmetry};
use crate::diagnostic::{Code, Diagnostic, Result, counted};
use crate::query::Status;
use crate::render::booklet;
use crate::render::json::fields;
use serde_json::Value as Json;
use std::io::Write;
use std::path::{Path, PathBuf, absolute};

/// Where the puzzles go.
enum Output<'f> {
    Console,
    File(&'f Path),
    Folder(&'f Path),
    Booklet(&'f Path, Vec<booklet::Leaf>),
}

pub fn run(flags: &Make, console: &mut Console<'_>) -> Handled {
    let question = &flags.question;
    let settings = question.effort.settings();
    let program = load::program(&question.file, question.changes.overrides(), &settings.stop)?;
    console.report(&program.diagnostics, &program.sources);
    if program.diagnostics.iter().any(Diagnostic::is_error) {
        return Err(Failure::Reported);
    }
    let mut output = Output::of(flags, &program)?;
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
            output.write(&maker, &made, count, flags, console)?;
        }
        Ok(())
    });
    output.finish(&program)?;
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

impl<'f> Output<'f> {
    fn of(flags: &'f Make, program: &Program) -> Result<Self> {
        let Some(path) = flags.output.as_deref() else { return Ok(Output::Console) };
        check_output(path, &program.sources)?;
        let has_ending = |wanted: &str| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(wanted));
        if has_ending("html") {
            Ok(Output::Booklet(path, Vec::new()))
        } else if flags.n > 1 && has_ending("toml") {
            Err(Diagnostic::new(Code::BadFlag, "one file holds one puzzle")
                .help("name a folder, or a booklet that ends in .html"))
        } else if flags.n > 1 || path.is_dir() {
            std::fs::create_dir_all(path).map(|()| Output::Folder(path)).map_err(|error| cannot_write(path, &error))
        } else {
            Ok(Output::File(path))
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
        let file = |folder: Option<&Path>| puzzle_file(program, made, flags, folder.unwrap_or(Path::new("")));
        match self {
            Output::Console if console.manner.is_json => {}
            Output::Console if flags.n == 1 => console.say(file(None).trim_end()),
            Output::Console => console.say(&format!("# Puzzle {number}\n{}", file(None))),
            Output::File(path) => save(path, file(path.parent()))?,
            Output::Folder(folder) => add_to(folder, &flags.question.file, &file(Some(folder)))?,
            Output::Booklet(_, leaves) => leaves.push(booklet::Leaf {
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

    fn finish(self, program: &Program) -> Result<()> {
        match self {
            Output::Booklet(path, leaves) if !leaves.is_empty() => {
                let title = program.title.as_deref().unwrap_or("Puzzles");
                save(path, booklet::page(title, program.description.as_deref().unwrap_or_default(), &leaves))
            }
            _ => Ok(()),
        }
    }
}

/// As it must read in `folder`.
fn puzzle_file(program: &Program, made: &Made, flags: &Make, folder: &Path) -> String {
    let whole = |path: &Path| absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.into());
    let own_folder = whole(flags.question.file.parent().unwrap_or(Path::new("")));
    let mut overrides: Overrides = flags.question.changes.overrides();
    for (_, path) in &mut overrides.files {
        *path = whole(path);
    }
    program.rewritten(&made.params, &overrides, (own_folder != whole(folder)).then_some(&own_folder))
}

/// Under the first number that is free, so that nothing is written over.
fn add_to(folder: &Path, source: &Path, text: &str) -> Result<()> {
    let stem = source.file_stem().filter(|stem| *stem != "-").map_or("puzzle".into(), |stem| stem.to_string_lossy());
    let mut paths = (1..).map(|number| folder.join(format!("{stem}-{number}.toml")));
    let path: PathBuf = paths.find(|path| path.symlink_metadata().is_err()).expect("there is no end of them");
    std::fs::File::create_new(&path)
        .and_then(|mut file| file.write_all(text.as_bytes()))
        .map_err(|error| cannot_write(&path, &error))
}
