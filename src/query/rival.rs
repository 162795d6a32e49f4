//! Tests a puzzle for a second solution, a *rival*, as clues are removed and put back. One incremental engine serves
//! every test, with a selector literal for each clue, and so keeps its nogoods.

use super::Settings;
use super::selectors::{Allowance, Selectors, Trial};
use crate::base::budget::{Budget, Stop};
use crate::model::{Model, TermId};
use crate::search::analyse::Problem;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// A clue stays if it takes more work than this to prove it spare. No person could solve the puzzle without it.
const WORK_ON_A_PROOF: u64 = 5_000_000;

pub struct Rival {
    full: Arc<Model>,
    /// Each clue is a premise, under its truth.
    clues: Selectors<TermId>,
    /// The instances that always hold.
    rules: FxHashSet<TermId>,
    /// The clues in the last unsatisfiable core. As long as they are all on, there is no second solution.
    proof: Option<Vec<TermId>>,
    stop: Stop,
}

fn truths(model: &Model) -> impl Iterator<Item = TermId> {
    model.instances.iter().map(|instance| instance.term)
}

impl Rival {
    /// `full` is the puzzle with every clue, and `solution` solves it. `blank` is the puzzle with no clue, and must
    /// share its term ids with `full`.
    pub fn new(full: &Arc<Model>, blank: &Model, solution: &[i64], settings: &Settings) -> Rival {
        let in_blank: FxHashSet<TermId> = truths(blank).collect();
        let (rules, clues): (Vec<_>, Vec<_>) =
            full.instances.iter().partition(|instance| in_blank.contains(&instance.term));
        let of_rules = Model { instances: rules, ..Model::clone(full) };
        let rules = truths(&of_rules).collect();
        let mut selectors = Selectors::new(&Problem::new(Arc::new(of_rules), &settings.tuning), settings.tuning);
        for clue in clues {
            if !selectors.has(clue.term) {
                selectors.add_rule(clue.term, clue.term);
            }
        }
        // A rival mostly differs in few places, so it is looked for near the solution.
        for fact in selectors.forbid(solution) {
            selectors.lowering.engine.prefer(fact);
        }
        Rival { full: full.clone(), clues: selectors, rules, proof: None, stop: settings.stop.clone() }
    }

    /// Whether `model` is the full puzzle with some clues left out, and no other change. It must share its term ids
    /// with the full one.
    pub fn can_judge(&self, model: &Model) -> bool {
        let arrays = |model: &Model| {
            Vec::from_iter(model.arrays.iter().map(|array| (array.variables.clone(), array.domain.set.clone())))
        };
        let present: FxHashSet<TermId> = truths(model).collect();
        arrays(model) == arrays(&self.full)
            && model.premises().eq(self.full.premises())
            && self.rules.is_subset(&present)
            && present.iter().all(|truth| self.rules.contains(truth) || self.clues.has(*truth))
    }

    /// Whether a model that `can_judge` accepts may have a second solution: it has one, or the proof that it has none
    /// takes too long. `None` if stopped.
    pub fn may_exist_in(&mut self, model: &Model) -> Option<bool> {
        let on = Vec::from_iter(truths(model).filter(|truth| self.clues.has(*truth)));
        if self.proof.as_ref().is_some_and(|proof| proof.iter().all(|clue| on.contains(clue))) {
            return Some(false);
        }
        let mut allowance = Allowance { stop: &self.stop, budget: Budget::new(WORK_ON_A_PROOF) };
        let Some(Trial::Clash(proof)) = self.clues.try_out(&on, &mut allowance) else {
            return (!self.stop.is_due()).then_some(true);
        };
        self.proof = Some(proof);
        Some(false)
    }
}
