//! The `Propagator` trait, and the changes that wake a propagator.

use super::fact::{Fact, Int};
use super::readers::Priority;
use super::slack::SlackWatch;
use super::store::{Past, Propagated, Store};

/// A propagator with a higher `cost` is `Priority::Costly` by default. It waits for the cheap ones, which may fail
/// first and save its run.
const MOST_CHEAP_COST: usize = 40;

/// One filtering algorithm for one constraint. Once its variables are fixed, it must fail unless the constraint holds.
pub trait Propagator: Send {
    /// The domain changes that wake the propagator.
    fn triggers(&self) -> Vec<Trigger>;

    /// While this fact is false, the propagator has nothing to do and is not woken.
    fn condition(&self) -> Fact {
        Fact::TRUE
    }

    /// A sum whose slack the engine maintains incrementally, and passes to `propagate` in `Store::slack`. Its parts
    /// need not be listed in `triggers`.
    fn slack_watch(&self) -> Option<SlackWatch> {
        None
    }

    /// For one of the triggers: a lower bound below which its rises cannot lead to any inference.
    fn wakes_from(&self, _int: Int, _store: &Store) -> Option<Fact> {
        None
    }

    fn propagate(&mut self, store: &mut Store) -> Propagated;

    /// Roughly how many values one run reads.
    fn cost(&self) -> usize;

    /// The work charged for one call of `explain`. By default it follows `cost`, since even a short reason may take a
    /// scan of the whole scope.
    fn work_to_explain(&self) -> usize {
        self.cost() / 2
    }

    fn priority(&self) -> Priority {
        if self.cost() > MOST_CHEAP_COST { Priority::Costly } else { Priority::Cheap }
    }

    /// Computes a lazy reason, made by `Store::lazily(tag)`: adds to `into` facts that held in the `past` and imply
    /// `fact`. That fact may be weaker than the one that was set.
    fn explain(&self, _fact: Fact, _tag: usize, _past: &Past<'_>, _into: &mut Vec<Fact>) {
        unreachable!("this propagator gives its reasons at once")
    }

    /// For LP branching, or from an adviser: a fact to decide next, which should be neither true nor false yet.
    fn suggest_decision(&mut self, _store: &Store) -> Option<Fact> {
        None
    }
}

#[derive(Clone, Copy)]
pub enum Trigger {
    /// The lower bound rises. To watch the upper bound, negate the `Int`.
    Rises(Int),
    /// Like `Rises`, and the propagator finds the tag in `Store::notices` when it next runs. It must have no guard, and
    /// must look at everything in its first run. Backtracking drops the tags, since it returns to a fixpoint.
    Notice(Int, u32),
    /// Like `Notice`, but a rise while the fact is false goes unnoticed.
    NoticeIf(Fact, Int, u32),
    Fixed(Int),
}

impl Trigger {
    pub fn bounds(int: Int) -> [Trigger; 2] {
        [Trigger::Rises(int), Trigger::Rises(-int)]
    }

    pub fn holds(fact: Fact) -> Trigger {
        Trigger::Rises(fact.as_int())
    }

    pub fn decided(fact: Fact) -> [Trigger; 2] {
        Trigger::bounds(fact.as_int())
    }
}
