//! What a search is asked for, and what it says back.

use super::{Accounts, Frontier};
use crate::base::budget::Stop;
use crate::model::Model;
use crate::search::analyse::Problem;
use crate::search::tuning::Tuning;
use num_bigint::BigUint;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Up to this many solutions.
    First(u64),
    Unique,
    All,
    Count,
    Best,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Solved,
    Complete,
    Unique,
    Multiple,
    Optimal,
    Unsatisfiable,
    Stopped,
}

impl Mode {
    /// How many solutions are enough.
    pub fn wanted(self) -> Option<u64> {
        match self {
            Mode::First(wanted) => Some(wanted),
            Mode::Unique => Some(2),
            Mode::All | Mode::Count | Mode::Best => None,
        }
    }

    pub fn status(self, count: &BigUint, is_exhaustive: bool) -> Status {
        match self {
            Mode::First(wanted) if *count >= wanted.into() => Status::Solved,
            Mode::Unique if *count >= 2u8.into() => Status::Multiple,
            _ if !is_exhaustive => Status::Stopped,
            _ if *count == BigUint::ZERO => Status::Unsatisfiable,
            Mode::Unique => Status::Unique,
            Mode::Best => Status::Optimal,
            Mode::First(_) | Mode::All | Mode::Count => Status::Complete,
        }
    }
}

#[derive(Clone, Default)]
pub struct Settings {
    /// The number of threads that search. With 0 or 1, the search runs on the caller's thread alone.
    pub threads: usize,
    pub seed: Option<u64>,
    pub stop: Stop,
    /// Gives up after this much work, which unlike a deadline is the same on every run.
    pub most_work: Option<u64>,
    pub plain: bool,
    /// Free search: only a rival follows the model's hints, and the favourite ignores them. When optimising, the
    /// favourite ignores them in any case.
    pub is_free: bool,
    /// What to search instead of the whole: a part, or what a checkpoint left open.
    pub resume: Option<Frontier>,
    /// The caller will ask for the frontier.
    pub keeps_frontier: bool,
    pub tuning: Tuning,
    /// The names of the members that get no turn.
    pub switched_off: Vec<&'static str>,
    /// The clock may be read, to report how long each member takes.
    pub times_members: bool,
}

impl Settings {
    /// More than any machine has cores, and few enough that starting them all does no harm.
    pub const MOST_THREADS: usize = 1024;

    /// The problem to search. With `plain` it is not normalised, since that backtracker reads the model as written.
    pub fn problem(&self, model: Arc<Model>) -> Problem {
        if self.plain { Problem::unconstrained(model) } else { Problem::new(model, &self.tuning) }
    }
}

pub enum Event<'s> {
    /// A solution that has passed the final check. When optimising it has a cost for each rank, and is better than any
    /// before.
    Solution { assignment: &'s [i64], costs: &'s [i128] },
    /// Some work was done, and every solution that it found has been given.
    Progress,
    /// The question is settled, or the search was stopped.
    Done,
}

/// How a search stands, at its end or on the way.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The solutions counted or given; when optimising, the improvements.
    pub count: BigUint,
    /// Nothing was left unsearched.
    pub is_exhaustive: bool,
    /// The estimated share of the search that is done, where there is an estimate.
    pub done: Option<f64>,
    /// The best costs so far, by rank.
    pub costs: Vec<i128>,
    /// The first objective that is not yet proved optimal, from 0. `bound` is a proved lower bound on its cost.
    pub rank: usize,
    pub bound: Option<i128>,
    /// The searcher that settled it, and the structure that it used.
    pub methods: Vec<&'static str>,
    pub accounts: Accounts,
}
