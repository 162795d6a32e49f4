//! A grid in a terminal. It is drawn on a lattice of twice the size, whose odd rows and columns are the cells and
//! whose even ones are the gaps between them.

use super::{Cell, Grid, Mark, Segment, Shade};
use crate::show::render::drawing::terminal_colour;
use crate::show::render::terminal::{Paint, bands, padding, printable, width};
use anstyle::{Ansi256Color, AnsiColor, Style};
use rustc_hash::FxHashMap;

const UP: u8 = 1;
const DOWN: u8 = 2;
const LEFT: u8 = 4;
const RIGHT: u8 = 8;
/// Shifting a direction's bit left by this gives the bit that marks its stroke as double.
const DOUBLE: u8 = 4;
/// The black of a terminal's 256 colours that no theme changes.
const BLACK: Ansi256Color = Ansi256Color(16);
/// The box-drawing character for each combination of direction bits.
const JOINTS: [char; 16] = [' ', '│', '│', '│', '─', '┘', '┐', '┤', '─', '└', '┌', '├', '─', '┴', '┬', '┼'];

/// Marks the directions in which strokes leave each point.
fn stroke(lattice: &mut [Vec<u8>], segments: &[Segment], offset: usize) {
    for segment in segments {
        let on_lattice = |(row, column): (usize, usize)| (2 * row + offset, 2 * column + offset);
        let from = on_lattice(segment.from.min(segment.to));
        let to = on_lattice(segment.from.max(segment.to));
        let marks = |direction: u8| if segment.strands > 1 { direction | direction << DOUBLE } else { direction };
        if from.0 == to.0 {
            for column in from.1..to.1 {
                lattice[from.0][column] |= marks(RIGHT);
                lattice[from.0][column + 1] |= marks(LEFT);
            }
        } else if from.1 == to.1 {
            for row in from.0..to.0 {
                lattice[row][from.1] |= marks(DOWN);
                lattice[row + 1][from.1] |= marks(UP);
            }
        }
    }
}

/// Draws one lattice point, `columns` wide: `middle` or else a joint in the centre, and any strokes to its sides.
fn point(marks: u8, middle: Option<&str>, columns: usize) -> String {
    let joint = match (marks >> DOUBLE != 0, JOINTS[usize::from(marks) % JOINTS.len()]) {
        (true, '│') => '║',
        (true, '─') => '═',
        (_, joint) => joint,
    };
    let middle = middle.map_or(joint.to_string(), str::to_owned);
    let spare = columns.saturating_sub(width(&middle));
    let side = |direction: u8, length| {
        let strands = (marks & (direction | direction << DOUBLE)).count_ones();
        [" ", "─", "═"][strands as usize].repeat(length)
    };
    side(LEFT, spare.div_ceil(2)) + &middle + &side(RIGHT, spare / 2)
}

impl Cell {
    fn style(&self) -> Style {
        let style = if self.is_given == Some(true) { Paint::BOLD } else { Style::new() };
        match self.shade {
            Shade::Colour(rank) => {
                style.bg_color(Some(Ansi256Color(terminal_colour(rank)).into())).fg_color(Some(BLACK.into()))
            }
            Shade::Dark if !self.text.is_empty() => style.invert(),
            _ if self.is_given == Some(false) => style.fg_color(Some(AnsiColor::Cyan.into())),
            _ => style,
        }
    }
}

impl Grid {
    /// For each cell that has a circle, whether that is filled.
    pub(super) fn circles_in_cells(&self) -> FxHashMap<(usize, usize), bool> {
        let is_whole = |at: f64| at >= 0.0 && at.fract() == 0.0;
        let in_cell = |mark: &Mark| match *mark {
            Mark::Circle { spot: (row, column), is_filled, .. } if is_whole(row) && is_whole(column) => {
                Some(((row as usize, column as usize), is_filled))
            }
            _ => None,
        };
        self.marks.iter().filter_map(in_cell).collect()
    }

    pub(super) fn text(&self, earlier: Option<&Grid>, paint: Paint) -> String {
        let mut lattice = vec![vec![0u8; 2 * self.cells[0].len() + 1]; 2 * self.cells.len() + 1];
        stroke(&mut lattice, &self.borders(), 0);
        stroke(&mut lattice, &self.fences, 0);
        stroke(&mut lattice, &self.lines, 1);
        let is_drawn_on = lattice.iter().flatten().any(|marks| *marks != 0);
        let is_even = !self.fences.is_empty() || !self.lines.is_empty();
        let has_row = |row: usize| {
            row % 2 == 1 || is_drawn_on && (is_even || lattice[row].iter().any(|marks| marks & RIGHT != 0))
        };
        let has_column = |column: usize| {
            column % 2 == 1 || is_drawn_on && (is_even || lattice.iter().any(|marks| marks[column] & DOWN != 0))
        };
        let columns: Vec<usize> = (0..lattice[0].len()).filter(|column| has_column(*column)).collect();

        let texts = self.cells.iter().flatten().map(|cell| &cell.text).chain(&self.column_keys);
        let cell_width = texts.map(|text| width(&printable(text))).max().unwrap_or(0).max(1) + 2;
        let key_width = self.row_keys.iter().map(|key| width(&printable(key)) + 1).max().unwrap_or(0);
        let circles = self.circles_in_cells();
        let cell = |row: usize, column: usize, marks: u8| {
            let cell = &self.cells[row][column];
            let was = earlier.and_then(|earlier| earlier.cells.get(row)?.get(column));
            let star = if was.is_some_and(|was| was.text != cell.text || was.shade != cell.shade) { "*" } else { "" };
            let written = match circles.get(&(row, column)).filter(|_| cell.text.is_empty()) {
                Some(true) => "●".into(),
                Some(false) => "○".into(),
                None => printable(&cell.text),
            };
            let text = match written {
                text if cell.shade == Shade::Dark && (text.is_empty() || !paint.has_colour) => {
                    "█".repeat(cell_width - star.len())
                }
                text if text.is_empty() && cell.shade != Shade::None && !paint.has_colour => {
                    "▒".repeat(cell_width - star.len())
                }
                text if text.is_empty() && marks != 0 => return point(marks, None, cell_width),
                text if text.is_empty() && !is_even => "·".into(),
                text => text.into_owned(),
            };
            paint.styled(cell.style(), &point(marks, Some(&(text + star)), cell_width))
        };
        let band = |columns: &[usize]| {
            let mut lines = Vec::new();
            if !self.column_keys.is_empty() {
                let key = |column: &usize| {
                    if column % 2 == 1 {
                        point(0, self.column_keys.get(column / 2).map(|key| printable(key)).as_deref(), cell_width)
                    } else {
                        " ".into()
                    }
                };
                lines.push(" ".repeat(key_width) + &columns.iter().map(key).collect::<String>());
            }
            for row in (0..lattice.len()).filter(|row| has_row(*row)) {
                let key = if row % 2 == 1 { self.row_keys.get(row / 2) } else { None };
                let key = key.map(|key| printable(key)).unwrap_or_default();
                let drawn = |&column: &usize| match (row % 2, column % 2, lattice[row][column]) {
                    (1, 1, marks) => cell(row / 2, column / 2, marks),
                    (0, 0, 0) if !self.fences.is_empty() => "·".into(),
                    (_, odd, marks) => point(marks, None, if odd == 1 { cell_width } else { 1 }),
                };
                let points: String = columns.iter().map(drawn).collect();
                lines.push(format!("{key}{}{points}", padding(&key, key_width)));
            }
            let lines: Vec<&str> = lines.iter().map(|line| line.trim_end()).collect();
            lines.join("\n").trim_matches('\n').to_owned() + "\n"
        };
        if self.column_keys.is_empty() {
            return band(&columns);
        }
        let widths: Vec<usize> = columns.iter().map(|column| if column % 2 == 1 { cell_width } else { 1 }).collect();
        bands(key_width, &widths).into_iter().map(|places| band(&columns[places])).collect::<Vec<_>>().join("\n")
    }
}
