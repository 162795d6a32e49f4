//! The ways to search, behind one trait. The engine takes any problem; the others decline what does not suit them.

mod adaptive_share;
mod bounds;
mod branch_and_bound;
mod by_parts;
mod cores;
pub mod count;
mod engine;
mod lns;
mod local;
mod nested;
mod odometer;
mod packed;
pub mod plain;
mod recolour;
mod record;
mod sieve;
mod tightening;

pub use bounds::Bounds;
pub use branch_and_bound::BranchAndBound;
pub use by_parts::ByParts;
pub use cores::CoreGuided;
pub use count::Tabled;
pub use engine::EngineSearcher;
pub use lns::{Lns, SubmodelLns};
pub use local::{Anneal, Choices, Landscape, Repair, Schedule, Tour};
pub use nested::Nested;
pub use odometer::Odometer;
pub use packed::Packed;
pub use plain::Plain;
pub use recolour::Recolour;
pub use sieve::Sieve;
pub use tightening::Tightening;

use crate::base::budget::{Budget, Statistics, Step};
use crate::model::Cube;
use num_bigint::BigUint;
use std::sync::Arc;

/// An ordinary share of the work.
pub const FULL_SHARE: u64 = 64;

/// The searcher cannot go on, as when it has outgrown its memory. What it found before still holds.
#[derive(Debug)]
pub struct GaveUp;

pub type Searched = Result<Step, GaveUp>;

/// The best solution so far.
pub struct Best {
    pub cost: i128,
    pub assignment: Vec<i64>,
}

pub trait Searcher: Send {
    /// The searcher's name, as `--stats` shows it.
    fn name(&self) -> &'static str;

    /// Starts a search for the solutions in a cube, abandoning any search in progress.
    fn start(&mut self, cube: &Cube);

    /// Writes the next solution into `assignment`, which is indexed by variable, or pauses once the budget is spent. A
    /// searcher that says `Step::Exhausted` must have given each solution of the cube exactly once.
    fn next(&mut self, budget: &mut Budget, assignment: &mut [i64]) -> Searched;

    /// Adds solutions to `found` until the budget is spent or there are no more.
    fn count(&mut self, budget: &mut Budget, scratch: &mut [i64], found: &mut BigUint) -> Searched {
        loop {
            match self.next(budget, scratch)? {
                Step::Solution => *found += 1u8,
                step => return Ok(step),
            }
        }
    }

    /// The unexplored part of the cube, as disjoint cubes. `None` if the searcher cannot describe it.
    fn open(&self) -> Option<Vec<Cube>> {
        None
    }

    /// When optimising: from now on, only solutions that cost less are wanted.
    fn improve_on(&mut self, _best: &Arc<Best>) {}

    /// When optimising: no solution that is still wanted, in any cube, costs less than this.
    fn bound(&self) -> Option<i128> {
        None
    }

    /// Whether the searcher visits solutions one by one, so that its count so far measures its speed.
    fn walks(&self) -> bool {
        true
    }

    /// The share of the work that the searcher asks for, relative to `FULL_SHARE`. With 0 it withdraws.
    fn share(&self) -> u64 {
        FULL_SHARE
    }

    fn statistics(&self) -> Statistics;
}
