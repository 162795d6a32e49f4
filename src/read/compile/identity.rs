//! Canonical forms of constants, for where they are hashed: as keys, or to find duplicates. Two constants get the same
//! form exactly if the language's `==` finds them equal.

use super::evaluator::Evaluator;
use super::faults::Evaluated;
use super::texts::{is_unsettled, numbers_in};
use crate::base::decimal::Rational;
use crate::base::text::{Spelling, Text};
use crate::model::{Key, Keys, Relation, Texts};
use crate::read::value::{Collection, Value};
use rustc_hash::FxHashMap;

#[derive(Default)]
struct Seen {
    texts: Texts,
    /// The first value seen for each number, whether it was a number or a text cell that spells one.
    numbers: FxHashMap<Rational, Value>,
}

impl Evaluator<'_> {
    /// Replaces each constant with the first spelling of it among `values`, so that equal ones hash alike. A truth
    /// becomes 0 or 1.
    pub fn identities<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) -> Evaluated<Vec<Value>> {
        let mut seen = Seen::default();
        values.into_iter().map(|value| self.identity(value, &mut seen)).collect()
    }

    /// Like `identities`, as keys.
    pub fn keys_of(&mut self, values: &[Value]) -> Evaluated<Vec<Key>> {
        let identities = self.identities(values)?;
        let pairs = values.iter().zip(&identities);
        pairs.map(|(value, same)| self.key(if let Value::Text(_) = value { same } else { value })).collect()
    }

    fn identity(&mut self, value: &Value, seen: &mut Seen) -> Evaluated<Value> {
        let number = match value {
            Value::Text(text) => numbers_in(text).next().filter(|_| text.column().is_some()),
            _ => value.as_number(),
        };
        if let Some(number) = number {
            let first = seen.numbers.entry(number).or_insert_with(|| value.clone()).clone();
            // Compare only to raise the error for `1.1` beside `1.10`, or for a number beside a cell that spells it.
            if !matches!(
                (&first, value),
                (Value::Text(_), Value::Text(_)) | (Value::Truth(_), _) | (_, Value::Truth(_))
            ) {
                self.relate(Relation::Equal, &first, value)?;
            }
        }
        Ok(match value {
            Value::InDoubt(doubt) => return Err(self.in_doubt(doubt)),
            Value::Truth(truth) => Value::Integer((*truth).into()),
            Value::Text(text) => {
                let other = text.other_spellings(&seen.texts).next().filter(|_| !seen.texts.contains(text));
                if other.is_some_and(|other| !self.are_one_spelling(text, &seen.texts[other])) {
                    return Ok(value.clone());
                }
                let code = seen.texts.add(text);
                Value::Text(seen.texts[code as usize].clone())
            }
            Value::Collection(items) if items.as_range().is_none() => {
                Value::list(items.values().map(|item| self.identity(&item, seen)).collect::<Evaluated<_>>()?)
            }
            _ => value.clone(),
        })
    }

    /// Call before treating a key as absent without an error, as `get` does. Reports a key that is there under another
    /// reading: as a number or a text, in another spelling, or as an ambiguous date.
    pub fn check_absence(&mut self, key: &Key, collection: &Collection) -> Evaluated<()> {
        let mut near: Vec<Key> = match key {
            Key::Integer(integer) => vec![Key::Text(integer.to_string().as_str().into())],
            Key::Text(text) => numbers_in(text).filter_map(|number| Key::of(&Value::number(number))).collect(),
        };
        near = near.iter().filter_map(|near| Some(collection.keys.key(collection.place(near)?))).collect();
        if let (Key::Text(text), Keys::Table(keys)) = (key, &collection.keys) {
            if text.other_spellings(keys).next().is_some() {
                return Err(self.missing_key("this collection", collection, key));
            }
            let ends = [keys.first(), keys.last()].into_iter().flatten().filter_map(Key::as_text);
            if !text.readings().is_empty() && ends.chain([text]).any(|text: &Text| is_unsettled(text)) {
                self.spend(keys.len())?;
                near.extend(keys.iter().cloned());
            }
        }
        for near in near {
            self.relate(Relation::Equal, &key.clone().into(), &near.into())?;
        }
        Ok(())
    }
}
