//! Texts and names.

mod column;

pub use column::{Column, Doubt, FileEntry};

use crate::base::moment::{self, Moment, ORDERS, Order};
use crate::base::source::Span;
use indexmap::{Equivalent, IndexSet};
use rustc_hash::{FxBuildHasher, FxHasher};
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::{Arc, OnceLock};
use unicode_normalization::UnicodeNormalization;

/// A text in NFC that remembers where it was written. Comparisons ignore that origin. A cell in a column of dates or
/// times keeps its spelling, but is equal to its ISO text.
#[derive(Clone, Debug)]
pub struct Text(Arc<Written>);

#[derive(Debug)]
struct Written {
    text: Box<str>,
    origin: Option<Span>,
    /// The hash of the folded `identity`, so that a hash table can be searched for other spellings of a text.
    hash: u64,
    column: Option<Arc<Column>>,
    /// For a dated cell, its moment and that moment's ISO text.
    dated: Option<Box<(Moment, Box<str>)>>,
    readings: OnceLock<Box<[(Order, Moment)]>>,
}

/// The characters of a text, without the differences that a person who reads a sheet would not notice or mind: letter
/// case, the kind and number of spaces, full-width letters, curly apostrophes and invisible marks.
fn fold(text: &str, mut each: impl FnMut(char)) {
    const INVISIBLE: [char; 6] = ['\u{ad}', '\u{200b}', '\u{200e}', '\u{200f}', '\u{2060}', '\u{feff}'];
    const FULL_WIDTH_SHIFT: u32 = '！' as u32 - '!' as u32;
    for (place, word) in text.split_whitespace().enumerate() {
        if place > 0 {
            each(' ');
        }
        for character in word.chars() {
            match character {
                _ if character.is_ascii() => each(character.to_ascii_lowercase()),
                _ if INVISIBLE.contains(&character) => {}
                '’' => each('\''),
                '！'..='～' => each(char::from((character as u32 - FULL_WIDTH_SHIFT) as u8).to_ascii_lowercase()),
                _ => character.to_uppercase().flat_map(char::to_lowercase).for_each(&mut each),
            }
        }
    }
}

/// The text with one space for each run of white space, and none at its ends.
pub fn on_one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// The row and the column of a cell's name, such as `r1c2` or `R1C2`.
pub fn row_and_column<T: std::str::FromStr>(name: &str) -> Option<[T; 2]> {
    let (row, column) = name.strip_prefix(['r', 'R'])?.split_once(['c', 'C'])?;
    Some([row.parse().ok()?, column.parse().ok()?])
}

/// The canonical form that all spellings of a text share. See `fold`.
pub fn folded(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    fold(text, |character| folded.push(character));
    folded
}

impl Text {
    pub fn new(text: &str, origin: Option<Span>) -> Self {
        Self::cell(text, origin, None)
    }

    /// Makes the text of a cell. In a column of dates or times the cell is *dated*, provided that all the column's
    /// possible orders agree on what it means.
    pub fn cell(text: &str, origin: Option<Span>, column: Option<&Arc<Column>>) -> Self {
        let text: Box<str> = if text.is_ascii() { text.into() } else { text.nfc().collect() };
        let moment = column.and_then(|column| Moment::read_in(&text, &column.orders));
        let dated: Option<Box<(Moment, Box<str>)>> = moment.map(|moment| Box::new((moment, moment.to_string().into())));
        let mut hasher = FxHasher::default();
        fold(dated.as_ref().map_or(&text, |dated| &dated.1), |character| hasher.write_u32(character.into()));
        let (hash, column) = (hasher.finish(), column.cloned());
        Text(Arc::new(Written { text, origin, hash, column, dated, readings: OnceLock::new() }))
    }

    /// Tells this text apart from an equal one that was written elsewhere.
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }

    pub fn origin(&self) -> Option<Span> {
        self.0.origin
    }

    /// `None` unless it is a cell, or a part of one.
    pub fn column(&self) -> Option<&Arc<Column>> {
        self.0.column.as_ref()
    }

    pub fn is_exact(&self) -> bool {
        self.column().is_some_and(|column| column.is_exact)
    }

    /// The cell that keeps this one's column from being numbers.
    pub fn culprit(&self) -> Option<&Text> {
        self.column()?.culprit.as_ref()
    }

    /// Another spelling of this cell in its own column.
    pub fn twin(&self) -> Option<&Text> {
        let twins = Some(&self.column()?.twins).filter(|twins| !twins.is_empty())?;
        twins.get(&folded(self))?.iter().find(|twin| ***twin != **self)
    }

    /// Whether the two texts differ only in ways that `folded` ignores. At least one must be a cell, and neither may be
    /// in an exact column.
    pub fn is_other_spelling_of(&self, other: &Text) -> bool {
        self.0.hash == other.0.hash
            && self.column().or(other.column()).is_some()
            && !(self.is_exact() || other.is_exact())
            && self != other
            && folded(self.identity()) == folded(other.identity())
    }

    /// The indices of the first two other spellings of this text in a set.
    pub fn other_spellings<T: Spelling>(
        &self,
        set: &IndexSet<T, FxBuildHasher>,
    ) -> impl Iterator<Item = usize> + use<T> {
        let first = set.get_index_of(&OtherSpelling { of: self, except: None });
        let second =
            first.and_then(|first| set.get_index_of(&OtherSpelling { of: self, except: set[first].as_text() }));
        first.into_iter().chain(second)
    }

    /// The index of the other spelling of this text in a set, if there is exactly one.
    pub fn only_other_spelling<T: Spelling>(&self, set: &IndexSet<T, FxBuildHasher>) -> Option<usize> {
        let mut places = self.other_spellings(set);
        places.next().filter(|_| places.next().is_none())
    }

    /// What a dated cell stands for.
    pub fn moment(&self) -> Option<Moment> {
        self.0.dated.as_ref().map(|dated| dated.0)
    }

    /// The date or time that this text spells under each order that is possible for it. Empty if it spells neither.
    pub fn readings(&self) -> &[(Order, Moment)] {
        self.0.readings.get_or_init(|| {
            let orders = match self.column() {
                Some(column) if column.is_exact || !column.orders.is_empty() => column.orders.clone(),
                _ => moment::settle(&[self]),
            };
            orders.into_iter().filter_map(|order| Some((order, Moment::read(self, order)?))).collect()
        })
    }

    /// The moment that this text means when it is compared with `cell`. Unless this text is dated itself, `cell` must
    /// be. An ambiguous literal takes the order of that cell's column, but a cell never takes another column's order.
    pub fn moment_beside(&self, cell: &Text) -> Option<Moment> {
        if self.moment().is_some() {
            return self.moment();
        }
        let orders = &cell.column().filter(|_| cell.moment().is_some())?.orders;
        if self.column().is_none() && moment::depends_on_order(self) {
            return Moment::read_in(self, orders);
        }
        let ((_, first), others) = self.readings().split_first()?;
        others.iter().all(|(_, other)| other == first).then_some(*first)
    }

    /// Compares two texts as dates, or as times. `None` unless at least one is a dated cell and both are of one kind.
    pub fn compare_as_moments(&self, other: &Text) -> Option<Ordering> {
        self.moment_beside(other)?.compare(other.moment_beside(self)?)
    }

    /// Finds the index, in some collection, of a text that is not equal to this one but means the same moment. `find`
    /// looks a text up in the collection. `loose` must yield at least the members for which `is_loose_moment` holds.
    pub fn find_same_moment<'t>(
        &self,
        find: impl Fn(&Text) -> Option<(usize, &'t Text)>,
        mut loose: impl Iterator<Item = (usize, &'t Text)>,
    ) -> Option<usize> {
        let is_same = |(_, other): &(usize, &Text)| self.compare_as_moments(other) == Some(Ordering::Equal);
        if self.moment().is_some() {
            return loose.find(is_same).map(|(place, _)| place);
        }
        let readings = ORDERS.into_iter().filter_map(|order| Moment::read(self, order));
        readings.filter_map(|moment| find(&moment.to_string().as_str().into())).find(is_same).map(|(place, _)| place)
    }

    /// Whether it spells a moment, but is neither dated nor ISO.
    pub fn is_loose_moment(&self) -> bool {
        self.moment().is_none() && self.readings().first().is_some_and(|(_, moment)| moment.to_string() != **self)
    }

    fn identity(&self) -> &str {
        self.0.dated.as_ref().map_or(self, |dated| &dated.1)
    }
}

/// A member of a set that may be a text. If it is, it must hash as that text does.
pub trait Spelling: Hash + Eq {
    fn as_text(&self) -> Option<&Text>;
}

impl Spelling for Text {
    fn as_text(&self) -> Option<&Text> {
        Some(self)
    }
}

/// A lookup key that matches any other spelling of `of`, apart from `except`.
struct OtherSpelling<'t> {
    of: &'t Text,
    except: Option<&'t Text>,
}

impl Hash for OtherSpelling<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.of.hash(state);
    }
}

impl<T: Spelling> Equivalent<T> for OtherSpelling<'_> {
    fn equivalent(&self, member: &T) -> bool {
        member.as_text().is_some_and(|text| self.of.is_other_spelling_of(text) && Some(text) != self.except)
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Text::new(text, None)
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0.text
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.0.hash == other.0.hash && self.identity() == other.identity()
    }
}

impl Eq for Text {}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self)
    }
}
