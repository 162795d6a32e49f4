//! The fallback: test terms by interval arithmetic on the bounds of their variables.

use super::Lowering;
use crate::model::{Cone, Interval, TermId};
use crate::search::engine::Fact;
use crate::search::propagators::Checker;

type IntervalTest = Box<dyn Fn(&[Interval]) -> bool + Send>;

impl Lowering {
    /// `guard -> may_hold(the intervals of the terms)`.
    pub(super) fn check(&mut self, guard: Fact, terms: Vec<TermId>, may_hold: IntervalTest) {
        let model = self.model.clone();
        let cones: Vec<Cone> = terms.into_iter().map(|term| Cone::of(&model.terms, term)).collect();
        let mut variables: Vec<_> = cones.iter().flat_map(|cone| cone.variables.iter().copied()).collect();
        variables.sort_unstable();
        variables.dedup();
        let scope = variables.iter().map(|variable| self.variable(*variable)).collect();
        let cost = 8 * cones.iter().map(|cone| cone.work).sum::<usize>();
        let mut scratch = Vec::new();
        let may_hold = move |bounds: &[(i64, i64)]| {
            let of_variable = |variable| match bounds[variables.partition_point(|known| *known < variable)] {
                (low, high) if low == high => Interval::point(low.into()),
                (low, high) => Interval::unassigned(low, high),
            };
            may_hold(
                &cones.iter().map(|cone| cone.interval(&model.terms, &mut scratch, of_variable)).collect::<Vec<_>>(),
            )
        };
        self.engine.add_propagator(guard, Checker { scope, may_hold, cost });
    }

    /// A `Rule::Linear` whose parts are too large for variables of the engine.
    pub(super) fn check_sum(&mut self, parts: &[(i128, TermId)], low: i128, high: i128) {
        let (factors, terms): (Vec<i128>, _) = parts.iter().copied().unzip();
        let may_hold = move |values: &[Interval]| {
            let ends = || factors.iter().zip(values).map(|(factor, value)| (factor * value.low, factor * value.high));
            ends().map(|(a, b)| a.min(b)).sum::<i128>() <= high && ends().map(|(a, b)| a.max(b)).sum::<i128>() >= low
        };
        self.check(Fact::TRUE, terms, Box::new(may_hold));
    }
}
