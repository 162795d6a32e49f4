//! Whether a row is the total of those above it.

use super::rows::{Row, is_value};
use crate::base::decimal::{self, Rational};
use crate::base::moment::{Moment, Order};
use crate::read::document::figures::{self, Mark};

const WORDS_FOR_A_TOTAL: [&str; 24] = [
    "total",
    "totals",
    "subtotal",
    "subtotals",
    "sum",
    "summe",
    "gesamt",
    "gesamtsumme",
    "zwischensumme",
    "insgesamt",
    "somme",
    "totale",
    "totaal",
    "totalt",
    "razem",
    "celkem",
    "yhteensä",
    "итого",
    "合計",
    "合计",
    "总计",
    "小計",
    "합계",
    "소계",
];
/// Words that may qualify a total, as in `Grand total` and `Sous-total`.
const QUALIFIERS: [&str; 5] = ["grand", "sub", "sous", "général", "general"];
/// Words that may mean a total, but are also names of people and things.
const NAMES_AND_TOTALS: [&str; 5] = ["suma", "summa", "soma", "balance", "saldo"];
const WORDS_FOR_AN_EXTREME: [&str; 5] = ["min", "max", "minimum", "maximum", "count"];
const WORDS_FOR_AN_AVERAGE: [&str; 8] =
    ["average", "avg", "mean", "median", "durchschnitt", "mittelwert", "moyenne", "promedio"];

const MARKS: [Mark; 2] = [Mark::Point, Mark::Comma];

pub enum Verdict {
    Data,
    Total,
    Doubtful,
}

/// What a cell says of its row.
#[derive(Clone, Copy, PartialEq)]
enum Label {
    Plain,
    /// A word for a total that may be a name.
    Name,
    /// A word for the least or the greatest, which may be a name too.
    Extreme,
    /// A word for an average.
    Average,
    /// Words for a total among others, as in `Total due` or `Total Recall`.
    Phrase,
    Total,
}

impl Label {
    fn of(cell: &str) -> Label {
        let cell = cell.to_lowercase();
        let words = cell.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let words: Vec<&str> = words.filter(|word| !QUALIFIERS.contains(word)).collect();
        let is_total = |word: &&str| WORDS_FOR_A_TOTAL.contains(word);
        match *words {
            [_, ..] if words.iter().all(is_total) => Label::Total,
            // "sum" counts only as the first word, since "Dim sum" is not a total.
            ["sum", ..] => Label::Phrase,
            _ if words.iter().any(|word| *word != "sum" && is_total(word)) => Label::Phrase,
            [word] if WORDS_FOR_AN_AVERAGE.contains(&word) => Label::Average,
            [word] if WORDS_FOR_AN_EXTREME.contains(&word) => Label::Extreme,
            [word, ..] if NAMES_AND_TOTALS.contains(&word) => Label::Name,
            _ => Label::Plain,
        }
    }
}

/// What a cell adds to its column: a number, or a length of time.
fn amount(cell: &str, mark: Mark) -> Option<Rational> {
    let time = || Moment::read(cell, Order::Ymd).filter(|moment| moment.date.is_none());
    figures::read(cell, mark).or_else(|| Some(i128::from(cell.contains(':').then(time)??.clock.as_secs()).into()))
}

fn is_amount(cell: &str) -> bool {
    MARKS.iter().any(|mark| amount(cell, *mark).is_some())
}

/// Whether a row at the top, such as `Total spend`, adds up those below it.
pub fn is_total_of<'r>(row: &Row, below: impl Iterator<Item = &'r Row>) -> bool {
    let mut sums = Stretch::default();
    matches!(Label::of(row.label()), Label::Phrase | Label::Name) && {
        sums.catch_up(&Vec::from_iter(below));
        sums.terms_added(row).any(|terms| terms > Some(1))
    }
}

/// Running sums of the data, for each column and under each decimal mark.
#[derive(Default)]
pub struct Sums {
    all: Stretch,
    since_last_total: Stretch,
}

#[derive(Default)]
struct Stretch {
    /// For each column and each of `MARKS`: the sum, and how many non-zero numbers went into it.
    columns: Vec<[(Rational, usize); 2]>,
    /// The rows of the data that have been added up.
    rows: std::ops::Range<usize>,
}

impl Stretch {
    fn catch_up(&mut self, data: &[&Row]) {
        for row in &data[self.rows.end..] {
            self.columns.resize(self.columns.len().max(row.width()), Default::default());
            for (column, sums) in self.columns.iter_mut().enumerate().take(row.width()) {
                for ((sum, terms), mark) in sums.iter_mut().zip(MARKS) {
                    let number = amount(row.text(column), mark).unwrap_or_default();
                    *sum = decimal::add(sum, &number).unwrap_or_default();
                    *terms += usize::from(number != Rational::default());
                }
            }
        }
        self.rows.end = data.len();
    }

    /// For each amount in the row: if it equals its column's sum, how many non-zero numbers that sum has.
    fn terms_added(&self, row: &Row) -> impl Iterator<Item = Option<usize>> {
        (0..row.reach()).filter(|column| is_amount(row.text(*column))).map(|column| {
            let mut sums = self.columns.get(column)?.iter().zip(MARKS);
            sums.find(|((sum, _), mark)| amount(row.text(column), *mark) == Some(*sum)).map(|(sum, _)| sum.1)
        })
    }
}

impl Sums {
    /// Classifies a row. `data` has the rows of data above it, and `ends_block` says that an empty row or the end of
    /// the sheet follows it.
    pub fn judge(&mut self, row: &Row, data: &[&Row], ends_block: bool) -> Verdict {
        let words = row.filled().filter(|cell| !is_value(cell));
        let label = words.clone().next().map_or(Label::Plain, Label::of);
        let is_sparse = data.first().is_some_and(|first| row.filled().count() < first.filled().count());
        // A formula is evidence only if the first row has none, since a running total has one in every row.
        let has_formula = row.sums_a_column && data.first().is_some_and(|first| !first.sums_a_column);
        if label == Label::Plain && !has_formula && !ends_block && !is_sparse {
            return Verdict::Data;
        }
        self.all.catch_up(data);
        self.since_last_total.catch_up(data);
        let stretches = [&self.all, &self.since_last_total];
        // The evidence from arithmetic: the most non-zero numbers that a cell of this row is the sum of. `by_all`
        // requires every amount in the row to be its column's sum, and `by_any` only one.
        let all_add = |stretch: &Stretch| stretch.terms_added(row).collect::<Option<Vec<_>>>()?.into_iter().max();
        let by_all = stretches.iter().filter(|it| it.rows.len() > 1).filter_map(|it| all_add(it)).max();
        let by_any = stretches.iter().flat_map(|it| it.terms_added(row)).flatten().max().unwrap_or(0);

        let texts = row.filled().filter(|cell| !is_amount(cell)).count();
        if label == Label::Total && texts == 1 && by_all.is_some() {
            self.since_last_total = Stretch { columns: Vec::new(), rows: data.len()..data.len() };
            return Verdict::Total;
        }
        let starts_with_value = is_value(row.text(0));
        let is_doubtful = match label {
            // After a value in the first column, the word "Total" may be an ordinary entry.
            Label::Total => !starts_with_value || by_any > 0 || ends_block,
            Label::Phrase => by_any > 0 || is_sparse && !starts_with_value || ends_block && texts == 1,
            Label::Average => texts == 1 && !starts_with_value && (is_sparse || row.follows_gap || ends_block),
            Label::Extreme => texts == 1 && row.follows_gap && data.iter().skip(1).all(|row| !row.follows_gap),
            Label::Name => by_all.is_some() || by_any > 1 && (is_sparse || ends_block),
            Label::Plain if starts_with_value => {
                row.follows_gap && ends_block && by_all > Some(1) && !data.last().is_some_and(|it| it.follows_gap)
            }
            // Two small numbers add up to a third too often for that alone to mean anything.
            Label::Plain => {
                let lacks_label = !row.is_filled(0) && data.first().is_some_and(|first| first.is_filled(0));
                let looks_apart = lacks_label || row.follows_gap && is_sparse;
                ends_block && (by_all > Some(2) || looks_apart && by_any > 1 || is_sparse && by_any > 2)
                    || lacks_label && words.count() == 0 && by_all > Some(1)
            }
        };
        if !is_doubtful && !has_formula {
            return Verdict::Data;
        }
        self.since_last_total = Stretch { columns: Vec::new(), rows: data.len()..data.len() };
        Verdict::Doubtful
    }
}
