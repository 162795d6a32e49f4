//! What every SVG has in common.

use super::terminal::{printable, width};
use svg::Node;
use svg::node::element::{Circle, Group, Line, Rectangle, Text};

pub type Point = (f64, f64);

pub const INK: &str = "#1f2430";
pub const FAINT: &str = "#b8bec9";
pub const GREY: &str = "#7b8494";
pub const ACCENT: &str = "#1d5fbf";

pub struct Swatch {
    pub name: &'static str,
    pub hex: &'static str,
    /// The nearest of a terminal's 256 colours.
    terminal: u8,
}

/// Light enough to write on.
pub const PALETTE: [Swatch; 12] = [
    Swatch { name: "orange", hex: "#ffd98e", terminal: 222 },
    Swatch { name: "blue", hex: "#a8d5f7", terminal: 153 },
    Swatch { name: "green", hex: "#b5e2a8", terminal: 151 },
    Swatch { name: "red", hex: "#f7b2ad", terminal: 217 },
    Swatch { name: "purple", hex: "#d3c0f2", terminal: 183 },
    Swatch { name: "cyan", hex: "#9fe5da", terminal: 122 },
    Swatch { name: "yellow", hex: "#f5f0a0", terminal: 229 },
    Swatch { name: "pink", hex: "#f8c4e4", terminal: 225 },
    Swatch { name: "brown", hex: "#d9c3a5", terminal: 180 },
    Swatch { name: "grey", hex: "#cfd6de", terminal: 252 },
    Swatch { name: "indigo", hex: "#b0b8f5", terminal: 147 },
    Swatch { name: "lime", hex: "#d7ef8c", terminal: 192 },
];

/// In degrees. Stepping the hue by the golden angle keeps any number of colours well spread.
const GOLDEN_ANGLE: usize = 137;
/// As fractions of the font size: a generous width for a character, and how far the baseline is below the text's
/// middle.
const CHARACTER_WIDTH: f64 = 0.6;
const BASELINE_DROP: f64 = 0.35;

/// The colour of a label, by its rank.
pub fn colour(rank: usize) -> String {
    if let Some(swatch) = PALETTE.get(rank) {
        return swatch.hex.into();
    }
    let hue = rank * GOLDEN_ANGLE % 360;
    let lightness = [72, 78, 84][rank % 3];
    format!("hsl({hue}, 60%, {lightness}%)")
}

pub fn terminal_colour(rank: usize) -> u8 {
    PALETTE[rank % PALETTE.len()].terminal
}

/// About how wide a text is drawn, erring on the wide side since the font is the viewer's.
pub fn text_width(text: &str, size: f64) -> f64 {
    width(&printable(text)) as f64 * size * CHARACTER_WIDTH
}

/// The width of the widest text, or 0 if there is none.
pub fn widest<'t>(texts: impl IntoIterator<Item = &'t String>, size: f64) -> f64 {
    texts.into_iter().map(|text| text_width(text, size)).fold(0.0, f64::max)
}

fn rounded(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}

/// A text centred on the point, unless the caller overrides its `text-anchor`.
pub fn label(text: &str, (x, y): Point, size: f64) -> Text {
    Text::new(printable(text))
        .set("x", rounded(x))
        .set("y", rounded(y + size * BASELINE_DROP))
        .set("font-size", rounded(size))
}

/// A text that starts at the point.
pub fn label_from(text: &str, start: Point, size: f64) -> Text {
    label(text, start, size).set("text-anchor", "start")
}

/// The `points` of a polyline or a polygon.
pub fn point_list(points: &[Point]) -> String {
    Vec::from_iter(points.iter().map(|(x, y)| format!("{},{}", rounded(*x), rounded(*y)))).join(" ")
}

pub fn circle((x, y): Point, radius: f64, fill: &str) -> Circle {
    Circle::new().set("cx", rounded(x)).set("cy", rounded(y)).set("r", rounded(radius)).set("fill", fill)
}

pub fn line((x1, y1): Point, (x2, y2): Point, colour: &str, thickness: f64) -> Line {
    let line = Line::new().set("x1", rounded(x1)).set("y1", rounded(y1)).set("x2", rounded(x2)).set("y2", rounded(y2));
    line.set("stroke", colour).set("stroke-width", thickness)
}

pub fn rectangle((x, y): Point, (width, height): Point, fill: &str) -> Rectangle {
    Rectangle::new()
        .set("x", rounded(x))
        .set("y", rounded(y))
        .set("width", rounded(width))
        .set("height", rounded(height))
        .set("fill", fill)
}

/// Shapes whose top left corner is the origin.
#[derive(Default)]
pub struct Drawing {
    shapes: Vec<Box<dyn Node>>,
    pub size: Point,
}

impl Drawing {
    pub fn add(&mut self, shape: impl Node) {
        self.shapes.push(Box::new(shape));
    }

    pub fn reach(&mut self, (x, y): Point) {
        self.size = (self.size.0.max(x), self.size.1.max(y));
    }

    /// A row of coloured squares with their labels, under everything so far.
    pub fn add_legend<'l>(&mut self, labels: impl Iterator<Item = (usize, &'l String)>) {
        const SQUARE: f64 = 14.0;
        const TEXT_INDENT: f64 = 20.0;
        const TEXT_SIZE: f64 = 13.0;
        const ROW_HEIGHT: f64 = 22.0;
        /// So that a narrow picture does not get one label to a row.
        const LEAST_WIDTH: f64 = 300.0;
        let mut x = 0.0;
        let mut y = self.size.1 + 16.0;
        for (rank, text) in labels {
            let length = TEXT_INDENT + text_width(text, TEXT_SIZE);
            if x > 0.0 && x + length > self.size.0.max(LEAST_WIDTH) {
                x = 0.0;
                y += ROW_HEIGHT;
            }
            self.add(rectangle((x, y), (SQUARE, SQUARE), &colour(rank)).set("stroke", INK).set("stroke-width", 0.5));
            self.add(label_from(text, (x + TEXT_INDENT, y + SQUARE / 2.0), TEXT_SIZE));
            self.reach((x + length, y + SQUARE));
            x += length + SQUARE;
        }
    }

    /// Lines of text under everything so far.
    pub fn add_paragraph(&mut self, paragraph: &str) {
        const SIZE: f64 = 13.0;
        const LEADING: f64 = 18.0;
        /// Prose is narrower than the digits and capitals that `text_width` allows for.
        const NARROWING: f64 = 0.8;
        let room = self.size.0.max(320.0);
        let mut lines: Vec<String> = Vec::new();
        for word in paragraph.split_whitespace() {
            match lines.last_mut().filter(|line| NARROWING * text_width(&format!("{line} {word}"), SIZE) <= room) {
                Some(line) => *line += &format!(" {word}"),
                None => lines.push(word.into()),
            }
        }
        let top = self.size.1 + LEADING + 6.0;
        for (place, line) in lines.iter().enumerate() {
            let y = top + place as f64 * LEADING;
            self.add(label_from(line, (0.0, y), SIZE));
            self.reach((room.max(NARROWING * text_width(line, SIZE)), y + SIZE / 2.0));
        }
    }

    pub fn under_heading(self, heading: &str) -> Drawing {
        const SIZE: f64 = 22.0;
        const HEIGHT: f64 = 42.0;
        let mut page =
            Drawing { shapes: Vec::new(), size: (self.size.0.max(text_width(heading, SIZE)), self.size.1 + HEIGHT) };
        page.add(label_from(heading, (0.0, SIZE / 2.0), SIZE).set("font-weight", "bold"));
        let lowered = Group::new().set("transform", format!("translate(0 {HEIGHT})"));
        page.add(self.shapes.into_iter().fold(lowered, Group::add));
        page
    }

    pub fn finish(self, title: &str) -> String {
        const MARGIN: f64 = 16.0;
        let width = rounded(self.size.0 + 2.0 * MARGIN);
        let height = rounded(self.size.1 + 2.0 * MARGIN);
        let document = svg::Document::new()
            .set("viewBox", (-MARGIN, -MARGIN, width, height))
            .set("width", width)
            .set("height", height)
            .set("font-family", "Helvetica, Arial, sans-serif")
            .set("text-anchor", "middle")
            .set("stroke-linecap", "round")
            .set("fill", INK)
            .add(svg::node::element::Title::new(printable(title)))
            .add(rectangle((-MARGIN, -MARGIN), (width, height), "white"));
        self.shapes.into_iter().fold(document, svg::Document::add).to_string() + "\n"
    }
}
