//! Solutions, in each form that a shell shows.

use super::subject::Subject;
use super::{Diagnostic, Error, Puzzle, Solution};
use crate::base::budget::Stop;
use crate::base::diagnostic::{self as inner, Code};
use crate::base::source::Sources;
use crate::read::answer::AS_SHOWN;
use crate::read::compile::{Grounded, Program, Shown, value_of_json};
use crate::show::render::json::{self, SolutionLine};
use crate::show::render::picture::{self, Picture};
use crate::show::render::tables::{Table, inline, tables};
use crate::show::render::terminal::Paint;
use crate::show::render::{self, Entries, csv, handover, text, workbook};

type Result<T> = std::result::Result<T, Error>;

pub struct Viewer<'p> {
    subject: Subject<'p>,
    /// Notes waiting for `take_notes`. An undefined part of a display is noted only for the first solution with one.
    notes: Vec<inner::Diagnostic>,
    has_noted: bool,
    stop: Stop,
    /// Set once the stop has interrupted a display. From then on the variables are shown instead.
    has_given_up: bool,
    line: Option<SolutionLine>,
}

type Show = fn(&Program, &Grounded, &Sources, &[i64], &Stop) -> Option<inner::Result<Shown>>;

#[derive(Default)]
struct View {
    picture: Option<Picture>,
    tables: Vec<Table>,
}

impl<'p> Viewer<'p> {
    pub fn new(puzzle: &'p Puzzle, stop: Stop) -> Self {
        Viewer::of(puzzle.subject(), stop)
    }

    pub(super) fn of(subject: Subject<'p>, stop: Stop) -> Self {
        Viewer { subject, notes: Vec::new(), has_noted: false, stop, has_given_up: false, line: None }
    }

    /// The notes that showing has given rise to since the last call.
    pub fn take_notes(&mut self) -> Vec<Diagnostic> {
        Diagnostic::all(&std::mem::take(&mut self.notes), self.subject.sources)
    }

    /// Evaluates `[display]` or `[picture]`. `None` once the stop has interrupted an evaluation.
    fn evaluate(&mut self, show: Show, assignment: &[i64]) -> Result<Option<Shown>> {
        let Subject { program, grounded, sources } = self.subject;
        if self.has_given_up {
            return Ok(None);
        }
        let shown = show(program, grounded, sources, assignment, &self.stop).transpose();
        let Some(shown) = shown.map_err(|error| self.subject.error(error))? else {
            self.has_given_up = true;
            self.notes.push(inner::Diagnostic::new(
                Code::DisplayStopped,
                "stopped while working out what to show, so the variables are shown",
            ));
            return Ok(None);
        };
        if !shown.notes.is_empty() && !self.has_noted {
            self.notes.extend(shown.notes.iter().cloned());
            self.has_noted = true;
        }
        Ok(Some(shown))
    }

    /// `None` if the puzzle has no `[display]`, or there is no time for it.
    pub(super) fn display(&mut self, assignment: &[i64]) -> Result<Option<Entries>> {
        let shown = self.evaluate(Program::display, assignment)?.filter(|shown| !shown.entries.is_empty());
        Ok(shown.map(|shown| shown.entries.into_iter().map(|(name, _, value)| (name, value)).collect()))
    }

    /// The `[display]`, or else the visible variables.
    pub(super) fn entries(&mut self, assignment: &[i64]) -> Result<Entries> {
        Ok(self.display(assignment)?.unwrap_or_else(|| render::variables(&self.subject.grounded.model, assignment)))
    }

    fn view(&mut self, assignment: &[i64]) -> Result<View> {
        let shown = self.evaluate(Program::picture, assignment)?.filter(|shown| !shown.entries.is_empty());
        let picture = shown.map(|shown| picture::read(&shown.entries)).transpose();
        let picture = picture.map_err(|error| self.subject.error(error))?;
        Ok(View { picture, tables: tables(&self.entries(assignment)?) })
    }

    /// A solution for the terminal. A grid under `[picture]` replaces the tables of variables. Cells that differ from
    /// `earlier` are marked.
    pub fn text(&mut self, solution: &Solution, earlier: Option<&Solution>, paint: Paint) -> Result<String> {
        let earlier = earlier.map(|earlier| self.view(&earlier.assignment)).transpose()?.unwrap_or_default();
        let view = self.view(&solution.assignment)?;
        let grid = view.picture.and_then(|picture| picture.text(earlier.picture.as_ref(), paint));
        let shows_tables = grid.is_none() || self.subject.program.has_display();
        let tables = shows_tables.then(|| text::tables(&view.tables, &earlier.tables, paint));
        let shown: String = grid.into_iter().chain(tables).map(|text| text + "\n").collect();
        Ok(shown + &solution.standing().text(&self.subject.words(), paint))
    }

    /// Adds the line that `--json` prints to `line`.
    pub fn json(&mut self, solution: &Solution, line: &mut String) -> Result<()> {
        let mut more = solution.standing().fields();
        more.extend(self.display(&solution.assignment)?.map(|display| ("display".into(), json::entries(&display))));
        let model = &self.subject.grounded.model;
        if model.lists.is_empty() {
            self.line.get_or_insert_with(|| SolutionLine::new(model)).write(line, &solution.assignment, &more);
        } else {
            json::write_solution(line, model, &solution.assignment, &more);
        }
        Ok(())
    }

    pub fn csv(&mut self, solution: &Solution) -> Result<String> {
        Ok(csv::tables(&tables(&self.entries(&solution.assignment)?)))
    }

    /// Whether every text that a variable can take is ASCII.
    pub fn has_only_ascii(&self) -> bool {
        self.subject.grounded.model.texts.iter().all(|text| text.is_ascii())
    }

    /// For a page: a picture, if there is one worth showing, and the tables. The missed wishes and the changes come last.
    pub fn slide(&mut self, solution: &Solution) -> Result<(Option<String>, Vec<Table>)> {
        /// A `[display]` of a few short cells, such as a board, is better drawn than tabulated.
        const MOST_CELLS_DRAWN: usize = 1000;
        let (program, standing) = (self.subject.program, solution.standing());
        let shown = if program.has_picture() {
            self.display(&solution.assignment)?
        } else {
            Some(self.entries(&solution.assignment)?)
        };
        let mut tables = tables(&shown.unwrap_or_default());
        let cells = || tables.iter().flat_map(Table::cells);
        let is_board = cells().count() <= MOST_CELLS_DRAWN && cells().all(|cell| inline(cell).chars().count() <= 3);
        let is_drawn = program.has_picture() || program.has_display() && is_board;
        tables.retain(|_| program.has_picture() || !is_drawn);
        let changes = standing.changes.iter().filter(|changes| !changes.is_empty());
        tables.extend(changes.map(|changes| handover::changes_made(&self.subject.grounded.model, changes)));
        let missed = standing.missed.iter().filter(|missed| !missed.is_empty());
        tables.extend(missed.map(|missed| handover::wishes_missed(&self.subject.words(), missed)));
        Ok((is_drawn.then(|| self.svg(solution)).transpose()?, tables))
    }

    /// A workbook with a summary, the `[display]`, then the variables so that it can be read back as an answer, and
    /// then the missed wishes and the changes. `verdict` is the sentence that ended the search, if it is at hand.
    pub fn workbook(&mut self, solution: &Solution, verdict: Option<&str>) -> Result<Vec<u8>> {
        let (model, assignment) = (&self.subject.grounded.model, &solution.assignment);
        let variables = render::variables(model, assignment);
        let mut shown = self.display(assignment)?.unwrap_or_default();
        for (name, _) in shown.iter_mut().filter(|(name, _)| model.arrays.iter().any(|array| array.name == *name)) {
            *name = format!("{name}{AS_SHOWN}").as_str().into();
        }
        let standing = solution.standing();
        let mut all = vec![handover::summary(self.subject.program.title.as_deref(), verdict, &standing)];
        all.extend(tables(&shown));
        all.extend(tables(&variables));
        all.extend(standing.missed.as_ref().map(|missed| handover::wishes_missed(&self.subject.words(), missed)));
        all.extend(standing.changes.as_ref().map(|changes| handover::changes_made(model, changes)));
        workbook::write(&all).map_err(|error| {
            inner::Diagnostic::new(Code::CannotWrite, format!("the answer does not fit in a workbook: {error}")).into()
        })
    }

    pub fn svg(&mut self, solution: &Solution) -> Result<String> {
        self.svg_of(&solution.assignment)
    }

    pub(super) fn svg_of(&mut self, assignment: &[i64]) -> Result<String> {
        let view = self.view(assignment)?;
        let picture = view.picture.unwrap_or_else(|| Picture::of_tables(&view.tables));
        Ok(picture.svg(self.subject.program.title.as_deref().unwrap_or("A solution")))
    }
}

/// A line that `--json` has printed, as tables. The puzzle is not at hand, so there is no picture.
pub fn text_of_solution_line(line: &str, paint: Paint) -> String {
    let line: serde_json::Value = serde_json::from_str(line).unwrap_or_default();
    let shown = line.get("display").unwrap_or(&line["solution"]).as_object().into_iter().flatten();
    let entries = shown.filter_map(|(name, value)| Some((name.as_str().into(), value_of_json(value)?)));
    text::tables(&tables(&Vec::from_iter(entries)), &[], paint) + "\n"
}
