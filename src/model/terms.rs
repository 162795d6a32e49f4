//! The arena of terms. Equal terms are stored once.

use super::{FastSet, Interval, Node, TermId, VarId, interval};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;
use std::ops::Index;

const NONE: u32 = u32::MAX;
/// A lookup walks a whole chain, so once a chain is this long, further terms that belong in it go into `by_hash`.
const LONGEST_CHAIN: usize = 4;
/// Constants up to this, and beyond it up to twice the number of terms, are found by their value.
const SMALL_CONSTANT: usize = 4096;

/// Hash-consing, mostly without a hash table. Each term is kept in one short chain, which belongs to its newest
/// operand, its variable or its value, and an equal term is looked for there. Those chains are usually in the cache
/// already, where one hash table over millions of terms would miss it every time.
#[derive(Clone, Debug)]
pub struct Terms {
    nodes: Vec<Node>,
    /// For each term, the index of its bounds in `intervals`. Most terms share theirs with many others.
    bounds: Vec<u32>,
    /// Over the declared domains. Every bound is within `decimal::LARGEST`, so evaluation cannot overflow.
    intervals: FastSet<Interval>,
    /// The next term in each one's chain.
    next: Vec<u32>,
    /// The first term of each chain.
    by_operand: Vec<u32>,
    by_variable: Vec<u32>,
    by_value: Vec<u32>,
    by_hash: FxHashMap<u32, u32>,
    /// The least non-negative constant that was too large for `by_value` when it was added. Every constant from it up
    /// must go by hash too, or an equal one could be missed.
    least_hashed: usize,
}

impl Default for Terms {
    fn default() -> Self {
        let mut terms = Terms {
            nodes: Vec::new(),
            bounds: Vec::new(),
            intervals: FastSet::default(),
            next: Vec::new(),
            by_operand: Vec::new(),
            by_variable: Vec::new(),
            by_value: Vec::new(),
            by_hash: FxHashMap::default(),
            least_hashed: usize::MAX,
        };
        terms.constant(0);
        terms.constant(1);
        terms
    }
}

impl Terms {
    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = TermId> + use<> {
        (0..self.count() as u32).map(TermId)
    }

    pub(super) fn constant(&mut self, value: i128) -> TermId {
        self.insert(Node::Constant(value), Interval::point(value))
    }

    pub(super) fn variable(&mut self, variable: VarId, low: i64, high: i64) -> TermId {
        self.insert(Node::Variable(variable), Interval::unassigned(low, high))
    }

    /// `None` if some value of the term could be too large to hold.
    pub(super) fn add(&mut self, node: Node) -> Option<TermId> {
        let bounds = interval::of(&node, |operand| self.bounds(operand))?;
        Some(self.insert(node, bounds))
    }

    fn insert(&mut self, node: Node, bounds: Interval) -> TermId {
        let new = self.count() as u32;
        let small = match node {
            Node::Constant(value) => usize::try_from(value).ok().filter(|value| self.goes_by_value(*value)),
            _ => None,
        };
        let mut newest = None;
        node.each_operand(|operand| newest = newest.max(Some(operand.index())));
        let own_chain = match (&node, small, newest) {
            (Node::Variable(variable), ..) => Some(head(&mut self.by_variable, *variable)),
            (_, Some(value), _) => Some(head(&mut self.by_value, value)),
            (.., Some(operand)) => Some(head(&mut self.by_operand, operand)),
            _ => None,
        };
        let chain = |first: u32| {
            std::iter::successors(Some(first), |term| self.next.get(*term as usize).copied())
                .take_while(|term| *term != NONE)
        };
        let is_equal = |term: &u32| self.nodes[*term as usize] == node;
        if let Some(known) = own_chain.as_ref().and_then(|first| chain(**first).find(is_equal)) {
            return TermId(known);
        }
        let first = match own_chain {
            Some(first) if chain(*first).count() < LONGEST_CHAIN => first,
            _ => {
                let first = self.by_hash.entry(FxBuildHasher.hash_one(&node) as u32).or_insert(NONE);
                if let Some(known) = chain(*first).find(is_equal) {
                    return TermId(known);
                }
                first
            }
        };
        self.next.push(std::mem::replace(first, new));
        self.nodes.push(node);
        self.bounds.push(self.intervals.insert_full(bounds).0 as u32);
        TermId(new)
    }

    fn goes_by_value(&mut self, value: usize) -> bool {
        if value > SMALL_CONSTANT + 2 * self.count() {
            self.least_hashed = self.least_hashed.min(value);
        }
        value < self.least_hashed
    }

    #[inline]
    pub fn bounds(&self, term: TermId) -> Interval {
        self.intervals[self.bounds[term.index()] as usize]
    }

    /// The bounds of a term that is no variable, given narrower ones for its operands.
    pub fn narrowed(&self, term: TermId, operand: impl Fn(TermId) -> Interval) -> Interval {
        interval::of(&self[term], operand).unwrap_or_else(|| self.bounds(term))
    }

    pub fn as_constant(&self, term: TermId) -> Option<i128> {
        if let Node::Constant(value) = self[term] { Some(value) } else { None }
    }

    pub fn as_variable(&self, term: TermId) -> Option<VarId> {
        if let Node::Variable(variable) = self[term] { Some(variable) } else { None }
    }
}

fn head(chains: &mut Vec<u32>, place: usize) -> &mut u32 {
    if chains.len() <= place {
        chains.resize(place + 1, NONE);
    }
    &mut chains[place]
}

impl Index<TermId> for Terms {
    type Output = Node;

    fn index(&self, term: TermId) -> &Node {
        &self.nodes[term.index()]
    }
}
