//! Which variables an attempt frees, and how many.
//!
//! No one kind of neighbourhood suits every problem, so each is drawn with odds that follow its recent success, and
//! each adapts its own size.

use crate::model::{Array, Submodels, TermId, Terms, VarId};
use crate::search::analyse::Problem;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};
use rustc_hash::FxHashSet;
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
/// The walks through the rules that may be taken for each variable of a linked neighbourhood.
const WALKS_FOR_A_VARIABLE: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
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
    /// Variables that share rules. Only a submodel's neighbourhood has this shape.
    Linked,
}

const SHAPES: [Shape; 6] =
    [Shape::Scattered, Shape::Adjacent, Shape::Columns, Shape::Alike, Shape::Near, Shape::Linked];

/// How a neighbourhood is searched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tactic {
    /// By activity, keeping close to the best solution.
    Guided,
    /// On the parts of the cost, least value first.
    Greedy,
    /// With the linear relaxation.
    Relaxed,
    /// An attempt that is refuted drops the fixing that failed and goes on, instead of ending.
    Yielding { is_greedy: bool },
}

struct Neighbourhood {
    shape: Shape,
    tactic: Tactic,
    /// An index into `Neighbourhoods::scopes`.
    scope: usize,
    size: f64,
    success: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Improved { is_exhausted: bool },
    Exhausted,
    Unfinished,
}

/// A model's terms, and the value of each in the best solution.
pub type Valued<'v> = (&'v Submodels, &'v dyn Fn(TermId) -> i128);

pub struct Neighbourhoods {
    /// The sets of variables from which a neighbourhood is drawn: first all the choices, and then those of each large
    /// array alone. The other variables follow from these, as a load does from a route, so fixing them would leave
    /// nothing free.
    scopes: Vec<Vec<VarId>>,
    all: Vec<Neighbourhood>,
    is_fresh: bool,
}

impl Neighbourhoods {
    pub fn new(problem: &Problem, computed: &[VarId], tactics: &[Tactic]) -> Self {
        let mut is_choice = vec![problem.model.hints.is_empty(); problem.domains.len()];
        let hinted = problem.model.hints.iter().flat_map(|hint| &hint.terms);
        for variable in hinted.filter_map(|term| problem.model.terms.as_variable(*term)) {
            is_choice[problem.aliases[variable].root] = true;
        }
        computed.iter().for_each(|variable| is_choice[*variable] = false);
        let mut choices = problem.roots();
        choices.retain(|variable| problem.domains[*variable].size() > 1);
        if choices.iter().any(|variable| is_choice[*variable]) {
            choices.retain(|variable| is_choice[*variable]);
        }
        choices.sort_unstable();
        let is_one_array = |a: &VarId, b: &VarId| problem.model.owners[*a] == problem.model.owners[*b];
        let is_large_part = |array: &&[VarId]| (FEWEST_IN_AN_ARRAY..choices.len()).contains(&array.len());
        let arrays = choices.chunk_by(is_one_array).filter(is_large_part).take(MOST_ARRAYS);
        let scopes: Vec<Vec<VarId>> = [&choices[..]].into_iter().chain(arrays).map(<[VarId]>::to_vec).collect();
        let mut all = Vec::new();
        for scope in 0..scopes.len() {
            for &tactic in tactics.iter().filter(|tactic| scope == 0 || !matches!(tactic, Tactic::Yielding { .. })) {
                let first = |shape| Neighbourhood { shape, tactic, scope, size: FIRST_SIZE, success: FIRST_SUCCESS };
                all.extend(SHAPES.map(first));
            }
        }
        Neighbourhoods { all, scopes, is_fresh: false }
    }

    /// The neighbourhoods for an engine on the whole problem. Its first attempt frees every variable, since the first
    /// solution may have been found without regard to the cost.
    pub fn for_one_engine(mut self) -> Self {
        self.all.retain(|neighbourhood| neighbourhood.shape != Shape::Linked);
        self.all[0].size = self.scopes[0].len() as f64;
        Neighbourhoods { is_fresh: true, ..self }
    }

    pub fn choices(&self) -> &[VarId] {
        &self.scopes[0]
    }

    pub fn tactic(&self, place: usize) -> Tactic {
        self.all[place].tactic
    }

    pub fn draw(&self, random: &mut impl Rng) -> usize {
        let odds = |neighbourhood: &Neighbourhood| neighbourhood.success + LEAST_ODDS;
        let mut left = random.random::<f64>() * self.all.iter().map(odds).sum::<f64>();
        let is_drawn = |neighbourhood: &Neighbourhood| {
            left -= odds(neighbourhood);
            left < 0.0
        };
        self.all.iter().position(is_drawn).filter(|_| !self.is_fresh).unwrap_or(0)
    }

    /// The variables to fix at their values in `best`, the farthest first.
    pub fn kept(&self, place: usize, problem: &Problem, best: &[i64], random: &mut impl Rng) -> Vec<VarId> {
        let mut order = self.distances(place, problem, best, random);
        order.shuffle(random);
        order.sort_by_key(|(distance, _)| *distance);
        order.into_iter().skip(self.all[place].size as usize).rev().map(|(_, variable)| variable).collect()
    }

    /// The choices to free. One that is drawn from a single array brings the same keys of the arrays that are like it,
    /// such as a lecture's room with its time.
    pub fn free(
        &self,
        place: usize,
        problem: &Problem,
        valued: Valued<'_>,
        best: &[i64],
        random: &mut impl Rng,
    ) -> Vec<VarId> {
        let Neighbourhood { shape, scope, size, .. } = self.all[place];
        let mut free = if shape == Shape::Linked {
            linked(&self.scopes[scope], size as usize, &problem.model.terms, valued, random)
        } else {
            let order = self.distances(place, problem, best, random).into_iter();
            let mut order =
                Vec::from_iter(order.map(|(distance, variable)| (distance, random.random::<u32>(), variable)));
            let size = (size as usize).min(order.len());
            order.select_nth_unstable(size - 1);
            order[..size].iter().map(|(.., variable)| *variable).collect()
        };
        let (own, drawn) = (problem.model.array_of(free[0]), free.len());
        let others = self.scopes[1..].iter().map(|scope| problem.model.array_of(scope[0])).filter(|_| scope > 0);
        let is_like = |other: &&Array| other.variables != own.variables && other.variables.len() == own.variables.len();
        for other in others.filter(is_like) {
            for place in 0..drawn {
                free.push(free[place] - own.variables.start + other.variables.start);
            }
        }
        free
    }

    /// Each variable of the scope, with its distance from a random one by the measure of the shape.
    fn distances(&self, place: usize, problem: &Problem, best: &[i64], random: &mut impl Rng) -> Vec<(u64, VarId)> {
        let scope = &self.scopes[self.all[place].scope];
        let (centre, salt) = (scope.choose(random).copied().unwrap_or(0), random.random::<u64>());
        let column = |variable: VarId| {
            let array = problem.model.array_of(variable);
            array.axes.last().map_or(variable, |(_, length)| (variable - array.variables.start) % length)
        };
        let distance = |variable: VarId| match self.all[place].shape {
            Shape::Scattered | Shape::Linked => 0,
            Shape::Adjacent => variable.abs_diff(centre) as u64,
            Shape::Columns => column(variable).abs_diff(column(centre)) as u64,
            Shape::Alike => rustc_hash::FxBuildHasher.hash_one((best[variable], salt)),
            Shape::Near => best[variable].abs_diff(best[centre]),
        };
        scope.iter().map(|variable| (distance(*variable), *variable)).collect()
    }

    pub fn judge(&mut self, place: usize, outcome: Outcome) {
        self.is_fresh = false;
        let Neighbourhood { size, success, scope, .. } = &mut self.all[place];
        *success += WEIGHT_OF_AN_ATTEMPT * (f64::from(matches!(outcome, Outcome::Improved { .. })) - *success);
        match outcome {
            Outcome::Improved { is_exhausted: false } => {}
            Outcome::Unfinished => *size = (*size / SHRINKAGE).max(LEAST_SIZE),
            _ => *size = (*size * GROWTH).min(self.scopes[*scope].len() as f64),
        }
    }
}

/// Grows a set from a random variable of the scope, which is rising. Each step walks from a member up to a term that
/// reads it, and down to another variable. It leans to terms that are not 0, such as the items that are in a bin.
fn linked(
    scope: &[VarId],
    size: usize,
    terms: &Terms,
    (model, value): Valued<'_>,
    random: &mut impl Rng,
) -> Vec<VarId> {
    const DRAWS: usize = 8;
    let mut free = Vec::from_iter(scope.choose(random).copied());
    let mut seen = FxHashSet::from_iter(free.clone());
    let mut operands = Vec::new();
    for _ in 0..WALKS_FOR_A_VARIABLE * size {
        let Some(mut term) = free.choose(random).and_then(|variable| model.term_of(*variable)) else { continue };
        let (mut height, draws) = (random.random_range(1..=4), if random.random() { DRAWS } else { 1 });
        let mut pick = |among: &[TermId]| {
            let drawn = (0..draws).filter_map(|_| among.choose(random).copied());
            drawn.min_by_key(|term| (terms.as_constant(*term).is_some(), value(*term) == 0))
        };
        while let Some(user) = pick(model.users(term)).filter(|_| height > 0) {
            (term, height) = (user, height - 1);
        }
        loop {
            operands.clear();
            terms[term]
                .each_operand(|operand| operands.extend(terms.as_constant(operand).is_none().then_some(operand)));
            let Some(operand) = pick(&operands) else { break };
            term = operand;
        }
        free.extend(terms.as_variable(term).filter(|it| scope.binary_search(it).is_ok() && seen.insert(*it)));
        if free.len() >= size {
            break;
        }
    }
    free
}
