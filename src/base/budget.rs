//! Work budgets, cancellation and statistics.

use std::sync::Arc;

/// The work that a searcher may do before it returns. A unit is roughly ten nanoseconds, but it is counted and
/// never timed, so that one thread always takes the same steps.
#[derive(Clone, Copy, Debug, Default)]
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

    /// Calls `work` on one slice after another, until it returns false, the budget is spent or the stop is due.
    pub fn in_slices(&mut self, stop: &Stop, mut work: impl FnMut(&mut Budget) -> bool) {
        while !self.is_spent() && !stop.is_due() && self.slice(&mut work) {}
    }

    /// The work since this budget stood at `earlier`.
    pub fn spent_since(self, earlier: Budget) -> usize {
        (earlier.0 - self.0) as usize
    }

    /// Grants `units` for a new turn. What was left of the last turn is lost, but an overdraft is deducted.
    pub fn renew(&mut self, units: u64) {
        self.0 = self.0.min(0) + units as i64;
    }
}

/// Why a searcher returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Solution,
    Exhausted,
    Paused,
}

/// Tells a run to end early. The caller, which owns the clock and the signals, supplies the test.
#[derive(Clone, Default)]
pub struct Stop(Option<Arc<dyn Fn() -> bool + Send + Sync>>);

impl Stop {
    /// Once `is_due` holds it must go on holding.
    pub fn when(is_due: impl Fn() -> bool + Send + Sync + 'static) -> Stop {
        Stop(Some(Arc::new(is_due)))
    }

    pub fn is_due(&self) -> bool {
        self.0.as_ref().is_some_and(|is_due| is_due())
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

impl std::iter::Sum for Statistics {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut total = Statistics::default();
        for part in parts {
            total += part;
        }
        total
    }
}
