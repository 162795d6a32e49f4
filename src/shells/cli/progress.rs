//! The progress bar.

use crate::api::Progress;
use crate::base::diagnostic::counted;
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use std::time::{Duration, Instant};

/// The bar waits this long after the start and after each solution, so that it never mixes with them.
const QUIET: Duration = Duration::from_secs(1);
const REDRAW: Duration = Duration::from_millis(100);
const STEPS: u64 = 1000;

pub struct Bar {
    is_wanted: bool,
    start: Instant,
    due: Instant,
    /// When the fraction done was first known, and what it was. The time left is extrapolated from there.
    first_share: Option<(Instant, f64)>,
    shown: Option<ProgressBar>,
}

impl Bar {
    pub fn new(is_wanted: bool) -> Self {
        let start = Instant::now();
        Bar { is_wanted, start, due: start + QUIET, first_share: None, shown: None }
    }

    /// Removes the bar to make way for other output, and keeps it away for `QUIET`.
    pub fn clear(&mut self) {
        if self.is_wanted {
            if let Some(bar) = self.shown.take() {
                bar.finish_and_clear();
            }
            self.due = Instant::now() + QUIET;
        }
    }

    fn message(&self, progress: &Progress<'_>) -> String {
        let mut parts = Vec::new();
        if let Some((done, (since, first))) = progress.done().zip(self.first_share) {
            parts.push(format!("about {:.0}%", (done * 100.0).floor()));
            let left = Duration::try_from_secs_f64(since.elapsed().as_secs_f64() * (1.0 - done) / (done - first));
            parts.extend(left.map(|left| format!("{} left", HumanDuration(left))));
        }
        parts.extend([progress.standing(), counted(progress.nodes(), "node")]);
        parts.join(", ")
    }

    pub fn progress(&mut self, progress: &Progress<'_>) {
        let Some(now) = self.is_wanted.then(Instant::now) else { return };
        self.first_share = self.first_share.or(progress.done().map(|done| (now, done)));
        if now < self.due {
            return;
        }
        self.due = now + REDRAW;
        let template = if progress.done().is_some() {
            "{elapsed:>4} [{bar:20}] {wide_msg}"
        } else {
            "{elapsed:>4} {spinner} {wide_msg}"
        };
        let message = self.message(progress);
        let elapsed = self.start.elapsed();
        let bar = self.shown.get_or_insert_with(|| ProgressBar::new(STEPS).with_elapsed(elapsed));
        bar.set_style(ProgressStyle::with_template(template).expect("a valid template").progress_chars("=> "));
        bar.set_message(message);
        bar.set_position((progress.done().unwrap_or(0.0) * STEPS as f64) as u64);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.clear();
    }
}
