//! A graph as SVG, laid out so that distances on the page follow distances along edges.

use super::Graph;
use crate::model::FastSet;
use crate::show::render::drawing::{Drawing, GREY, INK, Point, colour, label, line, rectangle, text_width};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use std::collections::VecDeque;

/// The layout is quadratic in the nodes, so a graph with more is drawn in plain rows.
const MOST_LAID_OUT: usize = 600;
/// The step shrinks geometrically over the rounds, from one that fully moves every pair to one that barely moves any.
const ROUNDS: i32 = 40;
const LAST_STEP: f64 = 0.01;
/// A tiny offset that gives two coincident nodes a direction in which to separate.
const NUDGE: f64 = 1e-6;
const HEIGHT: f64 = 28.0;
/// Edges are drawn longer as the number of edges per node grows, up to `MOST_DENSITY`, since a dense graph needs more
/// room.
const SHORTEST_EDGE: f64 = 90.0;
const LENGTH_FOR_DENSITY: f64 = 8.0;
const MOST_DENSITY: usize = 20;

struct Pair {
    a: usize,
    b: usize,
    /// The length of the shortest path, in edges.
    distance: f64,
}

/// How many edges each node is from `source`, by breadth-first search.
fn steps_from(source: usize, neighbours: &[Vec<usize>]) -> Vec<Option<u32>> {
    let mut steps = vec![None; neighbours.len()];
    let mut queue = VecDeque::from([(source, 0)]);
    steps[source] = Some(0);
    while let Some((node, far)) = queue.pop_front() {
        for &next in &neighbours[node] {
            if steps[next].is_none() {
                steps[next] = Some(far + 1);
                queue.push_back((next, far + 1));
            }
        }
    }
    steps
}

impl Graph {
    /// All pairs of nodes with their distances. Nodes in different components count as one edge farther apart than the
    /// farthest connected pair.
    fn pairs(&self) -> Vec<Pair> {
        let mut neighbours = vec![Vec::new(); self.nodes.len()];
        for &(a, b) in &self.edges {
            neighbours[a].push(b);
            neighbours[b].push(a);
        }
        let steps: Vec<_> = (0..neighbours.len()).map(|source| steps_from(source, &neighbours)).collect();
        let beyond = steps.iter().flatten().flatten().max().unwrap_or(&0) + 1;
        let mut pairs = Vec::new();
        for (a, from_a) in steps.iter().enumerate() {
            for (b, steps) in from_a[..a].iter().enumerate() {
                pairs.push(Pair { a, b, distance: steps.unwrap_or(beyond).into() });
            }
        }
        pairs
    }

    /// Stochastic gradient descent on stress, after Zheng, Pawar and Goodman. An edge is about one unit long.
    fn layout(&self) -> Vec<Point> {
        let side = self.nodes.len().isqrt().max(1);
        let mut points: Vec<Point> =
            (0..self.nodes.len()).map(|node| ((node % side) as f64, (node / side) as f64)).collect();
        if points.len() > MOST_LAID_OUT {
            return points;
        }
        let mut pairs = self.pairs();
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let largest_step = pairs.iter().map(|pair| pair.distance * pair.distance).fold(1.0, f64::max);
        for round in 0..ROUNDS {
            let step = largest_step * (LAST_STEP / largest_step).powf(f64::from(round) / f64::from(ROUNDS - 1));
            pairs.shuffle(&mut random);
            for &Pair { a, b, distance: wanted } in &pairs {
                let dx = points[a].0 - points[b].0;
                let dy = points[a].1 - points[b].1 + NUDGE;
                let pull = (step / (wanted * wanted)).min(1.0) * (1.0 - wanted / dx.hypot(dy)) / 2.0;
                points[a] = (points[a].0 - pull * dx, points[a].1 - pull * dy);
                points[b] = (points[b].0 + pull * dx, points[b].1 + pull * dy);
            }
        }
        points
    }

    pub(super) fn draw(&self, drawing: &mut Drawing) {
        let widths: Vec<f64> = self.nodes.iter().map(|(name, _)| HEIGHT.max(text_width(name, 13.0) + 12.0)).collect();
        let widest = widths.iter().copied().fold(HEIGHT, f64::max);
        let points = self.layout();
        let least =
            points.iter().fold((f64::MAX, f64::MAX), |least, point| (least.0.min(point.0), least.1.min(point.1)));
        let density = (self.edges.len() / points.len().max(1)).min(MOST_DENSITY);
        let unit = SHORTEST_EDGE + LENGTH_FOR_DENSITY * density as f64;
        let place = |node: usize| {
            (
                (points[node].0 - least.0) * unit.max(1.4 * widest) + widest / 2.0,
                (points[node].1 - least.1) * unit + HEIGHT / 2.0,
            )
        };
        for (from, to) in &self.edges {
            drawing.add(line(place(*from), place(*to), GREY, 1.3));
        }
        for (node, (name, rank)) in self.nodes.iter().enumerate() {
            let (x, y) = place(node);
            let corner = (x - widths[node] / 2.0, y - HEIGHT / 2.0);
            let shape = rectangle(corner, (widths[node], HEIGHT), &colour(*rank));
            drawing.add(shape.set("rx", HEIGHT / 2.0).set("stroke", INK));
            drawing.add(label(name, (x, y), 13.0));
            drawing.reach((corner.0 + widths[node], corner.1 + HEIGHT));
        }
        let ranks: FastSet<usize> = self.nodes.iter().map(|(_, rank)| *rank).collect();
        drawing.add_legend(self.labels.iter().enumerate().filter(|(rank, _)| ranks.contains(rank)));
    }
}
