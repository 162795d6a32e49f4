//! Pictures of a puzzle that is not solved yet: what is open is left blank, and the variables of a step are pointed
//! out.

use super::marks::Spot;
use super::{Grid, Picture, layers};
use crate::base::diagnostic::Result;
use crate::base::source::Span;
use crate::base::text::Text;
use crate::model::{Model, VarId};
use crate::read::document::MARK_KEYS;
use crate::read::value::{Collection, Value};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Emphasis {
    /// The variable occurs in a constraint that the step uses.
    Near,
    Premise,
    Conclusion,
}

impl Emphasis {
    pub(super) fn colour(self) -> &'static str {
        match self {
            Emphasis::Near => "#edf1f7",
            Emphasis::Premise => "#b9dcfa",
            Emphasis::Conclusion => "#ffd36b",
        }
    }
}

fn has_gap(value: &Value) -> bool {
    value.as_collection().map_or(*value == Value::Undefined, |items| items.values().any(|item| has_gap(&item)))
}

fn map_leaves(value: &Value, map: &dyn Fn(&Value) -> Value) -> Value {
    let Some(items) = value.as_collection() else { return map(value) };
    Collection::keyed(items.keys.clone(), items.values().map(|item| map_leaves(&item, map)).collect()).into()
}

fn filled_with(value: &Value, blank: &Value) -> Value {
    map_leaves(value, &|leaf| if *leaf == Value::Undefined { blank.clone() } else { leaf.clone() })
}

/// Like `read`, for a partial assignment. Values that depend on an open variable are undefined, and are left out or
/// drawn blank.
pub fn read_partial(entries: &[(Text, Span, Value)]) -> Result<Picture> {
    let settled = |(name, span, value): &(Text, Span, Value)| {
        let items = value.as_collection()?;
        let is_mark = MARK_KEYS.contains(&&**name) && !["above", "below", "left", "right"].contains(&&**name);
        let is_list = is_mark || ["lines", "fences", "edges", "routes", "tasks"].contains(&&**name);
        let value = match &**name {
            _ if is_list => Value::list(items.values().filter(|item| !has_gap(item)).collect()),
            // Half-known borders would mislead. The layer stays, since it may be all that gives the grid its size.
            "regions" | "cages" if has_gap(value) => map_leaves(value, &|_| Value::Text("".into())),
            "given" => filled_with(value, &Value::Truth(false)),
            _ => filled_with(value, &Value::Text("".into())),
        };
        Some((name.clone(), *span, value))
    };
    layers::read(&entries.iter().filter_map(settled).collect::<Vec<_>>())
}

impl Picture {
    fn only_grid(&mut self) -> Option<&mut Grid> {
        let Picture::Grids(grids) = self else { return None };
        if let [grid] = &mut grids[..] { Some(grid) } else { None }
    }

    pub fn keep_only_what_is_given(&mut self) {
        for cell in self.only_grid().into_iter().flat_map(|grid| grid.cells.iter_mut().flatten()) {
            if cell.is_given == Some(false) {
                cell.text.clear();
            }
        }
    }

    /// Draws a ring round a cell, whose row and column count from 1.
    pub fn ring(&mut self, (row, column): (usize, usize)) {
        let cells = self.only_grid().and_then(|grid| grid.cells.get_mut(row.wrapping_sub(1)));
        if let Some(cell) = cells.and_then(|cells| cells.get_mut(column.wrapping_sub(1))) {
            cell.is_ringed = true;
        }
    }

    /// Highlights a variable. If it lies on a cell, `note` goes in the cell's corner. If it lies between cells,
    /// `is_ruled_out` draws a cross there, since a false value would otherwise show nothing.
    pub fn point_out(
        &mut self,
        model: &Model,
        variable: VarId,
        emphasis: Option<Emphasis>,
        note: &str,
        is_ruled_out: bool,
    ) {
        let Some(grid) = self.only_grid() else { return };
        let Some((row, column)) = grid.spot_of(model, variable) else { return };
        if row.fract() == 0.0 && column.fract() == 0.0 {
            let cell = &mut grid.cells[row as usize][column as usize];
            cell.emphasis = cell.emphasis.max(emphasis);
            if !note.is_empty() && cell.note.is_empty() {
                cell.note = note.into();
            }
        } else if let Some(emphasis) = emphasis.filter(|emphasis| *emphasis > Emphasis::Near) {
            grid.pins.push(((row, column), emphasis, is_ruled_out));
        }
    }
}

impl Grid {
    /// Where a variable lies on the grid. An array of the grid's size lies on its cells, and one with a row or column
    /// more or fewer lies between them.
    fn spot_of(&self, model: &Model, variable: VarId) -> Option<Spot> {
        let array = model.array_of(variable);
        let [(_, rows), (_, columns)] = *array.axes else { return None };
        let along = |place: usize, own: usize, cells: usize| {
            (own.abs_diff(cells) <= 1).then(|| place as f64 + (cells as f64 - own as f64) / 2.0)
        };
        let place = variable - array.variables.start;
        along(place / columns, rows, self.cells.len()).zip(along(place % columns, columns, self.cells[0].len()))
    }
}
