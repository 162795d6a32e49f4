//! From a conflict to a nogood: resolution to the first unique implication point (Zhang and others, 2001), then
//! minimisation (Sörensson and Biere, 2009).

use super::Engine;
use super::fact::{Fact, View};
use super::store::{NONE, Reason};
use crate::base::budget::Budget;
use rustc_hash::FxHashSet;

const DEEPEST_MINIMISATION: usize = 30;
/// Minimisation skips a reason whose `work_to_explain` is higher. A long reason is seldom implied by the rest of the
/// nogood, so computing it does not pay.
const DEAREST_REASON_MINIMISED: usize = 10;

#[derive(Clone, Copy, Default, PartialEq)]
enum Mark {
    #[default]
    Unseen,
    /// The event is in the nogood, with this bound, which may be weaker than the one that the event set.
    Needed(i64),
    /// Minimisation has found that the nogood implies the event.
    Redundant,
    /// Minimisation has failed to show that.
    Essential,
}

#[derive(Default)]
pub struct Learner {
    /// A mark for each event, indexed like the trail. `marked` lists those to clear afterwards.
    marks: Vec<Mark>,
    marked: Vec<usize>,
    /// The events of the nogood below the level of the conflict.
    earlier: Vec<usize>,
    /// A stack of the facts from explanations that are still to be processed.
    facts: Vec<Fact>,
    /// The views of the nogood that have risen more than once.
    views: FxHashSet<View>,
    work: usize,
}

impl Learner {
    fn mark(&mut self, event: usize, mark: Mark) {
        if std::mem::replace(&mut self.marks[event], mark) == Mark::Unseen {
            self.marked.push(event);
        }
    }

    /// Adds a fact to the nogood under the event that made it true, and says whether that event is new to the nogood.
    fn need(&mut self, event: usize, fact: Fact) -> bool {
        let before = if let Mark::Needed(bound) = self.marks[event] { Some(bound) } else { None };
        self.mark(event, Mark::Needed(before.map_or(fact.bound, |bound| bound.max(fact.bound))));
        before.is_none()
    }

    fn clear(&mut self) {
        for event in self.marked.drain(..) {
            self.marks[event] = Mark::Unseen;
        }
        self.earlier.clear();
        self.facts.clear();
        self.views.clear();
    }
}

impl Engine {
    fn take_learner(&mut self) -> Learner {
        let mut learner = std::mem::take(&mut self.learner);
        learner.marks.resize(learner.marks.len().max(self.store.trail.len()), Mark::Unseen);
        learner
    }

    fn needed(&self, learner: &Learner, event: usize) -> Option<Fact> {
        let Mark::Needed(bound) = learner.marks[event] else { return None };
        Some(Fact { view: self.store.trail[event].fact.view, bound })
    }

    /// Learns from the store's conflict and jumps back to where the nogood first propagates.
    pub(super) fn learn(&mut self, budget: &mut Budget) {
        let mut learner = self.take_learner();
        let nogood = self.analyse(&mut learner);
        budget.spend(std::mem::take(&mut learner.work) + 20 + 4 * nogood.len());
        learner.clear();
        self.learner = learner;
        self.brancher.activity.decay();
        let clause: Vec<Fact> = nogood.iter().map(|(_, fact)| !*fact).collect();
        self.audit.check_clause(&clause);
        let mut levels: Vec<u32> = nogood.iter().map(|(level, _)| *level).collect();
        levels.dedup();
        self.backtrack(levels.get(1).map_or(0, |level| *level as usize));
        let glue = levels.len() as u32;
        if let Some(membership) = &self.membership {
            membership.offer(&clause, glue);
        }
        let reason = if clause.len() > 1 {
            Reason::Clause(self.clauses.attach(&clause, glue, self.statistics.conflicts, &mut self.store))
        } else {
            Reason::None
        };
        self.contradicted |= self.store.set(clause.first().copied().unwrap_or(Fact::FALSE), reason).is_err();
    }

    /// Derives the 1-UIP nogood of the conflict: facts that cannot hold together, each with its decision level, highest
    /// level first. The first fact is the only one at its level, so its negation is implied after the backjump. The
    /// nogood is empty if the conflict holds at the root.
    fn analyse(&mut self, learner: &mut Learner) -> Vec<(u32, Fact)> {
        let (fact, reason) = self.store.conflict;
        self.explain(fact, reason, self.store.trail.len(), &mut learner.facts);
        learner.facts.push(!fact);
        self.note_use(reason);
        // A costly propagator may notice a conflict some levels after it arose.
        let Some(newest) = learner.facts.iter().filter_map(|fact| self.store.event_of(*fact)).max() else {
            return Vec::new();
        };
        let level = self.store.trail[newest].level;
        let mut place = newest + 1;
        let mut open = 0;
        let last = loop {
            learner.work += learner.facts.len() + 2;
            while let Some(fact) = learner.facts.pop() {
                let Some(event) = self.store.event_of(fact) else { continue };
                if learner.need(event, fact) {
                    self.brancher.activity.bump(fact.view.variable());
                    if self.store.trail[event].level == level { open += 1 } else { learner.earlier.push(event) }
                }
            }
            let fact = loop {
                place -= 1;
                if let Some(fact) = self.needed(learner, place) {
                    break fact;
                }
            };
            open -= 1;
            if open == 0 {
                break fact;
            }
            let reason = self.store.trail[place].reason;
            self.explain(fact, reason, place, &mut learner.facts);
            learner.work += self.propagators.work_to_explain(reason);
            self.note_use(reason);
        };
        let levels = learner.earlier.iter().fold(0, |levels, event| levels | self.level_bit(*event));
        let mut nogood = Vec::with_capacity(learner.earlier.len() + 1);
        nogood.push((level, last));
        learner.views.insert(last.view);
        learner.earlier.sort_unstable();
        while let Some(event) = learner.earlier.pop() {
            let fact = self.needed(learner, event).expect("minimising leaves the nogood's marks alone");
            // Of two bounds on one view only the stronger is needed, which is the later one.
            let is_sole =
                self.store.trail[event].earlier == NONE && self.store.slots[fact.view.index()].latest == event as u32;
            if !self.follows(learner, event, fact, levels, 0) && (is_sole || learner.views.insert(fact.view)) {
                nogood.push((self.store.trail[event].level, fact));
            }
        }
        for (_, fact) in &nogood {
            self.brancher.blame(self.store.owner(fact.view.variable()));
        }
        nogood
    }

    fn note_use(&mut self, reason: Reason) {
        if let Reason::Clause(clause) = reason {
            self.clauses.touch(clause, self.statistics.conflicts, &self.store);
        }
    }

    fn level_bit(&self, event: usize) -> u64 {
        1 << (self.store.trail[event].level % 64)
    }

    /// Recursive minimisation: whether the rest of the nogood implies `fact`, which can then be left out. `levels` has
    /// a bit for each level of the nogood, modulo 64, to rule out most events at once.
    fn follows(&self, learner: &mut Learner, event: usize, fact: Fact, levels: u64, depth: usize) -> bool {
        let reason = self.store.trail[event].reason;
        let is_dear = self.propagators.work_to_explain(reason) > DEAREST_REASON_MINIMISED;
        if reason == Reason::None || is_dear || depth > DEEPEST_MINIMISATION || levels & self.level_bit(event) == 0 {
            return false;
        }
        let start = learner.facts.len();
        self.explain(fact, reason, event, &mut learner.facts);
        learner.work += (learner.facts.len() - start) / 2 + 1 + self.propagators.work_to_explain(reason);
        let follows = (start..learner.facts.len()).all(|place| {
            let cause = learner.facts[place];
            let Some(event) = self.store.event_of(cause) else { return true };
            match learner.marks[event] {
                Mark::Needed(bound) => bound >= cause.bound,
                Mark::Redundant => true,
                Mark::Essential => false,
                Mark::Unseen => {
                    let follows = self.follows(learner, event, self.store.trail[event].fact, levels, depth + 1);
                    learner.mark(event, if follows { Mark::Redundant } else { Mark::Essential });
                    follows
                }
            }
        });
        learner.facts.truncate(start);
        follows
    }

    /// After `Step::Exhausted` under a learning strategy: an unsatisfiable core, as rising indices into the
    /// assumptions. It need not be minimal, and is empty if the constraints alone are unsatisfiable.
    pub fn core(&mut self) -> Vec<usize> {
        if self.contradicted {
            return Vec::new();
        }
        let mut learner = self.take_learner();
        let mut core = vec![self.refuted_depth - 1];
        learner.facts.push(!self.assumptions[self.refuted_depth - 1]);
        for place in (0..self.store.trail.len()).rev() {
            while let Some(fact) = learner.facts.pop() {
                if let Some(event) = self.store.event_of(fact) {
                    learner.need(event, fact);
                }
            }
            let event = &self.store.trail[place];
            match (self.needed(&learner, place), event.reason) {
                (None, _) => {}
                (Some(_), Reason::None) => core.push(event.level as usize - 1),
                (Some(fact), reason) => self.explain(fact, reason, place, &mut learner.facts),
            }
        }
        learner.clear();
        self.learner = learner;
        core.reverse();
        core
    }
}
