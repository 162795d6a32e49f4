//! A step in its author's terms, as JSON and as sentences.

use super::json::{self, Fields, fields};
use super::terminal::{Paint, printable, wrapped};
use super::words::Words;
use crate::base::diagnostic::{counted, listed};
use crate::model::{FastSet, Model, Topic};
use crate::query::{Claim, Step, Supposition};
use crate::read::value::Annotated;
use indexmap::IndexMap;
use serde_json::Value as Json;

/// Groups claims by variable. Excluding one value of a two-valued variable becomes a claim of the other, and a claim of
/// a value supersedes all exclusions.
pub fn by_variable(model: &Model, claims: &[Claim]) -> Vec<Vec<Claim>> {
    let mut groups: IndexMap<usize, Vec<Claim>> = IndexMap::new();
    for claim in claims {
        let domain = &model.array_of(claim.variable).domain;
        let other = domain.values().find(|value| *value != claim.value).filter(|_| domain.size() == 2 && !claim.holds);
        let claim = other.map_or(*claim, |value| Claim { value, holds: true, ..*claim });
        groups.entry(claim.variable).or_default().push(claim);
    }
    groups
        .into_values()
        .map(|claims| claims.iter().find(|claim| claim.holds).map(|claim| vec![*claim]).unwrap_or(claims))
        .collect()
}

fn facts(model: &Model, claims: &[Claim]) -> Json {
    let fact = |claims: Vec<Claim>| {
        let mut fields = json::variable(model, claims[0].variable);
        let mut values = claims.iter().map(|claim| json::value(&model.meaning(claim.variable, claim.value)));
        fields.extend(if claims[0].holds {
            fields! { "is": values.next() }
        } else {
            fields! { "not": Json::from_iter(values) }
        });
        fields
    };
    by_variable(model, claims).into_iter().map(fact).collect()
}

pub fn fields(model: &Annotated, step: &Step) -> Fields {
    fields! {
        "gives": facts(model, &step.gives),
        "from": facts(model, &step.from),
        "by": json::instances(model, &step.by),
    }
}

/// `a, b and c`. A line of a large grid has more than anyone would read, so a very long list is cut short.
fn in_a_list(mut items: Vec<String>) -> String {
    const MOST: usize = 24;
    let last = if items.len() > MOST { Some(format!("{} more", items.drain(MOST..).len())) } else { items.pop() };
    let last = last.unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// Claims in words, such as `r1c2 is 5` or `r1c2 is neither 3 nor 4`. Variables with the same claim share a phrase.
fn phrases(words: &Words<'_>, claims: &[Claim]) -> String {
    let mut alike: IndexMap<String, Vec<String>> = IndexMap::new();
    for claims in by_variable(words.model, claims) {
        let values = Vec::from_iter(claims.iter().map(|claim| words.value(claim.variable, claim.value)));
        let predicate = match &*values {
            [only] if claims[0].holds => only.clone(),
            [only] => format!("not {only}"),
            [first, second] => format!("neither {first} nor {second}"),
            _ => format!("none of {}", values.join(", ")),
        };
        alike.entry(predicate).or_default().push(words.variable(claims[0].variable));
    }
    let phrase = |(predicate, names): (String, Vec<String>)| {
        let verb = match names.len() {
            1 => "is",
            _ if predicate.starts_with("a ") => "are each",
            _ => "are",
        };
        format!("{} {verb} {predicate}", in_a_list(names))
    };
    Vec::from_iter(alike.into_iter().map(phrase)).join("; ")
}

/// Starts with a capital only if it starts with an article, since a name such as `r1c2` must keep its spelling.
fn sentence(text: &str) -> String {
    text.strip_prefix("the ").map_or(format!("{text}."), |rest| format!("The {rest}."))
}

fn headline(words: &Words<'_>, step: &Step) -> String {
    let Claim { variable, value, .. } = step.gives[0];
    let Some(unit) = step.only_place_in else { return sentence(&phrases(words, &step.gives)) };
    let value = words.value(variable, value);
    let article = match &*value {
        "8" | "11" | "18" => "an ",
        number if number.len() <= 2 && number.parse::<u8>().is_ok() => "a ",
        _ => "",
    };
    let unit = words.instance(words.model.instances[unit]);
    format!("The only place for {article}{value} in {unit} is {}.", words.variable(variable))
}

/// The rule's own sentence, for a step in which it rules out values with nothing else known.
fn said_alone(words: &Words<'_>, step: &Step) -> Option<String> {
    let ([only], [], false) = (&*step.by, &*step.from, step.gives[0].holds) else { return None };
    let values = step.gives.iter().map(|claim| words.value(claim.variable, claim.value)).collect();
    words.own(Topic::Alone(words.model.instances[*only], &in_a_list(values))).map(|text| sentence(&text))
}

/// A step in sentences: its conclusion, and then why. `clues` are the cited instances that merely state a clue. Their
/// claims are listed as premises, and not as rules.
pub fn paragraphs(words: &Words<'_>, step: &Step, clues: &[(usize, Claim)]) -> Vec<String> {
    let named = |instance: &usize| words.instance(words.model.instances[*instance]);
    let from = Vec::from_iter(step.from.iter().copied().chain(clues.iter().map(|(_, claim)| *claim)));
    let rules = step.by.iter().filter(|instance| clues.iter().all(|(clue, _)| clue != *instance));
    let rules = in_a_list(FastSet::from_iter(rules.map(named)).into_iter().collect());
    let mut paragraphs = vec![headline(words, step)];
    match &step.supposition {
        None if let Some(reason) = said_alone(words, step) => paragraphs.push(reason),
        None if from.is_empty() => paragraphs.push(format!("See {rules}.")),
        None => paragraphs.push(format!("See {rules}, given that {}.", phrases(words, &from))),
        Some(Supposition { supposed, links, groundwork, broken }) => {
            paragraphs.extend((!from.is_empty()).then(|| format!("So far, {}.", phrases(words, &from))));
            let (pencilled, links) = links.split_at(*groundwork);
            let pencilled = Vec::from_iter(FastSet::from_iter(pencilled.iter().map(|(rule, _)| named(rule))));
            if !pencilled.is_empty() {
                paragraphs.push(format!("Pencil in what is left by {}.", in_a_list(pencilled)));
            }
            paragraphs.push(format!("Suppose that {}.", phrases(words, supposed)));
            for (rule, gives) in links {
                paragraphs.push(format!("Then, by {}, {}.", named(rule), phrases(words, gives)));
            }
            paragraphs.push(match broken {
                Some(rule) => format!("But that breaks {}.", named(rule)),
                None => format!("Then there is no way to satisfy {rules}."),
            });
        }
    }
    paragraphs
}

/// The paragraphs of a step for a terminal, after `lead`.
pub fn text(lead: &str, paragraphs: &[String], paint: Paint) -> String {
    let indent = " ".repeat(lead.len().max(2));
    let lines = |lead: &str, text: &str| {
        // A line may break between two variables, but not between the keys of one.
        let (mut depth, text) = (0, printable(text));
        let words = text.split(|character| {
            depth += i32::from("[(".contains(character)) - i32::from("])".contains(character));
            character == ' ' && depth <= 0
        });
        wrapped(lead, words.map(str::to_owned), " ")
    };
    let reasons = paragraphs[1..].iter().map(|text| lines(&indent, text) + "\n");
    paint.styled(Paint::BOLD, &lines(lead, &paragraphs[0])) + "\n" + &String::from_iter(reasons)
}

/// One sentence that sums up the steps that only write the clues in.
pub fn clues_text(model: &Model, steps: &[Step]) -> String {
    let names: FastSet<String> =
        steps.iter().map(|step| model.constraint_of(model.instances[step.by[0]]).name.to_string()).collect();
    let count = counted(steps.len(), "clue");
    printable(&format!("Write in the {count} of {}.", listed(names.into_iter()))).into_owned() + "\n"
}
