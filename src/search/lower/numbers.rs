//! Numbers as variables of the engine.

use super::values::FEW;
use super::{Lowering, with_stack};
use crate::base::decimal;
use crate::model::{Arithmetic, Gather, Member, Node, TermId};
use crate::search::engine::{Fact, Int, LIMIT};
use crate::search::propagators::{Maximum, Power, Product};
use num_integer::Integer;

impl Lowering {
    /// Lowers a number to an `Int`, which equals the term wherever that is defined. `None` if it needs more than 64
    /// bits.
    pub(super) fn number(&mut self, term: TermId) -> Option<Int> {
        if let Some(variable) = self.model.terms.as_variable(term) {
            return Some(self.variable(variable));
        }
        if let Some(known) = self.numbers.get(&term) {
            return *known;
        }
        if self.is_stopped(1) {
            return Some(Int::constant(0));
        }
        let int = with_stack(|| self.new_number(term));
        self.numbers.insert(term, int);
        int
    }

    fn new_number(&mut self, term: TermId) -> Option<Int> {
        let model = self.model.clone();
        let bounds = model.terms.bounds(term);
        match &model.terms[term] {
            _ if bounds.is_empty() => Some(Int::constant(0)),
            _ if bounds.low == bounds.high => self.new_int(bounds.low, bounds.low),
            Node::Sum(_) => self.sum(&[(1, term)]).and_then(|sum| self.tight_total(&sum)),
            Node::Arithmetic(operator, a, b) => {
                let a = self.number(*a)?;
                let b = self.number(*b)?;
                match operator {
                    Arithmetic::Multiply => self.product(a, b),
                    Arithmetic::FloorDivide => Some(self.divide(a, b)?.0),
                    Arithmetic::Remainder => Some(self.divide(a, b)?.1),
                    Arithmetic::Power => self.power(a, b),
                }
            }
            Node::Abs(inner) => self.number(*inner).and_then(|inner| self.abs(inner)),
            Node::If(condition, a, b) => {
                let condition = self.truth(*condition);
                let a = self.number(*a)?;
                let b = self.number(*b)?;
                self.select(vec![(condition, a), (!condition, b)])
            }
            Node::Element(key, options) => {
                let key = self.number_by_value(*key)?;
                let options =
                    options.iter().map(|(code, option)| Some((*code, self.number(*option)?))).collect::<Option<_>>()?;
                self.element(key, options)
            }
            Node::Lookup(keys, matrix) => self.lookup(*keys, matrix),
            Node::RegionSum(sum) => self.region_sum(sum),
            Node::Gather(Gather::Min, members) => self.extreme(members, |int| -int),
            Node::Gather(Gather::Max, members) => self.extreme(members, |int| int),
            Node::Gather(Gather::CountDistinct, members) => self.count_distinct(members),
            _ => {
                let truth = self.truth(term);
                Some(self.indicator(truth))
            }
        }
    }

    fn maximum(&mut self, members: Vec<Int>) -> Option<Int> {
        let low = members.iter().map(|member| self.bounds(*member).0).max()?;
        let high = members.iter().map(|member| self.bounds(*member).1).max()?;
        let result = self.new_int(low, high)?;
        self.engine.add_propagator(Fact::TRUE, Maximum { result, members });
        Some(result)
    }

    fn abs(&mut self, int: Int) -> Option<Int> {
        match self.bounds(int) {
            (0.., _) => Some(int),
            (_, ..=0) => Some(-int),
            _ => {
                let size = self.maximum(vec![int, -int])?;
                self.engine.add_clause([size.at_least(0)]);
                for (value, has_value) in
                    self.literals(int, FEW / 2).and_then(|_| self.literals(size, FEW)).unwrap_or_default()
                {
                    let sides = vec![self.is(int, value), self.is(int, -value)];
                    self.tie(has_value, sides);
                }
                Some(size)
            }
        }
    }

    /// The maximum, or with a `side` that negates, the minimum. A member whose `when` is false is replaced by the
    /// lowest value that any member can have.
    fn extreme(&mut self, members: &[Member], side: fn(Int) -> Int) -> Option<Int> {
        let values: Vec<Int> =
            members.iter().map(|member| self.number(member.value).map(side)).collect::<Option<_>>()?;
        let lowest = Int::constant(values.iter().map(|value| self.engine.store.root_bounds(*value).0).min()?);
        let counted = |(member, value): (&Member, Int)| {
            let when = self.truth(member.when);
            self.select(vec![(when, value), (!when, lowest)])
        };
        let values = members.iter().zip(values).map(counted).collect::<Option<_>>()?;
        self.maximum(values).map(side)
    }

    fn product(&mut self, a: Int, b: Int) -> Option<Int> {
        for (factor, other) in [(a, b), (b, a)] {
            match self.bounds(factor) {
                (low, high) if low == high => return self.sum_of([(low, other)]).and_then(|sum| self.total(&sum)),
                (0, 1) if self.bounds(other) == (0, 1) => {
                    let both = self.all_of([a.at_least(1), b.at_least(1)]);
                    return Some(self.indicator(both));
                }
                (0, 1) if self.size(other) > 1 => {
                    return self.select(vec![(factor.at_least(1), other), (factor.at_most(0), Int::constant(0))]);
                }
                _ => {}
            }
        }
        if a == b {
            return self.power(a, Int::constant(2));
        }
        let (a_low, a_high) = self.bounds(a);
        let (b_low, b_high) = self.bounds(b);
        let corners = [a_low * b_low, a_low * b_high, a_high * b_low, a_high * b_high];
        let result = self.new_int(*corners.iter().min()?, *corners.iter().max()?)?;
        self.engine.add_propagator(Fact::TRUE, Product { result, factors: [a, b] });
        Some(result)
    }

    /// The quotient, rounded down, and the remainder. A divisor of 0 is replaced by 1, so that both always have a
    /// value; `defined` covers that case.
    fn divide(&mut self, dividend: Int, divisor: Int) -> Option<(Int, Int)> {
        let is_zero = self.is(divisor, 0);
        let divisor = self.select(vec![(!is_zero, divisor), (is_zero, Int::constant(1))])?;
        let (low, high) = self.bounds(dividend);
        let (least, greatest) = self.bounds(divisor);
        let divisors = [least, greatest, -1, 1].into_iter().filter(|by| *by != 0 && (least..=greatest).contains(by));
        let quotients: Vec<i128> =
            divisors.flat_map(|by| [low, high].map(|end| Integer::div_floor(&end, &by))).collect();
        // Give up before making any variable. One left with no constraint would be tried value by value in a dive.
        let largest_quotient = quotients.iter().map(|quotient| quotient.abs()).max()?;
        if least < greatest && largest_quotient * greatest.max(-least) > LIMIT.into() {
            return None;
        }
        let quotient = self.new_int(*quotients.iter().min()?, *quotients.iter().max()?)?;
        let remainder = self.new_int((least + 1).min(0), (greatest - 1).max(0))?;
        let multiple = if least == greatest { (least, quotient) } else { (1, self.product(quotient, divisor)?) };
        let balance = self.sum_of([multiple, (1, remainder), (-1, dividend)])?;
        self.bound_both_ways(Fact::TRUE, &balance, 0, 0);
        for (divisor, remainder) in [(divisor, remainder), (-divisor, -remainder)] {
            let gap = self.sum_of([(1, remainder), (-1, divisor)])?;
            self.sum_at_most(divisor.at_least(1), &gap, -1);
            self.engine.add_clause([divisor.at_most(0), remainder.at_least(0)]);
        }
        if least == greatest {
            for (value, has_value) in self.literals(dividend, FEW).unwrap_or_default() {
                let leaves = self.is(remainder, value.mod_floor(&(least as i64)));
                self.engine.add_clause([!has_value, leaves]);
            }
        }
        Some((quotient, remainder))
    }

    fn power(&mut self, base: Int, exponent: Int) -> Option<Int> {
        let (least, greatest) = self.engine.store.root_bounds(exponent);
        if greatest > i128::BITS.into() {
            return None;
        }
        if least < greatest {
            let raised = |exponent| Some((exponent, self.power(base, Int::constant(exponent))?));
            let options = (least.max(0)..=greatest.max(0)).map(raised).collect::<Option<_>>()?;
            return self.element(exponent, options);
        }
        if least <= 0 {
            return Some(Int::constant(1));
        }
        let base = if least % 2 == 0 { self.abs(base)? } else { base };
        let (low, high) = self.bounds(base);
        let result = self.new_int(decimal::power(low, least.into())?, decimal::power(high, least.into())?)?;
        self.engine.add_propagator(Fact::TRUE, Power { result, base, exponent: least as u32 });
        Some(result)
    }
}
