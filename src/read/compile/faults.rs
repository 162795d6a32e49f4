//! The errors of evaluation, and the checks of kind that raise them.

use super::evaluator::{Evaluator, MOST_WORK};
use super::lists::USES_OF_A_LIST;
use super::texts::{advice_on_order, blaming, is_unsettled, numbers_in};
use crate::base::diagnostic::{Code, Diagnostic, counted};
use crate::base::moment::{Moment, SERIAL_DAYS};
use crate::base::source::Span;
use crate::base::text::{Doubt, Text};
use crate::model::{Key, Keys, Kind, TermId};
use crate::read::syntax::{Expr, Name};
use crate::read::value::{Collection, ListForm, ListView, Restricted, Value};

/// An evaluation error. `None` if the cause has been reported already, so that one mistake gives one message.
pub type Fault = Option<Diagnostic>;
pub type Evaluated<T> = Result<T, Fault>;

pub const LOST_FORMAT: &str =
    "if the number is a date that has lost its format, format the cell as a date in the spreadsheet, and save it again";
const LOOP_OVER_KEYS: &str = "`for` sees a collection's values; for its keys write `for k in keys(c)`";

pub fn describe(value: &Value) -> String {
    match value {
        Value::Integer(_) | Value::Rational(_) => format!("the number {value}"),
        Value::Truth(truth) => format!("the truth {truth}"),
        Value::Text(text) if text.is_empty() => "the empty text ''".into(),
        Value::Text(_) => format!("the text {value}"),
        Value::Term(symbolic) => describe_kind(symbolic.kind).into(),
        Value::Collection(collection) if collection.is_array => "an array of variables".into(),
        Value::Collection(collection) => format!("a collection of {}", counted(collection.len(), "value")),
        Value::Restricted(restricted) => match **restricted {
            Restricted::Quotient(_) => "a division by a variable".into(),
            Restricted::Ragged(_) => "a choice among collections with different keys".into(),
            Restricted::Runs(_) => "the runs of variables".into(),
            Restricted::List(ListView { form: ListForm::Values, .. }) => "a list variable".into(),
            Restricted::List(_) => "the pairs of a list variable".into(),
        },
        Value::Undefined => "an undefined value".into(),
        Value::InDoubt(_) => format!("the cell `{value}`"),
    }
}

pub fn describe_kind(kind: Kind) -> &'static str {
    match kind {
        Kind::Number => "a number",
        Kind::Truth => "a truth",
        Kind::Text => "a text",
    }
}

/// Points at the data that a text came from, and at the cell that kept its column from being numbers.
pub fn pointing_at_data(error: Diagnostic, value: &Value) -> Diagnostic {
    let Value::Text(text) = value else { return error };
    match text.culprit() {
        Some(culprit) => blaming(error, culprit),
        None if text.is_empty() => {
            error.at(text.origin(), "a cell is empty here").help("fill it in, or skip it with `if ... != ''`")
        }
        None => error.at(text.origin(), "the text comes from here"),
    }
}

impl Evaluator<'_> {
    pub fn fault(&self, code: Code, message: impl Into<String>, label: impl Into<String>) -> Diagnostic {
        Diagnostic::new(code, message).at(self.here, label)
    }

    /// Where a text was written: in the data, or within the expression in hand.
    pub fn place_of(&self, text: &Text) -> Span {
        let around = text.origin().unwrap_or(self.here);
        let written = self.sources.text(around);
        let quoted = ['\'', '"'].into_iter().find_map(|quote| Some(written.find(&format!("{quote}{text}"))? + 1));
        let Some(offset) = quoted.or_else(|| written.find(&**text)) else { return around };
        let start = around.bytes().start + offset;
        around.source.span(start..start + text.len())
    }

    #[cold]
    pub fn too_much_work(&self) -> Fault {
        let error = self.fault(Code::Limit, "this puzzle is too large to spell out", "the limit is reached here");
        Some(error.help(format!("unrolling loops and building collections may take {}", counted(MOST_WORK, "step"))))
    }

    #[cold]
    pub fn too_many(&self, limit: usize, noun: &str) -> Fault {
        Some(self.fault(Code::Limit, format!("this makes more than {}", counted(limit, noun)), "past the limit"))
    }

    #[cold]
    pub fn too_large(&self) -> Fault {
        let error = self.fault(Code::TooLarge, "this can be too large to hold exactly", "here");
        Some(error.help("a value may reach 10**37, and the common denominator of an expression over variables 10**18"))
    }

    #[cold]
    pub fn beyond_values(&self) -> Fault {
        let error = self.fault(Code::TooLarge, "this number is too large for a key, a range or a domain", "here");
        Some(error.help("they reach from -4 * 10**18 to 4 * 10**18"))
    }

    pub fn undefined(&self, message: &str) -> Fault {
        let error = self.fault(Code::Undefined, message, "this has no value");
        Some(error.help("guard it with `if`, or with a condition and `->`"))
    }

    /// In a display, replaces an undefined value with `instead`, and notes why. Elsewhere the error stands.
    pub fn unless_undefined<T>(&mut self, outcome: Evaluated<T>, instead: T) -> Evaluated<T> {
        match outcome {
            Err(Some(mut error))
                if self.solved.is_some() && matches!(error.code, Code::Undefined | Code::MissingKey) =>
            {
                error.code = Code::UndefinedDisplay;
                error.message = format!("part of what is shown is undefined: {}", error.message);
                if self.diagnostics.is_empty() {
                    self.report(Some(error));
                }
                Ok(instead)
            }
            outcome => outcome,
        }
    }

    #[cold]
    pub fn in_doubt(&self, doubt: &Doubt) -> Fault {
        let error = Diagnostic::new(Code::BadData, &doubt.message).at(doubt.cell.origin(), "this cell");
        Some(error.at(self.here, "read here").help(&doubt.help))
    }

    /// Evaluates an expression that will be shown. Showing reads every cell, so any cell in doubt is an error.
    pub fn eval_shown(&mut self, expr: &Expr) -> Evaluated<Value> {
        let value = self.eval_entry(expr)?;
        self.check_length(value.size())?;
        value.doubt().map_or(Ok(value), |doubt| Err(self.in_doubt(&doubt)))
    }

    #[cold]
    pub fn wrong_kind(&self, wanted: &str, found: &Value) -> Fault {
        let message = format!("expected {wanted}, found {}", describe(found));
        let error = self.fault(Code::WrongKind, message, format!("needs {wanted}"));
        let help = match (found, found.kind(), wanted) {
            (Value::Undefined, ..) => return self.undefined("a value in it is undefined"),
            (Value::InDoubt(doubt), ..) => return self.in_doubt(doubt),
            (Value::Restricted(restricted), ..) => match **restricted {
                Restricted::Quotient(_) => {
                    "it may only go through `+ - * /`, `sum` and `product` into a comparison; `//` rounds down"
                }
                Restricted::Ragged(_) => "such a choice may only stand on the right of `in`",
                Restricted::Runs(_) => "they may only be compared with a constant list: `runs(row) == [2, 1]`",
                Restricted::List(_) => USES_OF_A_LIST,
            },
            (Value::Collection(_), _, "a truth") => "write `all(...)` or `any(...)` round a list of truths",
            (Value::Collection(_), ..) => "pick one value with a key, as `x[1]`, or use `sum(...)` or a loop",
            (_, Some(Kind::Number), "a truth") => {
                "compare it with something; for one of several values write `x in [1, 2]`"
            }
            (_, Some(Kind::Text), "a truth") => {
                "compare it with something; for one of several values write `x in ['a', 'b']`"
            }
            (Value::Integer(..0), _, "a collection") => "a range has two dots: `1..9`",
            (_, Some(Kind::Number), "a collection") => "for the numbers up to it, write a range: `1..n`",
            (_, Some(Kind::Text), "a collection") => {
                "use `chars(...)` or `grid(...)`; an expression goes under `[define]`, not `[params]`"
            }
            (Value::Text(text), ..) => match text.readings().first().map(|(_, moment)| moment) {
                Some(Moment { date: None, .. }) => {
                    "`minutes(...)` turns a time into a number, and `clock(...)` turns it back"
                }
                Some(_) => "`days(a, b)` counts the days from one date to another, and `dates(a, b)` lists them",
                None if self.program.is_param(text) => {
                    "a string under `[params]` is text; an expression goes under `[define]`"
                }
                None => "to run a text and a number together, write `text('T', 3)`",
            },
            (_, Some(Kind::Text), _) => "to turn a text into a number, use it as a key, or write `key_of(order, x)`",
            (Value::Integer(day), _, "a text") if SERIAL_DAYS.contains(&(*day).into()) => LOST_FORMAT,
            _ => return Some(error),
        };
        Some(pointing_at_data(error.help(help), found))
    }

    pub fn not_constant(&self, role: &str) -> Fault {
        let error = self.fault(Code::NotConstant, format!("{role} must be constant"), "this depends on variables");
        Some(error.help("go through every possibility, and put the condition on variables in an `if` or before `->`"))
    }

    pub fn wrong_size(&self, message: String) -> Fault {
        Some(self.fault(Code::WrongSize, message, "here"))
    }

    pub fn collection<'v>(&self, value: &'v Value) -> Evaluated<&'v Collection> {
        value.as_collection().ok_or_else(|| self.wrong_kind("a collection", value))
    }

    /// The values of a collection, charged to the work limit.
    pub fn values(&mut self, value: &Value) -> Evaluated<Vec<Value>> {
        let collection = self.collection(value)?;
        self.check_length(collection.len())?;
        self.spend(collection.len())?;
        Ok(collection.values().collect())
    }

    pub fn truth(&self, value: &Value) -> Evaluated<TermId> {
        match value {
            Value::Truth(truth) => Ok(TermId::of_truth(*truth)),
            Value::Term(symbolic) if symbolic.kind == Kind::Truth => Ok(symbolic.term),
            _ if self.is_picked_from_nothing(value) => Ok(TermId::FALSE),
            _ => Err(self.wrong_kind("a truth", value)),
        }
    }

    pub fn text<'v>(&self, value: &'v Value) -> Evaluated<&'v Text> {
        match value {
            Value::Text(text) => Ok(text),
            Value::Term(symbolic) if symbolic.kind == Kind::Text => Err(self.not_constant("this text")),
            _ => Err(self.wrong_kind("a text", value)),
        }
    }

    pub fn integer(&self, value: &Value, role: &str) -> Evaluated<i64> {
        match value {
            Value::Integer(integer) => Ok(*integer),
            Value::Truth(truth) => Ok((*truth).into()),
            Value::Rational(number) if number.is_integer() => Err(self.beyond_values()),
            Value::Term(_) => Err(self.not_constant(role)),
            _ => Err(self.wrong_kind("an integer", value)),
        }
    }

    pub fn key(&self, value: &Value) -> Evaluated<Key> {
        Key::of(value).ok_or_else(|| match value {
            Value::Rational(number) if number.is_integer() => self.beyond_values(),
            Value::Term(_) => self.not_constant("this key"),
            _ => self.wrong_kind("an integer or a text as a key", value).map(|error| match value {
                Value::Rational(number) if let Some(column) = number.twin.as_ref().and_then(Text::column) => {
                    error.help(format!("if the column holds codes, {}", column.advice_as_text()))
                }
                Value::Rational(_) => error.help(format!("`//` divides to a whole number, and {LOOP_OVER_KEYS}")),
                _ => error,
            }),
        })
    }

    #[cold]
    pub fn missing_key(&self, owner: &str, collection: &Collection, key: &Key) -> Fault {
        let shown = Value::from(key.clone());
        let error = self.fault(Code::MissingKey, format!("{owner} has no key {shown}"), "no such key");
        let error = match (key, &collection.keys) {
            _ if collection.is_empty() => error.help("it is empty"),
            (Key::Integer(_), Keys::Table(keys))
                if matches!(keys[0], Key::Text(_)) && collection.values().any(|value| value == shown) =>
            {
                error.help(LOOP_OVER_KEYS)
            }
            (Key::Integer(0), Keys::From(1)) => {
                error.help(format!("keys count from 1, not 0: they are 1..{}", collection.len()))
            }
            (_, Keys::From(first)) => {
                error.help(format!("the keys are {first}..{}", collection.keys.key(collection.len() - 1)))
            }
            _ => {
                let known = Vec::from_iter(collection.each_key().map(|key| key.to_string()));
                error.suggest(&key.to_string(), &known, "keys")
            }
        };
        let Key::Text(text) = key else { return Some(error) };
        let error = error.at(text.origin(), "the key comes from here");
        Some(match text.culprit().filter(|_| numbers_in(text).next().is_some()) {
            Some(culprit) => blaming(error, culprit),
            None if is_unsettled(text) => error.help(advice_on_order(text)),
            None => error,
        })
    }

    /// Adds to the error the values of the loop names or arguments `names`, whose slots in `locals` start at `slot`.
    pub fn with_bindings(&self, mut error: Diagnostic, names: Vec<&Name>, slot: usize) -> Diagnostic {
        let bound = names.into_iter().zip(&self.locals[slot..]);
        let bound = bound.filter(|(name, value)| &*name.text != "_" && value.is_constant());
        error.bindings.splice(0..0, bound.map(|(name, value)| format!("{} = {value}", name.text)));
        error
    }
}
