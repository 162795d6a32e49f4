//! The state-space tree, for a terminal, Graphviz, a slide or a browser.

mod dot;
mod figures;
mod layout;
mod page;
mod reason;
mod svg;
mod text;

use super::estimate::magnitude;
use super::words::instance_name;
use crate::base::diagnostic::{counted, grouped};
use crate::query::{Tree, TreeNode, Verdict};
use crate::read::value::Annotated;

pub struct TreeView<'t> {
    pub tree: &'t Tree,
    pub model: &'t Annotated,
    pub title: &'t str,
}

impl TreeView<'_> {
    fn children(&self) -> Vec<Vec<usize>> {
        let mut children = vec![Vec::new(); self.tree.kept.len()];
        for (place, node) in self.tree.kept.iter().enumerate().skip(1) {
            children[node.parent].push(place);
        }
        children
    }

    fn value(&self, node: &TreeNode) -> String {
        node.choice.map_or("start".into(), |(variable, code)| self.model.meaning(variable, code).plain())
    }

    /// A node's assignment, such as `queen[1] = 2`.
    fn choice(&self, node: &TreeNode) -> String {
        node.choice.map_or(String::new(), |(variable, _)| format!("{} = ", self.model.variable_name(variable)))
            + &self.value(node)
    }

    fn pruned_by(&self, node: &TreeNode) -> Option<String> {
        let Verdict::Pruned(instance) = node.verdict else { return None };
        Some(instance_name(self.model, self.model.instances[instance]))
    }

    pub fn totals(&self) -> String {
        let tree = self.tree;
        let so_far = if tree.is_exhaustive { "" } else { " so far" };
        format!(
            "{}{so_far}: {} promising, {}",
            counted(tree.nodes, "node"),
            grouped(tree.promising),
            counted(tree.solutions, "solution")
        )
    }

    /// The totals, beside the unpruned tree and the nodes of the default method, if that finished.
    pub fn summary(&self, default_nodes: Option<u64>) -> String {
        let default =
            default_nodes.map(|nodes| format!("; the default method needs {}", grouped(nodes))).unwrap_or_default();
        format!("{}.\nThe unpruned tree has {} nodes{default}.", self.totals(), magnitude(self.tree.unpruned))
    }
}

fn cut_off(node: &TreeNode) -> Option<String> {
    (node.cut_off > 0).then(|| format!("{} cut off", counted(node.cut_off, "node")))
}
