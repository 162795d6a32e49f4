//! Sums of small variables that all differ. Only some sets of values give each total, as a player of Kakuro knows: two
//! digits that make 4 are 1 and 3. The bounds of the sum do not show that.

use super::Lowering;
use super::values::{FEW, takers_by_value};
use crate::model::VarId;
use crate::search::analyse::{Problem, Rule};
use crate::search::engine::{Fact, Int};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

const MOST_VALUES: u64 = 10;
/// A longer equation is not restated.
const MOST_PARTS: usize = 16;
/// Once an engine has truths for this many sets of values, no further equation is restated.
const MOST_COMBINATIONS: usize = 100_000;

#[derive(Default)]
struct Groups {
    /// For each variable, the small `all_different`s that it is in, by their index among the rules.
    homes: FxHashMap<VarId, Vec<usize>>,
    totals: FxHashMap<Vec<VarId>, Int>,
    combinations: usize,
}

impl Groups {
    /// Takes the most variables that share an `all_different` out of `variables`, or else any one.
    fn take_largest(&self, variables: &mut Vec<VarId>) -> Vec<VarId> {
        let homes = |variable: &VarId| self.homes.get(variable).map_or(&[][..], Vec::as_slice);
        let size = |home: &&usize| variables.iter().filter(|variable| homes(variable).contains(home)).count();
        match variables.iter().flat_map(homes).max_by_key(size) {
            Some(home) => variables.extract_if(.., |variable| homes(variable).contains(home)).collect(),
            None => Vec::from_iter(variables.pop()),
        }
    }
}

impl Lowering {
    /// Restates each equation among such variables, as one among the totals of those that differ.
    pub(super) fn add_combinations(&mut self, problem: &Problem) {
        let mut groups = Groups::default();
        for (place, rule) in problem.rules.iter().enumerate() {
            if let Rule::Distinct(members) = rule
                && members.iter().all(|(_, offset)| *offset == 0)
                && problem.union(members).size() <= MOST_VALUES
            {
                members.iter().for_each(|(variable, _)| groups.homes.entry(*variable).or_default().push(place));
            }
        }
        for rule in &problem.rules {
            if let Rule::Linear { parts, low, high } = rule
                && low == high
                && parts.len() <= MOST_PARTS
                && !groups.homes.is_empty()
                && groups.combinations < MOST_COMBINATIONS
            {
                let signed = |(factor, term): &(i128, _)| {
                    Some((*factor, problem.model.terms.as_variable(*term).filter(|_| factor.abs() == 1)?))
                };
                let parts: Option<Vec<_>> = parts.iter().map(signed).collect();
                parts.and_then(|parts| self.restate(&mut groups, &parts, *low));
            }
        }
    }

    fn restate(&mut self, groups: &mut Groups, parts: &[(i128, VarId)], total: i128) -> Option<()> {
        let mut totals = Vec::new();
        for sign in [1, -1] {
            let mut side = Vec::from_iter(parts.iter().filter(|(own, _)| *own == sign).map(|(_, variable)| *variable));
            side.sort_unstable();
            while !side.is_empty() {
                let group = groups.take_largest(&mut side);
                let int = match (&*group, groups.totals.get(&group)) {
                    ([only], _) => self.variable(*only),
                    (_, Some(known)) => *known,
                    _ => self.total_by_combinations(&group, &mut groups.combinations)?,
                };
                groups.totals.insert(group, int);
                totals.push((sign, int));
            }
        }
        let sum = self.sum_of(totals).filter(|sum| sum.parts.len() < parts.len())?;
        self.between(Fact::TRUE, &sum, total, total);
        Some(())
    }

    /// The total of variables that differ, tied to a truth for each set of values that they can have.
    fn total_by_combinations(&mut self, group: &[VarId], combinations: &mut usize) -> Option<Int> {
        let ints = Vec::from_iter(group.iter().map(|variable| self.variable(*variable)));
        let takers = takers_by_value(&self.literals_of_each(&ints, MOST_VALUES)?);
        let total = self.total_of(&ints).filter(|_| takers.len() as u64 <= MOST_VALUES)?;
        let totals = self.literals(total, FEW)?;
        let used = Vec::from_iter(takers.into_iter().map(|(value, takers)| (value, self.any_of(takers))));
        // For each fact, the sets that agree with it, of which it needs one.
        let facts = used.iter().flat_map(|(_, is_used)| [*is_used, !*is_used]).chain(totals.iter().map(|it| it.1));
        let mut supports: BTreeMap<Fact, Vec<Fact>> = facts.map(|fact| (fact, Vec::new())).collect();
        for set in (0..1u32 << used.len()).filter(|set| set.count_ones() as usize == group.len()) {
            let has = |place: usize| set >> place & 1 == 1;
            let sum =
                used.iter().enumerate().filter(|(place, _)| has(*place)).map(|(_, (value, _))| value).sum::<i64>();
            let Some((_, has_total)) = totals.iter().find(|(value, _)| *value == sum) else { continue };
            let is_set = self.engine.new_truth();
            *combinations += 1;
            let uses =
                used.iter().enumerate().map(|(place, (_, is_used))| if has(place) { *is_used } else { !*is_used });
            for fact in uses.chain([*has_total]) {
                self.engine.add_clause([!is_set, fact]);
                supports.entry(fact).or_default().push(is_set);
            }
        }
        for (fact, sets) in supports {
            self.engine.add_clause(sets.into_iter().chain([!fact]));
        }
        Some(total)
    }
}
