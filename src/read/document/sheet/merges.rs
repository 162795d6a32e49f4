//! Merged cells. A workbook stores their value in the first of them alone.

use super::rows::{Cell, Flaw, Row, Stored};
use super::{MOST_CELLS, check_size};
use crate::base::diagnostic::Result;
use crate::read::document::figures::number;
use std::ops::Range;

pub struct Merge {
    /// Row numbers, counted from 1.
    pub rows: Range<usize>,
    /// Column indices, counted from 0.
    pub columns: Range<usize>,
}

impl Merge {
    /// The rows that it covers, if it starts in one of them and holds something.
    fn rows_in<'r>(&self, rows: &'r mut [Row]) -> Option<&'r mut [Row]> {
        let first = rows.binary_search_by_key(&self.rows.start, |row| row.number).ok()?;
        let end = rows.partition_point(|row| row.number < self.rows.end);
        (first < end && rows[first].is_filled(self.columns.start)).then(|| &mut rows[first..end])
    }
}

pub fn mark_banners(rows: &mut [Row], merges: &[Merge]) {
    for merge in merges.iter().filter(|merge| merge.columns.len() > 1) {
        if let Some([row, ..]) = merge.rows_in(rows) {
            row.is_banner = row.filled().count() == 1;
        }
    }
}

/// Copies into the header each name that is merged down into it from a row above. The header is the last of `rows`.
pub fn fill_header(rows: &mut [Row], merges: &[Merge]) {
    let Some(number) = rows.last().map(|header| header.number) else { return };
    for merge in merges.iter().filter(|merge| merge.rows.contains(&number)) {
        if let Some([first, .., header]) = merge.rows_in(rows) {
            let column = merge.columns.start;
            header.cells.resize(header.cells.len().max(column + 1), Cell::empty(header.span));
            header.cells[column] = first.cells[column].clone();
        }
    }
}

/// Copies the value of each merge into all its cells, within the rows of data and their `width`.
pub fn fill(rows: &mut [Row], merges: &[Merge], width: usize) -> Result<()> {
    let mut filled = 0;
    for merge in merges {
        let Some(rows) = merge.rows_in(rows) else { continue };
        let columns = merge.columns.start..merge.columns.end.min(width);
        let count = rows.len() * columns.len();
        filled = (filled + count).min(MOST_CELLS + 1);
        check_size(filled, rows[0].span.source)?;
        let mut first = rows[0].cells[columns.start].clone();
        if count > 1 && number(&first.text).is_some() && !matches!(first.stored, Stored::Flawed(_)) {
            first.stored = Stored::Flawed(Flaw::MergedNumber);
        }
        for row in rows {
            row.cells.resize(row.cells.len().max(columns.end), Cell::empty(row.span));
            row.cells[columns.clone()].fill(first.clone());
        }
    }
    Ok(())
}
