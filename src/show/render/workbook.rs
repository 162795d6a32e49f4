//! Tables as an Excel workbook, a table to a sheet.

use super::drawing::PALETTE;
use super::picture::coloured_labels;
use super::seal;
use super::tables::{Table, TableShape, inline};
use super::terminal::width;
use crate::base::decimal::{self, Rational};
use crate::base::moment::{self, Moment, Order};
use crate::base::text::{Column, Text};
use crate::model::Key;
use crate::read::value::Value;
use rust_xlsxwriter::{ExcelDateTime, Format, FormatAlign, Workbook, Worksheet, XlsxError};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// Excel allows 31 characters, and some are kept for a number that tells two names apart.
const LONGEST_NAME: usize = 26;
const WIDEST_COLUMN: usize = 60;
const MOST_COLUMNS_ON_A_PAGE: usize = 16;
const HEADER_COLOUR: &str = "#e8ebf0";

pub fn write(tables: &[Table]) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    // Excel keeps this name for itself.
    let mut names = FxHashSet::from_iter(["history".to_owned()]);
    for table in tables {
        let sheet = workbook.add_worksheet();
        sheet.set_name(sheet_name(table, &mut names))?;
        fill(sheet, table)?;
    }
    workbook.save_to_buffer().map(seal::workbook)
}

fn sheet_name(table: &Table, taken: &mut FxHashSet<String>) -> String {
    let title = if table.title.is_empty() { table.header.join(", ") } else { table.title.clone() };
    let allowed =
        |character: char| if "[]:*?/\\'".contains(character) || character.is_control() { ' ' } else { character };
    let name: String = title.chars().map(allowed).take(LONGEST_NAME).collect();
    let name = Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or("Values");
    let mut candidates = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name} {number}")));
    candidates.find(|candidate| taken.insert(candidate.to_lowercase())).expect("there is no end of them")
}

fn fill(sheet: &mut Worksheet, table: &Table) -> Result<(), XlsxError> {
    let has_header = table.form != TableShape::Singles;
    let mut lines = Vec::new();
    if has_header {
        lines.push([vec![Value::Text(table.title.as_str().into())], keys(table.header.iter())].concat());
    }
    for (key, (_, cells)) in keys(table.rows.iter().map(|(key, _)| key)).into_iter().zip(&table.rows) {
        lines.push([&[key], cells.as_slice()].concat());
    }
    let is_rota = table.form == TableShape::Grid && table.cells().all(|cell| matches!(cell, Value::Text(_)));
    let labels = coloured_labels(table, if is_rota { PALETTE.len() } else { 0 });
    let mut widths = Vec::new();
    for (row, line) in lines.iter().enumerate() {
        widths.resize(widths.len().max(line.len()), 0);
        for (column, value) in line.iter().enumerate() {
            widths[column] = widths[column].max(width(&inline(value)));
            let format = match labels.get_index_of(value) {
                _ if row == 0 && has_header => Format::new().set_bold().set_background_color(HEADER_COLOUR),
                _ if table.form == TableShape::Records => Format::new().set_align(FormatAlign::Left),
                _ if column == 0 => Format::new().set_bold().set_align(FormatAlign::Top),
                _ if table.form == TableShape::Facts => Format::new().set_text_wrap().set_align(FormatAlign::Left),
                Some(rank) => Format::new().set_background_color(PALETTE[rank].hex).set_align(FormatAlign::Center),
                None => Format::new(),
            };
            write_cell(sheet, (row as u32, u16::try_from(column).unwrap_or(u16::MAX)), value, format)?;
        }
    }
    // A filter's button takes some of its header's room.
    let margin = if table.form == TableShape::Records { 5.0 } else { 2.5 };
    for (column, width) in (0..).zip(&widths) {
        sheet.set_column_width(column, *width.min(&WIDEST_COLUMN) as f64 + margin)?;
    }
    if table.form == TableShape::Records {
        sheet.autofilter(0, 0, table.rows.len() as u32, table.header.len() as u16)?;
    }
    sheet.set_landscape().set_print_fit_to_pages(if widths.len() <= MOST_COLUMNS_ON_A_PAGE { 1 } else { 0 }, 0);
    sheet.set_repeat_rows(0, 0)?.set_repeat_columns(0, 0)?;
    sheet.set_freeze_panes(has_header.into(), 1).map(drop)
}

/// Keys as cell values. If all are dates, they are read in one order, as a column of dates is.
fn keys<'k>(keys: impl Iterator<Item = &'k String>) -> Vec<Value> {
    let keys: Vec<&str> = keys.map(String::as_str).collect();
    if keys.iter().all(|key| Moment::is_spelled_by(key)) {
        let column = Arc::new(Column { orders: moment::settle(&keys), ..Column::default() });
        return keys.iter().map(|key| Value::Text(Text::cell(key, None, Some(&column)))).collect();
    }
    keys.into_iter().map(|key| Key::read(&key.into()).into()).collect()
}

/// What a spreadsheet could not hold exactly is written as text, and text is never a formula.
fn write_cell(
    sheet: &mut Worksheet,
    (row, column): (u32, u16),
    value: &Value,
    format: Format,
) -> Result<(), XlsxError> {
    match value {
        Value::Truth(truth) => sheet.write_boolean_with_format(row, column, *truth, &format),
        Value::Text(text) if text.is_empty() => return Ok(()),
        Value::Text(text) if let Some((serial, layout)) = as_moment(text) => {
            sheet.write_number_with_format(row, column, serial, &format.set_num_format(layout))
        }
        _ if let Some(number) = value.as_number().and_then(as_double) => {
            sheet.write_number_with_format(row, column, number, &format)
        }
        _ => sheet.write_string_with_format(row, column, inline(value), &format),
    }
    .map(drop)
}

/// The number as a double, unless it is a decimal with more than the 15 digits that a spreadsheet keeps. A fraction
/// such as 1/3 is always rounded.
fn as_double(number: Rational) -> Option<f64> {
    let digits = |text: String| text.trim_start_matches(['-', '0', '.']).bytes().filter(u8::is_ascii_digit).count();
    decimal::finite(&number).is_none_or(|text| digits(text) <= 15).then(|| decimal::approximate(&number))
}

/// The serial number and the number format for a dated cell or an ISO text, if a spreadsheet can hold it exactly.
fn as_moment(text: &Text) -> Option<(f64, &'static str)> {
    let moment =
        text.moment().or_else(|| Moment::read(text, Order::Ymd).filter(|moment| moment.to_string() == **text))?;
    if moment.has_offset() || moment.clock.subsec_nanos() != 0 {
        return None;
    }
    let time = moment.clock.as_secs_f64() / 86_400.0;
    let has_seconds = moment.clock.as_secs() % 60 != 0;
    let Some(date) = moment.date else { return Some((time, if has_seconds { "[hh]:mm:ss" } else { "[hh]:mm" })) };
    // Spreadsheets disagree about the days of 1900.
    let year = u16::try_from(date.year()).ok().filter(|year| *year > 1900)?;
    let day = ExcelDateTime::from_ymd(year, date.month() as u8, date.day() as u8).ok()?.to_excel();
    Some((day + time, if moment.clock.is_zero() { "yyyy-mm-dd" } else { "yyyy-mm-dd hh:mm:ss" }))
}
