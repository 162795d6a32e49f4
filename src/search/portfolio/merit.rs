//! Extra work for the heuristics that improve the solution.
//!
//! While better solutions keep coming, a proof is premature, so most of the work goes to whoever finds them. The bonus
//! fades once they stop, and the provers get their time back.

use crate::search::searchers::FULL_SHARE;

/// The shares that the heuristics divide among them just after an improvement.
const GREATEST_BONUS: f64 = 12.0;
/// The bonus grows from nothing over this much work, about a second. Many proofs take less.
const WORK_OF_THE_RAMP: f64 = 50_000_000.0;
/// A problem with this many variables is seldom proved soon, so its bonus fades no further than this part of the
/// greatest. With fewer variables that floor is lower in proportion.
const MANY_VARIABLES: f64 = 400.0;
const FLOOR: f64 = 0.4;
/// Each time the run doubles in length, a member's earlier gain and work are halved this many times.
const FORGETFULNESS: i32 = 4;

/// What a member has lately gained, and spent on that.
#[derive(Clone, Copy, Default)]
pub struct Merit {
    pub gain: f64,
    pub work: f64,
}

impl Merit {
    fn rate(self) -> f64 {
        self.gain / (self.work + 1.0)
    }
}

/// Moments in a run, each as the work done since its start.
#[derive(Default)]
pub struct Clock {
    pub now: u64,
    pub last_improvement: u64,
    last_review: u64,
}

impl Clock {
    /// Ages the members' merits, and gives each one's bonus, relative to `FULL_SHARE`. The floor is divided by their
    /// `promises`, since an engine that gains a little at a time may hide what a heuristic would gain at once.
    pub fn bonuses(&mut self, merits: &mut [&mut Merit], promises: &[u64], variables: usize) -> Vec<u64> {
        let ago = |then: u64| (then as f64 + 1.0) / (self.now as f64 + 1.0);
        let memory = ago(self.last_review).powi(FORGETFULNESS);
        let floor = FLOOR * (variables as f64 / MANY_VARIABLES).min(1.0);
        let earned = (ago(self.last_improvement).powi(2) - floor).max(floor / 2.0);
        let whole = GREATEST_BONUS * (self.now as f64 / WORK_OF_THE_RAMP).min(1.0) * FULL_SHARE as f64;
        let rates = merits.iter().map(|merit| merit.rate()).sum::<f64>() + f64::MIN_POSITIVE;
        let promised = promises.iter().sum::<u64>().max(1) as f64;
        let part = |merit: &Merit, promise: u64| earned * merit.rate() / rates + floor * promise as f64 / promised;
        let bonuses =
            merits.iter().zip(promises).map(|(merit, promise)| (whole * part(merit, *promise)) as u64).collect();
        merits.iter_mut().for_each(|merit| **merit = Merit { gain: memory * merit.gain, work: memory * merit.work });
        self.last_review = self.now;
        bonuses
    }
}
