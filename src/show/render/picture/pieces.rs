//! A grid taken apart into what stands where, so that two pictures can be compared.

use super::marks::{Mark, Spot};
use super::{Emphasis, Grid, Picture, Segment, Shade};
use crate::model::FastSet;
use crate::show::render::drawing::colour;
use serde::Serialize;

/// A row and a column for each of two ends, in halves of a cell from the grid's corner, so the middle of the first cell
/// is (1, 1). The ends of a cell are the same.
pub type Place = [[i64; 2]; 2];

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Look {
    Text(String),
    /// A colour, or `None` for dark.
    Shade(Option<String>),
    /// Whether it is filled.
    Circle(bool),
    /// The number of strands.
    Line(usize),
}

#[derive(Default)]
pub struct Pieces {
    pub drawn: FastSet<(Place, Look)>,
    /// What a step points out, each by its middle.
    pub premises: Vec<[i64; 2]>,
    pub conclusions: Vec<[i64; 2]>,
    pub causes: Vec<[i64; 2]>,
}

fn in_halves((row, column): Spot) -> [i64; 2] {
    [row, column].map(|at| (2.0 * at).round() as i64 + 1)
}

impl Pieces {
    pub fn of(picture: &Picture) -> Pieces {
        let mut pieces = Pieces::default();
        let Some(grid) = picture.grid() else { return pieces };
        pieces.add_cells(grid);
        for (segments, offset) in [(&grid.lines, 1), (&grid.fences, 0)] {
            for Segment { from, to, strands } in segments {
                let ends =
                    [from.min(to), from.max(to)].map(|(row, column)| [row, column].map(|at| 2 * *at as i64 + offset));
                pieces.drawn.insert((ends, Look::Line(*strands)));
            }
        }
        pieces.drawn.extend(grid.marks.iter().filter_map(|mark| match mark {
            Mark::Circle { spot, is_filled, .. } => Some(([in_halves(*spot); 2], Look::Circle(*is_filled))),
            Mark::Label(spot, text) => Some(([in_halves(*spot); 2], Look::Text(text.clone()))),
            _ => None,
        }));
        for (spot, emphasis, _) in &grid.pins {
            pieces.point_out(in_halves(*spot), *emphasis);
        }
        pieces
    }

    fn add_cells(&mut self, grid: &Grid) {
        for ((row, column), cell) in grid.each_cell() {
            let middle = in_halves((row as f64, column as f64));
            let shade = match cell.shade {
                Shade::None => None,
                Shade::Dark => Some(Look::Shade(None)),
                Shade::Colour(rank) => Some(Look::Shade(Some(colour(rank)))),
            };
            let text = (!cell.text.is_empty()).then(|| Look::Text(cell.text.clone()));
            self.drawn.extend(text.into_iter().chain(shade).map(|look| ([middle; 2], look)));
            self.causes.extend(cell.is_ringed.then_some(middle));
            cell.emphasis.into_iter().for_each(|emphasis| self.point_out(middle, emphasis));
        }
    }

    fn point_out(&mut self, middle: [i64; 2], emphasis: Emphasis) {
        match emphasis {
            Emphasis::Near => {}
            Emphasis::Premise => self.premises.push(middle),
            Emphasis::Conclusion => self.conclusions.push(middle),
        }
    }
}
