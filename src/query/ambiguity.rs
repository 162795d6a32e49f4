//! Where a puzzle's other solutions differ from the one that is meant, and which variables lie near such a place.

use super::Settings;
use super::selectors::Allowance;
use crate::base::budget::Budget;
use crate::model::{Model, VarId};
use crate::search::analyse::Problem;
use crate::search::engine::{Fact, Strategy};
use crate::search::lower::Lowering;
use std::sync::Arc;

/// The work allowed for each visible variable. The variables that are not settled when it runs out count as open.
const WORK_ON_A_VARIABLE: u64 = 5_000;

/// How far a puzzle is from having one solution.
pub struct Doubt {
    /// The visible variables that some solution gives another value, or for which that is hard to tell.
    pub open: Vec<VarId>,
    /// The number of values that propagation leaves. Of two puzzles that are equally open, the tighter is nearer.
    pub slack: u64,
}

/// `None` if `solution` does not solve the model, or if more than `most` variables are open.
pub fn doubt(model: &Arc<Model>, solution: &[i64], most: usize, settings: &Settings) -> Option<Doubt> {
    let problem = Problem::new(model.clone(), &settings.tuning);
    let visible = problem.visible();
    if problem.is_contradictory || visible.iter().any(|it| !problem.domains[*it].contains(solution[*it].into())) {
        return None;
    }
    let mut lowering = Lowering::new(&problem, None, settings.tuning);
    lowering.engine.pin(Strategy::Activity);
    let mut agreed = Vec::from_iter(visible.iter().map(|it| (*it, lowering.has_value(*it, solution[*it]))));
    lowering.engine.probe(&[], &mut { Budget::UNLIMITED });
    let slack = visible.iter().map(|variable| lowering.possible_count(*variable)).sum();
    let same: Vec<Fact> = agreed.iter().map(|(_, agrees)| *agrees).collect();
    agreed.retain(|(_, agrees)| !lowering.engine.store.holds(*agrees));
    let mut allowance = Allowance { stop: &settings.stop, budget: Budget::UNLIMITED };
    allowance.solve(&mut lowering.engine, &same)?.then_some(())?;
    allowance.budget = Budget::new(WORK_ON_A_VARIABLE * visible.len().max(100) as u64);
    let mut open = Vec::new();
    while open.len() <= most {
        lowering.engine.add_clause(agreed.iter().map(|(_, agrees)| !*agrees));
        // A solution that differs in many places leaves fewer to look for.
        agreed.iter().for_each(|(_, agrees)| lowering.engine.prefer(!*agrees));
        let verdict = allowance.solve(&mut lowering.engine, &[]);
        if verdict == Some(false) || agreed.is_empty() {
            return Some(Doubt { open, slack });
        }
        let differing = agreed.extract_if(.., |(_, agrees)| verdict.is_none() || lowering.engine.store.fails(*agrees));
        open.extend(differing.map(|(variable, _)| variable));
    }
    None
}

/// The row and the column of a variable, from 0, and its grid's height and width. An array with one axis is one row.
pub fn place_of(model: &Model, variable: VarId) -> ([usize; 2], [usize; 2]) {
    let array = model.array_of(variable);
    let width = array.axes.last().map_or(1, |(_, length)| *length);
    let offset = variable - array.variables.start;
    ([offset / width, offset % width], [array.variables.len() / width, width])
}
