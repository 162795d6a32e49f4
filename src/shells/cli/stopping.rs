//! Time limits and signals.

use crate::base::budget::Stop;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::{Duration, Instant};

const BETWEEN_LOOKS: Duration = Duration::from_millis(40);
/// A second SIGINT counts only after this long. One signal can arrive twice, as when it is sent to a process and to its
/// group, but a person takes longer to press again.
const BETWEEN_TWO_PRESSES: Duration = Duration::from_millis(200);
/// The thread of `await_second_press` starts after this many polls of the stop, so that short runs do not pay for it.
const LOOKS_OF_A_SHORT_RUN: u32 = 64;

/// From now on Ctrl-C and SIGTERM ask the run to stop, and a second Ctrl-C ends the process.
pub fn stop_at(deadline: Option<Instant>) -> Stop {
    let is_interrupted = Arc::new(AtomicBool::new(false));
    let is_insistent = Arc::new(AtomicBool::new(false));
    // Without a handler a signal still ends the run, only less gracefully.
    let _ = flag::register_conditional_shutdown(SIGINT, 3, is_insistent.clone());
    let _ = [SIGINT, SIGTERM].map(|signal| flag::register(signal, is_interrupted.clone()));
    let looks = AtomicU32::new(0);
    Stop::when(move || {
        if looks.load(Ordering::Relaxed) <= LOOKS_OF_A_SHORT_RUN
            && looks.fetch_add(1, Ordering::Relaxed) == LOOKS_OF_A_SHORT_RUN
        {
            await_second_press(is_interrupted.clone(), is_insistent.clone());
        }
        is_interrupted.load(Ordering::Relaxed) || deadline.is_some_and(|deadline| Instant::now() >= deadline)
    })
}

/// Arms the second Ctrl-C shortly after the first. This needs a thread, since the second press is for a run that is
/// stuck and no longer polls, as on a pipe that nobody reads.
fn await_second_press(is_interrupted: Arc<AtomicBool>, is_insistent: Arc<AtomicBool>) {
    let _ = std::thread::Builder::new().spawn(move || {
        while !is_interrupted.load(Ordering::Relaxed) {
            std::thread::sleep(BETWEEN_LOOKS);
        }
        std::thread::sleep(BETWEEN_TWO_PRESSES);
        is_insistent.store(true, Ordering::Relaxed);
    });
}
