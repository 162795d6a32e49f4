//! `all_different` on single values (Régin, 1994): members that among them need all their values keep those from the
//! rest. For up to 64 members and 64 values, as bit sets.

use crate::engine::{Fact, Outcome, Propagator, Reason, Store, Trigger};

const FREE: usize = usize::MAX;

pub struct Matching {
    /// For each member, each of its values as a number below 64, with the fact that it has it.
    literals: Vec<Vec<(usize, Fact)>>,
    /// The member that each value is matched with. It is kept from run to run, and mended.
    owners: [usize; 64],
    domains: [u64; 64],
}

fn each_bit(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        bit
    })
}

impl Matching {
    pub fn new(literals: Vec<Vec<(usize, Fact)>>) -> Self {
        Matching { literals, owners: [FREE; 64], domains: [0; 64] }
    }

    /// Finds a member a value, moving others along.
    fn place(&mut self, member: usize, tried: &mut u64) -> bool {
        let untried = self.domains[member] & !*tried;
        *tried |= untried;
        let free = each_bit(untried).find(|value| self.owners[*value] == FREE);
        let value = free.or_else(|| each_bit(untried).find(|value| self.place(self.owners[*value], tried)));
        value.inspect(|value| self.owners[*value] = member).is_some()
    }

    /// That the owners of these values, and perhaps one more member, can take no others.
    fn confined(&self, store: &mut Store, values: u64, more: Option<usize>) -> Reason {
        let literals =
            each_bit(values).map(|value| self.owners[value]).chain(more).flat_map(|member| &self.literals[member]);
        store.because(literals.filter(|(value, _)| values >> value & 1 == 0).map(|(_, fact)| !*fact))
    }
}

impl Propagator for Matching {
    fn triggers(&self) -> Vec<Trigger> {
        self.literals.iter().flatten().map(|(_, fact)| Trigger::holds(!*fact)).collect()
    }

    fn cost(&self) -> usize {
        41 + self.literals.iter().map(Vec::len).sum::<usize>()
    }

    fn propagate(&mut self, store: &mut Store) -> Outcome {
        let mut unmatched = u64::MAX >> (64 - self.literals.len());
        for (member, literals) in self.literals.iter().enumerate() {
            self.domains[member] =
                literals.iter().fold(0, |domain, (value, fact)| domain | u64::from(!store.fails(*fact)) << value);
        }
        for (value, owner) in self.owners.iter_mut().enumerate().filter(|(_, owner)| **owner != FREE) {
            if self.domains[*owner] >> value & 1 == 1 { unmatched &= !(1 << *owner) } else { *owner = FREE }
        }
        for member in each_bit(unmatched) {
            let mut tried = 0;
            if !self.place(member, &mut tried) {
                let reason = self.confined(store, tried, Some(member));
                return store.set(Fact::FALSE, reason);
            }
        }
        // For each matched value, the values that its owner can move to, directly or by moving others.
        let (mut reach, mut values, mut open) = ([0u64; 64], 0u64, 0);
        for (value, owner) in self.owners.iter().enumerate().filter(|(_, owner)| **owner != FREE) {
            reach[value] = self.domains[*owner];
            values |= 1 << value;
            open |= u64::from(!reach[value].is_power_of_two()) << value;
        }
        for via in each_bit(open) {
            each_bit(open).for_each(|value| reach[value] |= reach[via] & (reach[value] >> via & 1).wrapping_neg());
        }
        for own in each_bit(open) {
            let member = self.owners[own];
            for taken in each_bit(self.domains[member])
                .filter(|taken| reach[*taken] != 0 && reach[*taken] & (!values | 1 << own) == 0)
            {
                let reason = self.confined(store, reach[taken], None);
                self.literals[member]
                    .iter()
                    .filter(|(value, _)| *value == taken)
                    .try_for_each(|(_, fact)| store.set(!*fact, reason))?;
            }
        }
        Ok(())
    }
}
