//! Strong connectivity for `circuit`: every node on the circuit must reach every other, by the arcs that are still
//! possible.

use super::circuit::Arcs;
use crate::search::engine::{Fact, Propagated, Propagator, Store, Trigger};

pub struct Reach {
    out: Arcs,
    into: Arcs,
    skips: Vec<Fact>,
}

impl Reach {
    pub fn new(out: Arcs, skips: Vec<Fact>) -> Self {
        let mut into = vec![Vec::new(); out.len()];
        for (from, arcs) in out.iter().enumerate() {
            for &(to, fact) in arcs {
                into[to].push((from, fact));
            }
        }
        Reach { out, into, skips }
    }
}

/// Picks a node that must be on the circuit, and forces every node that it cannot reach to be skipped. The reason is
/// that the arcs out of the reachable set are all false.
fn require_reach(arcs: &Arcs, skips: &[Fact], store: &mut Store) -> Propagated {
    let Some(root) = skips.iter().position(|skip| store.fails(*skip)) else { return Ok(()) };
    let mut is_reached = vec![false; arcs.len()];
    let mut todo = vec![root];
    is_reached[root] = true;
    while let Some(node) = todo.pop() {
        for &(next, arc) in &arcs[node] {
            if !is_reached[next] && !store.fails(arc) {
                is_reached[next] = true;
                todo.push(next);
            }
        }
    }
    let cut_off: Vec<Fact> = (0..arcs.len())
        .filter(|node| !is_reached[*node] && !store.holds(skips[*node]))
        .map(|node| skips[node])
        .collect();
    if cut_off.is_empty() {
        return Ok(());
    }
    let leaving = arcs.iter().zip(&is_reached).filter(|(_, reached)| **reached).flat_map(|(arcs, _)| arcs);
    let reason = store.because(leaving.filter(|(to, _)| !is_reached[*to]).map(|(_, arc)| !*arc).chain([!skips[root]]));
    cut_off.into_iter().try_for_each(|skip| store.set(skip, reason))
}

impl Propagator for Reach {
    fn triggers(&self) -> Vec<Trigger> {
        self.out.iter().flatten().map(|(_, arc)| Trigger::holds(!*arc)).collect()
    }

    fn cost(&self) -> usize {
        2 * self.out.iter().map(Vec::len).sum::<usize>()
    }

    fn propagate(&mut self, store: &mut Store) -> Propagated {
        require_reach(&self.out, &self.skips, store)?;
        require_reach(&self.into, &self.skips, store)
    }
}
