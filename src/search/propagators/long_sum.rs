//! A `Linear` with many parts. The engine maintains its slack incrementally, and a run reads only the parts whose range
//! could exceed that slack.

use super::Linear;
use crate::search::engine::{Fact, Past, Propagated, Propagator, SlackWatch, Store, Trigger};

/// For fewer parts, recomputing the sum costs no more than maintaining its slack.
const FEWEST_PARTS: usize = 4;

pub struct LongSum {
    /// The sum, with its parts sorted in the order of `reaches`.
    linear: Linear,
    /// Each part's factor times the width of its range when the propagator was made, in falling order.
    reaches: Box<[i64]>,
}

impl LongSum {
    /// Gives the sum back if it is short, or needs more than 64 bits.
    pub fn new(mut linear: Linear, store: &Store) -> Result<LongSum, Linear> {
        let size = |&(factor, int)| {
            let (low, high) = store.root_bounds(int);
            i128::from(factor) * i128::from(high.max(-low))
        };
        if linear.parts.len() < FEWEST_PARTS
            || linear.parts.iter().map(size).sum::<i128>() + linear.bound.abs() > 1 << 62
        {
            return Err(linear);
        }
        // It may be added while the store holds a solution, so only the bounds at the root hold for good.
        let reach = |&(factor, int): &(i64, _)| {
            let (low, high) = store.root_bounds(int);
            factor.saturating_mul(high - low)
        };
        linear.parts.sort_by_key(|part| std::cmp::Reverse(reach(part)));
        Ok(LongSum { reaches: linear.parts.iter().map(reach).collect(), linear })
    }
}

impl Propagator for LongSum {
    fn triggers(&self) -> Vec<Trigger> {
        vec![Trigger::holds(self.linear.guard)]
    }

    fn slack_watch(&self) -> Option<SlackWatch> {
        Some(SlackWatch { parts: self.linear.parts.to_vec(), bound: self.linear.bound as i64, alarm: self.reaches[0] })
    }

    fn cost(&self) -> usize {
        2
    }

    fn work_to_explain(&self) -> usize {
        self.linear.work_to_explain()
    }

    fn propagate(&mut self, store: &mut Store) -> Propagated {
        let Linear { parts, guard, .. } = &self.linear;
        let slack = store.slack;
        if slack < 0 {
            return store.set(!*guard, store.lazily(parts.len()));
        }
        if store.holds(*guard) {
            let mut place = 0;
            while self.reaches.get(place).is_some_and(|reach| *reach > slack) {
                let (factor, int) = parts[place];
                let low = store.low(int);
                if factor.saturating_mul(store.high(int) - low) > slack {
                    let room = if factor == 1 { slack } else { slack / factor };
                    store.set(int.at_most(low + room), store.lazily(place))?;
                }
                place += 1;
            }
            store.extra_work += place / 5;
        }
        Ok(())
    }

    fn explain(&self, fact: Fact, tag: usize, past: &Past<'_>, into: &mut Vec<Fact>) {
        self.linear.explain(fact, tag, past, into);
    }
}
