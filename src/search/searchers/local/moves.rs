//! The kinds of move, and the adaptive choice among them. Which kind suits a problem is not known beforehand, so each
//! gets work in proportion to the improving moves that it has recently made for its work.

use super::walk::Walk;
use crate::model::VarId;
use crate::search::invariants::Suspect;
use rand::seq::IteratorRandom;
use rand::{Rng, RngExt};
use smallvec::SmallVec;

/// The odds are recomputed after this many moves, and the records so far are then multiplied by `MEMORY`.
const MOVES_BETWEEN_REVIEWS: u32 = 1000;
const MEMORY: f64 = 0.9;
/// Even a kind of move that gains nothing gets about this fraction of the work of the best kind.
const LEAST_ODDS: f64 = 0.02;
/// The limits on a move's size: the distance that `Reverse` and `Rotate` span, the length of a swapped block, and the
/// length of a chain.
const LONGEST_STRETCH: usize = 100;
const LONGEST_BLOCK: usize = 8;
const LONGEST_CHAIN: usize = 4;

#[derive(Clone, Copy)]
pub enum Kind {
    Change,
    /// Two variables exchange values, which keeps every count of a value as it is.
    Swap,
    /// Two blocks of consecutive variables exchange values, such as some days in two rows of a rota.
    SwapBlocks,
    /// A change, and then changes that mend what it broke: an ejection chain.
    Chain,
    /// The values in a stretch of a row are reversed, as in 2-opt, or rotated by a few positions, as in Or-opt.
    Reverse,
    Rotate,
}

const KINDS: [Kind; 6] = [Kind::Change, Kind::Swap, Kind::SwapBlocks, Kind::Chain, Kind::Reverse, Kind::Rotate];

#[derive(Clone, Copy)]
struct Record {
    moves: f64,
    gains: f64,
    work: f64,
}

pub struct MoveSelector {
    records: [Record; KINDS.len()],
    /// The cumulative odds of the kinds, in the order of `KINDS`.
    odds: [f64; KINDS.len()],
    since_review: u32,
}

impl Default for MoveSelector {
    fn default() -> Self {
        let records = [Record { moves: 1.0, gains: 0.0, work: 1.0 }; KINDS.len()];
        MoveSelector { records, odds: std::array::from_fn(|kind| kind as f64 + 1.0), since_review: 0 }
    }
}

impl MoveSelector {
    pub fn draw(&self, random: &mut impl Rng) -> Kind {
        let drawn = random.random::<f64>() * self.odds[KINDS.len() - 1];
        KINDS[self.odds[..KINDS.len() - 1].iter().filter(|odds| **odds < drawn).count()]
    }

    pub fn judge(&mut self, kind: Kind, is_gain: bool, work: usize) {
        let record = &mut self.records[kind as usize];
        record.moves += 1.0;
        record.gains += f64::from(is_gain);
        record.work += work as f64;
        self.since_review += 1;
        if self.since_review == MOVES_BETWEEN_REVIEWS {
            self.review();
        }
    }

    fn review(&mut self) {
        self.since_review = 0;
        let best = self.records.iter().map(|record| record.gains / record.work).fold(f64::MIN_POSITIVE, f64::max);
        let mut total = 0.0;
        for (record, odds) in self.records.iter_mut().zip(&mut self.odds) {
            total += (record.gains / record.work / best + LEAST_ODDS) * record.moves / record.work;
            *odds = total;
            *record = Record {
                moves: MEMORY * record.moves + 1.0,
                gains: MEMORY * record.gains,
                work: MEMORY * record.work + 1.0,
            };
        }
    }
}

impl Walk {
    /// Makes a move of this kind around the suspect. A move that would put a variable outside its domain does nothing.
    pub(super) fn make(&mut self, kind: Kind, suspect: Suspect) {
        let variable = suspect.0;
        match kind {
            Kind::Change => {
                let value = self.value_for(suspect);
                self.graph.set(variable, value);
            }
            Kind::Chain => self.chain(suspect),
            Kind::Swap => {
                let partner = self.partner(variable);
                self.permute([(variable, partner), (partner, variable)].into_iter());
            }
            Kind::SwapBlocks => {
                let partner = self.partner(variable);
                let length = self.random.random_range(2..=LONGEST_BLOCK).min(variable.abs_diff(partner));
                let back = self.random.random_range(0..length.max(1)).min(variable.min(partner));
                let (a, b) = (variable - back, partner - back);
                self.permute((0..length).flat_map(|place| [(a + place, b + place), (b + place, a + place)]));
            }
            Kind::Reverse | Kind::Rotate => {
                let nearby = variable.saturating_sub(LONGEST_STRETCH)..variable + LONGEST_STRETCH;
                let row = self.row(variable);
                let other = self.random.random_range(row.start.max(nearby.start)..row.end.min(nearby.end));
                let (first, length) = (variable.min(other), variable.abs_diff(other) + 1);
                let few = self.random.random_range(1..=3) % length;
                let shift = if variable == first { few } else { length - few };
                let source =
                    |place| if let Kind::Reverse = kind { length - 1 - place } else { (place + shift) % length };
                self.permute((0..length).map(|place| (first + place, first + source(place))));
            }
        }
    }

    /// The first variable of each pair takes the value that the second has.
    fn permute(&mut self, pairs: impl Iterator<Item = (VarId, VarId)> + Clone) {
        let fits = |(to, from): (VarId, VarId)| {
            to.max(from) < self.is_free.len()
                && self.is_free[to]
                && self.problem.domains[to].contains(self.graph.value(from).into())
        };
        if pairs.clone().all(fits) {
            for (to, from) in pairs {
                self.graph.set(to, self.graph.value(from));
            }
        }
    }

    fn chain(&mut self, suspect: Suspect) {
        let mut changed: SmallVec<[VarId; LONGEST_CHAIN]> = SmallVec::new();
        let (mut variable, mut value) = (suspect.0, self.value_for(suspect));
        let length = self.random.random_range(2..=LONGEST_CHAIN);
        loop {
            let vacated = self.graph.value(variable);
            self.graph.set(variable, value);
            self.graph.settle();
            changed.push(variable);
            let is_broken = |rule: &usize| self.graph.violation(*rule) > 0;
            let Some(rule) = self.graph.worsened().filter(is_broken).choose(&mut self.random) else { return };
            let suspects = (0..length).filter_map(|_| self.graph.blame_rule(rule, &mut self.random));
            let next = { suspects }.find(|(variable, _)| self.is_free[*variable] && !changed.contains(variable));
            let Some(next) = next.filter(|_| changed.len() < length) else { return };
            variable = next.0;
            let can_swap = self.problem.domains[variable].contains(vacated.into());
            value = if next.1 == 0 && can_swap { vacated } else { self.value_for(next) };
        }
    }

    /// The row that contains a variable, along the last axis of its array. For a single variable with no axes, all the
    /// variables.
    fn row(&self, variable: VarId) -> std::ops::Range<VarId> {
        let array = self.problem.model.array_of(variable);
        let Some((_, length)) = array.axes.last() else { return 0..self.is_free.len() };
        let start = variable - (variable - array.variables.start) % length;
        start..start + length
    }

    /// A random variable to swap with, whose keys differ from this one's along one axis. A few are drawn, in search of
    /// one with a different value.
    fn partner(&mut self, variable: VarId) -> VarId {
        let array = self.problem.model.array_of(variable);
        let mut partner = variable;
        for _ in 0..4 {
            partner = if array.axes.is_empty() {
                self.free[self.random.random_range(0..self.free.len())]
            } else {
                let axis = self.random.random_range(0..array.axes.len());
                let stride: usize = array.axes[axis + 1..].iter().map(|(_, length)| length).product();
                let length = array.axes[axis].1;
                let own = (variable - array.variables.start) / stride % length;
                variable - own * stride + self.random.random_range(0..length) * stride
            };
            if self.graph.value(partner) != self.graph.value(variable) {
                break;
            }
        }
        partner
    }
}
