//! Truths of which at most one holds, or exactly one.

use crate::model::{IntSet, VarId};
use crate::search::analyse::{Problem, Rule};
use rustc_hash::FxHashSet;

pub struct Group {
    pub truths: Vec<VarId>,
    pub needs_one: bool,
}

pub fn is_truth(domain: &IntSet) -> bool {
    domain.min() >= 0 && domain.max() <= 1
}

impl Group {
    pub fn of(problem: &Problem, rule: &Rule) -> Option<Group> {
        let Rule::Linear { parts, low, high: 1 } = rule else { return None };
        let truth = |(factor, term): &(i128, _)| {
            let variable = problem.model.terms.as_variable(*term)?;
            (*factor == 1 && is_truth(&problem.domains[variable])).then_some(variable)
        };
        Some(Group { truths: parts.iter().map(truth).collect::<Option<_>>()?, needs_one: *low == 1 })
    }
}

/// The truths that occur only in groups, at least one of which is an exactly-one group. They need no lane of their own.
pub fn mere_members(problem: &Problem) -> FxHashSet<VarId> {
    let groups = problem.rules.iter().filter_map(|rule| Group::of(problem, rule));
    let mut members: FxHashSet<VarId> = groups.filter(|group| group.needs_one).flat_map(|group| group.truths).collect();
    for rule in &problem.rules {
        if !members.is_empty() && Group::of(problem, rule).is_none() {
            for variable in &problem.scope(rule) {
                members.remove(variable);
            }
        }
    }
    members
}
