//! The search loop.

use super::Engine;
use super::fact::{Fact, View};
use super::schedule::Strategy;
use super::store::Reason;
use crate::base::budget::{Budget, Step};

/// The trail's length beyond which the search gives up. Propagation that moves bounds one value at a time across a huge
/// domain would otherwise fill the memory.
const LONGEST_TRAIL: usize = 1 << 24;
/// After this many restarts the record length of the target phase is reset, so that a shorter trail may replace it.
const RESTARTS_ON_A_TARGET: u64 = 16;

impl Engine {
    /// Looks for a solution under the assumptions. After `Step::Solution` the store holds it.
    pub fn solve(&mut self, budget: &mut Budget) -> Step {
        loop {
            let before = budget.left();
            let step = self.advance(budget);
            self.schedule.spend(before - budget.left());
            if let Some(step) = step {
                return step;
            }
        }
    }

    /// Propagates, and then makes one decision or handles one conflict. Returns `None` if the search should go on.
    fn advance(&mut self, budget: &mut Budget) -> Option<Step> {
        if self.contradicted {
            self.refuted_depth = 0;
            return Some(Step::Exhausted);
        }
        match self.propagate(budget) {
            Err(_) => {
                self.recover(budget);
                return None;
            }
            Ok(false) => return Some(Step::Paused),
            Ok(true) if self.tidy(budget) => return None,
            Ok(true) => {}
        }
        let decision = match self.assumptions.get(self.store.level()) {
            Some(assumption) if self.store.fails(*assumption) => {
                self.refuted_depth = self.store.level() + 1;
                return Some(Step::Exhausted);
            }
            Some(assumption) => Some(*assumption),
            None => self.next_decision(budget),
        };
        let Some(decision) = decision else {
            self.schedule.note_solution();
            self.audit.remember(&self.store.lower);
            return Some(Step::Solution);
        };
        self.decide(decision);
        budget.spend(4);
        None
    }

    fn next_decision(&mut self, budget: &mut Budget) -> Option<Fact> {
        let strategy = self.schedule.strategy();
        let advised = self.lp_decision().or_else(|| (strategy == Strategy::Dive).then(|| self.advice(budget))?);
        advised.or_else(|| self.brancher.next(&self.store, strategy, budget))
    }

    pub(super) fn decide(&mut self, decision: Fact) {
        self.statistics.nodes += 1;
        self.brancher.open_level();
        self.store.decide(decision);
    }

    /// Changes strategy, reduces the nogoods, restarts or imports shared nogoods, whichever is due. Says whether it did
    /// anything.
    fn tidy(&mut self, budget: &mut Budget) -> bool {
        if self.schedule.passes_turn() || self.store.explaining != (self.schedule.strategy() != Strategy::Dive) {
            self.backtrack(0);
            self.store.explaining = self.schedule.strategy() != Strategy::Dive;
        } else if self.schedule.reduces(self.clauses.learned, self.clauses.learned_facts) {
            self.backtrack(0);
            self.clauses.reduce(&mut self.store);
            budget.spend(self.clauses.size() / 2);
        } else if self.schedule.restarts() {
            self.statistics.restarts += 1;
            self.brancher.shuffles = true;
            if self.statistics.restarts.is_multiple_of(RESTARTS_ON_A_TARGET) {
                self.brancher.longest = 0;
            }
            self.backtrack(self.assumptions.len());
            budget.spend(self.import());
        } else {
            return self.store.level() == 0 && self.import() > 0;
        }
        true
    }

    /// Handles a conflict: learns and backjumps, or in a dive, backtracks chronologically.
    fn recover(&mut self, budget: &mut Budget) {
        self.statistics.conflicts += 1;
        let Some(level) = self.store.levels.last().copied() else {
            self.contradicted = true;
            return;
        };
        self.schedule.note_conflict();
        self.judge_lp_branching();
        if self.store.explaining {
            self.brancher.note_conflict(&self.store);
            return self.learn(budget);
        }
        self.blame_conflict(level.decision);
        // Without learning, backtrack chronologically and assert the negation of the last decision. That fails for an
        // assumption that was already true when it was decided, and then the level before it is refuted too.
        while let Some(level) = self.store.levels.last().copied() {
            self.backtrack(self.store.level() - 1);
            if self.store.set(!level.decision, Reason::None).is_ok() {
                return;
            }
        }
        self.contradicted = true;
    }

    /// Raises the weighted degree of the variables of the constraint that failed, and of the last decision.
    fn blame_conflict(&mut self, decision: Fact) {
        let (fact, reason) = self.store.conflict;
        let mut blame = |view: View| self.brancher.blame(self.store.owner(view.variable()));
        blame(fact.view);
        blame(decision.view);
        match reason {
            Reason::Clause(clause) => self.clauses.facts(clause, &self.store).for_each(|fact| blame(fact.view)),
            Reason::Edge(edge) => {
                let edge = &self.propagators.differences.edges[edge as usize];
                blame(edge.tail);
                blame(edge.guard.view);
            }
            _ => {}
        }
        for variable in self.propagators.scope(self.store.running) {
            blame(View::of(*variable as usize));
        }
    }

    pub(super) fn backtrack(&mut self, level: usize) {
        if level < self.store.level() {
            self.store.undo_to(level, |event, slot, was_fixed| {
                self.brancher.undo(event.fact, was_fixed);
                if let Some(readers) = self.propagators.readers.get_mut(slot.readers as usize) {
                    self.propagators.slacks.refund(&mut readers.spending, event.previous);
                }
            });
            self.brancher.return_to(level);
            self.propagators.queue.clear();
            if let Some(lp_branching) = self.lp_branching {
                self.propagators.queue.wake(lp_branching.propagator);
            }
        }
    }

    /// Replaces the assumptions. The common prefix of the old and new ones stays on the trail.
    pub fn assume(&mut self, assumptions: &[Fact]) {
        let kept = self.assumptions.iter().zip(assumptions).take_while(|(old, new)| old == new).count();
        self.backtrack(kept);
        self.assumptions.truncate(kept);
        self.assumptions.extend_from_slice(&assumptions[kept..]);
    }

    /// Assumes and propagates some facts, without branching. Returns false if that refutes them, and true if it does
    /// not or the budget runs out.
    pub fn probe(&mut self, facts: &[Fact], budget: &mut Budget) -> bool {
        self.assume(facts);
        self.backtrack(facts.len());
        while !self.contradicted {
            match (self.propagate(budget), facts.get(self.store.level())) {
                (Err(_), _) => self.recover(budget),
                (Ok(true), Some(fact)) if self.store.fails(*fact) => return false,
                (Ok(true), Some(fact)) => self.decide(*fact),
                _ => return true,
            }
        }
        false
    }

    /// After `Step::Exhausted`: drops the assumption that could not hold with those before it, unless it is among the
    /// first `firm`. Says whether it dropped one.
    pub fn drop_refuted(&mut self, firm: usize) -> bool {
        let Some(place) = self.refuted_depth.checked_sub(1).filter(|place| *place >= firm) else { return false };
        self.backtrack(place);
        self.assumptions.remove(place);
        true
    }

    /// Uses this one strategy from now on, instead of taking turns.
    pub fn pin(&mut self, strategy: Strategy) {
        self.schedule.pinned = Some(strategy);
    }

    /// Whether the search has outgrown its memory, and must not go on.
    pub fn is_overgrown(&self) -> bool {
        self.store.trail.len() > LONGEST_TRAIL + 4 * self.store.variable_count()
    }
}
