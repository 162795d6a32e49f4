//! The updates that a listener gets before the outcome.

use super::subject::Subject;
use super::walkthrough::Walkthrough;
use super::{Diagnostic, Draft, Error, Outcome, Solution, Values, maker};
use crate::base::decimal;
use crate::base::diagnostic::grouped;
use crate::model::Model;
use crate::query::{self, Mode, Report};
use crate::show::render::terminal::Paint;
use crate::show::render::verdict::Verdict;
use crate::show::render::{booklet, steps};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

/// What [`Puzzle::ask`](super::Puzzle::ask) tells its listener.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Update<'u> {
    /// A solution. When optimising, each is better than the last.
    Solution(&'u Solution),
    /// Before a search begins, after each stretch of work, and at its end.
    Progress(&'u Progress<'u>),
    /// A deduction.
    Step(&'u Step<'u>),
    /// A new puzzle.
    Made(&'u Made<'u>),
    /// A warning about someone's answer.
    Diagnostic(&'u Diagnostic),
    /// Something that a person may like to know, and that is no part of the answer.
    Remark(&'u str),
}

/// Receives updates. Returning `Break` ends the question early, with what is known so far.
pub type Listener<'l> = &'l mut dyn FnMut(Update<'_>) -> ControlFlow<()>;

/// How a search stands.
pub struct Progress<'p> {
    pub(super) model: &'p Model,
    pub(super) mode: Mode,
    pub(super) report: Report,
    pub(super) stage: Stage,
    pub(super) checkpoint: &'p dyn Fn() -> Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// A preliminary search, such as finding the optimum before listing the best solutions.
    Preparing,
    First,
    Midway,
    Last,
}

impl Progress<'_> {
    /// What would be known if the search were stopped here.
    pub fn outcome(&self) -> Outcome {
        Outcome::of_verdict(&Verdict::of(self.model, self.mode, &self.report))
    }

    /// The share of the search that is done, where it can be estimated.
    pub fn done(&self) -> Option<f64> {
        self.report.done
    }

    /// The nodes so far.
    pub fn nodes(&self) -> u64 {
        self.report.accounts.statistics().nodes
    }

    /// `best 7, bound 5`, or `92 found`.
    pub(crate) fn standing(&self) -> String {
        let Report { costs, rank, bound, count, .. } = &self.report;
        let objectives = &self.model.objectives;
        let Some(((best, bound), objective)) = costs.get(*rank).zip(*bound).zip(objectives.get(*rank)) else {
            return format!("{} found", grouped(count));
        };
        let lead = if objectives.len() > 1 { format!("rank {}: ", rank + 1) } else { String::new() };
        let [best, bound] = [*best, bound].map(|cost| decimal::exact(&objective.as_written(cost)));
        format!("{lead}best {best}, bound {bound}")
    }

    pub(crate) fn is_preparing(&self) -> bool {
        self.stage == Stage::Preparing
    }

    pub(crate) fn is_first(&self) -> bool {
        self.stage == Stage::First
    }

    pub(crate) fn is_last(&self) -> bool {
        self.stage == Stage::Last
    }

    /// The text of a checkpoint, if the options ask for one and the search can be saved at this point.
    pub(crate) fn checkpoint(&self) -> Option<String> {
        (self.checkpoint)()
    }
}

/// One deduction.
pub struct Step<'s> {
    pub(super) subject: Subject<'s>,
    pub(super) walkthrough: &'s Walkthrough<'s>,
    pub(super) step: &'s query::Step,
    /// The steps just before it that only wrote clues in.
    pub(super) clues: &'s [query::Step],
}

impl Step<'_> {
    /// Its place among the deductions, from 1. `None` for the steps at the start that only write the clues in.
    pub fn number(&self) -> Option<usize> {
        Some(self.walkthrough.deductions).filter(|number| *number > 0)
    }

    /// What it `gives`, `from` which facts and `by` which instances, as in the command's JSON.
    pub fn fields(&self) -> Values {
        Values(steps::fields(&self.subject.grounded.model, self.step).into())
    }

    /// The step in words.
    pub fn text(&self) -> String {
        self.painted("", Paint::default())
    }

    /// The puzzle as it stands after the step, with the step's cells marked.
    pub fn svg(&self) -> Result<String, Error> {
        let picture = self.walkthrough.picture(self.step).map_err(|error| self.subject.error(error))?;
        Ok(picture.svg(self.subject.title()))
    }

    /// Like `text`, with a line for each sentence however long it is.
    pub(crate) fn unwrapped(&self) -> String {
        self.walkthrough.paragraphs(self.step).join("\n")
    }

    pub(crate) fn painted(&self, lead: &str, paint: Paint) -> String {
        steps::text(lead, &self.walkthrough.paragraphs(self.step), paint)
    }

    /// The text of the clues that were written in before the first deduction. Empty for any other step.
    pub(crate) fn clues(&self) -> String {
        if self.clues.is_empty() { String::new() } else { steps::clues_text(&self.subject.grounded.model, self.clues) }
    }
}

/// A new puzzle with exactly one solution.
pub struct Made<'m> {
    pub(super) draft: &'m Draft,
    pub(super) made: &'m maker::Made,
}

impl Made<'_> {
    /// Its `params`, its `solution`, and its `difficulty` if one was asked for.
    pub fn fields(&self) -> Values {
        Values(self.made.fields(self.draft.program()).into())
    }

    /// Its puzzle file.
    pub fn text(&self) -> String {
        self.text_with_paths(&Path::to_owned, &Path::to_owned)
    }

    /// The blank puzzle with its title and its rules, in SVG.
    pub fn svg(&self) -> Result<String, Error> {
        self.subject().handout().map_err(|error| self.subject().error(error))
    }

    /// Like `text`, for saving in another folder. `written` rewrites each path in the puzzle file, and `given` each
    /// path that came from an override.
    pub(crate) fn text_with_paths(
        &self,
        written: &dyn Fn(&Path) -> PathBuf,
        given: &dyn Fn(&Path) -> PathBuf,
    ) -> String {
        let mut overrides = self.draft.overrides().clone();
        for (_, path) in &mut overrides.files {
            *path = given(path);
        }
        self.draft.program().rewritten(&self.made.params, &overrides, written)
    }

    pub(crate) fn leaf(&self) -> Result<booklet::Leaf, Error> {
        let rating = self.made.difficulty.map(|difficulty| format!("difficulty {difficulty}"));
        self.subject().leaf(&self.made.solution, self.made.level.map(String::from).or(rating).unwrap_or_default())
    }

    fn subject(&self) -> Subject<'_> {
        let program = self.draft.program();
        Subject { program, grounded: &self.made.grounded, sources: &program.sources }
    }
}
