//! Stopping promptly. Some work, such as parsing or setting up a searcher, never polls the stop. A shell whose process
//! ends with the question can run that work on a thread, and abandon the thread at the stop.

use super::Options;
use crate::base::budget::Stop;
use crate::base::files::{Disk, Files};
use crate::base::stack::STACK;
use crate::model::Model;
use crate::query::Settings;
use std::any::Any;
use std::cell::Cell;
use std::io::{self, Read};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

const BETWEEN_LOOKS: Duration = Duration::from_millis(5);
/// How long to wait after the stop, so that work which does poll it can hand over what it has found.
const GRACE: Duration = Duration::from_millis(40);
/// Setting up a searcher takes noticeable time beyond this many terms, or ten times as many domain values.
const LARGE: u64 = 30_000;

/// The next message, unless the stop comes first or no more will come.
pub fn receive<T>(messages: &Receiver<T>, stop: &Stop) -> Option<T> {
    while !stop.is_due() {
        match messages.recv_timeout(BETWEEN_LOOKS) {
            Err(RecvTimeoutError::Timeout) => {}
            message => return message.ok(),
        }
    }
    messages.recv_timeout(GRACE).ok()
}

/// Runs `work`, which may not poll the stop, on another thread. If the stop comes first, returns `None` and leaves that
/// thread to end with the process.
pub fn unless_stopped<T: Send + 'static>(stop: &Stop, work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    let result = on_a_thread(stop, Box::new(|| Box::new(work())))?;
    Some(*result.downcast().expect("it is what the work returned"))
}

/// The result is boxed because a channel is a great deal of code, which would be compiled again for each type.
fn on_a_thread(stop: &Stop, work: Box<dyn FnOnce() -> Box<dyn Any + Send> + Send>) -> Option<Box<dyn Any + Send>> {
    let (sender, result) = mpsc::channel();
    let work = Arc::new(Mutex::new(Some(work)));
    let run = move || work.lock().ok().and_then(|mut work| work.take()).map(|work| sender.send(work()).is_ok());
    match std::thread::Builder::new().stack_size(STACK).spawn(run.clone()) {
        Ok(thread) => {
            drop(run);
            let result = receive(&result, stop);
            if result.is_none()
                && !stop.is_due()
                && let Err(panic) = thread.join()
            {
                std::panic::resume_unwind(panic);
            }
            result
        }
        Err(_) => run().and_then(|_| result.recv().ok()),
    }
}

pub fn applies(options: &Options, model: &Model) -> bool {
    options.is_prompt && is_large(model)
}

fn is_large(model: &Model) -> bool {
    /// A variable with more values is searched by its bounds, which cost nothing to set up.
    const MOST_SPELLED_OUT: u64 = 4096;
    let values = model
        .arrays
        .iter()
        .map(|array| array.variables.len() as u64 * (array.domain.size() as u64).min(MOST_SPELLED_OUT));
    model.terms.count() as u64 > LARGE || values.sum::<u64>() > 10 * LARGE
}

/// Like `unless_stopped`, but work on a small model is done in place.
pub fn query<T: Send + 'static>(
    options: &Options,
    model: &Arc<Model>,
    settings: &Settings,
    query: impl FnOnce(&Arc<Model>, &Settings) -> T + Send + 'static,
) -> Option<T> {
    if !applies(options, model) {
        return Some(query(model, settings));
    }
    let (model, own_settings) = (model.clone(), settings.clone());
    unless_stopped(&settings.stop, move || query(&model, &own_settings))
}

/// The disk, except that it refuses files that could keep a reader busy or blocked: large ones, pipes and standard
/// input. `has_refused` records that this happened.
#[derive(Default)]
pub struct QuickFiles {
    pub has_refused: Cell<bool>,
}

impl Files for QuickFiles {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        const MOST_BYTES: u64 = 100_000;
        if path == Path::new("-") || path.metadata().is_ok_and(|file| !file.is_file() || file.len() > MOST_BYTES) {
            self.has_refused.set(true);
            return Err(io::ErrorKind::WouldBlock.into());
        }
        Disk.open(path)
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        Disk.names_in(folder)
    }
}
