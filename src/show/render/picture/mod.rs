//! Pictures of a solution: what `[picture]` asks for, or else its tables.

mod graph;
mod grid;
mod grid_text;
mod layer;
mod layers;
mod map;
mod marks;
mod partial;
mod pieces;
mod timeline;

pub use layers::read;
pub use partial::{Emphasis, read_partial};
pub use pieces::{Look, Pieces, Place};

use super::drawing::{Drawing, PALETTE};
use super::tables::{Table, TableShape, inline};
use super::terminal::Paint;
use crate::model::FastSet;
use crate::read::value::Value;
use map::Map;
use marks::{Mark, Spot};

pub enum Picture {
    /// Grids, drawn one under another.
    Grids(Vec<Grid>),
    Graph(Graph),
    Map(Map),
    Timeline(Timeline),
}

#[derive(Default)]
pub struct Grid {
    title: String,
    column_keys: Vec<String>,
    row_keys: Vec<String>,
    /// The rows of cells. There is at least one cell, and all rows have the same length.
    cells: Vec<Vec<Cell>>,
    has_regions: bool,
    edging: Edging,
    lines: Vec<Segment>,
    fences: Vec<Segment>,
    marks: Vec<Mark>,
    /// Places between cells that a step is about, each with whether it is ruled out there.
    pins: Vec<(Spot, Emphasis, bool)>,
}

#[derive(Default, PartialEq)]
enum Edging {
    #[default]
    None,
    Frame,
    /// A dot at each corner of a cell, for fences to run between.
    Posts,
}

#[derive(Clone, Default)]
struct Cell {
    text: String,
    note: String,
    shade: Shade,
    /// Whether it is a clue, where the picture tells clues apart.
    is_given: Option<bool>,
    region: usize,
    cage: Option<usize>,
    emphasis: Option<Emphasis>,
    /// It holds the clue that a step rests on.
    is_ringed: bool,
    /// The clues above and below its diagonal, if it is split.
    halves: Option<[String; 2]>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Shade {
    #[default]
    None,
    Dark,
    Colour(usize),
}

/// From one (row, column) to another, both counted from 0.
struct Segment {
    from: (usize, usize),
    to: (usize, usize),
    strands: usize,
}

pub struct Graph {
    /// Each node's name, with the index of its label in `labels`.
    nodes: Vec<(String, usize)>,
    edges: Vec<(usize, usize)>,
    labels: Vec<String>,
}

pub struct Timeline {
    rows: Vec<String>,
    tasks: Vec<Task>,
    /// Whether times are minutes since midnight, to be shown as `HH:MM`.
    has_clock: bool,
    labels: Vec<String>,
}

struct Task {
    row: usize,
    start: f64,
    length: f64,
    label: usize,
}

/// What a cell shows. `.` is a blank, and a list is run together, with a space between two words or numbers.
fn cell_text(value: &Value) -> String {
    let Some(items) = value.as_collection() else {
        let text = value.plain();
        return if text == "." { String::new() } else { text };
    };
    let mut text = String::new();
    for item in items.values() {
        let next = cell_text(&item);
        if text.ends_with(char::is_alphanumeric) && next.starts_with(char::is_alphanumeric) {
            text.push(' ');
        }
        text += &next;
    }
    text
}

/// The distinct labels, ordered so that each one's index picks its colour. If all are names in `PALETTE`, each gets the
/// colour that it names.
fn ranked(labels: impl Iterator<Item = Value>) -> FastSet<Value> {
    let mut labels: FastSet<Value> = labels.collect();
    let names: FastSet<Value> = PALETTE.iter().map(|swatch| Value::Text(swatch.name.into())).collect();
    labels.sort_by_cached_key(|label| (label.as_number(), inline(label)));
    if labels.is_subset(&names) { names } else { labels }
}

/// The labels of a table, each at the rank of its colour. Colour helps only where a few labels each come up several
/// times, so otherwise there are none.
pub fn coloured_labels(table: &Table, most: usize) -> FastSet<Value> {
    let labels: FastSet<&Value> = table.cells().filter(|value| !cell_text(value).is_empty()).collect();
    let is_coloured =
        table.form != TableShape::Singles && labels.len() <= most && labels.len() * 2 <= table.cells().count();
    if is_coloured { ranked(labels.into_iter().cloned()) } else { FastSet::default() }
}

impl Picture {
    /// The default picture, for a puzzle without `[picture]`.
    pub fn of_tables(tables: &[Table]) -> Picture {
        Picture::Grids(tables.iter().map(Grid::of_table).collect())
    }

    pub fn svg(&self, title: &str) -> String {
        let mut drawing = Drawing::default();
        self.draw(&mut drawing);
        drawing.finish(title)
    }

    /// A single grid as SVG, with the left, top, width and height of its first cell.
    pub fn svg_and_first_cell(&self) -> Option<(String, [f64; 4])> {
        let mut drawing = Drawing::default();
        let first_cell = self.grid()?.draw(&mut drawing);
        Some((drawing.finish("The puzzle"), first_cell))
    }

    /// The picture as SVG, with a title above it and a paragraph below.
    pub fn page(&self, title: &str, paragraph: &str) -> String {
        let mut drawing = Drawing::default();
        self.draw(&mut drawing);
        drawing.add_paragraph(paragraph);
        drawing.under_heading(title).finish(title)
    }

    fn draw(&self, drawing: &mut Drawing) {
        match self {
            Picture::Grids(grids) => {
                for grid in grids {
                    grid.draw(drawing);
                }
            }
            Picture::Graph(graph) => graph.draw(drawing),
            Picture::Map(map) => map.draw(drawing),
            Picture::Timeline(timeline) => timeline.draw(drawing),
        }
    }

    /// For a terminal, which can show only a grid with no slanting line. A cell that differs from `earlier` gets a
    /// star.
    pub fn text(&self, earlier: Option<&Picture>, paint: Paint) -> Option<String> {
        let is_straight = |segment: &Segment| segment.from.0 == segment.to.0 || segment.from.1 == segment.to.1;
        let grid = self.grid().filter(|grid| grid.lines.iter().chain(&grid.fences).all(is_straight))?;
        Some(grid.text(earlier.and_then(Picture::grid), paint))
    }

    fn grid(&self) -> Option<&Grid> {
        if let Picture::Grids(grids) = self { grids.first() } else { None }
    }
}

impl Grid {
    fn of_table(table: &Table) -> Grid {
        let labels = coloured_labels(table, 8);
        let cell = |value: &Value| match value {
            Value::Truth(truth) if table.form == TableShape::Grid => {
                Cell { shade: if *truth { Shade::Dark } else { Shade::None }, ..Cell::default() }
            }
            _ => Cell {
                text: cell_text(value),
                shade: labels.get_index_of(value).map_or(Shade::None, Shade::Colour),
                ..Cell::default()
            },
        };
        let columns = table.rows.iter().map(|(_, cells)| cells.len()).max().unwrap_or(0).max(1);
        let row =
            |cells: &[Value]| cells.iter().map(cell).chain(std::iter::repeat(Cell::default())).take(columns).collect();
        let has_column_keys = table.has_column_keys || table.form == TableShape::Columns;
        Grid {
            title: table.title.clone(),
            column_keys: if has_column_keys { table.header.clone() } else { Vec::new() },
            row_keys: table.rows.iter().filter(|_| table.has_row_keys).map(|(key, _)| key.clone()).collect(),
            cells: table.rows.iter().map(|(_, cells)| row(cells)).collect(),
            ..Grid::default()
        }
    }

    /// Each cell with its row and column, in reading order.
    fn each_cell(&self) -> impl Iterator<Item = ((usize, usize), &Cell)> {
        let rows = self.cells.iter().enumerate();
        rows.flat_map(|(row, cells)| cells.iter().enumerate().map(move |(column, cell)| ((row, column), cell)))
    }

    /// The sides of cells that have another region or the outside beyond them, as segments between corners.
    fn borders(&self) -> Vec<Segment> {
        if !self.has_regions {
            return Vec::new();
        }
        let region = |row: usize, column: usize| Some(self.cells.get(row)?.get(column)?.region);
        let mut borders = Vec::new();
        for row in 0..=self.cells.len() {
            for column in 0..=self.cells[0].len() {
                let from = (row, column);
                if region(row.wrapping_sub(1), column) != region(row, column) {
                    borders.push(Segment { from, to: (row, column + 1), strands: 1 });
                }
                if region(row, column.wrapping_sub(1)) != region(row, column) {
                    borders.push(Segment { from, to: (row + 1, column), strands: 1 });
                }
            }
        }
        borders
    }
}
