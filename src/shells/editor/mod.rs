//! What an editor asks about a puzzle file, by byte offsets into it.

mod colours;
mod completion;
mod hover;
mod rename;

pub use colours::{KINDS, Token, colours};
pub use completion::Suggestion;
pub use rename::{Edit, rename};

use crate::base::diagnostic::Diagnostic;
use crate::base::files::simplified;
use crate::base::source::{Source, SourceId, Span};
use crate::read::compile::{Inspection, Program, Target};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy)]
pub struct Analysis<'a> {
    pub program: &'a Program,
    /// `None` until the puzzle is evaluated, which takes much longer than reading it.
    pub inspection: Option<&'a Inspection>,
}

pub fn path_of_source(source: &Source) -> PathBuf {
    simplified(Path::new(&source.name))
}

/// Whether a file is the puzzle's own, one that it uses, or one of its data files.
pub fn reads(program: &Program, path: &Path) -> bool {
    program.sources.iter().any(|source| path_of_source(source) == path)
}

fn touches(span: Span, offset: usize) -> bool {
    span.source == SourceId::default() && (span.start as usize..=span.end as usize).contains(&offset)
}

impl<'a> Analysis<'a> {
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let from_grounding = self.inspection.iter().flat_map(|inspection| &inspection.diagnostics);
        self.program.diagnostics.iter().chain(from_grounding).cloned().collect()
    }

    /// Where the misspelt word of a diagnostic stands, and what to put there.
    pub fn fix<'d>(&self, diagnostic: &'d Diagnostic) -> Option<(Span, &'d str)> {
        let (word, near) = diagnostic.fix.as_ref()?;
        let place = |(span, _): &(Span, String)| {
            let text = self.program.sources.text(*span);
            let is_whole = |at: &usize| {
                !text[..*at].ends_with(colours::is_in_name) && !text[at + word.len()..].starts_with(colours::is_in_name)
            };
            let start = span.start as usize + text.rmatch_indices(word.as_str()).map(|(at, _)| at).find(is_whole)?;
            Some(span.source.span(start..start + word.len()))
        };
        Some((diagnostic.labels.iter().find_map(place)?, near))
    }

    pub fn name_at(&self, offset: usize) -> Option<(Span, Target)> {
        self.program.occurrences.iter().copied().find(|(span, _)| touches(*span, offset))
    }

    pub fn definition(&self, offset: usize) -> Option<Span> {
        match self.name_at(offset)?.1 {
            Target::Global(global) => Some(self.program.names()[global].span),
            Target::Local(span) => Some(span),
            Target::BuiltIn(_) => None,
        }
    }

    /// Every use of the name at an offset, and its declaration.
    pub fn references(&self, offset: usize) -> Vec<Span> {
        let target = self.name_at(offset).map(|(_, target)| target);
        let mut spans: Vec<Span> =
            self.program.occurrences.iter().filter(|(_, own)| Some(*own) == target).map(|(span, _)| *span).collect();
        spans.sort_unstable();
        spans.dedup();
        spans
    }
}
