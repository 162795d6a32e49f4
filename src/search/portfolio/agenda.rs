//! The tasks of one complete search. Workers use them in one of two ways. To enumerate, each `take`s tasks for itself,
//! so that every solution is met once. To optimise, several `visit` the same tasks, and whichever first proves that a
//! task holds no better solution closes it.

use super::Task;
use std::sync::{Arc, Mutex, MutexGuard};

pub struct Agenda(Mutex<State>);

#[derive(Default)]
struct State {
    /// A stack: the last task is taken next.
    waiting: Vec<Arc<Task>>,
    taken: usize,
    /// A worker has found no task to take, so the others should hand back their unexplored branches.
    is_hungry: bool,
}

impl Agenda {
    pub fn new(tasks: Vec<Task>) -> Arc<Agenda> {
        let agenda = Agenda(Mutex::default());
        agenda.replace(tasks);
        Arc::new(agenda)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().expect("no thread panics")
    }

    /// Replaces all the tasks, including those that workers have taken.
    pub fn replace(&self, tasks: Vec<Task>) {
        *self.state() = State { waiting: tasks.into_iter().map(Arc::new).collect(), ..State::default() };
    }

    pub fn waiting(&self) -> Vec<Arc<Task>> {
        self.state().waiting.clone()
    }

    pub fn is_finished(&self) -> bool {
        let state = self.state();
        state.waiting.is_empty() && state.taken == 0
    }

    /// A task for this worker alone, which it must `give_back`.
    pub fn take(&self) -> Option<Arc<Task>> {
        let mut state = self.state();
        let task = state.waiting.pop();
        state.taken += usize::from(task.is_some());
        state.is_hungry |= task.is_none();
        task
    }

    pub fn is_hungry(&self) -> bool {
        self.state().is_hungry
    }

    /// Ends a `take`. `left` is the unexplored part of the task, and is empty if the task is finished.
    pub fn give_back(&self, left: Vec<Task>) {
        let mut state = self.state();
        state.taken -= 1;
        state.is_hungry &= left.is_empty();
        state.waiting.extend(left.into_iter().map(Arc::new));
    }

    /// The task at `turn`, modulo their number. It stays on the agenda, so other workers may visit it too.
    pub fn visit(&self, turn: usize) -> Option<Arc<Task>> {
        let state = self.state();
        state.waiting.get(turn.checked_rem(state.waiting.len())?).cloned()
    }

    pub fn is_open(&self, visited: &Arc<Task>) -> bool {
        self.state().waiting.iter().any(|task| Arc::ptr_eq(task, visited))
    }

    pub fn close(&self, visited: &Arc<Task>) {
        self.state().waiting.retain(|task| !Arc::ptr_eq(task, visited));
    }
}
