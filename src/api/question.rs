//! What can be asked of a puzzle. Every shell builds these, and the bindings send them as JSON.

use super::{Goal, Site, Symmetry};
use serde::Deserialize;
use std::path::PathBuf;

/// A question for [`Puzzle::ask`](super::Puzzle::ask). Each is the command of the same name.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Question {
    /// Looks for solutions.
    Solve {
        /// Which ones.
        #[serde(default)]
        goal: Goal,
        /// Only those that are best in every rank count.
        #[serde(default)]
        best: bool,
    },
    /// How many variables and instances each part makes.
    Check,
    /// The value of an expression, or its shape if it depends on variables.
    Eval(String),
    /// Whether someone's answer is a solution, or can be completed to one.
    Verify(Attempt),
    /// Why there is no solution.
    Why,
    /// The fewest instances to drop so that there is a solution. If constraints are named, only theirs may be dropped.
    Relax(Vec<String>),
    /// The values that each variable takes in some solution.
    Forced {
        /// Only the best solutions count.
        #[serde(default)]
        best: bool,
    },
    /// The instances of this constraint that a unique puzzle can do without.
    Spare(String),
    /// A person's deductions, from the clues or from what has been filled in.
    Steps(Option<Attempt>),
    /// Those deductions, up to the first that gives a value.
    Hint(Option<Attempt>),
    /// New puzzles by the same rules.
    Make(Wanted),
    /// The address at which a site opens the puzzle, as the outcome's `link`.
    Link(Site),
    /// A page on which a reader solves the puzzle, as the outcome's [`html`](super::Outcome::html).
    Play,
    /// The puzzle and its answer, to print. [`booklet`](super::booklet) binds the outcomes of several together.
    Booklet,
    /// The textbook's state-space tree.
    Tree(Walk),
    /// The size of that tree, from this many random probes: by default a few, or as many as the time limit allows.
    Estimate(Option<u64>),
}

/// Someone's answer, whole or in part: JSON, CSV or a workbook.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Attempt {
    /// A file, which is found as the puzzle's own are.
    File(PathBuf),
    /// JSON that is shaped like a solution, with `null` for what is open.
    Json(String),
}

/// What [`Question::Make`] is to make.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Wanted {
    /// How many different puzzles.
    pub n: u64,
    /// Which clues go in pairs.
    pub symmetry: Symmetry,
    /// Whether to keep every clue, and blank none.
    pub keep: bool,
    /// How hard they are to be.
    pub difficulty: Option<Difficulty>,
    /// The rows and columns, if not those of the puzzle's own grid.
    pub size: Option<[usize; 2]>,
    /// Whether to draw new rooms, cages or walls although the puzzle has some.
    pub layout: bool,
}

impl Default for Wanted {
    fn default() -> Self {
        Wanted { n: 1, symmetry: Symmetry::None, keep: false, difficulty: None, size: None, layout: false }
    }
}

/// How hard a new puzzle is to be. The three levels compare it with others of its genre and size.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Difficulty {
    /// The easiest of three, with a third of its blanked clues put back.
    Easy,
    /// The middle one of three, with a tenth of them put back.
    Medium,
    /// The hardest of three.
    Hard,
    /// The least and the greatest rating.
    Between(f64, f64),
}

/// How much of the tree [`Question::Tree`] walks and keeps.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Walk {
    /// No deeper node is kept.
    pub depth: Option<usize>,
    /// At most this many nodes are kept. The rest are only counted.
    pub max_nodes: usize,
    /// The walk stops within 256 nodes after this many.
    pub max_walked: Option<u64>,
    /// The walk stops at the first solution.
    pub first: bool,
}

impl Default for Walk {
    fn default() -> Self {
        Walk { depth: None, max_nodes: 20_000, max_walked: None, first: false }
    }
}
