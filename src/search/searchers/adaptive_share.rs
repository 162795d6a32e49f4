//! The share of a searcher that may never finish, such as a heuristic. It keeps its share while it makes progress, and
//! loses most of it once it has gone long without any.

use super::FULL_SHARE;

const LEAST_SHARE: u64 = FULL_SHARE / 16;

pub struct AdaptiveShare {
    /// The total work up to which the share stays whole: an initial allowance, or twice the work done at the last find
    /// if that is more.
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

    /// Beyond the credit, the share falls with the square of `credit / spent`, down to `LEAST_SHARE`. It is halved
    /// until the first find.
    pub fn share(&self) -> u64 {
        let ratio = (self.credit as f64 / self.spent as f64).min(1.0);
        let most = if self.has_found { FULL_SHARE } else { FULL_SHARE / 2 };
        LEAST_SHARE.max((most as f64 * ratio * ratio) as u64)
    }
}
