//! Reads TOML entry by entry, because serde alone would stop at the first error.

use super::data::{Data, Shape};
use super::{strings, toml_errors};
use crate::base::decimal::{self, Rational};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::source::{Quoted, SourceId, Sources, Span};
use crate::base::text::Text;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use std::borrow::Cow;
use std::collections::BTreeMap;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

pub type Toml<'t> = Spanned<DeValue<'t>>;

pub fn read_document<T: Read>(text: &str, source: SourceId, diagnostics: &mut Vec<Diagnostic>) -> Option<T> {
    let (table, errors) = DeTable::parse_recoverable(text);
    if !errors.is_empty() {
        diagnostics.extend(toml_errors::explain(errors, text, source));
        return None;
    }
    let root = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
    T::read(&root, &mut Reader { text, source, diagnostics })
}

/// Reads a source that is one TOML value. `None` if it is not TOML.
pub fn read_value(sources: &Sources, source: SourceId) -> Option<Result<Data>> {
    let text = &sources.get(source).text;
    let mut diagnostics = Vec::new();
    let data = Data::read(&DeValue::parse(text).ok()?, &mut Reader { text, source, diagnostics: &mut diagnostics });
    Some(data.ok_or_else(|| diagnostics.remove(0)))
}

pub trait Read: Sized {
    /// `None` only after an error has been reported.
    fn read(value: &Toml<'_>, reader: &mut Reader<'_>) -> Option<Self>;
}

pub struct Reader<'r> {
    text: &'r str,
    source: SourceId,
    pub diagnostics: &'r mut Vec<Diagnostic>,
}

impl<'r> Reader<'r> {
    pub fn span<T>(&self, value: &Spanned<T>) -> Span {
        self.source.span(value.span())
    }

    pub fn written<T>(&self, value: &Spanned<T>) -> &'r str {
        &self.text[value.span()]
    }

    pub fn report<T>(&mut self, diagnostic: Diagnostic) -> Option<T> {
        self.diagnostics.push(diagnostic);
        None
    }

    /// Reports an error that points at the whole of a value.
    pub fn refuse<T>(&mut self, value: &Toml<'_>, message: &str, label: &str, help: &str) -> Option<T> {
        self.report(Diagnostic::new(Code::WrongShape, message).at(self.span(value), label).help(help))
    }

    /// Reads a table, and gives it only if no entry had an error. So a key that it lacks was not written at all.
    pub fn without_errors<T: Read>(&mut self, value: &Toml<'_>) -> Option<T> {
        let errors = self.diagnostics.len();
        T::read(value, self).filter(|_| self.diagnostics.len() == errors)
    }

    pub fn wrong_shape(&self, value: &Toml<'_>, wanted: &str) -> Diagnostic {
        let found = match value.get_ref() {
            DeValue::String(_) => "a string",
            DeValue::Integer(_) | DeValue::Float(_) => "a number",
            DeValue::Boolean(_) => "a truth",
            DeValue::Datetime(_) => "a date",
            DeValue::Array(_) => "an array",
            DeValue::Table(_) => "a table",
        };
        Diagnostic::new(Code::WrongShape, format!("expected {wanted}, found {found}")).at(self.span(value), found)
    }

    pub fn deserialize<T: DeserializeOwned>(&self, value: &Toml<'_>) -> Option<T> {
        T::deserialize(ValueDeserializer::from(value.clone())).ok()
    }

    pub fn table<'v, 't>(&mut self, value: &'v Toml<'t>) -> Option<&'v DeTable<'t>> {
        value.get_ref().as_table().or_else(|| {
            let help =
                "write the heading in single brackets, as `[constraints]`, with lines of `name = value` under it";
            self.report(self.wrong_shape(value, "a table").help(help))
        })
    }

    /// Reads every item, even after one has failed.
    pub fn each<T: Read>(&mut self, items: &[Toml<'_>]) -> Option<Vec<T>> {
        let read: Vec<T> = items.iter().filter_map(|item| T::read(item, self)).collect();
        (read.len() == items.len()).then_some(read)
    }

    pub fn unknown_key(&mut self, key: &Spanned<Cow<'_, str>>, known: &[&str], plural: &str) {
        let word = key.get_ref();
        let error = Diagnostic::new(Code::UnknownKey, format!("`{word}` is not one of the {plural}"));
        self.diagnostics.push(error.at(self.span(key), "unknown key").suggest(word, known, plural));
    }
}

/// Declares a table with fixed keys, each of which may be absent.
macro_rules! section {
    ($(#[$about:meta])* $name:ident $plural:literal { $($(#[$field_about:meta])* $field:ident: $kind:ty,)* }) => {
        #[derive(Default, JsonSchema)]
        #[serde(deny_unknown_fields)]
        $(#[$about])*
        pub struct $name {
            $($(#[$field_about])* pub $field: Option<$kind>,)*
            #[serde(skip)]
            pub has_unknown_key: bool,
        }

        impl $name {
            pub fn keys() -> Vec<&'static str> {
                vec![$(stringify!($field).trim_start_matches("r#")),*]
            }
        }

        impl Read for $name {
            fn read(value: &Toml<'_>, reader: &mut Reader<'_>) -> Option<Self> {
                let mut section = Self::default();
                for (key, value) in reader.table(value)? {
                    match key.get_ref().as_ref() {
                        $(word if word == stringify!($field).trim_start_matches("r#") => {
                            section.$field = Read::read(value, reader)
                        })*
                        _ => {
                            reader.unknown_key(key, &Self::keys(), $plural);
                            section.has_unknown_key = true;
                        }
                    }
                }
                Some(section)
            }
        }
    };
}
pub(super) use section;

/// A table with keys of the author's choice, in file order.
pub struct Entries<T> {
    pub values: Vec<(Quoted, Option<T>)>,
    pub places: Vec<NamedEntry>,
}

/// A key, and the place of the whole entry.
#[derive(Clone)]
pub struct NamedEntry {
    pub key: String,
    pub span: Span,
}

impl NamedEntry {
    /// A key may declare several variables, `a, b`, or a function, `f(x)`.
    pub fn names(&self) -> impl Iterator<Item = Text> {
        self.key.split('(').next().unwrap_or_default().split(',').map(|name| name.trim().into())
    }
}

impl<T: Read> Read for Entries<T> {
    fn read(value: &Toml<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        let mut entries = Entries { values: Vec::new(), places: Vec::new() };
        for (key, value) in reader.table(value)? {
            let name = strings::decode(reader.written(key), reader.span(key));
            let span =
                reader.source.span(key.span().start.min(value.span().start)..key.span().end.max(value.span().end));
            entries.places.push(NamedEntry { key: name.text.clone(), span });
            entries.values.push((name, T::read(value, reader)));
        }
        Some(entries)
    }
}

pub struct Placed<T>(pub Span, pub T);

impl<T: Read> Read for Placed<T> {
    fn read(value: &Toml<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        Some(Placed(reader.span(value), T::read(value, reader)?))
    }
}

impl Read for String {
    fn read(value: &Toml<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        let text = value.get_ref().as_str().map(String::from);
        text.or_else(|| reader.report(reader.wrong_shape(value, "a string").help("put it in quotes")))
    }
}

impl Read for bool {
    fn read(value: &Toml<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        value.get_ref().as_bool().or_else(|| reader.report(reader.wrong_shape(value, "`true` or `false`")))
    }
}

impl Read for Quoted {
    fn read(value: &Toml<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        if !value.get_ref().is_str() {
            let help = if value.get_ref().is_array() {
                "write one expression here, in quotes; plain data goes under `[params]`"
            } else {
                "put it in quotes; plain data goes under `[params]`"
            };
            return reader.report(reader.wrong_shape(value, "a string").help(help));
        }
        Some(strings::decode(reader.written(value), reader.span(value)))
    }
}

impl Read for Data {
    fn read(value: &Toml<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        let span = reader.span(value);
        let mut number = |number: Option<Rational>| {
            let error = || Diagnostic::new(Code::BadData, "this is not an exact number of at most 37 digits");
            number
                .filter(decimal::fits)
                .map(Shape::Number)
                .or_else(|| reader.report(error().at(span, "cannot be held")))
        };
        let shape = match value.get_ref() {
            DeValue::Integer(digits) => {
                number(i128::from_str_radix(digits.as_str(), digits.radix()).ok().map(Rational::from))?
            }
            DeValue::Float(digits) => number(decimal::parse(digits.as_str()))?,
            DeValue::Boolean(truth) => Shape::Truth(*truth),
            DeValue::String(text) => Shape::Text(Text::new(&text.replace("\r\n", "\n"), Some(span))),
            DeValue::Datetime(date) => Shape::Text(Text::new(&date.to_string(), Some(span))),
            DeValue::Array(items) => Shape::List(reader.each(items)?),
            DeValue::Table(table) => {
                let read = |(key, value): (&Spanned<Cow<'_, str>>, _)| {
                    Some((Text::new(key.get_ref(), Some(reader.span(key))), Data::read(value, reader)?))
                };
                let entries = table.iter().map(read).collect::<Option<_>>()?;
                Shape::table(entries).map_err(|error| reader.diagnostics.push(error)).ok()?
            }
        };
        Some(shape.at(span))
    }
}

/// Gives a type the schema of the plain type that it is read from.
macro_rules! schema_of {
    ($($name:ty $(where $generic:ident)? => $plain:ty;)*) => {$(
        impl$(<$generic: JsonSchema>)? JsonSchema for $name {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                <$plain>::schema_name()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                <$plain>::json_schema(generator)
            }
        }
    )*};
}

schema_of! {
    Quoted => String;
    Data => serde_json::Value;
    Placed<T> where T => T;
    Entries<T> where T => BTreeMap<String, T>;
}
