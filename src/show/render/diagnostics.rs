//! A diagnostic drawn by miette, or as JSON.

use super::excerpts::Excerpts;
use super::terminal::{Paint, printable, printable_lines};
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::source::Sources;
use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode, ThemeCharacters, ThemeStyles};
use serde_json::{Value as Json, json};
use std::fmt;

fn severity(diagnostic: &Diagnostic) -> &'static str {
    match diagnostic.code.severity() {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    }
}

pub fn json(diagnostic: &Diagnostic, sources: &Sources) -> Json {
    let place = diagnostic.span().map(|span| (sources.get(span.source), span));
    let (line, column) = place.map(|(source, span)| source.position(span.start as usize)).unzip();
    let (end_line, end_column) = place.map(|(source, span)| source.position(span.end as usize)).unzip();
    let mut fields = json!({
        "severity": severity(diagnostic), "code": diagnostic.code.name(), "message": diagnostic.headline(),
        "help": diagnostic.help, "file": place.map(|(source, _)| &source.name),
        "line": line, "column": column, "end_line": end_line, "end_column": end_column,
    });
    if let Some((source, span)) = place.filter(|(source, _)| source.sheet.is_some()) {
        fields["sheet"] = json!(source.sheet);
        fields["cell"] = json!(source.cell(span.start as usize));
    }
    fields
}

pub fn text(diagnostic: &Diagnostic, sources: &Sources, paint: Paint) -> String {
    let mut characters = ThemeCharacters::unicode();
    let lead = format!("{}[{}]:", severity(diagnostic), diagnostic.code.name());
    characters.error = lead.clone();
    characters.warning = lead.clone();
    characters.advice = lead;
    let styles = if paint.has_colour { ThemeStyles::ansi() } else { ThemeStyles::none() };
    let handler = GraphicalReportHandler::new_themed(GraphicalTheme { characters, styles })
        .with_wrap_lines(false)
        .without_primary_span_start();
    let mut text = String::new();
    let drawn =
        handler.render_report(&mut text, &Drawn { diagnostic, excerpts: Excerpts::new(sources, &diagnostic.labels) });
    drawn.expect("every label lies in an excerpt");
    text.trim_start().lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

struct Drawn<'d> {
    diagnostic: &'d Diagnostic,
    excerpts: Excerpts,
}

impl fmt::Display for Drawn<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.diagnostic.headline()))
    }
}

impl fmt::Debug for Drawn<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostic.fmt(f)
    }
}

impl std::error::Error for Drawn<'_> {}

impl miette::Diagnostic for Drawn<'_> {
    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.diagnostic.code.severity() {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
            Severity::Note => miette::Severity::Advice,
        })
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(printable_lines(self.diagnostic.help.as_ref()?)))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.excerpts)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.excerpts.labels.iter().cloned()))
    }
}
