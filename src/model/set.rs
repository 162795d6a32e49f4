//! Sets of integers, as sorted runs.

use super::Progression;
use num_integer::Integer;
use smallvec::SmallVec;
use std::sync::Arc;

/// Cheap to clone, since the variables of an array share one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IntSet {
    /// The members of a run are this far apart, and all members are congruent modulo it. It is above 1 only in
    /// what came from a stepped range too long to spell out.
    step: i64,
    /// The first and last member of each run, rising, with a gap between runs.
    runs: Arc<[(i64, i64)]>,
}

impl IntSet {
    pub const LONGEST_SPELLED_OUT: usize = 4096;

    pub fn between(low: i64, high: i64) -> Self {
        IntSet { step: 1, runs: if low <= high { [(low, high)].into() } else { [].into() } }
    }

    pub fn single(value: i64) -> Self {
        IntSet::between(value, value)
    }

    pub fn progression(range: Progression) -> Self {
        match range.ends() {
            Some(ends) if range.step.abs() == 1 || range.length > Self::LONGEST_SPELLED_OUT => {
                IntSet { step: range.step.abs(), runs: [ends].into() }
            }
            _ => (0..range.length).map(|place| range.get(place)).collect(),
        }
    }

    /// The union of some ranges, in any order.
    pub fn from_runs(mut ranges: Vec<(i64, i64)>) -> Self {
        ranges.retain(|(low, high)| low <= high);
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let joins = next.0 <= kept.1.saturating_add(1);
            if joins {
                kept.1 = kept.1.max(next.1);
            }
            joins
        });
        IntSet { step: 1, runs: ranges.into() }
    }

    pub fn step(&self) -> i64 {
        self.step
    }

    pub fn runs(&self) -> &[(i64, i64)] {
        &self.runs
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    pub fn size(&self) -> u64 {
        self.runs.iter().map(|(low, high)| high.abs_diff(*low) / self.step as u64 + 1).sum()
    }

    /// The set must not be empty.
    pub fn min(&self) -> i64 {
        self.runs[0].0
    }

    /// The set must not be empty.
    pub fn max(&self) -> i64 {
        self.runs[self.runs.len() - 1].1
    }

    pub fn only(&self) -> Option<i64> {
        if let [(low, high)] = *self.runs { (low == high).then_some(low) } else { None }
    }

    pub fn values(&self) -> impl Iterator<Item = i64> + Clone {
        self.runs.iter().flat_map(|&(low, high)| (low..=high).step_by(self.step as usize))
    }

    /// The member with `place` members below it.
    pub fn nth(&self, mut place: u64) -> Option<i64> {
        self.runs.iter().find_map(|&(low, high)| {
            let length = high.abs_diff(low) / self.step as u64 + 1;
            let found = (place < length).then(|| low + place as i64 * self.step);
            place = place.saturating_sub(length);
            found
        })
    }

    /// The first run that ends at or after `value`.
    pub fn run_from(&self, value: i128) -> Option<(i64, i64)> {
        self.runs.get(self.runs.partition_point(|run| i128::from(run.1) < value)).copied()
    }

    pub fn contains(&self, value: i128) -> bool {
        let is_on_step = |low: i64| self.step == 1 || (value - i128::from(low)) % i128::from(self.step) == 0;
        self.run_from(value).is_some_and(|(low, _)| i128::from(low) <= value && is_on_step(low))
    }

    /// The common members. The `step` of `other` must be 1.
    pub fn intersection(&self, other: &IntSet) -> IntSet {
        debug_assert_eq!(other.step, 1);
        self.within(&other.runs)
    }

    /// The set without some values, which must be in rising order. The set must contain neither `i64::MIN` nor
    /// `i64::MAX`.
    pub fn without(&self, values: &[i64]) -> IntSet {
        let starts = [i64::MIN].into_iter().chain(values.iter().map(|value| value.saturating_add(1)));
        let ends = values.iter().map(|value| value.saturating_sub(1)).chain([i64::MAX]);
        self.within(&starts.zip(ends).filter(|(start, end)| start <= end).collect::<SmallVec<[_; 16]>>())
    }

    fn within(&self, allowed: &[(i64, i64)]) -> IntSet {
        let mut runs: SmallVec<[_; 16]> = SmallVec::new();
        for &(first, last) in self.runs.iter() {
            let from = allowed.partition_point(|run| run.1 < first);
            for &(low, high) in allowed[from..].iter().take_while(|run| run.0 <= last) {
                let mut low = low.max(first);
                let mut high = high.min(last);
                if self.step > 1 {
                    low = first + Integer::div_ceil(&(low - first), &self.step) * self.step;
                    high = first + (high - first) / self.step * self.step;
                }
                if low <= high {
                    runs.push((low, high));
                }
            }
        }
        let common = IntSet { step: self.step, runs: runs[..].into() };
        if self.step > 1 && common.size() <= Self::LONGEST_SPELLED_OUT as u64 {
            common.values().collect()
        } else {
            common
        }
    }

    /// Every 64-bit integer that is not in the set. The `step` must be 1.
    pub fn complement(&self) -> IntSet {
        debug_assert_eq!(self.step, 1);
        let starts = std::iter::once(Some(i64::MIN)).chain(self.runs.iter().map(|run| run.1.checked_add(1)));
        let ends = self.runs.iter().map(|run| run.0.checked_sub(1)).chain([Some(i64::MAX)]);
        IntSet { step: 1, runs: starts.zip(ends).filter_map(|(start, end)| start.zip(end)).collect() }
    }

    /// The runs with the gaps of the step filled in.
    pub fn without_step(&self) -> IntSet {
        if self.step == 1 { self.clone() } else { IntSet::from_runs(self.runs.to_vec()) }
    }

    /// Each member times `sign`, plus `offset`.
    pub fn mapped(&self, sign: i64, offset: i64) -> IntSet {
        let image = |value: i64| value.saturating_mul(sign).saturating_add(offset);
        let runs = self.runs.iter().map(|&(low, high)| (image(low).min(image(high)), image(low).max(image(high))));
        IntSet { step: self.step, runs: if sign < 0 { runs.rev().collect() } else { runs.collect() } }
    }
}

impl FromIterator<i64> for IntSet {
    fn from_iter<I: IntoIterator<Item = i64>>(values: I) -> Self {
        IntSet::from_runs(values.into_iter().map(|value| (value, value)).collect())
    }
}
