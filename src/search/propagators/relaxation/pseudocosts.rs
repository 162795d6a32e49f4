//! Pseudocost branching (Bénichou and others, 1971). Of the columns that are fractional in the LP solution, it rounds
//! up the one that is expected to raise the objective most, judging by earlier branches on that column. The sooner the
//! bound rises, the sooner the node is pruned.
//!
//! That rule leads away from good solutions. So some descents are *fractional dives* instead, which round up the column
//! that is nearest to its ceiling.

use crate::search::engine::{Fact, Int, Store};

/// A value this near an integer counts as integral.
const INTEGRALITY_TOLERANCE: f64 = 1e-5;
/// A branch that moves its column by less counts as moving it this far, so that dividing by the distance does not swamp
/// the other samples.
const LEAST_DISTANCE: f64 = 0.05;
/// The initial mean rise over all columns. It is above 0, so that columns are ranked by how fractional they are until
/// some branch has raised the objective.
const FIRST_USUAL_RISE: f64 = 1e-6;

/// The first descent from the root is a fractional dive, and then one in this many.
const DESCENTS_FOR_A_DIVE: u64 = 4;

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
    /// One for each column. Its `rise` starts at the magnitude of the column's cost.
    pseudocosts: Vec<Pseudocost>,
    overall: Pseudocost,
    /// The last branch, until `learn` is told the objective that it led to.
    pending: Option<Branch>,
    /// The decisions that lead on to an integral LP solution, the next one last. They hold from `dive_level` down.
    dive: Vec<Fact>,
    dive_level: usize,
    /// The least level at which `decision` has been called, and how often it has been called there.
    root: usize,
    descents: u64,
}

impl PseudocostBrancher {
    pub fn new(costs: &[f64]) -> PseudocostBrancher {
        PseudocostBrancher {
            pseudocosts: costs.iter().map(|cost| Pseudocost { rise: cost.abs(), branches: 0.0 }).collect(),
            overall: Pseudocost { rise: FIRST_USUAL_RISE, branches: 1.0 },
            pending: None,
            dive: Vec::new(),
            dive_level: 0,
            root: usize::MAX,
            descents: 0,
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

    /// Rounds up the most promising fractional column. If none is fractional, bounds the open columns one by one at
    /// their values in the LP solution.
    pub fn decision(
        &mut self,
        columns: &[Int],
        value: impl Fn(usize) -> f64,
        objective: f64,
        store: &Store,
    ) -> Option<Fact> {
        if let Some(fact) = self.is_diving(store).then(|| self.dive_on(store)).flatten() {
            return Some(fact);
        }
        self.dive.clear();
        self.root = self.root.min(store.level());
        self.descents += u64::from(store.level() == self.root);
        let is_fractional_dive = self.descents % DESCENTS_FOR_A_DIVE == 1;
        let open = (0..columns.len()).filter(|column| store.fixed(columns[*column]).is_none());
        let within = |column: usize| {
            value(column).max(store.low(columns[column]) as f64).min(store.high(columns[column]) as f64)
        };
        let fraction = |column: usize| (within(column) - within(column).round()).abs();
        let usual = self.overall.rise / self.overall.branches;
        let promise = |column: usize| {
            if is_fractional_dive {
                return within(column) - within(column).floor();
            }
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
        let whole = open.map(|column| (columns[column], within(column).round() as i64));
        self.dive = whole.clone().rev().map(|(int, value)| int.at_most(value)).collect();
        self.dive.extend(whole.rev().map(|(int, value)| int.at_least(value)));
        self.dive_on(store)
    }

    /// Whether the search is still following an integral LP solution, which need not be solved for again meanwhile.
    pub fn is_diving(&mut self, store: &Store) -> bool {
        if store.level() < self.dive_level || self.dive.last().is_some_and(|fact| store.fails(*fact)) {
            self.dive.clear();
        }
        !self.dive.is_empty()
    }

    fn dive_on(&mut self, store: &Store) -> Option<Fact> {
        while self.dive.pop_if(|fact| store.holds(*fact)).is_some() {}
        self.dive_level = store.level() + 1;
        self.dive.pop_if(|fact| !store.fails(*fact))
    }
}
