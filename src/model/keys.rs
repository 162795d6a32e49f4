//! The keys along an axis, and ranges of integers.

use super::FastSet;
use crate::base::moment::Moment;
use crate::base::source::shortened;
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

    /// As it would be written in an expression, shortened to fit in a message.
    pub fn written(&self) -> String {
        match self {
            Key::Integer(integer) => integer.to_string(),
            Key::Text(text) => format!("'{}'", shortened(text, 100)),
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
