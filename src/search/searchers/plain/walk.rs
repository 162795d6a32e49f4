//! A depth-first walk of the tree, as an iterator over its nodes.

use super::Judge;
use crate::model::{Model, VarId};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Promising,
    /// A promising full assignment. It is not new if it differs from the last only in hidden variables.
    Solution {
        is_new: bool,
    },
    /// The instance with this index is false at the node.
    Pruned(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct Visit {
    pub depth: usize,
    /// The newest variable and its value; `None` at the root.
    pub choice: Option<(VarId, i64)>,
    pub verdict: Verdict,
}

pub struct Walk {
    pub(super) judge: Judge,
    /// The depth of the node whose subtree is walked.
    top: usize,
    /// For each promising node from `top` down, the next child to visit.
    path: Vec<usize>,
    has_started: bool,
    is_witnessed: bool,
}

impl Walk {
    pub fn new(model: &Arc<Model>) -> Self {
        Walk { judge: Judge::new(model), top: 0, path: Vec::new(), has_started: false, is_witnessed: false }
    }

    /// The values on the path to the latest node, by variable.
    pub fn assignment(&self) -> &[i64] {
        &self.judge.values
    }

    /// Leaves out the other ways to complete the visible variables as they stand.
    pub fn skip_witnesses(&mut self) {
        self.path.truncate(self.judge.visible.saturating_sub(self.top));
    }

    /// Restarts the walk on the subtree of the judge's present node, which is at `depth`.
    pub(super) fn restart_below(&mut self, depth: usize) {
        self.top = depth;
        self.path = vec![0];
        self.has_started = true;
    }

    fn visit(&mut self, depth: usize, clash: Option<usize>) -> Visit {
        self.is_witnessed &= depth > self.judge.visible;
        let verdict = match clash {
            Some(instance) => Verdict::Pruned(instance),
            None if depth == self.judge.order.len() => {
                Verdict::Solution { is_new: !std::mem::replace(&mut self.is_witnessed, true) }
            }
            None => {
                self.path.push(0);
                Verdict::Promising
            }
        };
        let newest = depth.checked_sub(1).map(|level| self.judge.order[level]);
        let choice = newest.map(|variable| (variable, self.judge.values[variable]));
        Visit { depth, choice, verdict }
    }
}

impl Iterator for Walk {
    type Item = Visit;

    fn next(&mut self) -> Option<Visit> {
        if !std::mem::replace(&mut self.has_started, true) {
            let clash = self.judge.clash(0);
            return Some(self.visit(0, clash));
        }
        loop {
            let depth = self.top + self.path.len().checked_sub(1)?;
            let child = self.path[depth - self.top];
            if child < self.judge.children(depth) {
                self.path[depth - self.top] += 1;
                let clash = self.judge.enter(depth, child);
                return Some(self.visit(depth + 1, clash));
            }
            self.path.pop();
        }
    }
}
