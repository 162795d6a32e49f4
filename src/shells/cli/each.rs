//! `--each`: one search for each line of a file, answered in the order of the lines.

use super::console::{Console, Exit, Handled, Manner};
use super::lines::{Line, Lines};
use super::request::Request;
use crate::api::{Draft, Error, Mode, Series};
use crate::base::diagnostic::{Code, Diagnostic};
use rustc_hash::FxHashMap;
use std::path::Path;
use std::sync::{Condvar, Mutex};
use std::time::{Duration, Instant};

const BEFORE_THREADS: Duration = Duration::from_millis(10);
/// How many answers may wait for an earlier one, and how many solutions each may hold.
const MOST_WAITING: usize = 256;
const MOST_SOLUTIONS_WAITING: u64 = 100;

struct Batch<'b> {
    request: &'b Request<'b>,
    series: &'b Series,
}

/// The exit status that matters more: a bug, then bad input, then the higher code.
fn worst(a: Exit, b: Exit) -> Exit {
    std::cmp::max_by_key(a, b, |exit| (*exit == Exit::Bug, *exit == Exit::BadInput, *exit))
}

/// The exit status when standard output was closed with lines still unanswered. It cannot be a yes, since the answer to
/// one of those may be no.
fn with_lines_left(exit: Exit) -> Exit {
    if exit == Exit::Yes { Exit::Stopped } else { exit }
}

pub fn run(request: &Request<'_>, draft: &Draft, param: &str, path: &Path, console: &mut Console<'_>) -> Handled {
    console.report(&draft.diagnostics()?);
    let batch = Batch { request, series: &draft.series(param, &request.options)? };
    let stop = request.options.stop();
    let mut lines = Lines::open(path)?.until(&stop);
    let is_short =
        request.mode == Mode::Count || request.mode.wanted().is_some_and(|wanted| wanted <= MOST_SOLUTIONS_WAITING);
    let start = Instant::now();
    let is_file = path.is_file();
    let mut exit = Exit::Yes;
    let mut is_empty = true;
    while let Some(line) = lines.next() {
        if !is_empty && !console.is_open() {
            return Ok(with_lines_left(exit));
        }
        is_empty = false;
        let is_last = stop.is_due();
        exit = worst(exit, batch.answer(line, console));
        // Whoever feeds the lines may be waiting for each answer.
        if !is_file {
            console.flush();
        }
        if is_last || exit == Exit::Bug {
            return Ok(if is_last { worst(exit, Exit::Stopped) } else { exit });
        }
        if is_short && request.options.thread_count() > 1 && start.elapsed() > BEFORE_THREADS {
            exit = batch.in_parallel(lines, exit, console);
            break;
        }
    }
    if !is_file && stop.is_due() {
        return Ok(worst(exit, Exit::Stopped));
    }
    if is_empty {
        let warning = Diagnostic::new(Code::NoInstance, format!("`{}` has no line to solve", path.display()));
        console.report(Error::from(warning).diagnostics());
    }
    Ok(exit)
}

/// Reorders the workers' answers. `ready` has the finished ones by position, and `next` is the position to write next.
struct Queue<'c, 'w> {
    console: &'c mut Console<'w>,
    ready: FxHashMap<usize, (Vec<u8>, Vec<u8>)>,
    next: usize,
    exit: Exit,
}

impl Batch<'_> {
    fn answer(&self, (number, line): Line, console: &mut Console<'_>) -> Exit {
        let start = Instant::now();
        console.extra.insert("line".into(), number.into());
        if !console.manner.is_json {
            console.say(&format!("{}Line {number}", if self.request.flags.csv { "\n" } else { "── " }));
        }
        let handled = line.map_err(Error::from).and_then(|line| {
            let puzzle = self.series.unroll(&line, &self.request.options)?;
            console.report(puzzle.diagnostics());
            self.request.answer(&puzzle, start, console)
        });
        console.conclude(handled)
    }

    /// Answers the remaining lines, each on one thread. `exit` is the status of the lines so far.
    fn in_parallel(&self, lines: impl Iterator<Item = Line> + Send, exit: Exit, console: &mut Console<'_>) -> Exit {
        let request = Request { options: self.request.options.clone().threads(1), ..*self.request };
        let batch = Batch { request: &request, ..*self };
        let manner = Manner { shows_progress: false, ..console.manner };
        let lines = Mutex::new(lines.enumerate());
        let queue = Mutex::new(Queue { console, ready: FxHashMap::default(), next: 0, exit });
        let has_room = Condvar::new();
        let take = || lines.lock().ok()?.next();
        let work = || -> Option<()> {
            loop {
                let (place, line) = take()?;
                let is_last = request.options.stop().is_due();
                let mut out = Vec::new();
                let mut err = Vec::new();
                let exit = batch.answer(line, &mut Console::new(&mut out, &mut err, manner));
                let mut guard =
                    has_room.wait_while(queue.lock().ok()?, |queue| place >= queue.next + MOST_WAITING).ok()?;
                let queue = &mut *guard;
                queue.exit = worst(queue.exit, if is_last { worst(exit, Exit::Stopped) } else { exit });
                queue.ready.insert(place, (out, err));
                while let Some((out, err)) = queue.ready.remove(&queue.next) {
                    queue.console.write(out);
                    queue.console.aside(err);
                    queue.next += 1;
                }
                has_room.notify_all();
                if is_last || !queue.console.is_open() {
                    return None;
                }
            }
        };
        std::thread::scope(|scope| {
            // If the system refuses a thread, the others take its lines.
            for _ in 1..self.request.options.thread_count() {
                drop(std::thread::Builder::new().spawn_scoped(scope, work));
            }
            work();
        });
        let Ok(Queue { console, exit, .. }) = queue.into_inner() else { return Exit::Bug };
        if !console.is_open() && take().is_some() { with_lines_left(exit) } else { exit }
    }
}
