//! An answer that someone has kept or edited, as JSON or as the tables of a spreadsheet, matched to a model's
//! variables.

mod cells;
mod json;
mod list_tables;
mod lists;
mod tables;
mod unknown_keys;
mod vocabulary;

use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::files::Files;
use crate::base::source::Sources;
use crate::base::text::Text;
use crate::model::{Lists, Model, VarId};
use crate::read::document::{Address, Row, read_source, split_rows};
use crate::read::value::Value;
pub use json::Fields;
use lists::Flaw;
pub use lists::GivenLists;
use std::path::Path;

/// The titles of the workbook tables that describe a solution and hold no variables.
pub const SUMMARY: &str = "About this answer";
pub const WISHES_MISSED: &str = "Wishes missed";
pub const CHANGES_MADE: &str = "Changes made";
/// The suffix that a workbook adds to a `[display]` entry which has the same name as a variable.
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
    /// The code of each variable. `None` where the answer leaves it open, or has a value outside the domain.
    pub given: Vec<Option<i64>>,
    pub outside: Vec<(VarId, Value)>,
    /// The lists that it speaks of, each under its place in `Model::lists`, and what is wrong with them.
    pub lists: Vec<(usize, GivenLists)>,
    pub flaws: Vec<Flaw>,
    /// The parts that name no variable. Each may be a misspelt one, whose values would be lost.
    pub strays: Vec<Diagnostic>,
    /// Keys in the answer that their array lacks, perhaps because the puzzle has changed since.
    pub unknown_keys: Vec<Diagnostic>,
}

fn misfit(message: String) -> Diagnostic {
    Diagnostic::new(Code::BadAnswer, message)
}

/// Keeps only the first few diagnostics, because building each one searches for a similar name.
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

    /// Matches the answer to the model's variables. `shown` has the names under `[display]`, whose tables are skipped
    /// silently.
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
            lists: Vec::new(),
            flaws: Vec::new(),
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

    /// How many visible variables have no value. A list counts as one, by its head.
    pub fn open(&self, model: &Model) -> usize {
        let is_head =
            |lists: &Lists, it: VarId| (lists.head(0)..lists.head(lists.count())).contains(&(it - lists.next.start));
        let counts = |variable: &VarId| model.lists_owning(*variable).is_none_or(|lists| is_head(lists, *variable));
        model.visible_variables().filter(|variable| self.given[*variable].is_none()).filter(counts).count()
    }

    /// The variables that have a value from their domain.
    pub fn values(&self) -> impl Iterator<Item = (VarId, i64)> {
        self.given.iter().enumerate().filter_map(|(variable, code)| Some((variable, (*code)?)))
    }
}
