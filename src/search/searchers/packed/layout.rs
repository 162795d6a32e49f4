//! A problem as literals, lanes and clashes.

use super::groups::{Group, is_truth, mere_members};
use crate::model::{Cube, IntSet, VarId};
use crate::search::analyse::{Alias, Problem, Rule, RuleTest};
use indexmap::IndexMap;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::ops::Range;

/// A lane's index and its number of literals must fit together in the narrowest lane, which is how `kernels::rank`
/// packs them.
pub const MOST_LANES: usize = 1024;
/// The widest lane has 64 bits, and one says that it is open.
const MOST_VALUES: u64 = 63;
/// The most evaluations of rules on pairs of values, and the most clashes. Laying out cannot be paused, so it declines
/// instead.
const MOST_TESTS: usize = 5_000_000;

pub type Literal = usize;
type Literals = SmallVec<[Literal; 9]>;

#[derive(Default)]
pub struct Layout {
    /// The first lanes stand for variables. This is the variable of each, with its literals.
    roots: Vec<(VarId, Range<Literal>)>,
    /// The value of each literal.
    values: Vec<i64>,
    sources: FxHashMap<VarId, Source>,
    readings: Vec<(VarId, Source)>,
    /// The literals of each lane, by bit.
    pub lanes: Vec<Literals>,
    /// For the literal of each `Source::Member`, one lane that contains it.
    homes: FxHashMap<Literal, usize>,
    /// Pairs of literals that cannot both be chosen, beyond those that share a lane.
    pub clashes: Vec<(Literal, Literal)>,
    pub banned: Vec<Literal>,
    pub is_contradictory: bool,
}

#[derive(Clone, Copy)]
enum Source {
    Fixed(i64),
    Lane(usize, Alias),
    /// A truth that occurs only in groups, at least one of them an exactly-one group. It has one literal, for being
    /// true, and no lane of its own.
    Member(Literal),
}

/// The literals, and the number of fixed members, that would take one value in an `all_different`.
#[derive(Default)]
struct Takers {
    literals: Literals,
    fixed_members: usize,
}

pub fn needs_table(problem: &Problem, rule: &Rule) -> bool {
    !matches!(rule, Rule::Differ { .. } | Rule::Distinct(_)) && Group::of(problem, rule).is_none()
}

impl Layout {
    pub fn new(problem: &Problem, seed: Option<u64>) -> Option<Layout> {
        let mut layout = Layout::default();
        layout.add_variables(problem, &mere_members(problem), seed)?;
        // Decline before tabulating anything.
        let mut tables = Vec::new();
        let mut tests = 0;
        for rule in problem.rules.iter().filter(|rule| needs_table(problem, rule)) {
            let lanes = layout.lanes_of(&problem.scope(rule));
            let test = RuleTest::new(problem, rule);
            if lanes.len() > 2 {
                return None;
            }
            tests += test.work() * lanes.iter().map(|lane| layout.lanes[*lane].len()).product::<usize>();
            if tests > MOST_TESTS {
                return None;
            }
            tables.push((lanes, test));
        }
        for (lanes, test) in tables {
            layout.tabulate(&lanes, test);
        }
        for rule in &problem.rules {
            match rule {
                Rule::Differ { a, b, offset } => layout.keep_distinct(&[(*a, 0), (*b, *offset)]),
                Rule::Distinct(members) => layout.keep_distinct(members),
                _ if let Some(group) = Group::of(problem, rule) => layout.add_group(&group)?,
                _ => {}
            }
            if layout.clashes.len() > MOST_TESTS {
                return None;
            }
        }
        Some(layout)
    }

    fn add_variables(&mut self, problem: &Problem, members: &FxHashSet<VarId>, seed: Option<u64>) -> Option<()> {
        let mut random = seed.map(Xoshiro256PlusPlus::seed_from_u64);
        let mut variables = problem.variables.clone();
        // A `Source::Member` has only one literal, so the seed shuffles the variables instead of their values.
        if let Some(random) = &mut random
            && !members.is_empty()
        {
            variables.shuffle(random);
        }
        for variable in variables {
            let domain = &problem.domains[variable];
            let alias = problem.aliases[variable];
            let source = match (domain.only(), self.sources.get(&alias.root)) {
                (Some(value), _) => Source::Fixed(value),
                _ if members.contains(&variable) && problem.model.is_visible(variable) => {
                    self.values.push(1);
                    Source::Member(self.values.len() - 1)
                }
                (None, Some(Source::Lane(lane, own))) if own.root == alias.root && !is_truth(domain) => {
                    Source::Lane(*lane, alias)
                }
                _ if !problem.model.is_visible(variable) => return None,
                _ if domain.size() > MOST_VALUES || self.lanes.len() == MOST_LANES => return None,
                _ => {
                    let first = self.values.len();
                    self.values.extend(domain.values());
                    if let Some(random) = &mut random {
                        self.values[first..].shuffle(random);
                    }
                    self.roots.push((variable, first..self.values.len()));
                    self.lanes.push((first..self.values.len()).collect());
                    Source::Lane(self.lanes.len() - 1, Alias::itself(variable))
                }
            };
            self.sources.insert(variable, source);
            self.readings.push((variable, source));
        }
        Some(())
    }

    /// The literals of a lane that stands for a variable.
    fn literals_of(&self, lane: usize) -> Range<Literal> {
        let (_, literals) = &self.roots[lane];
        literals.clone()
    }

    fn lanes_of(&self, variables: &[VarId]) -> Vec<usize> {
        let lane = |variable| if let Source::Lane(lane, _) = self.sources[variable] { Some(lane) } else { None };
        let mut lanes: Vec<usize> = variables.iter().filter_map(lane).collect();
        lanes.sort_unstable();
        lanes.dedup();
        lanes
    }

    fn tabulate(&mut self, lanes: &[usize], mut test: RuleTest<'_>) {
        let mut fails = |a: Literal, b: Literal| {
            !test.holds(|variable| match self.sources[&variable] {
                Source::Fixed(value) => value,
                Source::Lane(lane, alias) => alias.of_root(self.values[if lane == lanes[0] { a } else { b }]),
                Source::Member(_) => unreachable!("a mere member is in no table"),
            })
        };
        match *lanes {
            [first, second] => {
                let pairs = self.lanes[first].iter().flat_map(|a| self.lanes[second].iter().map(move |b| (*a, *b)));
                self.clashes.extend(pairs.filter(|(a, b)| fails(*a, *b)));
            }
            [only] => self.banned.extend(self.lanes[only].iter().filter(|literal| fails(**literal, **literal))),
            _ => self.is_contradictory |= fails(0, 0),
        }
    }

    fn keep_distinct(&mut self, members: &[(VarId, i64)]) {
        let mut takers: IndexMap<i64, Takers, FxBuildHasher> =
            IndexMap::with_capacity_and_hasher(members.len(), FxBuildHasher);
        for &(variable, offset) in members {
            match self.sources[&variable] {
                Source::Fixed(value) => takers.entry(value + offset).or_default().fixed_members += 1,
                Source::Member(_) => unreachable!("a mere member need not differ"),
                Source::Lane(lane, alias) => {
                    for literal in self.literals_of(lane) {
                        let value = alias.of_root(self.values[literal]) + offset;
                        takers.entry(value).or_default().literals.push(literal);
                    }
                }
            }
        }
        let values = takers.len();
        self.is_contradictory |= values < members.len();
        for Takers { mut literals, fixed_members } in takers.into_values() {
            literals.sort_unstable();
            let is_lane = values == members.len()
                && values > 2
                && literals.len() as u64 <= MOST_VALUES
                && self.lanes.len() < MOST_LANES;
            if fixed_members > 0 {
                self.is_contradictory |= fixed_members > 1;
                self.banned.extend(literals);
            } else if is_lane && literals.is_sorted_by(|a, b| a < b) {
                self.lanes.push(literals);
            } else {
                self.keep_apart(&literals);
            }
        }
    }

    /// Makes each two of the literals clash. Past `MOST_TESTS` clashes it adds no more, and the layout is declined.
    fn keep_apart(&mut self, literals: &[Literal]) {
        for (place, &a) in literals.iter().enumerate() {
            if self.clashes.len() > MOST_TESTS {
                return;
            }
            for &b in &literals[..place] {
                if a == b {
                    self.banned.push(a);
                } else {
                    self.clashes.push((a, b));
                }
            }
        }
    }

    fn add_group(&mut self, group: &Group) -> Option<()> {
        let mut literals = Literals::new();
        let mut chosen = 0;
        for variable in &group.truths {
            match self.sources[variable] {
                Source::Fixed(value) => chosen += value,
                Source::Member(literal) => literals.push(literal),
                Source::Lane(lane, _) => {
                    literals.extend(self.literals_of(lane).filter(|literal| self.values[*literal] == 1));
                }
            }
        }
        self.is_contradictory |= chosen > 1 || chosen == 0 && group.needs_one && literals.is_empty();
        if chosen > 0 || literals.is_empty() {
            self.banned.extend(literals);
        } else if group.needs_one {
            literals.sort_unstable();
            self.homes.extend(literals.iter().map(|literal| (*literal, self.lanes.len())));
            self.lanes.push(literals);
        } else if literals.len().pow(2) <= MOST_TESTS {
            self.keep_apart(&literals);
        } else {
            return None;
        }
        (self.lanes.len() <= MOST_LANES).then_some(())
    }

    pub fn literal_count(&self) -> usize {
        self.values.len()
    }

    pub fn widest_lane(&self) -> usize {
        self.lanes.iter().map(Literals::len).max().unwrap_or(0)
    }

    /// The literals that a cube rules out; `None` if it rules out everything.
    pub fn outside(&self, cube: &Cube) -> Option<Vec<Literal>> {
        let mut outside = self.banned.clone();
        for (variable, set) in cube {
            match self.sources[variable] {
                Source::Fixed(value) if set.contains(value.into()) => {}
                Source::Fixed(_) => return None,
                Source::Member(literal) => {
                    if !set.contains(1) {
                        outside.push(literal);
                    }
                    if !set.contains(0) {
                        let home = &self.lanes[*self.homes.get(&literal)?];
                        outside.extend(home.iter().filter(|other| **other != literal));
                    }
                }
                Source::Lane(lane, alias) => {
                    let is_outside = |literal: &Literal| !set.contains(alias.of_root(self.values[*literal]).into());
                    outside.extend(self.literals_of(lane).filter(is_outside));
                }
            }
        }
        (!self.is_contradictory).then_some(outside)
    }

    /// The cube of a state, given which literals it has left.
    pub fn cube(&self, has: impl Fn(Literal) -> bool) -> Cube {
        let narrowed = self.roots.iter().filter(|(_, literals)| !literals.clone().all(&has));
        let narrowed = narrowed.map(|(variable, literals)| {
            let left = literals.clone().filter(|literal| has(*literal));
            (*variable, left.map(|literal| self.values[literal]).collect())
        });
        let false_members = self.readings.iter().filter_map(|(variable, source)| match source {
            Source::Member(literal) if !has(*literal) => Some((*variable, IntSet::single(0))),
            _ => None,
        });
        narrowed.chain(false_members).collect()
    }

    /// Writes a solution, given the literal that each lane has chosen, and whether a literal is one of those.
    #[inline]
    pub fn read(&self, chosen: impl Fn(usize) -> Literal, has: impl Fn(Literal) -> bool, assignment: &mut [i64]) {
        for &(variable, source) in &self.readings {
            assignment[variable] = match source {
                Source::Fixed(value) => value,
                Source::Lane(lane, alias) => alias.of_root(self.values[chosen(lane)]),
                Source::Member(literal) => has(literal).into(),
            };
        }
    }
}
