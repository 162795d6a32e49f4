//! FlatZinc's JSON form. Each item is parsed on its own, so that a fault in it has a place.

use super::argument::{Argument, unsupported_floats, unsupported_sets};
use super::file::{File, Variable, unbounded, unknown_name};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::source::{SourceId, Span, offset_in};
use crate::model::IntSet;
use crate::read::document::place_of_json_error;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value as Json;
use serde_json::value::RawValue;

#[derive(Deserialize)]
struct Items<'t> {
    #[serde(borrow, default)]
    variables: IndexMap<String, &'t RawValue>,
    #[serde(borrow, default)]
    arrays: IndexMap<String, &'t RawValue>,
    #[serde(borrow, default)]
    constraints: Vec<&'t RawValue>,
    #[serde(borrow, default)]
    output: Vec<&'t RawValue>,
    #[serde(borrow)]
    solve: &'t RawValue,
}

#[derive(Deserialize)]
struct Declaration {
    #[serde(rename = "type")]
    kind: String,
    domain: Option<Json>,
    rhs: Option<Json>,
}

#[derive(Deserialize)]
struct Array {
    a: Json,
}

#[derive(Deserialize)]
struct Call {
    id: String,
    args: Vec<Json>,
    defines: Option<String>,
}

#[derive(Deserialize)]
struct Solve {
    method: String,
    objective: Option<Json>,
    #[serde(default)]
    ann: Vec<Json>,
}

struct Reader<'t> {
    text: &'t str,
    source: SourceId,
    names: FxHashMap<String, Argument>,
    file: File,
}

fn malformed(cause: impl std::fmt::Display, span: Span) -> Diagnostic {
    Diagnostic::new(Code::Syntax, format!("this is not FlatZinc in JSON: {cause}")).at(span, "here")
}

pub fn read(text: &str, source: SourceId) -> Result<File> {
    let items: Items<'_> =
        serde_json::from_str(text).map_err(|error| malformed(&error, place_of_json_error(&error, text, source)))?;
    let mut reader = Reader { text, source, names: FxHashMap::default(), file: File::default() };
    reader.variables(items.variables)?;
    for (name, array) in items.arrays {
        let (Array { a }, span) = reader.item(array)?;
        let array = reader.argument(&a, Some(span))?;
        reader.names.insert(name, array);
    }
    for constraint in items.constraints {
        let (call, span): (Call, _) = reader.item(constraint)?;
        let arguments =
            call.args.iter().map(|argument| reader.argument(argument, Some(span))).collect::<Result<_>>()?;
        let defines = call.defines.and_then(|name| reader.names.get(&name)?.as_variable());
        reader.file.call(&call.id, arguments, defines, span)?;
    }
    for output in items.output {
        let (name, span): (String, _) = reader.item(output)?;
        let value = reader.names.get(&name).ok_or_else(|| unknown_name(&name, span))?.clone();
        reader.file.output(&name, value, Vec::new(), span)?;
    }
    reader.solve(items.solve)?;
    Ok(reader.file)
}

impl<'t> Reader<'t> {
    fn item<T: Deserialize<'t>>(&self, raw: &'t RawValue) -> Result<(T, Span)> {
        let start = offset_in(self.text, raw.get());
        let span = self.source.span(start..start + raw.get().len());
        Ok((serde_json::from_str(raw.get()).map_err(|error| malformed(error, span))?, span))
    }

    /// Declares all the variables before any `rhs` is read, since a JSON object has no order and an alias may come
    /// before its target.
    fn variables(&mut self, variables: IndexMap<String, &'t RawValue>) -> Result<()> {
        let mut assigned = Vec::new();
        for (name, raw) in variables {
            let (declaration, span): (Declaration, _) = self.item(raw)?;
            let domain = match (declaration.kind.as_str(), &declaration.domain) {
                ("bool", _) => IntSet::between(0, 1),
                ("int", None) => unbounded(),
                ("int", Some(ranges)) => {
                    set(ranges).ok_or_else(|| malformed("a domain is a list of ranges of integers", span))?
                }
                ("float", _) => return Err(unsupported_floats(span)),
                ("set of int", _) => return Err(unsupported_sets(span)),
                (kind, _) => return Err(malformed(format!("there is no type `{kind}`"), span)),
            };
            let is_truth = declaration.kind == "bool";
            let variable = self.file.declare(Variable { is_truth, domain }, None, span)?;
            if let Some(value) = declaration.rhs {
                assigned.push((if is_truth { "bool_eq" } else { "int_eq" }, variable.clone(), value, span));
            }
            self.names.insert(name, variable);
        }
        for (equals, variable, value, span) in assigned {
            let defines = variable.as_variable();
            self.file.call(equals, vec![self.argument(&value, Some(span))?, variable], defines, span)?;
        }
        Ok(())
    }

    fn solve(&mut self, raw: &'t RawValue) -> Result<()> {
        let (solve, span): (Solve, _) = self.item(raw)?;
        self.file.search = solve.ann.iter().map(|annotation| self.argument(annotation, None)).collect::<Result<_>>()?;
        match (solve.method.as_str(), solve.objective) {
            ("satisfy", _) => Ok(()),
            (method @ ("minimize" | "maximize"), Some(objective)) => {
                self.file.optimise(method, self.argument(&objective, Some(span))?, span)
            }
            _ => Err(malformed("the method is `satisfy`, or `minimize` or `maximize` with an objective", span)),
        }
    }

    /// `item` is the span for errors. It is `None` in an annotation, where floats and unknown names are allowed.
    fn argument(&self, json: &Json, item: Option<Span>) -> Result<Argument> {
        let each = |items: &[Json]| items.iter().map(|json| self.argument(json, item)).collect::<Result<Vec<_>>>();
        Ok(match (json, item) {
            (Json::Bool(truth), _) => Argument::Truth(*truth),
            (Json::Number(number), _) if let Some(integer) = number.as_i64().filter(|integer| *integer != i64::MIN) => {
                Argument::Integer(integer)
            }
            (Json::Number(_), Some(span)) => return Err(unsupported_floats(span)),
            (Json::Array(items), _) => Argument::Array(each(items)?.into()),
            (Json::String(name), _) if let Some(value) = self.names.get(name) => value.clone(),
            (Json::String(name), Some(span)) => return Err(unknown_name(name, span)),
            (Json::String(name), None) => Argument::annotation(name, Vec::new()),
            _ if let Some(set) = set(&json["set"]) => Argument::Set(set),
            _ if let Some((name, arguments)) = json["id"].as_str().zip(json["args"].as_array()) => {
                Argument::annotation(name, each(arguments)?)
            }
            _ => Argument::Other,
        })
    }
}

fn set(ranges: &Json) -> Option<IntSet> {
    Vec::deserialize(ranges).ok().map(IntSet::from_runs)
}
