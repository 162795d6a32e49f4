//! Variables, values and instances in a player's words, or else by their names in the file.

use crate::model::{Instance, Model, Topic, VarId};
use crate::read::value::{Annotated, Value};

type Phrase<'w> = Box<dyn Fn(Topic<'_>) -> Option<String> + 'w>;

pub struct Words<'w> {
    pub model: &'w Annotated,
    phrase: Phrase<'w>,
}

impl<'w> Words<'w> {
    /// `phrase` gives the puzzle's own words, where it has some.
    pub fn new(model: &'w Annotated, phrase: impl Fn(Topic<'_>) -> Option<String> + 'w) -> Self {
        Words { model, phrase: Box::new(phrase) }
    }

    pub fn own(&self, topic: Topic<'_>) -> Option<String> {
        (self.phrase)(topic)
    }

    pub fn variable(&self, variable: VarId) -> String {
        self.own(Topic::Variable(variable)).unwrap_or_else(|| self.model.variable_name(variable))
    }

    pub fn value(&self, variable: VarId, code: i64) -> String {
        self.own(Topic::Value(variable, code)).unwrap_or_else(|| {
            let value = self.model.meaning(variable, code);
            if self.own(Topic::Variable(variable)).is_some() { value.plain() } else { value.to_string() }
        })
    }

    /// Such as `row 3`, or without words `rows (r = 3)`.
    pub fn instance(&self, instance: Instance) -> String {
        self.own(Topic::Instance(instance)).unwrap_or_else(|| {
            let name = &self.model.constraint_of(instance).name;
            match instance_name(self.model, instance)[name.len()..].strip_prefix(", ") {
                Some(which) => format!("{name} ({which})"),
                None => name.to_string(),
            }
        })
    }

    /// The row and column of each cell that an instance's phrase names in the form `r2c3`.
    pub fn cells_named_by(&self, instance: Instance) -> Vec<(usize, usize)> {
        let cell = |word: &str| {
            let (row, column) = word.strip_prefix('r')?.split_once('c')?;
            row.parse().ok().zip(column.parse().ok())
        };
        let phrase = self.own(Topic::Instance(instance)).unwrap_or_default();
        phrase.split(|letter: char| !letter.is_alphanumeric()).filter_map(cell).collect()
    }
}

/// A value as it would be written, with variables by name.
pub fn sketch(model: &Model, value: &Value) -> String {
    match value {
        Value::Term(symbolic) => {
            model.terms.as_variable(symbolic.term).map_or("…".into(), |variable| model.variable_name(variable))
        }
        Value::Collection(items) => items.sketch(&|item| sketch(model, item)),
        _ => value.to_string(),
    }
}

/// Joins the parts that are not empty.
pub fn joined(parts: &[&str], separator: &str) -> String {
    Vec::from_iter(parts.iter().copied().filter(|part| !part.is_empty())).join(separator)
}

/// An instance's loop values, such as `i = 1, j = 2`.
pub fn loop_values(model: &Annotated, instance: Instance) -> String {
    let binding = |(name, value)| format!("{name} = {}", sketch(model, value));
    Vec::from_iter(model.loop_values(instance).map(binding)).join(", ")
}

/// An instance's name, such as `diagonals, i = 1, j = 2`.
pub fn instance_name(model: &Annotated, instance: Instance) -> String {
    let constraint = model.constraint_of(instance);
    let item = constraint.item.map(|item| format!("item {item}")).unwrap_or_default();
    joined(&[&constraint.name, &item, &loop_values(model, instance)], ", ")
}
