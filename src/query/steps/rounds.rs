//! The rounds in which pencil marks are made: by glances while those find anything, and then by trials.

use super::glance::Glance;
use super::pencil::{Ground, Pencil};
use super::prover::{Premise, apart, premises};
use super::{Claim, Steps};
use crate::base::budget::Budget;
use crate::query::selectors::Allowance;

/// An instance with more variables is too much for a person to take in at a glance, and is used only in trials.
const MOST_IN_A_GLANCE: usize = 32;
/// Minimising a refutation is costly, so at first only this many of the shortest are minimised.
const FEWEST_SHRUNK: usize = 5;
/// If propagation refutes no value, a search is used, and stops after this many refutations.
const MOST_SEARCHED: usize = 6;
/// A refutation that took a search is far more costly to minimise, so only this many of them are.
const MOST_SEARCHED_AND_SHRUNK: usize = 2;

/// The weight of an instance in an argument, where a claim weighs 1.
pub const WEIGHT_OF_AN_INSTANCE: usize = 4;

/// Roughly how much there is to keep in mind.
pub fn weight(premises: &[Premise]) -> usize {
    premises.iter().map(|premise| if let Premise::Instance(_) = premise { WEIGHT_OF_AN_INSTANCE } else { 1 }).sum()
}

impl Steps {
    pub(super) fn glance(&mut self, instance: usize) -> &mut Glance {
        let Steps { glances, problem, scopes, settings, .. } = self;
        glances.entry(instance).or_insert_with(|| Glance::new(problem, instance, &scopes[instance], settings))
    }

    pub(super) fn is_taken_in_at_a_glance(&self, instance: usize) -> bool {
        self.scopes[instance].len() <= MOST_IN_A_GLANCE
    }

    /// Marks what each instance rules out by itself, and says whether anything was ruled out.
    pub(super) fn glance_round(&mut self, pencil: &mut Pencil) -> bool {
        let mut found = Vec::new();
        for instance in 0..self.scopes.len() {
            let scope = &self.scopes[instance];
            if self.is_taken_in_at_a_glance(instance) && scope.iter().any(|variable| pencil.left[*variable].len() > 1) {
                let known = pencil.known(&self.problem.model, scope, pencil.rounds);
                found.push((Ground::Glance(instance), self.glance(instance).rules_out(&known)));
            }
        }
        pencil.add_round(found)
    }

    /// Rules out the values that are the quickest to lead to a contradiction. Trials from earlier steps are used again
    /// while any apply, as a person would remember them.
    pub(super) fn trial_round(&mut self, pencil: &mut Pencil) -> Option<bool> {
        let applies = |(supposed, core): &(Claim, Vec<Premise>)| {
            let holds = |claim: &Claim| pencil.left[claim.variable].iter().all(|value| claim.allows(*value));
            !holds(&!*supposed) && apart(core).0.iter().all(holds)
        };
        let mut refuted = Vec::from_iter(self.trials.iter().filter(|trial| applies(trial)).cloned());
        if refuted.is_empty() {
            refuted = self.new_trials(pencil)?;
            self.trials.extend_from_slice(&refuted);
        }
        let least = refuted.iter().map(|(_, core)| weight(core)).min();
        refuted.retain(|(_, core)| Some(weight(core)) == least);
        let found = refuted.into_iter().map(|(supposed, core)| (Ground::Trial(core), vec![!supposed]));
        Some(pencil.add_round(found.collect()))
    }

    /// Supposes each value in turn, and gives the shortest refutations.
    fn new_trials(&mut self, pencil: &Pencil) -> Option<Vec<(Claim, Vec<Premise>)>> {
        let known = pencil.known(&self.problem.model, &self.problem.variables, pencil.rounds);
        let all = premises(&known, &Vec::from_iter(0..self.scopes.len()));
        let mut refuted = self.refutations(pencil, all.clone(), false)?;
        // A puzzle that has needed many trials will need many more.
        let mut most = FEWEST_SHRUNK + self.trials.len() / 4;
        if refuted.is_empty() {
            (refuted, most) = (self.refutations(pencil, all, true)?, MOST_SEARCHED_AND_SHRUNK);
        }
        refuted.sort_by_cached_key(|(_, core)| weight(core));
        refuted.truncate(most);
        for (supposed, core) in &mut refuted {
            let (claims, instances) = apart(core);
            let (claims, instances) = self.pare(&[*supposed], &claims, &instances)?;
            *core = premises(&claims, &instances);
        }
        let least = refuted.iter().map(|(_, core)| weight(core)).min().unwrap_or(0);
        refuted.retain(|(_, core)| 2 * weight(core) <= 3 * least);
        Some(refuted)
    }

    /// The values that can be refuted, each with a core of the premises that it contradicts. Without `searches`, only
    /// propagation is used to find them.
    fn refutations(
        &mut self,
        pencil: &Pencil,
        mut all: Vec<Premise>,
        searches: bool,
    ) -> Option<Vec<(Claim, Vec<Premise>)>> {
        let model = self.problem.model.clone();
        let stop = self.settings.stop.clone();
        let mut allowance = Allowance { stop: &stop, budget: Budget::UNLIMITED };
        let mut refuted = Vec::new();
        let open = (0..pencil.left.len())
            .filter(|variable| pencil.left[*variable].len() > 1 && (!searches || model.is_visible(*variable)));
        for supposed in
            open.flat_map(|variable| pencil.left[variable].iter().map(move |value| Claim::is(variable, *value)))
        {
            if self.possible.contains(&supposed) {
                continue;
            }
            if stop.is_due() {
                return None;
            }
            all.push(Premise::Claim(supposed));
            if searches || self.prover().soon_refutes(&all) {
                if self.prover().allows(&all, &mut allowance)? {
                    let prover = self.prover();
                    let solution: Vec<Claim> =
                        (0..pencil.left.len()).map(|variable| Claim::is(variable, prover.value(variable))).collect();
                    self.possible.extend(solution);
                } else {
                    let mut core = self.prover().core(&all);
                    core.retain(|premise| *premise != Premise::Claim(supposed));
                    refuted.push((supposed, core));
                }
            }
            all.pop();
            if searches && refuted.len() == MOST_SEARCHED {
                break;
            }
        }
        Some(refuted)
    }
}
