//! Makes signals out of signals. A result that depends on one node with few values becomes a table, and anything else
//! a node.

use super::{MOST_NODES, MOST_OPERANDS, Wirer, fitted};
use crate::search::invariants::gate::{Gate, Node};
use crate::search::invariants::signal::{Map, Shape, Signal};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// The most values of a node for which a function is tabulated. A choice may have more, because a move reads its
/// signals so often.
const WIDEST_COMPUTED: i64 = 256;
pub const WIDEST_CHOICE: i64 = 4096;
pub const MOST_ENTRIES: usize = 16_000_000;
/// A maximum is a tree of nodes with at most this many operands, so that a change is cheap.
const BRANCHES: usize = 8;

/// A sum that has no node yet. Its parts have no offsets, and `reach` includes the constant.
pub struct Linear {
    pub parts: Vec<Signal>,
    pub constant: i64,
    pub reach: (i64, i64),
}

impl Wirer<'_> {
    /// Adds a node whose input is `constant` plus the operands, and computes its first value.
    pub fn add(&mut self, gate: Gate, operands: Vec<Signal>, constant: i64, reach: (i64, i64)) -> Option<Signal> {
        let graph = &mut self.graph;
        self.operand_count += operands.len();
        (graph.nodes.len() < MOST_NODES + graph.variables.len() && self.operand_count < MOST_OPERANDS).then_some(())?;
        let mut input = constant;
        for operand in &operands {
            let value = graph.read(*operand);
            match gate {
                Gate::Repeats => {
                    input += i64::from(graph.tallies[value as usize] > 0);
                    graph.tallies[value as usize] += 1;
                }
                Gate::Select => input = value,
                _ => input = input.wrapping_add(value),
            }
        }
        let place = graph.nodes.len();
        graph.nodes.push(Node::new(gate, input));
        graph.operands.push(operands.into());
        graph.reach.push(reach);
        graph.nodes[place].value = graph.output(place);
        Some(Signal::of(place as u32))
    }

    pub fn linear(&self, parts: &[(i128, Signal)], constant: i128) -> Option<Linear> {
        let (mut constant, mut least, mut most) = (constant, 0, 0);
        let mut scaled = Vec::new();
        for &(factor, part) in parts {
            constant = constant.checked_add(factor.checked_mul(part.offset.into())?)?;
            let (low, high) = self.graph.reach_of(Signal { factor: 1, offset: 0, ..part });
            let factor = fitted(factor.checked_mul(part.factor.into())?)?;
            let [a, b] = [low, high].map(|end| i128::from(factor) * i128::from(end));
            (least, most) = (least + i128::from(fitted(a.min(b))?), most + i128::from(fitted(a.max(b))?));
            if factor != 0 {
                scaled.push(Signal { factor, offset: 0, ..part });
            }
        }
        let constant = fitted(constant)?;
        let [least, most] = [least, most].map(|end| fitted(end + i128::from(constant)));
        Some(Linear { parts: scaled, constant, reach: least.zip(most)? })
    }

    pub fn sum(&mut self, parts: &[(i128, Signal)], constant: i128) -> Option<Signal> {
        let linear = self.linear(parts, constant)?;
        self.total(linear)
    }

    pub fn total(&mut self, linear: Linear) -> Option<Signal> {
        self.without_node(&linear).or_else(|| self.add(Gate::Sum, linear.parts, linear.constant, linear.reach))
    }

    /// A sum as one signal, if it reads a single node.
    pub fn without_node(&mut self, Linear { parts, constant, .. }: &Linear) -> Option<Signal> {
        match **parts {
            [] => return Some(Signal::constant(*constant)),
            [only] => return Some(Signal { offset: *constant, ..only }),
            _ => {}
        }
        let node = self.narrow_node(parts)?;
        let (low, high) = self.graph.reach[node as usize];
        let mut entries = vec![*constant; (high - low + 1) as usize];
        for part in parts {
            let values = if let Shape::Is(own) = part.shape { own.into()..=own.into() } else { low..=high };
            for value in values {
                let entry = &mut entries[(value - low) as usize];
                *entry = entry.wrapping_add(part.at(value, &self.graph.maps));
            }
        }
        self.tabulated(node, entries)
    }

    /// The one node that some signals read, if it has few enough values for a table.
    pub fn narrow_node(&self, signals: &[Signal]) -> Option<u32> {
        let mut nodes = signals.iter().filter(|signal| !signal.is_constant()).map(|signal| signal.node);
        let node = nodes.next()?;
        let (low, high) = self.graph.reach[node as usize];
        let widest = if (node as usize) < self.graph.variables.len() { WIDEST_CHOICE } else { WIDEST_COMPUTED };
        let is_narrow = high - low < widest && i32::try_from(low).is_ok() && i32::try_from(high).is_ok();
        (is_narrow && nodes.all(|other| other == node)).then_some(node)
    }

    /// The signal that has these entries for a narrow node's values, from its least.
    pub fn tabulated(&mut self, node: u32, mut entries: Vec<i64>) -> Option<Signal> {
        let low = self.graph.reach[node as usize].0;
        // The holes of a domain are never read, so they may repeat an entry that is.
        if let Some(domain) = self.graph.domains.get(node as usize).filter(|it| it.size() < entries.len() as u64) {
            for place in (1..entries.len()).filter(|place| !domain.contains((low + *place as i64).into())) {
                entries[place] = entries[place - 1];
            }
        }
        let (least, most) = (*entries.iter().min()?, *entries.iter().max()?);
        for (usual, odd) in [(least, most), (most, least)] {
            let mut exceptions = (low..).zip(&entries).filter(|(_, entry)| **entry != usual);
            match (exceptions.next(), exceptions.next()) {
                (None, _) => return Some(Signal::constant(usual)),
                (Some((value, _)), None) => {
                    return Some(Signal { node, shape: Shape::Is(value as i32), factor: odd - usual, offset: usual });
                }
                _ => {}
            }
        }
        let maps = &mut self.graph.maps;
        let known = self.known_maps.entry(FxBuildHasher.hash_one((low, &entries))).or_insert(u32::MAX);
        let first = |map: &Map| map.origin.wrapping_add(low as u32) as usize;
        let is_same = |map: &Map| maps.entries.get(first(map)..).is_some_and(|rest| rest.starts_with(&entries));
        if !maps.all.get(*known as usize).is_some_and(|map| is_same(map) && (map.least, map.most) == (least, most)) {
            (maps.entries.len() < MOST_ENTRIES).then_some(())?;
            *known = maps.all.len() as u32;
            maps.all.push(Map { origin: (maps.entries.len() as u32).wrapping_sub(low as u32), least, most });
            maps.entries.append(&mut entries);
        }
        Some(Signal::shaped(node, Shape::Mapped(*known)))
    }

    /// A function of a signal, if that needs no node.
    pub fn mapped(&mut self, signal: Signal, function: impl Fn(i64) -> i64) -> Option<Signal> {
        if signal.is_constant() {
            return Some(Signal::constant(function(signal.offset)));
        }
        if let Shape::Is(_) = signal.shape {
            let (unless, then) = (function(signal.offset), function(signal.offset + signal.factor));
            return Some(Signal { factor: then - unless, offset: unless, ..signal });
        }
        let node = self.narrow_node(&[signal])?;
        let (low, high) = self.graph.reach[node as usize];
        self.tabulated(node, (low..=high).map(|value| function(signal.at(value, &self.graph.maps))).collect())
    }

    /// A function of a signal, whose results lie within `reach`.
    pub fn applied(
        &mut self,
        signal: Signal,
        reach: (i64, i64),
        function: impl Fn(i64) -> i64 + Send + 'static,
    ) -> Option<Signal> {
        self.mapped(signal, &function).or_else(|| {
            self.graph.functions.push(Box::new(function));
            self.add(Gate::Function(self.graph.functions.len() as u32 - 1), vec![signal], 0, reach)
        })
    }

    /// The truth that a sum is in `low..=high`.
    pub fn between(&mut self, linear: Linear, low: i64, high: i64) -> Option<Signal> {
        let (least, most) = linear.reach;
        if high < least || most < low || low <= least && most <= high {
            return Some(Signal::constant((low <= least && most <= high).into()));
        }
        let single = self.without_node(&linear);
        // Testing for one value is so common that it must not cost a table each time.
        if let Some(signal @ Signal { node, shape: Shape::Same, factor: 1 | -1, .. }) = single
            && low.max(least) == high.min(most)
            && self.narrow_node(&[signal]).is_some()
        {
            return Some(Signal::shaped(node, Shape::Is(((low.max(least) - signal.offset) * signal.factor) as i32)));
        }
        let table = single.and_then(|single| self.mapped(single, |value| (low..=high).contains(&value).into()));
        table.or_else(|| self.add(Gate::Between { low, high }, linear.parts, linear.constant, (0, 1)))
    }

    /// How far a sum lies outside `low..=high`.
    pub fn distance(&mut self, linear: Linear, low: i64, high: i64) -> Option<Signal> {
        let distance = |value: i64| low.saturating_sub(value).max(value.saturating_sub(high)).max(0);
        let (least, most) = linear.reach;
        let reach = (distance(low.clamp(least, most)), fitted(distance(least).max(distance(most)).into())?);
        let table = self.without_node(&linear).and_then(|single| self.mapped(single, distance));
        table.or_else(|| self.add(Gate::Distance { low, high }, linear.parts, linear.constant, reach))
    }

    pub fn all(&mut self, truths: &[Signal]) -> Option<Signal> {
        let misses = Vec::from_iter(truths.iter().map(|truth| (1, truth.opposite())));
        self.between(self.linear(&misses, 0)?, i64::MIN, 0)
    }

    pub fn any(&mut self, truths: &[Signal]) -> Option<Signal> {
        let hits = Vec::from_iter(truths.iter().map(|truth| (1, *truth)));
        Some(self.between(self.linear(&hits, 0)?, i64::MIN, 0)?.opposite())
    }

    /// The option that `place` numbers, from 0.
    pub fn select(&mut self, place: Signal, mut options: Vec<Signal>) -> Option<Signal> {
        let reach = self.hull(&options)?;
        if place.is_constant() {
            return options.get(place.offset as usize).copied();
        }
        if options.iter().all(|option| option.is_constant()) {
            return self.applied(place, reach, move |place| options[place as usize].offset);
        }
        options.push(place);
        self.add(Gate::Select, options, 0, reach)
    }

    pub fn hull(&self, signals: &[Signal]) -> Option<(i64, i64)> {
        signals.iter().map(|signal| self.graph.reach_of(*signal)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    /// The greatest of some signals, or with a `sign` of -1, the least.
    pub fn extreme(&mut self, sign: i64, members: &[Signal]) -> Option<Signal> {
        let turned = |signal: Signal| Signal { factor: sign * signal.factor, offset: sign * signal.offset, ..signal };
        let mut members = Vec::from_iter(members.iter().copied().map(turned));
        while members.len() > 1 {
            members = members.chunks(BRANCHES).map(|few| self.greatest(few)).collect::<Option<_>>()?;
        }
        members.pop().map(turned)
    }

    fn greatest(&mut self, few: &[Signal]) -> Option<Signal> {
        let least = few.iter().map(|member| self.graph.reach_of(*member).0).max()?;
        match *Vec::from_iter(few.iter().copied().filter(|member| self.graph.reach_of(*member).1 > least)) {
            [] => Some(Signal::constant(least)),
            [only] if self.graph.reach_of(only).0 == least => Some(only),
            [only] => {
                let excess = self.distance(self.linear(&[(1, only)], 0)?, i64::MIN, least)?;
                self.sum(&[(1, excess)], least.into())
            }
            _ => self.add(Gate::Greatest, few.to_vec(), 0, (least, self.hull(few)?.1)),
        }
    }

    /// Allocates the tallies of a `Gate::Repeats`, and gives its operands: each member as the index of its tally.
    pub fn tallied(&mut self, members: &[Signal]) -> Option<Vec<Signal>> {
        let (low, high) = self.hull(members)?;
        let first = self.graph.tallies.len();
        let length = usize::try_from(high - low).ok()?.checked_add(first + 1).filter(|it| *it <= MOST_ENTRIES)?;
        self.graph.tallies.resize(length, 0);
        let indexed = |&member: &Signal| {
            let plain = match member {
                Signal { factor: 0, .. } | Signal { factor: 1, shape: Shape::Same | Shape::Mapped(_), .. } => member,
                _ => self.add(Gate::Sum, vec![member], 0, self.graph.reach_of(member))?,
            };
            Some(Signal { offset: plain.offset + first as i64 - low, ..plain })
        };
        members.iter().map(indexed).collect()
    }
}
