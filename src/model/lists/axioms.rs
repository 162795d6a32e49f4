//! Declares the variables of lists, and the truths that make them lists.

use super::Lists;
use crate::model::{Builder, Declared, Domain, Global, IntSet, Keys, Kind, Node, Progression, Relation, TermId, VarId};
use std::ops::Range;
use std::sync::Arc;

impl Builder {
    /// `lists` has no variables yet. `rank` and `hidden` are as in `Declared`. Gives its place in `Model::lists`.
    pub fn declare_lists(&mut self, mut lists: Lists, rank: usize, hidden: bool) -> usize {
        let (values, count) = (lists.value_count, lists.count());
        let nodes = if values == 0 || count == 0 { 0 } else { values + lists.head_count() };
        lists.next = self.declare_numbers(&lists.name.clone(), rank, hidden, nodes, nodes);
        if nodes > 0 {
            let (keys, next) = ((0..nodes as i64).collect(), lists.next.clone().map(|it| self.variable(it)).collect());
            let tour = self.truth(Node::Global(Box::new(Global::Circuit { keys, next, may_skip: lists.is_optional })));
            self.model.axioms.push(tour);
            for list in 0..lists.head_count() {
                let end = (lists.end(list) as i64, lists.end(list) as i64);
                let runs = if list < count { vec![(0, values as i64 - 1), end] } else { vec![end] };
                let leads_on = self.is_within(lists.next.start + lists.head(list), IntSet::from_runs(runs));
                self.model.axioms.push(leads_on);
            }
        }
        if nodes > 0 && count > 1 {
            let name = format!("{} (list)", lists.name);
            lists.labels = self.declare_numbers(&name, rank, true, values, count + usize::from(lists.is_optional));
            self.tie_labels(&lists);
        }
        self.model.lists.push(lists);
        self.lists.len() - 1
    }

    /// The variables for the places of the values, which are declared when they are first asked for.
    pub fn positions(&mut self, place: usize) -> Range<VarId> {
        let mut lists = self.lists[place].clone();
        if lists.positions.is_empty() && !lists.next.is_empty() {
            let (name, rank) = (format!("{} (place)", lists.name), self.array_of(lists.next.start).rank);
            lists.positions = self.declare_numbers(&name, rank, true, lists.value_count, lists.value_count + 1);
            self.tie_positions(&lists);
            self.model.lists[place] = lists;
        }
        self.lists[place].positions.clone()
    }

    /// The truth that a variable has a value.
    pub fn has_code(&mut self, variable: VarId, code: usize) -> TermId {
        let (variable, code) = (self.variable(variable), self.constant(code as i128));
        self.truth(Node::Compare(Relation::Equal, variable, code))
    }

    pub fn is_within(&mut self, variable: VarId, set: IntSet) -> TermId {
        let variable = self.variable(variable);
        self.truth(Node::Within(variable, Arc::new(set)))
    }

    /// The truth that another value follows a node.
    pub fn goes_on(&mut self, lists: &Lists, node: usize) -> TermId {
        let others = IntSet::between(0, lists.value_count as i64 - 1).without(&[node as i64]);
        self.is_within(lists.next.start + node, others)
    }

    /// The truth that a value is in some list.
    pub fn is_listed(&mut self, lists: &Lists, node: usize) -> TermId {
        let is_absent = if lists.is_optional { self.has_code(lists.next.start + node, node) } else { TermId::FALSE };
        self.not(is_absent)
    }

    /// Declares `count` variables, each with the values below `size`.
    fn declare_numbers(&mut self, name: &str, rank: usize, hidden: bool, count: usize, size: usize) -> Range<VarId> {
        let (axes, domain) =
            (vec![(Keys::From(0), count)], Domain::range(Progression { first: 0, step: 1, length: size }));
        self.declare(Declared { name: name.into(), rank, hidden, axes, kind: Kind::Number, domain }).variables.clone()
    }

    /// The truth that the option at the node after this one equals `wanted`.
    fn carries(&mut self, lists: &Lists, node: usize, options: &[TermId], wanted: TermId) -> TermId {
        let next = self.variable(lists.next.start + node);
        let carried = self.term(Node::Element(next, (0..).zip(options.iter().copied()).collect()));
        self.truth(Node::Compare(Relation::Equal, carried.expect("the options are small"), wanted))
    }

    /// A variable of `own` has the value `code` exactly if its value is in no list.
    fn tie_absence(&mut self, lists: &Lists, own: Range<VarId>, code: usize) {
        for (node, variable) in own.enumerate() {
            let (is_listed, has_code) = (self.is_listed(lists, node), self.has_code(variable, code));
            let agree = self.truth(Node::Compare(Relation::NotEqual, is_listed, has_code));
            self.model.axioms.push(agree);
        }
    }

    /// Each node has the label of the next, where a head stands for the list that ends at it.
    fn tie_labels(&mut self, lists: &Lists) {
        let mut options = Vec::from_iter(lists.labels.clone().map(|label| self.variable(label)));
        options.extend((lists.value_count..lists.next.len()).map(|head| self.constant(lists.ending_at(head) as i128)));
        for node in 0..lists.next.len() {
            let own = node.checked_sub(lists.value_count).map_or(options[node], |list| self.constant(list as i128));
            let agrees = self.carries(lists, node, &options, own);
            self.model.axioms.push(agrees);
        }
        if lists.is_optional {
            self.tie_absence(lists, lists.labels.clone(), lists.count());
        }
    }

    /// A value that follows a node is one place further on. A head is at place 0.
    fn tie_positions(&mut self, lists: &Lists) {
        let mut options = Vec::from_iter(lists.positions.clone().map(|position| self.variable(position)));
        options.resize(lists.next.len(), TermId::FALSE);
        for node in 0..lists.head(lists.count()) {
            let further = self.term(Node::Sum([(1, options[node]), (1, TermId::TRUE)].into())).expect("it is small");
            let goes_on = self.goes_on(lists, node);
            let cases = [self.not(goes_on), self.carries(lists, node, &options, further)];
            let counts_on = self.any(cases);
            self.model.axioms.push(counts_on);
        }
        self.tie_absence(lists, lists.positions.clone(), 0);
    }
}
