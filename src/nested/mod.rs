//! Nested loops over the variables in a fixed order, as one would write them by hand for sums and for differences that
//! must not repeat. Since the order is fixed, each loop knows beforehand which rules it completes, and strikes the
//! values that they forbid 64 at a time.

mod order;
mod plan;
mod shape;

use crate::analyse::Problem;
use crate::budget::{Budget, Statistics, Step};
use crate::model::{Cube, IntSet};
use plan::{Level, Plan};
use shape::Shape;
use std::sync::Arc;

const MOST_LIKELY_NODES: f64 = 1e14;

#[derive(Clone)]
pub struct Nested {
    shape: Arc<Shape>,
    likely_nodes: f64,
    cube: Cube,
    plan: Plan,
    /// The loops that have been entered are the first `depth`. All but the last have a value.
    loops: Vec<Loop>,
    depth: usize,
    /// A bit for each value that a member of a group has taken.
    taken: Vec<u64>,
    /// For each term of a sum, the sum up to it. Place 0 is always 0.
    sums: Vec<i64>,
    /// For each member of a group, its bit if the variable that completes it were 0.
    origins: Vec<i64>,
    nodes: u64,
    /// The work of planning, which the next budget pays for.
    owed: usize,
}

#[derive(Clone, Copy, Default)]
struct Loop {
    value: i64,
    /// How many of the level's members have taken their bit for `value`.
    marked: usize,
    /// The values still to try: these bits from `base` up, and then those from `base + 64` to `high`.
    bits: u64,
    base: i64,
    high: i64,
}

/// The 64 bits from a place on.
#[inline(always)]
fn window(words: &[u64], place: i64) -> u64 {
    let word = place as usize / 64;
    ((u128::from(words[word + 1]) << 64 | u128::from(words[word])) >> (place % 64)) as u64
}

impl Nested {
    /// `None` if the problem is too large, or has a rule or a hidden variable that does not suit.
    pub fn new(problem: &Problem) -> Option<Nested> {
        let (shape, plan) = (Arc::new(Shape::of(problem)?), Plan::default());
        let likely_nodes = shape.narrowed(&Cube::new()).map_or(0.0, |domains| order::order(&shape, &domains).1);
        Some(Nested {
            shape,
            likely_nodes,
            cube: Cube::new(),
            plan,
            loops: Vec::new(),
            depth: 0,
            taken: Vec::new(),
            sums: Vec::new(),
            origins: Vec::new(),
            nodes: 0,
            owed: 0,
        })
    }

    pub fn start(&mut self, cube: &Cube) {
        self.cube.clone_from(cube);
        self.depth = 0;
        self.owed += 10 * self.shape.size;
        let Some(domains) = self.shape.narrowed(cube) else { return };
        self.plan = Plan::new(&self.shape, &domains);
        self.owed += domains.iter().filter(|domain| domain.size() > 1).count() * self.shape.size;
        self.loops = vec![Loop::default(); self.plan.levels.len()];
        (self.taken, self.sums, self.origins) =
            (vec![0; self.plan.words], vec![0; self.plan.sums], vec![0; self.plan.members]);
        self.enter();
    }

    pub fn next(&mut self, budget: &mut Budget, assignment: &mut [i64]) -> Step {
        budget.spend(std::mem::take(&mut self.owed));
        while self.depth > 0 {
            if budget.is_spent() {
                return Step::Paused;
            }
            budget.spend(self.plan.levels[self.depth - 1].work);
            if !self.advance() {
                self.depth -= 1;
            } else if self.depth < self.loops.len() {
                self.enter();
            } else {
                self.plan
                    .levels
                    .iter()
                    .zip(&self.loops)
                    .for_each(|(level, state)| assignment[level.variable] = state.value);
                return Step::Solution;
            }
        }
        Step::Exhausted
    }

    #[inline(always)]
    fn enter(&mut self) {
        let level = &self.plan.levels[self.depth];
        let (mut low, mut high) = (level.low, level.high);
        for term in &level.terms {
            let (least, greatest) = term.range(self.sums[term.earlier]);
            (low, high) = (low.max(least), high.min(greatest));
        }
        if low <= high {
            for (origin, member) in self.origins[level.first_member..].iter_mut().zip(&level.members) {
                *origin = member
                    .earlier
                    .iter()
                    .fold(member.origin, |origin, (factor, level)| origin + factor * self.loops[*level].value);
            }
            self.loops[self.depth] =
                Loop { value: 0, marked: 0, bits: self.candidates(level, low, high), base: low, high };
            self.depth += 1;
        }
    }

    #[inline(always)]
    fn candidates(&self, level: &Level, base: i64, high: i64) -> u64 {
        let mut bits = window(&level.domain, base - level.low) & u64::MAX >> (63 - (high - base).min(63));
        for (member, origin) in level.members.iter().zip(&self.origins[level.first_member..]) {
            match member.factor {
                1 => bits &= !window(&self.taken, origin + base),
                -1 => bits &= !window(&self.taken, origin - base - 63).reverse_bits(),
                _ => {}
            }
        }
        bits
    }

    /// Moves the innermost loop to its next value, and says whether it has one.
    #[inline(always)]
    fn advance(&mut self) -> bool {
        let (level, mut state) = (&self.plan.levels[self.depth - 1], self.loops[self.depth - 1]);
        let origins = &self.origins[level.first_member..];
        let bits_of = |value: i64| {
            level.members.iter().zip(origins).map(move |(member, origin)| (origin + member.factor * value) as usize)
        };
        loop {
            bits_of(state.value).take(state.marked).for_each(|bit| self.taken[bit / 64] &= !(1 << (bit % 64)));
            while state.bits == 0 {
                state.base += 64;
                if state.base > state.high {
                    return false;
                }
                state.bits = self.candidates(level, state.base, state.high);
            }
            state.value = state.base + i64::from(state.bits.trailing_zeros());
            state.bits &= state.bits - 1;
            self.nodes += 1;
            let take = |bit: &usize| {
                let before = self.taken[bit / 64];
                self.taken[bit / 64] |= 1 << (bit % 64);
                before != self.taken[bit / 64]
            };
            state.marked = bits_of(state.value).take_while(take).count();
            if state.marked == level.members.len() {
                level
                    .terms
                    .iter()
                    .for_each(|term| self.sums[term.own] = self.sums[term.earlier] + term.factor * state.value);
                self.loops[self.depth - 1] = state;
                return true;
            }
        }
    }

    /// What is left to search, the next part last.
    pub fn open(&self) -> Vec<Cube> {
        let (mut open, mut path) = (Vec::new(), self.cube.clone());
        for (level, state) in self.plan.levels.iter().zip(&self.loops).take(self.depth) {
            let next = state.base + i64::from(state.bits.trailing_zeros());
            if next <= state.high {
                open.push(crate::model::narrowed(path.clone(), level.variable, IntSet::between(next, state.high)));
            }
            path = crate::model::narrowed(path, level.variable, IntSet::single(state.value));
        }
        open
    }

    /// Whether the tree looks small enough to be walked to its end.
    pub fn is_promising(&self) -> bool {
        self.likely_nodes <= MOST_LIKELY_NODES
    }

    pub fn statistics(&self) -> Statistics {
        Statistics { nodes: self.nodes, ..Statistics::default() }
    }
}
