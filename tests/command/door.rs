//! The command and the bridge ask through one door, so each has every question and gets the same answer.

use crate::Folder;
use puzzle_solve::{Options, Puzzle, bridge};
use serde_json::{Value as Json, json};
use std::collections::BTreeSet;

const PUZZLE: &str = r#"
params.given = "1..."
variables.cell = { index = "1..2, 1..2", domain = "1..2" }
constraints.lines = "all_different(line) for line in cell + columns(cell)"
constraints.givens = "cell[r, c] == v for (r, c, v) in cells(grid(given, 2)) if v != '.'"
wishes.high = "cell[1, 1] == 2"
clues.given = "cell"
picture.grid = "cell"
link.puzzlink = { names = "latin", codes = "numbers", write = "grid(given, 2)" }
"#;

/// These are about a terminal or a process, but for `import`, which is a function since it has no puzzle to ask.
const OTHER_COMMANDS: [&str; 9] =
    ["import", "merge", "new", "flatzinc", "minizinc", "lsp", "schema", "completions", "manual"];

#[test]
fn every_question_of_the_command_gets_the_same_answer_through_the_bridge() {
    let folder = Folder::new();
    folder.write("p.toml", PUZZLE).write("a.json", r#"{"cell": [[null, 1], [null, null]]}"#);
    let answer = json!({ "file": folder.path("a.json") });
    let questions = [
        ("p.toml", json!({ "solve": {} })),
        ("p.toml --count --best", json!({ "solve": { "goal": "count", "best": true } })),
        ("p.toml -n 2", json!({ "solve": { "goal": { "first": 2 } } })),
        ("check p.toml", json!("check")),
        ("eval p.toml len(given+given)", json!({ "eval": "len(given+given)" })),
        ("eval p.toml chars(given)", json!({ "eval": "chars(given)" })),
        ("verify p.toml a.json", json!({ "verify": answer })),
        ("why p.toml", json!("why")),
        ("relax p.toml lines", json!({ "relax": ["lines"] })),
        ("forced p.toml --best", json!({ "forced": { "best": true } })),
        ("spare p.toml givens", json!({ "spare": "givens" })),
        ("steps p.toml", json!({ "steps": null })),
        ("hint p.toml a.json", json!({ "hint": answer })),
        ("make p.toml -n 2 --keep", json!({ "make": { "n": 2, "keep": true } })),
        ("link p.toml", json!({ "link": "puzzlink" })),
        ("play p.toml -o play.html", json!("play")),
        ("booklet p.toml -o booklet.html", json!("booklet")),
        ("tree p.toml --first", json!({ "tree": { "first": true } })),
        ("estimate p.toml --probes 5", json!({ "estimate": 5 })),
    ];
    let puzzle = Puzzle::load(folder.path("p.toml"), &[]).unwrap();
    for (words, question) in &questions {
        let mut end = json!({ "status": "error" });
        let request = json!({ "ask": question }).to_string();
        let asked = bridge::ask(&puzzle, &request, &Options::default(), &mut |event| end = event.parse().unwrap());
        assert_eq!(asked.is_err(), words.contains("given+given"), "{words}");
        let Json::Object(last) = folder.last(words) else { panic!("{words}") };
        for (field, value) in
            last.iter().filter(|(field, _)| !["diagnostics", "file", "seconds"].contains(&field.as_str()))
        {
            assert_eq!(&end[field], value, "{words}: {field}");
        }
    }

    let asked = questions.iter().filter_map(|(words, _)| words.split(' ').next()).filter(|word| *word != "p.toml");
    assert_eq!(BTreeSet::from_iter(commands_in(&folder.solve("--help").out)), asked.chain(OTHER_COMMANDS).collect());
}

fn commands_in(help: &str) -> Vec<&str> {
    let listed = help.split("Arguments:").next().unwrap().lines();
    listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next().filter(|name| !name.is_empty())).collect()
}

#[test]
fn each_command_is_in_the_help_once_and_in_the_manual() {
    let folder = Folder::new();
    // The help's groups are written by hand, but clap derives the completions from the commands themselves.
    let [help, script, manual] = ["--help", "completions bash", "manual"].map(|words| folder.solve(words).out);
    let completed = script.lines().filter_map(|line| line.trim().strip_prefix("solve,")?.strip_suffix(')'));
    let mut commands = Vec::from_iter(completed.filter(|name| *name != "help"));
    let mut listed = commands_in(&help);
    commands.sort_unstable();
    listed.sort_unstable();
    assert_eq!(listed, commands);
    assert!(commands.iter().all(|name| manual.contains(&format!(".SS {name}\n"))));
    assert_eq!(manual.matches("Switch a constraint off").count(), 1);
}

#[test]
fn the_released_types_keep_their_auto_traits() {
    fn is_portable<T: Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe>(_: &T) {}
    let puzzle = Puzzle::parse("variables.x = [1]", &[]).unwrap();
    is_portable(&puzzle);
    is_portable(&Options::default());
    is_portable(&puzzle.solve());
    let solutions = puzzle.solutions();
    assert_eq!(std::thread::scope(|scope| scope.spawn(|| solutions.count()).join().unwrap()), 1);
}
