//! Throttles a costly redundant propagator: the longer it goes without finding a conflict, the more of its wake-ups are
//! skipped. So it costs little on the problems where it does not help.

use crate::search::engine::{Priority, Propagated, Propagator, Store, Trigger};

/// The propagator is not throttled until it has run this many times without a conflict. Each further such run makes it
/// skip one more wake-up between runs, up to `MOST_SKIPPED`. A conflict divides the count of such runs by four.
const RUNS_AFTER_A_FIND: usize = 16;
const MOST_SKIPPED: usize = 256;

/// The wrapped propagator must be redundant, since any of its runs above the root may be skipped. It must give eager
/// reasons, since `explain` is not forwarded.
pub struct Throttled<P> {
    propagator: P,
    runs_in_vain: usize,
    skipped: usize,
    /// Whether a run that prunes is spared from counting as in vain.
    values_pruning: bool,
}

impl<P> Throttled<P> {
    pub fn new(propagator: P) -> Self {
        Throttled { propagator, runs_in_vain: 0, skipped: 0, values_pruning: false }
    }

    /// For a propagator that is there to prune, and seldom meets the conflicts that it leads to.
    pub fn while_idle(propagator: P) -> Self {
        Throttled { values_pruning: true, ..Throttled::new(propagator) }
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
        let events = store.event_count();
        let outcome = self.propagator.propagate(store);
        self.runs_in_vain = match outcome {
            Err(_) => self.runs_in_vain / 4,
            Ok(()) if self.values_pruning && store.event_count() > events => self.runs_in_vain.saturating_sub(2),
            Ok(()) => self.runs_in_vain + 1,
        };
        outcome
    }
}
