//! Finds the separator of a CSV file, and splits it into rows of cells.

use super::rows::{Cell, Row, Stored, commonest};
use super::{SAMPLE_ROWS, bad};
use crate::base::diagnostic::Result;
use crate::base::source::{SourceId, offset_in};
use crate::read::document::figures::number;

/// The separator of a file with one column. NUL is safe, since a file that contains it is refused on reading.
const NO_SEPARATOR: u8 = 0;
const LINE_ENDS: [char; 2] = ['\r', '\n'];

#[derive(Clone, Copy)]
pub struct Dialect<'t> {
    text: &'t str,
    source: SourceId,
    /// The offset at which the rows start: after the `sep=` line, if there is one.
    start: usize,
    pub separator: u8,
}

impl<'t> Dialect<'t> {
    /// Detects the separator: the one that splits the most rows, and then gives the most rows the same width.
    pub fn of(text: &'t str, source: SourceId, is_tsv: bool) -> Result<Self> {
        let with = |separator| Dialect { text, source, start: 0, separator };
        if let [b's', b'e', b'p', b'=', separator @ 1..128, b'\r' | b'\n', ..] = text.as_bytes() {
            let start = if text["sep=;".len()..].starts_with("\r\n") { "sep=;\r\n".len() } else { "sep=;\n".len() };
            return Ok(Dialect { start, ..with(*separator) });
        }
        let sample = |separator| with(separator).split().map(|(row, _)| row).take(SAMPLE_ROWS);
        let mut lines = sample(NO_SEPARATOR);
        let has_plain_header = lines.next().is_none_or(|header| !header.text(0).contains([',', ';', '\t']));
        if has_plain_header && lines.all(|line| number(line.text(0)).is_some()) {
            return Ok(with(NO_SEPARATOR));
        }
        let fits = [b',', b';', b'\t'].map(|separator| {
            let widths: Vec<usize> = sample(separator).map(|row| row.width()).filter(|width| *width > 1).collect();
            Fit {
                rows_split: widths.len(),
                rows_alike: commonest(widths.into_iter()).1,
                is_named: is_tsv && separator == b'\t',
                separator,
            }
        });
        let best = fits[0].max(fits[1]).max(fits[2]);
        if best.rows_split == 0 {
            return Ok(with(NO_SEPARATOR));
        }
        let is_tied = |fit: &Fit| *fit != best && *fit == Fit { separator: fit.separator, ..best };
        if let Some(second) = fits.into_iter().filter(is_tied).max() {
            let [best, other] = [best.separator, second.separator].map(char::from);
            let error =
                bad(format!("this file can be read two ways: with {best:?} or with {other:?} as the separator"));
            let error = error.at(sample(NO_SEPARATOR).next().map(|row| row.span), "both split every row");
            return Err(error.help("add a first line that names the separator: `sep=;`"));
        }
        Ok(with(best.separator))
    }

    /// A rough count of the cells, made without parsing or allocating.
    pub fn cell_count(self) -> usize {
        let line_end = if self.text.contains('\n') { b'\n' } else { b'\r' };
        self.text.bytes().filter(|byte| [self.separator, line_end].contains(byte)).count()
    }

    /// The rows that are not empty. There is at least one.
    pub fn rows(self) -> Result<Vec<Row>> {
        let rows = self.split().map(|(row, has_late_quote)| self.check_quotes(row, has_late_quote));
        let rows: Vec<Row> = rows.collect::<Result<_>>()?;
        if rows.is_empty() {
            return Err(bad("this file is empty").at(self.source.span(0..0), "expected a header row"));
        }
        Ok(rows)
    }

    fn check_quotes(self, mut row: Row, has_late_quote: bool) -> Result<Row> {
        if has_late_quote {
            let error = bad("a space stands before this quote, so the cell ends at the next separator");
            return Err(error.at(row.span, "in this row").help("delete the space before the quote"));
        }
        let written = &self.text[row.span.bytes()];
        let Some(first_break) = written.find(LINE_ENDS) else { return Ok(row) };
        if !self.are_quotes_closed(written) {
            let start = row.span.start as usize;
            return Err(bad("a quote in this row is never closed")
                .at(self.source.span(start..start + first_break), "the rows below it would be lost")
                .help("delete the quote, or close it; inside quotes, a quote is written twice"));
        }
        let mut lines = written.split(LINE_ENDS).filter(|line| !line.is_empty());
        row.may_hold_rows =
            row.width() > 1 && lines.all(|line| line.split(char::from(self.separator)).count() >= row.width());
        Ok(row)
    }

    /// Whether each cell that opens with a quote also ends with its closing one.
    fn are_quotes_closed(self, mut row: &str) -> bool {
        let separator = char::from(self.separator);
        loop {
            if let Some(inside) = row.strip_prefix('"') {
                let mut rest = inside;
                row = loop {
                    let Some((_, after)) = rest.split_once('"') else { return false };
                    match after.strip_prefix('"') {
                        Some(after_doubled) => rest = after_doubled,
                        None => break after.trim_start_matches(' '),
                    }
                };
                if !row.is_empty() && !row.starts_with(separator) {
                    return false;
                }
            }
            let Some((_, next_cell)) = row.split_once(separator) else { return true };
            row = next_cell;
        }
    }

    /// Splits the text into rows. Each comes with whether it has a *late quote*: one that opens after a space, and so
    /// fails to protect a separator inside it.
    fn split(self) -> impl Iterator<Item = (Row, bool)> {
        let text = &self.text[self.start..];
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(self.separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        let mut record = csv::StringRecord::new();
        let rows = std::iter::from_fn(move || {
            let first = reader.position().byte() as usize;
            reader.read_record(&mut record).ok().filter(|has_record| *has_record)?;
            Some(self.row(&record, text[first..reader.position().byte() as usize].trim_matches(LINE_ENDS)))
        });
        let (mut last_end, mut number) = (self.start, 1);
        // A table that was copied from a chat or a web page may come with the fence of its code block.
        let is_fence = |row: &Row| row.reach() == 1 && row.text(0).starts_with("```");
        rows.filter(move |(row, _)| row.reach() > 0 && !is_fence(row)).enumerate().map(
            move |(place, (mut row, has_late_quote))| {
                let between = &self.text[last_end..row.span.start as usize];
                let line_breaks = between.matches(if between.contains('\n') { '\n' } else { '\r' }).count();
                (last_end, number) = (row.span.end as usize, number + line_breaks);
                (row.number, row.follows_gap) = (number, place > 0 && line_breaks > 1);
                (row, has_late_quote)
            },
        )
    }

    /// `line` is the part of the file that holds the record.
    fn row(self, record: &csv::StringRecord, line: &str) -> (Row, bool) {
        let start = offset_in(self.text, line);
        let span = self.source.span(start..start + line.len());
        let mut cells = Vec::with_capacity(record.len());
        let mut has_late_quote = false;
        let mut done = 0;
        for raw in record {
            let after_late_quote = raw.trim().strip_prefix('"').filter(|_| raw.starts_with(' '));
            has_late_quote |= after_late_quote.is_some_and(|rest| !rest.contains('"'));
            let cell = after_late_quote.and_then(|rest| rest.strip_suffix('"')).unwrap_or(raw).trim();
            // A cell with a doubled quote cannot be found verbatim in the line, so it gets the span of its row.
            let mut place = span;
            if !cell.is_empty()
                && !cell.contains('"')
                && let Some(skipped) = line[done..].find(cell)
            {
                done += skipped + cell.len();
                place = self.source.span(start + done - cell.len()..start + done);
            }
            cells.push(Cell { text: cell.to_owned(), span: place, stored: Stored::Text });
        }
        (Row::new(span, 0, false, cells), has_late_quote)
    }
}

/// How well a separator suits a file. The derived ordering compares the fields in turn, so the weightiest is first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    rows_split: usize,
    rows_alike: usize,
    /// Whether the file's extension implies this separator.
    is_named: bool,
    separator: u8,
}
