//! Tours, schedules and assignments, which are too large for brute force. Their oracle is branch and bound, which the
//! other trials hold to brute force.

use super::optimisers::improve;
use super::puzzles::{Dice, file};
use super::{TINY, compile, trial_count};
use crate::base::budget::{Budget, Step};
use crate::model::Cube;
use crate::search::analyse::{LinearForm, Problem, Scheduling, TourShape};
use crate::search::lower::Lowering;
use crate::search::searchers::{Anneal, Best, Bounds, BranchAndBound, Schedule, Searcher, Tour};
use crate::search::tuning::Tuning;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

fn numbers(dice: &mut Dice, count: usize, greatest: i64) -> Vec<i64> {
    (0..count).map(|_| dice.roll(1..=greatest)).collect()
}

fn matrix(dice: &mut Dice, size: usize, greatest: i64) -> Vec<Vec<i64>> {
    (0..size).map(|_| numbers(dice, size, greatest)).collect()
}

/// Each of these rules, or not, by chance.
fn some_of(dice: &mut Dice, rules: &[&str]) -> Vec<String> {
    let chosen = Vec::from_iter(rules.iter().filter(|_| dice.roll(0..=2) == 0));
    chosen.into_iter().map(|rule| dice.fill(rule, 0)).collect()
}

fn tour(dice: &mut Dice) -> String {
    let params = format!("[params]\nd = {:?}\nw = {:?}\n", matrix(dice, 6, 30), numbers(dice, 6, 5));
    let variables = "x = { index = '1..6', domain = '1..6' }\n\
                     load = { index = '1..6', domain = '0..12', hidden = true }\n\
                     at = { index = '1..6', domain = '0..90' }";
    let is_order = dice.roll(0..=3) == 0;
    let (mut rules, cost);
    if is_order {
        rules = some_of(dice, &["x[2] != 3", "x[1] R x[4]", "key_of(x, 2) < key_of(x, 5)"]);
        rules.push("all_different(x)".into());
        let stops = dice.pick(&["x", "x + [x[1]]", "[1] + x + [2]"]);
        cost = format!("sum(d[a, b] for (a, b) in windows({stops}, 2))");
    } else {
        rules = some_of(
            dice,
            &[
                "x[i] != i -> load[x[i]] == (if i <= 2 then 0 else load[i] + w[i]) for i in 1..6",
                "x[i] == j -> at[j] >= (if i == 1 then 0 else at[i]) + d[i, j] for i in 1..6, j in 1..6 if i != j",
                "at[i] in 8 * w[i]..8 * w[i] + 40 for i in 2..6",
                "sum(w[i] * x[i] for i in 1..6) R 60 + 3 * K",
                "x[3] + x[4] R 7",
                "at[3] R at[5]",
            ],
        );
        rules.push(dice.pick(&["circuit(x)", "circuit(x)", "subcircuit(x) and x[1] != 1 and x[2] != 2"]).into());
        cost = format!("sum(d[i, x[i]] for i in 1..6){}", dice.pick(&["", "", " + at[4]", " + 5 * abs(x[1] - x[2])"]));
    }
    params + &file(variables, &rules, &format!("minimize = {cost:?}"))
}

fn lists(dice: &mut Dice) -> String {
    let params = format!("[params]\nd = {:?}\nw = {:?}\n", matrix(dice, 6, 30), numbers(dice, 6, 5));
    let variables = format!(
        "r = {{ index = '1..{}', lists = '2..6', optional = {} }}\n\
         at = {{ index = '1..6', domain = '0..90' }}\nend = {{ index = '2..6, 1..2', domain = '0..25' }}",
        dice.roll(1..=3),
        dice.roll(0..=2) == 0
    );
    let rules = some_of(
        dice,
        &[
            "sum(w[s] for s in r[v]) <= 24 // len(r) - v for v in keys(r)",
            "sum(d[a, b] for (a, b) in windows([1] + own + [2], 2)) in 10..80 for own in r",
            "at[b] >= at[a] + d[a, b] for own in r, (a, b) in windows([1] + own, 2)",
            "end[b, m] >= end[a, m] + w[b] + m - 1 for own in r, (a, b) in windows(own, 2), m in 1..2",
            "end[s, 2] >= end[s, 1] + 2 for s in 2..6",
            "3 in r[len(r)]",
            "key_of(r[1], 4) R 2",
        ],
    );
    let arcs = dice.pick(&["d[a, b]", "v * d[a, b]", "d[a, b] - 20"]);
    let cost = format!(
        "sum({arcs} for v in keys(r), (a, b) in windows([1] + r[v] + [1], 2)){}",
        dice.pick(&["", " + max(end)"])
    );
    params + &file(&variables, &rules, &format!("minimize = {cost:?}"))
}

fn schedule(dice: &mut Dice) -> String {
    let params = format!("[params]\nd = {:?}\nw = {:?}\n", numbers(dice, 6, 6), numbers(dice, 6, 3));
    let variables = "s = { index = '1..6', domain = '0..30' }\nfast = { index = '1..6', domain = 'bool' }";
    let mut rules = some_of(
        dice,
        &[
            "s[i] + d[i] <= s[i + 1] for i in [1, 3, 4]",
            "no_overlap(s[3..6], d[3..6], fast[3..6])",
            "s[2] + d[2] <= s[5] or s[5] + d[5] + 1 <= s[2]",
            "s[2] R 4 + K",
            "s[4] % 2 == 1",
            "count(fast) R 3",
        ],
    );
    let resources = [
        "cumulative(s, d, w, 4)",
        "no_overlap(s[1..4], d[1..4])",
        "cumulative(s, [d[i] + 2 - 2 * fast[i] for i in 1..6], [w[i] + fast[i] for i in 1..6], 5)",
    ];
    rules.push(dice.pick(&resources).into());
    let cost = dice.pick(&["max(s[i] + d[i] for i in 1..6)", "sum(w[i] * max(0, s[i] - 3) for i in 1..6)"]);
    params + &file(variables, &rules, &format!("minimize = {cost:?}"))
}

/// `check` gets each random problem with its cost and its optimum, and says whether it met that optimum. It must in
/// most cases.
fn on_plans(family: fn(&mut Dice) -> String, check: impl Fn(&Arc<Problem>, &LinearForm, i128, u64) -> bool) {
    let verdicts = (0..trial_count() / 10).filter_map(|seed| {
        let text = family(&mut Dice::new(seed));
        let problem = Arc::new(Problem::new(compile(&text).expect("it compiles"), &TINY));
        let cost = problem.model.cost().filter(|_| !problem.is_contradictory)?;
        let lowering = Lowering::new(&problem, None, Tuning::default());
        let best =
            improve(&mut BranchAndBound::new(&problem, cost, lowering, Tuning::default()), &problem, None, u64::MAX)
                .0?;
        let form = LinearForm::of(&problem.model.terms, &[(1, cost)])?;
        let verdict = catch_unwind(AssertUnwindSafe(|| check(&problem, &form, best, seed)));
        Some(verdict.unwrap_or_else(|_| panic!("seed {seed} fails on this puzzle:\n{text}")))
    });
    let (met, missed): (Vec<bool>, Vec<bool>) = verdicts.partition(|is_met| *is_met);
    assert!(met.len() > 2 * missed.len(), "{} optima were met, and {} missed", met.len(), missed.len());
}

fn assert_bounded(mut bounds: Bounds, best: i128) {
    bounds.improve_on(&Arc::new(Best { cost: best + 10, assignment: Vec::new() }));
    for _ in 0..300 {
        assert_eq!(bounds.next(&mut Budget::new(100), &mut []).expect("it never gives up"), Step::Paused);
    }
    assert!(bounds.bound() <= Some(best), "{:?} is above {best}", bounds.bound());
}

const CALLS: u64 = 2000;

#[test]
fn tour_search_finds_only_better_solutions_and_mostly_the_best() {
    for family in [tour, lists] {
        on_plans(family, |problem, cost, best, seed| {
            let Some(shape) = TourShape::of(problem, cost).map(Arc::new) else { return false };
            assert_bounded(Bounds::new(i128::MIN, Some(&shape), None), best);
            let mut search =
                Anneal::new(problem, Tour::new(&shape, Some(seed)).expect("it is small"), true, Some(seed));
            improve(&mut search, problem, None, CALLS) == (Some(best), false)
        });
    }
}

#[test]
fn schedule_search_finds_only_better_solutions_and_mostly_the_best() {
    on_plans(schedule, |problem, cost, best, seed| {
        let Some(scheduling) = Scheduling::of(problem, cost).map(Arc::new) else { return false };
        assert_bounded(Bounds::new(0, None, Some(&scheduling)), best);
        let landscape = Schedule::new(&scheduling, Some(seed)).expect("it is small");
        improve(&mut Anneal::new(problem, landscape, true, Some(seed)), problem, None, CALLS) == (Some(best), false)
    });
}

#[test]
fn the_simplex_method_settles_an_assignment_without_backtracking() {
    for seed in 0..trial_count() / 200 {
        let text = format!(
            "params.d = {:?}\nvariables.x = {{ index = '1..9, 1..9', domain = 'bool' }}\n\
             constraints.once = ['count(x[i]) == 1 for i in 1..9', 'count(x[.., j]) == 1 for j in 1..9']\n\
             goal.minimize = 'sum(d[i, j] * x[i, j] for i in 1..9, j in 1..9)'",
            matrix(&mut Dice::new(seed), 9, 1000)
        );
        let (problem, tuning) =
            (Arc::new(Problem::new(compile(&text).expect("it compiles"), &TINY)), Tuning::default());
        let cost = problem.model.cost().expect("there is one");
        let plain = || Lowering::new(&problem, None, tuning);
        let best = improve(&mut BranchAndBound::new(&problem, cost, plain(), tuning), &problem, None, u64::MAX).0;
        let mut relaxed = BranchAndBound::new(&problem, cost, plain().relaxed(&problem, Some(cost)), tuning);
        let mut assignment = vec![0; problem.domains.len()];
        relaxed.start(&Cube::new());
        while relaxed.next(&mut { Budget::UNLIMITED }, &mut assignment).expect("it is small") == Step::Paused {}
        let mut check = crate::model::FinalCheck::new(&problem.model);
        assert!(check.accepts(&assignment));
        assert_eq!((check.cost(), relaxed.statistics().conflicts), (best, 0));
    }
}
