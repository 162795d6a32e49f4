//! One search, with its answer printed: that of `solve FILE`, or that of one line under `--each`.

use super::checkpoint::Checkpoint;
use super::console::{Console, Exit, Handled};
use super::flags::{Method, Search};
use super::output::Output;
use super::printer::Printer;
use crate::api::{Mode, Options, Puzzle, Question, Status};
use crate::base::diagnostic::{Code, Diagnostic, Result, counted};
use crate::show::render::json::{Fields, fields};
use crate::show::render::members;
use std::time::{Duration, Instant};

/// A search as the flags and the file's goal ask for it.
pub struct Request<'f> {
    pub flags: &'f Search,
    pub question: &'f Question,
    pub mode: Mode,
    pub options: Options,
    pub svg: Option<&'f Output<'f>>,
    pub xlsx: Option<&'f Output<'f>>,
}

impl Request<'_> {
    pub fn check(&self) -> Result<()> {
        let flags = self.flags;
        let refusal = if flags.method == Method::Plain && (flags.checkpoint.is_some() || flags.part.is_some()) {
            "`--method plain` walks the whole tree in one go, so it takes neither `--checkpoint` nor `--part`"
        } else if flags.checkpoint.is_some() && self.mode.wanted().is_some() {
            "`--checkpoint` is for `--count`, `--all` and optimising"
        } else if self.mode == Mode::Count && (flags.svg.is_some() || flags.xlsx.is_some() || flags.csv) {
            "the goal is a count, so there is no solution to write; add `--first`"
        } else {
            return Ok(());
        };
        Err(Diagnostic::new(Code::BadFlag, refusal))
    }

    /// `start` is when the puzzle began to be read.
    pub fn answer(&self, puzzle: &Puzzle, start: Instant, console: &mut Console<'_>) -> Handled {
        let flags = self.flags;
        let loaded = Instant::now();
        let mut printer = Printer::new(puzzle, self.mode, &self.options, console);
        printer.is_csv = flags.csv;
        printer.svg = self.svg;
        printer.xlsx = self.xlsx;
        printer.checkpoint = flags.checkpoint.as_deref().map(Checkpoint::new);
        let mut outcome = printer.ask(self.question)?;
        let (is_saved, ended) = (printer.is_saved, printer.ended.unwrap_or_else(Instant::now));
        let has_served_its_reader = printer.finish(&outcome)?;

        if let Some(statistics) = outcome.statistics.take() {
            if flags.checkpoint.is_some() && !is_saved {
                console.aside(UNSAVED);
            }
            if flags.checkpoint.is_some() && flags.part.is_none() && outcome.status == Status::Stopped {
                outcome.sentence += " The same command goes on from here.";
            }
            if flags.stats {
                report_statistics(statistics, loaded - start, ended - loaded, console);
            }
        }
        let exit = if flags.csv { console.sum_up_aside(outcome) } else { console.finish(outcome) };
        Ok(if has_served_its_reader { Exit::Yes } else { exit })
    }
}

const UNSAVED: &str =
    "The search was at a point that cannot be saved, so the next run repeats the work since the last save.\n";

fn report_statistics(mut statistics: Fields, loading: Duration, searching: Duration, console: &mut Console<'_>) {
    let [loading, searching] = [loading, searching].map(|time| time.as_secs_f64());
    let amounts =
        |nouns: &[&str]| Vec::from_iter(nouns.iter().map(|noun| counted(&statistics[&format!("{noun}s")], noun)));
    console.aside(format!(
        "model   {}\nmethod  {}\nsearch  {}\ntime    {:.1} ms to load, {:.1} ms to search\n",
        amounts(&["variable", "instance"]).join(", "),
        statistics["method"].as_str().unwrap_or_default(),
        amounts(&["node", "conflict", "restart"]).join(", "),
        loading * 1e3,
        searching * 1e3
    ));
    members::lines(&statistics["members"]).for_each(|line| console.aside(format!("  {line}\n")));
    statistics.extend(fields! { "load_seconds": loading, "search_seconds": searching });
    console.extra.insert("stats".into(), statistics.into());
}
