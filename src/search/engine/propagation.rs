//! The `Propagator` trait, and the loop that runs clauses and propagators to a fixpoint.

use super::Engine;
use super::fact::{Fact, Int, View};
use super::slack::{SlackWatch, Slacks};
use super::store::{Conflict, NONE, Past, Propagated, Reason, Store};
use crate::base::budget::Budget;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// A propagator with a higher `cost` is `Priority::Costly` by default. It waits for the cheap ones, which may fail
/// first and save its run.
const MOST_CHEAP_COST: usize = 40;
/// Once a bound wakes this many propagators, further ones are woken only when it has risen far enough to matter.
const MOST_ALWAYS_WOKEN: usize = 200;
/// A subscriber with this bit is an index into `Queue::notices`.
const NOTICE: u32 = 1 << 31;

/// A propagator runs only when none of an earlier priority is waiting.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Priority {
    Cheap,
    Costly,
}

/// One filtering algorithm for one constraint. Once its variables are fixed, it must fail unless the constraint holds.
pub trait Propagator: Send {
    /// The domain changes that wake the propagator.
    fn triggers(&self) -> Vec<Trigger>;

    /// A sum whose slack the engine maintains incrementally, and passes to `propagate` in `Store::slack`. Its parts
    /// need not be listed in `triggers`.
    fn slack_watch(&self) -> Option<SlackWatch> {
        None
    }

    /// For one of the triggers: a lower bound below which its rises cannot lead to any inference.
    fn wakes_from(&self, _int: Int, _store: &Store) -> Option<Fact> {
        None
    }

    fn propagate(&mut self, store: &mut Store) -> Propagated;

    /// Roughly how many values one run reads.
    fn cost(&self) -> usize;

    /// The work charged for one call of `explain`. By default it follows `cost`, since even a short reason may take a
    /// scan of the whole scope.
    fn work_to_explain(&self) -> usize {
        self.cost() / 2
    }

    fn priority(&self) -> Priority {
        if self.cost() > MOST_CHEAP_COST { Priority::Costly } else { Priority::Cheap }
    }

    /// Computes a lazy reason, made by `Store::lazily(tag)`: adds to `into` facts that held in the `past` and imply
    /// `fact`. That fact may be weaker than the one that was set.
    fn explain(&self, _fact: Fact, _tag: usize, _past: &Past<'_>, _into: &mut Vec<Fact>) {
        unreachable!("this propagator gives its reasons at once")
    }

    /// For LP branching, or from an adviser: a fact to decide next, which should be neither true nor false yet.
    fn suggest_decision(&mut self, _store: &Store) -> Option<Fact> {
        None
    }
}

#[derive(Clone, Copy)]
pub enum Trigger {
    /// The lower bound rises. To watch the upper bound, negate the `Int`.
    Rises(Int),
    /// Like `Rises`, and the propagator finds the tag in `Store::notices` when it next runs. It must have no guard, and
    /// must look at everything in its first run. Backtracking drops the tags, since it returns to a fixpoint.
    Notice(Int, u32),
    Fixed(Int),
}

impl Trigger {
    pub fn bounds(int: Int) -> [Trigger; 2] {
        [Trigger::Rises(int), Trigger::Rises(-int)]
    }

    pub fn holds(fact: Fact) -> Trigger {
        Trigger::Rises(fact.as_int())
    }

    pub fn decided(fact: Fact) -> [Trigger; 2] {
        Trigger::bounds(fact.as_int())
    }
}

struct Entry {
    propagator: Box<dyn Propagator>,
    guard: Fact,
    cost: u32,
    work_to_explain: u32,
    /// The variables whose weighted degree rises when the propagator fails without learning.
    scope: Box<[u32]>,
}

#[derive(Default)]
pub struct Propagators {
    entries: Vec<Entry>,
    subscribers: Vec<Vec<u32>>,
    /// For a view with many subscribers, the further ones, sorted by the bound that wakes each.
    sleepers: FxHashMap<usize, Vec<(i64, u32)>>,
    advisers: Vec<u32>,
    pub slacks: Slacks,
    queue: Queue,
}

#[derive(Default)]
struct Queue {
    /// One queue for each `Priority`.
    waiting: [VecDeque<u32>; 2],
    is_queued: Vec<bool>,
    priorities: Vec<Priority>,
    /// The propagator and the tag of each `Trigger::Notice`, and for each propagator the tags since its last run.
    notices: Vec<(u32, u32)>,
    tags: Vec<Vec<u32>>,
}

impl Queue {
    #[inline]
    fn wake(&mut self, propagators: &[u32]) {
        for &(mut propagator) in propagators {
            if propagator & NOTICE != 0 {
                let (own, tag) = self.notices[(propagator & !NOTICE) as usize];
                self.tags[own as usize].push(tag);
                propagator = own;
            }
            if !std::mem::replace(&mut self.is_queued[propagator as usize], true) {
                self.waiting[self.priorities[propagator as usize] as usize].push_back(propagator);
            }
        }
    }

    fn next(&mut self) -> Option<u32> {
        let propagator = self.waiting.iter_mut().find_map(VecDeque::pop_front)?;
        self.is_queued[propagator as usize] = false;
        Some(propagator)
    }
}

impl Propagators {
    pub fn add_variable(&mut self) {
        self.subscribers.extend([Vec::new(), Vec::new()]);
        self.slacks.add_variable();
    }

    pub fn reads(&self, view: View) -> bool {
        !self.subscribers[view.index()].is_empty() || self.slacks.reads(view)
    }

    pub fn work_to_explain(&self, reason: Reason) -> usize {
        if let Reason::Lazy(propagator, _) = reason {
            self.entries[propagator as usize].work_to_explain as usize
        } else {
            0
        }
    }

    pub fn count(&self) -> u32 {
        self.entries.len() as u32
    }

    pub fn get(&mut self, propagator: u32) -> &mut dyn Propagator {
        &mut *self.entries[propagator as usize].propagator
    }

    pub fn wake(&mut self, propagator: u32) {
        self.queue.wake(&[propagator]);
    }

    /// Stops a propagator from ever running again. It must not have given lazy reasons, because those include the
    /// guard, which this makes false.
    pub fn switch_off(&mut self, propagator: u32) {
        self.entries[propagator as usize].guard = Fact::FALSE;
    }

    pub fn clear_queue(&mut self) {
        while let Some(propagator) = self.queue.next() {
            self.queue.tags[propagator as usize].clear();
        }
    }

    pub fn scope(&self, propagator: u32) -> &[u32] {
        self.entries.get(propagator as usize).map_or(&[], |entry| &entry.scope)
    }
}

impl Engine {
    /// Posts `guard -> constraint`. The propagator does not run until `guard` holds, and the guard is added to each of
    /// its reasons.
    pub fn add_propagator(&mut self, guard: Fact, propagator: impl Propagator + 'static) {
        self.reopen();
        if self.store.fails(guard) {
            return;
        }
        let place = self.propagators.entries.len() as u32;
        let mut scope = Vec::new();
        for trigger in propagator.triggers().into_iter().chain([Trigger::holds(guard)]) {
            let (Trigger::Rises(int) | Trigger::Notice(int, _) | Trigger::Fixed(int)) = trigger;
            if self.store.fixed(int).is_some() {
                continue;
            }
            scope.push(self.store.owner(int.variable()) as u32);
            let encoding = self.store.encodings.get_mut(self.store.encoding_of[int.variable()] as usize);
            match (trigger, encoding.filter(|encoding| encoding.variable == int.variable())) {
                (Trigger::Fixed(_), Some(encoding)) => encoding.waiting.push(place),
                (Trigger::Fixed(_), None) => {
                    for view in &[int.view, -int.view] {
                        self.propagators.subscribers[view.index()].push(place);
                    }
                }
                (Trigger::Notice(_, tag), _) => {
                    self.store.note_bounds_are_read(int.variable());
                    let notices = &mut self.propagators.queue.notices;
                    self.propagators.subscribers[int.view.index()].push(NOTICE | notices.len() as u32);
                    notices.push((place, tag));
                }
                (Trigger::Rises(_), _) => {
                    self.store.note_bounds_are_read(int.variable());
                    let subscribers = &mut self.propagators.subscribers[int.view.index()];
                    if subscribers.len() >= MOST_ALWAYS_WOKEN
                        && let Some(Fact { bound, .. }) = propagator.wakes_from(int, &self.store)
                    {
                        let sleepers = self.propagators.sleepers.entry(int.view.index()).or_default();
                        sleepers.insert(sleepers.partition_point(|(own, _)| *own <= bound), (bound, place));
                    } else {
                        subscribers.push(place);
                    }
                }
            }
        }
        let watch = propagator.slack_watch();
        for (_, int) in watch.iter().flat_map(|watch| &watch.parts) {
            scope.push(self.store.owner(int.variable()) as u32);
            self.store.note_bounds_are_read(int.variable());
        }
        self.propagators.slacks.add_propagator(watch.as_ref(), &self.store);
        scope.sort_unstable();
        scope.dedup();
        for variable in &scope {
            self.brancher.add_degree(*variable as usize, 1.0);
        }
        let cost = propagator.cost();
        let queue = &mut self.propagators.queue;
        queue.is_queued.push(false);
        queue.tags.push(Vec::new());
        queue.priorities.push(propagator.priority());
        queue.wake(&[place]);
        self.propagators.entries.push(Entry {
            work_to_explain: propagator.work_to_explain() as u32,
            propagator: Box::new(propagator),
            guard,
            cost: cost as u32,
            scope: scope.into(),
        });
    }

    /// Posts a propagator whose `suggest_decision` a dive follows.
    pub fn add_adviser(&mut self, propagator: impl Propagator + 'static) {
        self.propagators.advisers.push(self.propagators.count());
        self.add_propagator(Fact::TRUE, propagator);
    }

    pub(super) fn advice(&mut self, budget: &mut Budget) -> Option<Fact> {
        let Propagators { advisers, entries, .. } = &mut self.propagators;
        advisers.iter().find_map(|adviser| {
            let entry = &mut entries[*adviser as usize];
            budget.spend(entry.cost as usize / 16);
            entry.propagator.suggest_decision(&self.store)
        })
    }

    /// Propagates to a fixpoint, and returns `Ok(true)` on reaching it. `Ok(false)` means that the budget ran out
    /// first; the next call goes on from there.
    pub(super) fn propagate(&mut self, budget: &mut Budget) -> Result<bool, Conflict> {
        loop {
            self.store.running = NONE;
            let mut work = 0;
            let passed = self.pass_on_events(&mut work);
            budget.spend(work);
            passed?;
            if budget.is_spent() {
                return Ok(false);
            }
            let Some(place) = self.propagators.queue.next() else { return Ok(true) };
            let entry = &mut self.propagators.entries[place as usize];
            if self.store.holds(entry.guard) {
                budget.spend(2 + entry.cost as usize / 4);
                self.store.running = place;
                self.store.guard = entry.guard;
                self.store.slack = self.propagators.slacks.left(place);
                self.store.notices.clear();
                self.store.notices.append(&mut self.propagators.queue.tags[place as usize]);
                let outcome = entry.propagator.propagate(&mut self.store);
                self.store.guard = Fact::TRUE;
                budget.spend(std::mem::take(&mut self.store.extra_work));
                if std::mem::take(&mut self.store.runs_again) {
                    self.propagators.wake(place);
                }
                outcome?;
            }
        }
    }

    fn pass_on_events(&mut self, work: &mut usize) -> Propagated {
        let mut marked = self.store.head;
        while let Some(&event) = self.store.trail.get(self.store.head) {
            if cfg!(debug_assertions) {
                self.audit_event(self.store.head);
            }
            self.store.head += 1;
            *work += 2;
            if let Some(chosen) = self.store.channel(&event)? {
                self.propagators.queue.wake(&self.store.encodings[chosen].waiting);
            }
            for event in &self.store.trail[std::mem::replace(&mut marked, self.store.trail.len())..] {
                self.clauses.literals.mark(event.previous, event.fact, true);
            }
            self.clauses.propagate(&event, &mut self.store, work)?;
            let Propagators { queue, subscribers, sleepers, slacks, .. } = &mut self.propagators;
            let Fact { view, bound } = event.fact;
            queue.wake(&subscribers[view.index()]);
            *work += subscribers[view.index()].len() / 4;
            if subscribers[view.index()].len() >= MOST_ALWAYS_WOKEN {
                let sleepers = sleepers.get(&view.index()).into_iter().flatten();
                *work += sleepers.take_while(|(own, _)| *own <= bound).map(|(_, it)| queue.wake(&[*it])).count() / 4;
            }
            *work += slacks.spend(view, bound, |propagator| queue.wake(&[propagator])) / 3;
        }
        // Nothing undoes the root, so its events need no record.
        if self.store.level() == 0 {
            self.share_fixings();
            self.store.trail.clear();
            self.store.head = 0;
        }
        Ok(())
    }

    /// Expands a reason: adds to `into` facts that imply `fact`, and that held before the event at trail index
    /// `before`.
    pub(super) fn explain(&self, fact: Fact, reason: Reason, before: usize, into: &mut Vec<Fact>) {
        match reason {
            Reason::None => unreachable!("a decision has no explanation"),
            Reason::Clause(clause) => into
                .extend(self.clauses.facts(clause).filter(|other| { other.view } != { fact.view }).map(|other| !other)),
            Reason::Chosen(literal) => into.push(Fact::literal(literal as usize)),
            Reason::Stored(start, end) => into.extend_from_slice(&self.store.reasons[start as usize..end as usize]),
            Reason::Lazy(propagator, tag) => {
                let entry = &self.propagators.entries[propagator as usize];
                entry.propagator.explain(fact, tag as usize, &Past { store: &self.store, before }, into);
                into.push(entry.guard);
            }
        }
    }
}
