//! Each optimising searcher on its own, and the invariant graph that some of them use.

use super::brute_force::{Truth, visible};
use super::searchers::on_problems;
use super::{TINY, puzzles, trial_count, try_text};
use crate::base::budget::{Budget, Step};
use crate::model::{Cube, FinalCheck, Submodels, TermId};
use crate::search::analyse::{LinearForm, Problem, RuleTest, floor, followers, rows};
use crate::search::invariants::{Design, InvariantGraph};
use crate::search::lower::Lowering;
use crate::search::searchers::{
    Anneal, Best, BranchAndBound, ByParts, Choices, CoreGuided, Lns, Odometer, Repair, Searcher, SubmodelLns,
};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use std::cell::Cell;
use std::sync::Arc;

/// The best cost that a searcher reaches in `calls` calls of `next`, and whether it has proved that cost optimal.
pub fn improve(
    searcher: &mut dyn Searcher,
    problem: &Problem,
    first: Option<Best>,
    calls: u64,
) -> (Option<i128>, bool) {
    let mut check = FinalCheck::new(&problem.model);
    let mut assignment = vec![0; problem.domains.len()];
    let mut best = first.as_ref().map(|first| first.cost);
    searcher.start(&Cube::new());
    if let Some(first) = first {
        searcher.improve_on(&Arc::new(first));
    }
    for call in 0..calls {
        match searcher.next(&mut Budget::new(1 + call % 200), &mut assignment).expect("the puzzle is small") {
            Step::Exhausted => return (best, true),
            Step::Paused => {}
            Step::Solution => {
                assert!(check.accepts(&assignment), "{} found {assignment:?}", searcher.name());
                let cost = check.cost().expect("there is an objective");
                assert!(best.is_none_or(|best| cost < best), "{} did not improve", searcher.name());
                best = Some(cost);
                searcher.improve_on(&Arc::new(Best { cost, assignment: assignment.clone() }));
            }
        }
    }
    (best, false)
}

fn assert_proves(searcher: &mut dyn Searcher, problem: &Problem, truth: &Truth) {
    assert_eq!(improve(searcher, problem, None, u64::MAX), (truth.best_of_first_rank(), true));
}

fn any_solution(problem: &Problem, truth: &Truth) -> Option<Best> {
    let mut check = FinalCheck::new(&problem.model);
    let assignment = truth
        .assignments
        .iter()
        .map(|(assignment, _)| assignment)
        .find(|assignment| check.accepts(assignment))?
        .clone();
    Some(Best { cost: check.cost()?, assignment })
}

/// A lowering whose audit knows the best solutions of brute force. Each must be a solution to the engine too.
fn audited(problem: &Problem, cost: TermId, truth: &Truth, seed: u64) -> Lowering {
    const MOST_SHOWN: usize = 50;
    let mut lowering = Lowering::with_cost(problem, Some(cost), Some(seed), TINY);
    lowering.at_most(cost, 0);
    let mut check = FinalCheck::new(&problem.model);
    let solutions =
        truth.assignments.iter().filter_map(|(it, _)| Some((check.accepts(it).then(|| check.cost())??, it)));
    let mut solutions = Vec::from_iter(solutions);
    solutions.sort();
    for (_, solution) in solutions.iter().take(MOST_SHOWN) {
        let fixed = lowering.fixing(&problem.variables, solution);
        lowering.engine.assume(&fixed);
        assert_eq!(lowering.engine.solve(&mut { Budget::UNLIMITED }), Step::Solution, "{solution:?} is lost");
    }
    lowering.engine.assume(&[]);
    assert_eq!(lowering.engine.audited_solutions(), solutions.len().min(MOST_SHOWN));
    lowering
}

#[test]
fn no_nogood_of_an_optimisation_rules_out_a_better_solution() {
    on_problems(|problem, truth, seed| {
        let Some(cost) = problem.model.cost() else { return false };
        assert_proves(
            &mut BranchAndBound::new(problem, cost, audited(problem, cost, truth, seed), TINY),
            problem,
            truth,
        );
        true
    });
}

#[test]
fn no_nogood_of_a_refutation_rules_out_a_solution() {
    on_problems(|problem, truth, seed| {
        let Some((cost, best)) = problem.model.cost().zip(truth.best_of_first_rank()) else { return false };
        let mut lowering = audited(problem, cost, truth, seed);
        let is_better = lowering.at_most(cost, best - 1);
        lowering.engine.assume(&[is_better]);
        assert_eq!(lowering.engine.solve(&mut { Budget::UNLIMITED }), Step::Exhausted);
        lowering.engine.audited_solutions() > 0
    });
}

#[test]
fn cores_lead_to_the_optimum() {
    on_problems(|problem, truth, seed| {
        let searcher = problem
            .model
            .cost()
            .and_then(|cost| CoreGuided::new(problem, cost, Lowering::new(problem, Some(seed), TINY)));
        let Some(mut searcher) = searcher else { return false };
        // A core may raise the bound by as little as 1, so a vast range of costs is left to the other members.
        let costs = problem.model.terms.bounds(problem.model.cost().expect("it has a searcher"));
        let calls = if costs.high - costs.low > 1 << 30 { 100_000 } else { u64::MAX };
        let (best, is_proved) = improve(&mut searcher, problem, None, calls);
        assert!(!is_proved || best == truth.best_of_first_rank(), "{best:?} is not the optimum");
        is_proved
    });
}

#[test]
fn the_optima_of_independent_parts_add_up() {
    let splits = Cell::new(0);
    for seed in 0..trial_count() / 4 {
        try_text(&puzzles::in_parts(seed), seed, |model, truth, _| {
            let problem = Problem::new(model.clone(), &TINY);
            let cost = model.cost().filter(|_| !problem.is_contradictory);
            if let Some(mut searcher) = cost.and_then(|cost| ByParts::new(&problem, cost, TINY)) {
                assert_proves(&mut searcher, &problem, truth);
                splits.set(splits.get() + 1);
            }
        });
    }
    assert!(splits.get() > trial_count() / 20, "only {} puzzles fall apart", splits.get());
}

#[test]
fn the_odometer_finds_the_optimum() {
    on_problems(|problem, truth, _| {
        let searcher = problem.model.cost().and_then(|cost| Odometer::new(problem, cost));
        searcher.map(|mut searcher| assert_proves(&mut searcher, problem, truth)).is_some()
    });
}

#[test]
fn heuristics_find_only_better_solutions_and_often_the_best() {
    type Make = fn(&Arc<Problem>, TermId, Option<u64>) -> Option<Box<dyn Searcher>>;
    let heuristics: [Make; 4] = [
        |problem, cost, seed| Some(Box::new(Repair::new(problem, Some(cost), seed)?)),
        |problem, cost, seed| Some(Box::new(Anneal::new(problem, Choices::new(problem, cost, seed)?, true, seed))),
        |problem, cost, seed| Some(Box::new(SubmodelLns::new(problem, cost, seed, TINY)?)),
        |problem, cost, seed| Some(Box::new(Lns::new(problem, cost, Lowering::new(problem, seed, TINY), seed, TINY))),
    ];
    for make in heuristics {
        on_problems(|problem, truth, seed| {
            let Some((cost, first)) = problem.model.cost().zip(any_solution(problem, truth)) else { return false };
            let Some(mut searcher) = make(problem, cost, Some(seed)) else { return false };
            let was_best = Some(first.cost) == truth.best_of_first_rank();
            let (reached, is_proved) = improve(&mut *searcher, problem, Some(first), 400);
            assert!(!is_proved, "a heuristic proves nothing");
            !was_best && reached == truth.best_of_first_rank()
        });
    }
}

#[test]
fn repair_finds_only_solutions() {
    on_problems(|problem, truth, seed| {
        let mut assignment = vec![0; problem.domains.len()];
        let Some(mut repair) = Repair::new(problem, None, Some(seed)) else { return false };
        let mut finds = |_: &u8| {
            let step = repair.next(&mut Budget::new(3000), &mut assignment).expect("it never gives up");
            assert_ne!(step, Step::Exhausted, "it can prove nothing");
            assert!(step == Step::Paused || truth.solutions.contains(&visible(&problem.model, &assignment)));
            step == Step::Solution
        };
        (0..3).filter(&mut finds).count() > 0
    });
}

#[test]
fn the_invariant_graph_knows_which_rules_are_broken_through_changes_and_undoing() {
    on_problems(|problem, _, seed| {
        let model = &problem.model;
        let cost = model.cost().filter(|_| model.costs_defined().next().is_none());
        let form = cost.and_then(|cost| LinearForm::of(&model.terms, &[(1, cost)]));
        let rows = if seed % 2 == 0 { rows(problem) } else { Vec::new() };
        let in_rows = Vec::from_iter(rows.iter().flat_map(|row| row.truths.iter().copied()));
        let followers = if seed % 3 == 0 { Vec::new() } else { followers(problem, form.as_ref(), &in_rows) };
        let design = Design { cost: form.as_ref(), rows: &rows, followers: &followers, ..Design::default() };
        let graph = InvariantGraph::new(problem, &design);
        let Some(mut graph) = graph.filter(|graph| !graph.choices.is_empty()) else { return false };
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (mut check, mut assignment) = (FinalCheck::new(model), vec![0; problem.domains.len()]);
        for _ in 0..30 {
            for _ in 0..random.random_range(1..4) {
                let choice = *graph.choices.choose(&mut random).expect("there is one");
                let values = Vec::from_iter(graph.domains[choice].values());
                graph.set(choice, *values.choose(&mut random).expect("no domain is empty"));
            }
            graph.settle();
            if random.random() {
                graph.keep()
            } else {
                graph.undo()
            }
            graph.write(&problem.variables, &mut assignment);
            if graph.broken().is_empty() {
                assert!(check.accepts(&assignment), "{assignment:?}");
                assert!(form.is_none() || check.cost() == Some(graph.cost().into()), "{assignment:?}");
            }
            for (place, rule) in problem.rules.iter().enumerate() {
                let holds = RuleTest::new(problem, rule).holds(|variable| graph.value(variable));
                assert_eq!(graph.broken().contains(&(place as u32)), !holds, "{rule:?}");
            }
        }
        true
    });
}

#[test]
fn no_solution_costs_less_than_the_floor() {
    on_problems(|problem, truth, _| {
        let Some((cost, best)) = problem.model.cost().zip(truth.best_of_first_rank()) else { return false };
        let least = LinearForm::of(&problem.model.terms, &[(1, cost)]).and_then(|form| floor(problem, &form));
        assert!(least <= Some(best), "{least:?}");
        least == Some(best)
    });
}

#[test]
fn a_submodel_has_the_solutions_and_costs_that_keep_the_other_variables() {
    on_problems(|problem, truth, seed| {
        let model = &problem.model;
        let Some(base) = any_solution(problem, truth) else { return false };
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let free = Vec::from_iter((0..model.variable_count()).filter(|_| random.random()));
        let (submodels, mut values) = (Submodels::new(model), Vec::new());
        let other = &truth.assignments[0].0;
        submodels.update(&mut values, &[], other);
        submodels.update(&mut values, other, &base.assignment);
        let part = Arc::new(submodels.of(&free, &|term| values[term.index()]).0);
        let (mut whole, mut own) = (FinalCheck::new(model), FinalCheck::new(&part));
        for (drawn, _) in truth.assignments.iter().step_by(1 + truth.assignments.len() / 100) {
            let mut mixed = base.assignment.clone();
            free.iter().for_each(|variable| mixed[*variable] = drawn[*variable]);
            let is_solution = own.accepts(&Vec::from_iter(free.iter().map(|variable| drawn[*variable])));
            assert_eq!(is_solution, whole.accepts(&mixed), "{mixed:?} with {free:?} free");
            assert!(!is_solution || own.cost() == whole.cost());
        }
        true
    });
}
