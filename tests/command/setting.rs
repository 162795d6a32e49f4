//! Hints, new puzzles and print.

use crate::{Folder, files_in};
use serde_json::json;
use std::fs;

pub const LATIN: &str = r#"
description = "<b>No digit repeats."
params.given = "....\n....\n....\n...."
variables.cell = { index = "1..4, 1..4", domain = "1..4" }
constraints.lines = "all_different(line) for line in cell + columns(cell)"
constraints.givens = "cell[r, c] == v for (r, c, v) in cells(grid(given)) if v != '.'"
clues.given = "cell"
"#;

#[test]
fn a_hint_gives_a_new_value_and_goes_on_from_an_answer() {
    let folder = Folder::new();
    let lines = folder.json("hint puzzles/sudoku.toml --svg hint.svg");
    assert_eq!(lines[0]["step"]["gives"], json!([{"variable": "cell", "keys": [2, 4], "is": 3}]));
    assert!(lines[1]["status"] == "solved" && folder.read("hint.svg").contains("#ffd36b"));
    let lines = folder.write("a.csv", "cell,4\n2,3").json("hint puzzles/sudoku.toml a.csv");
    assert_ne!(lines[0]["step"]["gives"][0]["keys"], json!([2, 4]));
    assert_eq!(folder.write("a.csv", "cell,4\n2,5").last("hint puzzles/sudoku.toml a.csv")["status"], "invalid");
    assert_eq!(folder.last("hint puzzles/queens8.toml")["status"], "multiple");
    assert_eq!(folder.last("steps puzzles/queens8.toml --set n=3")["status"], "unsatisfiable");
}

#[test]
fn made_puzzles_differ_are_symmetric_and_need_every_clue() {
    let folder = Folder::new();
    let lines = folder.write("p.toml", LATIN).json("make p.toml -n 4 --symmetry mirror");
    let made: std::collections::BTreeSet<&str> =
        lines[..4].iter().map(|line| line["params"]["given"].as_str().unwrap()).collect();
    assert_eq!(made.len(), 4);
    let status = |given: &[u8]| {
        let puzzle = format!("use = 'p.toml'\nparams.given = {:?}", String::from_utf8_lossy(given));
        folder.write("q.toml", puzzle).last("q.toml --unique")["status"].clone()
    };
    for given in made.into_iter().map(str::as_bytes) {
        assert_eq!(status(given), "unique");
        for place in (0..given.len()).filter(|place| given[*place].is_ascii_digit()) {
            let partner = place / 5 * 5 + 3 - place % 5;
            let mut fewer = given.to_vec();
            assert_ne!(std::mem::replace(&mut fewer[partner], b'.'), b'.');
            fewer[place] = b'.';
            assert_eq!(status(&fewer), "multiple");
        }
    }
}

#[test]
fn every_genre_with_clues_makes_a_file_that_works_from_elsewhere() {
    let folder = Folder::new();
    let has_clues = |path: &std::path::PathBuf| fs::read_to_string(path).unwrap().contains("\n[clues");
    for path in files_in("puzzles", ".toml").into_iter().filter(has_clues) {
        let name = path.file_name().unwrap().to_str().unwrap();
        // With few clues these take long to prove.
        let keep = if name.contains("_sudoku") { "--keep" } else { "" };
        let small = if name.contains("sudoku") { "" } else { "--size 6" };
        assert_eq!(folder.solve(&format!("make puzzles/{name} {keep} {small} -o {name}")).exit, Some(0), "{name}");
        assert_eq!(folder.last(name), json!({"status": "unique", "count": "1"}), "{name}");
    }
    folder
        .write("p.toml", LATIN)
        .write("q.toml", "use = 'p.toml'")
        .solve("make q.toml -n 2 --assume cell[1,1]==1 -o out");
    assert_eq!(folder.last("out/q-2.toml --unique")["status"], "unique");
}

#[test]
fn a_difficulty_is_met_or_the_cause_is_given() {
    let folder = Folder::new();
    folder.write("p.toml", LATIN).solve("make p.toml --difficulty 0.2..0.4 -o q.toml");
    assert!((0.2..=0.4).contains(&folder.last("steps q.toml")["difficulty"].as_f64().unwrap()));
    let run = folder.solve("make p.toml --difficulty 9..");
    assert!(run.exit == Some(3) && run.err.contains("the difficulty was not as wanted"), "{}", run.err);
    assert!(folder.solve("make p.toml --without givens").err.contains("leave other solutions too"));
    assert_eq!(folder.last("make p.toml --assume cell[1,1]>4")["status"], "unsatisfiable");
    folder.assert_refuses("make puzzles/queens8.toml", "no `[clues]`");
    folder
        .write("p.toml", LATIN.replace("clues.given = \"cell", "clues.given = \"cell[1]"))
        .assert_refuses("make p.toml", "do not fit");
}

#[test]
fn the_three_levels_rise_and_a_range_out_of_reach_is_given_up_early() {
    let folder = Folder::new();
    let rating = |level: &str| {
        folder.json(&format!("make puzzles/sudoku6.toml --difficulty {level}"))[0]["difficulty"].as_f64().unwrap()
    };
    assert!(["easy", "medium", "hard"].map(rating).is_sorted_by(|a, b| a < b));
    let run = folder.solve("make puzzles/sudoku4.toml --difficulty 9.. --time-limit 1h");
    assert!(run.exit == Some(3) && run.err.contains("In 10 draws"), "{}", run.err);
}

#[test]
fn a_layout_that_is_given_stays_unless_a_new_one_is_wanted() {
    let folder = Folder::new();
    let walls = |flags: &str| folder.json(&format!("make puzzles/akari.toml {flags}"))[0]["params"]["walls"].clone();
    assert!(walls("").is_null() && walls("--layout").is_string());
    let cells =
        Vec::from_iter(walls("--size 5x7 --symmetry turn").as_str().unwrap().split_whitespace().map(String::from));
    assert!(cells.len() == 35 && cells.iter().eq(cells.iter().rev()) && cells.contains(&"#".into()), "{cells:?}");
    folder
        .write("p.toml", format!("{LATIN}constraints.luck = 'cell[1, 1] < random(1, 1)'"))
        .assert_refuses("p.toml", "cannot be random");
}

#[test]
fn a_puzzle_is_made_good() {
    let folder = Folder::new();
    let good = "clues.given = { shows = 'cell', good = 'all(k in flat(grid(given)) for k in 1..4)' }";
    let lines = folder.write("p.toml", LATIN.replace("clues.given = \"cell\"", good)).json("make p.toml -n 10");
    assert!(
        lines[..10]
            .iter()
            .all(|line| "1234".chars().all(|digit| line["params"]["given"].as_str().unwrap().contains(digit)))
    );
}

#[test]
fn only_a_unique_puzzle_on_a_grid_is_played_or_bound() {
    let folder = Folder::new();
    assert_eq!(folder.solve("booklet puzzles/kakuro.toml puzzles/hashi.toml -o b.html").exit, Some(0));
    let booklet = folder.read("b.html");
    assert!(
        booklet.contains("<h1>Kakuro")
            && booklet.contains("<h1>Hashi")
            && booklet.matches("<small>difficulty ").count() == 2
    );
    for command in ["booklet", "play"] {
        assert_eq!(
            folder.last(&format!("{command} puzzles/sudoku.toml --without givens -o c.html"))["status"],
            "multiple"
        );
    }
    folder.assert_refuses("play puzzles/map.toml -o c.html", "nothing that a reader could fill in");
    assert!(!folder.path("c.html").exists());
}

#[test]
fn a_blank_shows_the_clues_and_nothing_of_the_answer() {
    let folder = Folder::new();
    for name in ["sudoku", "masyu", "slitherlink", "nurikabe", "nonogram", "yajilin", "numberlink", "fillomino"] {
        assert_eq!(folder.solve(&format!("puzzles/{name}.toml --blank --svg blank.svg")).exit, Some(0));
        let blank = folder.read("blank.svg");
        assert!(!blank.contains("#1d5fbf") && !blank.contains("<rect fill=\"#1f2430\""), "{name}");
    }
    folder.write("p.toml", LATIN).solve("make p.toml -n 3 -o booklet.html");
    let booklet = folder.read("booklet.html");
    assert!(booklet.matches("<svg").count() == 6 && booklet.contains("&lt;b>No digit"));
}

#[test]
fn a_made_file_says_exactly_what_was_checked() {
    let folder = Folder::new();
    folder.write("p.toml", format!("{LATIN}wishes.corner = 'cell[1, 1] == 1'"));
    folder.last("make p.toml --without corner -o made.toml");
    assert!(folder.read("made.toml").contains("wishes.corner = \"true\""));
    let thirds = "params.g = [0]\nvariables.x = { index = '1..1', domain = '1..2' }\nclues.g = '[v / 3 for v in x]'
        constraints.c = \"x[k] == 3 * v for (k, v) in items(g) if v != '.'\"";
    folder.write("p.toml", thirds).assert_refuses("make p.toml", "no decimal is exactly");
}

#[test]
fn a_made_file_moves_along_with_the_files_that_it_names() {
    let folder = Folder::new();
    fs::create_dir_all(folder.path("home/sets/week")).unwrap();
    folder.write("home/rules.toml", LATIN).write("home/sets/a.csv", "N\n1").write("home/b.csv", "N\n2");
    let puzzle = "use = ['../rules.toml'] # Latin\nfiles = { a = { path = 'a.csv', skip = [] }, b = { path = 'a.csv', header = 1 } }\n\
        constraints.corner = 'cell[1, 1] == a[1].N and cell[1, 2] == b[1].N'";
    folder.write("home/sets/p.toml", puzzle);
    for output in ["home/made.toml", "home/sets/made.toml", "home/sets/week/made.toml", "home/new/"] {
        folder.solve(&format!("make home/sets/p.toml --file b=home/b.csv -o {output}"));
    }
    assert!(folder.read("home/made.toml").starts_with("use = [\"rules.toml\"] # Latin\n"));
    fs::rename(folder.path("home"), folder.path("moved")).unwrap();
    for made in ["made.toml", "sets/made.toml", "sets/week/made.toml", "new/p-1.toml"] {
        assert_eq!(folder.last(&format!("moved/{made} --unique"))["status"], "unique", "{made}");
    }
}

#[test]
fn a_made_file_that_is_printed_keeps_its_tabs_and_works_in_any_folder() {
    let folder = Folder::new();
    let printed = folder.write("p.toml", LATIN.replace("\nclues", "\n\tclues")).solve("make p.toml").out;
    assert_eq!(folder.write("q.toml", printed).last("q.toml --unique")["status"], "unique");
    let printed = folder.write("puzzles/uses.toml", "use = '../p.toml'").solve("make puzzles/uses.toml").out;
    for name in ["q.toml", "puzzles/q.toml"] {
        assert_eq!(folder.write(name, &printed).last(&format!("{name} --unique"))["status"], "unique");
    }
}

#[test]
fn a_symmetry_is_kept_to_or_refused() {
    let folder = Folder::new();
    for (genre, param) in [("nurikabe", "sizes"), ("numberlink", "numbers")] {
        let made = folder.json(&format!("make puzzles/{genre}.toml --size 6 --symmetry turn"));
        let blanks = Vec::from_iter(made[0]["params"][param].as_str().unwrap().split_whitespace().map(|it| it == "."));
        assert!(blanks.len() == 36 && blanks.iter().eq(blanks.iter().rev()), "{}", made[0]);
    }
    let made = folder.json("make puzzles/lits.toml --size 8 --symmetry turn");
    let rooms = Vec::from_iter(made[0]["params"]["rooms"].as_str().unwrap().split_whitespace());
    let walls = Vec::from_iter(rooms.chunks(8).flat_map(|row| row.windows(2)).map(|pair| pair[0] != pair[1]));
    assert!(walls.len() == 56 && walls.iter().eq(walls.iter().rev()), "{}", made[0]);

    let kept = LATIN.replace("clues.given = \"cell\"", "clues.given = { shows = 'cell', keep = true }");
    folder.write("p.toml", kept).assert_refuses("make p.toml --symmetry turn", "cannot be made symmetric");
    let lopsided = "params.marks = [0, 0]\nclues.marks = { shows = \"[cell[1, 1], '.']\", keep = true }";
    folder.write("p.toml", format!("{LATIN}{lopsided}")).assert_refuses("make p.toml --symmetry turn", "`marks`");

    let flat = LATIN.replace("clues.given = \"cell\"", "clues.given = '[v for row in cell, v in row]'");
    let made = folder.write("p.toml", flat).json("make p.toml --symmetry mirror");
    for row in made[0]["params"]["given"].as_str().unwrap().lines() {
        assert!(row.chars().zip(row.chars().rev()).all(|(left, right)| (left == '.') == (right == '.')), "{row}");
    }
}

#[test]
fn what_cannot_be_made_at_a_size_says_why() {
    let folder = Folder::new();
    folder.write("p.toml", LATIN).assert_refuses("make p.toml --size 6", "ask for no size");
    folder.assert_refuses("make puzzles/queens8.toml --size 6", "say what a solution shows");
    folder.write("p.toml", format!("{LATIN}variables.order.lists = '1..3'")).assert_refuses("make p.toml", "list");
}
