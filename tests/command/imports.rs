//! Data flows one way: each module imports only what its row in docs/architecture.md names.

use crate::{files_in, project};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

fn sources(path: &Path) -> String {
    match path.read_dir() {
        Ok(_) if path.ends_with("trials") => String::new(),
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
    for path in files_in("src", "").iter().filter(|path| !path.ends_with("lib.rs") && !path.ends_with("main.rs")) {
        let module = path.file_stem().unwrap().to_str().unwrap();
        for rest in sources(path).split("crate::").skip(1) {
            let imported = rest.split(|letter: char| !letter.is_alphanumeric()).next().unwrap();
            assert!(
                imported == module || allowed[module].contains(&format!("`{imported}`")),
                "`{module}` imports `{imported}`"
            );
        }
    }
}
