//! The loop that steps a search.

use super::update::Stage;
use super::{Options, prompt};
use crate::base::diagnostic::Result;
use crate::model::Model;
use crate::query::{CommonRules, Event, Mode, Report, STEP, Search, Settings};
use std::ops::ControlFlow;
use std::sync::Arc;

pub enum Beat<'b> {
    Solution {
        assignment: &'b [i64],
        costs: &'b [i128],
    },
    /// The search is between steps. Sent before each step, and after the last.
    Pause(&'b Search, Stage),
}

/// Runs a search until it ends or the listener breaks. `None` if the stop came before the search was set up.
pub fn run(
    model: &Arc<Model>,
    common: Option<&CommonRules>,
    mode: Mode,
    settings: &Settings,
    options: &Options,
    listener: &mut dyn FnMut(Beat<'_>) -> ControlFlow<()>,
) -> Result<Option<Report>> {
    let search = common
        .and_then(|common| common.settle(model, mode, settings))
        .or_else(|| prompt::query(options, model, settings, move |model, settings| Search::new(model, mode, settings)));
    let Some(mut search) = search else { return Ok(None) };
    // A search that keeps a checkpoint is never abandoned in mid-step, since it can be saved only when paused.
    let may_leave_it = prompt::applies(options, model) && !settings.keeps_frontier;
    let mut stage = Stage::First;
    'steps: while listener(Beat::Pause(&search, stage)).is_continue() {
        stage = Stage::Midway;
        if may_leave_it {
            let report = search.report();
            let advance = move || search.advance(STEP).map(|()| search);
            let Some(advanced) = prompt::unless_stopped(&settings.stop, advance) else { return Ok(Some(report)) };
            search = advanced?;
        } else {
            search.advance(STEP)?;
        }
        loop {
            match search.next_event() {
                Event::Solution { assignment, costs }
                    if listener(Beat::Solution { assignment, costs }).is_continue() => {}
                Event::Progress => break,
                Event::Solution { .. } | Event::Done => break 'steps,
            }
        }
    }
    let _ = listener(Beat::Pause(&search, Stage::Last));
    let report = search.report();
    if may_leave_it {
        // Freeing a large search takes a while, which nobody should wait for.
        let _ = std::thread::Builder::new().spawn(move || drop(search));
    }
    Ok(Some(report))
}
