//! Subtour elimination for `circuit` (Caseau and Laburthe, 1997): a path of chosen arcs must not be closed while it
//! misses a node that cannot be skipped. Other constraints ensure that each node has one arc out and one in, or is
//! skipped.

use crate::search::engine::{Fact, Priority, Propagated, Propagator, Store, Trigger};

/// For each node, its possible successors, each with the fact that the arc is chosen.
pub type Arcs = Vec<Vec<(usize, Fact)>>;

/// The notice that some node can no longer be skipped. Any other notice is an index into `Circuit::arcs`.
const NEEDED: u32 = u32::MAX;

pub struct Circuit {
    /// Each arc's ends and its fact, sorted by the ends.
    arcs: Vec<(usize, usize, Fact)>,
    /// The fact that each node is left out.
    skips: Vec<Fact>,
    /// For each node, the neighbour at the other end of the arc that was last chosen out of it, and into it, with that
    /// arc's fact. An entry counts only while its fact holds, so backtracking has nothing to undo.
    next: Vec<(usize, Fact)>,
    previous: Vec<(usize, Fact)>,
    /// For each node, the number of the last walk that passed it.
    passed: Vec<u64>,
    walks: u64,
    /// Without notices, which a guarded propagator cannot have, each run reads every arc.
    takes_notices: bool,
    has_run: bool,
}

impl Circuit {
    pub fn new(out: &Arcs, skips: Vec<Fact>, takes_notices: bool) -> Self {
        let arcs = out.iter().enumerate().flat_map(|(from, arcs)| arcs.iter().map(move |(to, arc)| (from, *to, *arc)));
        let mut arcs = Vec::from_iter(arcs);
        arcs.sort_unstable();
        let unlinked = vec![(0, Fact::FALSE); out.len()];
        let passed = vec![0; out.len()];
        Circuit {
            arcs,
            skips,
            next: unlinked.clone(),
            previous: unlinked,
            passed,
            walks: 0,
            takes_notices,
            has_run: false,
        }
    }

    /// Records a chosen arc. A second arc at a node is not recorded there: another constraint is about to fail on it.
    fn link(&mut self, arc: usize, store: &Store) {
        let (from, to, fact) = self.arcs[arc];
        for (entry, other) in [(&mut self.next[from], to), (&mut self.previous[to], from)] {
            if store.holds(fact) && !store.holds(entry.1) {
                *entry = (other, fact);
            }
        }
    }

    /// Propagates the path or the cycle that a node lies on.
    fn walk(&mut self, node: usize, store: &mut Store) -> Propagated {
        self.walks += 1;
        let mut path = Vec::new();
        let [mut end, mut start] = [node; 2];
        self.passed[node] = self.walks;
        let mut is_cycle = false;
        for (links, at) in [(&self.next, &mut end), (&self.previous, &mut start)] {
            while !is_cycle && store.holds(links[*at].1) {
                path.push(links[*at].1);
                *at = links[*at].0;
                is_cycle = std::mem::replace(&mut self.passed[*at], self.walks) == self.walks;
            }
        }
        store.extra_work += path.len();
        let mut missed = self.skips.iter().zip(&self.passed).filter(|(_, walk)| **walk != self.walks).map(|it| *it.0);
        if is_cycle {
            let reason = store.because(path);
            return missed.try_for_each(|skip| store.set(skip, reason));
        }
        if let Ok(closing) = self.arcs.binary_search_by_key(&(end, start), |(from, to, _)| (*from, *to))
            && let Some(needed) = missed.find(|skip| store.fails(*skip))
        {
            store.infer(!self.arcs[closing].2, path.into_iter().chain([!needed]))?;
        }
        Ok(())
    }
}

impl Propagator for Circuit {
    fn triggers(&self) -> Vec<Trigger> {
        let chosen = self.arcs.iter().map(|(.., arc)| *arc).zip(0..);
        let news = chosen.chain(self.skips.iter().map(|skip| (!*skip, NEEDED)));
        let trigger = |(fact, tag): (Fact, u32)| match self.takes_notices {
            true => Trigger::Notice(fact.as_int(), tag),
            false => Trigger::holds(fact),
        };
        news.map(trigger).collect()
    }

    fn cost(&self) -> usize {
        if self.takes_notices { 16 } else { self.arcs.len() }
    }

    fn priority(&self) -> Priority {
        Priority::Costly
    }

    fn propagate(&mut self, store: &mut Store) -> Propagated {
        let reads_all = !std::mem::replace(&mut self.has_run, true) || !self.takes_notices;
        let notices = std::mem::take(&mut store.notices);
        let chosen = Vec::from_iter(notices.iter().filter(|tag| **tag != NEEDED).map(|arc| *arc as usize));
        if reads_all {
            (0..self.arcs.len()).for_each(|arc| self.link(arc, store));
        }
        chosen.iter().for_each(|arc| self.link(*arc, store));
        let nodes = match reads_all || notices.contains(&NEEDED) {
            true => Vec::from_iter((0..self.skips.len()).filter(|node| store.holds(self.next[*node].1))),
            false => chosen.iter().map(|arc| self.arcs[*arc].0).collect(),
        };
        store.notices = notices;
        let earlier_walks = self.walks;
        for node in nodes {
            if self.passed[node] <= earlier_walks {
                self.walk(node, store)?;
            }
        }
        Ok(())
    }
}
