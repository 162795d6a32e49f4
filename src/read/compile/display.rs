//! Expressions that are evaluated apart from grounding: `[display]` and `[picture]`, in which the variables are
//! constants, and those of words, links and clues.

use super::evaluator::{Evaluator, Slot};
use super::faults::Evaluated;
use super::ground::Grounded;
use super::program::{Definition, Program};
use crate::base::budget::Stop;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::source::{Sources, Span};
use crate::base::stack::with_stack;
use crate::base::text::Text;
use crate::read::syntax::{Expr, Name};
use crate::read::value::Value;

/// The work that a display may do before it first polls the stop: a few hundredths of a second. It is needed because
/// the best solution is shown after the time limit has passed.
const WORK_DESPITE_A_STOP: usize = 1_500_000;

#[derive(Default)]
pub struct Shown {
    pub entries: Vec<(Text, Span, Value)>,
    /// Why some part is undefined.
    pub notes: Vec<Diagnostic>,
}

/// An expression that sees some local names.
pub(super) struct Scoped {
    pub names: Vec<Name>,
    pub expr: Option<Expr>,
}

#[derive(Clone, Copy)]
pub(super) enum Filled<'a> {
    Wholly(&'a [i64]),
    Partly(&'a [Option<i64>]),
}

impl Program {
    /// Evaluates `[display]` on a solution. `None` if the evaluation was stopped.
    pub fn display(
        &self,
        grounded: &Grounded,
        sources: &Sources,
        assignment: &[i64],
        stop: &Stop,
    ) -> Option<Result<Shown>> {
        self.show(&self.display, grounded, sources, Filled::Wholly(assignment), stop)
    }

    pub fn picture(
        &self,
        grounded: &Grounded,
        sources: &Sources,
        assignment: &[i64],
        stop: &Stop,
    ) -> Option<Result<Shown>> {
        self.show(&self.picture, grounded, sources, Filled::Wholly(assignment), stop)
    }

    /// Evaluates `[picture]` on a partial assignment. Whatever depends on a variable that is not `given` is undefined.
    pub fn partial_picture(&self, grounded: &Grounded, sources: &Sources, given: &[Option<i64>]) -> Result<Shown> {
        self.show(&self.picture, grounded, sources, Filled::Partly(given), &Stop::default()).expect("nothing stops it")
    }

    pub fn has_picture(&self) -> bool {
        !self.picture.is_empty()
    }

    /// Whether the picture tells the clues from the other cells.
    pub fn marks_givens(&self) -> bool {
        self.picture.iter().any(|(name, _)| &**name == "given")
    }

    fn show(
        &self,
        entries: &[(Text, Option<Expr>)],
        grounded: &Grounded,
        sources: &Sources,
        filled: Filled<'_>,
        stop: &Stop,
    ) -> Option<Result<Shown>> {
        if entries.is_empty() {
            return Some(Ok(Shown::default()));
        }
        let mut evaluator = self.evaluator_on(grounded, sources, filled, stop);
        evaluator.next_look = WORK_DESPITE_A_STOP;
        let entry = |(name, expr): &(Text, Option<Expr>)| {
            let expr = expr.as_ref().ok_or(None)?;
            Ok((name.clone(), expr.span, evaluator.eval_shown(expr)?))
        };
        match with_stack(|| entries.iter().map(entry).collect::<Evaluated<_>>()) {
            _ if evaluator.is_stopped => None,
            Ok(_) if let Some(slip) = evaluator.diagnostics.iter().find(|it| it.is_error()) => Some(Err(slip.clone())),
            Ok(entries) => Some(Ok(Shown { entries, notes: evaluator.diagnostics })),
            Err(error) => {
                Some(Err(error.or_else(|| evaluator.diagnostics.pop()).expect("a failure has been reported")))
            }
        }
    }

    /// An evaluator to which the variables are constants.
    pub(super) fn evaluator_on<'e>(
        &'e self,
        grounded: &'e Grounded,
        sources: &'e Sources,
        filled: Filled<'_>,
        stop: &'e Stop,
    ) -> Evaluator<'e> {
        let mut known = grounded.constants.clone();
        let slots = known.iter_mut().zip(&self.globals);
        let variables = slots.filter(|(_, global)| matches!(global.definition, Definition::Variable(_)));
        for ((slot, _), array) in variables.zip(grounded.model.named_arrays()) {
            *slot = Slot::Known(match filled {
                Filled::Wholly(assignment) => grounded.model.solved(array, assignment),
                Filled::Partly(given) => grounded.model.partly_solved(array, given),
            });
        }
        let mut evaluator = Evaluator::new(self, sources, known, stop);
        evaluator.solved = Some(&grounded.model);
        let assignment = if let Filled::Wholly(assignment) = filled { Some(assignment) } else { None };
        evaluator.scores = grounded.scores.of_solution(&grounded.model, assignment);
        evaluator
    }

    /// An evaluator with other values for some params, and nothing evaluated yet.
    pub(super) fn evaluator_with<'e>(
        &'e self,
        params: &[(usize, Value)],
        sources: &'e Sources,
        stop: &'e Stop,
    ) -> Evaluator<'e> {
        let mut known = vec![Slot::Pending; self.globals.len()];
        for (place, value) in params {
            known[*place] = Slot::Known(value.clone());
        }
        Evaluator::new(self, sources, known, stop)
    }
}

impl Evaluator<'_> {
    /// The value of a whole expression, which must be constant. The evaluator must have no stop.
    pub fn constant_of(&mut self, expr: &Expr, locals: Vec<Value>) -> Result<Value> {
        self.locals = locals;
        let value = with_stack(|| self.eval_shown(expr));
        let value =
            value.and_then(|value| if value.is_constant() { Ok(value) } else { Err(self.not_constant("this")) });
        value.map_err(|error| error.or_else(|| self.diagnostics.pop()).expect("a failure has been reported"))
    }
}
