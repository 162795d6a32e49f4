//! LP branching: the linear relaxation, a redundant propagator, also chooses the decisions.
//!
//! Branching on a fractional value of the LP solution tends to raise the bound fastest, but solving the LP makes every
//! node slow. So the relaxation is switched off for good if it finds only a small share of the conflicts.

use super::Engine;
use super::fact::Fact;
use super::propagator::Propagator;
use super::schedule::Strategy;

/// After this many conflicts, the relaxation is switched off as soon as it has found fewer than one in `LEAST_SHARE` of
/// them.
const CONFLICTS_ON_TRIAL: u64 = 1000;
const LEAST_SHARE: u64 = 10;

#[derive(Clone, Copy)]
pub struct LpBranching {
    pub propagator: u32,
    conflicts: u64,
    found: u64,
}

impl Engine {
    pub fn add_lp_branching(&mut self, propagator: impl Propagator + 'static) {
        let place = self.propagators.count();
        self.add_propagator(Fact::TRUE, propagator);
        self.lp_branching = Some(LpBranching { propagator: place, conflicts: 0, found: 0 });
        self.pin(Strategy::Activity);
    }

    pub fn has_lp_branching(&self) -> bool {
        self.lp_branching.is_some()
    }

    /// The decision that the relaxation suggests, unless it is already true or false. That can happen because floats
    /// cannot represent the bounds of a large variable exactly.
    pub(super) fn lp_decision(&mut self) -> Option<Fact> {
        let decision = self.propagators.get(self.lp_branching?.propagator).suggest_decision(&self.store);
        decision.filter(|fact| !self.store.holds(*fact) && !self.store.fails(*fact))
    }

    /// Counts a conflict, and switches the relaxation off if it has found too few of them.
    pub(super) fn judge_lp_branching(&mut self) {
        let Some(lp_branching) = &mut self.lp_branching else { return };
        lp_branching.conflicts += 1;
        lp_branching.found += u64::from(self.store.running == lp_branching.propagator);
        if lp_branching.conflicts >= CONFLICTS_ON_TRIAL && LEAST_SHARE * lp_branching.found < lp_branching.conflicts {
            self.propagators.switch_off(lp_branching.propagator);
            self.lp_branching = None;
        }
    }
}
