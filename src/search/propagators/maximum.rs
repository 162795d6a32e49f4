//! `result == max(members)`, on bounds.

use crate::search::engine::{Int, Propagated, Propagator, Store, Trigger};

/// There is at least one member.
pub struct Maximum {
    pub result: Int,
    pub members: Vec<Int>,
}

impl Propagator for Maximum {
    fn triggers(&self) -> Vec<Trigger> {
        self.members.iter().copied().chain([self.result]).flat_map(Trigger::bounds).collect()
    }

    fn cost(&self) -> usize {
        3 * self.members.len()
    }

    fn propagate(&mut self, store: &mut Store) -> Propagated {
        let Maximum { result, members } = &*self;
        for member in members {
            let low = store.low(*member);
            let high = store.high(*result);
            store.infer(result.at_least(low), [member.at_least(low)])?;
            store.infer(member.at_most(high), [result.at_most(high)])?;
        }
        let highest = members.iter().map(|member| store.high(*member)).max().unwrap_or(i64::MIN);
        store.infer(result.at_most(highest), members.iter().map(|member| member.at_most(highest)))?;
        let low = store.low(*result);
        let mut able = members.iter().filter(|member| store.high(**member) >= low);
        if let (Some(only), None) = (able.next(), able.next()) {
            let others = members.iter().filter(|member| *member != only).map(|member| member.at_most(low - 1));
            store.infer(only.at_least(low), others.chain([result.at_least(low)]))?;
        }
        Ok(())
    }
}
