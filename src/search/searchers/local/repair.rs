//! The breakout method (Morris, 1993): local search that lowers the weighted violation of the rules, one move at a
//! time.
//!
//! At a local minimum the broken rules gain weight, until some move is an improvement again. So the search concentrates
//! on the rules that are hardest to satisfy. When optimising, beating the best cost so far is one more rule.

use super::construction::Construction;
use super::walk::Walk;
use crate::base::budget::{Budget, Statistics, Step};
use crate::model::{Cube, TermId};
use crate::search::analyse::{LinearForm, Problem};
use crate::search::searchers::adaptive_share::AdaptiveShare;
use crate::search::searchers::record::Record;
use crate::search::searchers::{Best, Searched, Searcher};
use std::sync::Arc;

/// How many moves without a gain, for each broken rule, are taken for a local minimum. No one figure suits every
/// problem, so the search runs in *eras*, which use these in turn and each start from the first weights.
const PATIENCES: [usize; 4] = [16, 256, 4, 2048];
/// The moves of the first era, for each variable. Each later one is a little longer.
const FIRST_ERA: usize = 200;
const ERA_GROWTH: f64 = 1.2;
/// After at least this many local minima, each weight moves back towards its first value by the fraction `SMOOTHING`,
/// so that old minima are forgotten.
const MINIMA_BETWEEN_SMOOTHINGS: usize = 100;
const SMOOTHING: f64 = 0.1;
/// The work that the search may do without progress before its share falls: a base amount, plus an amount for each
/// rule and for each value of a choice. At most `MOST_VALUES_ON_TRIAL` values of one choice count.
const LEAST_TRIAL: u64 = 1_500_000;
const TRIAL_FOR_A_RULE: u64 = 200;
const TRIAL_FOR_A_VALUE: u64 = 20;
const MOST_VALUES_ON_TRIAL: u64 = 1000;

pub struct Repair {
    walk: Walk,
    construction: Option<Construction>,
    adaptive_share: AdaptiveShare,
    moves: u64,
    /// About the number of variables for each rule, and at least 1. It scales the patience, since a rule over many
    /// variables has many moves to try.
    breadth: usize,
    record: Record,
    is_optimising: bool,
    /// The fewest broken rules so far. Until there is a solution, a new record counts as progress for the
    /// `AdaptiveShare`.
    fewest_broken: usize,
    era: usize,
    moves_left: usize,
    failures: usize,
    minima: usize,
    /// Whether one worsening move may be accepted, provided that it breaks no further rule. This is allowed after each
    /// local minimum, because raising weights cannot help where a single rule must get worse before it is met, as with
    /// an equation that is nearly satisfied.
    may_stray: bool,
}

impl Repair {
    pub fn new(problem: &Arc<Problem>, cost: Option<TermId>, seed: Option<u64>) -> Option<Repair> {
        let cost = match cost {
            Some(cost) => Some(LinearForm::of(&problem.model.terms, &[(1, cost)])?),
            None => None,
        };
        let mut walk = Walk::of_all(problem, cost.as_ref(), true, seed)?;
        let moves_left = FIRST_ERA * walk.free.len();
        let rules = walk.first_weights.len();
        let breadth = 1 + walk.free.len() / (rules + 1);
        let values: u64 =
            walk.free.iter().map(|choice| walk.graph.domains[*choice].size().min(MOST_VALUES_ON_TRIAL)).sum();
        Some(Repair {
            construction: Some(Construction::new(&mut walk)),
            walk,
            adaptive_share: AdaptiveShare::new(
                LEAST_TRIAL + TRIAL_FOR_A_RULE * rules as u64 + TRIAL_FOR_A_VALUE * values,
            ),
            moves: 0,
            breadth,
            record: Record::new(problem),
            is_optimising: cost.is_some(),
            fewest_broken: usize::MAX,
            era: 0,
            moves_left,
            failures: 0,
            minima: 0,
            may_stray: false,
        })
    }

    fn step(&mut self) {
        if let Some(construction) = &mut self.construction {
            if construction.step(&mut self.walk) {
                self.construction = None;
            }
            return;
        }
        self.moves += 1;
        let suspect = self.walk.culprit().unwrap_or_else(|| self.walk.anyone());
        self.walk.try_move(suspect);
        let added = self.walk.graph.added_penalty();
        let is_gain = added < -f64::from(f32::EPSILON);
        let is_level = added <= f64::from(f32::EPSILON);
        let strays = self.may_stray && !is_level && !self.walk.graph.breaks_another();
        self.may_stray &= !strays;
        self.walk.conclude(is_level || strays, is_gain);
        if self.record.best.is_none() && self.walk.graph.broken().len() < self.fewest_broken {
            self.fewest_broken = self.walk.graph.broken().len();
            self.adaptive_share.note_find();
        }
        self.failures = if is_gain { 0 } else { self.failures + 1 };
        if self.failures > PATIENCES[self.era % PATIENCES.len()] * self.walk.graph.broken().len() * self.breadth {
            self.failures = 0;
            self.may_stray = true;
            self.raise_weights();
        }
        self.moves_left -= 1;
        if self.moves_left == 0 {
            self.era += 1;
            self.moves_left = ((FIRST_ERA * self.walk.free.len()) as f64 * ERA_GROWTH.powi(self.era as i32)) as usize;
            self.walk.graph.weights.clone_from(&self.walk.first_weights);
        }
    }

    /// Saves the present solution, and moves on from it.
    fn save(&mut self) {
        let (cost, mut assignment) = (self.walk.graph.cost(), vec![0; self.walk.model.variable_count()]);
        self.walk.write(&mut assignment);
        self.walk.graph.work += assignment.len();
        if self.record.is_beaten_by(cost.into()) {
            self.adaptive_share.note_find();
        }
        self.record.set(Best { cost: cost.into(), assignment });
        if self.is_optimising {
            self.walk.graph.limit_cost(cost - 1);
        } else {
            self.walk.scatter(1 + self.walk.free.len() / 10);
        }
    }

    fn raise_weights(&mut self) {
        let graph = &mut self.walk.graph;
        for place in 0..graph.broken().len() {
            let rule = graph.broken()[place] as usize;
            graph.weights[rule] += self.walk.first_weights[rule];
        }
        self.minima += 1;
        if self.minima >= MINIMA_BETWEEN_SMOOTHINGS.max(graph.weights.len() / 50) {
            self.minima = 0;
            for (weight, first) in graph.weights.iter_mut().zip(&self.walk.first_weights) {
                *weight -= SMOOTHING * (*weight - first);
            }
        }
    }
}

impl Searcher for Repair {
    fn name(&self) -> &'static str {
        "local search"
    }

    fn start(&mut self, _cube: &Cube) {}

    fn improve_on(&mut self, best: &Arc<Best>) {
        if self.record.adopt(best) {
            self.construction = None;
            self.walk.graph.load(&best.assignment);
            self.walk.graph.limit_cost(best.cost as i64 - 1);
        }
    }

    /// Never `Step::Exhausted`. A solution may come more than once.
    fn next(&mut self, budget: &mut Budget, assignment: &mut [i64]) -> Searched {
        while !budget.is_spent() {
            if self.construction.is_none() && self.walk.graph.broken().is_empty() {
                self.save();
            } else {
                self.step();
            }
            let work = 1 + self.walk.take_work();
            self.adaptive_share.spend(work);
            budget.spend(work);
            if self.record.report(work, assignment) {
                return Ok(Step::Solution);
            }
        }
        Ok(Step::Paused)
    }

    fn share(&self) -> u64 {
        self.adaptive_share.share()
    }

    fn statistics(&self) -> Statistics {
        Statistics { nodes: self.moves, ..Statistics::default() }
    }
}
