//! Enumerates solutions once each without blocking clauses, and so in constant memory.
//!
//! After a solution, decisions on the visible variables are added to the assumptions until they fix every visible
//! variable. These are the *choices*. The last choice whose other branch is unexplored is then negated, as in
//! chronological backtracking. Below the choices the engine is free to learn, restart and branch on anything.

use super::Engine;
use super::fact::{Fact, Int};
use crate::base::budget::{Budget, Step};
use rustc_hash::FxHashMap;

/// What a choice says of one visible variable.
#[derive(Clone, Copy, Debug)]
pub enum Restriction {
    AtLeast(i64),
    AtMost(i64),
    Is(i64),
    IsNot(i64),
}

pub struct Listing {
    visible: Vec<Int>,
    /// Maps each visible variable of the engine to its index in `visible`.
    places: FxHashMap<usize, usize>,
    /// How many assumptions describe the region being listed. The choices follow them.
    base: usize,
    /// For each choice, whether it is the second branch: its negation has been searched already.
    turned: Vec<bool>,
    is_finished: bool,
}

impl Listing {
    pub fn new(visible: Vec<Int>) -> Self {
        let places = visible.iter().enumerate().map(|(place, int)| (int.variable(), place)).collect();
        Listing { visible, places, base: 0, turned: Vec::new(), is_finished: true }
    }

    pub fn start(&mut self, engine: &mut Engine, region: &[Fact]) {
        engine.assume(region);
        self.base = region.len();
        self.is_finished = false;
        self.turned.clear();
    }

    /// Searches for the next solution. After `Step::Solution` the store holds it, and `pass` must be called before the
    /// next call.
    pub fn next(&mut self, engine: &mut Engine, budget: &mut Budget) -> Step {
        while !self.is_finished {
            match engine.solve(budget) {
                Step::Exhausted => self.turned.truncate(engine.refuted_depth.saturating_sub(self.base)),
                step => return step,
            }
            self.turn(engine);
        }
        Step::Exhausted
    }

    /// Moves past the solution that the store holds.
    pub fn pass(&mut self, engine: &mut Engine) {
        engine.schedule.exhaustive = true;
        self.commit(engine);
        self.turn(engine);
    }

    pub fn depth(&self) -> usize {
        self.turned.len()
    }

    /// Turns the solution in the store into choices: keeps the leading decisions that are on visible variables, and
    /// then assumes the value of each visible variable that is still open.
    fn commit(&mut self, engine: &mut Engine) {
        let values: Vec<i64> = self.visible.iter().map(|int| engine.store.low(*int)).collect();
        let decisions = engine.store.levels[engine.assumptions.len()..].iter().map(|level| level.decision);
        engine.assumptions.extend(
            decisions.take_while(|decision| self.places.contains_key(&engine.store.owner(decision.view.variable()))),
        );
        engine.backtrack(engine.assumptions.len());
        for (&int, value) in self.visible.iter().zip(values) {
            let facts = match engine.store.encoding(int.variable()) {
                Some(_) => [engine.store.equals(int, value); 2],
                None => [int.at_least(value), int.at_most(value)],
            };
            for fact in facts {
                if !engine.store.holds(fact) {
                    engine.assumptions.push(fact);
                    engine.decide(fact);
                    engine.propagate(&mut { Budget::UNLIMITED }).expect("part of a solution has no conflict");
                }
            }
        }
        self.turned.resize(engine.assumptions.len() - self.base, false);
    }

    /// Backtracks to the last choice that has an unexplored branch, and negates it. If there is none, the listing is
    /// finished.
    fn turn(&mut self, engine: &mut Engine) {
        let Some(mut last) = self.turned.iter().rposition(|turned| !turned) else {
            self.is_finished = true;
            return;
        };
        let other_side = !engine.assumptions[self.base + last];
        // If the choice before is a finished bound on the same view, the new bound implies it and replaces it.
        // Otherwise stepping through a huge range would add an assumption for each value.
        if last > 0 && self.turned[last - 1] && { engine.assumptions[self.base + last - 1].view } == { other_side.view }
        {
            last -= 1;
        }
        engine.backtrack(self.base + last);
        engine.assumptions.truncate(self.base + last);
        engine.assumptions.push(other_side);
        self.turned.truncate(last);
        self.turned.push(true);
    }

    /// The unexplored part of the region, as disjoint conjunctions of restrictions, each on an index into `visible`.
    /// The branch that is being searched comes last.
    pub fn open(&self, engine: &Engine) -> Vec<Vec<(usize, Restriction)>> {
        if self.is_finished {
            return Vec::new();
        }
        let mut open = Vec::new();
        let mut path = Vec::new();
        for (&choice, turned) in engine.assumptions[self.base..].iter().zip(&self.turned) {
            if !turned {
                open.push([path.as_slice(), &[self.restriction(engine, !choice)]].concat());
            }
            path.push(self.restriction(engine, choice));
        }
        open.push(path);
        open
    }

    fn restriction(&self, engine: &Engine, fact: Fact) -> (usize, Restriction) {
        let variable = fact.view.variable();
        let place = self.places[&engine.store.owner(variable)];
        let int = self.visible[place];
        let (_, sign, offset) = int.parts();
        let literal_of = engine.store.encoding(variable).filter(|encoding| encoding.variable != variable);
        let restriction = match literal_of.map(|encoding| sign * encoding.value_of(variable) + offset) {
            Some(value) if fact.view.is_negated() => Restriction::IsNot(value),
            Some(value) => Restriction::Is(value),
            None if { fact.view } == int.view => Restriction::AtLeast(int.bound_in(fact)),
            None => Restriction::AtMost(-(-int).bound_in(fact)),
        };
        (place, restriction)
    }
}
