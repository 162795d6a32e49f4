//! Once a small variable has its value, no other of a list may take it.

use crate::engine::{Int, Propagated, Propagator, Store, Trigger};
use std::sync::Arc;

pub struct ForwardCheck {
    /// Encoded. The members of one `all_different` share the list.
    pub members: Arc<[Int]>,
    /// The place of the one that is watched.
    pub own: usize,
}

impl Propagator for ForwardCheck {
    fn triggers(&self) -> Vec<Trigger> {
        vec![Trigger::Fixed(self.members[self.own])]
    }

    fn cost(&self) -> usize {
        self.members.len().min(32)
    }

    fn propagate(&mut self, store: &mut Store) -> Propagated {
        let Some(value) = store.fixed(self.members[self.own]) else { return Ok(()) };
        let reason = store.because([store.equals(self.members[self.own], value)]);
        for (_, other) in self.members.iter().enumerate().filter(|(place, _)| *place != self.own) {
            store.set(!store.equals(*other, value), reason)?;
        }
        Ok(())
    }
}
