//! A puzzle and its solutions, in the forms that a page or a notebook shows.

use crate::api::{Error, Puzzle, Solution, Viewer};
use crate::base::budget::Stop;
use crate::base::diagnostic::Diagnostic;
use crate::show::render::json::{Fields, fields};
use crate::show::render::tables::{Table, TableShape, inline};
use crate::show::render::terminal::Paint;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

/// A solution as a binding keeps it, to pass back to `show` later. It travels as an opaque string, so that the host
/// language cannot round its numbers.
#[derive(Serialize, Deserialize)]
pub struct Ticket {
    pub assignment: Vec<i64>,
    pub costs: Vec<i128>,
}

pub fn facts(puzzle: &Puzzle) -> String {
    let (variables, instances) = puzzle.size();
    let mut facts = fields! { "title": puzzle.title(), "description": puzzle.draft().description() };
    facts.extend(fields! { "has_picture": puzzle.has_picture(), "variables": variables, "instances": instances });
    Json::Object(facts).to_string()
}

/// Renders the unsolved puzzle if `form` is `blank` or `handout`, and otherwise the solution on `ticket`. After
/// `xlsx` and a space may come the sentence that ended the search.
pub fn show(puzzle: &Puzzle, form: &str, ticket: &str) -> Result<Vec<u8>, Error> {
    let solution = || {
        let fits = |ticket: &Ticket| ticket.assignment.len() == puzzle.size().0;
        let ticket = serde_json::from_str(ticket).ok().filter(fits);
        let ticket = ticket.ok_or_else(|| Diagnostic::bug("a solution is of another puzzle"))?;
        Ok::<_, Error>(Solution::new(puzzle, &ticket.assignment, &ticket.costs))
    };
    Ok(match form {
        "blank" => puzzle.preview()?.into(),
        "handout" => puzzle.blank()?.into(),
        "json" => solution()?.to_string().into(),
        "text" => solution()?.text()?.into(),
        "display" => solution()?.display()?.to_string().into(),
        "csv" => solution()?.csv()?.into(),
        "svg" => solution()?.svg()?.into(),
        "xlsx" => solution()?.xlsx()?,
        _ if let Some(verdict) = form.strip_prefix("xlsx ") => solution()?.xlsx_with_verdict(verdict)?,
        "slide" => {
            let solution = solution()?;
            let (svg, tables) = Viewer::new(puzzle, Stop::default()).slide(&solution)?;
            Json::Object(slide(svg, &tables, &solution.standing().ranks(Paint::default()))).to_string().into()
        }
        _ => return Err(Diagnostic::bug("a solution was asked for in an unknown form").into()),
    })
}

/// The fields of one item on a page: an optional picture, some tables and a text.
pub fn slide(svg: Option<String>, tables: &[Table], text: &str) -> Fields {
    let table = |table: &Table| {
        let header = (table.form == TableShape::Columns || table.has_column_keys).then_some(&table.header);
        let row = |(key, cells): &(String, Vec<_>)| json!([key, Vec::from_iter(cells.iter().map(inline))]);
        let rows = Json::from_iter(table.rows.iter().map(row));
        json!({ "title": table.title, "header": header, "has_row_keys": table.has_row_keys, "rows": rows,
            "is_variable": table.is_array && table.form == TableShape::Grid })
    };
    fields! { "svg": svg, "tables": Json::from_iter(tables.iter().map(table)), "text": text }
}
