//! Expressions that are valid, but would quietly void a rule or give another answer than a person expects.

use super::evaluator::Evaluator;
use super::texts::{advice_on_order, file_of, has_digit, is_unsettled, may_be_one_moment};
use crate::base::diagnostic::{Code, Diagnostic, nearest};
use crate::base::moment::Moment;
use crate::base::source::Span;
use crate::base::text::Text;
use crate::model::{Array, Kind, Symbolic};
use crate::read::syntax::{Expr, ExprKind, Meaning, Name, Operator};
use crate::read::value::Value;

/// A constant text that is compared with a variable.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Opposite {
    pub span: Span,
    pub text: Text,
    /// Whether it is a literal in the expression, and so does not come from data.
    pub is_quoted: bool,
}

impl Evaluator<'_> {
    /// Records whether a text variable can take each constant text that it is compared with.
    pub fn note_opposite(&mut self, value: &Value, opposite: &Value, written: &Expr) {
        let Value::Term(Symbolic { kind: Kind::Text, term, .. }) = value else { return };
        let Some(variable) = self.model.terms.as_variable(*term) else { return };
        let values: Vec<Value> = match opposite.as_collection() {
            Some(items) if items.as_range().is_none() => items.values().collect(),
            _ => vec![opposite.clone()],
        };
        for (place, value) in values.iter().enumerate() {
            let Value::Text(text) = value else { continue };
            let expr = if let ExprKind::List(items) = &written.form { &items[place] } else { written };
            let opposite =
                Opposite { span: expr.span, text: text.clone(), is_quoted: matches!(expr.form, ExprKind::Text(_)) };
            let lacking = self.opposites.entry(opposite).or_insert(Some(self.model.owners[variable] as usize));
            if self.model.encode(variable, value).is_some() {
                *lacking = None;
            }
        }
    }

    /// Reports each text that is compared only with variables that cannot take it.
    pub fn report_unknown_texts(&mut self) {
        /// Limits on the texts from data. Each report searches for a similar value, and a few are enough to show what
        /// is wrong with a column.
        const MOST_FROM_DATA: usize = 20;
        const MOST_LOOKED_AT: usize = 2000;
        let mut from_data = 0;
        let lacked =
            std::mem::take(&mut self.opposites).into_iter().filter_map(|(opposite, array)| Some((opposite, array?)));
        for (place, (Opposite { span, text, is_quoted }, array)) in lacked.enumerate() {
            let array = &self.model.arrays[array];
            let message = format!("`{}` can never be '{text}'", array.name);
            let found = if is_quoted {
                Diagnostic::new(Code::UnknownText, message).at(span, "not in its domain")
            } else if from_data < MOST_FROM_DATA && place < MOST_LOOKED_AT && self.is_stray(&text, array, span) {
                from_data += 1;
                Diagnostic::new(Code::NeverEqual, message)
                    .at(text.origin(), "not in its domain")
                    .at(span, "compared here")
            } else {
                continue;
            };
            if is_unsettled(&text) {
                self.report(Some(found.help(advice_on_order(&text))));
                continue;
            }
            let known: Vec<&str> = array.domain.spellings().iter().map(|text| &**text).collect();
            self.report(Some(found.suggest(&text, &known, "values")));
        }
    }

    /// Whether a text from data that `array` cannot take is probably a mistake. Data often names more than one domain
    /// holds: a list of staff is longer than the list of those who may lead a shift. So a text is stray only if it is
    /// nearly a value, or comes from another file and means nothing anywhere in the puzzle.
    fn is_stray(&self, text: &Text, array: &Array, compared_at: Span) -> bool {
        let values = array.domain.spellings();
        let is_respelt = |value: &Text| {
            text.is_other_spelling_of(value)
                || [text, value].iter().any(|it| is_unsettled(it)) && may_be_one_moment(text, value)
        };
        if values.iter().any(is_respelt) {
            return true;
        }
        let is_from_elsewhere = file_of(text) != Some(compared_at.source);
        let is_from_domains_file = is_from_elsewhere && values.iter().any(|value| file_of(value) == file_of(text));
        if !text.contains(char::is_alphabetic)
            || text.moment().is_some()
            || is_from_domains_file
            || self.is_value_or_key(text)
        {
            return false;
        }
        is_from_elsewhere || !has_digit(text) && nearest(text, values.iter().map(|value| &**value)).is_some()
    }
}

/// Reports `n..1`, which is empty but most likely meant to count down. `2..1` is let through, as the natural empty case
/// of a range that shrinks.
pub fn falling_range(first: (&Expr, i64), last: (&Expr, i64)) -> Option<Diagnostic> {
    let is_fixed =
        matches!(first.0.form, ExprKind::Number(_) | ExprKind::Name(Name { meaning: Meaning::Global(_), .. }));
    let ends_low = matches!(last.0.form, ExprKind::Number(_)) && last.1 <= 1;
    (is_fixed && ends_low && first.1 > last.1 + 1).then(|| {
        Diagnostic::new(Code::FallingRange, format!("the range from {} to {} is empty", first.1, last.1))
            .at(first.0.span.to(last.0.span), "a range rises")
            .help("to count down, add `by -1`; if it is meant to be empty, add `by 1`")
    })
}

/// `2027-01-18` or `18/01/2027` without quotes, which is arithmetic.
pub fn bare_date(first: &Expr, rest: &[(Operator, Expr)]) -> Option<Diagnostic> {
    let digits = |expr: &Expr| match &expr.form {
        ExprKind::Number(number) if number.is_integer() => {
            Some(format!("{:01$}", number.numer(), expr.span.bytes().len().min(5)))
        }
        _ => None,
    };
    rest.windows(2).enumerate().find_map(|(place, pair)| {
        let start = if place == 0 { first } else { &rest[place - 1].1 };
        let (mark, middle, end) = match pair {
            [(Operator::Subtract, middle), (Operator::Subtract, end)] => ('-', middle, end),
            [(Operator::Divide, middle), (Operator::Divide, end)] => ('/', middle, end),
            _ => return None,
        };
        let is_unspaced = start.span.end + 1 == middle.span.start && middle.span.end + 1 == end.span.start;
        let parts = [digits(start)?, digits(middle)?, digits(end)?];
        let text = parts.join(&mark.to_string());
        (is_unspaced && parts.iter().any(|part| part.len() == 4) && Moment::is_spelled_by(&text)).then(|| {
            Diagnostic::new(Code::BareDate, format!("`{text}` is arithmetic, not a date"))
                .at(start.span.to(end.span), "this is a number")
                .help(format!("put a date in quotes: `'{text}'`"))
        })
    })
}
