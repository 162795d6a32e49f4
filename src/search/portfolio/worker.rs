//! One searcher at work: it takes a task, searches a slice at a time, and checks what it finds.

use super::Task;
use super::agenda::Agenda;
use super::context::{Context, Role};
use super::merit::Merit;
use super::sink::{Batch, SolutionSink};
use super::table::{MEMBERS, Member, Tasks};
use crate::base::budget::{Budget, Step};
use crate::model::FinalCheck;
use crate::search::searchers::{FULL_SHARE, GaveUp, Searched, Searcher};
use num_bigint::BigUint;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How many solutions a worker gathers before it takes the sink's lock, where all are wanted.
const BATCH: usize = 256;
/// A worker without a task waits this long for another thread to hand some back, and counts it as this much work.
const NAP: Duration = Duration::from_micros(50);
const WORK_OF_A_NAP: usize = 10_000;
/// Members and their copies start this many tasks apart on a shared agenda, so that they search different tasks.
const STAGGER: usize = 7;

/// What the workers of a pool have in common.
pub struct Brief {
    /// The member's index in `MEMBERS`. `copy` tells apart the pools of a member that runs on several spare threads.
    pub row: usize,
    pub copy: usize,
    pub role: Role,
    pub share: u64,
    /// A share that comes on top of that, whatever the searcher asks for.
    pub bonus: u64,
    pub agenda: Arc<Agenda>,
}

impl Brief {
    pub fn member(&self) -> &'static Member {
        &MEMBERS[self.row]
    }
}

#[derive(Default)]
pub struct Worker {
    /// Made on the worker's first turn, so that a short run pays only for the searchers that it uses.
    pub searcher: Option<Box<dyn Searcher>>,
    pub found: BigUint,
    pub improvements: u64,
    pub work: u64,
    pub merit: Merit,
    /// How long its searcher took to make. `None` before its first turn.
    pub setup: Option<Duration>,
    pub searching: Duration,
    pub has_withdrawn: bool,
    pub has_finished_agenda: bool,
    /// The task that this worker has taken from the agenda for itself.
    pub taken: Option<Arc<Task>>,
    /// The shared task that this worker is visiting. `patience` is the work left for this visit, and `visits` the
    /// number of visits so far.
    visited: Option<Arc<Task>>,
    patience: Budget,
    visits: usize,
    /// The quota of a turn that has not begun, and the work left in one that has.
    quota: Option<u64>,
    credit: Budget,
    /// The incumbent's cost when it was last passed to the searcher.
    told: Option<i128>,
    check: Option<FinalCheck>,
    assignment: Vec<i64>,
    batch: Batch,
}

impl Worker {
    /// The unexplored part of the task that the worker has taken. `None` if its searcher cannot describe that.
    pub fn open(&self) -> Option<Vec<Task>> {
        let Some((task, searcher)) = self.taken.as_ref().zip(self.searcher.as_ref()) else { return Some(Vec::new()) };
        let cubes = searcher.open()?;
        let share = task.share / cubes.len() as f64;
        Some(cubes.into_iter().map(|cube| Task { cube, weight: task.weight.clone(), share }).collect())
    }

    fn searcher(&mut self) -> &mut dyn Searcher {
        self.searcher.as_deref_mut().expect("it was made on the first turn")
    }

    fn next(&mut self, budget: &mut Budget) -> Searched {
        self.searcher.as_mut().ok_or(GaveUp)?.next(budget, &mut self.assignment)
    }
}

/// A worker, with all that it needs to take a turn.
pub struct Turn<'t> {
    pub worker: &'t mut Worker,
    pub brief: &'t Brief,
    pub context: &'t Context,
    pub sink: &'t SolutionSink,
}

impl Turn<'_> {
    pub fn grant(&mut self, quota: u64) {
        self.worker.quota = Some(quota);
    }

    pub fn is_over(&self) -> bool {
        self.worker.has_withdrawn || self.worker.quota.is_none() && self.worker.credit.is_spent()
    }

    /// Does one slice of the turn, and says how much work that was.
    pub fn advance(&mut self) -> usize {
        if let Some(quota) = self.worker.quota.take() {
            self.begin(quota);
            return 0;
        }
        let before = self.worker.credit;
        let mut credit = before;
        let stopwatch = self.stopwatch();
        let step = credit.slice(|slice| match self.brief.member().tasks {
            Tasks::Shared => self.work_on_shared_task(slice),
            _ => self.work_on_own_task(slice),
        });
        self.worker.searching += stopwatch();
        self.worker.has_withdrawn = step.is_err();
        self.worker.credit = credit;
        if self.brief.agenda.is_finished() {
            self.worker.credit.renew(0);
            if matches!(step, Ok(Step::Exhausted)) {
                self.worker.has_finished_agenda = true;
                self.sink.ask_for_pause();
            }
        }
        let work = credit.spent_since(before);
        self.worker.work += work as u64;
        self.worker.merit.work += work as f64;
        work
    }

    /// Tells the time from now on, or zero if the clock may not be read.
    fn stopwatch(&self) -> impl Fn() -> Duration + use<> {
        let start = self.context.settings.times_members.then(Instant::now);
        move || start.map_or(Duration::ZERO, |start| start.elapsed())
    }

    fn begin(&mut self, quota: u64) {
        let stopwatch = self.stopwatch();
        let worker = &mut *self.worker;
        if worker.searcher.is_none() {
            worker.searcher = (self.brief.member().make)(self.context, self.brief.copy);
            worker.setup = Some(stopwatch());
            worker.assignment = vec![0; self.context.problem.domains.len()];
            if self.context.settings.stop.is_due() {
                worker.searcher = None;
                return;
            }
        }
        match worker.searcher.as_ref().map(|searcher| searcher.share()) {
            None | Some(0) => worker.has_withdrawn = true,
            Some(share) => {
                let shares = share * self.brief.share + FULL_SHARE * self.brief.bonus;
                worker.credit.renew(quota * shares / FULL_SHARE.pow(2));
            }
        }
    }

    fn work_on_own_task(&mut self, budget: &mut Budget) -> Searched {
        let agenda = &self.brief.agenda;
        if self.worker.taken.is_none() {
            let Some(task) = agenda.take() else {
                if !agenda.is_finished() {
                    std::thread::sleep(NAP);
                    budget.spend(WORK_OF_A_NAP);
                }
                return Ok(Step::Paused);
            };
            self.worker.searcher().start(&task.cube);
            self.worker.taken = Some(task);
            budget.spend(self.worker.assignment.len());
        }
        let step = self.search(budget)?;
        let left = match step {
            Step::Exhausted => Some(Vec::new()),
            _ if agenda.is_hungry() => self.worker.open().filter(|open| open.len() > 1),
            _ => None,
        };
        if let Some(left) = left {
            self.worker.taken = None;
            agenda.give_back(left);
        }
        Ok(step)
    }

    /// Searches a task of the shared agenda, and moves to the next after `Tuning::work_on_a_task`. Otherwise one task
    /// without good solutions could keep the worker from those in the others.
    fn work_on_shared_task(&mut self, budget: &mut Budget) -> Searched {
        let agenda = &self.brief.agenda;
        let worker = &mut *self.worker;
        if worker.patience.is_spent() || !worker.visited.as_ref().is_some_and(|task| agenda.is_open(task)) {
            let first_visit = STAGGER * (self.brief.copy + self.brief.row);
            let Some(task) = agenda.visit(first_visit + worker.visits) else { return Ok(Step::Paused) };
            if !worker.visited.as_ref().is_some_and(|visited| Arc::ptr_eq(visited, &task)) {
                worker.searcher().start(&task.cube);
            }
            worker.visited = Some(task);
            worker.visits += 1;
            worker.patience = Budget::new(self.context.settings.tuning.work_on_a_task);
        }
        let before = *budget;
        let step = self.search(budget)?;
        self.worker.patience.spend(budget.spent_since(before));
        if let (Step::Exhausted, Some(task)) = (step, &self.worker.visited) {
            agenda.close(task);
        }
        Ok(step)
    }

    fn search(&mut self, budget: &mut Budget) -> Searched {
        match self.brief.role {
            Role::Lists => self.list(budget),
            Role::Counts => self.count(budget),
            Role::Improves | Role::Bounds => self.improve(budget),
            Role::Refutes => match self.worker.next(budget)? {
                Step::Solution => Err(GaveUp),
                step => Ok(step),
            },
        }
    }

    fn count(&mut self, budget: &mut Budget) -> Searched {
        let Worker { searcher: Some(searcher), taken: Some(task), found, assignment, .. } = &mut *self.worker else {
            unreachable!("a worker that counts has a searcher and a task")
        };
        let mut more = BigUint::ZERO;
        let step = searcher.count(budget, assignment, &mut more);
        *found += more * &task.weight;
        step
    }

    fn list(&mut self, budget: &mut Budget) -> Searched {
        let most = if self.context.mode.wanted().is_some() { 1 } else { BATCH };
        let work_of_a_check = self.context.problem.model.terms.count() / 2 + self.worker.assignment.len();
        self.worker.batch.clear();
        let step = loop {
            let step = self.worker.next(budget);
            if !matches!(step, Ok(Step::Solution)) || self.final_check().is_none() {
                break step;
            }
            budget.spend(work_of_a_check);
            self.worker.batch.push(&self.worker.assignment, None);
            if self.worker.batch.len() == most || budget.is_spent() {
                break step;
            }
        };
        self.worker.found += self.worker.batch.len();
        self.sink.offer(&self.worker.batch);
        step
    }

    fn improve(&mut self, budget: &mut Budget) -> Searched {
        if let Some(best) = self.sink.incumbent().filter(|best| self.worker.told != Some(best.cost)) {
            self.worker.told = Some(best.cost);
            self.worker.searcher().improve_on(&best);
        }
        let step = self.worker.next(budget)?;
        if step == Step::Solution
            && let Some(cost) = self.final_check().and_then(FinalCheck::cost)
        {
            self.worker.improvements += u64::from(self.worker.told.is_none_or(|best| cost < best));
            self.worker.merit.gain += self.worker.told.map_or(1, |best| (best - cost).max(0)) as f64;
            self.sink.offer_better(&self.worker.assignment, cost);
            budget.spend(self.context.problem.model.terms.count());
        }
        Ok(step)
    }

    /// Checks the worker's assignment against the model. If it is not a solution, reports that bug to the sink, which
    /// ends the search, and returns `None`.
    fn final_check(&mut self) -> Option<&FinalCheck> {
        let check = self.worker.check.get_or_insert_with(|| FinalCheck::new(&self.context.problem.model));
        if !check.accepts(&self.worker.assignment) {
            self.sink.fail_final_check();
            return None;
        }
        Some(check)
    }
}
