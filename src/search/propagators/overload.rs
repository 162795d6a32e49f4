//! Overload checking for `cumulative` (Wolf and Schrader, 2005). It fails if the tasks that must run within some window
//! of time need more energy, that is length times need, than the capacity provides there. It does not prune.

use super::Job;
use crate::search::engine::{Fact, Int, Propagated, Propagator, Store, Trigger};

pub struct Overload {
    pub jobs: Vec<Job>,
    pub capacity: Int,
}

/// A job that takes some of the capacity, from `start` at the earliest to `end` at the latest.
struct Window {
    job: Job,
    start: i64,
    end: i64,
    energy: i128,
}

impl Propagator for Overload {
    fn triggers(&self) -> Vec<Trigger> {
        let jobs = self.jobs.iter().flat_map(|job| [job.start, -job.start, job.length, job.need]);
        jobs.chain([-self.capacity]).map(Trigger::Rises).collect()
    }

    fn cost(&self) -> usize {
        self.jobs.len() * (10 + self.jobs.len() / 2)
    }

    /// Each job is taken at its least length and need, which it uses whatever they turn out to be.
    fn propagate(&mut self, store: &mut Store) -> Propagated {
        let window = |job: &Job| {
            let (length, need) = (store.low(job.length), store.low(job.need));
            let energy = i128::from(length) * i128::from(need);
            let end = store.high(job.start).checked_add(length).filter(|_| length > 0 && need > 0)?;
            Some(Window { job: *job, start: store.low(job.start), end, energy })
        };
        let mut windows: Vec<Window> = self.jobs.iter().filter_map(window).collect();
        windows.sort_unstable_by_key(|window| std::cmp::Reverse(window.start));
        let capacity = store.high(self.capacity);
        for end in windows.iter().map(|window| window.end) {
            let mut energy = 0i128;
            for (place, Window { start, energy: own, .. }) in windows.iter().enumerate().filter(|(_, it)| it.end <= end)
            {
                energy = energy.saturating_add(*own);
                if energy > (i128::from(end) - i128::from(*start)) * i128::from(capacity) {
                    let reason = store.because_of(|store, facts| {
                        for Window { job, .. } in windows[..=place].iter().filter(|window| window.end <= end) {
                            let length = store.low(job.length);
                            facts.extend([job.start.at_least(*start), job.start.at_most(end - length)]);
                            facts.extend([job.length.at_least(length), job.need.at_least(store.low(job.need))]);
                        }
                        facts.push(self.capacity.at_most(capacity));
                    });
                    return store.set(Fact::FALSE, reason);
                }
            }
        }
        Ok(())
    }
}
