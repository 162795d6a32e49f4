//! `[checks]`, and what the gallery checks of its own data.

use crate::Folder;
use serde_json::json;

/// The message of the only diagnostic, and the text that its main label points at.
fn failure(folder: &Folder, words: &str) -> (String, String) {
    let last = folder.last(words);
    let [found] = &last["diagnostics"].as_array().expect("it is refused")[..] else { panic!("{last}") };
    assert_eq!((&last["status"], &found["code"]), (&json!("error"), &json!("failed-check")), "{last}");
    let place = |key: &str| found[key].as_u64().unwrap() as usize - 1;
    let file = folder.read(found["file"].as_str().unwrap());
    let rest = file.lines().nth(place("line")).unwrap().chars().skip(place("column")).collect();
    (found["message"].as_str().unwrap().into(), rest)
}

#[test]
fn a_check_that_fails_gives_its_own_message_at_the_cell() {
    let folder = Folder::new();
    let puzzle = "files.d = 'd.csv'\nvariables.x = '1..3'\nconstraints.c = 'x > len(d)'\n\
                  checks.'a week has at most 48 hours' = 'r.Hours <= 48 for r in d'\n";
    folder.write("p.toml", puzzle).write("d.csv", "Name,Hours,Note\nAl,40,\nBo,400,new\n");
    assert_eq!(failure(&folder, "p.toml"), ("a week has at most 48 hours".into(), "400,new".into()));
    folder.write("p.toml", format!("{puzzle}allow.failed-check = true"));
    assert_eq!(folder.last("p.toml --count")["count"], "1");
    folder.write("p.toml", "variables.x = '1..3'\nchecks.small = 'x < 3'").assert_refuses("p.toml", "[constraints]");
}

#[test]
fn the_gallery_refuses_clues_that_it_would_otherwise_drop() {
    let folder = Folder::new();
    let row = ". . . . . . . . .\r\n";
    for (genre, param, text, message, at) in [
        ("sudoku", "given", row.repeat(8), "as many rows", "\"\"\""),
        ("sudoku", "given", row.repeat(8) + "0 . l . . . . . .", "a cell is a digit", "l . ."),
        ("thermo_sudoku", "given", row.repeat(8) + ". . . . . . . 12 .", "a cell is a digit", "12 ."),
        ("masyu", "pearls", "w . .\r\n. o B\r\n. . .".into(), "a white pearl", "o B"),
        ("slitherlink", "clues", "1.\\n.5".into(), "0 to 4", "5"),
        ("hashi", "map", "1.9".into(), "an island from 1 to 8", "9"),
    ] {
        folder.write("p.toml", format!("use = '{genre}'\r\nparams.{param} = \"\"\"\r\n{text}\"\"\""));
        let (said, rest) = failure(&folder, "p.toml");
        assert!(said.contains(message) && rest.starts_with(at), "{genre}: {said} at {rest}");
    }
    for (entry, sheet, message, at) in [
        ("leave", "Name,From,To\nAmy,2027-01-20,2027-01-19\n", "before it starts", "2027-01-20"),
        ("staff", "Name,Grade,Shifts,Nights OK\nAmy,Senior,18,Y\n", "Yes or No", "Y"),
    ] {
        let (said, rest) =
            failure(folder.write("d.csv", sheet), &format!("check puzzles/ward.toml --file {entry}=d.csv"));
        assert!(said.contains(message) && rest.starts_with(at), "{entry}: {said} at {rest}");
    }
}

#[test]
fn a_kind_of_clue_that_is_not_used_draws_no_warning() {
    let folder = Folder::new();
    let blank = ".".repeat(81);
    for puzzle in [
        format!("use = 'thermo_sudoku'\nparams = {{ given = '{blank}', thermometers = [] }}"),
        "use = 'masyu'\nparams.pearls = \"b..\\n...\\n...\"".into(),
    ] {
        assert_eq!(folder.write("p.toml", &puzzle).solve("check p.toml").err, "", "{puzzle}");
    }
}
