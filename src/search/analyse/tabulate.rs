//! Tests a rule on given values, whatever its form, so that a searcher can make a table of it.

use super::{Problem, Rule};
use crate::model::{Cone, VarId};

pub struct RuleTest<'p> {
    problem: &'p Problem,
    rule: &'p Rule,
    cones: Vec<Cone>,
    scratch: Vec<i128>,
}

impl<'p> RuleTest<'p> {
    pub fn new(problem: &'p Problem, rule: &'p Rule) -> Self {
        let terms = &problem.model.terms;
        let cones = match rule {
            Rule::Linear { parts, .. } => parts.iter().map(|(_, term)| Cone::of(terms, *term)).collect(),
            Rule::Other(term, _) => vec![Cone::of(terms, *term)],
            Rule::Differ { .. } | Rule::Distinct(_) => Vec::new(),
        };
        RuleTest { problem, rule, cones, scratch: Vec::new() }
    }

    /// The steps that one test takes.
    pub fn work(&self) -> usize {
        self.cones.iter().map(|cone| cone.work).sum::<usize>() + 1
    }

    pub fn holds(&mut self, value: impl Fn(VarId) -> i64) -> bool {
        let mut values = self.cones.iter().map(|cone| cone.value(&self.problem.model.terms, &mut self.scratch, &value));
        match self.rule {
            Rule::Differ { a, b, offset } => value(*a) != value(*b) + offset,
            Rule::Distinct(members) => {
                let shifted = |(variable, offset): &(VarId, i64)| value(*variable) + offset;
                (0..members.len())
                    .all(|later| members[..later].iter().all(|earlier| shifted(earlier) != shifted(&members[later])))
            }
            Rule::Linear { parts, low, high } => {
                (low..=high).contains(&&parts.iter().zip(values).map(|((factor, _), value)| factor * value).sum())
            }
            Rule::Other(_, holds) => values.next() == Some((*holds).into()),
        }
    }
}
