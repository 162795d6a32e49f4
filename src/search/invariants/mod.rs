//! The invariant graph of constraint-based local search (Van Hentenryck and Michel, 2005). Under one full assignment,
//! it holds the value of every term and the violation of every rule.
//!
//! A move is `set` for each changed choice, then `settle`, and then `keep` or `undo`. Only the nodes that the change
//! reaches are recomputed. A *choice* is a variable that nothing computes, or a row of truths of which at most one
//! holds. Such a row goes by the id of its first variable, and its value is the place of the truth that holds.

mod blame;
mod gate;
mod shares;
mod signal;
mod violation;
mod wiring;

pub use blame::Suspect;
pub use wiring::Design;

use crate::model::{IntSet, Model, TermId, UNDEFINED, VarId, value_of};
use gate::{Edge, Gate, Link, Node};
use rustc_hash::FxHashMap;
use signal::{Maps, Signal};
use std::ops::Range;
use std::sync::Arc;

const NOT_BROKEN: u32 = u32::MAX;

/// The first nodes are the choices, under their variables' ids. The value of a rule's node is its violation.
#[derive(Default)]
pub struct InvariantGraph {
    model: Arc<Model>,
    /// The choices that have more than one value, and the values of every choice. A variable that is no choice has
    /// none.
    pub choices: Vec<VarId>,
    pub domains: Vec<IntSet>,
    /// The rows of truths that are one choice each.
    rows: FxHashMap<VarId, Vec<VarId>>,
    variables: Vec<Signal>,
    nodes: Vec<Node>,
    /// The edges out of all the nodes. `askers` has where those for each value start, and `operands` what each node
    /// reads.
    edges: Vec<Edge>,
    askers: Vec<u32>,
    operands: Vec<Box<[Signal]>>,
    /// The least and greatest value of each node.
    reach: Vec<(i64, i64)>,
    maps: Maps,
    functions: Vec<Box<dyn Fn(i64) -> i64 + Send>>,
    /// The operands of the terms that are evaluated afresh.
    signals: FxHashMap<TermId, Signal>,
    /// For each value of each `Gate::Repeats`, the number of members that have it.
    tallies: Vec<u32>,
    rules: Range<usize>,
    /// The number of rules, at the end of `rules`, that bound the cost.
    ceilings: usize,
    cost: Option<Signal>,
    watched: Vec<Signal>,

    /// The nodes to recompute, in buckets by level, with a bit for each bucket that is not empty. The nodes that only
    /// the cost needs come last, from the bit 0 of the word `cost_word`.
    agenda: Vec<Vec<u32>>,
    waiting: Vec<u64>,
    cost_word: usize,
    /// The undo log: the changes since the last `keep` or `undo`.
    changes: Vec<Change>,
    moved_tallies: Vec<(usize, usize)>,
    added_penalty: f64,

    /// For each rule, what one unit of its violation adds to the penalty. `broken_places` has its index in `broken`.
    pub weights: Vec<f64>,
    broken_places: Vec<u32>,
    /// For each rule, the extra units of violation that it is charged for being broken at all. An equation with large
    /// factors that is missed by 1 is hardly nearer to being met than one that is missed by a whole step.
    surcharges: Vec<f64>,
    broken: Vec<u32>,
    /// For a long sum and a direction, the operands that could lately move it that way.
    leads: FxHashMap<(usize, i64), blame::Leads>,
    /// The work done since the caller last took it, in steps along one edge.
    pub work: usize,
}

/// An entry of the undo log: a node's state before it was changed.
struct Change {
    node: u32,
    input: i64,
    value: i64,
}

impl InvariantGraph {
    /// The value of a choice.
    #[inline]
    pub fn chosen(&self, choice: VarId) -> i64 {
        self.nodes[choice].value
    }

    /// The value of a variable of the model.
    pub fn value(&self, variable: VarId) -> i64 {
        self.read(self.variables[variable])
    }

    pub fn write(&self, variables: &[VarId], assignment: &mut [i64]) {
        for &variable in variables {
            assignment[variable] = self.value(variable);
        }
    }

    /// 0 if there is no cost.
    #[inline]
    pub fn cost(&self) -> i64 {
        self.cost.map_or(0, |cost| self.read(cost))
    }

    /// The value of one of the design's watched sums.
    #[inline]
    pub fn watched(&self, place: usize) -> i64 {
        self.read(self.watched[place])
    }

    /// The rules that were broken at the last `keep`.
    pub fn broken(&self) -> &[u32] {
        &self.broken
    }

    pub fn violation(&self, rule: usize) -> i64 {
        self.nodes[self.rules.start + rule].value
    }

    /// What the changes that are settled, but not yet kept, add to the weighted violations.
    pub fn added_penalty(&self) -> f64 {
        self.added_penalty
    }

    /// The rules whose violation has grown since the last `keep` or `undo`.
    pub fn worsened(&self) -> impl Iterator<Item = usize> {
        let worse = self.changes.iter().filter(|change| self.nodes[change.node as usize].value > change.value);
        worse.filter_map(|change| self.rule_at(change.node as usize))
    }

    /// Whether the changes since the last `keep` or `undo` have broken a rule that held.
    pub fn breaks_another(&self) -> bool {
        self.worsened().any(|rule| self.broken_places[rule] == NOT_BROKEN && self.violation(rule) > 0)
    }

    /// Sets a choice to a value in its domain. The change takes effect with `settle`.
    #[inline]
    pub fn set(&mut self, choice: VarId, value: i64) {
        self.wake(choice as u32).input = value;
    }

    /// Brings the violations up to date, but not the cost. Most moves break so much that the cost is never needed.
    #[inline]
    pub fn settle_rules(&mut self) {
        self.settle_words(self.cost_word);
    }

    #[inline]
    pub fn settle(&mut self) {
        self.settle_words(self.waiting.len());
    }

    fn settle_words(&mut self, words: usize) {
        for word in 0..words {
            while self.waiting[word] != 0 {
                let bit = self.waiting[word].trailing_zeros() as usize;
                while let Some(node) = self.agenda[64 * word + bit].pop() {
                    self.update(node as usize);
                }
                self.waiting[word] &= !(1 << bit);
            }
        }
        self.work += words;
    }

    /// Settles the changes and makes them last.
    pub fn keep(&mut self) {
        self.settle();
        while let Some(change) = self.changes.pop() {
            let Some(rule) = self.rule_at(change.node as usize) else { continue };
            let place = self.broken_places[rule];
            match (self.violation(rule) > 0, place) {
                (true, NOT_BROKEN) => {
                    self.broken_places[rule] = self.broken.len() as u32;
                    self.broken.push(rule as u32);
                }
                (true, _) | (false, NOT_BROKEN) => {}
                (false, _) => {
                    self.broken_places[self.broken[self.broken.len() - 1] as usize] = place;
                    self.broken.swap_remove(place as usize);
                    self.broken_places[rule] = NOT_BROKEN;
                }
            }
        }
        self.moved_tallies.clear();
        self.added_penalty = 0.0;
    }

    /// Takes back the changes, whether or not they are settled.
    pub fn undo(&mut self) {
        for Change { node, input, value } in self.changes.drain(..).rev() {
            let node = &mut self.nodes[node as usize];
            (node.input, node.value) = (input, value);
            if std::mem::take(&mut node.is_waiting) {
                self.agenda[node.level as usize].clear();
                self.waiting[node.level as usize / 64] = 0;
            }
        }
        for (from, to) in self.moved_tallies.drain(..).rev() {
            self.tallies[to] -= 1;
            self.tallies[from] += 1;
        }
        self.added_penalty = 0.0;
    }

    /// Sets every choice as in an assignment, and keeps the result. The assignment must hold at most one truth in each
    /// row, and one if a rule says so.
    pub fn load(&mut self, assignment: &[i64]) {
        for place in 0..self.choices.len() {
            let choice = self.choices[place];
            let value = match self.rows.get(&choice) {
                Some(row) => row.iter().take_while(|truth| assignment[**truth] == 0).count() as i64,
                None => assignment[choice],
            };
            if self.chosen(choice) != value {
                self.set(choice, value);
            }
        }
        self.work += self.choices.len() / 2;
        self.keep();
    }

    /// From now on a cost above `highest` breaks a rule. This has no effect unless the design limits the cost.
    pub fn limit_cost(&mut self, highest: i64) {
        for node in self.rules.end - self.ceilings..self.rules.end {
            self.wake(node as u32).gate = Gate::Distance { low: i64::MIN, high: highest };
        }
        self.keep();
    }

    #[inline]
    fn rule_at(&self, node: usize) -> Option<usize> {
        self.rules.contains(&node).then(|| node - self.rules.start)
    }

    #[inline]
    fn read(&self, signal: Signal) -> i64 {
        signal.at(self.nodes[signal.node as usize].value, &self.maps)
    }

    #[inline]
    fn wake(&mut self, place: u32) -> &mut Node {
        let node = &mut self.nodes[place as usize];
        if !node.is_waiting {
            node.is_waiting = true;
            self.waiting[node.level as usize / 64] |= 1 << (node.level % 64);
            self.agenda[node.level as usize].push(place);
            self.changes.push(Change { node: place, input: node.input, value: node.value });
        }
        node
    }

    #[inline]
    fn add_to_input(&mut self, place: u32, amount: i64) {
        let node = self.wake(place);
        // Wrapping is exact here: the true sum fits.
        node.input = node.input.wrapping_add(amount);
    }

    #[inline]
    fn update(&mut self, place: usize) {
        let new = self.output(place);
        let node = &mut self.nodes[place];
        node.is_waiting = false;
        let old = std::mem::replace(&mut node.value, new);
        self.work += 2;
        if old == new {
            return;
        }
        let (users, askers) = (node.users.clone(), node.askers);
        if let Some(rule) = self.rule_at(place) {
            let breaks = f64::from(old == 0) - f64::from(new == 0);
            self.added_penalty += self.weights[rule] * ((new - old) as f64 + breaks * self.surcharges[rule]);
            return;
        }
        if let Some(origin) = askers {
            for (value, sign) in [(old, -1), (new, 1)] {
                let slot = origin.wrapping_add(value as u32) as usize;
                for edge in self.askers[slot]..self.askers[slot + 1] {
                    let Edge { node, factor, .. } = self.edges[edge as usize];
                    self.add_to_input(node, sign * factor);
                    self.work += 1;
                }
            }
        }
        self.work += users.len();
        for edge in users {
            self.follow(self.edges[edge as usize], old, new);
        }
    }

    /// Passes a change of an operand along one edge.
    #[inline]
    fn follow(&mut self, Edge { node, link, factor }: Edge, old: i64, new: i64) {
        let (old, new) = match link {
            Link::Mapped(origin) | Link::TalliedThrough(origin) => {
                (self.maps.entry(origin, old), self.maps.entry(origin, new))
            }
            _ => (old, new),
        };
        match link {
            _ if old == new => {}
            Link::Linear | Link::Mapped(_) => self.add_to_input(node, factor.wrapping_mul(new - old)),
            Link::Selected if self.nodes[node as usize].input == factor => self.add_to_input(node, 0),
            Link::Selected => {}
            Link::Tallied | Link::TalliedThrough(_) => {
                let (from, to) = ((factor + old) as usize, (factor + new) as usize);
                self.tallies[from] -= 1;
                let added = i64::from(self.tallies[to] > 0) - i64::from(self.tallies[from] > 0);
                self.tallies[to] += 1;
                self.moved_tallies.push((from, to));
                if added != 0 {
                    self.add_to_input(node, added);
                }
            }
        }
    }

    /// The value of a node whose input and operands are up to date.
    #[inline]
    fn output(&mut self, place: usize) -> i64 {
        let Node { gate, input, .. } = self.nodes[place];
        match gate {
            Gate::Sum | Gate::Repeats => input,
            Gate::Between { low, high } => (low <= input && input <= high).into(),
            Gate::Distance { low, high } => low.saturating_sub(input).max(input.saturating_sub(high)).max(0),
            Gate::Entry => self.maps.entries[input as usize],
            Gate::Function(function) => self.functions[function as usize](input),
            Gate::Select => self.read(self.operands[place][input as usize]),
            Gate::Product => self.read(self.operands[place][0]) * self.read(self.operands[place][1]),
            Gate::Greatest => {
                self.work += self.operands[place].len() / 2;
                self.operands[place].iter().map(|operand| self.read(*operand)).max().unwrap_or(0)
            }
            Gate::General { term, work } | Gate::Violation { term, work } => {
                self.work += work as usize;
                self.evaluate(place, term, matches!(gate, Gate::Violation { .. }))
            }
        }
    }

    /// An undefined term takes some value within its reach. Whether it is defined is a signal of its own.
    #[cold]
    fn evaluate(&self, place: usize, term: TermId, is_violation: bool) -> i64 {
        let operand = |operand: TermId| i128::from(self.read(self.signals[&operand]));
        let term = &self.model.terms[term];
        let value = if is_violation { violation::of(term, &operand) } else { value_of(term, operand, |_| 0) };
        let (low, high) = self.reach[place];
        if value == UNDEFINED { low } else { value.clamp(low.into(), high.into()) as i64 }
    }
}
