//! Tables for a spreadsheet.

use super::tables::{Table, TableShape, inline};
use super::terminal::printable_lines;
use crate::base::decimal;
use crate::read::value::Value;

/// Guards against CSV injection, by putting an apostrophe before text that a spreadsheet would run as a formula. A
/// spreadsheet that splits at semicolons ignores our quotes, so the text after each semicolon and line break is guarded
/// too.
fn inert(text: &str) -> String {
    let mut inert = String::new();
    for piece in printable_lines(text).split_inclusive([';', '\n']) {
        let bare = piece.trim_end_matches(';').trim().trim_start_matches('"');
        if bare.starts_with(['=', '+', '-', '@']) && decimal::parse(bare).is_none() {
            inert.push('\'');
        }
        inert += piece;
    }
    inert
}

fn cell(value: &Value) -> String {
    match value {
        // Write a decimal, since a spreadsheet would read `1/3` as a date.
        Value::Rational(number) => decimal::finite(number).unwrap_or_else(|| decimal::approximate(number).to_string()),
        _ => inert(&inline(value)),
    }
}

/// An empty row stands between two tables.
pub fn tables(tables: &[Table]) -> String {
    let table = |table: &Table| {
        let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
        let header = (table.form != TableShape::Singles)
            .then(|| [&table.title].into_iter().chain(&table.header).map(|name| inert(name)).collect());
        let body = table
            .rows
            .iter()
            .map(|(key, cells)| [inert(key)].into_iter().chain(cells.iter().map(cell)).collect::<Vec<_>>());
        for record in header.into_iter().chain(body) {
            writer.write_record(record).expect("memory takes any record");
        }
        String::from_utf8_lossy(&writer.into_inner().expect("memory takes any record")).into_owned()
    };
    tables.iter().map(table).collect::<Vec<_>>().join("\n")
}
