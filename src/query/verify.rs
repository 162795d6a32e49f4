//! Checks someone's answer, whole or in part.

use super::{Frontier, Mode, Report, Settings, Task, conflict, run};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::model::{Cube, FinalCheck, IntSet, Interval, Model, Node, Submodels};
use crate::search::portfolio::failed_final_check;
use std::sync::Arc;

pub enum Verification {
    /// A solution that agrees with the answer. If only hidden variables were open, they are at their best.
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
    let mut intervals: Vec<Interval> = Vec::with_capacity(model.terms.count());
    for term in model.terms.ids() {
        intervals.push(match model.terms[term] {
            Node::Variable(variable) if let Some(value) = given[variable] => Interval::point(value.into()),
            Node::Variable(_) | Node::Constant(_) => model.terms.bounds(term),
            _ => model.terms.narrowed(term, |operand| intervals[operand.index()]),
        });
    }
    (0..model.instances.len()).filter(|instance| intervals[model.instances[*instance].term.index()].high == 0).collect()
}

pub fn verify(model: &Arc<Model>, given: &[Option<i64>], settings: &Settings) -> Result<Verification> {
    let broken = broken(model, given);
    if !broken.is_empty() {
        return Ok(Verification::Broken(broken));
    }
    let cube: Cube =
        given.iter().enumerate().filter_map(|(variable, value)| Some((variable, IntSet::single((*value)?)))).collect();
    let (solution, report) = if model.visible_variables().all(|variable| given[variable].is_some()) {
        complete(model, given, settings)?
    } else {
        let within = Settings { resume: Some(Frontier::of_part(vec![Task::of(cube.clone())])), ..settings.clone() };
        let mut solutions = Vec::new();
        let report = run(model, Mode::First(1), &within, &mut solutions)?;
        (solutions.pop(), report)
    };
    Ok(match solution {
        Some(solution) => Verification::Valid(solution),
        None if report.is_exhaustive => {
            Verification::DeadEnd(conflict(model, &cube, settings, Budget::UNLIMITED).instances)
        }
        None => Verification::Stopped,
    })
}

/// Finds the hidden variables of a whole answer that breaks no instance, in a submodel that has no others.
fn complete(model: &Arc<Model>, given: &[Option<i64>], settings: &Settings) -> Result<(Option<Vec<i64>>, Report)> {
    let or_least =
        |(variable, value): (usize, &Option<i64>)| value.unwrap_or_else(|| model.array_of(variable).domain.set.min());
    let mut assignment = Vec::from_iter(given.iter().enumerate().map(or_least));
    let open = Vec::from_iter((0..given.len()).filter(|variable| given[*variable].is_none()));
    let mut check = FinalCheck::new(model);
    check.evaluate(&assignment);
    let (submodel, _) = Submodels::new(model).of(&open, &|term| check.value(term));
    let mode = if model.cost().is_some() { Mode::Best } else { Mode::First(1) };
    let mut solutions = Vec::new();
    let report = run(&Arc::new(submodel), mode, settings, &mut solutions)?;
    let Some(found) = solutions.pop() else { return Ok((None, report)) };
    open.into_iter().zip(found).for_each(|(variable, value)| assignment[variable] = value);
    if check.accepts(&assignment) { Ok((Some(assignment), report)) } else { Err(failed_final_check()) }
}
