//! A long sum that many terms use, as in `x[i] * n <= 2 * sum(x) for i in 1..n`.
//!
//! The search flattens the sums inside each rule, which would be quadratic here. So after some uses, such a sum is
//! replaced by the maximum of itself alone. That has the same value, and the search keeps it as one number.

use super::evaluator::Evaluator;
use super::faults::Evaluated;
use crate::model::{Gather, Member, Node, TermId};
use rustc_hash::FxHashMap;

const SHORTEST: usize = 32;
/// The parts of one sum that may be copied into other terms, in all.
const MOST_COPIED: usize = 100_000;

pub struct LongSum {
    /// With the sums inside it flattened.
    length: usize,
    copied: usize,
}

pub type LongSums = FxHashMap<TermId, LongSum>;

impl Evaluator<'_> {
    pub fn note_if_long(&mut self, term: TermId) {
        let Node::Sum(parts) = &self.model.terms[term] else { return };
        let inner = |(_, part): &(i64, TermId)| self.long_sums.get(part).map_or(1, |sum| sum.length);
        let length = if self.long_sums.is_empty() {
            parts.len()
        } else {
            parts.iter().map(inner).fold(0, usize::saturating_add)
        };
        if length >= SHORTEST && !self.model.terms.bounds(term).partial {
            self.long_sums.entry(term).or_insert(LongSum { length, copied: 0 });
        }
    }

    /// The same node, with any much-used long sum among its operands kept whole.
    pub fn sharing_sums(&mut self, mut node: Node) -> Evaluated<Node> {
        match &mut node {
            _ if self.long_sums.is_empty() => {}
            Node::Sum(parts) => parts.iter_mut().try_for_each(|(_, part)| self.share(part))?,
            Node::Compare(_, a, b) => [a, b].into_iter().try_for_each(|side| self.share(side))?,
            _ => {}
        }
        Ok(node)
    }

    fn share(&mut self, term: &mut TermId) -> Evaluated<()> {
        let Some(sum) = self.long_sums.get_mut(term) else { return Ok(()) };
        // The first few uses are always flattened, however long the sum.
        if sum.copied > MOST_COPIED.max(sum.length.saturating_mul(4)) {
            let whole = Node::Gather(Gather::Max, [Member { value: *term, when: TermId::TRUE }].into());
            *term = self.build(|model| model.term(whole))?;
        } else {
            sum.copied = sum.copied.saturating_add(sum.length);
        }
        Ok(())
    }
}
