//! Redundant sums over tallies. If every value has a tally of the same variables, the tallies add up to the total
//! weight, which none of them implies by itself.

use super::Lowering;
use crate::model::{Node, TermId};
use crate::search::analyse::tallies::{self, Tally, tally_of};
use crate::search::analyse::{LinearForm, Problem};
use crate::search::engine::{Fact, Int};

impl Lowering {
    /// Posts what each full set of tallies adds up to.
    pub(super) fn add_up_tallies(&mut self, problem: &Problem) {
        let terms = &problem.model.terms;
        let mut sets = tallies::of_rules(problem);
        let mut totals: Vec<TermId> =
            self.numbers.keys().copied().filter(|term| matches!(terms[*term], Node::Sum(_))).collect();
        totals.sort_unstable();
        for total in totals.into_iter().filter(|total| !terms.bounds(*total).partial) {
            let Some(LinearForm { mut parts, constant }) = LinearForm::of(terms, &[(1, total)]) else { continue };
            parts.push((-1, total));
            if let Some((weighted, tally)) = tally_of(problem, &parts, -constant, -constant) {
                sets.entry(weighted).or_default().push(tally);
            }
        }
        for (weighted, tallies) in sets {
            if let Some(tallies) = tallies::one_for_each_value(problem, &weighted, tallies) {
                let weight = weighted.iter().map(|(_, weight)| (*weight, Int::constant(1))).collect();
                self.add_up(&tallies, |_| 1, weight);
                let moment = weighted.iter().map(|(variable, weight)| (*weight, self.variable(*variable))).collect();
                if tallies.iter().all(|tally| tally.low == tally.high && !tally.rest.is_empty()) {
                    self.add_up(&tallies, |value| value, moment);
                }
            }
        }
    }

    /// Posts the sum of the tallies, each multiplied by `times(value)`. `tallied` is what their weighted variables come
    /// to in that sum.
    fn add_up(&mut self, tallies: &[Tally], times: fn(i128) -> i128, mut tallied: Vec<(i128, Int)>) -> Option<()> {
        let (mut low, mut high) = (0i128, 0i128);
        for tally in tallies {
            let times = times(tally.value);
            let [a, b] = [tally.low.checked_mul(times)?, tally.high.checked_mul(times)?];
            low = low.checked_add(a.min(b))?;
            high = high.checked_add(a.max(b))?;
            for (factor, term) in &tally.rest {
                tallied.push((factor.checked_mul(times)?, self.number(*term)?));
            }
        }
        let sum = self.sum_of(tallied)?;
        self.bound_both_ways(
            Fact::TRUE,
            &sum,
            low.clamp(sum.low - 1, sum.high + 1),
            high.clamp(sum.low - 1, sum.high + 1),
        );
        Some(())
    }
}
