//! An engine that is asked what follows from claims about variables, and from instances that can be switched on.

use super::Claim;
use crate::model::VarId;
use crate::query::selectors::{Allowance, Selectors};
use crate::search::analyse::Problem;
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
            prover.add_rule(Premise::Instance(instance), problem.model.instances[instance].term);
        }
        prover
    }

    /// After `allows` has found a solution: a variable's value in it.
    pub fn value(&self, variable: VarId) -> i64 {
        self.lowering.engine.store.low(self.lowering.variable(variable))
    }

    /// Minimises instances and claims that together refute `contrary`: first the instances, and then the claims.
    pub fn pare(
        &mut self,
        contrary: &[Claim],
        claims: &[Claim],
        instances: &[usize],
        allowance: &mut Allowance<'_>,
    ) -> Option<(Vec<Claim>, Vec<usize>)> {
        let firm = premises(&[contrary, claims].concat(), &[]);
        let instances = apart(&self.minimal(&firm, &premises(&[], instances), allowance)?).1;
        let claims = apart(&self.minimal(&premises(contrary, &instances), &premises(claims, &[]), allowance)?).0;
        Some((claims, instances))
    }

    /// A minimal subset of `soft` that cannot hold together with `firm`. All of `soft` with `firm` must be unsatisfiable.
    pub fn minimal(
        &mut self,
        firm: &[Premise],
        soft: &[Premise],
        allowance: &mut Allowance<'_>,
    ) -> Option<Vec<Premise>> {
        let all = [firm, soft].concat();
        assert!(!self.allows(&all, allowance)?, "the premises clash");
        let core = self.core(&all);
        let mut clash = Vec::from_iter(soft.iter().copied().filter(|premise| core.contains(premise)));
        self.extract_mus(firm, &mut clash, allowance, |_, _, _, _| {}).then_some(clash)
    }
}
