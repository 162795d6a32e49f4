//! Sums, and bounds on them.

use super::Lowering;
use crate::model::TermId;
use crate::search::analyse::LinearForm;
use crate::search::engine::{Fact, Int, LIMIT};
use crate::search::propagators::{Linear, LongSum};
use num_integer::Integer;

/// `constant + sum of factor * variable`, small enough that nothing worked out from it overflows.
#[derive(Clone)]
pub struct LinearExpr {
    /// Variables without sign or offset, each once, and none of them fixed. No factor is 0.
    pub parts: Vec<(i128, Int)>,
    pub constant: i128,
    pub low: i128,
    pub high: i128,
}

impl LinearExpr {
    pub fn negated(&self) -> LinearExpr {
        let parts = self.parts.iter().map(|(factor, int)| (-factor, *int)).collect();
        LinearExpr { parts, constant: -self.constant, low: -self.high, high: -self.low }
    }

    /// The greatest common divisor of the factors, or 1 if there are none.
    fn divisor(&self) -> i128 {
        self.parts.iter().fold(0, |divisor, (factor, _)| factor.gcd(&divisor)).max(1)
    }
}

/// `int`, negated if `factor` is negative.
pub fn signed(factor: i128, int: Int) -> Int {
    if factor < 0 { -int } else { int }
}

impl Lowering {
    /// Lowers a weighted sum of terms. `None` if some part has no `Int`, or the whole is too large.
    pub(super) fn sum(&mut self, parts: &[(i128, TermId)]) -> Option<LinearExpr> {
        // A propagator reads its whole sum for each explanation, so a very long sum is split into a tree of subtotals.
        const LONGEST: usize = 400;
        const BRANCH: usize = 64;
        let form = LinearForm::of(&self.model.terms, parts)?;
        let mut parts: Vec<_> =
            form.parts.iter().map(|(factor, term)| Some((*factor, self.number(*term)?))).collect::<Option<_>>()?;
        while parts.len() > LONGEST {
            let subtotal = |chunk: &[(i128, Int)]| Some((1, self.total(&self.sum_of(chunk.iter().copied())?)?));
            let Some(shorter) = parts.chunks(BRANCH).map(subtotal).collect() else { break };
            parts = shorter;
        }
        self.sum_of(parts.into_iter().chain([(form.constant, Int::constant(1))]))
    }

    pub fn weighted_total(&mut self, parts: &[(i128, TermId)]) -> Option<Int> {
        let sum = self.sum(parts)?;
        self.tight_total(&sum)
    }

    pub fn total_of(&mut self, ints: &[Int]) -> Option<Int> {
        self.total(&self.sum_of(ints.iter().map(|int| (1, *int)))?)
    }

    pub(super) fn sum_of(&self, given: impl IntoIterator<Item = (i128, Int)>) -> Option<LinearExpr> {
        let mut parts = Vec::new();
        let mut constant = 0i128;
        for (factor, int) in given {
            let (bare, sign, offset) = int.parts();
            let (low, high) = self.bounds(int);
            constant = constant.checked_add(factor.checked_mul(if low == high { low } else { offset.into() })?)?;
            if low < high {
                parts.push((i128::from(i64::try_from(factor).ok()?) * i128::from(sign), bare));
            }
        }
        self.collected(parts, constant)
    }

    /// Collects like parts, and works out the bounds. `None` if the sum could overflow.
    fn collected(&self, mut parts: Vec<(i128, Int)>, constant: i128) -> Option<LinearExpr> {
        const ROOMIEST: i128 = 1 << 124;
        parts.sort_unstable_by_key(|(_, int)| *int);
        parts.dedup_by(|next, kept| {
            next.1 == kept.1 && {
                kept.0 += next.0;
                true
            }
        });
        parts.retain(|(factor, _)| *factor != 0);
        let mut size = constant.checked_abs()?;
        let mut low = constant;
        let mut high = constant;
        for (factor, int) in &parts {
            i64::try_from(factor.abs()).ok()?;
            let (a, b) = self.bounds(*int);
            size = size.checked_add(factor.abs() * a.abs().max(b.abs())).filter(|size| *size < ROOMIEST)?;
            low += (factor * a).min(factor * b);
            high += (factor * a).max(factor * b);
        }
        (size < ROOMIEST).then_some(LinearExpr { parts, constant, low, high })
    }

    /// The sum as one number. Sums that differ by a sign and a constant share their variable.
    pub(super) fn total(&mut self, sum: &LinearExpr) -> Option<Int> {
        if sum.high.max(-sum.low) > LIMIT.into() {
            return None;
        }
        let constant = i64::try_from(sum.constant).ok()?;
        let variable = match *sum.parts {
            [] => Int::constant(0),
            [(factor @ (1 | -1), only)] => signed(factor, only),
            [(..=0, _), ..] => return self.total(&sum.negated()).map(|int| -int),
            _ if let Some(known) = self.sums.get(&sum.parts) => *known,
            _ => {
                let total = self.new_int(sum.low - sum.constant, sum.high - sum.constant)?;
                let balance = self.sum_of(sum.parts.iter().copied().chain([(-1, total)]))?;
                self.bound_both_ways(Fact::TRUE, &balance, 0, 0);
                self.sums.insert(sum.parts.clone(), total);
                total
            }
        };
        Some(variable + constant)
    }

    /// `sum <= bound` as a single fact, if that is possible without a new variable.
    pub(super) fn as_bound(&self, sum: &LinearExpr, bound: i128) -> Option<Fact> {
        match *sum.parts {
            _ if sum.high <= bound => Some(Fact::TRUE),
            _ if bound < sum.low => Some(Fact::FALSE),
            [(factor, only)] => {
                Some(signed(factor, only).at_most(Integer::div_floor(&(bound - sum.constant), &factor.abs()) as i64))
            }
            _ => None,
        }
    }

    pub(super) fn sum_at_most(&mut self, guard: Fact, sum: &LinearExpr, bound: i128) {
        if let Some(fact) = self.as_bound(sum, bound) {
            return self.engine.add_clause([!guard, fact]);
        }
        let top = |(factor, int): &(i128, Int)| self.engine.store.root_bounds(signed(*factor, *int)).1;
        let excess =
            sum.parts.iter().map(|part| part.0.abs() * i128::from(top(part))).sum::<i128>() + sum.constant - bound;
        // If the bound is met as soon as any one part is below its maximum, the constraint is a clause.
        if excess > 0 && sum.parts.iter().all(|(factor, _)| factor.abs() >= excess) {
            let relief: Vec<Fact> =
                sum.parts.iter().map(|part| signed(part.0, part.1).at_most(top(part) - 1)).collect();
            return self.engine.add_clause(relief.into_iter().chain([!guard]));
        }
        let divisor = sum.divisor();
        let parts =
            sum.parts.iter().map(|(factor, int)| ((factor.abs() / divisor) as i64, signed(*factor, *int))).collect();
        let linear = Linear { parts, bound: Integer::div_floor(&(bound - sum.constant), &divisor), guard };
        if let [(1, a), (1, b)] = *linear.parts
            && self.engine.add_difference(guard, [a, b], linear.bound).is_some()
        {
            return;
        }
        match LongSum::new(linear, &self.engine.store) {
            Ok(long) => self.engine.add_propagator(Fact::TRUE, long),
            Err(linear) => self.engine.add_propagator(Fact::TRUE, linear),
        }
    }

    pub(super) fn sum_at_least(&mut self, guard: Fact, sum: &LinearExpr, bound: i128) {
        self.sum_at_most(guard, &sum.negated(), -bound);
    }

    pub(super) fn bound_both_ways(&mut self, guard: Fact, sum: &LinearExpr, low: i128, high: i128) {
        if low == high && (low - sum.constant) % sum.divisor() != 0 {
            return self.engine.add_clause([!guard]);
        }
        self.sum_at_most(guard, sum, high);
        self.sum_at_least(guard, sum, low);
    }

    /// `sum == value` as `a == b`, where it has that form.
    pub(super) fn as_pair(&self, sum: &LinearExpr, value: i128) -> Option<(Int, Int)> {
        let shifted = |int: Int, by: i128| {
            let (low, high) = self.bounds(int);
            ((high + by).max(-low - by) <= LIMIT.into()).then(|| int + by as i64)
        };
        match *sum.parts {
            [(factor, a)] if (value - sum.constant) % factor == 0 => {
                Some((a, shifted(Int::constant(0), (value - sum.constant) / factor)?))
            }
            [(first @ (1 | -1), a), (second @ (1 | -1), b)] => {
                Some((a, shifted(signed(-first * second, b), first * (value - sum.constant))?))
            }
            _ => None,
        }
    }

    pub(super) fn between(&mut self, guard: Fact, sum: &LinearExpr, low: i128, high: i128) {
        match self.as_pair(sum, low).filter(|_| low == high && sum.parts.len() == 2) {
            Some((a, b)) => self.equal(guard, a, b),
            None => self.bound_both_ways(guard, sum, low, high),
        }
    }

    /// Posts `guard -> sum != value`, as a choice between two reified inequalities.
    pub(super) fn sum_is_not(&mut self, guard: Fact, sum: &LinearExpr, value: i128) {
        let sides = [self.is_at_most(sum, value - 1), !self.is_at_most(sum, value)];
        self.engine.add_clause([!guard, sides[0], sides[1]]);
    }

    /// The fact `sum <= bound`.
    pub(super) fn is_at_most(&mut self, sum: &LinearExpr, bound: i128) -> Fact {
        self.as_bound(sum, bound).unwrap_or_else(|| {
            let fact = self.engine.new_truth();
            self.sum_at_most(fact, sum, bound);
            self.sum_at_least(!fact, sum, bound + 1);
            fact
        })
    }
}
