//! Products, quotients and powers, over constants and terms.

use super::evaluator::Evaluator;
use super::faults::Evaluated;
use super::sum::{SumBuilder, whole};
use crate::base::decimal::{self, Rational};
use crate::base::diagnostic::Code;
use crate::model::{Arithmetic, Kind, Node, Relation, Symbolic, TermId};
use crate::read::syntax::Operator;
use crate::read::value::{Quotient, Restricted, Value};
use num_integer::Integer;
use num_traits::{Signed, Zero};

impl Evaluator<'_> {
    /// A number or truth as a term, constant or not.
    pub fn symbolic(&mut self, value: &Value) -> Evaluated<Symbolic> {
        match (value, value.as_number()) {
            (Value::Term(symbolic), _) if symbolic.kind != Kind::Text => {
                Ok(Symbolic { kind: Kind::Number, ..*symbolic })
            }
            (_, Some(number)) => {
                let scale = i64::try_from(*number.denom()).map_err(|_| self.too_large())?;
                Ok(Symbolic { term: self.constant(*number.numer()), kind: Kind::Number, scale, fractional: scale > 1 })
            }
            _ => Err(self.wrong_kind("a number", value)),
        }
    }

    pub fn integer_term(&mut self, value: &Value, taker: &str) -> Evaluated<TermId> {
        let symbolic = self.symbolic(value)?;
        if symbolic.fractional {
            let error = self.fault(Code::WrongKind, format!("{taker} takes integers"), "this has a fraction in it");
            let help = "count in a smaller unit, such as cents or minutes; `//` divides integers, rounding down";
            return Err(error.help(help).into());
        }
        Ok(symbolic.term)
    }

    /// The numerator of a number over the denominator `scale`, a multiple of its own.
    pub fn rescaled(&mut self, symbolic: Symbolic, scale: i64) -> Evaluated<TermId> {
        let factor = scale / symbolic.scale;
        match self.model.terms.as_constant(symbolic.term) {
            _ if factor == 1 => Ok(symbolic.term),
            Some(value) => {
                let product =
                    decimal::multiply(&whole(value), &whole(factor.into())).ok_or_else(|| self.too_large())?;
                Ok(self.constant(*product.numer()))
            }
            None => self.node(Node::Sum([(factor, symbolic.term)].into())),
        }
    }

    pub fn arithmetic(&mut self, operator: Operator, a: &Value, b: &Value) -> Evaluated<Value> {
        let small = match (operator, a, b) {
            (Operator::Multiply, Value::Integer(a), Value::Integer(b)) => a.checked_mul(*b),
            (Operator::Subtract, Value::Integer(a), Value::Integer(b)) => a.checked_sub(*b),
            (Operator::FloorDivide, Value::Integer(a), Value::Integer(b @ 1..)) => Some(a.div_euclid(*b)),
            (Operator::Remainder, Value::Integer(a), Value::Integer(b @ 1..)) => Some(a.rem_euclid(*b)),
            _ => None,
        };
        if let Some(integer) = small {
            return Ok(Value::Integer(integer));
        }
        self.spend(4)?;
        match operator {
            Operator::Multiply => self.multiply(a, b),
            Operator::Power => self.power(a, b),
            Operator::Subtract => {
                let mut sum = SumBuilder::default();
                self.add_to(&mut sum, whole(1), a)?;
                self.add_to(&mut sum, whole(-1), b)?;
                self.total(sum)
            }
            _ if b.as_number().is_some_and(|divisor| divisor.is_zero()) => Err(self.undefined("division by zero")),
            Operator::Divide => self.divide(a, b),
            _ => self.divide_integers(operator, a, b),
        }
    }

    fn multiply(&mut self, a: &Value, b: &Value) -> Evaluated<Value> {
        match (a.as_number(), b.as_number()) {
            (Some(factor), _) => self.scaled(factor, b),
            (_, Some(factor)) => self.scaled(factor, a),
            _ if a.as_quotient().or(b.as_quotient()).is_some() => {
                let a = self.quotient(a)?;
                let b = self.quotient(b)?;
                Ok(Restricted::Quotient(self.multiply_quotients(a, b)?).into())
            }
            _ => {
                let a = self.symbolic(a)?;
                let b = self.symbolic(b)?;
                let scale = a.scale.checked_mul(b.scale).ok_or_else(|| self.too_large())?;
                let term = self.product(a.term, b.term)?;
                Ok(Value::Term(Symbolic { term, kind: Kind::Number, scale, fractional: a.fractional || b.fractional }))
            }
        }
    }

    pub fn product(&mut self, a: TermId, b: TermId) -> Evaluated<TermId> {
        let small = |term| self.model.terms.as_constant(term).and_then(|value| i32::try_from(value).ok());
        match (small(a).map(|factor| (factor, b))).or(small(b).map(|factor| (factor, a))) {
            Some((1, other)) => Ok(other),
            Some((factor, other)) => self.node(Node::Sum([(factor.into(), other)].into())),
            None => self.node(Node::Arithmetic(Arithmetic::Multiply, a, b)),
        }
    }

    fn divide(&mut self, a: &Value, b: &Value) -> Evaluated<Value> {
        if let Some(divisor) = b.as_number() {
            return Ok(match self.scaled(divisor.recip(), a)? {
                Value::Term(symbolic) => Value::Term(Symbolic { fractional: true, ..symbolic }),
                other => other,
            });
        }
        let a = self.quotient(a)?;
        let b = self.quotient(b)?;
        let is_nonzero = self.node(Node::Compare(Relation::NotEqual, b.numerator, TermId::FALSE))?;
        let defined = self.all([b.defined, is_nonzero])?;
        let reciprocal = Quotient { numerator: b.denominator, denominator: b.numerator, defined };
        Ok(Restricted::Quotient(self.multiply_quotients(a, reciprocal)?).into())
    }

    fn divide_integers(&mut self, operator: Operator, a: &Value, b: &Value) -> Evaluated<Value> {
        let rounds = operator == Operator::FloorDivide;
        if let Some((a, b)) = a.as_number().zip(b.as_number()).filter(|(a, b)| a.is_integer() && b.is_integer()) {
            let (quotient, remainder) = a.numer().div_mod_floor(b.numer());
            return Ok(Value::number(whole(if rounds { quotient } else { remainder })));
        }
        let (operation, symbol) =
            if rounds { (Arithmetic::FloorDivide, "`//`") } else { (Arithmetic::Remainder, "`%`") };
        let a = self.integer_term(a, symbol)?;
        let b = self.integer_term(b, symbol)?;
        Ok(Value::term(self.node(Node::Arithmetic(operation, a, b))?, Kind::Number))
    }

    fn power(&mut self, base: &Value, exponent: &Value) -> Evaluated<Value> {
        let raise = |this: &Self, base: i128, exponent| decimal::power(base, exponent).ok_or_else(|| this.too_large());
        let constant = exponent.as_number().filter(Rational::is_integer).map(|exponent| *exponent.numer());
        if constant.is_some_and(i128::is_negative) {
            return Err(self.undefined("a negative exponent").map(|error| error.help("divide instead: `1 / 2**3`")));
        }
        if let Some((base, exponent)) = base.as_number().zip(constant) {
            let numerator = raise(self, *base.numer(), exponent)?;
            let denominator = raise(self, *base.denom(), exponent)?;
            return Ok(Value::number(Rational::new_raw(numerator, denominator)));
        }
        let base = self.symbolic(base)?;
        let exponent = self.integer_term(exponent, "an exponent")?;
        let term = self.node(Node::Arithmetic(Arithmetic::Power, base.term, exponent))?;
        if constant.is_none() && base.scale > 1 {
            let scale = self.constant(base.scale.into());
            let denominator = self.node(Node::Arithmetic(Arithmetic::Power, scale, exponent))?;
            return Ok(Restricted::Quotient(Quotient { numerator: term, denominator, defined: TermId::TRUE }).into());
        }
        let scale =
            i64::try_from(raise(self, base.scale.into(), constant.unwrap_or(1))?).map_err(|_| self.too_large())?;
        Ok(Value::Term(Symbolic { term, scale, ..base }))
    }

    pub fn abs(&mut self, value: &Value) -> Evaluated<Value> {
        if let Some(number) = value.as_number() {
            return Ok(Value::number(number.abs()));
        }
        let symbolic = self.symbolic(value)?;
        Ok(Value::Term(Symbolic { term: self.node(Node::Abs(symbolic.term))?, ..symbolic }))
    }

    pub fn quotient(&mut self, value: &Value) -> Evaluated<Quotient> {
        if let Some(quotient) = value.as_quotient() {
            return Ok(quotient);
        }
        let Symbolic { term, scale, .. } = self.symbolic(value)?;
        Ok(Quotient { numerator: term, denominator: self.constant(scale.into()), defined: TermId::TRUE })
    }

    pub fn multiply_quotients(&mut self, a: Quotient, b: Quotient) -> Evaluated<Quotient> {
        Ok(Quotient {
            numerator: self.product(a.numerator, b.numerator)?,
            denominator: self.product(a.denominator, b.denominator)?,
            defined: self.all([a.defined, b.defined])?,
        })
    }

    /// `a + sign * b`.
    pub fn add_quotients(&mut self, a: Quotient, sign: i64, b: Quotient) -> Evaluated<Quotient> {
        let (left, right, denominator) = if a.denominator == b.denominator {
            (a.numerator, b.numerator, a.denominator)
        } else {
            let left = self.product(a.numerator, b.denominator)?;
            let right = self.product(b.numerator, a.denominator)?;
            (left, right, self.product(a.denominator, b.denominator)?)
        };
        let numerator = self.node(Node::Sum([(1, left), (sign, right)].into()))?;
        Ok(Quotient { numerator, denominator, defined: self.all([a.defined, b.defined])? })
    }
}
