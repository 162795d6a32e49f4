//! The functions that take collections apart and put them together.

use crate::base::diagnostic::{Code, counted};
use crate::base::text::Text;
use crate::model::{FastSet, Gather, Key, Keys, Progression, Relation, TermId};
use crate::read::compile::evaluator::Evaluator;
use crate::read::compile::faults::{Evaluated, describe, pointing_at_data};
use crate::read::value::{Collection, ListForm, Value};
use indexmap::IndexMap;
use jiff::civil::DateTime;
use std::cmp::Ordering;

pub fn len(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    match given[0].as_list_view() {
        Some(view) => evaluator.list_length(view),
        None => Ok(Value::Integer(evaluator.collection(&given[0])?.len() as i64)),
    }
}

/// Consecutive keys come as a range, so that `k in keys(c)` takes no search.
pub fn keys(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let collection = evaluator.collection(&given[0])?;
    if let Keys::From(first) = collection.keys {
        return Ok(Collection::range(Progression { first, step: 1, length: collection.len() }).into());
    }
    evaluator.list(collection.each_key().map(Value::from).collect())
}

pub fn items(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    if let Some(view) = given[0].as_list() {
        return Ok(Evaluator::list_as(view, ListForm::Items));
    }
    let collection = evaluator.collection(&given[0])?;
    lists(evaluator, collection.len(), collection.entries().map(|(key, value)| vec![key.into(), value]))
}

/// A list of `count` lists.
pub fn lists(evaluator: &mut Evaluator<'_>, count: usize, rows: impl Iterator<Item = Vec<Value>>) -> Evaluated<Value> {
    evaluator.check_length(count)?;
    evaluator.afford(count * 20)?;
    let rows = rows.map(|row| evaluator.list(row)).collect::<Evaluated<_>>()?;
    evaluator.list(rows)
}

/// The values of a collection that must have one of these `lengths`. `shape` describes it in the error.
pub fn tuple(evaluator: &Evaluator<'_>, value: &Value, lengths: &[usize], shape: &str) -> Evaluated<Vec<Value>> {
    match value.as_collection().filter(|tuple| lengths.contains(&tuple.len())) {
        Some(tuple) => Ok(tuple.values().collect()),
        None => Err(evaluator.wrong_size(format!("expected {shape}, found {}", describe(value)))),
    }
}

pub fn table(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let (mut written, mut values) = (Vec::new(), Vec::new());
    for pair in evaluator.values(&given[0])? {
        let pair = tuple(evaluator, &pair, &[2], "a pair (key, value)")?;
        written.push(pair[0].clone());
        values.push(pair[1].clone());
    }
    let mut keys = FastSet::default();
    for (written, key) in written.iter().zip(evaluator.keys_of(&written)?) {
        if !keys.insert(key) {
            let error =
                evaluator.fault(Code::DuplicateName, format!("the key {written} comes twice"), "in these pairs");
            return Err(pointing_at_data(error, written).help("`groups` gathers values that share a label").into());
        }
    }
    evaluator.keyed(Keys::of(keys), values).map(Value::from)
}

pub fn get(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let path = if given[1].as_collection().is_some() { evaluator.values(&given[1])? } else { vec![given[1].clone()] };
    let path: Vec<Key> = path.iter().map(|key| evaluator.key(key)).collect::<Evaluated<_>>()?;
    let mut value = given[0].clone();
    for key in path {
        let collection = evaluator.collection(&value)?;
        let Some(place) = collection.place(&key) else {
            evaluator.check_absence(&key, collection)?;
            return Ok(given[2].clone());
        };
        value = collection.get(place);
    }
    Ok(value)
}

pub fn key_of(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    if let Some(view) = given[0].as_list() {
        return evaluator.key_in_list(view, &given[1]);
    }
    let collection = evaluator.collection(&given[0])?;
    let values = evaluator.values(&given[0])?;
    // An exact match takes precedence over another spelling of the text.
    if matches!(given[1], Value::Text(_))
        && collection.is_constant()
        && let Some(place) = values.iter().position(|value| *value == given[1])
    {
        return Ok(collection.keys.key(place).into());
    }
    let mut places = Vec::new();
    for (place, value) in (1..).zip(values) {
        match evaluator.relate(Relation::Equal, &value, &given[1])? {
            TermId::FALSE => {}
            TermId::TRUE if places.is_empty() => return Ok(collection.keys.key(place as usize - 1).into()),
            same => places.push((Value::Integer(place), same)),
        }
    }
    if places.is_empty() {
        return Err(evaluator.undefined(&format!("no key holds {}", given[1])));
    }
    let first = evaluator.gather(Gather::Min, &places)?;
    let (Value::Term(place), false) = (&first, collection.keys.is_list()) else { return Ok(first) };
    let keys = Collection::list(collection.each_key().map(Value::from).collect());
    let mut key_at = |_: &mut Evaluator<'_>, place: Key| Ok(keys.get(keys.place(&place).expect("a key of this list")));
    evaluator.pick(&keys, *place, evaluator.here, &mut key_at)
}

/// The single values inside, at any depth.
fn leaves(evaluator: &mut Evaluator<'_>, value: &Value) -> Evaluated<Vec<Value>> {
    evaluator.check_length(value.size())?;
    evaluator.spend(value.size())?;
    let found = value.leaves();
    match found.iter().find(|leaf| leaf.as_list_view().is_some()) {
        Some(list) => Err(evaluator.wrong_kind("a collection of fixed length", list)),
        None => Ok(found),
    }
}

/// Pairs each label with the value in its place, which may be a collection, such as a row of a sheet.
fn pair_with_labels(values: Value, labels: Value, pairs: &mut Vec<(Value, Value)>) -> Result<(), String> {
    match (values.as_collection(), labels.as_collection()) {
        (_, None) => pairs.push((values, labels)),
        (Some(values), Some(labels)) if values.len() == labels.len() => {
            for (value, label) in values.values().zip(labels.values()) {
                pair_with_labels(value, label, pairs)?;
            }
        }
        (values, Some(labels)) => {
            let values = values.map_or(1, Collection::len);
            return Err(format!("{} and {}", counted(values, "value"), counted(labels.len(), "label")));
        }
    }
    Ok(())
}

pub fn groups(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    evaluator.collection(&given[0])?;
    evaluator.reserve(evaluator.collection(&given[1])?.size())?;
    let mut pairs = Vec::new();
    pair_with_labels(given[0].clone(), given[1].clone(), &mut pairs)
        .map_err(|sizes| evaluator.wrong_size(format!("the values and the labels differ in shape: {sizes}")))?;
    let mut found: IndexMap<Key, Vec<Value>> = IndexMap::new();
    let (values, labels): (Vec<Value>, Vec<Value>) = pairs.into_iter().unzip();
    for (value, key) in values.into_iter().zip(evaluator.keys_of(&labels)?) {
        found.entry(key).or_default().push(value);
    }
    let keys = Keys::of(found.keys().cloned().collect());
    let groups = found.into_values().map(|group| evaluator.list(group)).collect::<Evaluated<_>>()?;
    evaluator.keyed(keys, groups).map(Value::from)
}

pub fn flat(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let values = leaves(evaluator, &given[0])?;
    evaluator.list(values)
}

pub fn reverse(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let mut values = evaluator.values(&given[0])?;
    values.reverse();
    evaluator.list(values)
}

pub fn zip(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let collections: Vec<&Collection> =
        given.iter().map(|value| evaluator.collection(value)).collect::<Evaluated<_>>()?;
    let length = collections.first().map_or(0, |first| first.len());
    if let Some(other) = collections.iter().find(|other| other.len() != length) {
        return Err(evaluator.wrong_size(format!("the lengths differ: {length} and {}", other.len())));
    }
    let row = |place| collections.iter().map(|collection| collection.get(place)).collect();
    lists(evaluator, length, (0..length).map(row))
}

fn constants(evaluator: &mut Evaluator<'_>, value: &Value, function: &str, instead: &str) -> Evaluated<Vec<Value>> {
    if !value.is_constant() {
        return Err(evaluator.not_constant(&format!("the argument of `{function}`")).map(|error| error.help(instead)));
    }
    evaluator.spend(value.size().saturating_mul(8))?;
    evaluator.values(value)
}

/// The sort key of a text. Dates and times sort chronologically, as one block among the texts that start with a digit.
/// An ambiguous date takes the order of `dated`, or else its first reading.
fn place_in_time<'t>(text: &'t Text, dated: Option<&Text>) -> (&'t str, Option<(bool, Option<DateTime>)>) {
    let first_reading = || text.readings().first().map(|(_, moment)| *moment);
    match dated.and_then(|cell| text.moment_beside(cell)).or_else(first_reading) {
        Some(moment) => ("0", Some((moment.date.is_some(), moment.in_utc()))),
        None => (text, None),
    }
}

/// A total order on constants, in which kinds that the language does not compare are kept apart. `dated` is a dated
/// cell among them, if there is one.
fn order(a: &Value, b: &Value, dated: Option<&Text>) -> Ordering {
    let rank = |value: &Value| (value.as_number(), matches!(value, Value::Text(_)), value.as_collection().is_some());
    match (a, b) {
        (Value::Text(a), Value::Text(b)) => place_in_time(a, dated).cmp(&place_in_time(b, dated)),
        (Value::Collection(a), Value::Collection(b)) => a
            .values()
            .zip(b.values())
            .map(|(a, b)| order(&a, &b, dated))
            .find(|ordering| ordering.is_ne())
            .unwrap_or(a.len().cmp(&b.len())),
        _ => rank(a).cmp(&rank(b)),
    }
}

pub fn sorted(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let mut values =
        constants(evaluator, &given[0], "sorted", "to keep variables in order: `a <= b for (a, b) in windows(x, 2)`")?;
    let dated = leaves(evaluator, &given[0])?.into_iter().find_map(|value| match value {
        Value::Text(text) if text.moment().is_some() => Some(text),
        _ => None,
    });
    values.sort_by(|a, b| order(a, b, dated.as_ref()));
    // Compare neighbours only to raise the error for values that the language cannot order.
    for pair in values.windows(2) {
        evaluator.relate(Relation::AtMost, &pair[0], &pair[1])?;
    }
    evaluator.list(values)
}

pub fn unique(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let mut values =
        constants(evaluator, &given[0], "unique", "for variables there are `all_different` and `count_distinct`")?;
    let mut seen = FastSet::default();
    let mut identities = evaluator.identities(&values)?.into_iter();
    values.retain(|_| seen.insert(identities.next()));
    evaluator.list(values)
}

pub fn pairs(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let values = &evaluator.values(&given[0])?;
    let rows =
        (0..values.len()).flat_map(|i| values[i + 1..].iter().map(move |later| vec![values[i].clone(), later.clone()]));
    lists(evaluator, values.len() * values.len().saturating_sub(1) / 2, rows)
}

/// A constant size of at least 1.
pub fn size(evaluator: &Evaluator<'_>, value: &Value) -> Evaluated<usize> {
    let size = evaluator.integer(value, "a size")?;
    usize::try_from(size)
        .ok()
        .filter(|size| *size > 0)
        .ok_or_else(|| evaluator.wrong_size(format!("a size is at least 1, not {size}")))
}

pub fn leading(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let mut so_far = TermId::TRUE;
    let mut counted = Vec::new();
    for value in evaluator.values(&given[0])? {
        let truth = evaluator.truth(&value)?;
        if so_far != TermId::FALSE && truth != TermId::FALSE {
            so_far = evaluator.all([so_far, truth])?;
            counted.push((Value::Integer(1), so_far));
        } else {
            so_far = TermId::FALSE;
        }
    }
    evaluator.sum_of(counted)
}

pub fn windows(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    if given.len() == 3 {
        return super::grids::patches(evaluator, given);
    }
    if let Some(view) = given[0].as_list().filter(|_| given[1] == Value::Integer(2)) {
        return Ok(Evaluator::list_as(view, ListForm::Neighbours));
    }
    let values = evaluator.values(&given[0])?;
    let length = size(evaluator, &given[1])?;
    evaluator.afford(values.windows(length).len().saturating_mul(length))?;
    lists(evaluator, values.windows(length).len(), values.windows(length).map(<[Value]>::to_vec))
}
