//! In debug builds, checks every explanation and nogood against the solutions seen so far. The trials show the
//! engine those of brute force first, so that a refutation or a proof of optimality is audited too.

use super::Engine;
use super::fact::Fact;
use super::store::Reason;

const MOST_KEPT: usize = 200;

#[derive(Default)]
pub struct Audit {
    /// The lower bound of every view, in each solution.
    solutions: Vec<Vec<i64>>,
}

impl Audit {
    pub fn remember(&mut self, lower: &[i64]) {
        if cfg!(debug_assertions) && self.solutions.len() < MOST_KEPT && lower.len() < 10_000 {
            self.solutions.push(lower.to_vec());
        }
    }

    /// Drops the known solutions, because a constraint that is about to be added may rule them out.
    pub fn forget(&mut self) {
        self.solutions.clear();
    }

    /// Keeps only the known solutions that a new clause surely allows. So a bound on the cost keeps the better ones.
    pub fn narrow(&mut self, clause: &[Fact]) {
        let holds =
            |solution: &[i64], fact: &Fact| solution.get(fact.view.index()).is_some_and(|low| *low >= fact.bound);
        self.solutions.retain(|solution| clause.iter().any(|fact| holds(solution, fact)));
    }

    pub fn check_clause(&self, clause: &[Fact]) {
        let allows = |solution: &Vec<i64>| {
            clause.iter().any(|fact| solution.get(fact.view.index()).is_none_or(|low| *low >= fact.bound))
        };
        assert!(self.solutions.iter().all(allows), "{clause:?} rules out a solution");
    }
}

impl Engine {
    #[cfg(feature = "internals")]
    pub fn audited_solutions(&self) -> usize {
        self.audit.solutions.len()
    }

    pub(super) fn audit_event(&self, place: usize) {
        let event = self.store.trail[place];
        if !self.store.explaining || event.level == 0 || event.reason == Reason::None {
            return;
        }
        let mut causes = Vec::new();
        self.explain(event.fact, event.reason, place, &mut causes);
        let held = |cause: &Fact| {
            self.store.holds(*cause) && self.store.event_of(*cause).is_none_or(|earlier| earlier < place)
        };
        assert!(causes.iter().all(held), "{event:?} is explained by something that did not hold: {causes:?}");
        self.audit.check_clause(&causes.into_iter().map(|cause| !cause).chain([event.fact]).collect::<Vec<_>>());
    }
}
