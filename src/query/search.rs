//! Listing, counting and optimising, as a value that can be stepped. The loop, the clock and the signals belong to the
//! caller.

use super::best::Ranks;
use super::count::Counter;
use super::{Event, Frontier, Mode, Report, Settings};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::model::Model;
use crate::search::portfolio::Portfolio;
use std::sync::Arc;

/// The work of one step, for a caller that blocks: short enough for a progress bar, and long enough to repay starting
/// the threads.
pub const STEP: u64 = 5_000_000;

pub struct Search(Question);

enum Question {
    /// There is nothing to search, and only these solutions to give. `given` counts those already given.
    Finished {
        solutions: Vec<Vec<i64>>,
        given: usize,
        report: Report,
    },
    List(Box<Portfolio>),
    Count(Box<Counter>),
    Best(Box<Ranks>),
}

impl Search {
    pub fn new(model: &Arc<Model>, mode: Mode, settings: &Settings) -> Search {
        let follows_guess = !model.guess.is_empty() && matches!(mode, Mode::First(_)) && !settings.plain;
        let problem = settings.problem(if follows_guess { Arc::new(model.led_by_guess()) } else { model.clone() });
        if problem.is_contradictory {
            let report = Report { is_exhaustive: true, methods: vec!["analysis"], ..Report::default() };
            return Search::finished(Vec::new(), report);
        }
        Search(match mode {
            Mode::Best => Question::Best(Box::new(Ranks::new(problem, settings))),
            Mode::Count if !settings.plain => Question::Count(Box::new(Counter::new(problem, settings))),
            _ => Question::List(Box::new(Portfolio::new(problem, mode, settings.clone(), 1u8.into()))),
        })
    }

    pub(super) fn finished(solutions: Vec<Vec<i64>>, report: Report) -> Search {
        Search(Question::Finished { solutions, given: 0, report })
    }

    /// Returns the next event. If none is waiting, it first searches for about `work`.
    pub fn step(&mut self, work: u64) -> Result<Event<'_>> {
        self.advance(work)?;
        Ok(self.next_event())
    }

    /// The first half of a step, which takes the time. A caller may do it on another thread.
    pub fn advance(&mut self, work: u64) -> Result<()> {
        let budget = &mut Budget::new(work);
        match &mut self.0 {
            Question::Finished { .. } => Ok(()),
            Question::List(portfolio) => portfolio.advance(budget),
            Question::Count(counter) => counter.advance(budget),
            Question::Best(ranks) => ranks.advance(budget),
        }
    }

    /// The second half of a step.
    pub fn next_event(&mut self) -> Event<'_> {
        match &mut self.0 {
            Question::Finished { solutions, given, .. } => {
                let next = solutions.get(*given).inspect(|_| *given += 1);
                next.map_or(Event::Done, |assignment| Event::Solution { assignment, costs: &[] })
            }
            Question::List(portfolio) => portfolio.next_event(),
            Question::Count(counter) => counter.portfolio.next_event(),
            Question::Best(ranks) => ranks.next_event(),
        }
    }

    pub fn report(&self) -> Report {
        match &self.0 {
            Question::Finished { report, .. } => report.clone(),
            Question::List(portfolio) => portfolio.report(),
            Question::Count(counter) => counter.report(),
            Question::Best(ranks) => ranks.report(),
        }
    }

    /// What a later run must still do, if that can be said at present. It needs `Settings::keeps_frontier`.
    pub fn frontier(&self) -> Option<Frontier> {
        match &self.0 {
            Question::Finished { .. } => Some(Frontier::default()),
            Question::List(portfolio) => portfolio.frontier(),
            Question::Count(counter) => counter.frontier(),
            Question::Best(ranks) => ranks.frontier(),
        }
    }
}

/// Steps a search to its end, and adds what it finds to `solutions`.
pub fn run(model: &Arc<Model>, mode: Mode, settings: &Settings, solutions: &mut Vec<Vec<i64>>) -> Result<Report> {
    let mut search = Search::new(model, mode, settings);
    loop {
        match search.step(STEP)? {
            Event::Solution { assignment, .. } => solutions.push(assignment.to_vec()),
            Event::Progress => {}
            Event::Done => return Ok(search.report()),
        }
    }
}
