//! Plans a sweep. Its *key* is the state of the dynamic programme: what must be remembered of the variables so far,
//! packed as bit fields into 128 bits.
//!
//! A half-decided sum keeps its partial total, an `all_different` the values that are taken, and any other rule the
//! values of its variables.

use super::order;
use crate::model::{Cone, Model, Node, Relation, VarId};
use crate::search::analyse::{LinearForm, Problem, Rule};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The most values in all the domains together, since the plan has tables by value.
const MOST_VALUES: u64 = 2_000_000;
/// The most variables that the rules may read, added up over the rules.
const MOST_IN_SCOPES: usize = 2_000_000;
/// The most work on planning one variable order. Planning cannot be paused, so it gives up instead.
const MOST_PLANNING_WORK: usize = 20_000_000;

#[derive(Clone, Copy, Default)]
pub struct Field {
    shift: u32,
    mask: u128,
}

impl Field {
    #[inline]
    pub fn get(self, key: u128) -> u128 {
        key >> self.shift & self.mask
    }

    /// The value shifted into the field's position. A default field has no bits, and gives 0.
    #[inline]
    pub fn put(self, value: u128) -> u128 {
        (value & self.mask) << self.shift
    }

    fn bits(self) -> u128 {
        self.mask << self.shift
    }
}

/// What happens when one variable takes its value.
#[derive(Default)]
pub struct Stage {
    pub variable: usize,
    /// A mask of the key's bits that this stage copies unchanged.
    pub kept: u128,
    /// The field that stores the index of the variable's value, if a later stage needs it.
    pub own: Field,
    pub differences: Vec<Difference>,
    pub takings: Vec<Taking>,
    pub additions: Vec<Addition>,
}

impl Stage {
    fn written_bits(&self) -> u128 {
        let mut bits = self.own.bits();
        for taking in &self.takings {
            bits |= taking.after.bits();
        }
        for addition in &self.additions {
            bits |= addition.after.field.bits();
        }
        bits
    }
}

/// The stage's variable must differ from an earlier one.
pub struct Difference {
    pub earlier: Field,
    /// For each value of the stage's variable, the index of the earlier variable's value that clashes with it.
    pub clashes: Vec<Option<usize>>,
}

/// The stage's variable takes a value in an `all_different`.
pub struct Taking {
    /// The values that are taken, as bits.
    pub before: Field,
    pub after: Field,
    /// For each value of the stage's variable, its bit in the set of taken values.
    pub bits: Vec<u128>,
}

/// `factor * term`, where the term's last variable is the stage's.
pub struct Decided {
    pub factor: i128,
    pub cone: Cone,
    /// For each variable of the term, its number in the plan and its field.
    pub places: Vec<(usize, Field)>,
}

/// The field of a partial total, which stores the total minus `least`.
#[derive(Clone, Copy)]
pub struct PartialTotal {
    field: Field,
    least: i128,
}

impl PartialTotal {
    #[inline]
    pub fn get(self, key: u128) -> i128 {
        self.field.get(key) as i128 + self.least
    }

    #[inline]
    pub fn put(self, total: i128) -> u128 {
        self.field.put((total - self.least) as u128)
    }
}

/// Both ends are included.
#[derive(Clone, Copy, Default)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    #[inline]
    pub fn contains(self, total: i128) -> bool {
        self.low <= total && total <= self.high
    }
}

/// The stage's variable adds to a sum.
pub struct Addition {
    pub before: PartialTotal,
    pub after: PartialTotal,
    /// What each value adds through the terms of this variable alone.
    pub table: Vec<i128>,
    /// The other terms that are now decided.
    pub terms: Vec<Decided>,
    /// `possible` holds the partial totals that can still end within the rule's range. `safe` holds those that will,
    /// whatever the remaining terms add.
    pub possible: Interval,
    pub safe: Interval,
    /// A total that is not allowed, though it is in range.
    pub excluded: Option<i128>,
}

pub struct Plan {
    pub model: Arc<Model>,
    pub values: Vec<Vec<i64>>,
    pub stages: Vec<Stage>,
    /// The most bits that a key ever holds.
    pub width: u32,
}

/// Plans a few variable orders, and keeps the one with the narrowest key. `None` if no key fits, the domains are too
/// large, or there is a hidden variable.
pub fn plan(problem: &Problem) -> Option<Plan> {
    let total: u64 =
        problem.variables.iter().map(|variable| problem.domains[*variable].size()).fold(0, u64::saturating_add);
    if problem.has_hidden() || total > MOST_VALUES {
        return None;
    }
    let local: FxHashMap<VarId, usize> = problem.variables.iter().copied().zip(0..).collect();
    let mut room = MOST_IN_SCOPES;
    let scope_of = |rule| {
        let scope = problem.scope(rule);
        room = room.checked_sub(scope.len())?;
        Some(scope.iter().map(|variable| local[variable]).collect())
    };
    let scopes: Vec<Vec<usize>> = problem.rules.iter().map(scope_of).collect::<Option<_>>()?;
    let values: Vec<Vec<i64>> =
        problem.variables.iter().map(|variable| problem.domains[*variable].values().collect()).collect();
    let lay_out = |order: Vec<usize>| {
        let mut positions = vec![0; order.len()];
        for (position, variable) in order.iter().enumerate() {
            positions[*variable] = position;
        }
        Planner {
            problem,
            local: &local,
            values: &values,
            positions,
            used: vec![0; order.len() + 1],
            work_left: MOST_PLANNING_WORK,
        }
        .lay_out(&order)
    };
    let (width, stages) =
        order::candidates(values.len(), &scopes).into_iter().filter_map(lay_out).min_by_key(|(width, _)| *width)?;
    Some(Plan { model: problem.model.clone(), values, stages, width })
}

struct Planner<'p> {
    problem: &'p Problem,
    local: &'p FxHashMap<VarId, usize>,
    values: &'p [Vec<i64>],
    positions: Vec<usize>,
    /// The bits in use after each stage.
    used: Vec<u128>,
    work_left: usize,
}

/// A rule as `low <= sum of factor * term <= high`, with perhaps one total left out.
struct Total {
    terms: Vec<Term>,
    excluded: Option<i128>,
    low: i128,
    high: i128,
}

struct Term {
    factor: i128,
    cone: Cone,
    /// The bounds of `factor * term`.
    reach: Interval,
}

impl Planner<'_> {
    fn position(&self, variable: VarId) -> usize {
        self.positions[self.local[&variable]]
    }

    /// The stage at which all the variables have their values.
    fn last_position(&self, variables: &[VarId]) -> usize {
        variables.iter().map(|variable| self.position(*variable)).max().unwrap_or(0)
    }

    fn spend(&mut self, work: usize) -> Option<()> {
        self.work_left = self.work_left.checked_sub(work)?;
        Some(())
    }

    /// Allocates a field for numbers up to `largest`, which is in use from stage `first` until stage `last` reads it.
    /// `None` if the key has no room.
    fn allocate(&mut self, largest: u128, first: usize, last: usize) -> Option<Field> {
        if largest == 0 || first >= last {
            return Some(Field::default());
        }
        self.spend(last - first)?;
        let mask = u128::MAX >> largest.leading_zeros();
        let busy = self.used[first..last].iter().fold(0, |busy, used| busy | used);
        let shift = (0..=largest.leading_zeros()).find(|shift| busy & mask << shift == 0)?;
        for used in &mut self.used[first..last] {
            *used |= mask << shift;
        }
        Some(Field { shift, mask })
    }

    fn total(&self, rule: &Rule) -> Option<Total> {
        let terms = &self.problem.model.terms;
        let term = |&(factor, term): &(i128, _)| {
            let bounds = terms.bounds(term);
            let [a, b] = [factor * bounds.low, factor * bounds.high];
            Term { factor, cone: Cone::of(terms, term), reach: Interval { low: a.min(b), high: a.max(b) } }
        };
        match rule {
            Rule::Linear { parts, low, high } => {
                Some(Total { terms: parts.iter().map(term).collect(), excluded: None, low: *low, high: *high })
            }
            Rule::Other(truth, holds)
                if let Node::Compare(relation @ (Relation::Equal | Relation::NotEqual), a, b) = terms[*truth]
                    && (relation == Relation::NotEqual) == *holds
                    && !(terms.bounds(a).partial || terms.bounds(b).partial)
                    && let Some(LinearForm { parts, constant }) = LinearForm::of(terms, &[(1, a), (-1, b)])
                    && let Some((low, high)) = LinearForm::reach(&parts, terms).filter(|_| parts.len() > 2) =>
            {
                Some(Total { terms: parts.iter().map(term).collect(), excluded: Some(-constant), low, high })
            }
            Rule::Other(truth, holds) => Some(Total {
                terms: vec![term(&(1, *truth))],
                excluded: None,
                low: (*holds).into(),
                high: (*holds).into(),
            }),
            Rule::Differ { .. } | Rule::Distinct(_) => None,
        }
    }

    /// For the variable of each stage, the last stage that needs its value.
    fn last_reads(&self, totals: &[Total]) -> Vec<usize> {
        let mut last_read = vec![0; self.positions.len()];
        let mut read_together = |variables: &[VarId]| {
            let last = self.last_position(variables);
            for position in variables.iter().map(|variable| self.position(*variable)) {
                last_read[position] = last.max(last_read[position]);
            }
        };
        for rule in &self.problem.rules {
            if let Rule::Differ { a, b, .. } = *rule {
                read_together(&[a, b]);
            }
        }
        for term in totals.iter().flat_map(|total| &total.terms) {
            read_together(&term.cone.variables);
        }
        last_read
    }

    /// The stages for one variable order, after the width of their widest key in bits.
    fn lay_out(mut self, order: &[usize]) -> Option<(u32, Vec<Stage>)> {
        let rules = &self.problem.rules;
        let totals: Vec<Total> = rules.iter().filter_map(|rule| self.total(rule)).collect();
        let last_read = self.last_reads(&totals);
        let mut stages = Vec::new();
        for (position, &variable) in order.iter().enumerate() {
            let last_place = self.values[variable].len().saturating_sub(1);
            let own = self.allocate(last_place as u128, position, last_read[position])?;
            stages.push(Stage { variable, own, ..Stage::default() });
        }
        for rule in rules {
            if let Rule::Differ { a, b, offset } = *rule {
                self.add_difference(a, b, offset, &mut stages)?;
            }
        }
        for rule in rules {
            if let Rule::Distinct(members) = rule {
                self.add_takings(members, &mut stages)?;
            }
        }
        for total in totals {
            self.add_total(total, &mut stages)?;
        }
        for (stage, used) in stages.iter_mut().zip(&self.used) {
            stage.kept = used & !stage.written_bits();
        }
        let width = self.used.iter().map(|used| used.count_ones()).max().unwrap_or(0);
        Some((width, stages))
    }

    fn add_difference(&mut self, a: VarId, b: VarId, offset: i64, stages: &mut [Stage]) -> Option<()> {
        let (later, earlier, offset) =
            if self.position(a) > self.position(b) { (a, b, offset) } else { (b, a, -offset) };
        let ours = &self.values[self.local[&later]];
        let theirs = &self.values[self.local[&earlier]];
        self.spend(ours.len())?;
        let clashes = ours.iter().map(|value| theirs.binary_search(&(value - offset)).ok()).collect();
        let difference = Difference { earlier: stages[self.position(earlier)].own, clashes };
        stages[self.position(later)].differences.push(difference);
        Some(())
    }

    fn add_takings(&mut self, members: &[(VarId, i64)], stages: &mut [Stage]) -> Option<()> {
        let union = self.problem.union(members);
        if union.size() >= u128::BITS.into() {
            return None;
        }
        let union: Vec<i64> = union.values().collect();
        let mut members: Vec<(usize, i64)> =
            members.iter().map(|(variable, offset)| (self.position(*variable), *offset)).collect();
        members.sort_unstable();
        let first = members[0].0;
        let last = members[members.len() - 1].0;
        let field = self.allocate((1 << union.len()) - 1, first, last)?;
        for own in members.chunk_by(|a, b| a.0 == b.0) {
            let position = own[0].0;
            let stage = &mut stages[position];
            let bit = |value: i64| 1 << union.partition_point(|known| *known < value);
            let bits = self.values[stage.variable]
                .iter()
                .map(|value| own.iter().fold(0, |bits, (_, offset)| bits | bit(value + offset)));
            let unless = |end: usize| if position == end { Field::default() } else { field };
            stage.takings.push(Taking { before: unless(first), after: unless(last), bits: bits.collect() });
        }
        Some(())
    }

    fn add_total(&mut self, Total { mut terms, excluded, low, high }: Total, stages: &mut [Stage]) -> Option<()> {
        let due = |term: &Term| self.last_position(&term.cone.variables);
        terms.sort_by_cached_key(due);
        let dues: Vec<usize> = terms.iter().map(due).collect();
        let mut rest = Interval::default();
        for Term { reach, .. } in &terms {
            rest.low += reach.low;
            rest.high += reach.high;
        }
        let mut terms = terms.into_iter();
        let mut scratch = Vec::new();
        let mut additions: Vec<(usize, Addition)> = Vec::new();
        let mut so_far = Interval::default();
        let mut largest = 0;
        for group in dues.chunk_by(|a, b| a == b) {
            let position = group[0];
            let values = &self.values[stages[position].variable];
            let mut table = vec![0; values.len()];
            let mut others = Vec::new();
            for Term { factor, cone, reach } in terms.by_ref().take(group.len()) {
                so_far.low += reach.low;
                so_far.high += reach.high;
                rest.low -= reach.low;
                rest.high -= reach.high;
                if cone.variables.len() == 1 {
                    self.spend(cone.work * values.len())?;
                    for (sum, value) in table.iter_mut().zip(values) {
                        *sum += factor * cone.value(&self.problem.model.terms, &mut scratch, |_| *value);
                    }
                } else {
                    let places = cone
                        .variables
                        .iter()
                        .map(|variable| (self.local[variable], stages[self.position(*variable)].own))
                        .collect();
                    others.push(Decided { factor, cone, places });
                }
            }
            let possible = Interval { low: so_far.low.max(low - rest.high), high: so_far.high.min(high - rest.low) };
            let safe = match excluded {
                Some(excluded) => Interval { low: possible.low.max(excluded + 1 - rest.low), high: possible.high },
                None => Interval { low: possible.low.max(low - rest.low), high: high - rest.high },
            };
            largest = largest.max(possible.high - possible.low);
            // The fields are filled in below, once `largest` is known.
            let least_before = additions.last().map_or(0, |(_, earlier)| earlier.after.least);
            let before = PartialTotal { field: Field::default(), least: least_before };
            let after = PartialTotal { field: Field::default(), least: possible.low };
            additions
                .push((position, Addition { before, after, table, terms: others, possible, safe, excluded: None }));
        }
        let first = dues[0];
        let last = dues[dues.len() - 1];
        let field = self.allocate(largest as u128, first, last)?;
        for (position, mut addition) in additions {
            addition.before.field = if position == first { Field::default() } else { field };
            addition.after.field = if position == last { Field::default() } else { field };
            addition.excluded = excluded.filter(|_| position == last);
            stages[position].additions.push(addition);
        }
        Some(())
    }
}
