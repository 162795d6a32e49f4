//! A search that is run in steps, and its result.

use super::{Error, Number, Puzzle, Solution, Status};
use crate::query::{self, Mode, STEP};
use std::fmt;

/// A search that does some work whenever it is stepped, for a program with an event loop of its own.
///
/// ```
/// use puzzle_solve::{Event, Goal, Options, Puzzle, Status};
///
/// let puzzle = Puzzle::parse("variables.x = '1..9'\ngoal.maximize = 'x / 2'", &[])?;
/// let mut search = puzzle.search(Goal::AsWritten, &Options::default());
/// loop {
///     match search.step(100_000)? {
///         Event::Solution(better) => println!("{better}"),
///         Event::Done => break,
///         _ => {}
///     }
/// }
/// assert_eq!(search.answer().status, Status::Optimal);
/// assert_eq!(search.answer().objective.unwrap().to_string(), "4.5");
/// # Ok::<(), puzzle_solve::Error>(())
/// ```
pub struct Search {
    pub(super) puzzle: Puzzle,
    pub(super) mode: Mode,
    pub(super) search: query::Search,
}

/// What a step of a [`Search`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// A solution. When optimising, each is better than the last.
    Solution(Solution),
    /// Some work was done.
    Progress,
    /// The question is settled, or a limit is reached.
    Done,
}

/// The result of a search, or its state so far.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// What is proved.
    pub status: Status,
    /// The solutions found or counted, in decimal digits. When optimising, the improvements.
    pub count: String,
    /// From [`Puzzle::run`], the solutions found; when optimising, only the best. A [`Search`] keeps none.
    pub solutions: Vec<Solution>,
    /// When optimising, the best value found, in the first rank.
    pub objective: Option<Number>,
    /// When optimising, a value that no solution beats in the first rank.
    pub bound: Option<Number>,
}

impl Search {
    /// Returns the next event. If none is waiting, it first searches for about `work` units. Work is counted rather
    /// than timed, but a unit takes roughly ten nanoseconds.
    pub fn step(&mut self, work: u64) -> Result<Event, Error> {
        Ok(match self.search.step(work.clamp(1, u32::MAX.into()))? {
            query::Event::Solution { assignment, costs } => {
                Event::Solution(Solution::new(&self.puzzle, assignment, costs))
            }
            query::Event::Progress => Event::Progress,
            query::Event::Done => Event::Done,
        })
    }

    /// How things stand after the steps so far.
    pub fn answer(&self) -> Answer {
        let report = self.search.report();
        let objective = self.puzzle.model().as_written(&report.costs).first().copied().map(Number);
        let bound = self.puzzle.model().as_written(report.bound.as_slice()).pop().map(Number);
        Answer {
            status: self.mode.status(&report.count, report.is_exhaustive).into(),
            count: report.count.to_string(),
            solutions: Vec::new(),
            objective,
            bound: if report.rank == 0 { bound } else { objective },
        }
    }

    pub(super) fn next_solution(&mut self) -> Result<Option<Solution>, Error> {
        loop {
            match self.step(STEP)? {
                Event::Solution(solution) => return Ok(Some(solution)),
                Event::Progress => {}
                Event::Done => return Ok(None),
            }
        }
    }

    pub(super) fn finish(mut self) -> Result<Answer, Error> {
        let mut solutions = Vec::new();
        while let Some(solution) = self.next_solution()? {
            if self.mode == Mode::Best {
                solutions.clear();
            }
            solutions.push(solution);
        }
        Ok(Answer { solutions, ..self.answer() })
    }
}

impl fmt::Debug for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Search").field(&self.answer()).finish()
    }
}
