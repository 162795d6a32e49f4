//! The basis of the simplex method as sparse LU factors, with the product form for later changes of a column.
//!
//! Pivots are chosen to keep the factors sparse (Markowitz, 1957): singletons first, and otherwise the shortest column
//! and, among its entries that are large enough to be stable, the shortest row.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// A pivot is at least this share of the largest entry in its column, and at least `LEAST_PIVOT`.
const STABILITY: f64 = 0.1;
const LEAST_PIVOT: f64 = 1e-10;
/// A smaller entry is taken for 0, which keeps vectors sparse.
pub const NOISE: f64 = 1e-12;
const NOWHERE: usize = usize::MAX;

pub type Entry = (usize, f64);

/// One step of the elimination. `rest` is the rest of the pivot's row, which is a row of U.
struct Pivot {
    row: usize,
    column: usize,
    value: f64,
    rest: Range<usize>,
}

/// An elementary matrix, which differs from the identity in one column.
struct Eta {
    place: usize,
    pivot: f64,
    rest: Range<usize>,
}

#[derive(Default)]
pub struct Factors {
    pivots: Vec<Pivot>,
    lower: Vec<Eta>,
    updates: Vec<Eta>,
    /// The entries of all three, of which those from `first_update` on belong to the updates.
    entries: Vec<Entry>,
    first_update: usize,
    /// The part of the matrix that is not eliminated yet. `columns` may still list rows that have been.
    rows: Vec<Vec<Entry>>,
    columns: Vec<Vec<usize>>,
    scratch: Vec<f64>,
    pub work: usize,
}

impl Factors {
    /// Factorises a square matrix, given by its columns. `None` if it is singular.
    pub fn factorise<C: Iterator<Item = Entry>>(&mut self, columns: impl ExactSizeIterator<Item = C>) -> Option<()> {
        let size = columns.len();
        self.reset(size);
        for (column, entries) in columns.enumerate() {
            for (row, value) in entries {
                self.rows[row].push((column, value));
                self.columns[column].push(row);
                self.work += 8;
            }
        }
        let mut queue = Queue::new(&self.rows, &self.columns);
        let mut places = vec![NOWHERE; size];
        while self.pivots.len() < size {
            let column = queue.next_column(&self.rows)?;
            let in_column = self.take_column(column);
            let largest = in_column.iter().map(|(_, value)| value.abs()).fold(0.0, f64::max);
            let stable = in_column.iter().filter(|(_, value)| value.abs() >= LEAST_PIVOT.max(STABILITY * largest));
            let &(row, value) = stable.min_by_key(|(row, _)| self.rows[*row].len())?;
            let first = self.entries.len();
            self.entries.append(&mut self.rows[row]);
            let rest = first..self.entries.len();
            for (other, own) in in_column.into_iter().filter(|(other, _)| *other != row) {
                self.entries.push((other, own / value));
                self.subtract(other, own / value, rest.clone(), &mut places, &mut queue.counts);
                queue.single_rows.extend((self.rows[other].len() == 1).then_some(other));
            }
            if self.entries.len() > rest.end {
                self.lower.push(Eta { place: row, pivot: 1.0, rest: rest.end..self.entries.len() });
            }
            self.entries[rest.clone()].iter().for_each(|(other, _)| queue.shorten(*other));
            self.work += 30 + 10 * rest.len();
            self.pivots.push(Pivot { row, column, value, rest });
        }
        self.first_update = self.entries.len();
        Some(())
    }

    fn reset(&mut self, size: usize) {
        self.pivots.clear();
        self.lower.clear();
        self.updates.clear();
        self.entries.clear();
        self.rows.iter_mut().for_each(Vec::clear);
        self.columns.iter_mut().for_each(Vec::clear);
        self.rows.resize_with(size, Vec::new);
        self.columns.resize_with(size, Vec::new);
        self.scratch.resize(size, 0.0);
    }

    /// Removes a column's entries from the rows that are left, and gives them.
    fn take_column(&mut self, column: usize) -> smallvec::SmallVec<[Entry; 8]> {
        let taken = |row: &usize| {
            let entries = &mut self.rows[*row];
            self.work += entries.len() / 2;
            let place = entries.iter().position(|(own, _)| *own == column)?;
            Some((*row, entries.swap_remove(place).1))
        };
        self.columns[column].iter().filter_map(taken).collect()
    }

    /// Takes a multiple of the pivot's row from another. `places` is scratch, and is left at `NOWHERE`.
    fn subtract(
        &mut self,
        row: usize,
        times: f64,
        pivot_row: Range<usize>,
        places: &mut [usize],
        counts: &mut [usize],
    ) {
        if pivot_row.is_empty() {
            return;
        }
        let entries = &mut self.rows[row];
        self.work += 2 * (entries.len() + pivot_row.len());
        entries.iter().enumerate().for_each(|(place, (column, _))| places[*column] = place);
        for &(column, value) in &self.entries[pivot_row] {
            if let Some((_, own)) = entries.get_mut(places[column]) {
                *own -= times * value;
            } else {
                entries.push((column, -times * value));
                self.columns[column].push(row);
                counts[column] += 1;
            }
        }
        entries.iter().for_each(|(column, _)| places[*column] = NOWHERE);
    }

    /// Replaces the column at `place`. `solved` is what `solve` makes of the new column.
    pub fn update(&mut self, place: usize, solved: &[f64]) {
        let first = self.entries.len();
        self.entries.extend(nonzeros(solved).filter(|(other, _)| *other != place));
        self.updates.push(Eta { place, pivot: solved[place], rest: first..self.entries.len() });
    }

    /// Whether the updates have grown so many that factorising afresh is quicker, or safer.
    pub fn is_worn(&self) -> bool {
        const MOST_UPDATES: usize = 100;
        let fresh = self.first_update + self.pivots.len();
        self.updates.len() >= MOST_UPDATES || self.entries.len() - self.first_update > 5 * fresh + 500
    }

    /// FTRAN: turns `b`, by row, into the `x` with `B x = b`, by column.
    pub fn solve(&mut self, vector: &mut Vec<f64>) {
        let entries = &self.entries;
        let apply = |eta: &Eta, vector: &mut [f64]| {
            if vector[eta.place].abs() <= NOISE {
                return 1;
            }
            let own = vector[eta.place] / eta.pivot;
            vector[eta.place] = own;
            entries[eta.rest.clone()].iter().for_each(|(other, value)| vector[*other] -= value * own);
            1 + eta.rest.len()
        };
        self.work += self.lower.iter().map(|eta| apply(eta, vector)).sum::<usize>();
        for Pivot { row, column, value, rest } in self.pivots.iter().rev() {
            let left = vector[*row] - dot(&entries[rest.clone()], &self.scratch);
            self.scratch[*column] = if left == 0.0 { 0.0 } else { left / value };
        }
        std::mem::swap(vector, &mut self.scratch);
        self.work += self.updates.iter().map(|eta| apply(eta, vector)).sum::<usize>();
        self.work += 2 * self.pivots.len() + self.first_update;
    }

    /// BTRAN: turns `c`, by column, into the `y` with `y B = c`, by row.
    pub fn solve_transposed(&mut self, vector: &mut Vec<f64>) {
        let entries = &self.entries;
        let apply = |eta: &Eta, vector: &mut [f64]| {
            vector[eta.place] = (vector[eta.place] - dot(&entries[eta.rest.clone()], vector)) / eta.pivot;
        };
        self.updates.iter().rev().for_each(|eta| apply(eta, vector));
        for Pivot { row, column, value, rest } in &self.pivots {
            let own = if vector[*column].abs() <= NOISE { 0.0 } else { vector[*column] / value };
            self.scratch[*row] = own;
            if own != 0.0 {
                entries[rest.clone()].iter().for_each(|(other, value)| vector[*other] -= value * own);
            }
        }
        std::mem::swap(vector, &mut self.scratch);
        self.lower.iter().rev().for_each(|eta| apply(eta, vector));
        self.work += 2 * self.pivots.len() + entries.len();
    }
}

/// The columns that are left to eliminate, shortest first.
struct Queue {
    /// The length of each column, or `NOWHERE` once it is eliminated. An entry that disagrees with it is out of date.
    counts: Vec<usize>,
    single_columns: Vec<usize>,
    longer: BinaryHeap<Reverse<(usize, usize)>>,
    single_rows: Vec<usize>,
}

impl Queue {
    fn new(rows: &[Vec<Entry>], columns: &[Vec<usize>]) -> Queue {
        let counts = Vec::from_iter(columns.iter().map(Vec::len));
        let places = 0..counts.len();
        Queue {
            single_columns: places.clone().filter(|column| counts[*column] == 1).collect(),
            longer: places
                .clone()
                .filter(|it| counts[*it] != 1)
                .map(|column| Reverse((counts[column], column)))
                .collect(),
            single_rows: places.filter(|row| rows[*row].len() == 1).collect(),
            counts,
        }
    }

    fn shorten(&mut self, column: usize) {
        self.counts[column] -= 1;
        match self.counts[column] {
            1 => self.single_columns.push(column),
            count => self.longer.push(Reverse((count, column))),
        }
    }

    fn next_column(&mut self, rows: &[Vec<Entry>]) -> Option<usize> {
        loop {
            let column = if let Some(column) = self.single_columns.pop() {
                Some(column).filter(|column| self.counts[*column] == 1)
            } else if let Some(row) = self.single_rows.pop() {
                if let [(only, _)] = *rows[row] { Some(only) } else { None }
            } else {
                let Reverse((count, column)) = self.longer.pop()?;
                Some(column).filter(|column| self.counts[*column] == count)
            };
            if let Some(column) = column {
                self.counts[column] = NOWHERE;
                return Some(column);
            }
        }
    }
}

pub fn dot(entries: &[Entry], vector: &[f64]) -> f64 {
    entries.iter().map(|(place, value)| value * vector[*place]).sum()
}

pub fn nonzeros(vector: &[f64]) -> impl Iterator<Item = Entry> {
    vector.iter().copied().enumerate().filter(|(_, entry)| entry.abs() > NOISE)
}
