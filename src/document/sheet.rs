//! The layout of a CSV or TSV file: its separator, its header and its rows.

use super::data::{Data, Shape};
use super::figures::{self, Mark};
use super::sheet_columns::read_columns;
use crate::diagnostic::{Code, Diagnostic, Result, counted};
use crate::source::{SourceId, Span, Text};
use rustc_hash::{FxHashMap, FxHashSet};

/// Stands for the separator of a file with one column. No decoded file holds it.
const NO_SEPARATOR: u8 = 0;
const SAMPLE_ROWS: usize = 200;
const MOST_CELLS: usize = 5_000_000;

pub struct Row {
    span: Span,
    /// Trimmed, each with its place.
    cells: Vec<(String, Span)>,
}

impl Row {
    /// A row that stops short has empty cells at its end.
    pub fn cell(&self, column: usize) -> (&str, Span) {
        self.cells.get(column).map_or(("", self.span), |(text, span)| (text, *span))
    }

    fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|(text, _)| text.as_str()).filter(|text| !text.is_empty())
    }

    /// The number of cells up to the last one that is filled.
    fn reach(&self) -> usize {
        self.cells.iter().rposition(|(text, _)| !text.is_empty()).map_or(0, |last| last + 1)
    }
}

fn is_number(cell: &str) -> bool {
    figures::read(cell, Mark::Point).or_else(|| figures::read(cell, Mark::Comma)).is_some()
}

fn bad(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::BadData, message)
}

pub fn read(text: &str, source: SourceId, notes: &mut Vec<Diagnostic>) -> Result<Data> {
    let (separator, start) = match text.as_bytes() {
        [b's', b'e', b'p', b'=', separator @ 1..128, b'\r' | b'\n', ..] => (*separator, 6),
        _ => (find_separator(text, source)?, 0),
    };
    if text.bytes().filter(|byte| [separator, b'\n'].contains(byte)).count() > MOST_CELLS {
        return Err(too_many_cells(source));
    }
    let rows: Vec<Row> = split(text, start, source, separator).collect();
    if let Some(open) = rows.last().filter(|row| has_open_quote(&text[row.span.bytes()], separator)) {
        let first_line =
            open.span.start as usize..open.span.start as usize + text[open.span.bytes()].find('\n').unwrap_or(0);
        return Err(
            bad("a quote in this row is never closed").at(source.span(first_line), "the rest of the file is in it")
        );
    }
    let (header, body) = find_header(&rows, source, notes)?;
    if header.reach() * body.len() > MOST_CELLS {
        return Err(too_many_cells(source));
    }
    let columns = named_columns(header, body)?;
    if let Some(total) = body.last().filter(|row| row.filled().next().is_some_and(is_total_label)) {
        let warning = Diagnostic::new(Code::OddData, "the last row looks like a total, and is read as one more row");
        notes.push(warning.at(total.span, "this row").help("delete it if it only adds up the others"));
    }
    let mut cells: Vec<_> = read_columns(body, &columns, separator == b',')?.into_iter().map(Vec::into_iter).collect();
    let rows = body.iter().map(|row| (row.span, cells.iter_mut().filter_map(Iterator::next).collect())).collect();
    Ok(Shape::Rows { header: columns.into_iter().map(|(_, name)| name).collect(), rows }.at(None))
}

fn too_many_cells(source: SourceId) -> Diagnostic {
    Diagnostic::new(Code::Limit, format!("this file has more than {}", counted(MOST_CELLS, "cell")))
        .at(source.span(0..0), "here")
}

fn is_total_label(cell: &str) -> bool {
    ["total", "totals", "grand total", "sum"].contains(&cell.trim_end_matches(':').to_lowercase().as_str())
}

/// The `csv` crate ends an open quote at the end of the file, which would swallow rows in silence.
fn has_open_quote(last_row: &str, separator: u8) -> bool {
    let opens_quote = last_row.split(char::from(separator)).any(|cell| cell.starts_with('"'));
    opens_quote && last_row.contains('\n') && last_row.matches('"').count() % 2 == 1
}

/// The rows that are not empty.
fn split(text: &str, start: usize, source: SourceId, separator: u8) -> impl Iterator<Item = Row> {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader =
        builder.delimiter(separator).has_headers(false).flexible(true).from_reader(&text.as_bytes()[start..]);
    let mut record = csv::StringRecord::new();
    let rows = std::iter::from_fn(move || {
        let first = start + reader.position().byte() as usize;
        reader.read_record(&mut record).ok().filter(|more| *more)?;
        let line = text[first..start + reader.position().byte() as usize].trim_matches(['\r', '\n']);
        let first = line.as_ptr() as usize - text.as_ptr() as usize;
        let span = source.span(first..first + line.len());
        let mut done = 0;
        let place = |cell: &str| {
            let cell = cell.trim();
            // A cell with a doubled quote is not in the file as it reads, so it gets the place of its row.
            let at = if cell.contains('"') { None } else { line[done..].find(cell).map(|at| done + at) };
            done = at.map_or(done, |at| at + cell.len());
            (cell.to_owned(), at.filter(|_| !cell.is_empty()).map_or(span, |at| source.span(first + at..first + done)))
        };
        Some(Row { span, cells: record.iter().map(place).collect() })
    });
    rows.filter(|row| row.reach() > 0)
}

/// The commonest of some sizes, the larger on a tie, and how often it occurs.
fn commonest(sizes: impl Iterator<Item = usize>) -> (usize, usize) {
    let mut tally = FxHashMap::default();
    sizes.for_each(|size| *tally.entry(size).or_insert(0) += 1);
    tally.into_iter().max_by_key(|&(size, times)| (times, size)).unwrap_or_default()
}

/// The separator that splits the most rows, and the most rows alike.
fn find_separator(text: &str, source: SourceId) -> Result<u8> {
    let sample = |separator| split(text, 0, source, separator).take(SAMPLE_ROWS);
    let mut lines = sample(NO_SEPARATOR);
    let plain_header = lines.next().is_none_or(|header| !header.cell(0).0.contains([',', ';', '\t']));
    if plain_header && lines.all(|line| is_number(line.cell(0).0)) {
        return Ok(NO_SEPARATOR);
    }
    let mut ranked = [b',', b';', b'\t'].map(|separator| {
        let sizes: Vec<usize> = sample(separator).map(|row| row.cells.len()).filter(|size| *size > 1).collect();
        (sizes.len(), commonest(sizes.into_iter()).1, separator)
    });
    ranked.sort_unstable();
    match ranked {
        [_, _, (0, ..)] => Ok(NO_SEPARATOR),
        [_, (rows, alike, other), (best_rows, best_alike, best)] if (rows, alike) == (best_rows, best_alike) => {
            let (best, other) = (char::from(best), char::from(other));
            Err(bad(format!("this file can be read two ways: with {best:?} or with {other:?} as the separator"))
                .at(sample(NO_SEPARATOR).next().map(|row| row.span), "both split every row")
                .help("add a first line that names the separator: `sep=;`"))
        }
        [_, _, (.., best)] => Ok(best),
    }
}

/// The header is the first row that is about as wide as the data; what stands above it is a title.
fn find_header<'r>(rows: &'r [Row], source: SourceId, notes: &mut Vec<Diagnostic>) -> Result<(&'r Row, &'r [Row])> {
    let sample = || rows.iter().take(SAMPLE_ROWS);
    let (width, _) = commonest(sample().map(|row| row.cells.len()));
    let least_filled = sample().map(|row| row.filled().count()).max().unwrap_or(0).min(width).min(2);
    let (reach, _) = commonest(sample().map(Row::reach));
    let at = sample().position(|row| row.reach() >= reach && row.filled().count() >= least_filled).unwrap_or(0);
    let header =
        rows.get(at).ok_or_else(|| bad("this file is empty").at(source.span(0..0), "expected a header row"))?;
    let is_data = |row: &Row| row.filled().any(is_number);
    if let Some(narrow) = rows[..at].iter().position(|row| row.filled().count() > 1).filter(|_| is_data(header)) {
        return Ok((&rows[narrow], &rows[narrow + 1..]));
    }
    if at > 0 {
        let note = Diagnostic::new(Code::TitleSkipped, format!("skipped {} above the header", counted(at, "row")));
        notes.push(note.at(header.span, "read as the header"));
    }
    if header.filled().all(is_number) {
        let warning = Diagnostic::new(Code::OddData, "the header of this file holds only numbers");
        notes.push(
            warning.at(header.span, "read as the names of the columns").help("if this is data, add a header above it"),
        );
    }
    Ok((header, &rows[at + 1..]))
}

/// The place and name of each column, but for those that have neither a name nor a cell.
fn named_columns(header: &Row, body: &[Row]) -> Result<Vec<(usize, Text)>> {
    if let Some(row) = body.iter().find(|row| row.reach() > header.reach()) {
        return Err(bad(format!(
            "this row has {}, but the header has {}",
            counted(row.reach(), "cell"),
            header.reach()
        ))
        .at(row.cell(row.reach() - 1).1, "this cell has no column")
        .at(header.span, "the header")
        .help("name every column, and put quotes round a cell that holds the separator"));
    }
    let mut seen = FxHashSet::default();
    let mut columns = Vec::new();
    for (column, (name, span)) in header.cells.iter().enumerate().take(header.reach()) {
        if name.is_empty() && body.iter().all(|row| row.cell(column).0.is_empty()) {
            continue;
        }
        let name = Text::new(name, Some(*span));
        if !seen.insert(name.clone()) {
            return Err(bad(format!("two columns are called '{name}'"))
                .at(*span, "the second")
                .help("rename one of them"));
        }
        columns.push((column, name));
    }
    Ok(columns)
}
