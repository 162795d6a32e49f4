//! A *tally* adds up the weights of the variables that have one value, as the load of a bin does.

use super::{Problem, Rule, named_value};
use crate::model::{Relation, TermId, VarId};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

const FEWEST_VARIABLES: usize = 3;

/// The variables, rising, each with its weight.
pub type Weighted = Vec<(VarId, i128)>;

/// `low <= rest + the weights of the variables that have the value <= high`.
pub struct Tally {
    pub value: i128,
    pub rest: Vec<(i128, TermId)>,
    pub low: i128,
    pub high: i128,
}

/// The rules that are tallies, by the variables and weights that they add up.
pub fn of_rules(problem: &Problem) -> IndexMap<Weighted, Vec<Tally>, FxBuildHasher> {
    let mut sets: IndexMap<Weighted, Vec<Tally>, FxBuildHasher> = IndexMap::default();
    for rule in &problem.rules {
        if let Rule::Linear { parts, low, high } = rule
            && let Some((weighted, tally)) = tally_of(problem, parts, *low, *high)
        {
            sets.entry(weighted).or_default().push(tally);
        }
    }
    sets
}

/// The tightest tally for each value that the variables can take, in order. `None` if a value has none.
pub fn one_for_each_value(problem: &Problem, weighted: &Weighted, mut tallies: Vec<Tally>) -> Option<Vec<Tally>> {
    tallies.sort_by_key(|tally| (tally.value, tally.high - tally.low));
    tallies.dedup_by_key(|tally| tally.value);
    let values = problem.union(&Vec::from_iter(weighted.iter().map(|(variable, _)| (*variable, 0))));
    tallies.retain(|tally| values.contains(tally.value));
    (tallies.len() as u64 == values.size()).then_some(tallies)
}

/// Reads a linear rule as a tally, negated if need be so that its first weight is positive.
pub fn tally_of(problem: &Problem, parts: &[(i128, TermId)], low: i128, high: i128) -> Option<(Weighted, Tally)> {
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
