//! A connected set of limited size cannot contain a node that is too far from its root. The distance counts only nodes
//! that are not yet in the set, so it comes from a 0-1 breadth-first search.

use super::Link;
use crate::search::engine::{Fact, Int, Priority, Propagated, Propagator, Store, Trigger};
use std::collections::VecDeque;

pub struct Radius {
    on: Vec<Fact>,
    links: Vec<Vec<Link>>,
    /// A node that is always on.
    root: usize,
    /// How many nodes are on.
    size: Int,
    /// For each node, the fewest further nodes that must be switched on to connect it to the root. `i64::MAX` if the
    /// size does not allow that many.
    distances: Vec<i64>,
    queue: VecDeque<usize>,
}

impl Radius {
    pub fn new(on: Vec<Fact>, links: Vec<Vec<Link>>, root: usize, size: Int) -> Self {
        Radius { distances: vec![0; on.len()], on, links, root, size, queue: VecDeque::new() }
    }

    fn measure(&mut self, store: &Store, spare: i64) {
        self.distances.fill(i64::MAX);
        self.distances[self.root] = 0;
        self.queue.push_back(self.root);
        while let Some(node) = self.queue.pop_front() {
            for link in self.links[node].iter().filter(|link| !store.fails(self.on[link.to])) {
                let is_free = store.holds(self.on[link.to]);
                let distance = self.distances[node] + i64::from(!is_free);
                if distance <= spare && distance < self.distances[link.to] {
                    self.distances[link.to] = distance;
                    if is_free { self.queue.push_front(link.to) } else { self.queue.push_back(link.to) }
                }
            }
        }
    }
}

impl Propagator for Radius {
    fn triggers(&self) -> Vec<Trigger> {
        self.on.iter().flat_map(|on| Trigger::decided(*on)).chain([Trigger::Rises(-self.size)]).collect()
    }

    fn cost(&self) -> usize {
        6 * self.on.len()
    }

    fn priority(&self) -> Priority {
        Priority::Costly
    }

    fn propagate(&mut self, store: &mut Store) -> Propagated {
        let largest = store.high(self.size);
        let spare = largest - self.on.iter().filter(|on| store.holds(**on)).count() as i64;
        self.measure(store, spare);
        let is_beyond = |store: &Store, node: usize| self.distances[node] == i64::MAX && !store.fails(self.on[node]);
        if !(0..self.on.len()).any(|node| is_beyond(store, node)) {
            return Ok(());
        }
        let reason = store.because_of(|store, facts| {
            facts.push(self.size.at_most(largest));
            for (on, links) in self.on.iter().zip(&self.links) {
                if store.holds(*on) {
                    facts.push(*on);
                } else if store.fails(*on) && links.iter().any(|link| self.distances[link.to] < spare) {
                    facts.push(!*on);
                }
            }
        });
        for node in 0..self.on.len() {
            if is_beyond(store, node) {
                store.set(!self.on[node], reason)?;
            }
        }
        Ok(())
    }
}
