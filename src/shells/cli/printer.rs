//! Prints solutions as they come.

use super::checkpoint::Checkpoint;
use super::console::Console;
use super::output::Output;
use super::progress::Bar;
use crate::api::{Error, Mode, Options, Outcome, Progress, Puzzle, Question, Solution, Update, Viewer};
use crate::show::render::terminal::{Paint, printable};
use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::time::Instant;

type Result<T> = std::result::Result<T, Error>;

pub struct Printer<'p, 'w> {
    console: &'p mut Console<'w>,
    puzzle: &'p Puzzle,
    options: &'p Options,
    mode: Mode,
    pub is_csv: bool,
    pub svg: Option<&'p Output<'p>>,
    pub xlsx: Option<&'p Output<'p>>,
    pub checkpoint: Option<Checkpoint<'p>>,
    /// Whether the checkpoint holds everything that has been found.
    pub is_saved: bool,
    /// When the search ended.
    pub ended: Option<Instant>,
    bar: Bar,
    shares_terminal: bool,
    buffer: String,
    printed: u64,
    viewer: Viewer<'p>,
    /// The first solution, or the best.
    kept: Option<Solution>,
}

impl<'p, 'w> Printer<'p, 'w> {
    pub fn new(puzzle: &'p Puzzle, mode: Mode, options: &'p Options, console: &'p mut Console<'w>) -> Self {
        Printer {
            bar: Bar::new(console.manner.shows_progress),
            shares_terminal: console.manner.shows_progress && std::io::stdout().is_terminal(),
            console,
            puzzle,
            options,
            mode,
            is_csv: false,
            svg: None,
            xlsx: None,
            checkpoint: None,
            is_saved: false,
            ended: None,
            buffer: String::new(),
            printed: 0,
            viewer: Viewer::new(puzzle, options.stop()),
            kept: None,
        }
    }

    pub fn ask(&mut self, question: &Question) -> Result<Outcome> {
        let mut failure = None;
        let outcome = self.puzzle.ask(question, self.options, |update| {
            if failure.is_none() {
                failure = self.show(update).err();
            }
            if failure.is_none() && self.is_listening() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        self.bar.clear();
        failure.map_or(outcome, Err)
    }

    fn show(&mut self, update: Update<'_>) -> Result<()> {
        match update {
            Update::Solution(solution) => return self.solution(solution),
            Update::Progress(progress) => return self.progress(progress),
            Update::Diagnostic(warning) => self.console.report(std::slice::from_ref(warning)),
            Update::Remark(remark) => self.console.aside(format!("{remark}\n")),
            Update::Step(_) | Update::Made(_) => {}
        }
        Ok(())
    }

    /// Whether the search should go on. Once standard output is closed, it goes on only while the exit status may still
    /// be "no", or while a file would get a better solution.
    fn is_listening(&self) -> bool {
        let may_be_no = self.printed == 0 || self.mode == Mode::Unique;
        let has_file = self.svg.is_some() || self.xlsx.is_some() || self.checkpoint.is_some();
        self.console.is_open() || may_be_no || has_file && self.mode == Mode::Best
    }

    fn progress(&mut self, progress: &Progress<'_>) -> Result<()> {
        if progress.is_last() {
            self.ended = Some(Instant::now());
            self.bar.clear();
        } else if !progress.is_first() {
            self.bar.progress(progress);
        }
        // Flush what was found before more work is done. At the end of a JSON run no more work follows.
        if !(progress.is_first() || progress.is_last() && self.console.manner.is_json) {
            self.console.flush();
        }
        let is_due =
            |checkpoint: &&mut Checkpoint<'_>| !progress.is_preparing() && (progress.is_last() || checkpoint.is_due());
        let Some(checkpoint) = self.checkpoint.as_mut().filter(is_due) else { return Ok(()) };
        // The checkpoint of a listing counts its solutions as delivered. So flush first, and do not save if they could
        // not be written.
        self.console.flush();
        let text = (self.mode != Mode::All || self.console.is_open()).then(|| progress.checkpoint()).flatten();
        self.is_saved = text.is_some();
        Ok(text.map_or(Ok(()), |text| checkpoint.save(&text))?)
    }

    fn solution(&mut self, solution: &Solution) -> Result<()> {
        if self.shares_terminal {
            self.bar.clear();
        }
        self.printed += 1;
        if self.console.manner.is_json {
            let mut line = std::mem::take(&mut self.buffer);
            line.clear();
            self.viewer.json(solution, &mut line)?;
            self.write(&line);
            self.buffer = line;
        } else if !self.is_csv {
            self.write_for_a_person(solution)?;
        } else if self.mode != Mode::Best {
            self.write_csv(solution, self.printed == 1)?;
        }
        if self.kept.is_none() || self.mode == Mode::Best {
            self.kept = Some(solution.clone());
        }
        Ok(())
    }

    /// Writes what the viewer made, after any note that making it gave rise to.
    fn write(&mut self, shown: &str) {
        let notes = self.viewer.take_notes();
        if !notes.is_empty() {
            self.bar.clear();
            self.console.report(&notes);
        }
        self.console.write(shown);
    }

    /// Prints a solution as text. While optimising, only the objective is printed, and `finish` prints the best
    /// solution.
    fn write_for_a_person(&mut self, solution: &Solution) -> Result<()> {
        let paint = self.console.manner.paint;
        if self.printed == 1
            && !self.console.extra.contains_key("line")
            && let Some(title) = self.puzzle.title()
        {
            self.console.write(paint.styled(Paint::BOLD, &printable(title)) + "\n\n");
        }
        if self.mode == Mode::Best {
            let objectives = Vec::from_iter(solution.objectives().iter().map(ToString::to_string));
            self.console.say(&format!("objective {}", objectives.join(", ")));
            return Ok(());
        }
        if self.mode != Mode::First(1) && (self.mode != Mode::Unique || self.printed > 1) {
            self.console.write(paint.styled(Paint::DIM, &format!("Solution {}", self.printed)) + "\n");
        }
        let earlier = self.kept.as_ref().filter(|_| self.mode == Mode::Unique);
        let differences = earlier.map(|earlier| solution.differences(earlier));
        let text = self.viewer.text(solution, earlier, paint)?;
        self.write(&text);
        if let Some(differences) = differences {
            self.console.say(&format!("They differ at {differences}."));
        }
        Ok(())
    }

    fn write_csv(&mut self, solution: &Solution, is_first: bool) -> Result<()> {
        let rows = self.viewer.csv(solution)?;
        // Excel reads a file as UTF-8 only if it has a byte-order mark. That gets in the way of scripts, so it is left
        // out when everything is ASCII.
        let lead = match is_first {
            true if rows.is_ascii() && self.viewer.has_only_ascii() => "",
            true => "\u{feff}",
            false => "\n",
        };
        self.write(&format!("{lead}{rows}"));
        Ok(())
    }

    /// Writes what had to wait for the end of the search. Returns whether the search was cut short only because its
    /// reader had seen enough: standard output is closed, the answer is yes, and no file is waiting for more.
    pub fn finish(mut self, outcome: &Outcome) -> Result<bool> {
        let has_served_its_reader = !self.is_listening() && self.checkpoint.is_none();
        let Some(kept) = self.kept.take() else { return Ok(has_served_its_reader) };
        if self.mode == Mode::Best && self.is_csv {
            self.write_csv(&kept, true)?;
        } else if self.mode == Mode::Best && !self.console.manner.is_json {
            self.console.say("");
            let text = self.viewer.text(&kept, None, self.console.manner.paint)?;
            self.write(&text);
        }
        if let Some(output) = self.xlsx {
            let workbook = self.viewer.workbook(&kept, Some(&outcome.sentence))?;
            self.save(output, &workbook)?;
        }
        if let Some(output) = self.svg {
            let svg = self.viewer.svg(&kept)?;
            self.save(output, svg.as_bytes())?;
        }
        Ok(has_served_its_reader)
    }

    fn save(&mut self, output: &Output<'_>, bytes: &[u8]) -> Result<()> {
        self.write("");
        Ok(output.save(bytes, self.console)?)
    }
}
