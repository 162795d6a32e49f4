//! `result == a * b`, on bounds.

use super::narrow;
use crate::search::engine::{Int, Propagated, Propagator, Store, Trigger};
use num_integer::Integer;

pub struct Product {
    pub result: Int,
    pub factors: [Int; 2],
}

/// Narrows `target` to the hull of `low` and `high` over the corners of `a` and `b`.
fn narrow_by(
    store: &mut Store,
    target: Int,
    [a, b]: [Int; 2],
    low: fn(&i128, &i128) -> i128,
    high: fn(&i128, &i128) -> i128,
) -> Propagated {
    let ends = |int| [store.low(int), store.high(int)].map(i128::from);
    let [a_low, a_high] = ends(a);
    let [b_low, b_high] = ends(b);
    let corners = [(a_low, b_low), (a_low, b_high), (a_high, b_low), (a_high, b_high)];
    let least = corners.iter().map(|(a, b)| low(a, b)).fold(i128::MAX, i128::min);
    let greatest = corners.iter().map(|(a, b)| high(a, b)).fold(i128::MIN, i128::max);
    let because = [store.bounds(a), store.bounds(b)];
    store.infer(target.at_least(narrow(least)), because.into_iter().flatten())?;
    store.infer(target.at_most(narrow(greatest)), because.into_iter().flatten())
}

impl Propagator for Product {
    fn triggers(&self) -> Vec<Trigger> {
        self.factors.into_iter().chain([self.result]).flat_map(Trigger::bounds).collect()
    }

    fn cost(&self) -> usize {
        24
    }

    fn propagate(&mut self, store: &mut Store) -> Propagated {
        let result = self.result;
        let [a, b] = self.factors;
        narrow_by(store, result, [a, b], |a, b| a * b, |a, b| a * b)?;
        let nonzero =
            |store: &Store, int: Int| [int.at_least(1), int.at_most(-1)].into_iter().find(|fact| store.holds(*fact));
        for (factor, other) in [(a, b), (b, a)] {
            if nonzero(store, other).is_some() {
                narrow_by(store, factor, [result, other], Integer::div_ceil, Integer::div_floor)?;
            } else if let Some(is_nonzero) = nonzero(store, result) {
                // The result is not 0, so neither is the other factor. Hence this factor's magnitude is at most the
                // result's.
                let reach = store.high(result).max(-store.low(result));
                for side in [other, -other] {
                    if store.low(side) == 0 {
                        store.infer(side.at_least(1), [is_nonzero, side.at_least(0)])?;
                    }
                }
                for side in [factor, -factor] {
                    store.infer(side.at_most(reach), store.bounds(result))?;
                }
            }
        }
        Ok(())
    }
}
