//! Picks a choice to move, by a random walk from a broken rule, or from the cost, down through operands that could
//! improve it. Moves that are aimed like this are far likelier to help than moves on a random choice.

use super::InvariantGraph;
use super::gate::Gate;
use super::signal::{Shape, Signal};
use crate::model::VarId;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, RngExt};
use rustc_hash::FxHashMap;

/// How many operands or values are drawn at random, in search of one that can help. After that, operands are scanned
/// in turn.
const DRAWS: usize = 4;
const LONGEST_SCAN: usize = 1000;
const LONGEST_SUM_WITHOUT_LEADS: usize = 200;

/// The places of the operands that could help when they were last scanned. Few of a long sum's may, so that one scan
/// serves many draws.
#[derive(Default)]
pub struct Leads {
    places: Vec<u32>,
    draws_left: usize,
}

/// A choice, and the change in its value that would help, or 0 if that is unknown.
pub type Suspect = (VarId, i64);

impl InvariantGraph {
    pub fn blame_rule(&mut self, rule: usize, random: &mut impl Rng) -> Option<Suspect> {
        self.blame(Signal::of((self.rules.start + rule) as u32), -self.violation(rule), random)
    }

    pub fn blame_cost(&mut self, random: &mut impl Rng) -> Option<Suspect> {
        self.blame(self.cost.filter(|cost| !cost.is_constant())?, -1, random)
    }

    /// A choice that could lower one of the watched sums.
    pub fn blame_watched(&mut self, place: usize, random: &mut impl Rng) -> Option<Suspect> {
        self.blame(Some(self.watched[place]).filter(|sum| !sum.is_constant())?, -1, random)
    }

    /// Walks from a signal down to a choice. `wish` is the change that is wanted in the signal, and is translated at
    /// each step into a change of the chosen operand.
    fn blame(&mut self, mut signal: Signal, mut wish: i64, random: &mut impl Rng) -> Option<Suspect> {
        loop {
            let place = signal.node as usize;
            wish = self.wish_of_node(signal, wish, random);
            if place < self.variables.len() {
                return Some((place, wish));
            }
            wish = self.wish_of_input(place, wish, random);
            let mut work = 4;
            let mut leads = std::mem::take(&mut self.leads);
            let picked = self.pick(place, wish, random, &mut leads, &mut work);
            self.leads = leads;
            self.work += work;
            signal = picked?;
            wish = match self.nodes[place].gate {
                Gate::Repeats => 0,
                Gate::Select if signal == self.operands[place][self.operands[place].len() - 1] => 0,
                _ => wish,
            };
        }
    }

    fn wish_of_node(&self, signal: Signal, wish: i64, random: &mut impl Rng) -> i64 {
        let place = signal.node as usize;
        let (value, (low, high)) = (self.nodes[place].value, self.reach[place]);
        let is_choice = place < self.variables.len();
        match signal.shape {
            Shape::Same => share_of(wish, signal.factor),
            Shape::Is(own) if value != i64::from(own) => i64::from(own) - value,
            Shape::Is(_) if is_choice => 0,
            Shape::Is(_) if value == high || value > low && random.random() => -1,
            Shape::Is(_) => 1,
            Shape::Mapped(_) => {
                let present = self.read(signal);
                let helps = |other: &i64| (signal.at(*other, &self.maps) - present).signum() == wish.signum();
                // A node that is computed is likelier to reach a value beside its own.
                let beside = [value - 1, value + 1].into_iter().filter(|it| !is_choice && (low..=high).contains(it));
                let drawn = (0..DRAWS).map(|_| random.random_range(low..=high));
                beside.chain(drawn).find(helps).filter(|_| wish != 0).map_or(0, |other| other - value)
            }
        }
    }

    fn wish_of_input(&self, place: usize, wish: i64, random: &mut impl Rng) -> i64 {
        let input = self.nodes[place].input;
        match self.nodes[place].gate {
            Gate::Distance { low, high } | Gate::Between { low, high } if input < low || high < input => {
                input.clamp(low, high).saturating_sub(input)
            }
            Gate::Between { low, high } | Gate::Distance { low, high } => {
                if low == i64::MIN || high != i64::MAX && random.random() {
                    high.saturating_sub(input).saturating_add(1)
                } else {
                    low.saturating_sub(input).saturating_sub(1)
                }
            }
            Gate::Product if self.operands[place].iter().all(|operand| self.reach_of(*operand).0 >= 0) => wish.signum(),
            Gate::Product | Gate::General { .. } | Gate::Violation { .. } | Gate::Entry | Gate::Function(_) => 0,
            Gate::Sum | Gate::Repeats | Gate::Select | Gate::Greatest => wish,
        }
    }

    pub(super) fn reach_of(&self, signal: Signal) -> (i64, i64) {
        signal.reach(self.reach[signal.node as usize], &self.maps)
    }

    /// A random operand that can move the node's input in the direction of `wish`.
    fn pick(
        &self,
        place: usize,
        wish: i64,
        random: &mut impl Rng,
        leads: &mut FxHashMap<(usize, i64), Leads>,
        work: &mut usize,
    ) -> Option<Signal> {
        let node = &self.nodes[place];
        let operands = &self.operands[place];
        let can_help = |operand: &&Signal| {
            let value = self.read(**operand);
            !operand.is_constant()
                && match node.gate {
                    Gate::Repeats => (self.tallies[value as usize] > 1) == (wish < 0),
                    Gate::Greatest if wish < 0 => value == node.value,
                    _ if wish < 0 => self.reach_of(**operand).0 < value,
                    _ => wish == 0 || value < self.reach_of(**operand).1,
                }
        };
        if let Gate::Select = node.gate {
            let selected = Some(&operands[node.input as usize]).filter(|it| random.random() && can_help(it));
            return selected.or(operands.last()).copied();
        }
        // An equation with uneven factors is seldom met by chance, so prefer an operand for which a step of 1 meets it
        // exactly.
        if matches!(node.gate, Gate::Distance { low, high } if low == high)
            && wish.unsigned_abs() > 1
            && operands.len() <= LONGEST_SCAN
        {
            *work += operands.len() / 8;
            let is_exact = |operand: &&Signal| operand.factor.unsigned_abs() == wish.unsigned_abs();
            if let Some(exact) = operands.iter().filter(is_exact).filter(can_help).choose(random) {
                return Some(*exact);
            }
        }
        let mut start = 0;
        for _ in 0..DRAWS.min(operands.len()) {
            start = random.random_range(0..operands.len());
            if can_help(&&operands[start]) {
                return Some(operands[start]);
            }
        }
        if operands.len() > LONGEST_SUM_WITHOUT_LEADS {
            let Leads { places, draws_left } = leads.entry((place, wish.signum())).or_default();
            loop {
                if *draws_left == 0 {
                    *places = (0..operands.len() as u32).filter(|it| can_help(&&operands[*it as usize])).collect();
                    *draws_left = (operands.len() / 16).min(places.len().pow(2));
                    *work += operands.len();
                }
                let drawn = &operands[*places.choose(random)? as usize];
                *draws_left -= 1;
                *work += 2;
                if can_help(&drawn) {
                    return Some(*drawn);
                }
            }
        }
        let (before, after) = operands.split_at(start);
        let found = after.iter().chain(before).enumerate().find(|(_, operand)| can_help(operand));
        *work += found.map_or(operands.len(), |(looks, _)| looks) / 2;
        found.map(|(_, operand)| *operand)
    }
}

/// The least change of a number that changes its multiple by `wish` or more.
fn share_of(wish: i64, factor: i64) -> i64 {
    match factor {
        0 | 1 => wish,
        _ => {
            (wish.unsigned_abs().div_ceil(factor.unsigned_abs()) as i64).saturating_mul(wish.signum() * factor.signum())
        }
    }
}
