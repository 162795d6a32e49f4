//! An entry that is one expression in quotes, or an array of them.

use super::reader::{Read, Reader, Toml};
use crate::base::source::Quoted;
use schemars::JsonSchema;
use toml::de::DeValue;

#[derive(JsonSchema)]
#[serde(untagged)]
pub enum Expressions {
    One(Quoted),
    Several(Vec<Quoted>),
}

impl Expressions {
    pub fn texts(&self) -> Vec<String> {
        self.items().into_iter().map(|(_, item)| item.text.clone()).collect()
    }

    /// Each with its place from 1, where there is an array.
    pub fn items(&self) -> Vec<(Option<usize>, &Quoted)> {
        match self {
            Expressions::One(only) => vec![(None, only)],
            Expressions::Several(items) => (1..).map(Some).zip(items).collect(),
        }
    }
}

impl Read for Expressions {
    fn read(value: &Toml<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        match value.get_ref() {
            DeValue::Array(items) => reader.each(items).map(Expressions::Several),
            DeValue::Table(_) => {
                let help = if reader.written(value).starts_with('{') {
                    "write only the expression: `name = \"x < y\"`; a rule with a cost goes under `[wishes]`"
                } else {
                    "a name with a dot needs quotes: `\"1. rows\" = ...`"
                };
                reader.report(reader.wrong_shape(value, "an expression in quotes").help(help))
            }
            _ => Quoted::read(value, reader).map(Expressions::One),
        }
    }
}
