//! Whether someone's answer is a solution, or a part of one.

use super::{Answered, Asking};
use crate::api::outcome::{Findings, standing_of};
use crate::api::{Attempt, Diagnostic, Error, Outcome, Status, Update};
use crate::base::decimal;
use crate::base::diagnostic::counted;
use crate::base::files::Disk;
use crate::model::Model;
use crate::query::{self, Verification};
use crate::read::answer::{Answer, AnswerFile};
use crate::show::render::json::{self, fields};
use serde_json::{Value as Json, json};
use std::sync::Arc;

impl Asking<'_> {
    pub(super) fn verify(&mut self, attempt: &Attempt) -> Answered {
        let answer = self.read(attempt)?;
        let (answer, completion) = self.complete(self.model(), answer)?;
        let open = answer.open(self.model());
        let standing = standing_of(self.puzzle, &answer, &completion);
        let sentence = match open {
            0 if let [(_, only)] = &standing.objectives[..] => {
                format!("Valid: this is a solution, and its objective is {}.", decimal::exact(only))
            }
            0 => "Valid: this is a solution.".into(),
            _ => format!("Valid so far: the {} can be filled in to make a solution.", counted(open, "open variable")),
        };
        let outcome = Outcome::new(Status::Valid, sentence).with(fields! { "open": open });
        let outcome = outcome.with(standing.fields());
        Ok(outcome.finding(self.puzzle, Findings::Valid { answer, completion }))
    }

    /// Whatever the answer has that the puzzle lacks is an error.
    pub(super) fn read(&mut self, attempt: &Attempt) -> Answered<Answer> {
        let program = self.puzzle.subject().program;
        let mut sources = program.sources.clone();
        let mut loader = self.puzzle.draft().loader().clone();
        let path = loader.path_of(attempt.clone(), "<answer>");
        let answer = loader.with_files(&Disk, |files| AnswerFile::open(files, &path, &mut sources));
        let answer = answer.and_then(|file| file.fit(self.model(), &program.shown_names()));
        let answer = answer.map_err(|error| Error::new(&[error], &sources))?;

        let mut found = [program.strays_in(&answer), answer.unknown_keys.clone()].concat();
        found.retain(|diagnostic| !program.allows(diagnostic));
        if found.iter().any(|diagnostic| diagnostic.is_error()) {
            return Err(Error::new(&found, &sources).into());
        }
        for warning in Diagnostic::all(&found, &sources) {
            self.tell(Update::Diagnostic(&warning));
        }
        Ok(answer)
    }

    /// The answer with a solution that agrees with it. If there is none, halts with the outcome that says why.
    pub(super) fn complete(&self, model: &Arc<Model>, answer: Answer) -> Answered<(Answer, Vec<i64>)> {
        let verification = if !answer.flaws.is_empty() {
            Verification::Broken(Vec::new())
        } else if answer.outside.is_empty() {
            let given = answer.given.clone();
            self.query(model, move |model, settings| query::verify(model, &given, settings))??
        } else {
            Verification::Broken(query::broken(model, &answer.given))
        };
        let (broken, message) = match verification {
            Verification::Valid(completion) => return Ok((answer, completion)),
            Verification::Stopped => {
                let sentence = "Nothing is broken, but the search for a way to complete it was stopped.";
                return Err(Outcome::new(Status::Stopped, sentence).into());
            }
            Verification::Broken(broken) => (broken, "the answer breaks these"),
            Verification::DeadEnd(broken) => {
                (broken, "nothing is broken yet, but however the rest is filled in, these cannot all hold")
            }
        };
        let sentence = match (broken.len(), answer.outside.len()) {
            _ if !answer.flaws.is_empty() => {
                format!(
                    "Invalid: {} missing from the lists, repeated or unknown.",
                    counted(answer.flaws.len(), "value")
                )
            }
            (0, 0) if model.costs_defined().next().is_none() => "Invalid: the open lists cannot hold the rest.".into(),
            (0, 0) => "Invalid: the objective is undefined.".into(),
            (0, count) => format!("Invalid: {} out of domain.", counted(count, "value")),
            (count, _) => format!("Invalid: {} cannot hold.", counted(count, "instance")),
        };
        let outside = answer.outside.iter();
        let outside =
            outside.map(|(at, value)| json!({ "variable": model.variable_name(*at), "value": json::value(value) }));
        let flaws = answer.flaws.iter().map(|it| json!({ "variable": it.variable, "value": json::value(&it.value) }));
        let fields = fields! {
            "broken": json::instances(self.puzzle.annotated(), &broken),
            "outside": Json::from_iter(outside.chain(flaws)),
            "open": answer.open(model),
        };
        let outcome = Outcome::new(Status::Invalid, sentence).with(fields);
        Err(outcome.finding(self.puzzle, Findings::Invalid { answer, broken, message }).into())
    }
}
