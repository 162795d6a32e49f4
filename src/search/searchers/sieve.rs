//! Generate and test: a specialised searcher gets the rules that suit it, and its solutions are filtered by the rest.
//! So one unsuitable rule costs only the solutions that it rejects, and does not rule the fast searcher out.

use super::{Nested, Packed, Searched, Searcher, Tabled};
use crate::base::budget::{Budget, Statistics, Step};
use crate::model::Cube;
use crate::search::analyse::{Problem, Rule};
use crate::search::invariants::{Design, InvariantGraph};
use std::sync::Arc;

/// The share is whole while fewer than this many solutions are rejected for each that passes. Beyond that it halves
/// each time the ratio doubles.
const WASTE_AT_FULL_SHARE: u64 = 256;
const MOST_HALVINGS: u32 = 5;

pub struct Sieve {
    searcher: Box<dyn Searcher>,
    /// Evaluates the rules that the searcher was not given.
    rest: InvariantGraph,
    sifted_out: u64,
    passed: u64,
}

type Suits = fn(&Problem, &Rule) -> bool;
type Make = fn(Problem) -> Option<Box<dyn Searcher>>;

const CHOICES: [(Suits, Make); 3] = [
    (Tabled::lists_rule, |problem| {
        Tabled::can_list(&problem).then(|| Box::new(Tabled::new(&Arc::new(problem), true)) as _)
    }),
    (Packed::suits_rule, |problem| Some(Box::new(Packed::new(&problem, None)?))),
    (Nested::suits_rule, |problem| Some(Box::new(Nested::new(&problem).filter(Nested::is_promising)?))),
];

impl Sieve {
    /// Uses the searcher that leaves the fewest rules to the filter, which must be at most half of them. `None` if
    /// there are hidden variables: a searcher gives only one witness, which the filter might reject where another would
    /// pass.
    pub fn new(problem: &Problem) -> Option<Sieve> {
        if problem.has_hidden() {
            return None;
        }
        let left = |suits: Suits| problem.rules.iter().filter(|rule| !suits(problem, rule)).count();
        let mut choices = CHOICES.map(|(suits, make)| (left(suits), suits, make));
        choices.sort_by_key(|(left, ..)| *left);
        let mut choices = choices.into_iter().filter(|(left, ..)| (1..=problem.rules.len() / 2).contains(left));
        choices.find_map(|(_, suits, make)| {
            let (taken, rest) = problem.rules.iter().cloned().partition(|rule| suits(problem, rule));
            let searcher = make(problem.with_rules(taken))?;
            let rest = InvariantGraph::new(&problem.with_rules(rest), &Design::default())?;
            Some(Sieve { searcher, rest, sifted_out: 0, passed: 0 })
        })
    }
}

impl Searcher for Sieve {
    fn name(&self) -> &'static str {
        self.searcher.name()
    }

    fn start(&mut self, cube: &Cube) {
        self.searcher.start(cube);
    }

    fn next(&mut self, budget: &mut Budget, assignment: &mut [i64]) -> Searched {
        loop {
            let step = self.searcher.next(budget, assignment)?;
            if step != Step::Solution {
                return Ok(step);
            }
            self.rest.load(assignment);
            budget.spend(1 + std::mem::take(&mut self.rest.work) / 2);
            if self.rest.broken().is_empty() {
                self.passed += 1;
                return Ok(step);
            }
            self.sifted_out += 1;
            if budget.is_spent() {
                return Ok(Step::Paused);
            }
        }
    }

    fn open(&self) -> Option<Vec<Cube>> {
        self.searcher.open()
    }

    fn walks(&self) -> bool {
        self.searcher.walks()
    }

    fn share(&self) -> u64 {
        let waste = self.sifted_out / (self.passed + 1) / WASTE_AT_FULL_SHARE;
        (self.searcher.share() >> (waste + 1).ilog2().min(MOST_HALVINGS)).max(1)
    }

    fn statistics(&self) -> Statistics {
        self.searcher.statistics()
    }
}
