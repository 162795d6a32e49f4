//! Tries every assignment.

use crate::model::{Cube, FinalCheck, Model};
use std::collections::BTreeSet;
use std::sync::Arc;

/// The values of the visible variables, in file order.
pub type Solution = Vec<i64>;

pub struct Truth {
    pub solutions: BTreeSet<Solution>,
    /// The least costs, by rank.
    pub best: Option<Vec<i128>>,
    /// Every assignment whose objective is defined, with the instances that it breaks.
    pub assignments: Vec<(Vec<i64>, Vec<usize>)>,
}

pub fn visible(model: &Model, assignment: &[i64]) -> Solution {
    model.visible_variables().map(|variable| assignment[variable]).collect()
}

pub fn is_inside(cube: &Cube, assignment: &[i64]) -> bool {
    cube.iter().all(|(variable, set)| set.contains(assignment[*variable].into()))
}

impl Truth {
    pub fn of(model: &Arc<Model>) -> Truth {
        let domains: Vec<_> = (0..model.variable_count()).map(|variable| &model.array_of(variable).domain).collect();
        let mut truth = Truth { solutions: BTreeSet::new(), best: None, assignments: Vec::new() };
        let mut check = FinalCheck::new(model);
        for mut number in 0..domains.iter().map(|domain| domain.size()).product() {
            let digit = |domain: &&crate::model::Domain| {
                let value = domain.value(number % domain.size());
                number /= domain.size();
                value
            };
            let assignment: Vec<i64> = domains.iter().map(digit).collect();
            let broken: Vec<usize> = check.broken(&assignment).collect();
            if !check.meets_premises() {
                continue;
            }
            if broken.is_empty() {
                truth.solutions.insert(visible(model, &assignment));
                truth.best = truth.best.into_iter().chain([check.costs().collect()]).min();
            }
            truth.assignments.push((assignment, broken));
        }
        truth
    }

    pub fn best_of_first_rank(&self) -> Option<i128> {
        self.best.as_ref()?.first().copied()
    }

    /// The solutions if only the instances that are `on` had to hold.
    pub fn solutions_with(&self, model: &Model, on: impl Fn(usize) -> bool) -> BTreeSet<Solution> {
        let holding = self.assignments.iter().filter(|(_, broken)| !broken.iter().any(|instance| on(*instance)));
        holding.map(|(assignment, _)| visible(model, assignment)).collect()
    }

    pub fn solutions_in(&self, model: &Model, cube: &Cube) -> BTreeSet<Solution> {
        let inside =
            self.assignments.iter().filter(|(assignment, broken)| broken.is_empty() && is_inside(cube, assignment));
        inside.map(|(assignment, _)| visible(model, assignment)).collect()
    }

    pub fn assert_listed(&self, mut listed: Vec<Solution>, by: &str) {
        listed.sort();
        assert_eq!(listed, Vec::from_iter(self.solutions.iter().cloned()), "{by}");
    }
}
