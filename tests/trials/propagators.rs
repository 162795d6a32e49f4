//! One harness for every propagator. Each constraint is posted plain, negated and under a condition, over domains with
//! holes and negative values and with variables repeated, and the engine must list exactly what brute force does.
//! Meanwhile the engine's audit checks each explanation against the solutions.

use super::puzzles::{Dice, TRUTHS, file};
use super::searchers::{STRATEGIES, engine, list};
use super::{TINY, try_text};
use crate::search::analyse::Problem;

/// Templates that the random puzzles lack. They have four variables or wide values, so that none is lowered to a table.
const BEYOND_THE_RANDOM: [&str; 17] = [
    "x[y] R p + K",
    "[x[1], K, x[2] + x[3]][y] != K",
    "x[y] + 1 == q",
    "no_overlap(x + [y], [2, 1 + p, 1, 1])",
    "2 * V - 3 * V + K * V + y R K",
    "x[1] * x[2] R x[3] + y",
    "(V + K) * (V - y) R V * V",
    "(x[1] + x[2]) // (y - x[3]) R V",
    "(x[1] - x[2]) % (y + x[3]) R K",
    "(x[1] % 5 - 2) ** (y % 4 - p) R x[2] - x[3]",
    "max(x) - min(V, y) R V",
    "[x[1] * 300, x[2], y + 1000, K][x[3]] R V * 300",
    "all_different(x, y)",
    "all_different(x[1], x[2] + K, x[3], y, 2 + p)",
    "all_different(x[1] + y, x[2] - y, x[3] + K, V + V, 900 * V)",
    "x[1] * x[2] * x[3] * y * 10**7 R K",
    "cumulative(x + [y], [1, 2, 2, 1 + p], [1, 1 + q, 2, 1], 2)",
];

#[test]
fn every_constraint_agrees_with_its_meaning() {
    for template in TRUTHS.iter().chain(&BEYOND_THE_RANDOM) {
        let attempt = |seed: &u64| {
            let mut dice = Dice::new(*seed);
            let variables = dice.variables();
            let truth = dice.fill(template, 0);
            let rule = [truth.clone(), format!("not ({truth})"), format!("mood == 'a' <-> ({truth})")]
                [*seed as usize % 3]
                .clone();
            try_text(&file(&variables, &[rule], ""), *seed, |model, truth, _| {
                for strategy in STRATEGIES {
                    let mut problem = Problem::unconstrained(model.clone());
                    problem.rules.extend(
                        model.instances.iter().map(|instance| crate::search::analyse::Rule::Other(instance.term, true)),
                    );
                    truth.assert_listed(list(&mut engine(&problem, Some(*seed), strategy), model, u64::MAX), template);
                }
            })
        };
        assert!((0..30).filter(attempt).count() >= 15, "{template} seldom compiles");
    }
}

/// Tasks that all but fill their capacity, which the templates seldom give.
#[test]
fn tight_schedules_agree_with_their_meaning() {
    const HORIZON: i64 = 6;
    for seed in 0..100 {
        let mut dice = Dice::new(seed);
        let [lengths, needs] = [2..=4, 1..=3].map(|sizes| [0; 6].map(|_| dice.roll(sizes.clone())));
        let energy: i64 = lengths.iter().zip(needs).map(|(length, need)| length * need).sum();
        let starts = lengths.iter().enumerate().map(|(task, length)| format!("s{task} = '0..{}'\n", HORIZON - length));
        let rule = format!("cumulative([s0, s1, s2, s3, s4, s5], {lengths:?}, {needs:?}, {})", energy / HORIZON + 1);
        assert!(try_text(&file(&String::from_iter(starts), &[rule], ""), seed, |model, truth, _| {
            let problem = Problem::new(model.clone(), &TINY);
            for strategy in STRATEGIES {
                truth.assert_listed(
                    list(&mut engine(&problem, Some(seed), strategy), model, u64::MAX),
                    "a tight schedule",
                );
            }
        }));
    }
}
