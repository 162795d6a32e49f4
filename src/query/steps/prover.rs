//! An engine that is asked what follows from claims about variables, and from instances that can be switched on.

use super::Claim;
use crate::analyse::Problem;
use crate::budget::Budget;
use crate::engine::{Fact, Strategy};
use crate::lower::Lowering;
use crate::model::VarId;
use crate::query::selection::Allowance;
use crate::tuning::Tuning;
use rustc_hash::FxHashMap;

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

pub struct Prover {
    lowering: Lowering,
    /// The engine's fact for each premise. Only positive claims are stored; a negative one uses the negation.
    facts: FxHashMap<Premise, Fact>,
}

impl Prover {
    /// `problem` has the variables and no rule. The instances are off unless they are among the premises.
    pub fn new(problem: &Problem, instances: impl Iterator<Item = usize>, tuning: Tuning) -> Prover {
        let mut lowering = Lowering::new(problem, None, tuning);
        lowering.engine.pin(Strategy::Activity);
        let mut facts = FxHashMap::default();
        for &variable in &problem.variables {
            for value in problem.domains[variable].values() {
                facts.insert(Premise::Claim(Claim::is(variable, value)), lowering.has_value(variable, value));
            }
        }
        for instance in instances {
            facts.insert(Premise::Instance(instance), lowering.switch(problem.model.instances[instance].term));
        }
        Prover { lowering, facts }
    }

    fn fact(&self, premise: Premise) -> Fact {
        match premise {
            Premise::Claim(claim) if !claim.holds => !self.facts[&Premise::Claim(!claim)],
            _ => self.facts[&premise],
        }
    }

    fn facts(&self, premises: &[Premise]) -> Vec<Fact> {
        premises.iter().map(|premise| self.fact(*premise)).collect()
    }

    /// Whether the premises can hold together. `None` once the allowance is used up.
    pub fn allows(&mut self, premises: &[Premise], allowance: &mut Allowance<'_>) -> Option<bool> {
        let facts = self.facts(premises);
        allowance.solve(&mut self.lowering.engine, &facts)
    }

    /// Whether propagation alone refutes the premises.
    pub fn soon_refutes(&mut self, premises: &[Premise]) -> bool {
        let facts = self.facts(premises);
        !self.lowering.engine.probe(&facts, &mut { Budget::UNLIMITED })
    }

    /// After `allows` has refuted `premises`: an unsatisfiable core of them, in their order.
    pub fn core(&mut self, premises: &[Premise]) -> Vec<Premise> {
        self.lowering.engine.core().into_iter().map(|place| premises[place]).collect()
    }

    /// After `allows` has found a solution: a variable's value in it.
    pub fn value(&self, variable: VarId) -> i64 {
        self.lowering.engine.store.low(self.lowering.variable(variable))
    }

    pub fn prefer(&mut self, claim: Claim) {
        self.lowering.engine.prefer(self.fact(Premise::Claim(claim)));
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
        let instances = apart(&self.extract_mus(&firm, &premises(&[], instances), allowance)?).1;
        let claims = apart(&self.extract_mus(&premises(contrary, &instances), &premises(claims, &[]), allowance)?).0;
        Some((claims, instances))
    }

    /// Deletion-based MUS extraction: a minimal subset of `soft` that cannot hold together with `firm`. Later premises
    /// are dropped first. All of `soft` with `firm` must be unsatisfiable.
    pub fn extract_mus(
        &mut self,
        firm: &[Premise],
        soft: &[Premise],
        allowance: &mut Allowance<'_>,
    ) -> Option<Vec<Premise>> {
        let mut needed: Vec<Premise> = Vec::new();
        let mut doubtful = soft.to_vec();
        let mut left_out = None;
        loop {
            let all = [firm, &needed, &doubtful].concat();
            if self.allows(&all, allowance)? {
                needed.push(left_out.expect("they clash while none is left out"));
            } else {
                let core = self.core(&all);
                doubtful.retain(|premise| core.contains(premise));
            }
            left_out = doubtful.pop();
            let Some(premise) = left_out else { break };
            self.lowering.engine.prefer(!self.fact(premise));
        }
        needed.reverse();
        Some(needed)
    }
}
