//! The dynamic programmes as a `Searcher`.

use super::knapsack::Knapsack;
use super::sums::Sums;
use super::sweep::Sweep;
use crate::base::budget::{Budget, Statistics, Step};
use crate::model::{Cone, Cube, TermId};
use crate::search::analyse::{Problem, Rule};
use crate::search::searchers::{FULL_SHARE, GaveUp, Searched, Searcher};
use num_bigint::BigUint;
use std::sync::Arc;

/// A wide sweep whose table has passed this many states is unlikely to finish.
const LARGE_TABLE: usize = 20_000;

/// Counts with a subset-sum table where the problem is sums alone, and otherwise with a sweep. The table is built
/// afresh for each cube.
pub struct Tabled {
    problem: Arc<Problem>,
    lists: bool,
    table: Table,
}

enum Table {
    Sums(Sums),
    Sweep(Sweep),
    Empty,
    Unsuitable,
}

impl Tabled {
    /// With `lists`, it can also find the solutions; otherwise it may only be asked to count.
    pub fn new(problem: &Arc<Problem>, lists: bool) -> Self {
        Tabled { problem: problem.clone(), lists, table: Table::Empty }
    }

    /// Whether a rule is an equation over terms of one variable each. Any number of such rules merge into one
    /// `Knapsack`, whose solutions can be listed.
    pub fn lists_rule(problem: &Problem, rule: &Rule) -> bool {
        let is_unary = |(_, term): &(i128, TermId)| Cone::is_narrow(&problem.model.terms, [*term].into_iter(), 1);
        matches!(rule, Rule::Linear { parts, low, high } if low == high && parts.iter().all(is_unary))
    }

    pub fn can_list(problem: &Problem) -> bool {
        Knapsack::of(problem).is_some()
    }
}

impl Searcher for Tabled {
    fn name(&self) -> &'static str {
        if matches!(self.table, Table::Sums(_)) { "table of sums" } else { "sweep" }
    }

    fn start(&mut self, cube: &Cube) {
        let problem = self.problem.within(cube);
        self.table = if problem.is_contradictory {
            Table::Empty
        } else if let Some(knapsack) = Knapsack::of(&problem) {
            Table::Sums(Sums::new(knapsack, self.lists))
        } else {
            Sweep::new(&problem).map_or(Table::Unsuitable, Table::Sweep)
        };
    }

    fn next(&mut self, budget: &mut Budget, assignment: &mut [i64]) -> Searched {
        match &mut self.table {
            Table::Sums(sums) => sums.next(budget, assignment),
            Table::Empty => Ok(Step::Exhausted),
            Table::Sweep(_) | Table::Unsuitable => Err(GaveUp),
        }
    }

    fn count(&mut self, budget: &mut Budget, _scratch: &mut [i64], found: &mut BigUint) -> Searched {
        let count = match &mut self.table {
            Table::Sums(sums) => sums.count(budget)?,
            Table::Sweep(sweep) => sweep.run(budget)?,
            Table::Empty => Some(BigUint::ZERO),
            Table::Unsuitable => return Err(GaveUp),
        };
        let Some(count) = count else { return Ok(Step::Paused) };
        *found += count;
        Ok(Step::Exhausted)
    }

    fn walks(&self) -> bool {
        false
    }

    fn share(&self) -> u64 {
        match &self.table {
            Table::Sweep(sweep) if !sweep.is_narrow() && sweep.table_size() > LARGE_TABLE => FULL_SHARE / 32,
            Table::Sweep(sweep) if !sweep.is_narrow() => FULL_SHARE / 8,
            Table::Empty => FULL_SHARE / 8,
            _ => 8 * FULL_SHARE,
        }
    }

    fn statistics(&self) -> Statistics {
        let nodes = match &self.table {
            Table::Sums(sums) => sums.states(),
            Table::Sweep(sweep) => sweep.states,
            Table::Empty | Table::Unsuitable => 0,
        };
        Statistics { nodes, ..Statistics::default() }
    }
}
