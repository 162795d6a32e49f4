//! The adaptive choice among kinds of move. Which kind suits a problem is not known beforehand, so each gets work in
//! proportion to the improving moves that it has recently made for its work.

use rand::{Rng, RngExt};

/// The odds are recomputed after this many moves, and the records so far are then multiplied by `MEMORY`.
const MOVES_BETWEEN_REVIEWS: u32 = 1000;
const MEMORY: f64 = 0.95;
/// Even a kind of move that gains nothing gets about this fraction of the work of the best kind.
const LEAST_ODDS: f64 = 0.03;

#[derive(Clone, Copy)]
struct Record {
    moves: f64,
    gains: f64,
    work: f64,
}

pub struct MoveSelector<K> {
    kinds: Vec<K>,
    records: Vec<Record>,
    /// The cumulative odds of the kinds.
    odds: Vec<f64>,
    drawn: usize,
    since_review: u32,
}

impl<K: Copy> MoveSelector<K> {
    /// There must be at least one kind.
    pub fn new(kinds: Vec<K>) -> Self {
        let records = vec![Record { moves: 1.0, gains: 0.0, work: 1.0 }; kinds.len()];
        MoveSelector {
            odds: (1..=kinds.len()).map(|it| it as f64).collect(),
            kinds,
            records,
            drawn: 0,
            since_review: 0,
        }
    }

    pub fn draw(&mut self, random: &mut impl Rng) -> K {
        let (total, rest) = self.odds.split_last().expect("there is a kind");
        let drawn = random.random::<f64>() * total;
        self.drawn = rest.iter().filter(|odds| **odds < drawn).count();
        self.kinds[self.drawn]
    }

    /// Records the outcome of the move that was drawn last.
    pub fn judge(&mut self, is_gain: bool, work: usize) {
        let record = &mut self.records[self.drawn];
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
