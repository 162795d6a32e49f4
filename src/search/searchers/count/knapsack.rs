//! A problem of linear rules alone, restated as a multiple-choice subset-sum problem.

use crate::model::{Cone, VarId};
use crate::search::analyse::{LinearForm, Problem, Rule};
use rustc_hash::FxHashMap;

/// The most values in all the domains together, since each value becomes a `Choice`.
const MOST_VALUES: u64 = 1_000_000;

/// A variable, with what each of its values adds to the total. These amounts are shifted so that the least is 0.
#[derive(Clone)]
pub struct Item {
    pub variable: VarId,
    pub choices: Vec<Choice>,
    pub most: i64,
}

#[derive(Clone, Copy)]
pub struct Choice {
    pub adds: i64,
    pub value: i64,
}

/// The solutions are the choices, one for each item, whose total is in `low..=high`.
#[derive(Clone)]
pub struct Knapsack {
    pub items: Vec<Item>,
    pub low: i64,
    pub high: i64,
    /// The greatest total of all the items.
    pub most: i64,
}

impl Knapsack {
    /// `None` unless every rule is a sum of terms over one variable each, and there is either one rule or only
    /// equations.
    pub fn of(problem: &Problem) -> Option<Knapsack> {
        let sizes = problem.variables.iter().map(|variable| problem.domains[*variable].size());
        let mut sums = Vec::new();
        for rule in &problem.rules {
            let Rule::Linear { parts, low, high } = rule else { return None };
            sums.push((parts, *low, *high));
        }
        let can_merge = sums.len() == 1 || sums.iter().all(|(_, low, high)| low == high);
        if problem.has_hidden() || sizes.fold(0, u64::saturating_add) > MOST_VALUES || !can_merge {
            return None;
        }
        let zeros =
            |variable: &VarId| (*variable, problem.domains[*variable].values().map(|value| (0, value)).collect());
        let mut adds: FxHashMap<VarId, Vec<(i128, i64)>> = problem.variables.iter().map(zeros).collect();
        let mut low = 0i128;
        let mut high = 0i128;
        let mut scale = 1i128;
        let mut scratch = Vec::new();
        // Merge the equations into one. Each is a digit in a mixed radix, whose base exceeds its range, so that no
        // carry can make up for a miss.
        for (parts, own_low, own_high) in sums {
            let (least, greatest) = LinearForm::reach(parts, &problem.model.terms)?;
            for (factor, term) in parts {
                let cone = Cone::of(&problem.model.terms, *term);
                let [variable] = *cone.variables else { return None };
                for (add, value) in adds.get_mut(&variable)? {
                    let part = factor * cone.value(&problem.model.terms, &mut scratch, |_| *value);
                    *add = add.checked_add(part.checked_mul(scale)?)?;
                }
            }
            low = low.checked_add(own_low.checked_mul(scale)?)?;
            high = high.checked_add(own_high.checked_mul(scale)?)?;
            scale = scale.checked_mul(greatest - least + 1)?;
        }
        let mut items = Vec::new();
        let mut most = 0i64;
        for &variable in &problem.variables {
            let least = adds[&variable].iter().map(|(add, _)| *add).min().unwrap_or(0);
            let mut choices = Vec::new();
            for &(add, value) in &adds[&variable] {
                choices.push(Choice { adds: i64::try_from(add - least).ok()?, value });
            }
            let item = Item { variable, most: choices.iter().map(|choice| choice.adds).max().unwrap_or(0), choices };
            low = low.checked_sub(least)?;
            high = high.checked_sub(least)?;
            most = most.checked_add(item.most)?;
            items.push(item);
        }
        let low = i64::try_from(low.max(0)).ok()?;
        let high = high.clamp(-1, most.into()) as i64;
        Some(Knapsack { items, low, high, most }.lightest())
    }

    /// Replaces each choice by its complement, `most - adds`, if that makes the target smaller, and so the tables too.
    fn lightest(mut self) -> Knapsack {
        if self.low <= self.high && self.most - self.low < self.high {
            (self.low, self.high) = (self.most - self.high, self.most - self.low);
            for Item { choices, most, .. } in &mut self.items {
                for choice in choices {
                    choice.adds = *most - choice.adds;
                }
            }
        }
        self
    }
}

/// A choice for each of some items, last item first, that adds up to a given total. The methods take a test
/// `reaches(count, total)`, which says whether the first `count` items can add up to `total`.
#[derive(Default)]
pub struct Way(Vec<Taken>);

struct Taken {
    /// An index into the item's choices.
    choice: usize,
    /// The total that this item and the earlier ones must add up to.
    left: i64,
}

impl Way {
    /// Moves to the first way of reaching `total`, which must be reachable.
    pub fn begin(&mut self, items: &[Item], total: i64, reaches: impl Fn(usize, i64) -> bool) {
        self.0.clear();
        self.complete(items, 0, total, &reaches);
    }

    /// Moves to the next way to the same total, if there is one.
    pub fn advance(&mut self, items: &[Item], reaches: impl Fn(usize, i64) -> bool) -> bool {
        while let Some(Taken { choice, left }) = self.0.pop() {
            if self.complete(items, choice + 1, left, &reaches) {
                return true;
            }
        }
        false
    }

    pub fn write(&self, items: &[Item], assignment: &mut [i64]) {
        for (item, taken) in items.iter().rev().zip(&self.0) {
            assignment[item.variable] = item.choices[taken.choice].value;
        }
    }

    /// Chooses for each remaining item, starting with a choice of index `from` or more for the next one. Only that
    /// first step can fail, since `reaches` then guarantees a completion.
    fn complete(
        &mut self,
        items: &[Item],
        mut from: usize,
        mut left: i64,
        reaches: &impl Fn(usize, i64) -> bool,
    ) -> bool {
        for depth in (0..items.len() - self.0.len()).rev() {
            let choices = &items[depth].choices;
            let Some(choice) = (from..choices.len()).find(|choice| reaches(depth, left - choices[*choice].adds)) else {
                return false;
            };
            self.0.push(Taken { choice, left });
            from = 0;
            left -= choices[choice].adds;
        }
        true
    }
}
