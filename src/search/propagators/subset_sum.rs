//! An exact sum of large amounts. Bounds see that it cannot be met only when almost every part is fixed. This finds
//! out at once, from the set of the totals that the open parts can reach (Trick, 2003).

use crate::search::engine::{Fact, Int, Propagated, Propagator, Store, Trigger};
use std::cell::RefCell;

/// A run is skipped if its sets could take more words than this. The sum's other propagators still enforce it.
const MOST_WORDS: i64 = 4_000_000;

thread_local! {
    /// Shared by all sums, and kept between runs: fresh memory would cost more than the run itself.
    static SETS: RefCell<Vec<u64>> = RefCell::default();
}

pub struct Summand {
    /// Positive.
    pub factor: i64,
    pub int: Int,
    /// The values that it had at the root, rising.
    pub values: Vec<i64>,
}

pub struct SubsetSum {
    /// In rising order of their factors.
    summands: Vec<Summand>,
    total: i64,
    /// Values that make up the total. While all of them are within their bounds there is nothing to do.
    witness: Vec<i64>,
}

impl Summand {
    /// Each value within the bounds, with what it adds to the total beyond the lower bound.
    fn choices(&self, store: &Store) -> impl Iterator<Item = (i64, usize)> {
        let (low, high) = (store.low(self.int), store.high(self.int));
        let within = self.values.iter().filter(move |value| (low..=high).contains(*value));
        within.map(move |value| (*value, (self.factor * (value - low)) as usize))
    }
}

fn has(set: &[u64], member: usize) -> bool {
    set[member / 64] >> (member % 64) & 1 == 1
}

/// Adds `by` to each member of `from`, and puts those that fit into `into`.
fn add_shifted(into: &mut [u64], from: &[u64], by: usize) {
    let (into, bits) = (&mut into[by / 64..], by % 64);
    into[0] |= from[0] << bits;
    for (word, (below, own)) in into[1..].iter_mut().zip(from.iter().zip(&from[1..])) {
        *word |= own << bits | below >> 1 >> (63 - bits);
    }
}

impl SubsetSum {
    pub fn new(summands: Vec<Summand>, total: i64) -> Self {
        SubsetSum { summands, total, witness: Vec::new() }
    }

    /// Looks for values that add `missing` to the lower bounds, and makes them the witness. `sets` gets the totals that
    /// are reached before each summand that is tried, one set after another.
    fn find_witness(&mut self, missing: usize, sets: &mut Vec<u64>, store: &mut Store) -> bool {
        let words = missing / 64 + 1;
        sets.clear();
        sets.resize(words, 0);
        sets[0] = 1;
        let mut tried = Vec::new();
        // A witness of large summands leaves the small ones, which fit more easily, to other sums.
        for (place, summand) in self.summands.iter().enumerate().rev() {
            let last = tried.len() * words;
            if has(&sets[last..], missing) {
                break;
            }
            let steps = || summand.choices(store).map(|(_, more)| more).filter(|more| (1..=missing).contains(more));
            if steps().next().is_some() {
                sets.extend_from_within(last..);
                let (before, reached) = sets[last..].split_at_mut(words);
                steps().for_each(|more| add_shifted(reached, before, more));
                tried.push(place);
            }
        }
        store.extra_work += tried.len() + sets.len() / 8;
        if !has(&sets[tried.len() * words..], missing) {
            return false;
        }
        self.witness = self.summands.iter().map(|summand| store.low(summand.int)).collect();
        let mut left = missing;
        for (place, before) in tried.iter().zip(sets.chunks(words)).rev() {
            let fits = |(_, more): &(i64, usize)| *more <= left && has(before, left - more);
            if let Some((value, more)) = self.summands[*place].choices(store).find(fits) {
                self.witness[*place] = value;
                left -= more;
            }
        }
        true
    }

    fn has_witness(&self, store: &Store) -> bool {
        let is_possible = |(it, value): (&Summand, &i64)| (store.low(it.int)..=store.high(it.int)).contains(value);
        !self.witness.is_empty() && self.summands.iter().zip(&self.witness).all(is_possible)
    }
}

impl Propagator for SubsetSum {
    fn triggers(&self) -> Vec<Trigger> {
        self.summands.iter().flat_map(|summand| Trigger::bounds(summand.int)).collect()
    }

    fn cost(&self) -> usize {
        4 * self.summands.len()
    }

    fn suggest_decision(&mut self, store: &Store) -> Option<Fact> {
        let mut raised = self.summands.iter().zip(&self.witness).map(|(summand, value)| summand.int.at_least(*value));
        raised.find(|fact| !store.holds(*fact)).filter(|_| self.has_witness(store))
    }

    fn propagate(&mut self, store: &mut Store) -> Propagated {
        if self.has_witness(store) {
            return Ok(());
        }
        let missing = self.total - self.summands.iter().map(|it| it.factor * store.low(it.int)).sum::<i64>();
        let open = self.summands.iter().filter(|it| store.fixed(it.int).is_none()).count() as i64;
        let is_too_large = (missing / 64 + 1).saturating_mul(open + 1) > MOST_WORDS;
        if missing < 0 || is_too_large || SETS.with_borrow_mut(|sets| self.find_witness(missing as usize, sets, store))
        {
            return Ok(());
        }
        let reason = store.because_of(|store, facts| {
            for summand in &self.summands {
                let [low, high] = store.bounds(summand.int);
                // An upper bound does not matter if one more would overshoot anyway.
                let span = store.high(summand.int) - store.low(summand.int);
                facts.extend([low].into_iter().chain((summand.factor * (span + 1) <= missing).then_some(high)));
            }
        });
        store.set(Fact::FALSE, reason)
    }
}
