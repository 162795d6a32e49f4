//! Tighter bounds for a total of truths, some pairs of which exclude each other.

use super::Lowering;
use super::linear::LinearExpr;
use crate::search::analyse::{Problem, exclusive_pairs, exclusive_partition};
use crate::search::engine::{Fact, Int};
use crate::search::propagators::{CliqueBound, Throttled};
use rustc_hash::FxHashMap;

/// A `CliqueBound` needs a bit for each pair of truths, so their number is limited. It prunes little unless most truths
/// exclude some other, so it also needs a least number of pairs for each truth.
const MOST_PACKED: usize = 2000;
const FEWEST_PAIRS_FOR_EACH: usize = 1;

#[derive(Default)]
pub struct Exclusions {
    /// The pairs of truths that exclude each other. Each pair is listed under only one of its two.
    rivals: FxHashMap<Int, Vec<Int>>,
    /// For the truths in an at-most-one set, the index of that set. The sets are disjoint.
    set_of: FxHashMap<Int, usize>,
}

impl Lowering {
    pub(super) fn note_exclusions(&mut self, problem: &Problem) {
        let mut rivals: FxHashMap<Int, Vec<Int>> = FxHashMap::default();
        for (a, b) in exclusive_pairs(problem) {
            rivals.entry(self.variable(a)).or_default().push(self.variable(b));
        }
        let sets = exclusive_partition(problem).into_iter().enumerate();
        let members = sets.flat_map(|(place, set)| set.into_iter().map(move |variable| (variable, place)));
        let roots = members.filter(|(variable, _)| problem.is_root(*variable));
        self.exclusions =
            Exclusions { rivals, set_of: roots.map(|(variable, set)| (self.variable(variable), set)).collect() };
    }

    /// Like `total`, but uses the known exclusions to bound the result more tightly.
    pub(super) fn tight_total(&mut self, sum: &LinearExpr) -> Option<Int> {
        if self.exclusions.rivals.is_empty() {
            return self.total(sum);
        }
        let grouped = self.with_exclusions(sum)?;
        let total = self.total(&grouped)?;
        self.add_clique_bound(sum, total).or_else(|| self.add_clique_bound(&sum.negated(), -total));
        Some(total)
    }

    /// An equal sum, in which the truths that share a factor and an at-most-one set are replaced by their disjunction.
    /// It has tighter bounds, because such a set adds its factor only once.
    pub(super) fn with_exclusions(&mut self, sum: &LinearExpr) -> Option<LinearExpr> {
        let key = |&(factor, int): &(i128, Int)| (self.exclusions.set_of.get(&int).copied().ok_or(int), factor);
        let mut keyed: Vec<_> = sum.parts.iter().map(|part| (key(part), part.1)).collect();
        keyed.sort_unstable();
        let mut parts = vec![(sum.constant, Int::constant(1))];
        for alike in keyed.chunk_by(|a, b| a.0 == b.0) {
            let ((_, factor), mut int) = alike[0];
            if alike.len() > 1 {
                let any = self.any_of(alike.iter().map(|(_, truth)| truth.at_least(1)));
                int = self.indicator(any);
            }
            parts.push((factor, int));
        }
        self.sum_of(parts)
    }

    fn add_clique_bound(&mut self, sum: &LinearExpr, total: Int) -> Option<()> {
        let is_gain = |(factor, int): &(i128, Int)| *factor > 0 && self.bounds(*int) == (0, 1);
        if sum.parts.len() > MOST_PACKED || !sum.parts.iter().all(is_gain) || sum.constant.abs().max(sum.high) > 1 << 60
        {
            return None;
        }
        let mut degrees: FxHashMap<Int, usize> = sum.parts.iter().map(|(_, int)| (*int, 0)).collect();
        let pairs_of = |(_, a): &(i128, Int)| {
            let a = *a;
            self.exclusions.rivals.get(&a).into_iter().flatten().map(move |b| (a, *b))
        };
        let pairs: Vec<_> =
            sum.parts.iter().flat_map(pairs_of).filter(|(a, b)| a != b && degrees.contains_key(b)).collect();
        if pairs.is_empty() || pairs.len() < FEWEST_PAIRS_FOR_EACH * sum.parts.len() {
            return None;
        }
        for int in pairs.iter().flat_map(|(a, b)| [a, b]) {
            *degrees.get_mut(int)? += 1;
        }
        let mut parts = sum.parts.clone();
        parts.sort_by_key(|(factor, int)| (-factor, degrees[int]));
        let places: FxHashMap<Int, usize> = parts.iter().map(|(_, int)| *int).zip(0..).collect();
        let truths = parts.iter().map(|(factor, int)| (*factor as i64, int.at_least(1))).collect();
        let clique_bound =
            CliqueBound::new(truths, total + -sum.constant as i64, pairs.iter().map(|(a, b)| (places[a], places[b])));
        self.engine.add_propagator(Fact::TRUE, Throttled::new(clique_bound));
        Some(())
    }
}
