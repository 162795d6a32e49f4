//! `result == matrix[row, column]`, for a matrix too large to spell out in clauses. It does nothing until one key is
//! fixed. Then it trims the other key to the first and last cell that the result allows.

use crate::model::Matrix;
use crate::search::engine::{Fact, Int, Propagated, Propagator, Store, Trigger};
use std::sync::Arc;

pub struct Lookup {
    pub result: Int,
    pub keys: [Int; 2],
    pub matrix: Arc<Matrix>,
}

impl Lookup {
    /// The cell at `along` on the line where the key of `axis` is `fixed`. Where a key is missing, the term is
    /// undefined, and the result takes the least cell so that it still has one value.
    fn cell(&self, axis: usize, fixed: i64, along: i64) -> i64 {
        let (row, column) = if axis == 0 { (fixed, along) } else { (along, fixed) };
        self.matrix.get(row.into(), column.into()).unwrap_or(self.matrix.least)
    }

    fn propagate_line(&self, store: &mut Store, axis: usize, fixed: i64) -> Propagated {
        let (own, other) = (self.keys[axis], self.keys[1 - axis]);
        let (low, high) = (store.low(other), store.high(other));
        if high - low > 2 * self.matrix.keys[1 - axis].len() as i64 {
            return Ok(());
        }
        let on_line = [store.bounds(own), store.bounds(other)].concat();
        let allowed = store.low(self.result)..=store.high(self.result);
        let cells = (low..=high).map(|along| (along, self.cell(axis, fixed, along)));
        let mut fitting = cells.filter(|(_, cell)| allowed.contains(cell));
        let because = [&on_line[..], &store.bounds(self.result)].concat();
        let Some(first) = fitting.next() else { return store.infer(Fact::FALSE, because) };
        if low == high {
            store.infer(self.result.at_least(first.1), on_line.iter().copied())?;
            return store.infer(self.result.at_most(first.1), on_line);
        }
        let last = fitting.next_back().unwrap_or(first);
        store.infer(other.at_least(first.0), because.iter().copied())?;
        store.infer(other.at_most(last.0), because)
    }
}

impl Propagator for Lookup {
    fn triggers(&self) -> Vec<Trigger> {
        self.keys.into_iter().chain([self.result]).flat_map(Trigger::bounds).collect()
    }

    fn cost(&self) -> usize {
        30
    }

    fn propagate(&mut self, store: &mut Store) -> Propagated {
        match self.keys.map(|key| store.fixed(key)) {
            [Some(row), _] => self.propagate_line(store, 0, row),
            [_, Some(column)] => self.propagate_line(store, 1, column),
            _ => Ok(()),
        }
    }
}
