//! Pseudocost branching: on the relaxation's solution, by what earlier branches on each column cost (Bénichou and
//! others, 1971).

use crate::engine::{Fact, Int, Store};

/// A value this near a whole number is one, but for rounding.
const INTEGRALITY_TOLERANCE: f64 = 1e-5;
/// A shorter move counts as this long, so that dividing by it does not swamp the other branches.
const LEAST_DISTANCE: f64 = 0.05;
/// Above 0, so that fractions still rank the columns before any branch has cost anything.
const FIRST_USUAL_RISE: f64 = 1e-6;

/// How much the objective has risen for each unit that a column was moved, summed over some branches.
struct Pseudocost {
    rise: f64,
    branches: f64,
}

struct Branch {
    column: usize,
    distance: f64,
    objective_before: f64,
}

pub struct PseudocostBrancher {
    /// By column. Its own cost stands for the first rise.
    pseudocosts: Vec<Pseudocost>,
    overall: Pseudocost,
    /// The last branch, until its cost is known.
    pending: Option<Branch>,
}

impl PseudocostBrancher {
    pub fn new(costs: &[f64]) -> PseudocostBrancher {
        PseudocostBrancher {
            pseudocosts: costs.iter().map(|cost| Pseudocost { rise: cost.abs(), branches: 0.0 }).collect(),
            overall: Pseudocost { rise: FIRST_USUAL_RISE, branches: 1.0 },
            pending: None,
        }
    }

    pub fn learn(&mut self, objective: f64) {
        if let Some(branch) = self.pending.take() {
            let rise = (objective - branch.objective_before).max(0.0) / branch.distance.max(LEAST_DISTANCE);
            for pseudocost in [&mut self.pseudocosts[branch.column], &mut self.overall] {
                pseudocost.rise += rise;
                pseudocost.branches += 1.0;
            }
        }
    }

    /// Rounds a fraction, or if there is none, takes a step towards the solution.
    pub fn decision(
        &mut self,
        columns: &[Int],
        value: impl Fn(usize) -> f64,
        objective: f64,
        store: &Store,
    ) -> Option<Fact> {
        let open = (0..columns.len()).filter(|column| store.fixed(columns[*column]).is_none());
        let within = |column: usize| {
            value(column).max(store.low(columns[column]) as f64).min(store.high(columns[column]) as f64)
        };
        let fraction = |column: usize| (within(column) - within(column).round()).abs();
        let usual = self.overall.rise / self.overall.branches;
        let promise = |column: usize| {
            let own = &self.pseudocosts[column];
            fraction(column) * (own.rise + usual) / (own.branches + 1.0)
        };
        let fractional = open
            .clone()
            .filter(|column| fraction(*column) > INTEGRALITY_TOLERANCE)
            .map(|column| (promise(column), column));
        if let Some((_, column)) = fractional.max_by(|a, b| a.0.total_cmp(&b.0)) {
            let above = within(column).ceil();
            self.pending = Some(Branch { column, distance: above - within(column), objective_before: objective });
            return Some(columns[column].at_least(above as i64));
        }
        let mut whole = open.map(|column| (columns[column], within(column).round() as i64));
        if let Some((int, value)) = whole.clone().find(|(int, value)| *value > store.low(*int)) {
            return Some(int.at_least(value));
        }
        whole.next().map(|(int, value)| int.at_most(value))
    }
}
