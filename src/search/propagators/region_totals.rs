//! Region totals on a grid. The sides that join neighbouring cells divide the grid into regions, and each cell's total
//! is the weight of its region. Other constraints ensure that joined cells have equal totals. The propagator relies on
//! any two neighbours in one region being joined directly, by their common side.

use super::Link;
use crate::search::engine::{Fact, Int, Priority, Propagated, Propagator, Store, Trigger};

const UNSEEN: usize = usize::MAX;

pub struct RegionTotals {
    links: Vec<Vec<Link>>,
    /// The weight of each cell, which is never negative.
    weights: Vec<i64>,
    totals: Vec<Int>,
    /// Each possible total, with the fact for each cell that it has that total. Empty unless neighbours are joined
    /// exactly when their totals are equal.
    takers: Vec<(i64, Vec<Fact>)>,
    parts: Parts,
}

/// The connected components of the cells, as flood fills find them.
#[derive(Default)]
struct Parts {
    /// Group by group, each cell with the side by which it was reached.
    order: Vec<(usize, Fact)>,
    groups: Vec<Group>,
    group_of: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Group {
    start: usize,
    end: usize,
    weight: i64,
}

impl Parts {
    fn find(
        &mut self,
        links: &[Vec<Link>],
        weights: &[i64],
        may_start: impl Fn(usize) -> bool,
        may_pass: impl Fn(&Link) -> bool,
    ) {
        self.order.clear();
        self.groups.clear();
        self.group_of.clear();
        self.group_of.resize(links.len(), UNSEEN);
        for first in 0..links.len() {
            if self.group_of[first] != UNSEEN || !may_start(first) {
                continue;
            }
            let mut group = Group { start: self.order.len(), end: self.order.len(), weight: 0 };
            self.group_of[first] = self.groups.len();
            self.order.push((first, Fact::TRUE));
            while let Some(&(cell, _)) = self.order.get(group.end) {
                group.end += 1;
                group.weight += weights[cell];
                for link in &links[cell] {
                    if self.group_of[link.to] == UNSEEN && may_pass(link) {
                        self.group_of[link.to] = self.groups.len();
                        self.order.push((link.to, link.present));
                    }
                }
            }
            self.groups.push(group);
        }
    }

    fn cells(&self, group: Group) -> impl Iterator<Item = usize> + Clone {
        self.order[group.start..group.end].iter().map(|(cell, _)| *cell)
    }

    /// The sides of a spanning tree of the group.
    fn tree(&self, group: Group) -> impl Iterator<Item = Fact> {
        self.order[group.start + 1..group.end].iter().map(|(_, side)| *side)
    }

    fn border<'l>(&self, links: &'l [Vec<Link>], group: Group) -> impl Iterator<Item = &'l Link> + Clone {
        let own = self.group_of[self.order[group.start].0];
        self.cells(group).flat_map(|cell| &links[cell]).filter(move |link| self.group_of[link.to] != own)
    }
}

impl RegionTotals {
    pub fn new(links: Vec<Vec<Link>>, weights: Vec<i64>, totals: Vec<Int>, takers: Vec<(i64, Vec<Fact>)>) -> Self {
        RegionTotals { links, weights, totals, takers, parts: Parts::default() }
    }

    /// Propagates from the groups of cells that are joined already. A group's weight is a lower bound on its total. It
    /// cannot join a neighbour that would make it too heavy. If it is too light and has only one cell to grow into, it
    /// must join that cell. If it has none, its weight is its total.
    fn grow(&mut self, store: &mut Store) -> Propagated {
        self.parts.find(&self.links, &self.weights, |_| true, |link| store.holds(link.present));
        let parts = &self.parts;
        for &group in &parts.groups {
            let total = self.totals[parts.order[group.start].0];
            store.infer(total.at_least(group.weight), parts.tree(group))?;
            let border = parts.border(&self.links, group);
            for link in border.clone() {
                let other = parts.groups[parts.group_of[link.to]];
                let together = group.weight + other.weight;
                if together > store.high(total) {
                    store.infer(
                        !link.present,
                        parts.tree(group).chain(parts.tree(other)).chain([total.at_most(together - 1)]),
                    )?;
                }
            }
            let mut exits = border.clone().filter(|link| !store.fails(link.present));
            match exits.next() {
                None => store.infer(total.at_most(group.weight), border.map(|link| !link.present))?,
                Some(exit) if store.low(total) > group.weight && exits.all(|link| link.to == exit.to) => {
                    let closed = border.filter(|link| link.to != exit.to).map(|link| !link.present);
                    store.infer(
                        exit.present,
                        closed.chain(parts.tree(group)).chain([total.at_least(group.weight + 1)]),
                    )?;
                }
                Some(_) => {}
            }
        }
        Ok(())
    }

    /// Bounds each cell's total from above, by the weight of all the cells that it may still be joined to.
    fn enclose(&mut self, store: &mut Store) -> Propagated {
        self.parts.find(&self.links, &self.weights, |_| true, |link| !store.fails(link.present));
        for &group in &self.parts.groups {
            let limits = self.parts.cells(group).map(|cell| self.totals[cell].at_most(group.weight));
            if limits.clone().any(|limit| !store.holds(limit)) {
                let reason = store.because(self.parts.border(&self.links, group).map(|link| !link.present));
                limits.into_iter().try_for_each(|limit| store.set(limit, reason))?;
            }
        }
        Ok(())
    }

    /// For each total, finds the components of the cells that may have it. No cell of a component that is too light can
    /// have that total. In a component of exactly that weight, if one cell has it, so must every cell of positive
    /// weight.
    fn enclose_each_total(&mut self, store: &mut Store) -> Propagated {
        for (total, takes) in &self.takers {
            self.parts.find(
                &self.links,
                &self.weights,
                |cell| !store.fails(takes[cell]),
                |link| !store.fails(takes[link.to]),
            );
            for &group in self.parts.groups.iter().filter(|group| group.weight <= *total) {
                let cells = self.parts.cells(group);
                let border = self.parts.border(&self.links, group).map(|link| !takes[link.to]);
                if group.weight < *total {
                    let reason = store.because(border);
                    cells.into_iter().try_for_each(|cell| store.set(!takes[cell], reason))?;
                } else if let Some(seed) = cells.clone().find(|cell| store.holds(takes[*cell]))
                    && cells.clone().any(|cell| !store.holds(takes[cell]))
                {
                    let reason = store.because(border.chain([takes[seed]]));
                    cells.filter(|cell| self.weights[*cell] > 0).try_for_each(|cell| store.set(takes[cell], reason))?;
                }
            }
        }
        Ok(())
    }
}

impl Propagator for RegionTotals {
    fn triggers(&self) -> Vec<Trigger> {
        let values = self.takers.iter().flat_map(|(_, takes)| takes).map(|takes| Trigger::holds(!*takes));
        let totals = self.totals.iter().flat_map(|total| Trigger::bounds(*total));
        Link::each_edge(&self.links).flat_map(Trigger::decided).chain(values).chain(totals).collect()
    }

    fn cost(&self) -> usize {
        self.links.len() * (20 + 4 * self.takers.len())
    }

    fn priority(&self) -> Priority {
        Priority::Costly
    }

    fn propagate(&mut self, store: &mut Store) -> Propagated {
        self.grow(store)?;
        if self.takers.is_empty() { self.enclose(store) } else { self.enclose_each_total(store) }
    }
}
