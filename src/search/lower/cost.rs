//! The cost as a sum of parts, for the searchers that work on them one by one.

use super::Lowering;
use super::linear::signed;
use crate::model::{TermId, ValueChoice, VariableChoice};
use crate::search::analyse::{LinearForm, Problem, definitions};
use crate::search::engine::{Int, Stage};
use rustc_hash::FxHashMap;

/// How many rounds of replacing the cost's variables by the sums that define them.
const MOST_SUBSTITUTIONS: usize = 3;

impl Lowering {
    /// The cost as `sum of weight * int`, with positive weights, and a constant.
    pub fn weighted_parts(&mut self, problem: &Problem, cost: TermId) -> Option<(Vec<(i128, Int)>, i128)> {
        let terms = &problem.model.terms;
        let definitions: FxHashMap<_, _> = definitions(problem).into_iter().map(|it| (it.variable, it)).collect();
        let mut form = LinearForm::of(terms, &[(1, cost)])?;
        for _ in 0..MOST_SUBSTITUTIONS {
            let mut parts = vec![(form.constant, TermId::TRUE)];
            for (factor, term) in form.parts {
                let Some(definition) = terms.as_variable(term).and_then(|variable| definitions.get(&variable)) else {
                    parts.push((factor, term));
                    continue;
                };
                for (inner, term) in definition.parts.iter().chain([&(definition.constant, TermId::TRUE)]) {
                    parts.push((factor.checked_mul(*inner)?, *term));
                }
            }
            form = LinearForm::of(terms, &parts)?;
        }
        let parts: Vec<_> =
            form.parts.iter().map(|(factor, term)| Some((*factor, self.number(*term)?))).collect::<Option<_>>()?;
        let sum = self.sum_of(parts.into_iter().chain([(form.constant, Int::constant(1))]))?;
        let sum = self.with_exclusions(&sum)?;
        let positive = |(factor, int): &(i128, Int)| (factor.abs(), signed(*factor, *int));
        Some((sum.parts.iter().map(positive).collect(), sum.constant))
    }

    /// Sets a greedy fixed search, which gives each part of the cost its least value. It takes the parts with the
    /// fewest values first, and among those, the ones that can add most to the cost.
    pub fn set_greedy_search(&mut self, problem: &Problem, cost: TermId) {
        let mut parts = self.weighted_parts(problem, cost).map_or_else(Vec::new, |(parts, _)| parts);
        parts.sort_by_key(|(weight, int)| weight * (self.bounds(*int).0 - self.bounds(*int).1));
        let ints = parts.into_iter().map(|(_, int)| int).collect();
        self.engine.set_fixed_search(vec![Stage {
            ints,
            variable: VariableChoice::FewestValues,
            value: ValueChoice::Least,
        }]);
    }
}
