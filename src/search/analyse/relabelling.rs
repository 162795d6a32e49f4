//! Tests whether rules that compare variables with constants, such as a limit for each bin, treat every value alike, so
//! that the values are still interchangeable.

use super::{Problem, Rule};
use crate::model::{Arithmetic, Gather, IntSet, Node, Relation, TermId, Terms, VarId};
use rustc_hash::FxHashMap;
use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

/// What a term does with its operands.
#[derive(PartialEq, Eq, Hash)]
enum Head {
    Names(VarId, i128, Relation),
    Plain(Discriminant<Node>),
    Arithmetic(Arithmetic),
    Gather(Gather),
    Compare(Relation),
    Within(Arc<IntSet>),
    /// A kind of term that is not analysed, and so is taken to equal no other term.
    Itself(TermId),
}

/// Value numbering: two terms get the same number only if they are equal up to the order of commutative operands.
#[derive(Default)]
struct Numbering(FxHashMap<(Head, Vec<(i128, usize)>), usize>);

/// The term as `variable == value` or `variable != value`.
pub fn named_value(terms: &Terms, term: TermId) -> Option<(VarId, i128, Relation)> {
    let Node::Compare(relation @ (Relation::Equal | Relation::NotEqual), a, b) = terms[term] else { return None };
    [(a, b), (b, a)].into_iter().find_map(|(a, b)| Some((terms.as_variable(a)?, terms.as_constant(b)?, relation)))
}

impl Numbering {
    /// The number of each term after `rename` is applied to the constants that the `is_renamed` variables are compared
    /// with. A term that contains no such comparison keeps its own index as its number.
    fn of(&mut self, terms: &Terms, is_renamed: &[bool], rename: impl Fn(i128) -> i128) -> Vec<usize> {
        let mut numbers: Vec<usize> = Vec::with_capacity(terms.count());
        for term in terms.ids() {
            let mut operands = Vec::new();
            terms[term].each_operand(|operand| operands.push((0, numbers[operand.index()])));
            let key = match named_value(terms, term).filter(|(variable, ..)| is_renamed[*variable]) {
                Some((variable, value, relation)) => Some((Head::Names(variable, rename(value), relation), Vec::new())),
                None if operands.iter().all(|(_, number)| *number < terms.count()) => None,
                None => Some(key_of(term, &terms[term], operands)),
            };
            let fresh = terms.count() + self.0.len();
            numbers.push(key.map_or(term.index(), |key| *self.0.entry(key).or_insert(fresh)));
        }
        numbers
    }
}

fn key_of(term: TermId, node: &Node, mut operands: Vec<(i128, usize)>) -> (Head, Vec<(i128, usize)>) {
    match node {
        Node::Sum(parts) => {
            operands = parts.iter().zip(operands).map(|((factor, _), (_, part))| ((*factor).into(), part)).collect();
        }
        Node::Gather(..) => operands = operands.chunks(2).map(|member| (member[0].1 as i128, member[1].1)).collect(),
        _ => {}
    }
    if let Node::Sum(_) | Node::Gather(..) | Node::All(_) | Node::Any(_) = node {
        operands.sort_unstable();
    }
    let head = match node {
        Node::Arithmetic(operator, ..) => Head::Arithmetic(*operator),
        Node::Gather(gather, _) => Head::Gather(*gather),
        Node::Compare(relation, ..) => Head::Compare(*relation),
        Node::Within(_, set) => Head::Within(set.clone()),
        Node::Element(..) | Node::Lookup(..) | Node::Table(..) | Node::Global(_) | Node::RegionSum(_) => {
            Head::Itself(term)
        }
        _ => Head::Plain(discriminant(node)),
    };
    (head, operands)
}

/// Whether every permutation of the family's common values leaves the rules and the cost unchanged. The family's
/// variables must occur only in `==` and `!=` with constants, and in comparisons of equality with each other.
pub fn treats_values_alike(problem: &Problem, family: &[VarId], cost: Option<TermId>) -> bool {
    let terms = &problem.model.terms;
    let values: Vec<i128> = problem.domains[family[0]].values().map(i128::from).collect();
    let mut is_renamed = vec![false; problem.domains.len()];
    for variable in family {
        is_renamed[*variable] = true;
    }
    let mut numbering = Numbering::default();
    // The rules and the cost, in canonical form, after the first `moved` values are rotated by one place.
    let mut image = |moved: usize| {
        let rename = |value| values[..moved].binary_search(&value).map_or(value, |place| values[(place + 1) % moved]);
        let numbers = numbering.of(terms, &is_renamed, rename);
        let rule = |rule: &Rule| {
            let (parts, low, high) = match rule {
                Rule::Linear { parts, low, high } => (&parts[..], *low, *high),
                Rule::Other(term, holds) => (&[(1, *term)][..], (*holds).into(), (*holds).into()),
                Rule::Differ { .. } | Rule::Distinct(_) => return None,
            };
            let mut parts: Vec<_> = parts.iter().map(|(factor, term)| (*factor, numbers[term.index()])).collect();
            parts.sort_unstable();
            Some((parts, low, high))
        };
        let mut rules: Vec<_> = problem.rules.iter().filter_map(rule).collect();
        rules.sort_unstable();
        (rules, cost.map(|cost| numbers[cost.index()]))
    };
    // A swap and a rotation generate every permutation.
    let given = image(0);
    given == image(2) && given == image(values.len())
}
