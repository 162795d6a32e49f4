//! Instances in their author's terms: constraint names, source lines, loop values and data cells.

use super::tables::{self, Table};
use super::words::{Words, joined, loop_values};
use crate::base::diagnostic::{Code, Diagnostic, counted, grouped, listed};
use crate::base::source::{Sources, Span};
use crate::base::text::Text;
use crate::model::{Array, Cone, Instance, Kind, Lists, Model, Topic, VarId};
use crate::read::value::{Annotated, Value};
use indexmap::IndexMap;

pub const NOTHING_CONFLICTS: &str = "There is a solution, so nothing conflicts.";
pub const FORCED_IS_STOPPED: &str = "Stopped before every value was settled.";

// A note is for a person to read, so each of its lists is cut short.
const MOST_INSTANCES_SHOWN: usize = 40;
const MOST_CONSTRAINTS_SHOWN: usize = 40;
const MOST_DATA_SHOWN: usize = 8;
const MOST_VALUES_SHOWN: usize = 60;
const MOST_VARIABLES_NAMED: usize = 6;
const MOST_WITHOUT_A_SUMMARY: usize = 12;

/// What tells an instance from the others of its constraint: the puzzle's words for it, or else its loop values.
pub fn details(words: &Words<'_>, instance: Instance) -> String {
    words.own(Topic::Instance(instance)).unwrap_or_else(|| loop_values(words.model, instance))
}

/// An instance's details, or its source text if it has none.
pub fn instance_in_full(words: &Words<'_>, instance: Instance, sources: &Sources) -> String {
    let constraint = words.model.constraint_of(instance);
    let details = details(words, instance);
    let item = constraint.item.map(|item| format!("item {item}: ")).unwrap_or_default();
    item + &if details.is_empty() { sources.excerpt(constraint.span) } else { details }
}

/// The places in data files that an instance's loop values came from.
fn data_behind(model: &Annotated, instance: Instance) -> impl Iterator<Item = (Span, String)> {
    let puzzle = model.constraint_of(instance).span.source;
    model.loop_values(instance).filter_map(move |(name, value)| {
        let span = value.origin().filter(|span| span.source != puzzle)?;
        Some((span, format!("`{name}` comes from here")))
    })
}

/// Labels each constraint once, with a line from `describe` for each of its instances.
pub fn pointing_at(
    mut note: Diagnostic,
    model: &Annotated,
    instances: &[usize],
    describe: impl Fn(Instance) -> String,
) -> Diagnostic {
    let instances: Vec<Instance> = instances.iter().map(|instance| model.instances[*instance]).collect();
    let groups: Vec<&[Instance]> = instances.chunk_by(|a, b| a.constraint == b.constraint).collect();
    for group in groups.iter().take(MOST_CONSTRAINTS_SHOWN) {
        let mut lines: Vec<String> =
            group.iter().take(MOST_INSTANCES_SHOWN).map(|instance| describe(*instance)).collect();
        if group.len() > lines.len() {
            lines.push(format!("and {}", counted(group.len() - lines.len(), "more instance")));
        }
        note = note.at(model.constraint_of(group[0]).span, lines.join("\n").trim());
    }
    if groups.len() > MOST_CONSTRAINTS_SHOWN {
        note.message += &format!(" (the first {MOST_CONSTRAINTS_SHOWN} constraints are shown)");
    }
    let mut data: IndexMap<Span, String> = instances.iter().flat_map(|it| data_behind(model, *it)).collect();
    data.sort_by_cached_key(|span, _| *span);
    note.labels.extend(data.into_iter().take(MOST_DATA_SHOWN));
    note
}

pub fn domain(model: &Model, array: &Array) -> String {
    let set = &array.domain.set;
    match (array.kind, set.runs()) {
        (Kind::Truth, _) => "bool".into(),
        (_, [(low, high)]) if array.is_integer() && set.step() == 1 => format!("{low}..{high}"),
        (_, [(low, high)]) if array.is_integer() => format!("{low}..{high} by {}", set.step()),
        _ => {
            let codes = array.domain.values().take(MOST_VALUES_SHOWN);
            Value::list(codes.map(|code| model.decode(array, code)).collect()).to_string()
        }
    }
}

/// Such as `3 lists that hold each of 12 values once`.
pub fn shape_of_lists(lists: &Lists) -> String {
    let (verb, most) =
        (if lists.count() == 1 { "holds" } else { "hold" }, if lists.is_optional { "at most " } else { "" });
    format!("{} that {verb} each of {} {most}once", counted(lists.count(), "list"), counted(lists.value_count, "value"))
}

pub fn conflict(words: &Words<'_>, instances: &[usize], is_minimal: bool) -> Diagnostic {
    let model = words.model;
    let message = match (instances.len(), is_minimal) {
        (0, _) => "the objective is undefined whatever the variables are".into(),
        (1, true) => "this instance cannot hold".into(),
        (count, true) => {
            format!("these {} cannot hold together, though they can without any one", counted(count, "instance"))
        }
        (count, false) => format!(
            "these {} cannot hold together; the search for fewer was stopped, so this is not minimal",
            counted(count, "instance")
        ),
    };
    let is_long = instances.len() > MOST_WITHOUT_A_SUMMARY;
    let message = if is_long { format!("{message}: {}", summary(model, instances)) } else { message };
    let note =
        pointing_at(Diagnostic::new(Code::Conflict, message), model, instances, |instance| details(words, instance));
    let mut lines = domains_in(model, instances);
    if !instances.is_empty() && model.costs_defined().next().is_some() {
        lines.push("the objective must be defined too, and for some values it is not".into());
    }
    if is_long {
        lines.push("`solve relax FILE [NAME...]` finds the fewest instances that must give way".into());
    }
    if lines.is_empty() { note } else { note.help(lines.join("\n")) }
}

/// Counts instances by constraint, as in ``28 of `cover` and 3 of `leave` ``.
fn summary(model: &Model, instances: &[usize]) -> String {
    let mut counts: IndexMap<&Text, usize> = IndexMap::new();
    for instance in instances {
        *counts.entry(&model.constraint_of(model.instances[*instance]).name).or_default() += 1;
    }
    listed(counts.into_iter().map(|(name, count)| format!("{} of `{name}`", grouped(count))))
}

/// The domains of the instances' variables, a line for each. Neighbouring arrays with the same one share a line.
fn domains_in(model: &Model, instances: &[usize]) -> Vec<String> {
    let mut variables: Vec<VarId> = instances.iter().flat_map(|instance| model.scope_of(*instance)).collect();
    variables.sort_unstable();
    variables.dedup();
    let lists = model.lists.iter().filter(|lists| variables.iter().any(|variable| lists.owns(*variable)));
    let lists = Vec::from_iter(lists.map(|lists| format!("{} is {}", lists.name, shape_of_lists(lists))));
    variables.retain(|variable| model.lists_owning(*variable).is_none());
    let mut domains: Vec<(String, Vec<String>)> = Vec::new();
    for group in variables.chunk_by(|a, b| model.owners[*a] == model.owners[*b]) {
        let array = model.array_of(group[0]);
        let names = match group.len() {
            ..=MOST_VARIABLES_NAMED => group.iter().map(|variable| model.variable_name(*variable)).collect(),
            count => vec![format!("{} of {}", counted(count, "variable"), array.name)],
        };
        match (domain(model, array), domains.last_mut()) {
            (domain, Some((last, known))) if *last == domain => known.extend(names),
            (domain, _) => domains.push((domain, names)),
        }
    }
    domains
        .into_iter()
        .map(|(domain, names)| format!("the domain of {} is {domain}", listed(names.into_iter())))
        .chain(lists)
        .collect()
}

/// The note on the instances that an answer breaks. Each is shown with the given values that make it false.
pub fn broken(words: &Words<'_>, message: String, instances: &[usize], given: &[Option<i64>]) -> Diagnostic {
    let model = words.model;
    pointing_at(Diagnostic::new(Code::Broken, message), model, instances, |instance| {
        let culprits = Cone::of(&model.terms, instance.term).culprits(model, |variable| given[variable]);
        let values = culprits.iter().map(|(variable, code)| {
            let (name, value) = (model.variable_name(*variable), model.meaning(*variable, *code));
            match model.lists_owning(*variable) {
                Some(_) if value.as_collection().is_some_and(|keys| keys.is_empty()) => format!("{name} is none"),
                Some(_) => format!("{name} is {value}"),
                None if let Some(name) = words.own(Topic::Variable(*variable)) => {
                    format!("{name} is {}", words.value(*variable, *code))
                }
                None => format!("{name} = {value}"),
            }
        });
        joined(&[&details(words, instance), &listed(values)], ": ")
    })
}

/// The variables in which two solutions differ, as in `x (1 or 2) and y (2 or 1)`.
pub fn differences(model: &Model, first: &[i64], second: &[i64]) -> String {
    let is_plain = |variable: &VarId| model.lists_owning(*variable).is_none();
    let differing = model.visible_variables().filter(is_plain).filter(|it| first[*it] != second[*it]);
    let lists = model.visible_arrays().filter_map(|array| model.lists_of(array)).flat_map(|lists| {
        let differs =
            move |list: &usize| lists.nodes(*list, |it| Some(first[it])) != lists.nodes(*list, |it| Some(second[it]));
        (0..lists.count()).filter(differs).map(|list| lists.list_name(list))
    });
    let names = differing.map(|variable| {
        let [one, other] = [first, second].map(|solution| model.meaning(variable, solution[variable]));
        format!("{} ({one} or {other})", model.variable_name(variable))
    });
    listed(Vec::from_iter(names.chain(lists)).into_iter())
}

/// Each variable's possible values, shaped like a solution.
pub fn possible(model: &Model, values: &[Vec<i64>], cell: impl Fn(&Array, &[i64]) -> Value) -> Vec<(Text, Value)> {
    model
        .visible_arrays()
        .map(|array| (array.name.clone(), array.shaped(|variable| cell(array, &values[variable]))))
        .collect()
}

pub fn how_much_is_forced(model: &Model, values: &[Vec<i64>], only_in_the_best: bool) -> String {
    let forced = model.visible_variables().filter(|variable| values[*variable].len() == 1).count();
    format!(
        "The same in every {}solution: {} of {}.",
        if only_in_the_best { "best " } else { "" },
        grouped(forced),
        counted(model.visible_variables().count(), "variable")
    )
}

pub fn possible_tables(model: &Model, values: &[Vec<i64>]) -> Vec<Table> {
    let cell = |array: &Array, codes: &[i64]| {
        let stretch = |run: &[i64]| match run {
            [first, _, _, .., last] if array.is_integer() => format!("{first}..{last}"),
            _ => run.iter().map(|code| model.decode(array, *code).plain()).collect::<Vec<_>>().join("|"),
        };
        let text = match codes {
            [_, _] if array.kind == Kind::Truth => "?".into(),
            _ => codes.chunk_by(|a, b| a + 1 == *b).map(stretch).collect::<Vec<_>>().join("|"),
        };
        Value::Text(text.as_str().into())
    };
    tables::tables(&possible(model, values, cell))
}
