//! Graphs in the DIMACS `.col` format.

use super::data::{Data, Shape};
use crate::base::diagnostic::{Code, Diagnostic, Result, counted};
use crate::base::source::{SourceId, Span, offset_in};
use rustc_hash::FxHashSet;

pub fn read(text: &str, source: SourceId, notes: &mut Vec<Diagnostic>) -> Result<Data> {
    let number = |value: u32, span: Span| Shape::Number(i128::from(value).into()).at(span);
    let mut nodes = None::<(u32, Span)>;
    let mut declared = None::<usize>;
    let mut listed = 0;
    let mut edges = Vec::new();
    let mut seen = FxHashSet::default();
    let mut self_loops = Vec::new();
    for line in text.split(['\n', '\r']).map(str::trim) {
        let start = offset_in(text, line);
        let span = source.span(start..start + line.len());
        let error =
            |message: &str, help: &str| Diagnostic::new(Code::BadData, message).at(span, "this line").help(help);
        let mut words = line.split_whitespace();
        match words.next().map(str::to_ascii_lowercase).as_deref() {
            // Skip the lines of node weights, of a geometric graph's dimensions and coordinates, and of a generator's
            // parameters.
            None | Some("n" | "d" | "v" | "x") => {}
            Some(word) if word.starts_with('c') => {}
            Some("p") if nodes.is_some() => return Err(error("a second `p` line", "a file holds one graph")),
            Some("p") => {
                let has_format = words.next().is_some_and(|format| format.starts_with(char::is_alphabetic));
                let count = words.next().and_then(|word| word.parse().ok()).filter(|_| has_format);
                let edges = words.next().map(str::parse).transpose();
                declared = edges.map_err(|_| error("this `p` line has no count of edges", "write `p edge 11 20`"))?;
                let count = count.ok_or_else(|| error("this `p` line has no node count", "write `p edge 11 20`"))?;
                nodes = Some((count, span));
            }
            Some("e") => {
                let (count, _) =
                    nodes.ok_or_else(|| error("an edge comes before the `p` line", "start with `p edge 11 20`"))?;
                let mut end = || match words.next().and_then(|word| word.parse().ok()) {
                    Some(node) if (1..=count).contains(&node) => Ok(node),
                    Some(node) => {
                        Err(error(&format!("there is no node {node}"), &format!("the nodes are 1 to {count}")))
                    }
                    None => Err(error("an edge needs two node numbers", "write `e 1 2`")),
                };
                let (u, v): (u32, u32) = (end()?, end()?);
                if words.nth(1).is_some() {
                    return Err(error("this line holds more than one edge", "write one on each line: `e 1 2`"));
                }
                listed += 1;
                let is_new = seen.insert((u.min(v), u.max(v)));
                if u == v {
                    self_loops.push(span);
                } else if is_new {
                    edges.push(Shape::List(vec![number(u, span), number(v, span)]).at(span));
                }
            }
            Some(_) => {
                return Err(error("this is not a DIMACS line", "a line starts with `c` (comment), `p` or `e` (edge)"));
            }
        }
    }
    if let Some(first) = self_loops.first() {
        let message = format!("dropped {} from a node to itself", counted(self_loops.len(), "edge"));
        notes.push(Diagnostic::new(Code::RowSkipped, message).at(*first, "a self-loop"));
    }
    let (count, span) = nodes.ok_or_else(|| {
        Diagnostic::new(Code::BadData, "this graph has no `p` line")
            .at(source.span(0..0), "expected `p edge NODES EDGES`")
    })?;
    // Some files count each edge from both its ends.
    let is_borne_out =
        |declared: &usize| [listed, seen.len(), edges.len()].iter().any(|it| [*it, 2 * it].contains(declared));
    if let Some(declared) = declared.filter(|declared| !is_borne_out(declared)) {
        let message = format!("this graph declares {}, but lists {listed}", counted(declared, "edge"));
        let help = format!("the file may be cut short; if it is whole, write `p edge {count} {listed}`");
        return Err(Diagnostic::new(Code::BadData, message).at(span, "declared here").help(help));
    }
    Ok(Shape::Table(vec![("nodes".into(), number(count, span)), ("edges".into(), Shape::List(edges).at(None))])
        .at(None))
}
