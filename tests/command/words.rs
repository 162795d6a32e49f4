//! A player's words, in steps and wherever an instance is named.

use crate::{Folder, files_in};
use std::fs;

const ORDER: &str = r#"
variables.lamp = { index = "1..3", domain = "bool" }
constraints.apart = "not (lamp[k] and lamp[k + 1]) for k in 1..2"
wishes.lit = "lamp[k] for k in 1..3"
words."lamp[k]" = { name = "lamp {k}", values = ["off", "on"] }
words.apart = "the {{gap} after lamp {k}"
words.lit = "light at {k}"
"#;

#[test]
fn conflicts_broken_rules_and_missed_wishes_use_the_words() {
    let folder = Folder::new();
    folder.write("p.toml", ORDER).write("a.json", r#"{"lamp": [true, true, false]}"#);
    assert!(folder.solve("why p.toml --assume lamp[1]+lamp[2]==2").out.contains("the {gap} after lamp 1"));
    assert!(folder.solve("verify p.toml a.json").out.contains("lamp 1 is on and lamp 2 is on"));
    assert!(folder.solve("p.toml").out.contains("lit  light at 2"));
    assert!(folder.solve("hint p.toml --assume lamp[1]").out.contains("lamp 2 is off."));
}

#[test]
fn a_mistake_in_the_words_is_an_error() {
    let folder = Folder::new();
    for (right, wrong, cause) in [
        ("light at {k}", "light at {j}", "unknown name `j`"),
        ("light at {k}", "light at {k", "never closed"),
        ("light at {k}", "light at {lamp[k]}", "must be constant"),
        ("light at {k}", "light at {k[2]}", "expected a collection"),
        ("\"off\", ", "", "but words for 1"),
        ("words.lit", "words.lot", "did you mean `lit`"),
        ("\"lamp[k]\" = {", "\"lamp[k, j]\" = {", "has 1 key"),
    ] {
        folder.write("p.toml", ORDER.replace(right, wrong)).assert_refuses("p.toml", cause);
    }
}

#[test]
fn the_words_of_a_rule_that_is_replaced_fall_away() {
    let folder = Folder::new();
    folder.write("p.toml", "use = 'sudoku'\nconstraints.boxes = 'all_different(box) for box in blocks(cell, 3, 3)'");
    let run = folder.solve("hint p.toml");
    assert!(run.err.is_empty() && run.out.starts_with("The only place for a 3 in boxes\n(box = "), "{}", run.out);
}

#[test]
fn every_genre_has_words_for_all_that_its_steps_name() {
    let folder = Folder::new();
    let is_genre = |path: &std::path::PathBuf| fs::read_to_string(path).unwrap().contains("\n[link.");
    for path in files_in("puzzles", ".toml").into_iter().filter(is_genre) {
        let name = path.file_name().unwrap().to_str().unwrap();
        // With no givens, the first hint of these takes minutes in a build that checks every reason.
        if ["little_killer_sudoku.toml", "sandwich_sudoku.toml"].contains(&name) {
            continue;
        }
        let hint = folder.solve(&format!("hint puzzles/{name}")).out;
        assert!(hint.contains('.') && !hint.contains(['[', '=', '_']), "{name}: {hint}");
    }
}

#[test]
fn a_supposition_has_its_chain_and_a_picture_rings_the_clue() {
    let folder = Folder::new();
    let steps = folder.solve("steps puzzles/slitherlink.toml").out;
    assert!(
        ["Suppose that the edge", "Then, by the", "But that breaks the"].iter().all(|it| steps.contains(it)),
        "{steps}"
    );
    assert!(folder.solve("steps puzzles/whispers_sudoku.toml").out.contains("5 cannot lie on a whisper line."));
    folder.solve("hint puzzles/masyu.toml --svg hint.svg");
    assert!(folder.read("hint.svg").contains("#d9480f"));
}

#[test]
fn the_long_lines_of_a_large_grid_are_swept() {
    let folder = Folder::new();
    let runs = Vec::from_iter((1..=40).map(|length| [length]));
    folder.write("p.toml", format!("use = 'nonogram'\nparams.rows = {runs:?}\nparams.cols = {runs:?}"));
    let lines = folder.json("steps p.toml");
    assert!(lines.len() < 200 && lines.last().unwrap()["status"] == "unique", "{}", lines.len());
}

#[test]
fn the_sentence_of_a_rule_is_told_only_while_the_rule_is_in_force() {
    let folder = Folder::new();
    for (flag, is_told) in [("", false), ("--set has_all_white=true", true)] {
        folder.solve(&format!("puzzles/kropki_sudoku.toml {flag} --blank --svg blank.svg"));
        assert_eq!(folder.read("blank.svg").contains("given."), is_told);
    }
}

#[test]
fn a_cell_that_shows_two_variables_cannot_be_played() {
    let text = "variables.a = { index = '1..2, 1..2', domain = '1..3' }
        constraints.rows = 'a[r, 1] == a[r, 2] + 2 for r in 1..2'
        picture.grid = '[[a[r, 1], a[r, 1] + 10 * a[r, 2]] for r in 1..2]'";
    Folder::new().write("p.toml", text).assert_refuses("play p.toml -o p.html", "could not fill this picture in");
}
