//! What a text remembers of the sheet that it came from.

use super::Text;
use crate::base::moment::Orders;
use rustc_hash::FxHashMap;

/// An entry under `[files]`, as far as a message needs it.
#[derive(Clone, Debug, Default)]
pub struct FileEntry {
    pub name: String,
    /// The entry's path, if it is written as a plain string and not as a table.
    pub bare_path: Option<String>,
}

impl FileEntry {
    /// Says how to give the entry a setting, such as `dates = "dmy"`.
    pub fn advice(&self, setting: &str) -> String {
        let name = &self.name;
        match &self.bare_path {
            Some(path) => format!("write `{name} = {{ path = {path:?}, {setting} }}` under `[files]`"),
            None => format!("give `{name}` under `[files]` the key `{setting}`"),
        }
    }
}

/// What the cells of one column share.
#[derive(Debug, Default)]
pub struct Column {
    pub name: String,
    pub entry: FileEntry,
    /// Whether the column is listed under `text`, so that its cells are taken letter for letter.
    pub is_exact: bool,
    /// How its dates may be written. Empty unless it holds dates or times.
    pub orders: Orders,
    /// Whether most of its cells name a month or a weekday, so that `May` is a month here and not a person.
    pub holds_calendar_words: bool,
    /// The first cell that keeps it from being a column of numbers.
    pub culprit: Option<Text>,
    /// For each text that the column spells in several ways, two of those spellings. The key is the folded text.
    pub twins: FxHashMap<String, [Text; 2]>,
}

impl Column {
    /// Says how to have its cells taken letter for letter.
    pub fn advice_as_text(&self) -> String {
        self.entry.advice(&format!("text = [{:?}]", self.name))
    }
}

/// An ambiguous cell. It becomes an error only when an expression reads it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Doubt {
    pub cell: Text,
    pub message: String,
    pub help: String,
}
