//! Where a choice stands in its array. Moves follow the axes, because the rules mostly do: a row of a rota is one
//! person, and a column one day.

use crate::model::{Array, VarId};
use smallvec::SmallVec;

#[derive(Clone, Copy)]
pub struct Axis {
    /// The difference in id between neighbours along the axis.
    pub stride: usize,
    pub length: usize,
}

pub struct Axes {
    pub first: VarId,
    /// Empty for a single variable, and where the choices lie in no pattern.
    pub all: SmallVec<[Axis; 3]>,
    /// The offsets in id to the same keys in the other arrays that have these axes, such as a lecture's room beside
    /// its time.
    pub siblings: Vec<isize>,
    /// A value that most of the array has, such as an empty cell's. Moves seldom start from one.
    pub background: Option<i64>,
}

impl Axes {
    /// `row` holds the truths of a choice in this array, if it has such choices. Their own axis is left out.
    pub fn of(array: &Array, arrays: &[Array], row: Option<&[VarId]>) -> Axes {
        let mut all = SmallVec::<[Axis; 3]>::new();
        let mut stride = 1;
        for (_, length) in array.axes.iter().rev() {
            all.insert(0, Axis { stride, length: *length });
            stride *= length;
        }
        if let Some(row) = row {
            let (step, span) = (row[1] - row[0], row[row.len() - 1] - row[0]);
            all.retain(|axis| axis.stride < step || axis.stride > span);
        }
        all.retain(|axis| axis.length > 1);
        let first = array.variables.start;
        let lengths = |array: &Array| Vec::from_iter(array.axes.iter().map(|(_, length)| *length));
        let is_sibling = |other: &&Array| other.variables.start != first && lengths(other) == lengths(array);
        let siblings =
            arrays.iter().take_while(|_| !all.is_empty() && !array.name.is_empty()).filter(is_sibling).take(3);
        let siblings = siblings.map(|other| other.variables.start as isize - first as isize).collect();
        Axes { first, all, siblings, background: None }
    }

    pub fn place(&self, choice: VarId, axis: Axis) -> usize {
        (choice - self.first) / axis.stride % axis.length
    }

    /// The choice at another place along an axis.
    pub fn at(&self, choice: VarId, axis: Axis, place: usize) -> VarId {
        choice - self.place(choice, axis) * axis.stride + place * axis.stride
    }
}
