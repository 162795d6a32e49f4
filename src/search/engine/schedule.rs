//! When to restart, when to reduce the nogoods, and which strategy has its turn.
//!
//! No strategy suits every puzzle, so they take turns in rounds, and each round is twice as long as the last. Within a
//! turn, restarts follow the Luby sequence, which keeps an unlucky early decision from trapping the search.

use crate::search::tuning::Tuning;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// dom/wdeg with chronological backtracking and no learning, which makes for the fastest nodes.
    Dive,
    /// Learning, and branching on the variables of recent conflicts (VSIDS).
    Activity,
    /// Learning, and branching by dom/wdeg.
    DomWdeg,
    /// Learning, and branching as the stages given to `Engine::set_fixed_search` say.
    FixedSearch,
}

const ROUND: [Strategy; 3] = [Strategy::Dive, Strategy::Activity, Strategy::DomWdeg];
/// The share of a round that each strategy in `ROUND` gets. `EVEN_SHARES` is for the very first turn, and for
/// enumeration, where learning helps less because every solution must be visited anyway.
const EVEN_SHARES: [u64; 3] = [2, 6, 2];
const LEARNING_SHARES: [u64; 3] = [1, 14, 1];
/// Whatever the tuning, the nogoods stay within a few hundred megabytes.
const MOST_NOGOODS: usize = 200_000;
const MOST_LEARNED_FACTS: usize = 20_000_000;

#[derive(Default)]
pub struct Schedule {
    tuning: Tuning,
    turn: usize,
    pub pinned: Option<Strategy>,
    /// Work and conflicts in this turn, since its last solution.
    spent: u64,
    conflicts: u64,
    since_restart: u64,
    restarts_in_turn: u64,
    reductions: usize,
    /// Solutions are being enumerated, so a dive must not restart: it has learned nothing, and would repeat its work.
    pub exhaustive: bool,
    /// Whether some decision variable spans more than two values. If none does, domain sizes tell dom/wdeg nothing, so
    /// every turn after the first goes to `Strategy::Activity`.
    pub has_wide_domains: bool,
}

/// 1, 1, 2, 1, 1, 2, 4, ... (Luby, Sinclair and Zuckerman, 1993).
fn luby(place: u64) -> u64 {
    let whole = (place + 2).next_power_of_two();
    if place + 2 == whole { whole / 2 } else { luby(place + 1 - whole / 2) }
}

impl Schedule {
    pub fn new(tuning: Tuning) -> Self {
        Schedule { tuning, ..Schedule::default() }
    }

    pub fn strategy(&self) -> Strategy {
        self.pinned.unwrap_or(if self.turn == 0 || self.has_wide_domains {
            ROUND[self.turn % ROUND.len()]
        } else {
            Strategy::Activity
        })
    }

    pub fn spend(&mut self, work: u64) {
        self.spent += work;
    }

    pub fn note_conflict(&mut self) {
        self.conflicts += 1;
        self.since_restart += 1;
    }

    /// Resets the counters of the turn, so that a strategy keeps its turn for as long as it finds solutions.
    pub fn note_solution(&mut self) {
        self.spent = 0;
        self.conflicts = 0;
        self.since_restart = 0;
    }

    /// Moves on to the next strategy if the present one has used up its turn, and says whether it did.
    pub fn passes_turn(&mut self) -> bool {
        let round = (self.turn / ROUND.len()).min(30) as u32;
        let shares = if self.exhaustive || self.turn == 0 { EVEN_SHARES } else { LEARNING_SHARES };
        let share = (shares[self.turn % ROUND.len()] * self.tuning.first_strategy_turn) << round;
        let is_over =
            self.pinned.is_none() && self.spent > share && self.conflicts >= self.tuning.fewest_conflicts_in_turn;
        if is_over {
            self.turn += 1;
            self.restarts_in_turn = 0;
            self.note_solution();
        }
        is_over
    }

    pub fn restarts(&mut self) -> bool {
        let is_dive = self.strategy() == Strategy::Dive;
        let unit = if is_dive { self.tuning.dive_restart } else { self.tuning.learning_restart };
        let is_due = !(is_dive && self.exhaustive) && self.since_restart > unit * luby(self.restarts_in_turn);
        if is_due {
            self.restarts_in_turn += 1;
            self.since_restart = 0;
        }
        is_due
    }

    /// Whether a database of this many nogoods, with this many facts in all, is due to be reduced. Each reduction
    /// raises the limit for the next.
    pub fn reduces(&mut self, nogoods: usize, facts: usize) -> bool {
        let room = self.tuning.first_database + self.tuning.database_growth * self.reductions;
        let is_due = nogoods > room.min(MOST_NOGOODS) || facts > MOST_LEARNED_FACTS;
        self.reductions += usize::from(is_due);
        is_due
    }
}
