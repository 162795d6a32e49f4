//! The shortcuts of unrolling, against sums that are worked out here.

use super::puzzles::Dice;
use super::{compile, trial_count};

fn constant(params: &str, expression: &str) -> i128 {
    let text = format!("[params]\n{params}\n[variables]\nx = '0..1'\n[goal]\nminimize = {expression:?}");
    let model = compile(&text).expect("it compiles");
    model.terms.as_constant(model.cost().expect("there is one")).expect("it has no variable")
}

#[test]
fn joins_and_repeated_calls_give_what_plain_loops_would() {
    for seed in 0..trial_count() / 40 {
        let mut dice = Dice::new(seed);
        let [a, b] = [(); 2].map(|()| Vec::from_iter((0..60).map(|_| [dice.roll(1..=30), dice.roll(1..=9)])));
        let params = format!("a = {a:?}\nb = {b:?}");
        let pairs = || a.iter().flat_map(|p| b.iter().map(move |q| (p, q)));
        let joined: i64 = pairs().filter(|(p, q)| p[0] == q[0]).map(|(p, q)| p[1] * q[1]).sum();
        let found = a.iter().filter(|p| b.iter().any(|q| q[0] == p[0])).count() as i64;
        let nested: i64 = pairs().filter(|(p, q)| p[1] < q[1]).map(|(p, q)| 3 * p[0] * q[0]).sum();
        for (expression, expected) in [
            ("sum(p[2] * q[2] for p in a, q in b if q[1] == p[1])", joined),
            ("sum(v * w for (j, v) in a, (k, w) in b if j == k)", joined),
            ("sum(v * w for (j, v) in a, (k, w) in b if text('k', k) == text('k', j))", joined),
            ("count(p[1] in [q[1] for q in b] for p in a)", found),
            ("sum(k * p[1] * sum(q[1] for q in b if p[2] < q[2]) for p in a, k in 1..2)", nested),
            ("sum(k * p[1] * sum(q[1] for q in b if p[2] < q[2]) for k in 1..2, p in a)", nested),
        ] {
            assert_eq!(constant(&params, expression), expected.into(), "{expression} with {params}");
        }
    }
}
