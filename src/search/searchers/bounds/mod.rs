//! Lower bounds that need no engine, so that even a large problem has one that a person can use. This searcher finds no
//! solution. It ends the search if the best one meets its bound.

mod makespan;
mod one_tree;

use super::{Best, FULL_SHARE, Searched, Searcher};
use crate::base::budget::{Budget, Statistics, Step};
use crate::model::Cube;
use crate::search::analyse::{Scheduling, TourShape, floor};
use one_tree::OneTree;
use std::sync::Arc;

pub struct Bounds {
    bound: i128,
    best: Option<i128>,
    /// The 1-tree bound on a tour's arcs until it converges, with the least that the rest of the cost can be.
    tour: Option<(OneTree, i128)>,
}

impl Bounds {
    pub fn new(least: i128, tour: Option<&TourShape>, scheduling: Option<&Scheduling>) -> Bounds {
        let of_schedule = scheduling.and_then(|Scheduling { shape, rest, rest_of_cost }| {
            Some(makespan::least(shape, rest)? * i128::from(shape.makespan_factor) + floor(rest, rest_of_cost)?)
        });
        let tour = tour.and_then(|shape| Some((OneTree::new(shape)?, floor(&shape.rest, &shape.rest_of_cost)?)));
        Bounds { bound: of_schedule.map_or(least, |own| own.max(least)), best: None, tour }
    }
}

impl Searcher for Bounds {
    fn name(&self) -> &'static str {
        "a lower bound"
    }

    fn start(&mut self, _cube: &Cube) {}

    fn improve_on(&mut self, best: &Arc<Best>) {
        self.best = Some(best.cost);
    }

    fn next(&mut self, budget: &mut Budget, _assignment: &mut [i64]) -> Searched {
        let best = self.best.expect("it joins once there is a solution");
        if best <= self.bound {
            return Ok(Step::Exhausted);
        }
        let Some((tree, rest)) = &mut self.tour else {
            budget.spend(budget.left() as usize);
            return Ok(Step::Paused);
        };
        self.bound = self.bound.max(tree.ascend(best - *rest, budget) + *rest);
        self.tour.take_if(|(tree, _)| tree.has_converged());
        Ok(Step::Paused)
    }

    fn bound(&self) -> Option<i128> {
        Some(self.bound)
    }

    /// With nothing left to compute, it needs a turn only to see whether the best solution has met the bound.
    fn share(&self) -> u64 {
        if self.tour.is_some() { FULL_SHARE } else { 1 }
    }

    fn statistics(&self) -> Statistics {
        Statistics::default()
    }
}
