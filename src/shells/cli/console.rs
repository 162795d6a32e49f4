//! Standard output and standard error, and how a run ends.

use super::disk::cannot_write;
use crate::api::{self, Advice, Error, Outcome, Status};
use crate::base::diagnostic::{Code, Diagnostic, counted};
use crate::show::render::json::{Fields, fields};
use crate::show::render::terminal::{Paint, printable_lines};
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
            Status::Valid | Status::Evaluated | Status::Estimated => Exit::Yes,
            Status::Multiple | Status::Unsatisfiable | Status::Invalid => Exit::No,
            Status::Stopped => Exit::Stopped,
        }
    }
}

pub type Handled = Result<Exit, Error>;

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
    /// Fields to add to the next line that `last_line` writes.
    pub extra: Fields,
    diagnostics: Vec<Json>,
    /// The first error in writing to standard output. After it, nothing more is written there.
    broken: Option<io::Error>,
}

impl<'w> Console<'w> {
    pub fn new(out: &'w mut (dyn Write + Send), err: &'w mut (dyn Write + Send), manner: Manner) -> Self {
        Console { out, err, manner, extra: Fields::new(), diagnostics: Vec::new(), broken: None }
    }

    /// A console whose colour and progress bar depend on whether the process's own streams are terminals.
    pub fn standard(out: &'w mut (dyn Write + Send), err: &'w mut (dyn Write + Send), is_json: bool) -> Self {
        let wants_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let paint = |is_terminal| Paint { has_colour: is_terminal && wants_colour };
        let shows_progress = io::stderr().is_terminal();
        let (paint, error_paint) = (paint(io::stdout().is_terminal()), paint(shows_progress));
        Console::new(out, err, Manner { is_json, paint, error_paint, shows_progress })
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

    /// Writes a line to standard output, escaping any characters in users' text that could upset a terminal.
    pub fn say(&mut self, line: &str) {
        self.write(printable_lines(line) + "\n");
    }

    /// Writes to standard error. Standard output is flushed first, so that the two stay in order.
    pub fn aside(&mut self, bytes: impl AsRef<[u8]>) {
        self.flush();
        // There is nowhere left to report that this failed.
        let _ = self.err.write_all(bytes.as_ref());
    }

    pub fn report(&mut self, found: &[api::Diagnostic]) {
        for diagnostic in found {
            self.aside(diagnostic.text(self.manner.error_paint) + "\n");
            self.diagnostics.push(diagnostic.json());
        }
    }

    /// Writes the last line of an answer: the fields in JSON mode, and otherwise the sentence if there is one.
    pub fn last_line(&mut self, mut fields: Fields, sentence: &str) {
        for (name, value) in std::mem::take(&mut self.extra) {
            fields.entry(name).or_insert(value);
        }
        let diagnostics = std::mem::take(&mut self.diagnostics);
        fields.extend((!diagnostics.is_empty()).then(|| ("diagnostics".into(), diagnostics.into())));
        if self.manner.is_json {
            self.write(format!("{}\n", Json::Object(fields)));
        } else if !sentence.is_empty() {
            self.say(sentence);
        }
    }

    /// Writes the outcome's findings, and then its last line.
    pub fn finish(&mut self, mut outcome: Outcome) -> Exit {
        if !self.manner.is_json {
            self.write(outcome.text(self.manner.paint));
        }
        outcome.advice = outcome.advice.filter(|_| !outcome.shows_conflict());
        self.sum_up(outcome)
    }

    /// Writes the outcome's last line, without its findings.
    pub fn sum_up(&mut self, outcome: Outcome) -> Exit {
        let sentence = with_advice(&outcome);
        self.last_line(outcome.fields, &sentence);
        outcome.status.into()
    }

    /// Like `sum_up`, but the sentence goes to standard error. For when standard output is CSV or a puzzle file.
    pub fn sum_up_aside(&mut self, outcome: Outcome) -> Exit {
        if !outcome.sentence.is_empty() {
            self.aside(printable_lines(&with_advice(&outcome)) + "\n");
        }
        self.last_line(outcome.fields, "");
        outcome.status.into()
    }

    /// The exit status of a command. If it failed, also reports the error and writes the last line.
    pub fn conclude(&mut self, handled: Handled) -> Exit {
        let error = match handled {
            Ok(exit) => return exit,
            Err(error) => error,
        };
        self.report(error.diagnostics());
        if error.omitted > 0 {
            self.aside(format!("… and {}\n", counted(error.omitted, "more diagnostic")));
        }
        if error.is_stop() {
            return self.sum_up(Outcome::stopped_early());
        }
        self.last_line(fields! { "status": "error" }, "");
        let is_bug = error.diagnostics().iter().any(|found| found.code == Code::Internal.name());
        if is_bug { Exit::Bug } else { Exit::BadInput }
    }

    /// Prints clap's help, or its complaint.
    pub fn usage(&mut self, error: &clap::Error) -> Exit {
        // There is nowhere to report a failure to print, and a closed pipe is not an error.
        let _ = error.print();
        if !error.use_stderr() {
            return Exit::Yes;
        }
        let text = error.to_string();
        let message = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        let error = Error::from(Diagnostic::new(Code::BadFlag, message));
        self.diagnostics.extend(error.diagnostics().iter().map(api::Diagnostic::json));
        self.last_line(fields! { "status": "error" }, "");
        Exit::BadInput
    }

    pub fn close(mut self, exit: Exit) -> Exit {
        self.flush();
        let error = match &self.broken {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => cannot_write(Path::new("<stdout>"), error),
            _ => return exit,
        };
        self.report(Error::from(error).diagnostics());
        Exit::BadInput
    }
}

fn with_advice(outcome: &Outcome) -> String {
    let advice = match outcome.advice {
        Some(Advice::AskWhy) => " `solve why` shows the reason.",
        Some(Advice::AskHowMany) => " `--unique` checks, and `--count` counts.",
        None => "",
    };
    format!("{}{advice}", outcome.sentence)
}
