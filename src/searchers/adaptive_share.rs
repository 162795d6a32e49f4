//! The share of a searcher that proves nothing, and so is worth only what it finds.

use super::FULL_SHARE;

const LEAST_SHARE: u64 = FULL_SHARE / 16;

pub struct AdaptiveShare {
    /// What it may spend in vain before its share falls: a start, and then as much as its last find took.
    credit: u64,
    spent: u64,
    has_found: bool,
}

impl AdaptiveShare {
    pub fn new(credit: u64) -> AdaptiveShare {
        AdaptiveShare { credit, spent: 0, has_found: false }
    }

    pub fn spend(&mut self, work: usize) {
        self.spent += work as u64;
    }

    pub fn note_find(&mut self) {
        self.credit = self.credit.max(2 * self.spent);
        self.has_found = true;
    }

    /// It falls with the square of how far the credit is overdrawn.
    pub fn share(&self) -> u64 {
        let ratio = (self.credit as f64 / self.spent as f64).min(1.0);
        let most = if self.has_found { FULL_SHARE } else { FULL_SHARE / 2 };
        LEAST_SHARE.max((most as f64 * ratio * ratio) as u64)
    }
}
