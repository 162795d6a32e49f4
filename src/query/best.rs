//! Lexicographic optimisation. The objectives, or *ranks*, are optimised one after another, each with the earlier ones
//! held at their best.
//!
//! A proof may take far longer than a person waits. So whenever a rank has stopped improving, the next has a turn with
//! the earlier ones held at their present costs. If those turn out to be optimal, none of that work is lost.

use super::{Event, Frontier, Mode, Report, Settings, Task, guess};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::model::{FinalCheck, Model};
use crate::search::analyse::Problem;
use crate::search::portfolio::{Accounts, Portfolio, failed_final_check};
use num_bigint::BigUint;
use std::collections::VecDeque;
use std::sync::Arc;

pub struct Ranks {
    model: Arc<Model>,
    settings: Settings,
    check: FinalCheck,
    /// If only a part of the search space is searched, its tasks.
    part: Option<Vec<Task>>,
    /// A search for each of some consecutive ranks. The first is not yet proved, unless the whole search is over.
    stages: Vec<Stage>,
    /// The stage whose turn it is, the work left in that turn, and the first rank that the turn has improved.
    turn: usize,
    patience: Budget,
    improved_rank: Option<usize>,
    best: Option<Found>,
    improvements: BigUint,
    /// The solutions that the caller has not received. `given` is the last that it has, which the event borrows.
    outbox: VecDeque<Found>,
    given: Found,
    retired: Accounts,
    is_over: bool,
}

#[derive(Clone, Default)]
struct Found {
    assignment: Vec<i64>,
    costs: Vec<i128>,
}

struct Stage {
    rank: usize,
    portfolio: Portfolio,
    is_proved: bool,
}

impl Ranks {
    /// `problem` must be made from the whole model.
    pub fn new(problem: Problem, settings: &Settings) -> Ranks {
        let model = problem.model.clone();
        let resume = settings.resume.clone().unwrap_or_default();
        let mut ranks = Ranks {
            check: FinalCheck::new(&model),
            model,
            settings: settings.clone(),
            part: resume.part,
            stages: Vec::new(),
            turn: 0,
            patience: Budget::new(settings.tuning.work_on_a_rank),
            improved_rank: None,
            best: None,
            improvements: resume.found,
            outbox: VecDeque::new(),
            given: Found::default(),
            retired: Accounts::default(),
            is_over: false,
        };
        if let Some(best) = resume.best {
            // The checkpoint's best solution is reported again, but must not count as a new improvement.
            ranks.improvements = ranks.improvements.max(1u8.into()) - 1u8;
            ranks.take(best).expect("a frontier holds a solution");
        }
        if let Some(guess) = guess::first_solution(&ranks.model, settings) {
            ranks.take(guess).expect("it has passed the final check");
        }
        let problem = if resume.rank == 0 { problem } else { ranks.problem_of(resume.rank) };
        ranks.begin(resume.rank, problem, settings.resume.clone());
        ranks
    }

    fn problem_of(&self, rank: usize) -> Problem {
        let best = self.best.as_ref().expect("a later rank begins only after a solution");
        self.settings.problem(Arc::new(self.model.held_to(&best.costs[..rank])))
    }

    fn begin(&mut self, rank: usize, problem: Problem, resume: Option<Frontier>) {
        let portfolio = Portfolio::new(problem, Mode::Best, Settings { resume, ..self.settings.clone() }, 1u8.into());
        if let Some(best) = &self.best {
            portfolio.offer(&best.assignment, best.costs[rank]);
        }
        self.stages.push(Stage { rank, portfolio, is_proved: false });
    }

    /// Begins the rank after the last stage, and says whether there is one to begin.
    fn begin_next(&mut self) -> bool {
        let rank = self.stages[self.stages.len() - 1].rank + 1;
        let can_begin = rank < self.model.objectives.len() && self.best.is_some();
        if can_begin {
            self.begin(rank, self.problem_of(rank), self.part.clone().map(Frontier::of_part));
        }
        can_begin
    }

    /// Keeps a solution if it is the best so far.
    fn take(&mut self, assignment: Vec<i64>) -> Result<()> {
        if !self.check.accepts(&assignment) {
            return Err(failed_final_check());
        }
        let found = Found { assignment, costs: self.check.costs().collect() };
        let rank = match &self.best {
            Some(best) if best.costs <= found.costs => return Ok(()),
            Some(best) => best.costs.iter().zip(&found.costs).take_while(|(old, new)| old == new).count(),
            None => 0,
        };
        self.improved_rank = Some(self.improved_rank.map_or(rank, |earlier| earlier.min(rank)));
        self.improvements += 1u8;
        self.outbox.push_back(found.clone());
        self.best = Some(found);
        Ok(())
    }

    /// Searches until about `budget` is spent, unless a solution is waiting.
    pub fn advance(&mut self, budget: &mut Budget) -> Result<()> {
        while self.outbox.is_empty() && !self.is_over && !budget.is_spent() {
            let granted = Budget::new(budget.left().min(self.patience.left()));
            let mut left = granted;
            self.stages[self.turn].portfolio.advance(&mut left)?;
            budget.spend(left.spent_since(granted));
            self.patience.spend(left.spent_since(granted));
            if self.collect()? {
                let stage = &mut self.stages[self.turn];
                stage.is_proved = stage.portfolio.report().is_exhaustive;
                self.is_over = !stage.is_proved;
            }
            if !self.is_over && (self.stages[self.turn].is_proved || self.patience.is_spent()) {
                self.pass_turn();
            }
        }
        Ok(())
    }

    /// Takes the solutions of the stage whose turn it is, and says whether that stage is done.
    fn collect(&mut self) -> Result<bool> {
        loop {
            let assignment = match self.stages[self.turn].portfolio.next_event() {
                Event::Solution { assignment, .. } => assignment.to_vec(),
                event => return Ok(matches!(event, Event::Done)),
            };
            self.take(assignment)?;
        }
    }

    fn pass_turn(&mut self) {
        self.patience = Budget::new(self.settings.tuning.work_on_a_rank);
        match self.improved_rank.take() {
            Some(rank) => self.return_to(rank),
            None => self.turn += 1,
        }
        while self.stages[0].is_proved {
            if self.stages.len() == 1 && !self.begin_next() {
                self.is_over = true;
                return;
            }
            self.retired.add(self.stages.remove(0).portfolio.report().accounts);
            self.turn = self.turn.saturating_sub(1);
        }
        while self.stages.get(self.turn).is_some_and(|stage| stage.is_proved) {
            self.turn += 1;
        }
        if self.turn == self.stages.len() && !self.begin_next() {
            self.turn = 0;
        }
    }

    /// Goes back to the stage of a rank that has improved, and drops the later stages, which held that rank to its old
    /// cost.
    fn return_to(&mut self, rank: usize) {
        self.turn = rank.saturating_sub(self.stages[0].rank).min(self.turn);
        for stage in self.stages.split_off(self.turn + 1) {
            self.retired.add(stage.portfolio.report().accounts);
        }
        let Stage { rank, portfolio, .. } = &self.stages[self.turn];
        if let Some(best) = &self.best {
            portfolio.offer(&best.assignment, best.costs[*rank]);
        }
    }

    pub fn next_event(&mut self) -> Event<'_> {
        let Some(found) = self.outbox.pop_front() else {
            return if self.is_over { Event::Done } else { Event::Progress };
        };
        self.given = found;
        Event::Solution { assignment: &self.given.assignment, costs: &self.given.costs }
    }

    pub fn report(&self) -> Report {
        let lead = &self.stages[0];
        let mut report = lead.portfolio.report();
        let later = self.stages[1..].iter().flat_map(|stage| stage.portfolio.report().accounts);
        report.accounts.add(later.chain(self.retired.clone()));
        Report {
            count: &self.improvements - self.outbox.len(),
            is_exhaustive: lead.is_proved && self.outbox.is_empty(),
            costs: self.best.as_ref().map(|best| best.costs.clone()).unwrap_or_default(),
            rank: lead.rank,
            ..report
        }
    }

    pub fn frontier(&self) -> Option<Frontier> {
        let lead = &self.stages[0];
        Some(Frontier {
            open: lead.portfolio.frontier().filter(|_| self.outbox.is_empty())?.open,
            found: self.improvements.clone(),
            best: self.best.as_ref().map(|best| best.assignment.clone()),
            rank: lead.rank,
            part: self.part.clone().filter(|_| self.model.objectives.len() > 1),
        })
    }
}
