//! Chooses how to solve a problem that is nothing but sums: by a table where the totals are small enough, and by
//! meeting in the middle where the items are few enough.

use super::halves::Halves;
use super::knapsack::Knapsack;
use super::reached::{MOST_TOTALS, Reached};
use super::ways::{MOST_DIGITS, Ways};
use crate::base::budget::Budget;
use crate::search::searchers::{GaveUp, Searched};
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

    pub fn next(&mut self, budget: &mut Budget, assignment: &mut [i64]) -> Searched {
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
