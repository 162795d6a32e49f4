//! The regions of a grid: the cells of one value that hang together by their sides.

use super::{Interval, TermId};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub cells: Vec<TermId>,
    /// For each cell, those that share a side with it.
    pub beside: Vec<Vec<usize>>,
}

/// The total of some amounts, one for each cell, over the region of one cell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RegionSum {
    pub board: Arc<Board>,
    pub amounts: Arc<[TermId]>,
    pub cell: usize,
}

impl RegionSum {
    pub fn operands(&self) -> impl Iterator<Item = TermId> {
        self.board.cells.iter().chain(&*self.amounts).copied()
    }

    pub fn is_size(&self) -> bool {
        self.amounts.iter().all(|amount| *amount == TermId::TRUE)
    }

    /// Flood fill: the cells that `self.cell` reaches through neighbours that `may_join`, itself first.
    fn flood(&self, may_join: impl Fn(TermId) -> bool) -> Vec<usize> {
        let mut is_seen = vec![false; self.board.cells.len()];
        is_seen[self.cell] = true;
        let mut found = vec![self.cell];
        let mut next = 0;
        while let Some(&cell) = found.get(next) {
            next += 1;
            for &other in &self.board.beside[cell] {
                if !std::mem::replace(&mut is_seen[other], true) && may_join(self.board.cells[other]) {
                    found.push(other);
                }
            }
        }
        found
    }

    /// The region's total, given the value of each operand. Every operand must be defined.
    pub fn total(&self, value: &dyn Fn(TermId) -> i128) -> i128 {
        let own = value(self.board.cells[self.cell]);
        self.flood(|cell| value(cell) == own).into_iter().map(|cell| value(self.amounts[cell])).sum()
    }

    /// The least and the greatest total, or `None` if they overflow. No operand's interval may be empty.
    pub fn bounds(&self, get: &dyn Fn(TermId) -> Interval) -> Option<(i128, i128)> {
        let own = get(self.board.cells[self.cell]);
        let mut is_sure = vec![false; self.amounts.len()];
        for cell in self.flood(|cell| get(cell).low == own.high && get(cell).high == own.low) {
            is_sure[cell] = true;
        }
        let possible = self.flood(|cell| get(cell).low <= own.high && own.low <= get(cell).high);
        possible.into_iter().try_fold((0i128, 0i128), |(low, high), cell| {
            let amount = get(self.amounts[cell]);
            let (least, most) =
                if is_sure[cell] { (amount.low, amount.high) } else { (amount.low.min(0), amount.high.max(0)) };
            low.checked_add(least).zip(high.checked_add(most))
        })
    }
}
