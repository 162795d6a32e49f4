//! Bounds a weighted sum of truths, some pairs of which exclude each other. The truths that are not false are
//! partitioned greedily into cliques of such pairs, and each clique can add at most its heaviest member. This is the
//! colouring bound of maximum-clique search (Tomita and Seki, 2003).

use crate::search::engine::{Fact, Int, Propagated, Propagator, Store, Trigger};

/// A redundant propagator, which only fails. Other constraints make `total` equal the sum, and enforce the exclusions.
pub struct CliqueBound {
    /// Heaviest first. The weights are positive, and add up within 64 bits.
    truths: Vec<(i64, Fact)>,
    total: Int,
    /// For each truth, a bit for each that it excludes.
    rivals: Vec<Vec<u64>>,
    open: Vec<u64>,
    candidates: Vec<u64>,
}

fn first_bit(words: &[u64]) -> Option<usize> {
    let place = words.iter().position(|word| *word != 0)?;
    Some(64 * place + words[place].trailing_zeros() as usize)
}

impl CliqueBound {
    /// `pairs` are the truths that exclude each other, as indices into `truths`.
    pub fn new(truths: Vec<(i64, Fact)>, total: Int, pairs: impl Iterator<Item = (usize, usize)>) -> CliqueBound {
        let none = vec![0; truths.len().div_ceil(64)];
        let mut rivals = vec![none.clone(); truths.len()];
        for (a, b) in pairs {
            rivals[a][b / 64] |= 1 << (b % 64);
            rivals[b][a / 64] |= 1 << (a % 64);
        }
        CliqueBound { truths, total, rivals, open: none.clone(), candidates: none }
    }

    /// Takes one clique out of the open truths, and gives the weight of its heaviest.
    fn take_clique(&mut self) -> Option<i64> {
        let (weight, _) = self.truths[first_bit(&self.open)?];
        self.candidates.copy_from_slice(&self.open);
        while let Some(member) = first_bit(&self.candidates) {
            self.open[member / 64] &= !(1 << (member % 64));
            for (word, rivals) in self.candidates.iter_mut().zip(&self.rivals[member]) {
                *word &= rivals;
            }
        }
        Some(weight)
    }
}

impl Propagator for CliqueBound {
    fn triggers(&self) -> Vec<Trigger> {
        self.truths.iter().map(|(_, truth)| Trigger::holds(!*truth)).chain([Trigger::Rises(self.total)]).collect()
    }

    fn cost(&self) -> usize {
        self.truths.len() * (2 + self.open.len() / 2)
    }

    fn propagate(&mut self, store: &mut Store) -> Propagated {
        self.open.fill(0);
        for (place, (_, truth)) in self.truths.iter().enumerate() {
            self.open[place / 64] |= u64::from(!store.fails(*truth)) << (place % 64);
        }
        let mut most = 0;
        while most < store.low(self.total)
            && let Some(weight) = self.take_clique()
        {
            most += weight;
        }
        if most >= store.low(self.total) {
            return Ok(());
        }
        let lost = self.truths.iter().map(|(_, truth)| !*truth);
        let reason = store.because_of(|store, facts| {
            facts.extend(lost.filter(|fact| store.holds(*fact)).chain([self.total.at_least(most + 1)]));
        });
        store.set(Fact::FALSE, reason)
    }
}
