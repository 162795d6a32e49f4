//! A puzzle that is ready to be searched and shown.

use super::Error;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Sources;
use crate::model::Topic;
use crate::read::compile::{Grounded, Program};
use crate::show::render::words::Words;

#[derive(Clone, Copy)]
pub struct Subject<'p> {
    pub program: &'p Program,
    pub grounded: &'p Grounded,
    /// The program's sources, plus the text of any param that was set for this grounding alone.
    pub sources: &'p Sources,
}

impl<'p> Subject<'p> {
    pub fn words(self) -> Words<'p> {
        Words::new(&self.grounded.model, move |topic| self.program.phrase(self.grounded, self.sources, topic))
    }

    /// What a reader is told: the description, and then the sentence of each constraint that has one and is in force.
    pub fn rules(self) -> String {
        let constraints = self.grounded.model.instances.chunk_by(|a, b| a.constraint == b.constraint);
        let sentences =
            constraints.filter_map(|alike| self.program.phrase(self.grounded, self.sources, Topic::Rule(alike[0])));
        Vec::from_iter(self.program.description.iter().cloned().chain(sentences)).join(" ")
    }

    pub fn error(&self, error: Diagnostic) -> Error {
        Error::new(&[error], self.sources)
    }
}
