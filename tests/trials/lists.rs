//! List variables. In `[display]` a list is a constant like any other, so that evaluation is an oracle which shares
//! nothing with the way that rules on lists are lowered.

use super::puzzles::Dice;
use super::{tiny, trial_count};
use crate::base::budget::Stop;
use crate::base::files::Disk;
use crate::model::Model;
use crate::query::{Mode, Settings, run};
use crate::read::compile::{Grounded, Overrides, Program, Variation};
use crate::read::value::Value;
use std::collections::BTreeSet;

/// `L` stands for one of the lists, `R` for a relation and `K` for a small constant. The values are 2 to 5, or fewer.
const RULES: [&str; 20] = [
    "len(L) R K",
    "3 in L",
    "y + 1 not in L",
    "L[2] R 3",
    "not (L[y] == 2)",
    "([9] + L + [1, 7])[y + 1] R 3",
    "key_of(L, 2) R key_of(L, 3)",
    "key_of([5] + L + [2], y + 1) R 2",
    "sum(L) R 5 + K",
    "max(L + [0]) R 3",
    "min(L) R 3",
    "all_different(v % 2 for v in L)",
    "all(abs(a - b) > 1 for (a, b) in windows(L, 2))",
    "all(k + K != v for own in every, (k, v) in items(own + [3]))",
    "all(d[a, b] R 3 + K for own in every, (a, b) in windows([1] + own, 2))",
    "sum(d[a, b] for own in every, (a, b) in windows([1] + own + [y], 2)) R 12 + K",
    "sum(k * sum(d[a, b] for (a, b) in windows([1] + own + [1], 2)) for (k, own) in items(every)) R 20 + K",
    "sum(d[b, a] for own in every, (a, b) in windows(own, 2) if b > y + 1) R 3 + K",
    "count(a < b for own in every, (a, b) in windows([1, 6] + own + [3, 4], 2)) R 4",
    "2 in every[y]",
];
/// As whole constraints, these make an instance for each turn.
const LOOPS: [&str; 3] = [
    "a + K != b for own in every, (a, b) in windows(own, 2)",
    "d[a, b] R 4 for own in every, (a, b) in windows([1] + own + [1], 2) if a != y + 1",
    "v != y + 1 or k == 1 for (k, own) in items(every), v in own",
];
const COSTS: [&str; 3] = [
    "sum(d[a, b] for own in every, (a, b) in windows([1] + own + [1], 2)) - 4 * sum(len(own) for own in every)",
    "sum((k + K) * d[a, b] for (k, own) in items(every), (a, b) in windows([k] + own + [k], 2)) + y",
    "max(sum(k * v for (k, v) in items(own)) for own in every) - sum(v for own in every, v in own)",
];

fn ground(text: &str) -> (Program, Grounded) {
    let program = Program::parse(&Disk, text, &Overrides::default());
    let mut found = program.diagnostics.clone();
    let grounded = program.ground(Variation::default(), &program.sources, &Stop::default(), &mut found);
    (program, grounded.unwrap_or_else(|_| panic!("{text}\n{found:?}")))
}

fn solutions(grounded: &Grounded, mode: Mode, threads: usize) -> Vec<Vec<i64>> {
    let mut found = Vec::new();
    let report = run(&grounded.model.bare, mode, &Settings { threads, ..tiny() }, &mut found).expect("it is small");
    assert!(report.is_exhaustive);
    found
}

fn shown(model: &Model, assignment: &[i64]) -> String {
    Value::list(model.visible_arrays().map(|array| model.solved(array, assignment)).collect()).to_string()
}

/// The ways to put `values` in `lists` ordered lists.
fn arrangements(values: usize, lists: usize, is_optional: bool) -> usize {
    let all = |values: usize| (lists..lists + values).product::<usize>();
    let chosen = |some: usize| (0..some).fold(1, |ways, taken| ways * (values - taken) / (taken + 1));
    if is_optional { (0..=values).map(|some| chosen(some) * all(some)).sum() } else { all(values) }
}

#[test]
fn rules_on_lists_mean_what_they_do_on_constants() {
    for seed in 0..trial_count() / 4 {
        let mut dice = Dice::new(seed);
        let (lists, is_optional) = (dice.roll(1..=3) as usize, dice.roll(0..=2) == 0);
        let values = dice.roll(2..=if lists > 1 { 3 } else { 4 }) as usize;
        let d = Vec::from_iter((0..6).map(|_| Vec::from_iter((0..6).map(|_| dice.roll(0..=7)))));
        let (index, every) = if lists > 1 { (format!("index = '1..{lists}', "), "r") } else { (String::new(), "[r]") };
        let head = format!(
            "params.d = {d:?}\ndefine.every = '{every}'\nvariables.y = '1..2'\n\
             variables.r = {{ {index}lists = '2..{}', optional = {is_optional} }}\n",
            values + 1
        );
        let pick = |dice: &mut Dice, templates: &[&'static str]| {
            let template = dice.pick(templates).replace('L', &format!("every[{}]", dice.roll(1..=lists as i64)));
            dice.fill(&template, 0)
        };
        let rules =
            [pick(&mut dice, &RULES), if seed % 2 == 0 { pick(&mut dice, &RULES) } else { pick(&mut dice, &LOOPS) }];
        let cost = pick(&mut dice, &COSTS);
        let constraints = format!("constraints.rules = {rules:?}\n");
        let context = format!("seed {seed}:\n{head}{constraints}{cost}");

        let holds = format!("all({}) and all({})", rules[0], rules[1]);
        let (program, free) = ground(&format!("{head}display = {{ holds = {holds:?}, cost = {cost:?} }}"));
        let (mut expected, mut least, all) = (BTreeSet::new(), None, solutions(&free, Mode::All, 1));
        assert_eq!(all.len(), 2 * arrangements(values, lists, is_optional), "{context}");
        for assignment in &all {
            let display = program.display(&free, &program.sources, assignment, &Stop::default());
            let entries = display.expect("nothing stops it").expect("it has no error").entries;
            if entries[0].2 == Value::Truth(true) {
                assert!(expected.insert(shown(&free.model, assignment)), "{context}");
                least = least.into_iter().chain(entries[1].2.as_number()).min();
            }
        }

        let (_, ruled) = ground(&format!("{head}{constraints}"));
        let listed = solutions(&ruled, Mode::All, 1 + seed as usize % 2);
        let listed = Vec::from_iter(listed.iter().map(|assignment| shown(&ruled.model, assignment)));
        assert_eq!((listed.len(), BTreeSet::from_iter(listed)), (expected.len(), expected), "{context}");
        let (_, ranked) = ground(&format!("{head}{constraints}goal.minimize = {cost:?}"));
        let report = run(&ranked.model.bare, Mode::Best, &tiny(), &mut Vec::new()).expect("it is small");
        assert_eq!(ranked.model.as_written(&report.costs).first().copied(), least, "{context}");
    }
}
