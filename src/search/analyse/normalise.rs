//! Splits the instances into rules, and folds what concerns one variable into its domain.

use super::{LinearForm, Problem, Rule};
use crate::model::{Cone, Cube, Gather, IntSet, LARGEST_VALUE, Member, Model, Node, Relation, TermId, Terms, VarId};
use indexmap::IndexMap;
use num_integer::Integer;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::sync::Arc;

/// The evaluations that testing each value of a variable may take, over the whole model.
const MOST_TESTS: usize = 20_000_000;

/// A domain with more values could come out with too many holes to be worth having.
const MOST_VALUES_TESTED: u64 = 100_000;
/// `strike_fixed_values` is quadratic in the size of an `all_different`, so one that needs more removals than this is
/// left to the search.
const MOST_STRIKES: usize = 1_000_000;

struct Normaliser<'m> {
    terms: &'m Terms,
    problem: Problem,
    /// The ranges to remove from each domain. They are removed together at the end, since one at a time would be
    /// quadratic.
    excluded: FxHashMap<VarId, Vec<(i64, i64)>>,
    scratch: Vec<i128>,
    tests_left: usize,
}

pub fn normalise(model: &Arc<Model>) -> Problem {
    let instances = model.instances.iter().map(|instance| instance.term);
    requiring(model, Vec::from_iter(model.premises()).into_iter().rev().chain(instances))
}

/// The problem in which these truths must hold, and no others.
pub fn requiring(model: &Arc<Model>, truths: impl DoubleEndedIterator<Item = TermId>) -> Problem {
    let Normaliser { mut problem, excluded, .. } = split(model, truths);
    for (variable, ranges) in excluded {
        problem.restrict(variable, &IntSet::from_runs(ranges).complement());
    }
    problem
}

/// The cube in which some truths hold, if each of them comes down to the values of single variables.
pub fn unary_cube(model: &Arc<Model>, truths: impl DoubleEndedIterator<Item = TermId>) -> Option<Cube> {
    let Normaliser { problem, excluded, .. } = split(model, truths);
    let allowed = excluded.into_iter().map(|(variable, ranges)| (variable, IntSet::from_runs(ranges).complement()));
    (problem.rules.is_empty() && !problem.is_contradictory).then(|| allowed.collect())
}

fn split(model: &Arc<Model>, truths: impl DoubleEndedIterator<Item = TermId>) -> Normaliser<'_> {
    let problem = Problem::unconstrained(model.clone());
    let terms = &model.terms;
    let mut normaliser =
        Normaliser { terms, problem, excluded: FxHashMap::default(), scratch: Vec::new(), tests_left: MOST_TESTS };
    let mut todo = Vec::from_iter(truths.rev().map(|truth| (truth, true)));
    let mut seen = vec![[false; 2]; terms.count()];
    while let Some((term, holds)) = todo.pop() {
        let bounds = terms.bounds(term);
        match (&terms[term], holds) {
            _ if std::mem::replace(&mut seen[term.index()][usize::from(holds)], true) => {}
            _ if bounds.low == bounds.high => normaliser.problem.is_contradictory |= (bounds.low == 1) != holds,
            (Node::Not(inner), _) => todo.push((*inner, !holds)),
            (Node::All(parts), true) | (Node::Any(parts), false) => {
                todo.extend(parts.iter().rev().map(|part| (*part, holds)));
            }
            _ => normaliser.add(term, holds),
        }
    }
    normaliser
}

fn clamp(value: i128) -> i64 {
    value.clamp((-LARGEST_VALUE - 1).into(), (LARGEST_VALUE + 1).into()) as i64
}

impl Normaliser<'_> {
    fn exclude(&mut self, variable: VarId, ranges: impl IntoIterator<Item = (i64, i64)>) {
        self.excluded.entry(variable).or_default().extend(ranges);
    }

    fn add(&mut self, term: TermId, holds: bool) {
        let terms = self.terms;
        let is_total = |term: &TermId| !terms.bounds(*term).partial;
        let understood = match (&terms[term], holds) {
            (Node::Variable(variable), _) => {
                self.exclude(*variable, [(i64::from(!holds), i64::from(!holds))]);
                Some(())
            }
            (Node::Compare(relation, a, b), _) if is_total(a) && is_total(b) => self.compare(*relation, *a, *b, holds),
            (Node::Within(inner, set), _) if let Some(variable) = terms.as_variable(*inner) => {
                self.exclude(variable, if holds { set.complement() } else { (**set).clone() }.runs().iter().copied());
                Some(())
            }
            (Node::Within(inner, set), true) if is_total(inner) && set.runs().len() == 1 => {
                LinearForm::of(terms, &[(1, *inner)])
                    .and_then(|form| self.linear(form, Some(set.min().into()), Some(set.max().into())))
            }
            (Node::Gather(Gather::AllDifferent, members), true) => self.distinct(members),
            _ => None,
        };
        if understood.is_none() && !self.test_each_value(term, holds) {
            self.problem.rules.push(Rule::Other(term, holds));
        }
    }

    fn compare(&mut self, relation: Relation, a: TermId, b: TermId, holds: bool) -> Option<()> {
        let form = LinearForm::of(self.terms, &[(1, a), (-1, b)])?;
        match (relation, holds) {
            (Relation::Equal, true) | (Relation::NotEqual, false) => self.linear(form, Some(0), Some(0)),
            (Relation::Equal, false) | (Relation::NotEqual, true) => self.nonzero(&form),
            (Relation::Less, true) => self.linear(form, None, Some(-1)),
            (Relation::Less, false) => self.linear(form, Some(0), None),
            (Relation::AtMost, true) => self.linear(form, None, Some(0)),
            (Relation::AtMost, false) => self.linear(form, Some(1), None),
        }
    }

    fn linear(
        &mut self,
        LinearForm { mut parts, constant }: LinearForm,
        low: Option<i128>,
        high: Option<i128>,
    ) -> Option<()> {
        let divisor = parts.iter().fold(0, |divisor, (factor, _)| factor.gcd(&divisor)).max(1);
        let sign = if parts.first().is_some_and(|(factor, _)| *factor < 0) { -1 } else { 1 };
        for (factor, _) in &mut parts {
            *factor /= sign * divisor;
        }
        let (least, greatest) = LinearForm::reach(&parts, self.terms)?;
        let [low, high] =
            if sign < 0 { [high, low] } else { [low, high] }.map(|end| end.map(|end| sign * (end - constant)));
        let low = low.map_or(least, |low| Integer::div_ceil(&low, &divisor).max(least));
        let high = high.map_or(greatest, |high| Integer::div_floor(&high, &divisor).min(greatest));
        match *parts {
            _ if low > high => self.problem.is_contradictory = true,
            _ if (low, high) == (least, greatest) => {}
            [(_, only)] => {
                self.exclude(self.terms.as_variable(only)?, [(i64::MIN, clamp(low - 1)), (clamp(high + 1), i64::MAX)]);
            }
            _ => self.problem.rules.push(Rule::Linear { parts, low, high }),
        }
        Some(())
    }

    fn nonzero(&mut self, form: &LinearForm) -> Option<()> {
        let Some(&(factor, first)) = form.parts.first() else {
            self.problem.is_contradictory |= form.constant == 0;
            return Some(());
        };
        let (target, remainder) = (-form.constant).div_rem(&factor);
        match (&self.terms[first], &form.parts[1..]) {
            (_, []) if remainder != 0 => {}
            (Node::Variable(variable), []) => self.exclude(*variable, [(clamp(target), clamp(target))]),
            (Node::Abs(inner), []) if target >= 0 => {
                let mut form = LinearForm::of(self.terms, &[(1, *inner)])?;
                // Each `abs` that is opened doubles the work.
                if form.parts.iter().any(|(_, part)| matches!(self.terms[*part], Node::Abs(_))) {
                    return None;
                }
                form.constant -= target;
                self.nonzero(&form)?;
                form.constant += 2 * target;
                self.nonzero(&form)?;
            }
            (&Node::Variable(a), &[(other, second)]) if other == -factor => {
                let b = self.terms.as_variable(second)?;
                let bounds = self.terms.bounds(second);
                if (bounds.high + target).max(-bounds.low - target) > LARGEST_VALUE.into() {
                    return None;
                }
                self.problem.rules.extend((remainder == 0).then_some(Rule::Differ { a, b, offset: target as i64 }));
            }
            _ => return None,
        }
        Some(())
    }

    fn distinct(&mut self, members: &[Member]) -> Option<()> {
        let shifted = |member: &Member| {
            LinearForm::shifted_variable(self.terms, member.value).filter(|_| member.when == TermId::TRUE)
        };
        let members: Vec<_> = members.iter().map(shifted).collect::<Option<_>>()?;
        self.problem.is_contradictory |=
            !members.is_sorted_by(|a, b| a < b) && members.iter().collect::<FxHashSet<_>>().len() < members.len();
        self.problem.rules.push(Rule::Distinct(members));
        Some(())
    }

    /// Folds a truth over one small variable into its domain.
    fn test_each_value(&mut self, term: TermId, holds: bool) -> bool {
        if self.tests_left == 0 {
            return false;
        }
        let cone = Cone::of(self.terms, term);
        self.tests_left = self.tests_left.saturating_sub(cone.work);
        let [variable] = *cone.variables else { return false };
        let domain = self.problem.domains[variable].clone();
        let tests = (domain.size() as usize).saturating_mul(cone.work);
        if domain.size() > MOST_VALUES_TESTED || tests > self.tests_left {
            return false;
        }
        self.tests_left -= tests;
        let wrong =
            domain.values().filter(|value| (cone.value(self.terms, &mut self.scratch, |_| *value) == 1) != holds);
        let wrong: Vec<_> = wrong.map(|value| (value, value)).collect();
        self.exclude(variable, wrong);
        true
    }
}

/// Takes the variables that have one value out of each `Distinct`, and their values from the other members. Says
/// whether that has left another variable with one value.
pub fn strike_fixed_values(problem: &mut Problem) -> bool {
    let mut struck: IndexMap<VarId, SmallVec<[i64; 16]>, FxBuildHasher> = IndexMap::default();
    let mut taken = Vec::new();
    for rule in &mut problem.rules {
        let Rule::Distinct(members) = rule else { continue };
        taken.clear();
        taken.extend(members.iter().filter_map(|(variable, offset)| Some(problem.domains[*variable].only()? + offset)));
        if taken.len() * (members.len() - taken.len()) > MOST_STRIKES {
            continue;
        }
        members.retain(|(variable, _)| problem.domains[*variable].only().is_none());
        taken.sort_unstable();
        problem.is_contradictory |= taken.windows(2).any(|pair| pair[0] == pair[1]);
        for &(variable, offset) in members.iter().filter(|_| !taken.is_empty()) {
            struck.entry(variable).or_default().extend(taken.iter().map(|value| value.saturating_sub(offset)));
        }
    }
    problem.rules.retain(|rule| !matches!(rule, Rule::Distinct(members) if members.len() < 2));
    let mut has_fixed = false;
    for (variable, mut values) in struck {
        values.sort_unstable();
        let domain = &mut Arc::make_mut(&mut problem.domains)[variable];
        *domain = domain.without(&values);
        problem.is_contradictory |= domain.is_empty();
        has_fixed |= domain.only().is_some();
    }
    has_fixed
}
