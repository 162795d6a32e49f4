//! What the tree's page says of a pruned node.

use crate::Folder;
use serde_json::Value as Json;

fn nodes_of(folder: &Folder, puzzle: &str) -> Vec<Json> {
    folder.solve(&format!("tree {puzzle} -o tree.html --first"));
    let page = folder.read("tree.html");
    let data = page.split(r#"type="application/json">"#).nth(1).unwrap().split("</script>").next().unwrap();
    serde_json::from_str::<Json>(data).unwrap()["nodes"].as_array().unwrap().clone()
}

/// The reason at the first node that has one. `x`, `y` and `z` run from 1 to 4, and are assigned in that order.
fn first_reason(rules: &[&str]) -> Option<String> {
    let text = format!(
        "variables.'x, y, z' = '1..4'\nvariables.price = {{ domain = [0.1, 0.6] }}\n\
         variables.tint = {{ domain = ['red', 'blue'] }}\n\
         define.'near(a, b)' = 'abs(a - b) < 1'\ndefine.'large(x)' = 'x > 2'\nconstraints.rule = {rules:?}"
    );
    let nodes = nodes_of(Folder::new().write("p.toml", text), "p.toml");
    assert!(nodes.iter().any(|node| node["kind"] == "pruned"), "{rules:?} prunes nothing");
    nodes.iter().find_map(|node| node["detail"].as_str()).map(str::to_owned)
}

#[track_caller]
fn assert_reason(rule: &str, reason: &str) {
    assert_eq!(first_reason(&[rule]).as_deref(), Some(reason));
}

#[test]
fn a_sum_so_far_counts_what_is_inside_its_parts() {
    assert_eq!(
        nodes_of(&Folder::new(), "puzzles/send_more_money.toml")[3]["detail"],
        "`send + more` is too little: it is 3000 so far, and can only end from 3000 to 4998, \
         but must equal `money`, which can only end from 20000 to 29999."
    );
    assert_reason(
        "2 * (x + y) - (3 - x) > 9",
        "`2 * (x + y) - (3 - x)` is too little: it is 0 so far, and can only end from 2 to 8, but must be more than 9.",
    );
    assert_reason("x * y + z == 19", "`x * y + z` is too little: it can only end from 2 to 8, but must equal 19.");
}

#[test]
fn too_much_and_too_little_are_said_of_the_side_that_is_named() {
    let too_little = "`x + y` is too little: it is 2, but must be more than `z + 3`, which can only end from 4 to 7.";
    assert_reason("x + y > z + 3", too_little);
    assert_reason(
        "z + 3 < x + y",
        "`z + 3` is too much: it can only end from 4 to 7, but must be less than `x + y`, which is 2.",
    );
    assert_eq!(first_reason(&["z + 3 < x + y or x == 1", "x + y > z + 3"]).as_deref(), Some(too_little));
    assert_reason("3 <= x + y <= 4", "`x + y` is too little: it is 2, but must be at least 3.");
    assert_reason("not (x + y <= 3)", "`x + y` is too little: it is 2, but must be more than 3.");
    assert_reason("x + y in 4..5", "`x + y` is too little: it is 2, but must be in `4..5`, and so at least 4.");
    assert_reason("x + y not in [2, 7]", "`x + y` is 2, but must be outside `[2, 7]`.");
}

#[test]
fn each_case_of_an_or_has_its_own_figures() {
    assert_reason(
        "x + y == 3 or x - y == -3 or x * y == 0",
        "One of 3 cases must hold, and each fails.\n\
         • `x + y` is too little: it is 2, but would have to equal 3.\n\
         • `x - y` is too much: it is 0, but would have to equal -3.\n\
         • `x * y` is too much: it is 1, but would have to equal 0.",
    );
    assert_reason(
        "any(v + k == 4 for v in [x, y], k in [-1, 1, 2])",
        "One of 6 cases must hold, and each fails.\n\
         • `x + (-1)` is too little: it is 0, but would have to equal 4.\n\
         • `x + 1` is too little: it is 2, but would have to equal 4.\n\
         • `x + 2` is too little: it is 3, but would have to equal 4.\n\
         • `y + (-1)` is too little: it is 0, but would have to equal 4.\n\
         • And 2 other cases.",
    );
    assert_reason(
        "x == 1 -> not near(x, y)",
        "One of 2 cases must hold, and each fails.\n\
         • `x` is 1, but would have to differ from 1.\n\
         • `abs(x - y)` is too little: it is 0, but would have to be at least 1.",
    );
}

#[test]
fn an_argument_is_not_taken_for_the_variable_of_its_name() {
    assert_reason("large(y)", "`y` is too little: it is 1, but must be more than 2.");
    assert_reason(
        "large(x + y)",
        "`x` is too little: it is 2, but must be more than 2. Here `x` is a loop's name or a function's argument.",
    );
}

#[test]
fn figures_are_in_the_units_of_the_text() {
    assert_reason(
        "price + x == 4.6",
        "`price + x` is too little: it is 1 so far, and can only end from 1.1 to 1.6, but must equal 4.6.",
    );
    assert_reason("x / y == 0.5", "`x / y` is too much: it is 1, but must equal 0.5.");
    assert_reason("x / (y - 1) == 1", "`x / (y - 1)` has no value.");
    assert_eq!(first_reason(&["tint == 'blue'"]), None);
}
