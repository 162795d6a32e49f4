//! A question in JSON, and the events that answer it. The last is always an `end`, with a status and a sentence.

use super::views::{Ticket, slide};
use crate::api::{Attempt, Error, Options, Outcome, Puzzle, Question, Solution, Status, Update};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::show::render::json::{Fields, fields};
use crate::show::render::tables::Table;
use crate::show::render::terminal::Paint;
use crate::show::render::{booklet, handover};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use std::ops::ControlFlow;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    ask: Question,
    #[serde(default)]
    plain: bool,
    /// Whether to add the number of solutions, or why there is none. See `Options::afterthoughts`.
    #[serde(default)]
    afterthoughts: bool,
    /// Whether each step, and the outcome of `forced`, comes with a picture.
    #[serde(default)]
    pictures: bool,
    /// The forms in which a tree comes: `html`, `svg`, `dot` or `text`.
    #[serde(default)]
    forms: Vec<String>,
}

fn parsed<T: DeserializeOwned>(json: &str) -> Result<T, Error> {
    Ok(serde_json::from_str(json).map_err(|error| Diagnostic::new(Code::BadFlag, error.to_string()))?)
}

pub fn attempt(json: &str) -> Result<Attempt, Error> {
    parsed(json)
}

/// One booklet from a list of the `leaf`s that `make` and `booklet` have given.
pub fn booklet(leaves: &str) -> Result<String, Error> {
    Ok(booklet::page(&parsed::<Vec<_>>(leaves)?))
}

/// Answers a `Request` in JSON, and calls `tell` with each event.
pub fn ask(puzzle: &Puzzle, request: &str, options: &Options, tell: &mut dyn FnMut(String)) -> Result<(), Error> {
    let request: Request = parsed(request)?;
    let options = options.clone().plain(request.plain).afterthoughts(request.afterthoughts);
    let mut send = |kind: &str, mut fields: Fields| {
        fields.insert("event".into(), kind.into());
        tell(Json::Object(fields).to_string());
    };
    let mut first_two: Vec<Solution> = Vec::new();
    let mut failure = None;
    let outcome = puzzle.ask(&request.ask, &options, |update| {
        if let Update::Solution(solution) = update {
            first_two.extend((first_two.len() < 2).then(|| solution.clone()));
        }
        match request.event(update) {
            Ok(event) => event.into_iter().for_each(|(kind, fields)| send(kind, fields)),
            Err(error) => failure = Some(error),
        }
        if failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let mut outcome = failure.map_or(outcome, Err)?;
    if let (Status::Multiple, [first, second]) = (outcome.status, &*first_two) {
        outcome.sentence += &format!(" Two differ at {}.", second.differences(first));
    }
    send("end", request.end(puzzle, outcome)?);
    Ok(())
}

fn object(values: Json) -> Fields {
    if let Json::Object(fields) = values { fields } else { Fields::new() }
}

fn with_sentence(outcome: Outcome) -> Fields {
    outcome.fields.into_iter().chain(fields! { "sentence": outcome.sentence }).collect()
}

impl Request {
    fn event(&self, update: Update<'_>) -> Result<Option<(&'static str, Fields)>, Error> {
        Ok(Some(match update {
            Update::Solution(solution) => {
                // Leave out the costs of a relaxed model, since the ticket will be shown by the original puzzle, which
                // has other objectives.
                let costs = if matches!(self.ask, Question::Relax(_)) { Vec::new() } else { solution.costs.clone() };
                let ticket = serde_json::to_string(&Ticket { assignment: solution.assignment.clone(), costs });
                let mut fields = object(solution.details().0);
                if let (Question::Relax(_), Some(dropped)) = (&self.ask, &solution.standing().missed) {
                    let table = Table {
                        title: "What must give way".into(),
                        ..handover::wishes_missed(&solution.puzzle.words(), dropped)
                    };
                    fields.extend(slide(None, &[table], ""));
                }
                fields.extend(
                    fields! { "values": solution.variables().0, "ticket": ticket.expect("it holds only integers") },
                );
                ("solution", fields)
            }
            Update::Progress(progress) if progress.is_first() || progress.is_last() => return Ok(None),
            Update::Progress(progress) => {
                // The progress of the preliminary search for the optimum says nothing about the question itself.
                let so_far = if progress.is_preparing() { Outcome::stopped_early() } else { progress.outcome() };
                let mut fields = with_sentence(so_far);
                fields.extend(fields! { "nodes": progress.nodes(), "done": progress.done() });
                ("progress", fields)
            }
            Update::Step(step) => {
                let is_clue = step.number().is_none();
                let svg = (self.pictures && (!is_clue || matches!(self.ask, Question::Hint(_)))).then(|| step.svg());
                let mut fields = object(step.fields().0);
                fields.extend(slide(svg.transpose()?, &[], &step.unwrapped()));
                fields.extend(fields! { "is_clue": is_clue });
                ("step", fields)
            }
            Update::Made(made) => {
                let mut fields = object(made.fields().0);
                fields.extend(fields! { "puzzle": made.text(), "svg": made.svg()?, "leaf": made.leaf()? });
                ("made", fields)
            }
            Update::Diagnostic(warning) => ("diagnostic", object(super::with_text(warning))),
            Update::Remark(_) => return Ok(None),
        }))
    }

    fn end(&self, puzzle: &Puzzle, mut outcome: Outcome) -> Result<Fields, Error> {
        let text = |outcome: &Outcome| outcome.text(Paint::default());
        let mut shown = Fields::new();
        if let Question::Tree(_) = self.ask {
            for form in &self.forms {
                let drawn = match form.as_str() {
                    "html" => outcome.html(),
                    "svg" => outcome.svg()?,
                    "dot" => outcome.dot(),
                    _ => Some(text(&outcome)),
                };
                shown.insert(form.clone(), drawn.into());
            }
        } else if let Question::Play | Question::Booklet = self.ask {
            shown = fields! { "html": outcome.html(), "leaf": outcome.leaf() };
        } else {
            let svg = if self.pictures && puzzle.has_picture() { outcome.svg()? } else { None };
            let tables = outcome.tables();
            shown = slide(svg, &tables, &if tables.is_empty() { text(&outcome) } else { String::new() });
        }
        shown.extend(outcome.statistics.take().map(|statistics| ("stats".into(), statistics.into())));
        Ok(with_sentence(outcome).into_iter().chain(shown).collect())
    }
}
