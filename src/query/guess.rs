//! Makes a first solution out of a guess, for an optimisation to start from.

use super::{Frontier, Mode, Settings, Task, broken, run};
use crate::model::{IntSet, Model};
use std::sync::Arc;

/// A guess that takes longer to mend is no help.
const WORK_ON_MENDING: u64 = 20_000_000;

/// If the guess is a solution, its best completion by hidden variables. Otherwise a solution near the guess, if one is
/// soon found.
pub fn first_solution(model: &Model, settings: &Settings) -> Option<Vec<i64>> {
    if model.guess.is_empty() {
        return None;
    }
    let settings = Settings { resume: None, keeps_frontier: false, plain: false, threads: 1, ..settings.clone() };
    let mut given = vec![None; model.variable_count()];
    for &(variable, code) in model.guess.iter().filter(|(variable, _)| model.is_visible(*variable)) {
        given[variable] = Some(code);
    }
    let mut solutions = Vec::new();
    if model.visible_variables().all(|variable| given[variable].is_some()) && broken(model, &given).is_empty() {
        let cube = model.visible_variables().filter_map(|variable| Some((variable, IntSet::single(given[variable]?))));
        let within = Settings { resume: Some(Frontier::of_part(vec![Task::of(cube.collect())])), ..settings.clone() };
        run(&Arc::new(Model { guess: Vec::new(), ..model.clone() }), Mode::Best, &within, &mut solutions).ok()?;
    }
    if solutions.is_empty() {
        let brief = Settings { most_work: Some(WORK_ON_MENDING), ..settings };
        run(&Arc::new(model.led_by_guess()), Mode::First(1), &brief, &mut solutions).ok()?;
    }
    solutions.pop()
}
