//! `all_different` by bipartite matching (Régin, 1994). It fails if no augmenting path can match some member, which
//! means that a set of members has fewer values than members. A set with just as many values is a *Hall set*, and its
//! values are taken from the other members.

use crate::search::engine::{Fact, Propagated, Propagator, Store, Trigger};
use smallvec::SmallVec;

const NOBODY: usize = usize::MAX;
/// Sets of members are bits in a word, with one more bit for "some value is free". With more members it only fails.
const MOST_PRUNED: usize = 63;
const FREE: u64 = 1 << MOST_PRUNED;

pub struct Matching {
    /// For each member, its values, each as an index and the fact that the member takes it.
    choices: Vec<Vec<(usize, Fact)>>,
    /// The matching, which is kept from run to run: each member's choice, and each value's member.
    chosen: Vec<Option<(usize, Fact)>>,
    holders: Vec<usize>,
    /// For each value that the present search has reached: the member that it was reached from, and that member's
    /// literal for the value.
    reached_by: Vec<Option<(usize, Fact)>>,
}

impl Matching {
    pub fn new(choices: Vec<Vec<(usize, Fact)>>, values: usize) -> Self {
        Matching {
            chosen: vec![None; choices.len()],
            choices,
            holders: vec![NOBODY; values],
            reached_by: vec![None; values],
        }
    }

    /// Matches one more member along an augmenting path. If there is none, returns a set of members that violates
    /// Hall's condition.
    fn augment(&mut self, member: usize, store: &Store) -> Result<(), Vec<usize>> {
        self.reached_by.fill(None);
        let mut crowd = vec![member];
        let mut next = 0;
        while let Some(&member) = crowd.get(next) {
            next += 1;
            for &(value, takes) in &self.choices[member] {
                if store.fails(takes) || self.reached_by[value].is_some() {
                    continue;
                }
                self.reached_by[value] = Some((member, takes));
                if self.holders[value] == NOBODY {
                    self.shift_towards(value);
                    return Ok(());
                }
                crowd.push(self.holders[value]);
            }
        }
        Err(crowd)
    }

    /// Once all are matched: a member can move to another's value only if that one can move on, in the end to a free
    /// value or to the first one's. Otherwise the members that it can reach are a Hall set.
    fn prune(&self, store: &mut Store) -> Propagated {
        let holder = |value: usize| if self.holders[value] == NOBODY { FREE } else { 1 << self.holders[value] };
        let mut direct = [0u64; MOST_PRUNED];
        for (own, choices) in direct.iter_mut().zip(&self.choices) {
            *own = choices
                .iter()
                .filter(|(_, takes)| !store.fails(*takes))
                .fold(0, |own, (value, _)| own | holder(*value));
        }
        let (count, mut reach) = (self.choices.len(), direct);
        for via in (0..count).filter(|via| direct[*via] != 1 << via) {
            let onward = reach[via];
            reach[..count].iter_mut().for_each(|own| *own |= onward & (*own >> via & 1).wrapping_neg());
        }
        // Each Hall set is explained once, however many values it rules out.
        let mut reasons = SmallVec::<[_; 8]>::new();
        for (member, choices) in self.choices.iter().enumerate().filter(|(member, _)| direct[*member] != 1 << member) {
            for &(value, takes) in choices.iter().filter(|(value, _)| self.holders[*value] != NOBODY) {
                let hall = reach[self.holders[value]];
                if hall & (FREE | 1 << member) != 0 || store.fails(takes) {
                    continue;
                }
                let known = reasons.iter().find(|(known, _)| *known == hall).map(|(_, reason)| *reason);
                let reason = known.unwrap_or_else(|| {
                    let inside = (0..count).filter(|other| hall >> other & 1 == 1).flat_map(|it| &self.choices[it]);
                    let outside = inside.filter(|(value, _)| holder(*value) & hall == 0);
                    let reason = store.because(outside.map(|(_, takes)| !*takes));
                    reasons.push((hall, reason));
                    reason
                });
                store.set(!takes, reason)?;
            }
        }
        Ok(())
    }

    fn shift_towards(&mut self, free: usize) {
        let mut vacant = Some(free);
        while let Some((value, (member, takes))) = vacant.and_then(|value| Some(value).zip(self.reached_by[value])) {
            self.holders[value] = member;
            vacant = self.chosen[member].replace((value, takes)).map(|(value, _)| value);
        }
    }
}

impl Propagator for Matching {
    fn triggers(&self) -> Vec<Trigger> {
        self.choices.iter().flatten().map(|(_, takes)| Trigger::holds(!*takes)).collect()
    }

    fn cost(&self) -> usize {
        self.choices.len() * (4 + self.holders.len() / 4)
    }

    fn propagate(&mut self, store: &mut Store) -> Propagated {
        for chosen in &mut self.chosen {
            if let Some((value, _)) = chosen.take_if(|(_, takes)| store.fails(*takes)) {
                self.holders[value] = NOBODY;
            }
        }
        for member in 0..self.choices.len() {
            if self.chosen[member].is_none()
                && let Err(crowd) = self.augment(member, store)
            {
                let choices = crowd.iter().flat_map(|member| &self.choices[*member]);
                let outside = choices.filter(|(value, _)| self.reached_by[*value].is_none());
                return store.infer(Fact::FALSE, outside.map(|(_, takes)| !*takes));
            }
        }
        if self.choices.len() <= MOST_PRUNED { self.prune(store) } else { Ok(()) }
    }
}
