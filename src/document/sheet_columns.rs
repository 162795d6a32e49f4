//! Decides what each column of a CSV file holds.

use super::data::{Data, Shape};
use super::figures::{self, Mark};
use super::sheet::Row;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::source::{Span, Text};

enum Holds<'r> {
    Numbers(Option<Mark>),
    /// Numbers whose value depends on the decimal mark, such as this one.
    Either(&'r str, Span),
    Truths,
    /// With the cell that spoils a column of numbers, if it is one.
    Texts(Option<Text>),
}

/// The cells of each of `columns`.
pub fn read_columns(rows: &[Row], columns: &[(usize, Text)], commas_separate: bool) -> Result<Vec<Vec<Data>>> {
    let marks: &[Mark] = if commas_separate { &[Mark::Point] } else { &[Mark::Point, Mark::Comma] };
    let kinds: Vec<Holds<'_>> = columns.iter().map(|(column, _)| classify(rows, *column, marks)).collect();
    let shown = |mark: &&Mark| kinds.iter().any(|kind| matches!(kind, Holds::Numbers(Some(used)) if used == *mark));
    let file_marks: Vec<Mark> = marks.iter().filter(shown).copied().collect();
    let read = |((column, name), kind): (&(usize, Text), &Holds<'_>)| {
        let mark = match (kind, file_marks.as_slice()) {
            (Holds::Either(..), [only]) => *only,
            (Holds::Either(cell, span), _) => return Err(ambiguous(name, cell, *span)),
            (Holds::Numbers(Some(mark)), _) => *mark,
            _ => Mark::Point,
        };
        Ok(rows.iter().map(|row| read_cell(row.cell(*column), kind, mark)).collect())
    };
    columns.iter().zip(&kinds).map(read).collect()
}

fn ambiguous(column: &str, cell: &str, span: Span) -> Diagnostic {
    Diagnostic::new(Code::BadData, format!("column '{column}' can be read two ways: `{cell}` is ambiguous"))
        .at(span, "a decimal, or a number in the thousands?")
        .help("save the numbers without a thousands separator, or write one decimal with four places")
}

fn truth(cell: &str) -> Option<bool> {
    cell.to_ascii_lowercase().parse().ok()
}

fn classify<'r>(rows: &'r [Row], column: usize, marks: &[Mark]) -> Holds<'r> {
    let filled = || rows.iter().map(move |row| row.cell(column)).filter(|(cell, _)| !cell.is_empty());
    let fits = |mark: &&Mark| filled().all(|(cell, _)| figures::read(cell, **mark).is_some());
    match marks.iter().filter(fits).collect::<Vec<_>>().as_slice() {
        [only] => Holds::Numbers(Some(**only)),
        [_, _] => filled()
            .find(|(cell, _)| figures::read(cell, Mark::Point) != figures::read(cell, Mark::Comma))
            .map_or(Holds::Numbers(None), |(cell, span)| Holds::Either(cell, span)),
        _ if filled().all(|(cell, _)| truth(cell).is_some()) => Holds::Truths,
        _ => {
            let misfits = |mark: Mark| filled().filter(move |(cell, _)| figures::read(cell, mark).is_none());
            let best = marks.iter().copied().min_by_key(|mark| misfits(*mark).count()).unwrap_or(Mark::Point);
            let has_numbers = misfits(best).count() < filled().count();
            Holds::Texts(misfits(best).next().filter(|_| has_numbers).map(|(cell, span)| Text::new(cell, Some(span))))
        }
    }
}

fn read_cell((cell, span): (&str, Span), kind: &Holds<'_>, mark: Mark) -> Data {
    let shape = match kind {
        Holds::Numbers(_) | Holds::Either(..) => figures::read(cell, mark).map(Shape::Number),
        Holds::Truths => truth(cell).map(Shape::Truth),
        Holds::Texts(culprit) => Some(Shape::Text(Text::blaming(cell, Some(span), culprit.clone()))),
    };
    shape.unwrap_or_else(|| Shape::Text(Text::new("", Some(span)))).at(span)
}
