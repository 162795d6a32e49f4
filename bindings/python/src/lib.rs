//! The Python binding of `shells::bridge`. Long work runs on a thread, so that the caller can respond to Ctrl-C.

use puzzle_solve::{Attempt, Cancel, Error, Loader, Options, bridge};
use pyo3::exceptions::{PyException, PyRuntimeError};
use pyo3::prelude::*;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;

/// How long to wait for a result before checking for signals such as Ctrl-C.
const NAP: Duration = Duration::from_millis(20);
/// How many events a search may be ahead of its reader.
const BACKLOG: usize = 64;
/// The worker's stack size in bytes: as much as a program's main thread has.
const STACK: usize = 8 << 20;

pyo3::create_exception!(_native, Fault, PyException, "Holds a list of diagnostics in JSON.");

fn raised(error: Error) -> PyErr {
    Fault::new_err(bridge::diagnostics(error.diagnostics()))
}

/// Work on another thread, which is cancelled once nobody waits for it.
struct Background<T> {
    results: Mutex<Receiver<Result<T, Error>>>,
    cancel: Cancel,
}

impl<T: Send + 'static> Background<T> {
    fn start(work: impl FnOnce(&Cancel, SyncSender<Result<T, Error>>) + Send + 'static) -> PyResult<Self> {
        let (sender, results) = mpsc::sync_channel(BACKLOG);
        let cancel = Cancel::default();
        let its_cancel = cancel.clone();
        std::thread::Builder::new().stack_size(STACK).spawn(move || work(&its_cancel, sender))?;
        Ok(Background { results: Mutex::new(results), cancel })
    }

    fn next(&self, python: Python<'_>) -> PyResult<T> {
        loop {
            match python.detach(|| self.results.lock().expect("waiting does not panic").recv_timeout(NAP)) {
                Ok(result) => return result.map_err(raised),
                Err(RecvTimeoutError::Timeout) => python.check_signals()?,
                Err(RecvTimeoutError::Disconnected) => return Err(PyRuntimeError::new_err("solve has crashed")),
            }
        }
    }
}

impl<T> Drop for Background<T> {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

#[derive(FromPyObject)]
enum Data {
    Rows(String, String),
    Path(PathBuf),
}

/// The flags that change how a puzzle is read.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Changes {
    params: Vec<(String, String)>,
    files: Vec<(String, Data)>,
    assume: Vec<String>,
    without: Vec<String>,
    /// `near` and `start` are each an `Attempt` in JSON.
    near: Option<String>,
    start: Option<String>,
}

#[pyclass(frozen)]
struct Puzzle(puzzle_solve::Puzzle);

#[pymethods]
impl Puzzle {
    /// `source` is a path, unless `is_text`.
    #[new]
    fn new(python: Python<'_>, source: OsString, is_text: bool, changes: Changes) -> PyResult<Self> {
        let Changes { params, files, assume, without, near, start } = changes;
        let mut loader = match is_text {
            true => puzzle_solve::Puzzle::from_text(&source.to_string_lossy()),
            false => puzzle_solve::Puzzle::from_file(source),
        };
        for (name, value) in params {
            loader = loader.set(&name, &value);
        }
        for (name, data) in files {
            loader = match data {
                Data::Rows(file_name, contents) => loader.data(&name, &file_name, contents),
                Data::Path(path) => loader.file(&name, path),
            };
        }
        loader = assume.iter().fold(loader, |loader, expression| loader.assume(expression));
        loader = without.iter().fold(loader, |loader, name| loader.without(name));
        for (answer, add) in [(near, Loader::near as fn(Loader, Attempt) -> Loader), (start, Loader::start)] {
            if let Some(answer) = answer {
                loader = add(loader, bridge::attempt(&answer).map_err(raised)?);
            }
        }
        let loading = Background::start(move |cancel, sender| drop(sender.send(bridge::load_until(&loader, cancel))))?;
        loading.next(python).map(Puzzle)
    }

    fn diagnostics(&self) -> String {
        bridge::diagnostics(self.0.diagnostics())
    }

    fn facts(&self) -> String {
        bridge::facts(&self.0)
    }

    fn show(&self, python: Python<'_>, form: &str, ticket: &str) -> PyResult<Vec<u8>> {
        python.detach(|| bridge::show(&self.0, form, ticket)).map_err(raised)
    }

    fn ask(
        &self,
        question: String,
        time_limit: Option<Duration>,
        threads: usize,
        seed: Option<u64>,
    ) -> PyResult<Events> {
        let mut options = Options::default().threads(threads);
        if let Some(limit) = time_limit {
            options = options.time_limit(limit);
        }
        if let Some(seed) = seed {
            options = options.seed(seed);
        }
        let puzzle = self.0.clone();
        let asking = Background::start(move |cancel, sender| {
            let mut tell = |event| drop(sender.send(Ok(event)));
            if let Err(error) = bridge::ask(&puzzle, &question, &options.cancel(cancel), &mut tell) {
                let _ = sender.send(Err(error));
            }
        });
        asking.map(Events)
    }
}

#[pyclass(frozen)]
struct Events(Background<String>);

#[pymethods]
impl Events {
    fn next(&self, python: Python<'_>) -> PyResult<String> {
        self.0.next(python)
    }

    /// Stops the search without waiting for `drop`, since a Python traceback may keep this object alive long after the
    /// caller has abandoned the question.
    fn cancel(&self) {
        self.0.cancel.cancel();
    }
}

#[pyfunction]
fn import_link(link: &str) -> PyResult<String> {
    puzzle_solve::import(link).map_err(raised)
}

#[pyfunction]
fn booklet(leaves: &str) -> PyResult<String> {
    bridge::booklet(leaves).map_err(raised)
}

#[pyfunction]
fn main(python: Python<'_>, executable: PathBuf, words: Vec<OsString>) -> u8 {
    python.detach(|| puzzle_solve::main_as(&executable, &words))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Events, Fault, Puzzle, booklet, import_link, main};
}
