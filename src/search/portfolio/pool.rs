//! The workers of one member, which together carry out one complete search.

use super::agenda::Agenda;
use super::context::Context;
use super::merit::Merit;
use super::sink::SolutionSink;
use super::table::MEMBERS;
use super::worker::{Brief, Turn, Worker};
use super::{Account, Task};
use crate::base::budget::Statistics;
use crate::search::searchers::Searcher;
use num_bigint::BigUint;
use std::sync::Arc;

pub struct WorkerPool {
    pub brief: Brief,
    /// The pool gets no turns until the portfolio has done this much work.
    pub starts_at: u64,
    /// It gets no turns for now: it is an engine that must wait to be set up, or a favourite that has been switched off.
    pub is_resting: bool,
    workers: Vec<Worker>,
}

impl WorkerPool {
    pub fn new(context: &Context, row: usize, copy: usize, agenda: Arc<Agenda>) -> Self {
        let member = &MEMBERS[row];
        let brief = Brief { row, copy, role: (member.role)(context), share: (member.share)(context), bonus: 0, agenda };
        WorkerPool { brief, starts_at: (member.wait)(context), is_resting: false, workers: vec![Worker::default()] }
    }

    pub fn size(&self) -> usize {
        self.workers.len()
    }

    pub fn grow_to(&mut self, size: usize) {
        self.workers.resize_with(size.max(self.size()), Worker::default);
    }

    pub fn turns<'p>(&'p mut self, context: &'p Context, sink: &'p SolutionSink) -> impl Iterator<Item = Turn<'p>> {
        let brief = &self.brief;
        self.workers.iter_mut().map(move |worker| Turn { worker, brief, context, sink })
    }

    pub fn is_set_up(&self) -> bool {
        self.workers[0].setup.is_some()
    }

    pub fn merit(&mut self) -> &mut Merit {
        &mut self.workers[0].merit
    }

    pub fn work(&self) -> u64 {
        self.workers.iter().map(|worker| worker.work).sum()
    }

    pub fn found(&self) -> BigUint {
        self.workers.iter().map(|worker| &worker.found).sum()
    }

    pub fn has_withdrawn(&self) -> bool {
        self.workers.iter().any(|worker| worker.has_withdrawn)
    }

    /// Whether one of this pool's own workers finished the agenda, which other pools may share.
    pub fn is_finisher(&self) -> bool {
        self.workers.iter().any(|worker| worker.has_finished_agenda)
    }

    fn searchers(&self) -> impl Iterator<Item = &dyn Searcher> {
        self.workers.iter().filter_map(|worker| worker.searcher.as_deref())
    }

    pub fn name(&self) -> &'static str {
        self.searchers().next().map_or("analysis", |searcher| searcher.name())
    }

    pub fn walks(&self) -> bool {
        self.searchers().any(Searcher::walks)
    }

    pub fn bound(&self) -> Option<i128> {
        self.searchers().filter_map(Searcher::bound).max()
    }

    pub fn statistics(&self) -> Statistics {
        self.searchers().map(Searcher::statistics).sum()
    }

    /// One for each worker that has had a turn.
    pub fn accounts(&self) -> impl Iterator<Item = Account> {
        self.workers.iter().filter_map(|worker| {
            Some(Account {
                member: self.brief.member().name,
                work: worker.work,
                setup: worker.setup?,
                searching: worker.searching,
                found: &worker.found + worker.improvements,
                statistics: worker.searcher.as_ref().map(|searcher| searcher.statistics()).unwrap_or_default(),
            })
        })
    }

    pub fn open_share(&self) -> f64 {
        let taken = self.workers.iter().filter_map(|worker| worker.taken.as_ref());
        self.brief.agenda.waiting().iter().chain(taken).map(|task| task.share).sum()
    }

    /// The tasks whose solutions are not yet counted in `found`. `None` if a searcher cannot describe its open work.
    pub fn open(&self) -> Option<Vec<Task>> {
        let mut open: Vec<Task> = self.brief.agenda.waiting().iter().map(|task| Task::clone(task)).collect();
        for worker in &self.workers {
            open.extend(worker.open()?);
        }
        Some(open)
    }

    /// Replaces the open tasks. The new ones must cover the same solutions as `open` does.
    pub fn replace(&mut self, tasks: Vec<Task>) {
        for worker in &mut self.workers {
            worker.taken = None;
        }
        self.brief.agenda.replace(tasks);
    }
}
