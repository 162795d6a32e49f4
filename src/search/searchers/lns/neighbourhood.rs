//! Which variables an attempt frees, and how many.
//!
//! No one kind of neighbourhood suits every problem, so each is drawn with odds that follow its recent success, and
//! each adapts its own size.

use crate::model::VarId;
use crate::search::analyse::{Problem, definitions};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};
use std::hash::BuildHasher;

/// A neighbourhood's size is the number of variables that it frees, and should be about as large as an attempt can
/// search. So it grows when an attempt exhausts it, and shrinks when one runs out of work.
const FIRST_SIZE: f64 = 8.0;
const LEAST_SIZE: f64 = 2.0;
const GROWTH: f64 = 1.15;
const SHRINKAGE: f64 = 1.2;
/// A neighbourhood's success rate is a moving average, in which the last attempt has this weight. Its odds of being
/// drawn are that rate plus `LEAST_ODDS`.
const WEIGHT_OF_AN_ATTEMPT: f64 = 0.05;
const LEAST_ODDS: f64 = 0.01;
const FIRST_SUCCESS: f64 = 0.05;
const FEWEST_IN_AN_ARRAY: usize = 10;
const MOST_ARRAYS: usize = 3;

#[derive(Clone, Copy)]
enum Shape {
    Scattered,
    /// Variables that are next to each other in the file, such as a row of an array.
    Adjacent,
    /// Variables that are close together along the last axis, such as some days of a rota.
    Columns,
    /// Variables that have the same value in the best solution, such as the items of one bin.
    Alike,
    /// Variables whose values in the best solution are close, such as the tasks of one hour.
    Near,
}

const SHAPES: [Shape; 5] = [Shape::Scattered, Shape::Adjacent, Shape::Columns, Shape::Alike, Shape::Near];

pub struct Neighbourhood {
    shape: Shape,
    /// Whether an attempt that is refuted drops the fixing that failed and goes on, instead of ending.
    pub is_yielding: bool,
    /// Whether the search branches on the parts of the cost, least value first, instead of keeping close to the best
    /// solution.
    pub is_greedy: bool,
    /// An index into `Neighbourhoods::scopes`.
    scope: usize,
    size: f64,
    success: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Improved,
    Exhausted,
    Unfinished,
}

pub struct Neighbourhoods {
    /// The sets of variables that a neighbourhood may fix: first all the independent ones, and then those of each large
    /// array alone. The other variables follow from these, as a load does from a route, so fixing them would leave
    /// nothing free.
    scopes: Vec<Vec<VarId>>,
    pub all: Vec<Neighbourhood>,
    is_fresh: bool,
}

impl Neighbourhoods {
    pub fn new(problem: &Problem) -> Self {
        let mut is_choice = vec![problem.model.hints.is_empty(); problem.domains.len()];
        let hinted = problem.model.hints.iter().flat_map(|hint| &hint.terms);
        for variable in hinted.filter_map(|term| problem.model.terms.as_variable(*term)) {
            is_choice[problem.aliases[variable].root] = true;
        }
        for definition in definitions(problem) {
            is_choice[definition.variable] = false;
        }
        let mut choices = problem.roots();
        choices.retain(|variable| problem.domains[*variable].size() > 1);
        if choices.iter().any(|variable| is_choice[*variable]) {
            choices.retain(|variable| is_choice[*variable]);
        }
        let is_one_array = |a: &VarId, b: &VarId| problem.model.owners[*a] == problem.model.owners[*b];
        let is_large_part = |array: &&[VarId]| (FEWEST_IN_AN_ARRAY..choices.len()).contains(&array.len());
        let arrays = choices.chunk_by(is_one_array).filter(is_large_part).take(MOST_ARRAYS);
        let scopes: Vec<Vec<VarId>> = [&choices[..]].into_iter().chain(arrays).map(<[VarId]>::to_vec).collect();
        let mut all = Vec::new();
        for (scope, is_yielding) in (0..scopes.len()).map(|scope| (scope, false)).chain([(0, true)]) {
            for (shape, is_greedy) in SHAPES.into_iter().flat_map(|shape| [(shape, true), (shape, false)]) {
                all.push(Neighbourhood {
                    shape,
                    is_yielding,
                    is_greedy,
                    scope,
                    size: FIRST_SIZE,
                    success: FIRST_SUCCESS,
                });
            }
        }
        // The first attempt frees every variable, since the first solution was found without regard to the cost.
        all[0].size = choices.len() as f64;
        Neighbourhoods { all, scopes, is_fresh: true }
    }

    /// Draws a neighbourhood. Returns its index, and the variables to fix at their values in `best`.
    pub fn draw(&self, problem: &Problem, best: &[i64], random: &mut impl Rng) -> (usize, Vec<VarId>) {
        let odds = |neighbourhood: &Neighbourhood| neighbourhood.success + LEAST_ODDS;
        let mut left = random.random::<f64>() * self.all.iter().map(odds).sum::<f64>();
        let is_drawn = |neighbourhood: &Neighbourhood| {
            left -= odds(neighbourhood);
            left < 0.0
        };
        let place = self.all.iter().position(is_drawn).filter(|_| !self.is_fresh).unwrap_or(0);
        let mut order = self.scopes[self.all[place].scope].clone();
        let centre = order.choose(random).copied().unwrap_or(0);
        let salt: u64 = random.random();
        let column = |variable: VarId| {
            let array = problem.model.array_of(variable);
            array.axes.last().map_or(variable, |(_, length)| (variable - array.variables.start) % length)
        };
        order.shuffle(random);
        match self.all[place].shape {
            Shape::Scattered => {}
            Shape::Adjacent => order.sort_by_cached_key(|variable| variable.abs_diff(centre)),
            Shape::Columns => order.sort_by_cached_key(|variable| column(*variable).abs_diff(column(centre))),
            Shape::Alike => {
                order.sort_by_cached_key(|variable| rustc_hash::FxBuildHasher.hash_one((best[*variable], salt)))
            }
            Shape::Near => order.sort_by_key(|variable| best[*variable].abs_diff(best[centre])),
        }
        order.reverse();
        order.truncate(order.len().saturating_sub(self.all[place].size as usize));
        (place, order)
    }

    pub fn judge(&mut self, place: usize, outcome: Outcome) {
        self.is_fresh = false;
        let Neighbourhood { size, success, scope, .. } = &mut self.all[place];
        *success += WEIGHT_OF_AN_ATTEMPT * (f64::from(outcome == Outcome::Improved) - *success);
        match outcome {
            Outcome::Improved => {}
            Outcome::Exhausted => *size = (*size * GROWTH).min(self.scopes[*scope].len() as f64),
            Outcome::Unfinished => *size = (*size / SHRINKAGE).max(LEAST_SIZE),
        }
    }
}
