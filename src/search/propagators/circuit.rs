//! Subtour elimination for `circuit` (Caseau and Laburthe, 1997): a path of chosen arcs must not be closed while it
//! misses a node that cannot be skipped. Other constraints ensure that each node has one arc out and one in, or is
//! skipped.

use crate::search::engine::{Fact, Priority, Propagated, Propagator, Store, Trigger};

/// For each node, its possible successors, each with the fact that the arc is chosen.
pub type Arcs = Vec<Vec<(usize, Fact)>>;

pub struct Circuit {
    pub out: Arcs,
    /// The fact that each node is left out.
    pub skips: Vec<Fact>,
}

impl Propagator for Circuit {
    fn triggers(&self) -> Vec<Trigger> {
        let arcs = self.out.iter().flatten().map(|(_, arc)| *arc);
        arcs.chain(self.skips.iter().map(|skip| !*skip)).map(Trigger::holds).collect()
    }

    fn cost(&self) -> usize {
        4 * self.out.len() + self.out.iter().map(Vec::len).sum::<usize>() / 2
    }

    fn priority(&self) -> Priority {
        Priority::Costly
    }

    fn propagate(&mut self, store: &mut Store) -> Propagated {
        let mut chosen: Vec<_> =
            self.out.iter().map(|arcs| arcs.iter().copied().find(|(_, arc)| store.holds(*arc))).collect();
        let nodes = chosen.len();
        let mut is_entered = vec![false; nodes];
        for (to, _) in chosen.iter().flatten() {
            is_entered[*to] = true;
        }
        let needed: Vec<usize> = (0..nodes).filter(|node| store.fails(self.skips[*node])).collect();
        let mut path = Vec::new();
        // For each node, the start of the last path that has passed it.
        let mut starts = vec![usize::MAX; nodes];
        // Paths are walked first, from the nodes that no chosen arc enters. The arcs that remain then lie on cycles.
        for start in (0..nodes).filter(|node| !is_entered[*node]).chain(0..nodes) {
            let mut end = start;
            path.clear();
            while let Some((next, arc)) = chosen[end].take() {
                path.push(arc);
                starts[end] = start;
                end = next;
            }
            if path.is_empty() {
                continue;
            }
            starts[end] = start;
            if end == start {
                let reason = store.because(path.iter().copied());
                return (0..nodes)
                    .filter(|node| starts[*node] != start)
                    .try_for_each(|node| store.set(self.skips[node], reason));
            }
            if let Some((_, closing)) = self.out[end].iter().find(|(to, _)| *to == start)
                && let Some(missing) = needed.iter().find(|node| starts[**node] != start)
            {
                store.infer(!*closing, path.iter().copied().chain([!self.skips[*missing]]))?;
            }
        }
        Ok(())
    }
}
