//! Equations that bounds alone propagate badly.

use super::Lowering;
use super::linear::{LinearExpr, signed};
use crate::search::engine::Int;
use crate::search::propagators::{SubsetSum, Summand};

const MOST_VALUES_OF_A_SUMMAND: u64 = 8;
/// Keeps each total that a `SubsetSum` works out within 64 bits.
const LARGEST_TOTAL: i128 = 1 << 50;

impl Lowering {
    /// For `sum == total`, if it has many parts with few values each, and large factors.
    pub(super) fn add_subset_sum(&mut self, sum: &LinearExpr, total: i128) -> Option<()> {
        // The propagator's work grows with the distance from the least sum to the total.
        if total - sum.low > sum.high - total {
            return self.add_subset_sum(&sum.negated(), -total);
        }
        let is_large = |(factor, _): &&(i128, Int)| factor.abs() >= self.tuning.smallest_subset_sum.pow(2).into();
        (sum.parts.iter().filter(is_large).count() as u64 >= self.tuning.smallest_subset_sum).then_some(())?;
        let summand = |&(factor, int): &(i128, Int)| {
            let int = signed(factor, int);
            let (low, high) = self.bounds(int);
            let is_small = factor.abs() * low.abs().max(high.abs()) < LARGEST_TOTAL / sum.parts.len() as i128;
            (is_small && self.size(int) <= MOST_VALUES_OF_A_SUMMAND).then(|| Summand {
                factor: factor.abs() as i64,
                int,
                values: self.value_set(int).values().collect(),
            })
        };
        let mut summands: Vec<_> = sum.parts.iter().map(summand).collect::<Option<_>>()?;
        summands.sort_by_key(|summand| summand.factor);
        let total = Some(total - sum.constant).filter(|total| total.abs() < LARGEST_TOTAL)?;
        // A small total can be made in the fewest ways, so it gets the first choice of the summands.
        self.engine.add_adviser(SubsetSum::new(summands, total as i64), total - (sum.low - sum.constant));
        Some(())
    }
}
