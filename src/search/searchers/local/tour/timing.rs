//! The earliest times under a tour's precedences: longest paths, found in topological order.

use super::cycle::Cycle;
use crate::search::analyse::Precedence;

const NONE: u32 = u32::MAX;

#[derive(Default)]
pub struct Clock {
    /// By place in `Timing::variables`. Each is within its domain.
    pub times: Vec<i64>,
    /// The precedences in force, in a linked list for each earlier time, and how many of them each time waits for.
    links: Vec<(Precedence, u32)>,
    firsts: Vec<u32>,
    waits: Vec<u32>,
    ready: Vec<u32>,
}

impl Clock {
    /// Works the times out. Gives the violation: by how much times would pass their domains, plus the number that wait
    /// for each other in a circle.
    pub fn set(&mut self, cycle: &mut Cycle) -> usize {
        let (timing, domains) = (&cycle.shape.timing, &cycle.shape.rest.domains);
        let count = timing.variables.len();
        self.times.clear();
        self.times.extend(timing.variables.iter().map(|variable| domains[*variable].min()).chain([0]));
        self.links.clear();
        for (own, blank) in [(&mut self.firsts, NONE), (&mut self.waits, 0)] {
            own.clear();
            own.resize(count + 1, blank);
        }
        let arcs = cycle.next.iter().enumerate().map(|(from, to)| from * cycle.shape.nodes + *to as usize);
        for precedence in arcs.flat_map(|arc| &timing.by_arc[arc]).chain(&timing.fixed) {
            let first = std::mem::replace(&mut self.firsts[precedence.earlier as usize], self.links.len() as u32);
            self.links.push((*precedence, first));
            self.waits[precedence.later as usize] += 1;
        }
        self.ready.extend((0..=count as u32).filter(|place| self.waits[*place as usize] == 0));
        let mut violation = count + 1;
        while let Some(place) = self.ready.pop() {
            violation -= 1;
            let mut link = self.firsts[place as usize];
            while let Some(&(Precedence { later, lag, .. }, next)) = self.links.get(link as usize) {
                self.times[later as usize] = self.times[later as usize].max(self.times[place as usize] + lag);
                self.waits[later as usize] -= 1;
                self.ready.extend((self.waits[later as usize] == 0).then_some(later));
                link = next;
            }
        }
        for (time, variable) in self.times.iter_mut().zip(&timing.variables) {
            let latest = domains[*variable].max();
            violation = violation.saturating_add((*time - latest).max(0).try_into().unwrap_or(usize::MAX));
            *time = latest.min(*time);
        }
        cycle.work += 2 * (self.links.len() + count);
        violation
    }
}
