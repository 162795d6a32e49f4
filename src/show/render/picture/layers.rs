//! Reads the values under `[picture]`.

use super::layer::Layer;
use super::{Cell, Edging, Graph, Grid, Map, Picture, Segment, Shade, Task, Timeline, cell_text, marks, ranked};
use crate::base::decimal;
use crate::base::diagnostic::{Result, counted};
use crate::base::moment::{Moment, Order};
use crate::base::source::Span;
use crate::base::text::Text;
use crate::model::{FastSet, Key};
use crate::read::document::MARK_KEYS;
use crate::read::value::{Collection, Value};
use crate::show::render::tables::inline;

/// Strands are drawn side by side within one cell.
const MOST_STRANDS: usize = 4;

pub fn read(entries: &[(Text, Span, Value)]) -> Result<Picture> {
    let layers: Vec<Layer<'_>> = entries.iter().map(|(name, span, value)| Layer { name, span: *span, value }).collect();
    let named = |name: &str| layers.iter().find(|layer| layer.name == name);
    match (named("points"), named("globe"), named("routes")) {
        (Some(_), Some(globe), _) => return Err(globe.fault("no `points` beside it")),
        (Some(points), None, routes) | (None, Some(points), routes) => {
            return Map::read(points, routes).map(Picture::Map);
        }
        (None, None, Some(routes)) => return Err(routes.fault("`points` or `globe` beside it")),
        (None, None, None) => {}
    }
    match (named("tasks"), named("nodes"), named("edges")) {
        (Some(tasks), ..) => timeline(tasks).map(Picture::Timeline),
        (_, Some(nodes), edges) => graph(nodes, edges).map(Picture::Graph),
        (_, None, Some(edges)) => Err(edges.fault("`nodes` beside it")),
        _ => Ok(Picture::Grids(vec![grid(&layers)?])),
    }
}

impl Layer<'_> {
    fn rows(&self, wanted: &str) -> Result<Vec<Vec<Value>>> {
        self.value.items().and_then(|rows| rows.iter().map(Value::items).collect()).ok_or_else(|| self.fault(wanted))
    }

    /// Reads line segments whose ends are numbered from `first`, on a lattice of `size` rows and columns.
    fn segments(&self, first: i64, size: (usize, usize)) -> Result<Vec<Segment>> {
        let wanted = format!(
            "(from, to) or (from, to, up to {MOST_STRANDS} strands), \
             each end a (row, column) in the grid, from ({first}, {first})"
        );
        let below = |value: &Value, first: i64, end: usize| {
            let number = value.as_number().filter(|number| number.is_integer())?;
            usize::try_from(number.to_integer() - i128::from(first)).ok().filter(|place| *place < end)
        };
        let point = |value: &Value| {
            let pair = value.as_collection().filter(|pair| pair.len() == 2)?;
            below(&pair.get(0), first, size.0).zip(below(&pair.get(1), first, size.1))
        };
        let segment = |row: &Vec<Value>| match &row[..] {
            [from, to] => Some(Segment { from: point(from)?, to: point(to)?, strands: 1 }),
            [from, to, strands] => {
                Some(Segment { from: point(from)?, to: point(to)?, strands: below(strands, 0, MOST_STRANDS + 1)? })
            }
            _ => None,
        };
        let mut segments = Vec::new();
        for row in &self.rows(&wanted)? {
            let segment = segment(row).ok_or_else(|| self.fault(&wanted))?;
            if segment.strands > 0 && segment.from != segment.to {
                segments.push(segment);
            }
        }
        Ok(segments)
    }
}

fn grid(layers: &[Layer<'_>]) -> Result<Grid> {
    let has_fences = layers.iter().any(|layer| layer.name == "fences");
    let mut grid = Grid { edging: if has_fences { Edging::Posts } else { Edging::Frame }, ..Grid::default() };
    let is_overlay = |layer: &&Layer<'_>| ["lines", "fences"].contains(&layer.name) || MARK_KEYS.contains(&layer.name);
    let (mut overlays, mut sheets): (Vec<_>, Vec<_>) = layers.iter().partition(is_overlay);
    sheets.sort_by_key(|layer| layer.name != "grid");
    // Sort into drawing order: lines and fences first, and later layers on top.
    overlays.sort_by_key(|layer| MARK_KEYS.iter().position(|key| *key == layer.name));
    for layer in &sheets {
        let rows = layer.rows("rows of cells")?;
        if grid.cells.is_empty() {
            grid.cells = vec![vec![Cell::default(); rows.first().map_or(0, Vec::len)]; rows.len()];
            let keys = |items: &Collection| {
                items.each_key().filter(|key| matches!(key, Key::Text(_))).map(|key| key.to_string()).collect()
            };
            let items = layer.value.as_collection();
            grid.row_keys = items.map(keys).unwrap_or_default();
            grid.column_keys =
                items.and_then(|rows| rows.values().next()?.as_collection().map(keys)).unwrap_or_default();
        }
        let columns = grid.cells.first().map_or(0, Vec::len);
        if columns == 0 {
            return Err(layer.fault("at least one cell"));
        }
        if rows.len() != grid.cells.len() || rows.iter().any(|row| row.len() != columns) {
            return Err(layer.fault(&format!("{} of {}", counted(grid.cells.len(), "row"), counted(columns, "cell"))));
        }
        let is_darkness = |label: &Value| layer.name == "shade" && matches!(label, Value::Truth(_));
        let labels =
            ranked(rows.iter().flatten().filter(|label| !cell_text(label).is_empty() && !is_darkness(label)).cloned());
        for (cell, value) in grid.cells.iter_mut().flatten().zip(rows.iter().flatten()) {
            match (layer.name, value) {
                ("grid", _) => cell.text = cell_text(value),
                ("notes", _) => cell.note = cell_text(value),
                ("splits", _) => {
                    let halves = value.as_collection().filter(|halves| halves.len() == 2);
                    cell.halves = halves.map(|halves| [0, 1].map(|half| cell_text(&halves.get(half))));
                    if cell.halves.is_none() && !cell_text(value).is_empty() {
                        return Err(layer.fault("rows of blanks or (across, down)"));
                    }
                }
                ("regions", _) => {
                    cell.region = labels.get_index_of(value).unwrap_or(usize::MAX);
                    grid.has_regions = true;
                }
                ("cages", _) => cell.cage = labels.get_index_of(value),
                ("shade", Value::Truth(truth)) => cell.shade = if *truth { Shade::Dark } else { Shade::None },
                ("shade", _) => {
                    cell.shade = labels.get_index_of(value).map_or(Shade::None, Shade::Colour);
                    // Without a `grid` layer, write the label too, since colour alone is lost in a pipe or in print.
                    if sheets[0].name != "grid" {
                        cell.text = cell_text(value);
                    }
                }
                (_, Value::Truth(truth)) => cell.is_given = Some(*truth),
                _ => return Err(layer.fault("rows of truths")),
            }
        }
    }
    for (place, layer) in overlays.iter().enumerate() {
        let Some(first_row) = grid.cells.first() else { return Err(layer.fault("`grid` or `shade` beside it")) };
        let size = (grid.cells.len(), first_row.len());
        match layer.name {
            "lines" => grid.lines = layer.segments(1, size)?,
            "fences" => grid.fences = layer.segments(0, (size.0 + 1, size.1 + 1))?,
            _ => grid.marks.extend(marks::read(layer, &overlays[..place], size)?),
        }
    }
    Ok(grid)
}

fn graph(nodes: &Layer<'_>, edges: Option<&Layer<'_>>) -> Result<Graph> {
    let items = nodes.value.as_collection().ok_or_else(|| nodes.fault("a label for each node, keyed by node"))?;
    let labels = ranked(items.values());
    let ranked_node = |(key, label): (Key, Value)| (key.to_string(), labels.get_index_of(&label).unwrap_or(0));
    let mut graph = Graph {
        nodes: items.entries().map(ranked_node).collect(),
        edges: Vec::new(),
        labels: labels.iter().map(inline).collect(),
    };
    if let Some(layer) = edges {
        let wanted = "pairs of keys of `nodes`";
        let node = |value: &Value| items.place(&Key::of(value)?);
        let edge = |row: &Vec<Value>| if let [from, to] = &row[..] { node(from).zip(node(to)) } else { None };
        graph.edges = layer.rows(wanted)?.iter().map(edge).collect::<Option<_>>().ok_or_else(|| layer.fault(wanted))?;
    }
    Ok(graph)
}

/// The minutes since midnight, if the value is a time of day.
fn minutes(value: &Value) -> Option<f64> {
    let Value::Text(text) = value else { return None };
    Moment::read(text, Order::Ymd).filter(|moment| moment.date.is_none()).map(|time| time.clock.as_secs_f64() / 60.0)
}

fn timeline(layer: &Layer<'_>) -> Result<Timeline> {
    let wanted = "(row, start, length, label) for each task";
    let mut rows = FastSet::default();
    let mut labels = FastSet::default();
    let number = |value: &Value| Some(decimal::approximate(&value.as_number()?));
    let mut tasks = Vec::new();
    let mut has_clock = false;
    for fields in layer.rows(wanted)? {
        let [row, start, length, label] = &fields[..] else { return Err(layer.fault(wanted)) };
        has_clock |= minutes(start).is_some();
        let start = number(start).or_else(|| minutes(start)).ok_or_else(|| layer.fault(wanted))?;
        let length = number(length).filter(|length| *length >= 0.0).ok_or_else(|| layer.fault(wanted))?;
        let (row, _) = rows.insert_full(inline(row));
        let (label, _) = labels.insert_full(inline(label));
        tasks.push(Task { row, start, length, label });
    }
    Ok(Timeline { rows: rows.into_iter().collect(), tasks, has_clock, labels: labels.into_iter().collect() })
}
