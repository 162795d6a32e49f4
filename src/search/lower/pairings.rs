//! A sum that numbers the pairs of two small variables, such as `8 * row + column`. As a member of an `all_different`,
//! or as a key, it stands for the pair itself. Its bounds then say next to nothing, so it is tied to both value by value.

use super::Lowering;
use super::values::FEW;
use crate::model::{IntSet, Node, TermId};
use crate::search::analyse::{Problem, Rule, RuleTest};
use crate::search::engine::{Fact, Int};

const MOST_PAIRS: u64 = 1024;
/// The most cells of the table of a rule between two pairs.
const LARGEST_TABLE: usize = 1 << 14;

/// One or two variables of the engine that are chosen as one, with the fact that they have each combination of values.
#[derive(Clone)]
pub struct Choice {
    variables: Vec<usize>,
    cases: Vec<([i64; 2], Fact)>,
}

impl Choice {
    fn value(&self, case: usize, variable: usize) -> Option<i64> {
        Some(self.cases[case].0[self.variables.iter().position(|own| *own == variable)?])
    }

    fn facts(&self) -> Vec<Fact> {
        self.cases.iter().map(|(_, fact)| *fact).collect()
    }
}

impl Lowering {
    /// Like `number`, for a term that a constraint will read value by value.
    pub(super) fn number_by_value(&mut self, term: TermId) -> Option<Int> {
        if matches!(self.model.terms[term], Node::Sum(_))
            && !self.numbers.contains_key(&term)
            && let Some(int) = self.pairing(term)
        {
            self.numbers.insert(term, Some(int));
        }
        self.number(term)
    }

    /// `None` unless each value of the sum comes from only one pair.
    fn pairing(&mut self, term: TermId) -> Option<Int> {
        let sum = self.sum(&[(1, term)]).filter(|sum| sum.high.max(-sum.low) < i32::MAX.into())?;
        let [(first_factor, first), (second_factor, second)] = *sum.parts else { return None };
        let pairs = self.size(first).saturating_mul(self.size(second));
        (pairs <= MOST_PAIRS.min(self.literals_left as u64)).then_some(())?;
        let total =
            |a: i64, b: i64| (sum.constant + first_factor * i128::from(a) + second_factor * i128::from(b)) as i64;
        let (firsts, seconds) = (self.value_set(first), self.value_set(second));
        let totals = IntSet::from_iter(firsts.values().flat_map(|a| seconds.values().map(move |b| total(a, b))));
        (totals.size() == firsts.size() * seconds.size()).then_some(())?;

        let (firsts, seconds) = (self.literals(first, FEW)?, self.literals(second, FEW)?);
        let int = self.new_within(&totals);
        self.encode(int, MOST_PAIRS).then_some(())?;
        for (a, has_a) in &firsts {
            self.tie(*has_a, Vec::from_iter(seconds.iter().map(|(b, _)| self.engine.store.equals(int, total(*a, *b)))));
        }
        for (b, has_b) in &seconds {
            self.tie(*has_b, Vec::from_iter(firsts.iter().map(|(a, _)| self.engine.store.equals(int, total(*a, *b)))));
        }
        let pairs = firsts.iter().flat_map(|(a, _)| seconds.iter().map(move |(b, _)| [*a, *b]));
        let cases = pairs.map(|[a, b]| ([a, b], self.engine.store.equals(int, total(a, b)))).collect();
        let variables = vec![first.variable(), second.variable()];
        self.pairs.insert([first.variable(), second.variable()], Choice { variables, cases });
        Some(int)
    }

    /// Lowers a rule between such a pair and another pair or variable as a table, which rules out squares of the board
    /// where the rule's arithmetic could rule out only whole rows. `None` if it is left to be lowered as usual.
    pub(super) fn tabulate_pairs(&mut self, problem: &Problem, rule: &Rule) -> Option<()> {
        (!self.pairs.is_empty() && self.tests_left > 0 && problem.is_narrow(rule, 4)).then_some(())?;
        let mut open =
            Vec::from_iter(problem.scope(rule).into_iter().map(|variable| self.variable(variable).parts().0));
        open.retain(|int| self.size(*int) > 1);
        open.sort_unstable();
        open.dedup();
        let first = self.take_pair(&mut open)?;
        let second = match *open {
            [] => Choice { variables: Vec::new(), cases: vec![([0; 2], Fact::TRUE)] },
            [only] => {
                let cases = self.literals(only, FEW)?.into_iter().map(|(value, fact)| ([value, 0], fact)).collect();
                Choice { variables: vec![only.variable()], cases }
            }
            _ => self.take_pair(&mut open)?,
        };
        let mut test = RuleTest::new(problem, rule);
        let cells = Some(first.cases.len() * second.cases.len()).filter(|cells| *cells <= LARGEST_TABLE)?;
        self.tests_left = self.tests_left.checked_sub(cells * test.work())?;
        let mut holds = |a: usize, b: usize| {
            test.holds(|variable| {
                let (bare, sign, offset) = self.variable(variable).parts();
                let chosen = first.value(a, bare.variable()).or(second.value(b, bare.variable()));
                sign * chosen.unwrap_or(self.engine.store.root_bounds(bare).0) + offset
            })
        };
        let allowed =
            Vec::from_iter((0..cells).map(|cell| holds(cell / second.cases.len(), cell % second.cases.len())));
        self.tabulate_facts(&first.facts(), &second.facts(), &allowed);
        Some(())
    }

    /// Takes two variables that are a pair out of `open`, which is sorted.
    fn take_pair(&self, open: &mut Vec<Int>) -> Option<Choice> {
        let mut keys = open.iter().flat_map(|a| open.iter().map(|b| [a.variable(), b.variable()]));
        let pair = keys.find_map(|key| self.pairs.get(&key))?.clone();
        open.retain(|int| !pair.variables.contains(&int.variable()));
        Some(pair)
    }

    /// Posts that a fact holds exactly when one of some cases does.
    pub(super) fn tie(&mut self, fact: Fact, cases: Vec<Fact>) {
        for case in &cases {
            self.engine.add_clause([!*case, fact]);
        }
        self.engine.add_clause(cases.into_iter().chain([!fact]));
    }
}
