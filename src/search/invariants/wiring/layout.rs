//! Orders the finished nodes, and makes the edges from each to its users.

use crate::search::invariants::InvariantGraph;
use crate::search::invariants::gate::{Edge, Gate, Link, Node};
use crate::search::invariants::signal::{Shape, Signal};

/// An edge, with its source and, if it is followed only for one of the source's values, that value.
type Outgoing = (u32, Option<i32>, Edge);

impl InvariantGraph {
    pub(super) fn lay_out(&mut self) {
        let serves_rules = self.needed_by(self.rules.clone());
        let mut outgoing = self.outgoing();
        self.set_levels(&serves_rules);
        self.add_relays(&mut outgoing, &serves_rules);
        outgoing.sort_by_key(|(source, value, _)| (*source, *value));
        for from_one in outgoing.chunk_by(|a, b| a.0 == b.0) {
            let source = from_one[0].0 as usize;
            let first = self.edges.len() as u32;
            let always = from_one.partition_point(|(_, value, _)| value.is_none());
            self.nodes[source].users = first..first + always as u32;
            if always < from_one.len() {
                let (low, high) = self.reach[source];
                self.nodes[source].askers = Some((self.askers.len() as u32).wrapping_sub(low as u32));
                let start = |value: i64| from_one.partition_point(|(_, own, _)| own.map(i64::from) < Some(value));
                self.askers.extend((low..=high + 1).map(|value| first + start(value) as u32));
            }
            self.edges.extend(from_one.iter().map(|(.., edge)| *edge));
        }
        let levels = self.nodes.iter().map(|node| node.level as usize + 1).max().unwrap_or(0);
        self.agenda.resize(levels, Vec::new());
        self.waiting.resize(levels.div_ceil(64).max(self.cost_word), 0);
        self.keep();
    }

    /// For each node, whether one of `roots` depends on it.
    pub(in crate::search::invariants) fn needed_by(&self, roots: impl Iterator<Item = usize>) -> Vec<bool> {
        let mut is_needed = vec![false; self.nodes.len()];
        for root in roots {
            is_needed[root] = true;
        }
        for node in (0..self.nodes.len()).rev() {
            if is_needed[node] {
                for operand in self.operands[node].iter().filter(|operand| !operand.is_constant()) {
                    is_needed[operand.node as usize] = true;
                }
            }
        }
        is_needed
    }

    fn outgoing(&self) -> Vec<Outgoing> {
        let mut outgoing = Vec::new();
        for (user, operands) in self.operands.iter().enumerate() {
            for (place, operand) in operands.iter().enumerate().filter(|(_, operand)| !operand.is_constant()) {
                let Signal { node: source, shape, factor, offset } = *operand;
                let origin = |map: u32| self.maps.all[map as usize].origin;
                let (value, link, factor) = match (self.nodes[user].gate, shape) {
                    (Gate::Select, _) if place + 1 < operands.len() => (None, Link::Selected, place as i64),
                    (Gate::Repeats, Shape::Mapped(map)) => (None, Link::TalliedThrough(origin(map)), offset),
                    (Gate::Repeats, _) => (None, Link::Tallied, offset),
                    (_, Shape::Same) => (None, Link::Linear, factor),
                    (_, Shape::Is(value)) => (Some(value), Link::Linear, factor),
                    (_, Shape::Mapped(map)) => (None, Link::Mapped(origin(map)), factor),
                };
                outgoing.push((source, value, Edge { node: user as u32, link, factor }));
            }
        }
        outgoing
    }

    /// The choices and the nodes that serve rules come first. The others start past the first level of a new word,
    /// which is left for the relays.
    fn set_levels(&mut self, serves_rules: &[bool]) {
        let mut floor = 0;
        for is_early in [true, false] {
            for place in (self.variables.len()..self.nodes.len()).filter(|place| serves_rules[*place] == is_early) {
                let levels = self.operands[place].iter().map(|operand| self.nodes[operand.node as usize].level);
                let varying = levels.zip(&self.operands[place]).filter(|(_, operand)| !operand.is_constant());
                self.nodes[place].level = varying.map(|(level, _)| level).fold(floor, u32::max) + 1;
            }
            if is_early {
                self.cost_word = self.nodes.iter().map(|node| node.level as usize / 64 + 1).max().unwrap_or(1);
                floor = 64 * self.cost_word as u32;
            }
        }
    }

    /// A node that has several users which only the cost needs passes its changes to them through a relay: a copy of
    /// itself that is settled with the cost. A move that is rejected for its violations then never reaches them.
    fn add_relays(&mut self, outgoing: &mut Vec<Outgoing>, serves_rules: &[bool]) {
        let is_late = |node: u32| node as usize >= self.variables.len() && !serves_rules[node as usize];
        let crosses = |(source, _, edge): &Outgoing| !is_late(*source) && is_late(edge.node);
        let mut crossings = vec![0u32; self.nodes.len()];
        for (source, ..) in outgoing.iter().filter(|edge| crosses(edge)) {
            crossings[*source as usize] += 1;
        }
        let mut relays = vec![None; self.nodes.len()];
        let mut feeds = Vec::new();
        for source in (0..crossings.len()).filter(|source| crossings[*source] > 1) {
            let (relay, value) = (self.nodes.len() as u32, self.nodes[source].value);
            let level = 64 * self.cost_word as u32;
            self.nodes.push(Node { level, ..Node::new(Gate::Sum, value) });
            self.operands.push([].into());
            self.reach.push(self.reach[source]);
            relays[source] = Some(relay);
            feeds.push((source as u32, None, Edge { node: relay, link: Link::Linear, factor: 1 }));
        }
        for edge in outgoing.iter_mut().filter(|edge| crosses(edge)) {
            edge.0 = relays[edge.0 as usize].unwrap_or(edge.0);
        }
        outgoing.append(&mut feeds);
    }
}
