//! Retells a trial as a person would: a supposition, what follows from it rule by rule, and the rule that it breaks.

use super::pencil::told_of;
use super::{Claim, Step, Steps};

#[derive(Clone, Debug)]
pub struct Supposition {
    pub supposed: Vec<Claim>,
    /// Each instance, with what it gives from the step's premises, the supposition and the links before it.
    pub links: Vec<(usize, Vec<Claim>)>,
    /// How many of the first links do not need the supposition, and only pencil in what the premises leave.
    pub groundwork: usize,
    /// The instance that then cannot hold. `None` if no chain leads to one, so that several cases have to be tried.
    pub broken: Option<usize>,
}

/// The values that an instance has ruled out, and the claims that it had to go on.
struct Link {
    instance: usize,
    known: Vec<Claim>,
    ruled_out: Vec<Claim>,
    is_groundwork: bool,
}

impl Steps {
    /// `None` if stopped.
    pub(super) fn supposition(&mut self, step: &Step) -> Option<Supposition> {
        let contrary = self.contrary(&step.gives);
        let supposed = if step.gives.len() == 1 { vec![!step.gives[0]] } else { contrary.clone() };
        let mut left = Vec::from_iter(self.problem.domains.iter().map(|domain| Vec::from_iter(domain.values())));
        narrow(&mut left, &step.from);
        let mut start = left.clone();
        let mut links = Vec::new();
        self.follow(&step.by, &mut left, &mut links, true);
        narrow(&mut left, &contrary);
        let Some(broken) = self.follow(&step.by, &mut left, &mut links, false) else {
            return Some(Supposition { supposed, links: Vec::new(), groundwork: 0, broken: None });
        };
        let known = told_of(&self.problem.model, &left, &self.scopes[broken]);
        let needed = self.glance(broken).reason(Vec::new(), known)?;
        let mut links = self.needed_links(links, needed)?;
        // Where a link leaves a variable one value, say that value.
        for claim in links.iter_mut().flat_map(|link| &mut link.ruled_out) {
            narrow(&mut start, &[*claim]);
            if let [only] = *start[claim.variable] {
                *claim = Claim::is(claim.variable, only);
            }
        }
        let groundwork = links.iter().filter(|link| link.is_groundwork).count();
        let links = links.into_iter().map(|link| (link.instance, link.ruled_out)).collect();
        Some(Supposition { supposed, links, groundwork, broken: Some(broken) })
    }

    /// Lets the instances rule out values in turn, until none does or one cannot hold. Returns that one.
    fn follow(
        &mut self,
        instances: &[usize],
        left: &mut [Vec<i64>],
        links: &mut Vec<Link>,
        is_groundwork: bool,
    ) -> Option<usize> {
        let mut idle = 0;
        for &instance in instances.iter().cycle() {
            let known = told_of(&self.problem.model, left, &self.scopes[instance]);
            if !is_groundwork && !self.glance(instance).allows(&known) {
                return Some(instance);
            }
            let ruled_out = self.ruled_out_by(instance, &known, left);
            narrow(left, &ruled_out);
            idle = if ruled_out.is_empty() { idle + 1 } else { 0 };
            if idle == instances.len() {
                break;
            }
            links.push(Link { instance, known, ruled_out, is_groundwork });
        }
        None
    }

    fn ruled_out_by(&mut self, instance: usize, known: &[Claim], left: &[Vec<i64>]) -> Vec<Claim> {
        if self.is_taken_in_at_a_glance(instance) {
            return self.glance(instance).rules_out(known);
        }
        let after = self.glance(instance).left_by_propagation(known).unwrap_or_default();
        let gone = |(&variable, after): (&usize, Vec<i64>)| {
            left[variable]
                .iter()
                .filter(move |value| !after.contains(value))
                .map(move |value| !Claim::is(variable, *value))
        };
        self.scopes[instance].iter().zip(after).flat_map(gone).collect()
    }

    /// Goes back from the `needed` claims of the contradiction, and keeps only what of each link leads to them.
    fn needed_links(&mut self, mut links: Vec<Link>, mut needed: Vec<Claim>) -> Option<Vec<Link>> {
        for Link { instance, known, ruled_out, .. } in links.iter_mut().rev() {
            ruled_out
                .retain(|mark| needed.iter().any(|claim| claim.variable == mark.variable && !claim.allows(mark.value)));
            for mark in ruled_out {
                needed.extend(self.glance(*instance).reason(vec![!*mark], known.clone())?);
            }
        }
        links.retain(|link| !link.ruled_out.is_empty());
        Some(links)
    }
}

fn narrow(left: &mut [Vec<i64>], claims: &[Claim]) {
    for claim in claims {
        left[claim.variable].retain(|value| claim.allows(*value));
    }
}
