//! Values, solutions and instances as JSON.

use crate::base::decimal::{self, Rational};
use crate::base::text::Text;
use crate::model::{Array, Instance, Keys, Model, VarId};
use crate::read::value::{Annotated, Missed, Value};
use rustc_hash::FxHashMap;
use serde_json::{Map, Value as Json, json};

pub type Fields = Map<String, Json>;

/// The fields of an object, written as for `json!`.
macro_rules! fields {
    ($($body:tt)*) => {
        match serde_json::json!({ $($body)* }) {
            serde_json::Value::Object(fields) => fields,
            _ => unreachable!("braces make an object"),
        }
    };
}
pub(crate) use fields;

/// In full if it is a finite decimal, else the nearest double.
pub fn number(number: &Rational) -> Json {
    decimal::finite(number)
        .and_then(|digits| digits.parse().ok())
        .map_or_else(|| decimal::approximate(number).into(), Json::Number)
}

pub fn value(shown: &Value) -> Json {
    match shown {
        Value::Integer(integer) => (*integer).into(),
        Value::Rational(rational) => number(rational),
        Value::Truth(truth) => (*truth).into(),
        Value::Text(text) => (**text).into(),
        Value::Collection(items) if items.keys.is_list() => items.values().map(|item| value(&item)).collect(),
        Value::Collection(items) => items.entries().map(|(key, item)| (key.to_string(), value(&item))).collect(),
        Value::InDoubt(doubt) => (*doubt.cell).into(),
        Value::Term(_) | Value::Restricted(_) | Value::Undefined => Json::Null,
    }
}

pub fn entries(entries: &[(Text, Value)]) -> Json {
    entries.iter().map(|(name, shown)| (name.to_string(), value(shown))).collect()
}

/// The values of the ranks, if there are any.
pub fn objectives(values: &[Rational]) -> Fields {
    let Some(first) = values.first() else { return Fields::new() };
    let is_rounded = |value: &Rational| decimal::finite(value).is_none();
    let mut fields = fields! { "objective": number(first) };
    if is_rounded(first) {
        fields.insert("objective_exact".into(), first.to_string().into());
    }
    if values.len() > 1 {
        fields.insert("objectives".into(), values.iter().map(number).collect());
        if values.iter().any(is_rounded) {
            fields.insert("objectives_exact".into(), values.iter().map(Rational::to_string).collect());
        }
    }
    fields
}

/// The loop names of an instance whose values are constant.
pub fn loop_values(model: &Annotated, instance: Instance) -> Json {
    let constants = model.loop_values(instance).filter(|(_, bound)| bound.is_constant());
    constants.map(|(name, bound)| (name.to_string(), value(bound))).collect()
}

/// Shaped like a solution, with the values of each variable as a list.
pub fn possible(model: &Model, values: &[Vec<i64>]) -> Json {
    let cell =
        |array: &Array, codes: &[i64]| Value::list(codes.iter().map(|code| model.decode(array, *code)).collect());
    entries(&super::explain::possible(model, values, cell))
}

fn instance(model: &Annotated, instance: Instance) -> Fields {
    let constraint = model.constraint_of(instance);
    let mut fields = fields! { "constraint": *constraint.name, "with": loop_values(model, instance) };
    if let Some(item) = constraint.item {
        fields.insert("item".into(), item.into());
    }
    fields
}

pub fn variable(model: &Model, variable: VarId) -> Fields {
    let array = model.array_of(variable);
    let keys: Json = model.shown_keys(variable).into_iter().map(|key| value(&key.into())).collect();
    fields! { "variable": *array.name, "keys": keys }
}

pub fn missed(model: &Annotated, missed: &[Missed]) -> Json {
    let with_cost = |missed: &Missed| {
        let mut fields = instance(model, missed.instance);
        fields.insert("cost".into(), value(&missed.cost));
        fields
    };
    missed.iter().map(with_cost).collect()
}

pub fn instances(model: &Annotated, places: &[usize]) -> Json {
    places.iter().map(|place| instance(model, model.instances[*place])).collect()
}

/// A template of a solution's JSON line, with gaps for the values. Writing these lines limits the speed of a listing,
/// so no JSON tree is built.
pub struct SolutionLine {
    gaps: Vec<Gap>,
    frame: String,
    /// For each visible array, the JSON of each code. `None` for integers, whose codes are their values.
    spellings: Vec<Option<FxHashMap<i64, String>>>,
}

struct Gap {
    /// The byte offset in `frame`.
    offset: usize,
    variable: VarId,
    /// The index of the variable's array in `spellings`.
    array: usize,
}

impl SolutionLine {
    pub fn new(model: &Model) -> Self {
        let mut line = SolutionLine { gaps: Vec::new(), frame: r#"{"solution":{"#.into(), spellings: Vec::new() };
        for (place, array) in model.visible_arrays().enumerate() {
            line.frame += &format!("{}{}:", if place > 0 { "," } else { "" }, json!(*array.name));
            let mut next = array.variables.start;
            line.nest(&array.axes, &mut next);
            let spelled = |code| (code, value(&model.decode(array, code)).to_string());
            line.spellings.push((!array.is_integer()).then(|| array.domain.values().map(spelled).collect()));
        }
        line.frame.push('}');
        line
    }

    fn nest(&mut self, axes: &[(Keys, usize)], next: &mut VarId) {
        let Some(((keys, length), inner)) = axes.split_first() else {
            self.gaps.push(Gap { offset: self.frame.len(), variable: *next, array: self.spellings.len() });
            *next += 1;
            return;
        };
        self.frame.push(if keys.is_list() { '[' } else { '{' });
        for place in 0..*length {
            self.frame += if place > 0 { "," } else { "" };
            if !keys.is_list() {
                self.frame += &format!("{}:", json!(keys.key(place).to_string()));
            }
            self.nest(inner, next);
        }
        self.frame.push(if keys.is_list() { ']' } else { '}' });
    }

    pub fn write(&self, line: &mut String, assignment: &[i64], more: &Fields) {
        let mut digits = itoa::Buffer::new();
        let mut done = 0;
        for Gap { offset, variable, array } in &self.gaps {
            line.push_str(&self.frame[done..*offset]);
            done = *offset;
            line.push_str(match &self.spellings[*array] {
                Some(spellings) => &spellings[&assignment[*variable]],
                None => digits.format(assignment[*variable]),
            });
        }
        line.push_str(&self.frame[done..]);
        finish_line(line, more);
    }
}

/// A solution's line without a template, for a model whose lists give each solution a shape of its own.
pub fn write_solution(line: &mut String, model: &Model, assignment: &[i64], more: &Fields) {
    line.push_str(&format!(r#"{{"solution":{}"#, entries(&super::variables(model, assignment))));
    finish_line(line, more);
}

fn finish_line(line: &mut String, more: &Fields) {
    for (name, value) in more {
        line.push_str(&format!(",\"{name}\":{value}"));
    }
    line.push_str("}\n");
}
