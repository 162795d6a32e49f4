//! The logical operators. They try no algebra, so `a or not a` is not a constant when `a` depends on variables.

use super::evaluator::Evaluator;
use super::faults::Evaluated;
use crate::model::{Node, Relation, TermId};
use crate::read::syntax::{Expr, Operator};
use crate::read::value::Value;

impl Evaluator<'_> {
    pub fn eval_truth(&mut self, expr: &Expr) -> Evaluated<TermId> {
        let truth = self.eval(expr).and_then(|value| self.truth(&value));
        self.unless_undefined(truth, TermId::FALSE)
    }

    pub fn not(&mut self, truth: TermId) -> Evaluated<TermId> {
        self.build(|model| Some(model.not(truth)))
    }

    /// `not` of a truth, or of each in a collection.
    pub fn negated(&mut self, value: &Value) -> Evaluated<Value> {
        let Some(collection) = value.as_collection() else {
            let truth = self.unless_undefined(self.truth(value), TermId::FALSE)?;
            return self.not(truth).map(Value::truth);
        };
        self.check_length(collection.len())?;
        let values = collection.values().map(|value| self.negated(&value)).collect::<Evaluated<_>>()?;
        self.derived_from(collection, collection.keys.clone(), values)
    }

    pub fn all(&mut self, truths: impl IntoIterator<Item = TermId>) -> Evaluated<TermId> {
        self.build(|model| Some(model.all(truths)))
    }

    pub fn any(&mut self, truths: impl IntoIterator<Item = TermId>) -> Evaluated<TermId> {
        self.build(|model| Some(model.any(truths)))
    }

    pub fn implies(&mut self, condition: TermId, consequence: TermId) -> Evaluated<TermId> {
        let unless = self.not(condition)?;
        self.any([unless, consequence])
    }

    /// A chain of `and`, `or`, `->` or `<->`.
    pub fn connective(&mut self, first: &Expr, rest: &[(Operator, Expr)]) -> Evaluated<TermId> {
        let operator = rest[0].0;
        let mut left = self.eval_truth(first)?;
        if operator == Operator::Iff {
            for (_, operand) in rest {
                let right = self.eval_truth(operand)?;
                left = match (left.as_truth(), right.as_truth()) {
                    (Some(a), Some(b)) => TermId::of_truth(a == b),
                    _ => self.node(Node::Compare(Relation::Equal, left, right))?,
                };
            }
            return Ok(left);
        }
        let deciding = TermId::of_truth(operator != Operator::And);
        let mut parts = vec![if operator == Operator::Implies { self.not(left)? } else { left }];
        for (_, operand) in rest {
            if parts.last() == Some(&deciding) {
                break;
            }
            parts.push(self.eval_truth(operand)?);
        }
        if operator == Operator::And { self.all(parts) } else { self.any(parts) }
    }
}
