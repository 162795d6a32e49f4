//! The randomness that a genre's file draws its layout from. Each cell has a die of its own, so the maker can roll
//! again in one corner of a grid and leave the rest as it was.

use super::Symmetry;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use rustc_hash::FxHashMap;

/// A row and a column, from 1.
type Cell = [i64; 2];

#[derive(Clone)]
pub struct Dice {
    seed: u64,
    /// The seeds of the cells that have been rolled again.
    again: FxHashMap<Cell, u64>,
    /// Two cells that the symmetry swaps, in a grid of this size, share a die.
    pub symmetry: Symmetry,
    size: [i64; 2],
    is_read: std::cell::Cell<bool>,
    /// Whether a rule has read `paired`, and so keeps to the symmetry by itself.
    pub has_paired: std::cell::Cell<bool>,
}

impl Dice {
    pub fn new(seed: u64, symmetry: Symmetry, size: [usize; 2]) -> Dice {
        Dice {
            seed,
            again: FxHashMap::default(),
            symmetry,
            size: size.map(|length| length as i64),
            is_read: false.into(),
            has_paired: false.into(),
        }
    }

    /// Whether any expression has asked for a value. If none has, there is no use in rolling again.
    pub fn is_read(&self) -> bool {
        self.is_read.get()
    }

    fn die_of(&self, [row, column]: Cell) -> Cell {
        let [down, across] = [(self.size[0] + 1).saturating_sub(row), (self.size[1] + 1).saturating_sub(column)];
        [row, column].min(match self.symmetry {
            Symmetry::None => [row, column],
            Symmetry::Turn => [down, across],
            Symmetry::Mirror => [row, across],
        })
    }

    pub fn roll_again(&mut self, cell: Cell, seed: u64) {
        self.again.insert(self.die_of(cell), seed);
    }

    /// Each `throw` of a cell's die is independent of the others.
    pub fn value(&self, cell: Cell, throw: i64) -> u64 {
        self.is_read.set(true);
        let die = self.die_of(cell);
        let seed = self.again.get(&die).unwrap_or(&self.seed);
        let mix = |seed: u64, part: i64| Xoshiro256PlusPlus::seed_from_u64(seed ^ part as u64).next_u64();
        [die[0], die[1], throw].into_iter().fold(*seed, mix)
    }
}
