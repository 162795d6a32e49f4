//! The cells of one sheet, spelled as a CSV file would have them.

use super::markup::Markup;
use crate::base::moment::{Moment, Order};
use crate::base::source::{CELL_BORDER, Source, Sources};
use crate::read::document::sheet::{self, Flaw, Row, Stored};
use calamine::{Data, Error, ExcelDateTime, Reader, Sheets};
use jiff::SignedDuration;
use std::path::Path;

const SECONDS_IN_A_DAY: f64 = 86_400.0;
/// A serial date below this is read as a time. Spreadsheets count days from 1900, and nobody means a day of that year,
/// whereas a shift may end at 1.25, or 30:00.
const LONGEST_TIME: f64 = 366.0;
/// The last row that a spreadsheet has.
const LAST_ROW: u32 = 1 << 20;

pub struct Cell {
    row: u32,
    column: u32,
    text: String,
    stored: Stored,
    sums_a_column: bool,
}

impl Cell {
    /// `None` if it is empty.
    fn new((row, column): (u32, u32), value: &Data, formula: Option<&str>, markup: &Markup) -> Option<Cell> {
        let has_formula = formula.is_some();
        let sums_a_column = formula.is_some_and(sums_a_column);
        let text = spelled(value);
        let stored = match value {
            Data::Error(_) => Stored::Flawed(Flaw::Error),
            Data::Empty if has_formula => Stored::Flawed(Flaw::NoResult),
            _ if has_formula && markup.needs_recalculation && ["0", "00:00"].contains(&&*text) => {
                Stored::Flawed(Flaw::Uncalculated)
            }
            Data::Int(_) | Data::Float(_) => Stored::Number(markup.unit_of(row, column)),
            _ => Stored::Text,
        };
        (!text.is_empty() || stored != Stored::Text).then_some(Cell { row, column, text, stored, sums_a_column })
    }
}

/// Whether a formula adds up a range within one column, such as `SUM(B2:B9)`.
fn sums_a_column(formula: &str) -> bool {
    let range = formula.strip_prefix("SUM(").or_else(|| Some(formula.strip_prefix("SUBTOTAL(")?.split_once(',')?.1));
    let ends = range.and_then(|range| range.strip_suffix(')')?.split_once(':'));
    let column = |end: &str| end.replace(|c: char| c == '$' || c.is_ascii_digit(), "");
    ends.is_some_and(|(first, last)| column(first) == column(last))
}

/// The filled cells of a sheet, in reading order. Reading stops once there are more than `most`.
pub fn read(workbook: &mut super::Workbook<'_>, sheet: &str, markup: &Markup, most: usize) -> Result<Vec<Cell>, Error> {
    let mut cells = Vec::new();
    // Stream xlsx, the only format that allows it, because calamine's `Range` allocates every cell up to the farthest.
    if let Sheets::Xlsx(workbook) = workbook {
        let mut reader = workbook.worksheet_cells_reader(sheet)?;
        while let Some(cell) = reader.next_cell_with_formula()?.filter(|_| cells.len() <= most) {
            cells.extend(Cell::new(cell.pos, &cell.value.into(), cell.formula.as_deref(), markup));
        }
    } else {
        let range = workbook.worksheet_range(sheet)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells().take(most + 1) {
            cells.extend(Cell::new((top + row as u32, left + column as u32), value, None, markup));
        }
    }
    cells.sort_by_key(|cell| (cell.row, cell.column));
    cells.dedup_by_key(|cell| (cell.row, cell.column));
    if cells.last().is_some_and(|cell| cell.row > LAST_ROW) {
        return Err(Error::Msg("a cell lies beyond the last row"));
    }
    Ok(cells)
}

/// The number of cells up to the last filled one of each row, empty ones included.
pub fn area(cells: &[Cell]) -> usize {
    cells.chunk_by(|a, b| a.row == b.row).map(|row| row[row.len() - 1].column as usize + 1).sum()
}

fn spelled(value: &Data) -> String {
    match value {
        Data::String(text) => text.trim().to_owned(),
        Data::DateTime(moment) => serial_moment(moment).unwrap_or_else(|| moment.as_f64().to_string()),
        Data::DateTimeIso(text) => iso(text).unwrap_or_else(|| text.clone()),
        Data::DurationIso(text) => text.parse().ok().and_then(clock).unwrap_or_else(|| text.clone()),
        // Round to the 15 digits that a spreadsheet shows. As a double, three times 1.1 is 3.3000000000000003.
        Data::Float(number) => (format!("{number:.14e}").parse().unwrap_or(*number) + 0.0).to_string(),
        _ => value.to_string(),
    }
}

fn iso(text: &str) -> Option<String> {
    Moment::read(text, Order::Ymd).map(|moment| moment.to_string())
}

fn serial_moment(moment: &ExcelDateTime) -> Option<String> {
    if moment.is_duration() || moment.as_f64() < LONGEST_TIME {
        return clock(SignedDuration::try_from_secs_f64((moment.as_f64() * SECONDS_IN_A_DAY).round()).ok()?);
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    iso(&format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{milli:03}"))
}

fn clock(time: SignedDuration) -> Option<String> {
    let seconds = if time.as_secs() % 60 == 0 { String::new() } else { format!(":{:02}", time.as_secs() % 60) };
    (!time.is_negative()).then(|| format!("{:02}:{:02}{seconds}", time.as_hours(), time.as_mins() % 60))
}

/// Adds the sheet to the sources, for diagnostics to point into. Checkpoints hold a digest of that text, so its layout
/// must never change.
pub fn rows(path: &Path, sheet: String, cells: Vec<Cell>, sources: &mut Sources) -> Vec<Row> {
    let mut text = String::new();
    let mut places = Vec::with_capacity(cells.len());
    let mut at = (0, 0);
    for cell in &cells {
        if cell.row > at.0 {
            text += &"\n".repeat((cell.row - at.0) as usize);
            at.1 = 0;
        }
        text += &format!(" {CELL_BORDER} ").repeat((cell.column - at.1) as usize);
        at = (cell.row, cell.column);
        let start = text.len();
        text += &cell.text.replace(['\n', '\r'], "↵").replace(CELL_BORDER, "|");
        places.push(start..text.len());
    }
    let source = sources.push(Source { name: path.display().to_string(), text, sheet: Some(sheet) });
    let cells: Vec<_> = cells.into_iter().zip(places).map(|(cell, bytes)| (cell, source.span(bytes))).collect();

    let mut rows: Vec<Row> = Vec::new();
    for line in cells.chunk_by(|a, b| a.0.row == b.0.row) {
        let ((first, start), (last, end)) = (&line[0], &line[line.len() - 1]);
        let span = start.to(*end);
        let mut row = vec![sheet::Cell::empty(span); last.column as usize + 1];
        for (cell, span) in line {
            row[cell.column as usize] = sheet::Cell { text: cell.text.clone(), span: *span, stored: cell.stored };
        }
        let number = first.row as usize + 1;
        let follows_gap = rows.last().is_none_or(|above| above.number + 1 < number);
        rows.push_mut(Row::new(span, number, follows_gap, row)).sums_a_column =
            line.iter().any(|it| it.0.sums_a_column);
    }
    rows
}
