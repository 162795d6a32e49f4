//! Large neighbourhood search in which each neighbourhood is a small model of its own, presolved and lowered afresh. An
//! attempt then costs no more than its free part, so this suits a problem that is too large for an engine.

use super::neighbourhood::{Neighbourhoods, Outcome, Tactic};
use crate::base::budget::{Budget, Statistics, Step};
use crate::model::{Cube, FinalCheck, Submodels, TermId, VarId};
use crate::search::analyse::{LinearForm, Problem, followers};
use crate::search::engine::Strategy;
use crate::search::lower::{Lowering, suits_relaxation, weight_of_engine};
use crate::search::searchers::adaptive_share::AdaptiveShare;
use crate::search::searchers::record::Record;
use crate::search::searchers::{Best, BranchAndBound, Searched, Searcher};
use crate::search::tuning::Tuning;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// The search may make about this many attempts without an improvement before its share falls.
const ATTEMPTS_ON_TRIAL: u64 = 100;
/// An attempt may search for this many times `Tuning::work_on_a_neighbourhood`, and a little longer after each one that
/// fails.
const FIRST_PATIENCE: f64 = 3.0;
const GROWTH_OF_PATIENCE: f64 = 1.001;
/// A neighbourhood is too large if setting it up would take this many times the work that is allowed for searching it.
const HEAVIEST_SETUP: u64 = 5;

struct Attempt {
    neighbourhood: usize,
    free: Vec<VarId>,
    searcher: BranchAndBound,
    /// The solution that the attempt started from, and the best solution of the submodel that it has found.
    base: Arc<Best>,
    check: FinalCheck,
    found: Option<Best>,
    patience: Budget,
}

pub struct SubmodelLns {
    problem: Arc<Problem>,
    submodels: Submodels,
    neighbourhoods: Neighbourhoods,
    /// For a variable, those that must be free with it: its aliases, and the followers that are computed from it.
    dependents: FxHashMap<VarId, Vec<VarId>>,
    /// The variables that are neither choices nor dependents, and so are always free.
    unruly: Vec<VarId>,
    record: Record,
    /// The value of each term in the solution `evaluated`, which is empty at first.
    values: Vec<i128>,
    evaluated: Vec<i64>,
    attempt: Option<Attempt>,
    patience: f64,
    tuning: Tuning,
    random: Xoshiro256PlusPlus,
    adaptive_share: AdaptiveShare,
    statistics: Statistics,
}

impl SubmodelLns {
    pub fn new(problem: &Arc<Problem>, cost: TermId, seed: Option<u64>, tuning: Tuning) -> Option<Self> {
        let model = &problem.model;
        let followers = followers(problem, LinearForm::of(&model.terms, &[(1, cost)]).as_ref(), &[]);
        let mut dependents: FxHashMap<VarId, Vec<VarId>> = FxHashMap::default();
        for follower in &followers {
            let inputs = follower.limits.iter().flat_map(|limit| problem.variables_of(&limit.form.parts));
            for input in FxHashSet::from_iter(inputs) {
                dependents.entry(input).or_default().push(follower.variable);
            }
        }
        for &variable in problem.variables.iter().filter(|variable| !problem.is_root(**variable)) {
            dependents.entry(problem.aliases[variable].root).or_default().push(variable);
        }
        let computed = Vec::from_iter(followers.iter().map(|follower| follower.variable));
        let tactics = [Tactic::Guided, Tactic::Greedy, Tactic::Relaxed];
        let neighbourhoods =
            Neighbourhoods::new(problem, &computed, &tactics[..2 + usize::from(suits_relaxation(model))]);
        let known = FxHashSet::from_iter(neighbourhoods.choices().iter().chain(&computed).copied());
        let is_unruly = |variable: &VarId| !known.contains(variable) && problem.domains[*variable].size() > 1;
        let patience = FIRST_PATIENCE * tuning.work_on_a_neighbourhood as f64;
        (!neighbourhoods.choices().is_empty()).then(|| SubmodelLns {
            problem: problem.clone(),
            submodels: Submodels::new(model),
            unruly: problem.roots().into_iter().filter(is_unruly).collect(),
            neighbourhoods,
            dependents,
            record: Record::new(problem),
            values: Vec::new(),
            evaluated: Vec::new(),
            attempt: None,
            patience,
            tuning,
            random: Xoshiro256PlusPlus::seed_from_u64(seed.unwrap_or(0)),
            adaptive_share: AdaptiveShare::new(ATTEMPTS_ON_TRIAL * patience as u64),
            statistics: Statistics::default(),
        })
    }

    /// Some choices with all that depends on them, rising.
    fn closure(&self, mut free: Vec<VarId>) -> Vec<VarId> {
        free.extend(&self.unruly);
        let mut seen = FxHashSet::from_iter(free.iter().copied());
        while let Some(variable) = free.pop() {
            free.extend(self.dependents.get(&variable).into_iter().flatten().filter(|it| seen.insert(**it)));
        }
        free.extend(seen);
        free.sort_unstable();
        free
    }

    /// `Err` if the attempt is over before its search begins.
    fn begin(&mut self, neighbourhood: usize, base: Arc<Best>, budget: &mut Budget) -> Result<Attempt, Outcome> {
        budget.spend(self.submodels.update(&mut self.values, &self.evaluated, &base.assignment));
        self.evaluated.clone_from(&base.assignment);
        let value = |term: TermId| self.values[term.index()];
        let drawn = self.neighbourhoods.free(
            neighbourhood,
            &self.problem,
            (&self.submodels, &value),
            &base.assignment,
            &mut self.random,
        );
        let free = self.closure(drawn);
        let (model, work) = self.submodels.of(&free, &value);
        budget.spend(2 * self.neighbourhoods.choices().len() + work / 2 + 20 * model.terms.count() + 500);
        let cost = model.cost().filter(|cost| model.terms.bounds(*cost).low < base.cost).ok_or(Outcome::Exhausted)?;
        let problem = Arc::new(Problem::new(Arc::new(model), &self.tuning));
        let setup = weight_of_engine(&problem).work();
        if problem.is_contradictory || setup > HEAVIEST_SETUP * self.patience as u64 {
            return Err(Outcome::Unfinished);
        }
        budget.spend(setup as usize);
        let mut lowering = Lowering::with_cost(&problem, Some(cost), Some(self.random.random()), self.tuning);
        match self.neighbourhoods.tactic(neighbourhood) {
            Tactic::Relaxed => lowering = lowering.relaxed(&problem, Some(cost)),
            Tactic::Greedy => {
                lowering.set_greedy_search(&problem, cost);
                lowering.engine.pin(Strategy::FixedSearch);
            }
            _ => lowering.engine.pin(Strategy::Activity),
        }
        let mut searcher = BranchAndBound::new(&problem, cost, lowering, self.tuning);
        searcher.start(&Cube::new());
        searcher.improve_on(&Arc::new(Best {
            cost: base.cost,
            assignment: free.iter().map(|it| base.assignment[*it]).collect(),
        }));
        let (check, patience) = (FinalCheck::new(&problem.model), Budget::new(self.patience as u64));
        Ok(Attempt { neighbourhood, free, searcher, base, check, found: None, patience })
    }

    /// Goes on with the attempt, or starts one.
    fn advance(&mut self, budget: &mut Budget) {
        let Some(mut attempt) = self.attempt.take() else {
            let best = self.record.best.clone().expect("it joins once there is a solution");
            let neighbourhood = self.neighbourhoods.draw(&mut self.random);
            match self.begin(neighbourhood, best, budget) {
                Ok(attempt) => self.attempt = Some(attempt),
                Err(outcome) => self.neighbourhoods.judge(neighbourhood, outcome),
            }
            return;
        };
        let step = attempt.search(budget);
        if step != Step::Exhausted && !attempt.patience.is_spent() {
            self.attempt = Some(attempt);
            return;
        }
        self.statistics += attempt.searcher.statistics();
        let Some(found) = attempt.found else {
            self.patience *= GROWTH_OF_PATIENCE;
            let outcome = if step == Step::Exhausted { Outcome::Exhausted } else { Outcome::Unfinished };
            self.neighbourhoods.judge(attempt.neighbourhood, outcome);
            return;
        };
        self.neighbourhoods.judge(attempt.neighbourhood, Outcome::Improved { is_exhausted: step == Step::Exhausted });
        self.adaptive_share.note_find();
        let mut assignment = attempt.base.assignment.clone();
        attempt.free.iter().zip(found.assignment).for_each(|(variable, value)| assignment[*variable] = value);
        self.record.set(Best { cost: found.cost, assignment });
    }
}

impl Attempt {
    fn search(&mut self, budget: &mut Budget) -> Step {
        let granted = Budget::new(budget.left().min(self.patience.left()));
        let (mut slice, mut assignment) = (granted, vec![0; self.free.len()]);
        let step = self.searcher.next(&mut slice, &mut assignment).unwrap_or_else(|_| {
            self.patience.renew(0);
            Step::Paused
        });
        if step == Step::Solution {
            self.check.evaluate(&assignment);
            let cost = self.check.cost().expect("a submodel keeps the cost");
            self.searcher.improve_on(&Arc::new(Best { cost, assignment: assignment.clone() }));
            self.found = Some(Best { cost, assignment });
        }
        let work = slice.spent_since(granted) + self.free.len();
        budget.spend(work);
        self.patience.spend(work);
        step
    }
}

impl Searcher for SubmodelLns {
    fn name(&self) -> &'static str {
        "neighbourhood search"
    }

    fn start(&mut self, _cube: &Cube) {}

    fn improve_on(&mut self, best: &Arc<Best>) {
        if self.record.adopt(best) {
            self.attempt = None;
        }
    }

    /// Never `Step::Exhausted`.
    fn next(&mut self, budget: &mut Budget, assignment: &mut [i64]) -> Searched {
        let before = *budget;
        self.advance(budget);
        let work = budget.spent_since(before);
        self.adaptive_share.spend(work);
        Ok(if self.record.report(work, assignment) { Step::Solution } else { Step::Paused })
    }

    fn share(&self) -> u64 {
        self.adaptive_share.share()
    }

    fn statistics(&self) -> Statistics {
        self.statistics
    }
}
