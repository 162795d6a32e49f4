//! `solve new`.

use super::console::{Console, Exit, Handled};
use super::disk::{self, cannot_write};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::read::gallery::{self, puzzles};
use std::path::Path;

/// Lists the gallery if there is no name.
pub fn run(name: Option<&Path>, from: Option<&str>, console: &mut Console<'_>) -> Handled {
    let Some(name) = name else {
        for (name, puzzle) in puzzles() {
            let table: toml::Table = puzzle.parse().unwrap_or_default();
            console
                .say(&format!("{name:<16} {}", table.get("title").and_then(toml::Value::as_str).unwrap_or_default()));
        }
        return Ok(Exit::Yes);
    };
    let path = if name.extension().is_some_and(|ending| ending == "toml") {
        name.to_owned()
    } else {
        name.with_added_extension("toml")
    };
    let wanted = from.or(path.file_stem().and_then(|stem| stem.to_str()));
    let puzzle = match (puzzles().find(|(name, _)| Some(*name) == wanted), from) {
        (Some((_, puzzle)), _) => puzzle,
        (None, None) => include_str!("starter.toml"),
        (None, Some(from)) => {
            let known: Vec<&str> = puzzles().map(|(name, _)| name).collect();
            return Err(Diagnostic::new(Code::BadFlag, format!("the gallery has no `{from}`"))
                .suggest(from, &known, "puzzles")
                .into());
        }
    };
    let mut files = vec![(path.clone(), puzzle.as_bytes())];
    files.extend(gallery::data_of(puzzle).map(|(name, bytes)| (path.with_file_name(name), bytes)));
    if let Some((taken, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        let error =
            Diagnostic::new(Code::CannotWrite, format!("`{}` exists already, so nothing was written", taken.display()));
        return Err(error.help("choose another name or another folder").into());
    }
    for (path, bytes) in &files {
        disk::create(path, bytes).map_err(|error| cannot_write(path, &error))?;
        console.say(&format!("Wrote {}", path.display()));
    }
    console.say(&format!("Run it with: solve {}", path.display()));
    Ok(Exit::Yes)
}
