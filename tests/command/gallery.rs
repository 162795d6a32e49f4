//! Every shipped puzzle against its known answer.

use crate::{Folder, files_in};

/// The flags, the status, the count or the objective, and part of the first solution line.
const ANSWERS: [(&str, &str, &str, &str, &str); 62] = [
    ("akari", "", "unique", "1", "[true,false,false,false,false,false,true,false]"),
    ("anti_king_sudoku", "", "unique", "1", "[9,7,2,4,1,5,3,8,6]"),
    ("anti_knight_sudoku", "", "unique", "1", "[1,9,3,2,6,8,5,7,4]"),
    ("arrow_sudoku", "", "unique", "1", "[4,2,8,9,3,7,1,6,5]"),
    ("chromatic", "", "optimal", "4", ""),
    ("coloring", "", "complete", "6", ""),
    ("conference", "", "optimal", "0", ""),
    ("cutting_list", "", "optimal", "16", ""),
    ("deliveries", "", "optimal", "70.1", ""),
    ("fillomino", "", "unique", "1", "[1,3,2,4,2,2,1,3]"),
    ("flow_shop", "", "optimal", "49", ""),
    ("hashi", "", "unique", "1", "[1,1,2,0,0,2,0,2,2,0,1,2,1,1,1,2,2,1,1,1]"),
    ("heyawake", "", "unique", "1", "[false,true,false,false,true,false,false,false]"),
    ("hitori", "", "unique", "1", "[true,false,false,false,true,false,true]"),
    (
        "invoices",
        "",
        "complete",
        "1",
        r#"{"INV-102":1038.2,"INV-103":96.75,"INV-104":780,"CN-012":-64.3,"INV-107":567}"#,
    ),
    ("job_shop", "", "optimal", "25", ""),
    ("kakuro", "", "unique", "1", "[0,1,3,0,0,2,9],[0,5,2,9,0,3,1],[0,0,6,7,4,9,8]"),
    ("kenken", "", "unique", "1", "[1,2,5,6,3,4],[6,3,2,1,4,5]"),
    ("killer_sudoku", "", "unique", "1", "[3,8,2,1,9,7,6,4,5],[6,4,7,3,5,8,9,2,1]"),
    ("knights_and_knaves", "", "unique", "1", r#"{"A":false,"B":true,"C":false,"D":true}"#),
    // The 9,862 closed tours of a 6 by 6 board, in both directions.
    ("knights_tour", "--count --set n=6", "complete", "19724", ""),
    ("korean", "", "unique", "1", r#""개나리 모둠":"돗자리""#),
    ("kropki_sudoku", "", "unique", "1", "[4,7,2,3,6,1,5,9,8]"),
    ("league", "", "optimal", "2", ""),
    ("lits", "", "unique", "1", "[true,false,true,true,false,true,false]"),
    ("little_killer_sudoku", "", "unique", "1", "[6,8,9,3,1,4,5,2,7]"),
    ("logic_grid", "", "unique", "1", r#"{"Curlew":"tea","Gannet":"timber","Petrel":"wool","Tern":"salt"}"#),
    ("magic_square", "--count", "complete", "7040", ""),
    ("map", "--count", "complete", "9216", ""),
    ("masyu", "", "unique", "1", "[false,true,true,true,true,false,true]"),
    ("minesweeper", "--count", "complete", "29", ""),
    ("nonogram", "", "unique", "1", "[true,true,true,true,true,true,true,true,true,true,false,false]]"),
    ("numberlink", "", "unique", "1", "[false,false,true,true,true,false,false]"),
    ("nurikabe", "", "unique", "1", "[true,false,true,false,true,true,false]"),
    ("payments", "--first", "solved", "1", r#""P12":25}"#),
    // The two tilings of a 3 by 20 box, each turned and flipped four ways.
    ("pentominoes", "--count --set height=3 --set width=20", "complete", "8", ""),
    ("queens8", "--count", "complete", "92", ""),
    ("region_sum_sudoku", "", "unique", "1", "[7,4,8,1,6,2,3,9,5]"),
    ("renban_sudoku", "", "unique", "1", "[1,7,5,2,3,8,6,4,9]"),
    ("river_crossing", "", "complete", "2", r#"["goat","nothing","#),
    ("rota", "--count", "complete", "6781", ""),
    ("sandwich_sudoku", "", "unique", "1", "[6,8,9,3,1,4,5,2,7]"),
    ("seating", "", "optimal", "6", ""),
    ("secret_santa", "--count", "complete", "41", ""),
    ("send_more_money", "", "unique", "1", r#"{"SEND":9567,"MORE":1085,"MONEY":10652}"#),
    ("shikaku", "", "unique", "1", r#""r1c3":1,"r1c8":4,"r3c2":2"#),
    ("skyscrapers", "", "unique", "1", "[5,2,4,3,1]"),
    ("slitherlink", "", "unique", "1", r#""0":[false,true,true,false,true,true,true]"#),
    ("star_battle", "", "unique", "1", "[[false,false,false,true,false,false,false],[true,"),
    ("subset_sum", "", "complete", "3", ""),
    ("sudoku", "", "unique", "1", "[1,8,6,2,4,7,3,5,9],[9,5,7,3,1,6,8,4,2]"),
    ("sudoku16", "", "unique", "1", "[12,1,4,2,3,7,10,6,16,8,5,9,14,11,13,15]"),
    ("sudoku4", "", "unique", "1", "[3,4,1,2]"),
    ("sudoku6", "", "unique", "1", "[4,2,5,3,1,6]"),
    ("tents", "", "unique", "1", "[false,true,false,false,false,true,false,true]"),
    ("thermo_sudoku", "", "unique", "1", "[6,5,2,4,3,8,1,7,9]"),
    ("timetable", "", "optimal", "3", ""),
    // docs/chores.md proves its optimum.
    ("ward", "--first", "solved", "1", r#""Hana":{"2027-01-18":"off","#),
    ("whispers_sudoku", "", "unique", "1", "[8,1,3,9,5,4,6,7,2]"),
    ("workshops", "", "optimal", "32", ""),
    ("xv_sudoku", "", "unique", "1", "[7,8,9,1,3,6,4,5,2]"),
    ("yajilin", "", "unique", "1", "[false,false,false,false,false,true,false]"),
];

/// Where the proof of the optimum would take too long for a test of something else.
pub fn shortcut(name: &str) -> &'static str {
    if ["payments", "ward"].contains(&name) { "--first" } else { "" }
}

#[test]
fn every_puzzle_has_its_known_answer() {
    let folder = Folder::new();
    let shipped = files_in("puzzles", ".toml");
    assert!(shipped.iter().map(|path| path.file_stem().unwrap()).eq(ANSWERS.map(|answer| answer.0)));
    for (name, flags, status, figure, part) in ANSWERS {
        let lines = folder.json(&format!("puzzles/{name}.toml {flags}"));
        let last = lines.last().unwrap();
        let mut found = last["diagnostics"].as_array().into_iter().flatten();
        assert!(last["status"] == status && found.all(|found| found["code"] == "goal-replaced"), "{name}: {last}");
        assert_eq!(last.get("objective").unwrap_or(&last["count"]).to_string().trim_matches('"'), figure, "{name}");
        assert!(lines[0].to_string().contains(part), "{name}: {}", lines[0]);
    }
}

#[test]
fn each_is_written_by_new_with_its_data_and_then_drawn() {
    for name in ANSWERS.map(|answer| answer.0).into_iter().chain(["starter"]) {
        let folder = Folder::new();
        assert_eq!(folder.solve(&format!("new {name}")).exit, Some(0));
        let run = folder.solve(&format!("{name}.toml --svg picture.svg {}", shortcut(name)));
        assert!(run.exit == Some(0) && !run.err.contains("warning"), "{name}: {}", run.err);
        assert!(folder.read("picture.svg").matches("<rect").count() >= 3, "{name}");
        folder.write(&format!("{name}.toml"), "mine").assert_refuses(&format!("new {name}"), "exists already");
        assert_eq!(folder.read(&format!("{name}.toml")), "mine");
    }
}

#[test]
fn the_textbook_trees_have_the_textbook_sizes() {
    for (flags, nodes, promising) in [("queens8.toml --set n=4", 61, 17), ("queens8.toml", 15_721, 2057)] {
        let tree = Folder::new().last(&format!("tree puzzles/{flags} --depth 2"));
        assert_eq!((&tree["nodes"], &tree["promising"]), (&nodes.into(), &promising.into()));
    }
}

#[test]
fn the_interval_of_an_estimate_holds_the_truth_about_95_times_in_100() {
    let folder = Folder::new();
    let holds = |seed: &u32| {
        let nodes = &folder.last(&format!("estimate puzzles/queens8.toml --probes 1000 --seed {seed}"))["nodes"];
        (nodes["low"].as_f64().unwrap()..=nodes["high"].as_f64().unwrap()).contains(&15_721.0)
    };
    assert!((90..=99).contains(&(0..100).filter(holds).count()));
}

#[test]
fn each_seed_is_a_fresh_draw() {
    let folder = Folder::new();
    let draws = (0..12).map(|seed| folder.json(&format!("puzzles/secret_santa.toml --seed {seed}"))[0].to_string());
    assert!(draws.collect::<std::collections::BTreeSet<_>>().len() >= 6);
}

#[test]
fn the_variants_of_sudoku_combine_at_any_size() {
    let folder = Folder::new();
    folder.write(
        "all.toml",
        r#"use = ["whispers_sudoku", "renban_sudoku", "kropki_sudoku", "xv_sudoku", "region_sum_sudoku", "sudoku6"]
           [params]
           given = "...................................."
           whispers = ["r1c1 r2c1"]
           renbans = ["r3c1 r3c2 r3c3"]
           sum_lines = ["r5c2 r5c3 r5c4"]
           white_dots = ["r1c5 r1c6"]
           black_dots = ["r6c5 r6c6"]
           xs = ["r2c4 r2c5"]
           vs = ["r4c5 r4c6"]"#,
    );
    assert_eq!(folder.solve("make all.toml -o made.toml").exit, Some(0));
    let lines = folder.json("made.toml --svg made.svg");
    assert_eq!(lines[1]["status"], "unique");
    let cell = |r: usize, c: usize| lines[0]["solution"]["cell"][r - 1][c - 1].as_i64().unwrap();
    let mut run = [cell(3, 1), cell(3, 2), cell(3, 3)];
    run.sort_unstable();
    assert_eq!(run, [run[0], run[0] + 1, run[0] + 2]);
    assert!((cell(1, 1) - cell(2, 1)).abs() >= 3 && (cell(1, 5) - cell(1, 6)).abs() == 1);
    assert_eq!(cell(6, 5).max(cell(6, 6)), 2 * cell(6, 5).min(cell(6, 6)));
    assert_eq!([cell(2, 4) + cell(2, 5), cell(4, 5) + cell(4, 6), cell(5, 2) + cell(5, 3)], [10, 5, cell(5, 4)]);
    assert_eq!(folder.read("made.svg").matches("<circle").count(), 2);
}

#[test]
fn a_draw_whose_clues_leave_a_doubt_is_mended() {
    let folder = Folder::new();
    folder.write("blank.toml", format!("use = 'masyu'\nparams.pearls = {:?}", "..........\n".repeat(10)));
    assert_eq!(folder.solve("make blank.toml -o made.toml").exit, Some(0));
    assert_eq!(folder.last("made.toml")["status"], "unique");
}
