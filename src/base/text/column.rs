//! What a text remembers of the sheet that it came from.

use super::Text;
use crate::base::moment::Orders;
use rustc_hash::FxHashMap;

/// An entry under `[files]`, as far as a message needs it.
#[derive(Clone, Debug, Default)]
pub struct FileEntry {
    pub name: String,
    /// The path, unless the entry is a table already.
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
    /// It is listed under `text`, so its cells are taken letter for letter.
    pub is_exact: bool,
    /// How its dates may be written. Empty unless it holds dates or times.
    pub orders: Orders,
    /// Most of its cells name a month or a weekday, so `May` is no person here.
    pub holds_calendar_words: bool,
    /// The first cell that keeps it from being a column of numbers.
    pub culprit: Option<Text>,
    /// Two spellings of each text that it spells in several ways, under the folded text.
    pub twins: FxHashMap<String, [Text; 2]>,
}

impl Column {
    /// Says how to have its cells taken letter for letter.
    pub fn advice_as_text(&self) -> String {
        self.entry.advice(&format!("text = [{:?}]", self.name))
    }
}

/// A cell with no sure reading. It is an error only once something reads it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Doubt {
    pub cell: Text,
    pub message: String,
    pub help: String,
}
