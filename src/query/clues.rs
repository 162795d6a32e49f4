//! The clues that a puzzle gives outright: values that a single instance over a single variable fixes.

use crate::model::{Cone, Model};

/// A variable with more values is not tested.
const MOST_VALUES: usize = 10_000;

/// For each variable, the value that such a clue gives it, if any.
pub fn handed_out(model: &Model) -> Vec<Option<i64>> {
    let mut given = vec![None; model.variable_count()];
    let mut scratch = Vec::new();
    for instance in &model.instances {
        let cone = Cone::of(&model.terms, instance.term);
        if let [variable] = *cone.variables
            && let domain = &model.array_of(variable).domain
            && domain.size() <= MOST_VALUES
        {
            let mut allowed = domain.values().filter(|value| cone.value(&model.terms, &mut scratch, |_| *value) == 1);
            given[variable] = given[variable].or(allowed.next().filter(|_| allowed.next().is_none()));
        }
    }
    given
}
