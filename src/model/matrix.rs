//! A table of constants under two keys, such as the distances between towns. It is stored once, however many terms
//! look into it.

use rustc_hash::FxBuildHasher;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::{Range, RangeInclusive};

#[derive(Debug, PartialEq, Eq)]
pub struct Matrix {
    /// The hash of the rest, so that hashing a term does not read the whole table.
    digest: u64,
    /// The keys of the rows and of the columns, each rising.
    pub keys: [Vec<i64>; 2],
    /// Row after row.
    pub cells: Vec<i64>,
    pub least: i64,
    pub most: i64,
}

impl Matrix {
    /// `None` if there is no cell.
    pub fn new(keys: [Vec<i64>; 2], cells: Vec<i64>) -> Option<Matrix> {
        let (least, most) = (*cells.iter().min()?, *cells.iter().max()?);
        Some(Matrix { digest: FxBuildHasher.hash_one((&keys, &cells)), keys, cells, least, most })
    }

    pub fn get(&self, row: i128, column: i128) -> Option<i64> {
        let place = |keys: &[i64], key: i128| keys.binary_search(&key.try_into().ok()?).ok();
        Some(self.row(place(&self.keys[0], row)?)[place(&self.keys[1], column)?])
    }

    pub fn row(&self, place: usize) -> &[i64] {
        let width = self.keys[1].len();
        &self.cells[place * width..][..width]
    }

    /// The places along an axis whose keys lie in a range.
    pub fn places(&self, axis: usize, range: RangeInclusive<i128>) -> Range<usize> {
        let below = |end: i128| self.keys[axis].partition_point(|key| i128::from(*key) < end);
        below(*range.start())..below(range.end() + 1).max(below(*range.start()))
    }

    /// The least and the greatest cell in some rows and columns, if there is any.
    pub fn span(&self, [rows, columns]: [Range<usize>; 2]) -> Option<(i64, i64)> {
        if rows.len() * columns.len() == self.cells.len() {
            return Some((self.least, self.most));
        }
        let cells = rows.flat_map(|row| &self.row(row)[columns.clone()]);
        cells.map(|cell| (*cell, *cell)).reduce(|(least, most), (cell, _)| (least.min(cell), most.max(cell)))
    }
}

impl Hash for Matrix {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.digest.hash(state);
    }
}
