//! The best solution that a heuristic knows.
//!
//! A solution that is handed over is checked against the whole model, and perhaps printed. So in a run of improvements
//! most are passed over, which keeps that to a small part of the time.

use super::Best;
use crate::search::analyse::Problem;
use std::sync::Arc;

/// The least work between two solutions that are handed over, for each term and variable of the model.
const WORK_BETWEEN_REPORTS: u64 = 20;

pub struct Record {
    pub best: Option<Arc<Best>>,
    /// Whether `best` is this searcher's own, and has not been handed over.
    is_unreported: bool,
    /// The work that is left before the next solution may be handed over, and the least work between two.
    wait: u64,
    interval: u64,
}

impl Record {
    pub fn new(problem: &Problem) -> Record {
        let interval = WORK_BETWEEN_REPORTS * (problem.model.terms.count() + problem.domains.len()) as u64;
        Record { best: None, is_unreported: false, wait: 0, interval }
    }

    pub fn is_beaten_by(&self, cost: i128) -> bool {
        self.best.as_ref().is_none_or(|best| cost < best.cost)
    }

    /// Takes the portfolio's best if it beats `best`, and says whether it did.
    pub fn adopt(&mut self, best: &Arc<Best>) -> bool {
        let is_new = self.is_beaten_by(best.cost);
        if is_new {
            (self.best, self.is_unreported) = (Some(best.clone()), false);
        }
        is_new
    }

    pub fn set(&mut self, best: Best) {
        (self.best, self.is_unreported) = (Some(Arc::new(best)), true);
    }

    /// Notes some work. If it is time to hand a solution over, writes that and says so.
    #[inline]
    pub fn report(&mut self, work: usize, assignment: &mut [i64]) -> bool {
        self.wait = self.wait.saturating_sub(work as u64);
        let Some(best) = self.best.as_ref().filter(|_| self.is_unreported && self.wait == 0) else { return false };
        assignment.copy_from_slice(&best.assignment);
        (self.is_unreported, self.wait) = (false, self.interval);
        true
    }
}
