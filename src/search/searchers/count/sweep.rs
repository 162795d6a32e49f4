//! Counts by dynamic programming. The variables are assigned in turn, and partial assignments that leave the same
//! subproblem, and so have the same key, are merged. The transfer matrix of a tiling is one case of this.

use super::plan::{Difference, Plan, Stage, Taking, plan};
use super::tally::Tally;
use crate::base::budget::Budget;
use crate::search::analyse::Problem;
use crate::search::searchers::GaveUp;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

/// The largest table, in units of `Tally::weight`: about 400 MB.
const HEAVIEST_TABLE: usize = 3_500_000;
/// A key of at most this many bits bounds the size of the table, whatever the puzzle.
const WIDEST_NARROW_KEY: u32 = 26;

pub struct Sweep {
    plan: Plan,
    stage: usize,
    /// The keys before this stage that are still to be extended, and the keys after it.
    todo: Vec<(u128, Tally)>,
    next: FxHashMap<u128, Tally>,
    next_weight: usize,
    scratch: Vec<i128>,
    pub states: u64,
}

impl Sweep {
    pub fn new(problem: &Problem) -> Option<Sweep> {
        Some(Sweep {
            plan: plan(problem)?,
            stage: 0,
            todo: vec![(0, Tally::Small(1))],
            next: FxHashMap::default(),
            next_weight: 0,
            scratch: Vec::new(),
            states: 0,
        })
    }

    /// Whether the tables are sure to stay small.
    pub fn is_narrow(&self) -> bool {
        self.plan.width <= WIDEST_NARROW_KEY
    }

    pub fn table_size(&self) -> usize {
        self.todo.len() + self.next.len()
    }

    /// The count, or `None` if the budget ran out first.
    pub fn run(&mut self, budget: &mut Budget) -> Result<Option<BigUint>, GaveUp> {
        while let Some(stage) = self.plan.stages.get(self.stage) {
            let choices = self.plan.values[stage.variable].len();
            let work = choices * work_of_extending(stage);
            while let Some((key, tally)) = self.todo.pop() {
                for key in (0..choices).filter_map(|place| extend(&self.plan, stage, key, place, &mut self.scratch)) {
                    self.next.entry(key).and_modify(|total| total.add(&tally)).or_insert_with(|| {
                        self.next_weight += tally.weight();
                        tally.clone()
                    });
                }
                self.states += 1;
                budget.spend(work);
                if self.next_weight > HEAVIEST_TABLE {
                    return Err(GaveUp);
                }
                if budget.is_spent() {
                    return Ok(None);
                }
            }
            self.todo.extend(self.next.drain());
            self.stage += 1;
            self.next_weight = 0;
        }
        Ok(Some(self.todo.iter().map(|(_, tally)| tally.whole()).sum()))
    }
}

/// The counted work of one `extend` and its look-up in the table.
fn work_of_extending(stage: &Stage) -> usize {
    let checks = stage.differences.len() + stage.takings.len() + stage.additions.len();
    let terms = stage.additions.iter().flat_map(|addition| &addition.terms);
    let evaluations: usize = terms.map(|term| term.cone.work).sum();
    2 + checks / 4 + evaluations / 2
}

/// The key after the stage's variable takes the value at `place`, unless that breaks a rule.
#[inline]
fn extend(plan: &Plan, stage: &Stage, key: u128, place: usize, scratch: &mut Vec<i128>) -> Option<u128> {
    for Difference { earlier, clashes } in &stage.differences {
        if clashes[place] == Some(earlier.get(key) as usize) {
            return None;
        }
    }
    let mut next = key & stage.kept | stage.own.put(place as u128);
    for Taking { before, after, bits } in &stage.takings {
        let taken = before.get(key);
        if taken & bits[place] != 0 {
            return None;
        }
        next |= after.put(taken | bits[place]);
    }
    for addition in &stage.additions {
        let mut total = addition.before.get(key) + addition.table[place];
        for term in &addition.terms {
            let value = |variable| {
                let (local, field) = term.places[term.cone.variables.partition_point(|known| *known < variable)];
                plan.values[local][if local == stage.variable { place } else { field.get(key) as usize }]
            };
            total += term.factor * term.cone.value(&plan.model.terms, scratch, value);
        }
        if !addition.possible.contains(total) || addition.excluded == Some(total) {
            return None;
        }
        // Every safe total leaves the same problem, so one stands for them all.
        let merged = if addition.safe.contains(total) { addition.safe.low } else { total };
        next |= addition.after.put(merged);
    }
    Some(next)
}
