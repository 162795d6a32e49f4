//! Data flows one way: each module imports only what its row in docs/architecture.md names.

use crate::{files_in, project};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

fn sources(path: &Path) -> String {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

#[test]
fn modules_import_only_what_the_table_allows() {
    let page = fs::read_to_string(project("docs/architecture.md")).unwrap();
    let table = page.split("| Module | Job | May import |").nth(1).unwrap().split("\n\n").next().unwrap();
    let rows = table.lines().skip(2).map(|row| row.split('|').collect::<Vec<_>>());
    let allowed: BTreeMap<&str, &str> = rows.map(|cells| (cells[1].trim().trim_matches('`'), cells[3])).collect();

    let wings = BTreeSet::from_iter(allowed.keys().filter_map(|module| Some(module.split_once('/')?.0)));
    let is_wing = |path: &PathBuf| wings.iter().any(|wing| path.ends_with(wing));
    let paths = files_in("src", "").into_iter().flat_map(|path| match is_wing(&path) {
        true => files_in(path.to_str().unwrap(), ""),
        false => vec![path],
    });
    for path in paths.filter(|path| !["lib.rs", "main.rs", "mod.rs"].iter().any(|it| path.ends_with(it))) {
        let module = path.strip_prefix(project("src")).unwrap().with_extension("");
        let module = module.to_str().unwrap().replace('\\', "/");
        for rest in sources(&path).split("crate::").skip(1) {
            let mut names = rest.split(|letter: char| !letter.is_alphanumeric()).filter(|name| !name.is_empty());
            let first = names.next().unwrap();
            let imported = if wings.contains(first) { names.next().unwrap() } else { first };
            let is_own = module.rsplit('/').next() == Some(imported);
            let is_base = first == "base" && !module.starts_with("base/");
            let is_listed = allowed[module.as_str()].contains(&format!("`{imported}`"));
            assert!(is_own || is_base || is_listed, "`{module}` imports `{imported}`");
        }
    }
}

#[test]
fn src_has_no_unit_test_since_none_would_run() {
    assert!(!sources(&project("src")).contains("#[test]"));
}
