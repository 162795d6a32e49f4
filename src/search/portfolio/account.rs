//! What each member has cost, and what it has found. `--stats` shows it, so that one can tell who earns a place.

use crate::base::budget::Statistics;
use num_bigint::BigUint;
use std::time::Duration;

#[derive(Clone, Debug, Default)]
pub struct Account {
    pub member: &'static str,
    /// In the units of a `Budget`.
    pub work: u64,
    /// The time that making its searchers took, and that of their work. Zero unless `Settings::times_members`.
    pub setup: Duration,
    pub searching: Duration,
    /// The solutions that it listed or counted; when optimising, the improvements that it made.
    pub found: BigUint,
    pub statistics: Statistics,
}

/// One account for each member, in the order in which they first came.
#[derive(Clone, Debug, Default)]
pub struct Accounts(Vec<Account>);

impl Accounts {
    pub fn iter(&self) -> impl Iterator<Item = &Account> {
        self.0.iter()
    }

    pub fn statistics(&self) -> Statistics {
        self.iter().map(|account| account.statistics).sum()
    }

    pub fn add(&mut self, more: impl IntoIterator<Item = Account>) {
        for new in more {
            let Some(old) = self.0.iter_mut().find(|old| old.member == new.member) else {
                self.0.push(new);
                continue;
            };
            old.work += new.work;
            old.setup += new.setup;
            old.searching += new.searching;
            old.found += new.found;
            old.statistics += new.statistics;
        }
    }
}

impl IntoIterator for Accounts {
    type Item = Account;
    type IntoIter = std::vec::IntoIter<Account>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
