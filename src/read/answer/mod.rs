//! An answer that someone has kept or edited, as JSON or as the tables of a spreadsheet, matched to a model's variables.

mod cells;
mod json;
mod tables;
mod unknown_keys;
mod vocabulary;

use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::files::Files;
use crate::base::source::Sources;
use crate::base::text::Text;
use crate::model::{Model, Value, VarId};
use crate::read::document::{Address, Row, read_source, split_rows};
pub use json::Fields;
use std::path::Path;

/// The titles of the tables in a workbook that are about its solution, and no part of it.
pub const WISHES_MISSED: &str = "Wishes missed";
pub const CHANGES_MADE: &str = "Changes made";
/// Ends the name of an entry of `[display]` that a variable has too, where both are written.
pub const AS_SHOWN: &str = " as shown";

/// An answer as it stands in its file.
pub struct AnswerFile {
    name: String,
    contents: Contents,
}

enum Contents {
    Json(Vec<Fields>),
    Rows(Vec<Row>),
}

pub struct Answer {
    /// By variable. Nothing where the answer leaves it open, or has a value outside the domain.
    pub given: Vec<Option<i64>>,
    pub outside: Vec<(VarId, Value)>,
    /// The parts that name no variable. Each may be a misspelt one, whose values would be lost.
    pub strays: Vec<Diagnostic>,
    /// The keys that a variable lacks, perhaps since the puzzle has changed.
    pub unknown_keys: Vec<Diagnostic>,
}

fn misfit(message: String) -> Diagnostic {
    Diagnostic::new(Code::BadAnswer, message)
}

/// Each looks for a near name, so only the first few are kept.
fn add_misfit(misfits: &mut Vec<Diagnostic>, misfit: impl FnOnce() -> Diagnostic) {
    const MOST: usize = 20;
    if misfits.len() < MOST {
        misfits.push(misfit());
    }
}

impl AnswerFile {
    pub fn open(files: &dyn Files, path: &Path, sources: &mut Sources) -> Result<Self> {
        let name = path.display().to_string();
        if let Some(address) = Address::of(path, None) {
            return Ok(AnswerFile { name, contents: Contents::Rows(address.read_rows(files, sources)?) });
        }
        let source = read_source(files, path, None, sources)?;
        let text = &sources.get(source).text;
        let has_ending = |wanted: &str| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(wanted));
        let contents = if has_ending("json") || text.trim_start().starts_with(['{', '[']) {
            Contents::Json(json::lines(&name, text)?)
        } else {
            Contents::Rows(split_rows(text, source, has_ending("tsv"))?.rows)
        };
        Ok(AnswerFile { name, contents })
    }

    /// `shown` has the names under `[display]`, whose tables are passed over without a word.
    pub fn fit(&self, model: &Model, shown: &[Text]) -> Result<Answer> {
        match &self.contents {
            Contents::Json(lines) => Answer::of_json(model, json::solution(&self.name, lines, model)?),
            Contents::Rows(rows) => tables::read(&self.name, rows, model, shown),
        }
    }
}

impl Answer {
    pub fn empty(model: &Model) -> Answer {
        Answer {
            given: vec![None; model.variable_count()],
            outside: Vec::new(),
            strays: Vec::new(),
            unknown_keys: Vec::new(),
        }
    }

    fn set(&mut self, model: &Model, variable: VarId, value: Value) {
        self.given[variable] = model.encode(variable, &value);
        if self.given[variable].is_none() {
            self.outside.push((variable, value));
        }
    }

    /// How many visible variables have none.
    pub fn open(&self, model: &Model) -> usize {
        model.visible_variables().filter(|variable| self.given[*variable].is_none()).count()
    }

    /// The variables that have a value from their domain.
    pub fn values(&self) -> impl Iterator<Item = (VarId, i64)> {
        self.given.iter().enumerate().filter_map(|(variable, code)| Some((variable, (*code)?)))
    }
}
