//! Independent parts, whose counts multiply.

use super::Problem;
use super::union_find::UnionFind;
use crate::model::VarId;
use rustc_hash::FxHashMap;

/// The parts that have rules, smallest first, and the visible variables that no rule mentions.
pub fn components(problem: &Problem) -> (Vec<Problem>, Vec<VarId>) {
    let mut sets = UnionFind::new(problem.domains.len());
    let mut is_mentioned = vec![false; problem.domains.len()];
    let mut first_of_rule = Vec::new();
    for rule in &problem.rules {
        let scope = problem.scope(rule);
        for variable in &scope {
            is_mentioned[*variable] = true;
        }
        first_of_rule.push(scope[0]);
        sets.join(scope);
    }
    let mut parts = Vec::new();
    let mut places = FxHashMap::default();
    let mut free = Vec::new();
    for &variable in &problem.variables {
        if is_mentioned[variable] {
            let place = *places.entry(sets.root(variable)).or_insert(parts.len());
            parts.resize_with(parts.len().max(place + 1), || problem.emptied());
            parts[place].variables.push(variable);
        } else if problem.model.is_visible(variable) {
            free.push(variable);
        }
    }
    for (rule, first) in problem.rules.iter().zip(first_of_rule) {
        parts[places[&sets.root(first)]].rules.push(rule.clone());
    }
    parts.sort_by_cached_key(|part| part.variables.len());
    (parts, free)
}
