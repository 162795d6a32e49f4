//! A propagating backtracker that learns from its failures: lazy clause generation, after Ohrimenko, Stuckey and Codish
//! (2009).
//!
//! A `Fact` plays the part of a SAT solver's literal. It is always a lower bound, on a variable or on its negation. A
//! *truth* is a 0-1 variable. `x == v` is a truth of its own, which `encoding` keeps in step with the bounds of `x`.
//! The *root* is decision level 0.

mod activity;
mod audit;
mod branching;
mod clauses;
mod differences;
mod edge;
mod encoding;
mod exchange;
mod fact;
mod fixed_search;
mod learning;
mod listing;
mod literals;
mod lp_branching;
mod propagation;
mod propagator;
mod readers;
mod schedule;
mod search;
mod slack;
mod store;

pub use exchange::Exchange;
pub use fact::{Fact, Int, LIMIT};
pub use fixed_search::Stage;
pub use listing::{Listing, Restriction};
pub use propagator::{Propagator, Trigger};
pub use readers::Priority;
pub use schedule::Strategy;
pub use slack::SlackWatch;
pub use store::{Conflict, Past, Propagated, Store};

use crate::base::budget::Statistics;
use crate::search::tuning::Tuning;

pub struct Engine {
    pub store: Store,
    clauses: clauses::Clauses,
    propagators: propagation::Propagators,
    learner: learning::Learner,
    brancher: branching::Brancher,
    schedule: schedule::Schedule,
    audit: audit::Audit,
    lp_branching: Option<lp_branching::LpBranching>,
    membership: Option<exchange::Membership>,
    /// Facts that are decided, in order, before any branching. Assumption `i` is the decision of level `i + 1`.
    assumptions: Vec<Fact>,
    /// After `Step::Exhausted`: the length of a prefix of `assumptions` that is unsatisfiable.
    refuted_depth: usize,
    /// The constraints are unsatisfiable at the root, whatever the assumptions.
    contradicted: bool,
    pub statistics: Statistics,
}

impl Engine {
    /// With a seed, values are tried in random order from the start.
    pub fn new(seed: Option<u64>, tuning: Tuning) -> Self {
        let mut engine = Engine {
            store: Store::default(),
            clauses: clauses::Clauses::default(),
            propagators: propagation::Propagators::default(),
            learner: learning::Learner::default(),
            brancher: branching::Brancher::new(seed),
            schedule: schedule::Schedule::new(tuning),
            audit: audit::Audit::default(),
            lp_branching: None,
            membership: None,
            assumptions: Vec::new(),
            refuted_depth: 0,
            contradicted: false,
            statistics: Statistics::default(),
        };
        engine.propagators.differences.first_check = tuning.rises_before_a_cycle_check;
        engine.new_int(0, 0);
        engine
    }

    /// An auxiliary variable. Unless it is passed to `branch_on`, the search decides it last. Both bounds must be
    /// within `LIMIT`.
    pub fn new_int(&mut self, low: i64, high: i64) -> Int {
        let int = self.store.new_variable(low, high);
        self.brancher.add_variable(low);
        int
    }

    pub fn new_truth(&mut self) -> Fact {
        let int = self.new_int(0, 1);
        self.brancher.activity.enrol(int.variable());
        int.at_least(1)
    }

    /// Backtracks to the root, the only level at which constraints may be added.
    fn reopen(&mut self) {
        self.backtrack(0);
        self.audit.forget();
    }
}
