//! Runs turns on one thread or several. A lane is the turns of one thread.

use super::worker::Turn;
use crate::base::budget::Budget;
use std::sync::atomic::{AtomicBool, Ordering};

/// A turn on a side lane gets the round's quota divided by this, so that all the members on that lane run even in a
/// short round.
const TURNS_OF_A_SIDE_LANE: u64 = 4;

/// Runs the turns of the first lane on this thread, until they are over, `budget` is spent or `must_pause` holds.
/// Meanwhile every other lane cycles through its turns on a thread of its own. Says whether the first lane's turns are
/// over.
pub fn play(
    mut lanes: Vec<Vec<Turn<'_>>>,
    quota: u64,
    budget: &mut Budget,
    must_pause: &(dyn Fn() -> bool + Sync),
) -> bool {
    let side_lanes = lanes.split_off(lanes.len().min(1));
    let mut main_lane = lanes.pop().unwrap_or_default();
    if side_lanes.is_empty() {
        return take_turns(&mut main_lane, budget, must_pause);
    }
    let has_ended = AtomicBool::new(false);
    let must_return = || has_ended.load(Ordering::Relaxed) || must_pause();
    std::thread::scope(|scope| {
        for mut lane in side_lanes {
            let keep_busy = move || {
                while take_turns(&mut lane, &mut { Budget::UNLIMITED }, &must_return) && !must_return() {
                    for turn in &mut lane {
                        turn.grant(quota / TURNS_OF_A_SIDE_LANE);
                    }
                    std::thread::yield_now();
                }
            };
            // If the system refuses a thread, its turns simply wait.
            let _ = std::thread::Builder::new().spawn_scoped(scope, keep_busy);
        }
        let is_over = take_turns(&mut main_lane, budget, must_pause);
        has_ended.store(true, Ordering::Relaxed);
        is_over
    })
}

/// Runs the turns in order, and says whether it finished them. It pauses only between slices, so the size of the
/// caller's steps has no effect on what a searcher does.
fn take_turns(lane: &mut [Turn<'_>], budget: &mut Budget, must_pause: &dyn Fn() -> bool) -> bool {
    for turn in lane {
        while !turn.is_over() {
            if budget.is_spent() || must_pause() {
                return false;
            }
            budget.spend(turn.advance());
        }
    }
    true
}
