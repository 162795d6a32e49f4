//! `connected`: the nodes that are on form one connected subgraph. One depth-first search finds the nodes that are cut
//! off, and the articulation points and bridges that must be on (Tarjan, 1972). Each inference is explained by the
//! absent edges and nodes on the border of the part that it concerns.

use crate::search::engine::{Fact, Priority, Propagated, Propagator, Store, Trigger};
use std::ops::Range;

const UNSEEN: usize = usize::MAX;

/// An edge, as an entry in the adjacency list of one of its ends.
#[derive(Clone, Copy)]
pub struct Link {
    pub to: usize,
    pub present: Fact,
    pub edge: usize,
}

impl Link {
    /// The adjacency list of each node.
    pub fn of(nodes: usize, edges: &[([usize; 2], Fact)]) -> Vec<Vec<Link>> {
        let mut links = vec![Vec::new(); nodes];
        for (edge, &([u, v], present)) in edges.iter().enumerate() {
            links[u].push(Link { to: v, present, edge });
            links[v].push(Link { to: u, present, edge });
        }
        links
    }

    /// The fact that each edge is present, once for each edge between two different nodes.
    pub(super) fn each_edge(links: &[Vec<Link>]) -> impl Iterator<Item = Fact> {
        let onward = links.iter().enumerate().flat_map(|(node, links)| links.iter().filter(move |link| link.to > node));
        onward.map(|link| link.present)
    }
}

pub struct Connected {
    on: Vec<Fact>,
    links: Vec<Vec<Link>>,
    /// The nodes in the order visited, so that a subtree is a range, and each node's place in that order.
    order: Vec<usize>,
    places: Vec<usize>,
}

struct Visit {
    node: usize,
    next_link: usize,
    entered_by: Option<Link>,
    /// Tarjan's low-link: the earliest index in `order` that the subtree has an edge to. `witness` is a node of the
    /// subtree that is on.
    earliest: usize,
    witness: Option<usize>,
}

/// An articulation point or bridge that must be on, because it is the only connection between the root and the subtree
/// `part`, which contains the node `witness` that is on.
struct Necessity {
    fact: Fact,
    part: Range<usize>,
    witness: usize,
    /// The cut node; `None` for a bridge.
    through: Option<usize>,
    edge: usize,
}

impl Connected {
    pub fn new(on: Vec<Fact>, links: Vec<Vec<Link>>) -> Self {
        Connected { places: vec![UNSEEN; on.len()], on, links, order: Vec::new() }
    }

    fn enter(&mut self, store: &Store, node: usize, entered_by: Option<Link>) -> Visit {
        self.places[node] = self.order.len();
        self.order.push(node);
        Visit {
            node,
            next_link: 0,
            entered_by,
            earliest: self.places[node],
            witness: store.holds(self.on[node]).then_some(node),
        }
    }

    /// Searches depth first from `start`, over the nodes and edges that are still possible. Returns the articulation
    /// points and bridges that must be on.
    fn search(&mut self, store: &Store, start: usize) -> Vec<Necessity> {
        let mut necessities = Vec::new();
        let mut stack = vec![self.enter(store, start, None)];
        while let Some(visit) = stack.last_mut() {
            if let Some(&link) = self.links[visit.node].get(visit.next_link) {
                visit.next_link += 1;
                if store.fails(link.present)
                    || store.fails(self.on[link.to])
                    || visit.entered_by.is_some_and(|by| by.edge == link.edge)
                {
                    continue;
                }
                match self.places[link.to] {
                    UNSEEN => stack.push(self.enter(store, link.to, Some(link))),
                    place => visit.earliest = visit.earliest.min(place),
                }
                continue;
            }
            let (Some(child), Some(parent)) = (stack.pop(), stack.last_mut()) else { break };
            parent.earliest = parent.earliest.min(child.earliest);
            parent.witness = parent.witness.or(child.witness);
            let (Some(witness), Some(link)) = (child.witness, child.entered_by) else { continue };
            let part = self.places[child.node]..self.order.len();
            let above = self.places[parent.node];
            let cut_node = (child.earliest >= above).then_some((self.on[parent.node], Some(parent.node)));
            let bridge = (child.earliest > above).then_some((link.present, None));
            let needed = cut_node.into_iter().chain(bridge).filter(|(fact, _)| !store.holds(*fact));
            necessities.extend(needed.map(|(fact, through)| Necessity {
                fact,
                part: part.clone(),
                witness,
                through,
                edge: link.edge,
            }));
        }
        necessities
    }

    /// Adds to `into` the reason why each link out of `part` is unusable, except for the links that `is_spared`
    /// accepts.
    fn border(&self, store: &Store, part: Range<usize>, is_spared: impl Fn(&Link) -> bool, into: &mut Vec<Fact>) {
        let links = self.order[part.clone()].iter().flat_map(|node| &self.links[*node]);
        let leaving = links.filter(|link| !part.contains(&self.places[link.to]) && !is_spared(link));
        into.extend(leaving.map(|link| if store.fails(link.present) { !link.present } else { !self.on[link.to] }));
    }
}

impl Propagator for Connected {
    fn triggers(&self) -> Vec<Trigger> {
        let edges = Link::each_edge(&self.links).map(|present| Trigger::holds(!present));
        self.on.iter().flat_map(|on| Trigger::decided(*on)).chain(edges).collect()
    }

    fn cost(&self) -> usize {
        3 * self.links.iter().map(Vec::len).sum::<usize>()
    }

    fn priority(&self) -> Priority {
        Priority::Costly
    }

    fn propagate(&mut self, store: &mut Store) -> Propagated {
        let Some(root) = self.on.iter().position(|on| store.holds(*on)) else { return Ok(()) };
        self.order.clear();
        self.places.fill(UNSEEN);
        let necessities = self.search(store, root);
        let reached = self.order.len();
        for node in 0..self.on.len() {
            if self.places[node] != UNSEEN || store.fails(self.on[node]) {
                continue;
            }
            let start = self.order.len();
            self.search(store, node);
            let smaller = if reached < self.order.len() - start { 0..reached } else { start..self.order.len() };
            let reason = store.because_of(|store, facts| {
                self.border(store, smaller, |_| false, facts);
                facts.push(self.on[root]);
            });
            for node in &self.order[start..] {
                store.set(!self.on[*node], reason)?;
            }
        }
        for Necessity { fact, part, witness, through, edge } in necessities {
            let reason = store.because_of(|store, facts| {
                self.border(store, part, |link| through.map_or(link.edge == edge, |node| link.to == node), facts);
                facts.extend([self.on[root], self.on[witness]]);
            });
            store.set(fact, reason)?;
        }
        Ok(())
    }
}
