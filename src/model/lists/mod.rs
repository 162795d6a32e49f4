//! List variables, which are stated as one giant tour.
//!
//! Each value is a node, and so is the *head* of each list. Every node has a variable for the next. The tour runs from
//! a head through the values of its list, and on to the head of the following list, which so marks the end. A value
//! that is in no list follows itself. The heads keep their order, so each solution has exactly one tour.

mod axioms;
mod cases;

pub use cases::Case;

use super::{Array, Key, Keys, Model, VarId};
use crate::base::text::Text;
use std::ops::Range;

/// The lists of one declared name.
#[derive(Clone, Debug)]
pub struct Lists {
    pub name: Text,
    /// The axes of its `index`. The lists are numbered with the last one varying fastest.
    pub axes: Vec<(Keys, usize)>,
    /// The values, as the keys of their nodes.
    pub values: Keys,
    pub value_count: usize,
    pub is_optional: bool,
    /// By node: first the values, and then the heads. Empty if there is no value or no list.
    pub next: Range<VarId>,
    /// By value, the number of its list, or `count()` if it is in none. Empty unless there are several lists.
    pub labels: Range<VarId>,
    /// By value, its place in its list from 1, or 0 if it is in none. Empty unless some rule asks for a place.
    pub positions: Range<VarId>,
}

/// Where a value stands: the number of its list, and the node of the value before it, if any.
pub type Placing = (usize, Option<usize>);

impl Lists {
    pub fn count(&self) -> usize {
        self.axes.iter().map(|(_, length)| length).product()
    }

    /// A node that follows itself is left out, so a lone list that may be empty needs a second head to lead to.
    pub fn head_count(&self) -> usize {
        self.count() + usize::from(self.is_optional && self.count() == 1)
    }

    pub fn head(&self, list: usize) -> usize {
        self.value_count + list
    }

    /// The node that follows the last value of a list.
    pub fn end(&self, list: usize) -> usize {
        self.head((list + 1) % self.head_count())
    }

    /// The list that ends at a head.
    pub fn ending_at(&self, head: usize) -> usize {
        (head - self.value_count + self.head_count() - 1) % self.head_count()
    }

    pub fn owns(&self, variable: VarId) -> bool {
        [&self.next, &self.labels, &self.positions].iter().any(|own| own.contains(&variable))
    }

    pub fn keys_of(&self, list: usize) -> Vec<Key> {
        super::keys_at(&self.axes, list)
    }

    /// `route['Red']`, or `order`.
    pub fn list_name(&self, list: usize) -> String {
        super::subscripted(&self.name, self.keys_of(list))
    }

    /// The nodes of a list's values, in order. `None` if `next` leaves that open.
    pub fn nodes(&self, list: usize, next: impl Fn(VarId) -> Option<i64>) -> Option<Vec<usize>> {
        let (mut nodes, mut node) = (Vec::new(), self.head(list));
        while !self.next.is_empty() && nodes.len() < self.value_count {
            node = next(self.next.start + node)? as usize;
            if node >= self.value_count {
                break;
            }
            nodes.push(node);
        }
        Some(nodes)
    }

    /// The values that the variables have if a list holds these nodes.
    pub fn codes_of(&self, list: usize, nodes: &[usize]) -> Vec<(VarId, i64)> {
        let sources = [self.head(list)].into_iter().chain(nodes.iter().copied());
        let links = self.next.clone().take(1).flat_map(|first| {
            sources.clone().zip(nodes.iter().copied().chain([self.end(list)])).map(move |(from, to)| (first + from, to))
        });
        let spare = self.next.clone().nth(self.head(self.count())).map(|spare| (spare, self.head(0)));
        let labels = nodes.iter().filter_map(|node| Some((self.labels.clone().nth(*node)?, list)));
        let positions = nodes.iter().zip(1..).filter_map(|(node, at)| Some((self.positions.clone().nth(*node)?, at)));
        links.chain(spare).chain(labels).chain(positions).map(|(variable, code)| (variable, code as i64)).collect()
    }

    /// The values that the variables have if a node is in no list.
    pub fn codes_of_absent(&self, node: usize) -> impl Iterator<Item = (VarId, i64)> {
        let codes = [(&self.next, node), (&self.labels, self.count()), (&self.positions, 0)];
        codes.into_iter().filter_map(move |(own, code)| Some((own.clone().nth(node)?, code as i64)))
    }

    /// For each value, where it stands in a solution.
    pub fn placings(&self, assignment: &[i64]) -> Vec<Option<Placing>> {
        let mut placings = vec![None; self.value_count];
        for list in 0..self.count() {
            let mut before = None;
            for node in self.nodes(list, |variable| Some(assignment[variable])).unwrap_or_default() {
                placings[node] = Some((list, before.replace(node)));
            }
        }
        placings
    }

    /// What one of the variables stands for, in words.
    pub fn variable_name(&self, variable: VarId) -> String {
        let Lists { name, next, labels, positions, .. } = self;
        if labels.contains(&variable) {
            format!("the list of {} in {name}", self.values.key(variable - labels.start).written())
        } else if positions.contains(&variable) {
            format!("the place of {} in {name}", self.values.key(variable - positions.start).written())
        } else if let Some(list) = (variable - next.start).checked_sub(self.value_count) {
            format!("the first of {}", self.list_name(list % self.count()))
        } else {
            format!("what follows {} in {name}", self.values.key(variable - next.start).written())
        }
    }
}

impl Model {
    /// The lists that an array stands for, if it holds their successors.
    pub fn lists_of(&self, array: &Array) -> Option<&Lists> {
        self.lists.iter().find(|lists| lists.name == array.name)
    }

    pub fn lists_owning(&self, variable: VarId) -> Option<&Lists> {
        self.lists.iter().find(|lists| lists.owns(variable))
    }

    /// The arrays that the puzzle names: all but the labels and the positions of lists.
    pub fn named_arrays(&self) -> impl Iterator<Item = &Array> {
        let is_helper =
            |array: &Array| !array.variables.is_empty() && self.lists_owning(array.variables.start).is_some();
        self.arrays.iter().filter(move |array| self.lists_of(array).is_some() || !is_helper(array))
    }
}
