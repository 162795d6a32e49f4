//! The signals that say whether a number is defined.

use super::Wirer;
use super::terms::operands_of;
use crate::base::stack::with_stack;
use crate::model::{Arithmetic, Gather, Node, TermId};
use crate::search::invariants::signal::Signal;

impl Wirer<'_> {
    pub fn defined(&mut self, term: TermId) -> Option<Signal> {
        let bounds = self.terms.bounds(term);
        if !bounds.partial || bounds.is_empty() {
            return Some(Signal::constant((!bounds.partial).into()));
        }
        if let Some(known) = self.definedness.get(&term) {
            return Some(*known);
        }
        let conditions = with_stack(|| self.conditions(term))?;
        let defined = self.all(&conditions)?;
        self.definedness.insert(term, defined);
        Some(defined)
    }

    /// The truth that every operand that counts is defined.
    pub fn operands_defined(&mut self, node: &Node) -> Option<Signal> {
        let mut conditions = Vec::new();
        if let Node::Gather(_, members) = node {
            for member in members {
                let either = [self.signal(member.when)?.opposite(), self.defined(member.value)?];
                conditions.push(self.any(&either)?);
            }
        } else {
            conditions = operands_of(node).into_iter().map(|operand| self.defined(operand)).collect::<Option<_>>()?;
        }
        self.all(&conditions)
    }

    fn conditions(&mut self, term: TermId) -> Option<Vec<Signal>> {
        let node = &self.terms[term];
        let mut conditions = Vec::new();
        match node {
            Node::If(condition, then, otherwise) => {
                let (condition, options) =
                    (self.signal(*condition)?, [self.defined(*otherwise)?, self.defined(*then)?]);
                return Some(vec![self.select(condition, options.into())?]);
            }
            Node::Element(key, options) => {
                let codes = Vec::from_iter(options.iter().map(|(code, _)| *code));
                let options = options.iter().map(|(_, option)| self.defined(*option)).collect::<Option<_>>()?;
                let has_option = self.is_among(*key, &codes)?;
                let place = self.signal(*key).and_then(|key| self.place_among(key, codes))?;
                return Some(vec![self.defined(*key)?, has_option, self.select(place, options)?]);
            }
            Node::Lookup([row, column], matrix) => {
                conditions = vec![self.is_among(*row, &matrix.keys[0])?, self.is_among(*column, &matrix.keys[1])?];
            }
            Node::Gather(Gather::Min | Gather::Max, members) => {
                let present = self.each(members.iter().map(|member| member.when))?;
                conditions.push(self.any(&present)?);
            }
            Node::Arithmetic(Arithmetic::FloorDivide | Arithmetic::Remainder, _, divisor) => {
                conditions.push(self.is_among(*divisor, &[0])?.opposite());
            }
            Node::Arithmetic(Arithmetic::Power, _, exponent) => {
                let exponent = self.linear_of(&[(1, *exponent)], 0)?;
                conditions.push(self.between(exponent, 0, i64::MAX)?);
            }
            _ => {}
        }
        conditions.push(self.operands_defined(node)?);
        Some(conditions)
    }

    fn is_among(&mut self, key: TermId, codes: &[i64]) -> Option<Signal> {
        let key = self.signal(key)?;
        self.within(key, &codes.iter().copied().collect())
    }
}
