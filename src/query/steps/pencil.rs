//! Pencil marks: values that have been ruled out, round by round, on the way to the next step. Only those that the step
//! turns out to need are ever explained.

use super::Claim;
use super::prover::Premise;
use crate::model::{Model, VarId};
use rustc_hash::FxHashMap;

pub struct Finding {
    /// The round that made the finding, from 1. A finding depends only on those of earlier rounds.
    pub round: usize,
    pub ground: Ground,
}

pub enum Ground {
    Glance(usize),
    /// Supposing the value that was ruled out contradicts these premises.
    Trial(Vec<Premise>),
}

#[derive(Default)]
pub struct Pencil {
    /// By variable, the values that the steps so far have left, and those that the marks leave of them.
    told: Vec<Vec<i64>>,
    pub left: Vec<Vec<i64>>,
    pub findings: Vec<Finding>,
    /// For each mark, the findings that made it, which are all of one round.
    marks: FxHashMap<Claim, Vec<usize>>,
    pub rounds: usize,
}

impl Pencil {
    pub fn new(told: &[Vec<i64>]) -> Pencil {
        Pencil { told: told.to_vec(), left: told.to_vec(), ..Pencil::default() }
    }

    /// Records the findings of one round, and says whether they ruled anything out.
    pub fn add_round(&mut self, found: Vec<(Ground, Vec<Claim>)>) -> bool {
        let before = self.findings.len();
        for (ground, claims) in found.into_iter().filter(|(_, claims)| !claims.is_empty()) {
            for claim in claims {
                self.left[claim.variable].retain(|value| claim.allows(*value));
                self.marks.entry(claim).or_default().push(self.findings.len());
            }
            self.findings.push(Finding { round: self.rounds + 1, ground });
        }
        self.rounds += usize::from(self.findings.len() > before);
        self.findings.len() > before
    }

    /// The findings that made a mark. Empty for a claim that is not a mark, such as one that has been told.
    pub fn findings_of(&self, claim: Claim) -> &[usize] {
        self.marks.get(&claim).map_or(&[], Vec::as_slice)
    }

    /// The round that made a mark, or 0 for a claim that is not a mark.
    pub fn round_of(&self, claim: Claim) -> usize {
        self.findings_of(claim).first().map_or(0, |finding| self.findings[*finding].round)
    }

    /// Whether a single instance shows the claim, from what has been told alone.
    pub fn is_plain_to_see(&self, claim: Claim) -> bool {
        let finding = self.findings_of(claim).first().map(|finding| &self.findings[*finding]);
        matches!(finding, Some(Finding { round: 1, ground: Ground::Glance(_) }))
    }

    pub fn marks_on(&self, variable: VarId) -> impl Iterator<Item = Claim> + Clone {
        self.told[variable]
            .iter()
            .filter(move |value| !self.left[variable].contains(value))
            .map(move |value| !Claim::is(variable, *value))
    }

    /// The variables that the marks leave one value.
    pub fn settled(&self) -> Vec<VarId> {
        (0..self.left.len())
            .filter(|variable| self.left[*variable].len() == 1 && self.told[*variable].len() > 1)
            .collect()
    }

    pub fn has_only_plain_marks(&self) -> bool {
        self.marks.keys().all(|mark| self.is_plain_to_see(*mark))
    }

    pub fn has_marks_on_open_variables(&self) -> bool {
        self.marks.keys().any(|mark| self.left[mark.variable].len() > 1)
    }

    pub fn has_settled_by_one_finding(&self) -> bool {
        self.settled().into_iter().any(|variable| {
            let mut marks = self.marks_on(variable);
            let first = marks.next().map_or(&[][..], |mark| self.findings_of(mark));
            first.iter().any(|finding| marks.clone().all(|mark| self.findings_of(mark).contains(finding)))
        })
    }

    /// All that is known of some variables after so many rounds.
    pub fn known(&self, model: &Model, variables: &[VarId], rounds: usize) -> Vec<Claim> {
        let mut known = Vec::new();
        for &variable in variables {
            let domain = &model.array_of(variable).domain;
            match *self.told[variable] {
                [_] if domain.size() == 1 => {}
                [only] => known.push(Claim::is(variable, only)),
                _ => {
                    let gone = domain.values().filter(|value| !self.left[variable].contains(value));
                    let claims = gone.map(|value| !Claim::is(variable, value));
                    known.extend(claims.filter(|claim| rounds >= self.rounds || self.round_of(*claim) <= rounds));
                }
            }
        }
        known
    }
}

/// The claims that say which values are `left` to some variables.
pub fn told_of(model: &Model, left: &[Vec<i64>], variables: &[VarId]) -> Vec<Claim> {
    let mut known = Vec::new();
    for &variable in variables {
        let domain = &model.array_of(variable).domain;
        match *left[variable] {
            [only] if domain.size() > 1 => known.push(Claim::is(variable, only)),
            _ => known
                .extend(domain.values().filter(|it| !left[variable].contains(it)).map(|it| !Claim::is(variable, it))),
        }
    }
    known
}
