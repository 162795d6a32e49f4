//! Bounds consistency for `all_different`, by Hall intervals (Puget, 1998): if k members lie within an interval of k
//! values, no other member may take any of those. This propagator raises lower bounds. A second one, over the negated
//! members, lowers upper bounds.

use crate::search::engine::{Fact, Int, Priority, Propagated, Propagator, Store, Trigger};

pub struct HallIntervals {
    /// Kept in order of upper bound, which changes little from one run to the next.
    members: Vec<Int>,
    /// The intervals of values that are used when each member, in order, takes its least free value.
    taken: Vec<(i64, i64)>,
    /// The Hall intervals found so far.
    full: Vec<(i64, i64)>,
}

impl HallIntervals {
    pub fn new(members: Vec<Int>) -> Self {
        HallIntervals { members, taken: Vec::new(), full: Vec::new() }
    }

    /// Takes the least free value from `low` up, and returns the interval of `taken` that then contains it.
    fn take(&mut self, low: i64) -> (i64, i64) {
        let place = self.taken.partition_point(|(_, end)| *end + 1 < low);
        match self.taken.get_mut(place) {
            Some((start, end)) if *start <= low => *end += 1,
            _ => self.taken.insert(place, (low, low)),
        }
        if self.taken.get(place + 1).is_some_and(|next| next.0 == self.taken[place].1 + 1) {
            self.taken[place].1 = self.taken.remove(place + 1).1;
        }
        self.taken[place]
    }
}

/// Explains a Hall interval that ends at `end` and contains `reach`: adds to `into` the bounds of just enough `members`
/// to fill it. Returns the start of the interval.
fn crowd(store: &Store, members: &[Int], reach: i64, end: i64, into: &mut Vec<Fact>) -> i64 {
    let mut inside: Vec<Int> = members.iter().copied().filter(|member| store.high(*member) <= end).collect();
    inside.sort_unstable_by_key(|member| std::cmp::Reverse(store.low(*member)));
    let fills = |(count, member): (i64, &Int)| count > end - store.low(*member).min(reach);
    let count = (1..).zip(&inside).position(fills).expect("the stretch is full") + 1;
    let start = store.low(inside[count - 1]).min(reach);
    into.extend(inside[..count].iter().flat_map(|member| [member.at_least(start), member.at_most(end)]));
    start
}

impl Propagator for HallIntervals {
    fn triggers(&self) -> Vec<Trigger> {
        self.members.iter().copied().flat_map(Trigger::bounds).collect()
    }

    fn cost(&self) -> usize {
        6 * self.members.len()
    }

    fn priority(&self) -> Priority {
        Priority::Costly
    }

    fn propagate(&mut self, store: &mut Store) -> Propagated {
        self.members.sort_by_key(|member| store.high(*member));
        let highs: smallvec::SmallVec<[i64; 64]> = self.members.iter().map(|member| store.high(*member)).collect();
        self.taken.clear();
        self.full.clear();
        for (place, high) in highs.into_iter().enumerate() {
            let member = self.members[place];
            let earlier = &self.members[..place];
            let low = store.low(member);
            if let Some(&(_, end)) =
                self.full.get(self.full.partition_point(|(_, end)| *end < low)).filter(|(start, _)| *start <= low)
            {
                let reason = store.because_of(|store, facts| {
                    let start = crowd(store, earlier, low, end, facts);
                    facts.push(member.at_least(start));
                });
                store.set(member.at_least(end + 1), reason)?;
            }
            let (start, end) = self.take(store.low(member));
            if end == high {
                self.full.truncate(self.full.partition_point(|(earlier, _)| *earlier < start));
                self.full.push((start, end));
            }
        }
        Ok(())
    }
}
