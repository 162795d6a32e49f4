//! Clauses, given and learned, with two watched literals each (Moskewicz and others, 2001).

use super::Engine;
use super::fact::Fact;
use super::literals::{Literal, Literals};
use super::store::{Event, Propagated, Reason, Store};
use smallvec::SmallVec;

/// A flag in `Watch::clause` for a binary clause. Its blocker is its other literal, so propagation never reads the
/// clause itself.
const BINARY: u32 = 1 << 31;

/// `reduce` ranks a nogood by the conflict in which it was last used, plus a bonus: `CORE_GRACE` if its glue is at most
/// `CORE_GLUE`, and otherwise `GRACE` divided by its glue.
const CORE_GLUE: u32 = 3;
const CORE_GRACE: u64 = 30_000;
const GRACE: u64 = 10_000;
/// A nogood of higher glue is too long to be worth counting its levels again.
const MOST_GLUE_UPDATED: u32 = 30;

/// Offsets into the header that precedes a clause's literals. Its four words are the number of literals; the position
/// at which the last search for a new watch ended (Gent, 2013); the glue, which is the number of decision levels that
/// the clause spanned when learned (LBD), or 0 for a given clause; and the conflict in which it last took part.
const LENGTH: usize = 0;
const GLUE: usize = 2;
const USED: usize = 3;
const HEADER: usize = 4;

#[derive(Clone, Copy)]
struct Watch {
    /// Another literal of the clause. While it is true the clause is satisfied, and need not be read.
    blocker: Literal,
    clause: u32,
}

#[derive(Default)]
pub struct Clauses {
    /// The arena: each clause's header and literals, one clause after another. A clause's id is its offset here.
    words: Vec<u32>,
    /// For each literal, the clauses that watch its negation.
    watches: Vec<Vec<Watch>>,
    /// The number of learned clauses, and their total length.
    pub learned: usize,
    pub learned_facts: usize,
}

impl Clauses {
    pub fn facts(&self, clause: u32, store: &Store) -> impl Iterator<Item = Fact> {
        literals_of(&self.words[clause as usize..]).iter().map(|literal| store.literals.fact(Literal(*literal)))
    }

    /// Notes that a clause has taken part in a conflict. A nogood that now spans fewer levels gets that as its glue.
    pub fn touch(&mut self, clause: u32, conflict: u64, store: &Store) {
        let start = clause as usize;
        self.words[start + USED] = conflict as u32;
        if (CORE_GLUE + 1..=MOST_GLUE_UPDATED).contains(&self.words[start + GLUE]) {
            let events =
                self.facts(clause, store).filter(|fact| store.fails(*fact)).filter_map(|fact| store.event_of(!fact));
            // Levels that agree modulo 128 count as one, which errs only towards keeping a nogood.
            let levels = events.fold(0u128, |levels, event| levels | 1 << (store.trail[event].level % 128));
            self.words[start + GLUE] = self.words[start + GLUE].min(levels.count_ones() + 1);
        }
    }

    /// Stores a clause of two facts or more, watches the first two, and returns its id. No two facts may share a view.
    pub fn attach(&mut self, facts: &[Fact], glue: u32, used: u64, store: &mut Store) -> u32 {
        let start = self.words.len();
        self.words.extend([facts.len() as u32, 0, glue, used as u32]);
        for fact in facts {
            self.words.push(store.literal_of(*fact).0);
        }
        if self.watches.len() < store.literals.count() {
            self.watches.resize_with(store.literals.count(), Vec::new);
        }
        let clause = if facts.len() == 2 { start as u32 | BINARY } else { start as u32 };
        let [first, second] = [0, 1].map(|place| Literal(self.words[start + HEADER + place]));
        self.watches[(!first).index()].push(Watch { blocker: second, clause });
        self.watches[(!second).index()].push(Watch { blocker: first, clause });
        if glue > 0 {
            self.learned += 1;
            self.learned_facts += facts.len();
        }
        start as u32
    }

    /// Visits the clauses with a watched literal that the event made false, and counts them in `work`. `own` is
    /// the literal in the slot of its view.
    #[inline]
    pub fn propagate(&mut self, event: &Event, own: Literal, store: &mut Store, work: &mut usize) -> Propagated {
        let Some(ladder) = own.ladder() else {
            // A root event may be older than the literal, and have done no more than leave two values.
            return if store.literals.holds(own) { self.visit(own, store, work) } else { Ok(()) };
        };
        for rung in store.literals.climbed(ladder, event.previous, event.fact) {
            self.visit(store.literals.at(ladder, rung, event.fact.view), store, work)?;
        }
        Ok(())
    }

    #[inline]
    fn visit(&mut self, literal: Literal, store: &mut Store, work: &mut usize) -> Propagated {
        let Some(watches) = self.watches.get_mut(literal.index()).filter(|it| !it.is_empty()) else { return Ok(()) };
        let mut watches = std::mem::take(watches);
        let outcome = self.visit_each(&mut watches, !literal, store, work);
        self.watches[literal.index()] = watches;
        outcome
    }

    fn visit_each(
        &mut self,
        watches: &mut Vec<Watch>,
        failed: Literal,
        store: &mut Store,
        work: &mut usize,
    ) -> Propagated {
        *work += 1 + watches.len() / 6;
        let mut place = 0;
        while let Some(watch) = watches.get_mut(place) {
            place += 1;
            if store.literals.holds(watch.blocker) {
                continue;
            }
            if watch.clause & BINARY == 0 {
                if self.move_watch(watch, failed, &store.literals, work) {
                    place -= 1;
                    watches.swap_remove(place);
                    continue;
                }
                if store.literals.holds(watch.blocker) {
                    continue;
                }
            }
            store.tighten(store.literals.fact(watch.blocker), Reason::Clause(watch.clause & !BINARY))?;
        }
        Ok(())
    }

    /// Replaces the watched literal that became false, and says whether a replacement was found. Either way the
    /// clause's other watched literal becomes the blocker, for the caller to propagate if the clause is unit.
    #[inline(always)]
    fn move_watch(&mut self, watch: &mut Watch, failed: Literal, literals: &Literals, work: &mut usize) -> bool {
        let ([length, resume, _, _, first, second], rest) =
            self.words[watch.clause as usize..].split_first_chunk_mut().expect("a clause has two literals");
        let other = Literal(*first ^ *second ^ failed.0);
        watch.blocker = other;
        *work += 1;
        if literals.holds(other) {
            return false;
        }
        *work += *length as usize / 32;
        let (before, after) = rest[..*length as usize - 2].split_at(*resume as usize);
        let is_open = |literal: &u32| !literals.holds(!Literal(*literal));
        let found = after.iter().position(is_open).map(|place| before.len() + place);
        let Some(place) = found.or_else(|| before.iter().position(is_open)) else { return false };
        *resume = place as u32;
        *first = other.0;
        *second = std::mem::replace(&mut rest[place], failed.0);
        self.watches[(!Literal(*second)).index()].push(*watch);
        true
    }

    /// Reduces the database: drops satisfied clauses, false literals, and the half of the learned clauses that ranks
    /// lowest. Too many nogoods slow propagation, and those of low glue are the likeliest to be useful again (Audemard
    /// and Simon, 2009).
    ///
    /// Call it only at the root, with nothing left to propagate: it renumbers every clause and literal.
    pub fn reduce(&mut self, store: &mut Store) {
        let words = std::mem::take(&mut self.words);
        let facts = store.clear_literals();
        let clauses = || {
            let next = |clause: &&[u32]| HEADER + clause[LENGTH] as usize;
            std::iter::successors(Some(&words[..]), move |clause| {
                clause.get(next(clause)..).filter(|rest| !rest.is_empty())
            })
        };
        let worth = |clause: &[u32]| {
            u64::from(clause[USED])
                + if clause[GLUE] <= CORE_GLUE { CORE_GRACE } else { GRACE / u64::from(clause[GLUE]) }
        };
        let mut ranks: Vec<u64> = clauses().filter(|clause| clause[GLUE] > 0).map(worth).collect();
        ranks.sort_unstable();
        let least_kept = ranks.get(ranks.len() / 2).copied().unwrap_or(0);
        for watches in &mut self.watches {
            watches.clear();
        }
        self.learned = 0;
        self.learned_facts = 0;
        let mut open = Vec::new();
        for clause in clauses().filter(|clause| clause[GLUE] == 0 || worth(clause) >= least_kept) {
            open.clear();
            open.extend(literals_of(clause).iter().map(|literal| facts[*literal as usize]));
            if !open.iter().any(|fact| store.holds(*fact)) {
                open.retain(|fact| !store.fails(*fact));
                self.attach(&open, clause[GLUE], clause[USED].into(), store);
            }
        }
    }

    pub fn size(&self) -> usize {
        self.words.len() + self.watches.len()
    }
}

fn literals_of(clause: &[u32]) -> &[u32] {
    &clause[HEADER..][..clause[LENGTH] as usize]
}

impl Engine {
    /// Adds the constraint that at least one of the facts holds.
    pub fn add_clause(&mut self, facts: impl IntoIterator<Item = Fact>) {
        self.add_at_root(facts, 0);
    }

    /// Backtracks to the root, and adds a clause simplified by what holds there. With a `glue` above 0 the clause
    /// counts as learned, and `reduce` may drop it.
    pub(super) fn add_at_root(&mut self, given: impl IntoIterator<Item = Fact>, glue: u32) {
        self.backtrack(0);
        let mut facts: SmallVec<[Fact; 8]> = SmallVec::new();
        for fact in given {
            if self.store.holds(fact) {
                return;
            } else if !self.store.fails(fact) {
                facts.push(fact);
            }
        }
        self.add_open_facts(facts, glue);
    }

    /// Adds a clause none of whose facts holds or fails at the root.
    fn add_open_facts(&mut self, mut facts: SmallVec<[Fact; 8]>, glue: u32) {
        // In a disjunction, of two bounds on one view only the weaker is needed.
        facts.sort_unstable();
        facts.dedup_by_key(|fact| fact.view);
        let covers_all = |pair: &[Fact]| { pair[0].view } == -pair[1].view && pair[0].bound + pair[1].bound <= 1;
        if facts.windows(2).any(covers_all) {
            return;
        }
        self.audit.narrow(&facts);
        match *facts {
            [] => self.contradicted = true,
            [only] => self.store.set(only, Reason::None).expect("false facts were dropped"),
            _ => {
                for fact in facts.iter().filter(|_| glue == 0) {
                    self.store.note_bounds_are_read(fact.view.variable());
                    self.brancher.add_degree(self.store.owner(fact.view.variable()), 0.25);
                }
                self.clauses.attach(&facts, glue, self.statistics.conflicts, &mut self.store);
            }
        }
    }
}
