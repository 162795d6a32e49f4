//! What each loop has to check.

use super::order::order;
use super::shape::{Shape, divided, reach, span};
use crate::model::{IntSet, VarId};
use smallvec::SmallVec;

#[derive(Clone, Default)]
pub struct Plan {
    pub levels: Vec<Level>,
    /// The lengths of `Nested::taken`, `sums` and `origins`.
    pub words: usize,
    pub sums: usize,
    pub members: usize,
}

#[derive(Clone, Default)]
pub struct Level {
    pub variable: VarId,
    pub low: i64,
    pub high: i64,
    /// A bit for each value, from `low` up.
    pub domain: Vec<u64>,
    /// Its terms in bounded sums.
    pub terms: Vec<Term>,
    /// The members of groups that it completes, and where their origins start.
    pub members: Vec<Member>,
    pub first_member: usize,
    pub work: usize,
}

#[derive(Clone)]
pub struct Term {
    pub factor: i64,
    /// Places in `Nested::sums`.
    pub earlier: usize,
    pub own: usize,
    /// What the sum up to and with this term must lie between, for the later terms to have a chance.
    low: i64,
    high: i64,
}

impl Term {
    #[inline(always)]
    pub fn range(&self, earlier: i64) -> (i64, i64) {
        divided(self.low - earlier, self.high - earlier, self.factor)
    }
}

/// Its bit is `origin + factor * value`, plus each earlier factor times the value of its level.
#[derive(Clone)]
pub struct Member {
    pub origin: i64,
    pub factor: i64,
    pub earlier: SmallVec<[(i64, usize); 1]>,
}

impl Plan {
    pub fn new(shape: &Shape, domains: &[IntSet]) -> Plan {
        let (mut plan, mut level_of) = (Plan { words: 1, sums: 1, ..Plan::default() }, vec![0; domains.len()]);
        for variable in order(shape, domains).0 {
            let (low, high) = (domains[variable].min(), domains[variable].max());
            let mut domain = vec![0; (high - low) as usize / 64 + 2];
            domains[variable]
                .values()
                .for_each(|value| domain[(value - low) as usize / 64] |= 1 << ((value - low) % 64));
            level_of[variable] = plan.levels.len();
            plan.levels.push(Level { variable: shape.variables[variable], low, high, domain, ..Level::default() });
        }
        let in_order = |terms: &[(i64, usize)]| {
            let mut terms = terms.to_vec();
            terms.sort_by_key(|(_, variable)| level_of[*variable]);
            terms
        };
        for (sum, low, high) in &shape.bounded {
            let (mut later, mut earlier) = (sum.reach(domains), 0);
            for (factor, variable) in in_order(&sum.terms) {
                let own = reach(factor, &domains[variable]);
                later = (later.0 - own.0, later.1 - own.1);
                plan.levels[level_of[variable]].terms.push(Term {
                    factor,
                    earlier,
                    own: plan.sums,
                    low: low - later.1,
                    high: high - later.0,
                });
                (earlier, plan.sums) = (plan.sums, plan.sums + 1);
            }
        }
        for group in &shape.groups {
            let (low, high) = span(group, domains);
            for member in group {
                let mut earlier: SmallVec<[_; 1]> = in_order(&member.terms)
                    .into_iter()
                    .map(|(factor, variable)| (factor, level_of[variable]))
                    .collect();
                let (factor, level) = earlier.pop().expect("a sum has a variable");
                plan.levels[level].members.push(Member {
                    origin: 64 * plan.words as i64 + member.constant - low,
                    factor,
                    earlier,
                });
            }
            plan.words += (high - low) as usize / 64 + 1;
        }
        // A window may reach a word beyond each end.
        plan.words += 1;
        for level in &mut plan.levels {
            (level.first_member, level.work) = (plan.members, 1 + (level.members.len() + level.terms.len()) / 6);
            plan.members += level.members.len();
        }
        plan
    }
}
