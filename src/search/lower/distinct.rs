//! `all_different` and `count_distinct`.

use super::Lowering;
use super::values::{FEW, MANY, takers_by_value};
use crate::model::{IntSet, Member};
use crate::search::analyse::LinearForm;
use crate::search::engine::{Fact, Int};
use crate::search::propagators::{ForwardCheck, HallIntervals, Matching, Throttled};
use std::sync::Arc;

/// Past this many members, a fact for each pair is too many.
const MOST_PAIRED: usize = 700;
/// An `all_different` is sparse if, on average, each member has at most this many values and each value at most this
/// many members.
const SPARSE: u64 = 12;
/// A matching with more choices than this is woken too often.
const MOST_MATCHED_CHOICES: u64 = 100_000;

/// A member's value, and the fact under which it takes part.
type Present = (Int, Fact);

impl Lowering {
    /// Posts `all_different` by forward checking. The members must be encoded.
    pub(super) fn differ_by_value(&mut self, guard: Fact, members: Arc<[Int]>) {
        for own in 0..members.len() {
            self.engine.add_propagator(guard, ForwardCheck { members: members.clone(), own });
        }
    }

    /// Posts `all_different`: on value literals if the domains are small enough, and otherwise on bounds, by Hall
    /// intervals. `are_derived` says that the members are results of arithmetic. Holes in their domains propagate
    /// little, so they are encoded less readily.
    pub(super) fn all_different(&mut self, guard: Fact, members: Vec<Int>, are_derived: bool) {
        let values = self.union(members.iter().copied());
        if values.size() < members.len() as u64 {
            return self.engine.add_clause([!guard]);
        }
        let is_permutation = values.size() == members.len() as u64;
        let most = if is_permutation {
            MANY
        } else if are_derived {
            FEW / 2
        } else {
            MANY.min(FEW + 4 * members.len() as u64)
        };
        let literals: u64 = members
            .iter()
            .filter(|member| !self.encoded.contains(&member.variable()))
            .map(|member| self.size(*member).min(MANY))
            .sum();
        let by_value = literals <= self.literals_left as u64
            && members.iter().all(|member| self.size(*member) <= most || self.encoded.contains(&member.variable()))
            && members.iter().all(|member| self.encode(*member, most));
        if !by_value {
            self.engine.add_propagator(guard, HallIntervals::new(members.iter().map(|member| -*member).collect()));
            return self.engine.add_propagator(guard, HallIntervals::new(members));
        }
        if is_permutation {
            for value in values.values() {
                let places: Vec<Fact> = members.iter().map(|member| self.engine.store.equals(*member, value)).collect();
                self.engine.add_clause(places.into_iter().chain([!guard]));
            }
        }
        self.add_matching(guard, &members, &values);
        if self.differ_sparsely(guard, &members).is_none() {
            self.differ_by_value(guard, members.into());
        }
    }

    fn add_matching(&mut self, guard: Fact, members: &[Int], values: &IntSet) -> Option<()> {
        let size: u64 = members.iter().map(|member| self.size(*member)).sum();
        if members.len() < self.tuning.fewest_matched || size > MOST_MATCHED_CHOICES {
            return None;
        }
        let values: Vec<i64> = values.values().collect();
        let choices = |member: &Int| {
            let literals = self.literals(*member, MANY)?.into_iter();
            Some(literals.map(|(value, takes)| (values.partition_point(|known| *known < value), takes)).collect())
        };
        let choices = members.iter().map(choices).collect::<Option<_>>()?;
        self.engine.add_propagator(guard, Throttled::while_idle(Matching::new(choices, values.len())));
        Some(())
    }

    /// Posts a sparse `all_different` as binary clauses, one for each two members that share a value. That is less work
    /// than forward checking, which visits every member. `None` if it is not sparse.
    fn differ_sparsely(&mut self, guard: Fact, members: &[Int]) -> Option<()> {
        let size: u64 = members.iter().map(|member| self.size(*member)).sum();
        if size > SPARSE * members.len() as u64 {
            return None;
        }
        let takers = takers_by_value(&self.literals_of_each(members, FEW)?);
        let pairs: u64 = takers.values().map(|takers| takers.len().pow(2) as u64).sum();
        if pairs > SPARSE * size {
            return None;
        }
        for takers in takers.values() {
            for (place, a) in takers.iter().enumerate() {
                for b in &takers[..place] {
                    self.engine.add_clause([!guard, !*a, !*b]);
                }
            }
        }
        Some(())
    }

    fn present(&mut self, members: &[Member]) -> Option<Vec<Present>> {
        members.iter().map(|member| Some((self.number_by_value(member.value)?, self.truth(member.when)))).collect()
    }

    pub(super) fn post_all_different(&mut self, guard: Fact, members: &[Member], holds: bool) -> Option<()> {
        let present = self.present(members)?;
        let undefined = members
            .iter()
            .zip(&present)
            .map(|(member, (_, when))| [*when, !self.defined(member.value)])
            .collect::<Vec<_>>();
        if holds {
            for [when, undefined] in &undefined {
                self.engine.add_clause([!guard, !*when, !*undefined]);
            }
        }
        if holds && present.iter().all(|(_, when)| *when == Fact::TRUE) {
            let are_derived =
                members.iter().all(|member| LinearForm::shifted_variable(&self.model.terms, member.value).is_none());
            self.all_different(guard, present.into_iter().map(|(value, _)| value).collect(), are_derived);
            return Some(());
        }
        let mut repeats = Vec::new();
        if let Some(takers) = self.takers(&present) {
            for takers in takers {
                let count = self.count_of(takers)?;
                if holds {
                    self.sum_at_most(guard, &count, 1);
                } else {
                    let is_repeated = self.engine.new_truth();
                    self.sum_at_least(is_repeated, &count, 2);
                    repeats.push(is_repeated);
                }
            }
        } else {
            repeats = self.repeats(&present)?;
        }
        if holds {
            for repeat in repeats {
                self.engine.add_clause([!guard, !repeat]);
            }
        } else {
            let undefined: Vec<Fact> = undefined.into_iter().map(|facts| self.all_of(facts)).collect();
            self.engine.add_clause(repeats.into_iter().chain(undefined).chain([!guard]));
        }
        Some(())
    }

    /// For each value, a fact for each member that can take it: that the member is present and does. `None` if some
    /// member has too many values.
    fn takers(&mut self, present: &[Present]) -> Option<Vec<Vec<Fact>>> {
        let most = (2 * present.len() as u64).clamp(FEW, MANY);
        let mut literals: Vec<_> =
            present.iter().map(|(value, _)| self.literals(*value, most)).collect::<Option<_>>()?;
        for (literals, (_, when)) in literals.iter_mut().zip(present) {
            for (_, takes) in literals {
                *takes = self.all_of([*takes, *when]);
            }
        }
        Some(takers_by_value(&literals).into_values().collect())
    }

    /// For each member, the fact that it and an earlier one are present and equal.
    fn repeats(&mut self, present: &[Present]) -> Option<Vec<Fact>> {
        let repeat = |(place, &(value, when)): (usize, &Present)| {
            let matches = |(other, also): &Present| {
                let facts = [self.same(value, *other), *also];
                self.all_of(facts)
            };
            let earlier: Vec<Fact> = present[..place].iter().map(matches).collect();
            let facts = [self.any_of(earlier), when];
            self.all_of(facts)
        };
        (present.len() <= MOST_PAIRED).then(|| present.iter().enumerate().map(repeat).collect())
    }

    pub(super) fn count_distinct(&mut self, members: &[Member]) -> Option<Int> {
        let present = self.present(members)?;
        let counted: Vec<Fact> = match self.takers(&present) {
            Some(takers) => takers.into_iter().map(|takers| self.any_of(takers)).collect(),
            None => self
                .repeats(&present)?
                .into_iter()
                .zip(&present)
                .map(|(repeat, (_, when))| self.all_of([!repeat, *when]))
                .collect(),
        };
        let count = self.count_of(counted)?;
        let count = self.total(&count)?;
        self.engine.add_clause([count.at_most(members.len() as i64)]);
        Some(count)
    }
}
