//! `--near` and `--start`: an earlier answer to keep close to, and a first guess.

use super::evaluator::Evaluator;
use super::faults::Evaluated;

use super::program::Program;
use super::ranks::Phase;
use crate::answer::{Answer, AnswerFile};
use crate::diagnostic::Code;
use crate::files::Files;
use crate::model::{Node, Relation, TermId, Value};
use std::path::PathBuf;

impl Program {
    pub(super) fn open_answer(&mut self, files: &dyn Files, path: &Option<PathBuf>) -> Option<AnswerFile> {
        let file = AnswerFile::open(files, path.as_ref()?, &mut self.sources);
        self.reported(file)
    }
}

impl Evaluator<'_> {
    /// Once the variables are declared.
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

    /// The puzzle may have changed since the answer was made, so what it no longer has is no error.
    fn fitted(&mut self, file: &AnswerFile) -> Evaluated<Answer> {
        let mut answer = file.fit(&self.model, &self.program.shown_names())?;
        for mut stray in answer.strays.drain(..).chain(answer.unread.drain(..)) {
            stray.code = Code::StrayAnswer;
            let is_new = self.diagnostics.iter().all(|known| known.message != stray.message);
            if is_new && !self.program.allows(&stray) {
                self.diagnostics.push(stray);
            }
        }
        Ok(answer)
    }

    fn count_changes_from(&mut self, answer: Answer) -> Evaluated<()> {
        let inside =
            answer.values().map(|(variable, code)| (variable, self.model.decode(self.model.array_of(variable), code)));
        let mut earlier: Vec<_> = inside.chain(answer.outside.iter().cloned()).collect();
        earlier.retain(|(variable, _)| self.model.is_visible(*variable));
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
        self.scores.changed = Some(self.sum_of(changes)?);
        self.model.set_earlier(earlier);
        Ok(())
    }

    /// `changed()`.
    pub fn changed(&mut self) -> Evaluated<Value> {
        if self.scores.phase == Phase::Variables {
            return Err(self.not_constant("a domain or an axis"));
        }
        self.scores.has_reached_changed = true;
        Ok(self.scores.changed.clone().unwrap_or(Value::Integer(0)))
    }
}
