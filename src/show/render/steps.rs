//! A step in its author's terms, as JSON and as sentences.

use super::explain::{instance_name, value_of};
use super::json::{self, Fields, fields};
use super::terminal::{Paint, printable, wrapped};
use crate::base::diagnostic::{counted, listed};
use crate::model::{FastSet, Model};
use crate::query::{Claim, Step};
use indexmap::IndexMap;
use serde_json::Value as Json;

/// Groups claims by variable. Excluding one value of a two-valued variable becomes a claim of the other, and a claim of
/// a value supersedes all exclusions.
pub fn by_variable(model: &Model, claims: &[Claim]) -> Vec<Vec<Claim>> {
    let mut groups: IndexMap<usize, Vec<Claim>> = IndexMap::new();
    for claim in claims {
        let domain = &model.array_of(claim.variable).domain;
        let other = domain.values().find(|value| *value != claim.value).filter(|_| domain.size() == 2 && !claim.holds);
        groups.entry(claim.variable).or_default().push(other.map_or(*claim, |value| Claim {
            value,
            holds: true,
            ..*claim
        }));
    }
    groups
        .into_values()
        .map(|claims| claims.iter().find(|claim| claim.holds).map(|claim| vec![*claim]).unwrap_or(claims))
        .collect()
}

fn facts(model: &Model, claims: &[Claim]) -> Json {
    let fact = |claims: Vec<Claim>| {
        let mut fields = json::variable(model, claims[0].variable);
        let mut values = claims.iter().map(|claim| json::value(&value_of(model, claim.variable, claim.value)));
        fields.extend(if claims[0].holds {
            fields! { "is": values.next() }
        } else {
            fields! { "not": Json::from_iter(values) }
        });
        fields
    };
    by_variable(model, claims).into_iter().map(fact).collect()
}

pub fn fields(model: &Model, step: &Step) -> Fields {
    fields! {
        "gives": facts(model, &step.gives),
        "from": facts(model, &step.from),
        "by": json::instances(model, &step.by),
    }
}

/// Claims in words, such as `cell[1, 2] is 5` or `cell[1, 2] is neither 3 nor 4`. Variables with the same claim share a
/// phrase.
pub fn phrases(model: &Model, claims: &[Claim]) -> Vec<String> {
    let mut alike: IndexMap<String, Vec<String>> = IndexMap::new();
    for claims in by_variable(model, claims) {
        let values: Vec<String> =
            claims.iter().map(|claim| value_of(model, claim.variable, claim.value).to_string()).collect();
        let predicate = match &*values {
            [only] if claims[0].holds => only.clone(),
            [only] => format!("not {only}"),
            [first, second] => format!("neither {first} nor {second}"),
            _ => format!("none of {}", values.join(", ")),
        };

        alike.entry(predicate).or_default().push(model.variable_name(claims[0].variable));
    }
    let phrase = |(predicate, mut names): (String, Vec<String>)| {
        let verb = if names.len() == 1 { "is" } else { "are" };

        let last = names.pop().unwrap_or_default();
        if names.is_empty() {
            format!("{last} {verb} {predicate}")
        } else {
            format!("{} and {last} {verb} {predicate}", names.join(", "))
        }
    };
    alike.into_iter().map(phrase).collect()
}

/// An instance as a step cites it, such as `rows (r = 3)`.
fn citation(model: &Model, instance: usize) -> String {
    let instance = model.instances[instance];
    let name = &model.constraint_of(instance).name;
    match instance_name(model, instance)[name.len()..].strip_prefix(", ") {
        Some(which) => format!("{name} ({which})"),
        None => name.to_string(),
    }
}

fn paragraph(lead: &str, phrases: &[String]) -> String {
    let text = printable(&phrases.join("; ")).into_owned();
    // A line may break between two variables, but not between the keys of one.
    let mut depth = 0;
    let words = text.split(|character| {
        depth += i32::from("[(".contains(character)) - i32::from("])".contains(character));
        character == ' ' && depth <= 0
    });
    wrapped(lead, words.map(str::to_owned), " ") + "\n"
}

/// A step in words. `clues` are the cited instances that merely state a clue. Their claims are listed as premises, and
/// not as rules.
pub fn text(model: &Model, lead: &str, step: &Step, clues: &[(usize, Claim)], paint: Paint) -> String {
    let indent = " ".repeat(lead.len());
    let mut text = paint.styled(Paint::BOLD, paragraph(lead, &phrases(model, &step.gives)).trim_end()) + "\n";
    let from: Vec<Claim> = step.from.iter().copied().chain(clues.iter().map(|(_, claim)| *claim)).collect();
    let rules = step.by.iter().filter(|instance| clues.iter().all(|(clue, _)| clue != *instance));
    text += &paragraph(&format!("{indent}by    "), &Vec::from_iter(rules.map(|instance| citation(model, *instance))));
    if !from.is_empty() {
        text += &paragraph(&format!("{indent}since "), &phrases(model, &from));
    }
    text
}

/// One sentence that sums up the steps that only write the clues in.
pub fn clues_text(model: &Model, steps: &[Step]) -> String {
    let names: FastSet<String> =
        steps.iter().map(|step| model.constraint_of(model.instances[step.by[0]]).name.to_string()).collect();
    let count = counted(steps.len(), "clue");
    printable(&format!("Write in the {count} of {}.", listed(names.into_iter()))).into_owned() + "\n"
}
