//! An engine that is asked what follows from claims about variables, and from instances that can be switched on.

use super::Claim;
use crate::base::budget::{Budget, Stop};
use crate::model::{Cone, TermId, VarId};
use crate::query::selectors::{Allowance, Selectors};
use crate::search::analyse::Problem;
use crate::search::engine::Fact;
use crate::search::tuning::Tuning;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Premise {
    Claim(Claim),
    Instance(usize),
}

pub fn premises(claims: &[Claim], instances: &[usize]) -> Vec<Premise> {
    claims.iter().copied().map(Premise::Claim).chain(instances.iter().copied().map(Premise::Instance)).collect()
}

pub fn apart(premises: &[Premise]) -> (Vec<Claim>, Vec<usize>) {
    let (mut claims, mut instances) = (Vec::new(), Vec::new());
    for premise in premises {
        match *premise {
            Premise::Claim(claim) => claims.push(claim),
            Premise::Instance(instance) => instances.push(instance),
        }
    }
    (claims, instances)
}

pub type Prover = Selectors<Premise>;

impl Prover {
    /// `problem` has the variables and no rule. The instances are off unless they are among the premises.
    pub fn of_claims(problem: &Problem, instances: impl Iterator<Item = usize>, tuning: Tuning) -> Prover {
        let mut prover = Selectors::new(problem, tuning);
        for &variable in &problem.variables {
            for value in problem.domains[variable].values() {
                let (claim, fact) = (Claim::is(variable, value), prover.lowering.has_value(variable, value));
                prover.add_fact(Premise::Claim(claim), fact);
                prover.add_fact(Premise::Claim(!claim), !fact);
            }
        }
        for instance in instances {
            let truth = problem.model.instances[instance].term;
            match prover.pair_as_clauses(problem, truth) {
                Some(selector) => prover.add_fact(Premise::Instance(instance), selector),
                None => prover.add_rule(Premise::Instance(instance), truth),
            }
        }
        prover
    }

    /// Posts a truth over two small variables under a new selector, as the values of each that support a value of the
    /// other. Propagation then rules out all that a glance would, where arithmetic would only move the bounds.
    fn pair_as_clauses(&mut self, problem: &Problem, truth: TermId) -> Option<Fact> {
        const MOST_VALUES: u64 = 32;
        let terms = &problem.model.terms;
        let cone = Cone::is_narrow(terms, [truth].into_iter(), 2).then(|| Cone::of(terms, truth))?;
        let [a, b] = *cone.variables else { return None };
        [a, b].iter().all(|variable| problem.domains[*variable].size() <= MOST_VALUES).then_some(())?;
        let selector = self.lowering.engine.new_truth();
        let mut scratch = Vec::new();
        for (own, other) in [(a, b), (b, a)] {
            for value in problem.domains[own].values() {
                let fits =
                    |theirs: &i64| cone.value(terms, &mut scratch, |it| if it == own { value } else { *theirs }) == 1;
                let (supports, clashes): (Vec<i64>, Vec<i64>) = problem.domains[other].values().partition(fits);
                let mut clause = vec![!selector, !self.lowering.has_value(own, value)];
                match *clashes {
                    [] => continue,
                    [only] => clause.push(!self.lowering.has_value(other, only)),
                    _ => clause.extend(supports.into_iter().map(|theirs| self.lowering.has_value(other, theirs))),
                }
                self.lowering.engine.add_clause(clause);
            }
        }
        Some(selector)
    }

    /// After `allows` has found a solution: a variable's value in it.
    pub fn value(&self, variable: VarId) -> i64 {
        self.lowering.engine.store.low(self.lowering.variable(variable))
    }

    /// A minimal subset of `soft` that cannot hold together with `firm`. All of `soft` with `firm` must be unsatisfiable.
    pub fn minimal(&mut self, firm: &[Premise], soft: &[Premise], stop: &Stop) -> Option<Vec<Premise>> {
        let allowance = &mut Allowance { stop, budget: Budget::UNLIMITED };
        let all = [firm, soft].concat();
        assert!(!self.allows(&all, allowance)?, "the premises clash");
        let core = self.core(&all);
        let mut clash = Vec::from_iter(soft.iter().copied().filter(|premise| core.contains(premise)));
        self.extract_mus(firm, &mut clash, allowance, |_, _, _, _| {}).then_some(clash)
    }
}
