//! The output of `check` and `eval`: how many variables and instances each part makes, and the shape of an expression.

use super::explain::{domain, shape_of_lists};
use super::json::{Fields, fields};
use super::terminal::{padding, printable, width};
use super::words::sketch;
use crate::base::decimal::Rational;
use crate::base::diagnostic::{counted, grouped};
use crate::model::{Array, Kind, Lists, Model};
use crate::read::value::Value;
use indexmap::IndexMap;
use serde_json::Value as Json;

fn instances(model: &Model) -> IndexMap<String, usize> {
    let mut counts = IndexMap::new();
    for constraint in &model.constraints {
        *counts.entry(constraint.name.to_string()).or_default() += constraint.made;
    }
    counts
}

pub fn fields(model: &Model) -> Fields {
    let count = |array: &Array| model.lists_of(array).map_or(array.variables.len(), Lists::count);
    let variables: Json = model.named_arrays().map(|array| (array.name.to_string(), count(array))).collect();
    fields! { "variables": variables, "instances": instances(model).into_iter().collect::<Json>() }
}

pub fn text(model: &Model) -> String {
    let variables = model.named_arrays().map(|array| {
        let hidden = if array.hidden { ", hidden" } else { "" };
        if let Some(lists) = model.lists_of(array) {
            return (array.name.to_string(), shape_of_lists(lists) + hidden);
        }
        let domain = if array.variables.is_empty() { String::new() } else { format!(" in {}", domain(model, array)) };
        (array.name.to_string(), format!("{}{domain}{hidden}", counted(array.variables.len(), "variable")))
    });
    let instances = instances(model).into_iter().map(|(name, count)| (name, counted(count, "instance")));
    let lines: Vec<_> = variables.chain(instances).map(|(name, made)| (printable(&name).into_owned(), made)).collect();
    let name_width = lines.iter().map(|(name, _)| width(name)).max().unwrap_or(0);
    lines.iter().map(|(name, made)| format!("  {name}{}  {}\n", padding(name, name_width), printable(made))).collect()
}

/// Describes a value that depends on variables.
pub fn shape(model: &Model, value: &Value) -> String {
    let mut lengths = Vec::new();
    let mut inner = value.clone();
    while let Some(items) = inner.as_collection().filter(|items| !items.is_empty()) {
        let length = |item: Value| item.as_collection().map(|item| item.len());
        lengths.push(grouped(items.len()));
        if items.values().any(|item| length(item) != length(items.get(0))) {
            break;
        }
        inner = items.get(0);
    }
    match value {
        Value::Collection(_) => {
            format!("a collection of {} that depends on variables: {}", lengths.join(" by "), sketch(model, value))
        }
        Value::Term(symbolic) if symbolic.kind == Kind::Number => {
            let bounds = model.terms.bounds(symbolic.term);
            let [low, high] =
                [bounds.low, bounds.high].map(|end| Value::number(Rational::new(end, symbolic.scale.into())));
            format!("a number that depends on variables, from {low} to {high} at the widest")
        }
        Value::Term(symbolic) => {
            format!("a {} that depends on variables", if symbolic.kind == Kind::Text { "text" } else { "truth" })
        }
        _ if value.as_list().is_some() => "a list that depends on variables".into(),
        _ => "a value that depends on variables".into(),
    }
}
