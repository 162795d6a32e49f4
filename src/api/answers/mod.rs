//! Turns each question into its updates and its outcome.

mod explaining;
mod inspecting;
mod making;
mod publishing;
mod solving;
mod stepwise;
mod textbook;
mod verifying;

use super::refusals::check_question;
use super::update::Listener;
use super::{Error, Options, Outcome, Puzzle, Question, Update, prompt};
use crate::base::diagnostic::Diagnostic;
use crate::model::Model;
use crate::query::Settings;
use std::ops::ControlFlow;
use std::sync::Arc;

/// One question, while it is being answered.
struct Asking<'a> {
    puzzle: &'a Puzzle,
    options: &'a Options,
    settings: Settings,
    listener: Listener<'a>,
}

/// Why a question ends without its usual outcome.
enum Halt {
    Error(Error),
    /// The search was stopped before it had any result.
    Stopped,
    /// The outcome is known early, as when an answer is invalid or a puzzle for readers is not unique.
    Early(Box<Outcome>),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        if error.is_stop() { Halt::Stopped } else { Halt::Error(error) }
    }
}

impl From<Outcome> for Halt {
    fn from(outcome: Outcome) -> Halt {
        Halt::Early(Box::new(outcome))
    }
}

/// For an error that points into no file.
impl From<Diagnostic> for Halt {
    fn from(error: Diagnostic) -> Halt {
        Halt::Error(error.into())
    }
}

type Answered<T = Outcome> = Result<T, Halt>;

impl Puzzle {
    /// Asks any question that the command can. `listener` gets each update, and may return `Break` to end early.
    ///
    /// ```
    /// use puzzle_solve::{Attempt, Options, Puzzle, Question, Status, Update};
    /// use std::ops::ControlFlow;
    ///
    /// let puzzle = Puzzle::parse("variables.'x, y' = '1..3'\nconstraints.total = 'x + y == 3'", &[])?;
    /// let so_far = Attempt::Json(r#"{"x": 1}"#.into());
    /// let mut hints = Vec::new();
    /// let outcome = puzzle.ask(&Question::Hint(Some(so_far)), &Options::default(), |update| {
    ///     if let Update::Step(step) = update {
    ///         hints.push(step.text());
    ///     }
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!((outcome.status, outcome.get("steps")), (Status::Solved, Some(1)));
    /// assert!(hints[0].contains("y is 2"));
    /// # Ok::<(), puzzle_solve::Error>(())
    /// ```
    pub fn ask(
        &self,
        question: &Question,
        options: &Options,
        mut listener: impl FnMut(Update<'_>) -> ControlFlow<()>,
    ) -> Result<Outcome, Error> {
        match self.answer(question, &options.started(), &mut listener) {
            Ok(outcome) => Ok(outcome),
            Err(Halt::Early(outcome)) => Ok(*outcome),
            Err(Halt::Stopped) => Ok(Outcome::stopped_early()),
            Err(Halt::Error(error)) => Err(error),
        }
    }

    fn answer(&self, question: &Question, options: &Options, listener: Listener<'_>) -> Answered {
        let puzzle = &self.prepared_for(question, options)?;
        check_question(puzzle.model(), question, options)?;
        let mut asking = Asking { puzzle, options, settings: options.settings(), listener };
        match question {
            Question::Solve { goal, best } => asking.solve(*goal, *best),
            Question::Check => Ok(asking.check()),
            Question::Eval(_) => Ok(asking.eval()),
            Question::Verify(attempt) => asking.verify(attempt),
            Question::Why => asking.why(),
            Question::Relax(names) => asking.relax(names),
            Question::Forced { best } => asking.forced(*best),
            Question::Spare(name) => asking.spare(name),
            Question::Steps(attempt) => asking.steps(attempt.as_ref(), false),
            Question::Hint(attempt) => asking.steps(attempt.as_ref(), true),
            Question::Make(wanted) => Ok(puzzle.draft().make(wanted, options, asking.listener)?),
            Question::Link(site) => asking.link(*site),
            Question::Play => asking.play(),
            Question::Booklet => asking.booklet(),
            Question::Tree(walk) => asking.tree(walk),
            Question::Estimate(probes) => Ok(asking.estimate(*probes)),
        }
    }
}

impl<'a> Asking<'a> {
    fn model(&self) -> &'a Arc<Model> {
        self.puzzle.model()
    }

    /// Sends an update to the listener, and ignores any request to break.
    fn tell(&mut self, update: Update<'_>) {
        let _ = (self.listener)(update);
    }

    /// Runs a query on a model. If the options ask for a prompt stop and the model is large, the query runs on a thread
    /// that is abandoned at the stop.
    fn query<T: Send + 'static>(
        &self,
        model: &Arc<Model>,
        query: impl FnOnce(&Arc<Model>, &Settings) -> T + Send + 'static,
    ) -> Answered<T> {
        prompt::query(self.options, model, &self.settings, query).ok_or(Halt::Stopped)
    }
}
