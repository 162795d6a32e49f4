//! The tree for Graphviz.

use super::{TreeView, cut_off};
use crate::query::Verdict;
use crate::show::render::terminal::printable;

/// Graphviz reads backslash escapes and HTML entities in a quoted label.
fn quoted(lines: impl IntoIterator<Item = String>) -> String {
    let escaped = |line: String| printable(&line).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", lines.into_iter().map(escaped).collect::<Vec<_>>().join("\\n"))
}

impl TreeView<'_> {
    pub fn dot(&self) -> String {
        let mut dot =
            format!("digraph tree {{\n  label={};\n  ordering=out;\n", quoted([self.title.into(), self.totals()]));
        dot += "  node [fontname=Helvetica, fontsize=11];\n  edge [arrowhead=none];\n";
        for (place, node) in self.tree.kept.iter().enumerate() {
            let style = match node.verdict {
                Verdict::Promising => "shape=ellipse",
                Verdict::Pruned(_) => r##"shape=box, style=dashed, color="#b3382c""##,
                Verdict::Solution { .. } => r##"shape=ellipse, peripheries=2, style=filled, fillcolor="#b5e2a8""##,
            };
            let label = quoted([self.choice(node)].into_iter().chain(self.pruned_by(node)));
            dot += &format!("  n{place} [label={label}, {style}];\n");
            if place > 0 {
                dot += &format!("  n{} -> n{place};\n", node.parent);
            }
            if let Some(note) = cut_off(node) {
                dot += &format!("  cut{place} [label={}, shape=plain];\n", quoted([note]));
                dot += &format!("  n{place} -> cut{place} [style=dotted];\n");
            }
        }
        dot + "}\n"
    }
}
