//! Variables that an equation defines in terms of earlier ones, such as a total. A search can compute these instead of
//! choosing them.

use super::{Problem, Rule};
use crate::model::{IntSet, TermId, VarId};

/// `variable == constant + sum of factor * term`.
pub struct Definition {
    pub variable: VarId,
    pub parts: Vec<(i128, TermId)>,
    pub constant: i128,
}

/// For each variable, whether it must stay a choice: it has fewer than `fewest_values`, its domain has holes, or it is
/// tied to another as an alias.
pub fn never_computed(problem: &Problem, fewest_values: u64) -> Vec<bool> {
    let is_unfit = |domain: &IntSet| domain.size() < fewest_values || domain.step() > 1 || domain.runs().len() > 1;
    let mut is_choice = Vec::from_iter(problem.domains.iter().map(is_unfit));
    for (variable, alias) in problem.aliases.iter().enumerate().filter(|(variable, alias)| alias.root != *variable) {
        is_choice[variable] = true;
        is_choice[alias.root] = true;
    }
    is_choice
}

/// The definitions, in order of variable. A member of an `all_different` is never treated as defined: local search
/// keeps that rule true by swapping values, which it cannot do with a computed variable.
pub fn definitions(problem: &Problem) -> Vec<Definition> {
    let terms = &problem.model.terms;
    let mut newest: Vec<Option<VarId>> = Vec::with_capacity(terms.count());
    for term in terms.ids() {
        let mut variable = terms.as_variable(term);
        terms[term].each_operand(|operand| variable = variable.max(newest[operand.index()]));
        newest.push(variable);
    }
    let mut is_taken = never_computed(problem, 3);
    for rule in &problem.rules {
        if let Rule::Distinct(members) = rule {
            for (variable, _) in members {
                is_taken[*variable] = true;
            }
        }
    }
    let define = |rule: &Rule| {
        let Rule::Linear { parts, low, high } = rule else { return None };
        let &(sign, own) = parts.iter().max_by_key(|(_, term)| newest[term.index()])?;
        let variable = terms.as_variable(own).filter(|_| low == high && sign.abs() == 1)?;
        let others = || parts.iter().filter(|(_, term)| *term != own);
        let is_earlier = others().all(|(_, term)| newest[term.index()] < Some(variable));
        (is_earlier && !std::mem::replace(&mut is_taken[variable], true)).then(|| Definition {
            variable,
            parts: others().map(|(factor, term)| (-sign * factor, *term)).collect(),
            constant: sign * low,
        })
    };
    let mut definitions: Vec<Definition> = problem.rules.iter().filter_map(define).collect();
    definitions.sort_by_cached_key(|definition| definition.variable);
    definitions
}
