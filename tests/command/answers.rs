//! An answer as people keep and edit it, for `verify`, `--near` and `--start`.

use crate::Folder;
use serde_json::json;

const PLAN: &str = r#"
[variables]
shift = { index = "['Al', '=Bo'], dates('2027-02-11', '2027-02-13')", domain = ["day", "off"] }
fee = { index = "['Al', '=Bo']", domain = [0, 12.5] }
"open, shut" = "bool"
cube = { index = "1..2, ['a'], 0..1", domain = "1..9" }
[constraints]
cover = "count(s == 'day' for s in shift[.., d]) == 1 for d in keys(shift.Al)"
rest = "sum(fee) > 0 and open != shut and all_different(cube)"
"#;

#[test]
fn what_was_written_is_read_back_whole() {
    let folder = Folder::new();
    folder.write("p.toml", PLAN).write("a.csv", folder.solve("p.toml --csv --seed 3 --xlsx a.xlsx").out);
    let solution = &folder.json("p.toml --seed 3")[0]["solution"];
    for answer in ["a.csv", "a.xlsx"] {
        assert_eq!(folder.last(&format!("verify p.toml {answer}")), json!({"status": "valid", "open": 0}));
        let near = folder.json(&format!("p.toml --near {answer}"));
        assert_eq!((&near[0]["solution"], &near[0]["changes"]), (solution, &json!([])));
        assert_eq!(&folder.json(&format!("p.toml --start {answer}"))[0]["solution"], solution);
    }
}

#[test]
fn a_sheet_may_be_respelt_and_rearranged() {
    let folder = Folder::new();
    folder.write("p.toml", PLAN);
    for sheet in [
        "shift,2027-02-11,2027-02-12,2027-02-13\nAl,day,off,day\n'=Bo,off,day,\n\n,fee\nAl,12.5",
        "\u{feff}February\r\n\r\nSHIFT;13.02.2027;11.02.2027;12.02.2027\r\nal;Day;DAY;off\r\n;;;\r\n=Bo;;off;day\r\n\r\nName;fee\r\nAl;12,50",
        "shift,2/11/27,2/12/27,2/13/27\nAl,day,off,day\n=Bo,off,day\n\n,fee\nAl,$12.50",
    ] {
        assert_eq!(
            folder.write("a.csv", sheet).last("verify p.toml a.csv"),
            json!({"status": "valid", "open": 8}),
            "{sheet}"
        );
    }
}

#[test]
fn a_key_that_is_gone_is_an_error_for_verify_and_a_warning_when_replanning() {
    let folder = Folder::new();
    folder.write("p.toml", PLAN).write("a.csv", "shift,2027-02-11\nAl,night\nCy,day");
    folder.assert_refuses("verify p.toml a.csv", "`shift` has no key `Cy`");
    let lines = folder.json("p.toml --near a.csv");
    let change = &lines[0]["changes"][0];
    assert_eq!((&change["keys"], &change["from"]), (&json!(["Al", "2027-02-11"]), &json!("night")));
    assert_eq!(lines.last().unwrap()["diagnostics"][0]["code"], "stray-answer");
    for all_gone in [",fee\nCy,0", "shift,2027-01-11\nAl,day", r#"{"fee": {"Cy": 0}, "open": true}"#] {
        let last = folder.write("a", all_gone).last("p.toml --near a");
        assert_eq!((&last["status"], &last["diagnostics"][0]["code"]), (&json!("optimal"), &json!("stray-answer")));
    }
    folder.write("a.csv", "Name,Hours\nAl,3").assert_refuses("p.toml --near a.csv", "no table that names a variable");
    folder.write("a.csv", "open,true\nopen,false").assert_refuses("verify p.toml a.csv", "has `open` twice");
    folder.write("a.json", r#"{"fee": {"Al": 0, "Al": 12.5}}"#).assert_refuses("verify p.toml a.json", "a second time");
}

#[test]
fn changes_come_first_unless_the_goal_places_them() {
    let folder = Folder::new();
    folder.write("a.json", r#"{"x": [3, 3]}"#);
    for (goal, values) in [("'sum(x)'", json!([1, 4])), ("['sum(x)', 'changed()']", json!([3, 2]))] {
        let puzzle = "variables.x = { index = '1..2', domain = '1..3' }\nconstraints.c = 'x[1] < x[2]'";
        folder.write("p.toml", format!("{puzzle}\ngoal.minimize = {goal}"));
        assert_eq!(folder.last("p.toml --near a.json")["objectives"], values);
    }
}

#[test]
fn nothing_worse_than_the_start_is_printed() {
    let folder = Folder::new();
    let puzzle = "variables = { x = '0..99', spare = { domain = '0..9', hidden = true } }\ngoal.maximize = 'x + spare'";
    folder.write("p.toml", puzzle).write("a.json", r#"{"x": 90}"#);
    assert_eq!(folder.json("p.toml --start a.json")[0]["objective"], 99);
}

#[test]
fn a_part_that_names_no_variable_is_an_error() {
    let folder = Folder::new();
    folder.write("p.toml", format!("{PLAN}[display]\ntotal = 'sum(fee)'"));
    for (answer, cause) in [
        (",fee,fees\nAl,0,0", "did you mean `fee`"),
        ("open,true\n\nshifts,2027-02-11\nAl,day", "did you mean `shift`"),
        ("open,true\nshutt,false", "did you mean `shut`"),
        ("total,5\nopen,true\nshutt,false", "did you mean `shut`"),
        ("open,true,false", "`false` is the value of no variable"),
        (",fee,\nAl,0,12.5", "`12.5` is the value of no variable"),
        ("shift,2027-02-11,,2027-02-13\nAl,day,off,day", "`off` is the value of no variable"),
        ("open,true\n\nshut = false", "`shut = false`, which is not a variable"),
        ("fee\n0\n12\n\nopen,true", "`fee` has another shape"),
        ("open,true\n\nfee,0,0", "`fee` has another shape"),
        ("open,true\n\nshift,Al\n2027-02-11,day", "none of its values has a place"),
        ("shift,11-Feb\nAl,day", "none of its values has a place"),
        (r#"{"open": true, "shutt": false}"#, "did you mean `shut`"),
        (r#"{"fee": {"al": 0, "=Bo": 0}}"#, "did you mean `Al`"),
        (r#"{"shift": {"2027-02-11": {"Al": "day"}}}"#, "none of its values has a place"),
        (r#"{"solution": {"open": true}, "shut": true}"#, "`shut` beside its `solution`"),
        (r#"{"solution": {"open": true}, "shutt": true}"#, "`shutt` beside its `solution`"),
    ] {
        folder.write("a", answer);
        for words in ["verify p.toml a", "hint p.toml a", "p.toml --near a", "p.toml --start a"] {
            folder.assert_refuses(words, cause);
        }
    }
}

#[test]
fn remarks_may_be_allowed() {
    let folder = Folder::new();
    folder.write("p.toml", format!("{PLAN}[allow]\nstray-answer = true")).write("a.csv", ",fee,Remark\nAl,0,new");
    assert_eq!(folder.last("verify p.toml a.csv"), json!({"status": "valid", "open": 13}));
    assert_eq!(folder.last("p.toml --near a.csv").get("diagnostics"), None);
}

#[test]
fn a_table_needs_no_empty_row_above_it() {
    let folder = Folder::new();
    folder.write("p.toml", PLAN);
    for sheet in [
        "shift,2027-02-11\nAl,day\n,fee\nAl,0\nopen,true",
        "open,true\nChanges made,Keys,From,To\nshut,,1,0\n,fee\nAl,0\n\nWishes missed,Instance\nshift,2027-02-11\nAl,day",
    ] {
        let last = folder.write("a.csv", sheet).last("verify p.toml a.csv");
        assert_eq!(last, json!({"status": "valid", "open": 11}), "{sheet}");
    }
}

#[test]
fn what_is_written_beside_the_variables_is_passed_over() {
    let folder = Folder::new();
    let puzzle = r#"
        [variables]
        "cost, to" = { index = "['Al', 'x']", domain = "1..2" }
        none = { index = "1..0", domain = "bool" }
        flat = { index = "1..2, 1..0", domain = "bool" }
        x = "1..2"
        [wishes]
        dear = "cost[p] > 2 for p in keys(cost)"
        [display]
        ragged = "[[1], [2, 3], ['cost']]"
        narrow = "[[v] for v in cost]"
        "Cost [EUR]" = "[[[x, x]], [[x, x]]]"
        cost = "[[v, v] for v in cost]"
        "9am" = "x"
        gap = "[x]"
        "=two  spaces\tand a tab" = "''"
    "#;
    folder.write("p.toml", puzzle).solve("p.toml --xlsx a.xlsx");
    folder.solve("p.toml --near a.xlsx --assume cost.Al==1 --assume to.Al==2 --xlsx b.xlsx");
    folder.write("a.json", folder.solve("p.toml --near a.xlsx --json").out);
    for answer in ["a.xlsx", "b.xlsx", "a.json"] {
        let last = folder.last(&format!("verify p.toml {answer}"));
        assert_eq!((&last["status"], &last["open"]), (&json!("valid"), &json!(0)), "{last}");
    }
}

#[test]
fn any_name_is_read_back() {
    let folder = Folder::new();
    let names = r#"["a\tb", "c\rd", "e\nf", "g\u001b\u202e", " h  i ", "C:\\temp\t", "j;k", "\"l\", m", "-\t", "n\u00a0o", "a b"]"#;
    let puzzle = format!(
        "params.names = {names}\nconstraints.c = 'all_different(pick)'\n[variables]\n\
         pick = {{ index = 'names', domain = 'names' }}\ncube = {{ index = 'names, names, names', domain = '1..1' }}"
    );
    folder.write("p.toml", puzzle).write("a.csv", folder.solve("p.toml --csv --xlsx a.xlsx").out);
    for answer in ["a.csv", "a.xlsx"] {
        let last = folder.last(&format!("verify p.toml {answer}"));
        assert_eq!((&last["status"], &last["open"]), (&json!("valid"), &json!(0)), "{last}");
    }
}
