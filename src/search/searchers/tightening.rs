//! Optimises by solving a series of satisfaction problems with `Packed` or `Nested`, for a problem that suits one of
//! them once its cost is bounded. After each better solution the searcher is rebuilt with the tighter bound, and goes
//! on with the cubes that the last one left open.

use super::{Best, FULL_SHARE, Nested, Packed, Searched, Searcher};
use crate::base::budget::{Budget, Statistics, Step};
use crate::model::{Cube, TermId};
use crate::search::analyse::Problem;
use std::sync::Arc;

/// The work of making a searcher, for each term of the model.
const SETUP_WORK: usize = 20;

pub struct Tightening {
    problem: Arc<Problem>,
    cost: TermId,
    /// A better cost that `searcher` has not yet been rebuilt for.
    news: Option<i128>,
    /// `None` while neither searcher suits the problem. A tighter bound may change that.
    searcher: Option<Box<dyn Searcher>>,
    /// The stack of cubes that are not yet begun. If `is_busy`, the searcher is at work on one more.
    cubes: Vec<Cube>,
    is_busy: bool,
    retired: Statistics,
}

impl Tightening {
    pub fn new(problem: &Arc<Problem>, cost: TermId) -> Self {
        Tightening {
            problem: problem.clone(),
            cost,
            news: None,
            searcher: None,
            cubes: Vec::new(),
            is_busy: false,
            retired: Statistics::default(),
        }
    }

    fn searcher_below(&self, cost: i128) -> Option<Box<dyn Searcher>> {
        let problem = self.problem.at_most(self.cost, cost - 1)?;
        Some(match Packed::new(&problem, None) {
            Some(packed) => Box::new(packed),
            None => Box::new(Nested::new(&problem)?),
        })
    }
}

impl Searcher for Tightening {
    fn name(&self) -> &'static str {
        self.searcher.as_ref().map_or("tightening", |searcher| searcher.name())
    }

    fn start(&mut self, cube: &Cube) {
        self.cubes = vec![cube.clone()];
        self.is_busy = false;
    }

    fn improve_on(&mut self, best: &Arc<Best>) {
        self.news = Some(best.cost);
    }

    fn next(&mut self, budget: &mut Budget, assignment: &mut [i64]) -> Searched {
        if let Some(cost) = self.news.take() {
            self.retired = self.statistics();
            if std::mem::take(&mut self.is_busy)
                && let Some(searcher) = &self.searcher
            {
                self.cubes.extend(searcher.open().expect("these searchers can always say"));
            }
            self.searcher = self.searcher_below(cost);
            budget.spend(SETUP_WORK * self.problem.model.terms.count());
        }
        let Some(searcher) = &mut self.searcher else {
            budget.spend(budget.left() as usize);
            return Ok(Step::Paused);
        };
        if !self.is_busy {
            let Some(cube) = self.cubes.pop() else { return Ok(Step::Exhausted) };
            searcher.start(&cube);
        }
        let step = searcher.next(budget, assignment)?;
        self.is_busy = step != Step::Exhausted;
        Ok(if self.is_busy { step } else { Step::Paused })
    }

    fn share(&self) -> u64 {
        self.searcher.as_ref().map_or(FULL_SHARE / 8, |searcher| searcher.share())
    }

    fn statistics(&self) -> Statistics {
        self.searcher.iter().map(|searcher| searcher.statistics()).chain([self.retired]).sum()
    }
}
