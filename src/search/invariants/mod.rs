//! The invariant graph of constraint-based local search (Van Hentenryck and Michel, 2005). Under one full assignment,
//! it holds the value of every term and the violation of every rule.
//!
//! A move is `set` for each changed variable, then `settle`, and then `keep` or `undo`. Only the nodes that the change
//! reaches are recomputed.

mod blame;
mod gate;
mod wiring;

pub use blame::Suspect;
pub use wiring::Cost;

use crate::model::{Model, TermId, Terms, UNDEFINED, VarId, value_of};
use gate::{Edge, Gate, NO_VALUE, Node, UNFILLED};
use std::sync::Arc;

const NOT_BROKEN: u32 = u32::MAX;

/// The nodes are the model's variables, then terms, then rules. The value of a rule is its violation.
pub struct InvariantGraph {
    model: Arc<Model>,
    /// The variables that a move may change: those with more than one value that are neither aliases nor defined.
    pub inputs: Vec<VarId>,
    nodes: Vec<Node>,
    /// The edges out of all the nodes, of which `Node::users` is one node's range. `operands` has the edges into each
    /// node.
    users: Vec<Edge>,
    operands: Vec<Vec<Edge>>,
    /// For each value of each `Gate::Asked` variable, the `Gate::Answer` nodes that compare the variable with that
    /// value.
    askers: Vec<Vec<u32>>,
    /// The node of each term.
    places: Vec<u32>,
    /// The least and greatest value of each node.
    reach: Vec<(i64, i64)>,
    tables: Vec<i64>,
    /// For each value of each `Gate::Repeats`, the number of members that have it.
    tallies: Vec<u32>,
    first_rule: usize,
    /// The number of rules, at the end of `nodes`, that bound the cost.
    ceilings: usize,
    cost: Option<usize>,

    /// The nodes to recompute, in buckets by depth, so that each comes after its operands. `waiting` is their number.
    agenda: Vec<Vec<u32>>,
    waiting: usize,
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
    pub fn value(&self, variable: VarId) -> i64 {
        self.nodes[variable].value
    }

    /// 0 if there is no cost.
    pub fn cost(&self) -> i64 {
        self.cost.map_or(0, |cost| self.nodes[cost].value)
    }

    /// The rules that were broken at the last `keep`.
    pub fn broken(&self) -> &[u32] {
        &self.broken
    }

    pub fn violation(&self, rule: usize) -> i64 {
        self.nodes[self.first_rule + rule].value
    }

    /// What the changes that are settled, but not yet kept, add to the weighted violations.
    pub fn added_penalty(&self) -> f64 {
        self.added_penalty
    }

    /// The rules whose violation has grown since the last `keep` or `undo`.
    pub fn worsened(&self) -> impl Iterator<Item = usize> {
        let worse = self.changes.iter().filter(|change| self.nodes[change.node as usize].value > change.value);
        worse.filter_map(|change| (change.node as usize).checked_sub(self.first_rule))
    }

    /// Whether the changes since the last `keep` or `undo` have broken a rule that held.
    pub fn breaks_another(&self) -> bool {
        self.worsened().any(|rule| self.broken_places[rule] == NOT_BROKEN && self.violation(rule) > 0)
    }

    /// Sets one of the `inputs` to a value in its domain. The change takes effect with `settle`.
    #[inline]
    pub fn set(&mut self, variable: VarId, value: i64) {
        self.wake(variable as u32).input = value;
    }

    pub fn settle(&mut self) {
        let mut depth = 0;
        while self.waiting > 0 {
            while let Some(node) = self.agenda[depth].pop() {
                self.waiting -= 1;
                self.update(node as usize);
            }
            depth += 1;
        }
        self.work += depth;
    }

    pub fn keep(&mut self) {
        for change in self.changes.drain(..) {
            let Some(rule) = (change.node as usize).checked_sub(self.first_rule) else { continue };
            let place = self.broken_places[rule];
            match (self.nodes[change.node as usize].value > 0, place) {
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

    /// Takes back settled changes.
    pub fn undo(&mut self) {
        for Change { node, input, value } in self.changes.drain(..).rev() {
            let node = &mut self.nodes[node as usize];
            (node.input, node.value) = (input, value);
        }
        for (from, to) in self.moved_tallies.drain(..).rev() {
            self.tallies[to] -= 1;
            self.tallies[from] += 1;
        }
        self.added_penalty = 0.0;
    }

    /// Sets every input to its value in an assignment, and keeps the result.
    pub fn load(&mut self, assignment: &[i64]) {
        for place in 0..self.inputs.len() {
            let variable = self.inputs[place];
            if self.value(variable) != assignment[variable] {
                self.set(variable, assignment[variable]);
            }
        }
        self.work += self.inputs.len() / 2;
        self.settle();
        self.keep();
    }

    /// From now on a cost above `highest` breaks a rule. This has no effect unless the graph was made with
    /// `Cost::Limited`.
    pub fn limit_cost(&mut self, highest: i64) {
        for node in self.nodes.len() - self.ceilings..self.nodes.len() {
            self.wake(node as u32).gate = Gate::Distance { low: i64::MIN, high: highest };
        }
        self.settle();
        self.keep();
    }

    #[inline]
    fn wake(&mut self, place: u32) -> &mut Node {
        let node = &mut self.nodes[place as usize];
        if !node.is_waiting {
            node.is_waiting = true;
            self.waiting += 1;
            self.agenda[node.depth as usize].push(place);
            self.changes.push(Change { node: place, input: node.input, value: node.value });
        }
        node
    }

    #[inline]
    fn update(&mut self, place: usize) {
        let new = self.output(place);
        let node = &mut self.nodes[place];
        node.is_waiting = false;
        let old = std::mem::replace(&mut node.value, new);
        self.work += 1;
        if old == new {
            return;
        }
        if let Some(rule) = place.checked_sub(self.first_rule) {
            let breaks = f64::from(old == 0) - f64::from(new == 0);
            self.added_penalty += self.weights[rule] * ((new - old) as f64 + breaks * self.surcharges[rule]);
            return;
        }
        let users = node.users.clone();
        if let Gate::Asked { first } = node.gate {
            for (value, answer) in [(old, 0), (new, 1)] {
                let askers = (first + value) as usize;
                for asker in 0..self.askers[askers].len() {
                    self.wake(self.askers[askers][asker]).input = answer;
                }
            }
        }
        self.work += users.len();
        for edge in users {
            let Edge { node, factor } = self.users[edge as usize];
            let user = self.wake(node);
            if !matches!(user.gate, Gate::Repeats) {
                // Wrapping is exact here: the true sum fits.
                user.input = user.input.wrapping_add(factor.wrapping_mul(new.wrapping_sub(old)));
                continue;
            }
            let (from, to) = ((factor + old) as usize, (factor + new) as usize);
            self.tallies[from] -= 1;
            self.nodes[node as usize].input += i64::from(self.tallies[to] > 0) - i64::from(self.tallies[from] > 0);
            self.tallies[to] += 1;
            self.moved_tallies.push((from, to));
        }
    }

    /// The value of a node whose input and operands are up to date.
    #[inline]
    fn output(&mut self, place: usize) -> i64 {
        let Node { gate, input, .. } = self.nodes[place];
        match gate {
            Gate::Sum | Gate::Asked { .. } | Gate::Repeats => input,
            Gate::Answer { is_equal, .. } => (is_equal == (input == 1)).into(),
            Gate::Between { low, high, inside } => (inside == (low <= input && input <= high)).into(),
            Gate::Distance { low, high } => low.saturating_sub(input).max(input.saturating_sub(high)).max(0),
            Gate::Clamp { low, high } => input.clamp(low, high),
            Gate::Abs => input.abs(),
            Gate::Product(a, b) => self.nodes[a as usize].value * self.nodes[b as usize].value,
            Gate::Table(term) => {
                if self.tables[input as usize] == UNFILLED {
                    self.tables[input as usize] = narrowed(self.evaluate(&self.model.terms, term));
                    self.work += 20;
                }
                self.tables[input as usize]
            }
            Gate::General { term, work } => {
                self.work += work as usize;
                let operand = |operand: TermId| match self.nodes[self.places[operand.index()] as usize].value {
                    NO_VALUE => UNDEFINED,
                    value => value.into(),
                };
                narrowed(value_of(&self.model.terms[term], operand, |variable| self.value(variable)))
            }
        }
    }

    /// Evaluates a term recursively from its variables, without using other nodes. The term must be shallow.
    fn evaluate(&self, terms: &Terms, term: TermId) -> i128 {
        let operand: &dyn Fn(TermId) -> i128 = &|operand| self.evaluate(terms, operand);
        value_of(&terms[term], operand, |variable| self.value(variable))
    }
}

fn narrowed(value: i128) -> i64 {
    if value == UNDEFINED { NO_VALUE } else { value as i64 }
}
