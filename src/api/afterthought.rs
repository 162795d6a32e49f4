//! Extra queries after a search, made only if they are quick: how many solutions there are, or why there is none.

use crate::base::budget::Budget;
use crate::model::Model;
use crate::query::{self, Conflict, Mode, Report, Settings};
use std::sync::Arc;

/// Work budgets that are too short for a user to notice. A conflict is more useful than a count, so it gets more.
const WORK_ON_A_CENSUS: u64 = 5_000_000;
const WORK_ON_A_CONFLICT: u64 = 20_000_000;
/// A model with more terms gets no extra query, because setting up a search would itself be a noticeable delay.
const MOST_TERMS: usize = 100_000;
/// A model with more variables is not counted, because the final checks and the arithmetic would be a noticeable delay.
const MOST_VARIABLES_COUNTED: usize = 2000;

/// Counts all solutions within the budget. The report may be of an unfinished count.
pub fn census(model: &Arc<Model>, settings: &Settings) -> Option<Report> {
    if model.terms.count() > MOST_TERMS || model.variable_count() > MOST_VARIABLES_COUNTED {
        return None;
    }
    let settings = Settings { stop: settings.stop.clone(), most_work: Some(WORK_ON_A_CENSUS), ..Settings::default() };
    query::run(model, Mode::Count, &settings, &mut Vec::new()).ok()
}

/// A minimal conflict of an unsatisfiable model, if one is found within the budget.
pub fn conflict(model: &Arc<Model>, settings: &Settings) -> Option<Conflict> {
    if model.terms.count() > MOST_TERMS {
        return None;
    }
    let conflict = query::conflict(model, &Vec::new(), settings, Budget::new(WORK_ON_A_CONFLICT));
    conflict.is_minimal.then_some(conflict)
}
