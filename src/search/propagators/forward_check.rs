//! Forward checking for one member of an `all_different`: once it is fixed, its value is removed from the others.

use crate::search::engine::{Int, Propagated, Propagator, Store, Trigger};
use std::sync::Arc;

pub struct ForwardCheck {
    /// The members, which must be encoded. The propagators of one `all_different` share the list.
    pub members: Arc<[Int]>,
    /// The index of the member that this propagator watches.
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
