//! Which search a checkpoint or a part belongs to. It is computed from what the user wrote, never from the compiled
//! model, so that every release gets the same one.

use super::Part;
use crate::base::decimal::Rational;
use crate::model::{Model, Objective};
use crate::query::{Mode, Task};
use crate::read::compile::{Goal, Overrides, Program};
use crate::show::render::hex;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;

/// This is stored: see docs/long-runs.md before changing it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    pub puzzle: String,
    pub data: String,
    pub set: BTreeMap<String, String>,
    pub without: Vec<String>,
    pub assume: Vec<String>,
    pub goal: String,
    /// Where there are several ranks, `minimize` or `maximize` for each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ranks: Vec<String>,
    /// Whether `--best` restricts the search to optimal solutions.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub best: bool,
    /// The part, such as `3/16`.
    pub part: Option<String>,
    /// A digest of all N parts. Two releases may cut a search differently, and their parts must not be mixed.
    pub split: Option<String>,
}

pub fn digest(pieces: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut hash = Sha256::new();
    for piece in pieces {
        hash.update(piece.as_ref().replace("\r\n", "\n") + "\0");
    }
    hex(hash.finalize().into_iter().take(16))
}

impl Identity {
    pub fn new(program: &Program, overrides: &Overrides, mode: Mode, part: Option<Part>) -> Self {
        let mut without = overrides.without.clone();
        without.sort();
        let goal = match mode {
            Mode::First(wanted) => &format!("first {wanted}"),
            Mode::Unique => "unique",
            Mode::All => "all",
            Mode::Count => "count",
            Mode::Best if program.goal == Goal::Maximize => "maximize",
            Mode::Best => "minimize",
        };
        Identity {
            puzzle: digest(program.files().take(1)),
            data: digest(program.files().skip(1)),
            set: overrides.params.iter().cloned().collect(),
            without,
            assume: overrides.assume.clone(),
            goal: goal.into(),
            ranks: Vec::new(),
            best: overrides.best && mode != Mode::Best,
            part: part.map(|part| part.to_string()),
            split: None,
        }
    }

    pub fn mode(&self) -> Option<Mode> {
        match self.goal.as_str() {
            "unique" => Some(Mode::Unique),
            "all" => Some(Mode::All),
            "count" => Some(Mode::Count),
            "minimize" | "maximize" => Some(Mode::Best),
            goal => goal.strip_prefix("first ")?.parse().ok().map(Mode::First),
        }
    }

    pub fn record_ranks(&mut self, model: &Model) {
        if model.objectives.len() > 1 {
            let sense = |objective: &Objective| if objective.divisor < 0 { "maximize" } else { "minimize" }.into();
            self.ranks = model.objectives.iter().map(sense).collect();
        }
    }

    /// The values of the ranks, with the maximised ones negated so that less is always better.
    pub fn costs(&self, objectives: &[Rational]) -> Vec<Rational> {
        let is_maximised = |rank: usize| self.ranks.get(rank).unwrap_or(&self.goal) == "maximize";
        objectives.iter().enumerate().map(|(rank, value)| if is_maximised(rank) { -value } else { *value }).collect()
    }

    pub fn record_split(&mut self, parts: &[Vec<Task>]) {
        let task = |task: &Task| {
            let cube = Vec::from_iter(task.cube.iter().map(|(variable, set)| (variable, set.runs())));
            format!("{} {cube:?}", task.weight)
        };
        self.split = Some(digest(parts.iter().map(|tasks| tasks.iter().map(task).collect::<String>())));
    }

    /// Completes "it was made ...", if `self` is for another search than `wanted`. Parts are not compared.
    pub fn difference(&self, wanted: &Identity) -> Option<String> {
        let changes = |identity: &Identity| {
            let set = identity.set.iter().map(|(name, value)| format!("--set {name}={value}"));
            let without = identity.without.iter().map(|name| format!("--without {name}"));
            let assumed = identity.assume.iter().map(|assumed| format!("--assume {assumed}"));
            let flags: Vec<String> =
                set.chain(without).chain(assumed).chain(identity.best.then(|| "--best".into())).collect();
            if flags.is_empty() { "the file as it stands".into() } else { format!("`{}`", flags.join(" ")) }
        };
        let causes = [
            (self.puzzle != wanted.puzzle, "for another puzzle, or another version of its file".into()),
            (self.data != wanted.data, "with other data files".into()),
            (changes(self) != changes(wanted), format!("with {}, not {}", changes(self), changes(wanted))),
            (self.goal != wanted.goal, format!("for the goal `{}`, not `{}`", self.goal, wanted.goal)),
        ];
        causes.into_iter().find_map(|(differs, cause)| differs.then_some(cause))
    }
}
