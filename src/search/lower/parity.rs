//! Parity (XOR) rules, combined by Gaussian elimination modulo 2 before the search. Clause learning alone can take
//! exponential time on such systems.

use super::Lowering;
use crate::model::{Arithmetic, FastSet, Node, Relation, TermId, Terms};
use crate::search::analyse::{LinearForm, Problem, Rule};
use crate::search::engine::Fact;

/// The most word operations for elimination, which takes the square of the rows times the words in a row.
const MOST_WORK: usize = 300_000_000;
/// The reduced rows are posted, shortest first, until their total length would pass this multiple of the given rows'
/// length.
const MOST_GROWTH: usize = 8;

/// The number of `terms` that are 1 is odd if `is_odd`, and otherwise even.
struct Parity {
    terms: Vec<TermId>,
    is_odd: bool,
}

impl Parity {
    fn of(terms: &Terms, rule: &Rule) -> Option<Parity> {
        let Rule::Other(term, holds) = rule else { return None };
        let Node::Compare(relation @ (Relation::Equal | Relation::NotEqual), a, b) = terms[*term] else { return None };
        let (remainder, value) = [(a, b), (b, a)].into_iter().find_map(|(a, b)| Some((a, terms.as_constant(b)?)))?;
        let Node::Arithmetic(Arithmetic::Remainder, sum, divisor) = terms[remainder] else { return None };
        if terms.as_constant(divisor) != Some(2) || !matches!(value, 0 | 1) || terms.bounds(sum).partial {
            return None;
        }
        let LinearForm { mut parts, constant } = LinearForm::of(terms, &[(1, sum)])?;
        parts.retain(|(factor, _)| factor % 2 != 0);
        let is_bit =
            |(_, term): (i128, TermId)| (terms.bounds(term).low >= 0 && terms.bounds(term).high <= 1).then_some(term);
        let is_odd = (value == 1) ^ (constant % 2 != 0) ^ ((relation == Relation::Equal) != *holds);
        Some(Parity { terms: parts.into_iter().map(is_bit).collect::<Option<_>>()?, is_odd })
    }
}

/// A bit for each column, and after them one for `is_odd`.
type Row = Vec<u64>;

fn has(row: &Row, column: usize) -> bool {
    row[column / 64] >> (column % 64) & 1 == 1
}

fn eliminate(rows: &mut [Row], columns: usize) {
    let mut rank = 0;
    for column in 0..columns {
        let Some(pivot) = (rank..rows.len()).find(|row| has(&rows[*row], column)) else { continue };
        rows.swap(rank, pivot);
        let pivot = rows[rank].clone();
        for (_, row) in rows.iter_mut().enumerate().filter(|(place, row)| *place != rank && has(row, column)) {
            for (word, other) in row.iter_mut().zip(&pivot) {
                *word ^= other;
            }
        }
        rank += 1;
    }
}

impl Lowering {
    /// Posts what the problem's parity rules imply together.
    pub(super) fn combine_parities(&mut self, problem: &Problem) -> Option<()> {
        let given: Vec<Parity> =
            problem.rules.iter().filter_map(|rule| Parity::of(&problem.model.terms, rule)).collect();
        let columns: FastSet<TermId> = given.iter().flat_map(|parity| parity.terms.iter().copied()).collect();
        let words = columns.len() / 64 + 1;
        if given.len() < 2 || given.len().pow(2).saturating_mul(words) > MOST_WORK {
            return None;
        }
        let row = |parity: &Parity| {
            let mut row = vec![0; words];
            let own = parity.terms.iter().filter_map(|term| columns.get_index_of(term));
            for column in own.chain(parity.is_odd.then_some(columns.len())) {
                row[column / 64] ^= 1 << (column % 64);
            }
            row
        };
        let mut rows: Vec<Row> = given.iter().map(row).collect();
        eliminate(&mut rows, columns.len());
        rows.sort_by_key(|row| row.iter().map(|word| word.count_ones()).sum::<u32>());
        let mut parts_left = MOST_GROWTH * given.iter().map(|parity| parity.terms.len()).sum::<usize>();
        for row in rows {
            let own = columns.iter().enumerate().filter(|(column, _)| has(&row, *column));
            let mut parts: Vec<_> = own.map(|(_, term)| Some((1, self.number(*term)?))).collect::<Option<_>>()?;
            parts_left = parts_left.checked_sub(parts.len())?;
            parts.push((-2, self.new_int(0, parts.len() as i128 / 2)?));
            let remainder = has(&row, columns.len()).into();
            self.bound_both_ways(Fact::TRUE, &self.sum_of(parts)?, remainder, remainder);
        }
        Some(())
    }
}
