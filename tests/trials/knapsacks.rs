//! Tables of sums and meeting in the middle, on knapsacks too large for brute force, against a plain table of counts.

use crate::base::budget::{Budget, Step};
use crate::search::searchers::count::halves::Halves;
use crate::search::searchers::count::knapsack::{Choice, Item, Knapsack};
use crate::search::searchers::count::reached::Reached;
use crate::search::searchers::count::sums::Sums;
use crate::search::searchers::count::ways::Ways;
use num_bigint::BigUint;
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
        for mut sums in [Sums::Ways(Ways::new(knapsack.clone())), Sums::Halves(Box::new(Halves::new(knapsack, false)))]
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
        for mut sums in
            [Sums::Reached(Reached::new(knapsack.clone())), Sums::Halves(Box::new(Halves::new(knapsack.clone(), true)))]
        {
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
