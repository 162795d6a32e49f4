//! Decides what each column of a sheet holds. What a column leaves open, the decimal mark or whether the day comes
//! first, is settled by the other columns. A cell that is still open after that is *in doubt*, which is an error only
//! where the puzzle reads it.

use super::rows::{Cell, Flaw, Row, Stored, Unit};
use super::{Saved, texts};
use crate::base::decimal::{self, Rational};
use crate::base::moment::{Moment, Order, Orders, SERIAL_DAYS};
use crate::base::text::{Column, Doubt, Text};
use crate::read::document::data::{Data, Shape};
use crate::read::document::figures::{self, Mark};
use crate::read::document::file_entry::Settings;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

const DITTO_MARKS: [&str; 9] = ["\"", "\"\"", "''", "〃", "„", "“", "”", "-\"-", "ditto"];

enum Holds {
    /// Numbers, with the decimal mark if the column reveals it.
    Numbers(Option<Mark>),
    /// Numbers that can be read under either decimal mark, and whose values depend on which it is.
    Either,
    Truths,
    Moments(Orders),
    Texts,
}

/// One column, with the cells that say something of its kind.
struct Sample<'r> {
    name: &'r str,
    cells: Vec<&'r Cell>,
    settings: &'r Settings,
}

/// Reads the cells of each of `columns`, which are given by index and name.
pub fn read(rows: &[Row], columns: &[(usize, Text)], saved: Saved, settings: &Settings) -> Vec<Vec<Data>> {
    let samples = Vec::from_iter(columns.iter().map(|(column, name)| {
        let is_telling = |cell: &&Cell| cell.is_filled() && !settings.is_empty(&cell.text) && flaw(cell).is_none();
        let cells = rows.iter().filter_map(|row| row.cells.get(*column)).filter(is_telling).collect();
        Sample { name, cells, settings }
    }));
    let kinds = Vec::from_iter(samples.iter().map(Sample::classify));
    let (sheets_mark, sheets_order) = (shown_mark(&samples, &kinds, saved), shown_order(&kinds));

    // Cells such as `1,2` may be lists or decimals. They do not settle the sheet's mark, but they do rule out assuming
    // a point.
    let has_commas = kinds.iter().any(|kind| matches!(kind, Holds::Numbers(Some(Mark::Comma))));
    let prefers_points = saved != Saved::WithOtherSeparator && (sheets_mark.is_some() || !has_commas);

    let mut read = Vec::new();
    for (((column, name), sample), kind) in columns.iter().zip(&samples).zip(kinds) {
        let reader = sample.reader(sample.settle(kind, sheets_mark, sheets_order, prefers_points));
        let is_exact = settings.is_text(name);
        let read_cell = |row: &Row| {
            let missing = Cell::empty(row.span);
            let cell = row.cells.get(*column).unwrap_or(&missing);
            let shape = match flaw(cell) {
                _ if settings.is_empty(&cell.text) && !cell.text.is_empty() => reader.text("", cell),
                Some((message, help)) if !is_exact || cell.stored != Stored::Text => in_doubt(cell, message, help),
                _ => reader.read(cell),
            };
            shape.at(cell.span)
        };
        read.push(rows.iter().map(read_cell).collect());
    }
    read
}

/// The message and the help for a cell that has no value, whatever its column holds.
fn flaw(cell: &Cell) -> Option<(String, &'static str)> {
    match cell.stored {
        Stored::Flawed(flaw) => Some(flaw.explain(&cell.text)),
        _ if texts::formula_error(&cell.text) => Some(Flaw::Error.explain(&cell.text)),
        _ if DITTO_MARKS.iter().any(|mark| cell.text.eq_ignore_ascii_case(mark)) => {
            Some((format!("`{}` may stand for the cell above it", cell.text), "write the value out"))
        }
        _ => None,
    }
}

fn in_doubt(cell: &Cell, message: String, help: impl Into<String>) -> Shape {
    Shape::InDoubt(Box::new(Doubt { cell: Text::new(&cell.text, Some(cell.span)), message, help: help.into() }))
}

fn number(cell: &Cell, mark: Mark) -> Option<Rational> {
    if matches!(cell.stored, Stored::Number(_)) { decimal::parse(&cell.text) } else { figures::read(&cell.text, mark) }
}

fn depends_on_mark(cell: &Cell) -> bool {
    cell.text.contains(['.', ',']) && number(cell, Mark::Point) != number(cell, Mark::Comma)
}

fn truth(cell: &str) -> Option<bool> {
    cell.to_ascii_lowercase().parse().ok()
}

fn may_be_serial_date(cell: &Cell) -> bool {
    number(cell, Mark::Point).is_some_and(|number| SERIAL_DAYS.contains(&number.to_integer()))
}

/// The decimal mark that the sheet's columns agree on.
fn shown_mark(samples: &[Sample<'_>], kinds: &[Holds], saved: Saved) -> Option<Mark> {
    let showing = |mark| {
        let shows = move |(_, kind): &(&Sample<'_>, &Holds)| matches!(kind, Holds::Numbers(Some(it)) if *it == mark);
        samples.iter().zip(kinds).filter(shows).map(|(sample, _)| sample)
    };
    match (showing(Mark::Point).next(), showing(Mark::Comma).next()) {
        (Some(_), None) => Some(Mark::Point),
        (None, Some(_)) if saved == Saved::WithOtherSeparator => Some(Mark::Comma),
        (None, Some(_)) if saved == Saved::WithCommas => {
            showing(Mark::Comma).any(|sample| !sample.may_hold_lists()).then_some(Mark::Comma)
        }
        (_, Some(_)) if saved != Saved::WithOtherSeparator => Some(Mark::Point),
        _ => None,
    }
}

/// The order of dates that the sheet's columns agree on.
fn shown_order(kinds: &[Holds]) -> Option<Order> {
    let mut shown = kinds.iter().filter_map(|kind| match kind {
        Holds::Moments(orders) if orders.len() == 1 => Some(orders[0]),
        _ => None,
    });
    shown.next().filter(|first| shown.all(|other| other == *first))
}

impl Sample<'_> {
    fn misfits(&self, mark: Mark) -> usize {
        let is_barred = self.settings.decimal.is_some_and(|said| said != mark);
        self.cells.iter().filter(|cell| is_barred || number(cell, mark).is_none()).count()
    }

    /// Whether some cell, such as `1,2`, could be a list as well as a decimal.
    fn may_hold_lists(&self) -> bool {
        self.cells.iter().any(|cell| cell.text.rsplit_once(',').is_some_and(|(_, last)| last.len() == 1))
    }

    fn classify(&self) -> Holds {
        if self.settings.is_text(self.name) {
            return Holds::Texts;
        }
        match (self.misfits(Mark::Point), self.misfits(Mark::Comma)) {
            (0, 0) if self.cells.iter().any(|cell| depends_on_mark(cell)) => Holds::Either,
            (0, 0) => Holds::Numbers(None),
            (0, _) => Holds::Numbers(Some(Mark::Point)),
            (_, 0) => Holds::Numbers(Some(Mark::Comma)),
            _ if self.cells.iter().all(|cell| truth(&cell.text).is_some()) => Holds::Truths,
            _ => {
                let cells = self.cells.iter().filter(|cell| !may_be_serial_date(cell));
                let orders = texts::orders_of(&Vec::from_iter(cells.map(|cell| &*cell.text)), self.settings);
                orders.map_or(Holds::Texts, Holds::Moments)
            }
        }
    }

    /// Takes from the rest of the sheet what the column leaves open.
    fn settle(&self, kind: Holds, mark: Option<Mark>, order: Option<Order>, prefers_points: bool) -> Holds {
        match kind {
            Holds::Either if mark.is_some() => Holds::Numbers(mark),
            Holds::Either if prefers_points && !self.may_group_with_points() => Holds::Numbers(Some(Mark::Point)),
            // If the sheet has decimal points and commas as separators, `1,2` is a list.
            Holds::Numbers(Some(Mark::Comma))
                if prefers_points && mark == Some(Mark::Point) && self.settings.decimal.is_none() =>
            {
                Holds::Texts
            }
            Holds::Moments(orders) if let Some(order) = order.filter(|order| self.fits(*order, &orders)) => {
                Holds::Moments([order].into_iter().collect())
            }
            kind => kind,
        }
    }

    /// Whether points may group thousands here. Beside whole numbers or a currency sign, `2.100` may well mean 2100.
    fn may_group_with_points(&self) -> bool {
        let is_hint = |cell: &&Cell| !depends_on_mark(cell) || figures::currency(&cell.text).is_some();
        self.cells.iter().any(|cell| depends_on_mark(cell) && cell.text.contains('.')) && self.cells.iter().any(is_hint)
    }

    /// Whether `order` settles the choice among `orders`: it is one of them, and reads every date that any of them can.
    fn fits(&self, order: Order, orders: &Orders) -> bool {
        let reads = |cell: &Cell, order: Order| Moment::read(&cell.text, order).is_some();
        let is_lost = |cell: &&Cell| !reads(cell, order) && orders.iter().any(|other| reads(cell, *other));
        orders.len() > 1 && orders.contains(&order) && !self.cells.iter().any(is_lost)
    }

    fn reader(&self, kind: Holds) -> CellReader {
        let is_text = matches!(kind, Holds::Texts | Holds::Moments(_));
        let texts = self.cells.iter().filter(|_| is_text).map(|cell| (&*cell.text, Some(cell.span)));
        let mut column = texts::column(self.name, &Vec::from_iter(texts), self.settings);
        let (mut twins, mut mixed_units) = Default::default();
        match &kind {
            Holds::Moments(orders) => column.orders = orders.clone(),
            Holds::Texts if !column.is_exact => column.culprit = self.culprit(),
            Holds::Numbers(mark) => {
                twins = self.twins(mark.unwrap_or(Mark::Point));
                mixed_units = self.mixed_units();
            }
            _ => {}
        }
        CellReader { kind, column: Arc::new(column), twins, mixed_units }
    }

    /// The first cell that is not a number, provided that some other cell is one.
    fn culprit(&self) -> Option<Text> {
        let mark = if self.misfits(Mark::Comma) < self.misfits(Mark::Point) { Mark::Comma } else { Mark::Point };
        let is_number = |cell: &&&Cell| number(cell, mark).is_some();
        self.cells.iter().find(is_number)?;
        self.cells.iter().find(|cell| !is_number(cell)).map(|cell| Text::new(&cell.text, Some(cell.span)))
    }

    /// The fractions that are spelled in two ways, as the codes `1.1` and `1.10` are.
    fn twins(&self, mark: Mark) -> FxHashSet<Rational> {
        let mut spellings = FxHashMap::default();
        let may_be_code = |cell: &&&Cell| cell.text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
        let fractions =
            self.cells.iter().filter(may_be_code).filter_map(|cell| Some((number(cell, mark)?, &cell.text)));
        let fractions = fractions.filter(|(number, _)| !number.is_integer());
        fractions.filter(|(number, text)| spellings.entry(*number).or_insert(*text) != text).map(|it| it.0).collect()
    }

    /// Names two cells in different units: a percentage and a plain number, or two currencies. Zeros are ignored, since
    /// they need no unit.
    fn mixed_units(&self) -> Option<String> {
        let amounts = self.cells.iter().copied().filter(|cell| cell.text.contains(|c| ('1'..='9').contains(&c)));
        let unit = |cell: &Cell| if let Stored::Number(unit) = cell.stored { unit } else { None };
        let is_percentage = |cell: &Cell| cell.text.ends_with('%') || unit(cell) == Some(Unit::Percent);
        let named = |cell: &Cell| match unit(cell) {
            Some(Unit::Percent) => "a percentage".into(),
            _ => format!("`{}`", cell.text),
        };
        let percentage =
            amounts.clone().find(|it| is_percentage(it)).zip(amounts.clone().find(|it| !is_percentage(it)));
        if let Some((a, b)) = percentage.or_else(|| two_that_differ(amounts.clone(), |it| figures::currency(&it.text)))
        {
            return Some(format!("{} and {}", named(a), named(b)));
        }
        let (a, b) = two_that_differ(amounts, unit)?;
        Some(format!("the currency formats of {} and {}", named(a), named(b)))
    }
}

/// The first cell that has a unit, and the first with another.
fn two_that_differ<'c, U: PartialEq>(
    cells: impl Iterator<Item = &'c Cell>,
    unit: impl Fn(&Cell) -> Option<U>,
) -> Option<(&'c Cell, &'c Cell)> {
    let mut with_units = cells.filter_map(|cell| Some((cell, unit(cell)?)));
    let (first, own) = with_units.next()?;
    Some((first, with_units.find(|(_, other)| *other != own)?.0))
}

/// Reads the cells of a column whose kind is known.
struct CellReader {
    kind: Holds,
    column: Arc<Column>,
    twins: FxHashSet<Rational>,
    mixed_units: Option<String>,
}

impl CellReader {
    fn text(&self, text: &str, cell: &Cell) -> Shape {
        Shape::Text(Text::cell(text, Some(cell.span), Some(&self.column)))
    }

    fn read(&self, cell: &Cell) -> Shape {
        let (written, name) = (&*cell.text, &self.column.name);
        match self.kind {
            _ if written.is_empty() || self.column.is_exact => self.text(written, cell),
            Holds::Either if depends_on_mark(cell) => {
                let message = format!("`{written}` in column '{name}' may be a decimal, or a number in the thousands");
                in_doubt(cell, message, format!("{}, or `\",\"`", self.column.entry.advice("decimal = \".\"")))
            }
            Holds::Numbers(_) if let Some(example) = &self.mixed_units => {
                let message = format!("column '{name}' mixes units, as in {example}");
                in_doubt(cell, message, "write all of its numbers in one unit")
            }
            Holds::Numbers(_) | Holds::Either => {
                let mark = if let Holds::Numbers(Some(mark)) = self.kind { mark } else { Mark::Point };
                match number(cell, mark) {
                    Some(number) if self.twins.contains(&number) => {
                        Shape::Twin(number, Text::cell(written, Some(cell.span), Some(&self.column)))
                    }
                    Some(number) => Shape::Number(number),
                    None => self.text(written, cell),
                }
            }
            Holds::Truths => truth(written).map_or_else(|| self.text(written, cell), Shape::Truth),
            Holds::Moments(_) if may_be_serial_date(cell) => {
                let message = format!("the number {written} stands among dates, so it has most likely lost its format");
                in_doubt(cell, message, "format the cell as a date in the spreadsheet, and save it again")
            }
            Holds::Moments(_) if written.starts_with("####") => {
                let message = "this cell was saved as a column too narrow shows it".into();
                in_doubt(cell, message, "widen the column, and save it again")
            }
            Holds::Moments(_) if figures::number(written).is_some() => {
                let message = format!("the number {written} stands among dates or times, and may have lost its format");
                in_doubt(cell, message, format!("write it as the others are; or {}", self.column.advice_as_text()))
            }
            Holds::Moments(_) | Holds::Texts => self.text(&texts::evenly_spaced(written), cell),
        }
    }
}
