//! An engine with a selector literal for each instance. Instances are switched on by assumptions, so that one search's
//! nogoods serve the next.

use super::Settings;

use crate::analyse::{Problem, Rule};
use crate::budget::{Budget, Step, Stop};
use crate::engine::{Engine, Fact, Strategy};
use crate::lower::{Lowering, suits_relaxation};
use crate::model::{Cube, Model};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The limits that a whole question must keep to.
pub struct Allowance<'s> {
    pub stop: &'s Stop,
    pub budget: Budget,
}

impl Allowance<'_> {
    /// Whether the engine has a solution under the assumptions. `None` once the allowance is used up, or the engine has
    /// outgrown its memory.
    pub fn solve(&mut self, engine: &mut Engine, assumptions: &[Fact]) -> Option<bool> {
        engine.assume(assumptions);
        self.budget.spend(assumptions.len());
        let mut step = Step::Paused;
        self.budget.in_slices(self.stop, |slice| {
            step = engine.solve(slice);
            step == Step::Paused && !engine.is_overgrown()
        });
        (step != Step::Paused).then_some(step == Step::Solution)
    }
}

pub enum Trial {
    Holds,
    /// An unsatisfiable core: these of the instances cannot hold together.
    Clash(Vec<usize>),
}

pub struct Selection {
    pub lowering: Lowering,
    model: Arc<Model>,
    switches: FxHashMap<usize, Fact>,
    /// The work on one trial after which the linear relaxation is added. `None` if it has been added, or does not suit
    /// the model.
    before_relaxing: Option<u64>,
}

impl Selection {
    /// Only `instances` have a switch. The rest are left out, and the variables are held to `cube`.
    pub fn new(model: &Arc<Model>, instances: &[usize], cube: &Cube, settings: &Settings) -> Selection {
        let mut lowering = Lowering::new(&Problem::unconstrained(model.clone()), None, settings.tuning);
        lowering.engine.pin(Strategy::Activity);
        for defined in model.costs_defined() {
            lowering.require(defined);
        }
        for fact in lowering.facts_of(cube) {
            lowering.engine.add_clause([fact]);
        }
        let switch = |&instance: &usize| (instance, lowering.switch(model.instances[instance].term));
        let switches = instances.iter().map(switch).collect();
        let before_relaxing = suits_relaxation(model).then_some(4 * settings.tuning.before_relaxation);
        Selection { lowering, model: model.clone(), switches, before_relaxing }
    }

    /// Whether these instances can hold together.
    pub fn try_out(&mut self, on: &[usize], allowance: &mut Allowance<'_>) -> Option<Trial> {
        let switches: Vec<Fact> = on.iter().map(|instance| self.switches[instance]).collect();
        for switch in self.switches.values() {
            self.lowering.engine.prefer(!*switch);
        }
        Some(match self.solve(&switches, allowance)? {
            true => Trial::Holds,
            false => Trial::Clash(self.lowering.engine.core().into_iter().map(|place| on[place]).collect()),
        })
    }

    /// Solves under the selectors. The engine alone is slow to refute sums that are infeasible only in combination, so
    /// the first trial that does not end soon adds the linear relaxation.
    fn solve(&mut self, switches: &[Fact], allowance: &mut Allowance<'_>) -> Option<bool> {
        if let Some(work) = self.before_relaxing {
            let granted = allowance.budget.left().min(work);
            let mut first_try = Allowance { budget: Budget::new(granted), stop: allowance.stop };
            let verdict = first_try.solve(&mut self.lowering.engine, switches);
            allowance.budget.spend((granted - first_try.budget.left()) as usize);
            if verdict.is_some() {
                return verdict;
            }
            let rule = |(instance, switch): (&usize, &Fact)| {
                (*switch, Rule::Other(self.model.instances[*instance].term, true))
            };
            let rules: Vec<_> = self.switches.iter().map(rule).collect();
            self.lowering.relax(rules.iter().map(|(switch, rule)| (*switch, rule)), None);
            self.before_relaxing = None;
        }
        allowance.solve(&mut self.lowering.engine, switches)
    }

    /// The solution of the last trial that held.
    pub fn assignment(&self) -> Vec<i64> {
        let mut assignment = vec![0; self.model.variable_count()];
        self.lowering.read(&self.model.variables_in_order(), &mut assignment);
        assignment
    }

    /// Deletion-based MUS extraction: reduces `clash` to a minimal unsatisfiable subset. Each instance is left out in
    /// turn, the last first. If the rest still clash, their core replaces `clash`; if not, the instance is needed.
    /// Returns false if the allowance ran out first.
    ///
    /// When an instance proves to be needed, `also_needed` is called while the engine holds the solution that shows it,
    /// and may mark other instances as needed too.
    pub fn extract_mus(
        &mut self,
        clash: &mut Vec<usize>,
        allowance: &mut Allowance<'_>,
        mut also_needed: impl FnMut(&Selection, &[usize], usize, &mut [bool]),
    ) -> bool {
        let mut is_needed = vec![false; self.model.instances.len()];
        while let Some(place) = clash.iter().rposition(|instance| !is_needed[*instance]) {
            let others = [&clash[..place], &clash[place + 1..]].concat();
            match self.try_out(&others, allowance) {
                None => return false,
                Some(Trial::Clash(smaller)) => *clash = smaller,
                Some(Trial::Holds) => {
                    is_needed[clash[place]] = true;
                    also_needed(self, clash, clash[place], &mut is_needed);
                }
            }
        }
        true
    }
}
