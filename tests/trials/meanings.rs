//! The compiler against an oracle of its own. Brute force evaluates the compiled model, so it cannot see a rule that was
//! compiled wrongly. Here each random expression is made together with a closure that says what the docs say it means.

use super::brute_force::Truth;
use super::puzzles::Dice;
use super::{compile, trial_count};
use crate::base::decimal::Rational;
use num_traits::Signed;
use rand::RngExt;
use std::collections::BTreeSet;

const DOMAIN: [i64; 5] = [-2, 0, 1, 2, 3];

/// The text of an expression over `x[1]` to `x[3]`, and its value for theirs.
struct Expression<T> {
    text: String,
    value: Meaning<T>,
}

type Meaning<T> = Box<dyn Fn(&[i64]) -> T>;
/// `None` where it is undefined.
type Number = Expression<Option<Rational>>;

fn meaning<T>(text: String, value: impl Fn(&[i64]) -> T + 'static) -> Expression<T> {
    Expression { text, value: Box::new(value) }
}

fn whole(integer: i64) -> Rational {
    i128::from(integer).into()
}

/// An integer, since `//`, `%` and keys take nothing else.
fn integer(dice: &mut Dice, depth: u32) -> Number {
    if depth == 0 {
        let (place, constant) = (dice.0.random_range(0..4), dice.0.random_range(-2..=4));
        return match place {
            3 => meaning(format!("({constant})"), move |_| Some(whole(constant))),
            _ => meaning(format!("x[{}]", place + 1), move |x| Some(whole(x[place]))),
        };
    }
    let [Expression { text: a, value: f }, Expression { text: b, value: g }] = [(); 2].map(|()| {
        let depth = dice.0.random_range(0..depth);
        integer(dice, depth)
    });
    let Expression { text: p, value: holds } = truth(dice, depth - 1);
    let divided = |a: Rational, b: Rational| (b != whole(0)).then(|| (a / b).floor());
    match dice.0.random_range(0..15) {
        0 => meaning(format!("({a} + {b})"), move |x| Some(f(x)? + g(x)?)),
        1 => meaning(format!("({a} - {b})"), move |x| Some(f(x)? - g(x)?)),
        2 => meaning(format!("({a} * {b})"), move |x| Some(f(x)? * g(x)?)),
        3 => meaning(format!("({a} // {b})"), move |x| divided(f(x)?, g(x)?)),
        4 => meaning(format!("({a} % {b})"), move |x| Some(f(x)? - g(x)? * divided(f(x)?, g(x)?)?)),
        5 => meaning(format!("abs({a})"), move |x| Some(f(x)?.abs())),
        6 => meaning(format!("(-{a} ** 2)"), move |x| Some(-(f(x)? * f(x)?))),
        7 => meaning(format!("min({a}, {b})"), move |x| Some(f(x)?.min(g(x)?))),
        8 => meaning(format!("(if {p} then {a} else {b})"), move |x| if holds(x) { f(x) } else { g(x) }),
        9 => meaning(format!("x[{a}]"), move |x| Some(whole(*x.get(usize::try_from(f(x)?.to_integer() - 1).ok()?)?))),
        10 => meaning(format!("count({p}, x[1] > 0)"), move |x| Some(whole(i64::from(holds(x)) + i64::from(x[0] > 0)))),
        11 => meaning(format!("sum(v for v in x if v < {a})"), move |x| {
            Some(x.iter().map(|v| whole(*v)).filter(|v| f(x).is_some_and(|a| *v < a)).sum())
        }),
        12 => meaning(format!("max(v for v in x if v != {a})"), move |x| {
            x.iter().map(|v| whole(*v)).filter(|v| f(x).is_some_and(|a| *v != a)).max()
        }),
        13 => meaning("[[], [7], [4, 5]][x[2], x[3]]".into(), move |x| {
            [(2, 1, 7), (3, 1, 4), (3, 2, 5)].into_iter().find(|it| (it.0, it.1) == (x[1], x[2])).map(|it| whole(it.2))
        }),
        _ => meaning(format!("count_distinct({a}, {b}, x[2])"), move |x| {
            Some(whole(BTreeSet::from([f(x)?, g(x)?, whole(x[1])]).len() as i64))
        }),
    }
}

/// The nearest truth round an undefined value is false.
fn truth(dice: &mut Dice, depth: u32) -> Expression<bool> {
    let [Expression { text: a, value: f }, Expression { text: b, value: g }] = [(); 2].map(|()| integer(dice, depth));
    let pair = move |x: &[i64]| f(x).zip(g(x));
    let of_numbers = |text, test: fn(Rational, Rational, &[i64]) -> bool| {
        meaning(text, move |x| pair(x).is_some_and(|(a, b)| test(a, b, x)))
    };
    let first = match dice.0.random_range(0..11) {
        0 => of_numbers(format!("{a} == {b}"), |a, b, _| a == b),
        1 => of_numbers(format!("{a} != {b}"), |a, b, _| a != b),
        2 => of_numbers(format!("{a} > {b}"), |a, b, _| a > b),
        3 => of_numbers(format!("0.5 * {a} + 0.25 <= {b} / 3"), |a, b, _| a / 2 + Rational::new(1, 4) <= b / 3),
        4 => of_numbers(format!("{a} / x[3] < {b}"), |a, b, x| x[2] != 0 && a / whole(x[2]) < b),
        5 => of_numbers(format!("x[2] in {a}..{b}"), |a, b, x| (a..=b).contains(&whole(x[1]))),
        6 => of_numbers(format!("x[2] not in [{a}, {b}]"), |a, b, x| ![a, b].contains(&whole(x[1]))),
        7 => of_numbers(format!("({a}, {b}) not in [(0, 1), (2, 2)]"), |a, b, _| {
            ![(0, 1), (2, 2)].contains(&(a.to_integer(), b.to_integer()))
        }),
        8 => of_numbers(format!("[{a}, x[1]] < [{b}, x[3]]"), |a, b, x| (a, x[0]) < (b, x[2])),
        9 => of_numbers(format!("all_different({a}, {b}, x[1])"), |a, b, x| {
            BTreeSet::from([a, b, whole(x[0])]).len() == 3
        }),
        _ => of_numbers(format!("{a} <= {b} < x[1] + 2"), |a, b, x| a <= b && b < whole(x[0] + 2)),
    };
    if depth == 0 {
        return first;
    }
    let (Expression { text: p, value: f }, Expression { text: q, value: g }) = (first, truth(dice, depth - 1));
    match dice.0.random_range(0..6) {
        0 => meaning(format!("not ({p})"), move |x| !f(x)),
        1 => meaning(format!("({p}) and ({q})"), move |x| f(x) && g(x)),
        2 => meaning(format!("({p}) or ({q})"), move |x| f(x) || g(x)),
        3 => meaning(format!("({p}) -> ({q})"), move |x| !f(x) || g(x)),
        4 => meaning(format!("({p}) <-> ({q})"), move |x| f(x) == g(x)),
        _ => meaning(p, f),
    }
}

#[test]
fn a_rule_compiles_to_what_the_docs_say_it_means() {
    let all = || DOMAIN.into_iter().flat_map(|a| DOMAIN.into_iter().flat_map(move |b| DOMAIN.map(|c| vec![a, b, c])));
    let agrees = |seed: &u64| {
        let Expression { text, value } = truth(&mut Dice::new(*seed), (*seed % 3) as u32);
        let puzzle = format!("variables.x = {{ index = '1..3', domain = {DOMAIN:?} }}\nconstraints.rule = '{text}'");
        // A constant that is undefined is an error, so not every one compiles.
        let Some(model) = compile(&puzzle) else { return false };
        assert_eq!(Truth::of(&model).solutions, all().filter(|x| value(x)).collect(), "{text}");
        true
    };
    let trials = 4 * trial_count();
    assert!((0..trials).filter(agrees).count() as u64 * 10 >= trials * 8);
}
