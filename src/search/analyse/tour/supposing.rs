//! Partial evaluation: what a term or a rule comes to once one variable is supposed to have a value.

use crate::base::stack::with_stack;
use crate::model::{Node, TermId, UNDEFINED, VarId, value_of};
use crate::search::analyse::{Problem, Rule, difference_range};
use smallvec::SmallVec;

/// Stands for the open end of a range. It is far from overflowing when a constant is taken off it.
pub const ENDLESS: i128 = 1 << 100;

/// `constant + sum of factor * variable`.
#[derive(Clone, Default)]
pub struct Affine {
    pub parts: SmallVec<[(VarId, i128); 2]>,
    pub constant: i128,
}

/// `low <= sum <= high`.
pub struct Range {
    pub sum: Affine,
    pub low: i128,
    pub high: i128,
}

pub struct Supposing<'p> {
    pub problem: &'p Problem,
    pub variable: VarId,
    pub value: i64,
    /// The steps that may still be taken. Terms are not remembered, so this is what ends a blow-up.
    pub steps_left: usize,
}

impl Supposing<'_> {
    /// `None` if the term is undefined, or is not affine in the other variables.
    pub fn number(&mut self, term: TermId) -> Option<Affine> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        let constant = |constant| Some(Affine { parts: SmallVec::new(), constant });
        match &self.problem.model.terms[term] {
            Node::Constant(value) => constant(*value),
            Node::Variable(variable) if *variable == self.variable => constant(self.value.into()),
            Node::Variable(variable) if let Some(only) = self.problem.domains[*variable].only() => {
                constant(only.into())
            }
            Node::Variable(variable) => Some(Affine { parts: [(*variable, 1)].into_iter().collect(), constant: 0 }),
            Node::Sum(parts) => self.sum(parts.iter().map(|(factor, part)| ((*factor).into(), *part))),
            Node::Element(key, options) => {
                let key = self.constant(*key)?;
                let option = options[options.binary_search_by_key(&key, |(code, _)| (*code).into()).ok()?].1;
                with_stack(|| self.number(option))
            }
            Node::If(condition, a, b) => {
                let chosen = if self.constant(*condition)? == 1 { *a } else { *b };
                with_stack(|| self.number(chosen))
            }
            node => {
                let mut operands = SmallVec::<[(TermId, Option<i128>); 4]>::new();
                node.each_operand(|operand| operands.push((operand, None)));
                self.steps_left = self.steps_left.checked_sub(operands.len().pow(2) / 4)?;
                for (operand, value) in &mut operands {
                    *value = Some(with_stack(|| self.constant(*operand))?);
                }
                let known = |term| operands.iter().find(|(own, _)| *own == term).and_then(|(_, value)| *value);
                Some(value_of(node, |term| known(term).unwrap_or(0), |_| 0))
                    .filter(|it| *it != UNDEFINED)
                    .and_then(constant)
            }
        }
    }

    pub fn sum(&mut self, parts: impl IntoIterator<Item = (i128, TermId)>) -> Option<Affine> {
        const MOST_VARIABLES: usize = 4;
        let mut sum = Affine::default();
        for (factor, part) in parts {
            let part = with_stack(|| self.number(part))?;
            sum.constant = sum.constant.checked_add(factor.checked_mul(part.constant)?)?;
            for (variable, inner) in part.parts {
                let factor = factor.checked_mul(inner)?;
                match sum.parts.iter_mut().find(|(known, _)| *known == variable) {
                    Some((_, known)) => *known = known.checked_add(factor)?,
                    None => sum.parts.push((variable, factor)),
                }
            }
            (sum.parts.len() <= MOST_VARIABLES && sum.constant.abs() < ENDLESS / 4).then_some(())?;
        }
        sum.parts.retain(|(_, factor)| *factor != 0);
        Some(sum)
    }

    /// The term's value, if it has no variable left but those with a single value.
    pub fn constant(&mut self, term: TermId) -> Option<i128> {
        self.number(term).filter(|it| it.parts.is_empty()).map(|it| it.constant)
    }

    /// Adds the ranges that together say what the rule does.
    pub fn rule(&mut self, rule: &Rule, ranges: &mut Vec<Range>) -> Option<()> {
        match rule {
            Rule::Linear { parts, low, high } => {
                ranges.push(Range { sum: self.sum(parts.iter().copied())?, low: *low, high: *high });
                Some(())
            }
            Rule::Other(term, holds) => self.require(*term, *holds, ranges),
            Rule::Differ { .. } | Rule::Distinct(_) => None,
        }
    }

    fn require(&mut self, term: TermId, holds: bool, ranges: &mut Vec<Range>) -> Option<()> {
        let (sum, low, high) = match (&self.problem.model.terms[term], holds) {
            (Node::Not(inner), _) => return with_stack(|| self.require(*inner, !holds, ranges)),
            (Node::All(parts), true) | (Node::Any(parts), false) => {
                return parts.iter().try_for_each(|part| with_stack(|| self.require(*part, holds, ranges)));
            }
            (Node::Any(parts), true) | (Node::All(parts), false) => {
                let mut open = SmallVec::<[TermId; 2]>::new();
                for part in parts {
                    match self.constant(*part) {
                        Some(value) if (value == 1) == holds => return Some(()),
                        Some(_) => {}
                        None => open.push(*part),
                    }
                }
                match *open {
                    [] => (Affine::default(), 1, 1),
                    [only] => return with_stack(|| self.require(only, holds, ranges)),
                    _ => return None,
                }
            }
            (Node::Compare(relation, a, b), _)
                if let Some((low, high)) = difference_range(*relation, holds, ENDLESS) =>
            {
                (self.sum([(1, *a), (-1, *b)])?, low, high)
            }
            (Node::Within(inner, set), true) if set.runs().len() == 1 => {
                (self.number(*inner)?, set.min().into(), set.max().into())
            }
            _ => (self.number(term)?, holds.into(), holds.into()),
        };
        ranges.push(Range { sum, low, high });
        Some(())
    }
}
