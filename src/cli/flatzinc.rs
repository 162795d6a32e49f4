//! `solve flatzinc` and `solve minizinc`.

use super::console::{Console, Exit, Failure, Handled};
use super::disk::{self, cannot_write};
use super::flags::{Effort, FlatZinc};
use super::stepping::{self, Listener};
use super::stopping::unless_stopped;
use crate::decimal;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::document::read_source_up_to;
use crate::files::Disk;
use crate::flatzinc::{self, LARGEST_FILE_MIB, Translated, library};
use crate::query::{Mode, Report, Search, Settings, Status};
use crate::source::Sources;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const UNKNOWN: &str = "=====UNKNOWN=====\n";

pub fn run(flags: &FlatZinc, console: &mut Console<'_>) -> Handled {
    let start = Instant::now();
    let time_limit = flags.time_limit.filter(|limit| *limit > 0).map(Duration::from_millis);
    let effort = Effort {
        time_limit,
        threads: Some(flags.threads.clamp(1, Settings::MOST_THREADS)),
        seed: flags.seed.map(|seed| seed as u64),
    };
    let settings = Settings { is_free: flags.free, ..effort.settings() };
    let listing = match flags.solutions {
        Some(0) => Mode::All,
        Some(wanted) => Mode::First(wanted),
        None if flags.all => Mode::All,
        None => Mode::First(1),
    };
    let path = flags.file.clone();
    let translated = match unless_stopped(&settings.stop, move || read(&path, listing != Mode::First(1))) {
        Some(Ok(translated)) => translated,
        Some(Err((error, sources))) => {
            console.report(&[error], &sources);
            return Err(Failure::Reported);
        }
        None => {
            console.write(UNKNOWN);
            return Ok(Exit::Yes);
        }
    };
    let mode = if translated.model.cost().is_some() { Mode::Best } else { listing };
    let mut printer =
        Printer { flags, translated: &translated, console, start, reading: start.elapsed(), held_back: None };
    printer.log(&format!(
        "read {} variables and {} constraints",
        translated.model.variable_count(),
        translated.model.instances.len()
    ));
    let report = match stepping::run(&translated.model, mode, &settings, &mut printer) {
        Err(Failure::Stopped) => Report::default(),
        report => report?,
    };
    printer.finish(mode, &report);
    // The process is about to end, and freeing a large model piece by piece would take a while.
    std::mem::forget(translated);
    // MiniZinc takes any other status for an error.
    Ok(Exit::Yes)
}

fn read(path: &Path, lists: bool) -> std::result::Result<Translated, (Diagnostic, Sources)> {
    let mut sources = Sources::default();
    let source = read_source_up_to(LARGEST_FILE_MIB, &Disk, path, None, &mut sources);
    source.and_then(|source| flatzinc::read(&sources, source, lists)).map_err(|error| (error, sources))
}

struct Printer<'p, 'w> {
    flags: &'p FlatZinc,
    translated: &'p Translated,
    console: &'p mut Console<'w>,
    start: Instant,
    reading: Duration,
    /// The best solution so far, where only the last is to be printed.
    held_back: Option<Vec<i64>>,
}

impl Printer<'_, '_> {
    fn log(&mut self, message: &str) {
        if self.flags.verbose {
            self.console.aside(format!("% {:.3} s: {message}\n", self.start.elapsed().as_secs_f64()));
        }
    }

    fn print(&mut self, assignment: &[i64]) {
        self.console.write(self.translated.shown.solution(&self.translated.model, assignment));
    }

    fn objective(&self, cost: Option<i128>) -> Option<String> {
        Some(decimal::exact(&self.translated.model.objectives.first()?.as_written(cost?)))
    }

    fn finish(mut self, mode: Mode, report: &Report) {
        if let Some(best) = self.held_back.take() {
            self.print(&best);
        }
        let is_truncated = self.translated.is_truncated;
        if report.is_exhaustive && is_truncated {
            self.console.write("% A variable has no bounds, so the search was limited and proves nothing.\n");
        }
        self.console.write(match mode.status(&report.count, report.is_exhaustive && !is_truncated) {
            Status::Unsatisfiable => "=====UNSATISFIABLE=====\n",
            Status::Complete | Status::Optimal => "==========\n",
            _ if report.count == 0u8.into() => UNKNOWN,
            _ => "",
        });
        if self.flags.statistics {
            self.statistics(report);
        }
    }

    fn statistics(&mut self, report: &Report) {
        let seconds = |time: Duration| Some(format!("{:.6}", time.as_secs_f64()));
        let figures = [
            ("objective", self.objective(report.costs.first().copied())),
            ("objectiveBound", self.objective(report.bound.filter(|_| !self.translated.is_truncated))),
            ("nodes", Some(report.statistics.nodes.to_string())),
            ("failures", Some(report.statistics.conflicts.to_string())),
            ("restarts", Some(report.statistics.restarts.to_string())),
            ("variables", Some(self.translated.model.variable_count().to_string())),
            ("method", Some(format!("{:?}", report.methods.join(", ")))),
            ("initTime", seconds(self.reading)),
            ("solveTime", seconds(self.start.elapsed() - self.reading)),
        ];
        for (name, figure) in figures {
            if let Some(figure) = figure {
                self.console.write(format!("%%%mzn-stat: {name}={figure}\n"));
            }
        }
        self.console.write("%%%mzn-stat-end\n");
    }
}

impl Listener for Printer<'_, '_> {
    fn solution(&mut self, assignment: &[i64], costs: &[i128]) -> Result<()> {
        let cost = costs.first().copied();
        if let Some(objective) = self.objective(cost) {
            self.log(&format!("objective {objective}"));
        }
        if cost.is_some() && !self.flags.all && !self.flags.intermediate {
            self.held_back = Some(assignment.to_vec());
        } else {
            self.print(assignment);
        }
        Ok(())
    }

    fn pause(&mut self, _search: &Search, _is_last: bool) -> Result<()> {
        self.console.flush();
        Ok(())
    }

    fn is_listening(&self) -> bool {
        self.console.is_open()
    }
}

pub fn install(executable: &Path, folder: Option<PathBuf>, console: &mut Console<'_>) -> Handled {
    let no_home = || {
        Diagnostic::new(Code::BadFlag, "there is no home folder to write to")
            .help("name a folder: `solve minizinc DIR`")
    };
    let is_default = folder.is_none();
    let folder = folder.or_else(users_solvers).ok_or_else(no_home)?;
    for (path, contents) in library::files(executable) {
        let path = folder.join(path);
        path.parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .and_then(|()| disk::replace(&path, contents.as_ref()))
            .map_err(|error| cannot_write(&path, &error))?;
    }
    let setting = if is_default { String::new() } else { format!("MZN_SOLVER_PATH={} ", folder.display()) };
    console.say(&format!(
        "Wrote {}\nRun a model with: {setting}minizinc --solver solve model.mzn",
        folder.join("solve.msc").display()
    ));
    Ok(Exit::Yes)
}

/// Where MiniZinc looks for a user's own solvers.
fn users_solvers() -> Option<PathBuf> {
    let settings = if cfg!(windows) {
        PathBuf::from(std::env::var_os("APPDATA")?).join("MiniZinc")
    } else {
        std::env::home_dir()?.join(".minizinc")
    };
    Some(settings.join("solvers"))
}
