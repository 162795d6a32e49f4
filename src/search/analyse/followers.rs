//! Variables whose best value follows from the others, so that local search can compute them.
//!
//! A variable follows if an equation defines it. It also follows if only some inequalities keep it from falling, and
//! nothing else gains when it rises: a makespan, a lateness, or whether a depot is open. It then belongs at the
//! greatest of those lower limits. The same holds upside down for one that the cost pushes up.

use super::definitions::never_computed;
use super::{Definition, LinearForm, Problem, Rule, definitions};
use crate::model::{Arithmetic, Cube, Gather, IntSet, Node, Relation, TermId, Terms, VarId};
use rustc_hash::FxHashMap;

/// `sign * variable` is as small as the limits and its domain allow.
pub struct Follower {
    pub variable: VarId,
    pub sign: i64,
    pub limits: Vec<Limit>,
}

/// `sign * variable >= form / divisor`, with a positive divisor.
pub struct Limit {
    pub form: LinearForm,
    pub divisor: i128,
}

/// The directions in which a change of a term could do harm, as bits. They are *locks* in integer programming.
type Locks = u8;
const RISE: Locks = 1;
const FALL: Locks = 2;

fn times(locks: Locks, factor: i128) -> Locks {
    if factor < 0 { (locks & RISE) << 1 | (locks & FALL) >> 1 } else { locks }
}

/// The followers among the variables that are not `reserved`. Some may depend on each other in a circle.
pub fn followers(problem: &Problem, cost: Option<&LinearForm>, reserved: &[VarId]) -> Vec<Follower> {
    let mut is_taken = never_computed(problem, 2);
    for variable in reserved {
        is_taken[*variable] = true;
    }
    let mut followers = Vec::new();
    for Definition { variable, parts, constant } in definitions(problem) {
        if !std::mem::replace(&mut is_taken[variable], true) {
            let limit = Limit { form: LinearForm { parts, constant }, divisor: 1 };
            followers.push(Follower { variable, sign: 1, limits: vec![limit] });
        }
    }
    let inequalities = inequalities(problem);
    let (in_rules, in_cost) = locks(problem, cost, &inequalities);
    let sign_of = |variable: VarId| match (in_rules[variable] | in_cost[variable], in_cost[variable]) {
        _ if is_taken[variable] => None,
        (0 | RISE, _) => Some(1),
        (FALL, FALL) => Some(-1),
        _ => None,
    };
    // An inequality can be the limit of only one variable. Any other that could meet it must stay a choice.
    let mut limits: FxHashMap<VarId, Option<Vec<Limit>>> = FxHashMap::default();
    for form in inequalities.iter().flatten() {
        let held_back = |&(factor, term): &(i128, TermId)| {
            let variable = problem.model.terms.as_variable(term)?;
            (i128::from(sign_of(variable)?) * factor < 0).then_some((variable, term, factor.abs()))
        };
        let candidates = Vec::from_iter(form.parts.iter().filter_map(held_back));
        let is_wide = |variable: VarId| problem.domains[variable].size() > 2;
        let wide = candidates.iter().filter(|(variable, ..)| is_wide(*variable)).count();
        for &(variable, own, divisor) in &candidates {
            let known = limits.entry(variable).or_insert(Some(Vec::new()));
            match known {
                Some(known) if candidates.len() == 1 || wide == 1 && is_wide(variable) => {
                    let parts = form.parts.iter().copied().filter(|(_, term)| *term != own).collect();
                    known.push(Limit { form: LinearForm { parts, constant: form.constant }, divisor });
                }
                _ => *known = None,
            }
        }
    }
    let pushed = |variable: &VarId| {
        Some(Follower { variable: *variable, sign: sign_of(*variable)?, limits: limits.remove(variable)?? })
    };
    followers.extend(problem.variables.iter().filter_map(pushed));
    followers
}

/// Dual fixing: the variables that nothing keeps from going to one end of their domain, each with that end. Some best
/// solution has them all there.
pub fn dominated(problem: &Problem, cost: &LinearForm) -> Cube {
    let inequalities = inequalities(problem);
    let (mut in_rules, in_cost) = locks(problem, Some(cost), &inequalities);
    for (factor, term) in inequalities.iter().flatten().flat_map(|form| &form.parts) {
        problem.model.terms.as_variable(*term).into_iter().for_each(|it| in_rules[it] |= times(RISE, *factor));
    }
    let end = |variable: &VarId| match (in_rules[*variable] | in_cost[*variable], &problem.domains[*variable]) {
        (0 | RISE, domain) => Some((*variable, IntSet::single(domain.min()))),
        (FALL, domain) => Some((*variable, IntSet::single(domain.max()))),
        _ => None,
    };
    problem.variables.iter().filter_map(end).collect()
}

/// For each rule, the forms that are at most 0 exactly when it holds. Empty if it is not linear.
fn inequalities(problem: &Problem) -> Vec<Vec<LinearForm>> {
    let terms = &problem.model.terms;
    let at_least = |parts: &[(i128, TermId)], low: i128| LinearForm {
        parts: parts.iter().map(|(factor, term)| (-factor, *term)).collect(),
        constant: low,
    };
    let of_rule = |rule: &Rule| match rule {
        Rule::Linear { parts, low, high } => {
            let (least, most) = LinearForm::reach(parts, terms)?;
            let above = (*high < most).then(|| LinearForm { parts: parts.clone(), constant: -high });
            Some(Vec::from_iter(above.into_iter().chain((least < *low).then(|| at_least(parts, *low)))))
        }
        Rule::Other(term, true) if let Node::Any(truths) = &terms[*term] => {
            let count = LinearForm::of(terms, &Vec::from_iter(truths.iter().map(|truth| (1, *truth))))?;
            Some(vec![at_least(&count.parts, 1 - count.constant)])
        }
        _ => None,
    };
    problem.rules.iter().map(|rule| of_rule(rule).unwrap_or_default()).collect()
}

/// Each variable's locks from the rules, leaving out the inequalities that name it directly, and from the cost.
fn locks(problem: &Problem, cost: Option<&LinearForm>, inequalities: &[Vec<LinearForm>]) -> (Vec<Locks>, Vec<Locks>) {
    let terms = &problem.model.terms;
    let mut of_terms = vec![0; terms.count()];
    let mut fixed = Vec::new();
    for (rule, forms) in problem.rules.iter().zip(inequalities) {
        for (factor, term) in forms.iter().flat_map(|form| &form.parts).filter(|it| terms.as_variable(it.1).is_none()) {
            of_terms[term.index()] |= times(RISE, *factor);
        }
        match rule {
            _ if !forms.is_empty() => {}
            Rule::Other(term, holds) => of_terms[term.index()] |= if *holds { FALL } else { RISE },
            _ => fixed.extend(problem.scope(rule)),
        }
    }
    let mut in_rules = passed_down(problem, of_terms);
    for variable in fixed {
        in_rules[variable] = RISE | FALL;
    }
    let mut of_terms = vec![0; terms.count()];
    for (factor, term) in cost.iter().flat_map(|cost| &cost.parts) {
        of_terms[term.index()] |= times(RISE, *factor);
    }
    (in_rules, passed_down(problem, of_terms))
}

/// The locks that some terms put on the variables inside them.
fn passed_down(problem: &Problem, mut locks: Vec<Locks>) -> Vec<Locks> {
    let terms = &problem.model.terms;
    let mut of_variables = vec![0; problem.domains.len()];
    for term in terms.ids().rev() {
        let own = locks[term.index()];
        match terms.as_variable(term) {
            _ if own == 0 => {}
            Some(variable) => of_variables[variable] = own,
            None => each_slope(terms, term, |operand, slope| {
                locks[operand.index()] |= slope.map_or(RISE | FALL, |slope| times(own, slope));
            }),
        }
    }
    of_variables
}

/// Visits each operand with the sign of the term's slope in it, or `None` if the term may go either way.
fn each_slope(terms: &Terms, term: TermId, mut visit: impl FnMut(TermId, Option<i128>)) {
    let sign = |term: TermId| match terms.bounds(term) {
        bounds if bounds.low >= 0 => Some(1),
        bounds => (bounds.high <= 0).then_some(-1),
    };
    match terms[term] {
        Node::Sum(ref parts) => parts.iter().for_each(|(factor, part)| visit(*part, Some((*factor).into()))),
        Node::Not(inner) => visit(inner, Some(-1)),
        Node::All(ref parts) | Node::Any(ref parts) => parts.iter().for_each(|part| visit(*part, Some(1))),
        Node::Compare(Relation::Less | Relation::AtMost, a, b) => {
            visit(a, Some(-1));
            visit(b, Some(1));
        }
        Node::Arithmetic(Arithmetic::Multiply, a, b) => {
            visit(a, sign(b));
            visit(b, sign(a));
        }
        Node::If(condition, a, b) => {
            visit(condition, None);
            visit(a, Some(1));
            visit(b, Some(1));
        }
        Node::Element(key, ref options) => {
            visit(key, None);
            options.iter().for_each(|(_, option)| visit(*option, Some(1)));
        }
        Node::Gather(Gather::Min | Gather::Max, ref members) => {
            for member in members {
                visit(member.value, Some(1));
                visit(member.when, None);
            }
        }
        ref node => node.each_operand(|operand| visit(operand, None)),
    }
}
