//! An answer as JSON that is shaped like a solution.

use super::unknown_keys::UnknownKeys;
use super::vocabulary::loosely;
use super::{Answer, add_misfit, misfit};
use crate::base::decimal;
use crate::base::diagnostic::{Diagnostic, Result, counted};
use crate::base::text::Text;
use crate::model::{Array, Key, Model};
use crate::read::document::from_json;
use crate::read::value::Value;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use serde_json::Value as Json;
use serde_json::value::RawValue;
use std::cell::LazyCell;

pub type Fields = serde_json::Map<String, Json>;

/// What `--json` writes on the line of a solution.
const LINE_FIELDS: [&str; 10] = [
    "solution",
    "display",
    "objective",
    "objective_exact",
    "objectives",
    "objectives_exact",
    "missed",
    "changes",
    "params",
    "difficulty",
];

fn refuse(file: &str, cause: String) -> Diagnostic {
    misfit(format!("`{file}` {cause}")).help(r#"an answer looks like {"queen": [2, 4, 1, 3]}"#)
}

pub fn lines(file: &str, text: &str) -> Result<Vec<Fields>> {
    let lines: serde_json::Result<_> = serde_json::Deserializer::from_str(text).into_iter().collect();
    let lines = lines.map_err(|error| refuse(file, format!("is not a JSON object: {error}")))?;
    // `Fields` silently keeps the last of a repeated key. The reader of data files reports one, so run it too.
    for line in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>().flatten() {
        from_json(line.get())
            .map_err(|error| misfit(format!("in `{file}`, {}", error.message)).help("keep one value"))?;
    }
    Ok(lines)
}

/// Picks the answer out of the lines: a bare assignment, or the one solution in the output of `--json`. If the lines
/// are the improving solutions of an optimisation, the last is taken.
pub fn solution<'j>(file: &str, lines: &'j [Fields], model: &Model) -> Result<&'j Fields> {
    let answers: Vec<&Fields> = lines.iter().filter(|line| lines.len() == 1 || !line.contains_key("status")).collect();
    let are_improvements = answers
        .windows(2)
        .all(|pair| ["objective", "objectives"].iter().any(|field| pair[0].get(*field) != pair[1].get(*field)));
    let line = answers.last().filter(|_| are_improvements);
    let line = line.ok_or_else(|| refuse(file, format!("holds {}, not one", counted(answers.len(), "answer"))))?;
    let is_variable = model.arrays.iter().any(|array| &*array.name == "solution");
    let inner = line.get("solution").and_then(Json::as_object);
    let Some(inner) = inner.filter(|inner| !is_variable || inner.contains_key("solution")) else { return Ok(line) };
    match line.keys().find(|field| !LINE_FIELDS.contains(&field.as_str())) {
        Some(field) => {
            Err(misfit(format!("`{file}` has `{field}` beside its `solution`")).help("move it inside, or delete it"))
        }
        None => Ok(inner),
    }
}

fn single_value(json: &Json) -> Value {
    match json {
        Json::Bool(truth) => Value::Truth(*truth),
        Json::String(text) => Value::Text(text.as_str().into()),
        _ => decimal::parse(&json.to_string())
            .map_or_else(|| Value::Text(json.to_string().as_str().into()), Value::number),
    }
}

impl Answer {
    pub fn of_json(model: &Model, fields: &Fields) -> Result<Answer> {
        let mut answer = Answer::empty(model);
        let arrays: IndexMap<&str, &Array> = model.arrays.iter().map(|array| (&*array.name, array)).collect();
        for (name, value) in fields {
            match arrays.get(&*Text::from(name.as_str())) {
                Some(array) => {
                    let (unknown_keys, lists) = (UnknownKeys::default(), model.lists_of(array));
                    // Lists are read as an array whose "variables" are their numbers.
                    let of_lists =
                        lists.map(|it| Array { axes: it.axes.clone(), variables: 0..it.count(), ..(*array).clone() });
                    let (array, given) = (of_lists.as_ref().unwrap_or(array), lists.map(|it| vec![None; it.count()]));
                    let mut reader =
                        Reader { model, array, lists: given, answer: &mut answer, unknown_keys, has_known_cell: false };
                    reader.take(&mut Vec::new(), value)?;
                    reader.unknown_keys.hand_to(reader.answer, reader.has_known_cell);
                    if let Some((lists, given)) = lists.zip(reader.lists) {
                        answer.take_lists(model, lists, given);
                    }
                }
                None => add_misfit(&mut answer.strays, || {
                    let stray = misfit(format!("the answer has `{name}`, which is not a variable"));
                    stray.suggest(name, &Vec::from_iter(arrays.keys()), "variables")
                }),
            }
        }
        Ok(answer)
    }
}

/// Takes the values of one array.
struct Reader<'r> {
    model: &'r Model,
    array: &'r Array,
    /// If it stands for lists, the values of each that has been met.
    lists: Option<Vec<Option<Vec<Value>>>>,
    answer: &'r mut Answer,
    unknown_keys: UnknownKeys,
    has_known_cell: bool,
}

impl Reader<'_> {
    fn take(&mut self, keys: &mut Vec<Key>, value: &Json) -> Result<()> {
        let array = self.array;
        self.has_known_cell |= keys.len() == array.axes.len() || value.is_null();
        let name = || format!("`{}{}`", array.name, keys.iter().map(|key| format!("[{key}]")).collect::<String>());
        let variable = || array.variable_at(keys).expect("each key is on its axis");
        let mut entries: Vec<(Key, &Json)> = Vec::new();
        match (array.axes.get(keys.len()), value) {
            (_, Json::Null) => {}
            (None, _) if let Some(lists) = &mut self.lists => {
                let values = value.as_array().filter(|values| values.iter().all(|it| it.is_number() || it.is_string()));
                let error = || misfit(format!("{} is a list, but the answer has no array of values there", name()));
                let values =
                    values.ok_or_else(|| error().help("write all its values, or `null` if it is still open"))?;
                lists[variable()] = Some(values.iter().map(single_value).collect());
            }
            (None, Json::Array(_) | Json::Object(_)) => {
                return Err(misfit(format!("{} is one variable, but the answer has a collection there", name())));
            }
            (None, _) => self.answer.set(self.model, variable(), single_value(value)),
            (Some((axis, length)), Json::Object(items)) => {
                let known = || (0..*length).map(|place| axis.key(place).to_string());
                let loosely_known = LazyCell::new(|| FxHashSet::from_iter(known().map(|key| loosely(&key))));
                for (key, item) in items {
                    let text = Text::from(key.as_str());
                    let mut readings = [Key::read(&text), Key::Text(text)].into_iter();
                    let lacking = || {
                        misfit(format!("{} has no key `{key}`", name())).suggest(key, &Vec::from_iter(known()), "keys")
                    };
                    match readings.find(|key| axis.place(key, *length).is_some()) {
                        Some(key) => entries.push((key, item)),
                        // This is a misspelling of a key that the puzzle still has, so it is a stray and not an
                        // outdated key.
                        None if loosely_known.contains(&loosely(key)) => add_misfit(&mut self.answer.strays, lacking),
                        None => self.unknown_keys.add(array, keys.len(), key, lacking),
                    }
                }
            }
            (Some((axis, length)), _) => {
                let items = value.as_array();
                if items.is_none_or(|items| items.len() != *length) {
                    let [keys, values] = [counted(length, "key"), counted(items.map_or(1, Vec::len), "value")];
                    let error = misfit(format!("{} has {keys}, but the answer has {values}", name()))
                        .help("write a value for each key, and `null` where one is still open");
                    // A wrong length is tolerable only on a list axis, where position still tells which key each value
                    // has.
                    if items.is_none() || !axis.is_list() {
                        return Err(error);
                    }
                    add_misfit(&mut self.answer.unknown_keys, || error);
                }
                entries.extend((0..*length).map(|place| axis.key(place)).zip(items.into_iter().flatten()));
            }
        }
        for (key, item) in entries {
            keys.push(key);
            self.take(keys, item)?;
            keys.pop();
        }
        Ok(())
    }
}
