//! A frontier as text, and back.

use super::identity::{Identity, digest};
use crate::model::{FinalCheck, IntSet, Key, Model, VarId};
use crate::query::{Frontier, Task};
use crate::read::answer::Answer;
use crate::read::compile::value_of_json;
use crate::read::value::Value;
use crate::show::render::json;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use std::sync::Arc;

/// Version 1 had a single rank. It can still be read, since it lacks only fields that have a default.
const VERSION: u64 = 2;

#[derive(Serialize, Deserialize)]
struct Saved {
    search: Identity,
    found: String,
    best: Option<Json>,
    open: Vec<Open>,
    #[serde(default)]
    ranks_proved: usize,
    #[serde(default)]
    whole_part: Option<Vec<Open>>,
}

#[derive(Serialize, Deserialize)]
struct Open {
    weight: String,
    share: f64,
    /// The task's cube. Each entry has a variable's name, its keys and its allowed values: `[low, high]` runs for
    /// integers, and otherwise a list of the values.
    assume: Vec<(String, Vec<Json>, Vec<Json>)>,
}

pub fn write(frontier: &Frontier, identity: &Identity, model: &Model) -> String {
    let open = |task: &Task| Open {
        weight: task.weight.to_string(),
        share: task.share,
        assume: task.cube.iter().map(|(variable, set)| written(model, *variable, set)).collect(),
    };
    let solution = |best: &Vec<i64>| {
        let arrays = model.arrays.iter().map(|array| (array.name.clone(), model.solved(array, best)));
        json::entries(&Vec::from_iter(arrays))
    };
    let saved = Saved {
        search: identity.clone(),
        found: frontier.found.to_string(),
        best: frontier.best.as_ref().map(solution),
        open: frontier.open.iter().map(open).collect(),
        ranks_proved: frontier.rank,
        whole_part: frontier.part.as_ref().map(|tasks| tasks.iter().map(open).collect()),
    };
    let body = serde_json::to_string(&saved).expect("its keys are texts");
    let head = json!({ "solve_checkpoint": VERSION, "checksum": digest([&body]) });
    format!("{head}\n{body}\n")
}

/// Reads a checkpoint, and copies its `split` into `identity`. The error says why this search cannot resume from it.
pub fn read(text: &str, identity: &mut Identity, model: &Arc<Model>) -> Result<Frontier, String> {
    let saved = parse(text)?;
    let part = |part: &Option<String>| part.as_ref().map_or("the whole search".into(), |part| format!("part {part}"));
    let other_part = (saved.search.part != identity.part)
        .then(|| format!("for {}, not {}", part(&saved.search.part), part(&identity.part)));
    if let Some(cause) = saved.search.difference(identity).or(other_part) {
        return Err(format!("it was made {cause}"));
    }
    identity.split.clone_from(&saved.search.split);
    frontier(&saved, model).ok_or_else(|| "it is damaged: what it holds does not fit the puzzle".into())
}

fn parse(text: &str) -> Result<Saved, &'static str> {
    let (head, body) = text.split_once('\n').unwrap_or((text, ""));
    let head: Json = serde_json::from_str(head).unwrap_or_default();
    match head["solve_checkpoint"].as_u64() {
        None => Err("it is damaged, or is not a checkpoint"),
        Some(1..=VERSION) if head["checksum"] == digest([body.trim()]) => {
            serde_json::from_str(body).map_err(|_| "it is damaged")
        }
        Some(1..=VERSION) => Err("it is damaged: its checksum does not match"),
        Some(_) => Err("it is in a newer format than this version of solve knows"),
    }
}

fn written(model: &Model, variable: VarId, set: &IntSet) -> (String, Vec<Json>, Vec<Json>) {
    let array = model.array_of(variable);
    let set = set.intersection(&array.domain.set.without_step());
    let values = if array.is_integer() {
        set.runs().iter().map(|run| json!(run)).collect()
    } else {
        set.values().map(|code| json::value(&model.decode(array, code))).collect()
    };
    let keys = array.keys_of(variable).into_iter().map(|key| json::value(&Value::from(key))).collect();
    (array.name.to_string(), keys, values)
}

fn frontier(saved: &Saved, model: &Arc<Model>) -> Option<Frontier> {
    let assumption = |(name, keys, values): &(String, Vec<Json>, Vec<Json>)| {
        let array = model.visible_arrays().find(|array| &*array.name == name)?;
        let keys: Vec<Key> = keys.iter().map(|key| Key::of(&value_of_json(key)?)).collect::<Option<_>>()?;
        let variable = array.variable_at(&keys)?;
        let run = |value: &Json| {
            if array.is_integer() {
                serde_json::from_value(value.clone()).ok()
            } else {
                model.encode(variable, &value_of_json(value)?).map(|code| (code, code))
            }
        };
        Some((variable, IntSet::from_runs(values.iter().map(run).collect::<Option<_>>()?)))
    };
    let task = |open: &Open| {
        Some(Task {
            cube: open.assume.iter().map(assumption).collect::<Option<_>>()?,
            weight: open.weight.parse().ok()?,
            share: open.share,
        })
    };
    let best = match &saved.best {
        Some(best) => {
            let values: Vec<i64> =
                Answer::of_json(model, best.as_object()?).ok()?.given.into_iter().collect::<Option<_>>()?;
            Some(FinalCheck::new(model).accepts(&values).then_some(values)?)
        }
        None => None,
    };
    let tasks = |open: &[Open]| open.iter().map(task).collect::<Option<Vec<_>>>();
    let part = match &saved.whole_part {
        Some(part) => Some(tasks(part)?),
        None => None,
    };
    let rank =
        Some(saved.ranks_proved).filter(|rank| *rank == 0 || *rank < model.objectives.len() && best.is_some())?;
    Some(Frontier { found: saved.found.parse().ok()?, open: tasks(&saved.open)?, best, rank, part })
}
