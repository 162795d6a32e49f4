//! Tests a puzzle for a second solution, a *rival*, as clues are removed and put back. One incremental engine serves
//! every test, with a selector literal for each clue, and so keeps its nogoods.

use super::Settings;
use super::selection::Allowance;
use crate::analyse::Problem;
use crate::budget::{Budget, Stop};
use crate::engine::{Fact, Strategy};
use crate::lower::Lowering;
use crate::model::{IntSet, Model, TermId};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

pub struct Rival {
    full: Arc<Model>,
    lowering: Lowering,
    /// The instances that always hold. Each other instance is a clue, and has a selector literal in `switches`.
    rules: FxHashSet<TermId>,
    switches: FxHashMap<TermId, Fact>,
    /// The selectors in the last unsatisfiable core. As long as they are all on, there is no second solution.
    proof: Option<Vec<Fact>>,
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
        let mut lowering = Lowering::new(&Problem::new(Arc::new(of_rules)), None, settings.tuning);
        lowering.engine.pin(Strategy::Activity);
        let mut switches = FxHashMap::default();
        for clue in clues {
            switches.entry(clue.term).or_insert_with(|| lowering.switch(clue.term));
        }
        let same = lowering.facts_of(
            &full.visible_variables().map(|variable| (variable, IntSet::single(solution[variable]))).collect(),
        );
        // A rival mostly differs in few places, so it is looked for near the solution.
        for fact in &same {
            lowering.engine.prefer(*fact);
        }
        lowering.engine.add_clause(same.into_iter().map(|fact| !fact));
        Rival { full: full.clone(), lowering, rules, switches, proof: None, stop: settings.stop.clone() }
    }

    /// Whether `model` is the full puzzle with some clues left out, and no other change. It must share its term ids
    /// with the full one.
    pub fn can_judge(&self, model: &Model) -> bool {
        let arrays = |model: &Model| {
            Vec::from_iter(model.arrays.iter().map(|array| (array.variables.clone(), array.domain.set.clone())))
        };
        let present: FxHashSet<TermId> = truths(model).collect();
        arrays(model) == arrays(&self.full)
            && model.costs_defined().eq(self.full.costs_defined())
            && self.rules.is_subset(&present)
            && present.iter().all(|truth| self.rules.contains(truth) || self.switches.contains_key(truth))
    }

    /// Whether a model that `can_judge` accepts has a second solution. `None` if stopped.
    pub fn exists_in(&mut self, model: &Model) -> Option<bool> {
        let on: Vec<Fact> = truths(model).filter_map(|truth| self.switches.get(&truth)).copied().collect();
        if self.proof.as_ref().is_some_and(|proof| proof.iter().all(|switch| on.contains(switch))) {
            return Some(false);
        }
        for switch in self.switches.values() {
            self.lowering.engine.prefer(!*switch);
        }
        let exists = Allowance { stop: &self.stop, budget: Budget::UNLIMITED }.solve(&mut self.lowering.engine, &on)?;
        if !exists {
            self.proof = Some(self.lowering.engine.core().into_iter().map(|place| on[place]).collect());
        }
        Some(exists)
    }
}
