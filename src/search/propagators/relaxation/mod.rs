//! The linear relaxation, as a redundant propagator. It finds what the sums of a problem imply together, which no
//! single sum can, such as that a rota has more shifts than people to work them.
//!
//! The simplex method, in floats, only chooses a multiplier for each row. The rows are then combined in integers, and
//! the combination is propagated like any other sum, so a rounding error cannot cause a wrong inference.

mod factors;
mod pseudocosts;
mod rounding;
mod row;
mod simplex;
mod subtours;

pub use row::Row;
pub use subtours::Tour;

use crate::search::engine::{Fact, Int, Priority, Propagated, Propagator, Store, Trigger};
use pseudocosts::PseudocostBrancher;
use row::Combination;
use simplex::{Simplex, Verdict};

/// A pivot reads a vector with an entry for each row, so more rows than this would make it too slow to be of use.
const MOST_ROWS_IN_USE: usize = 20_000;
/// Only the most violated rows are added: this many, or half as many as are in use. Satisfying them often satisfies the
/// others, which then never enlarge the basis.
const ROWS_ADDED_AT_ONCE: usize = 100;
/// A purge drops the rows that are not tight. It reads the whole matrix, so it waits until their number has grown by a
/// quarter plus this many.
const ROWS_BETWEEN_PURGES: usize = 20;
/// Subtour rows are never forgotten, so this bounds their memory.
const MOST_SUBTOUR_PARTS: usize = 2_000_000;
/// Each cut slows every later pivot, so there are only so many for each row of the problem, and none deep in the tree.
const CUTS_FOR_EACH_ROW: usize = 2;
const DEEPEST_CUT: usize = 6;
/// A scaled row that is violated by less counts as satisfied. This is above the simplex method's tolerance, so that
/// adding a violated row always moves the solution.
const LEAST_EXCESS: f64 = 1e-6;
/// The perturbation of the costs: roughly the most that it may change the objective in all, in units of cost, and the
/// most that it may change one scaled cost.
const TOTAL_NOISE: f64 = 0.05;
const MOST_NOISE: f64 = 1e-6;
/// The most that one run of the propagator may do, in the simplex method's steps, of which `STEPS_IN_A_UNIT` make a
/// unit of work. A run reads every column, so it may take longer if there are many.
const LONGEST_RUN: usize = 1_000_000;
const RUN_FOR_A_COLUMN: usize = 100;
const STEPS_IN_A_UNIT: usize = 8;
/// An unfinished run queues the propagator again. After this many in a row, the search goes on without waiting for the
/// LP to be solved.
const MOST_UNFINISHED_RUNS: usize = 2000;

/// Identifies the LP solution and the upper bound on the cost. While both stay the same, combining the rows again would
/// infer nothing new.
#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    moves: u64,
    highest_cost: i64,
}

pub struct Relaxation {
    columns: Vec<Int>,
    /// The rows that are not in the LP. One moves to `in_use` only when the LP solution violates it.
    waiting: Vec<Row>,
    in_use: Vec<Row>,
    rows_before_a_purge: usize,
    tours: Vec<Tour>,
    subtour_parts: usize,
    cuts_left: usize,
    /// The row that gives the last column, the cost, in terms of the others. Its scale is that of the simplex costs.
    objective: Option<Row>,
    simplex: Simplex,
    brancher: PseudocostBrancher,
    combined_at: Option<Stamp>,
    unfinished_runs: usize,
    /// How many columns were open at the root when the fixed ones were last taken out of the rows.
    open_columns: usize,
}

impl Relaxation {
    /// `objective` is `cost - sum = constant`, with the cost as the last column and its last part.
    pub fn new(columns: Vec<Int>, rows: Vec<Row>, tours: Vec<Tour>, objective: Option<Row>, store: &Store) -> Self {
        let mut costs = vec![0.0; columns.len()];
        if let Some(row) = &objective {
            for (column, factor) in &row.parts[..row.parts.len() - 1] {
                costs[*column] = -*factor as f64 / row.scale;
            }
        }
        // Tied costs make the dual simplex method stall, so each cost is perturbed a little: in all, by far less than
        // one unit of cost.
        let noise = match &objective {
            Some(objective) => (TOTAL_NOISE / objective.scale / columns.len() as f64).min(MOST_NOISE),
            None => 1.0,
        };
        for (place, (cost, int)) in costs.iter_mut().zip(&columns).enumerate() {
            let size = (store.high(*int) - store.low(*int)).max(store.low(*int).abs()).max(1) as f64;
            *cost += noise * (0.5 + (place as f64 * std::f64::consts::SQRT_2).fract()) / size;
        }
        Relaxation {
            open_columns: columns.len(),
            columns,
            cuts_left: CUTS_FOR_EACH_ROW * rows.len(),
            waiting: rows,
            in_use: Vec::new(),
            rows_before_a_purge: ROWS_BETWEEN_PURGES,
            tours,
            subtour_parts: 0,
            objective,
            brancher: PseudocostBrancher::new(&costs),
            simplex: Simplex::new(costs),
            combined_at: None,
            unfinished_runs: 0,
        }
    }

    fn highest_cost(&self, store: &Store) -> i64 {
        match self.columns.last() {
            Some(cost) if self.objective.is_some() => store.high(*cost),
            _ => 0,
        }
    }

    fn solve(&mut self, store: &Store) -> Verdict {
        for (column, int) in self.columns.iter().enumerate() {
            self.simplex.bound(column, (store.low(*int) as f64, store.high(*int) as f64));
        }
        for (row, variable) in self.in_use.iter().zip(self.columns.len()..) {
            self.simplex.bound(variable, scaled(row.present_bounds(store), row.scale));
        }
        let highest_cost = self.highest_cost(store);
        // Half a unit over, so that the noise cannot cut off a cost that is allowed.
        let cutoff = match &self.objective {
            Some(row) => ((highest_cost - row.bounds.0) as f64 + 0.5) / row.scale,
            None => f64::INFINITY,
        };
        loop {
            let verdict = self.simplex.solve(cutoff, LONGEST_RUN.max(RUN_FOR_A_COLUMN * self.columns.len()));
            let is_settled = self.combined_at == Some(Stamp { moves: self.simplex.moves, highest_cost })
                && self.waiting.iter().all(|row| row.guard == Fact::TRUE);
            if !matches!(verdict, Verdict::Optimal)
                || is_settled
                || self.simplex.objective() > cutoff
                || !self.add_broken_rows(store)
            {
                return verdict;
            }
        }
    }

    /// Adds the most violated rows to the LP, and says whether it added any. If no waiting row is violated, it
    /// separates subtour rows, and failing those, rounding cuts.
    fn add_broken_rows(&mut self, store: &Store) -> bool {
        let excess = |row: &Row| {
            let sum: f64 = row.parts.iter().map(|(column, factor)| *factor as f64 * self.simplex.value(*column)).sum();
            let excess = (row.bounds.0 as f64 - sum).max(sum - row.bounds.1 as f64);
            (excess > 0.0 && store.holds(row.guard)).then(|| excess / row.scale).filter(|excess| *excess > LEAST_EXCESS)
        };
        let mut broken: Vec<(f64, usize)> =
            self.waiting.iter().enumerate().filter_map(|(place, row)| Some((excess(row)?, place))).collect();
        let mut work = self.waiting.iter().map(|row| 2 * row.parts.len()).sum::<usize>();
        for tour in self.tours.iter().filter(|tour| store.holds(tour.guard)) {
            if broken.is_empty() && self.subtour_parts < MOST_SUBTOUR_PARTS {
                work += 2 * tour.nodes.pow(3);
                for row in tour.broken_rows(|column| self.simplex.value(column)) {
                    let Some(excess) = excess(&row) else { continue };
                    self.subtour_parts += row.parts.len();
                    broken.push((excess, self.waiting.len()));
                    self.waiting.push(row);
                }
            }
        }
        if broken.is_empty() && self.objective.is_some() && store.level() <= DEEPEST_CUT {
            let column = |column: usize| {
                let (low, high) = store.root_bounds(self.columns[column]);
                rounding::Column { low, high, value: self.simplex.value(column) }
            };
            let cuts = self.in_use.iter().filter(|row| !row.is_cut).filter_map(|row| {
                work += if row.scale > 1.0 { 100 * row.parts.len() } else { 1 };
                rounding::cut_of(row, column)
            });
            for cut in cuts.take(self.cuts_left) {
                let Some(excess) = excess(&cut) else { continue };
                self.cuts_left -= 1;
                broken.push((excess, self.waiting.len()));
                self.waiting.push(Row { is_cut: true, ..cut });
            }
        }
        self.simplex.work += work;
        if !broken.is_empty() && self.in_use.len() >= self.rows_before_a_purge {
            self.purge();
        }
        broken.sort_by(|a, b| b.0.total_cmp(&a.0));
        broken.truncate(ROWS_ADDED_AT_ONCE.max(self.in_use.len() / 2).min(MOST_ROWS_IN_USE - self.in_use.len()));
        broken.sort_by_key(|(_, place)| std::cmp::Reverse(*place));
        for (_, place) in &broken {
            let row = self.waiting.swap_remove(*place);
            let scale = row.scale;
            self.simplex.add_row(
                row.parts.iter().map(|(column, factor)| (*column, *factor as f64 / scale)).collect(),
                scaled(row.bounds, scale),
            );
            self.in_use.push(row);
        }
        !broken.is_empty()
    }

    /// A good solution lets reduced costs fix most columns for good. Each time that a quarter of the rest have been
    /// fixed, they are taken out of the rows, so that a pivot no longer reads them.
    fn drop_fixed_columns(&mut self, store: &Store) {
        let fixed = |int: &Int| Some(store.root_bounds(*int)).filter(|(low, high)| low == high).map(|(low, _)| low);
        let open = self.columns.iter().filter(|int| fixed(int).is_none()).count();
        let is_modest = |row: &Row| row.size < (Row::LARGEST / 4) as f64;
        if 4 * open >= 3 * self.open_columns || !self.in_use.iter().chain(&self.waiting).all(is_modest) {
            return;
        }
        self.open_columns = open;
        let resting = |(column, int)| fixed(int).filter(|value| self.simplex.rests_at(column, *value as f64));
        let values = Vec::from_iter(self.columns.iter().enumerate().map(resting));
        self.simplex.drop_columns(|column| values[column].is_some());
        self.in_use.iter_mut().chain(&mut self.waiting).for_each(|row| row.substitute(&values));
        // The smaller problem has stronger cuts, so those out of use make room for them.
        self.cuts_left += self.waiting.extract_if(.., |row| row.is_cut).count();
    }

    fn purge(&mut self) {
        let mut stays = self.simplex.drop_slack_rows().into_iter();
        self.waiting.extend(self.in_use.extract_if(.., |_| stays.next() == Some(false)));
        self.rows_before_a_purge = (self.in_use.len() * 5 / 4 + ROWS_BETWEEN_PURGES).min(MOST_ROWS_IN_USE);
    }

    fn enforce(&mut self, multipliers: Vec<f64>, with_objective: bool, store: &mut Store) -> Propagated {
        let mut rows = Vec::new();
        for (multiplier, row) in multipliers.into_iter().zip(&self.in_use) {
            if multiplier != 0.0 {
                rows.push((multiplier / row.scale, row));
            }
        }
        if with_objective && let Some(row) = &self.objective {
            rows.push((1.0 / row.scale, row));
        }
        self.simplex.work += 4 * rows.iter().map(|(_, row)| row.parts.len()).sum::<usize>() + 20 * self.columns.len();
        Combination::of(&rows, self.columns.len(), store).enforce(&self.columns, store)
    }
}

fn scaled((low, high): (i64, i64), scale: f64) -> (f64, f64) {
    (low as f64 / scale, high as f64 / scale)
}

impl Propagator for Relaxation {
    fn triggers(&self) -> Vec<Trigger> {
        let guards = self.waiting.iter().map(|row| row.guard).chain(self.tours.iter().map(|tour| tour.guard));
        self.columns.iter().flat_map(|int| Trigger::bounds(*int)).chain(guards.map(Trigger::holds)).collect()
    }

    fn cost(&self) -> usize {
        100
    }

    fn priority(&self) -> Priority {
        Priority::Costly
    }

    fn propagate(&mut self, store: &mut Store) -> Propagated {
        if self.brancher.is_diving(store) {
            return Ok(());
        }
        store.extra_work += self.columns.len() / 2;
        self.drop_fixed_columns(store);
        let verdict = self.solve(store);
        let is_unfinished = matches!(verdict, Verdict::Unfinished);
        self.unfinished_runs = if is_unfinished { self.unfinished_runs + 1 } else { 0 };
        let stamp = Stamp { moves: self.simplex.moves, highest_cost: self.highest_cost(store) };
        let outcome = match verdict {
            Verdict::Unfinished => Ok(()),
            Verdict::Infeasible(multipliers) => self.enforce(multipliers, false, store),
            _ if self.objective.is_none() || self.combined_at == Some(stamp) => Ok(()),
            _ => self.enforce(self.simplex.duals(), true, store),
        };
        if !is_unfinished {
            self.brancher.learn(self.simplex.objective());
        }
        self.combined_at = if outcome.is_ok() && !is_unfinished { Some(stamp) } else { None };
        store.extra_work += std::mem::take(&mut self.simplex.work) / STEPS_IN_A_UNIT;
        store.runs_again = is_unfinished && self.unfinished_runs < MOST_UNFINISHED_RUNS;
        outcome
    }

    fn suggest_decision(&mut self, store: &Store) -> Option<Fact> {
        let decided = &self.columns[..self.columns.len() - usize::from(self.objective.is_some())];
        self.brancher.decision(decided, |column| self.simplex.value(column), self.simplex.objective(), store)
    }
}
