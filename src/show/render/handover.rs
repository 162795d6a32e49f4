//! The tables that a workbook has beside the variables, for whoever is handed the plan.

use super::standing::{Change, Standing};
use super::tables::Table;
use super::words::{Words, sketch};
use crate::base::text::{Text, on_one_line};
use crate::model::{FastSet, Model, Topic};
use crate::read::answer::{CHANGES_MADE, SUMMARY, WISHES_MISSED};
use crate::read::value::{Collection, Missed, Value};

fn text(text: &str) -> Value {
    Value::Text(text.into())
}

/// What was solved, and how well. `verdict` is the sentence that ended the search, where that is known.
pub fn summary(title: Option<&str>, verdict: Option<&str>, standing: &Standing<'_>) -> Table {
    let mut rows = vec![("Puzzle".to_owned(), text(title.unwrap_or("Untitled")))];
    rows.push(("Result".into(), text(verdict.unwrap_or("A solution: it keeps every rule."))));
    for ((name, value), rank) in standing.objectives.iter().zip(1..) {
        let rank = if standing.objectives.len() > 1 { format!(" {rank}") } else { String::new() };
        rows.push((format!("Objective{rank}"), Value::number(*value)));
        rows.push((format!("Objective{rank} is"), text(&on_one_line(name))));
    }
    let count = |length: usize| Value::Integer(length as i64);
    rows.extend(standing.missed.as_ref().map(|missed| ("Number of wishes missed".into(), count(missed.len()))));
    rows.extend(standing.changes.as_ref().map(|changes| ("Number of changes".into(), count(changes.len()))));
    Table::summary(SUMMARY, rows.into_iter().map(|(name, value)| (name, vec![value])).collect())
}

/// A missed wish's loop values, by the name of a column. A row of a sheet gives a column for each of its fields.
fn columns(words: &Words<'_>, missed: &Missed) -> Vec<(Text, Value)> {
    let model = words.model;
    let item = model.constraint_of(missed.instance).item;
    let mut columns = Vec::from_iter(item.map(|item| ("Item".into(), Value::Integer(item as i64))));
    for (name, value) in model.loop_values(missed.instance) {
        let is_record =
            |row: &&Collection| row.is_constant() && row.each_key().all(|key| Value::from(key).as_number().is_none());
        let fields = match value.as_collection().filter(is_record) {
            Some(row) => row.entries().map(|(key, field)| (key.to_string(), field)).collect(),
            None if value.is_constant() => vec![(name.to_string(), value.clone())],
            None => vec![(name.to_string(), text(&sketch(model, value)))],
        };
        for (own, field) in fields {
            let is_taken = own == "Cost" || columns.iter().any(|(known, _): &(Text, Value)| **known == *own);
            columns.push((if is_taken { format!("{name}.{own}") } else { own }.as_str().into(), field));
        }
    }
    columns.extend(words.own(Topic::Instance(missed.instance)).map(|phrase| ("In words".into(), text(&phrase))));
    columns
}

pub fn wishes_missed(words: &Words<'_>, missed: &[Missed]) -> Table {
    let model = words.model;
    let records = Vec::from_iter(missed.iter().map(|missed| columns(words, missed)));
    let names = FastSet::from_iter(records.iter().flatten().map(|(name, _)| &**name));
    let row = |(missed, record): (&Missed, &Vec<(Text, Value)>)| {
        let mut cells = vec![text(""); 1 + names.len()];
        cells[0] = missed.cost.clone();
        for (name, value) in record {
            cells[1 + names.get_index_of(&**name).expect("it is among them")] = value.clone();
        }
        (model.constraint_of(missed.instance).name.to_string(), cells)
    };
    let header = Vec::from_iter(["Cost"].into_iter().chain(names.iter().copied()));
    Table::listing(WISHES_MISSED, &header, missed.iter().zip(&records).map(row).collect())
}

pub fn changes_made(model: &Model, changes: &[Change]) -> Table {
    let depth = changes.iter().map(|change| model.shown_keys(change.variable).len()).max().unwrap_or(0);
    let row = |change: &Change| {
        let mut cells = Vec::from_iter(model.shown_keys(change.variable).into_iter().map(Value::from));
        cells.resize(depth, text(""));
        cells.extend(change.sides(model));
        (model.array_of(change.variable).name.to_string(), cells)
    };
    let keys = Vec::from_iter((1..=depth).map(|axis| if depth == 1 { "Key".into() } else { format!("Key {axis}") }));
    let header = Vec::from_iter(keys.iter().map(String::as_str).chain(["From", "To"]));
    Table::listing(CHANGES_MADE, &header, changes.iter().map(row).collect())
}
