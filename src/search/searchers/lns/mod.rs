//! Large neighbourhood search (Shaw, 1998): keeps most of the best solution, and searches the rest for a better one.
//! It proves nothing, but where the proof is out of reach it finds far better solutions than one tree does.

mod neighbourhood;
mod submodels;

pub use submodels::SubmodelLns;

use super::adaptive_share::AdaptiveShare;
use super::{Best, GaveUp, Searched, Searcher};
use crate::base::budget::{Budget, Statistics, Step};
use crate::model::{Cube, TermId};
use crate::search::analyse::{Problem, definitions};
use crate::search::engine::{Fact, Strategy};
use crate::search::lower::Lowering;
use crate::search::tuning::Tuning;
use neighbourhood::{Neighbourhoods, Outcome, Tactic};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use std::sync::Arc;

/// The search may make about this many attempts without an improvement before its share falls.
const ATTEMPTS_ON_TRIAL: u64 = 100;
const FIXINGS_IN_AN_ATTEMPT: u64 = 8;
const TACTICS: [Tactic; 4] =
    [Tactic::Greedy, Tactic::Guided, Tactic::Yielding { is_greedy: true }, Tactic::Yielding { is_greedy: false }];

struct Attempt {
    neighbourhood: usize,
    patience: Budget,
}

pub struct Lns {
    problem: Arc<Problem>,
    cost: TermId,
    lowering: Lowering,
    random: Xoshiro256PlusPlus,
    /// The cube that is being searched, as facts. Every attempt assumes them, so that a run on one part of the search
    /// space finds no solution of another.
    region: Vec<Fact>,
    best: Option<Arc<Best>>,
    /// The cost that the engine has been required to beat.
    told: Option<i128>,
    neighbourhoods: Neighbourhoods,
    /// An attempt's budget is `work_on_an_attempt`, plus `FIXINGS_IN_AN_ATTEMPT` times `work_of_fixing`, which is the
    /// work that it took to propagate the whole best solution.
    work_on_an_attempt: u64,
    work_of_fixing: u64,
    attempt: Option<Attempt>,
    adaptive_share: AdaptiveShare,
}

impl Lns {
    /// `lowering` must be a lowering of `problem` without value precedence, which the best solution may violate.
    pub fn new(
        problem: &Arc<Problem>,
        cost: TermId,
        mut lowering: Lowering,
        seed: Option<u64>,
        tuning: Tuning,
    ) -> Self {
        lowering.set_greedy_search(problem, cost);
        let computed = Vec::from_iter(definitions(problem).iter().map(|definition| definition.variable));
        let propagating_once = 4 * problem.model.terms.count() as u64;
        let work_on_an_attempt = tuning.work_on_a_neighbourhood + propagating_once;
        Lns {
            problem: problem.clone(),
            cost,
            lowering,
            random: Xoshiro256PlusPlus::seed_from_u64(seed.unwrap_or(0)),
            region: Vec::new(),
            best: None,
            told: None,
            neighbourhoods: Neighbourhoods::new(problem, &computed, &TACTICS).for_one_engine(),
            work_on_an_attempt,
            work_of_fixing: 0,
            attempt: None,
            adaptive_share: AdaptiveShare::new(ATTEMPTS_ON_TRIAL * work_on_an_attempt),
        }
    }

    fn begin(&mut self, best: &Best, budget: &mut Budget) -> Attempt {
        if self.told.replace(best.cost) != Some(best.cost) {
            let granted = Budget::new(FIXINGS_IN_AN_ATTEMPT * self.work_on_an_attempt);
            let mut ample = granted;
            self.lowering.follow(&self.problem.variables, &best.assignment, &mut ample);
            self.work_of_fixing = ample.spent_since(granted) as u64;
            budget.spend(self.work_of_fixing as usize);
            self.lowering.require_below(self.cost, best.cost);
        }
        let neighbourhood = self.neighbourhoods.draw(&mut self.random);
        let kept = self.neighbourhoods.kept(neighbourhood, &self.problem, &best.assignment, &mut self.random);
        let tactic = self.neighbourhoods.tactic(neighbourhood);
        let is_greedy = matches!(tactic, Tactic::Greedy | Tactic::Yielding { is_greedy: true });
        self.lowering.engine.pin(if is_greedy { Strategy::FixedSearch } else { Strategy::Activity });
        let facts = [self.region.clone(), self.lowering.fixing(&kept, &best.assignment)].concat();
        self.lowering.engine.assume(&facts);
        budget.spend(6 * self.problem.variables.len() + 100);
        Attempt {
            neighbourhood,
            patience: Budget::new(self.work_on_an_attempt + FIXINGS_IN_AN_ATTEMPT * self.work_of_fixing),
        }
    }
}

impl Searcher for Lns {
    fn name(&self) -> &'static str {
        "neighbourhood search"
    }

    fn start(&mut self, cube: &Cube) {
        self.region = self.lowering.facts_of(cube);
        self.attempt = None;
    }

    fn improve_on(&mut self, best: &Arc<Best>) {
        self.best = Some(best.clone());
    }

    /// Never `Step::Exhausted`. An attempt that began before the last improvement may find a solution that is no
    /// better.
    fn next(&mut self, budget: &mut Budget, assignment: &mut [i64]) -> Searched {
        let best = self.best.clone().expect("it joins once there is a solution");
        let before = *budget;
        let mut attempt = self.attempt.take().unwrap_or_else(|| self.begin(&best, budget));
        let granted = Budget::new(budget.left().min(attempt.patience.left()));
        let mut slice = granted;
        let step = self.lowering.engine.solve(&mut slice);
        budget.spend(slice.spent_since(granted));
        attempt.patience.spend(slice.spent_since(granted));
        self.adaptive_share.spend(budget.spent_since(before));
        let is_yielding = matches!(self.neighbourhoods.tactic(attempt.neighbourhood), Tactic::Yielding { .. });
        match step {
            Step::Solution => {
                self.lowering.read(&self.problem.variables, assignment);
                self.neighbourhoods.judge(attempt.neighbourhood, Outcome::Improved { is_exhausted: false });
                self.adaptive_share.note_find();
                return Ok(Step::Solution);
            }
            Step::Paused if !attempt.patience.is_spent() => self.attempt = Some(attempt),
            Step::Paused => self.neighbourhoods.judge(attempt.neighbourhood, Outcome::Unfinished),
            Step::Exhausted if is_yielding && self.lowering.engine.drop_refuted(self.region.len()) => {
                self.attempt = Some(attempt);
            }
            Step::Exhausted => self.neighbourhoods.judge(attempt.neighbourhood, Outcome::Exhausted),
        }
        if self.lowering.engine.is_overgrown() { Err(GaveUp) } else { Ok(Step::Paused) }
    }

    fn share(&self) -> u64 {
        self.adaptive_share.share()
    }

    fn statistics(&self) -> Statistics {
        self.lowering.engine.statistics
    }
}
