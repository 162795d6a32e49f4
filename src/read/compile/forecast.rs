//! Extrapolates a loop's cost, so that a loop which is going to exceed a limit is refused early.

/// The work that the latest half of the passes so far must have taken before the trend is trusted.
const LEAST_EVIDENCE: usize = 2_000_000;
/// The estimate for the rest of a loop is divided by this, since the rest may be lighter than its trend.
const MARGIN: f64 = 1.15;

/// What grounding has used.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub work: usize,
    pub instances: usize,
}

/// The trend of one loop. Call `after` whenever the number of finished passes is a power of two.
pub struct Forecast {
    passes: usize,
    /// The usage after a quarter and after half of the passes, as counted at the next call of `after`.
    earlier: [Usage; 2],
}

impl Forecast {
    pub fn new(passes: usize) -> Self {
        Forecast { passes, earlier: Default::default() }
    }

    /// A cautious estimate of the usage at the end of the loop, given that it is `now` after `done` passes.
    pub fn after(&mut self, done: usize, now: Usage) -> Usage {
        let [quarter, half] = std::mem::replace(&mut self.earlier, [now; 2]);
        self.earlier[0] = half;
        if done < 8 || now.work - half.work < LEAST_EVIDENCE {
            return now;
        }
        let project =
            |used: fn(Usage) -> usize| used(now).saturating_add(self.rest(done, [quarter, half, now].map(used)));
        Usage { work: project(|usage| usage.work), instances: project(|usage| usage.instances) }
    }

    /// Estimates what the remaining passes will use. If passes are getting lighter, as in `i in 1..n, j in i+1..n`,
    /// their cost is taken to fall linearly until it reaches zero.
    fn rest(&self, done: usize, [quarter, half, now]: [usize; 3]) -> usize {
        let left = (self.passes - done) as f64;
        let done = done as f64;
        let earlier_rate = (half - quarter) as f64 / (done / 4.0);
        let later_rate = (now - half) as f64 / (done / 2.0);
        // The midpoints of the two stretches are `3/8 * done` passes apart.
        let fall = (earlier_rate - later_rate).max(0.0) / (0.375 * done);
        let rate = (later_rate - fall * done / 4.0).max(0.0);
        let left = if fall > 0.0 { left.min(rate / fall) } else { left };
        (left * (rate - fall * left / 2.0) / MARGIN) as usize
    }
}
