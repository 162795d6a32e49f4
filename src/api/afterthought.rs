//! What a person is told unasked, if it is quick to find: how many solutions there are, or why there is none.

use crate::base::budget::Budget;
use crate::model::Model;
use crate::query::{self, Conflict, Mode, Report, Settings};
use std::sync::Arc;

/// A pause that nobody notices. A conflict is worth a longer one.
const WORK_ON_A_CENSUS: u64 = 5_000_000;
const WORK_ON_A_CONFLICT: u64 = 20_000_000;
/// For a larger model, even setting up would be noticed.
const MOST_TERMS: usize = 100_000;
/// So would the final checks and the arithmetic of a count over more variables.
const MOST_VARIABLES_COUNTED: usize = 2000;

/// A count of all solutions, finished or not.
pub fn census(model: &Arc<Model>, settings: &Settings) -> Option<Report> {
    if model.terms.count() > MOST_TERMS || model.variable_count() > MOST_VARIABLES_COUNTED {
        return None;
    }
    let settings = Settings { stop: settings.stop.clone(), most_work: Some(WORK_ON_A_CENSUS), ..Settings::default() };
    query::run(model, Mode::Count, &settings, &mut Vec::new()).ok()
}

/// The model has no solution.
pub fn conflict(model: &Arc<Model>, settings: &Settings) -> Option<Conflict> {
    if model.terms.count() > MOST_TERMS {
        return None;
    }
    let conflict = query::conflict(model, &Vec::new(), settings, Budget::new(WORK_ON_A_CONFLICT));
    conflict.is_minimal.then_some(conflict)
}
