//! Where workers leave their solutions: each once, and no more than are wanted.

use crate::model::VarId;
use crate::search::analyse::Problem;
use crate::search::searchers::Best;
use rustc_hash::FxHashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

/// Bounds the memory used to detect duplicate solutions, whatever the tuning.
const MOST_REMEMBERED_VALUES: usize = 4_000_000;
/// The search pauses once this many values wait to be collected, so that they are still in the cache when they are.
const MOST_WAITING_VALUES: usize = 1 << 17;
/// A frontier counts the waiting solutions as done, so all of them must be delivered even after a stop. This keeps them
/// few.
const MOST_WAITING_FOR_A_FRONTIER: usize = 200;

/// Solutions in order, side by side in one buffer.
#[derive(Default)]
pub struct Batch {
    values: Vec<i64>,
    costs: Vec<Option<i128>>,
}

impl Batch {
    pub fn len(&self) -> usize {
        self.costs.len()
    }

    pub fn push(&mut self, assignment: &[i64], cost: Option<i128>) {
        self.values.extend_from_slice(assignment);
        self.costs.push(cost);
    }

    pub fn assignment(&self, place: usize) -> &[i64] {
        let width = self.values.len() / self.len();
        &self.values[place * width..][..width]
    }

    pub fn costs(&self, place: usize) -> &[i128] {
        self.costs[place].as_slice()
    }

    pub fn clear(&mut self) {
        self.values.clear();
        self.costs.clear();
    }
}

pub struct SolutionSink {
    state: Mutex<State>,
    visible: Vec<VarId>,
    wanted: Option<u64>,
    most_waiting: usize,
    wants_pause: AtomicBool,
}

#[derive(Default)]
struct State {
    waiting: Batch,
    accepted: u64,
    incumbent: Option<Arc<Best>>,
    /// The visible values of each solution accepted while several searchers list at once, to detect duplicates.
    seen: FxHashSet<Vec<i64>>,
    remembers: bool,
    has_failed_check: bool,
}

impl SolutionSink {
    pub fn new(problem: &Problem, wanted: Option<u64>, remembers: bool, keeps_frontier: bool) -> Self {
        let room = MOST_WAITING_VALUES / (problem.domains.len() + 1);
        SolutionSink {
            state: Mutex::new(State { remembers, ..State::default() }),
            visible: problem.visible().to_vec(),
            wanted,
            most_waiting: if keeps_frontier { room.min(MOST_WAITING_FOR_A_FRONTIER) } else { room },
            wants_pause: AtomicBool::new(false),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no thread panics")
    }

    /// Accepts the solutions that are not duplicates, until as many as are wanted have been accepted.
    pub fn offer(&self, batch: &Batch) {
        let mut state = self.state();
        for assignment in (0..batch.len()).map(|place| batch.assignment(place)) {
            if self.wanted != Some(state.accepted) && state.is_new(assignment, &self.visible) {
                state.waiting.push(assignment, None);
                state.accepted += 1;
            }
        }
        if self.wanted == Some(state.accepted) || state.waiting.len() > self.most_waiting {
            self.ask_for_pause();
        }
    }

    /// Takes a solution if it beats the incumbent.
    pub fn offer_better(&self, assignment: &[i64], cost: i128) {
        let mut state = self.state();
        if state.incumbent.as_ref().is_none_or(|best| cost < best.cost) {
            state.incumbent = Some(Arc::new(Best { cost, assignment: assignment.to_vec() }));
            state.waiting.push(assignment, Some(cost));
            state.accepted += 1;
            if state.waiting.len() > self.most_waiting {
                self.ask_for_pause();
            }
        }
    }

    pub fn incumbent(&self) -> Option<Arc<Best>> {
        self.state().incumbent.clone()
    }

    pub fn best_cost(&self) -> Option<i128> {
        self.incumbent().map(|best| best.cost)
    }

    pub fn fail_final_check(&self) {
        self.state().has_failed_check = true;
        self.ask_for_pause();
    }

    pub fn has_failed_check(&self) -> bool {
        self.state().has_failed_check
    }

    /// Asks every worker to return after its present slice, so that the portfolio can act on what has happened.
    pub fn ask_for_pause(&self) {
        self.wants_pause.store(true, Ordering::Relaxed);
    }

    pub fn wants_pause(&self) -> bool {
        self.wants_pause.load(Ordering::Relaxed)
    }

    /// Replaces a batch with the solutions that wait.
    pub fn collect(&self, into: &mut Batch) {
        into.clear();
        std::mem::swap(into, &mut self.state().waiting);
        self.wants_pause.store(false, Ordering::Relaxed);
    }

    pub fn accepted(&self) -> u64 {
        self.state().accepted
    }

    pub fn has_enough(&self) -> bool {
        self.wanted == Some(self.accepted())
    }

    /// Whether the sink records solutions to detect duplicates. Only then may more than one pool list.
    pub fn remembers(&self) -> bool {
        self.state().remembers
    }

    pub fn is_crowded(&self, most_remembered: usize) -> bool {
        let state = self.state();
        let seen = state.seen.len();
        state.remembers && (seen > most_remembered || seen * self.visible.len() > MOST_REMEMBERED_VALUES)
    }

    /// Stops recording solutions, so only one pool may list from now on. Unless that pool found all of them itself,
    /// those already recorded are kept, since it will find them again.
    pub fn stop_remembering(&self, is_sole_finder: bool) {
        let mut state = self.state();
        state.remembers = false;
        if is_sole_finder {
            state.seen = FxHashSet::default();
        }
    }
}

impl State {
    fn is_new(&mut self, assignment: &[i64], visible: &[VarId]) -> bool {
        if !self.remembers && self.seen.is_empty() {
            return true;
        }
        let key = visible.iter().map(|variable| assignment[*variable]).collect();
        if self.remembers { self.seen.insert(key) } else { !self.seen.contains(&key) }
    }
}
