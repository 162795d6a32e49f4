//! The value of every term under one assignment, for what is said of a solution.

use super::Value;
use crate::base::decimal::Rational;
use crate::model::{Instance, Model, Symbolic, TermId, UNDEFINED, value_of};

pub struct Evaluation<'m> {
    model: &'m Model,
    values: Vec<i128>,
}

/// A false instance of a wish.
pub struct Missed {
    pub instance: Instance,
    pub cost: Value,
}

impl<'m> Evaluation<'m> {
    pub fn of(model: &'m Model, assignment: &[i64]) -> Self {
        Evaluation::of_first(model.terms.count(), model, assignment)
    }

    /// Like `of`, but evaluates only the first `count` terms.
    pub fn of_first(count: usize, model: &'m Model, assignment: &[i64]) -> Self {
        let mut values = Vec::with_capacity(count);
        for term in model.terms.ids().take(count) {
            let value =
                value_of(&model.terms[term], |operand| values[operand.index()], |variable| assignment[variable]);
            values.push(value);
        }
        Evaluation { model, values }
    }

    pub fn value(&self, term: TermId) -> i128 {
        self.values[term.index()]
    }

    pub fn number(&self, number: Symbolic) -> Value {
        match self.values[number.term.index()] {
            UNDEFINED => Value::Undefined,
            value => Value::number(Rational::new(value, number.scale.into())),
        }
    }

    /// The wishes that are false, in file order.
    pub fn missed(&self) -> Vec<Missed> {
        let missed = self.model.wishes.iter().filter(|wish| self.values[wish.instance.term.index()] != 1);
        missed.map(|wish| Missed { instance: wish.instance, cost: self.number(wish.cost) }).collect()
    }
}
