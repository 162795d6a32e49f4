//! Steps, drawing and the warm search for a second solution.

use super::brute_force::{Truth, visible};
use super::{on_random_puzzles, tiny};
use crate::base::budget::Budget;
use crate::model::Model;
use crate::query::{Claim, Drawer, Ending, Rival, Step, Steps, Supposition};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use std::sync::Arc;

fn solution_of(truth: &Truth) -> Option<&[i64]> {
    truth.assignments.iter().find(|(_, broken)| broken.is_empty()).map(|(assignment, _)| assignment.as_slice())
}

fn follows(truth: &Truth, step: &Step, by: &[usize]) -> bool {
    truth.assignments.iter().all(|(assignment, broken)| {
        let hold = |claims: &[Claim]| claims.iter().all(|claim| claim.allows(assignment[claim.variable]));
        by.iter().any(|instance| broken.contains(instance)) || !hold(&step.from) || hold(&step.gives)
    })
}

#[test]
fn steps_follow_need_all_that_they_cite_and_leave_nothing_out() {
    on_random_puzzles(|model, truth, seed| {
        let Some(solution) = solution_of(truth).filter(|_| model.costs_defined().next().is_none()) else { return };
        let mut left: Vec<Vec<i64>> =
            (0..solution.len()).map(|variable| model.array_of(variable).domain.values().collect()).collect();
        let is_hint = seed % 4 == 0;
        let mut steps =
            Steps::new(model, &vec![None; solution.len()], solution, is_hint, &tiny()).expect("it is small");
        for step in steps.by_ref() {
            assert!(
                step.from.iter().all(|claim| left[claim.variable].iter().all(|value| claim.allows(*value))),
                "{step:?} is not known"
            );
            assert!(follows(truth, &step, &step.by), "{step:?} does not follow");
            for place in 0..step.by.len() {
                assert!(
                    !follows(truth, &step, &[&step.by[..place], &step.by[place + 1..]].concat()),
                    "{step:?} cites too much"
                );
            }
            if let Some(Supposition { supposed, links, broken: Some(broken), .. }) = &step.supposition {
                let mut link = Step { from: [&step.from[..], supposed].concat(), ..step.clone() };
                for (instance, gives) in links {
                    link.gives.clone_from(gives);
                    assert!(follows(truth, &link, &[*instance]), "a link of {step:?} does not follow");
                    link.from.extend(gives);
                }
                link.gives = vec![supposed[0], !supposed[0]];
                assert!(follows(truth, &link, &[*broken]), "{step:?} ends in no contradiction");
            }
            for claim in &step.gives {
                left[claim.variable].retain(|value| claim.allows(*value));
            }
        }
        assert_eq!(steps.ending(), if truth.solutions.len() == 1 { Ending::Unique } else { Ending::Multiple });
        for (place, variable) in model.visible_variables().enumerate().filter(|_| !is_hint) {
            assert!(
                left[variable].iter().all(|value| truth.solutions.iter().any(|solution| solution[place] == *value))
            );
        }
        assert!(steps.difficulty().is_some_and(|difficulty| difficulty >= 0.0));
    });
}

#[test]
fn what_is_drawn_is_a_solution() {
    on_random_puzzles(|model, truth, seed| {
        let drawer = Drawer::new(model, &[], Budget::UNLIMITED, &tiny()).expect("nothing stops it");
        assert_eq!(drawer.is_some(), !truth.solutions.is_empty());
        if let Some(mut drawer) = drawer {
            let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
            assert!((0..3).all(|_| truth.solutions.contains(&visible(model, &drawer.draw(&mut random)))));
        }
    });
}

#[test]
fn a_rival_exists_exactly_where_there_is_a_second_solution() {
    on_random_puzzles(|model, truth, seed| {
        let Some(solution) = solution_of(truth) else { return };
        let with = |is_on: &dyn Fn(usize) -> bool| {
            let instances =
                (0..model.instances.len()).filter(|place| is_on(*place)).map(|place| model.instances[place]);
            Arc::new(Model { instances: instances.collect(), ..Model::clone(model) })
        };
        let mut rival = Rival::new(model, &with(&|place| place % 3 == 2), solution, &tiny());
        for mask in [u64::MAX, seed, seed / 3, 0] {
            let is_on = |place: usize| place % 3 == 2 || mask >> (place % 64) & 1 == 1;
            assert!(rival.can_judge(&with(&is_on)));
            assert_eq!(rival.may_exist_in(&with(&is_on)), Some(truth.solutions_with(model, is_on).len() > 1));
        }
    });
}
