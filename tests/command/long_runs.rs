//! Signals, checkpoints and parts.

use crate::{Folder, project};
use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};
use std::time::Duration;

fn with_fixtures(names: &[&str]) -> Folder {
    let folder = Folder::new();
    for name in names {
        folder.write(name, std::fs::read(project("tests/fixtures").join(name)).unwrap());
    }
    folder
}

#[test]
fn what_format_1_stored_still_opens() {
    let folder = with_fixtures(&["queens.toml", "count.checkpoint", "parts.jsonl", "ruler.toml", "best.checkpoint"]);
    assert_eq!(folder.last("queens.toml --count --set n=13 --checkpoint count.checkpoint")["count"], "73712");
    assert_eq!(folder.last("ruler.toml --checkpoint best.checkpoint")["objective"], 44);
    let merged = folder.json("merge parts.jsonl");
    assert_eq!((merged.len(), &merged[4]["status"]), (5, &"complete".into()));
}

#[test]
fn a_foreign_or_damaged_checkpoint_is_refused_and_left_alone() {
    let folder = with_fixtures(&["queens.toml", "count.checkpoint"]);
    let good = folder.read("count.checkpoint");
    for (saved, words, cause) in [
        (good.clone(), "queens.toml --count --set n=12", "with `--set n=13`, not `--set n=12`"),
        (good.clone(), "queens.toml --all --set n=13", "for the goal `count`"),
        (good.clone(), "queens.toml --count --set n=13 --part 1/2", "the whole search, not part 1/2"),
        (good.clone(), "puzzles/queens8.toml --count --set n=13", "another puzzle"),
        (good.replace(r#""found":""#, r#""found":"1"#), "queens.toml --count --set n=13", "checksum"),
        (good[..good.len() / 2].into(), "queens.toml --count --set n=13", "damaged"),
        (good.replace(r#"checkpoint":1"#, r#"checkpoint":3"#), "queens.toml --count --set n=13", "newer format"),
        ("my notes".into(), "queens.toml --count", "not a checkpoint"),
    ] {
        folder.write("saved", &saved).assert_refuses(&format!("{words} --checkpoint saved"), cause);
        assert_eq!(folder.read("saved"), saved);
    }
    folder.assert_refuses("queens.toml --count --checkpoint no/such/folder", "cannot write");
}

#[test]
fn a_count_that_is_killed_and_stopped_still_ends_exact() {
    let folder = Folder::new();
    let words = "puzzles/queens8.toml --count --set n=13 --checkpoint saved";
    for round in 1..=6 {
        let mut child = folder.command(words).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(7 * round));
        child.kill().and_then(|()| child.wait()).unwrap();
        folder.solve(&format!("{words} --time-limit 40ms --threads {}", 1 + round % 3));
    }
    assert_eq!(folder.last(words)["count"], "73712");
}

#[test]
fn after_a_signal_a_listing_goes_on_with_nothing_lost_or_repeated() {
    let folder = Folder::new();
    let words = "puzzles/queens8.toml --all --set n=11 --json --checkpoint saved";
    let mut printed = String::new();
    for signal in ["-INT", "-TERM"] {
        let mut child = folder.command(words).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut out = BufReader::new(child.stdout.take().unwrap());
        // The pipe fills long before the end, so the signal always finds the search unfinished.
        out.read_line(&mut printed).unwrap();
        assert!(Command::new("sh").args(["-c", &format!("kill {signal} {}", child.id())]).status().unwrap().success());
        out.read_to_string(&mut printed).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(3));
        assert!(printed.lines().last().unwrap().contains(r#""status":"stopped""#));
    }
    printed += &folder.solve(words).out;
    let solutions: Vec<&str> = printed.lines().filter(|line| line.contains("solution")).collect();
    assert_eq!((solutions.len(), BTreeSet::from_iter(&solutions).len()), (2680, 2680));
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::new();
    let mut child = folder
        .command("puzzles/queens8.toml --all --set n=30")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

/// The pipe has lost its reader before the run starts.
fn exit_without_reader(folder: &Folder, words: &str) -> Option<i32> {
    let (_, writer) = std::io::pipe().unwrap();
    folder.command(words).stdout(writer).stderr(Stdio::null()).status().unwrap().code()
}

#[test]
fn a_closed_pipe_turns_nothing_into_yes() {
    let folder = Folder::new();
    folder.write("a.json", r#"{"queen": [1, 1, 1, 1]}"#).write("sizes", "4\n5\n3\n");
    for (words, exit) in [
        ("puzzles/queens8.toml --set n=3", 1),
        ("puzzles/queens8.toml --unique", 1),
        ("puzzles/queens8.toml --set n=3 --all --json", 1),
        ("steps puzzles/queens8.toml --set n=4", 1),
        ("verify puzzles/queens8.toml a.json --set n=4", 1),
        ("puzzles/queens8.toml --set m=3 --json", 2),
        ("puzzles/queens8.toml --set n=40 --count --time-limit 50ms", 3),
        ("puzzles/queens8.toml --each n=sizes --threads 1", 3),
        ("puzzles/queens8.toml --set n=30 --all --checkpoint saved", 3),
        ("puzzles/queens8.toml --set n=30 --all --svg first.svg", 0),
        ("make puzzles/sudoku.toml -n 1000000", 0),
    ] {
        assert_eq!(exit_without_reader(&folder, words), Some(exit), "{words}");
    }
    assert!(folder.read("first.svg").ends_with("</svg>\n"));
}

#[test]
fn a_closed_pipe_cuts_short_no_run_that_has_a_file_to_write() {
    let folder = with_fixtures(&["ruler.toml"]);
    folder.solve("ruler.toml --threads 1 --svg whole.svg");
    assert_eq!(exit_without_reader(&folder, "ruler.toml --threads 1 --svg piped.svg"), Some(0));
    assert_eq!(folder.read("piped.svg"), folder.read("whole.svg"));
    assert_eq!(exit_without_reader(&folder, "ruler.toml --xlsx best.xlsx"), Some(0));
    assert_eq!(folder.last("ruler.toml --near best.xlsx")["objectives"], serde_json::json!([0, 44]));
    assert_eq!(exit_without_reader(&folder, "ruler.toml --checkpoint saved"), Some(0));
    assert_eq!(folder.json("ruler.toml --checkpoint saved")[0]["objective"], 44);
    assert_eq!(exit_without_reader(&folder, "make puzzles/sudoku.toml -n 3 -o made --json"), Some(0));
    assert_eq!(folder.path("made").read_dir().unwrap().count(), 3);
}

fn write_parts(folder: &Folder, words: &str) {
    for part in 1..=3 {
        folder
            .write(&format!("p{part}"), folder.solve(&format!("{words} --json --part {part}/3 --threads {part}")).out);
    }
}

#[test]
fn merged_parts_answer_as_one_run_would() {
    let folder = Folder::new();
    for words in [
        "map.toml --count",
        "queens8.toml --all",
        "queens8.toml -n 50",
        "sudoku.toml",
        "coloring.toml --set m=2",
        "seating.toml",
        "job_shop.toml",
        "river_crossing.toml --unique",
    ] {
        write_parts(&folder, &format!("puzzles/{words}"));
        let whole = folder.json(&format!("puzzles/{words}"));
        let merged = folder.json("merge p3 p1 p2");
        let summary = |lines: &[serde_json::Value]| {
            lines.last().map(|last| {
                (last["status"].clone(), last.get("objective").cloned().ok_or((last["count"].clone(), lines.len())))
            })
        };
        assert_eq!(summary(&merged), summary(&whole), "{words}");
    }
}

#[test]
fn a_missing_repeated_unfinished_or_foreign_part_is_named() {
    let folder = Folder::new();
    write_parts(&folder, "puzzles/queens8.toml --all");
    let third = folder.read("p3");
    folder.assert_refuses("merge p1 p3", "missing: part 2/3");
    folder.assert_refuses("merge p1 p2 p3 p2", "repeats part 2/3");
    for (text, cause) in [
        (folder.solve("puzzles/queens8.toml --all --json --part 3/3 --time-limit 0").out, "`x` is unfinished"),
        (third.lines().next().unwrap().into(), "`x` is unfinished"),
        (third.split_once('\n').unwrap().1.into(), "but part 3/3 counts"),
        (folder.solve("puzzles/queens8.toml --all --json --part 3/3 --set n=7").out, "`x` does not belong"),
        (folder.solve("puzzles/queens8.toml --all --json --part 3/4").out, "one of 4 parts"),
        (third.replace(r#""split":""#, r#""split":"0"#), "cuts the search differently"),
        (folder.solve("puzzles/queens8.toml --json").out, "not the result of a run with `--part`"),
    ] {
        folder.write("x", text).assert_refuses("merge p1 p2 x", cause);
    }
}
