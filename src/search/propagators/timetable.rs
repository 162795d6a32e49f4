//! Time-table propagation for `cumulative`, with the explanations of Schutt, Feydy, Stuckey and Wallace (2011). A
//! task's *compulsory part* is the time during which it runs wherever it starts. These parts add up to a profile, and
//! no task may overlap a stretch of the profile that leaves it too little capacity.

use super::narrow;
use crate::search::engine::{Fact, Int, Priority, Propagated, Propagator, Store, Trigger};

/// The length and the need are not negative.
#[derive(Clone, Copy)]
pub struct Job {
    pub start: Int,
    pub length: Int,
    pub need: Int,
}

pub struct Timetable {
    pub jobs: Vec<Job>,
    pub capacity: Int,
}

/// A job's bounds at the start of a run. Its compulsory part is from `latest` up to `earliest + length`.
#[derive(Clone, Copy)]
struct Known {
    earliest: i64,
    latest: i64,
    length: i64,
    need: i64,
}

impl Known {
    fn covers(self, from: i64, to: i64) -> bool {
        self.need > 0 && self.latest <= from && to <= self.earliest + self.length
    }
}

impl Timetable {
    /// The reason why the jobs whose compulsory parts cover `stretch` are all running from `from` up to `to`.
    fn load(&self, known: &[Known], stretch: (i64, i64), from: i64, to: i64) -> impl Iterator<Item = Fact> {
        let running = self.jobs.iter().zip(known).filter(move |(_, known)| known.covers(stretch.0, stretch.1));
        running.flat_map(move |(job, known)| {
            [
                job.start.at_most(from),
                job.start.at_least(to - known.length),
                job.length.at_least(known.length),
                job.need.at_least(known.need),
            ]
        })
    }
}

/// The resource profile: each stretch of time that compulsory parts cover, with their total need.
fn profile(known: &[Known]) -> Vec<((i64, i64), i128)> {
    let sure = known.iter().filter(|job| job.need > 0 && job.latest < job.earliest + job.length);
    let mut changes: Vec<(i64, i64)> =
        sure.flat_map(|job| [(job.latest, job.need), (job.earliest + job.length, -job.need)]).collect();
    changes.sort_unstable();
    let mut load = 0;
    let stretch = |pair: &[(i64, i64)]| {
        load += i128::from(pair[0].1);
        (load > 0 && pair[0].0 < pair[1].0).then_some(((pair[0].0, pair[1].0), load))
    };
    changes.windows(2).filter_map(stretch).collect()
}

impl Propagator for Timetable {
    fn triggers(&self) -> Vec<Trigger> {
        let jobs = self.jobs.iter().flat_map(|job| [job.start, -job.start, job.length, job.need]);
        jobs.chain([-self.capacity]).map(Trigger::Rises).collect()
    }

    fn cost(&self) -> usize {
        self.jobs.len() * (8 + self.jobs.len() / 8)
    }

    fn priority(&self) -> Priority {
        Priority::Costly
    }

    fn propagate(&mut self, store: &mut Store) -> Propagated {
        let read = |job: &Job| Known {
            earliest: store.low(job.start),
            latest: store.high(job.start),
            length: store.low(job.length),
            need: store.low(job.need),
        };
        let known: Vec<Known> = self.jobs.iter().map(read).collect();
        let profile = profile(&known);
        for &(stretch, load) in &profile {
            store.infer(self.capacity.at_least(narrow(load)), self.load(&known, stretch, stretch.0, stretch.0 + 1))?;
        }
        let capacity = store.high(self.capacity);
        for (job, own) in self.jobs.iter().zip(&known).filter(|(_, own)| own.length > 0 && own.earliest < own.latest) {
            let sizes = [job.length.at_least(own.length), job.need.at_least(own.need), self.capacity.at_most(capacity)];
            if own.need > capacity {
                return store.infer(Fact::FALSE, sizes);
            }
            let blocks = |((from, to), load): &&((i64, i64), i128)| {
                load + i128::from(own.need) > capacity.into() && !own.covers(*from, *to)
            };
            for &(stretch @ (from, to), _) in profile.iter().filter(blocks) {
                let low = store.low(job.start);
                if low < to && from < low + own.length {
                    let clash = to.min(low + own.length) - 1;
                    let because = self
                        .load(&known, stretch, clash, to)
                        .chain(sizes)
                        .chain([job.start.at_least(clash + 1 - own.length)]);
                    store.infer(job.start.at_least(to), because)?;
                }
            }
            for &(stretch @ (from, to), _) in profile.iter().rev().filter(blocks) {
                let high = store.high(job.start);
                if high < to && from < high + own.length {
                    let clash = from.max(high);
                    let because =
                        self.load(&known, stretch, from, clash + 1).chain(sizes).chain([job.start.at_most(clash)]);
                    store.infer(job.start.at_most(from - own.length), because)?;
                }
            }
        }
        Ok(())
    }
}
