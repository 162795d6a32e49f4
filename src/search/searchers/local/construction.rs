//! A greedy first assignment. The choices are taken from the largest to the smallest, and each gets the value that
//! leaves the least penalty, and of those the least cost. On a packing that is first fit by decreasing size.

use super::walk::Walk;
use crate::model::VarId;
use rand::RngExt;
use rand::seq::SliceRandom;

/// About how many values are tried in all. A choice with more than its share tries a sample, but at least
/// `FEWEST_TRIED`.
const MOST_TRIED: u64 = 2_000_000;
const FEWEST_TRIED: u64 = 16;
const MOST_TRIED_FOR_ONE: u64 = 2000;

pub struct Construction {
    /// The choices that are left, the next one last.
    left: Vec<VarId>,
    tries: u64,
}

impl Construction {
    pub fn new(walk: &mut Walk) -> Self {
        let sizes = walk.graph.sizes();
        let mut left = walk.free.clone();
        left.shuffle(&mut walk.random);
        left.sort_by(|a, b| sizes[*a].total_cmp(&sizes[*b]));
        Construction { tries: (MOST_TRIED / (left.len() as u64 + 1)).clamp(FEWEST_TRIED, MOST_TRIED_FOR_ONE), left }
    }

    /// Gives one choice its value, and says whether all have one.
    pub fn step(&mut self, walk: &mut Walk) -> bool {
        let Some(choice) = self.left.pop() else { return true };
        let domain = walk.graph.domains[choice].clone();
        let values = match domain.size() {
            size if size <= self.tries => Vec::from_iter(domain.values()),
            size => (0..self.tries).filter_map(|_| domain.nth(walk.random.random_range(0..size))).collect(),
        };
        let graph = &mut walk.graph;
        let mut best = (0.0, graph.cost(), graph.chosen(choice));
        for value in values {
            graph.set(choice, value);
            graph.settle_rules();
            if graph.added_penalty() <= best.0 {
                graph.settle();
                if (graph.added_penalty(), graph.cost()) < (best.0, best.1) {
                    best = (graph.added_penalty(), graph.cost(), value);
                }
            }
            graph.undo();
        }
        graph.set(choice, best.2);
        graph.keep();
        false
    }
}
