//! Constraints of the form `guard -> a + gap <= b`, which most of a schedule consists of. The engine propagates them
//! as it passes each event on, with no queue and no call of a propagator.
//!
//! Edges that form a cycle of positive length cannot all hold, but propagation alone finds that out only by raising the
//! bounds round and round until they cross. So a long propagation stops now and then to look for such a cycle.

use super::Engine;
use super::edge::Edge;
use super::fact::{Fact, Int, View};
use super::readers::readers_of;
use super::store::{NONE, Propagated, Reason, Store};

/// No view or gap is further from zero, so that sums of a few of them fit in 64 bits.
const LARGEST: i64 = 1 << 60;
/// Each rise of a view reads all its edges. Beyond this many, a propagator that can sleep is cheaper.
const MOST_EDGES: usize = 400;

#[derive(Default)]
pub struct Differences {
    pub edges: Vec<Edge>,
    /// For each view, the edge that last raised it. Backtracking does not restore this.
    raised_by: Vec<u32>,
    /// The rises since `Store::descents` was `node`.
    rises: usize,
    node: u64,
    /// `Tuning::rises_before_a_cycle_check`.
    pub first_check: usize,
}

impl Differences {
    #[inline]
    pub fn propagate(&mut self, edges: &[Edge], store: &mut Store) -> Propagated {
        for edge in edges {
            let least = Fact { view: edge.head, bound: store.lower[edge.tail.index()] + edge.gap };
            if store.holds(least) {
                continue;
            }
            if store.holds(edge.guard) {
                store.tighten(least, Reason::Edge(edge.id))?;
                self.note_rise(edge, store)?;
            } else if store.fails(least) {
                store.set(!edge.guard, Reason::RefutedEdge(edge.id))?;
            }
        }
        Ok(())
    }

    fn note_rise(&mut self, edge: &Edge, store: &mut Store) -> Propagated {
        self.raised_by[edge.head.index()] = edge.id;
        self.rises =
            if std::mem::replace(&mut self.node, store.descents) == store.descents { self.rises + 1 } else { 1 };
        if self.rises < self.first_check || !self.rises.is_power_of_two() {
            return Ok(());
        }
        match self.positive_cycle(edge.head, store) {
            Some(cycle) => store.infer(Fact::FALSE, cycle.iter().map(|edge| edge.guard)),
            None => Ok(()),
        }
    }

    /// Follows the edges in force that last raised each view, backwards from `view`. If that leads into a cycle, then
    /// after enough steps it is on the cycle.
    #[cold]
    fn positive_cycle(&self, view: View, store: &Store) -> Option<Vec<Edge>> {
        let into =
            |view: View| self.edges.get(self.raised_by[view.index()] as usize).filter(|it| store.holds(it.guard));
        let mut path = std::iter::successors(into(view), |edge| into(edge.tail)).take(self.rises).skip(self.rises / 2);
        let mut cycle = vec![*path.next()?];
        while cycle[cycle.len() - 1].tail != cycle[0].head {
            cycle.push(*path.next()?);
        }
        (cycle.iter().map(|edge| i128::from(edge.gap)).sum::<i128>() > 0).then_some(cycle)
    }
}

impl Engine {
    /// Posts `guard -> a + b <= bound`, for two different variables. `None`, with nothing posted, if the constraint
    /// needs a propagator.
    pub fn add_difference(&mut self, guard: Fact, [a, b]: [Int; 2], bound: i128) -> Option<()> {
        let gap = i64::try_from(i128::from(a.offset) + i128::from(b.offset) - bound).ok()?;
        let bounds = [a.view, -a.view, b.view, -b.view].map(|view| self.store.root[view.index()]);
        let edge_count = |view: View| {
            self.propagators.readers.get(self.store.slots[view.index()].readers as usize).map_or(0, |it| it.edges.len())
        };
        let has_room = [a.view, b.view, guard.view].iter().all(|view| edge_count(*view) < MOST_EDGES);
        (has_room && bounds.iter().chain([&gap]).all(|it| (-LARGEST..LARGEST).contains(it))).then_some(())?;

        self.reopen();
        let differences = &mut self.propagators.differences;
        differences.raised_by.resize(self.store.slots.len(), NONE);
        let id = differences.edges.len() as u32;
        let edges = [(a, b, id), (b, a, id + 1)].map(|(tail, head, id)| Edge {
            tail: tail.view,
            head: -head.view,
            gap,
            guard,
            id,
        });
        differences.edges.extend(edges);
        for edge in edges {
            let views = [edge.tail].into_iter().chain((!self.store.holds(guard)).then_some(guard.view));
            views.for_each(|view| readers_of(view, &mut self.propagators.readers, &mut self.store).edges.push(edge));
        }
        for variable in [a.variable(), b.variable(), guard.view.variable()] {
            self.brancher.add_degree(self.store.owner(variable), 1.0);
        }
        self.contradicted |= differences.propagate(&edges, &mut self.store).is_err();
        Some(())
    }
}
