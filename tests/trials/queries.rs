//! The modes, with whatever searchers, symmetry, threads, parts and checkpoints they choose.

use super::brute_force::{Truth, visible};
use super::{on_random_puzzles, tiny};
use crate::model::Model;
use crate::query::{Event, Frontier, Mode, Report, Search, Settings, Status, parts, run};
use num_bigint::BigUint;
use std::sync::Arc;

fn modes(model: &Model) -> impl Iterator<Item = Mode> {
    [Mode::First(1), Mode::First(5), Mode::Unique, Mode::All, Mode::Count]
        .into_iter()
        .chain(model.cost().map(|_| Mode::Best))
}

fn settings(seed: u64) -> Settings {
    Settings { threads: [1, 1, 1, 2, 3][seed as usize % 5], seed: (seed % 3 == 1).then_some(seed), ..tiny() }
}

fn assert_answered(model: &Model, truth: &Truth, mode: Mode, found: &[Vec<i64>], report: &Report) {
    let total = truth.solutions.len();
    let mut found = Vec::from_iter(found.iter().map(|assignment| visible(model, assignment)));
    assert!(found.iter().all(|solution| truth.solutions.contains(solution)), "{mode:?}");
    assert_ne!(mode.status(&report.count, report.is_exhaustive), Status::Stopped, "{mode:?}");
    match mode {
        Mode::Best => assert_eq!(report.costs, truth.best.clone().unwrap_or_default()),
        Mode::Count => assert_eq!(report.count, total.into(), "{:?}", report.methods),
        _ => {
            let wanted = mode.wanted().map_or(total, |wanted| total.min(wanted as usize));
            assert_eq!((found.len(), &report.count), (wanted, &wanted.into()), "{mode:?}");
            found.sort();
            found.dedup();
            assert_eq!(found.len(), wanted, "{mode:?} repeats a solution");
        }
    }
}

fn answer(model: &Arc<Model>, truth: &Truth, mode: Mode, settings: &Settings) -> Vec<Vec<i64>> {
    let mut found = Vec::new();
    let report = run(model, mode, settings, &mut found).expect("no error");
    assert_answered(model, truth, mode, &found, &report);
    found
}

#[test]
fn every_mode_agrees_on_any_threads_and_seed() {
    on_random_puzzles(|model, truth, seed| {
        for mode in modes(model) {
            let found = answer(model, truth, mode, &settings(seed));
            if seed % 10 == 0 {
                assert_eq!(found, answer(model, truth, mode, &settings(seed)), "one thread repeats itself");
            }
        }
    });
}

#[test]
fn a_guess_changes_no_answer() {
    on_random_puzzles(|model, truth, seed| {
        let Some((guess, _)) = truth.assignments.get(seed as usize * 31 % truth.assignments.len().max(1)) else {
            return;
        };
        let guess = guess.iter().copied().enumerate().skip(seed as usize % 2).collect();
        let model = Arc::new(Model { guess, ..Model::clone(model) });
        for mode in modes(&model) {
            answer(&model, truth, mode, &settings(seed));
        }
    });
}

#[test]
fn relaxing_gives_up_the_fewest_instances() {
    on_random_puzzles(|model, truth, seed| {
        let fewest = truth.assignments.iter().map(|(_, broken)| broken.len() as i128).min();
        let report = run(&Arc::new(model.relaxed(|_| true)), Mode::Best, &settings(seed), &mut Vec::new());
        assert_eq!(report.expect("no error").costs.first().copied(), fewest);
    });
}

#[test]
fn the_plain_method_agrees() {
    on_random_puzzles(|model, truth, _| {
        for mode in modes(model) {
            answer(model, truth, mode, &Settings { plain: true, ..tiny() });
        }
    });
}

#[test]
fn parts_add_up_to_the_whole() {
    on_random_puzzles(|model, truth, seed| {
        let count = [1, 2, 3, 7, (truth.solutions.len() + 1).min(40)][seed as usize / 8 % 5];
        for mode in modes(model).filter(|mode| mode.wanted().is_none()) {
            let mut found = Vec::new();
            let mut whole = Report { is_exhaustive: true, ..Report::default() };
            for open in parts(model, mode, count, &tiny()).expect("nothing stops it") {
                let settings = Settings { resume: Some(Frontier::of_part(open)), ..settings(seed) };
                let part = run(model, mode, &settings, &mut found).expect("no error");
                whole.count += part.count;
                if whole.costs.is_empty() || !part.costs.is_empty() && part.costs < whole.costs {
                    whole.costs = part.costs;
                }
                whole.is_exhaustive &= part.is_exhaustive;
            }
            assert_answered(model, truth, mode, &found, &whole);
        }
    });
}

/// What a search gave, and the frontier after each event with the number of solutions that came before it.
#[derive(Default)]
struct Archive {
    found: Vec<Vec<i64>>,
    frontiers: Vec<(usize, Frontier)>,
}

impl Archive {
    fn record(&mut self, mut search: Search, step: u64) -> Report {
        loop {
            let event = search.step(step).expect("no error");
            let is_done = matches!(event, Event::Done);
            if let Event::Solution { assignment, .. } = event {
                self.found.push(assignment.to_vec());
            }
            if is_done || self.frontiers.len() < 50 {
                self.frontiers.extend(search.frontier().map(|frontier| (self.found.len(), frontier)));
            }
            if is_done {
                return search.report();
            }
        }
    }
}

#[test]
fn the_length_of_a_step_changes_nothing() {
    on_random_puzzles(|model, truth, seed| {
        for mode in modes(model) {
            let mut archive = Archive::default();
            archive.record(Search::new(model, mode, &tiny()), 1 + seed % 200);
            assert_eq!(archive.found, answer(model, truth, mode, &tiny()));
        }
    });
}

#[test]
fn a_search_goes_on_exactly_from_any_frontier() {
    on_random_puzzles(|model, truth, seed| {
        for mode in modes(model).filter(|mode| mode.wanted().is_none()) {
            let mut archive = Archive::default();
            let mut resume = None;
            for round in 0..3 {
                let settings = Settings { keeps_frontier: true, resume: resume.take(), ..settings(seed + round) };
                let report = archive.record(Search::new(model, mode, &settings), 100);
                assert_answered(model, truth, mode, &archive.found, &report);
                let (before, frontier) =
                    archive.frontiers.swap_remove((seed * 7 + round) as usize % archive.frontiers.len());
                if mode == Mode::Count {
                    let open: BigUint = frontier
                        .open
                        .iter()
                        .map(|task| &task.weight * truth.solutions_in(model, &task.cube).len())
                        .sum();
                    assert_eq!(
                        open + &frontier.found,
                        report.count,
                        "a frontier means what the format says: {frontier:?}"
                    );
                }
                archive.found.truncate(before);
                archive.frontiers.clear();
                resume = Some(frontier);
            }
        }
    });
}
