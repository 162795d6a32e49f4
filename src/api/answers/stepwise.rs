//! Solving step by step, as a person would: all the deductions, or only enough for a hint.

use super::{Answered, Asking};
use crate::api::outcome::Findings;
use crate::api::walkthrough::Walkthrough;
use crate::api::{Attempt, Outcome, Status, Step, Update};
use crate::base::diagnostic::counted;
use crate::query::{self, Ending, Mode, Steps};
use crate::read::answer::Answer;
use crate::show::render::json::fields;

impl Asking<'_> {
    pub(super) fn steps(&mut self, attempt: Option<&Attempt>, is_hint: bool) -> Answered {
        // A step can cite only constraint instances, so use the model in which the objective rules nothing out.
        let model = &self.puzzle.model_for(Mode::First(1));
        let (answer, solution) = if let Some(attempt) = attempt {
            let answer = self.read(attempt)?;
            self.complete(model, answer)?
        } else {
            let (verdict, mut solutions) = self.search(model, Mode::First(1))?;
            match solutions.pop() {
                Some(solution) => (Answer::empty(model), solution),
                None if verdict.status == query::Status::Unsatisfiable => return Ok(Outcome::no_solution()),
                None => return Ok(Outcome::new(Status::Stopped, "Stopped before finding a solution to step towards.")),
            }
        };
        let subject = self.puzzle.subject();
        let mut steps = Steps::new(model, &answer.given, &solution, is_hint, &self.settings)?;
        let mut walkthrough = Walkthrough::new(subject, &answer.given);
        let mut clues = Vec::new();
        let mut count = 0;
        for step in steps.by_ref() {
            count += 1;
            walkthrough.follow(&step);
            let is_clue = walkthrough.deductions == 0;
            let before = if is_clue { Vec::new() } else { std::mem::take(&mut clues) };
            let shown = Step { subject, walkthrough: &walkthrough, step: &step, clues: &before };
            let flow = (self.listener)(Update::Step(&shown));
            if is_hint && step.gives.iter().any(|claim| claim.holds && model.is_visible(claim.variable)) {
                return Ok(Outcome::new(Status::Solved, "").with(fields! { "steps": count }));
            }
            clues.extend((is_clue && !is_hint).then_some(step));
            if flow.is_break() {
                break;
            }
        }
        let outcome = if is_hint { without_hint(steps.ending()) } else { rated(&mut steps, walkthrough.deductions) };
        let outcome = outcome.with(fields! { "steps": count });
        Ok(if clues.is_empty() { outcome } else { outcome.finding(self.puzzle, Findings::Clues(clues)) })
    }
}

fn without_hint(ending: Ending) -> Outcome {
    match ending {
        Ending::Unique => Outcome::new(Status::Solved, "There is nothing left to fill in."),
        Ending::Multiple => {
            Outcome::new(Status::Multiple, "No value follows: each open variable differs between solutions.")
        }
        Ending::Stopped => Outcome::new(Status::Stopped, "Stopped before a value followed."),
    }
}

/// The outcome after the last step: whether the solution is unique, and the difficulty.
fn rated(steps: &mut Steps, deductions: usize) -> Outcome {
    let deductions = counted(deductions, "deduction");
    let ending = steps.ending();
    let Some(difficulty) = (ending != Ending::Stopped).then(|| steps.difficulty()).flatten() else {
        return Outcome::new(Status::Stopped, format!("Stopped after {deductions}."));
    };
    let outcome = if ending == Ending::Unique {
        let sentence = format!("Solved in {deductions}, so the solution is unique. The difficulty is {difficulty}.");
        Outcome::new(Status::Unique, sentence)
    } else {
        Outcome::new(Status::Multiple, format!("After {deductions} nothing more follows: there are several solutions."))
    };
    outcome.with(fields! { "difficulty": difficulty })
}
