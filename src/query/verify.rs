//! Checks someone's answer, whole or in part.

use super::{Frontier, Mode, Settings, Task, conflict, run};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::model::{Cone, Cube, IntSet, Model};
use std::sync::Arc;

pub enum Verification {
    /// A solution that agrees with the answer. If only hidden variables were open, they are chosen so that it misses no
    /// wish needlessly.
    Valid(Vec<i64>),
    /// Each of these instances is false for the values given.
    Broken(Vec<usize>),
    /// No instance is false yet, but these cannot all hold however the rest is filled in.
    DeadEnd(Vec<usize>),
    Stopped,
}

/// The instances that are false whatever the open variables are. `given` has a value from its domain, or nothing, for
/// each variable.
pub fn broken(model: &Model, given: &[Option<i64>]) -> Vec<usize> {
    let mut scratch = Vec::new();
    let is_false = |instance: &usize| {
        Cone::of(&model.terms, model.instances[*instance].term)
            .is_false(model, &mut scratch, |variable| given[variable])
    };
    (0..model.instances.len()).filter(is_false).collect()
}

pub fn verify(model: &Arc<Model>, given: &[Option<i64>], settings: &Settings) -> Result<Verification> {
    let broken = broken(model, given);
    if !broken.is_empty() {
        return Ok(Verification::Broken(broken));
    }
    let cube: Cube =
        given.iter().enumerate().filter_map(|(variable, value)| Some((variable, IntSet::single((*value)?)))).collect();
    let within = Settings { resume: Some(Frontier::of_part(vec![Task::of(cube.clone())])), ..settings.clone() };
    let mut solutions = Vec::new();
    let is_whole = model.visible_variables().all(|variable| given[variable].is_some());
    let mode = if is_whole && model.has_wishes && model.cost().is_some() { Mode::Best } else { Mode::First(1) };
    let report = run(model, mode, &within, &mut solutions)?;
    Ok(match solutions.pop() {
        Some(solution) => Verification::Valid(solution),
        None if report.is_exhaustive => {
            Verification::DeadEnd(conflict(model, &cube, settings, Budget::UNLIMITED).instances)
        }
        None => Verification::Stopped,
    })
}
