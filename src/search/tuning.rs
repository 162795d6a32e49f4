//! The thresholds at which a search changes what it does. They are passed at run time, so that tests can make a small
//! puzzle meet the restarts, rivals, threads and cuts that otherwise only a long run reaches.

use crate::base::diagnostic::{Code, Diagnostic, Result};
use serde::{Deserialize, Serialize};

/// Work is in the units of a `Budget`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Tuning {
    /// The unit of work for a strategy's turn in the engine's first round, which is multiplied by the strategy's share.
    /// A turn also lasts for at least `fewest_conflicts_in_turn` conflicts.
    pub first_strategy_turn: u64,
    pub fewest_conflicts_in_turn: u64,
    /// The Luby unit, in conflicts, for restarts without and with learning. A dive learns nothing, so it restarts
    /// sooner.
    pub dive_restart: u64,
    pub learning_restart: u64,
    /// The number of nogoods that triggers the first reduction, and how much that limit grows with each reduction.
    pub first_database: usize,
    pub database_growth: usize,
    /// At one node, a cycle of differences is looked for after this many rises, and whenever their number has doubled.
    pub rises_before_a_cycle_check: usize,

    /// The work of a full share in the portfolio's first round, within which most puzzles are solved, and in its
    /// longest round.
    pub first_round: u64,
    pub longest_round: u64,
    /// The work that must be done before each of these starts: threads, the linear relaxation, core-guided search,
    /// large neighbourhood search and local search. A shorter run would not repay setting them up.
    pub before_threads: u64,
    pub before_relaxation: u64,
    pub before_cores: u64,
    pub before_lns: u64,
    pub before_local_search: u64,
    /// Scales, in per cent, the members' waits that grow with the size of the problem.
    pub wait_percent: u64,
    /// The work after which the remaining search is cut into pieces: when enumerating, and when optimising with a
    /// frontier.
    pub before_cutting: u64,
    pub before_cutting_a_proof: u64,
    /// To replace the favourite, a rival must have found more than twice as many solutions plus this many. A smaller
    /// lead may be chance.
    pub clear_lead: u64,
    /// The most solutions that are remembered to detect duplicates. Beyond that, the check costs more than a second
    /// lister gains.
    pub most_remembered: usize,
    /// Below this many variables, backtracking needs no help from recolouring.
    pub fewest_to_recolour: usize,
    /// Disequalities are gathered into cliques with offsets only in a problem of this many rules, and only into cliques
    /// of this size. Fewer are cheap enough one by one.
    pub fewest_rules_to_gather: usize,
    pub smallest_gathered_clique: usize,
    /// An `all_different` gets a matching from this many members. Search soon refutes fewer that lack values.
    pub fewest_matched: usize,
    /// An equation gets a `SubsetSum` if this many of its factors are at least the square of this number. With fewer or
    /// smaller ones, search soon finds out what it would.
    pub smallest_subset_sum: u64,
    /// A matrix with more cells gets a propagator, and no clauses.
    pub largest_spelled_matrix: usize,

    /// When optimising, the work that a worker spends on one shared task before it moves to the next.
    pub work_on_a_task: u64,
    /// With several objectives, the work without a better solution after which the next objective gets a turn.
    pub work_on_a_rank: u64,
    /// The work after which an objective probe, or the search of one neighbourhood, is given up.
    pub work_on_an_objective_probe: u64,
    pub work_on_a_neighbourhood: u64,
}

impl Default for Tuning {
    fn default() -> Self {
        Tuning {
            first_strategy_turn: 100_000,
            fewest_conflicts_in_turn: 100,
            dive_restart: 50,
            learning_restart: 100,
            first_database: 2500,
            database_growth: 300,
            rises_before_a_cycle_check: 64,
            first_round: 150_000,
            longest_round: 6_000_000,
            before_threads: 1_000_000,
            before_relaxation: 500_000,
            before_cores: 1_000_000,
            before_lns: 2_000_000,
            before_local_search: 600_000,
            wait_percent: 100,
            before_cutting: 40_000_000,
            before_cutting_a_proof: 200_000_000,
            clear_lead: 16,
            most_remembered: 10_000,
            fewest_to_recolour: 200,
            fewest_rules_to_gather: 20_000,
            smallest_gathered_clique: 50,
            fewest_matched: 10,
            smallest_subset_sum: 16,
            largest_spelled_matrix: 1000,
            work_on_a_task: 30_000_000,
            work_on_a_rank: 10_000_000,
            work_on_an_objective_probe: 300_000,
            work_on_a_neighbourhood: 50_000,
        }
    }
}

impl Tuning {
    /// The defaults with some changes, such as `first_round=1000,before_lns=1`.
    pub fn changed(changes: &str) -> Result<Tuning> {
        let serde_json::Value::Object(mut values) = serde_json::json!(Tuning::default()) else {
            unreachable!("it is a struct")
        };
        let known = Vec::from_iter(values.keys().cloned());
        for change in changes.split(',').filter(|change| !change.trim().is_empty()) {
            let refuse = |cause: &str| Diagnostic::new(Code::BadFlag, format!("the tuning `{change}` {cause}"));
            let (name, value) = change.split_once('=').ok_or_else(|| refuse("has no `=`"))?;
            let old = values.get_mut(name.trim());
            let old = old.ok_or_else(|| refuse("names no threshold").suggest(name.trim(), &known, "thresholds"))?;
            let value = value.trim().replace('_', "").parse::<u32>().ok().filter(|value| *value > 0);
            *old = value.ok_or_else(|| refuse("needs a whole number from 1 to 4,294,967,295"))?.into();
        }
        let tuning: Tuning = serde_json::from_value(values.into()).expect("each value fits");
        Ok(Tuning { longest_round: tuning.longest_round.max(tuning.first_round), ..tuning })
    }
}
