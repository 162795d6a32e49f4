//! An `all_different` whose greatest and least member are at most a little apart. If they are no further apart than its
//! size demands, its members are a permutation of a run of values, and each value in the run is taken.

use super::Lowering;
use super::values::{FEW, takers_by_value};
use crate::model::{Gather, Node, TermId, VarId};
use crate::search::analyse::{Problem, Rule};
use rustc_hash::FxHashSet;

/// The sorted variables of a maximum or a minimum that has no other members.
fn members_of(problem: &Problem, wanted: Gather, term: TermId) -> Option<Vec<VarId>> {
    let terms = &problem.model.terms;
    let Node::Gather(gather, members) = &terms[term] else { return None };
    let plain =
        members.iter().map(|it| terms.as_variable(it.value).filter(|_| it.when == TermId::TRUE && *gather == wanted));
    let mut members: Vec<VarId> = plain.collect::<Option<_>>()?;
    members.sort_unstable();
    Some(members)
}

/// The members, their maximum and their minimum, and the most that a rule lets those differ by.
fn spread(problem: &Problem, rule: &Rule) -> Option<(Vec<VarId>, [TermId; 2], i128)> {
    let Rule::Linear { parts, low, high } = rule else { return None };
    let [(1, a), (-1, b)] = **parts else { return None };
    [([a, b], *high), ([b, a], -low)].into_iter().find_map(|(ends, most)| {
        let members = members_of(problem, Gather::Max, ends[0])?;
        (members_of(problem, Gather::Min, ends[1])? == members).then_some((members, ends, most))
    })
}

impl Lowering {
    pub(super) fn add_runs_of_values(&mut self, problem: &Problem) {
        let spreads = Vec::from_iter(problem.rules.iter().filter_map(|rule| spread(problem, rule)));
        if spreads.is_empty() {
            return;
        }
        // Analysis strikes the fixed members from an `all_different`, so the model's own are read.
        let distinct = FxHashSet::from_iter(problem.required_all_different());
        for (members, ends, most) in spreads {
            if most < members.len() as i128 && distinct.contains(&members) {
                self.add_run(&members, ends);
            }
        }
    }

    fn add_run(&mut self, members: &[VarId], [greatest, least]: [TermId; 2]) -> Option<()> {
        let (greatest, least, reach) = (self.number(greatest)?, self.number(least)?, members.len() as i64 - 1);
        let ints = Vec::from_iter(members.iter().map(|member| self.variable(*member)));
        let mut takers = takers_by_value(&self.literals_of_each(&ints, FEW)?);
        let (low, high) = (self.bounds(least).0 as i64, self.bounds(greatest).1 as i64);
        (high - low <= FEW as i64).then_some(())?;
        for value in low..=high {
            let takers = takers.remove(&value).unwrap_or_default();
            // The run has the value unless it starts above it, or too far below it to reach it.
            let outside = [least.at_least(value + 1), least.at_most(value - reach - 1)];
            for (takes, outside) in takers.iter().flat_map(|takes| outside.map(|outside| (*takes, outside))) {
                self.engine.add_clause([!takes, !outside]);
            }
            self.engine.add_clause(takers.into_iter().chain(outside));
        }
        Some(())
    }
}
