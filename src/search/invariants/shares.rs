//! What each choice contributes to the rules and to the cost, as far as that can be read off the graph. Moves and
//! constructions use it to try the likelier values first.

use super::InvariantGraph;
use super::gate::Gate;
use super::signal::{Shape, Signal};
use crate::model::VarId;
use rustc_hash::FxHashMap;

impl InvariantGraph {
    /// About how much a signal changes when its node does.
    pub(super) fn step_of(&self, signal: Signal) -> f64 {
        let (low, high) = self.reach_of(signal);
        match signal.shape {
            Shape::Mapped(_) => (high - low) as f64 / 2.0,
            _ => signal.factor.abs() as f64,
        }
    }

    /// For each choice, its heaviest part in a rule, where 1 is typical of that rule. It is the size of an item that is
    /// to be packed.
    pub fn sizes(&self) -> Vec<f64> {
        let mut sizes = vec![0f64; self.variables.len()];
        for (operands, weight) in self.operands[self.rules.clone()].iter().zip(&self.weights) {
            for operand in operands {
                if let Some(size) = sizes.get_mut(operand.node as usize) {
                    *size = size.max(weight * self.step_of(*operand));
                }
            }
        }
        sizes
    }

    /// For each choice that the cost adds up a table of, its values from the cheapest to the dearest.
    pub fn values_by_cost(&self) -> FxHashMap<VarId, Vec<i64>> {
        let mut costs: FxHashMap<VarId, Vec<f64>> = FxHashMap::default();
        let mut weights = vec![0.0; self.nodes.len()];
        let mut add = |weights: &mut [f64], weight: f64, signal: Signal| {
            let (node, weight) = (signal.node as usize, weight * signal.factor as f64);
            let (low, high) = self.reach[node];
            let values = match signal.shape {
                Shape::Same => return weights[node] += weight,
                _ if node >= self.variables.len() || signal.is_constant() => return,
                Shape::Is(own) => i64::from(own).max(low)..=i64::from(own).min(high),
                Shape::Mapped(_) => low..=high,
            };
            let costs = costs.entry(node).or_insert_with(|| vec![0.0; (high - low + 1) as usize]);
            for value in values {
                costs[(value - low) as usize] += weight * Signal::shaped(0, signal.shape).at(value, &self.maps) as f64;
            }
        };
        if let Some(cost) = self.cost {
            add(&mut weights, 1.0, cost);
        }
        for node in (0..self.nodes.len()).rev().filter(|node| matches!(self.nodes[*node].gate, Gate::Sum)) {
            let weight = weights[node];
            for operand in self.operands[node].iter().filter(|_| weight != 0.0) {
                add(&mut weights, weight, *operand);
            }
        }
        let ranked = |(choice, costs): (VarId, Vec<f64>)| {
            let cost = |value: &i64| costs[(value - self.reach[choice].0) as usize];
            let mut values = Vec::from_iter(self.domains[choice].values());
            values.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
            // Values that tie with the dearest have nothing to recommend them.
            let dearest = cost(values.last()?);
            values.retain(|value| cost(value) < dearest);
            (!values.is_empty()).then_some((choice, values))
        };
        costs.into_iter().filter_map(ranked).collect()
    }

    /// For each variable, whether a rule, the cost or a watched sum depends on it as a choice.
    pub fn choices_read(&self) -> Vec<bool> {
        let outputs = self.cost.iter().chain(&self.watched).filter(|signal| !signal.is_constant());
        let mut is_read = self.needed_by(self.rules.clone().chain(outputs.map(|signal| signal.node as usize)));
        is_read.truncate(self.variables.len());
        is_read
    }

    /// The least value that the cost could have, by the reach of its parts.
    pub fn least_cost(&self) -> i64 {
        self.cost.map_or(0, |cost| self.reach_of(cost).0)
    }

    /// The weighted violations at the last `keep`.
    pub fn penalty(&self) -> f64 {
        let units = |rule: usize| self.violation(rule) as f64 + self.surcharges[rule];
        self.broken.iter().map(|rule| self.weights[*rule as usize] * units(*rule as usize)).sum()
    }
}
