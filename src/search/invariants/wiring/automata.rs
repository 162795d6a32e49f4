//! An automaton as a chain of nodes, one for each cell, so that a change is followed only until the states agree again.
//!
//! Where a cell's symbol would make acceptance impossible, the chain counts a mismatch and goes on as if the cell had a
//! symbol that does not. So there is no mismatch exactly when the row is accepted, and changing that many cells would
//! mend it.

use super::Wirer;
use super::nodes::WIDEST_CHOICE;
use crate::model::Regular;
use crate::search::invariants::signal::Signal;

impl Wirer<'_> {
    /// The number of mismatches. Without `accepts`, the row is to be rejected. `None` if the automaton is too large.
    pub fn mismatches(&mut self, regular: &Regular, accepts: bool) -> Option<Signal> {
        let next = &regular.automaton.next;
        let symbols = regular.codes.len() as i64 + 1;
        (next.len() as i64 * symbols <= WIDEST_CHOICE).then_some(())?;
        // For each number of cells that are left, the states from which they can lead to the wanted outcome.
        let mut is_live = vec![Vec::from_iter(regular.automaton.accepts.iter().map(|own| *own == accepts))];
        for left in 0..regular.cells.len() {
            is_live.push(next.iter().map(|onward| onward.iter().any(|state| is_live[left][*state])).collect());
        }
        if !is_live.pop()?[0] {
            return Some(Signal::constant(1));
        }
        let mut state = Signal::constant(0);
        let mut mismatches = Vec::new();
        for (cell, is_live) in regular.cells.iter().zip(is_live.iter().rev()) {
            let (cell, codes) = (self.signal(*cell)?, regular.codes.clone());
            let symbol = move |value| codes.iter().position(|code| *code == value).unwrap_or(codes.len()) as i64;
            let symbol = self.applied(cell, (0, symbols - 1), symbol)?;
            let step = self.sum(&[(symbols.into(), state), (1, symbol)], 0)?;
            let onward = |step: i64| &next[(step / symbols) as usize];
            let reached = |step: i64| Some(onward(step)[(step % symbols) as usize]).filter(|state| is_live[*state]);
            let mended = |step: i64| reached(step).or(onward(step).iter().copied().find(|state| is_live[*state]));
            mismatches.push((1, self.stepped(step, |step| reached(step).is_none().into())?));
            state = self.stepped(step, |step| mended(step).unwrap_or(0) as i64)?;
        }
        self.sum(&mismatches, 0)
    }

    /// Like `mapped`, but it takes a wider node, since the tables of a chain are shared among its cells.
    fn stepped(&mut self, step: Signal, function: impl Fn(i64) -> i64) -> Option<Signal> {
        self.mapped(step, &function).or_else(|| {
            let (low, high) = self.graph.reach[step.node as usize];
            (high - low < WIDEST_CHOICE && low.unsigned_abs() < 1 << 30).then_some(())?;
            let entries = (low..=high).map(|value| function(step.at(value, &self.graph.maps))).collect();
            self.tabulated(step.node, entries)
        })
    }
}
