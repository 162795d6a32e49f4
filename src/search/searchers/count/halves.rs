//! Meeting in the middle (Horowitz and Sahni, 1974). Each of two halves of the items lists the totals that it can
//! reach, once each, and the two lists are matched.

use super::knapsack::{Item, Knapsack, Way};
use super::tally::Tally;
use crate::base::budget::{Budget, Step};
use crate::search::searchers::{GaveUp, Searched};
use num_bigint::BigUint;
use std::collections::VecDeque;
use std::ops::Range;

/// Totals in the newest list of a half, and in all the lists that are kept for listing. About 1 GB together.
const LONGEST_LIST: usize = 17_000_000;
const MOST_KEPT: usize = 60_000_000;

struct Half {
    items: Vec<Item>,
    /// The totals that the half's items can reach, in rising order. When counting, each has the number of ways to reach
    /// it.
    totals: Vec<(i64, Tally)>,
    /// When listing: for each item, the totals that the items before it can reach.
    earlier: Vec<Vec<i64>>,
    way: Way,
    most: i64,
}

pub struct Halves {
    waiting: VecDeque<Item>,
    halves: [Half; 2],
    low: i64,
    high: i64,
    /// The greatest total of all the items.
    most: i64,
    lists: bool,
    /// How many totals are in `earlier`, in both halves.
    kept: usize,
    /// When listing: the index of the first half's next total to match.
    next_to_match: usize,
    /// When listing: the indices of the second half's totals that are still to be paired with the first half's present
    /// total.
    partners: Range<usize>,
    pub states: u64,
}

impl Halves {
    pub fn new(Knapsack { items, low, high, most }: Knapsack, lists: bool) -> Halves {
        let half = || Half {
            items: Vec::new(),
            totals: vec![(0, Tally::Small(1))],
            earlier: Vec::new(),
            way: Way::default(),
            most: 0,
        };
        Halves {
            waiting: items.into(),
            halves: [half(), half()],
            low,
            high,
            most,
            lists,
            kept: 0,
            next_to_match: 0,
            partners: 0..0,
            states: 0,
        }
    }

    /// Adds each waiting item to the half with fewer totals. Returns false if the budget ran out first.
    fn build(&mut self, budget: &mut Budget) -> Result<bool, GaveUp> {
        while !budget.is_spent() {
            let Some(item) = self.waiting.pop_front() else { return Ok(true) };
            let half =
                self.halves.iter_mut().min_by_key(|half| (half.totals.len(), half.items.len())).expect("there are two");
            let typical_weight = half.totals.get(half.totals.len() / 2).map_or(1, |(_, tally)| tally.weight());
            let size = half.totals.len() * typical_weight * item.choices.len();
            // Lists of totals seldom shrink, so each waiting item will add about this list's length to `kept`, or more.
            let to_keep = if self.lists { half.totals.len() * self.waiting.len() } else { 0 };
            if size > LONGEST_LIST || self.kept + to_keep > MOST_KEPT {
                return Err(GaveUp);
            }
            half.most += item.most;
            let useful = self.low - (self.most - half.most)..=self.high;
            let mut totals = Vec::new();
            for choice in &item.choices {
                for (total, tally) in &half.totals {
                    let total = total + choice.adds;
                    if useful.contains(&total) {
                        totals.push((total, tally.clone()));
                    }
                }
            }
            // There is one sorted run for each choice, and the stable sort merges such runs quickly.
            totals.sort_by_key(|(total, _)| *total);
            totals.dedup_by(|next, first| {
                if next.0 == first.0 && !self.lists {
                    first.1.add(&next.1);
                }
                next.0 == first.0
            });
            let before = std::mem::replace(&mut half.totals, totals);
            if self.lists {
                self.kept += before.len();
                half.earlier.push(before.iter().map(|(total, _)| *total).collect());
            }
            half.items.push(item);
            self.states += size as u64;
            budget.spend(size + 10);
        }
        Ok(false)
    }

    /// The indices of the second half's totals that bring `total` into `low..=high`.
    fn matches(&self, total: i64) -> Range<usize> {
        let others = &self.halves[1].totals;
        let start = others.partition_point(|(other, _)| total + other < self.low);
        start..others.partition_point(|(other, _)| total + other <= self.high).max(start)
    }

    /// The count, or `None` if the budget ran out first.
    pub fn count(&mut self, budget: &mut Budget) -> Result<Option<BigUint>, GaveUp> {
        if !self.build(budget)? {
            return Ok(None);
        }
        // As the first total falls, a window slides up the second list.
        let others = &self.halves[1].totals;
        let mut count = BigUint::ZERO;
        let mut window = BigUint::ZERO;
        let mut start = 0;
        let mut end = 0;
        for (total, tally) in self.halves[0].totals.iter().rev() {
            while end < others.len() && total + others[end].0 <= self.high {
                others[end].1.add_to(&mut window);
                end += 1;
            }
            while start < end && total + others[start].0 < self.low {
                others[start].1.take_from(&mut window);
                start += 1;
            }
            if start < end {
                count += tally.whole() * &window;
            }
        }
        Ok(Some(count))
    }

    pub fn next(&mut self, budget: &mut Budget, assignment: &mut [i64]) -> Searched {
        if !self.build(budget)? {
            return Ok(Step::Paused);
        }
        budget.spend(8 * assignment.len());
        if !self.halves[1].advance() {
            if !self.halves[0].advance() {
                while self.partners.is_empty() {
                    let Some((total, _)) = self.halves[0].totals.get(self.next_to_match) else {
                        return Ok(Step::Exhausted);
                    };
                    self.partners = self.matches(*total);
                    self.next_to_match += 1;
                }
                self.partners.start += 1;
                self.halves[0].begin(self.next_to_match - 1);
            }
            self.halves[1].begin(self.partners.start - 1);
        }
        for half in &self.halves {
            half.way.write(&half.items, assignment);
        }
        Ok(Step::Solution)
    }
}

impl Half {
    fn begin(&mut self, place: usize) {
        self.way
            .begin(&self.items, self.totals[place].0, |count, total| self.earlier[count].binary_search(&total).is_ok());
    }

    fn advance(&mut self) -> bool {
        self.way.advance(&self.items, |count, total| self.earlier[count].binary_search(&total).is_ok())
    }
}
