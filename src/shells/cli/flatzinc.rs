//! `solve flatzinc` and `solve minizinc`.

use super::console::{Console, Exit, Handled};
use super::disk::{self, cannot_write};
use super::flags::{self, Effort};
use crate::api::Mode;
use crate::api::flatzinc::{FlatZinc, UNKNOWN, Update, library};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::show::render::members;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// MiniZinc takes any exit status but 0 for an error, so every answer exits with 0, even "unsatisfiable".
pub fn run(flags: &flags::FlatZinc, console: &mut Console<'_>) -> Handled {
    let start = Instant::now();
    let time_limit = flags.time_limit.filter(|limit| *limit > 0).map(Duration::from_millis);
    let mut options =
        Effort { time_limit, threads: Some(flags.threads), seed: flags.seed.map(|seed| seed as u64) }.options()?;
    options.times_members = flags.verbose;
    let listing = match flags.solutions {
        Some(0) => Mode::All,
        Some(wanted) => Mode::First(wanted),
        None if flags.all => Mode::All,
        None => Mode::First(1),
    };
    let model = match FlatZinc::read(&flags.file, listing, &options) {
        Err(error) if error.is_stop() => {
            console.write(UNKNOWN);
            return Ok(Exit::Yes);
        }
        model => model?,
    };
    let reading = start.elapsed();
    let log = |message: String, console: &mut Console<'_>| {
        if flags.verbose {
            console.aside(format!("% {:.3} s: {message}\n", start.elapsed().as_secs_f64()));
        }
    };
    let (variables, constraints) = model.size();
    log(format!("read {variables} variables and {constraints} constraints"), console);

    // The best solution so far, where only the last is to be printed.
    let mut held_back = None;
    let outcome = model.search(&options, flags.free, &mut |update| {
        match update {
            Update::Solution(assignment, None) => console.write(model.text(assignment)),
            Update::Solution(assignment, Some(objective)) => {
                log(format!("objective {objective}"), console);
                if flags.all || flags.intermediate {
                    console.write(model.text(assignment));
                } else {
                    held_back = Some(assignment.to_vec());
                }
            }
            Update::Pause => console.flush(),
        }
        if console.is_open() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    console.write(held_back.map(|best| model.text(&best)).unwrap_or_default() + &outcome.verdict);
    members::lines(&outcome.members).for_each(|line| log(line, console));
    if flags.statistics {
        let times = [("initTime", reading), ("solveTime", start.elapsed() - reading)];
        let times = times.map(|(name, time)| (name, format!("{:.6}", time.as_secs_f64())));
        for (name, figure) in outcome.statistics.into_iter().chain(times) {
            console.write(format!("%%%mzn-stat: {name}={figure}\n"));
        }
        console.write("%%%mzn-stat-end\n");
    }
    // The process is about to end, and freeing a large model piece by piece would take a while.
    std::mem::forget(model);
    Ok(Exit::Yes)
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
