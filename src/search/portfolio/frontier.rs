//! The state of a search in terms of the puzzle alone, as threads, parts and checkpoints pass it on.

use crate::model::Cube;
use num_bigint::BigUint;

/// A piece of work: the solutions in a cube. By symmetry, each of them stands for `weight` solutions of the puzzle.
#[derive(Clone, Debug)]
pub struct Task {
    pub cube: Cube,
    pub weight: BigUint,
    /// Its estimated share of the whole search.
    pub share: f64,
}

impl Task {
    pub fn of(cube: Cube) -> Task {
        Task { cube, weight: 1u8.into(), share: 1.0 }
    }

    pub fn whole() -> Task {
        Task::of(Cube::new())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Frontier {
    /// The solutions outside the open tasks; when optimising, the improvements so far.
    pub found: BigUint,
    pub open: Vec<Task>,
    pub best: Option<Vec<i64>>,
    /// How many objectives, in order of rank, are proved optimal. The open tasks belong to the next objective.
    pub rank: usize,
    /// If only a part of the search space is searched: all of its tasks, from which each later objective starts afresh.
    pub part: Option<Vec<Task>>,
}

impl Frontier {
    pub fn of_part(tasks: Vec<Task>) -> Frontier {
        Frontier { open: tasks.clone(), part: Some(tasks), ..Frontier::default() }
    }
}
