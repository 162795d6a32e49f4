//! A puzzle that has been read, and whose loops have not been unrolled yet. Many puzzles can be made of one draft.

use super::{Diagnostic, Error, Goal, Loader, Options, Puzzle};
use crate::base::diagnostic as inner;
use crate::base::source::Sources;
use crate::query::Mode;
use crate::read::compile::{self, Find, Overrides, Program, Variation};
use crate::read::document::Address;
use crate::show::stored::{Identity, Part};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone)]
pub struct Draft(Arc<(Loader, Program)>);

/// The path without any `#sheet` suffix.
pub fn file_of(path: &Path) -> PathBuf {
    Address::of(path, None).map_or_else(|| path.into(), |address| address.path)
}

impl Draft {
    pub(super) fn new(loader: Loader, program: Program) -> Draft {
        Draft(Arc::new((loader, program)))
    }

    /// The warnings and notes so far, unless there is an error among them.
    pub fn diagnostics(&self) -> Result<Vec<Diagnostic>, Error> {
        let Program { diagnostics, sources, .. } = self.program();
        match diagnostics.iter().any(inner::Diagnostic::is_error) {
            true => Err(Error::new(diagnostics, sources)),
            false => Ok(Diagnostic::all(diagnostics, sources)),
        }
    }

    pub fn unroll(&self, options: &Options) -> Result<Puzzle, Error> {
        let Program { diagnostics, sources, .. } = self.program();
        self.ground(Variation::default(), sources.clone(), diagnostics.clone(), options)
    }

    pub(super) fn ground(
        &self,
        variation: Variation<'_>,
        sources: Sources,
        mut found: Vec<inner::Diagnostic>,
        options: &Options,
    ) -> Result<Puzzle, Error> {
        let grounded = self.program().ground(variation, &sources, &options.stop(), &mut found);
        let grounded = grounded.map_err(|_| Error::new(&found, &sources))?;
        Ok(Puzzle::new(self.clone(), Diagnostic::all(&found, &sources), sources, grounded))
    }

    pub fn title(&self) -> Option<&str> {
        self.program().title.as_deref()
    }

    pub fn description(&self) -> Option<&str> {
        self.program().description.as_deref()
    }

    /// The files that were read, plus those that the puzzle names but that an override replaced.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let Program { sources, named_files, .. } = self.program();
        let read = sources.iter().map(|source| if source.name == "<stdin>" { "/dev/stdin" } else { &source.name });
        read.map(Path::new).chain(named_files.iter().map(PathBuf::as_path)).map(file_of).collect()
    }

    pub fn mode(&self, goal: Goal) -> Mode {
        match (goal, self.program().goal) {
            (Goal::AsWritten | Goal::One, compile::Goal::Minimize | compile::Goal::Maximize) => Mode::Best,
            (Goal::First(wanted), _) => Mode::First(wanted.get()),
            (Goal::Unique, _) | (Goal::AsWritten, compile::Goal::Find(Find::Unique)) => Mode::Unique,
            (Goal::All, _) | (Goal::AsWritten, compile::Goal::Find(Find::All)) => Mode::All,
            (Goal::Count, _) | (Goal::AsWritten, compile::Goal::Find(Find::Count)) => Mode::Count,
            (Goal::AsWritten | Goal::One, _) => Mode::First(1),
        }
    }

    /// The fingerprint that ties a checkpoint or a part's output to this puzzle, mode and part.
    pub fn identity(&self, mode: Mode, part: Option<Part>) -> Identity {
        Identity::new(self.program(), self.overrides(), mode, part)
    }

    pub(super) fn program(&self) -> &Program {
        &self.0.1
    }

    pub(super) fn loader(&self) -> &Loader {
        &self.0.0
    }

    pub(super) fn overrides(&self) -> &Overrides {
        &self.loader().overrides
    }
}
