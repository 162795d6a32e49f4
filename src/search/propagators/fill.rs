//! The other half of a `cumulative` whose tasks leave hardly any of the capacity unused: at every moment they must add
//! up to a least load. So a gap is refuted as soon as too few tasks can still reach it.
//!
//! It also advises starting a task at the earliest moment that is left, which shows such a gap soonest (Aggoun and
//! Beldiceanu, 1993).

use crate::search::engine::{Fact, Int, Priority, Propagated, Propagator, Store, Trigger};
use std::cmp::Reverse;
use std::ops::Range;

/// A task of a fixed and positive length and need.
#[derive(Clone, Copy)]
pub struct Block {
    pub start: Int,
    pub length: i64,
    pub need: i64,
}

pub struct Fill {
    pub blocks: Vec<Block>,
    /// Every block lies within these moments.
    pub window: Range<i64>,
    pub least_load: i128,
}

impl Block {
    /// The fact that keeps the block away from a moment, if one does.
    fn absence(&self, moment: i64, store: &Store) -> Option<Fact> {
        let sides = [self.start.at_least(moment + 1), self.start.at_most(moment - self.length)];
        sides.into_iter().find(|side| store.holds(*side))
    }
}

impl Fill {
    /// Makes each block cover the moment if the least load cannot be reached there without it.
    fn cover(&self, moment: i64, store: &mut Store) -> Propagated {
        let in_reach = self.blocks.iter().filter(|block| block.absence(moment, store).is_none());
        let spare = in_reach.map(|block| i128::from(block.need)).sum::<i128>() - self.least_load;
        let mut reason = None;
        let mut require = |fact: Fact, store: &mut Store| {
            if store.holds(fact) {
                return Ok(());
            }
            let reason = *reason.get_or_insert_with(|| {
                store.because_of(|store, facts| {
                    facts.extend(self.blocks.iter().filter_map(|block| block.absence(moment, store)))
                })
            });
            store.set(fact, reason)
        };
        if spare < 0 {
            return require(Fact::FALSE, store);
        }
        for block in self.blocks.iter().filter(|block| i128::from(block.need) > spare) {
            if block.absence(moment, store).is_none() {
                require(block.start.at_most(moment), store)?;
                require(block.start.at_least(moment + 1 - block.length), store)?;
            }
        }
        Ok(())
    }
}

impl Propagator for Fill {
    fn triggers(&self) -> Vec<Trigger> {
        self.blocks.iter().flat_map(|block| Trigger::bounds(block.start)).collect()
    }

    fn cost(&self) -> usize {
        2 * self.blocks.len().pow(2)
    }

    fn priority(&self) -> Priority {
        Priority::Costly
    }

    /// The blocks that can reach a moment change only at the edges of their reaches, so it looks just outside those.
    fn propagate(&mut self, store: &mut Store) -> Propagated {
        let beside = |block: &Block| [store.low(block.start) - 1, store.high(block.start) + block.length];
        let mut moments = Vec::from_iter(self.blocks.iter().flat_map(beside));
        moments.extend([self.window.start, self.window.end - 1]);
        moments.retain(|moment| self.window.contains(moment));
        moments.sort_unstable();
        moments.dedup();
        moments.into_iter().try_for_each(|moment| self.cover(moment, store))
    }

    fn suggest_decision(&mut self, store: &Store) -> Option<Fact> {
        let open = self.blocks.iter().filter(|block| store.fixed(block.start).is_none());
        let first = open.min_by_key(|block| (store.low(block.start), Reverse(block.need)))?;
        Some(first.start.at_most(store.low(first.start)))
    }
}
