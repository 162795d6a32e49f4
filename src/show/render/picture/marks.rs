//! What is drawn over and round a grid: circles, arrows, thermometers, paths and labels.

use super::cell_text;
use super::layer::Layer;
use crate::base::decimal;
use crate::base::diagnostic::Result;
use crate::read::value::Value;
use crate::show::render::drawing::{
    ACCENT, Drawing, INK, PALETTE, Point, circle, colour, label, point_list, text_width,
};
use svg::node::element::Polyline;

/// A row and a column, counted from 0 at the middle of the first cell.
pub type Spot = (f64, f64);

/// In cells: how far outside the grid a mark may lie, and how far apart the clues of one line stand.
const FARTHEST: f64 = 100.0;
const CLUE_SPACING: f64 = 0.62;
const LABEL_SIZE: f64 = 17.0;
const SILVER: &str = "#cdd2da";
const SLATE: &str = "#6b7482";

type Reading<'r> = &'r dyn Fn(&Value) -> Option<Mark>;

pub enum Mark {
    /// The radius is in cells.
    Circle {
        spot: Spot,
        radius: f64,
        is_filled: bool,
    },
    Arrow(Vec<Spot>),
    Thermometer(Vec<Spot>),
    Path(Vec<Spot>, Stroke),
    Label(Spot, String),
}

pub struct Stroke {
    colour: String,
    thickness: f64,
    is_dashed: bool,
}

impl Stroke {
    fn read(style: &str) -> Option<Stroke> {
        let mut stroke = Stroke { colour: SLATE.into(), thickness: 3.0, is_dashed: false };
        for word in style.split_whitespace() {
            match word {
                "thin" => stroke.thickness = 1.2,
                "thick" => stroke.thickness = 11.0,
                "dashed" => stroke.is_dashed = true,
                "black" => stroke.colour = INK.into(),
                "solution" => stroke.colour = ACCENT.into(),
                _ => stroke.colour = colour(PALETTE.iter().position(|swatch| swatch.name == word)?),
            }
        }
        Some(stroke)
    }
}

/// Reads one layer of marks. `size` is the grid's rows and columns. Clues outside the grid are placed beyond those of
/// the `earlier` layers.
pub fn read(layer: &Layer<'_>, earlier: &[&Layer<'_>], size: (usize, usize)) -> Result<Vec<Mark>> {
    let along = |value: &Value, length: usize| {
        Some(decimal::approximate(&value.as_number()?) - 1.0)
            .filter(|at| (-FARTHEST..length as f64 + FARTHEST).contains(at))
    };
    let spot = |value: &Value| match &*value.items()? {
        [row, column] => along(row, size.0).zip(along(column, size.1)),
        _ => None,
    };
    let spots = |value: &Value| {
        value.items()?.iter().map(spot).collect::<Option<Vec<Spot>>>().filter(|spots| !spots.is_empty())
    };
    let circle = |value: &Value, radius| match (spot(value), &*value.items()?) {
        (Some(spot), _) => Some(Mark::Circle { spot, radius, is_filled: false }),
        (None, [place, Value::Truth(is_filled)]) => {
            Some(Mark::Circle { spot: spot(place)?, radius, is_filled: *is_filled })
        }
        _ => None,
    };
    let pair = |value: &Value| <[Value; 2]>::try_from(value.items()?).ok();
    let (wanted, mark): (_, Reading<'_>) = match layer.name {
        "circles" => ("places (row, column), or (place, filled)", &|value| circle(value, 0.37)),
        "dots" => ("places (row, column), or (place, filled)", &|value| circle(value, 0.13)),
        "arrows" => ("lists of places (row, column)", &|value| spots(value).map(Mark::Arrow)),
        "thermometers" => ("lists of places (row, column)", &|value| spots(value).map(Mark::Thermometer)),
        "paths" => ("(places, style), with a style of `thin`, `thick`, `dashed` or a colour", &|value| {
            pair(value).and_then(|[places, style]| Some(Mark::Path(spots(&places)?, Stroke::read(&style.plain())?)))
        }),
        "labels" => ("(place, text), each place a (row, column)", &|value| {
            pair(value).and_then(|[place, text]| Some(Mark::Label(spot(&place)?, cell_text(&text))))
        }),
        _ => return clues_outside(layer, earlier, size),
    };
    layer.value.items().and_then(|items| items.iter().map(mark).collect()).ok_or_else(|| layer.fault(wanted))
}

fn clues_outside(layer: &Layer<'_>, earlier: &[&Layer<'_>], (rows, columns): (usize, usize)) -> Result<Vec<Mark>> {
    let (count, line) = if ["above", "below"].contains(&layer.name) { (columns, "column") } else { (rows, "row") };
    let lines = layer.value.as_collection().filter(|lines| lines.len() == count);
    let lines = lines.ok_or_else(|| layer.fault(&format!("a clue, or a list of them, for each {line}")))?;
    let depth = |layer: &&Layer<'_>| {
        let lengths = layer.value.as_collection()?.values().map(|clues| clues.as_collection().map_or(1, |it| it.len()));
        lengths.max()
    };
    let taken: usize = earlier.iter().filter(|other| other.name == layer.name).filter_map(depth).sum();
    let mut marks = Vec::new();
    for (place, clues) in lines.values().enumerate() {
        let clues = clues.items().unwrap_or_else(|| vec![clues]);
        for (rank, clue) in clues.iter().enumerate() {
            let before = -0.9 - (taken + clues.len() - 1 - rank) as f64 * CLUE_SPACING;
            let after = |length: usize| length as f64 - 0.1 + (taken + rank) as f64 * CLUE_SPACING;
            let spot = match layer.name {
                "above" => (before, place as f64),
                "below" => (after(rows), place as f64),
                "left" => (place as f64, before),
                _ => (place as f64, after(columns)),
            };
            marks.push(Mark::Label(spot, cell_text(clue)));
        }
    }
    Ok(marks)
}

fn polyline(points: &[Point], colour: &str, thickness: f64) -> Polyline {
    let line = Polyline::new().set("points", point_list(points)).set("fill", "none").set("stroke-linejoin", "round");
    line.set("stroke", colour).set("stroke-width", thickness)
}

impl Mark {
    /// Each spot that it touches, and how many pixels it reaches beyond that, sideways and up or down.
    pub fn extent(&self, side: f64) -> Vec<(Spot, Point)> {
        match self {
            Mark::Circle { spot, radius, .. } => vec![(*spot, (radius * side, radius * side))],
            Mark::Label(_, text) if text.is_empty() => Vec::new(),
            Mark::Label(spot, text) => vec![(*spot, (text_width(text, LABEL_SIZE) / 2.0, LABEL_SIZE / 2.0))],
            Mark::Arrow(spots) | Mark::Thermometer(spots) | Mark::Path(spots, _) => {
                spots.iter().map(|spot| (*spot, (6.0, 6.0))).collect()
            }
        }
    }

    /// `at` maps a spot to pixels, and `side` is the side of a cell in pixels.
    pub fn draw(&self, drawing: &mut Drawing, at: &dyn Fn(Spot) -> Point, side: f64) {
        let points = |spots: &[Spot]| Vec::from_iter(spots.iter().map(|spot| at(*spot)));
        match self {
            Mark::Circle { spot, radius, is_filled } => {
                let disc = circle(at(*spot), radius * side, if *is_filled { INK } else { "white" });
                drawing.add(disc.set("stroke", INK).set("stroke-width", 1.5));
            }
            Mark::Thermometer(spots) => {
                drawing.add(polyline(&points(spots), SILVER, 0.3 * side));
                drawing.add(circle(at(spots[0]), 0.38 * side, SILVER));
            }
            Mark::Arrow(spots) => {
                let points = points(spots);
                drawing.add(polyline(&points, SLATE, 1.8));
                if let [.., from, (x, y)] = *points {
                    let angle = (from.1 - y).atan2(from.0 - x);
                    let barb = |turn: f64| (x + 8.0 * (angle + turn).cos(), y + 8.0 * (angle + turn).sin());
                    drawing.add(polyline(&[barb(-0.55), (x, y), barb(0.55)], SLATE, 1.8));
                }
            }
            Mark::Path(spots, Stroke { colour, thickness, is_dashed }) => {
                let line = polyline(&points(spots), colour, *thickness);
                let dashes = format!("{0} {0}", 2.0 * thickness + 2.0);
                drawing.add(if *is_dashed { line.set("stroke-dasharray", dashes) } else { line });
            }
            Mark::Label(_, text) if text.is_empty() => {}
            Mark::Label(spot, text) => {
                // A white rim keeps a text legible where it lies on a border.
                let text = label(text, at(*spot), LABEL_SIZE).set("paint-order", "stroke");
                drawing.add(text.set("stroke", "white").set("stroke-width", 5));
            }
        }
    }
}
