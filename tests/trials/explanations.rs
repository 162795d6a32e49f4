//! Conflicts, forced values, spare clues and verdicts on answers.

use super::brute_force::visible;
use super::puzzles::Dice;
use super::{on_random_puzzles, puzzles, tiny, try_text};
use crate::base::budget::Budget;
use crate::query::{Forced, Verification, conflict, forced, spare, verify};
use rand::RngExt;

#[test]
fn a_conflict_cannot_hold_and_is_minimal() {
    on_random_puzzles(|model, truth, _| {
        if truth.solutions.is_empty() {
            let found = conflict(model, &Vec::new(), &tiny(), Budget::UNLIMITED);
            let holds_without = |dropped| {
                !truth
                    .solutions_with(model, |instance| Some(instance) != dropped && found.instances.contains(&instance))
                    .is_empty()
            };
            assert!(found.is_minimal && found.instances.is_sorted() && !holds_without(None));
            assert!(
                found.instances.iter().all(|instance| holds_without(Some(*instance))),
                "{:?} is not minimal",
                found.instances
            );
        }
    });
}

#[test]
fn forced_values_are_exact() {
    on_random_puzzles(|model, truth, _| match forced(model, &tiny()).expect("no error") {
        Forced::Values(values) => {
            assert!(!truth.solutions.is_empty());
            for (place, variable) in model.visible_variables().enumerate() {
                let taken = model
                    .array_of(variable)
                    .domain
                    .values()
                    .filter(|value| truth.solutions.iter().any(|solution| solution[place] == *value));
                assert_eq!(values[variable], taken.collect::<Vec<_>>());
            }
        }
        _ => assert!(truth.solutions.is_empty()),
    });
}

#[test]
fn spare_clues_are_exact() {
    on_random_puzzles(|model, truth, seed| {
        let Some((solution, _)) = truth.assignments.iter().find(|(_, broken)| broken.is_empty()) else { return };
        let given = |variable| {
            format!(
                "{:?},",
                format!(
                    "{} == {}",
                    model.variable_name(variable),
                    model.decode(model.array_of(variable), solution[variable])
                )
            )
        };
        let text = puzzles::random(seed)
            .replace("clues = [", &format!("clues = [{}", model.visible_variables().map(given).collect::<String>()));
        try_text(&text, seed, |model, truth, _| {
            let found = spare(model, "clues", solution, &tiny()).expect("nothing stops it");
            let is_unique_without =
                |dropped: &[usize]| truth.solutions_with(model, |instance| !dropped.contains(&instance)).len() == 1;
            let clues = (0..model.instances.len())
                .filter(|instance| &*model.constraint_of(model.instances[*instance]).name == "clues");
            assert_eq!(found.alone, clues.clone().filter(|clue| is_unique_without(&[*clue])).collect::<Vec<_>>());
            assert!(is_unique_without(&found.together));
            assert!(
                clues
                    .filter(|clue| !found.together.contains(clue))
                    .all(|clue| !is_unique_without(&[&found.together[..], &[clue]].concat()))
            );
        });
    });
}

#[test]
fn an_answer_is_valid_exactly_when_it_can_be_completed() {
    on_random_puzzles(|model, truth, seed| {
        let Dice(mut random) = Dice::new(seed);
        let Some((assignment, _)) = truth.assignments.get(random.random_range(0..=truth.assignments.len())) else {
            return;
        };
        let given: Vec<_> = assignment.iter().map(|value| random.random_bool(0.6).then_some(*value)).collect();
        let agrees =
            |other: &[i64]| given.iter().zip(other).all(|(given, other)| given.is_none_or(|given| given == *other));
        let mut completions = truth.assignments.iter().filter(|(other, _)| agrees(other));
        match verify(model, &given, &tiny()).expect("no error") {
            Verification::Valid(solution) => assert!(
                agrees(&solution)
                    && completions
                        .any(|(other, broken)| broken.is_empty() && truth.solutions.contains(&visible(model, other)))
            ),
            Verification::Broken(blamed) => {
                assert!(completions.all(|(_, broken)| blamed.iter().all(|instance| broken.contains(instance))));
            }
            Verification::DeadEnd(blamed) => {
                assert!(completions.all(|(_, broken)| blamed.iter().any(|instance| broken.contains(instance))));
            }
            Verification::Stopped => panic!("nothing stops it"),
        }
    });
}
