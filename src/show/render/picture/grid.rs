//! A grid as SVG.

use super::marks::Spot;
use super::{Cell, Edging, Emphasis, Grid, Segment, Shade};
use crate::show::render::drawing::{
    ACCENT, Drawing, FAINT, INK, Point, circle, colour, label, label_from, line, rectangle, text_width, widest,
};
use rustc_hash::FxHashSet;

const SIDE: f64 = 40.0;
const KEY_SIZE: f64 = 14.0;
const HALF_SIZE: f64 = 13.0;
/// The ring round the clue that a step rests on.
const CAUSE: &str = "#d9480f";

impl Cell {
    fn fill(&self) -> String {
        match self.shade {
            Shade::None => self.emphasis.map_or("white", Emphasis::colour).into(),
            Shade::Dark => INK.into(),
            Shade::Colour(rank) => colour(rank),
        }
    }

    fn write(&self, drawing: &mut Drawing, corner: Point, centre: Point, size: f64) {
        let is_dark = self.shade == Shade::Dark;
        if !self.text.is_empty() {
            let text = label(&self.text, (centre.0, centre.1 + if self.note.is_empty() { 0.0 } else { 3.0 }), size);
            drawing.add(match self.is_given {
                _ if is_dark => text.set("fill", "white"),
                Some(true) => text.set("font-weight", "bold"),
                Some(false) => text.set("fill", ACCENT),
                None => text,
            });
        }
        if let Some(halves) = &self.halves {
            let ink = if is_dark { "white" } else { INK };
            let at = |x: f64, y: f64| {
                (corner.0 + 2.0 * x * (centre.0 - corner.0), corner.1 + 2.0 * y * (centre.1 - corner.1))
            };
            drawing.add(line(at(0.0, 0.0), at(1.0, 1.0), ink, 1.0));
            for (half, place) in
                halves.iter().zip([at(0.71, 0.29), at(0.29, 0.73)]).filter(|(half, _)| !half.is_empty())
            {
                drawing.add(label(half, place, HALF_SIZE).set("fill", ink));
            }
        }
        if !self.note.is_empty() {
            let indent = if self.cage.is_some() { 1.5 } else { 0.0 };
            let size = (9.0 * (SIDE - 6.0) / text_width(&self.note, 10.0)).clamp(6.0, 10.0);
            let note = label_from(&self.note, (corner.0 + 3.5 + indent, corner.1 + 8.0 + indent), size);
            drawing.add(if is_dark { note.set("fill", "white") } else { note });
        }
    }
}

fn add_strands(
    drawing: &mut Drawing,
    segments: &[Segment],
    place: impl Fn((usize, usize)) -> Point,
    colour: &str,
    thickness: f64,
) {
    for segment in segments {
        let from = place(segment.from);
        let to = place(segment.to);
        let length = (to.0 - from.0).hypot(to.1 - from.1);
        for strand in 0..segment.strands {
            let shift = (strand as f64 - (segment.strands - 1) as f64 / 2.0) * 8.0 / length;
            let shifted = |(x, y): Point| (x + (to.1 - from.1) * shift, y - (to.0 - from.0) * shift);
            drawing.add(line(shifted(from), shifted(to), colour, thickness));
        }
    }
}

impl Grid {
    /// Draws the grid below whatever the drawing holds already. Returns the left, top, width and height of its first
    /// cell.
    pub(super) fn draw(&self, drawing: &mut Drawing) -> [f64; 4] {
        let widest_cell = |size| widest(self.cells.iter().flatten().map(|cell| &cell.text), size);
        let is_wordy = widest_cell(20.0) > SIDE - 6.0;
        let (size, height) = if is_wordy { (14.0, 30.0) } else { (20.0, SIDE) };
        let width = SIDE.max(10.0 + widest_cell(size).max(widest(&self.column_keys, KEY_SIZE)));
        let extents = || self.marks.iter().flat_map(|mark| mark.extent(height));
        let overhang = extents().fold((0.0f64, 0.0f64), |most, ((row, column), (sideways, up))| {
            (most.0.max(sideways - (column + 0.5) * width), most.1.max(up - (row + 0.5) * height))
        });
        let left =
            if self.row_keys.is_empty() { overhang.0 } else { overhang.0.max(widest(&self.row_keys, KEY_SIZE) + 10.0) };
        let mut top = if drawing.size.1 > 0.0 { drawing.size.1 + 20.0 } else { 0.0 };
        if !self.title.is_empty() {
            drawing.add(label_from(&self.title, (0.0, top + 8.0), KEY_SIZE).set("font-weight", "bold"));
            drawing.reach((text_width(&self.title, KEY_SIZE), top));
            top += 24.0;
        }
        top += overhang.1.max(if self.column_keys.is_empty() { 0.0 } else { 24.0 });
        let at = |(row, column): Spot| (left + (column + 0.5) * width, top + (row + 0.5) * height);
        let corner = |(row, column): (usize, usize)| (left + column as f64 * width, top + row as f64 * height);
        let centre = |place| (corner(place).0 + width / 2.0, corner(place).1 + height / 2.0);

        for (column, key) in self.column_keys.iter().enumerate() {
            drawing.add(label(key, (centre((0, column)).0, top - 13.0), KEY_SIZE));
        }
        for (row, key) in self.row_keys.iter().enumerate() {
            drawing.add(label(key, (left - 10.0, centre((row, 0)).1), KEY_SIZE).set("text-anchor", "end"));
        }
        for (place, cell) in self.each_cell() {
            drawing.add(rectangle(corner(place), (width, height), &cell.fill()).set("stroke", FAINT));
        }
        for (place, cell) in self.each_cell().filter(|(_, cell)| cell.shade != Shade::None) {
            if let Some(emphasis) = cell.emphasis {
                let (x, y) = corner(place);
                let frame = rectangle((x + 3.0, y + 3.0), (width - 6.0, height - 6.0), "none");
                drawing.add(frame.set("stroke", emphasis.colour()).set("stroke-width", 4));
            }
        }
        for (from, to) in self.cage_outlines() {
            drawing.add(line(at(from), at(to), INK, 0.9).set("stroke-dasharray", "3 3"));
        }
        let (rows, columns) = (self.cells.len(), self.cells[0].len());
        if self.edging == Edging::Frame && !self.has_regions {
            let size = (columns as f64 * width, rows as f64 * height);
            drawing.add(rectangle(corner((0, 0)), size, "none").set("stroke", INK).set("stroke-width", 2.5));
        } else if self.edging == Edging::Posts {
            for post in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
                drawing.add(circle(corner(post), 2.6, INK));
            }
        }
        add_strands(drawing, &self.borders(), corner, INK, 2.5);
        for mark in &self.marks {
            mark.draw(drawing, &at, height);
        }
        for &(spot, emphasis, is_ruled_out) in &self.pins {
            drawing.add(circle(at(spot), 9.0, emphasis.colour()));
            if is_ruled_out {
                drawing.add(label("×", at(spot), 15.0));
            }
        }
        add_strands(drawing, &self.fences, corner, ACCENT, 4.5);
        add_strands(drawing, &self.lines, centre, ACCENT, 2.5);
        // If a line ends at every cell that has text, those cells are stops, and are drawn in circles. A circle round a
        // text is drawn over the lines, which then keep clear of it.
        let ends: FxHashSet<_> = self.lines.iter().flat_map(|line| [line.from, line.to]).collect();
        let are_stops =
            !ends.is_empty() && self.each_cell().all(|(place, cell)| cell.text.is_empty() || ends.contains(&place));
        let circles = self.circles_in_cells();
        let size = if are_stops && circles.is_empty() { 15.0 } else { size };
        for (place, cell) in self.each_cell() {
            let is_circled = (are_stops || circles.get(&place) == Some(&false)) && !cell.text.is_empty() && !is_wordy;
            if is_circled && !self.lines.is_empty() {
                let disc = circle(centre(place), 0.37 * height, &cell.fill());
                drawing.add(disc.set("stroke", INK).set("stroke-width", 1.5));
            }
            cell.write(drawing, corner(place), centre(place), size);
            if cell.is_ringed {
                drawing.add(circle(centre(place), 0.45 * height, "none").set("stroke", CAUSE).set("stroke-width", 2.5));
            }
        }
        drawing.reach(corner((rows, columns)));
        for (spot, (sideways, down)) in extents() {
            drawing.reach((at(spot).0 + sideways, at(spot).1 + down));
        }
        [left, top, width, height]
    }

    /// The outlines of the cages: a segment just inside each side of a cell that borders another cage. Each segment
    /// stops short at an outer corner, and runs on to meet the next at an inner one.
    fn cage_outlines(&self) -> Vec<(Spot, Spot)> {
        const INSET: f64 = 0.07;
        let cage = |row: i64, column: i64| {
            self.cells.get(usize::try_from(row).ok()?)?.get(usize::try_from(column).ok()?)?.cage
        };
        let mut outlines = Vec::new();
        for ((row, column), _) in self.each_cell().filter(|(_, cell)| cell.cage.is_some()) {
            let (row, column) = (row as i64, column as i64);
            let is_inside = |down: i64, right: i64| cage(row + down, column + right) == cage(row, column);
            for (down, right) in [(-1, 0), (1, 0), (0, -1), (0, 1)] {
                let end = |turn: i64| {
                    let along = (right * turn, down * turn);
                    let reach = match (is_inside(along.0, along.1), is_inside(along.0 + down, along.1 + right)) {
                        (false, _) => 0.5 - INSET,
                        (true, false) => 0.5,
                        (true, true) => 0.5 + INSET,
                    };
                    (
                        row as f64 + down as f64 * (0.5 - INSET) + along.0 as f64 * reach,
                        column as f64 + right as f64 * (0.5 - INSET) + along.1 as f64 * reach,
                    )
                };
                if !is_inside(down, right) {
                    outlines.push((end(-1), end(1)));
                }
            }
        }
        outlines
    }
}
