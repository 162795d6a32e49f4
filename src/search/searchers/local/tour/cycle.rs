//! The present tour, as a linked list with an undo log, and its cost, totals and dimensions.
//!
//! A dimension is followed forwards, as the window in which its number can lie at each node. Where that window misses
//! what an arc allows, the miss is counted as a violation and the number is put at the nearest allowed value. That is
//! the *time warp* of Nagata, Bräysy and Dullaert (2010). The same is done backwards, so that the effect of inserting a
//! node can be told without following the tour.

use crate::search::analyse::{Dimension, FORBIDDEN, Leg, TourShape, Window};
use std::sync::Arc;

type Span = (i64, i64);

#[derive(Clone, Copy, Default, PartialEq)]
struct State {
    /// The values that the tour before a node leaves possible, and those from which the tour after it can go on.
    reached: Span,
    needed: Span,
    /// On the arc into the node.
    violation: i64,
}

pub struct Cycle {
    pub shape: Arc<TourShape>,
    /// A node that is left out is its own successor and predecessor.
    pub next: Vec<u32>,
    pub previous: Vec<u32>,
    pub cost: i64,
    sums: Vec<i64>,
    /// By dimension, and then by node. `violations` has each dimension's sum.
    states: Vec<State>,
    violations: Vec<i64>,
    /// What a unit of violation costs, for each dimension and then each total.
    pub prices: Vec<f64>,
    /// The undo log: each node that was given a new successor, with its old one, and the old states. The dimensions
    /// have been followed forwards from the first `followed` of the links, and backwards from the first `traced`.
    links: Vec<(u32, u32)>,
    old_states: Vec<(u32, State)>,
    followed: usize,
    traced: usize,
    pub work: usize,
}

/// The part of a span within a window, or the window's nearest value, and how far the span missed it.
#[inline]
fn clipped((low, high): Span, (least, most): Span) -> (Span, i64) {
    ((low.max(least).min(most), high.max(least).min(most)), (low - most).max(least - high).max(0))
}

#[inline]
fn wide((low, high): Window) -> Span {
    (low.into(), high.into())
}

#[inline]
fn forwards(leg: &Leg, span: Span) -> (Span, i64) {
    let (((low, high), early), (least, most)) = (clipped(span, wide(leg.before)), wide(leg.rise));
    let (span, late) = clipped((low + least, high + most), wide(leg.after));
    (span, early + late)
}

#[inline]
fn backwards(leg: &Leg, span: Span) -> Span {
    let ((low, high), (least, most)) = (clipped(span, wide(leg.after)).0, wide(leg.rise));
    clipped((low - most, high - least), wide(leg.before)).0
}

#[inline]
fn is_barred(dimension: &Dimension, node: usize, (value, _): Span) -> bool {
    dimension.allowed.get(node).is_some_and(|allowed| !allowed.contains(value.into()))
}

impl Cycle {
    /// With every node left out.
    pub fn new(shape: Arc<TourShape>) -> Cycle {
        let nodes = shape.nodes;
        let diagonal = |amounts: &[i64]| amounts.iter().step_by(nodes + 1).sum();
        let mut cycle = Cycle {
            next: (0..nodes as u32).collect(),
            previous: (0..nodes as u32).collect(),
            cost: diagonal(&shape.costs),
            sums: shape.totals.iter().map(|total| diagonal(&total.amounts)).collect(),
            states: vec![State::default(); shape.dimensions.len() * nodes],
            violations: vec![0; shape.dimensions.len()],
            prices: vec![1.0; shape.dimensions.len() + shape.totals.len()],
            links: (0..nodes as u32).map(|node| (node, node)).collect(),
            old_states: Vec::new(),
            followed: 0,
            traced: 0,
            work: 0,
            shape,
        };
        cycle.keep();
        cycle
    }

    #[inline]
    fn arc(&self, from: u32, to: u32) -> usize {
        from as usize * self.shape.nodes + to as usize
    }

    #[inline]
    pub fn cost_of(&self, from: u32, to: u32) -> i64 {
        self.shape.costs[self.arc(from, to)]
    }

    #[inline]
    pub fn after(&self, node: u32) -> u32 {
        self.next[node as usize]
    }

    #[inline]
    pub fn before(&self, node: u32) -> u32 {
        self.previous[node as usize]
    }

    #[inline]
    pub fn is_out(&self, node: u32) -> bool {
        self.after(node) == node
    }

    /// Gives a node a new successor. The links must form one cycle again before anything else is asked.
    #[inline]
    pub fn link(&mut self, from: u32, to: u32) {
        self.links.push((from, self.after(from)));
        self.relink(from, to);
        self.previous[to as usize] = from;
    }

    /// Links each node to the next, and the last to the first.
    pub fn link_ring(&mut self, nodes: &[u32]) {
        for (from, to) in nodes.iter().zip(nodes.iter().cycle().skip(1)) {
            self.link(*from, *to);
        }
    }

    #[inline]
    fn relink(&mut self, from: u32, to: u32) {
        let (old, new) = (self.arc(from, self.after(from)), self.arc(from, to));
        self.cost += self.shape.costs[new] - self.shape.costs[old];
        for (sum, total) in self.sums.iter_mut().zip(&self.shape.totals) {
            *sum += total.amounts[new] - total.amounts[old];
        }
        self.next[from as usize] = to;
        self.work += 2;
    }

    /// The nodes that have been given a successor since the last `keep` or `undo`.
    pub fn relinked(&self) -> impl Iterator<Item = u32> {
        self.links.iter().map(|(node, _)| *node)
    }

    /// Brings the violations up to date.
    pub fn follow(&mut self) {
        let Cycle { shape, next, previous, states, old_states, links, .. } = self;
        for (place, dimension) in shape.dimensions.iter().enumerate() {
            let first = place * shape.nodes;
            for (from, _) in &links[self.followed..] {
                let mut node = next[*from as usize] as usize;
                // A pass ends when it comes to a reset for the second time, if not before. Only while a tour is being
                // built may it have none.
                for _ in 0..2 * shape.nodes {
                    let (from, old) = (previous[node] as usize, states[first + node]);
                    let leg = &dimension.legs[from * shape.nodes + node];
                    let (reached, violation) =
                        forwards(leg, if from == node { wide(leg.before) } else { states[first + from].reached });
                    let violation = violation + i64::from(from != node && is_barred(dimension, node, reached));
                    self.work += 4;
                    if (reached, violation) != (old.reached, old.violation) {
                        old_states.push(((first + node) as u32, old));
                        states[first + node] = State { reached, violation, ..old };
                        self.violations[place] += violation - old.violation;
                    }
                    if reached == old.reached || from == node {
                        break;
                    }
                    node = next[node] as usize;
                }
            }
        }
        self.followed = self.links.len();
    }

    /// Brings up to date all that `insertion_penalty` reads.
    pub fn trace(&mut self) {
        self.follow();
        let Cycle { shape, next, previous, states, old_states, links, .. } = self;
        for (place, dimension) in shape.dimensions.iter().enumerate() {
            let first = place * shape.nodes;
            for (from, _) in &links[self.traced..] {
                let mut node = *from as usize;
                for _ in 0..2 * shape.nodes {
                    let (to, old) = (next[node] as usize, states[first + node]);
                    let leg = &dimension.legs[node * shape.nodes + to];
                    let needed = if to == node { wide(leg.before) } else { backwards(leg, states[first + to].needed) };
                    self.work += 4;
                    if needed == old.needed {
                        break;
                    }
                    old_states.push(((first + node) as u32, old));
                    states[first + node].needed = needed;
                    node = previous[node] as usize;
                }
            }
        }
        self.traced = self.links.len();
    }

    fn excess(&self, total: usize, added: i64) -> i64 {
        let (sum, total) = (self.sums[total] + added, &self.shape.totals[total]);
        (total.low - sum).max(sum - total.high).max(0)
    }

    /// The violation of each dimension and total, in the order of `prices`.
    pub fn violations(&self) -> impl Iterator<Item = i64> {
        self.violations.iter().copied().chain((0..self.sums.len()).map(|total| self.excess(total, 0)))
    }

    pub fn penalty(&self) -> f64 {
        self.violations().zip(&self.prices).map(|(violation, price)| violation as f64 * price).sum()
    }

    pub fn is_feasible(&self) -> bool {
        self.cost < FORBIDDEN / 2 && self.violations().all(|violation| violation == 0)
    }

    /// About what it adds to the penalty to put a node that is left out after `from`.
    #[inline]
    pub fn insertion_penalty(&self, node: u32, from: u32) -> f64 {
        let to = self.after(from);
        let (into, out_of) = (self.arc(from, node), self.arc(node, to));
        let mut penalty = 0.0;
        for (place, dimension) in self.shape.dimensions.iter().enumerate() {
            let [before, after] = [from, to].map(|end| &self.states[place * self.shape.nodes + end as usize]);
            let (there, first) = forwards(&dimension.legs[into], before.reached);
            let first = first + i64::from(is_barred(dimension, node as usize, there));
            let (onward, second) = forwards(&dimension.legs[out_of], there);
            let now = after.violation + clipped(after.reached, after.needed).1;
            penalty += self.prices[place] * (first + second + clipped(onward, after.needed).1 - now).max(0) as f64;
        }
        for (place, total) in self.shape.totals.iter().enumerate() {
            let dropped = total.amounts[self.arc(from, to)] + total.amounts[self.arc(node, node)];
            let added = self.excess(place, total.amounts[into] + total.amounts[out_of] - dropped);
            penalty += self.prices[self.violations.len() + place] * (added - self.excess(place, 0)) as f64;
        }
        penalty
    }

    pub fn keep(&mut self) {
        self.trace();
        self.forget();
    }

    pub fn undo(&mut self) {
        for place in (0..self.links.len()).rev() {
            self.relink(self.links[place].0, self.links[place].1);
        }
        for (node, _) in &self.links {
            self.previous[self.next[*node as usize] as usize] = *node;
        }
        for (slot, old) in self.old_states.drain(..).rev() {
            let new = std::mem::replace(&mut self.states[slot as usize], old);
            self.violations[slot as usize / self.shape.nodes] += old.violation - new.violation;
        }
        self.forget();
    }

    fn forget(&mut self) {
        self.links.clear();
        self.old_states.clear();
        (self.followed, self.traced) = (0, 0);
    }

    /// The least values that a dimension can have along the tour, by node. Each is within its node's domain.
    pub fn values(&self, place: usize, values: &mut Vec<i64>) {
        let Dimension { legs, is_reset, .. } = &self.shape.dimensions[place];
        let states = &self.states[place * self.shape.nodes..][..self.shape.nodes];
        values.clear();
        values.extend(states.iter().map(|state| state.reached.0));
        let start = is_reset.iter().position(|is_reset| *is_reset).expect("a dimension has a reset") as u32;
        // A later value can force an earlier one up. The first step settles the reset, which may be either end of a run.
        let mut to = self.after(start);
        for _ in 0..=self.shape.nodes + 1 {
            let (from, own) = (self.before(to), values[to as usize]);
            let allowed = backwards(&legs[self.arc(from, to)], (own, own));
            values[from as usize] = clipped(allowed, states[from as usize].reached).0.0;
            to = from;
        }
    }
}
