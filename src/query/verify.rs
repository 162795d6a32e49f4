//! Checks someone's answer, whole or in part.

use super::{Ledger, Mode, Settings, Task, conflict, run};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::model::{Cone, Cube, IntSet, Interval, Model};
use std::sync::Arc;

pub enum Verification {
    /// With a solution that agrees with the answer.
    Valid(Vec<i64>),
    /// Each of these instances is false for the values given.
    Broken(Vec<usize>),
    /// No instance is false yet, but these cannot all hold however the rest is filled in.
    DeadEnd(Vec<usize>),
    Stopped,
}

/// `given` has a value from its domain, or nothing, for each variable.
pub fn verify(model: &Arc<Model>, given: &[Option<i64>], settings: &Settings) -> Result<Verification> {
    let bounds = |variable: usize| {
        let set = &model.array_of(variable).domain.set;
        given[variable].map_or(Interval::unassigned(set.min(), set.max()), |value| Interval::point(value.into()))
    };
    let mut scratch = Vec::new();
    let is_false = |instance: &usize| Cone::of(&model.terms, model.instances[*instance].term).interval(&model.terms, &mut scratch, bounds).high == 0;
    let broken: Vec<usize> = (0..model.instances.len()).filter(is_false).collect();
    if !broken.is_empty() {
        return Ok(Verification::Broken(broken));
    }
    let cube: Cube = given.iter().enumerate().filter_map(|(variable, value)| Some((variable, IntSet::single((*value)?)))).collect();
    let within = Settings { resume: Some(Ledger { open: vec![Task::of(cube.clone())], ..Ledger::default() }), ..settings.clone() };
    let mut solutions = Vec::new();
    let report = run(model, Mode::First(1), &within, &mut solutions)?;
    Ok(match solutions.pop() {
        Some(solution) => Verification::Valid(solution),
        None if report.is_exhaustive => Verification::DeadEnd(conflict(model, &cube, &settings.stop, Budget::UNLIMITED).instances),
        None => Verification::Stopped,
    })
}
