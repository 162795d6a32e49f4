//! A problem as literals, lanes and clashes.

use crate::analyse::{Alias, Problem, Rule, RuleTest};
use crate::model::{Cube, VarId};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;
use std::ops::Range;

pub const MOST_LANES: usize = 1024;
const MOST_VALUES: u64 = 63;
const MOST_TESTS: usize = 5_000_000;

pub type Literal = usize;

#[derive(Default)]
pub struct Layout {
    /// The variable of each of the first lanes, and its literals.
    roots: Vec<(VarId, Range<Literal>)>,
    /// The value of each literal.
    values: Vec<i64>,
    sources: FxHashMap<VarId, Source>,
    readings: Vec<(VarId, Source)>,
    /// The literals of each lane, by bit.
    pub lanes: Vec<Vec<Literal>>,
    /// Pairs of literals that cannot both be chosen, beyond those that share a lane.
    pub clashes: Vec<(Literal, Literal)>,
    pub banned: Vec<Literal>,
    pub is_contradictory: bool,
}

#[derive(Clone, Copy)]
enum Source {
    Fixed(i64),
    Lane(usize, Alias),
}

impl Layout {
    pub fn new(problem: &Problem, seed: Option<u64>) -> Option<Layout> {
        let mut layout = Layout::default();
        layout.add_variables(problem, seed)?;
        // Decline before tabulating anything.
        let mut tables = Vec::new();
        let mut tests = 0;
        for rule in problem.rules.iter().filter(|rule| !matches!(rule, Rule::Differ { .. } | Rule::Distinct(_))) {
            let (lanes, test) = (layout.lanes_of(&problem.scope(rule)), RuleTest::new(problem, rule));
            if lanes.len() > 2 {
                return None;
            }
            tests += test.work() * lanes.iter().map(|lane| layout.lanes[*lane].len()).product::<usize>();
            tables.push((lanes, (tests <= MOST_TESTS).then_some(test)?));
        }
        tables.into_iter().for_each(|(lanes, test)| layout.tabulate(&lanes, test));
        for rule in &problem.rules {
            match rule {
                Rule::Differ { a, b, offset } => layout.keep_distinct(&[(*a, 0), (*b, *offset)]),
                Rule::Distinct(members) => layout.keep_distinct(members),
                _ => {}
            }
            if layout.clashes.len() > MOST_TESTS {
                return None;
            }
        }
        Some(layout)
    }

    fn add_variables(&mut self, problem: &Problem, seed: Option<u64>) -> Option<()> {
        let mut random = seed.map(Xoshiro256PlusPlus::seed_from_u64);
        for &variable in &problem.variables {
            let (domain, alias) = (&problem.domains[variable], problem.aliases[variable]);
            let source = match (domain.only(), self.sources.get(&alias.root)) {
                (Some(value), _) => Source::Fixed(value),
                (None, Some(Source::Lane(lane, _))) => Source::Lane(*lane, alias),
                _ if domain.size() > MOST_VALUES
                    || self.lanes.len() == MOST_LANES
                    || !problem.model.is_visible(variable) =>
                {
                    return None;
                }
                _ => {
                    let first = self.values.len();
                    self.values.extend(domain.values());
                    random.iter_mut().for_each(|random| self.values[first..].shuffle(random));
                    self.roots.push((variable, first..self.values.len()));
                    self.lanes.push((first..self.values.len()).collect());
                    Source::Lane(self.lanes.len() - 1, alias)
                }
            };
            self.sources.insert(variable, source);
            self.readings.push((variable, source));
        }
        Some(())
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
        // Who may take each value; `None` for a member that has it already.
        let mut takers: Vec<(i64, Option<Literal>)> = Vec::with_capacity(8 * members.len());
        for &(variable, offset) in members {
            match self.sources[&variable] {
                Source::Fixed(value) => takers.push((value + offset, None)),
                Source::Lane(lane, alias) => {
                    takers.extend(
                        self.roots[lane]
                            .1
                            .clone()
                            .map(|literal| (alias.of_root(self.values[literal]) + offset, Some(literal))),
                    );
                }
            }
        }
        takers.sort_unstable();
        let by_value = || takers.chunk_by(|a, b| a.0 == b.0);
        let values = by_value().count();
        self.is_contradictory |= values < members.len();
        for takers in by_value() {
            let literals = || takers.iter().filter_map(|(_, literal)| *literal);
            let repeats = takers.windows(2).any(|pair| pair[0] == pair[1]);
            if takers[0].1.is_none() {
                self.is_contradictory |= takers.len() - literals().count() > 1;
                self.banned.extend(literals());
            } else if values == members.len()
                && values > 2
                && !repeats
                && takers.len() as u64 <= MOST_VALUES
                && self.lanes.len() < MOST_LANES
            {
                self.lanes.push(literals().collect());
            } else {
                for (place, a) in literals().enumerate() {
                    literals()
                        .take(place)
                        .for_each(|b| if a == b { self.banned.push(a) } else { self.clashes.push((a, b)) });
                }
            }
        }
    }

    pub fn literal_count(&self) -> usize {
        self.values.len()
    }

    pub fn widest_lane(&self) -> usize {
        self.lanes.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// The literals that a cube rules out; `None` if it rules out everything.
    pub fn outside(&self, cube: &Cube) -> Option<Vec<Literal>> {
        let mut outside = self.banned.clone();
        for (variable, set) in cube {
            match self.sources[variable] {
                Source::Fixed(value) if set.contains(value.into()) => {}
                Source::Fixed(_) => return None,
                Source::Lane(lane, alias) => {
                    outside.extend(
                        self.roots[lane]
                            .1
                            .clone()
                            .filter(|literal| !set.contains(alias.of_root(self.values[*literal]).into())),
                    );
                }
            }
        }
        (!self.is_contradictory).then_some(outside)
    }

    /// The cube of a state, given the bits of each lane.
    pub fn cube(&self, bits: impl Fn(usize) -> u64) -> Cube {
        let narrowed = self
            .roots
            .iter()
            .enumerate()
            .filter(|(lane, (_, literals))| (bits(*lane).count_ones() as usize) < literals.len());
        let left = |lane: usize, literals: &Range<Literal>| {
            self.values[literals.clone()]
                .iter()
                .enumerate()
                .filter(|(bit, _)| bits(lane) >> bit & 1 == 1)
                .map(|(_, value)| *value)
                .collect()
        };
        narrowed.map(|(lane, (variable, literals))| (*variable, left(lane, literals))).collect()
    }

    #[inline]
    pub fn read(&self, chosen_bit: impl Fn(usize) -> usize, assignment: &mut [i64]) {
        for &(variable, source) in &self.readings {
            assignment[variable] = match source {
                Source::Fixed(value) => value,
                Source::Lane(lane, alias) => alias.of_root(self.values[self.roots[lane].1.start + chosen_bit(lane)]),
            };
        }
    }
}
