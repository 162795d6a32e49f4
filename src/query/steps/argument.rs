//! Turns pencil marks into steps. What is plain to see goes into the step that needs it, and anything harder becomes a
//! step of its own before that.

use super::pencil::{Ground, Pencil};
use super::prover::{Prover, apart, premises};
use super::{Claim, Step, Steps};
use crate::model::{Gather, Member, Node, VarId};
use crate::search::analyse::Problem;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// One way to a conclusion about one variable.
pub struct Argument {
    pub gives: Vec<Claim>,
    pub is_trial: bool,
    /// The instances of the last inference, and the claims that it rests on, but for those in `glimpses`.
    pub by: Vec<usize>,
    pub from: Vec<Claim>,
    /// The *glimpses*: instances, each with the marks that it shows directly from what has been told.
    pub glimpses: Vec<(usize, Vec<Claim>)>,
}

impl Steps {
    /// Claims that together say that a conclusion is wrong.
    pub(super) fn contrary(&self, gives: &[Claim]) -> Vec<Claim> {
        if gives[0].holds {
            return vec![!gives[0]];
        }
        let others = self.problem.domains[gives[0].variable].values().map(|value| !Claim::is(gives[0].variable, value));
        others.filter(|claim| !gives.contains(claim)).collect()
    }

    /// The arguments for the one value that the marks leave a variable: one for each finding that made a mark on it in
    /// the last round that did.
    pub(super) fn arguments_for(&mut self, pencil: &Pencil, variable: VarId) -> Option<Vec<Argument>> {
        let last_round = pencil.marks_on(variable).map(|mark| pencil.round_of(mark)).max();
        let last_marks = pencil.marks_on(variable).filter(|mark| Some(pencil.round_of(*mark)) == last_round);
        let mut findings: Vec<usize> = last_marks.flat_map(|mark| pencil.findings_of(mark)).copied().collect();
        findings.sort_unstable();
        findings.dedup();
        let gives = vec![Claim::is(variable, pencil.left[variable][0])];
        findings.into_iter().map(|finding| self.argument(pencil, finding, gives.clone())).collect()
    }

    fn argument(&mut self, pencil: &Pencil, finding: usize, gives: Vec<Claim>) -> Option<Argument> {
        let variable = gives[0].variable;
        let model = self.problem.model.clone();
        // To conclude that a variable has a value, the argument also needs the marks that other findings made on it.
        let mut own = pencil.known(&model, &[variable], pencil.rounds);
        own.retain(|claim| gives[0].holds && !pencil.findings_of(*claim).contains(&finding));
        let (from, by) = match &pencil.findings[finding].ground {
            Ground::Trial(core) => {
                let (claims, instances) = apart(core);
                own.retain(|claim| !claims.contains(claim));
                ([claims, own].concat(), instances)
            }
            Ground::Glance(instance) => {
                let mut known = pencil.known(&model, &self.scopes[*instance], pencil.findings[finding].round - 1);
                own.retain(|claim| !known.contains(claim));
                known.append(&mut own);
                (self.reason(pencil, *instance, &gives, known)?, vec![*instance])
            }
        };
        let (plain, from): (Vec<Claim>, _) =
            from.into_iter().partition(|claim| pencil.is_plain_to_see(*claim) && !self.is_told(*claim));
        let is_trial = matches!(pencil.findings[finding].ground, Ground::Trial(_));
        Some(Argument { gives, is_trial, glimpses: fewest_glimpses(pencil, plain, &by), by, from })
    }

    /// A minimal subset of `known` from which the instance implies `gives`. Claims are preferred in the order in which
    /// a person looks: values that are filled in, then the marks of earlier rounds, and among those, marks about the
    /// same value.
    fn reason(
        &mut self,
        pencil: &Pencil,
        instance: usize,
        gives: &[Claim],
        mut known: Vec<Claim>,
    ) -> Option<Vec<Claim>> {
        known.sort_by_key(|claim| {
            let is_same_value = gives.iter().any(|given| given.value == claim.value);
            (!claim.holds, pencil.round_of(*claim).max(1), !is_same_value, claim.variable != gives[0].variable)
        });
        let contrary = self.contrary(gives);
        self.glance(instance).reason(contrary, known)
    }

    /// Adds the step for an argument, after the steps that establish its premises.
    pub(super) fn present(
        &mut self,
        pencil: &Pencil,
        Argument { gives, is_trial, mut by, mut from, glimpses }: Argument,
    ) -> Option<()> {
        let marks = Vec::from_iter(glimpses.iter().flat_map(|(_, marks)| marks).chain(&from).copied());
        let only_place_in =
            by.first().copied().filter(|unit| !is_trial && self.has_only_place(*unit, gives[0], &marks));
        for (instance, marks) in glimpses {
            let known = pencil.known(&self.problem.model, &self.scopes[instance], 0);
            let reasons: Vec<_> = marks
                .iter()
                .map(|mark| self.reason(pencil, instance, &[*mark], known.clone()))
                .collect::<Option<_>>()?;
            // What a rule excludes whatever else is known is worth a step of its own, which later steps build on.
            let stays_open = |mark: &Claim| pencil.left[mark.variable].len() > 1 && mark.variable != gives[0].variable;
            if reasons.iter().all(Vec::is_empty) && marks.iter().all(stays_open) {
                from.extend(marks);
            } else {
                from.extend(reasons.concat());
                by.push(instance);
            }
        }
        let mut step = self.pared(Step::new(gives, from, by))?;
        self.present_marks(pencil, &step.from)?;
        if self.cites_clues {
            step = self.with_clues_cited(step)?;
        } else if let ([only], true) = (&*step.by, step.gives[0].holds) {
            let likewise = self.settled_likewise(*only, &step);
            step.gives.extend(likewise);
        }
        step.only_place_in = only_place_in.filter(|unit| step.by.contains(unit) && step.gives.len() == 1);
        if is_trial && step.by.len() > 1 {
            step.supposition = Some(self.supposition(&step)?);
        }
        self.tell(step);
        Some(())
    }

    /// Whether an instance is an `all_different` in which every value must come, and the `marks` with what has been told
    /// leave the claim's value no other variable.
    fn has_only_place(&self, instance: usize, claim: Claim, marks: &[Claim]) -> bool {
        let (model, scope) = (&self.problem.model, &self.scopes[instance]);
        let Node::Gather(Gather::AllDifferent, members) = &model.terms[model.instances[instance].term] else {
            return false;
        };
        let array = model.array_of(claim.variable);
        let is_plain =
            |member: &Member| model.terms.as_variable(member.value).is_some_and(|it| array.variables.contains(&it));
        let mut others =
            scope.iter().filter(|other| **other != claim.variable).map(|other| !Claim::is(*other, claim.value));
        claim.holds
            && members.iter().all(is_plain)
            && scope.len() == array.domain.size()
            && others.all(|other| self.is_told(other) || marks.contains(&other))
    }

    /// Adds steps for those of the claims that are still only in pencil.
    pub(super) fn present_marks(&mut self, pencil: &Pencil, claims: &[Claim]) -> Option<()> {
        let mut groups: BTreeMap<(usize, VarId), Vec<Claim>> = BTreeMap::new();
        for claim in claims.iter().filter(|claim| !self.is_told(**claim)) {
            groups.entry((pencil.findings_of(*claim)[0], claim.variable)).or_default().push(*claim);
        }
        for ((finding, _), mut marks) in groups {
            marks.retain(|mark| !self.is_told(*mark));
            if !marks.is_empty() {
                let argument = self.argument(pencil, finding, marks)?;
                self.present(pencil, argument)?;
            }
        }
        Some(())
    }

    /// The step without the instances that it does not need, and then without the claims that it does not need.
    fn pared(&mut self, Step { gives, mut from, mut by, .. }: Step) -> Option<Step> {
        from.sort_unstable();
        from.dedup();
        by.sort_unstable();
        by.dedup();
        let contrary = self.contrary(&gives);
        if by.len() > 1 || !self.is_taken_in_at_a_glance(by[0]) {
            (from, by) = self.pare(&contrary, &from, &by)?;
        } else {
            from.retain(|claim| self.scopes[by[0]].contains(&claim.variable));
            from = self.glance(by[0]).reason(contrary, from)?;
        }
        Some(Step::new(gives, from, by))
    }

    /// Minimises instances and claims that together refute `contrary`: first the instances, and then the claims. That
    /// takes many searches, so they are made by an engine that has nothing but those instances.
    pub(super) fn pare(
        &self,
        contrary: &[Claim],
        claims: &[Claim],
        instances: &[usize],
    ) -> Option<(Vec<Claim>, Vec<usize>)> {
        let scopes = instances.iter().flat_map(|instance| self.scopes[*instance].iter().copied());
        let mut variables = Vec::from_iter(scopes.chain(contrary.iter().chain(claims).map(|claim| claim.variable)));
        variables.sort_unstable();
        variables.dedup();
        let problem = Problem { variables, ..self.problem.emptied() };
        let mut prover = Prover::of_claims(&problem, instances.iter().copied(), self.settings.tuning);
        let (firm, stop) = (premises(&[contrary, claims].concat(), &[]), &self.settings.stop);
        let instances = apart(&prover.minimal(&firm, &premises(&[], instances), stop)?).1;
        let claims = apart(&prover.minimal(&premises(contrary, &instances), &premises(claims, &[]), stop)?).0;
        Some((claims, instances))
    }

    /// Replaces the premises that come from clues by the clues' instances, since no step has established them.
    fn with_clues_cited(&mut self, mut step: Step) -> Option<Step> {
        let cited: Vec<usize> = step.from.iter().filter_map(|claim| self.clues.get(claim)).flatten().copied().collect();
        if cited.is_empty() {
            return Some(step);
        }
        step.from.retain(|claim| !self.clues.contains_key(claim));
        step.by.extend(cited);
        self.pared(step)
    }

    /// The values of other variables that the step's one instance also settles, from the same premises.
    fn settled_likewise(&mut self, instance: usize, step: &Step) -> Vec<Claim> {
        if !self.is_taken_in_at_a_glance(instance) {
            return Vec::new();
        }
        let ruled_out = self.glance(instance).rules_out(&step.from);
        let left = self.glance(instance).left_by(&[&step.from[..], &ruled_out].concat());
        let settled = self.scopes[instance].iter().zip(left).filter(|(_, left)| left.len() == 1);
        let claims = settled.map(|(variable, left)| Claim::is(*variable, left[0]));
        claims.filter(|claim| !self.is_told(*claim) && !step.gives.contains(claim)).collect()
    }
}

/// Covers some marks greedily with the instances that show them. Those `in_hand` cost nothing more.
fn fewest_glimpses(pencil: &Pencil, mut marks: Vec<Claim>, in_hand: &[usize]) -> Vec<(usize, Vec<Claim>)> {
    let mut glimpses = Vec::new();
    while !marks.is_empty() {
        let mut shown: FxHashMap<usize, Vec<Claim>> = FxHashMap::default();
        for &mark in &marks {
            for finding in pencil.findings_of(mark) {
                if let Ground::Glance(instance) = pencil.findings[*finding].ground {
                    shown.entry(instance).or_default().push(mark);
                }
            }
        }
        let best =
            shown.into_iter().max_by_key(|(instance, marks)| (in_hand.contains(instance), marks.len(), *instance));
        let best = best.expect("a glance has made each mark");
        marks.retain(|mark| !best.1.contains(mark));
        glimpses.push(best);
    }
    glimpses
}
