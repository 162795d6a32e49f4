//! `result == base ** exponent`, where that rises with the base: the exponent is odd, or the base is not negative.

use super::narrow;
use crate::search::engine::{Int, Propagated, Propagator, Store, Trigger};
use num_integer::Roots;

pub struct Power {
    pub result: Int,
    pub base: Int,
    /// At least 1.
    pub exponent: u32,
}

impl Power {
    /// `abs(base) ** exponent`, with the sign of `base`.
    fn raised(&self, base: i64) -> i128 {
        i128::from(base.signum()) * i128::from(base.abs()).saturating_pow(self.exponent)
    }
}

impl Propagator for Power {
    fn triggers(&self) -> Vec<Trigger> {
        [self.result, self.base].into_iter().flat_map(Trigger::bounds).collect()
    }

    fn cost(&self) -> usize {
        24
    }

    fn propagate(&mut self, store: &mut Store) -> Propagated {
        for (result, base) in [(self.result, self.base), (-self.result, -self.base)] {
            let low = store.low(result);
            let root = low.signum() * low.abs().nth_root(self.exponent);
            store.infer(base.at_least(root + i64::from(self.raised(root) < low.into())), [result.at_least(low)])?;
            let low = store.low(base);
            store.infer(result.at_least(narrow(self.raised(low))), [base.at_least(low)])?;
        }
        Ok(())
    }
}
