//! A problem as sums, and groups of sums that must all differ. Variables are numbered by their place in the problem.

use crate::model::{Cube, Gather, IntSet, Node, TermId, VarId};
use crate::search::analyse::{LinearForm, Problem, Rule};
use num_integer::Integer;
use rustc_hash::FxHashMap;

/// Choosing the order reads every term once for each variable, and is done again for each cube.
const MOST_VARIABLES: usize = 150;
const MOST_TERMS: usize = 5000;
/// The widest range of a variable or of a group, each of which has a bit for every value.
const WIDEST: i64 = 1 << 16;
/// Factors and values are within this, so that no sum leaves 64 bits.
const MODEST: i128 = 1 << 24;
/// Beyond any sum of modest terms, so a bound can be clamped to it.
const FARTHEST_BOUND: i128 = 1 << 60;
/// The most rounds of bounds propagation in `narrowed`. Bounds may move by only one value a round, and the loops are
/// correct without a fixpoint.
const MOST_NARROWINGS: usize = 50;

/// `constant + sum of factor * variable`, with at least one variable.
pub struct LoopSum {
    pub terms: Vec<(i64, usize)>,
    pub constant: i64,
    /// Whether the sum stands inside `abs`. It then takes both its value and the negation of that in its group.
    pub is_folded: bool,
}

impl LoopSum {
    pub fn reach(&self, domains: &[IntSet]) -> (i64, i64) {
        let ends = self.terms.iter().map(|(factor, variable)| reach(*factor, &domains[*variable]));
        let (low, high) =
            ends.fold((self.constant, self.constant), |(low, high), (least, greatest)| (low + least, high + greatest));
        if self.is_folded { (low.min(-high), high.max(-low)) } else { (low, high) }
    }
}

/// `low <= sum <= high`.
pub struct Bounded {
    pub sum: LoopSum,
    pub low: i64,
    pub high: i64,
}

pub fn reach(factor: i64, domain: &IntSet) -> (i64, i64) {
    let a = factor * domain.min();
    let b = factor * domain.max();
    (a.min(b), a.max(b))
}

/// The least and greatest `x` with `low <= factor * x <= high`.
#[inline(always)]
pub fn divided(low: i64, high: i64, factor: i64) -> (i64, i64) {
    match factor {
        1 => (low, high),
        -1 => (-high, -low),
        ..=0 => (Integer::div_ceil(&high, &factor), Integer::div_floor(&low, &factor)),
        _ => (Integer::div_ceil(&low, &factor), Integer::div_floor(&high, &factor)),
    }
}

#[derive(Default)]
pub struct Shape {
    pub variables: Vec<VarId>,
    places: FxHashMap<VarId, usize>,
    domains: Vec<IntSet>,
    pub bounded: Vec<Bounded>,
    pub groups: Vec<Vec<LoopSum>>,
    /// The number of variables and terms.
    pub size: usize,
}

fn modest(number: i128) -> Option<i64> {
    (number.abs() <= MODEST).then_some(number as i64)
}

impl Shape {
    pub fn of(problem: &Problem) -> Option<Shape> {
        let variables = problem.variables.clone();
        if problem.has_hidden() || !(1..=MOST_VARIABLES).contains(&variables.len()) || problem.rules.len() > MOST_TERMS
        {
            return None;
        }
        let mut domains = Vec::new();
        for variable in &variables {
            let domain = &problem.domains[*variable];
            let low = modest(domain.min().into())?;
            let high = modest(domain.max().into())?;
            if high - low >= WIDEST {
                return None;
            }
            domains.push(domain.clone());
        }
        let places = variables.iter().copied().zip(0..).collect();
        let mut shape = Shape { places, variables, domains, ..Shape::default() };
        for rule in &problem.rules {
            shape.add(problem, rule)?;
        }
        let sums = shape.groups.iter().flatten().chain(shape.bounded.iter().map(|bounded| &bounded.sum));
        let terms: usize = sums.map(|sum| sum.terms.len()).sum();
        shape.size = terms + shape.variables.len();
        let is_narrow = |group: &Vec<LoopSum>| {
            let (low, high) = span(group, &shape.domains);
            high - low < WIDEST
        };
        (terms <= MOST_TERMS && shape.groups.iter().all(is_narrow)).then_some(shape)
    }

    pub fn suits_rule(problem: &Problem, rule: &Rule) -> bool {
        if !problem.is_narrow(rule, MOST_VARIABLES) {
            return false;
        }
        let places = problem.scope(rule).into_iter().zip(0..).collect();
        Shape { places, ..Shape::default() }.add(problem, rule).is_some()
    }

    fn add(&mut self, problem: &Problem, rule: &Rule) -> Option<()> {
        let terms = &problem.model.terms;
        let shifted = |&(variable, offset): &(VarId, i64)| {
            Some(LoopSum {
                terms: vec![(1, self.places[&variable])],
                constant: modest(offset.into())?,
                is_folded: false,
            })
        };
        let sum = |parts: &[(i128, TermId)], constant: i128| {
            let term =
                |(factor, term): &(i128, TermId)| Some((modest(*factor)?, self.places[&terms.as_variable(*term)?]));
            if parts.is_empty() {
                return None;
            }
            Some(LoopSum {
                terms: parts.iter().map(term).collect::<Option<_>>()?,
                constant: modest(constant)?,
                is_folded: false,
            })
        };
        let group = match rule {
            Rule::Linear { parts, low, high } => {
                let clamped = |end: &i128| (*end).clamp(-FARTHEST_BOUND, FARTHEST_BOUND) as i64;
                self.bounded.push(Bounded { sum: sum(parts, 0)?, low: clamped(low), high: clamped(high) });
                return Some(());
            }
            Rule::Differ { a, b, offset } => vec![shifted(&(*a, 0))?, shifted(&(*b, *offset))?],
            Rule::Distinct(members) => members.iter().map(shifted).collect::<Option<_>>()?,
            Rule::Other(term, true) if let Node::Gather(Gather::AllDifferent, members) = &terms[*term] => {
                let inside_abs = |term: TermId| if let Node::Abs(inner) = terms[term] { Some(inner) } else { None };
                let is_folded = members.iter().all(|member| inside_abs(member.value).is_some());
                let mut group = Vec::new();
                for member in members.iter() {
                    if member.when != TermId::TRUE || terms.bounds(member.value).partial {
                        return None;
                    }
                    let value = inside_abs(member.value).filter(|_| is_folded).unwrap_or(member.value);
                    let form = LinearForm::of(terms, &[(1, value)])?;
                    group.push(LoopSum { is_folded, ..sum(&form.parts, form.constant)? });
                }
                group
            }
            Rule::Other(..) => return None,
        };
        if !group.is_empty() {
            self.groups.push(group);
        }
        Some(())
    }

    /// The domains, restricted to a cube and tightened by the bounded sums. `None` if one becomes empty.
    pub fn narrowed(&self, cube: &Cube) -> Option<Vec<IntSet>> {
        let mut domains = self.domains.clone();
        let restrict = |domain: &mut IntSet, set: &IntSet| {
            *domain = domain.intersection(set);
            if domain.is_empty() { None } else { Some(()) }
        };
        for (variable, set) in cube {
            restrict(&mut domains[self.places[variable]], set)?;
        }
        for _ in 0..MOST_NARROWINGS {
            let mut has_changed = false;
            for Bounded { sum, low, high } in &self.bounded {
                let (least, greatest) = sum.reach(&domains);
                for &(factor, variable) in &sum.terms {
                    let (own_least, own_greatest) = reach(factor, &domains[variable]);
                    let (from, to) = divided(low - (greatest - own_greatest), high - (least - own_least), factor);
                    if from > domains[variable].min() || to < domains[variable].max() {
                        restrict(&mut domains[variable], &IntSet::between(from, to))?;
                        has_changed = true;
                    }
                }
            }
            if !has_changed {
                break;
            }
        }
        Some(domains)
    }
}

/// The least and greatest value of any member.
pub fn span(group: &[LoopSum], domains: &[IntSet]) -> (i64, i64) {
    group
        .iter()
        .map(|member| member.reach(domains))
        .fold((i64::MAX, i64::MIN), |(low, high), (least, greatest)| (low.min(least), high.max(greatest)))
}
