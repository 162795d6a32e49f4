//! The bounds and partial sums of a number at a node of the tree, where only some variables are assigned.

use crate::base::decimal::{self, Rational};
use crate::model::{Cone, Interval, Kind, Model, Node, Symbolic, TermId, VarId};
use crate::read::value::{Collection, Restricted, Value};
use std::collections::BTreeMap;

pub struct Figures<'f> {
    pub model: &'f Model,
    pub assigned: &'f dyn Fn(VarId) -> Option<i64>,
}

/// Bounds on a number that hold whatever values the unassigned variables take.
#[derive(Clone, Copy)]
pub struct Reach {
    pub low: Rational,
    pub high: Rational,
}

impl Reach {
    fn only(number: Rational) -> Reach {
        Reach { low: number, high: number }
    }

    /// `is 3`, or `can only end from 3 to 7`.
    pub fn predicate(self) -> String {
        let [low, high] = [self.low, self.high].map(|end| decimal::exact(&end));
        if low == high { format!("is {low}") } else { format!("can only end from {low} to {high}") }
    }
}

impl Figures<'_> {
    fn bounds(&self, term: TermId) -> Interval {
        Cone::of(&self.model.terms, term).bounds(self.model, &mut Vec::new(), self.assigned)
    }

    fn is_untouched(&self, term: TermId) -> bool {
        Cone::of(&self.model.terms, term).variables.iter().all(|variable| (self.assigned)(*variable).is_none())
    }

    pub fn is_certainly(&self, truth: TermId, value: bool) -> bool {
        !self.bounds(truth).contains((!value).into())
    }

    pub fn is_undefined(&self, value: &Value) -> bool {
        match value {
            Value::Term(number) => self.bounds(number.term).is_empty(),
            Value::Restricted(restricted) if let Restricted::Quotient(quotient) = **restricted => {
                self.is_certainly(quotient.defined, false)
            }
            _ => false,
        }
    }

    /// The bounds of a value. `None` if it is not a number, is undefined, or is a quotient whose divisor is not fixed
    /// yet.
    pub fn reach(&self, value: &Value) -> Option<Reach> {
        let (numerator, denominator) = match value {
            Value::Term(Symbolic { term, scale, kind: Kind::Number, .. }) => (*term, Interval::point((*scale).into())),
            Value::Restricted(restricted) if let Restricted::Quotient(quotient) = **restricted => {
                (quotient.numerator, self.bounds(quotient.denominator))
            }
            _ => return value.as_number().map(Reach::only),
        };
        let bounds = self.bounds(numerator);
        if bounds.is_empty() || denominator.low != denominator.high || denominator.low == 0 {
            return None;
        }
        let [a, b] = [bounds.low, bounds.high].map(|end| Rational::new(end, denominator.low));
        Some(Reach { low: a.min(b), high: a.max(b) })
    }

    /// The smallest interval that covers the bounds of all the values.
    pub fn hull(&self, values: &Collection) -> Option<Reach> {
        if let Some(range) = values.as_range() {
            let (low, high) = range.ends()?;
            return Some(Reach { low: i128::from(low).into(), high: i128::from(high).into() });
        }
        let reaches: Vec<Reach> = values.values().map(|value| self.reach(&value)).collect::<Option<_>>()?;
        reaches.into_iter().reduce(|a, b| Reach { low: a.low.min(b.low), high: a.high.max(b.high) })
    }

    /// What the fixed parts of a sum add up to, however it is bracketed. `None` if the value is not a sum or has no
    /// assigned variable. Also `None` if a part such as `x * y` is only half assigned, since the figure would then
    /// leave out something that is known.
    pub fn so_far(&self, value: &Value) -> Option<Rational> {
        let Value::Term(Symbolic { term, scale, .. }) = *value else { return None };
        if !matches!(self.model.terms[term], Node::Sum(_)) || self.is_untouched(term) {
            return None;
        }
        let mut total: i128 = 0;
        // Visit terms by falling id. Operands have smaller ids, so a part that several sums share is met once, with its
        // whole factor.
        let mut factors = BTreeMap::from([(term, 1_i128)]);
        while let Some((part, factor)) = factors.pop_last() {
            if let Node::Sum(parts) = &self.model.terms[part] {
                for (inner, operand) in parts {
                    let whole = factors.entry(*operand).or_default();
                    *whole = whole.checked_add(factor.checked_mul((*inner).into())?)?;
                }
                continue;
            }
            let Interval { low, high, .. } = self.bounds(part);
            if low == high {
                total = total.checked_add(factor.checked_mul(low)?)?;
            } else if !self.is_untouched(part) {
                return None;
            }
        }
        Some(Rational::new(total, scale.into()))
    }
}
