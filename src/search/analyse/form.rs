//! Linear forms.

use crate::base::decimal::LARGEST;
use crate::model::{LARGEST_VALUE, Node, Relation, TermId, Terms, VarId};
use std::collections::BinaryHeap;

/// `constant + sum of factor * term`, where no term is a sum, a negation or a constant, and none comes twice.
/// It equals what it was made from wherever that is defined.
#[derive(Clone, Debug, Default)]
pub struct LinearForm {
    pub parts: Vec<(i128, TermId)>,
    pub constant: i128,
}

impl LinearForm {
    /// Flattens a weighted sum of terms. `None` if a factor or the constant is too large.
    pub fn of(terms: &Terms, parts: &[(i128, TermId)]) -> Option<LinearForm> {
        let fits = |number: &i128| number.abs() <= 2 * LARGEST;
        // Newest first: a term that is reached by many paths is opened once, with all its factors added up.
        let mut todo = BinaryHeap::with_capacity(parts.len() + 6);
        todo.extend(parts.iter().map(|&(factor, term)| (term, factor)));
        let mut form = LinearForm::default();
        while let Some((term, mut factor)) = todo.pop() {
            while todo.peek().is_some_and(|(next, _)| *next == term) {
                factor = factor.checked_add(todo.pop()?.1).filter(fits)?;
            }
            match &terms[term] {
                _ if factor == 0 => {}
                Node::Constant(value) => {
                    form.constant = form.constant.checked_add(value.checked_mul(factor)?).filter(fits)?;
                }
                Node::Not(inner) => todo.extend([(TermId::TRUE, factor), (*inner, -factor)]),
                Node::Sum(parts) => {
                    for (inner, part) in parts {
                        todo.push((*part, factor.checked_mul((*inner).into()).filter(fits)?));
                    }
                }
                _ => form.parts.push((factor, term)),
            }
        }
        form.parts.reverse();
        Some(form)
    }

    /// For an inequality between numbers that are always defined, the form that is at most 0 exactly when it holds.
    pub fn excess(terms: &Terms, truth: TermId) -> Option<LinearForm> {
        let Node::Compare(relation @ (Relation::Less | Relation::AtMost), a, b) = terms[truth] else { return None };
        let is_total = !terms.bounds(a).partial && !terms.bounds(b).partial;
        LinearForm::of(terms, &[(1, a), (-1, b), ((relation == Relation::Less).into(), TermId::TRUE)])
            .filter(|_| is_total)
    }

    /// `self + sign * other`, where `sign` is 1 or -1.
    pub fn plus(mut self, sign: i128, other: &LinearForm) -> LinearForm {
        self.constant += sign * other.constant;
        self.parts.extend(other.parts.iter().map(|(factor, term)| (sign * factor, *term)));
        self.parts.sort_by_key(|(_, term)| *term);
        let merged = |alike: &[(i128, TermId)]| (alike.iter().map(|(factor, _)| factor).sum(), alike[0].1);
        self.parts = self.parts.chunk_by(|a, b| a.1 == b.1).map(merged).filter(|(factor, _)| *factor != 0).collect();
        self
    }

    /// The term as a variable plus an offset, with the sum within the range of a variable.
    pub fn shifted_variable(terms: &Terms, term: TermId) -> Option<(VarId, i64)> {
        if let Some(variable) = terms.as_variable(term) {
            return Some((variable, 0));
        }
        let bounds = terms.bounds(term);
        let form = LinearForm::of(terms, &[(1, term)])
            .filter(|_| !bounds.partial && bounds.high.max(-bounds.low) <= LARGEST_VALUE.into())?;
        let [(1, only)] = *form.parts else { return None };
        Some((terms.as_variable(only)?, i64::try_from(form.constant).ok()?))
    }

    /// The least and greatest value over the declared domains, without the constant. `None` if too large.
    pub fn reach(parts: &[(i128, TermId)], terms: &Terms) -> Option<(i128, i128)> {
        parts.iter().try_fold((0i128, 0i128), |(low, high), &(factor, term)| {
            let bounds = terms.bounds(term);
            let a = factor.checked_mul(bounds.low)?;
            let b = factor.checked_mul(bounds.high)?;
            Some((low.checked_add(a.min(b))?, high.checked_add(a.max(b))?))
                .filter(|(low, high)| -2 * LARGEST <= *low && *high <= 2 * LARGEST)
        })
    }
}

/// The values of `a - b` for which a comparison of the two has the value `holds`, if they are a range. `endless` stands
/// for an open end.
pub fn difference_range(relation: Relation, holds: bool, endless: i128) -> Option<(i128, i128)> {
    match (relation, holds) {
        (Relation::Equal, true) | (Relation::NotEqual, false) => Some((0, 0)),
        (Relation::Equal | Relation::NotEqual, _) => None,
        (_, true) => Some((-endless, -i128::from(relation == Relation::Less))),
        (_, false) => Some((i128::from(relation == Relation::AtMost), endless)),
    }
}
