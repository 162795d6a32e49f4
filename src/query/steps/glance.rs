//! What one instance rules out by itself: all that a person sees who looks at just that row, or that clue.

use super::Claim;
use super::prover::{Premise, Prover, apart, premises};
use crate::base::budget::{Budget, Stop};
use crate::model::VarId;
use crate::query::Settings;
use crate::query::selectors::Allowance;
use crate::search::analyse::Problem;
use rustc_hash::FxHashMap;

/// What has not been ruled out after this much work is left for a trial to find.
const WORK_ON_A_LOOK: u64 = 2_000_000;
const MOST_WITNESSES: usize = 48;
const MOST_REMEMBERED: usize = 256;

pub struct Glance {
    instance: usize,
    /// A problem with the instance's variables, and no rule.
    problem: Problem,
    prover: Prover,
    stop: Stop,
    /// Recent assignments of the variables that satisfy the instance. Each supports its values without a new search.
    witnesses: Vec<Vec<i64>>,
    ruled_out: FxHashMap<Vec<Claim>, Vec<Claim>>,
    reasons: FxHashMap<[Vec<Claim>; 2], Vec<Claim>>,
}

impl Glance {
    pub fn new(whole: &Problem, instance: usize, scope: &[VarId], settings: &Settings) -> Glance {
        let problem = Problem { variables: scope.to_vec(), ..whole.emptied() };
        let prover = Prover::of_claims(&problem, [instance].into_iter(), settings.tuning);
        Glance {
            instance,
            problem,
            prover,
            stop: settings.stop.clone(),
            witnesses: Vec::new(),
            ruled_out: FxHashMap::default(),
            reasons: FxHashMap::default(),
        }
    }

    /// By variable, the values that the claims leave it.
    pub fn left_by(&self, known: &[Claim]) -> Vec<Vec<i64>> {
        let left = |variable: &VarId| {
            let own: Vec<&Claim> = known.iter().filter(|claim| claim.variable == *variable).collect();
            self.problem.domains[*variable]
                .values()
                .filter(|value| own.iter().all(|claim| claim.allows(*value)))
                .collect()
        };
        self.problem.variables.iter().map(left).collect()
    }

    /// By variable, the values that propagation leaves it, given the `known` claims. `None` if it refutes them.
    pub fn left_by_propagation(&mut self, known: &[Claim]) -> Option<Vec<Vec<i64>>> {
        let is_refuted = self.prover.soon_refutes(&premises(known, &[self.instance]));
        let left = |variable: &VarId| self.prover.lowering.possible(*variable).values().collect();
        (!is_refuted).then(|| self.problem.variables.iter().map(left).collect())
    }

    /// Whether the instance can hold with the `known` claims. If that takes long to tell, it is taken to.
    pub fn allows(&mut self, known: &[Claim]) -> bool {
        let mut allowance = Allowance { stop: &self.stop, budget: Budget::new(WORK_ON_A_LOOK) };
        self.prover.allows(&premises(known, &[self.instance]), &mut allowance) != Some(false)
    }

    /// The further values that the instance rules out, given the `known` claims. The instance must be satisfiable with
    /// those.
    pub fn rules_out(&mut self, known: &[Claim]) -> Vec<Claim> {
        if let Some(found) = self.ruled_out.get(known) {
            return found.clone();
        }
        let found = self.look(known);
        if self.ruled_out.len() == MOST_REMEMBERED {
            self.ruled_out.clear();
        }
        self.ruled_out.insert(known.to_vec(), found.clone());
        found
    }

    fn look(&mut self, known: &[Claim]) -> Vec<Claim> {
        let left = self.left_by(known);
        let mut unseen: Vec<Vec<i64>> =
            left.iter().map(|values| if values.len() > 1 { values.clone() } else { Vec::new() }).collect();
        let vouch = |unseen: &mut [Vec<i64>], witness: &[i64]| {
            for (values, seen) in unseen.iter_mut().zip(witness) {
                values.retain(|value| value != seen);
            }
        };
        for witness in
            self.witnesses.iter().filter(|witness| witness.iter().zip(&left).all(|(value, left)| left.contains(value)))
        {
            vouch(&mut unseen, witness);
        }
        let mut allowance = Allowance { stop: &self.stop, budget: Budget::new(WORK_ON_A_LOOK) };
        let mut assumed = premises(known, &[self.instance]);
        let mut found = Vec::new();
        for (place, &variable) in self.problem.variables.iter().enumerate() {
            while let Some(value) = unseen[place].pop() {
                assumed.push(Premise::Claim(Claim::is(variable, value)));
                for (other, values) in self.problem.variables.iter().zip(&unseen) {
                    if let Some(value) = values.last() {
                        self.prover.prefer(Premise::Claim(Claim::is(*other, *value)), true);
                    }
                }
                match self.prover.allows(&assumed, &mut allowance) {
                    Some(true) => {
                        let witness: Vec<i64> =
                            self.problem.variables.iter().map(|variable| self.prover.value(*variable)).collect();
                        vouch(&mut unseen, &witness);
                        self.witnesses.insert(0, witness);
                        self.witnesses.truncate(MOST_WITNESSES);
                    }
                    Some(false) => found.push(!Claim::is(variable, value)),
                    None => return found,
                }
                assumed.pop();
            }
        }
        found
    }

    /// A minimal subset of the `known` claims that, with the instance, refutes `contrary`. Earlier claims are
    /// preferred.
    pub fn reason(&mut self, contrary: Vec<Claim>, known: Vec<Claim>) -> Option<Vec<Claim>> {
        let question = [contrary, known];
        if let Some(reason) = self.reasons.get(&question) {
            return Some(reason.clone());
        }
        let (firm, soft) = (premises(&question[0], &[self.instance]), premises(&question[1], &[]));
        let needed = self.prover.minimal(&firm, &soft, &self.stop)?;
        if self.reasons.len() == MOST_REMEMBERED {
            self.reasons.clear();
        }
        Some(self.reasons.entry(question).or_insert(apart(&needed).0).clone())
    }
}
