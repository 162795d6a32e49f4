//! What an expression evaluates to: a constant, a term over variables, or a collection of either.

mod annotated;
mod collection;
mod decoding;
mod evaluation;
mod written;

pub use annotated::Annotated;
pub use collection::Collection;
pub use evaluation::{Evaluation, Missed};
pub use written::{Comparison, Comparisons, Demand, Side};

use crate::base::decimal::{self, Rational};
use crate::base::source::{Span, shortened};
use crate::base::text::{Doubt, Text};
use crate::model::{Key, Kind, Symbolic, TermId};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Integer(i64),
    /// Never one that `Integer` can hold.
    Rational(Arc<Fraction>),
    Truth(bool),
    Text(Text),
    Term(Symbolic),
    Collection(Arc<Collection>),
    Restricted(Arc<Restricted>),
    /// Only in a display.
    Undefined,
    /// A cell of data that has no sure reading. It can be passed around, but any other use is an error.
    InDoubt(Arc<Doubt>),
}

#[derive(Debug)]
pub struct Fraction {
    pub value: Rational,
    /// The cell that it came from, if its column spells the same number in another way too, as `1.1` and `1.10`.
    pub twin: Option<Text>,
}

impl Deref for Fraction {
    type Target = Rational;

    fn deref(&self) -> &Rational {
        &self.value
    }
}

impl PartialEq for Fraction {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Eq for Fraction {}

impl Hash for Fraction {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.value.hash(state);
    }
}

/// Values that the language allows in a few places only.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Restricted {
    Quotient(Quotient),
    /// One of some collections with different keys, each with the truth that picks it.
    Ragged(Vec<(TermId, Value)>),
    /// `runs` of these truths.
    Runs(Vec<TermId>),
    List(ListView),
}

/// One list of a list variable, with the values that are joined to its ends.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ListView {
    /// A place in `Model::lists`, and the number of the list there.
    pub lists: usize,
    pub list: usize,
    pub before: Vec<Value>,
    pub after: Vec<Value>,
    pub form: ListForm,
}

/// What a loop over a list meets: `r` itself, `items(r)` or `windows(r, 2)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ListForm {
    Values,
    Items,
    Neighbours,
}

/// The result of `/` by something that depends on variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Quotient {
    pub numerator: TermId,
    pub denominator: TermId,
    /// True when no divisor on the way here is zero.
    pub defined: TermId,
}

impl Value {
    pub fn number(number: Rational) -> Value {
        match i64::try_from(*number.numer()) {
            Ok(integer) if number.is_integer() => Value::Integer(integer),
            _ => Value::Rational(Arc::new(Fraction { value: number, twin: None })),
        }
    }

    /// An integer, truth or text term.
    pub fn term(term: TermId, kind: Kind) -> Value {
        Value::Term(Symbolic { term, kind, scale: 1, fractional: false })
    }

    pub fn truth(term: TermId) -> Value {
        term.as_truth().map_or(Value::term(term, Kind::Truth), Value::Truth)
    }

    pub fn list(values: Vec<Value>) -> Value {
        Collection::list(values).into()
    }

    /// A constant number, or a constant truth as 0 or 1.
    pub fn as_number(&self) -> Option<Rational> {
        match self {
            Value::Integer(integer) => Some(i128::from(*integer).into()),
            Value::Rational(number) => Some(number.value),
            Value::Truth(truth) => Some(i128::from(*truth).into()),
            _ => None,
        }
    }

    pub fn as_collection(&self) -> Option<&Collection> {
        if let Value::Collection(collection) = self { Some(collection) } else { None }
    }

    /// The values of a collection, without their keys.
    pub fn items(&self) -> Option<Vec<Value>> {
        Some(self.as_collection()?.values().collect())
    }

    pub fn as_restricted(&self) -> Option<&Restricted> {
        if let Value::Restricted(restricted) = self { Some(restricted) } else { None }
    }

    pub fn as_quotient(&self) -> Option<Quotient> {
        if let Restricted::Quotient(quotient) = self.as_restricted()? { Some(*quotient) } else { None }
    }

    /// A list variable in any form.
    pub fn as_list_view(&self) -> Option<&ListView> {
        if let Restricted::List(view) = self.as_restricted()? { Some(view) } else { None }
    }

    /// A list variable itself.
    pub fn as_list(&self) -> Option<&ListView> {
        self.as_list_view().filter(|view| view.form == ListForm::Values)
    }

    /// `None` unless this is a single value.
    pub fn kind(&self) -> Option<Kind> {
        match self {
            Value::Integer(_) | Value::Rational(_) => Some(Kind::Number),
            Value::Truth(_) => Some(Kind::Truth),
            Value::Text(_) => Some(Kind::Text),
            Value::Term(symbolic) => Some(symbolic.kind),
            _ => None,
        }
    }

    pub fn is_constant(&self) -> bool {
        match self {
            Value::Term(_) | Value::Restricted(_) => false,
            Value::Collection(collection) => collection.is_constant(),
            _ => true,
        }
    }

    /// Where it stands in the data.
    pub fn origin(&self) -> Option<Span> {
        match self {
            Value::Text(text) => text.origin(),
            _ => self.as_collection()?.origin,
        }
    }

    /// The first cell inside that is in doubt.
    pub fn doubt(&self) -> Option<Arc<Doubt>> {
        match self {
            Value::InDoubt(doubt) => Some(doubt.clone()),
            Value::Collection(items) if items.as_range().is_none() => items.values().find_map(|item| item.doubt()),
            _ => None,
        }
    }

    /// The single values inside, in reading order.
    pub fn leaves(&self) -> Vec<Value> {
        let mut leaves = Vec::new();
        self.clone().add_leaves_to(&mut leaves);
        leaves
    }

    fn add_leaves_to(self, leaves: &mut Vec<Value>) {
        match self.as_collection() {
            Some(items) => items.values().for_each(|item| item.add_leaves_to(leaves)),
            None => leaves.push(self),
        }
    }

    /// The work of visiting every value inside.
    pub fn size(&self) -> usize {
        self.as_collection().map_or(1, Collection::size)
    }

    /// Like `to_string`, but a text has no quotes.
    pub fn plain(&self) -> String {
        if let Value::Text(text) = self { text.to_string() } else { self.to_string() }
    }
}

impl Key {
    pub fn of(value: &Value) -> Option<Key> {
        match value {
            Value::Integer(integer) => Some(Key::Integer(*integer)),
            Value::Text(text) => Some(Key::Text(text.clone())),
            _ => None,
        }
    }
}

impl From<Key> for Value {
    fn from(key: Key) -> Self {
        match key {
            Key::Integer(integer) => Value::Integer(integer),
            Key::Text(text) => Value::Text(text),
        }
    }
}

impl From<Collection> for Value {
    fn from(collection: Collection) -> Self {
        Value::Collection(Arc::new(collection))
    }
}

impl From<Restricted> for Value {
    fn from(restricted: Restricted) -> Self {
        Value::Restricted(Arc::new(restricted))
    }
}

/// As it would be written in an expression, shortened to fit in a message.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Integer(integer) => write!(f, "{integer}"),
            Value::Rational(number) => f.write_str(&decimal::exact(number)),
            Value::Truth(truth) => write!(f, "{truth}"),
            Value::Text(text) => f.write_str(&Key::Text(text.clone()).written()),
            Value::Collection(collection) => f.write_str(&collection.sketch(&Value::to_string)),
            Value::Term(_) | Value::Restricted(_) => f.write_str("…"),
            Value::Undefined => f.write_str("?"),
            Value::InDoubt(doubt) => f.write_str(&shortened(&doubt.cell, 100)),
        }
    }
}
