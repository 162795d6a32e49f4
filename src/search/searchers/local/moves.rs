//! The moves that suit any problem.

use super::axes::{Axes, Axis};
use super::walk::Walk;
use crate::model::VarId;
use crate::search::invariants::Suspect;
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use smallvec::SmallVec;

/// The limits on a move's size: the distance that `Reverse` and `Rotate` span, the length of a block, and the links of
/// a chain.
const LONGEST_STRETCH: usize = 100;
const LONGEST_BLOCK: usize = 8;
const LONGEST_CHAIN: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Change,
    /// Two choices exchange values, which keeps every count of a value as it is.
    Swap,
    /// A change, and then changes that mend what it broke: an ejection chain.
    Chain,
    /// A swap between two lines of an array, and then more between the same lines to mend what it broke: a Kempe chain.
    SwapChain,
    /// Two blocks along the last axis exchange values, such as some days in two rows of a rota.
    SwapBlocks,
    /// A short block along the last axis takes one value.
    Fill,
    /// The values in a stretch of a row are reversed, as in 2-opt, or rotated by a few positions, as in Or-opt.
    Reverse,
    Rotate,
    /// Like `Change` and `Swap`, but together with the same keys of the sibling arrays.
    ChangeSiblings,
    SwapSiblings,
    /// All that have one value take others, or all that would gain by one value take it, or both.
    Disband,
    Gather,
    Replace,
}

type Moved = SmallVec<[VarId; 2 * LONGEST_CHAIN]>;

impl Walk {
    /// The kinds of move that mean something for these arrays.
    pub(super) fn kinds(&self) -> Vec<Kind> {
        let has = |test: fn(&Axes) -> bool| self.free.iter().any(|choice| test(self.axes(*choice)));
        let mut kinds = vec![Kind::Change, Kind::Swap, Kind::Chain];
        if has(|axes| !axes.all.is_empty()) {
            kinds.extend([Kind::SwapBlocks, Kind::Fill, Kind::Reverse, Kind::Rotate]);
        }
        if has(|axes| axes.all.len() > 1) {
            kinds.push(Kind::SwapChain);
        }
        if has(|axes| !axes.siblings.is_empty()) {
            kinds.extend([Kind::ChangeSiblings, Kind::SwapSiblings]);
        }
        if self.free.iter().any(|choice| self.axes(*choice).all.len() == 1 && self.graph.domains[*choice].size() > 2) {
            kinds.push(Kind::Disband);
            kinds.extend([Kind::Gather, Kind::Replace].into_iter().filter(|_| !self.values_by_cost.is_empty()));
        }
        kinds
    }

    /// Makes a move of this kind around the suspect. A value that a choice cannot take is not given to it.
    pub(super) fn make(&mut self, kind: Kind, suspect: Suspect) {
        let choice = suspect.0;
        match (kind, self.axes(choice).all.last().copied()) {
            (Kind::Chain, _) => self.chain(suspect),
            (Kind::Swap, _) => {
                let partner = self.partner(choice).0;
                self.swap(choice, partner);
            }
            (Kind::SwapChain, Some(_)) => self.swap_chain(suspect),
            (Kind::SwapBlocks, Some(axis)) => self.swap_blocks(choice, axis),
            (Kind::Fill, Some(axis)) => {
                let (value, length) = (self.value_for(suspect), self.random.random_range(2..=LONGEST_BLOCK / 2));
                let first = self.axes(choice).place(choice, axis).saturating_sub(self.random.random_range(0..length));
                for place in first..axis.length.min(first + length) {
                    self.give(self.axes(choice).at(choice, axis, place), value);
                }
            }
            (Kind::Reverse | Kind::Rotate, Some(axis)) => self.reorder(choice, axis, kind == Kind::Reverse),
            (Kind::Disband, Some(axis)) => self.disband(choice, axis, self.graph.chosen(choice)),
            (Kind::Gather | Kind::Replace, Some(axis)) => {
                let (old, new) = (self.graph.chosen(choice), self.value_for(suspect));
                self.gather(choice, axis, new);
                if kind == Kind::Replace {
                    self.disband(choice, axis, old);
                }
            }
            (Kind::SwapSiblings, Some(_)) => {
                let partner = self.partner(choice).0;
                for offset in self.axes(choice).siblings.iter().copied().chain([0]).collect::<SmallVec<[_; 4]>>() {
                    self.swap(choice.wrapping_add_signed(offset), partner.wrapping_add_signed(offset));
                }
            }
            _ => {
                self.change(suspect);
                let sibling = self.axes[self.model.owners[choice] as usize].siblings.choose(&mut self.random);
                if let Some(offset) = sibling.filter(|_| kind == Kind::ChangeSiblings) {
                    self.change((choice.wrapping_add_signed(*offset), 0));
                }
            }
        }
    }

    fn change(&mut self, suspect: Suspect) {
        if self.is_free[suspect.0] {
            let value = self.value_for(suspect);
            self.graph.set(suspect.0, value);
        }
    }

    pub(super) fn can_take(&self, choice: VarId, value: i64) -> bool {
        self.is_free[choice] && self.graph.domains[choice].contains(value.into())
    }

    fn give(&mut self, choice: VarId, value: i64) {
        if self.can_take(choice, value) {
            self.graph.set(choice, value);
        }
    }

    fn swap(&mut self, a: VarId, b: VarId) -> bool {
        let (of_a, of_b) = (self.graph.chosen(a), self.graph.chosen(b));
        let is_possible = of_a != of_b && self.can_take(a, of_b) && self.can_take(b, of_a);
        if is_possible {
            self.graph.set(a, of_b);
            self.graph.set(b, of_a);
        }
        is_possible
    }

    fn swap_blocks(&mut self, choice: VarId, axis: Axis) {
        let partner = self.partner(choice).0;
        let [own, other] = [choice, partner].map(|end| self.axes(choice).place(end, axis));
        let length = self.random.random_range(2..=LONGEST_BLOCK).min(choice.abs_diff(partner) / axis.stride).max(1);
        let back = self.random.random_range(0..length).min(own.min(other));
        let (a, b) = (choice - back * axis.stride, partner - back * axis.stride);
        for step in 0..length.min(axis.length + back - own.max(other)) {
            self.swap(a + step * axis.stride, b + step * axis.stride);
        }
    }

    fn reorder(&mut self, choice: VarId, axis: Axis, is_reversal: bool) {
        let own = self.axes(choice).place(choice, axis);
        let reach = if self.random.random() { LONGEST_BLOCK } else { LONGEST_STRETCH };
        let other = self.random.random_range(own.saturating_sub(reach)..axis.length.min(own + reach));
        let (first, length) = (self.axes(choice).at(choice, axis, own.min(other)), own.abs_diff(other) + 1);
        let few = self.random.random_range(1..=3) % length;
        let shift = if own < other { few } else { length - few };
        let source = |step: usize| if is_reversal { length - 1 - step } else { (step + shift) % length };
        let pairs = (0..length).map(|step| (first + step * axis.stride, first + source(step) * axis.stride));
        self.graph.work += length / 2;
        let changed = pairs.map(|(to, from)| (to, self.graph.chosen(from)));
        let changed: SmallVec<[_; 16]> = changed.filter(|(to, value)| self.graph.chosen(*to) != *value).collect();
        if changed.iter().all(|(to, value)| self.can_take(*to, *value)) {
            changed.into_iter().for_each(|(to, value)| self.graph.set(to, value));
        }
    }

    fn chain(&mut self, suspect: Suspect) {
        let mut moved = Moved::new();
        let (mut choice, mut value) = (suspect.0, self.value_for(suspect));
        let links = self.random.random_range(2..=LONGEST_CHAIN);
        let mut vacated = self.graph.chosen(choice);
        // A chain either hands each vacated value on, or moves on freely until its last link takes the first one.
        let hands_on = self.random.random_range(0..2) == 0;
        loop {
            if hands_on {
                vacated = self.graph.chosen(choice);
            }
            self.graph.set(choice, value);
            moved.push(choice);
            let Some(next) = (moved.len() < links).then(|| self.next_link(&moved)).flatten() else { return };
            choice = next.0;
            let is_alike = self.model.owners[choice] == self.model.owners[suspect.0];
            let closes = next.1 == 0 && is_alike && (hands_on || moved.len() + 1 == links && self.random.random());
            value = if closes && self.can_take(choice, vacated) { vacated } else { self.value_for(next) };
        }
    }

    fn swap_chain(&mut self, suspect: Suspect) {
        let (mut a, (mut b, varied)) = (suspect.0, self.partner(suspect.0));
        let line = |walk: &Walk, choice: VarId| {
            let axes = walk.axes(suspect.0);
            axes.all[varied.clone()].iter().map(|axis| axes.place(choice, *axis) * axis.stride).sum::<usize>()
        };
        let lines = [line(self, a), line(self, b)];
        let mut moved = Moved::new();
        while self.swap(a, b) && moved.len() < 2 * (LONGEST_CHAIN - 1) {
            moved.extend([a, b]);
            let Some((next, _)) = self.next_link(&moved) else { return };
            let is_alike = self.model.owners[next] == self.model.owners[a];
            let Some(side) = lines.iter().position(|own| is_alike && *own == line(self, next)) else { return };
            (a, b) = (next, next - lines[side] + lines[1 - side]);
        }
    }

    /// A choice that has not moved yet, and is to blame for a rule that the move has made worse.
    fn next_link(&mut self, moved: &[VarId]) -> Option<Suspect> {
        const DRAWS: usize = 4;
        self.graph.settle_rules();
        let is_broken = |rule: &usize| self.graph.violation(*rule) > 0;
        let rule = self.graph.worsened().filter(is_broken).choose(&mut self.random)?;
        self.graph.work += 4 * moved.len();
        let mut suspects = (0..DRAWS).filter_map(|_| self.graph.blame_rule(rule, &mut self.random));
        suspects.find(|(choice, _)| self.is_free[*choice] && !moved.contains(choice))
    }

    /// A choice to swap with, and the axes along which its keys differ: one axis, or the last few. A few are drawn, in
    /// search of one with another value.
    fn partner(&mut self, choice: VarId) -> (VarId, std::ops::Range<usize>) {
        let axes = &self.axes[self.model.owners[choice] as usize];
        let (mut partner, mut varied) = (choice, 0..0);
        for _ in 0..4 {
            if axes.all.is_empty() {
                partner = self.free[self.random.random_range(0..self.free.len())];
            } else {
                let first = self.random.random_range(0..axes.all.len());
                varied = first..if axes.all.len() > 2 && self.random.random() { axes.all.len() } else { first + 1 };
                let moved = |at: VarId, axis: &Axis| axes.at(at, *axis, self.random.random_range(0..axis.length));
                partner = axes.all[varied.clone()].iter().fold(choice, moved);
            }
            if self.graph.chosen(partner) != self.graph.chosen(choice) {
                break;
            }
        }
        (partner, varied)
    }
}
