//! The bounds of every variable, and the trail that records each change with its cause.

use super::encoding::Encoding;
use super::fact::{Fact, Int, View};
use super::literals::{Literal, Literals};

pub const NONE: u32 = u32::MAX;

/// Propagation has failed. The details are in `Store::conflict`.
#[derive(Debug)]
pub struct Conflict;

pub type Propagated = Result<(), Conflict>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// No recorded reason: a decision, a fact at the root, or an inference made while learning is off.
    None,
    Clause(u32),
    /// This value literal became true, which fixes its variable and makes the other value literals false.
    Chosen(u32),
    /// An eager reason: the start and end of its facts in `Store::reasons`.
    Stored(u32, u32),
    /// A lazy reason: a propagator, and the tag to pass to its `explain`.
    Lazy(u32, u32),
    /// This edge raised its head, or could not be met and so refuted its guard.
    Edge(u32),
    RefutedEdge(u32),
}

#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub fact: Fact,
    /// The trail index of the event that set this view's `previous` bound, or `NONE` if that was set at the root.
    pub earlier: u32,
    pub previous: i64,
    pub level: u32,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug)]
pub struct Level {
    pub decision: Fact,
    pub trail: usize,
    reasons: usize,
}

/// All that an event must look up about its view, kept together so that it costs one access to memory.
#[derive(Clone, Copy)]
pub struct Slot {
    /// The newest event of the view above level 0.
    pub latest: u32,
    /// The literal that becomes true when the view rises: see `Literals::mark`.
    pub literal: Literal,
    /// For an encoded variable or a value literal, its index in `Store::encodings`.
    pub encoding: u32,
    /// Its index in `Propagators::readers`.
    pub readers: u32,
}

pub struct Store {
    pub(super) lower: Vec<i64>,
    /// The bounds at level 0, which no backtracking undoes.
    pub(super) root: Vec<i64>,
    pub(super) slots: Vec<Slot>,
    pub(super) literals: Literals,
    pub(super) trail: Vec<Event>,
    /// The events before this one have been passed on to clauses and propagators.
    pub(super) head: usize,
    pub(super) levels: Vec<Level>,
    pub(super) reasons: Vec<Fact>,
    pub(super) explaining: bool,
    /// After a conflict: the fact that could not be set, and the reason that implied it.
    pub(super) conflict: (Fact, Reason),
    /// The propagator that is running, or `NONE`, and its guard.
    pub(super) running: u32,
    pub(super) guard: Fact,
    /// The slack of the running propagator's `SlackWatch`.
    pub slack: i64,
    /// The tags of its `Trigger::Notice`s that have fired since its last run. One may come more than once.
    pub notices: Vec<u32>,
    /// The running propagator may set these two: the work that it did beyond its `cost`, and whether it stopped early
    /// and must be queued again.
    pub extra_work: usize,
    pub runs_again: bool,
    pub(super) encodings: Vec<Encoding>,
    /// How many levels have ever been opened. While it stays the same, the engine is propagating at one node.
    pub descents: u64,
}

impl Default for Store {
    fn default() -> Self {
        Store {
            lower: Vec::new(),
            root: Vec::new(),
            slots: Vec::new(),
            literals: Literals::default(),
            trail: Vec::new(),
            head: 0,
            levels: Vec::new(),
            reasons: Vec::new(),
            explaining: false,
            conflict: (Fact::FALSE, Reason::None),
            running: NONE,
            guard: Fact::TRUE,
            slack: 0,
            notices: Vec::new(),
            extra_work: 0,
            runs_again: false,
            encodings: Vec::new(),
            descents: 0,
        }
    }
}

impl Store {
    pub(super) fn new_variable(&mut self, low: i64, high: i64) -> Int {
        let view = View::of(self.variable_count());
        self.lower.extend([low, -high]);
        self.root.extend([low, -high]);
        self.slots.extend([Slot { latest: NONE, literal: Literal::NONE, encoding: NONE, readers: NONE }; 2]);
        Int { view, offset: 0 }
    }

    pub fn variable_count(&self) -> usize {
        self.slots.len() / 2
    }

    #[inline]
    pub fn low(&self, int: Int) -> i64 {
        self.lower[int.view.index()] + int.offset
    }

    #[inline]
    pub fn high(&self, int: Int) -> i64 {
        int.offset - self.lower[(-int.view).index()]
    }

    #[inline]
    pub fn fixed(&self, int: Int) -> Option<i64> {
        Some(self.low(int)).filter(|low| *low == self.high(int))
    }

    /// The lower and upper bound at level 0.
    pub fn root_bounds(&self, int: Int) -> (i64, i64) {
        (self.root[int.view.index()] + int.offset, int.offset - self.root[(-int.view).index()])
    }

    /// The present bounds, as facts.
    pub fn bounds(&self, int: Int) -> [Fact; 2] {
        [int.at_least(self.low(int)), int.at_most(self.high(int))]
    }

    #[inline]
    pub fn holds(&self, fact: Fact) -> bool {
        self.lower[fact.view.index()] >= fact.bound
    }

    #[inline]
    pub fn fails(&self, fact: Fact) -> bool {
        self.holds(!fact)
    }

    #[inline]
    pub fn always_holds(&self, fact: Fact) -> bool {
        self.root[fact.view.index()] >= fact.bound
    }

    pub fn event_count(&self) -> usize {
        self.trail.len()
    }

    pub fn level(&self) -> usize {
        self.levels.len()
    }

    /// An eager reason: stores facts, all true now, that imply what is about to be set. At the root, or while learning
    /// is off, the facts are not read.
    #[inline]
    pub fn because(&mut self, facts: impl IntoIterator<Item = Fact>) -> Reason {
        if !self.is_explaining() {
            return Reason::None;
        }
        let start = self.reasons.len() as u32;
        self.reasons.extend(facts);
        if self.guard != Fact::TRUE {
            self.reasons.push(self.guard);
        }
        Reason::Stored(start, self.reasons.len() as u32)
    }

    /// Like `because`, for facts that are read from the store.
    pub fn because_of(&mut self, collect: impl FnOnce(&Store, &mut Vec<Fact>)) -> Reason {
        let mut facts = Vec::new();
        if self.is_explaining() {
            collect(self, &mut facts);
        }
        self.because(facts)
    }

    #[inline]
    fn is_explaining(&self) -> bool {
        self.explaining && !self.levels.is_empty()
    }

    /// A lazy reason. If conflict analysis needs it, the running propagator's `explain` is called with `tag`.
    pub fn lazily(&self, tag: usize) -> Reason {
        Reason::Lazy(self.running, tag as u32)
    }

    #[inline]
    pub fn infer(&mut self, fact: Fact, because: impl IntoIterator<Item = Fact>) -> Propagated {
        if self.holds(fact) {
            return Ok(());
        }
        let reason = self.because(because);
        self.set(fact, reason)
    }

    /// Makes a fact true, or fails if it is false. Every tightening of a domain goes through here.
    #[inline(always)]
    pub fn set(&mut self, fact: Fact, reason: Reason) -> Propagated {
        if self.holds(fact) { Ok(()) } else { self.tighten(fact, reason) }
    }

    /// Like `set`, for a fact that does not hold yet.
    #[inline]
    pub(super) fn tighten(&mut self, fact: Fact, reason: Reason) -> Propagated {
        if self.fails(fact) {
            self.conflict = (fact, reason);
            return Err(Conflict);
        }
        let view = fact.view.index();
        let previous = std::mem::replace(&mut self.lower[view], fact.bound);
        let slot = &mut self.slots[view];
        let earlier = slot.latest;
        if self.levels.is_empty() {
            self.root[view] = fact.bound;
        } else {
            slot.latest = self.trail.len() as u32;
        }
        self.literals.mark(slot.literal, previous, fact, true);
        self.trail.push(Event { fact, earlier, previous, level: self.levels.len() as u32, reason });
        Ok(())
    }

    /// Opens a level. The decision must not be false.
    pub(super) fn decide(&mut self, decision: Fact) {
        self.descents += 1;
        self.levels.push(Level { decision, trail: self.trail.len(), reasons: self.reasons.len() });
        self.set(decision, Reason::None).expect("a decision is never false");
    }

    /// Undoes every level above `level`. `undone` is called with each event, the slot of its view, and whether the event
    /// left its variable fixed.
    #[inline]
    pub(super) fn undo_to(&mut self, level: usize, mut undone: impl FnMut(&Event, Slot, bool)) {
        let Some(&Level { trail, reasons, .. }) = self.levels.get(level) else { return };
        for (place, event) in self.trail.iter().enumerate().skip(trail).rev() {
            let Event { fact, earlier, previous, .. } = *event;
            let slot = &mut self.slots[fact.view.index()];
            slot.latest = earlier;
            undone(event, *slot, self.lower[(-fact.view).index()] == -fact.bound);
            self.lower[fact.view.index()] = previous;
            self.literals.mark(slot.literal, previous, fact, false);
            if let Some(encoding) = self.encodings.get_mut(slot.encoding as usize) {
                encoding.left += u32::from(place < self.head && encoding.loses_a_value_by(fact.view));
            }
        }
        self.trail.truncate(trail);
        self.reasons.truncate(reasons);
        self.levels.truncate(level);
        self.head = self.head.min(trail);
    }

    /// The trail index of the first event that made `fact` true, or `None` if it holds at the root. The fact must be
    /// true.
    #[inline]
    pub(super) fn event_of(&self, fact: Fact) -> Option<usize> {
        if self.always_holds(fact) {
            return None;
        }
        let mut place = self.slots[fact.view.index()].latest as usize;
        while self.trail[place].previous >= fact.bound {
            place = self.trail[place].earlier as usize;
        }
        Some(place)
    }
}

/// The store as it was just before some event.
pub struct Past<'s> {
    pub store: &'s Store,
    pub(super) before: usize,
}

impl Past<'_> {
    pub fn low(&self, int: Int) -> i64 {
        let mut place = self.store.slots[int.view.index()].latest;
        let mut low = self.store.lower[int.view.index()];
        while place != NONE && place as usize >= self.before {
            let event = &self.store.trail[place as usize];
            place = event.earlier;
            low = event.previous;
        }
        low + int.offset
    }
}
