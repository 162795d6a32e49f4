//! `--near` and `--start`: an earlier answer to keep close to, and a first guess.

use super::evaluator::Evaluator;
use super::faults::Evaluated;
use super::program::Program;
use super::ranks::Phase;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::files::Files;
use crate::model::{Node, Relation, TermId};
use crate::read::answer::{Answer, AnswerFile};
use crate::read::value::Value;
use std::path::PathBuf;

impl Program {
    pub(super) fn open_answer(&mut self, files: &dyn Files, path: &Option<PathBuf>) -> Option<AnswerFile> {
        let file = AnswerFile::open(files, path.as_ref()?, &mut self.sources);
        self.reported(file)
    }

    /// The errors for the parts of an answer that name no variable, unless `[allow]` says that such parts are meant.
    pub fn strays_in(&self, answer: &Answer) -> Vec<Diagnostic> {
        answer.strays.iter().filter(|stray| !self.allows(&as_warning(stray))).cloned().collect()
    }
}

fn as_warning(misfit: &Diagnostic) -> Diagnostic {
    let mut warning = misfit.clone();
    warning.code = Code::StrayAnswer;
    warning
}

impl Evaluator<'_> {
    /// Matches the answers of `--near` and `--start` to the model. The variables must be declared already.
    pub fn take_answers(&mut self) -> Evaluated<()> {
        let program = self.program;
        if let Some(file) = &program.near {
            let answer = self.fitted(file)?;
            self.model.set_guess(answer.values().collect());
            self.count_changes_from(answer)?;
        }
        if let Some(file) = &program.start {
            let answer = self.fitted(file)?;
            self.model.set_guess(answer.values().collect());
        }
        Ok(())
    }

    /// The puzzle may have changed since the answer was made, so a key that it no longer has is no error.
    fn fitted(&mut self, file: &AnswerFile) -> Evaluated<Answer> {
        let program = self.program;
        let answer = file.fit(&self.model, &program.shown_names())?;
        let warnings = answer.unknown_keys.iter().map(as_warning).filter(|warning| !program.allows(warning));
        for misfit in program.strays_in(&answer).into_iter().chain(warnings) {
            if self.diagnostics.iter().all(|known| known.message != misfit.message) {
                self.diagnostics.push(misfit);
            }
        }
        Ok(answer)
    }

    fn count_changes_from(&mut self, answer: Answer) -> Evaluated<()> {
        let inside =
            answer.values().map(|(variable, code)| (variable, self.model.decode(self.model.array_of(variable), code)));
        let mut earlier: Vec<_> = inside.chain(answer.outside.iter().cloned()).collect();
        earlier
            .retain(|(variable, _)| self.model.is_visible(*variable) && self.model.lists_owning(*variable).is_none());
        earlier.sort_by_key(|(variable, _)| (self.model.array_of(*variable).rank, *variable));
        let mut changes = Vec::new();
        for (variable, _) in &earlier {
            let differs = match answer.given[*variable] {
                Some(code) => {
                    let sides = [self.model.variable(*variable), self.constant(code.into())];
                    self.node(Node::Compare(Relation::NotEqual, sides[0], sides[1]))?
                }
                None => TermId::TRUE,
            };
            changes.push((Value::Integer(1), differs));
        }
        for (place, given) in &answer.lists {
            for (variable, was, has_moved) in self.moves_from(&self.model.lists[*place].clone(), given)? {
                if self.model.is_visible(variable) {
                    earlier.push((variable, was));
                    changes.push((Value::Integer(1), has_moved));
                }
            }
        }
        self.scores.changed = Some(self.sum_of(changes)?);
        self.earlier = Some(earlier.into());
        Ok(())
    }

    /// The built-in `changed()`, which is 0 without `--near`.
    pub fn changed(&mut self) -> Evaluated<Value> {
        if self.scores.phase == Phase::Variables {
            return Err(self.not_constant("a domain or an axis"));
        }
        self.scores.has_reached_changed = true;
        Ok(self.scores.changed.clone().unwrap_or(Value::Integer(0)))
    }
}
