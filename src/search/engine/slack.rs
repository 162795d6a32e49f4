//! The slack of each long sum, updated at every bound change, so that its propagator wakes only when it may prune.

use super::fact::{Int, View};
use super::store::Store;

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

#[derive(Clone, Default)]
struct Spending {
    /// The bound of the view that the slacks reflect.
    seen: i64,
    /// The propagators whose sums contain the view, each with the view's factor there.
    spenders: Vec<(u32, i64)>,
}

#[derive(Default)]
pub struct Slacks {
    by_propagator: Vec<Slack>,
    /// For each view, its index in `spendings`. Index 0 is a dummy, for views that are in no sum.
    by_view: Vec<u32>,
    spendings: Vec<Spending>,
}

impl Slacks {
    pub fn add_variable(&mut self) {
        self.by_view.extend([0, 0]);
    }

    pub fn reads(&self, view: View) -> bool {
        self.by_view[view.index()] > 0
    }

    pub fn add_propagator(&mut self, watch: Option<&SlackWatch>, store: &Store) {
        let propagator = self.by_propagator.len() as u32;
        let Some(SlackWatch { parts, bound, alarm }) = watch else {
            return self.by_propagator.push(Slack::default());
        };
        let mut left = *bound;
        for &(factor, int) in parts {
            let place = &mut self.by_view[int.view.index()];
            if *place == 0 {
                *place = self.spendings.len().max(1) as u32;
                let fresh = Spending { seen: store.lower[int.view.index()], spenders: Vec::new() };
                self.spendings.resize(*place as usize + 1, fresh);
            }
            let spending = &mut self.spendings[*place as usize];
            spending.spenders.push((propagator, factor));
            left = left.wrapping_sub(factor.wrapping_mul(spending.seen + int.offset));
        }
        self.by_propagator.push(Slack { left, alarm: *alarm });
    }

    pub fn left(&self, propagator: u32) -> i64 {
        self.by_propagator[propagator as usize].left
    }

    /// Lowers the slacks after a view has risen to `bound`, and wakes the propagators whose slack is below their alarm.
    /// Returns the number of sums updated.
    #[inline]
    pub fn spend(&mut self, view: View, bound: i64, mut wake: impl FnMut(u32)) -> usize {
        let place = self.by_view[view.index()] as usize;
        if place == 0 || bound <= self.spendings[place].seen {
            return 0;
        }
        let Spending { seen, spenders } = &mut self.spendings[place];
        let rise = bound - std::mem::replace(seen, bound);
        for &(propagator, factor) in spenders.iter() {
            let slack = &mut self.by_propagator[propagator as usize];
            slack.left = slack.left.wrapping_sub(factor.wrapping_mul(rise));
            if slack.left < slack.alarm {
                wake(propagator);
            }
        }
        spenders.len()
    }

    #[inline]
    pub fn refund(&mut self, view: View, bound: i64) {
        let place = self.by_view[view.index()] as usize;
        if place > 0 && bound < self.spendings[place].seen {
            let Spending { seen, spenders } = &mut self.spendings[place];
            let fall = std::mem::replace(seen, bound) - bound;
            for &(propagator, factor) in spenders.iter() {
                let left = &mut self.by_propagator[propagator as usize].left;
                *left = left.wrapping_add(factor.wrapping_mul(fall));
            }
        }
    }
}
