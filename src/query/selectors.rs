//! An engine that is asked which premises can hold together. A premise is a rule behind a selector literal, or a fact.
//! Premises are switched on by assumptions, so that one search's nogoods serve the next. `why`, `spare`, `steps` and
//! `make` all stand on it.

use super::Settings;
use crate::base::budget::{Budget, Step, Stop};
use crate::model::{Cube, IntSet, Model, TermId};
use crate::search::analyse::{Problem, Rule};
use crate::search::engine::{Engine, Fact, Strategy};
use crate::search::lower::{Lowering, suits_relaxation};
use crate::search::tuning::Tuning;
use rustc_hash::{FxHashMap, FxHashSet};
use std::hash::Hash;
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

pub enum Trial<P> {
    Holds,
    /// An unsatisfiable core: these of the premises cannot hold together.
    Clash(Vec<P>),
}

/// `P` names a premise.
pub struct Selectors<P> {
    pub lowering: Lowering,
    model: Arc<Model>,
    facts: FxHashMap<P, Fact>,
    /// Each selector literal, with the truth that it switches on.
    selectors: Vec<(Fact, TermId)>,
    /// The work on one trial after which the linear relaxation is added. `None` if it has been, or is not wanted.
    before_relaxing: Option<u64>,
    /// Facts that are tried first in search of a solution. They are dropped once they have stood in the way.
    shortcut: Vec<Fact>,
}

impl Selectors<usize> {
    /// Each of `instances` is a premise. The other instances are left out, and the variables are held to `cube`.
    pub fn of_instances(model: &Arc<Model>, instances: &[usize], cube: &Cube, settings: &Settings) -> Self {
        let mut selectors = Selectors::new(&Problem::unconstrained(model.clone()), settings.tuning);
        for premise in model.premises() {
            selectors.lowering.require(premise);
        }
        for fact in selectors.lowering.facts_of(cube) {
            selectors.lowering.engine.add_clause([fact]);
        }
        for &instance in instances {
            selectors.add_rule(instance, model.instances[instance].term);
        }
        selectors.before_relaxing = suits_relaxation(model).then_some(4 * settings.tuning.before_relaxation);
        selectors
    }
}

impl<P: Copy + Eq + Hash> Selectors<P> {
    /// The problem's own rules always hold.
    pub fn new(problem: &Problem, tuning: Tuning) -> Self {
        let mut lowering = Lowering::new(problem, None, tuning);
        lowering.engine.pin(Strategy::Activity);
        let model = problem.model.clone();
        Selectors {
            lowering,
            model,
            facts: FxHashMap::default(),
            selectors: Vec::new(),
            before_relaxing: None,
            shortcut: Vec::new(),
        }
    }

    pub fn has(&self, premise: P) -> bool {
        self.facts.contains_key(&premise)
    }

    pub fn add_fact(&mut self, premise: P, fact: Fact) {
        self.facts.insert(premise, fact);
    }

    pub fn add_rule(&mut self, premise: P, truth: TermId) {
        let selector = self.lowering.switch(truth);
        self.selectors.push((selector, truth));
        self.add_fact(premise, selector);
    }

    /// Asks for a solution that differs from this one in some visible variable. Returns the facts of this one.
    pub fn forbid(&mut self, solution: &[i64]) -> Vec<Fact> {
        let values = self.model.visible_variables().map(|variable| (variable, IntSet::single(solution[variable])));
        let same = self.lowering.facts_of(&values.collect());
        self.lowering.engine.add_clause(same.iter().map(|fact| !*fact));
        same
    }

    fn facts(&self, premises: &[P]) -> Vec<Fact> {
        premises.iter().map(|premise| self.facts[premise]).collect()
    }

    /// Where the search has the choice, it takes this premise to be true, or to be false.
    pub fn prefer(&mut self, premise: P, holds: bool) {
        let fact = self.facts[&premise];
        self.lowering.engine.prefer(if holds { fact } else { !fact });
    }

    /// Looks for each solution within this cube first.
    pub fn try_first(&mut self, cube: &Cube) {
        self.shortcut = self.lowering.facts_of(cube);
    }

    /// Whether the premises can hold together. `None` once the allowance is used up.
    pub fn allows(&mut self, premises: &[P], allowance: &mut Allowance<'_>) -> Option<bool> {
        let assumptions = self.facts(premises);
        if !self.shortcut.is_empty() {
            if allowance.solve(&mut self.lowering.engine, &[&self.shortcut[..], &assumptions].concat())? {
                return Some(true);
            }
            if self.lowering.engine.core().first().is_none_or(|first| *first < self.shortcut.len()) {
                self.shortcut.clear();
            }
        }
        // The engine alone is slow to refute sums that are infeasible only in combination, so the first trial that does
        // not end soon adds the linear relaxation.
        if let Some(work) = self.before_relaxing {
            let granted = allowance.budget.left().min(work);
            let mut first_try = Allowance { budget: Budget::new(granted), stop: allowance.stop };
            let verdict = first_try.solve(&mut self.lowering.engine, &assumptions);
            allowance.budget.spend((granted - first_try.budget.left()) as usize);
            if verdict.is_some() {
                return verdict;
            }
            let rules =
                Vec::from_iter(self.selectors.iter().map(|(selector, truth)| (*selector, Rule::Other(*truth, true))));
            self.lowering.relax(rules.iter().map(|(selector, rule)| (*selector, rule)), None);
            self.before_relaxing = None;
        }
        allowance.solve(&mut self.lowering.engine, &assumptions)
    }

    /// Whether propagation alone refutes the premises.
    pub fn soon_refutes(&mut self, premises: &[P]) -> bool {
        let assumptions = self.facts(premises);
        !self.lowering.engine.probe(&assumptions, &mut { Budget::UNLIMITED })
    }

    /// Drops runs of premises from `clash` while propagation alone still refutes the rest. That takes no search, and so
    /// spares `extract_mus` from finding solutions of rules that have no part in the conflict.
    pub fn trim(&mut self, clash: &mut Vec<P>) {
        const MOST_RUNS: usize = 64;
        if !self.soon_refutes(clash) {
            return;
        }
        let mut length = clash.len() / 2;
        while length > 0 && clash.len() <= MOST_RUNS * length {
            for start in (0..clash.len()).step_by(length).rev() {
                let rest = [&clash[..start], &clash[clash.len().min(start + length)..]].concat();
                if self.soon_refutes(&rest) {
                    *clash = rest;
                }
            }
            length /= 2;
        }
    }

    /// After `allows` has refuted `premises`: an unsatisfiable core of them, in their order.
    pub fn core(&mut self, premises: &[P]) -> Vec<P> {
        self.lowering.engine.core().into_iter().map(|place| premises[place]).collect()
    }

    /// Like `allows`, for premises that have little to do with the last trial's. The rules that were on then would
    /// otherwise stay on by phase saving.
    pub fn try_out(&mut self, premises: &[P], allowance: &mut Allowance<'_>) -> Option<Trial<P>> {
        for (selector, _) in &self.selectors {
            self.lowering.engine.prefer(!*selector);
        }
        Some(if self.allows(premises, allowance)? { Trial::Holds } else { Trial::Clash(self.core(premises)) })
    }

    /// The solution of the last trial that held.
    pub fn assignment(&self) -> Vec<i64> {
        let mut assignment = vec![0; self.model.variable_count()];
        self.lowering.read(&self.model.variables_in_order(), &mut assignment);
        assignment
    }

    /// Deletion-based MUS extraction: reduces `clash`, which cannot hold together with `firm`, to a minimal such subset.
    /// Each premise is left out in turn, the last first. If the rest still clash, only their core is kept; if not, the
    /// premise is needed. Returns false if the allowance ran out first.
    ///
    /// When a premise proves to be needed, `also_needed` is called while the engine holds the solution that shows it,
    /// and may add other premises of `clash` to those that are needed.
    pub fn extract_mus(
        &mut self,
        firm: &[P],
        clash: &mut Vec<P>,
        allowance: &mut Allowance<'_>,
        mut also_needed: impl FnMut(&Self, &[P], P, &mut FxHashSet<P>),
    ) -> bool {
        let mut needed = FxHashSet::default();
        while let Some(&left_out) = clash.iter().rfind(|premise| !needed.contains(*premise)) {
            // A core favours the earlier assumptions, so those that must stay in any case come first.
            let sure = clash.iter().rev().filter(|premise| needed.contains(*premise));
            let doubtful = clash.iter().filter(|premise| !needed.contains(*premise) && **premise != left_out);
            let others = Vec::from_iter(firm.iter().chain(sure).chain(doubtful).copied());
            self.prefer(left_out, false);
            match self.allows(&others, allowance) {
                None => return false,
                Some(true) => {
                    needed.insert(left_out);
                    also_needed(self, clash, left_out, &mut needed);
                }
                Some(false) => {
                    let core = FxHashSet::from_iter(self.core(&others));
                    for dropped in
                        clash.extract_if(.., |it| *it == left_out || !(core.contains(it) || needed.contains(it)))
                    {
                        self.prefer(dropped, false);
                    }
                }
            }
        }
        true
    }
}
