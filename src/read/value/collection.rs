//! Values in order, each under a key.

use super::Value;
use crate::base::source::Span;
use crate::model::{Key, Keys, Progression};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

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
