//! What the local searches share: the present assignment, the making and undoing of moves, and the rules' weights.

use super::axes::Axes;
use super::moves::Kind;
use super::selector::MoveSelector;
use crate::model::{Model, VarId};
use crate::search::analyse::{LinearForm, Problem, followers, rows};
use crate::search::invariants::{Design, InvariantGraph, Suspect};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// How many steps of the invariant graph make a unit of work, and how many steps are charged for drawing a move.
const STEPS_IN_A_UNIT: usize = 2;
const STEPS_OF_A_DRAW: usize = 16;
/// In a larger domain, some new values are drawn near the present one instead of uniformly.
const MOST_VALUES_DRAWN_EVENLY: u64 = 16;
/// A value is an array's background if at least this share of it has the value. `anyone` draws up to
/// `DRAWS_PAST_BACKGROUND` choices in search of one with another value.
const BACKGROUND: f64 = 0.7;
const DRAWS_PAST_BACKGROUND: usize = 12;
/// At each review, the weight of every broken rule rises by the fraction `RISE`. That is slow enough not to disturb a
/// cooling, but it grows to `STEEPEST_RISE` over `REVIEWS_OF_PATIENCE` reviews without a solution. If there has been a
/// solution since the last review, every weight is multiplied by `CHEAPER`. A weight stays within `WIDEST_SWING` times
/// its first.
const RISE: f64 = 0.004;
const STEEPEST_RISE: f64 = 0.1;
const REVIEWS_OF_PATIENCE: f64 = 2000.0;
const CHEAPER: f64 = 0.997;
const WIDEST_SWING: f64 = 1000.0;
/// A review reads every weight, so with more rules than this they come less often.
const RULES_FOR_A_REVIEW: usize = 800;

/// What a walk leaves to the searcher that uses it.
#[derive(Default)]
pub struct Reserved<'r> {
    /// Variables that the walk neither moves nor computes.
    pub variables: &'r [VarId],
    pub watched: &'r [LinearForm],
}

pub struct Walk {
    pub model: Arc<Model>,
    /// The problem's variables.
    variables: Vec<VarId>,
    pub graph: InvariantGraph,
    pub random: Xoshiro256PlusPlus,
    pub first_weights: Vec<f64>,
    /// The choices that moves may change. `is_free` is the same set, indexed by variable.
    pub free: Vec<VarId>,
    pub is_free: Vec<bool>,
    /// By index in `Model::arrays`.
    pub(super) axes: Vec<Axes>,
    pub(super) values_by_cost: FxHashMap<VarId, Vec<i64>>,
    selector: MoveSelector<Kind>,
    /// The graph's work when the present move began.
    work_before: usize,
    reviews: usize,
    /// The reviews since the walk was last at a solution.
    infeasible_reviews: f64,
    was_feasible: bool,
}

impl Walk {
    /// A walk that moves every choice. `None` if there is none, or the problem is too large.
    pub fn of_all(problem: &Problem, cost: Option<&LinearForm>, limits_cost: bool, seed: Option<u64>) -> Option<Walk> {
        Walk::new(problem, cost, limits_cost, &Reserved::default(), seed).filter(|walk| !walk.free.is_empty())
    }

    pub fn new(
        problem: &Problem,
        cost: Option<&LinearForm>,
        limits_cost: bool,
        reserved: &Reserved<'_>,
        seed: Option<u64>,
    ) -> Option<Walk> {
        let mut is_free = vec![true; problem.domains.len()];
        reserved.variables.iter().for_each(|variable| is_free[*variable] = false);
        let mut rows = rows(problem);
        rows.retain(|row| row.truths.iter().all(|truth| is_free[*truth]));
        let mut taken = Vec::from_iter(rows.iter().flat_map(|row| &row.truths).chain(reserved.variables).copied());
        // The searcher may have taken over rules that hold a watched variable back.
        taken.extend(reserved.watched.iter().flat_map(|form| problem.variables_of(&form.parts)));
        let followers = followers(problem, cost, &taken);
        let design = Design { cost, limits_cost, followers: &followers, rows: &rows, watched: reserved.watched };
        let graph = InvariantGraph::new(problem, &design)?;
        for (variable, is_free) in is_free.iter_mut().enumerate() {
            *is_free &= graph.domains[variable].size() > 1;
        }
        let model = &problem.model;
        let row_in = FxHashMap::from_iter(rows.iter().map(|row| (model.owners[row.truths[0]], &row.truths[..])));
        let arrays = model.arrays.iter().zip(0..);
        let mut walk = Walk {
            axes: arrays.map(|(array, place)| Axes::of(array, &model.arrays, row_in.get(&place).copied())).collect(),
            model: model.clone(),
            variables: problem.variables.clone(),
            random: Xoshiro256PlusPlus::seed_from_u64(seed.unwrap_or(0)),
            first_weights: graph.weights.clone(),
            free: graph.choices.iter().copied().filter(|choice| is_free[*choice]).collect(),
            is_free,
            values_by_cost: graph.values_by_cost(),
            graph,
            selector: MoveSelector::new(vec![Kind::Change]),
            work_before: 0,
            reviews: 0,
            infeasible_reviews: 0.0,
            was_feasible: false,
        };
        walk.selector = MoveSelector::new(walk.kinds());
        Some(walk)
    }

    pub(super) fn axes(&self, choice: VarId) -> &Axes {
        &self.axes[self.model.owners[choice] as usize]
    }

    /// Notes each array's background value.
    pub fn survey(&mut self) {
        let owners = &self.model.owners;
        for alike in self.free.chunk_by(|a, b| owners[*a] == owners[*b]) {
            let mut values = Vec::from_iter(alike.iter().map(|choice| self.graph.chosen(*choice)));
            let median = *values.select_nth_unstable(alike.len() / 2).1;
            let share = values.iter().filter(|value| **value == median).count() as f64 / alike.len() as f64;
            self.axes[owners[alike[0]] as usize].background = (BACKGROUND..1.0).contains(&share).then_some(median);
        }
        self.graph.work += self.free.len();
    }

    /// Gives random values to `count` consecutive choices, starting from a random one.
    pub fn scatter(&mut self, count: usize) {
        let start = self.random.random_range(0..self.free.len());
        for place in (start..self.free.len()).chain(0..start).take(count) {
            let value = self.any_value(self.free[place]);
            self.graph.set(self.free[place], value);
        }
        self.graph.keep();
    }

    pub fn write(&self, assignment: &mut [i64]) {
        self.graph.write(&self.variables, assignment);
    }

    pub fn anyone(&mut self) -> Suspect {
        let mut choice = 0;
        for _ in 0..DRAWS_PAST_BACKGROUND {
            choice = self.free[self.random.random_range(0..self.free.len())];
            if self.axes(choice).background != Some(self.graph.chosen(choice)) {
                break;
            }
        }
        (choice, 0)
    }

    /// A choice of a broken rule.
    pub fn culprit(&mut self) -> Option<Suspect> {
        let rule = *self.graph.broken().choose(&mut self.random)?;
        self.graph.blame_rule(rule as usize, &mut self.random)
    }

    /// Makes a move that changes the suspect, and settles the rules. It must then be judged by `conclude`.
    pub fn try_move(&mut self, suspect: Suspect) {
        self.work_before = self.graph.work;
        self.graph.work += STEPS_OF_A_DRAW;
        let kind = self.selector.draw(&mut self.random);
        if self.is_free[suspect.0] {
            self.make(kind, suspect);
        }
        self.graph.settle_rules();
    }

    pub fn conclude(&mut self, is_kept: bool, is_gain: bool) {
        if is_kept {
            self.graph.keep()
        } else {
            self.graph.undo()
        }
        self.selector.judge(is_gain, self.graph.work - self.work_before);
    }

    pub fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.graph.work) / STEPS_IN_A_UNIT
    }

    /// Steers an annealing back to solutions, by making the broken rules dearer. While it finds solutions, all rules
    /// grow cheaper, so that it can cross between them.
    pub fn review_weights(&mut self, was_feasible: bool) {
        let graph = &mut self.graph;
        self.was_feasible |= was_feasible;
        self.reviews += 1;
        if !self.reviews.is_multiple_of(1 + graph.weights.len() / RULES_FOR_A_REVIEW) {
            return;
        }
        self.infeasible_reviews = if self.was_feasible { 0.0 } else { self.infeasible_reviews + 1.0 };
        let rise = RISE + STEEPEST_RISE * (self.infeasible_reviews / REVIEWS_OF_PATIENCE).min(1.0);
        if std::mem::take(&mut self.was_feasible) && graph.broken().is_empty() {
            for (weight, first) in graph.weights.iter_mut().zip(&self.first_weights) {
                *weight = (*weight * CHEAPER).max(first / WIDEST_SWING);
            }
        }
        for place in 0..graph.broken().len() {
            let rule = graph.broken()[place] as usize;
            graph.weights[rule] = (graph.weights[rule] * (1.0 + rise)).min(self.first_weights[rule] * WIDEST_SWING);
        }
    }

    fn any_value(&mut self, choice: VarId) -> i64 {
        let domain = &self.graph.domains[choice];
        domain.nth(self.random.random_range(0..domain.size())).expect("the place is within the size")
    }

    /// A new value for the suspect: often the one that its wished-for change leads to, or one that is cheap, and
    /// otherwise a random one.
    pub fn value_for(&mut self, (choice, wish): Suspect) -> i64 {
        let present = self.graph.chosen(choice);
        let domain = &self.graph.domains[choice];
        let (low, high, size) = (domain.min(), domain.max(), domain.size());
        let step = match self.random.random_range(0..8) {
            _ if size == 2 => return if present == low { high } else { low },
            0..6 if wish != 0 => wish,
            0..6 if let Some(cheap) = self.values_by_cost.get(&choice) => {
                let among = self.random.random_range(1..=cheap.len());
                cheap[self.random.random_range(0..cheap.len().min(among + 1))] - present
            }
            0..2 if size > MOST_VALUES_DRAWN_EVENLY => {
                let reach = 1i64 << self.random.random_range(0..size.ilog2().min(60));
                self.random.random_range(-reach..=reach).saturating_mul(domain.step())
            }
            _ => 0,
        };
        let mut value = present.saturating_add(step).clamp(low, high);
        while value == present || !self.graph.domains[choice].contains(value.into()) {
            value = self.any_value(choice);
        }
        value
    }
}
