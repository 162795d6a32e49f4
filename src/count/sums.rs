//! Problems that are nothing but sums. Each of two halves lists the totals that it can reach, once each, and the two
//! lists are matched. With small weights that is the subset-sum table, and with large ones it is meeting in the
//! middle (Horowitz and Sahni, 1974).

use super::TooWide;
use super::tally::Tally;
use crate::analyse::{Form, Problem, Rule};
use crate::budget::{Budget, Step};
use crate::model::{Cone, VarId};
use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::ops::Range;

const MOST_VALUES: u64 = 1_000_000;
/// Totals in the newest list of a half, and in all the lists that are kept for listing. About 1 GB together.
const LONGEST_LIST: usize = 17_000_000;
const MOST_KEPT: usize = 60_000_000;

/// A variable, with what each of its values adds. The least adds 0.
struct Item {
    variable: VarId,
    choices: Vec<(i64, i64)>,
    most: i64,
}

struct Half {
    items: Vec<Item>,
    /// The totals of all its items, rising, and in how many ways each is reached.
    totals: Vec<(i64, Tally)>,
    /// The totals before each item, if solutions are to be listed.
    earlier: Vec<Vec<i64>>,
    /// The solution being listed: a choice for each item from the last, and the total that was left before it.
    path: Vec<(usize, i64)>,
    most: i64,
}

pub struct Sums {
    waiting: VecDeque<Item>,
    halves: [Half; 2],
    low: i64,
    high: i64,
    /// What all the items can add.
    most: i64,
    lists: bool,
    /// The next total of the first half to match, and the totals of the second that are left for the one before it.
    cursor: (usize, Range<usize>),
    pub states: u64,
}

impl Sums {
    /// `None` unless every rule is a sum of terms over one variable each, and is an equation or stands alone.
    pub fn new(problem: &Problem, lists: bool) -> Option<Sums> {
        let sizes = problem.variables.iter().map(|variable| problem.domains[*variable].size());
        let sum =
            |rule| if let &Rule::Linear { ref parts, low, high } = rule { Some((parts, low, high)) } else { None };
        let rules: Vec<_> = problem.rules.iter().map(sum).collect::<Option<_>>()?;
        let can_merge = rules.len() == 1 || rules.iter().all(|(_, low, high)| low == high);
        if problem.has_hidden() || sizes.fold(0, u64::saturating_add) > MOST_VALUES || !can_merge {
            return None;
        }
        let zeros =
            |variable: &VarId| (*variable, problem.domains[*variable].values().map(|value| (0, value)).collect());
        let mut adds: FxHashMap<VarId, Vec<(i128, i64)>> = problem.variables.iter().map(zeros).collect();
        let (mut low, mut high, mut scale, mut scratch) = (0i128, 0i128, 1i128, Vec::new());
        // Each sum is one digit of a single one, in a base so large that no carry can make up for a miss.
        for (parts, least, greatest) in rules {
            let reach = Form::reach(parts, &problem.model.terms)?;
            for (factor, term) in parts {
                let cone = Cone::of(&problem.model.terms, *term);
                let [variable] = *cone.variables else { return None };
                for (add, value) in adds.get_mut(&variable)? {
                    *add = add.checked_add(
                        (factor * cone.value(&problem.model.terms, &mut scratch, |_| *value)).checked_mul(scale)?,
                    )?;
                }
            }
            (low, high) =
                (low.checked_add(least.checked_mul(scale)?)?, high.checked_add(greatest.checked_mul(scale)?)?);
            scale = scale.checked_mul(reach.1 - reach.0 + 1)?;
        }
        let (mut waiting, mut most) = (VecDeque::new(), 0i64);
        for &variable in &problem.variables {
            let least = adds[&variable].iter().map(|(add, _)| *add).min().unwrap_or(0);
            let choices: Vec<_> = adds[&variable]
                .iter()
                .map(|(add, value)| Some((i64::try_from(add - least).ok()?, *value)))
                .collect::<Option<_>>()?;
            let item = Item { variable, most: choices.iter().map(|(add, _)| *add).max().unwrap_or(0), choices };
            (low, high, most) = (low.checked_sub(least)?, high.checked_sub(least)?, most.checked_add(item.most)?);
            waiting.push_back(item);
        }
        let half = || Half {
            items: Vec::new(),
            totals: vec![(0, Tally::Small(1))],
            earlier: Vec::new(),
            path: Vec::new(),
            most: 0,
        };
        let (low, high) = (i64::try_from(low.max(0)).ok()?, high.clamp(-1, most.into()) as i64);
        Some(Sums { waiting, halves: [half(), half()], low, high, most, lists, cursor: (0, 0..0), states: 0 })
    }

    /// Adds items to the shorter half until none is left. Says whether it got that far.
    fn build(&mut self, budget: &mut Budget) -> Result<bool, TooWide> {
        while !budget.is_spent() {
            let Some(item) = self.waiting.pop_front() else { return Ok(true) };
            let kept: usize = self.halves.iter().flat_map(|half| &half.earlier).map(Vec::len).sum();
            let half =
                self.halves.iter_mut().min_by_key(|half| (half.totals.len(), half.items.len())).expect("there are two");
            let size = half.totals.len()
                * half.totals.get(half.totals.len() / 2).map_or(1, |(_, tally)| tally.weight())
                * item.choices.len();
            if size > LONGEST_LIST || kept > MOST_KEPT {
                return Err(TooWide);
            }
            half.most += item.most;
            let useful = self.low - (self.most - half.most)..=self.high;
            let shifted = item
                .choices
                .iter()
                .flat_map(|(add, _)| half.totals.iter().map(move |(total, tally)| (total + add, tally)));
            let mut totals: Vec<_> = shifted
                .filter(|(total, _)| useful.contains(total))
                .map(|(total, tally)| (total, tally.clone()))
                .collect();
            // The stable sort merges the runs that it finds.
            totals.sort_by_key(|(total, _)| *total);
            totals.dedup_by(|next, kept| {
                next.0 == kept.0 && {
                    kept.1.add(&next.1);
                    true
                }
            });
            let before = std::mem::replace(&mut half.totals, totals);
            half.earlier.extend(self.lists.then(|| before.into_iter().map(|(total, _)| total).collect()));
            half.items.push(item);
            self.states += size as u64;
            budget.spend(size + half.earlier.len() / 8 + 10);
        }
        Ok(false)
    }

    /// The places of the second half's totals that complete `total`.
    fn matches(&self, total: i64) -> Range<usize> {
        let others = &self.halves[1].totals;
        let start = others.partition_point(|(other, _)| total + other < self.low);
        start..others.partition_point(|(other, _)| total + other <= self.high).max(start)
    }

    /// The count, or `None` if the budget ran out first.
    pub fn count(&mut self, budget: &mut Budget) -> Result<Option<BigUint>, TooWide> {
        if !self.build(budget)? {
            return Ok(None);
        }
        // As the first total falls, a window slides up the second list.
        let others = &self.halves[1].totals;
        let (mut count, mut window, mut start, mut end) = (BigUint::ZERO, BigUint::ZERO, 0, 0);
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

    pub fn next(&mut self, budget: &mut Budget, assignment: &mut [i64]) -> Result<Step, TooWide> {
        if !self.build(budget)? {
            return Ok(Step::Paused);
        }
        budget.spend(8 * assignment.len());
        if !self.halves[1].advance() {
            if self.halves[0].advance() {
                self.halves[1].begin(self.cursor.1.start - 1);
            } else {
                while self.cursor.1.is_empty() {
                    let Some((total, _)) = self.halves[0].totals.get(self.cursor.0) else { return Ok(Step::Exhausted) };
                    self.cursor = (self.cursor.0 + 1, self.matches(*total));
                }
                self.cursor.1.start += 1;
                self.halves[0].begin(self.cursor.0 - 1);
                self.halves[1].begin(self.cursor.1.start - 1);
            }
        }
        for half in &self.halves {
            half.items
                .iter()
                .rev()
                .zip(&half.path)
                .for_each(|(item, (choice, _))| assignment[item.variable] = item.choices[*choice].1);
        }
        Ok(Step::Solution)
    }
}

impl Half {
    /// Takes the first way to reach the total at `place`.
    fn begin(&mut self, place: usize) {
        self.path.clear();
        self.complete(0, self.totals[place].0);
    }

    /// Moves to the next way to reach the same total, if there is one.
    fn advance(&mut self) -> bool {
        while let Some((choice, left)) = self.path.pop() {
            if self.complete(choice + 1, left) {
                return true;
            }
        }
        false
    }

    /// Extends the path to all the items, with a first choice of at least `from`. Only that one can fail.
    fn complete(&mut self, mut from: usize, mut left: i64) -> bool {
        for depth in (0..self.items.len() - self.path.len()).rev() {
            let choices = &self.items[depth].choices;
            let is_reachable = |choice: &usize| self.earlier[depth].binary_search(&(left - choices[*choice].0)).is_ok();
            let Some(choice) = (from..choices.len()).find(is_reachable) else { return false };
            self.path.push((choice, left));
            (from, left) = (0, left - choices[choice].0);
        }
        true
    }
}
