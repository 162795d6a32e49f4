//! `solve verify`.

use super::console::{Console, Exit, Failure, Handled};
use super::flags::Question;
use super::stopping::ask;
use crate::answer::{Answer, AnswerFile};
use crate::compile::Program;
use crate::diagnostic::{Diagnostic, counted};
use crate::files::Disk;
use crate::model::Model;
use crate::query::{self, Settings, Status, Verification};
use crate::render::explain;
use crate::render::json::{self, Fields, fields};
use crate::render::standing::Standing;
use serde_json::{Value as Json, json};
use std::path::Path;
use std::sync::Arc;

/// Whatever the answer has that the puzzle lacks is an error.
pub fn read(path: &Path, program: &Program, model: &Model, console: &mut Console<'_>) -> Handled<Answer> {
    let mut sources = program.sources.clone();
    let mut found = Vec::new();
    let answer = AnswerFile::open(&Disk, path, &mut sources).and_then(|file| file.fit(model, &program.shown_names()));
    match &answer {
        Ok(answer) => found.extend(program.strays_in(answer).into_iter().chain(answer.unknown_keys.iter().cloned())),
        Err(error) => found.push(error.clone()),
    }
    found.retain(|diagnostic| !program.allows(diagnostic));
    console.report(&found, &sources);
    answer.ok().filter(|_| !found.iter().any(Diagnostic::is_error)).ok_or(Failure::Reported)
}

pub fn run(question: &Question, path: &Path, console: &mut Console<'_>) -> Handled {
    let (program, grounded, settings) = question.load(console)?;
    let model = &grounded.model;
    let answer = read(path, &program, model, console)?;
    let completion = match complete(&answer, &program, model, &settings, console)? {
        Ok(completion) => completion,
        Err(exit) => return Ok(exit),
    };
    let open = answer.open(model);
    let mut standing = Standing::of(model, &completion, &[]);
    if open > 0 {
        standing.keep_what_is_settled_by(&answer.given);
    }
    if !console.manner.is_json {
        console.write(standing.text(console.manner.paint));
    }
    let partial = format!("Valid so far: the {} can be filled in to make a solution.", counted(open, "open variable"));
    let mut fields = fields! { "status": "valid", "open": open };
    fields.extend(standing.fields());
    console.last_line(fields, if open == 0 { "Valid: this is a solution." } else { &partial });
    Ok(Exit::Yes)
}

/// A solution that agrees with the answer; or else it says why there is none, and gives the exit status.
pub fn complete(
    answer: &Answer,
    program: &Program,
    model: &Arc<Model>,
    settings: &Settings,
    console: &mut Console<'_>,
) -> Handled<Result<Vec<i64>, Exit>> {
    let Answer { given, outside, .. } = answer;
    let open = answer.open(model);
    let verification = if outside.is_empty() {
        let given = given.clone();
        ask(model, settings, move |model, settings| query::verify(model, &given, settings))
            .ok_or(Failure::Stopped)??
    } else {
        Verification::Broken(query::broken(model, given))
    };
    let (broken, message) = match verification {
        Verification::Stopped => {
            return console
                .finish(
                    Status::Stopped,
                    Fields::new(),
                    "Nothing is broken, but the search for a way to complete it was stopped.",
                )
                .map(Err);
        }
        Verification::Valid(completion) => return Ok(Ok(completion)),
        Verification::Broken(broken) => (broken, "the answer breaks these"),
        Verification::DeadEnd(broken) => {
            (broken, "nothing is broken yet, but however the rest is filled in, these cannot all hold")
        }
    };
    for (variable, value) in outside.iter().filter(|_| !console.manner.is_json).collect::<Vec<_>>() {
        console.say(&format!(
            "{} = {value} is outside its domain, {}",
            model.variable_name(*variable),
            explain::domain(model, model.array_of(*variable))
        ));
    }
    if !broken.is_empty() {
        console.show(&explain::broken(model, message.into(), &broken, given), &program.sources);
    }
    let sentence = match (broken.len(), outside.len()) {
        (0, 0) => "Invalid: the objective is undefined.".into(),
        (0, count) => format!("Invalid: {} out of domain.", counted(count, "value")),
        (count, _) => format!("Invalid: {} cannot hold.", counted(count, "instance")),
    };
    let outside: Json = outside
        .iter()
        .map(|(variable, value)| json!({ "variable": model.variable_name(*variable), "value": json::value(value) }))
        .collect();
    console.last_line(
        fields! { "status": "invalid", "broken": json::instances(model, &broken), "outside": outside, "open": open },
        &sentence,
    );
    Ok(Err(Exit::No))
}
