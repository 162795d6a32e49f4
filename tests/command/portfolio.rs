//! The portfolio can be looked into, and its members chosen.

use crate::Folder;
use serde_json::Value as Json;

fn last_with(variable: &str, value: &str, words: &str) -> Json {
    let folder = Folder::new();
    let output = folder.command(&format!("{words} --json --stats --threads 1")).env(variable, value).output().unwrap();
    String::from_utf8(output.stdout).unwrap().lines().last().unwrap().parse().unwrap()
}

fn workers(last: &Json) -> Vec<&str> {
    let members = last["stats"]["members"].as_array().unwrap().iter();
    members.filter(|member| member["work"] != 0).map(|member| member["name"].as_str().unwrap()).collect()
}

#[test]
fn a_member_can_run_alone_or_be_left_out() {
    for (choice, worker) in [("", "packed"), ("engine", "engine"), ("tables", "tables")] {
        let last = last_with("SOLVE_MEMBERS", choice, "puzzles/queens8.toml --count --set n=6");
        assert_eq!((last["count"].as_str(), workers(&last)), (Some("4"), vec![worker]), "{choice}");
    }
    let last = last_with("SOLVE_MEMBERS", "-packed", "puzzles/queens8.toml --count");
    assert!(last["count"] == "92" && !workers(&last).contains(&"packed"), "{last}");
    // It cannot list, so the engine must.
    assert_eq!(last_with("SOLVE_MEMBERS", "sweep", "puzzles/queens8.toml --all --set n=6")["count"], "4");
    let last = last_with("SOLVE_MEMBERS", "cores", "puzzles/seating.toml");
    assert!(last["status"] == "optimal" && workers(&last) == ["cores"], "{last}");
    assert_eq!(
        last_with("SOLVE_MEMBERS", "seive", "puzzles/queens8.toml")["diagnostics"][0]["help"],
        "did you mean `sieve`?"
    );
}

#[test]
fn a_threshold_can_be_changed_without_a_build() {
    let last = last_with("SOLVE_TUNING", "first_round=100,wait_percent=1", "puzzles/queens8.toml --count --set n=11");
    assert!(last["count"] == "2680" && workers(&last).len() > 1, "{last}");
    for (change, cause) in [("first_rund=1", "first_round"), ("first_round=0", "whole number"), ("x", "no `=`")] {
        assert!(last_with("SOLVE_TUNING", change, "puzzles/queens8.toml")["diagnostics"].to_string().contains(cause));
    }
}
