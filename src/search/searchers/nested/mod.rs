//! Nested loops over the variables in a fixed order, as one would write them by hand, for bounded sums and for *groups*
//! of sums that must all differ. Since the order is fixed, each loop knows beforehand which sums it completes, and
//! removes the values that they forbid 64 at a time.

mod order;
mod plan;
mod shape;

use super::{FULL_SHARE, Searched, Searcher};
use crate::base::budget::{Budget, Statistics, Step};
use crate::model::{Cube, IntSet, narrowed};
use crate::search::analyse::{Problem, Rule};
use plan::{Level, Plan};
use shape::Shape;
use std::sync::Arc;

/// The estimate of the tree's size is rough and errs high, so a tree that is estimated at up to this many nodes may
/// still be searched in full.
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
    /// For each loop, a bit set of the values that the outer loops have given to the members of each group.
    taken: Vec<u64>,
    /// A constant 0; then the value of each loop; then, for each term of a sum, the partial sum up to and including
    /// that term.
    sums: Vec<i64>,
    nodes: u64,
    /// The work of planning, which the next budget pays for.
    owed: usize,
}

#[derive(Clone, Copy, Default)]
struct Loop {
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

/// A bit for each of the 64 values from `base` up that the loop may try. A value is removed if it would make a group's
/// member with a factor of 1 or -1 repeat a taken value. Other members are checked later.
#[inline(always)]
fn candidates(level: &Level, taken: &[u64], sums: &[i64], base: i64, high: i64) -> u64 {
    let mut bits = window(&level.domain, base - level.low) & u64::MAX >> (63 - (high - base).min(63));
    for member in &level.members {
        match member.factor {
            1 => bits &= !window(taken, member.origin(sums) + base),
            -1 => bits &= !window(taken, member.origin(sums) - base - 63).reverse_bits(),
            _ => {}
        }
    }
    bits
}

impl Loop {
    #[inline(always)]
    fn enter(level: &Level, taken: &[u64], sums: &[i64]) -> Loop {
        let ranges = level.terms.iter().map(|term| term.range(sums[term.earlier]));
        let (base, high) =
            ranges.fold((level.low, level.high), |(low, high), (least, greatest)| (low.max(least), high.min(greatest)));
        Loop { bits: if base <= high { candidates(level, taken, sums, base, high) } else { 0 }, base, high }
    }

    #[inline(always)]
    fn next(&mut self, level: &Level, taken: &[u64], sums: &[i64]) -> Option<i64> {
        while self.bits == 0 {
            self.base += 64;
            self.bits = (self.base <= self.high).then(|| candidates(level, taken, sums, self.base, self.high))?;
        }
        let value = self.base + i64::from(self.bits.trailing_zeros());
        self.bits &= self.bits - 1;
        Some(value)
    }
}

impl Nested {
    /// `None` if the problem is too large, or has a rule or a hidden variable that does not suit.
    pub fn new(problem: &Problem) -> Option<Nested> {
        let shape = Arc::new(Shape::of(problem)?);
        let likely_nodes = shape.narrowed(&Cube::new()).map_or(0.0, |domains| order::order(&shape, &domains).1);
        Some(Nested {
            shape,
            likely_nodes,
            cube: Cube::new(),
            plan: Plan::default(),
            loops: Vec::new(),
            depth: 0,
            taken: Vec::new(),
            sums: Vec::new(),
            nodes: 0,
            owed: 0,
        })
    }

    pub fn suits_rule(problem: &Problem, rule: &Rule) -> bool {
        Shape::suits_rule(problem, rule)
    }

    /// Whether the tree looks small enough to be walked to its end.
    pub fn is_promising(&self) -> bool {
        self.likely_nodes <= MOST_LIKELY_NODES
    }
}

impl Searcher for Nested {
    fn name(&self) -> &'static str {
        "nested loops"
    }

    fn start(&mut self, cube: &Cube) {
        self.cube.clone_from(cube);
        self.depth = 0;
        self.owed += 10 * self.shape.size;
        let Some(domains) = self.shape.narrowed(cube) else { return };
        self.plan = Plan::new(&self.shape, &domains);
        self.owed += domains.iter().filter(|domain| domain.size() > 1).count() * self.shape.size;
        self.loops = vec![Loop::default(); self.plan.levels.len()];
        self.taken = vec![0; self.plan.words * (self.loops.len() + 1)];
        self.sums = vec![0; self.plan.sums];
        self.loops[0] = Loop::enter(&self.plan.levels[0], &self.taken, &self.sums);
        self.depth = 1;
    }

    fn next(&mut self, budget: &mut Budget, assignment: &mut [i64]) -> Searched {
        budget.spend(std::mem::take(&mut self.owed));
        let levels = &self.plan.levels[..];
        let words = self.plan.words;
        let loops = &mut self.loops[..];
        let sums = &mut self.sums[..];
        while self.depth > 0 {
            if budget.is_spent() {
                return Ok(Step::Paused);
            }
            let level = &levels[self.depth - 1];
            let (outer, inner) = self.taken[(self.depth - 1) * words..][..2 * words].split_at_mut(words);
            let Some(value) = loops[self.depth - 1].next(level, outer, sums) else {
                self.depth -= 1;
                continue;
            };
            budget.spend(level.work);
            self.nodes += 1;
            inner.copy_from_slice(outer);
            let mut repeats = 0;
            for member in &level.members {
                let bit = (member.origin(sums) + member.factor * value) as usize;
                repeats |= inner[bit / 64] & 1 << (bit % 64);
                inner[bit / 64] |= 1 << (bit % 64);
                if let Some(mirror) = member.mirror {
                    let bit = mirror as usize - bit;
                    inner[bit / 64] |= 1 << (bit % 64);
                }
            }
            if repeats != 0 {
                continue;
            }
            sums[self.depth] = value;
            for term in &level.terms {
                sums[term.own] = sums[term.earlier] + term.factor * value;
            }
            let Some(below) = levels.get(self.depth) else {
                for (level, value) in levels.iter().zip(&sums[1..]) {
                    assignment[level.variable] = *value;
                }
                return Ok(Step::Solution);
            };
            let entered = Loop::enter(below, inner, sums);
            loops[self.depth] = entered;
            self.depth += usize::from((entered.bits != 0) | (entered.base + 64 <= entered.high));
        }
        Ok(Step::Exhausted)
    }

    fn open(&self) -> Option<Vec<Cube>> {
        let mut open = Vec::new();
        let mut path = self.cube.clone();
        for ((level, state), value) in
            self.plan.levels.iter().zip(&self.loops).zip(self.sums.iter().skip(1)).take(self.depth)
        {
            let next = state.base + i64::from(state.bits.trailing_zeros());
            if next <= state.high {
                open.push(narrowed(path.clone(), level.variable, IntSet::between(next, state.high)));
            }
            path = narrowed(path, level.variable, IntSet::single(*value));
        }
        Some(open)
    }

    fn share(&self) -> u64 {
        if self.is_promising() { FULL_SHARE } else { FULL_SHARE / 16 }
    }

    fn statistics(&self) -> Statistics {
        Statistics { nodes: self.nodes, ..Statistics::default() }
    }
}
