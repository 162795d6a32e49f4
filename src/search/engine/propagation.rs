//! The loop that runs clauses, edges and propagators to a fixpoint.

use super::Engine;
use super::differences::Differences;
use super::fact::Fact;
use super::propagator::{Propagator, Trigger};
use super::readers::{NO_TAG, Queue, Readers, Subscriber, readers_of};
use super::slack::Slacks;
use super::store::{Conflict, NONE, Past, Propagated, Reason};
use crate::base::budget::Budget;

/// Once a bound wakes this many propagators, further ones are woken only when it has risen far enough to matter.
const MOST_ALWAYS_WOKEN: usize = 200;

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
    pub readers: Vec<Readers>,
    pub differences: Differences,
    /// The propagators that suggest decisions to a dive, each after its rank, in rising order.
    advisers: Vec<(i128, u32)>,
    pub slacks: Slacks,
    pub queue: Queue,
}

impl Propagators {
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

    /// Stops a propagator from ever running again. It must not have given lazy reasons, because those include the
    /// guard, which this makes false.
    pub fn switch_off(&mut self, propagator: u32) {
        self.entries[propagator as usize].guard = Fact::FALSE;
    }

    pub fn scope(&self, propagator: u32) -> &[u32] {
        self.entries.get(propagator as usize).map_or(&[], |entry| &entry.scope)
    }
}

impl Engine {
    /// Posts `guard -> constraint`. The propagator does not run until `guard` holds, and the guard is added to each of
    /// its reasons.
    pub fn add_propagator(&mut self, guard: Fact, propagator: impl Propagator + 'static) {
        self.add_boxed(guard, Box::new(propagator));
    }

    fn add_boxed(&mut self, guard: Fact, propagator: Box<dyn Propagator>) {
        self.reopen();
        if self.store.fails(guard) {
            return;
        }
        let place = self.propagators.entries.len() as u32;
        let mut scope = Vec::new();
        let condition = if guard == Fact::TRUE { propagator.condition() } else { guard };
        for trigger in propagator.triggers().into_iter().chain([Trigger::holds(guard)]) {
            let (Trigger::Rises(int) | Trigger::Notice(int, _) | Trigger::NoticeIf(_, int, _) | Trigger::Fixed(int)) =
                trigger;
            if self.store.fixed(int).is_none() {
                scope.push(self.store.owner(int.variable()) as u32);
                self.subscribe(Subscriber { propagator: place, tag: NO_TAG, condition }, trigger, &*propagator);
            }
        }
        let watch = propagator.slack_watch();
        self.propagators.slacks.add_propagator(watch.as_ref());
        for &(factor, int) in watch.iter().flat_map(|watch| &watch.parts) {
            scope.push(self.store.owner(int.variable()) as u32);
            let spending = &mut readers_of(int.view, &mut self.propagators.readers, &mut self.store).spending;
            self.propagators.slacks.add_part((factor, int), spending, self.store.lower[int.view.index()]);
        }
        scope.sort_unstable();
        scope.dedup();
        for variable in &scope {
            self.brancher.add_degree(*variable as usize, 1.0);
        }
        let cost = propagator.cost();
        self.propagators.queue.add_propagator(propagator.priority());
        self.propagators.entries.push(Entry {
            work_to_explain: propagator.work_to_explain() as u32,
            propagator,
            guard,
            cost: cost as u32,
            scope: scope.into(),
        });
    }

    fn subscribe(&mut self, subscriber: Subscriber, trigger: Trigger, propagator: &dyn Propagator) {
        let (store, all) = (&mut self.store, &mut self.propagators.readers);
        match trigger {
            Trigger::Fixed(int) if store.values_left(int).is_some() => {
                store.encodings[store.slots[int.view.index()].encoding as usize].waiting.push(subscriber.propagator);
            }
            Trigger::Fixed(int) => {
                for view in [int.view, -int.view] {
                    readers_of(view, all, store).subscribers.push(subscriber);
                }
            }
            Trigger::Notice(int, tag) => {
                readers_of(int.view, all, store).subscribers.push(Subscriber { tag, ..subscriber })
            }
            Trigger::NoticeIf(condition, int, tag) => {
                readers_of(int.view, all, store).subscribers.push(Subscriber { tag, condition, ..subscriber });
            }
            Trigger::Rises(int) => {
                let Readers { subscribers, sleepers, .. } = readers_of(int.view, all, store);
                if subscribers.len() >= MOST_ALWAYS_WOKEN
                    && let Some(Fact { bound, .. }) = propagator.wakes_from(int, store)
                {
                    sleepers.insert(sleepers.partition_point(|(own, _)| *own <= bound), (bound, subscriber.propagator));
                } else {
                    subscribers.push(subscriber);
                }
            }
        }
    }

    /// Posts a propagator whose `suggest_decision` a dive follows. Those of a lower `rank` are asked first.
    pub fn add_adviser(&mut self, propagator: impl Propagator + 'static, rank: i128) {
        let adviser = (rank, self.propagators.count());
        let advisers = &mut self.propagators.advisers;
        advisers.insert(advisers.partition_point(|other| *other < adviser), adviser);
        self.add_propagator(Fact::TRUE, propagator);
    }

    pub(super) fn advice(&mut self, budget: &mut Budget) -> Option<Fact> {
        let Propagators { advisers, entries, .. } = &mut self.propagators;
        advisers.iter().find_map(|(_, adviser)| {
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
            let passed = self.pass_on_events(&mut work, budget.left() as usize);
            budget.spend(work);
            passed?;
            if budget.is_spent() {
                return Ok(false);
            }
            let Some(place) = self.propagators.queue.next(&mut self.store.notices) else { return Ok(true) };
            let entry = &mut self.propagators.entries[place as usize];
            if self.store.holds(entry.guard) {
                budget.spend(2 + entry.cost as usize / 4);
                self.store.running = place;
                self.store.guard = entry.guard;
                self.store.slack = self.propagators.slacks.left(place);
                let outcome = entry.propagator.propagate(&mut self.store);
                self.store.guard = Fact::TRUE;
                budget.spend(std::mem::take(&mut self.store.extra_work));
                if std::mem::take(&mut self.store.runs_again) {
                    self.propagators.queue.wake(place);
                }
                outcome?;
            }
        }
    }

    /// Returns early once `work` has passed `most_work`.
    fn pass_on_events(&mut self, work: &mut usize, most_work: usize) -> Propagated {
        while *work <= most_work
            && let Some(&event) = self.store.trail.get(self.store.head)
        {
            if cfg!(debug_assertions) {
                self.audit_event(self.store.head);
            }
            self.store.head += 1;
            *work += 2;
            let Engine { store, clauses, propagators, .. } = self;
            let Propagators { queue, readers, differences, slacks, .. } = propagators;
            let slot = store.slots[event.fact.view.index()];
            if slot.encoding != NONE && store.channel(&event, slot.encoding as usize)? {
                store.encodings[slot.encoding as usize].waiting.iter().for_each(|propagator| queue.wake(*propagator));
            }
            clauses.propagate(&event, slot.literal, store, work)?;
            // If the view has risen again, the later event stands for this one too.
            let bound = event.fact.bound;
            if let Some(readers) = readers.get_mut(slot.readers as usize)
                && store.lower[event.fact.view.index()] == bound
            {
                queue.notify(&readers.subscribers, store);
                let woken = readers.sleepers.iter().take_while(|(own, _)| *own <= bound).map(|(_, it)| queue.wake(*it));
                *work += (woken.count() + readers.subscribers.len() + readers.edges.len()) / 4;
                *work += slacks.spend(&mut readers.spending, bound, |propagator| queue.wake(propagator)) / 3;
                differences.propagate(&readers.edges, store)?;
            }
        }
        // Nothing undoes the root, so its events need no record.
        if self.store.level() == 0 {
            self.share_fixings();
            self.store.trail.drain(..std::mem::take(&mut self.store.head));
        }
        Ok(())
    }

    /// Expands a reason: adds to `into` facts that imply `fact`, and that held before the event at trail index
    /// `before`.
    pub(super) fn explain(&self, fact: Fact, reason: Reason, before: usize, into: &mut Vec<Fact>) {
        let (edges, past) = (&self.propagators.differences.edges, &Past { store: &self.store, before });
        match reason {
            Reason::None => unreachable!("a decision has no explanation"),
            Reason::Clause(clause) => into.extend(
                self.clauses
                    .facts(clause, &self.store)
                    .filter(|other| { other.view } != { fact.view })
                    .map(|other| !other),
            ),
            Reason::Chosen(literal) => into.push(Fact::literal(literal as usize)),
            Reason::Stored(start, end) => into.extend_from_slice(&self.store.reasons[start as usize..end as usize]),
            Reason::Edge(edge) => into.extend(edges[edge as usize].explain_rise(fact.bound)),
            Reason::RefutedEdge(edge) => into.extend(edges[edge as usize].explain_refutation(past)),
            Reason::Lazy(propagator, tag) => {
                let entry = &self.propagators.entries[propagator as usize];
                entry.propagator.explain(fact, tag as usize, past, into);
                into.push(entry.guard);
            }
        }
    }
}
