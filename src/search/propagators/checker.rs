//! The last resort, for a constraint with no algorithm of its own: fail when a test on the bounds says so.

use crate::search::engine::{Fact, Int, Propagated, Propagator, Store, Trigger};

pub struct Checker<F> {
    pub scope: Vec<Int>,
    /// Whether the constraint may hold within these bounds of `scope`. Exact once they are all fixed.
    pub may_hold: F,
    pub cost: usize,
}

impl<F: FnMut(&[(i64, i64)]) -> bool + Send> Propagator for Checker<F> {
    fn triggers(&self) -> Vec<Trigger> {
        self.scope.iter().copied().flat_map(Trigger::bounds).collect()
    }

    fn cost(&self) -> usize {
        self.cost
    }

    fn propagate(&mut self, store: &mut Store) -> Propagated {
        let bounds: Vec<_> = self.scope.iter().map(|int| (store.low(*int), store.high(*int))).collect();
        if (self.may_hold)(&bounds) {
            return Ok(());
        }
        let reason =
            store.because_of(|store, facts| facts.extend(self.scope.iter().flat_map(|int| store.bounds(*int))));
        store.set(Fact::FALSE, reason)
    }
}
