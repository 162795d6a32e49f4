//! Subtour elimination for `loop`: a path of present edges must not be closed while an edge outside it is present.
//! Other constraints ensure that no point has more than two edges.

use super::Link;
use crate::search::engine::{Fact, Priority, Propagated, Propagator, Store, Trigger};

pub struct OneLoop {
    edges: Vec<([usize; 2], Fact)>,
    links: Vec<Vec<Link>>,
    /// For each edge, the first edge of the path that it is on.
    paths: Vec<usize>,
}

impl OneLoop {
    pub fn new(points: usize, edges: Vec<([usize; 2], Fact)>) -> Self {
        OneLoop { links: Link::of(points, &edges), paths: Vec::new(), edges }
    }

    /// Follows present edges from `point` as far as they go, and returns where they end.
    fn follow(&mut self, store: &Store, mut point: usize, path: usize, facts: &mut Vec<Fact>) -> usize {
        while let Some(link) =
            self.links[point].iter().find(|link| self.paths[link.edge] == usize::MAX && store.holds(link.present))
        {
            self.paths[link.edge] = path;
            facts.push(link.present);
            point = link.to;
        }
        point
    }
}

impl Propagator for OneLoop {
    fn triggers(&self) -> Vec<Trigger> {
        self.edges.iter().map(|(_, present)| Trigger::holds(*present)).collect()
    }

    fn cost(&self) -> usize {
        4 * self.edges.len()
    }

    fn priority(&self) -> Priority {
        Priority::Costly
    }

    fn propagate(&mut self, store: &mut Store) -> Propagated {
        self.paths.clear();
        self.paths.resize(self.edges.len(), usize::MAX);
        let mut facts = Vec::new();
        for first in 0..self.edges.len() {
            let ([u, v], present) = self.edges[first];
            if self.paths[first] != usize::MAX || !store.holds(present) {
                continue;
            }
            self.paths[first] = first;
            facts.clear();
            facts.push(present);
            let head = self.follow(store, u, first, &mut facts);
            let tail = self.follow(store, v, first, &mut facts);
            let outside = self
                .edges
                .iter()
                .zip(&self.paths)
                .filter(|(_, path)| **path != first)
                .map(|((_, present), _)| *present);
            if head == tail {
                let reason = store.because(facts.iter().copied());
                for other in outside {
                    store.set(!other, reason)?;
                }
                return Ok(());
            }
            for closing in self.links[head].iter().filter(|link| link.to == tail && self.paths[link.edge] != first) {
                let other = outside.clone().find(|other| *other != closing.present && store.holds(*other));
                if let Some(other) = other {
                    store.infer(!closing.present, facts.iter().copied().chain([other]))?;
                }
            }
        }
        Ok(())
    }
}
