//! Standard output and standard error, and how a run ends.

use super::disk::cannot_write;
use crate::diagnostic::{Code, Diagnostic, counted, most_pressing};
use crate::query::Status;
use crate::render::json::{Fields, fields};
use crate::render::terminal::{Paint, printable_lines};
use crate::render::{diagnostics, verdict};
use crate::source::Sources;
use serde_json::Value as Json;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Yes = 0,
    No = 1,
    BadInput = 2,
    Stopped = 3,
    Bug = 70,
}

impl From<Status> for Exit {
    fn from(status: Status) -> Exit {
        match status {
            Status::Solved | Status::Complete | Status::Unique | Status::Optimal => Exit::Yes,
            Status::Multiple | Status::Unsatisfiable => Exit::No,
            Status::Stopped => Exit::Stopped,
        }
    }
}

/// Why a command ends without its answer.
pub enum Failure {
    Error(Diagnostic),
    /// The errors have been shown.
    Reported,
    /// The stop came before there was anything to say.
    Stopped,
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Failure::Error(error)
    }
}

pub type Handled<T = Exit> = Result<T, Failure>;

#[derive(Clone, Copy)]
pub struct Manner {
    pub is_json: bool,
    pub paint: Paint,
    pub error_paint: Paint,
    pub shows_progress: bool,
}

pub struct Console<'w> {
    out: &'w mut (dyn Write + Send),
    err: &'w mut (dyn Write + Send),
    pub manner: Manner,
    /// What the next last line will carry besides its own fields.
    pub extra: Fields,
    diagnostics: Vec<Json>,
    /// Once a write has failed, nothing more is written.
    broken: Option<io::Error>,
}

impl<'w> Console<'w> {
    pub fn new(out: &'w mut (dyn Write + Send), err: &'w mut (dyn Write + Send), manner: Manner) -> Self {
        Console { out, err, manner, extra: Fields::new(), diagnostics: Vec::new(), broken: None }
    }

    /// Over the process's own streams.
    pub fn standard(out: &'w mut (dyn Write + Send), err: &'w mut (dyn Write + Send), is_json: bool) -> Self {
        let wants_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let paint = |is_terminal| Paint { has_colour: is_terminal && wants_colour };
        let shows_progress = io::stderr().is_terminal();
        Console::new(
            out,
            err,
            Manner {
                is_json,
                paint: paint(io::stdout().is_terminal()),
                error_paint: paint(shows_progress),
                shows_progress,
            },
        )
    }

    pub fn is_open(&self) -> bool {
        self.broken.is_none()
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        if self.is_open() {
            self.broken = self.out.write_all(bytes.as_ref()).err();
        }
    }

    pub fn flush(&mut self) {
        if self.is_open() {
            self.broken = self.out.flush().err();
        }
    }

    /// A line of the answer, which may hold users' text.
    pub fn say(&mut self, line: &str) {
        self.write(printable_lines(line) + "\n");
    }

    /// Writes to standard error, after what has been written to standard output.
    pub fn aside(&mut self, bytes: impl AsRef<[u8]>) {
        self.flush();
        // There is nowhere left to report that this failed.
        let _ = self.err.write_all(bytes.as_ref());
    }

    /// Draws a diagnostic that is itself the answer.
    pub fn show(&mut self, note: &Diagnostic, sources: &Sources) {
        if !self.manner.is_json {
            self.write(diagnostics::text(note, sources, self.manner.paint) + "\n");
        }
    }

    pub fn report(&mut self, found: &[Diagnostic], sources: &Sources) {
        let shown = most_pressing(found);
        for diagnostic in &shown {
            self.aside(diagnostics::text(diagnostic, sources, self.manner.error_paint) + "\n");
            self.diagnostics.push(diagnostics::json(diagnostic, sources));
        }
        if found.len() > shown.len() {
            self.aside(format!("… and {}\n", counted(found.len() - shown.len(), "more diagnostic")));
        }
    }

    /// Shows an error while the sources that it points into are at hand.
    pub fn reported<T>(&mut self, result: Result<T, Diagnostic>, sources: &Sources) -> Handled<T> {
        result.map_err(|error| {
            self.report(&[error], sources);
            Failure::Reported
        })
    }

    /// Writes the last line of an answer: the fields, or else the sentence if there is one.
    pub fn last_line(&mut self, mut fields: Fields, sentence: &str) {
        fields.append(&mut self.extra);
        let diagnostics = std::mem::take(&mut self.diagnostics);
        fields.extend((!diagnostics.is_empty()).then(|| ("diagnostics".into(), diagnostics.into())));
        if self.manner.is_json {
            self.write(format!("{}\n", Json::Object(fields)));
        } else if !sentence.is_empty() {
            self.say(sentence);
        }
    }

    pub fn finish(&mut self, status: Status, fields: Fields, sentence: &str) -> Handled {
        self.last_line(
            fields! { "status": verdict::status_name(status) }.into_iter().chain(fields).collect(),
            sentence,
        );
        Ok(status.into())
    }

    /// Gives a failure its last line.
    pub fn conclude(&mut self, outcome: Handled, sources: &Sources) -> Exit {
        let error = match outcome {
            Ok(exit) => return exit,
            Err(Failure::Stopped) => {
                self.last_line(fields! { "status": "stopped", "count": "0" }, "Stopped before there was an answer.");
                return Exit::Stopped;
            }
            Err(Failure::Reported) => None,
            Err(Failure::Error(error)) => Some(error),
        };
        self.report(error.as_slice(), sources);
        self.last_line(fields! { "status": "error" }, "");
        if error.is_some_and(|error| error.code == Code::Internal) { Exit::Bug } else { Exit::BadInput }
    }

    /// Prints clap's help, or its complaint.
    pub fn usage(&mut self, error: &clap::Error) -> Handled {
        // As in `aside`, and a closed pipe is no fault.
        let _ = error.print();
        if !error.use_stderr() {
            return Ok(Exit::Yes);
        }
        let text = error.to_string();
        let message = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        self.diagnostics.push(diagnostics::json(&Diagnostic::new(Code::BadFlag, message), &Sources::default()));
        Err(Failure::Reported)
    }

    pub fn close(mut self, exit: Exit) -> Exit {
        self.flush();
        let error = match &self.broken {
            None => return exit,
            Some(error) if error.kind() == io::ErrorKind::BrokenPipe => return exit,
            Some(error) => cannot_write(Path::new("<stdout>"), error),
        };
        self.report(&[error], &Sources::default());
        Exit::BadInput
    }
}
