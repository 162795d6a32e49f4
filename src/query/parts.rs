//! Deals a search out into disjoint parts of about one size.

use super::{Mode, Settings, Task};
use crate::model::Model;
use crate::search::analyse::{Problem, components, interchanges};
use crate::search::portfolio::{split, symmetry};
use std::sync::Arc;

const PIECES_IN_A_PART: usize = 48;
const MOST_PIECES: usize = 200_000;

/// The tasks of each part, or `None` if stopped. A count is split only within its largest independent component, so
/// that the other components stay factors of every part's count.
pub fn parts(model: &Arc<Model>, mode: Mode, count: usize, settings: &Settings) -> Option<Vec<Vec<Task>>> {
    let mut problem = Problem::new(model.clone(), &settings.tuning);
    let mut parts = vec![Vec::new(); count];
    if problem.is_contradictory {
        return Some(parts);
    }
    if mode == Mode::Count {
        problem = components(&problem).0.pop().unwrap_or_else(|| problem.emptied());
    }
    let interchanges = match (mode, &*model.objectives) {
        (Mode::Count, _) => interchanges(&problem, None),
        // A symmetry of the first rank need not be one of the next.
        (Mode::Best, [objective]) => interchanges(&problem, Some(objective.cost)),
        _ => Vec::new(),
    };
    let (tasks, _) = symmetry::tasks(&problem, &interchanges, mode == Mode::Count);
    // The pieces are sorted by size, so dealing them out forwards and then backwards balances the parts.
    let pieces = split::cut(&problem, tasks, ((count - 1) * PIECES_IN_A_PART).min(MOST_PIECES), settings);
    for ((_, piece), part) in pieces.into_iter().zip((0..count).chain((0..count).rev()).cycle()) {
        parts[part].push(piece);
    }
    for tasks in &mut parts {
        let share = 1.0 / tasks.len() as f64;
        for task in tasks.iter_mut() {
            task.share = share;
        }
    }
    (!settings.stop.is_due()).then_some(parts)
}
