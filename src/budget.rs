//! Work budgets, cancellation and statistics.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

/// The work that a searcher may do before it returns. A unit is roughly ten nanoseconds, but it is counted and
/// never timed, so that one thread always takes the same steps.
#[derive(Clone, Copy, Debug)]
pub struct Budget(i64);

impl Budget {
    /// About a millisecond: short enough that a limit or Ctrl-C takes effect at once.
    const SLICE: i64 = 100_000;
    pub const UNLIMITED: Budget = Budget(i64::MAX / 2);

    pub const fn new(units: u64) -> Self {
        Budget(units as i64)
    }

    #[inline]
    pub fn spend(&mut self, units: usize) {
        self.0 -= units as i64;
    }

    #[inline]
    pub fn is_spent(self) -> bool {
        self.0 <= 0
    }

    pub fn left(self) -> u64 {
        self.0.max(0) as u64
    }

    /// Lets `work` spend one slice of this budget.
    pub fn slice<T>(&mut self, work: impl FnOnce(&mut Budget) -> T) -> T {
        let granted = self.0.min(Self::SLICE);
        let mut slice = Budget(granted);
        let result = work(&mut slice);
        self.0 -= granted - slice.0;
        result
    }

    /// Adds to what is left, so that work done beyond one turn is owed in the next.
    pub fn grant(&mut self, units: u64) {
        self.0 += units as i64;
    }
}

/// A quota of work, or of conflicts. Tests have tiny ones, so that small puzzles go through the restarts, rivals,
/// threads and cuts that otherwise only long runs reach.
pub const fn quota(units: u64) -> u64 {
    if cfg!(test) { units / 3000 + 2 } else { units }
}

/// Why a searcher returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Solution,
    Exhausted,
    Paused,
}

/// Tells a run to end early.
#[derive(Clone, Debug, Default)]
pub struct Stop {
    pub interrupted: Arc<AtomicBool>,
    pub deadline: Option<Instant>,
}

impl Stop {
    pub fn is_due(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed) || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Statistics {
    pub nodes: u64,
    pub conflicts: u64,
    pub restarts: u64,
}

impl std::ops::AddAssign for Statistics {
    fn add_assign(&mut self, other: Self) {
        self.nodes += other.nodes;
        self.conflicts += other.conflicts;
        self.restarts += other.restarts;
    }
}
