//! The tree as an outline.

use super::{TreeView, cut_off};
use crate::query::Verdict;
use crate::show::render::terminal::{Paint, printable};

impl TreeView<'_> {
    pub fn lines(&self, paint: Paint) -> impl Iterator<Item = String> {
        let children = self.children();
        // For each ancestor below the root, the indentation under it: a vertical rail if it has later siblings.
        let mut rails: Vec<&str> = Vec::new();
        self.tree.kept.iter().enumerate().map(move |(place, node)| {
            let mut line = String::new();
            if place > 0 {
                let is_last = children[node.parent].last() == Some(&place);
                rails.truncate(node.depth - 1);
                line = paint.styled(Paint::DIM, &(rails.concat() + if is_last { "└─ " } else { "├─ " }));
                rails.push(if is_last { "   " } else { "│  " });
            }
            line += &printable(&self.choice(node));
            if let Some(instance) = self.pruned_by(node) {
                line += &paint.styled(Paint::BAD, &format!("  ✗ {}", printable(&instance)));
            }
            if let Verdict::Solution { is_new } = node.verdict {
                line += &paint.styled(Paint::GOOD, if is_new { "  ✓ solution" } else { "  ✓ the same solution" });
            }
            if let Some(note) = cut_off(node) {
                line += &paint.styled(Paint::DIM, &format!("  … {note}"));
            }
            line + "\n"
        })
    }
}
