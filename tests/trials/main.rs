//! Every way of searching, against brute force on seeded random puzzles. `SOLVE_TRIALS` sets how many.

mod brute_force;
mod explanations;
mod flatzinc;
mod knapsacks;
mod lists;
mod meanings;
mod optimisers;
mod plans;
mod propagators;
mod puzzles;
mod queries;
mod searchers;
mod spellings;
mod steps;
mod strength;
mod unrolling;

use crate::base::budget::Stop;
use crate::base::files::Disk;
use crate::model::Model;
use crate::query::Settings;
use crate::read::compile::{Overrides, Program, Variation};
use crate::search::tuning::Tuning;
use brute_force::Truth;
use puzzle_solve::internals::{base, model, query, read, search};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

/// So small that a puzzle of a few variables meets restarts, rivals, threads and cuts.
const TINY: Tuning = Tuning {
    first_strategy_turn: 35,
    fewest_conflicts_in_turn: 2,
    dive_restart: 2,
    learning_restart: 2,
    first_database: 2,
    database_growth: 2,
    rises_before_a_cycle_check: 2,
    first_round: 50,
    longest_round: 2000,
    before_threads: 300,
    before_relaxation: 150,
    before_cores: 100,
    before_lns: 600,
    before_local_search: 100,
    wait_percent: 0,
    before_cutting: 13_000,
    before_cutting_a_proof: 3000,
    clear_lead: 2,
    most_remembered: 5,
    fewest_to_recolour: 2,
    fewest_rules_to_gather: 3,
    smallest_gathered_clique: 3,
    fewest_matched: 3,
    smallest_subset_sum: 1,
    largest_spelled_matrix: 4,
    work_on_a_task: 1000,
    work_on_a_rank: 150,
    work_on_an_objective_probe: 100,
    work_on_a_neighbourhood: 300,
};

fn tiny() -> Settings {
    Settings { tuning: TINY, ..Settings::default() }
}

/// `None` if the text has an error, as a random one may: a constant divided by zero, say.
fn compile(text: &str) -> Option<Arc<Model>> {
    let program = Program::parse(&Disk, text, &Overrides::default());
    assert!(!program.diagnostics.iter().any(|found| found.is_error()), "{text}\n{:?}", program.diagnostics);
    program
        .ground(Variation::default(), &program.sources, &Stop::default(), &mut Vec::new())
        .ok()
        .map(|grounded| grounded.model.bare)
}

/// A puzzle's model and its brute-force results, if it compiles.
type Solved = Option<(Arc<Model>, Truth)>;

fn solved(text: &str) -> Solved {
    compile(text).map(|model| (model.clone(), Truth::of(&model)))
}

/// Runs `check` on a puzzle, and says whether it compiled. The result of brute force is kept in `known`.
fn try_known(known: &OnceLock<Solved>, text: &str, seed: u64, check: impl Fn(&Arc<Model>, &Truth, u64)) -> bool {
    let trial = || known.get_or_init(|| solved(text)).as_ref().map(|(model, truth)| check(model, truth, seed));
    catch_unwind(AssertUnwindSafe(trial))
        .unwrap_or_else(|_| panic!("seed {seed} fails on this puzzle:\n{text}"))
        .is_some()
}

fn try_text(text: &str, seed: u64, check: impl Fn(&Arc<Model>, &Truth, u64)) -> bool {
    try_known(&OnceLock::new(), text, seed, check)
}

const USUAL_TRIALS: usize = 800;

fn trial_count() -> u64 {
    std::env::var("SOLVE_TRIALS").map_or(USUAL_TRIALS as u64, |trials| trials.parse().expect("a number"))
}

fn on_random_puzzles(check: impl Fn(&Arc<Model>, &Truth, u64)) {
    /// Dozens of tests take the same puzzles, so the usual ones are solved by brute force only once.
    static KNOWN: [OnceLock<Solved>; USUAL_TRIALS] = [const { OnceLock::new() }; USUAL_TRIALS];
    let compiles = |seed: &u64| {
        try_known(KNOWN.get(*seed as usize).unwrap_or(&OnceLock::new()), &puzzles::random(*seed), *seed, &check)
    };
    let trials = trial_count();
    let compiled = (0..trials).filter(compiles).count();
    assert!(compiled as u64 * 10 >= trials * 9, "only {compiled} of {trials} puzzles compile");
}
