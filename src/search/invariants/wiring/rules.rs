//! The node of each rule, whose value is its violation.

use super::nodes::Linear;
use super::terms::range_of;
use super::{Wirer, fitted};
use crate::base::stack::with_stack;
use crate::model::{Gather, Global, Node, Relation, TermId, Terms};
use crate::search::analyse::{LinearForm, Rule};
use crate::search::invariants::gate::Gate;
use crate::search::invariants::signal::Signal;
use crate::search::invariants::{Change, NOT_BROKEN};

/// A rule's node before it is added, which must wait until all other nodes have been.
pub struct RuleNode {
    gate: Gate,
    operands: Vec<Signal>,
    constant: i64,
}

fn within(linear: Linear, low: i64, high: i64) -> RuleNode {
    RuleNode { gate: Gate::Distance { low, high }, operands: linear.parts, constant: linear.constant }
}

impl Wirer<'_> {
    pub fn rule(&mut self, rule: &Rule) -> Option<RuleNode> {
        Some(match rule {
            Rule::Differ { a, b, offset } => {
                let parts = [(1, self.variable(*a)?), (-1, self.variable(*b)?)];
                let gap = self.linear(&parts, -i128::from(*offset))?;
                RuleNode { gate: Gate::Between { low: 0, high: 0 }, operands: gap.parts, constant: gap.constant }
            }
            Rule::Distinct(members) => {
                let shifted = |(variable, offset): &(usize, i64)| {
                    self.variable(*variable).and_then(|member| self.sum(&[(1, member)], (*offset).into()))
                };
                let members: Vec<_> = members.iter().map(shifted).collect::<Option<_>>()?;
                RuleNode { gate: Gate::Repeats, operands: self.tallied(&members)?, constant: 0 }
            }
            Rule::Linear { parts, low, high } => {
                let linear = self.linear_of(parts, 0)?;
                within(self.shortened(linear)?, fitted(*low)?, fitted(*high)?)
            }
            Rule::Other(term, holds) => match self.graded(*term, *holds) {
                Some((linear, low, high)) => within(linear, low, high),
                None => match (&self.terms[*term], holds) {
                    (Node::Any(parts), true) => within(self.count(parts)?, 1, i64::MAX),
                    (Node::All(parts), false) => within(self.count(parts)?, 0, parts.len() as i64 - 1),
                    _ => within(self.count(&[*term])?, (*holds).into(), (*holds).into()),
                },
            },
        })
    }

    fn count(&mut self, truths: &[TermId]) -> Option<Linear> {
        self.linear_of(&Vec::from_iter(truths.iter().map(|truth| (1, *truth))), 0)
    }

    /// The same sum, with one part if it reads only one node.
    fn shortened(&mut self, linear: Linear) -> Option<Linear> {
        self.without_node(&linear).map_or(Some(linear), |single| self.linear(&[(1, single)], 0))
    }

    /// A sum that lies in a range exactly when a truth has the value `holds`, and further outside it the more has to
    /// change. `None` if the truth has no such degrees.
    fn graded(&mut self, term: TermId, holds: bool) -> Option<(Linear, i64, i64)> {
        let terms = self.terms;
        let violation = match (&terms[term], holds) {
            (Node::Not(inner), _) => return with_stack(|| self.graded(*inner, !holds)),
            (Node::Any(parts), true) | (Node::All(parts), false) => {
                let is_wide = |part: &TermId| is_wide_comparison(terms, *part);
                parts.iter().all(is_wide).then_some(())?;
                let distance = |part: &TermId| {
                    self.graded(*part, holds).and_then(|(linear, low, high)| self.distance(linear, low, high))
                };
                let distances: Vec<_> = parts.iter().map(distance).collect::<Option<_>>()?;
                self.extreme(-1, &distances)?
            }
            (node, _) if self.operands_defined(node)? != Signal::constant(1) => return None,
            (Node::Compare(relation, a, b), _) => {
                let (low, high) = match (relation, holds) {
                    (Relation::Equal, false) | (Relation::NotEqual, true) => return None,
                    (Relation::Less | Relation::AtMost, false) => (range_of(*relation).1 + 1, i64::MAX),
                    _ => range_of(*relation),
                };
                return Some((self.linear_of(&[(1, *a), (-1, *b)], 0)?, low, high));
            }
            (Node::Within(inner, set), true) if set.runs().len() == 1 => {
                return Some((self.linear_of(&[(1, *inner)], 0)?, set.min(), set.max()));
            }
            (Node::Global(global), false) if let Global::Regular(regular) = &**global => {
                self.mismatches(regular, false)?
            }
            (Node::Global(_) | Node::Table(..) | Node::Gather(Gather::AllDifferent, _), true) => self.measure(term)?,
            _ => return None,
        };
        Some((self.linear(&[(1, violation)], 0)?, i64::MIN, 0))
    }

    /// The rules that hold the cost below a bound. A maximum in a short sum gets one for each member, so that lowering
    /// any of the greatest is progress.
    pub fn ceilings(&mut self, cost: &LinearForm) -> Option<Vec<RuleNode>> {
        const MOST_PARTS: usize = 4;
        let terms = self.terms;
        let mut sums = Vec::new();
        for (place, &(factor, part)) in cost.parts.iter().enumerate().filter(|_| cost.parts.len() <= MOST_PARTS) {
            if let Node::Gather(gather, members) = &terms[part]
                && *gather == if factor > 0 { Gather::Max } else { Gather::Min }
                && members.iter().all(|member| member.when == TermId::TRUE)
            {
                for member in members.iter() {
                    sums.push_mut(cost.parts.clone())[place].1 = member.value;
                }
            }
        }
        if sums.is_empty() {
            sums.push(cost.parts.clone());
        }
        sums.iter().map(|parts| Some(within(self.linear_of(parts, cost.constant)?, i64::MIN, i64::MAX))).collect()
    }

    /// A rule's first weight makes a typical step of one operand cost 1.
    pub fn add_rules(&mut self, rules: Vec<RuleNode>) -> Option<()> {
        let first = self.graph.nodes.len();
        self.graph.rules = first..first + rules.len();
        for RuleNode { gate, operands, constant } in rules {
            let step = if let Gate::Distance { .. } = gate { self.step(&operands) } else { 1.0 };
            let node = self.add(gate, operands, constant, (0, i64::MAX))?.node;
            let is_equation = matches!(gate, Gate::Distance { low, high } if low == high);
            self.graph.weights.push(1.0 / step);
            self.graph.surcharges.push(if is_equation { step - 1.0 } else { 0.0 });
            self.graph.broken_places.push(NOT_BROKEN);
            self.graph.changes.push(Change { node, input: 0, value: 0 });
        }
        Some(())
    }

    /// The mean size of the operands' steps. If the only operand is a sum, that sum's operands are used instead.
    fn step(&self, operands: &[Signal]) -> f64 {
        let graph = &self.graph;
        let operands = match *operands {
            [only] if matches!(graph.nodes[only.node as usize].gate, Gate::Sum) => &graph.operands[only.node as usize],
            _ => operands,
        };
        (operands.iter().map(|operand| graph.step_of(*operand)).sum::<f64>() / operands.len().max(1) as f64).max(1.0)
    }
}

/// Whether a truth compares numbers that can be far apart, as the two orders of a pair of tasks do.
fn is_wide_comparison(terms: &Terms, term: TermId) -> bool {
    let Node::Compare(Relation::Less | Relation::AtMost, a, b) = terms[term] else { return false };
    [a, b].iter().any(|side| terms.bounds(*side).high - terms.bounds(*side).low > 2)
}
