//! Evaluates whole terms, operands first and without recursion.

use super::{Interval, Model, Node, TermId, Terms, UNDEFINED, VarId, value_of};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// A term with everything that it depends on.
#[derive(Clone, Debug)]
pub struct Cone {
    /// The terms in rising order of id, so operands come first and the root is last.
    terms: Vec<TermId>,
    /// The variables among the terms, in rising order.
    pub variables: Vec<VarId>,
    /// The steps that one evaluation takes.
    pub work: usize,
}

impl Cone {
    /// Whether some terms together read at most `most` variables. It is quick if they read many more, and a
    /// long sum of variables counts as wide even if they repeat.
    pub fn is_narrow(terms: &Terms, roots: impl Iterator<Item = TermId>, most: usize) -> bool {
        let (mut todo, mut seen, mut variables) = (Vec::from_iter(roots), FxHashSet::default(), 0);
        while let Some(term) = todo.pop().filter(|_| variables <= most) {
            let is_variable = |(_, part): &&(i64, TermId)| terms.as_variable(*part).is_some();
            if matches!(&terms[term], Node::Sum(parts) if parts.iter().filter(is_variable).nth(2 * most).is_some()) {
                return false;
            }
            if seen.insert(term) {
                variables += usize::from(terms.as_variable(term).is_some());
                terms[term].each_operand(|operand| todo.push(operand));
            }
        }
        variables <= most
    }

    pub fn of(terms: &Terms, root: TermId) -> Cone {
        let mut found = vec![root];
        let mut seen = FxHashSet::default();
        let mut next = 0;
        let mut work = 0;
        while let Some(&term) = found.get(next) {
            next += 1;
            work += if let Node::Table(_, rows) = &terms[term] { rows.len() } else { 0 };
            terms[term].each_operand(|operand| {
                work += 1;
                let is_new = if found.len() < 16 { !found.contains(&operand) } else { seen.insert(operand) };
                if is_new {
                    found.push(operand);
                }
            });
        }
        found.sort_unstable();
        found.dedup();
        let variables = found.iter().filter_map(|term| terms.as_variable(*term)).collect();
        Cone { variables, work: work + found.len(), terms: found }
    }

    pub fn value(&self, terms: &Terms, scratch: &mut Vec<i128>, variable: impl Fn(VarId) -> i64) -> i128 {
        scratch.clear();
        for &term in &self.terms {
            let value = match terms[term] {
                Node::Variable(id) => variable(id).into(),
                ref node => self.value_of_node(node, scratch),
            };
            scratch.push(value);
        }
        scratch[scratch.len() - 1]
    }

    /// A function of its own, so that the meaning of every node is compiled once and not for each caller of `value`.
    fn value_of_node(&self, node: &Node, earlier: &[i128]) -> i128 {
        value_of(node, |operand| earlier[self.place(operand)], |_| 0)
    }

    /// Like `value`, with an interval for each variable.
    pub fn interval(
        &self,
        terms: &Terms,
        scratch: &mut Vec<Interval>,
        variable: impl Fn(VarId) -> Interval,
    ) -> Interval {
        scratch.clear();
        for &term in &self.terms {
            let interval = match terms[term] {
                Node::Constant(value) => Interval::point(value),
                Node::Variable(id) => variable(id),
                _ => self.interval_of_node(terms, term, scratch),
            };
            scratch.push(interval);
        }
        scratch[scratch.len() - 1]
    }

    fn interval_of_node(&self, terms: &Terms, term: TermId, earlier: &[Interval]) -> Interval {
        terms.narrowed(term, |operand| earlier[self.place(operand)])
    }

    /// Whether a truth is false with each variable that is not `given` standing for its declared bounds.
    pub fn is_false(&self, model: &Model, scratch: &mut Vec<Interval>, given: impl Fn(VarId) -> Option<i64>) -> bool {
        self.bounds(model, scratch, given).high == 0
    }

    /// The term's bounds, with each variable that is not `given` standing for its declared bounds.
    pub fn bounds(&self, model: &Model, scratch: &mut Vec<Interval>, given: impl Fn(VarId) -> Option<i64>) -> Interval {
        let declared = |variable| {
            let set = &model.array_of(variable).domain.set;
            Interval::unassigned(set.min(), set.max())
        };
        self.interval(&model.terms, scratch, |variable| {
            given(variable).map_or_else(|| declared(variable), |value| Interval::point(value.into()))
        })
    }

    /// A small subset of the `given` values that is enough to make a truth false. All of them, if they are not enough
    /// or the term is too large to minimise.
    pub fn culprits(&self, model: &Model, given: impl Fn(VarId) -> Option<i64>) -> Vec<(VarId, i64)> {
        const MOST_WORK: usize = 100_000;
        let mut culprits: Vec<(VarId, i64)> =
            self.variables.iter().filter_map(|variable| Some((*variable, given(*variable)?))).collect();
        if culprits.len() * self.work > MOST_WORK {
            return culprits;
        }
        let mut scratch = Vec::new();
        for place in (0..culprits.len()).rev() {
            let culprit = culprits.remove(place);
            let kept =
                |variable| culprits.binary_search_by_key(&variable, |kept| kept.0).ok().map(|place| culprits[place].1);
            if !self.is_false(model, &mut scratch, kept) {
                culprits.insert(place, culprit);
            }
        }
        culprits
    }

    #[inline]
    fn place(&self, term: TermId) -> usize {
        self.terms.partition_point(|known| *known < term)
    }
}

impl Model {
    /// The terms that some instance or objective depends on, rising.
    pub fn used_terms(&self) -> Vec<TermId> {
        let mut is_used = vec![false; self.terms.count()];
        let costs = self.objectives.iter().map(|objective| objective.cost);
        for root in self.instances.iter().map(|instance| instance.term).chain(costs).chain(self.axioms.iter().copied())
        {
            is_used[root.index()] = true;
        }
        for term in self.terms.ids().rev() {
            if is_used[term.index()] {
                self.terms[term].each_operand(|operand| is_used[operand.index()] = true);
            }
        }
        self.terms.ids().filter(|term| is_used[term.index()]).collect()
    }
}

/// Checks full assignments against the model as written.
pub struct FinalCheck {
    model: Arc<Model>,
    used: Vec<TermId>,
    values: Vec<i128>,
}

impl FinalCheck {
    pub fn new(model: &Arc<Model>) -> Self {
        FinalCheck { model: model.clone(), used: model.used_terms(), values: vec![0; model.terms.count()] }
    }

    pub fn accepts(&mut self, assignment: &[i64]) -> bool {
        let in_domain = |array: &super::Array| {
            assignment[array.variables.clone()].iter().all(|value| array.domain.position(*value).is_some())
        };
        self.model.arrays.iter().all(in_domain) && self.broken(assignment).next().is_none() && self.meets_premises()
    }

    /// Works out every instance and cost. Every value must be in its domain.
    pub fn evaluate(&mut self, assignment: &[i64]) {
        for &term in &self.used {
            self.values[term.index()] = value_of(
                &self.model.terms[term],
                |operand| self.values[operand.index()],
                |variable| assignment[variable],
            );
        }
    }

    /// The instances that are false. Every value must be in its domain.
    pub fn broken(&mut self, assignment: &[i64]) -> impl Iterator<Item = usize> {
        self.evaluate(assignment);
        let instances = &self.model.instances;
        let values = &self.values;
        (0..instances.len()).filter(|instance| values[instances[*instance].term.index()] != 1)
    }

    /// The value of a term that the model uses, in the assignment that was checked last.
    pub fn value(&self, term: TermId) -> i128 {
        self.values[term.index()]
    }

    /// The costs of the assignment that was checked last, by rank.
    pub fn costs(&self) -> impl Iterator<Item = i128> {
        self.model.objectives.iter().map(|objective| self.values[objective.cost.index()])
    }

    /// Whether the axioms hold, and every cost is defined.
    pub fn meets_premises(&self) -> bool {
        self.model.axioms.iter().all(|axiom| self.value(*axiom) == 1) && self.costs().all(|cost| cost != UNDEFINED)
    }

    /// The first rank's cost for the assignment that was checked last.
    pub fn cost(&self) -> Option<i128> {
        self.costs().next()
    }
}
