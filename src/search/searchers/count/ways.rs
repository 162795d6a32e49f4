//! The subset-sum table for counting: for every total up to the target, the number of ways to reach it.

use super::knapsack::Knapsack;
use crate::base::budget::Budget;
use crate::search::searchers::GaveUp;
use num_bigint::BigUint;
use std::ops::Range;

/// The most words in all the tables together, about 1 GB.
pub const MOST_DIGITS: usize = 128_000_000;
/// Each word holds one digit of this many bits, and its other bits collect carries until `carry` passes them on. An
/// item has fewer than 2^24 choices, so adding one item cannot overflow a word.
const DIGIT_BITS: u32 = 40;
/// Leaves a word room for the carry from the digit below.
const HIGHEST_CEILING: u64 = u64::MAX - (1 << DIGIT_BITS);
/// The number of totals that are updated together. A block stays in the first-level cache while each choice is added to
/// it.
const BLOCK: usize = 2048;

pub struct Ways {
    /// `knapsack.items` is the stack of the items still to add. The smallest go first, since they touch only the low
    /// end of the table.
    knapsack: Knapsack,
    /// One table for each digit of the counts, the lowest first, so that adding is a plain loop over words.
    digits: Vec<Vec<u64>>,
    /// An upper bound on every word of `digits`.
    ceiling: u64,
    /// The greatest total of the items added so far.
    reach: i64,
    /// What each choice of the latest item adds, and the totals that do not have that item yet.
    adds: Vec<usize>,
    behind: Range<usize>,
    pub states: u64,
}

impl Ways {
    pub fn new(mut knapsack: Knapsack) -> Ways {
        knapsack.items.sort_by_key(|item| std::cmp::Reverse(item.most));
        let mut lowest = vec![0; knapsack.high.max(0) as usize + 1];
        lowest[0] = 1;
        Ways { knapsack, digits: vec![lowest], ceiling: 1, reach: 0, adds: Vec::new(), behind: 0..0, states: 0 }
    }

    /// The count, or `None` if the budget ran out first.
    pub fn count(&mut self, budget: &mut Budget) -> Result<Option<BigUint>, GaveUp> {
        let mut sums = Vec::new();
        while !self.behind.is_empty() || self.take_item()? {
            // From the top down, so that a block reads only totals that do not have the item yet.
            let block = self.behind.end.saturating_sub(BLOCK).max(self.behind.start)..self.behind.end;
            self.behind.end = block.start;
            for table in &mut self.digits {
                add(table, block.clone(), &self.adds, &mut sums);
            }
            self.states += block.len() as u64;
            budget.spend(block.len() * self.digits.len() / 16 * self.adds.len() + 10);
            if budget.is_spent() {
                return Ok(None);
            }
        }
        let sum = |table: &Vec<u64>| table[self.useful()].iter().map(|word| u128::from(*word)).sum::<u128>();
        Ok(Some(self.digits.iter().rev().fold(BigUint::ZERO, |count, table| (count << DIGIT_BITS) + sum(table))))
    }

    /// Begins adding the next item. Returns false if there is none left.
    fn take_item(&mut self) -> Result<bool, GaveUp> {
        let Some(item) = self.knapsack.items.pop() else { return Ok(false) };
        let choices = item.choices.len() as u64;
        if self.ceiling.checked_mul(choices).is_none_or(|ceiling| ceiling > HIGHEST_CEILING) {
            self.carry()?;
        }
        self.ceiling *= choices;
        self.reach += item.most;
        self.adds = item.choices.iter().map(|choice| choice.adds as usize).collect();
        self.behind = self.useful();
        Ok(true)
    }

    /// The totals so far from which the other items may still reach the target. The table is stale below them.
    fn useful(&self) -> Range<usize> {
        let end = self.reach.min(self.knapsack.high) + 1;
        let still_to_come = self.knapsack.most - self.reach;
        let start = (self.knapsack.low - still_to_come).clamp(0, end);
        start as usize..end as usize
    }

    fn carry(&mut self) -> Result<(), GaveUp> {
        let useful = self.useful();
        let length = self.digits[0].len();
        let mut place = 0;
        while place < self.digits.len() {
            if place + 1 == self.digits.len()
                && self.digits[place][useful.clone()].iter().any(|word| word >> DIGIT_BITS != 0)
            {
                if (self.digits.len() + 1) * length > MOST_DIGITS {
                    return Err(GaveUp);
                }
                self.digits.push(vec![0; length]);
            }
            if let [lower, upper, ..] = &mut self.digits[place..] {
                for (lower, upper) in lower[useful.clone()].iter_mut().zip(&mut upper[useful.clone()]) {
                    *upper += *lower >> DIGIT_BITS;
                    *lower &= (1 << DIGIT_BITS) - 1;
                }
            }
            place += 1;
        }
        self.ceiling = 1 << DIGIT_BITS;
        Ok(())
    }
}

fn add(table: &mut [u64], Range { start, end }: Range<usize>, adds: &[usize], sums: &mut Vec<u64>) {
    sums.clear();
    sums.resize(end - start, 0);
    for &add in adds.iter().filter(|add| **add < end) {
        let before = &table[start.saturating_sub(add)..end - add];
        for (sum, ways) in sums[add.saturating_sub(start)..].iter_mut().zip(before) {
            *sum += ways;
        }
    }
    table[start..end].copy_from_slice(sums);
}
