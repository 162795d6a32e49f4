//! FlatZinc's arithmetic as terms. Each is `None` where a value could be too large to hold.

use crate::model::{Arithmetic, Builder, Gather, LARGEST_VALUE, Member, Node, Relation, TermId};
use num_integer::Roots;

pub fn compare(model: &mut Builder, relation: Relation, a: TermId, b: TermId) -> Option<TermId> {
    let truth = model.term(Node::Compare(relation, a, b))?;
    let bounds = model.terms.bounds(truth);
    Some(if bounds.low == bounds.high { TermId::of_truth(bounds.low == 1) } else { truth })
}

pub fn equivalent(model: &mut Builder, a: TermId, b: TermId) -> Option<TermId> {
    match (a.as_truth().map(|truth| (truth, b))).or(b.as_truth().map(|truth| (truth, a))) {
        Some((true, other)) => Some(other),
        Some((false, other)) => Some(model.not(other)),
        None => compare(model, Relation::Equal, a, b),
    }
}

pub fn sum(model: &mut Builder, parts: impl IntoIterator<Item = (i64, TermId)>) -> Option<TermId> {
    let parts: Box<[_]> = parts.into_iter().filter(|(factor, term)| *factor != 0 && *term != TermId::FALSE).collect();
    match *parts {
        [] => Some(TermId::FALSE),
        [(1, only)] => Some(only),
        _ => model.term(Node::Sum(parts)),
    }
}

pub fn gather(model: &mut Builder, gather: Gather, values: &[TermId]) -> Option<TermId> {
    model.term(Node::Gather(gather, values.iter().map(|value| Member { value: *value, when: TermId::TRUE }).collect()))
}

/// The option that `key` selects, where the options are numbered from `first`.
pub fn element(model: &mut Builder, key: TermId, first: i64, options: &[TermId]) -> Option<TermId> {
    let bounds = model.terms.bounds(key);
    let options = (first..).zip(options.iter().copied()).filter(|(code, _)| bounds.contains((*code).into()));
    model.term(Node::Element(key, options.collect()))
}

pub fn abs(model: &mut Builder, value: TermId) -> Option<TermId> {
    if model.terms.bounds(value).low >= 0 { Some(value) } else { model.term(Node::Abs(value)) }
}

fn is_negative(model: &mut Builder, value: TermId) -> Option<TermId> {
    compare(model, Relation::Less, value, TermId::FALSE)
}

fn choose(model: &mut Builder, condition: TermId, then: TermId, otherwise: TermId) -> Option<TermId> {
    match condition.as_truth() {
        Some(truth) => Some(if truth { then } else { otherwise }),
        None => model.term(Node::If(condition, then, otherwise)),
    }
}

/// FlatZinc's quotient is rounded towards zero, and its remainder has the sign of the dividend.
pub fn truncated(model: &mut Builder, operation: Arithmetic, a: TermId, b: TermId) -> Option<TermId> {
    let sizes = [abs(model, a)?, abs(model, b)?];
    let size = model.term(Node::Arithmetic(operation, sizes[0], sizes[1]))?;
    let mut is_positive = is_negative(model, a).map(|truth| model.not(truth))?;
    if operation == Arithmetic::FloorDivide {
        let has_positive_divisor = is_negative(model, b).map(|truth| model.not(truth))?;
        is_positive = equivalent(model, is_positive, has_positive_divisor)?;
    }
    let negated = sum(model, [(-1, size)])?;
    choose(model, is_positive, size, negated)
}

/// With a negative exponent it is `1 div base ** -exponent`.
pub fn power(model: &mut Builder, base: TermId, exponent: TermId) -> Option<TermId> {
    let plain = model.term(Node::Arithmetic(Arithmetic::Power, base, exponent));
    if plain.is_some() && model.terms.bounds(exponent).low >= 0 {
        return plain;
    }
    // Treat the bases -1, 0 and 1 apart, since they allow any exponent. For any other base a negative exponent gives 0
    // and a large one exceeds every domain, so the operands can be clamped.
    let two = model.constant(2);
    let size = abs(model, base)?;
    let is_unit = compare(model, Relation::Equal, size, TermId::TRUE)?;
    let parity = model.term(Node::Arithmetic(Arithmetic::Remainder, exponent, two))?;
    let is_odd = compare(model, Relation::Equal, parity, TermId::TRUE)?;
    let of_unit = choose(model, is_odd, base, TermId::TRUE)?;
    let below_zero = model.term(Node::Arithmetic(Arithmetic::FloorDivide, TermId::FALSE, base))?;
    let capped = clamp(model, exponent, 0, i64::BITS.into())?;
    let mut powers = vec![TermId::TRUE];
    for degree in 1..=model.terms.bounds(capped).high as u32 {
        let too_large = LARGEST_VALUE.nth_root(degree) + 1;
        let base = clamp(model, base, -too_large, too_large)?;
        let degree = model.constant(degree.into());
        powers.push(model.term(Node::Arithmetic(Arithmetic::Power, base, degree))?);
    }
    let from_zero = element(model, capped, 0, &powers)?;
    let has_negative_exponent = is_negative(model, exponent)?;
    let of_other = choose(model, has_negative_exponent, below_zero, from_zero)?;
    choose(model, is_unit, of_unit, of_other)
}

fn clamp(model: &mut Builder, value: TermId, low: i64, high: i64) -> Option<TermId> {
    let [low, high] = [low, high].map(|end| model.constant(end.into()));
    let raised = gather(model, Gather::Max, &[value, low])?;
    gather(model, Gather::Min, &[raised, high])
}
