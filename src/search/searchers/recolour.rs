//! Graph colouring without backtracking, for large, sparse problems of `!=`. It cannot prove that there is no solution.
//!
//! Variables are coloured greedily in smallest-last order (Matula and Beck, 1983), so each has few neighbours that are
//! coloured already. If those use up all its values, two values are swapped along a Kempe chain to free one.

use super::{FULL_SHARE, Searched, Searcher};
use crate::base::budget::{Budget, Statistics, Step};
use crate::model::{Cube, IntSet, VarId};
use crate::search::analyse::{Problem, Rule, RuleTest};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// The colour of a variable that has none yet. Real colours are 0 to 62, so that a set of them fits in a word.
const UNSET: usize = 63;
/// A larger `all_different` would make the graph dense.
const LARGEST_CLIQUE: usize = 8;
/// Recolouring either succeeds within this many steps for each variable, or hardly ever. After that its share is cut.
const LIKELY_STEPS: u64 = 1000;
/// Short chains are tried first, since a long one costs more and disturbs more.
const CHAIN_LENGTHS: [usize; 4] = [16, 256, 4096, usize::MAX];

pub struct Recolour {
    problem: Problem,
    values: Vec<i64>,
    /// By variable: the colours that it may take, as bits over the indices of `values`; its colour; and the variables
    /// that it must differ from.
    allowed: Vec<u64>,
    colours: Vec<usize>,
    neighbours: Vec<Vec<VarId>>,
    /// The uncoloured variables, as a stack.
    todo: Vec<VarId>,
    /// Marks, by variable, for `swap`: `stamp` if it is in the present chain, and `stamp + 1` if it is barred from it.
    stamps: Vec<u64>,
    stamp: u64,
    random: Xoshiro256PlusPlus,
    steps: u64,
}

impl Recolour {
    /// `None` unless nearly every rule is a plain `!=` or a small `all_different`, over a few values. The other rules
    /// are only checked on each finished colouring.
    pub fn new(problem: &Problem, seed: Option<u64>) -> Option<Recolour> {
        let mut neighbours = vec![Vec::new(); problem.domains.len()];
        let mut others = Vec::new();
        for rule in &problem.rules {
            match rule {
                Rule::Differ { a, b, offset: 0 } => {
                    neighbours[*a].push(*b);
                    neighbours[*b].push(*a);
                }
                Rule::Distinct(members)
                    if members.len() <= LARGEST_CLIQUE && members.iter().all(|(_, offset)| *offset == 0) =>
                {
                    for (u, _) in members {
                        neighbours[*u].extend(members.iter().map(|(v, _)| *v).filter(|v| v != u));
                    }
                }
                _ => others.push(rule.clone()),
            }
        }
        let everyone: Vec<_> = problem.variables.iter().map(|variable| (*variable, 0)).collect();
        let values = Some(problem.union(&everyone))
            .filter(|values| values.size() <= UNSET as u64 && 100 * others.len() < problem.rules.len())?;
        let values: Vec<i64> = values.values().collect();
        for list in &mut neighbours {
            list.sort_unstable();
            list.dedup();
        }
        let places = |domain: &IntSet| {
            (0..values.len()).filter(|place| domain.contains(values[*place].into())).map(|place| 1 << place).sum()
        };
        let allowed: Vec<u64> = problem.domains.iter().map(places).collect();
        Some(Recolour {
            todo: smallest_last(&problem.variables, &neighbours, &allowed),
            problem: problem.with_rules(others),
            colours: vec![UNSET; allowed.len()],
            stamps: vec![0; allowed.len()],
            stamp: 0,
            random: Xoshiro256PlusPlus::seed_from_u64(seed.unwrap_or(0)),
            steps: 0,
            values,
            allowed,
            neighbours,
        })
    }

    /// Writes the colouring into `assignment`, perturbs it so that the next may differ, and says whether the other
    /// rules happen to hold.
    fn harvest(&mut self, assignment: &mut [i64]) -> bool {
        for variable in &self.problem.variables {
            assignment[*variable] = self.values[self.colours[*variable]];
        }
        let anyone = self.problem.variables[self.random.random_range(0..self.problem.variables.len())];
        self.shake(anyone);
        self.problem.rules.iter().all(|rule| RuleTest::new(&self.problem, rule).holds(|variable| assignment[variable]))
    }

    /// Colours the next variable, or tries to free a colour for it. Returns true if every variable was coloured
    /// already.
    fn advance(&mut self) -> bool {
        let Some(&variable) = self.todo.last() else { return true };
        self.steps += self.neighbours[variable].len() as u64;
        let free = self.neighbours[variable]
            .iter()
            .fold(self.allowed[variable], |free, other| free & !(1 << self.colours[*other]));
        if free != 0 {
            self.colours[variable] = free.trailing_zeros() as usize;
            self.todo.pop();
        } else if !CHAIN_LENGTHS.into_iter().any(|longest| self.make_room(variable, longest)) {
            let neighbour = self.neighbours[variable][self.random.random_range(0..self.neighbours[variable].len())];
            self.shake(neighbour);
        }
        false
    }

    fn make_room(&mut self, variable: VarId, longest: usize) -> bool {
        let count = self.values.len();
        let allowed = self.allowed[variable];
        let pairs = (0..count)
            .filter(|freed| allowed >> freed & 1 == 1)
            .flat_map(|freed| (0..count).map(move |other| (freed, other)));
        pairs.filter(|(freed, other)| freed != other).any(|(freed, other)| {
            let neighbours = || self.neighbours[variable].iter().copied();
            let having = |colour| Vec::from_iter(neighbours().filter(|neighbour| self.colours[*neighbour] == colour));
            let (seeds, barred) = (having(freed), having(other));
            self.swap(seeds, freed, other, &barred, longest)
        })
    }

    fn shake(&mut self, variable: VarId) {
        let own = self.colours[variable];
        let other = self.random.random_range(0..self.values.len());
        if own != UNSET && own != other {
            self.swap(vec![variable], own, other, &[], usize::MAX);
        }
    }

    /// Swaps colours `a` and `b` on the Kempe chain of the variables in `chain`: all that they reach through variables
    /// of those two colours. Returns false and changes nothing if the chain reaches one of `barred`, is longer than
    /// `longest`, or would give a variable a colour that it may not take.
    fn swap(&mut self, mut chain: Vec<VarId>, a: usize, b: usize, barred: &[VarId], longest: usize) -> bool {
        self.stamp += 2;
        for member in &chain {
            self.stamps[*member] = self.stamp;
        }
        for member in barred {
            self.stamps[*member] = self.stamp + 1;
        }
        let mut next = 0;
        while let Some(&member) = chain.get(next) {
            next += 1;
            self.steps += self.neighbours[member].len() as u64 + 1;
            let opposite = a + b - self.colours[member];
            if next > longest || self.allowed[member] >> opposite & 1 == 0 {
                return false;
            }
            for &neighbour in self.neighbours[member].iter().filter(|neighbour| self.colours[**neighbour] == opposite) {
                match std::mem::replace(&mut self.stamps[neighbour], self.stamp).cmp(&self.stamp) {
                    std::cmp::Ordering::Less => chain.push(neighbour),
                    std::cmp::Ordering::Equal => {}
                    std::cmp::Ordering::Greater => return false,
                }
            }
        }
        for member in chain {
            self.colours[member] = a + b - self.colours[member];
        }
        true
    }
}

/// Recolouring ignores cubes, so it must be given the whole problem.
impl Searcher for Recolour {
    fn name(&self) -> &'static str {
        "recolouring"
    }

    fn start(&mut self, _cube: &Cube) {}

    /// Never `Step::Exhausted`. A solution may come more than once.
    fn next(&mut self, budget: &mut Budget, assignment: &mut [i64]) -> Searched {
        while !budget.is_spent() {
            let before = self.steps;
            let is_coloured = self.advance();
            budget.spend((self.steps - before) as usize / 2 + 1);
            if is_coloured {
                budget.spend(assignment.len() + 20 * self.problem.rules.len());
                if self.harvest(assignment) {
                    return Ok(Step::Solution);
                }
            }
        }
        Ok(Step::Paused)
    }

    fn share(&self) -> u64 {
        let is_promising = self.steps < LIKELY_STEPS * self.problem.variables.len() as u64;
        if is_promising { 8 * FULL_SHARE } else { FULL_SHARE / 16 }
    }

    fn statistics(&self) -> Statistics {
        Statistics { nodes: self.steps, ..Statistics::default() }
    }
}

/// Repeatedly removes the variable with the fewest remaining neighbours, and returns them in order of removal. Each
/// colour that a variable may not take counts as one more neighbour.
fn smallest_last(variables: &[VarId], neighbours: &[Vec<VarId>], allowed: &[u64]) -> Vec<VarId> {
    let mut degrees: Vec<usize> =
        neighbours.iter().zip(allowed).map(|(list, allowed)| list.len() + allowed.count_zeros() as usize).collect();
    let mut buckets = vec![Vec::new(); degrees.iter().max().map_or(0, |most| most + 1)];
    for variable in variables {
        buckets[degrees[*variable]].push(*variable);
    }
    let mut order = Vec::new();
    let mut least = 0;
    while order.len() < variables.len() {
        match buckets[least].pop() {
            None => least += 1,
            Some(variable) if degrees[variable] == least => {
                degrees[variable] = usize::MAX;
                order.push(variable);
                for &neighbour in &neighbours[variable] {
                    if degrees[neighbour] != usize::MAX {
                        degrees[neighbour] -= 1;
                        buckets[degrees[neighbour]].push(neighbour);
                        least = least.min(degrees[neighbour]);
                    }
                }
            }
            Some(_) => {}
        }
    }
    order
}
