//! Runs a costly propagator, which others make redundant, less and less often while it finds nothing.

use crate::engine::{Priority, Propagated, Propagator, Store, Trigger};

/// After a find it runs this many times in any case. Then it skips one more turn for each run in vain, up to a limit.
const RUNS_AFTER_A_FIND: usize = 16;
const MOST_SKIPPED: usize = 256;

/// For one that is there to fail early, and gives its reasons at once.
pub struct Throttled<P> {
    propagator: P,
    runs_in_vain: usize,
    skipped: usize,
}

impl<P> Throttled<P> {
    pub fn new(propagator: P) -> Self {
        Throttled { propagator, runs_in_vain: 0, skipped: 0 }
    }
}

impl<P: Propagator> Propagator for Throttled<P> {
    fn triggers(&self) -> Vec<Trigger> {
        self.propagator.triggers()
    }

    fn cost(&self) -> usize {
        0
    }

    fn priority(&self) -> Priority {
        Priority::Costly
    }

    fn propagate(&mut self, store: &mut Store) -> Propagated {
        if store.level() > 0 && self.skipped < self.runs_in_vain.saturating_sub(RUNS_AFTER_A_FIND).min(MOST_SKIPPED) {
            self.skipped += 1;
            return Ok(());
        }
        self.skipped = 0;
        store.extra_work += self.propagator.cost() / 4;
        let outcome = self.propagator.propagate(store);
        self.runs_in_vain = if outcome.is_err() { self.runs_in_vain / 4 } else { self.runs_in_vain + 1 };
        outcome
    }
}
