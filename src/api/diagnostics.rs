//! The public types for errors, warnings and notes.

use crate::base::diagnostic as inner;
use crate::base::source::Sources;
use crate::show::render::diagnostics;
use crate::show::render::terminal::Paint;
use std::fmt;

/// An error, a warning or a note. It displays as the command prints it.
///
/// ```
/// use puzzle_solve::{Puzzle, Severity};
///
/// let puzzle = Puzzle::parse("variables.x = '1..9'", &[])?;
/// let unused = &puzzle.diagnostics()[0];
/// assert_eq!((unused.severity, unused.code), (Severity::Warning, "unused"));
/// assert_eq!(unused.place.as_ref().map(|place| place.column), Some(11));
/// # Ok::<(), puzzle_solve::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stops the puzzle from being solved.
    pub severity: Severity,
    /// A name that never changes, such as `unknown-name`.
    pub code: &'static str,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// Where the main label points.
    pub place: Option<Place>,
    whole: Whole,
}

/// The internal diagnostic with all its labels, and the sources that they point into, kept for rendering.
#[derive(Clone)]
struct Whole(inner::Diagnostic, Sources);

impl PartialEq for Whole {
    fn eq(&self, other: &Self) -> bool {
        self.0.labels == other.0.labels
    }
}

impl Eq for Whole {}

impl fmt::Debug for Whole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(&self.0.labels).finish()
    }
}

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The puzzle cannot be solved as it is.
    Error,
    /// The puzzle is valid, but this is nearly always a mistake.
    Warning,
    /// Reports something that `solve` did without being asked, such as skipping a row.
    Note,
}

/// A stretch of a file. Lines and columns count code points from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The path, or a name in angle brackets for a text that did not come from a file.
    pub file: String,
    /// The line on which it starts.
    pub line: usize,
    /// The column of its first character.
    pub column: usize,
    /// The line on which it ends.
    pub end_line: usize,
    /// The column just past its last character.
    pub end_column: usize,
}

impl Diagnostic {
    pub(super) fn all(found: &[inner::Diagnostic], sources: &Sources) -> Vec<Diagnostic> {
        if found.is_empty() {
            return Vec::new();
        }
        inner::most_pressing(found).into_iter().map(|found| Diagnostic::new(found, sources)).collect()
    }

    fn new(found: &inner::Diagnostic, sources: &Sources) -> Diagnostic {
        let place = found.span().map(|span| {
            let source = sources.get(span.source);
            let (line, column) = source.position(span.start as usize);
            let (end_line, end_column) = source.position(span.end as usize);
            Place { file: source.name.clone(), line, column, end_line, end_column }
        });
        Diagnostic {
            severity: match found.code.severity() {
                inner::Severity::Error => Severity::Error,
                inner::Severity::Warning => Severity::Warning,
                inner::Severity::Note => Severity::Note,
            },
            code: found.code.name(),
            message: found.headline(),
            help: found.help.clone(),
            place,
            whole: Whole(found.clone(), sources.clone()),
        }
    }

    pub(crate) fn text(&self, paint: Paint) -> String {
        diagnostics::text(&self.whole.0, &self.whole.1, paint)
    }

    pub(crate) fn json(&self) -> serde_json::Value {
        diagnostics::json(&self.whole.0, &self.whole.1)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text(Paint::default()).trim_end())
    }
}

/// What went wrong. It displays as the errors that the command prints.
///
/// ```
/// let error = puzzle_solve::Puzzle::parse("variables.x = '1..n'", &[]).unwrap_err();
/// assert!(error.to_string().starts_with("error[unknown-name]"));
/// assert_eq!(error.diagnostics()[0].message, "unknown name `n`");
/// ```
#[derive(Clone, Debug)]
pub struct Error {
    diagnostics: Vec<Diagnostic>,
    /// How many further diagnostics were left out, to keep the list short.
    pub(crate) omitted: usize,
}

impl Error {
    pub(super) fn new(found: &[inner::Diagnostic], sources: &Sources) -> Error {
        let diagnostics = Diagnostic::all(found, sources);
        Error { omitted: found.len() - diagnostics.len(), diagnostics }
    }

    /// Stands for a stop that came while the puzzle was being read. It has no diagnostics, and only a shell can get it.
    pub(super) fn stop() -> Error {
        Error { diagnostics: Vec::new(), omitted: 0 }
    }

    pub(crate) fn is_stop(&self) -> bool {
        self.diagnostics.iter().all(|found| found.severity != Severity::Error)
    }

    /// At least one error, and then any warnings and notes.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

/// For an error that points into no file.
#[doc(hidden)]
impl From<inner::Diagnostic> for Error {
    fn from(error: inner::Diagnostic) -> Error {
        Error::new(&[error], &Sources::default())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let errors = self.diagnostics.iter().filter(|found| found.severity == Severity::Error);
        f.write_str(&Vec::from_iter(errors.map(Diagnostic::to_string)).join("\n"))
    }
}

impl std::error::Error for Error {}
