//! Who must hear of a rise of each view, and the queue of the propagators that are waiting to run.

use super::edge::Edge;
use super::fact::{Fact, View};
use super::slack::Spending;
use super::store::{NONE, Store};
use std::collections::VecDeque;

/// A propagator runs only when none of an earlier priority is waiting.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Priority {
    Cheap,
    Costly,
}

#[derive(Clone, Copy)]
pub struct Subscriber {
    pub propagator: u32,
    /// The tag of a `Trigger::Notice`, or `NO_TAG`.
    pub tag: u32,
    /// The propagator is not woken while this is false.
    pub condition: Fact,
}

pub const NO_TAG: u32 = NONE - 1;

/// The readers of one view. Most views have none but clauses, and then have no such record.
#[derive(Default)]
pub struct Readers {
    pub subscribers: Vec<Subscriber>,
    /// The edges that start at the view, and those whose guard is a bound on it.
    pub edges: Vec<Edge>,
    pub spending: Spending,
    /// For a view with many subscribers: the further ones, sorted by the bound that wakes each.
    pub sleepers: Vec<(i64, u32)>,
}

/// The record of a view, which is made if it has none.
pub fn readers_of<'r>(view: View, all: &'r mut Vec<Readers>, store: &mut Store) -> &'r mut Readers {
    store.note_bounds_are_read(view.variable());
    let place = &mut store.slots[view.index()].readers;
    if *place == NONE {
        *place = all.len() as u32;
        all.push(Readers::default());
    }
    &mut all[*place as usize]
}

struct Ticket {
    priority: Priority,
    is_queued: bool,
    /// The tags of the notices since its last run.
    tags: Vec<u32>,
}

#[derive(Default)]
pub struct Queue {
    /// One queue for each `Priority`.
    waiting: [VecDeque<u32>; 2],
    /// One for each propagator.
    tickets: Vec<Ticket>,
}

impl Queue {
    pub fn add_propagator(&mut self, priority: Priority) {
        self.tickets.push(Ticket { priority, is_queued: false, tags: Vec::new() });
        self.wake(self.tickets.len() as u32 - 1);
    }

    #[inline]
    pub fn wake(&mut self, propagator: u32) {
        let ticket = &mut self.tickets[propagator as usize];
        if !std::mem::replace(&mut ticket.is_queued, true) {
            self.waiting[ticket.priority as usize].push_back(propagator);
        }
    }

    #[inline]
    pub fn notify(&mut self, subscribers: &[Subscriber], store: &Store) {
        for subscriber in subscribers.iter().filter(|subscriber| !store.fails(subscriber.condition)) {
            if subscriber.tag != NO_TAG {
                self.tickets[subscriber.propagator as usize].tags.push(subscriber.tag);
            }
            self.wake(subscriber.propagator);
        }
    }

    /// Takes the next propagator off the queue, and replaces `notices` by its tags.
    #[inline]
    pub fn next(&mut self, notices: &mut Vec<u32>) -> Option<u32> {
        let propagator = self.waiting.iter_mut().find_map(VecDeque::pop_front)?;
        let ticket = &mut self.tickets[propagator as usize];
        ticket.is_queued = false;
        notices.clear();
        if !ticket.tags.is_empty() {
            notices.append(&mut ticket.tags);
        }
        Some(propagator)
    }

    pub fn clear(&mut self) {
        for propagator in self.waiting.iter_mut().flat_map(|waiting| waiting.drain(..)) {
            let ticket = &mut self.tickets[propagator as usize];
            ticket.is_queued = false;
            ticket.tags.clear();
        }
    }
}
