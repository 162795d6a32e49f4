//! `--each` keeps what the param does not change. Every line must still be answered as if it were run alone.

use crate::Folder;
use serde_json::Value as Json;

const VARIABLES: &str = "params.k = 1\ndefine.twice = '2 * k'\n\
    variables.x = { index = '1..4', domain = '1..4' }\nvariables.h = { domain = '1..2', hidden = true }\n";

const COMMON: [&str; 3] = ["all_different(x)", "x[1] < x[2] and x[2] != x[3] + h", "x[i] != x[i + 1] for i in 1..3"];

const OWN: [&str; 8] = [
    "x[2] == k",
    "x[i] != k for i in 1..3",
    "x[1] + 1 < twice",
    "x[2] == k and x[3] == k",
    "x[1] + x[4] == k",
    "h == k",
    "12 // (x[3] - k) > 0",
    "x[i] > 1 for i in 1..4 if i < k",
];

/// For each value from 0 to 5: its status, its count and, where they are all listed, its solutions.
fn answers(lines: Vec<Json>) -> Vec<(Json, Json, Vec<String>)> {
    let answer = |run: &[Json]| {
        let (last, found) = run.split_last().unwrap();
        let mut solutions = Vec::from_iter(found.iter().filter(|_| last["status"] == "complete").map(Json::to_string));
        solutions.sort();
        (last["status"].clone(), last["count"].clone(), solutions)
    };
    lines.split_inclusive(|line| line.get("status").is_some()).map(answer).collect()
}

#[test]
fn each_line_is_answered_as_if_it_were_alone() {
    let folder = Folder::new();
    folder.write("values", "0\n1\n2\n3\n4\n5\n");
    for (common, own) in COMMON.into_iter().flat_map(|common| OWN.map(|own| (common, own))) {
        for (rules, mode) in [([common, own], "--unique"), ([common, own], "-n 300"), ([own, common], "--all")] {
            folder
                .write("p.toml", format!("{VARIABLES}constraints.a = '{}'\nconstraints.b = '{}'", rules[0], rules[1]));
            let alone = answers((0..=5).flat_map(|k| folder.json(&format!("p.toml {mode} --set k={k}"))).collect());
            assert!(alone.len() == 6 && alone.iter().all(|(status, ..)| status != "error"), "{rules:?}: {alone:?}");
            assert_eq!(answers(folder.json(&format!("p.toml {mode} --each k=values"))), alone, "{rules:?} {mode}");
        }
    }
}
