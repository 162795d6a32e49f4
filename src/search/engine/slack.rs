//! The slack of each long sum, updated at every bound change, so that its propagator wakes only when it may prune.

use super::fact::Int;

/// A request that the engine maintain the slack `bound - sum of factor * low(int)`. The slack must always fit in 64
/// bits.
pub struct SlackWatch {
    pub parts: Vec<(i64, Int)>,
    pub bound: i64,
    /// The propagator is woken by a change that leaves less slack than this.
    pub alarm: i64,
}

#[derive(Clone, Copy, Default)]
struct Slack {
    left: i64,
    alarm: i64,
}

/// The sums that one view is in.
#[derive(Default)]
pub struct Spending {
    /// The bound of the view that the slacks reflect.
    seen: i64,
    /// The propagators whose sums contain the view, each with the view's factor there.
    spenders: Vec<(u32, i64)>,
}

/// The slack of each propagator.
#[derive(Default)]
pub struct Slacks(Vec<Slack>);

impl Slacks {
    /// Begins the slack of the next propagator, to which `add_part` adds.
    pub fn add_propagator(&mut self, watch: Option<&SlackWatch>) {
        self.0.push(watch.map_or(Slack::default(), |watch| Slack { left: watch.bound, alarm: watch.alarm }));
    }

    /// `spending` is that of the part's view, whose bound is now `low`.
    pub fn add_part(&mut self, (factor, int): (i64, Int), spending: &mut Spending, low: i64) {
        if spending.spenders.is_empty() {
            spending.seen = low;
        }
        let propagator = self.0.len() - 1;
        spending.spenders.push((propagator as u32, factor));
        let left = &mut self.0[propagator].left;
        *left = left.wrapping_sub(factor.wrapping_mul(spending.seen + int.offset));
    }

    pub fn left(&self, propagator: u32) -> i64 {
        self.0[propagator as usize].left
    }

    /// Lowers the slacks after a view has risen to `bound`, and wakes the propagators whose slack is below their alarm.
    /// Returns the number of sums updated.
    #[inline]
    pub fn spend(
        &mut self,
        Spending { seen, spenders }: &mut Spending,
        bound: i64,
        mut wake: impl FnMut(u32),
    ) -> usize {
        if spenders.is_empty() || bound <= *seen {
            return 0;
        }
        let rise = bound - std::mem::replace(seen, bound);
        for &(propagator, factor) in spenders.iter() {
            let slack = &mut self.0[propagator as usize];
            slack.left = slack.left.wrapping_sub(factor.wrapping_mul(rise));
            if slack.left < slack.alarm {
                wake(propagator);
            }
        }
        spenders.len()
    }

    #[inline]
    pub fn refund(&mut self, Spending { seen, spenders }: &mut Spending, bound: i64) {
        if !spenders.is_empty() && bound < *seen {
            let fall = std::mem::replace(seen, bound) - bound;
            for &(propagator, factor) in spenders.iter() {
                let left = &mut self.0[propagator as usize].left;
                *left = left.wrapping_add(factor.wrapping_mul(fall));
            }
        }
    }
}
