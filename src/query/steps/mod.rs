//! Solving as a person would: one deduction at a time, the easiest first.
//!
//! Each step works towards the value of a variable. Values are ruled out tentatively, as *pencil marks*, until some
//! variables have one value left. The cheapest argument for any of those is taken, and the marks that it does not need
//! are dropped. A mark comes from a *glance*, which is what one instance rules out by itself, or from a *trial*, which
//! supposes a value and reaches a contradiction. What the steps so far have shown is said to be *told*.

mod argument;
mod chain;
mod effort;
mod glance;
mod lines;
mod pencil;
mod prover;
mod rounds;

use super::Settings;
use crate::base::diagnostic::{Code, Diagnostic, Result, counted};
use crate::model::{Cone, Model, VarId};
use crate::search::analyse::Problem;
use argument::Argument;
pub use chain::Supposition;
use glance::Glance;
use pencil::Pencil;
use prover::{Premise, Prover};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::ops::Not;
use std::sync::Arc;

const MOST_VALUES_OF_ONE: usize = 2000;
const MOST_VALUES: usize = 200_000;

/// That a variable has a value, or has not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Claim {
    pub variable: VarId,
    pub value: i64,
    pub holds: bool,
}

impl Claim {
    fn is(variable: VarId, value: i64) -> Claim {
        Claim { variable, value, holds: true }
    }

    pub fn allows(self, value: i64) -> bool {
        (value == self.value) == self.holds
    }
}

impl Not for Claim {
    type Output = Claim;

    fn not(self) -> Claim {
        Claim { holds: !self.holds, ..self }
    }
}

/// One deduction: the claims in `from` and the instances in `by` imply the claims in `gives`. No instance of `by` can
/// be left out.
#[derive(Clone, Debug)]
pub struct Step {
    pub gives: Vec<Claim>,
    pub from: Vec<Claim>,
    pub by: Vec<usize>,
    /// The `all_different` of `by` in which the value has no other place, if that is the argument.
    pub only_place_in: Option<usize>,
    pub supposition: Option<Supposition>,
}

impl Step {
    fn new(gives: Vec<Claim>, from: Vec<Claim>, by: Vec<usize>) -> Step {
        Step { gives, from, by, only_place_in: None, supposition: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Every visible variable has its value.
    Unique,
    /// Nothing more follows.
    Multiple,
    Stopped,
}

/// An iterator over the steps.
pub struct Steps {
    /// The variables, and no rule.
    problem: Problem,
    settings: Settings,
    /// The variables of each instance.
    scopes: Vec<Vec<VarId>>,
    glances: FxHashMap<usize, Glance>,
    /// The instances that are too long for a glance and are swept instead, the next one first.
    lines: VecDeque<usize>,
    prover: Option<Prover>,
    /// Each supposition that has been refuted, with the premises that it contradicts.
    trials: Vec<(Claim, Vec<Premise>)>,
    /// By variable, the values that the steps so far leave it.
    told: Vec<Vec<i64>>,
    /// Values that some known solution has, which no trial need try to rule out.
    possible: FxHashSet<Claim>,
    /// Whether instances over one variable, the *clues*, are cited where they are needed instead of getting steps of
    /// their own. `clues` has the instances behind each claim that they give.
    cites_clues: bool,
    clues: FxHashMap<Claim, Vec<usize>>,
    waiting: VecDeque<Step>,
    /// `told`, once the clues have been read.
    start: Vec<Vec<i64>>,
    ending: Option<Ending>,
}

impl Steps {
    /// `solution` agrees with what is `given`. With `cites_clues`, an instance about one variable gets no step of its
    /// own, and is cited wherever it is needed.
    pub fn new(
        model: &Arc<Model>,
        given: &[Option<i64>],
        solution: &[i64],
        cites_clues: bool,
        settings: &Settings,
    ) -> Result<Steps> {
        check_size(model)?;
        let values = |(variable, given): (VarId, &Option<i64>)| {
            given.map_or_else(|| model.array_of(variable).domain.values().collect(), |value| vec![value])
        };
        let mut steps = Steps {
            problem: Problem::unconstrained(model.clone()),
            settings: settings.clone(),
            scopes: (0..model.instances.len()).map(|instance| model.scope_of(instance)).collect(),
            glances: FxHashMap::default(),
            lines: VecDeque::new(),
            prover: None,
            trials: Vec::new(),
            told: given.iter().enumerate().map(values).collect(),
            possible: solution.iter().enumerate().map(|(variable, value)| Claim::is(variable, *value)).collect(),
            cites_clues,
            clues: FxHashMap::default(),
            waiting: VecDeque::new(),
            start: Vec::new(),
            ending: None,
        };
        steps.find_lines();
        steps.read_clues();
        steps.start = steps.told.clone();
        Ok(steps)
    }

    /// Once there is no next step.
    pub fn ending(&self) -> Ending {
        self.ending.unwrap_or(Ending::Stopped)
    }

    fn prover(&mut self) -> &mut Prover {
        self.prover.get_or_insert_with(|| Prover::of_claims(&self.problem, 0..self.scopes.len(), self.settings.tuning))
    }

    fn is_told(&self, claim: Claim) -> bool {
        self.told[claim.variable].iter().all(|value| claim.allows(*value))
    }

    fn is_filled_in(&self) -> bool {
        self.problem.visible().iter().all(|variable| self.told[*variable].len() == 1)
    }

    fn tell(&mut self, step: Step) {
        for claim in &step.gives {
            self.told[claim.variable].retain(|value| claim.allows(*value));
        }
        self.waiting.push_back(step);
    }

    fn read_clues(&mut self) {
        let model = self.problem.model.clone();
        let mut about: FxHashMap<VarId, Vec<usize>> = FxHashMap::default();
        for instance in 0..self.scopes.len() {
            let [variable] = *self.scopes[instance] else { continue };
            let cone = Cone::of(&model.terms, model.instances[instance].term);
            let domain = model.array_of(variable).domain.values();
            let (allowed, barred): (Vec<i64>, Vec<i64>) =
                domain.partition(|value| cone.value(&model.terms, &mut Vec::new(), |_| *value) == 1);
            let mut gives: Vec<Claim> =
                barred.iter().map(|value| !Claim::is(variable, *value)).filter(|claim| !self.is_told(*claim)).collect();
            if gives.is_empty() {
                continue;
            }
            let (left, gone): (Vec<i64>, Vec<i64>) =
                allowed.iter().partition(|value| self.told[variable].contains(value));
            let mut from = Vec::new();
            if let [only] = *left {
                gives = vec![Claim::is(variable, only)];
                from.extend(gone.into_iter().map(|value| !Claim::is(variable, value)));
            }
            let instances = about.entry(variable).or_default();
            instances.push(instance);
            self.clues.extend(gives.iter().map(|claim| (*claim, instances.clone())));
            self.tell(Step::new(gives, from, vec![instance]));
        }
        // If the clues alone solve the puzzle, they keep their steps, since there would otherwise be none.
        self.cites_clues &= !self.is_filled_in();
        if self.cites_clues {
            self.waiting.clear();
        }
    }

    /// The arguments for the values that take the fewest rounds of pencil marks to find; none if no value follows.
    /// Unless `is_thorough`, it looks no further once one glance settles a variable. `None` if stopped.
    fn moves(&mut self, is_thorough: bool) -> Option<(Pencil, Vec<Argument>)> {
        let mut pencil = Pencil::new(&self.told);
        while pencil.settled().is_empty() {
            if !self.glance_round(&mut pencil) && !self.trial_round(&mut pencil)? {
                return Some((pencil, Vec::new()));
            }
        }
        // A value that takes several glances of the first round may be harder to see than one that a second round
        // finds.
        if pencil.has_only_plain_marks()
            && pencil.has_marks_on_open_variables()
            && (is_thorough || !pencil.has_settled_by_one_finding())
        {
            self.glance_round(&mut pencil);
        }
        let mut settled = pencil.settled();
        if settled.iter().any(|variable| self.problem.model.is_visible(*variable)) {
            settled.retain(|variable| self.problem.model.is_visible(*variable));
        }
        let arguments: Vec<_> =
            settled.into_iter().map(|variable| self.arguments_for(&pencil, variable)).collect::<Option<_>>()?;
        // A glance that was cut short may have missed something.
        (!self.settings.stop.is_due()).then(|| (pencil, arguments.into_iter().flatten().collect()))
    }

    /// Adds the steps that lead to the next value, and says whether there was one. `None` if stopped.
    fn advance(&mut self) -> Option<bool> {
        if let Some((step, _)) = self.sweep() {
            self.tell(step);
            return (!self.settings.stop.is_due()).then_some(true);
        }
        let (pencil, arguments) = self.moves(false)?;
        if let Some(easiest) = arguments.into_iter().min_by_key(|argument| effort::length(&pencil, argument)) {
            return self.present(&pencil, easiest).map(|()| true);
        }
        let marks: Vec<Claim> = self.problem.visible().iter().flat_map(|variable| pencil.marks_on(*variable)).collect();
        self.present_marks(&pencil, &marks).map(|()| false)
    }
}

impl Iterator for Steps {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        while self.waiting.is_empty() && self.ending.is_none() {
            self.ending = if self.is_filled_in() {
                Some(Ending::Unique)
            } else {
                match self.advance() {
                    Some(true) => None,
                    Some(false) => Some(Ending::Multiple),
                    None => Some(Ending::Stopped),
                }
            };
        }
        self.waiting.pop_front()
    }
}

fn check_size(model: &Model) -> Result<()> {
    let sizes =
        || model.arrays.iter().filter(|array| !array.variables.is_empty()).map(|array| (array, array.domain.size()));
    let cause = match sizes().find(|(_, size)| *size > MOST_VALUES_OF_ONE) {
        Some((array, _)) => format!("`{}` has more than {}", array.name, counted(MOST_VALUES_OF_ONE, "value")),
        None if sizes().map(|(array, size)| array.variables.len() * size).sum::<usize>() > MOST_VALUES => {
            format!("the variables have more than {} in all", counted(MOST_VALUES, "value"))
        }
        None => return Ok(()),
    };
    Err(Diagnostic::new(Code::Limit, format!("steps go value by value, and {cause}")).help("narrow the domains"))
}
