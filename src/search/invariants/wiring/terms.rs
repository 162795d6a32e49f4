//! The signal of each kind of term.

use super::nodes::{Linear, MOST_ENTRIES};
use super::{Wirer, fitted};
use crate::base::stack::with_stack;
use crate::model::{Arithmetic, Gather, Global, IntSet, Member, Node, Relation, TermId, UNDEFINED, value_of};
use crate::search::analyse::LinearForm;
use crate::search::invariants::gate::Gate;
use crate::search::invariants::signal::Signal;
use std::sync::Arc;

/// The most steps spent on tabulating one term, and the most cells of a table of allowed tuples that is made dense.
const MOST_STEPS: usize = 1 << 18;
const LARGEST_DENSE_TABLE: i64 = 1 << 16;

impl Wirer<'_> {
    pub fn signal(&mut self, term: TermId) -> Option<Signal> {
        if self.signals[term.index()].is_none() {
            self.signals[term.index()] = Some(with_stack(|| self.new_signal(term))?);
        }
        self.signals[term.index()]
    }

    pub fn each(&mut self, terms: impl IntoIterator<Item = TermId>) -> Option<Vec<Signal>> {
        terms.into_iter().map(|term| self.signal(term)).collect()
    }

    pub fn linear_of(&mut self, parts: &[(i128, TermId)], constant: i128) -> Option<Linear> {
        let parts = parts.iter().map(|&(factor, term)| Some((factor, self.signal(term)?)));
        let parts: Vec<_> = parts.collect::<Option<_>>()?;
        self.linear(&parts, constant)
    }

    pub fn form(&mut self, form: &LinearForm) -> Option<Signal> {
        let linear = self.linear_of(&form.parts, form.constant)?;
        self.total(linear)
    }

    fn new_signal(&mut self, term: TermId) -> Option<Signal> {
        let bounds = self.terms.bounds(term);
        let node = &self.terms[term];
        let raw = match node {
            _ if bounds.low >= bounds.high => return Some(Signal::constant(fitted(bounds.low)?)),
            Node::Variable(variable) => return self.variable(*variable),
            Node::Sum(parts) => {
                let parts = Vec::from_iter(parts.iter().map(|(factor, part)| ((*factor).into(), *part)));
                let linear = self.linear_of(&parts, 0)?;
                return self.total(linear);
            }
            Node::Not(inner) => return Some(self.signal(*inner)?.opposite()),
            Node::Defined(inner) => return self.defined(*inner),
            Node::All(parts) => return self.each(parts.iter().copied()).and_then(|parts| self.all(&parts)),
            Node::Any(parts) => return self.each(parts.iter().copied()).and_then(|parts| self.any(&parts)),
            Node::Compare(relation, a, b) => {
                let (low, high) = range_of(*relation);
                let gap = self.linear_of(&[(1, *a), (-1, *b)], 0)?;
                let is_inside = self.between(gap, low, high)?;
                if *relation == Relation::NotEqual { is_inside.opposite() } else { is_inside }
            }
            _ => {
                let reach = (fitted(bounds.low)?, fitted(bounds.high)?);
                let operands = self.each(operands_of(node))?;
                self.by_table(term, &operands, reach).or_else(|| self.by_nodes(term, &operands, reach))?
            }
        };
        let is_truth = matches!(
            node,
            Node::Compare(..)
                | Node::Within(..)
                | Node::Table(..)
                | Node::Global(_)
                | Node::Gather(Gather::AllDifferent, _)
        );
        let defined = if is_truth { self.operands_defined(node)? } else { Signal::constant(1) };
        if defined == Signal::constant(1) { Some(raw) } else { self.all(&[raw, defined]) }
    }

    /// Tabulates a term whose operands all read the same narrow node.
    fn by_table(&mut self, term: TermId, operands: &[Signal], (least, most): (i64, i64)) -> Option<Signal> {
        let node = self.narrow_node(operands)?;
        let (low, high) = self.graph.reach[node as usize];
        (work_of(&self.terms[term]) * (high - low) as usize <= MOST_STEPS).then_some(())?;
        let entry = |value: i64| {
            let operand =
                |term: TermId| self.signals[term.index()].map_or(0, |it| it.at(value, &self.graph.maps).into());
            value_of(&self.terms[term], operand, |_| 0).clamp(least.into(), most.into()) as i64
        };
        self.tabulated(node, (low..=high).map(entry).collect())
    }

    fn by_nodes(&mut self, term: TermId, operands: &[Signal], reach: (i64, i64)) -> Option<Signal> {
        let terms = self.terms;
        match &terms[term] {
            Node::Abs(_) => self.distance(self.linear(&[(1, operands[0])], 0)?, 0, 0),
            Node::Arithmetic(Arithmetic::Multiply, ..) => {
                let [a, b] = [0, 1].map(|side| <[i64; 2]>::from(self.graph.reach_of(operands[side])).map(i128::from));
                let corners = || a.into_iter().flat_map(|a| b.map(|b| a * b));
                self.add(Gate::Product, operands.to_vec(), 0, (fitted(corners().min()?)?, fitted(corners().max()?)?))
            }
            Node::Arithmetic(operator, ..) if operands[1].is_constant() => {
                let (node, right) = (Node::Arithmetic(*operator, TermId::FALSE, TermId::TRUE), operands[1].offset);
                self.applied(operands[0], reach, move |left| {
                    let value = value_of(&node, |side| [left, right][side.index()].into(), |_| 0);
                    if value == UNDEFINED { reach.0 } else { value.clamp(reach.0.into(), reach.1.into()) as i64 }
                })
            }
            Node::If(..) => self.select(operands[0], vec![operands[2], operands[1]]),
            Node::Element(_, options) => {
                let place = self.place_among(operands[0], options.iter().map(|(code, _)| *code).collect())?;
                self.select(place, operands[1..].to_vec())
            }
            Node::Lookup(_, matrix) => {
                let row = self.place_among(operands[0], matrix.keys[0].clone())?;
                let column = self.place_among(operands[1], matrix.keys[1].clone())?;
                let first = self.shared_table((Arc::as_ptr(matrix) as usize, Vec::new()), || matrix.cells.clone())?;
                let index = self.linear(&[(matrix.keys[1].len() as i128, row), (1, column)], first.into())?;
                self.add(Gate::Entry, index.parts, index.constant, (matrix.least, matrix.most))
            }
            Node::Within(_, set) => self.within(operands[0], set),
            Node::Gather(gather @ (Gather::Min | Gather::Max), members) => {
                let (sign, neutral) = if *gather == Gather::Max { (1, reach.0) } else { (-1, reach.1) };
                let members = self.present(members, |_| neutral)?;
                self.extreme(sign, &members)
            }
            Node::Gather(Gather::CountDistinct, members) if let Some(repeats) = self.repeats(members) => {
                let present = self.each(members.iter().map(|member| member.when))?;
                let parts = present.into_iter().map(|when| (1, when)).chain([(-1, repeats)]);
                self.sum(&Vec::from_iter(parts), 0)
            }
            Node::Gather(Gather::AllDifferent, _) | Node::Global(_) | Node::Table(..) => {
                let violation = self.measure(term)?;
                self.between(self.linear(&[(1, violation)], 0)?, i64::MIN, 0)
            }
            _ => self.afresh(term, |work| Gate::General { term, work }, reach),
        }
    }

    /// How badly an `all_different`, a table or a global is broken, if its operands are defined.
    pub fn measure(&mut self, term: TermId) -> Option<Signal> {
        let terms = self.terms;
        let quick = match &terms[term] {
            Node::Gather(_, members) => match self.repeats(members) {
                None => return Some(self.afresh(term, |work| Gate::General { term, work }, (0, 1))?.opposite()),
                repeats => repeats,
            },
            Node::Table(columns, rows) => self.dense_table(columns, rows),
            Node::Global(global) if let Global::Regular(regular) = &**global => self.mismatches(regular, true),
            _ => None,
        };
        quick.or_else(|| self.afresh(term, |work| Gate::Violation { term, work }, (0, 1 << 40)))
    }

    fn afresh(&mut self, term: TermId, gate: impl Fn(u32) -> Gate, reach: (i64, i64)) -> Option<Signal> {
        let terms = operands_of(&self.terms[term]);
        let operands = self.each(terms.iter().copied())?;
        self.graph.signals.extend(terms.into_iter().zip(operands.iter().copied()));
        self.add(gate(work_of(&self.terms[term]) as u32), operands, 0, reach)
    }

    /// The place of a key among rising codes. If it is none of them, the place of another.
    pub fn place_among(&mut self, key: Signal, codes: Vec<i64>) -> Option<Signal> {
        let (first, last) = (*codes.first()?, *codes.last()?);
        let (low, high) = self.graph.reach_of(key);
        if first <= low && high <= last && last.abs_diff(first) < codes.len() as u64 {
            return self.sum(&[(1, key)], -i128::from(first));
        }
        self.applied(key, (0, codes.len() as i64 - 1), move |key| codes.binary_search(&key).unwrap_or(0) as i64)
    }

    pub fn within(&mut self, number: Signal, set: &IntSet) -> Option<Signal> {
        if let [(low, high)] = *set.runs() {
            return self.between(self.linear(&[(1, number)], 0)?, low, high);
        }
        let set = set.clone();
        self.applied(number, (0, 1), move |value| set.contains(value.into()).into())
    }

    /// Each member's value while it takes part, and otherwise the value that `absent` gives for its place.
    fn present(&mut self, members: &[Member], absent: impl Fn(usize) -> i64) -> Option<Vec<Signal>> {
        let present = |(place, member): (usize, &Member)| {
            let (value, when) = (self.signal(member.value)?, self.signal(member.when)?);
            let Some(node) = self.narrow_node(&[value, when]).filter(|_| !when.is_constant()) else {
                return self.select(when, vec![Signal::constant(absent(place)), value]);
            };
            let ((low, high), maps) = (self.graph.reach[node as usize], &self.graph.maps);
            let entry = |own: i64| if when.at(own, maps) == 1 { value.at(own, maps) } else { absent(place) };
            self.tabulated(node, (low..=high).map(entry).collect())
        };
        members.iter().enumerate().map(present).collect()
    }

    /// How many of the members that take part repeat another's value. An absent one gets a value that no other has.
    fn repeats(&mut self, members: &[Member]) -> Option<Signal> {
        let values = self.each(members.iter().map(|member| member.value))?;
        let beyond = self.hull(&values)?.1 + 1;
        let values = self.present(members, |place| beyond + place as i64)?;
        let operands = self.tallied(&values)?;
        self.add(Gate::Repeats, operands, 0, (0, members.len() as i64))
    }

    /// 0 if the columns match some row, and otherwise 1, from a table with an entry for every tuple.
    fn dense_table(&mut self, columns: &[TermId], rows: &Arc<Vec<i64>>) -> Option<Signal> {
        let columns = self.each(columns.iter().copied())?;
        let reaches = Vec::from_iter(columns.iter().map(|column| self.graph.reach_of(*column)));
        let mut strides = vec![1i64];
        for (low, high) in &reaches {
            let stride = strides[strides.len() - 1].checked_mul(high - low + 1);
            strides.push(stride.filter(|stride| *stride <= LARGEST_DENSE_TABLE)?);
        }
        let first = self.shared_table((Arc::as_ptr(rows) as usize, reaches.clone()), || {
            let mut entries = vec![1; strides[columns.len()] as usize];
            for row in rows.chunks(columns.len()) {
                let step = |column: usize| {
                    let (low, high) = reaches[column];
                    (low..=high).contains(&row[column]).then(|| (row[column] - low) * strides[column])
                };
                if let Some(index) = (0..columns.len()).map(step).sum::<Option<i64>>() {
                    entries[index as usize] = 0;
                }
            }
            entries
        })?;
        let corner: i128 = reaches.iter().zip(&strides).map(|((low, _), by)| i128::from(*low) * i128::from(*by)).sum();
        let parts = Vec::from_iter(strides.into_iter().map(i128::from).zip(columns));
        let index = self.linear(&parts, i128::from(first) - corner)?;
        self.add(Gate::Entry, index.parts, index.constant, (0, 1))
    }

    /// The index of a table's first entry. The table is made the first time that its key comes.
    fn shared_table(&mut self, key: (usize, Vec<(i64, i64)>), make: impl FnOnce() -> Vec<i64>) -> Option<i64> {
        if let Some(first) = self.known_tables.get(&key) {
            return Some(*first);
        }
        let first = self.graph.maps.entries.len();
        (first < MOST_ENTRIES).then_some(())?;
        self.graph.maps.entries.append(&mut make());
        self.known_tables.insert(key, first as i64);
        Some(first as i64)
    }
}

/// The values of `a - b` for which a relation holds, or for `!=`, fails.
pub fn range_of(relation: Relation) -> (i64, i64) {
    match relation {
        Relation::Equal | Relation::NotEqual => (0, 0),
        Relation::Less => (i64::MIN, -1),
        Relation::AtMost => (i64::MIN, 0),
    }
}

pub fn operands_of(node: &Node) -> Vec<TermId> {
    let mut operands = Vec::new();
    node.each_operand(|operand| operands.push(operand));
    operands
}

/// The steps that evaluating a term from its operands takes.
fn work_of(node: &Node) -> usize {
    match node {
        Node::Element(..) => 8,
        Node::Table(_, rows) => rows.len() / 2,
        _ => 6 * operands_of(node).len(),
    }
}
