//! A count that stays off the heap while it is small.

use num_bigint::BigUint;

#[derive(Clone, Debug)]
pub enum Tally {
    Small(u64),
    Big(Box<BigUint>),
}

impl Tally {
    #[inline]
    pub fn add(&mut self, other: &Tally) {
        match (&mut *self, other) {
            (Tally::Small(ours), Tally::Small(theirs)) if let Some(sum) = ours.checked_add(*theirs) => *ours = sum,
            (Tally::Big(ours), _) => other.add_to(ours),
            _ => *self = Tally::Big(Box::new(self.whole() + other.whole())),
        }
    }

    pub fn add_to(&self, total: &mut BigUint) {
        match self {
            Tally::Small(count) => *total += *count,
            Tally::Big(count) => *total += &**count,
        }
    }

    pub fn take_from(&self, total: &mut BigUint) {
        match self {
            Tally::Small(count) => *total -= *count,
            Tally::Big(count) => *total -= &**count,
        }
    }

    pub fn whole(&self) -> BigUint {
        match self {
            Tally::Small(count) => (*count).into(),
            Tally::Big(count) => (**count).clone(),
        }
    }

    /// The memory that the tally takes, in units of a `Tally::Small`.
    pub fn weight(&self) -> usize {
        if let Tally::Big(count) = self { 3 + count.bits() as usize / 256 } else { 1 }
    }
}
