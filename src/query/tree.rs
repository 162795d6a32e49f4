//! The textbook's tree, walked to be shown.

use crate::base::budget::Stop;
use crate::model::{Model, VarId};
use crate::search::searchers::plain::{Magnitude, Verdict, Walk, unpruned};
use std::sync::Arc;

/// Often enough to stop at once, and seldom enough that the clock costs nothing.
const NODES_BETWEEN_LOOKS: u64 = 256;

pub struct TreeOptions {
    /// Only nodes down to this depth, and at most `most_kept` of them, are kept to be shown. The walk goes on past both
    /// limits.
    pub depth: usize,
    pub most_kept: usize,
    pub most_walked: u64,
    pub ends_at_first: bool,
}

pub struct TreeNode {
    /// The root is its own parent.
    pub parent: usize,
    pub depth: usize,
    pub choice: Option<(VarId, i64)>,
    pub verdict: Verdict,
    /// The number of nodes that are not kept, and whose nearest kept ancestor is this one.
    pub cut_off: u64,
}

pub struct Tree {
    /// In the order visited.
    pub kept: Vec<TreeNode>,
    pub nodes: u64,
    pub promising: u64,
    pub solutions: u64,
    pub unpruned: Magnitude,
    pub is_exhaustive: bool,
}

pub fn tree(model: &Arc<Model>, options: &TreeOptions, stop: &Stop, mut on_progress: impl FnMut(&Tree)) -> Tree {
    let mut tree = Tree {
        kept: Vec::new(),
        nodes: 0,
        promising: 0,
        solutions: 0,
        unpruned: unpruned(model),
        is_exhaustive: false,
    };
    let mut ancestors: Vec<usize> = Vec::new();
    for visit in Walk::new(model) {
        tree.nodes += 1;
        tree.promising += u64::from(!matches!(visit.verdict, Verdict::Pruned(_)));
        tree.solutions += u64::from(visit.verdict == Verdict::Solution { is_new: true });
        ancestors.truncate(visit.depth);
        let parent = ancestors.last().copied().unwrap_or(0);
        if visit.depth <= options.depth && tree.kept.len() < options.most_kept.max(1) {
            ancestors.push(tree.kept.len());
            tree.kept.push(TreeNode {
                parent,
                depth: visit.depth,
                choice: visit.choice,
                verdict: visit.verdict,
                cut_off: 0,
            });
        } else {
            tree.kept[parent].cut_off += 1;
        }
        if tree.nodes.is_multiple_of(NODES_BETWEEN_LOOKS) {
            on_progress(&tree);
            if stop.is_due() || tree.nodes >= options.most_walked {
                return tree;
            }
        }
        if options.ends_at_first && tree.solutions > 0 {
            return tree;
        }
    }
    Tree { is_exhaustive: true, ..tree }
}
