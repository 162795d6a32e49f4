//! Chooses a variable to move, by a random walk from a broken rule, or from the cost, down through operands that could
//! improve it. Moves that are aimed like this are far likelier to help than moves on a random variable.

use super::InvariantGraph;
use super::gate::{Edge, Gate};
use crate::model::{Gather, Node as Term, VarId};
use rand::seq::IteratorRandom;
use rand::{Rng, RngExt};

/// How many operands are drawn at random, in search of one that can help, before all are scanned in turn.
const DRAWS: usize = 4;
const LONGEST_SCAN: usize = 1000;

/// A variable, and the change in its value that would help, or 0 if that is unknown.
pub type Suspect = (VarId, i64);

impl InvariantGraph {
    pub fn blame_rule(&mut self, rule: usize, random: &mut impl Rng) -> Option<Suspect> {
        self.blame(self.first_rule + rule, -self.violation(rule), random)
    }

    pub fn blame_cost(&mut self, random: &mut impl Rng) -> Option<Suspect> {
        self.blame(self.cost?, -1, random)
    }

    /// Walks from the node at `place` down to a variable. `wish` is the change that is wanted in the node's value, and
    /// is translated at each step into a change of the chosen operand.
    fn blame(&mut self, mut place: usize, mut wish: i64, random: &mut impl Rng) -> Option<Suspect> {
        while !self.operands[place].is_empty() {
            let wish_of_input = self.wish_of_input(place, wish, random);
            let edge = self.pick(place, wish_of_input, random)?;
            wish = match self.nodes[place].gate {
                Gate::Answer { value, .. } => value - self.value(edge.node as usize),
                Gate::Repeats | Gate::Table(_) => 0,
                _ => share_of(wish_of_input, edge.factor),
            };
            place = edge.node as usize;
        }
        (place < self.model.variable_count()).then_some((place, wish))
    }

    fn wish_of_input(&self, place: usize, wish: i64, random: &mut impl Rng) -> i64 {
        let input = self.nodes[place].input;
        match self.nodes[place].gate {
            Gate::Distance { low, high } | Gate::Between { low, high, .. } if input < low || high < input => {
                input.clamp(low, high).saturating_sub(input)
            }
            Gate::Between { low, high, .. } if low == i64::MIN || high != i64::MAX && random.random() => {
                high.saturating_sub(input).saturating_add(1)
            }
            Gate::Between { low, .. } => low.saturating_sub(input).saturating_sub(1),
            Gate::Abs if input < 0 => wish.saturating_neg(),
            Gate::Product(a, b) if self.reach[a as usize].0 >= 0 && self.reach[b as usize].0 >= 0 => wish.signum(),
            Gate::General { term, .. } if let Term::Gather(Gather::Min | Gather::Max, _) = self.model.terms[term] => {
                wish
            }
            Gate::Product(..) | Gate::General { .. } | Gate::Table(_) | Gate::Answer { .. } => 0,
            Gate::Sum | Gate::Asked { .. } | Gate::Distance { .. } | Gate::Clamp { .. } | Gate::Abs | Gate::Repeats => {
                wish
            }
        }
    }

    /// A random operand that can move the node's input in the direction of `wish`.
    fn pick(&mut self, place: usize, wish: i64, random: &mut impl Rng) -> Option<Edge> {
        let node = &self.nodes[place];
        let can_help = |edge: &&Edge| {
            let value = self.nodes[edge.node as usize].value;
            let (low, high) = self.reach[edge.node as usize];
            low < high
                && match node.gate {
                    Gate::Repeats => (self.tallies[(edge.factor + value) as usize] > 1) == (wish < 0),
                    Gate::General { .. } if wish != 0 => value == node.value,
                    _ => match share_of(wish, edge.factor) {
                        0 => true,
                        ..0 => low < value,
                        _ => value < high,
                    },
                }
        };
        let edges = &self.operands[place];
        // An equation with uneven factors is seldom met by chance, so prefer an operand for which a step of 1 meets it
        // exactly.
        if matches!(node.gate, Gate::Distance { low, high } if low == high)
            && wish.unsigned_abs() > 1
            && edges.len() <= LONGEST_SCAN
        {
            self.work += edges.len() / 8;
            if let Some(exact) = edges
                .iter()
                .filter(|edge| edge.factor.unsigned_abs() == wish.unsigned_abs())
                .filter(can_help)
                .choose(random)
            {
                return Some(*exact);
            }
        }
        let mut start = 0;
        self.work += 3;
        for _ in 0..DRAWS {
            start = random.random_range(0..edges.len());
            if can_help(&&edges[start]) {
                return Some(edges[start]);
            }
        }
        let (before, after) = edges.split_at(start);
        let found = after.iter().chain(before).enumerate().find(|(_, edge)| can_help(edge));
        self.work += found.map_or(edges.len(), |(looks, _)| looks) / 2;
        found.map(|(_, edge)| *edge)
    }
}

/// The least change of an operand that changes a sum by `wish` or more. An edge without a factor passes the wish on.
fn share_of(wish: i64, factor: i64) -> i64 {
    match factor {
        0 | 1 => wish,
        _ => {
            (wish.unsigned_abs().div_ceil(factor.unsigned_abs()) as i64).saturating_mul(wish.signum() * factor.signum())
        }
    }
}
