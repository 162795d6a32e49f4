//! The values that each variable takes in some solution. Each solution that is found supports one value of every
//! variable, so few values need a search of their own.

use super::Settings;
use super::selectors::Allowance;
use crate::base::budget::Budget;
use crate::base::diagnostic::{Code, Diagnostic, Result, counted};
use crate::model::{FinalCheck, IntSet, Model};
use crate::search::analyse::{Problem, components, interchanges};
use crate::search::lower::Lowering;
use crate::search::portfolio::{failed_final_check, out_of_memory};
use rustc_hash::FxHashSet;
use std::sync::Arc;

const MOST_VALUES: u64 = 10_000_000;

pub enum Forced {
    /// For each variable, its possible values in domain order. Empty for a hidden variable.
    Values(Vec<Vec<i64>>),
    Unsatisfiable,
    Stopped,
}

pub fn forced(model: &Arc<Model>, settings: &Settings) -> Result<Forced> {
    let problem = Problem::new(model.clone(), &settings.tuning);
    if problem.is_contradictory {
        return Ok(Forced::Unsatisfiable);
    }
    // A seed makes the solutions differ more, so that each supports more new values.
    let mut lowering = Lowering::new(&problem, Some(0), settings.tuning);
    let mut allowance = Allowance { stop: &settings.stop, budget: Budget::UNLIMITED };
    match allowance.solve(&mut lowering.engine, &[]) {
        Some(true) => lowering.engine.probe(&[], &mut allowance.budget),
        Some(false) => return Ok(Forced::Unsatisfiable),
        None => return unfinished(&lowering),
    };
    let candidates: Vec<IntSet> = problem.visible().iter().map(|variable| lowering.possible(*variable)).collect();
    if candidates.iter().map(IntSet::size).fold(0, u64::saturating_add) > MOST_VALUES {
        let error =
            Diagnostic::new(Code::Limit, format!("there may be more than {} to list", counted(MOST_VALUES, "value")));
        return Err(error.help("narrow the domains, or mark wide helper variables `hidden = true`"));
    }
    let labels = interchanges(&problem, None).into_iter().flat_map(|interchange| interchange.variables);
    let takes_all: FxHashSet<_> = components(&problem).1.into_iter().chain(labels).collect();

    let mut seen = FxHashSet::default();
    let mut check = FinalCheck::new(model);
    let mut assignment = vec![0; model.variable_count()];
    let mut possible = vec![Vec::new(); model.variable_count()];
    for (&variable, candidates) in problem.visible().iter().zip(&candidates) {
        for value in candidates.values() {
            if !takes_all.contains(&variable) && !seen.contains(&(variable, value)) {
                let facts = lowering.facts_of(&vec![(variable, IntSet::single(value))]);
                match allowance.solve(&mut lowering.engine, &facts) {
                    Some(true) => lowering.read(&problem.variables, &mut assignment),
                    Some(false) => continue,
                    None => return unfinished(&lowering),
                }
                if !check.accepts(&assignment) {
                    return Err(failed_final_check());
                }
                seen.extend(problem.visible().iter().map(|variable| (*variable, assignment[*variable])));
            }
            possible[variable].push(value);
        }
        possible[variable].sort_by_cached_key(|value| model.array_of(variable).domain.position(*value));
    }
    Ok(Forced::Values(possible))
}

fn unfinished(lowering: &Lowering) -> Result<Forced> {
    if lowering.engine.is_overgrown() { Err(out_of_memory()) } else { Ok(Forced::Stopped) }
}
