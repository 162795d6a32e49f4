//! List variables through each command, and the workbook that hands a plan over.

use crate::Folder;
use calamine::{Data, Reader, Xlsx, open_workbook};
use rust_xlsxwriter::Workbook;
use serde_json::json;

const VANS: &str = "params.size = { a = 3, b = 2, c = 2, d = 1 }\n\
    variables.route = { index = ['Red', 'Blue'], lists = 'keys(size)' }\n\
    constraints.fits = 'sum(size[s] for s in own) <= 4 for own in route'\n";

fn vans() -> Folder {
    let folder = Folder::new();
    folder.write("p.toml", VANS).write("a.json", r#"{"route": {"Red": ["a", "d"], "Blue": ["c", "b"]}}"#);
    folder
}

fn sheet(folder: &Folder, file: &str, name: &str) -> Vec<Vec<String>> {
    let mut workbook: Xlsx<_> = open_workbook(folder.path(file)).unwrap();
    workbook.worksheet_range(name).unwrap().rows().map(|row| row.iter().map(Data::to_string).collect()).collect()
}

#[test]
fn what_is_written_of_lists_is_read_back() {
    let folder = Folder::new();
    for variables in [
        "r = { lists = '1..4' }",
        "r = { lists = '1..3', optional = true }\n[constraints]\nnone = 'len(r) == 0'",
        "r = { index = '1..2', lists = ['r', 'b', '2027-01-04', '=x'] }\n[constraints]\neven = 'len(r[1]) == 2'",
        "r = { index = \"['x', 'y'], 1..2\", lists = '5..7' }\nn = '1..2'",
    ] {
        folder.write("p.toml", format!("[variables]\n{variables}"));
        folder.write("a.csv", folder.solve("p.toml --threads 1 --csv --xlsx a.xlsx").out);
        folder.write("a.json", folder.solve("p.toml --threads 1 --json").out);
        let first = folder.json("p.toml --threads 1").remove(0);
        for file in ["a.csv", "a.xlsx", "a.json"] {
            assert_eq!(folder.last(&format!("verify p.toml {file}"))["open"], 0, "{variables} in {file}");
            let lines = folder.json(&format!("p.toml --near {file}"));
            assert_eq!(lines[lines.len() - 2]["solution"], first["solution"], "{variables} in {file}");
        }
    }
}

#[test]
fn an_answer_whose_lists_are_none_is_invalid() {
    let folder = vans();
    for (route, flaw) in [
        (json!({"Red": ["a", "d", "a"], "Blue": ["c", "b"]}), "route['Red'] has 'a' a second time"),
        (json!({"Red": ["a", "d", "e"], "Blue": ["c", "b"]}), "has 'e', which is not one of its values"),
        (json!({"Red": ["a"], "Blue": ["c", "b"]}), "route lacks 'd'"),
        (json!({"Red": ["a", "b"]}), "the list of 'a' in route is 'Red'"),
        (json!({"Red": ["d"]}), "cannot all hold"),
    ] {
        let run = folder.write("b.json", json!({ "route": route }).to_string()).solve("verify p.toml b.json");
        assert!(run.exit == Some(1) && run.out.contains(flaw), "{route}: {}{}", run.out, run.err);
    }
    assert_eq!(folder.write("b.json", r#"{"route": {"Red": ["d", "a"]}}"#).last("verify p.toml b.json")["open"], 1);
    folder.write("b.csv", ",order\n2,a\n1,b\n").write("q.toml", "variables.order = { lists = ['a', 'b'] }");
    folder.assert_refuses("verify q.toml b.csv", "do not rise");
}

#[test]
fn a_change_is_another_list_or_another_value_before() {
    let folder = vans();
    folder.write("q.toml", format!("{VANS}constraints.turn = \"route.Red[1] == 'd'\""));
    let lines = folder.json("q.toml --near a.json --xlsx b.xlsx");
    let changes = &lines[lines.len() - 2]["changes"];
    assert_eq!(lines[lines.len() - 1]["objective"], 2);
    assert_eq!(
        changes[0],
        json!({"variable": "route", "keys": ["a"], "from": {"list": ["Red"], "after": null}, "to": {"list": ["Red"], "after": "d"}})
    );
    assert_eq!(sheet(&folder, "b.xlsx", "Changes made")[2], ["route", "d", "Red, after a", "Red, first"]);
}

#[test]
fn explanations_never_drop_what_makes_a_list() {
    let folder = vans();
    let flags = "p.toml --assume len(route.Red)==3";
    assert_eq!(folder.last(&format!("why {flags}"))["conflict"].as_array().unwrap().len(), 2);
    assert_eq!(folder.last(&format!("relax {flags}"))["objective"], 1);
    for words in ["forced p.toml", "steps p.toml", "tree p.toml", "estimate p.toml", "p.toml --method plain"] {
        folder.assert_refuses(words, "`route` is a list");
    }
}

#[test]
fn parts_and_checkpoints_keep_lists() {
    let folder = Folder::new();
    folder.write("p.toml", "variables.r = { index = '1..2', lists = '1..5' }\nconstraints.c = 'r[1][1] != 1'");
    let count = |flags: &str| folder.last(&format!("p.toml --count {flags}"))["count"].as_str().unwrap().parse::<u32>();
    assert_eq!((1..=3).map(|part| count(&format!("--part {part}/3")).unwrap()).sum::<u32>(), 480);
    let words = "puzzles/flow_shop.toml --checkpoint saved";
    assert_eq!([(); 2].map(|()| folder.last(words)["objective"].clone()), [49, 49]);
}

#[test]
fn the_model_of_alike_lists_does_not_grow_with_their_number() {
    let folder = Folder::new();
    folder.write(
        "p.toml",
        "variables = { r = { index = '1..40', lists = '1..100' }, at = { index = '1..100', domain = '0..999' } }\n\
         constraints.later = 'at[b] > at[a] for v in 1..40, (a, b) in windows(r[v], 2)'",
    );
    assert_eq!(folder.last("check p.toml")["instances"]["later"], 100);
}

#[test]
fn a_misused_list_is_explained() {
    let folder = vans();
    for (rule, cause) in [
        ("route.Red==[]", "`len(r)`"),
        ("len(flat(route))>1", "found a list variable"),
        ("len(route.Red+route.Blue)>1", "a constant list"),
        ("len(windows(route.Red,3))>1", "`windows(r, 2)`"),
        ("route.Red[0]=='a'", "keys count from 1"),
        ("'e'in(route.Red)", "never holds 'e'"),
    ] {
        folder.assert_refuses(&format!("p.toml --assume {rule}"), cause);
    }
    for (variable, cause) in [
        ("{ lists = '1..3', domain = '1..3' }", "both `domain` and `lists`"),
        ("{ optional = true, domain = '1..3' }", "only with `lists`"),
        ("{ lists = '[1, 2.5]' }", "cannot hold 2.5"),
        ("{ lists = '1..10**9' }", "more than 3,000 values"),
        ("{ index = '1..0', lists = '1..2' }", "no list to stand in"),
    ] {
        folder.write("q.toml", format!("variables.r = {variable}")).assert_refuses("q.toml", cause);
    }
}

#[test]
fn a_wish_may_cost_for_each_unit() {
    let folder = Folder::new();
    let cost = |rule: &str| {
        folder.write("p.toml", format!("variables.x = [7]\nwishes.w = {{ rule = '{rule}', per_unit = 0.5 }}"));
        folder.last("p.toml")["objective"].as_f64()
    };
    let rules = ["x < 7", "x <= 3", "x > 9", "x == 7.5", "x in 1..4", "x in 9..12", "x >= 2"];
    assert_eq!(rules.map(cost), [0.5, 2.0, 1.5, 0.25, 1.5, 1.0, 0.0].map(Some));
    for rule in ["x != 7", "1 < x < 3", "x < 6.5", "x > 1 and x < 3"] {
        assert_eq!(cost(rule), None);
        folder.assert_refuses("p.toml", "`per_unit`");
    }
}

#[test]
fn a_workbook_says_what_was_solved_and_what_was_missed() {
    let folder = Folder::new();
    folder.solve("puzzles/timetable.toml --xlsx a.xlsx");
    let about = sheet(&folder, "a.xlsx", "About this answer");
    assert!(about[1][1] == "A school timetable" && about[2][1].starts_with("Optimal") && about[3][1] == "3");
    let missed = sheet(&folder, "a.xlsx", "Wishes missed");
    assert_eq!(missed[0], ["Wishes missed", "Cost", "Class", "Subject", "Teacher", "Periods", "d", "p"]);
    assert_eq!((missed.len(), folder.last("verify puzzles/timetable.toml a.xlsx")["objective"].clone()), (4, json!(3)));
}

#[test]
fn a_workbook_of_format_1_is_read() {
    let mut workbook = Workbook::new();
    for (name, rows) in [
        ("x", vec![vec!["x", "1", "2"], vec!["1", "a", "b"], vec!["2", "b", "b"]]),
        ("Wishes missed", vec![vec!["Wishes missed", "Instance", "Cost"], vec!["same", "i = 1", "1"]]),
        ("Changes made", vec![vec!["Changes made", "Keys", "From", "To"], vec!["x", "1, 2", "a", "b"]]),
    ] {
        workbook.add_worksheet().set_name(name).unwrap().write_row_matrix(0, 0, rows).unwrap();
    }
    let folder = Folder::new();
    folder.write("p.toml", "variables.x = { index = '1..2, 1..2', domain = ['a', 'b'] }");
    let verdict = folder.write("a.xlsx", workbook.save_to_buffer().unwrap()).last("verify p.toml a.xlsx");
    assert_eq!((&verdict["status"], &verdict["open"]), (&json!("valid"), &json!(0)));
}
