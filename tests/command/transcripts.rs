//! Runs the Markdown files: the README, the docs and `tests/transcripts`.
//!
//! A block marked `file=NAME` is saved under that name. In a `console` block, each `$` line is run and must print what
//! follows it, where `...` stands for any lines and `[..]` for any characters. `SNAPSHOTS=overwrite` rewrites them.

use crate::{Folder, SOLVE, files_in, project};
use snapbox::IntoData;
use snapbox::filter::NormalizeToExpected;
use std::fs;
use std::path::Path;
use std::process::Command;

fn transcript(block: &str, folder: &Folder) -> String {
    let path = format!("{}:{}", Path::new(SOLVE).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let exchange = |exchange: &str| {
        let (command, expected) = exchange.split_once('\n').unwrap_or((exchange, ""));
        let output = Command::new("sh")
            .args(["-c", &format!("exec 2>&1; {command}")])
            .env("PATH", &path)
            .current_dir(folder.path(""))
            .output()
            .unwrap();
        let [printed, expected] = [&String::from_utf8_lossy(&output.stdout), expected]
            .map(|text| format!("{}\n", text.trim_end()).into_data());
        format!("$ {command}\n{}", NormalizeToExpected::new().redact().normalize(printed, &expected))
            .trim_end()
            .to_owned()
            + "\n"
    };
    format!("\n{block}").split("\n$ ").skip(1).map(exchange).collect()
}

fn replayed(text: &str) -> String {
    let folder = Folder::new();
    let piece = |(place, piece): (usize, &str)| match piece.split_once('\n').filter(|_| place % 2 == 1) {
        Some(("console", block)) => format!("console\n{}", transcript(block, &folder)),
        Some((kind, block)) if let Some((_, name)) = kind.split_once("file=") => {
            folder.write(name, block);
            piece.to_owned()
        }
        Some(("toml", _)) => {
            panic!("a puzzle in the docs needs `file=NAME`, and a command that runs it:\n{piece}")
        }
        _ => piece.to_owned(),
    };
    text.split("```").enumerate().map(piece).collect::<Vec<_>>().join("```")
}

#[test]
fn every_command_prints_what_is_written() {
    for path in [files_in("docs", ".md"), files_in("tests/transcripts", ".md"), vec![project("README.md")]].concat() {
        let text = fs::read_to_string(&path).unwrap();
        snapbox::assert_data_eq!(replayed(&text), snapbox::Data::read_from(&path, None).raw());
    }
}

/// The reference has rows of `| `example` | `value` | ... |`.
#[test]
fn every_function_has_an_example_that_holds() {
    let reference = fs::read_to_string(project("docs/functions.md")).unwrap();
    let folder = Folder::new();
    let examples: Vec<_> = reference.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` | `")).collect();
    for (example, rest) in &examples {
        let output = folder.command("eval puzzles/coloring.toml").arg(example).output().unwrap();
        let printed = String::from_utf8_lossy(
            &folder.command("eval --json puzzles/coloring.toml").arg(example).output().unwrap().stdout,
        )
        .into_owned();
        let value = serde_json::from_str::<serde_json::Value>(&printed).unwrap()["value"].to_string();
        assert!(output.status.success(), "{example}");
        assert_eq!(
            value.replace('"', "'"),
            rest.split('`').next().unwrap().replace(", ", ",").replace(": ", ":"),
            "{example}"
        );
    }
    let table = fs::read_to_string(project("src/read/compile/builtins/mod.rs")).unwrap();
    for usage in
        table.lines().filter_map(|line| line.strip_prefix("    plain(\"").or(line.strip_prefix("    aggregate(\"")))
    {
        let call = &usage[..=usage.find('(').unwrap()];
        // These have a value only while a puzzle is made, so their rows have no example.
        let is_for_making = ["random(", "random_rooms(", "paired("].contains(&call);
        let has_row = examples.iter().any(|(example, _)| example.starts_with(call)) || is_for_making;
        assert!(has_row && reference.contains(&format!("| `{call}")), "{call}) has no example");
    }
}

#[test]
fn every_diagnostic_code_is_explained() {
    let page = fs::read_to_string(project("docs/diagnostics.md")).unwrap();
    let codes = fs::read_to_string(project("src/base/diagnostic.rs")).unwrap();
    let codes: Vec<&str> =
        codes.lines().filter_map(|line| line.strip_suffix("\",")?.split_once(" = \"")).map(|(_, code)| code).collect();
    assert!(codes.len() > 30);
    for code in &codes {
        assert!(page.contains(&format!("| `{code}` |")), "{code}");
    }
}
