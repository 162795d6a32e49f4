//! Tells a sheet's header from a title above it, and from data.
//!
//! A header holds words and not values, and is as wide as the data.

use super::rows::{Row, commonest, is_value};
use super::{SAMPLE_ROWS, bad, left_out};
use crate::base::decimal::Rational;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::moment::Moment;
use crate::read::document::figures::number;
use crate::read::document::file_entry::{Header, Settings};
use rustc_hash::FxHashSet;

const YEARS: std::ops::Range<i128> = 1900..2100;

/// The index of the header among the rows, unless the settings say that there is none.
pub fn find(rows: &[Row], settings: &Settings, notes: &mut Vec<Diagnostic>) -> Result<Option<usize>> {
    let place = match settings.header {
        Some(Header::Present(is_present)) => return Ok(is_present.then_some(0)),
        Some(Header::Row(number)) => {
            if let Some(place) = rows.iter().position(|row| row.number == number) {
                return Ok(Some(place));
            }
            let near = rows.iter().find(|row| row.number > number).unwrap_or(&rows[rows.len() - 1]);
            return Err(bad(format!("the header of `{}` cannot be row {number}, which is empty", settings.entry.name))
                .at(near.span, format!("this is row {}", near.number))
                .help("empty rows count, as in a spreadsheet"));
        }
        None => below_titles(&rows[..rows.len().min(SAMPLE_ROWS)]),
    };
    if place > 0 && place + 1 == rows.len() && rows[place - 1].reach() == 1 && !rows[place].follows_gap {
        let advice = settings.entry.advice(&format!("header = {}", rows[place].number));
        return Err(bad("this file has two rows that may be its header")
            .at(rows[place - 1].span, "the header, or a title?")
            .at(rows[place].span, "one cell of data, or a header with no rows?")
            .help(format!("if it is one cell, put it in quotes; if it is the header, {advice}")));
    }
    notes.extend(left_out(Code::TitleSkipped, "above the header", &Vec::from_iter(&rows[..place])));
    Ok(Some(place))
}

/// The index of the first row after any titles. A title is narrower than the data, or is one row of words with an empty
/// row under it.
fn below_titles(rows: &[Row]) -> usize {
    let heads = |place: usize| heads_values(&rows[place], &rows[place + 1..]);
    // Leading rows of one cell are left out of the estimate of the width, if a clear header follows them.
    let titles = rows.iter().position(|row| row.reach() > 1).filter(|first| *first > 0 && heads(*first)).unwrap_or(0);
    let (reach, _) = commonest(rows[titles..].iter().map(Row::reach));
    let has_columns =
        commonest(rows[titles..].iter().map(Row::width)).0 > 1 && rows.iter().any(|row| row.filled().count() > 1);
    // A table with labels down its side leaves its corner empty.
    let is_wide =
        |row: &Row| row.reach() >= reach && (!has_columns || row.filled().count() > 1 || row.text(0).is_empty());

    let first = rows.iter().position(is_wide).unwrap_or(0);
    let below = &rows[first + 1..];
    if stands_apart(&rows[first], below) && (heads(first + 1) || !has_columns || is_caption(&rows[first])) {
        return first + 1 + below.iter().position(is_wide).unwrap_or(0);
    }
    // A header whose last columns have no names is narrow like a title, but data follows it at once.
    let is_narrow_header = |row: &Row| {
        let is_over_data = !is_caption(row) || rows[first].filled().any(is_value);
        row.filled().count() > 1 && !rows[first].follows_gap && is_over_data
    };
    rows[..first].iter().position(is_narrow_header).filter(|_| !heads(first)).unwrap_or(first)
}

/// Whether `row` holds only words, and an empty row separates it from another that could be the header.
fn stands_apart(row: &Row, below: &[Row]) -> bool {
    let [next, rest @ ..] = below else { return false };
    let is_spaced_throughout = rest.iter().all(|row| row.follows_gap);
    let could_be_header = !next.filled().any(is_value) && !(0..next.reach()).any(|at| comes_again(next, rest, at));
    next.follows_gap
        && !row.filled().any(is_value)
        && could_be_header
        && (!is_spaced_throughout || heads_values(next, rest))
}

/// Whether a row has a cell such as `Customer:` or `March 2026`.
fn is_caption(row: &Row) -> bool {
    let is_figure = |word: &str| word.len() > 1 && word.starts_with(|c: char| c.is_ascii_digit());
    row.filled().any(|cell| cell.ends_with(':') || cell.split(' ').any(is_figure))
}

fn holds_only(rows: &[Row], column: usize, is_of_kind: impl Fn(&str) -> bool) -> bool {
    let mut cells = rows.iter().map(|row| row.text(column)).filter(|cell| !cell.is_empty()).peekable();
    cells.peek().is_some() && cells.all(is_of_kind)
}

/// The columns in which `row` has a word with nothing but values below it. Empty if `row` itself holds a value.
fn headed_columns<'r>(row: &'r Row, below: &'r [Row]) -> impl Iterator<Item = usize> {
    let reach = if row.filled().any(is_value) { 0 } else { row.reach() };
    (0..reach).filter(|column| row.text(*column).contains(char::is_alphabetic) && holds_only(below, *column, is_value))
}

fn heads_values(row: &Row, below: &[Row]) -> bool {
    headed_columns(row, below).next().is_some()
}

fn comes_again(row: &Row, below: &[Row], column: usize) -> bool {
    let word = row.text(column);
    // A column of ticks may be filled with its own name, or else left empty.
    let is_ticked = || holds_only(below, column, |cell| cell == word) && below.iter().any(|row| !row.is_filled(column));
    !word.is_empty() && !is_value(word) && below.iter().any(|row| row.text(column) == word) && !is_ticked()
}

/// Fails if the header may be data, or a row of the data may be a header.
pub fn check(header: &Row, body: &[Row], settings: &Settings) -> Result<()> {
    let as_found = settings.entry.advice(&format!("header = {}", header.number));
    let sample = &body[..body.len().min(SAMPLE_ROWS)];
    if looks_like_data(header, sample) {
        return Err(bad("the header of this file looks like data")
            .at(header.span, "the names of the columns, or the first row?")
            .help(format!("if these are names, {as_found}; if not, add a header, or say `header = false`")));
    }
    if let Some(other) = other_header(header, body, settings) {
        return Err(bad("this file has two rows that may be its header")
            .at(header.span, "the header, or a title?")
            .at(other.span, "data, or a header?")
            .help(format!(
                "if the first is the header and the second is data, {as_found}; `header = {}` takes the second, and \
                 `skip = [{:?}]` leaves it out",
                other.number,
                other.label()
            )));
    }
    Ok(())
}

/// A row of the body that may be a header: the real one under a title as wide as the data, a row of units, or the
/// header of a second table.
fn other_header<'r>(header: &Row, body: &'r [Row], settings: &Settings) -> Option<&'r Row> {
    let below = |place: usize| &body[place + 1..body.len().min(place + SAMPLE_ROWS)];
    let is_ruled =
        |row: &Row| row.filled().all(|cell| cell.contains(['-', '=']) && !cell.contains(char::is_alphanumeric));
    if stands_apart(header, &body[..body.len().min(SAMPLE_ROWS)]) || body.first().is_some_and(is_ruled) {
        return body.first();
    }
    let names = FxHashSet::from_iter(header.filled());
    // The header may come again with its columns in another order.
    let is_name = |cell: &str| names.contains(cell) && !is_value(cell);
    let has_colons = header.filled().any(|cell| cell.ends_with(':'));
    let is_header = |&place: &usize| {
        let row = &body[place];
        if header.reach() > 1 && row.filled().count() == header.filled().count() && row.filled().all(is_name) {
            return true;
        }
        if place > 0 && (!row.follows_gap || settings.skip.is_some()) {
            return false;
        }
        // A first row of data may have an `n/a` where the others have a number, but hardly two different ones.
        let mut words = headed_columns(row, below(place)).map(|at| row.text(at)).filter(|it| !settings.is_empty(it));
        match words.next() {
            Some(word) => row.follows_gap || row.text(0).is_empty() || is_caption(header) || words.any(|it| it != word),
            None => row.follows_gap && has_colons && !row.filled().any(is_value),
        }
    };
    (0..body.len()).find(is_header).map(|place| &body[place])
}

/// Whether a cell of the header resembles its column: a date over dates, a word that recurs below, or a number that is
/// not a label.
fn looks_like_data(header: &Row, body: &[Row]) -> bool {
    let is_like_its_column = |column: usize| {
        let name = header.text(column);
        comes_again(header, body, column)
            || Moment::is_spelled_by(name) && holds_only(body, column, Moment::is_spelled_by)
    };
    (0..header.reach()).any(is_like_its_column) || !are_numbers_labels(header, body)
}

/// Whether any numbers in the header are column labels. Labels are integers, and not the whole row. They are years, or
/// count up evenly, or repeat those down the side, or follow an empty corner.
fn are_numbers_labels(header: &Row, body: &[Row]) -> bool {
    let numbers: Vec<Rational> = header.filled().filter_map(number).collect();
    if numbers.len() == header.reach() || !numbers.iter().all(Rational::is_integer) {
        return false;
    }
    let labels: Vec<i128> = numbers.iter().map(Rational::to_integer).collect();
    let steps: Vec<i128> = labels.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let counts_up = match *steps {
        [] => labels.iter().all(|label| *label == 1),
        [step] => step == 1,
        [step, ..] => step > 0 && steps.iter().all(|other| *other == step),
    };
    let is_down_the_side =
        || labels.len() > 1 && numbers.iter().zip(body).all(|(label, row)| number(row.text(0)) == Some(*label));
    counts_up || header.text(0).is_empty() || labels.iter().all(|label| YEARS.contains(label)) || is_down_the_side()
}
