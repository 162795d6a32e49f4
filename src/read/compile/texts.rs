//! Compares constant texts. A cell of a sheet matches its other spellings, and a date stands for its moment. It is an
//! error if the outcome depends on how a cell is read. If `[allow]` switches that error off, the texts are compared
//! letter by letter.

use super::evaluator::Evaluator;
use crate::base::decimal::{self, Rational};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::moment::{Moment, Order, SERIAL_DAYS, is_calendar_word};
use crate::base::source::SourceId;
use crate::base::text::Text;
use crate::model::Kind;
use crate::read::document::readings;
use std::cmp::Ordering;

const CURRENCY_CODES: [&str; 12] = ["AUD", "CAD", "CHF", "DKK", "EUR", "GBP", "INR", "JPY", "NOK", "SEK", "USD", "kr"];

pub fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

/// The file in which a text is written.
pub fn file_of(text: &Text) -> Option<SourceId> {
    text.origin().map(|origin| origin.source)
}

/// The numbers that a text may spell, with or without leading zeros.
pub fn numbers_in(text: &Text) -> impl Iterator<Item = Rational> {
    let text = Some(text).filter(|text| has_digit(text));
    let padded = text.filter(|text| text.starts_with('0')).and_then(|text| decimal::parse(text));
    text.into_iter().flat_map(|text| readings(text)).chain(padded)
}

/// How two texts compare as moments, under each pair of readings. Two ambiguous dates are read in the same order unless
/// they are cells of different files.
fn outcomes<'t>(a: &'t Text, b: &'t Text) -> impl Iterator<Item = Option<Ordering>> + 't {
    let file = |text: &Text| text.column().and(file_of(text));
    let share_order = is_unsettled(a) && is_unsettled(b) && file(a).zip(file(b)).is_none_or(|(a, b)| a == b);
    a.readings().iter().flat_map(move |(order, own)| {
        let others = b.readings().iter().filter(move |(other, _)| !share_order || other == order);
        others.map(|(_, other)| own.compare(*other))
    })
}

pub fn may_be_one_moment(a: &Text, b: &Text) -> bool {
    outcomes(a, b).any(|outcome| outcome == Some(Ordering::Equal))
}

/// Whether it is a date that can be read two ways.
pub fn is_unsettled(text: &Text) -> bool {
    text.readings().windows(2).any(|pair| pair[0].1 != pair[1].1)
}

/// The help that says how to give the order of an ambiguous date.
pub fn advice_on_order(date: &Text) -> String {
    match date.column() {
        Some(column) => format!("{}, or `\"mdy\"` or `\"ymd\"`", column.entry.advice("dates = \"dmy\"")),
        None => "give the order: `date(t, 'dmy')`, `'mdy'` or `'ymd'`".into(),
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

/// Whether a text looks like a date without a year, such as `Mar 28` or `28/03`.
fn is_partial_date(text: &str) -> bool {
    let is_day_and_month = || {
        let parts = text.trim_end_matches('.').split_once(['/', '.']);
        parts.is_some_and(|(day, month)| [day, month].iter().all(|part| matches!(part.parse(), Ok(1..=31u8))))
    };
    has_digit(text) && (words(text).any(is_calendar_word) || is_day_and_month())
}

/// Whether a text names a weekday or a month, such as `Mon`. A cell counts only if most of its column does too, since
/// `May` can be a person.
fn names_day_or_month(text: &Text) -> bool {
    text.len() < 11
        && text.column().is_none_or(|column| column.holds_calendar_words)
        && is_calendar_word(text.trim_end_matches('.'))
}

/// Whether two texts have digits in the same places, and are otherwise the same.
fn has_one_layout(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.bytes().zip(b.bytes()).all(|(a, b)| a == b || a.is_ascii_digit() && b.is_ascii_digit())
}

/// Whether two texts are meant to be ordered by their numbers, as `Week 7` and `Week 10` are, and comparing them letter
/// by letter may give another order.
fn are_ordered_by_numbers(a: &str, b: &str) -> bool {
    let Some((place, (own, other))) = a.split(' ').zip(b.split(' ')).enumerate().find(|(_, (a, b))| a != b) else {
        return false;
    };
    // A number after letters is a code, such as `R10`, unless the letters are a currency or name a period.
    let starts_with_number = |word: &str| {
        let (lead, rest) = word.split_at(word.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
        let is_period = ["Q", "W", "H", "KW"].contains(&lead) && rest.contains(['/', '-']);
        let is_unit = !lead.contains(char::is_alphabetic) || lead.contains('$') || CURRENCY_CODES.contains(&lead);
        rest.starts_with(|c: char| c.is_ascii_digit()) && (is_unit || is_period)
    };
    if !starts_with_number(own) || !starts_with_number(other) {
        // In `Q2 2025` and `Q1 2026` the year comes last.
        let year = |text: &str| text.rsplit_once(' ')?.1.parse::<u16>().ok().filter(|year| (1900..2100).contains(year));
        return year(a).zip(year(b)).is_some_and(|(own, other)| own != other && own.cmp(&other) != a.cmp(b));
    }
    // A number at the start may have a unit after it, which must be the same too.
    let (own, other) = if place == 0 { (a, b) } else { (own, other) };
    let runs = Vec::from_iter(own.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()));
    let has_largest_unit_first = runs.len() == 1 || runs[0].len() > 2 || own.get(2..3) == Some(":");
    let has_sign_or_meridiem =
        own.starts_with(['-', '−', '(']) || words(own).any(|word| ["am", "pm"].contains(&&*word.to_lowercase()));
    !has_one_layout(own, other) || !has_largest_unit_first || has_sign_or_meridiem
}

impl Evaluator<'_> {
    pub fn are_equal_texts(&mut self, a: &Text, b: &Text) -> bool {
        if a == b || a.is_other_spelling_of(b) && self.are_one_spelling(a, b) {
            self.note_match(a, b);
            return true;
        }
        if let Some(ordering) = a.compare_as_moments(b) {
            return ordering.is_eq();
        }
        if !self.has_reported(Code::OddData) {
            let error = self.doubt_of_equality(a, b).or_else(|| self.doubt_of_equality(b, a));
            self.report(error);
        }
        false
    }

    /// Whether two spellings of one text count as equal. They do unless a column has both, and so may tell them apart
    /// on purpose. That case is reported.
    pub fn are_one_spelling(&mut self, a: &Text, b: &Text) -> bool {
        let model = self.solved.unwrap_or(&self.model);
        let is_value = |text: &Text| {
            let has_it =
                |code| model.arrays.iter().any(|it| it.kind == Kind::Text && it.domain.spelling(code) == Some(text));
            text.twin().is_none() && model.texts.code(text).is_some_and(has_it)
        };
        // There is no ambiguity if the other text is a variable's value, exactly as its domain spells it.
        let twins = [(a, b), (b, a)]
            .into_iter()
            .find_map(|(cell, other)| Some((cell, cell.twin().filter(|_| !is_value(other))?)));
        let Some((cell, twin)) = twins else { return true };
        let column = cell.column().expect("only a cell has a twin");
        let error = Diagnostic::new(Code::OddData, format!("column '{}' has both '{twin}' and '{cell}'", column.name));
        let error = error.at(cell.origin(), "the same, or another?").at(twin.origin(), "the other spelling");
        let help = format!("spell them alike; if they differ, {}", column.advice_as_text());
        self.report(Some(error.at(self.here, "it matters here").help(help)));
        false
    }

    /// Records which literal a cell has matched. A puzzle that has both `'a'` and `'A'` tells them apart, so it is an
    /// error for one cell to match both.
    fn note_match(&mut self, a: &Text, b: &Text) {
        let (cell, typed) = if a.column().is_some() { (a, b) } else { (b, a) };
        let Some(column) = cell.column().filter(|_| typed.column().is_none() && cell.moment().is_none()) else {
            return;
        };
        let earlier = self.matched.entry(cell.clone()).or_insert_with(|| typed.clone());
        if earlier != typed {
            let error =
                Diagnostic::new(Code::OddData, format!("the cell '{cell}' matches both '{earlier}' and '{typed}'"));
            let help = format!("spell them alike in the puzzle; if letter case counts, {}", column.advice_as_text());
            self.report(Some(error.at(self.here, "compared here").at(cell.origin(), "this cell").help(help)));
        }
    }

    /// An error if `odd` may be meant to equal `other`, though it does not.
    fn doubt_of_equality(&self, odd: &Text, other: &Text) -> Option<Diagnostic> {
        if odd.is_exact() || other.is_exact() {
            return None;
        }
        let is_cell = odd.column().or(other.column()).is_some();
        if is_cell && odd.strip_suffix('.').is_some_and(|rest| rest == &**other && !rest.is_empty()) {
            let error =
                self.fault(Code::OddData, format!("'{odd}' and '{other}' differ only by a full stop"), "compared here");
            let error = error.at(odd.origin(), "with it").at(other.origin(), "without it");
            return Some(error.help("spell them alike, or list the column under `text` if they differ"));
        }
        let (_, moment) = other.readings().first()?;
        let is_in_doubt = if odd.readings().is_empty() {
            let is_among_moments = |orders: &[Order]| !orders.is_empty() && has_digit(odd);
            odd.column().is_some_and(|it| is_among_moments(&it.orders) || moment.date.is_some() && is_partial_date(odd))
        } else {
            odd.moment().is_none() && may_be_one_moment(odd, other) && odd.is_loose_moment()
        };
        is_in_doubt.then(|| self.not_as_moments(odd, other))
    }

    pub fn order_of_texts(&mut self, a: &Text, b: &Text) -> Ordering {
        let by_letters = (**a).cmp(b);
        if let Some(ordering) = a.compare_as_moments(b) {
            return ordering;
        }
        let mut outcomes = outcomes(a, b);
        if let Some(Some(ordering)) = outcomes.next().filter(|first| outcomes.all(|other| other == *first)) {
            return ordering;
        }
        if a.is_other_spelling_of(b) && self.are_one_spelling(a, b) {
            return Ordering::Equal;
        }
        if !self.has_reported(Code::OddData) {
            let error = self.doubt_of_order(a, b);
            self.report(error);
        }
        by_letters
    }

    /// An error if comparing two texts letter by letter may not give the order that is meant.
    fn doubt_of_order(&self, a: &Text, b: &Text) -> Option<Diagnostic> {
        let has_moment = !a.readings().is_empty() || !b.readings().is_empty();
        if let Some(empty) = [a, b].into_iter().find(|it| it.is_empty() && (it.column().is_some() || has_moment)) {
            let error = self.fault(Code::OddData, "an empty cell has no order", "compared here");
            return Some(
                error.at(empty.origin(), "a cell is empty here").help("fill it in, or test it first with `!= ''`"),
            );
        }
        if a == b || a.is_exact() || b.is_exact() {
            return None;
        }
        if has_moment {
            let is_a_odd = a.readings().is_empty() || !b.readings().is_empty() && is_unsettled(a);
            return Some(if is_a_odd { self.not_as_moments(a, b) } else { self.not_as_moments(b, a) });
        }
        let error = |kind: &str| {
            let message = format!("'{a}' and '{b}' would be ordered letter by letter, not as {kind}");
            self.fault(Code::OddData, message, "compared here")
        };
        let culprit = [a, b].into_iter().find_map(|text| text.culprit().filter(|_| numbers_in(text).next().is_some()));
        let (kind, help) = match culprit {
            Some(culprit) if !has_one_layout(a, b) => return Some(blaming(error("numbers"), culprit)),
            _ if names_day_or_month(a) && names_day_or_month(b) => {
                ("days or months", "compare their places in a list, as `key_of(days, a) < key_of(days, b)`")
            }
            _ if [a, b].iter().all(|text| has_digit(text) && words(text).any(is_calendar_word)) => {
                ("dates", "write whole dates, as `2026-03-20`")
            }
            _ if are_ordered_by_numbers(a, b) => ("numbers", "keep one number, date or time in each cell"),
            _ => return None,
        };
        let cell = if a.column().is_some() { a } else { b };
        let otherwise = cell.column().map(|it| format!("; to order them by their letters, {}", it.advice_as_text()));
        Some(error(kind).at(cell.origin(), "this is text").help(format!("{help}{}", otherwise.unwrap_or_default())))
    }

    /// The error for two texts that cannot be compared as moments. `odd` is the one at fault.
    fn not_as_moments(&self, odd: &Text, other: &Text) -> Diagnostic {
        let error = |message| self.fault(Code::OddData, message, "compared here");
        if is_unsettled(odd) {
            let error = error(format!("the date '{odd}' can be read two ways"));
            return error.at(odd.origin(), "which is the day, and which the month?").help(advice_on_order(odd));
        }
        let error = error(format!("'{odd}' and '{other}' cannot be compared as dates or times"));
        if odd.readings().is_empty() {
            let help =
                "correct it; if it stands for nothing, list it under the file's `empty`, and test for `''` first";
            error.at(odd.origin(), "this is no date or time").help(help)
        } else {
            error.at(odd.origin(), "this text").help("compare `date(...)` or `minutes(...)` of each")
        }
    }

    /// Call before treating a constant text as unequal to some constant numbers, which `is_among` tests for. Reports a
    /// text that spells one of them, or a date whose serial number is one.
    pub fn check_text_beside_numbers(&mut self, text: &Text, is_among: impl Fn(&Rational) -> bool) {
        if !has_digit(text) || self.has_reported(Code::NeverEqual) {
            return;
        }
        let error = |message| self.fault(Code::NeverEqual, message, "compared here");
        let found = if numbers_in(text).any(|number| is_among(&number)) {
            let error = error(format!("'{text}' is a text, so it equals no number"));
            Some(match (text.culprit(), text.column()) {
                (Some(culprit), _) => blaming(error, culprit),
                (_, Some(_)) => error.at(text.origin(), "a text").help("make both sides numbers, or both texts"),
                _ if text.ends_with('%') => error.help("a percentage in a sheet is a fraction: write `0.12` for 12%"),
                _ => error.help(format!("write `{text}` without quotes; digits in a grid or a sheet are numbers")),
            })
        } else {
            let serial = text.readings().iter().filter_map(|(_, moment)| Moment::serial_day(*moment));
            serial.filter(|day| SERIAL_DAYS.contains(day)).find(|day| is_among(&(*day).into())).map(|day| {
                error(format!("the number {day} is most likely the date '{text}', and has lost its format"))
                    .help("format the cell as a date in the spreadsheet, and save it again")
            })
        };
        self.report(found);
    }
}

pub fn blaming(error: Diagnostic, culprit: &Text) -> Diagnostic {
    error.at(culprit.origin(), "this is not a number").help(format!(
        "the whole column is text because of the cell '{culprit}': correct it, or give the file `empty = [{:?}]` under \
         `[files]` if it stands for nothing",
        &**culprit
    ))
}
