//! The engine as a searcher that enumerates solutions.

use super::{FULL_SHARE, GaveUp, Searched, Searcher};
use crate::base::budget::{Budget, Statistics, Step};
use crate::model::{Cube, IntSet, VarId};
use crate::search::analyse::Problem;
use crate::search::engine::{Listing, Restriction};
use crate::search::lower::Lowering;

pub struct EngineSearcher {
    lowering: Lowering,
    listing: Listing,
    variables: Vec<VarId>,
    cube: Cube,
}

impl EngineSearcher {
    /// `lowering` must be a lowering of `problem`.
    pub fn new(problem: &Problem, lowering: Lowering) -> Self {
        let listing = Listing::new(problem.visible().iter().map(|variable| lowering.variable(*variable)).collect());
        EngineSearcher { lowering, listing, variables: problem.variables.clone(), cube: Cube::new() }
    }
}

impl Searcher for EngineSearcher {
    fn name(&self) -> &'static str {
        name_of(&self.lowering)
    }

    fn start(&mut self, cube: &Cube) {
        let region = self.lowering.facts_of(cube);
        self.listing.start(&mut self.lowering.engine, &region);
        self.cube.clone_from(cube);
    }

    fn next(&mut self, budget: &mut Budget, assignment: &mut [i64]) -> Searched {
        let step = self.listing.next(&mut self.lowering.engine, budget);
        if step == Step::Solution {
            self.lowering.read(&self.variables, assignment);
            self.listing.pass(&mut self.lowering.engine);
        }
        if self.lowering.engine.is_overgrown() { Err(GaveUp) } else { Ok(step) }
    }

    fn open(&self) -> Option<Vec<Cube>> {
        // Each cube repeats the choices above it, so their total size is quadratic in the depth.
        const DEEPEST: usize = 2000;
        let narrowed = |restrictions: Vec<(usize, Restriction)>| {
            restrictions.into_iter().fold(self.cube.clone(), |cube, (place, restriction)| {
                let set = match restriction {
                    Restriction::AtLeast(value) => IntSet::between(value, i64::MAX),
                    Restriction::AtMost(value) => IntSet::between(i64::MIN, value),
                    Restriction::Is(value) => IntSet::single(value),
                    Restriction::IsNot(value) => IntSet::single(value).complement(),
                };
                crate::model::narrowed(cube, self.variables[place], set)
            })
        };
        (self.listing.depth() <= DEEPEST)
            .then(|| self.listing.open(&self.lowering.engine).into_iter().map(narrowed).collect())
    }

    fn share(&self) -> u64 {
        match (self.lowering.is_relaxed(), self.lowering.engine.has_lp_branching()) {
            (false, _) => FULL_SHARE,
            (true, true) if self.statistics().nodes == 0 => FULL_SHARE / 2,
            (true, true) => FULL_SHARE / 8,
            (true, false) => 0,
        }
    }

    fn statistics(&self) -> Statistics {
        self.lowering.engine.statistics
    }
}

pub fn name_of(lowering: &Lowering) -> &'static str {
    if lowering.is_relaxed() { "engine, linear relaxation" } else { "engine" }
}
