//! The start of a grounding that one param has no part in: the variables, and the rules before the first that reads the
//! param. Groundings that differ only in that param can all go on from it.

use super::evaluator::{Evaluator, Slot};
use super::program::Program;
use super::ranks::Phase;
use crate::base::budget::Stop;
use crate::base::stack::with_stack;
use crate::model::{Builder, Model};
use crate::read::value::Value;
use std::sync::Arc;

pub struct Prefix {
    pub model: Arc<Model>,
    bindings: Vec<Value>,
    known: Vec<Slot>,
    /// How many of the program's first rules it covers.
    rules: usize,
}

impl Program {
    /// `None` if the variables depend on the param, or if grounding has more to remember than a prefix holds.
    pub fn prefix(&self, param: usize, stop: &Stop) -> Option<Prefix> {
        let has_answers = self.near.is_some() || self.start.is_some();
        (!has_answers && self.rules.iter().all(|rule| rule.cost.is_none())).then_some(())?;
        // The first rule that reads the param leaves some of its instances behind, so a second run stops short of it.
        let (_, rules) = self.ground_without(param, self.rules.len(), stop)?;
        let (evaluator, _) = self.ground_without(param, rules, stop).filter(|(_, done)| *done == rules)?;
        let Evaluator { model, bindings, known, matched, opposites, coded_cells, chosen_twins, .. } = evaluator;
        let has_no_doubts =
            matched.is_empty() && opposites.is_empty() && coded_cells.is_empty() && chosen_twins.is_empty();
        let is_plain = model.lists.is_empty() && has_no_doubts;
        let known = known.into_iter().map(|slot| if let Slot::Failed = slot { Slot::Pending } else { slot }).collect();
        is_plain.then(|| Prefix { model: Arc::new(model.finish()), bindings, known, rules })
    }

    /// Grounds the variables and up to `most` rules, for as long as they neither read the param nor give a diagnostic.
    /// Returns how many rules that was.
    fn ground_without<'e>(&'e self, param: usize, most: usize, stop: &'e Stop) -> Option<(Evaluator<'e>, usize)> {
        let mut evaluator = self.evaluator_with(&[], &self.sources, stop);
        evaluator.known[param] = Slot::Failed;
        let is_clean = |it: &Evaluator<'_>| !it.has_read_a_failure && !it.is_stopped && it.diagnostics.is_empty();
        with_stack(|| evaluator.declare_variables());
        is_clean(&evaluator).then_some(())?;
        evaluator.scores.phase = Phase::Rest;
        let rules = self.rules[..most].iter().take_while(|rule| {
            let is_done =
                !rule.is_active(false) || with_stack(|| evaluator.attempt(|it| it.add_instances(rule))).is_some();
            is_done && is_clean(&evaluator)
        });
        let done = rules.count();
        Some((evaluator, done))
    }
}

impl Evaluator<'_> {
    /// Takes over what a prefix has grounded, and returns the number of rules in that.
    pub(super) fn resume(&mut self, prefix: &Prefix) -> usize {
        self.model = Builder::from(Model::clone(&prefix.model));
        self.bindings.clone_from(&prefix.bindings);
        for (own, known) in self.known.iter_mut().zip(&prefix.known).filter(|(own, _)| matches!(own, Slot::Pending)) {
            own.clone_from(known);
        }
        prefix.rules
    }
}
