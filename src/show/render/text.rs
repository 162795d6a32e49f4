//! Tables for a person at a terminal.

use super::tables::{Table, TableShape, inline};
use super::terminal::{Paint, bands, padding, printable, width, wrapped};
use crate::read::value::Value;
use std::ops::Range;

/// A grid whose cells are all at most this wide gets columns of one width, so that it looks like a board.
const WIDEST_EVEN_CELL: usize = 4;
/// Cells of at most this width are separated by one space, and wider ones by two.
const WIDEST_CLOSE_CELL: usize = 2;

/// A cell that differs from the same one in `earlier` gets a star.
pub fn tables(tables: &[Table], earlier: &[Table], paint: Paint) -> String {
    let drawn =
        |(place, table)| Writer { table, earlier: earlier.get(place), paint, places: decimal_places(table) }.table();
    let drawn: Vec<String> = tables.iter().enumerate().map(drawn).collect();
    let is_tall = drawn.iter().any(|table| table.contains('\n'));
    drawn.join(if is_tall { "\n\n" } else { "\n" }) + if drawn.is_empty() { "" } else { "\n" }
}

struct Writer<'t> {
    table: &'t Table,
    earlier: Option<&'t Table>,
    paint: Paint,
    places: Vec<usize>,
}

/// For each column, the most digits after a point, so that amounts line up.
fn decimal_places(table: &Table) -> Vec<usize> {
    let places = |value: &Value| match value {
        Value::Rational(_) => value.to_string().split_once('.').map_or(0, |(_, fraction)| fraction.len()),
        _ => 0,
    };
    (0..table.header.len())
        .map(|column| table.rows.iter().map(|(_, cells)| places(&cells[column])).max().unwrap_or(0))
        .collect()
}

impl Writer<'_> {
    fn star(&self, row: usize, column: usize) -> &'static str {
        let value = self.table.rows[row].1.get(column);
        let differs = |earlier: &Table| earlier.rows.get(row).and_then(|(_, cells)| cells.get(column)) != value;
        if self.earlier.is_some_and(differs) { "*" } else { "" }
    }

    fn cell(&self, row: usize, column: usize) -> String {
        let text = match (&self.table.rows[row].1[column], self.table.form) {
            (Value::Truth(truth), TableShape::Grid) if self.table.is_array => if *truth { "#" } else { "." }.into(),
            (value @ (Value::Integer(_) | Value::Rational(_)), _)
                if let Some(places @ 1..) = self.places.get(column) =>
            {
                let digits = value.to_string();
                let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
                if digits.contains('/') { digits.clone() } else { format!("{whole}.{fraction:0<places$}") }
            }
            (value, _) => inline(value),
        };
        printable(&text).into_owned() + self.star(row, column)
    }

    fn key(&self, row: usize) -> String {
        printable(&self.table.rows[row].0).into_owned()
    }

    fn table(&self) -> String {
        let table = self.table;
        let rows = 0..table.rows.len();
        let title = self.paint.styled(Paint::BOLD, &printable(&table.title));
        match table.form {
            TableShape::Singles => {
                wrapped("", rows.map(|row| format!("{} = {}", self.key(row), self.cell(row, 0))), ", ")
            }
            TableShape::Columns if table.header.len() == 1 => self.column(&printable(&table.header[0])),
            TableShape::Columns => self.aligned(true),
            TableShape::Grid | TableShape::Records => format!("{title}\n{}", self.aligned(table.has_column_keys)),
            TableShape::Ragged | TableShape::Facts => {
                let key_width = rows.clone().map(|row| width(&self.key(row))).max().unwrap_or(0);
                let line = |row| {
                    let lead = format!("  {}:{} ", self.key(row), padding(&self.key(row), key_width));
                    wrapped(&lead, (0..table.rows[row].1.len()).map(|column| self.cell(row, column)), ", ")
                };
                format!("{title}\n{}", rows.map(line).collect::<Vec<_>>().join("\n"))
            }
        }
    }

    fn column(&self, name: &str) -> String {
        let table = self.table;
        let rows = 0..table.rows.len();
        if !table.has_row_keys {
            return wrapped(&format!("{name} = ["), rows.map(|row| self.cell(row, 0)), ", ") + "]";
        }
        if table.is_of_truths() {
            let true_rows = rows.filter(|row| table.rows[*row].1[0] == Value::Truth(true));
            return wrapped(&format!("{name} = {{"), true_rows.map(|row| self.key(row) + self.star(row, 0)), ", ")
                + "}";
        }
        if table.rows.iter().any(|(key, _)| key.parse::<i64>().is_err()) {
            return self.aligned(true);
        }
        let pairs: Vec<(String, String)> = rows.map(|row| (self.key(row), self.cell(row, 0))).collect();
        let key_width = pairs.iter().map(|(key, _)| width(key)).max().unwrap_or(0);
        let cell_width = pairs.iter().map(|(_, cell)| width(cell)).max().unwrap_or(0);
        let pair = |(key, cell): &(String, String)| {
            format!("{}{key}: {cell}{}", padding(key, key_width), padding(cell, cell_width))
        };
        wrapped(&format!("{name}  "), pairs.iter().map(pair), "   ")
    }

    fn aligned(&self, has_header: bool) -> String {
        let table = self.table;
        let mut lines: Vec<(String, Vec<String>)> = Vec::new();
        if has_header {
            lines.push((String::new(), table.header.iter().map(|name| printable(name).into_owned()).collect()));
        }
        for row in 0..table.rows.len() {
            lines.push((self.key(row), (0..table.header.len()).map(|column| self.cell(row, column)).collect()));
        }
        let column_width = |column: usize| lines.iter().map(|(_, cells)| width(&cells[column])).max().unwrap_or(0);
        let mut widths: Vec<usize> = (0..table.header.len()).map(column_width).collect();
        let widest = widths.iter().copied().max().unwrap_or(0);
        if table.form == TableShape::Grid && widest <= WIDEST_EVEN_CELL {
            widths.fill(widest);
        }
        let is_numeric = |column: usize| {
            table.rows.iter().all(|(_, cells)| matches!(cells[column], Value::Integer(_) | Value::Rational(_)))
        };
        let is_numeric: Vec<bool> = (0..widths.len()).map(is_numeric).collect();
        let key_width = lines.iter().map(|(key, _)| width(key)).max().unwrap_or(0);
        let indent = if table.form == TableShape::Grid { "  " } else { "" };
        let gap = if widest <= WIDEST_CLOSE_CELL { " " } else { "  " };
        let padded = |(column, cell): (usize, &String)| {
            let spaces = padding(cell, widths[column]);
            if is_numeric[column] { spaces + cell } else { cell.clone() + &spaces }
        };
        let band = |columns: Range<usize>| {
            let mut drawn = Vec::new();
            for (key, cells) in &lines {
                let cells: Vec<String> = columns.clone().map(|column| padded((column, &cells[column]))).collect();
                let key =
                    if table.has_row_keys { format!("{key}{}  ", padding(key, key_width)) } else { String::new() };
                drawn.push(format!("{indent}{key}{}", cells.join(gap)).trim_end().to_owned());
            }
            if has_header {
                drawn[0] = self.paint.styled(Paint::BOLD, &drawn[0]);
            }
            drawn.join("\n")
        };
        // Split a wide table into bands only if it has a header. Otherwise nothing would say which columns a band has.
        if !has_header {
            return band(0..widths.len());
        }
        let spaced: Vec<usize> = widths.iter().map(|width| width + gap.len()).collect();
        bands(indent.len() + key_width, &spaced).into_iter().map(band).collect::<Vec<_>>().join("\n\n")
    }
}
