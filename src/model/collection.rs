//! Values in order, each under a key.

use super::{FastSet, Value};
use crate::base::moment::Moment;
use crate::base::source::Span;
use crate::base::text::{Spelling, Text};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// Up to this many keys, each is compared in search of another spelling of a moment. It is the number of quarter hours
/// in a day, which covers a list of times that someone typed.
const FEW_KEYS: usize = 96;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Key {
    Integer(i64),
    Text(Text),
}

impl Key {
    /// Reads a key from data. A text that is exactly how an integer is written becomes that integer.
    pub fn read(text: &Text) -> Key {
        let integer = text.parse::<i64>().ok().filter(|integer| integer.to_string() == **text);
        integer.map_or_else(|| Key::Text(text.clone()), Key::Integer)
    }

    pub fn of(value: &Value) -> Option<Key> {
        match value {
            Value::Integer(integer) => Some(Key::Integer(*integer)),
            Value::Text(text) => Some(Key::Text(text.clone())),
            _ => None,
        }
    }
}

impl Spelling for Key {
    fn as_text(&self) -> Option<&Text> {
        if let Key::Text(text) = self { Some(text) } else { None }
    }
}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Key::Integer(integer) => integer.hash(state),
            Key::Text(text) => text.hash(state),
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

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Key::Integer(integer) => integer.fmt(f),
            Key::Text(text) => text.fmt(f),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Keys {
    /// Consecutive integers from this one.
    From(i64),
    /// Any other keys. `Keys::of` never makes this of consecutive integers.
    Table(Arc<FastSet<Key>>),
}

impl Keys {
    pub const LIST: Keys = Keys::From(1);

    pub fn of(keys: FastSet<Key>) -> Keys {
        let follows = |first: i64, place: usize, key: &Key| {
            first.checked_add(place as i64).map(Key::Integer).as_ref() == Some(key)
        };
        match keys.first() {
            None => Keys::LIST,
            Some(&Key::Integer(first)) if keys.iter().enumerate().all(|(place, key)| follows(first, place, key)) => {
                Keys::From(first)
            }
            _ => Keys::Table(Arc::new(keys)),
        }
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Keys::From(1))
    }

    pub fn key(&self, place: usize) -> Key {
        match self {
            Keys::From(first) => Key::Integer(first + place as i64),
            Keys::Table(keys) => keys[place].clone(),
        }
    }

    pub fn place(&self, key: &Key, length: usize) -> Option<usize> {
        match (self, key) {
            (Keys::From(first), Key::Integer(key)) => {
                usize::try_from(key.checked_sub(*first)?).ok().filter(|place| *place < length)
            }
            (Keys::From(_), Key::Text(_)) => None,
            (Keys::Table(keys), key) => keys.get_index_of(key).or_else(|| {
                let text = key.as_text()?;
                text.only_other_spelling(keys).or_else(|| place_of_same_moment(keys, text))
            }),
        }
    }
}

fn place_of_same_moment(keys: &FastSet<Key>, text: &Text) -> Option<usize> {
    let find =
        |text: &Text| keys.get_full(&Key::Text(text.clone())).and_then(|(place, key)| Some((place, key.as_text()?)));
    // The keys of a collection are usually spelled alike. So if neither the first nor the last could be a loosely
    // spelled moment, a long list is not scanned.
    let may_be_loose = text.moment().is_some()
        && [keys.first(), keys.last()]
            .into_iter()
            .flatten()
            .filter_map(Key::as_text)
            .any(|end| end.is_loose_moment() || !Moment::is_spelled_by(end));
    let candidates = keys.iter().enumerate().take(if may_be_loose || keys.len() <= FEW_KEYS { keys.len() } else { 0 });
    text.find_same_moment(find, candidates.filter_map(|(place, key)| Some((place, key.as_text()?))))
}

/// `first`, `first + step` and so on, never spelled out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progression {
    pub first: i64,
    pub step: i64,
    pub length: usize,
}

impl Progression {
    pub fn get(self, place: usize) -> i64 {
        (i128::from(self.first) + i128::from(self.step) * place as i128) as i64
    }

    pub fn position(self, value: i64) -> Option<usize> {
        let distance = i128::from(value) - i128::from(self.first);
        let step = i128::from(self.step);
        let place = if step == 1 { Some(distance) } else { (distance % step == 0).then(|| distance / step) };
        usize::try_from(place?).ok().filter(|place| *place < self.length)
    }

    /// The least and the greatest value, if there is any.
    pub fn ends(self) -> Option<(i64, i64)> {
        let last = self.get(self.length.checked_sub(1)?);
        Some((self.first.min(last), self.first.max(last)))
    }
}

#[derive(Clone, Debug)]
enum Items {
    Listed(Vec<Value>),
    Range(Progression),
}

#[derive(Clone, Debug)]
pub struct Collection {
    pub keys: Keys,
    items: Items,
    /// A declared array of variables, or a slice of one.
    pub is_array: bool,
    /// Where the collection is written in the data.
    pub origin: Option<Span>,
    /// Where each of its values is written.
    places: Option<Arc<[Span]>>,
    constant: bool,
    depth: u16,
    size: usize,
}

impl Collection {
    pub fn list(values: Vec<Value>) -> Self {
        Collection::keyed(Keys::LIST, values)
    }

    pub fn keyed(keys: Keys, values: Vec<Value>) -> Self {
        let constant = values.iter().all(Value::is_constant);
        let depth = values.iter().filter_map(Value::as_collection).map(|inner| inner.depth).max().unwrap_or(0) + 1;
        let size = values.iter().map(Value::size).fold(1, usize::saturating_add);
        let keys = if values.is_empty() { Keys::LIST } else { keys };
        Collection {
            keys,
            items: Items::Listed(values),
            is_array: false,
            origin: None,
            places: None,
            constant,
            depth,
            size,
        }
    }

    pub fn range(range: Progression) -> Self {
        Collection { items: Items::Range(range), size: range.length + 1, ..Collection::list(Vec::new()) }
    }

    pub fn into_array(self) -> Self {
        Collection { is_array: true, ..self }
    }

    pub fn written_at(self, origin: Option<Span>, places: Option<Arc<[Span]>>) -> Self {
        Collection { origin, places, ..self }
    }

    /// Where the value at a place stands in the data.
    pub fn origin_at(&self, place: usize) -> Option<Span> {
        Some(self.places.as_ref()?[place])
    }

    pub fn len(&self) -> usize {
        match &self.items {
            Items::Listed(values) => values.len(),
            Items::Range(range) => range.length,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn is_constant(&self) -> bool {
        self.constant
    }

    pub fn depth(&self) -> usize {
        self.depth.into()
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn as_range(&self) -> Option<Progression> {
        if let Items::Range(range) = self.items { Some(range) } else { None }
    }

    #[inline]
    pub fn get(&self, place: usize) -> Value {
        match &self.items {
            Items::Listed(values) => values[place].clone(),
            Items::Range(range) => Value::Integer(range.get(place)),
        }
    }

    pub fn place(&self, key: &Key) -> Option<usize> {
        self.keys.place(key, self.len())
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone {
        (0..self.len()).map(|place| self.get(place))
    }

    pub fn each_key(&self) -> impl ExactSizeIterator<Item = Key> {
        (0..self.len()).map(|place| self.keys.key(place))
    }

    pub fn entries(&self) -> impl ExactSizeIterator<Item = (Key, Value)> {
        self.each_key().zip(self.values())
    }

    /// Whether two listed collections of integers have equal values. `None` if either is a range, or a pair that is
    /// compared is not of integers.
    pub fn has_integers_of(&self, other: &Collection) -> Option<bool> {
        let (Items::Listed(ours), Items::Listed(theirs)) = (&self.items, &other.items) else { return None };
        ours.iter().zip(theirs).try_fold(ours.len() == theirs.len(), |is_equal, pair| match pair {
            (Value::Integer(ours), Value::Integer(theirs)) => Some(is_equal && ours == theirs),
            _ => None,
        })
    }

    pub fn has_keys_of(&self, other: &Collection) -> bool {
        self.len() == other.len()
            && match (&self.keys, &other.keys) {
                (Keys::From(ours), Keys::From(theirs)) => ours == theirs,
                (Keys::Table(ours), Keys::Table(theirs)) => Arc::ptr_eq(ours, theirs) || ours.iter().eq(theirs.iter()),
                _ => false,
            }
    }

    /// The first few values on one line.
    pub fn sketch(&self, show: &dyn Fn(&Value) -> String) -> String {
        const WIDTH: usize = 60;
        if let Some(range) = self.as_range().filter(|range| range.length > 1) {
            let step = if range.step == 1 { String::new() } else { format!(" by {}", range.step) };
            return format!("{}..{}{step}", range.first, range.get(range.length - 1));
        }
        let mut text = String::new();
        for (key, value) in self.entries() {
            text += if text.is_empty() { "" } else { ", " };
            if text.chars().count() > WIDTH {
                text += "…";
                break;
            }
            text += &if self.keys.is_list() { show(&value) } else { format!("{key} = {}", show(&value)) };
        }
        if self.keys.is_list() { format!("[{text}]") } else { format!("{{{text}}}") }
    }
}

/// By values alone, as in the language.
impl PartialEq for Collection {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.values().eq(other.values())
    }
}

impl Eq for Collection {}

impl Hash for Collection {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for value in self.values() {
            value.hash(state);
        }
    }
}
