//! Picks the reader of a data file by its ending.

use super::data::{Data, Shape};
use super::file_entry::Settings;
use super::files::read_source;
use super::workbook::Address;
use super::{dimacs, json, reader, sheet};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::files::Files;
use crate::base::source::{Sources, Span};
use crate::base::text::Text;
use std::path::Path;

/// Reads a data file. `None` only after an error has been reported.
pub fn read_data(
    files: &dyn Files,
    path: &Path,
    named_at: Option<Span>,
    settings: &Settings,
    sources: &mut Sources,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Data> {
    if let Some(address) = Address::of(path, named_at) {
        let data = address.read_sheet(files, sources, diagnostics);
        let data = data.and_then(|sheet| sheet.into_table(settings, diagnostics));
        return data.map_err(|error| diagnostics.push(error)).ok();
    }
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let read = if ["csv", "tsv", "json", "toml", "col", "clq", "txt"].contains(&ending.as_str()) {
        read_source(files, path, named_at, sources)
    } else {
        Err(Diagnostic::new(Code::CannotRead, format!("cannot tell what kind of data `{}` holds", path.display()))
            .at(named_at, "unknown ending")
            .help("a data file ends in .csv, .tsv, .xlsx, .xlsm, .xls, .ods, .json, .toml, .col, .clq or .txt"))
    };
    let source = read.map_err(|error| diagnostics.push(error)).ok()?;
    let text = &sources.get(source).text;
    let data = match ending.as_str() {
        "csv" | "tsv" => {
            sheet::split_rows(text, source, ending == "tsv").and_then(|sheet| sheet.into_table(settings, diagnostics))
        }
        "col" | "clq" => dimacs::read(text, source, diagnostics),
        "json" => json::read(text, source, settings, diagnostics),
        "toml" => return reader::read_document(text, source, diagnostics),
        _ => Ok(Shape::Text(Text::new(&text.replace("\r\n", "\n"), Some(source.span(0..text.len())))).at(None)),
    };
    data.map_err(|error| diagnostics.push(error)).ok()
}
