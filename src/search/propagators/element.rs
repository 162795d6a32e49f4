//! The element constraint, on bounds, for an array with a variable key or for an `if`. Each option has a fact that
//! selects it. Some option is selected, and the result equals every option that is.

use crate::search::engine::{Fact, Int, Propagated, Propagator, Store, Trigger};

pub struct Element {
    pub result: Int,
    pub options: Vec<(Fact, Int)>,
}

impl Element {
    /// Propagates lower bounds. With a `side` that negates, it propagates upper bounds.
    fn raise(&self, store: &mut Store, side: fn(Int) -> Int) -> Propagated {
        let result = side(self.result);
        let mut least = i64::MAX;
        for (chosen, option) in self.options.iter().map(|(chosen, option)| (*chosen, side(*option))) {
            if store.fails(chosen) {
                continue;
            }
            let low = store.low(result);
            if store.high(option) < low {
                store.infer(!chosen, [result.at_least(low), option.at_most(low - 1)])?;
                continue;
            }
            if store.holds(chosen) {
                store.infer(option.at_least(low), [chosen, result.at_least(low)])?;
                store.infer(result.at_least(store.low(option)), [chosen, option.at_least(store.low(option))])?;
            }
            least = least.min(store.low(option));
        }
        if store.holds(result.at_least(least)) {
            return Ok(());
        }
        let reason = store.because_of(|store, facts| {
            let excuse = |&(chosen, option): &(Fact, Int)| {
                Some(side(option).at_least(least)).filter(|fact| store.holds(*fact)).unwrap_or(!chosen)
            };
            facts.extend(self.options.iter().map(excuse));
        });
        store.set(result.at_least(least), reason)
    }
}

impl Propagator for Element {
    fn triggers(&self) -> Vec<Trigger> {
        let options = self.options.iter().flat_map(|(chosen, option)| [chosen.as_int(), *option]);
        options.chain([self.result]).flat_map(Trigger::bounds).collect()
    }

    fn cost(&self) -> usize {
        4 * self.options.len()
    }

    fn propagate(&mut self, store: &mut Store) -> Propagated {
        self.raise(store, |int| int)?;
        self.raise(store, |int| -int)
    }
}
