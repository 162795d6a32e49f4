//! Finds the source comparisons from which some Boolean terms of a model came. Recording that for every term would slow
//! every run, so the program is unrolled once more for the few that are asked about.

use super::evaluator::Evaluator;
use super::program::Program;
use crate::base::budget::Stop;
use crate::base::stack::with_stack;
use crate::model::TermId;
use crate::read::syntax::{Clause, Comparator, Expr, ExprKind, Meaning, Name};
use crate::read::value::{Comparison, Comparisons, Demand, Side, Value};
use std::iter::once;

impl Program {
    /// `truths` must come from a grounding without a `Variation`, since only that gives the same term ids as this one.
    pub fn comparisons(&self, truths: impl IntoIterator<Item = TermId>) -> Comparisons {
        let stop = Stop::default();
        let mut evaluator = self.evaluator_with(&[], &self.sources, &stop);
        evaluator.comparisons = truths.into_iter().map(|truth| (truth, Vec::new())).collect();
        if !evaluator.comparisons.is_empty() {
            with_stack(|| evaluator.ground(0, true));
        }
        evaluator.comparisons
    }
}

impl Evaluator<'_> {
    /// Records how `truth` was written, if it is one of the terms that `comparisons` was asked about.
    #[inline]
    pub fn note_comparison(&mut self, truth: TermId, comparator: Comparator, sides: [(&Expr, &Value); 2]) {
        let Some(noted) = self.comparisons.get(&truth) else { return };
        let constraint = self.model.constraints.len().saturating_sub(1);
        if noted.last().is_none_or(|last| last.constraint != constraint) {
            let [left, right] = sides.map(|(expr, value)| self.side(expr, value));
            let comparison = Comparison { constraint, left, demand: demand(comparator), right };
            self.comparisons.entry(truth).or_default().push(comparison);
        }
    }

    /// Like `note_comparison`, for `item in low..high`.
    pub fn note_range(&mut self, truth: TermId, item: (&Expr, &Value), range: &Expr, ends: [&Value; 2]) {
        if self.comparisons.contains_key(&truth) {
            let ends = Value::list(ends.map(Value::clone).into());
            self.note_comparison(truth, Comparator::In, [item, (range, &ends)]);
        }
    }

    fn side(&self, expr: &Expr, value: &Value) -> Side {
        let mut locals = Vec::new();
        let mut unread = vec![expr];
        while let Some(part) = unread.pop() {
            if let ExprKind::Name(Name { meaning: Meaning::Local(slot), span, .. }) = part.form {
                // Names that are bound by a loop inside this side have left `locals` by now, and are skipped.
                locals.extend(self.locals.get(self.frame + slot).map(|value| (span, value.clone())));
            }
            unread.extend(parts_of(part).into_iter().rev());
        }
        Side { span: expr.span, value: value.clone(), locals }
    }
}

fn demand(comparator: Comparator) -> Demand {
    match comparator {
        Comparator::Equal => Demand::Equal,
        Comparator::NotEqual => Demand::NotEqual,
        Comparator::Less => Demand::Less,
        Comparator::AtMost => Demand::AtMost,
        Comparator::Greater => Demand::Greater,
        Comparator::AtLeast => Demand::AtLeast,
        Comparator::In => Demand::In,
        Comparator::NotIn => Demand::NotIn,
    }
}

/// The operands of an expression, in the order in which they are written.
fn parts_of(expr: &Expr) -> Vec<&Expr> {
    match &expr.form {
        ExprKind::Number(_) | ExprKind::Truth(_) | ExprKind::Text(_) | ExprKind::Name(_) | ExprKind::WholeAxis => {
            Vec::new()
        }
        ExprKind::List(items) | ExprKind::Call(_, items) => items.iter().collect(),
        ExprKind::Index(base, subscripts) => once(&**base).chain(subscripts.iter().flat_map(|it| &it.keys)).collect(),
        ExprKind::Negative(operand) | ExprKind::Not(operand) => vec![operand],
        ExprKind::Chain(first, rest) => once(&**first).chain(rest.iter().map(|(_, operand)| operand)).collect(),
        ExprKind::Comparison(first, rest) => once(&**first).chain(rest.iter().map(|(_, operand)| operand)).collect(),
        ExprKind::Range { first, last, step } => [&**first, last].into_iter().chain(step.as_deref()).collect(),
        ExprKind::If(parts) => parts.iter().collect(),
        ExprKind::Loop(looped) => {
            let clauses = looped.clauses.iter().map(|(Clause::For(_, part) | Clause::If(part))| part);
            once(&looped.body).chain(clauses).collect()
        }
    }
}
