//! One file's rules in another.

use crate::Folder;
use std::fs;

const BASE: &str = r#"
title = "Base"
files.limit = "limit.json"
params.n = 3
variables."x, y" = "1..n"
constraints.order = "x < y and y <= limit"
goal.find = "count"
"#;

fn folder() -> Folder {
    let folder = Folder::new();
    fs::create_dir(folder.path("rules")).unwrap();
    folder
        .write("rules/base.toml", BASE)
        .write("rules/limit.json", "4")
        .write("rules/more.toml", "use = './base.toml'\nparams.n = 4");
    folder
}

#[test]
fn a_later_entry_replaces_the_earlier_of_its_name() {
    let folder = folder();
    folder.write("five.json", "5");
    for (own, count) in [
        ("", "3"),
        ("params.n = 9", "6"),
        ("files.n = 'five.json'\nparams.limit = 5", "10"),
        ("variables.y = [3]", "2"),
        ("constraints.order = 'x == y'", "3"),
        ("wishes.order = 'x == y'", "9"),
        ("define.x = '2'", "1"),
    ] {
        assert_eq!(
            folder.write("p.toml", format!("use = 'rules/base.toml'\n{own}")).last("p.toml")["count"],
            count,
            "{own}"
        );
    }
}

#[test]
fn each_file_counts_once() {
    let folder = folder();
    assert_eq!(
        folder.write("p.toml", "use = ['rules/more.toml', 'rules/../rules/base.toml']").last("p.toml")["count"],
        "6"
    );
}

#[test]
fn a_fault_is_shown_in_the_file_that_has_it() {
    let folder = folder();
    folder
        .write("p.toml", "use = 'rules/base.toml'\nparams.n = 'three'")
        .assert_refuses("p.toml", "rules/base.toml:5:");
    folder.write("p.toml", "use = 'sudoko'").assert_refuses("p.toml", "did you mean `sudoku`");
    folder.write("p.toml", "use = 'rules/base.toml'").write("rules/base.toml", "use = '../p.toml'");
    folder.assert_refuses("p.toml", "`p.toml` uses `rules/base.toml` uses `p.toml`");
}

#[test]
fn files_that_do_not_use_each_other_cannot_replace_each_others_rules() {
    let folder = Folder::new();
    let variant = |rule: &str| format!("use = 'base.toml'\n{rule}");
    folder.write("base.toml", "variables.x = '1..9'\nconstraints.line = 'x > 8'");
    folder.write("a.toml", variant("constraints.line = 'x > 2'")).write("p.toml", "use = ['a.toml', 'b.toml']");
    for rule in ["constraints.line = 'x < 5'", "wishes.line = 'x > 2'"] {
        folder.write("b.toml", variant(rule)).assert_refuses("p.toml", "different rules called `line`");
    }
    for (rule, own, count) in [
        ("constraints.line = 'x  >  2'", "", "7"),
        ("constraints.other = 'x < 5'", "", "2"),
        ("constraints.line = 'x < 5'", "constraints.line = 'x == 1'", "1"),
    ] {
        folder.write("b.toml", variant(rule)).write("p.toml", format!("use = ['a.toml', 'b.toml']\n{own}"));
        assert_eq!(folder.last("p.toml --count")["count"], count, "{rule}");
    }
    let wish = |cost: &str| variant(&format!("wishes.high = {{ rule = 'x >= 5', {cost} }}"));
    folder.write("a.toml", wish("per_unit = 1")).write("p.toml", "use = ['a.toml', 'b.toml']");
    for cost in ["per_unit = 100", "cost = 1"] {
        folder.write("b.toml", wish(cost)).assert_refuses("p.toml", "different rules called `high`");
    }
}

#[test]
fn a_blank_puzzle_shows_the_marks_and_the_rules_of_each_variant() {
    let folder = Folder::new();
    for (name, style) in [("a", "thick"), ("b", "dashed")] {
        let paths = format!(
            "picture.paths = \"[([(1, 1), (1, 2)], '{style}')]\"\npicture.above = \"['{name}{name}' for _ in 1..9]\""
        );
        folder.write(&format!("{name}.toml"), format!("use = 'sudoku'\ndescription = 'Rule {name} holds.'\n{paths}"));
    }
    folder.write("p.toml", "use = ['a.toml', 'b.toml']").solve("p.toml --blank --svg p.svg");
    let picture = folder.read("p.svg");
    for part in [r#"stroke-width="11""#, "dasharray", "aa", "bb", "every row", "Rule a", "b holds"] {
        assert!(picture.contains(part), "{part}");
    }
}
