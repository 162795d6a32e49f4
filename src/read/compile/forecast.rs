//! Tells early that a loop is going to pass a limit, so that it is refused at once and not when it gets there.

/// The steps that the later half of a loop so far must have taken before anything is concluded from it.
const LEAST_EVIDENCE: usize = 2_000_000;
/// An estimate must pass a limit by this factor, since the rest of a loop may be lighter than its trend.
const MARGIN: f64 = 1.15;

/// What grounding has used.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub work: usize,
    pub instances: usize,
}

/// Is told the usage whenever the number of passes is a power of two.
pub struct Forecast {
    passes: usize,
    /// After a quarter and after half of the passes so far.
    earlier: [Usage; 2],
}

impl Forecast {
    pub fn new(passes: usize) -> Self {
        Forecast { passes, earlier: Default::default() }
    }

    /// What will surely have been used when the loop ends.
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

    /// Passes that get lighter, as in `i in 1..n, j in i+1..n`, are taken to go on doing so until they are empty.
    fn rest(&self, done: usize, [quarter, half, now]: [usize; 3]) -> usize {
        let left = (self.passes - done) as f64;
        let done = done as f64;
        let earlier_rate = (half - quarter) as f64 / (done / 4.0);
        let later_rate = (now - half) as f64 / (done / 2.0);
        // The middles of those two stretches are three eighths of the way apart.
        let fall = (earlier_rate - later_rate).max(0.0) / (0.375 * done);
        let rate = (later_rate - fall * done / 4.0).max(0.0);
        let left = if fall > 0.0 { left.min(rate / fall) } else { left };
        (left * (rate - fall * left / 2.0) / MARGIN) as usize
    }
}
