//! Each searcher on its own.

use super::brute_force::{Solution, Truth, visible};
use super::{TINY, compile, on_random_puzzles};
use crate::base::budget::{Budget, Step};
use crate::model::{Cube, FinalCheck, Model};
use crate::search::analyse::Problem;
use crate::search::engine::Strategy;
use crate::search::lower::Lowering;
use crate::search::searchers::{EngineSearcher, Nested, Packed, Recolour, Searcher, Sieve, Tabled};
use fearless_simd::Level;
use num_bigint::BigUint;
use std::cell::Cell;
use std::sync::Arc;

pub const STRATEGIES: [Option<Strategy>; 4] =
    [None, Some(Strategy::Dive), Some(Strategy::Activity), Some(Strategy::DomWdeg)];

pub fn engine(problem: &Problem, seed: Option<u64>, strategy: Option<Strategy>) -> EngineSearcher {
    let mut lowering = Lowering::new(problem, seed, TINY);
    if let Some(strategy) = strategy {
        lowering.engine.pin(strategy);
    }
    EngineSearcher::new(problem, lowering)
}

/// Lists a searcher's solutions. Now and then the searcher is restarted on the cubes that it says are open, as threads
/// and checkpoints do.
pub fn list(searcher: &mut dyn Searcher, model: &Arc<Model>, between_handovers: u64) -> Vec<Solution> {
    let mut cubes = vec![Cube::new()];
    let mut found = Vec::new();
    let mut steps = 0u64;
    let mut assignment = vec![0; model.variable_count()];
    let mut check = FinalCheck::new(model);
    while let Some(cube) = cubes.pop() {
        searcher.start(&cube);
        loop {
            steps += 1;
            match searcher.next(&mut Budget::new(1 + steps % 50), &mut assignment).expect("the puzzle is small") {
                Step::Exhausted => break,
                Step::Paused => {}
                Step::Solution => {
                    assert!(check.accepts(&assignment), "{} found {assignment:?}", searcher.name());
                    found.push(visible(model, &assignment));
                }
            }
            if steps.is_multiple_of(between_handovers)
                && steps < 1000
                && let Some(open) = searcher.open()
            {
                cubes.extend(open);
                break;
            }
        }
    }
    found
}

/// `None` if the searcher gives up.
fn count(searcher: &mut dyn Searcher, model: &Model) -> Option<BigUint> {
    let mut cubes = vec![Cube::new()];
    let mut found = BigUint::ZERO;
    let mut steps = 0;
    while let Some(cube) = cubes.pop() {
        searcher.start(&cube);
        while searcher.count(&mut Budget::new(20), &mut vec![0; model.variable_count()], &mut found).ok()?
            != Step::Exhausted
        {
            steps += 1;
            if steps == 2
                && let Some(open) = searcher.open()
            {
                cubes.extend(open);
                break;
            }
        }
    }
    Some(found)
}

/// `check` says whether the searcher took the problem on, which it must do often enough to be tested.
pub fn on_problems(check: impl Fn(&Arc<Problem>, &Truth, u64) -> bool) {
    let taken = Cell::new(0);
    let offered = Cell::new(0);
    on_random_puzzles(|model: &Arc<Model>, truth, seed| {
        let problem = Arc::new(Problem::new(model.clone(), &TINY));
        offered.set(offered.get() + 1);
        if problem.is_contradictory {
            assert!(truth.solutions.is_empty());
        } else if check(&problem, truth, seed) {
            taken.set(taken.get() + 1);
        }
    });
    assert!(taken.get() * 50 > offered.get(), "only {} of {} puzzles suit", taken.get(), offered.get());
}

fn check_walker(searcher: &mut dyn Searcher, problem: &Problem, truth: &Truth, seed: u64) {
    truth.assert_listed(list(searcher, &problem.model, 2 + seed % 23), searcher.name());
    assert_eq!(count(searcher, &problem.model), Some(truth.solutions.len().into()));
}

/// The portable instruction set, and each vector one that this machine has.
fn instruction_sets() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::baseline(), best];
    #[cfg(target_arch = "x86_64")]
    levels.extend(best.as_sse4_2().map(Level::Sse4_2).into_iter().chain(best.as_avx2().map(Level::Avx2)));
    levels
}

#[test]
fn the_engine_agrees_under_each_strategy() {
    on_problems(|problem, truth, seed| {
        let strategy = STRATEGIES[seed as usize / 8 % 4];
        check_walker(&mut engine(problem, (seed % 3 == 0).then_some(seed), strategy), problem, truth, seed);
        true
    });
}

#[test]
fn a_division_too_large_to_lower_leaves_nothing_to_enumerate() {
    let text = "[variables]\ny = '[0, 1, 200, 10**12]'\nx = { index = '1..3', domain = '[4, 1, 2]' }\n\
                [constraints]\nrule = '[x[3], y] <= [y // (y + 1), x[2]]'";
    let problem = Problem::new(compile(text).expect("it compiles"), &TINY);
    let mut searcher = engine(&problem, None, Some(Strategy::Dive));
    searcher.start(&Cube::new());
    let step = searcher.next(&mut Budget::new(100_000), &mut vec![0; problem.model.variable_count()]);
    assert!(matches!(step, Ok(Step::Exhausted)));
}

#[test]
fn the_relaxation_loses_no_solution() {
    on_problems(|problem, truth, seed| {
        let mut searcher = EngineSearcher::new(problem, Lowering::new(problem, None, TINY).relaxed(problem, None));
        let has_relaxation = searcher.share() > 0;
        check_walker(&mut searcher, problem, truth, seed);
        has_relaxation
    });
}

#[test]
fn packed_agrees_on_each_instruction_set() {
    on_problems(|problem, truth, seed| {
        let boards = instruction_sets()
            .into_iter()
            .filter_map(|level| Packed::with_level(problem, (seed % 3 == 0).then_some(seed), level));
        boards.map(|mut packed| check_walker(&mut packed, problem, truth, seed)).count() > 0
    });
}

#[test]
fn packed_agrees_with_the_engine_on_lanes_too_wide_for_brute_force() {
    for (width, values) in [(20, 25), (40, 50), (70, 3), (600, 2)] {
        let text = format!(
            "[variables]\nx = {{ index = '1..{width}', domain = 'bool' }}\n'a, b' = '1..{values}'\n[constraints]\n\
             one = 'count(x[k] for k in keys(x) if k % 3 != r) == 1 for r in 0..1'\n\
             link = ['x[2] -> a == 1', '(a * b) % 7 < 3']\n\
             few = 'not x[k] for k in keys(x) if k > 40 and k % 50 > 2'"
        );
        let problem = Problem::new(compile(&text).expect("it compiles"), &TINY);
        let mut expected = list(&mut engine(&problem, None, None), &problem.model, u64::MAX);
        expected.sort();
        let truth = Truth { solutions: expected.into_iter().collect(), best: None, assignments: Vec::new() };
        for level in instruction_sets() {
            check_walker(&mut Packed::with_level(&problem, None, level).expect("it suits"), &problem, &truth, 5);
        }
    }
}

#[test]
fn nested_loops_agree() {
    on_problems(|problem, truth, seed| {
        Nested::new(problem).map(|mut nested| check_walker(&mut nested, problem, truth, seed)).is_some()
    });
}

#[test]
fn the_sieve_agrees() {
    on_problems(|problem, truth, seed| {
        Sieve::new(problem).map(|mut sieve| check_walker(&mut sieve, problem, truth, seed)).is_some()
    });
}

#[test]
fn tables_count_exactly() {
    on_problems(|problem, truth, _| {
        count(&mut Tabled::new(problem, false), &problem.model)
            .inspect(|count| assert_eq!(*count, truth.solutions.len().into()))
            .is_some()
    });
}

#[test]
fn the_table_of_sums_lists_exactly() {
    on_problems(|problem, truth, _| {
        Tabled::can_list(problem)
            .then(|| truth.assert_listed(list(&mut Tabled::new(problem, true), &problem.model, u64::MAX), "sums"))
            .is_some()
    });
}

#[test]
fn recolouring_finds_only_solutions() {
    on_problems(|problem, truth, seed| {
        let mut assignment = vec![0; problem.domains.len()];
        let Some(mut recolour) = Recolour::new(problem, Some(seed)) else { return false };
        let step = recolour.next(&mut Budget::new(5000), &mut assignment).expect("it never gives up");
        match step {
            Step::Solution => assert!(truth.solutions.contains(&visible(&problem.model, &assignment))),
            step => assert_eq!(step, Step::Paused, "it can prove nothing"),
        }
        step == Step::Solution
    });
}
