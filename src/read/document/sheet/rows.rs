//! The rows and cells of a sheet, before anything is known of what they mean.

use super::bad;
use crate::base::diagnostic::Result;
use crate::base::moment::Moment;
use crate::base::source::Span;
use crate::base::text::folded;
use crate::read::document::figures::number;
use rustc_hash::FxHashMap;

pub struct Row {
    pub span: Span,
    /// The row's number as a spreadsheet shows it, from 1.
    pub number: usize,
    /// Whether there is an empty row above it.
    pub follows_gap: bool,
    /// Whether it spans several lines of the file, each of which would pass for a row.
    pub(super) may_hold_rows: bool,
    /// Whether its only filled cell is merged across several columns, like a heading.
    pub(super) is_banner: bool,
    /// Whether it has a formula that adds up cells of one column.
    pub sums_a_column: bool,
    pub(super) cells: Vec<Cell>,
}

#[derive(Clone)]
pub struct Cell {
    /// The text, without surrounding white space.
    pub text: String,
    pub span: Span,
    pub stored: Stored,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stored {
    Text,
    /// The workbook stores the cell as a number, so its text has a point as the decimal mark, whatever the locale.
    Number(Option<Unit>),
    Flawed(Flaw),
}

/// What the format of a workbook's cell shows beside its number.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Percent,
    /// The currencies of a sheet are numbered as they are met.
    Currency(u16),
}

/// Why a cell has no sure value.
#[derive(Clone, Copy, PartialEq)]
pub enum Flaw {
    Error,
    NoResult,
    Uncalculated,
    MergedNumber,
}

impl Flaw {
    /// The message and the help.
    pub fn explain(self, cell: &str) -> (String, &'static str) {
        const RECALCULATE: &str = "open the workbook in a spreadsheet, recalculate it, and save it";
        match self {
            Flaw::Error => (format!("this cell holds the error `{cell}`"), "mend the formula, or empty the cell"),
            Flaw::NoResult => ("this cell holds a formula with no saved result".into(), RECALCULATE),
            Flaw::Uncalculated => ("this cell holds a formula that has not been calculated".into(), RECALCULATE),
            Flaw::MergedNumber => (
                format!("the number {cell} stands in merged cells, so it may be meant once or for each of them"),
                "unmerge the cells, and fill in each",
            ),
        }
    }
}

impl Cell {
    pub fn empty(span: Span) -> Cell {
        Cell { text: String::new(), span, stored: Stored::Text }
    }

    pub fn is_filled(&self) -> bool {
        !self.text.is_empty() || self.stored != Stored::Text
    }
}

/// A *value* is a number, a date or a time. Any other cell is a *word*.
pub fn is_value(cell: &str) -> bool {
    number(cell).is_some() || Moment::is_spelled_by(cell)
}

impl Row {
    pub fn new(span: Span, number: usize, follows_gap: bool, cells: Vec<Cell>) -> Row {
        Row { span, number, follows_gap, may_hold_rows: false, is_banner: false, sums_a_column: false, cells }
    }

    /// A row that stops short has empty cells at its end.
    pub fn cell(&self, column: usize) -> (&str, Span) {
        self.cells.get(column).map_or(("", self.span), |cell| (&cell.text, cell.span))
    }

    pub fn text(&self, column: usize) -> &str {
        self.cell(column).0
    }

    pub fn is_filled(&self, column: usize) -> bool {
        self.cells.get(column).is_some_and(Cell::is_filled)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells.iter().filter(|cell| cell.is_filled()).map(|cell| cell.text.as_str())
    }

    /// The first cell that is filled.
    pub fn label(&self) -> &str {
        self.filled().next().unwrap_or_default()
    }

    /// The number of cells, empty ones included.
    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// The number of cells up to the last one that is filled.
    pub fn reach(&self) -> usize {
        self.cells.iter().rposition(Cell::is_filled).map_or(0, |last| last + 1)
    }

    /// Whether it has the same cells as `other`. They are compared folded, which ignores letter case and also the
    /// byte-order mark that a concatenated file brings along.
    pub fn repeats(&self, other: &Row) -> bool {
        let is_same = |column| folded(self.text(column)) == folded(other.text(column));
        self.reach() == other.reach() && (0..self.reach()).all(is_same)
    }

    /// Fails if any cell is flawed. For rows whose cells will all be read, such as the header.
    pub fn check_flaws(&self) -> Result<()> {
        for cell in &self.cells {
            if let Stored::Flawed(flaw) = cell.stored {
                let (message, help) = flaw.explain(&cell.text);
                return Err(bad(message).at(cell.span, "this cell").help(help));
            }
        }
        Ok(())
    }
}

/// The commonest of some sizes, the larger on a tie, and how often it occurs.
pub fn commonest(sizes: impl Iterator<Item = usize>) -> (usize, usize) {
    let mut tally = FxHashMap::default();
    for size in sizes {
        *tally.entry(size).or_insert(0) += 1;
    }
    tally.into_iter().max_by_key(|&(size, times)| (times, size)).unwrap_or_default()
}
