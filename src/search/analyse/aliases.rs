//! Variables that are another one shifted or mirrored, such as `second == first + 3`.

use super::{Problem, Rule};
use crate::model::VarId;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A variable is `sign * root + offset`. The root is its own alias.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alias {
    pub root: VarId,
    pub sign: i64,
    pub offset: i64,
}

impl Alias {
    pub fn itself(root: VarId) -> Alias {
        Alias { root, sign: 1, offset: 0 }
    }

    pub fn of_root(self, value: i64) -> i64 {
        self.sign * value + self.offset
    }
}

/// `other` is `sign` times the variable that has this link, plus `offset`.
struct Link {
    other: VarId,
    sign: i64,
    offset: i64,
}

/// Finds the aliases from equations over two variables, and makes the domains of each root and its aliases match.
pub fn find(problem: &mut Problem) {
    const MODEST: i128 = 1 << 40;
    let is_modest = |variable: VarId| problem.domains[variable].step() == 1 && problem.magnitude(variable) < MODEST;

    let mut links: FxHashMap<VarId, Vec<Link>> = FxHashMap::default();
    for rule in &problem.rules {
        if let Rule::Linear { parts, low, high } = rule
            && let [(1, a), (factor @ (1 | -1), b)] = **parts
            && let Some((a, b)) = problem.model.terms.as_variable(a).zip(problem.model.terms.as_variable(b))
            && low == high
            && low.abs() < MODEST
            && is_modest(a)
            && is_modest(b)
        {
            let factor = factor as i64;
            let total = *low as i64;
            links.entry(a).or_default().push(Link { other: b, sign: -factor, offset: factor * total });
            links.entry(b).or_default().push(Link { other: a, sign: -factor, offset: total });
        }
    }
    for root in problem.variables.clone() {
        let mut family = Vec::from_iter(links.remove(&root).map(|links| (root, links)));
        let mut next = 0;
        while let Some((member, onward)) = family.get_mut(next) {
            next += 1;
            let via = problem.aliases[*member];
            for Link { other, sign, offset } in std::mem::take(onward) {
                let Some(onward) = links.remove(&other) else { continue };
                let alias = Alias { root, sign: sign * via.sign, offset: sign * via.offset + offset };
                Arc::make_mut(&mut problem.aliases)[other] = alias;
                problem.restrict(root, &problem.domains[other].mapped(alias.sign, -alias.sign * alias.offset));
                if problem.is_contradictory {
                    return;
                }
                family.push((other, onward));
            }
        }
        for (member, _) in family {
            let alias = problem.aliases[member];
            Arc::make_mut(&mut problem.domains)[member] = problem.domains[root].mapped(alias.sign, alias.offset);
        }
    }
}
