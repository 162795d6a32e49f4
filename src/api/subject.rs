//! A puzzle that is ready to be searched and shown.

use super::Error;
use crate::compile::{Grounded, Program};
use crate::diagnostic::Diagnostic;
use crate::source::Sources;

#[derive(Clone, Copy)]
pub struct Subject<'p> {
    pub program: &'p Program,
    pub grounded: &'p Grounded,
    /// The program's own, and those of a param that was set for this grounding alone.
    pub sources: &'p Sources,
}

impl Subject<'_> {
    pub fn error(&self, error: Diagnostic) -> Error {
        Error::new(&[error], self.sources)
    }
}
