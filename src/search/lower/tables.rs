//! Tables as clauses, on which unit propagation is arc consistent (Bacchus, 2007).

use super::Lowering;
use super::values::MANY;
use crate::model::{Node, TermId};
use crate::search::analyse::{Problem, Rule, RuleTest};
use crate::search::engine::{Fact, Int};
use std::collections::BTreeMap;

const MOST_PAIRS: u64 = 4096;
const MOST_TRIPLES: u64 = 512;
const MOST_FORBIDDEN_TRIPLES: usize = 16;

impl Lowering {
    pub(super) fn table(&mut self, guard: Fact, columns: &[TermId], rows: &[i64], holds: bool) -> Option<()> {
        let columns: Vec<Int> = columns.iter().map(|column| self.number(*column)).collect::<Option<_>>()?;
        for column in &columns {
            self.encode(*column, MANY.min(rows.len() as u64));
        }
        // For each column, and each of its values in the table, what supports that value.
        let mut supports: Vec<BTreeMap<i64, Vec<Fact>>> = vec![BTreeMap::new(); columns.len()];
        for row in rows.chunks(columns.len()) {
            let cells: Vec<Fact> = columns.iter().zip(row).map(|(column, value)| self.is(*column, *value)).collect();
            if !holds {
                self.engine.add_clause(cells.iter().map(|cell| !*cell).chain([!guard]));
                continue;
            }
            let whole_row = (cells.len() != 2).then(|| self.all_of(cells.iter().copied()));
            for (place, value) in row.iter().enumerate() {
                supports[place].entry(*value).or_default().push(whole_row.unwrap_or_else(|| cells[1 - place]));
            }
        }
        for (column, supports) in columns.into_iter().zip(supports).filter(|_| holds) {
            self.keep_within(guard, column, &supports.keys().copied().collect());
            for (value, supports) in supports {
                let has_value = self.is(column, value);
                self.engine.add_clause(supports.into_iter().chain([!guard, !has_value]));
            }
        }
        Some(())
    }

    /// Lowers a rule over two or three small variables to clauses, by evaluating it on every tuple. That propagates
    /// more than its decomposition would. Returns false if the rule is left to be lowered as usual.
    pub(super) fn tabulate(&mut self, problem: &Problem, rule: &Rule) -> bool {
        let terms = &problem.model.terms;
        match rule {
            Rule::Linear { parts, .. }
                if parts.len() > 8 || parts.iter().all(|(_, term)| terms.as_variable(*term).is_some()) =>
            {
                return false;
            }
            Rule::Other(term, _) if matches!(terms[*term], Node::Table(..) | Node::Global(_)) => return false,
            _ if self.tabulate_pairs(problem, rule).is_some() => return true,
            _ if self.tests_left == 0 || !problem.is_narrow(rule, 3) => return false,
            _ => {}
        }
        let scope = problem.scope(rule);
        let mut test = RuleTest::new(problem, rule);
        self.tests_left = self.tests_left.saturating_sub(test.work());
        let ints = Vec::from_iter(scope.iter().map(|variable| self.variable(*variable)));
        let tuples = ints.iter().map(|int| self.size(*int)).fold(1, u64::saturating_mul);
        let is_small = matches!((scope.len(), tuples), (2, ..=MOST_PAIRS) | (3, ..=MOST_TRIPLES));
        let Some(left) =
            self.tests_left.checked_sub((tuples as usize).saturating_mul(test.work())).filter(|_| is_small)
        else {
            return false;
        };
        self.tests_left = left;
        let Some(literals) = self.literals_of_each(&ints, MANY) else { return false };
        let mut holds =
            |values: &[i64]| test.holds(|variable| values[scope.partition_point(|known| *known < variable)]);
        if let [first, second] = literals.as_slice() {
            let pairs = first.iter().flat_map(|a| second.iter().map(|b| [a.0, b.0]));
            let allowed = Vec::from_iter(pairs.map(|pair| holds(&pair)));
            let [first, second] = [first, second].map(|side| Vec::from_iter(side.iter().map(|(_, fact)| *fact)));
            self.tabulate_facts(&first, &second, &allowed);
            return true;
        }
        let pairs = literals[0].iter().flat_map(|a| literals[1].iter().map(move |b| (a, b)));
        let triples = pairs.flat_map(|(a, b)| literals[2].iter().map(move |c| [a, b, c]));
        let forbidden: Vec<_> = triples.filter(|triple| !holds(&triple.map(|(value, _)| *value))).collect();
        let are_few = forbidden.len() <= MOST_FORBIDDEN_TRIPLES;
        for triple in forbidden.iter().filter(|_| are_few) {
            self.engine.add_clause(triple.map(|(_, fact)| !*fact));
        }
        are_few
    }

    /// Posts a table between two lists of facts, in each of which exactly one holds. `allowed` has a row for each of the
    /// first list.
    pub(super) fn tabulate_facts(&mut self, first: &[Fact], second: &[Fact], allowed: &[bool]) {
        self.support(first, second, |a, b| allowed[a * second.len() + b]);
        self.support(second, first, |b, a| allowed[a * second.len() + b]);
    }

    fn support(&mut self, own: &[Fact], other: &[Fact], is_allowed: impl Fn(usize, usize) -> bool) {
        for (place, has_value) in own.iter().enumerate() {
            let (allowed, forbidden): (Vec<usize>, Vec<usize>) =
                (0..other.len()).partition(|partner| is_allowed(place, *partner));
            if forbidden.len() <= 3 {
                for partner in &forbidden {
                    self.engine.add_clause([!*has_value, !other[*partner]]);
                }
            }
            if forbidden.len() > 1 {
                self.engine.add_clause(allowed.into_iter().map(|partner| other[partner]).chain([!*has_value]));
            }
        }
    }
}
