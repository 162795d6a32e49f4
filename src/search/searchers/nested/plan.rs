//! What each loop has to check.

use super::order::order;
use super::shape::{Bounded, Shape, divided, reach, span};
use crate::model::{IntSet, VarId};

/// Beyond any sum, with room to subtract one without overflow.
const UNBOUNDED: (i64, i64) = (-1 << 61, 1 << 61);
/// A term or a member takes only a few instructions, so several make one unit of work.
const CHECKS_IN_A_UNIT: usize = 6;

#[derive(Clone, Default)]
pub struct Plan {
    pub levels: Vec<Level>,
    /// The number of words in `Nested::taken` for each loop, and the length of `Nested::sums`.
    pub words: usize,
    pub sums: usize,
}

#[derive(Clone, Default)]
pub struct Level {
    pub variable: VarId,
    pub low: i64,
    pub high: i64,
    /// A bit for each value, from `low` up.
    pub domain: Vec<u64>,
    /// The terms that this loop's variable adds to partial sums.
    pub terms: Vec<Term>,
    /// The members of groups whose last variable is this loop's.
    pub members: Vec<Member>,
    pub work: usize,
}

#[derive(Clone)]
pub struct Term {
    pub factor: i64,
    /// The indices in `Nested::sums` of the partial sum before this term, and of the one that includes it.
    pub earlier: usize,
    pub own: usize,
    /// The bounds on the partial sum that includes this term, outside which the later terms cannot bring the whole sum
    /// into range.
    low: i64,
    high: i64,
}

impl Term {
    #[inline(always)]
    pub fn range(&self, earlier: i64) -> (i64, i64) {
        divided(self.low - earlier, self.high - earlier, self.factor)
    }
}

/// A sum in a group. Its value is recorded in `Nested::taken` at bit `offset + scale * sums[earlier] + factor * value`.
#[derive(Clone)]
pub struct Member {
    offset: i64,
    scale: i64,
    earlier: usize,
    pub factor: i64,
    /// For a sum inside `abs`: the bit of its negation is this minus its own bit.
    pub mirror: Option<i64>,
}

impl Member {
    /// The member's bit if the variable that completes it were 0.
    #[inline(always)]
    pub fn origin(&self, sums: &[i64]) -> i64 {
        self.offset + self.scale * sums[self.earlier]
    }
}

impl Plan {
    pub fn new(shape: &Shape, domains: &[IntSet]) -> Plan {
        let mut plan = Plan { words: 1, sums: 1 + domains.len(), ..Plan::default() };
        let mut level_of = vec![0; domains.len()];
        for variable in order(shape, domains).0 {
            let low = domains[variable].min();
            let high = domains[variable].max();
            let mut domain = vec![0; (high - low) as usize / 64 + 2];
            for value in domains[variable].values() {
                domain[(value - low) as usize / 64] |= 1 << ((value - low) % 64);
            }
            level_of[variable] = plan.levels.len();
            plan.levels.push(Level { variable: shape.variables[variable], low, high, domain, ..Level::default() });
        }
        let in_order = |terms: &[(i64, usize)]| {
            let mut terms = terms.to_vec();
            terms.sort_by_cached_key(|(_, variable)| level_of[*variable]);
            terms
        };
        for Bounded { sum, low, high } in &shape.bounded {
            let (mut later_least, mut later_greatest) = sum.reach(domains);
            let mut earlier = 0;
            for (factor, variable) in in_order(&sum.terms) {
                let (least, greatest) = reach(factor, &domains[variable]);
                later_least -= least;
                later_greatest -= greatest;
                earlier =
                    plan.add_term(level_of[variable], factor, earlier, (low - later_greatest, high - later_least));
            }
        }
        for group in &shape.groups {
            let (low, high) = span(group, domains);
            for member in group {
                let mut terms = in_order(&member.terms);
                let (factor, last) = terms.pop().expect("a sum has a variable");
                let (scale, earlier) = match *terms {
                    [(scale, only)] => (scale, 1 + level_of[only]),
                    _ => {
                        let mut earlier = 0;
                        for &(factor, variable) in &terms {
                            earlier = plan.add_term(level_of[variable], factor, earlier, UNBOUNDED);
                        }
                        (1, earlier)
                    }
                };
                plan.levels[level_of[last]].members.push(Member {
                    offset: 64 * plan.words as i64 + member.constant - low,
                    scale,
                    earlier,
                    factor,
                    mirror: member.is_folded.then_some(2 * (64 * plan.words as i64 - low)),
                });
            }
            plan.words += (high - low) as usize / 64 + 1;
        }
        // `window` may read one word beyond either end.
        plan.words += 1;
        for level in &mut plan.levels {
            level.work = 1 + (level.members.len() + level.terms.len()) / CHECKS_IN_A_UNIT;
        }
        plan
    }

    /// Adds a term to a loop, and returns the index of its partial sum in `Nested::sums`.
    fn add_term(&mut self, level: usize, factor: i64, earlier: usize, (low, high): (i64, i64)) -> usize {
        self.levels[level].terms.push(Term { factor, earlier, own: self.sums, low, high });
        self.sums += 1;
        self.sums - 1
    }
}
