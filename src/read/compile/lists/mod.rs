//! List variables in expressions. A list has no fixed length, so it is seen as all the items that it might have, each
//! with the truth that it does.

mod changes;
mod declare;
mod functions;
mod merging;

pub use merging::Pending;

use super::builtins::Item;
use super::choice::Chooser;
use super::evaluator::Evaluator;
use super::faults::Evaluated;
use crate::model::{Kind, Lists, Node, TermId};
use crate::read::value::{ListForm, ListView, Value};
use rustc_hash::{FxHashMap, FxHashSet};

pub const USES_OF_A_LIST: &str = "a list variable `r` has `len(r)`, `x in r`, `r[k]`, `key_of(r, x)` and functions such \
    as `sum(r)`; a loop in a rule or in such a function may run over `r`, `items(r)` or `windows(r, 2)`; constant lists \
    may be joined to its ends; in `[display]` and `[picture]` it is a constant";

#[derive(Default)]
pub struct ListMemory {
    /// The value that follows a node, by the place of its `Lists` and the node.
    successors: FxHashMap<(usize, usize), Value>,
    /// The sums that have a case among their parts, at any depth.
    sums: FxHashSet<TermId>,
    /// How many loops over lists are running.
    pub loops: usize,
}

impl Evaluator<'_> {
    fn lists(&self, view: &ListView) -> Lists {
        self.model.lists[view.lists].clone()
    }

    /// The truth that a value is in the list.
    fn holds_node(&mut self, lists: &Lists, list: usize, node: usize) -> TermId {
        match lists.labels.clone().nth(node) {
            Some(label) => self.model.has_code(label, list),
            None => self.model.is_listed(lists, node),
        }
    }

    /// What a loop over the list may meet. They are in no particular order.
    pub fn list_items(&mut self, view: &ListView) -> Evaluated<Vec<Item>> {
        self.reserve(8 * self.model.lists[view.lists].value_count + view.before.len() + view.after.len())?;
        match view.form {
            ListForm::Values => Ok(self.members(view)),
            ListForm::Items => {
                let pairs = self.places(view)?.into_iter().zip(self.members(view));
                pairs.map(|(place, (value, when))| Ok((self.list(vec![place, value])?, when))).collect()
            }
            ListForm::Neighbours => self.neighbours(view),
        }
    }

    /// The values joined before the list, those that it may hold, and those joined after it.
    fn members(&mut self, view: &ListView) -> Vec<Item> {
        let (lists, sure) = (self.lists(view), |value: &Value| (value.clone(), TermId::TRUE));
        let own = (0..lists.value_count).map(|node| (lists.value(node), self.holds_node(&lists, view.list, node)));
        view.before.iter().map(sure).chain(own).chain(view.after.iter().map(sure)).collect()
    }

    /// The key of each of `members`.
    fn places(&mut self, view: &ListView) -> Evaluated<Vec<Value>> {
        let lists = self.lists(view);
        if lists.positions.is_empty() {
            self.spend(lists.next.len().pow(2))?;
        }
        let mut places = Vec::from_iter((1..=view.before.len() as i64).map(Value::Integer));
        for position in self.model.positions(view.lists) {
            let position = Value::term(self.model.variable(position), Kind::Number);
            places.push(self.shifted(position, view.before.len())?);
        }
        if !view.after.is_empty() {
            let length = self.list_length(&ListView { after: Vec::new(), ..view.clone() })?;
            for steps in 1..=view.after.len() {
                places.push(self.shifted(length.clone(), steps)?);
            }
        }
        Ok(places)
    }

    fn shifted(&mut self, number: Value, steps: usize) -> Evaluated<Value> {
        self.sum_of(vec![(number, TermId::TRUE), (Value::Integer(steps as i64), TermId::TRUE)])
    }

    /// The pairs of `windows(r, 2)`. There is one for each value with whatever follows it, so their number grows with
    /// the values and not with their square.
    fn neighbours(&mut self, view: &ListView) -> Evaluated<Vec<Item>> {
        let lists = self.lists(view);
        let sure = view.before.windows(2).chain(view.after.windows(2));
        let mut pairs = Vec::from_iter(sure.map(|pair| ([pair[0].clone(), pair[1].clone()], TermId::TRUE)));
        let first = view.before.last().map(|last| (lists.head(view.list), last.clone()));
        for (node, value) in first.into_iter().chain((0..lists.value_count).map(|node| (node, lists.value(node)))) {
            let is_labelled = node < lists.labels.len();
            let is_here = if is_labelled { self.holds_node(&lists, view.list, node) } else { TermId::TRUE };
            let goes_on = self.model.goes_on(&lists, node);
            pairs.push(([value.clone(), self.successor(view, node)?], self.all([is_here, goes_on])?));
            if let Some(onward) = view.after.first() {
                let is_last = self.model.has_code(lists.next.start + node, lists.end(view.list));
                pairs.push(([value, onward.clone()], is_last));
            }
        }
        pairs.into_iter().map(|(pair, when)| Ok((self.list(pair.into())?, when))).collect()
    }

    /// The value that follows a node. Where none does it is the first value, so that it is never undefined.
    fn successor(&mut self, view: &ListView, node: usize) -> Evaluated<Value> {
        if let Some(known) = self.list_memory.successors.get(&(view.lists, node)) {
            return Ok(known.clone());
        }
        let lists = self.lists(view);
        let option = |node: usize| lists.value(if node < lists.value_count { node } else { 0 });
        let key = Chooser::Key(self.model.variable(lists.next.start + node), (0..lists.next.len() as i64).collect());
        let successor = self.choose(&key, (0..lists.next.len()).map(option).collect())?;
        self.list_memory.successors.insert((view.lists, node), successor.clone());
        Ok(successor)
    }

    /// A choice by a key. If the key is itself what follows a node, the choice is made by that node's successor, so
    /// that `dist[a, b]` is the same term as it would be under a `circuit`. `options` are sorted.
    pub fn element(&mut self, key: TermId, options: Vec<(i64, TermId)>) -> Evaluated<TermId> {
        let terms = &self.model.terms;
        if let Node::Element(inner, keys) = &terms[key]
            && terms.as_variable(*inner).is_some_and(|variable| self.model.lists_owning(variable).is_some())
            && keys.iter().all(|(_, key)| terms.as_constant(*key).is_some())
        {
            let option = |(code, key): &(i64, TermId)| {
                let place = options.binary_search_by_key(&terms.as_constant(*key), |(own, _)| Some((*own).into()));
                Some((*code, options[place.ok()?].1))
            };
            let composed: Box<[_]> = keys.iter().filter_map(option).collect();
            if !composed.is_empty() {
                return self.node(Node::Element(*inner, composed));
            }
        }
        self.node(Node::Element(key, options.into()))
    }
}
