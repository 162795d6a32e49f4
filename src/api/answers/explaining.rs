//! Why there is no solution, what is forced, and which clues are spare.

use super::{Answered, Asking};
use crate::api::outcome::Findings;
use crate::api::{Outcome, Solution, Update};
use crate::base::budget::Budget;
use crate::base::diagnostic::{counted, grouped};
use crate::model::Model;
use crate::query::{self, Forced, Mode, Status};
use crate::show::render::explain;
use crate::show::render::json::{self, fields};
use crate::show::render::verdict::Verdict;
use std::sync::Arc;

impl Asking<'_> {
    /// Runs a search and collects its solutions. Only for modes that give few.
    pub(super) fn search(&self, model: &Arc<Model>, mode: Mode) -> Answered<(Verdict, Vec<Vec<i64>>)> {
        let (report, solutions) = self.query(model, move |model, settings| {
            let mut solutions = Vec::new();
            query::run(model, mode, settings, &mut solutions).map(|report| (report, solutions))
        })??;
        Ok((Verdict::of(model, mode, &report), solutions))
    }

    /// Sends solutions to the listener, as evidence that the question does not apply: `why` has found one, say.
    fn tell_solutions(&mut self, solutions: &[Vec<i64>]) {
        for assignment in solutions {
            self.tell(Update::Solution(&Solution::new(self.puzzle, assignment, &[])));
        }
    }

    pub(super) fn why(&mut self) -> Answered {
        let model = self.model();
        let (verdict, solutions) = self.search(model, Mode::First(1))?;
        self.tell_solutions(&solutions);
        match verdict.status {
            Status::Solved => return Ok(Outcome::of_verdict(&verdict).saying(explain::NOTHING_CONFLICTS)),
            Status::Stopped => return Ok(Outcome::of_verdict(&verdict)),
            _ => {}
        }
        let conflict =
            self.query(model, |model, settings| query::conflict(model, &Vec::new(), settings, Budget::UNLIMITED))?;
        let outcome = match conflict.is_minimal {
            true => Outcome::of_verdict(&verdict),
            false => Outcome::new(Status::Stopped, "There is no solution, but the search for the reason was stopped."),
        };
        let instances = json::instances(self.puzzle.annotated(), &conflict.instances);
        let outcome = outcome.with(fields! { "count": "0", "conflict": instances, "minimal": conflict.is_minimal });
        Ok(outcome.finding(self.puzzle, Findings::Conflict(conflict)))
    }

    pub(super) fn forced(&mut self, best: bool) -> Answered {
        let model = &if best { self.optimum()?.0 } else { self.model().clone() };
        Ok(match self.query(model, query::forced).unwrap_or(Ok(Forced::Stopped))? {
            Forced::Values(values) => Outcome::new(Status::Complete, explain::how_much_is_forced(model, &values, best))
                .with(fields! { "values": json::possible(model, &values) })
                .finding(self.puzzle, Findings::Forced(values)),
            Forced::Unsatisfiable => Outcome::no_solution(),
            Forced::Stopped => Outcome::new(Status::Stopped, explain::FORCED_IS_STOPPED),
        })
    }

    pub(super) fn spare(&mut self, name: &str) -> Answered {
        let model = self.model();
        let name = self.puzzle.subject().program.hard_constraint_named(name)?;
        let (verdict, mut solutions) = self.search(model, Mode::Unique)?;
        match verdict.status {
            Status::Unique => {}
            Status::Unsatisfiable => return Ok(Outcome::no_solution()),
            _ => {
                self.tell_solutions(&solutions);
                return Ok(Outcome::of_verdict(&verdict));
            }
        }
        let (clues, solution) = (name.clone(), solutions.remove(0));
        let Ok(Some(spare)) =
            self.query(model, move |model, settings| query::spare(model, &clues, &solution, settings))
        else {
            let sentence = "The solution is unique, but the search for spare instances was stopped.";
            return Ok(Outcome::new(Status::Stopped, sentence).with(fields! { "count": "1" }));
        };
        let sentence = format!(
            "The solution is unique. Of {} of `{name}`, {} can go alone and {} together.",
            counted(spare.candidates, "instance"),
            grouped(spare.alone.len()),
            grouped(spare.together.len())
        );
        let [alone, together] =
            [&spare.alone, &spare.together].map(|places| json::instances(self.puzzle.annotated(), places));
        let outcome =
            Outcome::of_verdict(&verdict).saying(sentence).with(fields! { "spare": alone, "together": together });
        Ok(outcome.finding(self.puzzle, Findings::Spare(spare)))
    }
}
