//! `==`, `!=` and the orderings, on single values and on collections.

use super::evaluator::Evaluator;
use super::faults::Evaluated;
use crate::base::diagnostic::Code;
use crate::model::{Global, Kind, Node, Relation, TermId};
use crate::read::syntax::{Comparator, Expr, ExprKind};
use crate::read::value::{Collection, Restricted, Value};
use smallvec::SmallVec;
use std::cmp::Ordering;

impl Evaluator<'_> {
    pub fn comparison(&mut self, first: &Expr, rest: &[(Comparator, Expr)]) -> Evaluated<TermId> {
        let mut left = first;
        let mut a = self.eval(first)?;
        if let [(comparator @ (Comparator::In | Comparator::NotIn), right)] = rest
            && let ExprKind::Range { first: low, last: high, step: None } = &right.form
        {
            let low = self.eval(low)?;
            let high = self.eval(high)?;
            self.here = first.span.to(right.span);
            let inside = self.between(&a, &low, &high)?;
            self.note_range(inside, (first, &a), right, [&low, &high]);
            return if *comparator == Comparator::In {
                Ok(inside)
            } else {
                self.defined_and_not(&[a, low, high], inside)
            };
        }
        let mut truths: SmallVec<[TermId; 2]> = SmallVec::new();
        for (comparator, right) in rest {
            let b = self.eval(right)?;
            self.here = left.span.to(right.span);
            self.note_opposite(&a, &b, right);
            self.note_opposite(&b, &a, left);
            truths.push(match comparator {
                Comparator::Equal => self.relate(Relation::Equal, &a, &b)?,
                Comparator::NotEqual => self.relate(Relation::NotEqual, &a, &b)?,
                Comparator::Less => self.relate(Relation::Less, &a, &b)?,
                Comparator::AtMost => self.relate(Relation::AtMost, &a, &b)?,
                Comparator::Greater => self.relate(Relation::Less, &b, &a)?,
                Comparator::AtLeast => self.relate(Relation::AtMost, &b, &a)?,
                Comparator::In => self.membership(&a, &b, true)?,
                Comparator::NotIn => self.membership(&a, &b, false)?,
            });
            self.note_comparison(truths[truths.len() - 1], *comparator, [(left, &a), (right, &b)]);
            left = right;
            a = b;
        }
        self.all(truths)
    }

    pub fn relate(&mut self, relation: Relation, a: &Value, b: &Value) -> Evaluated<TermId> {
        let is_equality = matches!(relation, Relation::Equal | Relation::NotEqual);
        let ordering = match (a, b) {
            (Value::Integer(a), Value::Integer(b)) => a.cmp(b),
            (Value::Text(a), Value::Text(b)) => {
                self.spend(a.len().min(b.len()) / 64)?;
                if is_equality {
                    return Ok(TermId::of_truth(self.are_equal_texts(a, b) == (relation == Relation::Equal)));
                }
                self.order_of_texts(a, b)
            }
            (Value::Text(text), number @ (Value::Integer(_) | Value::Rational(_)))
            | (number @ (Value::Integer(_) | Value::Rational(_)), Value::Text(text))
                if is_equality =>
            {
                self.check_text_beside_numbers(text, |spelled| number.as_number() == Some(*spelled));
                return Ok(TermId::of_truth(relation == Relation::NotEqual));
            }
            // An empty cell in a column of truths is tested for as any other is.
            (Value::Text(text), Value::Truth(_)) | (Value::Truth(_), Value::Text(text))
                if is_equality && text.is_empty() =>
            {
                return Ok(TermId::of_truth(relation == Relation::NotEqual));
            }
            (Value::Rational(a), Value::Rational(b)) if a == b => {
                self.check_twins(a, b);
                Ordering::Equal
            }
            (Value::Collection(left), Value::Collection(right)) => {
                return self.relate_collections(relation, a, b, left, right);
            }
            (Value::Restricted(_), _) | (_, Value::Restricted(_)) => return self.relate_restricted(relation, a, b),
            (Value::Collection(_), _) | (_, Value::Collection(_)) => return Err(self.mixed_kinds(a, b)),
            _ if let Some((a, b)) = a.as_number().zip(b.as_number()) => a.cmp(&b),
            _ => return self.relate_terms(relation, a, b, is_equality),
        };
        Ok(TermId::of_truth(relation.holds(ordering)))
    }

    fn relate_terms(&mut self, relation: Relation, a: &Value, b: &Value, is_equality: bool) -> Evaluated<TermId> {
        if is_equality {
            self.check_chosen_twins(&mut [a, b].into_iter());
        }
        if let (Value::Term(a), Value::Term(b)) = (a, b)
            && (a.kind, a.scale, b.scale) == (b.kind, 1, 1)
            && (is_equality || a.kind != Kind::Text)
        {
            return self.node(Node::Compare(relation, a.term, b.term));
        }
        let alike = self.alike([a, b].into_iter())?;
        if alike.like.kind == Kind::Text && !is_equality {
            let error =
                self.fault(Code::WrongKind, "texts that depend on variables have no order", "compared by order");
            return Err(error.help("compare their places in a list: `key_of(days, a) < key_of(days, b)`").into());
        }
        self.node(Node::Compare(relation, alike.terms[0], alike.terms[1]))
    }

    fn relate_collections(
        &mut self,
        relation: Relation,
        a: &Value,
        b: &Value,
        left: &Collection,
        right: &Collection,
    ) -> Evaluated<TermId> {
        let is_equality = matches!(relation, Relation::Equal | Relation::NotEqual);
        let common = if is_equality && left.len() != right.len() { 0 } else { left.len().min(right.len()) };
        self.spend(common.saturating_mul(2))?;
        if relation == Relation::Equal
            && common > 0
            && let Some(is_equal) = left.has_integers_of(right)
        {
            return Ok(TermId::of_truth(is_equal));
        }
        let pairs = left.values().zip(right.values()).take(common);
        if is_equality {
            let mut parts = pairs.map(|(x, y)| self.relate(Relation::Equal, &x, &y)).collect::<Evaluated<Vec<_>>>()?;
            parts.push(TermId::of_truth(left.len() == right.len()));
            let same = self.all(parts)?;
            return if relation == Relation::Equal {
                Ok(same)
            } else {
                self.defined_and_not(&[a.clone(), b.clone()], same)
            };
        }
        let mut steps = Vec::new();
        let mut rest = TermId::of_truth(relation.holds(left.len().cmp(&right.len())));
        for (x, y) in pairs {
            let step = (self.relate(Relation::Less, &x, &y)?, self.relate(Relation::Equal, &x, &y)?);
            steps.push(step);
            if step.1 == TermId::FALSE {
                break;
            }
        }
        for (less, equal) in steps.into_iter().rev() {
            let tie = self.all([equal, rest])?;
            rest = self.any([less, tie])?;
        }
        let defined = self.defined(&[a.clone(), b.clone()])?;
        self.all([defined, rest])
    }

    fn relate_restricted(&mut self, relation: Relation, a: &Value, b: &Value) -> Evaluated<TermId> {
        for (value, other) in [(a, b), (b, a)] {
            if let Some(Restricted::Runs(cells)) = value.as_restricted()
                && matches!(relation, Relation::Equal | Relation::NotEqual)
                && other.is_constant()
            {
                let holds = self.has_runs(cells, other)?;
                return if relation == Relation::Equal { Ok(holds) } else { self.not(holds) };
            }
        }
        if a.as_quotient().or(b.as_quotient()).is_none() {
            return Err(self.mixed_kinds(a, b));
        }
        let a = self.quotient(a)?;
        let b = self.quotient(b)?;
        let gap = self.add_quotients(a, -1, b)?;
        let zero = TermId::FALSE;
        let mut holds = self.node(Node::Compare(relation, gap.numerator, zero))?;
        if matches!(relation, Relation::Less | Relation::AtMost) && self.model.terms.bounds(gap.denominator).low < 0 {
            let is_negative = self.node(Node::Compare(Relation::Less, gap.denominator, zero))?;
            let reversed = self.node(Node::Compare(relation, zero, gap.numerator))?;
            holds = self.node(Node::If(is_negative, reversed, holds))?;
        }
        self.all([gap.defined, holds])
    }

    fn has_runs(&mut self, cells: &[TermId], clue: &Value) -> Evaluated<TermId> {
        let mut clue = self.values(clue)?;
        if clue == [Value::Integer(0)] {
            clue.clear();
        }
        let mut lengths = Vec::new();
        for length in &clue {
            // A length that no run can have is replaced by another such: one more than the line has cells.
            let length = usize::try_from(self.integer(length, "a length")?).unwrap_or(0);
            lengths.push(if (1..=cells.len()).contains(&length) { length } else { cells.len() + 1 });
        }
        self.global_truth(Global::Runs { cells: cells.to_vec(), lengths })
    }

    /// Whether every value in `values`, at any depth, is defined.
    pub fn defined(&mut self, values: &[Value]) -> Evaluated<TermId> {
        let mut todo = values.to_vec();
        let mut truths = Vec::new();
        while let Some(value) = todo.pop() {
            match &value {
                Value::Term(symbolic) if self.model.terms.bounds(symbolic.term).partial => {
                    truths.push(self.node(Node::Defined(symbolic.term))?);
                }
                Value::Collection(collection) if !collection.is_constant() => todo.append(&mut self.values(&value)?),
                _ if let Some(quotient) = value.as_quotient() => {
                    truths.push(quotient.defined);
                    todo.extend([quotient.numerator, quotient.denominator].map(|term| Value::term(term, Kind::Number)));
                }
                Value::Restricted(_) => return Err(self.wrong_kind("a plain value", &value)),
                _ => {}
            }
        }
        self.all(truths)
    }

    pub fn defined_and_not(&mut self, values: &[Value], truth: TermId) -> Evaluated<TermId> {
        let parts = [self.defined(values)?, self.not(truth)?];
        self.all(parts)
    }
}
