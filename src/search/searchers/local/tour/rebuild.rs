//! Ruin and recreate, after *slack induction by string removals* (Christiaens and Vanden Berghe, 2020). Strings of
//! nodes are taken out around one node, and each is put back where it costs least. That changes several routes at once,
//! which small moves cannot do when every route is nearly full.

use super::Tour;
use rand::RngExt;
use rand::seq::SliceRandom;

const MOST_REMOVED: usize = 20;
const LONGEST_STRING: usize = 10;
/// One place in this many is passed over, so that rebuilding the same ruin can end differently.
const BLINK: u32 = 100;
/// On a longer tour, a node is first tried only beside this many of its nearest, and beside the resets.
const MOST_SCANNED_IN_FULL: usize = 60;
const NEAREST: usize = 20;

impl Tour {
    /// Says whether all the nodes were put back before the cost passed `ceiling`.
    pub(super) fn rebuild(&mut self, seed: u32, ceiling: f64) -> bool {
        let mut removed = self.ruin(seed);
        let random = &mut self.rest.walk.random;
        removed.shuffle(random);
        if let Some(order) = self.orders.get(random.random_range(0..self.orders.len() + 2)) {
            removed.sort_by_key(|node| order[*node as usize]);
        }
        // Inserting a node that must be visited seldom lowers the cost, so a rebuilding that is over the ceiling ends.
        let mut unplaced: i64 = removed.iter().map(|node| self.cycle.cost_of(*node, *node)).sum();
        for node in removed {
            unplaced -= self.cycle.cost_of(node, node);
            self.insert(node);
            if self.is_metric && (self.cycle.cost - unplaced) as f64 > ceiling {
                return false;
            }
        }
        true
    }

    /// The nodes that were removed, and those nearby that were left out already.
    fn ruin(&mut self, seed: u32) -> Vec<u32> {
        let wanted = self.rest.walk.random.random_range(1..=MOST_REMOVED);
        let mut removed = Vec::new();
        let mut cuts = Vec::new();
        for place in 0..=self.near[seed as usize].len() {
            let node = if place == 0 { seed } else { self.near[seed as usize][place - 1] };
            if removed.len() >= wanted {
                break;
            } else if self.is_kept(node) || removed.contains(&node) || cuts.contains(&node) {
                continue;
            } else if self.cycle.is_out(node) {
                removed.push(node);
                continue;
            }
            let length = self.rest.walk.random.random_range(1..=LONGEST_STRING.min(wanted));
            let mut first = node;
            for _ in 0..self.rest.walk.random.random_range(0..length) {
                first = Some(self.cycle.before(first)).filter(|node| !self.is_kept(*node)).unwrap_or(first);
            }
            let (before, mut after) = (self.cycle.before(first), first);
            for _ in 0..length {
                if !self.is_kept(after) {
                    let node = after;
                    after = self.cycle.after(node);
                    self.cycle.link(node, node);
                    removed.push(node);
                }
            }
            self.cycle.link(before, after);
            cuts.extend([before, after]);
        }
        self.cycle.work += 10 * removed.len();
        removed
    }

    /// The resets and the anchor stay on the tour, so that it is never empty.
    fn is_kept(&self, node: u32) -> bool {
        self.is_reset[node as usize] || node == self.anchor
    }

    /// Puts a node that is left out where it adds least to the cost and the penalty, unless it is cheaper left out.
    pub(super) fn insert(&mut self, node: u32) {
        self.cycle.trace();
        let cycle = &self.cycle;
        let random = &mut self.rest.walk.random;
        let (mut best, mut least, mut is_clean, mut work) = (None, f64::INFINITY, false, 0);
        let mut consider = |from: u32| {
            let to = cycle.after(from);
            work += 1;
            if to == from && from != self.anchor {
                return is_clean;
            }
            let added = (cycle.cost_of(from, node) + cycle.cost_of(node, to) - cycle.cost_of(from, to)) as f64;
            if added < least {
                let penalty = cycle.insertion_penalty(node, from);
                work += 3 * cycle.prices.len();
                if added + penalty < least && (best.is_none() || random.random_range(0..BLINK) != 0) {
                    (best, least, is_clean) = (Some(from), added + penalty, penalty <= 0.0);
                }
            }
            is_clean
        };
        let nodes = self.near.len();
        let beside =
            self.near[node as usize].iter().take(NEAREST).chain(&self.resets).filter(|_| nodes > MOST_SCANNED_IN_FULL);
        if beside.flat_map(|near| [*near, cycle.before(*near)]).map(&mut consider).last() != Some(true) {
            (0..nodes as u32).for_each(|from| _ = consider(from));
        }
        self.cycle.work += work;
        let is_required = self.is_required(node);
        if let Some(from) = best.filter(|_| is_required || least < self.cycle.cost_of(node, node) as f64) {
            self.cycle.link(node, self.cycle.after(from));
            self.cycle.link(from, node);
        }
    }
}
