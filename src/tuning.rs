//! The amounts of work after which a search changes what it does. They are passed at run time, so that tests can make
//! a small puzzle meet the restarts, rivals, threads and cuts that otherwise only a long run reaches.

/// Work is in the units of a `Budget`.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// The work in the first turn of an engine's strategy, and the conflicts without which no turn is a fair trial.
    pub first_strategy_turn: u64,
    pub fewest_conflicts_in_turn: u64,
    /// The conflicts that Luby's sequence multiplies. A dive learns nothing, so it gains less from going on.
    pub dive_restart: u64,
    pub learning_restart: u64,
    /// The nogoods that are kept before the first reduction, and how many more before each later one.
    pub first_database: usize,
    pub database_growth: usize,

    /// A member's turn in the first round, which most puzzles do not outlast, and in the longest.
    pub first_round: u64,
    pub longest_round: u64,
    /// The work before threads, a linear relaxation, cores, neighbourhood search and local search repay setting them up.
    pub before_threads: u64,
    pub before_relaxation: u64,
    pub before_cores: u64,
    pub before_lns: u64,
    pub before_local_search: u64,
    /// Scales the waits that grow with the size of the problem.
    pub wait_percent: u64,
    /// The work after which what is left is cut into pieces: when enumerating, and when optimising with a frontier.
    pub before_cutting: u64,
    pub before_cutting_a_proof: u64,
    /// A rival needs this many solutions more than twice the favourite's to take its place. Fewer may be luck.
    pub clear_lead: u64,
    /// Past this many solutions, telling repeats apart costs more than a second lister gains.
    pub most_remembered: usize,
    /// Below this many variables, backtracking needs no help from recolouring.
    pub fewest_to_recolour: usize,

    /// When optimising, the work on one task before the next has its turn.
    pub work_on_a_task: u64,
    /// With several ranks, the work without a better solution after which the next has its turn.
    pub work_on_a_rank: u64,
    /// The work after which an attempt to improve by a probe, or within one neighbourhood, is given up.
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
            work_on_a_task: 30_000_000,
            work_on_a_rank: 10_000_000,
            work_on_an_objective_probe: 300_000,
            work_on_a_neighbourhood: 50_000,
        }
    }
}
