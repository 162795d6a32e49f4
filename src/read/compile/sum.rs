//! Adding up: constants exactly, and terms over a common denominator.

use super::evaluator::Evaluator;
use super::faults::Evaluated;
use crate::base::decimal::{self, Rational};
use crate::model::{Arithmetic, Kind, Node, Symbolic, TermId};
use crate::read::syntax::{Expr, Operator};
use crate::read::value::{Quotient, Restricted, Value};
use num_integer::Integer;
use num_traits::Zero;
use smallvec::SmallVec;

#[derive(Default)]
pub struct SumBuilder {
    constant: Rational,
    parts: SmallVec<[(Rational, TermId); 2]>,
    fractional: bool,
    quotients: Vec<(Rational, Quotient)>,
}

pub fn whole(integer: i128) -> Rational {
    Rational::new_raw(integer, 1)
}

impl Evaluator<'_> {
    /// A chain of `+` and `-`.
    pub fn additive(&mut self, first: &Expr, rest: &[(Operator, Expr)]) -> Evaluated<Value> {
        let mut left = self.eval(first)?;
        let mut operands = rest.iter();
        let mut sum = SumBuilder::default();
        // Small integers are by far the commonest case, and need no `SumBuilder`.
        while let Some((operator, operand)) = operands.next() {
            let right = self.eval(operand)?;
            let small = match (operator, &left, &right) {
                (Operator::Add, Value::Integer(a), Value::Integer(b)) => a.checked_add(*b),
                (_, Value::Integer(a), Value::Integer(b)) => a.checked_sub(*b),
                _ => None,
            };
            left = match (small, operator, &left, &right) {
                (Some(integer), ..) => Value::Integer(integer),
                (_, Operator::Add, Value::Collection(_), Value::Collection(_))
                | (_, Operator::Add, Value::Text(_), Value::Text(_)) => self.join(&left, &right)?,
                (_, Operator::Add, ..) if left.as_list().or(right.as_list()).is_some() => {
                    self.join_to_list(&left, &right)?
                }
                (_, Operator::Add, Value::Collection(_), _) => {
                    let help = "`+` joins two collections: put a single value in `[...]`, or add up with `sum(...)`";
                    return Err(self.wrong_kind("a collection", &right).map(|error| error.help(help)));
                }
                _ => {
                    let sign = |operator: &Operator| whole(if *operator == Operator::Add { 1 } else { -1 });
                    self.here = first.span;
                    self.add_to(&mut sum, whole(1), &left)?;
                    self.here = operand.span;
                    self.add_to(&mut sum, sign(operator), &right)?;
                    for (operator, operand) in operands {
                        let value = self.eval(operand)?;
                        self.add_to(&mut sum, sign(operator), &value)?;
                    }
                    self.here = first.span.to(rest[rest.len() - 1].1.span);
                    return self.total(sum);
                }
            };
        }
        Ok(left)
    }

    fn join(&mut self, left: &Value, right: &Value) -> Evaluated<Value> {
        if let (Value::Text(a), Value::Text(b)) = (left, right) {
            self.check_length(a.len() + b.len())?;
            self.spend(a.len() + b.len())?;
            return Ok(Value::Text(format!("{a}{b}").as_str().into()));
        }
        self.check_length(self.collection(left)?.len().saturating_add(self.collection(right)?.len()))?;
        let mut values = self.values(left)?;
        values.append(&mut self.values(right)?);
        self.list(values)
    }

    pub fn add_to(&mut self, sum: &mut SumBuilder, factor: Rational, value: &Value) -> Evaluated<()> {
        let times = |other: &Rational| decimal::multiply(&factor, other).ok_or_else(|| self.too_large());
        match value {
            Value::Term(symbolic) if symbolic.kind != Kind::Text => {
                let (inner, term) = match &self.model.terms[symbolic.term] {
                    Node::Sum(parts) if parts.len() == 1 => parts[0],
                    _ => (1, symbolic.term),
                };
                let ratio = if symbolic.scale == 1 {
                    whole(inner.into())
                } else {
                    Rational::new(inner.into(), symbolic.scale.into())
                };
                sum.parts.push((times(&ratio)?, term));
                sum.fractional |= symbolic.fractional || !factor.is_integer();
            }
            _ if let Some(quotient) = value.as_quotient() => sum.quotients.push((factor, quotient)),
            _ => {
                let addend = times(&value.as_number().ok_or_else(|| self.wrong_kind("a number", value))?)?;
                sum.constant = decimal::add(&sum.constant, &addend).ok_or_else(|| self.too_large())?;
            }
        }
        Ok(())
    }

    /// `factor * value`.
    pub fn scaled(&mut self, factor: Rational, value: &Value) -> Evaluated<Value> {
        let mut sum = SumBuilder::default();
        self.add_to(&mut sum, factor, value)?;
        self.total(sum)
    }

    pub fn total(&mut self, mut sum: SumBuilder) -> Evaluated<Value> {
        let quotients = std::mem::take(&mut sum.quotients);
        let plain = if sum.parts.is_empty() { Value::number(sum.constant) } else { Value::Term(self.linear(&sum)?) };
        if quotients.is_empty() {
            return Ok(plain);
        }
        let mut total = self.quotient(&plain)?;
        for (factor, quotient) in quotients {
            let factor = self.quotient(&Value::number(factor))?;
            let addend = self.multiply_quotients(factor, quotient)?;
            total = self.add_quotients(total, 1, addend)?;
        }
        Ok(Restricted::Quotient(total).into())
    }

    fn linear(&mut self, sum: &SumBuilder) -> Evaluated<Symbolic> {
        let scale =
            self.common_scale(sum.parts.iter().map(|(factor, _)| *factor.denom()).chain([*sum.constant.denom()]))?;
        let scaled = |this: &Self, number: &Rational| {
            decimal::multiply(number, &whole(scale.into())).ok_or_else(|| this.too_large())
        };
        let mut parts = Vec::with_capacity(sum.parts.len() + 1);
        for (factor, term) in &sum.parts {
            let factor = *scaled(self, factor)?.numer();
            parts.push(match i64::try_from(factor) {
                Ok(factor) if factor != i64::MIN => (factor, *term),
                _ => {
                    let factor = self.constant(factor);
                    (1, self.node(Node::Arithmetic(Arithmetic::Multiply, factor, *term))?)
                }
            });
        }
        if !sum.constant.is_zero() {
            parts.push((1, self.constant(*scaled(self, &sum.constant)?.numer())));
        }
        let term = match *parts {
            [(1, only)] if self.model.lists.is_empty() => only,
            _ if self.model.lists.is_empty() => self.node(Node::Sum(parts.into()))?,
            _ => self.sum_over_lists(parts)?,
        };
        Ok(Symbolic { term, kind: Kind::Number, scale, fractional: sum.fractional || scale > 1 })
    }

    pub fn common_scale(&self, denominators: impl Iterator<Item = i128>) -> Evaluated<i64> {
        denominators.filter(|denominator| *denominator != 1).try_fold(1, |scale: i64, denominator| {
            let multiple = (denominator / denominator.gcd(&scale.into())).checked_mul(scale.into());
            multiple.and_then(|multiple| i64::try_from(multiple).ok()).ok_or_else(|| self.too_large())
        })
    }
}
