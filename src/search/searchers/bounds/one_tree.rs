//! The bound of Held and Karp (1971) on a tour through every node.
//!
//! A tour is a *1-tree*: a tree on all the nodes but the first, and two edges at that one. So the cheapest 1-tree costs
//! no more than any tour. Adding a price to every edge at a node changes all tours alike, so prices are raised where the
//! tree has more than two edges, and lowered at its leaves, which pushes it towards a tour.

use crate::base::budget::Budget;
use crate::search::analyse::{FORBIDDEN, TourShape};

/// Costs are multiplied by this, so that prices can be finer than a unit and the bound still be exact.
const SCALE: i64 = 256;
/// A dearer edge counts as this, and no price is further from 0, so that nothing overflows.
const DEAREST: i64 = 1 << 44;
/// The step is a fraction of the gap to the best tour. It is halved after this many trees that do not raise the bound.
const FIRST_STEP: f64 = 1.0;
const LAST_STEP: f64 = 0.005;
const TREES_WITHOUT_GAIN: u32 = 8;

pub struct OneTree {
    /// The cheaper of the two arcs between each two nodes.
    edges: Vec<i64>,
    prices: Vec<i64>,
    highest: i64,
    step: f64,
    failures: u32,
}

impl OneTree {
    /// `None` if a node may be left out.
    pub fn new(TourShape { nodes, costs, .. }: &TourShape) -> Option<OneTree> {
        costs.iter().step_by(nodes + 1).all(|cost| *cost == FORBIDDEN).then_some(())?;
        let edge = |arc: usize| (costs[arc].min(costs[arc % nodes * nodes + arc / nodes]) * SCALE).min(DEAREST);
        let edges = (0..costs.len()).map(edge).collect();
        Some(OneTree { edges, prices: vec![0; *nodes], highest: i64::MIN, step: FIRST_STEP, failures: 0 })
    }

    pub fn has_converged(&self) -> bool {
        self.step < LAST_STEP
    }

    /// Finds one tree, moves the prices towards a bound of `target`, and gives the highest bound so far.
    pub fn ascend(&mut self, target: i128, budget: &mut Budget) -> i128 {
        budget.spend(self.edges.len() / 12 + 100);
        let (length, degrees) = self.cheapest();
        let bound = length - 2 * self.prices.iter().sum::<i64>();
        self.failures = if bound > self.highest { 0 } else { self.failures + 1 };
        self.highest = self.highest.max(bound);
        let squares: i64 = degrees.iter().map(|degree| (degree - 2).pow(2)).sum();
        if self.failures == TREES_WITHOUT_GAIN || squares == 0 {
            (self.step, self.failures) = (self.step / 2.0, 0);
        }
        let step = self.step * (target as f64 * SCALE as f64 - bound as f64) / squares.max(1) as f64;
        for (price, degree) in self.prices.iter_mut().zip(degrees) {
            *price = price.saturating_add((step * (degree - 2) as f64) as i64).clamp(-DEAREST, DEAREST);
        }
        num_integer::Integer::div_ceil(&self.highest, &SCALE).into()
    }

    /// The length of the cheapest 1-tree under the prices, by Prim's algorithm, and the edges at each node.
    fn cheapest(&self) -> (i64, Vec<i64>) {
        let nodes = self.prices.len();
        let priced = |from: usize, to: usize| self.edges[from * nodes + to] + self.prices[from] + self.prices[to];
        let mut at_first = Vec::from_iter((1..nodes).map(|node| (priced(0, node), 0, node)));
        at_first.select_nth_unstable(1);
        let mut tree = at_first[..2].to_vec();
        // Each node that is not in the tree yet, with its cheapest edge from one that is.
        let mut outside = Vec::from_iter((2..nodes).map(|node| (i64::MAX, 0, node)));
        let mut newest = 1;
        while !outside.is_empty() {
            let mut nearest = (i64::MAX, 0);
            for (place, edge) in outside.iter_mut().enumerate() {
                let cost = priced(newest, edge.2);
                if cost < edge.0 {
                    *edge = (cost, newest, edge.2);
                }
                if edge.0 < nearest.0 {
                    nearest = (edge.0, place);
                }
            }
            newest = tree.push_mut(outside.swap_remove(nearest.1)).2;
        }
        let mut degrees = vec![0; nodes];
        tree.iter().flat_map(|(_, from, to)| [from, to]).for_each(|end| degrees[*end] += 1);
        (tree.iter().map(|(cost, ..)| cost).sum(), degrees)
    }
}
