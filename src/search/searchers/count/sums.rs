//! Chooses how to solve a problem that is nothing but sums: by a table where the totals are small enough, and by
//! meeting in the middle where the items are few enough.

use super::halves::Halves;
use super::knapsack::Knapsack;
use super::reached::{MOST_TOTALS, Reached};
use super::ways::{MOST_DIGITS, Ways};
use crate::base::budget::{Budget, Step};
use crate::search::searchers::GaveUp;
use num_bigint::BigUint;

/// How many entries of a table are updated for one choice in a unit of work. Listing is faster, since `Reached` has a
/// bit for each total where `Ways` has a word.
const TOTALS_IN_A_UNIT_WHEN_LISTING: f64 = 128.0;
const TOTALS_IN_A_UNIT_WHEN_COUNTING: f64 = 16.0;
/// What each total of a table costs, however few the choices are.
const WORK_FOR_A_TABLE_ENTRY: f64 = 0.5;
/// The work for each total of a half. It is copied, sorted and merged, so it costs far more than a table's entry.
const WORK_FOR_A_HALF_ENTRY: f64 = 8.0;

pub enum Sums {
    Halves(Box<Halves>),
    Ways(Ways),
    Reached(Reached),
}

impl Sums {
    /// With `lists` it may only be asked for the `next` solution, and otherwise only to `count`.
    pub fn new(knapsack: Knapsack, lists: bool) -> Sums {
        let choices = || knapsack.items.iter().map(|item| item.choices.len() as f64);
        let most_totals = if lists { MOST_TOTALS } else { MOST_DIGITS };
        let totals_in_a_unit = if lists { TOTALS_IN_A_UNIT_WHEN_LISTING } else { TOTALS_IN_A_UNIT_WHEN_COUNTING };
        let work_on_a_table =
            knapsack.high as f64 * (choices().sum::<f64>() / totals_in_a_unit + WORK_FOR_A_TABLE_ENTRY);
        let work_on_halves = WORK_FOR_A_HALF_ENTRY * choices().product::<f64>().sqrt();
        if knapsack.high >= most_totals as i64 || work_on_halves < work_on_a_table {
            Sums::Halves(Box::new(Halves::new(knapsack, lists)))
        } else if lists {
            Sums::Reached(Reached::new(knapsack))
        } else {
            Sums::Ways(Ways::new(knapsack))
        }
    }

    /// The count, or `None` if the budget ran out first.
    pub fn count(&mut self, budget: &mut Budget) -> Result<Option<BigUint>, GaveUp> {
        match self {
            Sums::Halves(halves) => halves.count(budget),
            Sums::Ways(ways) => ways.count(budget),
            Sums::Reached(_) => Err(GaveUp),
        }
    }

    pub fn next(&mut self, budget: &mut Budget, assignment: &mut [i64]) -> Result<Step, GaveUp> {
        match self {
            Sums::Halves(halves) => halves.next(budget, assignment),
            Sums::Reached(reached) => Ok(reached.next(budget, assignment)),
            Sums::Ways(_) => Err(GaveUp),
        }
    }

    pub fn states(&self) -> u64 {
        match self {
            Sums::Halves(halves) => halves.states,
            Sums::Ways(ways) => ways.states,
            Sums::Reached(reached) => reached.states,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::searchers::count::knapsack::{Choice, Item};
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};
    use std::collections::{BTreeMap, BTreeSet};

    /// A variable's value is the place of its choice.
    fn random_knapsack(seed: u64, count: usize, heaviest: i64) -> Knapsack {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let item = |variable| {
            let choice = |value| Choice { adds: if value == 0 { 0 } else { random.random_range(0..=heaviest) }, value };
            let choices: Vec<_> = (0..2 + variable as i64 % 2).map(choice).collect();
            Item { variable, most: choices.iter().map(|choice| choice.adds).max().unwrap(), choices }
        };
        let items: Vec<Item> = (0..count).map(item).collect();
        let most = items.iter().map(|item| item.most).sum();
        let low = random.random_range(0..=most);
        Knapsack { items, low, high: most.min(low + random.random_range(-1..=heaviest)), most }
    }

    fn naive_count(knapsack: &Knapsack) -> BigUint {
        let mut ways = BTreeMap::from([(0, BigUint::from(1u8))]);
        for item in &knapsack.items {
            for (total, count) in std::mem::take(&mut ways) {
                for choice in &item.choices {
                    *ways.entry(total + choice.adds).or_default() += &count;
                }
            }
        }
        ways.iter().filter(|(total, _)| (knapsack.low..=knapsack.high).contains(total)).map(|(_, count)| count).sum()
    }

    #[test]
    fn counts_of_many_digits_are_exact() {
        for seed in 0..40 {
            let (count, heaviest) = [(0, 1), (8, 3000), (60, 100), (170, 4)][seed as usize % 4];
            let knapsack = random_knapsack(seed, count, heaviest);
            let expected = naive_count(&knapsack);
            for mut sums in
                [Sums::Ways(Ways::new(knapsack.clone())), Sums::Halves(Box::new(Halves::new(knapsack, false)))]
            {
                let count = std::iter::repeat_with(|| sums.count(&mut Budget::new(100)).unwrap()).flatten().next();
                assert_eq!(count.unwrap(), expected, "seed {seed}");
            }
        }
    }

    #[test]
    fn each_way_is_listed_once() {
        for seed in 0..200 {
            let knapsack = random_knapsack(seed, seed as usize % 9, [2, 70, 900][seed as usize / 9 % 3]);
            for mut sums in [
                Sums::Reached(Reached::new(knapsack.clone())),
                Sums::Halves(Box::new(Halves::new(knapsack.clone(), true))),
            ] {
                let mut listed = BTreeSet::new();
                let mut values = vec![0; knapsack.items.len()];
                loop {
                    match sums.next(&mut Budget::new(20), &mut values).unwrap() {
                        Step::Solution => assert!(listed.insert(values.clone()), "seed {seed}"),
                        Step::Paused => {}
                        Step::Exhausted => break,
                    }
                }
                for values in &listed {
                    let total =
                        knapsack.items.iter().zip(values).map(|(item, value)| item.choices[*value as usize].adds).sum();
                    assert!((knapsack.low..=knapsack.high).contains(&total), "seed {seed}");
                }
                assert_eq!(BigUint::from(listed.len()), naive_count(&knapsack), "seed {seed}");
            }
        }
    }
}
