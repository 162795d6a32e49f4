//! Tells a sheet's header from a title above it, and its data from totals below.

use super::figures::{self, Mark};
use super::sheet::{Row, SAMPLE_ROWS, commonest};
use crate::decimal::Rational;
use crate::diagnostic::{Code, Diagnostic, counted};
use num_traits::CheckedAdd;

pub fn number(cell: &str) -> Option<Rational> {
    figures::read(cell, Mark::Point).or_else(|| figures::read(cell, Mark::Comma))
}

fn has_number(row: &Row) -> bool {
    row.filled().any(|cell| number(cell).is_some())
}

/// Whether the first row is all words, and one of them stands over a column of numbers.
fn heads_numbers(rows: &[Row]) -> bool {
    let [first, below @ ..] = rows else { return false };
    let is_numeric = |column| {
        let mut cells = below.iter().map(|row| row.cell(column).0).filter(|cell| !cell.is_empty()).peekable();
        !first.cell(column).0.is_empty() && cells.peek().is_some() && cells.all(|cell| number(cell).is_some())
    };
    !has_number(first) && (0..first.reach()).any(is_numeric)
}

/// The place of the header: the first row that is about as wide as the data, unless a better one follows an empty row.
/// There is at least one row.
pub fn find(rows: &[Row], notes: &mut Vec<Diagnostic>) -> usize {
    let rows = &rows[..rows.len().min(SAMPLE_ROWS)];
    let least_filled = rows
        .iter()
        .map(|row| row.filled().count())
        .max()
        .unwrap_or(0)
        .min(commonest(rows.iter().map(Row::width)).0)
        .min(2);
    let (reach, _) = commonest(rows.iter().map(Row::reach));
    // A table with labels down its side leaves its corner empty.
    let is_wide = |row: &Row| {
        row.reach() >= reach && row.filled().count() + usize::from(row.cell(0).0.is_empty()) >= least_filled
    };
    let first = rows.iter().position(is_wide).unwrap_or(0);
    let follows_title = |at: &usize| rows[*at].follows_gap && is_wide(&rows[*at]) && heads_numbers(&rows[*at..]);
    let is_title_short = |at: &usize| *at <= first + 10;
    let at = (first + 1..rows.len()).take_while(is_title_short).find(follows_title).unwrap_or(first);
    let is_plainly_header = at > 0 && (rows[at].follows_gap || heads_numbers(&rows[at..])) && !has_number(&rows[at]);
    let could_be_header = |row: &Row| {
        row.filled().count() > 1
            && !row.filled().any(|cell| cell.ends_with(':') || cell.contains(|c: char| c.is_ascii_digit()))
    };
    let narrow = |row: &Row| {
        if has_number(&rows[at]) { row.filled().count() > 1 && !rows[at].follows_gap } else { could_be_header(row) }
    };
    let at = rows[..at].iter().position(narrow).filter(|_| !is_plainly_header).unwrap_or(at);
    if at > 0 {
        let note = Diagnostic::new(Code::TitleSkipped, format!("skipped {} above the header", counted(at, "row")));
        notes.push(note.at(rows[at].span, "read as the header"));
    }
    notes.extend(doubt(&rows[at..]));
    at
}

/// Why the first row may not be the header after all.
fn doubt(rows: &[Row]) -> Option<Diagnostic> {
    let warning =
        |message| Diagnostic::new(Code::OddData, message).at(rows[0].span, "read as the names of the columns");
    let numbers: Vec<Rational> = rows[0].filled().filter_map(number).collect();
    let are_labels = match *numbers {
        _ if numbers.len() == rows[0].reach() => false,
        [only] => only == 1.into() || only.is_integer() && (1900..2100).contains(&only.to_integer()),
        _ => numbers.iter().all(Rational::is_integer) && numbers.is_sorted_by(|a, b| a < b),
    };
    let stands_apart =
        rows.len() > 2 && rows[1].follows_gap && !rows[2].follows_gap && rows.iter().all(|row| row.reach() == 1);
    if !are_labels {
        Some(warning("the header of this file looks like data").help("if it is data, add a header above it"))
    } else if rows.len() > 2
        && (stands_apart && !heads_numbers(rows)
            || heads_numbers(&rows[1..]) && rows[0].filled().any(|cell| cell.contains([' ', ':'])))
    {
        let warning = warning("the first row may be a title").at(rows[1].span, "read as data");
        Some(warning.help("if it is a title, delete it"))
    } else {
        None
    }
}

/// A row that is labelled as a total, or a last one that has no label and adds up the others.
pub fn total(body: &[Row]) -> Option<Diagnostic> {
    let is_labelled = |row: &&Row| {
        let label = row.filled().next().unwrap_or_default().to_lowercase();
        label == "sum"
            || label.split(|c: char| !c.is_alphabetic()).any(|word| ["total", "totals", "subtotal"].contains(&word))
    };
    let (last, above) = body.split_last()?;
    let sum = |column| {
        above
            .iter()
            .filter_map(|row| number(row.cell(column).0))
            .try_fold(Rational::from(0), |sum, cell| sum.checked_add(&cell))
    };
    let adds_up = |column| number(last.cell(column).0).is_some_and(|cell| Some(cell) == sum(column));
    let is_bare = above.len() > 1 && last.cell(0).0.is_empty() && (0..last.reach()).any(adds_up);
    let row = body.iter().find(is_labelled).or(is_bare.then_some(last))?;
    let warning = Diagnostic::new(Code::OddData, "this row looks like a total, and is read as one more row");
    Some(warning.at(row.span, "this row").help("delete it if it only adds up the others"))
}
