//! Data as values of the language.

use crate::base::source::Span;
use crate::model::{Key, Keys};
use crate::read::document::{Data, Shape};
use crate::read::value::{Collection, Fraction, Value};
use std::sync::Arc;

/// `None` if a number in it is too long.
pub fn value_of_json(json: &serde_json::Value) -> Option<Value> {
    crate::read::document::from_json(&json.to_string()).ok().map(to_value)
}

pub fn to_value(data: Data) -> Value {
    match data.shape {
        Shape::Number(number) => Value::number(number),
        Shape::Twin(value, cell) => Value::Rational(Arc::new(Fraction { value, twin: Some(cell) })),
        Shape::InDoubt(doubt) => Value::InDoubt(doubt.into()),
        Shape::Truth(truth) => Value::Truth(truth),
        Shape::Text(text) => Value::Text(text),
        Shape::List(items) => collection(Keys::LIST, items, data.span),
        Shape::Table(entries) => {
            let keys = Keys::of(entries.iter().map(|(key, _)| Key::read(key)).collect());
            collection(keys, entries.into_iter().map(|(_, value)| value).collect(), data.span)
        }
        Shape::Rows { header, rows } => {
            let keys = Keys::of(header.iter().map(Key::read).collect());
            Value::list(rows.into_iter().map(|(span, cells)| collection(keys.clone(), cells, Some(span))).collect())
        }
    }
}

fn collection(keys: Keys, items: Vec<Data>, origin: Option<Span>) -> Value {
    let places = items.iter().map(|item| item.span).collect();
    Collection::keyed(keys, items.into_iter().map(to_value).collect()).written_at(origin, places).into()
}
