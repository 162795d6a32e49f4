//! What an entry under `[files]` says about how its file is to be read.

use super::figures::Mark;
use super::reader::{Read, Reader, Toml, section};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::moment::Order;
use crate::base::source::Quoted;
use crate::base::text::{FileEntry, Text, folded};
use schemars::JsonSchema;
use toml::de::DeValue;

section! {
    /// A data file, with what settles how it is read.
    #[schemars(extend("required" = ["path"]))]
    FileTable "keys of a data file" {
        /// The path from this file. `--file` replaces it.
        path: Quoted,
        /// The header's row, as a spreadsheet numbers it. `false`: there is none, and each row is a list.
        header: Header,
        /// Rows whose first filled cell starts with one of these words are left out. Every other row is data.
        skip: Words,
        /// The order of a date's day, month and year.
        #[schemars(with = "Option<String>", extend("enum" = Order::NAMES))]
        dates: Order,
        /// The character before the fraction of a number.
        #[schemars(with = "Option<String>", extend("enum" = [".", ","]))]
        decimal: Mark,
        /// Columns that are taken letter for letter: never numbers or dates, and letter case counts.
        text: Words,
        /// Cells that stand for nothing, and are read as ''.
        empty: Words,
    }
}

/// A path alone, or a table with `path`.
#[derive(JsonSchema)]
#[serde(untagged)]
pub enum DataFile {
    Path(Quoted),
    Table(Box<FileTable>),
}

#[derive(Clone, Copy, PartialEq, JsonSchema)]
#[serde(untagged)]
pub enum Header {
    Row(#[schemars(range(min = 1))] usize),
    /// `true` is the first row that is not empty.
    Present(bool),
}

/// A text, or an array of them.
#[derive(JsonSchema)]
#[serde(untagged)]
pub enum Words {
    One(Quoted),
    Several(Vec<Quoted>),
}

#[derive(Default)]
pub struct Settings {
    pub entry: FileEntry,
    pub header: Option<Header>,
    /// The words of `skip`, after `folded`.
    pub skip: Option<Vec<String>>,
    pub dates: Option<Order>,
    pub decimal: Option<Mark>,
    text: Vec<Quoted>,
    /// The words of `empty`, after `folded`.
    empty: Vec<String>,
}

impl DataFile {
    pub fn path(&self) -> &Quoted {
        match self {
            DataFile::Path(path) => path,
            DataFile::Table(table) => table.path.as_ref().expect("a table without a path is refused on reading"),
        }
    }

    /// `name` is the entry's key under `[files]`.
    pub fn into_settings(self, name: &str) -> Settings {
        let entry = |bare_path| FileEntry { name: name.into(), bare_path };
        let listed = |words: Words| match words {
            Words::One(word) => vec![word],
            Words::Several(words) => words,
        };
        let all_folded = |words: Words| listed(words).iter().map(|word| folded(&Text::from(&*word.text))).collect();
        match self {
            DataFile::Path(path) => Settings { entry: entry(Some(path.text)), ..Settings::default() },
            DataFile::Table(table) => Settings {
                entry: entry(None),
                header: table.header,
                skip: table.skip.map(all_folded),
                dates: table.dates,
                decimal: table.decimal,
                text: table.text.map(listed).unwrap_or_default(),
                empty: table.empty.map(all_folded).unwrap_or_default(),
            },
        }
    }
}

fn names_column(word: &Quoted, column: &str) -> bool {
    folded(&Text::from(&*word.text)) == folded(&Text::from(column))
}

impl Settings {
    pub fn is_text(&self, column: &str) -> bool {
        self.text.iter().any(|word| names_column(word, column))
    }

    pub fn is_empty(&self, cell: &str) -> bool {
        !self.empty.is_empty() && self.empty.contains(&folded(&Text::from(cell)))
    }

    /// Fails if `text` lists a column that is not among these.
    pub fn check_columns(&self, columns: &[&str]) -> Result<()> {
        let is_unknown = |word: &&Quoted| !columns.iter().any(|column| names_column(word, column));
        let Some(word) = self.text.iter().find(is_unknown) else { return Ok(()) };
        let error = Diagnostic::new(Code::UnknownName, format!("`{}` has no column '{}'", self.entry.name, word.text));
        Err(error.at(word.span, "no such column").suggest(&word.text, columns, "columns"))
    }
}

impl Read for DataFile {
    fn read(value: &Toml<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        if !value.get_ref().is_table() {
            return Quoted::read(value, reader).map(DataFile::Path);
        }
        let table: FileTable = reader.without_errors(value)?;
        if table.path.is_none() {
            return reader.refuse(value, "this data file has no `path`", "where is it?", "add `path = \"staff.csv\"`");
        }
        Some(DataFile::Table(Box::new(table)))
    }
}

impl Read for Header {
    fn read(value: &Toml<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        let row = reader.deserialize(value).filter(|row| *row > 0).map(Header::Row);
        row.or(value.get_ref().as_bool().map(Header::Present)).or_else(|| {
            let help = "rows count from 1, as in a spreadsheet";
            reader.refuse(value, "`header` is the number of a row, or `false`", "neither", help)
        })
    }
}

impl Read for Words {
    fn read(value: &Toml<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        match value.get_ref() {
            DeValue::Array(items) => reader.each(items).map(Words::Several),
            _ => Quoted::read(value, reader).map(Words::One),
        }
    }
}

impl Read for Order {
    fn read(value: &Toml<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        Order::named(&String::read(value, reader)?).or_else(|| {
            let message = format!("`dates` cannot be {}", reader.written(value));
            reader.refuse(value, &message, "not an order", "write \"dmy\", \"mdy\" or \"ymd\"")
        })
    }
}

impl Read for Mark {
    fn read(value: &Toml<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        match String::read(value, reader)?.as_str() {
            "." => Some(Mark::Point),
            "," => Some(Mark::Comma),
            _ => {
                let message = format!("`decimal` cannot be {}", reader.written(value));
                reader.refuse(value, &message, "not a decimal mark", "write \".\" or \",\"")
            }
        }
    }
}
