//! A CSV file or a sheet, in four steps: split it into rows, find the header, leave out totals, and decide what each
//! column holds. Each step follows a few sure rules. Where a file could be read two ways, the error says which setting
//! under `[files]` decides it.

mod body;
mod columns;
mod dialect;
mod header;
mod merges;
mod rows;
mod texts;
mod totals;

use super::data::{Data, Shape};
use super::file_entry::Settings;
use crate::base::diagnostic::{Code, Diagnostic, Result, counted};
use crate::base::source::SourceId;
use crate::base::text::{Column, Text};
pub use body::rows_left_out;
pub use merges::Merge;
pub use rows::{Cell, Flaw, Row, Stored, Unit};
use rustc_hash::FxHashSet;
use std::sync::Arc;
pub use texts::{formula_error, json_column};

pub const MOST_CELLS: usize = 5_000_000;
/// The layout of a sheet is judged from this many rows at its top.
const SAMPLE_ROWS: usize = 200;

fn bad(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::BadData, message)
}

/// A note that points at the first few of some rows that are left out.
fn left_out(code: Code, what: &str, rows: &[&Row]) -> Option<Diagnostic> {
    const MOST_SHOWN: usize = 20;
    let note = Diagnostic::new(code, format!("left out {} {what}", counted(rows.len(), "row")));
    let note = rows.iter().take(MOST_SHOWN).fold(note, |note, row| note.at(row.span, "left out"));
    (!rows.is_empty()).then_some(note)
}

/// How a sheet was saved, which is evidence for its decimal mark.
#[derive(Clone, Copy, PartialEq)]
pub enum Saved {
    WithCommas,
    WithOtherSeparator,
    InWorkbook,
}

pub struct Sheet {
    /// The rows that are not empty. There is at least one.
    pub rows: Vec<Row>,
    pub saved: Saved,
    pub merges: Vec<Merge>,
}

/// Splits a CSV or TSV file. `is_tsv` breaks the tie where tabs and another separator split the rows equally well.
pub fn split_rows(text: &str, source: SourceId, is_tsv: bool) -> Result<Sheet> {
    let dialect = dialect::Dialect::of(text, source, is_tsv)?;
    check_size(dialect.cell_count(), source)?;
    let saved = if dialect.separator == b',' { Saved::WithCommas } else { Saved::WithOtherSeparator };
    Ok(Sheet { rows: dialect.rows()?, saved, merges: Vec::new() })
}

impl Sheet {
    pub fn into_table(self, settings: &Settings, notes: &mut Vec<Diagnostic>) -> Result<Data> {
        let Sheet { mut rows, saved, merges } = self;
        let source = rows[0].span.source;
        let header_place = header::find(&rows, settings, notes)?;
        let mut body = rows.split_off(header_place.map_or(0, |place| place + 1));
        merges::fill_header(&mut rows, &merges);
        let (header, titles) = rows.split_last().unzip();
        if let Some(header) = header.filter(|_| saved == Saved::InWorkbook) {
            notes.extend(drop_side_notes(&mut body, header.reach()));
        }

        merges::mark_banners(&mut body, &merges);
        let mut is_left_out = rows_left_out(header, titles.unwrap_or_default(), &body, settings, notes)?.into_iter();
        body.retain(|_| is_left_out.next() == Some(false));
        if let Some(header) = header.filter(|_| settings.header.is_none()) {
            header::check(header, &body, settings)?;
        }

        let width = header.map_or_else(|| body.iter().map(Row::reach).max().unwrap_or(0), Row::reach);
        check_size(width * body.len(), source)?;
        let columns = match header {
            Some(header) => named_columns(header, &body, settings)?,
            None => (0..width).map(|column| (column, Text::from((column + 1).to_string().as_str()))).collect(),
        };
        settings.check_columns(&Vec::from_iter(columns.iter().map(|(_, name)| &**name)))?;
        check_line_breaks(&body, &columns, settings)?;
        merges::fill(&mut body, &merges, width)?;

        let read = columns::read(&body, &columns, saved, settings);
        let mut cells: Vec<_> = read.into_iter().map(Vec::into_iter).collect();
        let rows = body.iter().map(|row| (row.span, cells.iter_mut().filter_map(Iterator::next).collect())).collect();
        Ok(Shape::Rows { header: columns.into_iter().map(|(_, name)| name).collect(), rows }.at(None))
    }
}

/// Drops the cells to the right of a workbook's table as remarks, if at most half of the rows have any. This is not
/// done for a CSV file, where such cells point to a stray separator.
fn drop_side_notes(body: &mut Vec<Row>, width: usize) -> Option<Diagnostic> {
    let count = body.iter().filter(|row| row.reach() > width).count();
    let first = body.iter().find(|row| row.reach() > width).filter(|_| 2 * count <= body.len())?;
    let message = format!("left out the cells beside the table in {}", counted(count, "row"));
    let note = Diagnostic::new(Code::RowSkipped, message).at(first.cell(first.reach() - 1).1, "its column has no name");
    body.iter_mut().for_each(|row| row.cells.truncate(width));
    body.retain(|row| row.reach() > 0);
    Some(note)
}

fn check_size(cells: usize, source: SourceId) -> Result<()> {
    if cells > MOST_CELLS {
        return Err(Diagnostic::new(Code::Limit, format!("this file has more than {}", counted(MOST_CELLS, "cell")))
            .at(source.span(0..0), "here"));
    }
    Ok(())
}

/// The index and name of each column, except those that have neither a name nor a filled cell.
fn named_columns(header: &Row, body: &[Row], settings: &Settings) -> Result<Vec<(usize, Text)>> {
    if let Some(row) = body.iter().find(|row| row.reach() > header.reach()) {
        let message = format!("this row has {}, but the header has {}", counted(row.reach(), "cell"), header.reach());
        let help = format!(
            "name every column, and put quotes round a cell that holds the separator; if the header is another row, {}",
            settings.entry.advice(&format!("header = {}", body[0].number))
        );
        return Err(bad(message)
            .at(row.cell(row.reach() - 1).1, "this cell has no column")
            .at(header.span, "the header")
            .help(help));
    }
    header.check_flaws()?;
    // The names of columns are cells too, so that they are found in any letter case.
    let names = Arc::new(Column::default());
    let mut seen = FxHashSet::default();
    let mut columns = Vec::new();
    for column in 0..header.reach() {
        let (name, span) = header.cell(column);
        if name.is_empty() && body.iter().all(|row| !row.is_filled(column)) {
            continue;
        }
        let name = Text::cell(&texts::evenly_spaced(name), Some(span), Some(&names));
        if !seen.insert(name.clone()) {
            let error = bad(format!("two columns are called '{name}'"));
            return Err(error.at(span, "the second").help("rename one of them"));
        }
        columns.push((column, name));
    }
    texts::date_the_names(&mut columns, settings);
    Ok(columns)
}

/// Fails on a quoted cell whose lines look like rows. A cell may hold line breaks, but this one probably has a stray
/// quote that swallowed the rows below it.
fn check_line_breaks(body: &[Row], columns: &[(usize, Text)], settings: &Settings) -> Result<()> {
    for row in body.iter().filter(|row| row.may_hold_rows) {
        let is_suspect =
            |(column, name): &&(usize, Text)| row.text(*column).contains(['\n', '\r']) && !settings.is_text(name);
        if let Some((column, name)) = columns.iter().find(is_suspect) {
            let advice = settings.entry.advice(&format!("text = [{:?}]", &**name));
            return Err(bad("a cell in quotes holds what look like the next rows")
                .at(row.cell(*column).1, "is this one cell?")
                .help(format!("delete the stray quotes; if it is one cell, {advice}")));
        }
    }
    Ok(())
}
