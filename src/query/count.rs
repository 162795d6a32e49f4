//! Counts the independent parts of a problem one by one, and multiplies. Frontiers concern the largest part alone: the
//! lesser ones are counted afresh by every run.

use super::{Accounts, Event, Frontier, Mode, Report, Settings};
use crate::base::budget::Budget;
use crate::base::diagnostic::Result;
use crate::search::analyse::{Problem, components};
use crate::search::portfolio::Portfolio;
use num_bigint::BigUint;
use num_traits::Pow;
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Counter {
    /// The search of the part that is being counted.
    pub portfolio: Portfolio,
    factors: Factors,
}

impl Counter {
    pub fn new(problem: Problem, settings: &Settings) -> Counter {
        let mut factors = Factors::of(problem, settings);
        Counter { portfolio: factors.next_part(), factors }
    }

    pub fn advance(&mut self, budget: &mut Budget) -> Result<()> {
        let Counter { portfolio, factors } = self;
        while factors.is_on_lesser_part() {
            let before = *budget;
            portfolio.advance(budget)?;
            factors.spend(budget.spent_since(before));
            if !matches!(portfolio.next_event(), Event::Done) || !factors.multiply(&portfolio.report()) {
                return Ok(());
            }
            *portfolio = factors.next_part();
            if budget.is_spent() {
                return Ok(());
            }
        }
        portfolio.advance(budget)
    }

    pub fn report(&self) -> Report {
        self.factors.whole(self.portfolio.report())
    }

    pub fn frontier(&self) -> Option<Frontier> {
        if self.factors.is_on_lesser_part() {
            return self.report().is_exhaustive.then(Frontier::default);
        }
        self.portfolio.frontier()
    }
}

struct Factors {
    settings: Settings,
    /// The parts that are not yet begun, as a stack. The largest is at the bottom, and so is counted last.
    parts: Vec<Problem>,
    /// The factors of the count so far, each with its exponent. Multiplying by a million factors in turn would be
    /// quadratic.
    powers: FxHashMap<BigUint, u64>,
    /// The work on the lesser parts that are done.
    accounts: Accounts,
}

impl Factors {
    fn of(problem: Problem, settings: &Settings) -> Factors {
        let (mut parts, mut free) = components(&problem);
        if parts.is_empty() {
            parts.push(problem.emptied());
        }
        parts.reverse();
        // A frontier from another release may have been made with other parts.
        if let Some(frontier) = &settings.resume {
            let inside: FxHashSet<_> = parts[0].variables.iter().collect();
            if frontier.open.iter().flat_map(|task| &task.cube).any(|(variable, _)| !inside.contains(variable)) {
                parts = vec![problem.clone()];
                free.clear();
            }
        }
        let mut powers = FxHashMap::default();
        for variable in free {
            *powers.entry(problem.domains[variable].size().into()).or_default() += 1;
        }
        powers.remove(&1u8.into());
        Factors { settings: settings.clone(), parts, powers, accounts: Accounts::default() }
    }

    fn is_on_lesser_part(&self) -> bool {
        !self.parts.is_empty()
    }

    fn next_part(&mut self) -> Portfolio {
        let part = self.parts.pop().expect("the largest part is the last to be asked for");
        if self.is_on_lesser_part() {
            let settings = Settings { resume: None, keeps_frontier: false, ..self.settings.clone() };
            return Portfolio::new(part, Mode::Count, settings, 1u8.into());
        }
        let factor = self.powers.iter().map(|(factor, times)| Pow::pow(factor, *times)).product();
        Portfolio::new(part, Mode::Count, self.settings.clone(), factor)
    }

    /// Charges work to `Settings::most_work`, which all the parts share, so that many small ones do not add up to a
    /// long wait.
    fn spend(&mut self, work: usize) {
        if let Some(most) = &mut self.settings.most_work {
            *most = most.saturating_sub(work as u64);
        }
    }

    /// Multiplies in the count of a lesser part, from its final report. Returns false if there is no point in going on:
    /// the count is 0, or the search was stopped or is out of work.
    fn multiply(&mut self, part: &Report) -> bool {
        let goes_on = part.is_exhaustive && part.count > BigUint::ZERO && self.settings.most_work != Some(0);
        if goes_on {
            *self.powers.entry(part.count.clone()).or_default() += 1;
            self.accounts.add(part.accounts.clone());
        }
        goes_on
    }

    /// The report on the whole problem, given the report on the part that is being counted.
    fn whole(&self, mut part: Report) -> Report {
        part.accounts.add(self.accounts.clone());
        if !self.is_on_lesser_part() {
            if !self.powers.is_empty() {
                part.methods.push("independent parts");
            }
            part
        } else if part.is_exhaustive && part.count == BigUint::ZERO {
            part
        } else {
            let count = self.settings.resume.as_ref().map(|frontier| frontier.found.clone()).unwrap_or_default();
            Report { count, accounts: part.accounts, ..Report::default() }
        }
    }
}
