//! Counted work on one thread, so that a slowdown fails without a clock. When a change lowers a figure for good, lower
//! its ceiling too.

use crate::{Folder, project};

/// A search and its flags, with the most work, nodes and conflicts that it may take: about a third more than it does.
const CEILINGS: [(&str, &str, u64, u64, u64); 14] = [
    ("puzzles/queens8", "--count --set n=11", 18_000, 34_000, 10),
    ("puzzles/queens8", "--set n=60", 170_000, 27_000, 10),
    ("puzzles/magic_square", "--count", 2_200_000, 1_800_000, 520),
    ("puzzles/killer_sudoku", "", 230_000, 290, 280),
    ("puzzles/knights_tour", "", 16_000, 60, 11),
    ("puzzles/nonogram", "", 3_600, 10, 10),
    ("puzzles/rota", "--count", 1_600_000, 43_000, 1600),
    ("puzzles/seating", "", 8_300, 80, 68),
    ("tests/work/costas", "", 150_000, 76_000, 10),
    ("tests/work/golomb", "", 2_300_000, 410_000, 1300),
    ("tests/work/job_shop", "", 310_000, 1200, 16),
    ("tests/work/knapsack", "", 2_000_000, 440_000, 6200),
    ("tests/work/schur", "", 1_900, 28, 30),
    ("tests/work/tour", "", 1_700_000, 2300, 1300),
];

#[test]
fn no_search_takes_more_work_than_it_used_to() {
    let folder = Folder::new();
    for (puzzle, flags, most_work, most_nodes, most_conflicts) in CEILINGS {
        let name = format!("{}.toml", puzzle.replace("tests/work/", ""));
        folder.write(&name, std::fs::read(project(&format!("{puzzle}.toml"))).unwrap());
        let last = folder.last(&format!("{name} {flags} --threads 1 --stats"));
        let [work, nodes, conflicts] =
            ["work", "nodes", "conflicts"].map(|figure| last["stats"][figure].as_u64().unwrap());
        assert!(
            work <= most_work && nodes <= most_nodes && conflicts <= most_conflicts,
            "{puzzle} {flags} takes {}",
            last["stats"]
        );
    }
}
