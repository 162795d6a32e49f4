//! Links of the sites where people play, in and out.

use crate::{Folder, files_in};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::{Value as Json, json};
use std::fs;

/// The gallery puzzles with an entry for a site, each with the flags that give a link there.
fn linked() -> Vec<(String, &'static str)> {
    let mut linked = Vec::new();
    for path in files_in("puzzles", ".toml") {
        let (name, text) = (path.file_stem().unwrap().to_str().unwrap(), fs::read_to_string(&path).unwrap());
        // The site does not give the number of mines.
        let flags = if name == "minesweeper" { "--set mines=-1" } else { "" };
        let is_plain_sudoku = name.starts_with("sudoku");
        linked.extend((text.contains("[link.puzzlink]") || is_plain_sudoku).then(|| (name.into(), flags)));
        linked.extend((text.contains("[link.sudokupad]") || is_plain_sudoku).then(|| (name.into(), "--to sudokupad")));
    }
    linked
}

fn link_of(folder: &Folder, words: &str) -> String {
    let last = folder.last(&format!("link {words}"));
    last["link"].as_str().unwrap_or_else(|| panic!("{words}: {last}")).into()
}

fn packed(puzzle: &Json) -> String {
    format!("https://f-puzzles.com/?load={}", lz_str::compress_to_base64(puzzle.to_string().as_str()))
}

#[test]
fn every_link_comes_back_the_same_with_the_same_solution() {
    let folder = Folder::new();
    for (name, flags) in linked() {
        let link = link_of(&folder, &format!("puzzles/{name}.toml {flags}"));
        assert_eq!(folder.solve(&format!("import {link} -o back.toml")).exit, Some(0), "{name}");
        let [there, again] = [link, link_of(&folder, &format!("back.toml {flags}"))].map(|link| {
            // SudokuPad's link has the rules in words too, and those are a comment once imported.
            let text = puzzle_solve::import(&link).unwrap();
            (
                String::from_iter(text.lines().filter(|line| !line.starts_with('#'))),
                link.contains("puzz.link").then_some(link),
            )
        });
        assert_eq!(there, again, "{name}");
        if name != "minesweeper" {
            assert_eq!(folder.json("back.toml"), folder.json(&format!("puzzles/{name}.toml")), "{name}");
        }
    }
}

#[test]
fn a_link_is_read_as_the_site_codes_it() {
    let folder = Folder::new();
    let value = |link: &str, expression: &str| {
        folder.write("p.toml", folder.solve(&format!("import {link}")).out).last(&format!("eval p.toml {expression}"))["value"].clone()
    };
    for link in
        ["https://puzz.link/p?slither/5/5/cbcbcddad", "<http://pzv.jp/p.html?type=editor&slither_edit/5/5/cbcbcddad/>"]
    {
        assert_eq!(value(link, "clues").as_str().unwrap().replace(' ', ""), "2..1.\n.2..1\n..2..\n3..3.\n.0..3\n");
    }
    // Wider than high, so that rows and columns cannot be mistaken for each other.
    assert_eq!(value("p?nurikabe/3/2/g2i.", "size"), json!([[".", 2, "."], [".", ".", "?"]]));
    assert_eq!(value("p?nonogram/3/2/12g11gg", "(cols,rows)"), json!([[[1], [2], []], [[1, 1], []]]));
    assert_eq!(
        value("p?heyawake/3/2/kg1h", "(room,number)"),
        json!([[[1, 2, 2], [3, 2, 2]], [[1, ".", "."], [".", ".", "."]]])
    );
}

#[test]
fn the_variants_of_one_payload_are_used_together() {
    let folder = Folder::new();
    let mut grid = json!(vec![vec![json!({}); 4]; 4]);
    grid[0][0] = json!({ "value": 1, "given": true });
    grid[3][3] = json!({ "value": 2 });
    let puzzle = json!({
        "size": 4, "grid": grid, "title": "Mine\u{1b}", "ruleset": "One line.\nuse = 'x'",
        "killercage": [{ "cells": ["R4C1", "R4C2"], "value": "7" }],
        "thermometer": [{ "lines": [["R1C1", "R1C2", "R1C3", "R1C4"]] }],
        "xv": [{ "cells": ["R2C3", "R3C3"], "value": "V" }],
        "renban": [{ "lines": [["R2C1", "R3C1"]] }],
        "line": [{ "lines": [["R2C1", "R3C1"]], "outlineC": "#F067F0" }],
    });
    assert_eq!(folder.solve(&format!("import {} -o p.toml", packed(&puzzle))).exit, Some(0));
    let lines = folder.json("p.toml");
    assert_eq!(lines[0]["solution"]["cell"], json!([[1, 2, 3, 4], [3, 4, 1, 2], [2, 1, 4, 3], [4, 3, 2, 1]]));
    assert_eq!(lines[1], json!({ "status": "unique", "count": "1" }));
    assert!(!folder.read("p.toml").contains('\u{1b}'));

    for (field, entry, named) in [
        ("palindrome", json!([{ "lines": [["R1C1", "R2C2"]] }]), "`palindrome`"),
        ("diagonal+", json!(true), "`diagonal+`"),
        ("ratio", json!([{ "cells": ["R1C1", "R1C2"], "value": "3" }]), "`ratio`"),
        ("line", json!([{ "lines": [["R1C1", "R2C2"]] }]), "`line`"),
        ("arrow", json!([{ "cells": ["R1C1", "R1C2"], "lines": [["R1C2", "R2C2"]] }]), "`arrow`"),
    ] {
        let mut other = puzzle.clone();
        other[field] = entry;
        folder.assert_refuses(&format!("import {}", packed(&other)), named);
    }
}

#[test]
fn what_a_link_cannot_state_is_named() {
    let folder = Folder::new();
    folder.write("wider.toml", "use = 'sudoku'\nvariables.cell = { index = '1..9, 1..9', domain = '0..9' }");
    for (words, cause) in [
        ("import https://puzz.link/p?tapa/2/2/j", "no genre `tapa`"),
        ("import https://puzz.link/p?slither/f/5/5/cbcbcddad", "the option `f`"),
        ("import https://puzz.link/p?slither/v:/5/5/cbcbcddad", "the variant"),
        ("import https://puzz.link/p?slither/5/5/cbcb", "ends before"),
        ("import https://puzz.link/p?slither/9999999/9999999/z", "too large"),
        ("import https://puzz.link/p?hashi/2/1/.1", "an island from 1 to 8"),
        ("import https://sudokupad.app/abcdef", "asks no host"),
        ("link puzzles/thermo_sudoku.toml", "cannot hold the rule `rising`"),
        ("link puzzles/sudoku.toml --assume cell[1,1]<5", "cannot hold the rule"),
        ("link puzzles/sudoku.toml --without boxes", "would add the rule `boxes`"),
        ("link wider.toml", "cannot hold the variable `cell`"),
        ("link puzzles/queens8.toml", "does not say how"),
    ] {
        folder.assert_refuses(words, cause);
    }
    folder.assert_refuses(&format!("import https://sudokupad.app/fpuzN4{}", "A".repeat(50_000)), "too large");
}

#[test]
fn a_damaged_link_is_refused_or_gives_a_sound_puzzle() {
    let folder = Folder::new();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut refused = 0;
    for (name, flags) in linked() {
        let link = link_of(&folder, &format!("puzzles/{name}.toml {flags}"));
        for _ in 0..10 {
            let (mut damaged, at) = (link.clone(), random.random_range(20..link.len()));
            match random.random_range(0..3) {
                0 => damaged.truncate(at),
                1 => damaged.replace_range(at..at + 1, ""),
                _ => damaged
                    .replace_range(at..at + 1, ["0", "9", "z", "-", ".", "/", "é", "A"][random.random_range(0..8)]),
            }
            match puzzle_solve::import(&damaged) {
                Ok(text) => assert!(puzzle_solve::Puzzle::parse(&text, &[]).is_ok(), "{damaged}"),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 200, "{refused}");
}
