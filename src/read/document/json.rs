//! JSON data. An array of objects is read as a sheet is, except that every value keeps its kind.

use super::data::{Data, Shape};
use super::file_entry::Settings;
use super::sheet::{self, Cell, Flaw, Row, Stored};
use crate::base::decimal;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::source::{SourceId, Span, offset_in};
use crate::base::text::{Column, Doubt, Text};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::fmt;
use std::sync::Arc;

const DEEPEST: usize = 128;

pub fn read(text: &str, source: SourceId, settings: &Settings, notes: &mut Vec<Diagnostic>) -> Result<Data> {
    let reader = Reader { text, source: Some(source), settings };
    let mut data = reader.value(reader.parsed(text)?, 0)?;
    reader.read_rows(&mut data, notes)?;
    Ok(data)
}

/// Reads JSON that is not a data file, such as an answer. Its strings are plain texts, and not cells.
pub fn from_json(text: &str) -> Result<Data> {
    let reader = Reader { text, source: None, settings: &Settings::default() };
    reader.value(reader.parsed(text)?, 0)
}

pub fn place_of_json_error(error: &serde_json::Error, text: &str, source: SourceId) -> Span {
    let line: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let at = text.floor_char_boundary(line + error.column().saturating_sub(1));
    source.span(at..text.ceil_char_boundary(at + 1))
}

struct Reader<'r> {
    text: &'r str,
    source: Option<SourceId>,
    settings: &'r Settings,
}

impl<'r> Reader<'r> {
    /// `part` is a slice of the text.
    fn span(&self, part: &str) -> Option<Span> {
        let start = offset_in(self.text, part);
        Some(self.source?.span(start..start + part.len()))
    }

    fn invalid(&self, part: &str, error: &serde_json::Error) -> Diagnostic {
        let within = self.source.filter(|_| part == self.text).map(|it| place_of_json_error(error, part, it));
        Diagnostic::new(Code::BadData, format!("this is not valid JSON: {error}"))
            .at(within.or(self.span(part)), "here")
    }

    fn parsed<T: serde::Deserialize<'r>>(&self, part: &'r str) -> Result<T> {
        serde_json::from_str(part).map_err(|error| self.invalid(part, &error))
    }

    fn value(&self, raw: &'r RawValue, depth: usize) -> Result<Data> {
        let written = raw.get();
        let span = self.span(written);
        let refuse = |code, message: String| Diagnostic::new(code, message).at(span, "here");
        let shape = match written.as_bytes()[0] {
            _ if depth > DEEPEST => {
                return Err(refuse(Code::Limit, format!("this JSON is nested over {DEEPEST} deep")));
            }
            b'n' => Shape::Text(Text::new("", span)),
            b't' | b'f' => Shape::Truth(written == "true"),
            b'"' => Shape::Text(self.string(raw)?),
            b'[' => {
                let items: Vec<&RawValue> = self.parsed(written)?;
                Shape::List(items.into_iter().map(|item| self.value(item, depth + 1)).collect::<Result<_>>()?)
            }
            b'{' => {
                let entries = serde_json::Deserializer::from_str(written).deserialize_map(EveryEntry);
                let entries = entries.map_err(|error| self.invalid(written, &error))?.into_iter();
                let entries = entries.map(|(key, value)| Ok((self.string(key)?, self.value(value, depth + 1)?)));
                Shape::table(entries.collect::<Result<_>>()?)?
            }
            _ => Shape::Number(
                decimal::parse(written)
                    .ok_or_else(|| refuse(Code::BadData, "a number in this JSON has more than 37 digits".into()))?,
            ),
        };
        Ok(shape.at(span))
    }

    fn string(&self, raw: &'r RawValue) -> Result<Text> {
        Ok(Text::new(&self.parsed::<String>(raw.get())?, self.span(raw.get())))
    }

    /// Treats every array of objects as a sheet: leaves out its rows of totals, and turns its strings into cells.
    fn read_rows(&self, data: &mut Data, notes: &mut Vec<Diagnostic>) -> Result<()> {
        match &mut data.shape {
            Shape::Table(entries) => entries.iter_mut().try_for_each(|(_, value)| self.read_rows(value, notes))?,
            Shape::List(items) => {
                items.iter_mut().try_for_each(|item| self.read_rows(item, notes))?;
                if let Some(rows) = as_rows(items) {
                    let mut is_left_out = sheet::rows_left_out(None, &[], &rows, self.settings, notes)?.into_iter();
                    items.retain(|_| is_left_out.next() == Some(false));
                }
                let names = Arc::new(Column::default());
                let mut columns: IndexMap<Text, Vec<&mut Data>> = IndexMap::new();
                for item in items {
                    let Shape::Table(entries) = &mut item.shape else { continue };
                    for (key, value) in entries {
                        *key = Text::cell(key, key.origin(), Some(&names));
                        columns.entry(key.clone()).or_default().push(value);
                    }
                }
                for (name, values) in columns {
                    self.read_column(&name, values);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn read_column(&self, name: &str, values: Vec<&mut Data>) {
        let is_text = |value: &Data| if let Shape::Text(text) = &value.shape { Some(text.clone()) } else { None };
        let (texts, values): (Vec<Text>, Vec<_>) = values.into_iter().filter_map(|it| Some((is_text(it)?, it))).unzip();
        let filled = texts.iter().filter(|text| !text.is_empty() && !self.settings.is_empty(text));
        let column = sheet::json_column(name, &Vec::from_iter(filled.map(|it| (&**it, it.origin()))), self.settings);
        for (text, value) in texts.into_iter().zip(values) {
            value.shape = if self.settings.is_empty(&text) {
                Shape::Text(Text::cell("", text.origin(), Some(&column)))
            } else if sheet::formula_error(&text) && !column.is_exact {
                let (message, help) = Flaw::Error.explain(&text);
                Shape::InDoubt(Box::new(Doubt { cell: text, message, help: help.into() }))
            } else {
                Shape::Text(Text::cell(&text, text.origin(), Some(&column)))
            };
        }
    }
}

/// The items as a sheet would have them, if all are objects with the keys of the first and single values.
fn as_rows(items: &[Data]) -> Option<Vec<Row>> {
    let Shape::Table(first) = &items.first()?.shape else { return None };
    let columns: FxHashMap<&Text, usize> = first.iter().map(|(key, _)| key).zip(0..).collect();
    let row = |(item, number): (&Data, usize)| {
        let Shape::Table(entries) = &item.shape else { return None };
        let mut cells = vec![Cell::empty(item.span?); Some(entries.len()).filter(|count| *count == columns.len())?];
        for (key, value) in entries {
            let text = match &value.shape {
                Shape::Number(number) => decimal::exact(number),
                Shape::Truth(truth) => truth.to_string(),
                Shape::Text(text) => text.trim().to_owned(),
                _ => return None,
            };
            cells[*columns.get(key)?] = Cell { text, span: value.span?, stored: Stored::Text };
        }
        Some(Row::new(item.span?, number, false, cells))
    };
    items.iter().zip(1..).map(row).collect()
}

/// The entries of an object as they are written. serde_json's own map would keep only the last of a repeated key.
struct EveryEntry;

impl<'de> Visitor<'de> for EveryEntry {
    type Value = Vec<(&'de RawValue, &'de RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> std::result::Result<Self::Value, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose()).collect()
    }
}
