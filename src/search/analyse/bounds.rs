//! Bound tightening. People declare generous domains, and the sums often rule most of them out. The engine would find
//! that out by itself, but only after the size of each domain had decided how to lower it, and which searchers apply.

use super::{Problem, Rule};
use crate::model::{IntSet, LARGEST_VALUE, TermId};
use num_integer::Integer;

/// Narrows the domains by each sum in turn, and says whether any changed. `backwards` reverses the order of the rules,
/// since a chain of them is settled in one sweep only in the direction in which it was written.
pub fn tighten(problem: &mut Problem, backwards: bool) -> bool {
    let rules = std::mem::take(&mut problem.rules);
    let mut has_changed = false;
    for turn in 0..rules.len() {
        if let Rule::Linear { parts, low, high } = &rules[if backwards { rules.len() - 1 - turn } else { turn }]
            && !problem.is_contradictory
        {
            has_changed |= tighten_by(problem, parts, (*low, *high));
        }
    }
    problem.rules = rules;
    has_changed
}

/// The least and the greatest that one part can add to a sum.
fn reach(problem: &Problem, (factor, term): (i128, TermId)) -> (i128, i128) {
    let terms = &problem.model.terms;
    let (low, high) = match terms.as_variable(term) {
        Some(variable) => (problem.domains[variable].min().into(), problem.domains[variable].max().into()),
        None => (terms.bounds(term).low, terms.bounds(term).high),
    };
    if factor < 0 { (factor * high, factor * low) } else { (factor * low, factor * high) }
}

fn tighten_by(problem: &mut Problem, parts: &[(i128, TermId)], (low, high): (i128, i128)) -> bool {
    let (least, greatest) =
        parts.iter().map(|part| reach(problem, *part)).fold((0, 0), |sum, part| (sum.0 + part.0, sum.1 + part.1));
    // How far a part may rise above its least, and fall below its greatest.
    let (rise, fall) = (high - least, greatest - low);
    problem.is_contradictory |= rise < 0 || fall < 0;
    let mut has_changed = false;
    for &(factor, term) in parts {
        let Some(variable) = problem.model.terms.as_variable(term).filter(|_| !problem.is_contradictory) else {
            continue;
        };
        let (own_least, own_greatest) = reach(problem, (factor, term));
        if rise.min(fall) < own_greatest - own_least {
            let (from, to) = (own_least.max(own_greatest - fall), own_greatest.min(own_least + rise));
            let (from, to) = if factor < 0 { (to, from) } else { (from, to) };
            let ends = [Integer::div_ceil(&from, &factor), Integer::div_floor(&to, &factor)];
            let [from, to] = ends.map(|end| end.clamp((-LARGEST_VALUE).into(), LARGEST_VALUE.into()) as i64);
            problem.restrict(variable, &IntSet::between(from, to));
            has_changed = true;
        }
    }
    has_changed
}
