//! Independent parts, whose counts multiply and whose least costs add up.

use super::union_find::UnionFind;
use super::{LinearForm, Problem, Rule, named_value};
use crate::model::{Relation, TermId, VarId};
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

/// A problem, and the weighted terms that make up its cost.
type Costed = (Problem, Vec<(i128, TermId)>);

/// The independent parts, each with the parts of the cost that belong to it. Variables that neither a rule nor the cost
/// mentions are in none. `None` if a part of the cost has no variable.
pub fn costed_components(problem: &Problem, cost: &LinearForm) -> Option<Vec<Costed>> {
    // Each part of the cost stands in as a rule without limits, which ties its variables together.
    const NO_LIMIT: i128 = i128::MAX;
    let mut tied = problem.clone();
    tied.rules.iter_mut().for_each(|rule| drop_impossible_parts(problem, rule));
    for part in &cost.parts {
        problem.variables_of(&[*part]).next()?;
        tied.rules.push(Rule::Linear { parts: vec![*part], low: -NO_LIMIT, high: NO_LIMIT });
    }
    let with_cost = |mut part: Problem| {
        let is_stand_in =
            |rule: &mut Rule| matches!(rule, Rule::Linear { high: NO_LIMIT, low, .. } if *low == -NO_LIMIT);
        let only_part = |rule| if let Rule::Linear { parts, .. } = rule { parts.first().copied() } else { None };
        let cost = part.rules.extract_if(.., is_stand_in).filter_map(only_part).collect();
        (part, cost)
    };
    Some(components(&tied).0.into_iter().map(with_cost).collect())
}

/// Drops from a sum each `x == v` whose value is not in the domain, unless that would leave no variable.
fn drop_impossible_parts(problem: &Problem, rule: &mut Rule) {
    let Rule::Linear { parts, .. } = rule else { return };
    let is_impossible = |(_, term): &(i128, TermId)| {
        matches!(named_value(&problem.model.terms, *term),
            Some((variable, value, Relation::Equal)) if !problem.domains[variable].contains(value))
    };
    let kept = Vec::from_iter(parts.iter().filter(|part| !is_impossible(part)).copied());
    if problem.variables_of(&kept).next().is_some() {
        *parts = kept;
    }
}
