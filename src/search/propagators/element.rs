//! The element constraint, on bounds, for an array with a variable key or for an `if`. Each option has a fact that
//! selects it. Exactly one option is selected, and the result equals it.
//!
//! It is incremental. A change to one option is checked alone, and each bound of the result watches one option that
//! supports it, so the options are scanned only when a support is lost or the result moves.

use crate::search::engine::{Fact, Int, Past, Priority, Propagated, Propagator, Store, Trigger};

const MOST_CHEAP_OPTIONS: usize = 10;
/// Choices that feed one another can raise their bounds in small steps for a very long time. So at one node of the
/// search, the options move the result only this often, unless one is selected.
const MOST_MOVES: u32 = 6;

/// Lower bounds are side 0. Upper bounds are propagated as the lower bounds of the negations.
#[inline]
fn on_side(side: usize, int: Int) -> Int {
    if side == 0 { int } else { -int }
}

pub struct Element {
    result: Int,
    options: Vec<(Fact, Int)>,
    /// Hints, which backtracking need not restore: the option that was selected last, and a support for each side.
    selected: usize,
    supports: [usize; 2],
    has_run: bool,
    /// The moves of the result since `Store::descents` was `node`.
    moves: u32,
    node: u64,
}

impl Element {
    pub fn new(result: Int, options: Vec<(Fact, Int)>) -> Element {
        Element { result, options, selected: 0, supports: [0; 2], has_run: false, moves: 0, node: 0 }
    }

    /// Rules an option out if it cannot equal the result, and makes the two equal if it is selected.
    fn check(&mut self, store: &mut Store, place: usize) -> Propagated {
        let (chosen, option) = self.options[place];
        if store.fails(chosen) {
            return Ok(());
        }
        for (result, option) in [(self.result, option), (-self.result, -option)] {
            let low = store.low(result);
            if store.high(option) < low {
                return store.infer(!chosen, [result.at_least(low), option.at_most(low - 1)]);
            }
            if store.holds(chosen) {
                self.selected = place;
                store.infer(option.at_least(low), [chosen, result.at_least(low)])?;
                store.infer(result.at_least(store.low(option)), [chosen, option.at_least(store.low(option))])?;
            }
        }
        Ok(())
    }

    /// Finds an option that allows the result's bound on one side, or else raises that bound to the least option.
    fn support(&mut self, store: &mut Store, side: usize) -> Propagated {
        let (result, first) = (on_side(side, self.result), self.supports[side]);
        let mut least = None;
        for place in (first..self.options.len()).chain(0..first) {
            let (chosen, option) = self.options[place];
            let low = store.low(on_side(side, option));
            store.extra_work += usize::from(place % 2 == 1);
            if !store.fails(chosen) && least.is_none_or(|least| low < least) {
                (least, self.supports[side]) = (Some(low), place);
                if low <= store.low(result) {
                    return Ok(());
                }
            }
        }
        self.moves += 1;
        least.map_or(Ok(()), |least| store.set(result.at_least(least), store.lazily(side)))
    }
}

impl Propagator for Element {
    /// The tag is an option's place, or their number for the result.
    fn triggers(&self) -> Vec<Trigger> {
        let own = self.options.len() as u32;
        let options = self.options.iter().zip(0..).flat_map(|(&(chosen, option), tag)| {
            let [rises, falls] = [option, -option].map(|side| Trigger::NoticeIf(chosen, side, tag));
            [Trigger::Notice(chosen.as_int(), tag), Trigger::holds(!chosen), rises, falls]
        });
        options.chain([Trigger::Notice(self.result, own), Trigger::Notice(-self.result, own)]).collect()
    }

    fn cost(&self) -> usize {
        8
    }

    fn work_to_explain(&self) -> usize {
        self.options.len() / 2
    }

    fn priority(&self) -> Priority {
        if self.options.len() > MOST_CHEAP_OPTIONS { Priority::Costly } else { Priority::Cheap }
    }

    fn propagate(&mut self, store: &mut Store) -> Propagated {
        let mut has_result_moved = !std::mem::replace(&mut self.has_run, true);
        store.extra_work += store.notices.len() / 2;
        while let Some(tag) = store.notices.pop() {
            match tag as usize {
                place if place < self.options.len() => self.check(store, place)?,
                _ => has_result_moved = true,
            }
        }
        if has_result_moved && store.holds(self.options[self.selected].0) {
            self.check(store, self.selected)?;
        } else if has_result_moved {
            store.extra_work += self.options.len() / 2;
            (0..self.options.len()).try_for_each(|place| self.check(store, place))?;
        }
        if std::mem::replace(&mut self.node, store.descents) != store.descents {
            self.moves = 0;
        }
        if store.holds(self.options[self.selected].0) || self.moves >= MOST_MOVES && store.level() > 0 {
            return Ok(());
        }
        self.support(store, 0)?;
        self.support(store, 1)
    }

    /// Each option was at least the bound, or had been ruled out.
    fn explain(&self, fact: Fact, side: usize, past: &Past<'_>, into: &mut Vec<Fact>) {
        let bound = on_side(side, self.result).bound_in(fact);
        for (chosen, option) in self.options.iter().map(|(chosen, option)| (*chosen, on_side(side, *option))) {
            if !past.store.always_holds(option.at_least(bound)) && !past.store.always_holds(!chosen) {
                into.push(if past.low(option) >= bound { option.at_least(bound) } else { !chosen });
            }
        }
    }
}
