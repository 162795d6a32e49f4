//! What each term means under a full assignment. Deliberately naive: every solution is checked against this.

use super::{Arithmetic, Gather, Member, Node, TermId, VarId};
use crate::base::decimal;
use num_integer::Integer;
use smallvec::SmallVec;

pub const UNDEFINED: i128 = i128::MIN;

/// The value of a node, given those of its operands.
#[inline]
pub fn value_of(node: &Node, operand: impl Fn(TermId) -> i128, variable: impl Fn(VarId) -> i64) -> i128 {
    let get = |term: &TermId| Some(operand(*term)).filter(|value| *value != UNDEFINED);
    let holds = |term: &TermId| operand(*term) == 1;
    let truth = |truth: Option<bool>| Some(i128::from(truth == Some(true)));
    let value = match node {
        Node::Constant(value) => Some(*value),
        Node::Variable(id) => Some(variable(*id).into()),
        Node::Sum(parts) => parts.iter().map(|(factor, part)| Some(i128::from(*factor) * get(part)?)).sum(),
        Node::Arithmetic(operator, a, b) => get(a).zip(get(b)).and_then(|(a, b)| arithmetic(*operator, a, b)),
        Node::Abs(a) => get(a).map(i128::abs),
        Node::If(condition, a, b) => get(if holds(condition) { a } else { b }),
        Node::Element(key, options) => get(key)
            .and_then(|key| options.binary_search_by_key(&key, |option| option.0.into()).ok())
            .and_then(|place| get(&options[place].1)),
        Node::Lookup([row, column], matrix) => matrix.get(operand(*row), operand(*column)).map(i128::from),
        Node::Gather(gather, members) => gathered(*gather, members, &operand),
        Node::RegionSum(sum) => sum.operands().all(|term| get(&term).is_some()).then(|| sum.total(&operand)),
        Node::Compare(relation, a, b) => truth(get(a).zip(get(b)).map(|(a, b)| relation.holds(a.cmp(&b)))),
        Node::Not(a) => truth(Some(!holds(a))),
        Node::All(parts) => truth(Some(parts.iter().all(holds))),
        Node::Any(parts) => truth(Some(parts.iter().any(holds))),
        Node::Defined(a) => truth(Some(get(a).is_some())),
        Node::Within(a, set) => truth(get(a).map(|value| set.contains(value))),
        Node::Table(columns, rows) => {
            let matches =
                |row: &[i64]| row.iter().zip(columns).all(|(cell, column)| i128::from(*cell) == operand(*column));
            truth(Some(rows.chunks(columns.len()).any(matches)))
        }
        Node::Global(global) => {
            truth(Some(global.operands().iter().all(|term| get(term).is_some()) && global.holds(&operand)))
        }
    };
    value.unwrap_or(UNDEFINED)
}

pub fn arithmetic(operator: Arithmetic, a: i128, b: i128) -> Option<i128> {
    match operator {
        Arithmetic::Multiply => a.checked_mul(b),
        Arithmetic::FloorDivide => (b != 0).then(|| Integer::div_floor(&a, &b)),
        Arithmetic::Remainder => (b != 0).then(|| a.mod_floor(&b)),
        Arithmetic::Power => (b >= 0).then(|| decimal::power(a, b)).flatten(),
    }
}

fn gathered(gather: Gather, members: &[Member], operand: &impl Fn(TermId) -> i128) -> Option<i128> {
    let present = members.iter().filter(|member| operand(member.when) == 1);
    let mut values: SmallVec<[i128; 32]> = present.map(|member| operand(member.value)).collect();
    if values.contains(&UNDEFINED) {
        return (gather == Gather::AllDifferent).then_some(0);
    }
    let count = values.len();
    values.sort_unstable();
    values.dedup();
    match gather {
        Gather::Min => values.first().copied(),
        Gather::Max => values.last().copied(),
        Gather::CountDistinct => Some(values.len() as i128),
        Gather::AllDifferent => Some((values.len() == count).into()),
    }
}
