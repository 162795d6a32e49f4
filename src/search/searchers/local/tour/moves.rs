//! The small moves on a tour. Each makes a node the successor of one that is near it.

use super::Tour;
use rand::RngExt;
use smallvec::SmallVec;

/// Partners are drawn from this many of a node's nearest.
const NEAREST: usize = 10;
/// The most nodes in a segment that is moved, and in one that is reversed where each arc has to be measured.
const LONGEST_SEGMENT: usize = 50;

type Segment = SmallVec<[u32; 16]>;

impl Tour {
    /// `allowance` lets a move that is sure to be rejected go unmade.
    pub(super) fn make_small_move(&mut self, node: u32, allowance: f64) {
        let random = &mut self.rest.walk.random;
        let near = &self.near[node as usize];
        let (kind, among) = (random.random_range(0..16), random.random_range(1..=NEAREST));
        let partner = match near.len() {
            _ if kind == 0 || self.is_flat => random.random_range(0..self.near.len() as u32),
            0 => return,
            known => near[random.random_range(0..known.min(among + 1))],
        };
        let (from, to) = if random.random() { (node, partner) } else { (partner, node) };
        self.cycle.work += 8;
        if from == to || self.cycle.is_out(from) || self.cycle.is_out(to) || self.cycle.after(from) == to {
            return;
        }
        if self.rest.walk.random.random_range(0..3) == 0 {
            self.reverse(from, to, allowance)
        } else {
            self.exchange(from, to)
        }
    }

    /// 2-opt: joins two nodes, and also their successors or their predecessors, by reversing the path between.
    fn reverse(&mut self, a: u32, b: u32, allowance: f64) {
        let cycle = &self.cycle;
        let (a, b) = if self.rest.walk.random.random() { (a, b) } else { (cycle.before(a), cycle.before(b)) };
        let (after_a, after_b) = (cycle.after(a), cycle.after(b));
        let added = cycle.cost_of(a, b) + cycle.cost_of(after_a, after_b);
        let removed = cycle.cost_of(a, after_a) + cycle.cost_of(b, after_b);
        if self.is_symmetric && (added - removed) as f64 > allowance {
            return;
        }
        // Either side can be reversed, so both are walked until the shorter ends.
        let is_plain = self.is_symmetric && cycle.shape.dimensions.is_empty();
        let (mut ends, mut heads) = ([after_a, after_b], [0, 0]);
        for _ in 0..if is_plain { self.near.len() } else { LONGEST_SEGMENT } {
            self.cycle.work += 1;
            heads = [0, 1].map(|side| heads[side] + u32::from(self.cycle.shape.is_head(ends[side])));
            if let Some(side) = (0..2).find(|side| ends[*side] == [b, a][*side]) {
                if heads[side] < 2 {
                    self.reverse_path([a, b][side], ends[side]);
                }
                return;
            }
            ends = ends.map(|end| self.cycle.after(end));
        }
    }

    /// Reverses the path from the successor of `before` to `last`.
    fn reverse_path(&mut self, before: u32, last: u32) {
        let (mut node, mut onward) = (self.cycle.after(before), self.cycle.after(last));
        while onward != last {
            let following = self.cycle.after(node);
            self.cycle.link(node, onward);
            (node, onward) = (following, node);
        }
        self.cycle.link(before, last);
    }

    /// The segment that starts at `to` changes places with the one that follows `from`, which may be empty. So this is
    /// Or-opt, a swap or a cross-exchange, and if both segments run up to a reset, 2-opt*.
    fn exchange(&mut self, from: u32, to: u32) {
        let random = &mut self.rest.walk.random;
        let lengths = match random.random_range(0..8) {
            0 | 1 if !self.resets.is_empty() => [LONGEST_SEGMENT; 2],
            2 => [0, random.random_range(1..=LONGEST_SEGMENT / 2)],
            3 | 4 if !self.resets.is_empty() || self.is_flat => {
                [random.random_range(1..=3), random.random_range(1..=3)]
            }
            _ => [0, random.random_range(1..=3)],
        };
        let is_reversed = lengths[0] == 0 && random.random();
        let displaced = self.segment(self.cycle.after(from), lengths[0], false, [from, to]);
        let mut moved = self.segment(to, lengths[1], is_reversed, [from, self.cycle.after(from)]);
        if moved.is_empty() && displaced.is_empty() {
            if self.cycle.shape.is_head(to) {
                return;
            }
            moved.push(to);
        }
        let (gap_start, gap_end) = match (moved.last(), is_reversed) {
            (None, _) => (self.cycle.before(to), to),
            (Some(last), false) => (self.cycle.before(to), self.cycle.after(*last)),
            (Some(last), true) => (self.cycle.before(*last), self.cycle.after(to)),
        };
        let onward = self.cycle.after(*displaced.last().unwrap_or(&from));
        if onward == to {
            return;
        }
        for (start, segment, end) in [(gap_start, displaced, gap_end), (from, moved, onward)] {
            let last = segment.into_iter().fold(start, |last, node| {
                if self.cycle.after(last) != node {
                    self.cycle.link(last, node);
                }
                node
            });
            self.cycle.link(last, end);
        }
    }

    /// Up to `length` nodes in a row, ending before a reset or one of `stops`.
    fn segment(&mut self, first: u32, length: usize, is_backwards: bool, stops: [u32; 2]) -> Segment {
        let step = |node: &u32| Some(if is_backwards { self.cycle.before(*node) } else { self.cycle.after(*node) });
        let nodes = std::iter::successors(Some(first), step).take(length);
        let segment: Segment =
            nodes.take_while(|node| !self.is_reset[*node as usize] && !stops.contains(node)).collect();
        self.cycle.work += segment.len();
        segment
    }
}
