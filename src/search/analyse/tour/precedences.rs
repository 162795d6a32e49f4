//! Times that follow from a tour, but are not one to a node: a flow shop has one for each job on each machine. Their
//! rules are all of the form "this time is at least that one plus a lag", and some hold only if an arc is taken.

use super::successors::{Reader, Reads};
use super::supposing::{Affine, ENDLESS, Range};
use crate::model::{FastSet, VarId};
use crate::search::analyse::{LinearForm, Rule};
use rustc_hash::FxHashSet;

const MOST_PRECEDENCES: usize = 6_000_000;
/// No time or lag is further from zero, so that no sum along a path overflows.
const LARGEST: i128 = 1 << 38;

/// `later >= earlier + lag`, by places in `Timing::variables`. The place after the last is a time that is always 0.
#[derive(Clone, Copy)]
pub struct Precedence {
    pub earlier: u32,
    pub later: u32,
    pub lag: i64,
}

#[derive(Default)]
pub struct Timing {
    pub variables: Vec<VarId>,
    pub fixed: Vec<Precedence>,
    /// By arc, like the costs of a tour. Empty if there are no variables.
    pub by_arc: Vec<Vec<Precedence>>,
}

/// The earlier variable, if any, the later one and the lag.
type Found = (Option<VarId>, VarId, i64);

impl Reader<'_> {
    /// `Some(None)` if the range always holds, and `None` if it is no precedence.
    fn precedence(&self, Range { sum, low, high }: Range, taken: &FxHashSet<VarId>) -> Option<Option<Found>> {
        let (sign, lag) = match (low <= -ENDLESS, high >= ENDLESS) {
            _ if sum.parts.is_empty() => return (low..=high).contains(&sum.constant).then_some(None),
            (false, true) => (1, low - sum.constant),
            (true, false) => (-1, sum.constant - high),
            _ => return None,
        };
        let is_time = |(variable, _): &(VarId, i128)| {
            let is_free = !taken.contains(variable) && self.problem.model.lists_owning(*variable).is_none();
            is_free && self.problem.is_plain_range(*variable) && self.problem.magnitude(*variable) < LARGEST
        };
        (sum.parts.iter().all(is_time) && lag.abs() < LARGEST).then_some(())?;
        match *sum.parts {
            [(later, own)] if own == sign => Some(Some((None, later, lag as i64))),
            [(later, a), (earlier, b)] | [(earlier, b), (later, a)] if (a, b) == (sign, -sign) => {
                Some(Some((Some(earlier), later, lag as i64)))
            }
            _ => None,
        }
    }

    fn on_arcs(&mut self, rule: &Rule, taken: &FxHashSet<VarId>) -> Option<Vec<(usize, Found)>> {
        let Rule::Other(term, _) = rule else { return None };
        let Reads::One(from) = self.reads[term.index()] else { return None };
        let mut found = Vec::new();
        for (to, ranges) in self.ranges_by_arc(from as usize, rule)? {
            for range in ranges {
                found.extend(self.precedence(range, taken)?.map(|it| (from as usize * self.next.len() + to, it)));
            }
        }
        Some(found)
    }

    fn always(&self, rule: &Rule, taken: &FxHashSet<VarId>) -> Option<Found> {
        let (terms, Rule::Linear { parts, low, high }) = (&self.problem.model.terms, rule) else { return None };
        let (least, most) = LinearForm::reach(parts, terms)?;
        let parts =
            parts.iter().map(|(factor, part)| Some((terms.as_variable(*part)?, *factor))).collect::<Option<_>>()?;
        let (low, high) = (if *low > least { *low } else { -ENDLESS }, if *high < most { *high } else { ENDLESS });
        self.precedence(Range { sum: Affine { parts, constant: 0 }, low, high }, taken)?
    }

    /// Takes over the precedences on arcs, and those that always hold within the same arrays. The variables that are
    /// `taken` belong to dimensions.
    pub(super) fn timing(&mut self, is_left: &mut [bool], taken: &FxHashSet<VarId>) -> Timing {
        let problem = self.problem;
        let mut on_arcs = Vec::new();
        for (rule, is_left) in problem.rules.iter().zip(&mut *is_left).filter(|(_, is_left)| **is_left) {
            if let Some(found) = (on_arcs.len() < MOST_PRECEDENCES).then(|| self.on_arcs(rule, taken)).flatten() {
                on_arcs.extend(found);
                *is_left = false;
            }
        }
        let ends = |(earlier, later, _): &Found| earlier.iter().copied().chain([*later]).collect::<Vec<_>>();
        let mut variables = FastSet::from_iter(on_arcs.iter().flat_map(|(_, found)| ends(found)));
        let arrays = FxHashSet::from_iter(variables.iter().map(|variable| problem.model.owners[*variable]));
        let is_within = |found: &Found| ends(found).iter().all(|end| arrays.contains(&problem.model.owners[*end]));
        let mut fixed = Vec::new();
        for (rule, is_left) in problem.rules.iter().zip(is_left).filter(|(_, is_left)| **is_left) {
            if let Some(found) = self.always(rule, taken).filter(is_within) {
                variables.extend(ends(&found));
                fixed.push(found);
                *is_left = false;
            }
        }
        let place =
            |variable: Option<VarId>| variable.and_then(|it| variables.get_index_of(&it)).unwrap_or(variables.len());
        let placed = |(earlier, later, lag): Found| Precedence {
            earlier: place(earlier) as u32,
            later: place(Some(later)) as u32,
            lag,
        };
        let mut by_arc = vec![Vec::new(); if variables.is_empty() { 0 } else { self.next.len().pow(2) }];
        on_arcs.into_iter().for_each(|(arc, found)| by_arc[arc].push(placed(found)));
        Timing {
            fixed: fixed.into_iter().map(placed).collect(),
            by_arc,
            variables: variables.iter().copied().collect(),
        }
    }
}
