//! Redundant sums over *tallies*. A tally adds up the weights of the variables that have one value, as the load of a
//! bin does. If every value has a tally of the same variables, the tallies add up to the total weight, which none of
//! them implies by itself.

use super::Lowering;
use crate::model::{Node, Relation, TermId, VarId};
use crate::search::analyse::{LinearForm, Problem, Rule, named_value};
use crate::search::engine::{Fact, Int};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

const FEWEST_VARIABLES: usize = 3;

/// The variables, rising, each with its weight.
type Weighted = Vec<(VarId, i128)>;

/// `low <= rest + the weights of the variables that have the value <= high`.
struct Tally {
    value: i128,
    rest: Vec<(i128, TermId)>,
    low: i128,
    high: i128,
}

impl Lowering {
    /// Posts what each full set of tallies adds up to.
    pub(super) fn add_up_tallies(&mut self, problem: &Problem) {
        let terms = &problem.model.terms;
        let mut sets: IndexMap<Weighted, Vec<Tally>, FxBuildHasher> = IndexMap::default();
        for rule in &problem.rules {
            if let Rule::Linear { parts, low, high } = rule
                && let Some((weighted, tally)) = tally_of(problem, parts, *low, *high)
            {
                sets.entry(weighted).or_default().push(tally);
            }
        }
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
        for (weighted, mut tallies) in sets {
            tallies.sort_by_key(|tally| (tally.value, tally.high - tally.low));
            tallies.dedup_by_key(|tally| tally.value);
            let values = problem.union(&Vec::from_iter(weighted.iter().map(|(variable, _)| (*variable, 0))));
            tallies.retain(|tally| values.contains(tally.value));
            if tallies.len() as u64 == values.size() {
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

/// Reads a linear rule as a tally, negated if need be so that its first weight is positive.
fn tally_of(problem: &Problem, parts: &[(i128, TermId)], low: i128, high: i128) -> Option<(Weighted, Tally)> {
    let named =
        |term: TermId| named_value(&problem.model.terms, term).filter(|(.., relation)| *relation == Relation::Equal);
    let (first, (_, value, _)) = parts.iter().find_map(|(factor, term)| Some((*factor, named(*term)?)))?;
    let sign = first.signum();
    let mut weighted = Weighted::new();
    let mut rest = Vec::new();
    for &(factor, term) in parts {
        match named(term) {
            Some((variable, named, _)) if named == value => weighted.push((variable, sign * factor)),
            _ => rest.push((sign * factor, term)),
        }
    }
    weighted.sort_unstable();
    let (low, high) = if sign < 0 { (-high, -low) } else { (low, high) };
    (weighted.len() >= FEWEST_VARIABLES && rest.len() <= 1).then_some((weighted, Tally { value, rest, low, high }))
}
