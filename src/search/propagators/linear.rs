//! `guard -> sum of factor * int <= bound`.

use crate::search::engine::{Fact, Int, Past, Propagated, Propagator, Store, Trigger};
use smallvec::SmallVec;

/// The factors are positive, no variable comes twice, and no sum of the parts and the bound overflows.
pub struct Linear {
    pub parts: Box<[(i64, Int)]>,
    pub bound: i128,
    /// The propagator handles its guard itself, instead of leaving it to the engine, so that it can make the guard
    /// false when the sum is too large.
    pub guard: Fact,
}

fn times(factor: i64, value: i64) -> i128 {
    i128::from(factor) * i128::from(value)
}

/// `room / factor`. The caller knows that the quotient fits in 64 bits.
fn share(room: i128, factor: i64) -> i64 {
    match i64::try_from(room) {
        Ok(room) if factor == 1 => room,
        Ok(room) => room / factor,
        Err(_) => (room / i128::from(factor)) as i64,
    }
}

impl Propagator for Linear {
    fn triggers(&self) -> Vec<Trigger> {
        self.parts.iter().map(|(_, int)| Trigger::Rises(*int)).chain([Trigger::holds(self.guard)]).collect()
    }

    fn condition(&self) -> Fact {
        self.guard
    }

    /// Nothing follows while the sum would fit even with every other part at its greatest.
    fn wakes_from(&self, int: Int, store: &Store) -> Option<Fact> {
        const MOST_PARTS: usize = 8;
        let is_own = |part: &&(i64, Int)| part.1 == int;
        let (factor, _) = self.parts.iter().take(MOST_PARTS).find(is_own).filter(|_| self.parts.len() <= MOST_PARTS)?;
        (int != self.guard.as_int()).then_some(())?;
        let others = self.parts.iter().filter(|part| !is_own(part));
        let room = self.bound - others.map(|&(factor, other)| times(factor, store.root_bounds(other).1)).sum::<i128>();
        let (low, high) = store.root_bounds(int);
        Some(int.at_least((room.div_euclid((*factor).into()) + 1).clamp(low.into(), high.into()) as i64))
    }

    fn cost(&self) -> usize {
        self.parts.len()
    }

    fn propagate(&mut self, store: &mut Store) -> Propagated {
        if store.fails(self.guard) {
            return Ok(());
        }
        let slack = self.bound - self.parts.iter().map(|&(factor, int)| times(factor, store.low(int))).sum::<i128>();
        if slack < 0 {
            return store.set(!self.guard, store.lazily(self.parts.len()));
        }
        if store.holds(self.guard) {
            for (place, &(factor, int)) in self.parts.iter().enumerate() {
                let low = store.low(int);
                if times(factor, store.high(int) - low) > slack {
                    store.set(int.at_most(low + share(slack, factor)), store.lazily(place))?;
                }
            }
        }
        Ok(())
    }

    /// The lower bounds usually imply the fact with room to spare. That excess is used to drop bounds from the reason
    /// and to weaken the last one, which makes nogoods more general. `tag` is the index of the part that was bounded,
    /// or the number of parts if the guard was refuted.
    fn explain(&self, fact: Fact, tag: usize, past: &Past<'_>, into: &mut Vec<Fact>) {
        let mut excess = -self.bound - 1;
        let mut risen: SmallVec<[(i64, Int, i64); 32]> = SmallVec::new();
        for (place, &(factor, int)) in self.parts.iter().enumerate() {
            if place == tag {
                excess += times(factor, int.bound_in(!fact));
                into.push(self.guard);
                continue;
            }
            let least = past.store.root_bounds(int).0;
            let low = if past.store.low(int) == least { least } else { past.low(int) };
            excess += times(factor, low);
            if low > least {
                risen.push((factor, int, low));
            }
        }
        let mut last = None;
        for &(factor, int, low) in &risen {
            let gain = times(factor, low - past.store.root_bounds(int).0);
            if gain <= excess {
                excess -= gain;
            } else {
                into.extend(last.replace((factor, int, low)).map(|(_, int, low): (i64, Int, i64)| int.at_least(low)));
            }
        }
        into.extend(last.map(|(factor, int, low)| int.at_least(low - share(excess, factor))));
    }
}
