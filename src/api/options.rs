//! What to look for, and with what effort.

use crate::base::budget::Stop;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::query::{self, Settings};
use crate::search::tuning::Tuning;
use crate::show::stored::Part;
use std::fmt;
use std::num::NonZeroU64;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

pub const MOST_THREADS: usize = Settings::MOST_THREADS;

/// Which solutions to look for. All but the first two ignore the file's objective, as the mode flags do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Goal {
    /// What the file's `[goal]` says.
    #[default]
    AsWritten,
    /// One solution: the best, where there is an objective.
    One,
    /// Up to this many.
    First(NonZeroU64),
    /// Whether there is exactly one.
    Unique,
    /// Every one.
    All,
    /// How many there are, without listing them.
    Count,
}

/// Limits on a search. The default has none, and uses the calling thread alone.
///
/// ```
/// use puzzle_solve::{Goal, Options, Puzzle, Status};
/// use std::time::Duration;
///
/// let puzzle = Puzzle::load("puzzles/queens8.toml", &[("n", "30")])?;
/// let options = Options::default().threads(2).seed(7).time_limit(Duration::from_millis(20));
/// assert_eq!(puzzle.run(Goal::Count, &options)?.status, Status::Stopped);
/// # Ok::<(), puzzle_solve::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    time_limit: Option<Duration>,
    threads: usize,
    seed: Option<u64>,
    cancel: Cancel,
    plain: bool,
    pub(super) afterthoughts: bool,
    /// A stop whose clock has already started. It overrides `time_limit` and `cancel`.
    running: Option<Running>,
    /// Whether work that is slow to notice the stop may be abandoned on its thread. See `prompt`.
    pub(crate) is_prompt: bool,
    /// Whether to time each searcher's setup for the statistics, which needs a clock.
    pub(crate) times_members: bool,
    tuning: Tuning,
    switched_off: Vec<&'static str>,
    pub(crate) part: Option<Part>,
    pub(crate) saved: Option<Saved>,
}

/// A search's checkpoint.
#[derive(Clone, Debug)]
pub struct Saved {
    pub name: String,
    /// `None` before the first has been written.
    pub text: Option<String>,
}

impl Saved {
    pub fn refusal(&self, cause: &str) -> Diagnostic {
        let error = Diagnostic::new(Code::BadCheckpoint, format!("cannot go on from `{}`: {cause}", self.name));
        error.help("it is left as it was; to start afresh, delete it or name another")
    }
}

/// A stop only reads a clock and some flags, so a panic cannot leave it broken.
struct Running(AssertUnwindSafe<Stop>);

impl Clone for Running {
    fn clone(&self) -> Self {
        Running(AssertUnwindSafe(self.0.clone()))
    }
}

impl fmt::Debug for Running {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Running")
    }
}

impl Options {
    /// Stops each search that long after it begins.
    pub fn time_limit(self, limit: Duration) -> Options {
        Options { time_limit: Some(limit), ..self }
    }

    /// Uses at most this many threads. A short search starts none.
    pub fn threads(self, threads: usize) -> Options {
        Options { threads: threads.min(Settings::MOST_THREADS), ..self }
    }

    /// Shuffles which solution comes first.
    pub fn seed(self, seed: u64) -> Options {
        Options { seed: Some(seed), ..self }
    }

    /// Stops a search once this is cancelled.
    pub fn cancel(self, cancel: &Cancel) -> Options {
        Options { cancel: cancel.clone(), ..self }
    }

    /// Searches with the textbook's backtracker, as `--method plain` does.
    pub fn plain(self, plain: bool) -> Options {
        Options { plain, ..self }
    }

    /// After a search, spends a moment on how many solutions there are, or on why there is none, as the command does.
    pub fn afterthoughts(self, afterthoughts: bool) -> Options {
        Options { afterthoughts, ..self }
    }

    /// For developers: chooses which portfolio members run, and overrides thresholds. Neither affects correctness.
    pub(crate) fn tuned(self, members: &str, tuning: &str) -> Result<Options, Diagnostic> {
        let switched_off = if members.is_empty() { Vec::new() } else { query::switched_off(members)? };
        let tuning = if tuning.is_empty() { self.tuning } else { Tuning::changed(tuning)? };
        Ok(Options { switched_off, tuning, ..self })
    }

    /// For several questions that share one stop.
    pub(crate) fn until(self, stop: Stop) -> Options {
        Options { running: Some(Running(AssertUnwindSafe(stop))), ..self }
    }

    /// Starts the clock of the time limit, unless it is already running.
    pub(super) fn started(&self) -> Options {
        self.clone().until(self.stop())
    }

    pub(crate) fn thread_count(&self) -> usize {
        self.threads
    }

    pub(super) fn has_time_limit(&self) -> bool {
        self.time_limit.is_some()
    }

    /// The clock is read only where there is a time limit, since some platforms have none.
    pub(crate) fn stop(&self) -> Stop {
        if let Some(Running(stop)) = &self.running {
            return Stop::clone(stop);
        }
        let deadline = self.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        let cancel = self.cancel.clone();
        Stop::when(move || cancel.is_cancelled() || deadline.is_some_and(|deadline| Instant::now() >= deadline))
    }

    pub(super) fn settings(&self) -> Settings {
        Settings {
            threads: self.threads,
            seed: self.seed,
            stop: self.stop(),
            plain: self.plain,
            tuning: self.tuning,
            switched_off: self.switched_off.clone(),
            times_members: self.times_members,
            ..Settings::default()
        }
    }
}

/// Stops searches from any thread. Clones share one switch.
///
/// ```
/// use puzzle_solve::{Cancel, Goal, Options, Puzzle, Status};
///
/// let puzzle = Puzzle::load("puzzles/queens8.toml", &[("n", "30")])?;
/// let cancel = Cancel::default();
/// let options = Options::default().cancel(&cancel);
/// let search = std::thread::spawn(move || puzzle.run(Goal::Count, &options));
/// cancel.cancel();
/// assert_eq!(search.join().unwrap()?.status, Status::Stopped);
/// # Ok::<(), puzzle_solve::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Makes each search that was given this handle end soon, with what it has found.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
