//! What each propagator promises to infer with no search. The other trials would pass one that never pruned.

use super::{TINY, compile};
use crate::base::budget::Budget;
use crate::model::IntSet;
use crate::search::analyse::Problem;
use crate::search::lower::Lowering;

/// What is left of the variables after propagation.
enum Left {
    /// This variable has these values, as a range from the first to the last.
    Between(&'static str, i64, i64),
    /// This variable cannot take this value.
    Not(&'static str, i64),
    Nothing,
}

use Left::{Between, Not, Nothing};

/// The propagator, the variables, the rules, and what must follow. Domains are wide or many, so that no rule becomes a
/// table. In each case, the clauses that go with the propagator would infer less.
const PROMISES: [(&str, &str, &[&str], Left); 24] = [
    ("linear", "'a, b, c' = '0..1000'", &["2 * a + 3 * b + c <= 500", "b >= 100"], Between("a", 0, 100)),
    (
        "long sum",
        "x = { index = '1..200', domain = '0..1000' }",
        &["sum(x) <= 2100", "v >= 10 for v in x"],
        Between("x[7]", 10, 110),
    ),
    ("maximum", "'a, b, c' = '0..1000'", &["max(a, b) == c", "c >= 700", "b <= 600"], Between("a", 700, 1000)),
    ("product", "'a, b, c' = '1..1000'", &["a * b == c", "b >= 30"], Between("a", 1, 33)),
    ("power", "'a, c' = '0..100000'", &["a ** 3 == c", "c >= 900"], Between("a", 10, 46)),
    (
        "element",
        "'a, b, c, r' = '0..1000'\ni = '1..3'",
        &["[a, b, c][i] == r", "a >= 200", "b >= 300", "c >= 400", "r <= 350"],
        Between("r", 200, 350),
    ),
    (
        "lookup",
        "'a, b' = '1..30'\nr = '0..1000'",
        &["[[i * j for j in 1..30] for i in 1..30][a, b] == r", "r >= 500", "b == 20"],
        Between("a", 25, 30),
    ),
    (
        "forward check",
        "x = { index = '1..30', domain = '1..40' }",
        &["all_different(x)", "x[1] == 20"],
        Not("x[30]", 20),
    ),
    (
        "Hall intervals",
        "'a, b, c, d' = '1..100000'",
        &["all_different(a, b, c, d)", "v <= 3 for v in [a, b, c]"],
        Between("d", 4, 100_000),
    ),
    (
        "matching",
        "x = { index = '1..5', domain = '1..9' }",
        &["all_different(x)", "v in [1, 5, 9] for v in x[1..4]"],
        Nothing,
    ),
    (
        "Hall sets",
        "x = { index = '1..5', domain = '1..9' }",
        &["all_different(x)", "v in [1, 5, 9] for v in x[1..3]"],
        Not("x[4]", 5),
    ),
    (
        "edge finding",
        "'a, b, c' = '0..1000'",
        &["no_overlap([a, b, c], [400, 300, 300])", "b <= 600 and c <= 600"],
        Between("a", 600, 1000),
    ),
    (
        "tiling",
        "'x, y' = { index = '1..5', domain = '0..2' }",
        &[
            "y[k] <= 1 and x[k] + 2 - k // 2 * (k < 4) - (k > 3) <= 3 for k in 1..5",
            "x[1] == 0 and y[1] == 0",
            "y[k] == 1 for k in 2..4",
            "no_overlap(x, [2, 1, 1, 1, 1], y, [1, 1, 1, 1, 1])",
        ],
        Between("x[5]", 2, 2),
    ),
    (
        "element, by its options",
        "'a, b, c, r' = '0..1000'\ni = '1..3'",
        &["[a, b, c][i] == r", "a <= 200", "b <= 300", "r >= 400"],
        Between("c", 400, 1000),
    ),
    (
        "edge finding, backwards",
        "'a, b, c' = '0..1000'",
        &["no_overlap([a, b, c], [400, 300, 300])", "b >= 400 and c >= 400 and a <= 900"],
        Between("a", 0, 300),
    ),
    (
        "subtour elimination",
        "x = { index = '1..7', domain = '1..7' }",
        &["circuit(x)", "x[1] == 2", "x[2] == 3"],
        Not("x[3]", 1),
    ),
    (
        "strong connectivity",
        "x = { index = '1..8', domain = '1..8' }",
        &["circuit(x)", "v <= 4 for v in x[1..4]"],
        Nothing,
    ),
    (
        "connected, at a cut vertex",
        "x = { index = '1..3, 1..5', domain = 'bool' }",
        &["connected(x)", "x[1, 1] and x[3, 5]", "not x[1, 3] and not x[3, 3]"],
        Between("x[2, 3]", 1, 1),
    ),
    (
        "one loop",
        "x = { index = '1..4, 1..3', domain = 'bool' }\ny = { index = '1..3, 1..4', domain = 'bool' }",
        &["loop(links(x, y))", "x[1, 1] and y[1, 1] and x[2, 1]", "x[4, 3]"],
        Between("y[1, 2]", 0, 0),
    ),
    (
        "region totals",
        "x = { index = '1..4, 1..4', domain = '1..3' }",
        &["region_size(x)[1, 1] == 6", "v == 1 for v in x[1] + x[2, 1..2]", "s != 16 for s in flat(region_size(x))"],
        Not("x[3, 1]", 1),
    ),
    (
        "radius",
        "x = { index = '1..5, 1..5', domain = 'bool' }\nnear = 'bool'",
        &["region_size(x)[1, 1] == 3", "near == joined(x, (1, 1), (3, 3))"],
        Between("near", 0, 0),
    ),
    (
        "time table",
        "'a, b, c' = '0..1000'",
        &["cumulative([a, b, c], [100, 100, 50], [1, 1, 1], 2)", "a <= 10 and b <= 20"],
        Between("c", 100, 1000),
    ),
    (
        "overload",
        "x = { index = '1..5', domain = '0..140' }",
        &["cumulative(x, [100, 100, 100, 100, 100], [1, 1, 1, 1, 1], 2)"],
        Nothing,
    ),
    (
        "least load",
        "x = { index = '1..4', domain = '1..400' }\n'a, b' = '0..400'",
        &["cumulative(x + [a, b], [200 for k in 1..6], [1 for k in 1..6], 2)"],
        Between("a", 0, 0),
    ),
];

#[test]
fn each_propagator_infers_what_it_promises() {
    let is_broken = |(_, variables, rules, left): &&(&str, &str, &[&str], Left)| {
        let model = compile(&format!("[variables]\n{variables}\n[constraints]\nall = {rules:?}")).expect("it compiles");
        // Analysis would fold the rules on one variable into its domain, and so choose other propagators.
        let mut lowering = Lowering::new(&Problem::unconstrained(model.clone()), None, TINY);
        for instance in &model.instances {
            lowering.require(instance.term);
        }
        let holds = lowering.engine.probe(&[], &mut { Budget::UNLIMITED });
        let possible = |name: &str| {
            let variable = (0..model.variable_count()).find(|variable| model.variable_name(*variable) == name);
            lowering.possible(variable.expect("it is declared"))
        };
        match *left {
            Between(name, low, high) => !holds || possible(name) != IntSet::between(low, high),
            Not(name, value) => !holds || possible(name).contains(value.into()),
            Nothing => holds,
        }
    };
    assert_eq!(Vec::from_iter(PROMISES.iter().filter(is_broken).map(|promise| promise.0)), [""; 0]);
}

#[test]
fn a_rule_between_two_numbered_pairs_rules_out_single_squares() {
    let model = compile(
        "variables.'row, column' = { index = '1..2', domain = '1..5' }\n\
         constraints.once = 'all_different(5 * row[k] + column[k] for k in 1..2)'\n\
         constraints.leap = 'abs(row[1] - row[2]) * abs(column[1] - column[2]) == 16'",
    );
    let mut lowering = Lowering::new(&Problem::new(model.expect("it compiles"), &TINY), None, TINY);
    assert!(lowering.engine.probe(&[], &mut { Budget::UNLIMITED }));
    assert_eq!(lowering.possible(0), IntSet::from_iter([1, 5]));
}

#[test]
fn a_total_of_truths_is_bounded_by_the_heaviest_of_each_clique() {
    let model = compile(
        "variables.x = { index = '1..24', domain = 'bool' }\n\
         constraints.apart = 'not (x[i] and x[j]) for (i, j) in pairs(1..24) if i % 2 == j % 2'\n\
         goal.maximize = 'sum(i * x[i] for i in 1..24)'",
    );
    let problem = Problem::new(model.expect("it compiles"), &TINY);
    let mut lowering = Lowering::with_cost(&problem, problem.model.cost(), None, TINY);
    let cost = problem.model.cost().expect("there is one");
    let may_reach = [23 + 24, 23 + 24 + 1].map(|total| {
        let is_reached = lowering.at_most(cost, -total);
        lowering.engine.probe(&[is_reached], &mut { Budget::UNLIMITED })
    });
    assert_eq!(may_reach, [true, false]);
}
