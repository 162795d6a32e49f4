//! Prints solutions as they come.

use super::checkpoint::Checkpoint;
use super::console::Console;
use super::output::Output;
use super::progress::Bar;
use super::stepping::Listener;
use crate::api::subject::{Subject, Viewer};
use crate::budget::Stop;
use crate::decimal::Rational;
use crate::diagnostic::Result;
use crate::query::{Mode, Search};
use crate::render::explain;
use crate::render::json::{self, SolutionLine};
use crate::render::standing::Standing;
use crate::render::terminal::{Paint, printable};
use crate::render::verdict::in_a_row;
use std::io::IsTerminal;

pub struct Printer<'p, 'w> {
    pub console: &'p mut Console<'w>,
    subject: Subject<'p>,
    mode: Mode,
    pub is_csv: bool,
    pub svg: Option<&'p Output<'p>>,
    pub xlsx: Option<&'p Output<'p>>,
    pub checkpoint: Option<Checkpoint<'p>>,
    /// The checkpoint holds all that was found.
    pub is_saved: bool,
    has_begun: bool,
    bar: Bar,
    shares_terminal: bool,
    line: Option<SolutionLine>,
    buffer: String,
    printed: u64,
    viewer: Viewer<'p>,
    /// The first solution, or the best.
    kept: Option<Vec<i64>>,
    /// Of the latest solution, by rank.
    pub costs: Vec<i128>,
}

impl<'p, 'w> Printer<'p, 'w> {
    pub fn new(subject: Subject<'p>, mode: Mode, stop: &Stop, console: &'p mut Console<'w>) -> Self {
        let model = &subject.grounded.model;
        Printer {
            bar: Bar::new(console.manner.shows_progress, &model.objectives),
            shares_terminal: console.manner.shows_progress && std::io::stdout().is_terminal(),
            line: (console.manner.is_json && mode != Mode::Count).then(|| SolutionLine::new(model)),
            console,
            subject,
            mode,
            is_csv: false,
            svg: None,
            xlsx: None,
            checkpoint: None,
            is_saved: false,
            has_begun: false,
            buffer: String::new(),
            printed: 0,
            viewer: Viewer::new(subject, stop.clone()),
            kept: None,
            costs: Vec::new(),
        }
    }

    /// Writes what the viewer made, after any note that making it gave rise to.
    fn write(&mut self, shown: &str) {
        if !self.viewer.notes.is_empty() {
            self.bar.clear();
            self.console.report(&std::mem::take(&mut self.viewer.notes), self.subject.sources);
        }
        self.console.write(shown);
    }

    fn standing(&self, assignment: &[i64]) -> Standing<'p> {
        Standing::of(&self.subject.grounded.model, assignment, &self.costs)
    }

    fn write_text(&mut self, assignment: &[i64], earlier: Option<&[i64]>) -> Result<()> {
        let paint = self.console.manner.paint;
        let text = self.viewer.text(assignment, earlier, paint)? + &self.standing(assignment).text(paint);
        self.write(&text);
        if let Some(earlier) = earlier {
            let differences = explain::differences(&self.subject.grounded.model, earlier, assignment);
            self.console.say(&format!("They differ at {differences}."));
        }
        Ok(())
    }

    fn write_csv(&mut self, assignment: &[i64], is_first: bool) -> Result<()> {
        let rows = self.viewer.csv(assignment)?;
        // Excel takes a file for UTF-8 only if it has a byte-order mark, which a script would rather not meet.
        let is_ascii = || rows.is_ascii() && self.subject.grounded.model.texts.iter().all(|text| text.is_ascii());
        let lead = match is_first {
            true if is_ascii() => "",
            true => "\u{feff}",
            false => "\n",
        };
        self.write(&format!("{lead}{rows}"));
        Ok(())
    }

    fn write_json(&mut self, assignment: &[i64]) -> Result<()> {
        let mut more = self.standing(assignment).fields();
        if let Some(display) = self.viewer.display(assignment)? {
            more.insert("display".into(), json::entries(&display));
        }
        let mut buffer = std::mem::take(&mut self.buffer);
        buffer.clear();
        if let Some(line) = &self.line {
            line.write(&mut buffer, assignment, &more);
        }
        self.write(&buffer);
        self.buffer = buffer;
        Ok(())
    }

    /// On the way to the optimum, only the objective is shown.
    fn write_for_a_person(&mut self, assignment: &[i64], objectives: &[Rational]) -> Result<()> {
        let paint = self.console.manner.paint;
        if self.printed == 1
            && !self.console.extra.contains_key("line")
            && let Some(title) = &self.subject.program.title
        {
            self.console.write(paint.styled(Paint::BOLD, &printable(title)) + "\n\n");
        }
        if self.mode == Mode::Best {
            self.console.say(&format!("objective {}", in_a_row(objectives)));
            return Ok(());
        }
        if self.mode != Mode::First(1) && (self.mode != Mode::Unique || self.printed > 1) {
            self.console.write(paint.styled(Paint::DIM, &format!("Solution {}", self.printed)) + "\n");
        }
        let earlier = if self.mode == Mode::Unique { self.kept.clone() } else { None };
        self.write_text(assignment, earlier.as_deref())
    }

    /// Standard output was closed when the answer was sure to be yes, and no file waits for the rest.
    pub fn has_served_its_reader(&self) -> bool {
        !self.is_listening() && self.checkpoint.is_none()
    }

    /// Writes what had to wait for the end of the search.
    pub fn finish(mut self) -> Result<()> {
        self.bar.clear();
        let Some(kept) = self.kept.take() else { return Ok(()) };
        if self.mode == Mode::Best && self.is_csv {
            self.write_csv(&kept, true)?;
        } else if self.mode == Mode::Best && self.line.is_none() {
            self.console.say("");
            self.write_text(&kept, None)?;
        }
        if let Some(output) = self.xlsx {
            let workbook = self.viewer.workbook(&kept)?;
            self.save(output, &workbook)?;
        }
        let Some(output) = self.svg else { return Ok(()) };
        let svg = self.viewer.svg(&kept)?;
        self.save(output, svg.as_bytes())
    }

    fn save(&mut self, output: &Output<'_>, bytes: &[u8]) -> Result<()> {
        self.write("");
        output.save(bytes, self.console)
    }
}

impl Listener for Printer<'_, '_> {
    fn pause(&mut self, search: &Search, is_last: bool) -> Result<()> {
        if self.has_begun && !is_last {
            self.console.flush();
            self.bar.progress(&search.report());
        }
        self.has_begun = true;
        let Some(checkpoint) = self.checkpoint.as_mut().filter(|checkpoint| is_last || checkpoint.is_due()) else {
            return Ok(());
        };
        // The frontier of a listing counts the solutions as delivered, so they must have left the buffer.
        self.console.flush();
        let frontier = search.frontier().filter(|_| self.mode != Mode::All || self.console.is_open());
        self.is_saved = frontier.is_some();
        frontier.map_or(Ok(()), |frontier| checkpoint.save(&frontier))
    }

    /// With no reader left, the search goes on while the answer may be no, or a file would get a better solution.
    fn is_listening(&self) -> bool {
        let may_be_no = self.printed == 0 || self.mode == Mode::Unique;
        let has_file = self.svg.is_some() || self.xlsx.is_some() || self.checkpoint.is_some();
        self.console.is_open() || may_be_no || has_file && self.mode == Mode::Best
    }

    fn solution(&mut self, assignment: &[i64], costs: &[i128]) -> Result<()> {
        if self.shares_terminal {
            self.bar.clear();
        }
        self.printed += 1;
        let model = &self.subject.grounded.model;
        let objectives = model.as_written(costs);
        if self.mode == Mode::Best {
            self.costs = costs.to_vec();
        }
        if self.line.is_some() {
            self.write_json(assignment)?;
        } else if !self.is_csv {
            self.write_for_a_person(assignment, &objectives)?;
        } else if self.mode != Mode::Best {
            self.write_csv(assignment, self.printed == 1)?;
        }
        if self.kept.is_none() || self.mode == Mode::Best {
            self.kept = Some(assignment.to_vec());
        }
        Ok(())
    }
}
