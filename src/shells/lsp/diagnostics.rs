//! A puzzle's diagnostics in the protocol's terms, and which of them the editor has been sent.

use super::document::Documents;
use super::places::Locator;
use crate::base::diagnostic::{Severity, most_pressing};
use crate::base::source::SourceId;
use crate::shells::editor::Analysis;
use gen_lsp_types::{Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, PublishDiagnosticsParams, Uri};
use indexmap::{IndexMap, IndexSet};

/// Diagnostics by the file that they are shown in.
pub type ByUri = IndexMap<Uri, Vec<Diagnostic>>;

/// The diagnostics of a puzzle. One that points into another file is shown both there and in the puzzle.
pub fn of(documents: &Documents, puzzle: &Uri, analysis: Analysis<'_>) -> ByUri {
    let mut locator = Locator::new(documents);
    let mut by_uri = ByUri::from([(puzzle.clone(), Vec::new())]);
    for diagnostic in most_pressing(&analysis.diagnostics()) {
        let mut spans = diagnostic.labels.iter().map(|(span, _)| *span);
        let in_puzzle = spans.clone().find(|span| span.source == SourceId::default()).unwrap_or_default();
        for shown_at in [in_puzzle].into_iter().chain(spans.find(|span| span.source != SourceId::default())) {
            let Some(location) = locator.span(analysis, shown_at) else { continue };
            let (mut message, mut related) = (diagnostic.headline(), Vec::new());
            for (span, label) in diagnostic.labels.iter().filter(|(span, _)| *span != shown_at) {
                related.extend(
                    locator.span(analysis, *span).map(|it| DiagnosticRelatedInformation::new(it, label.clone())),
                );
                if span.source != shown_at.source {
                    let address = analysis.program.sources.get(span.source).address(span.start as usize);
                    message += &format!("\n{address}: {label}");
                }
            }
            message.extend(diagnostic.help.iter().map(|help| format!("\nhelp: {help}")));
            by_uri.entry(location.uri).or_default().push(Diagnostic {
                range: location.range,
                severity: Some(match diagnostic.code.severity() {
                    Severity::Error => DiagnosticSeverity::Error,
                    Severity::Warning => DiagnosticSeverity::Warning,
                    Severity::Note => DiagnosticSeverity::Information,
                }),
                code: Some(diagnostic.code.name().to_string().into()),
                source: Some("solve".into()),
                message: message.into(),
                related_information: Some(related),
                ..Diagnostic::default()
            });
        }
    }
    by_uri
}

/// The diagnostics last published for each open puzzle. A notification replaces everything that a file shows, so for a
/// shared file it must merge those of all puzzles.
#[derive(Default)]
pub struct Published(IndexMap<Uri, ByUri>);

impl Published {
    /// Returns a notification for each file that the puzzle has diagnostics in, or had.
    pub fn replace(&mut self, puzzle: &Uri, diagnostics: ByUri) -> Vec<PublishDiagnosticsParams> {
        let earlier = self.0.insert(puzzle.clone(), diagnostics).unwrap_or_default();
        // URIs that are only being cleared come first. If one file has two spellings, clearing the old one then cannot
        // wipe the diagnostics of the new one.
        let present = &self.0[puzzle];
        let uris = earlier.keys().filter(|uri| !present.contains_key(*uri)).chain(present.keys());
        let notification = |uri: &Uri| {
            let all: IndexSet<&Diagnostic> = self.0.values().filter_map(|by_uri| by_uri.get(uri)).flatten().collect();
            PublishDiagnosticsParams::new(uri.clone(), None, all.into_iter().cloned().collect())
        };
        uris.map(notification).collect()
    }
}
