//! The subset-sum table for listing: for every total up to the target, how many of the items it takes to reach it.
//! Each item can add 0, so a total stays reached, and this one table stands for the row of every item.

use super::knapsack::{Knapsack, Way};
use crate::base::budget::{Budget, Step};

/// The largest table, about 500 MB.
pub const MOST_TOTALS: usize = 128_000_000;
/// The number of words that are updated between two checks of the budget.
const BLOCK: usize = 256;

pub struct Reached {
    knapsack: Knapsack,
    /// How many items have been added to the tables. `reach` is their greatest total.
    added: usize,
    reach: usize,
    /// How many words of `bits`, from the lowest, have yet to be updated for the latest item.
    behind: usize,
    /// A bit for each total that is reached.
    bits: Vec<u64>,
    /// For each total, 1 plus the length of the shortest prefix of the items that reaches it; 0 if none does yet.
    needs: Vec<u32>,
    way: Way,
    /// The least total whose solutions have yet to be listed.
    next_total: i64,
    pub states: u64,
}

impl Reached {
    pub fn new(knapsack: Knapsack) -> Reached {
        let length = knapsack.high.max(0) as usize / 64 + 1;
        let mut bits = vec![0; length];
        let mut needs = vec![0; 64 * length];
        bits[0] = 1;
        needs[0] = 1;
        Reached {
            next_total: knapsack.low,
            knapsack,
            added: 0,
            reach: 0,
            behind: 0,
            bits,
            needs,
            way: Way::default(),
            states: 0,
        }
    }

    /// Adds the items to the tables. Returns false if the budget ran out first.
    fn build(&mut self, budget: &mut Budget) -> bool {
        while !budget.is_spent() {
            if self.behind == 0 {
                let Some(item) = self.knapsack.items.get(self.added) else { return true };
                self.added += 1;
                self.reach += item.most as usize;
                self.behind = self.bits.len().min(self.reach / 64 + 1);
            }
            let item = &self.knapsack.items[self.added - 1];
            let block = self.behind.saturating_sub(BLOCK)..self.behind;
            self.behind = block.start;
            let mut work = 0;
            // From the top down, so that a word reads only totals that do not have the item yet.
            for word in block.clone().rev() {
                if self.bits[word] == u64::MAX {
                    continue;
                }
                let shifted = item.choices.iter().map(|choice| shifted(&self.bits, word, choice.adds as usize));
                let mut fresh = shifted.fold(0, |all, bits| all | bits) & !self.bits[word];
                self.bits[word] |= fresh;
                work += 2 * item.choices.len() + fresh.count_ones() as usize;
                while fresh != 0 {
                    self.needs[64 * word + fresh.trailing_zeros() as usize] = self.added as u32 + 1;
                    fresh &= fresh - 1;
                }
            }
            self.states += block.len() as u64;
            budget.spend(block.len() / 16 + work / 4 + 10);
        }
        false
    }

    pub fn next(&mut self, budget: &mut Budget, assignment: &mut [i64]) -> Step {
        if !self.build(budget) {
            return Step::Paused;
        }
        budget.spend(assignment.len());
        let items = &self.knapsack.items;
        let reaches =
            |count: usize, total: i64| total >= 0 && (1..=count + 1).contains(&(self.needs[total as usize] as usize));
        if !self.way.advance(items, reaches) {
            let Some(total) = (self.next_total..=self.knapsack.high).find(|total| reaches(items.len(), *total)) else {
                return Step::Exhausted;
            };
            self.next_total = total + 1;
            self.way.begin(items, total, reaches);
        }
        self.way.write(items, assignment);
        Step::Solution
    }
}

/// One word of `bits << by`.
fn shifted(bits: &[u64], word: usize, by: usize) -> u64 {
    let below = |words: usize| word.checked_sub(words).map_or(0, |word| u128::from(bits[word]));
    ((below(by / 64) << 64 | below(by / 64 + 1)) >> (64 - by % 64)) as u64
}
