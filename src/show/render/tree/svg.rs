//! The tree for a slide. A level is named once at its left, and a letter under a pruned node says what pruned it.

use super::{TreeView, layout};
use crate::base::diagnostic::grouped;
use crate::model::FastSet;
use crate::query::Verdict;
use crate::show::render::drawing::{Drawing, GREY, INK, Point, label, label_from, line, rectangle, text_width, widest};
use crate::show::render::terminal::printable;
use svg::node::element::{Group, Title};

const HEIGHT: f64 = 28.0;
const LEVEL: f64 = 92.0;
const SIZE: f64 = 15.0;
const RED: &str = "#b3382c";

fn node(verdict: Verdict, text: &str, (x, y): Point, width: f64) -> Group {
    let shape = |margin: f64, fill| {
        let corner = (x - width / 2.0 - margin, y - HEIGHT / 2.0 - margin);
        rectangle(corner, (width + 2.0 * margin, HEIGHT + 2.0 * margin), fill)
    };
    let round = |margin: f64, fill| {
        shape(margin, fill).set("rx", HEIGHT / 2.0 + margin).set("stroke", INK).set("stroke-width", 1.5)
    };
    let group = match verdict {
        Verdict::Promising => Group::new().add(round(0.0, "#dcecfb")),
        Verdict::Solution { .. } => Group::new().add(round(4.0, "white")).add(round(0.0, "#9bdc8a")),
        Verdict::Pruned(_) => Group::new().add(shape(-2.0, "white").set("stroke", RED).set("stroke-dasharray", "3 3")),
    };
    group.add(label(text, (x, y), SIZE))
}

/// `a` to `z`, then `a2` and so on.
fn letter(rank: usize) -> String {
    let letter = char::from(b'a' + (rank % 26) as u8);
    if rank < 26 { letter.to_string() } else { format!("{letter}{}", rank / 26 + 1) }
}

/// A sample node with its mark, and what it means.
struct LegendEntry {
    verdict: Verdict,
    mark: String,
    meaning: String,
}

/// Adds the legend in rows, below everything drawn so far.
fn add_legend(drawing: &mut Drawing, entries: &[LegendEntry]) {
    const TEXT_INDENT: f64 = 42.0;
    const ROW_HEIGHT: f64 = 40.0;
    let mut x = 0.0;
    let mut y = drawing.size.1 + 32.0;
    for LegendEntry { verdict, mark, meaning } in entries {
        let length = TEXT_INDENT + text_width(meaning, SIZE);
        if x > 0.0 && x + length > drawing.size.0 {
            x = 0.0;
            y += ROW_HEIGHT;
        }
        drawing.add(node(*verdict, mark, (x + 18.0, y), HEIGHT));
        drawing.add(label_from(meaning, (x + TEXT_INDENT, y), SIZE));
        drawing.reach((x + length, y + 18.0));
        x += length + 12.0;
    }
}

impl TreeView<'_> {
    pub fn svg(&self) -> String {
        let kept = &self.tree.kept;
        let widths: Vec<f64> = kept.iter().map(|node| HEIGHT.max(text_width(&self.value(node), SIZE) + 10.0)).collect();
        let cut_off = |count: u64| if count > 0 { format!("+{}", grouped(count)) } else { String::new() };
        let margin = |verdict| if let Verdict::Solution { .. } = verdict { 12.0 } else { 4.0 };
        let rooms = kept
            .iter()
            .zip(&widths)
            .map(|(node, width)| width.max(text_width(&cut_off(node.cut_off), 12.0)) + margin(node.verdict));
        let centres = layout::centres(&self.children(), &rooms.collect::<Vec<_>>());
        let levels: FastSet<_> = kept.iter().filter_map(|node| Some(node.choice?.0)).collect();
        let levels: Vec<String> = levels.into_iter().map(|variable| self.model.variable_name(variable)).collect();
        let left = widest(&levels, SIZE) + 16.0;
        let y = |depth: usize| 56.0 + depth as f64 * LEVEL;
        let place = |node: usize| (left + centres[node], y(kept[node].depth));

        let mut drawing = Drawing::default();
        let heading = format!("{} — {}", self.title, self.totals());
        drawing.add(label_from(&heading, (0.0, 10.0), 18.0).set("font-weight", "bold"));
        drawing.reach((text_width(&heading, 18.0), 0.0));
        for (name, depth) in levels.iter().zip(1..) {
            drawing.add(label_from(name, (0.0, y(depth)), SIZE));
        }
        for (child, node) in kept.iter().enumerate().skip(1) {
            let from = place(node.parent);
            let to = place(child);
            let (colour, thickness) = if let Verdict::Pruned(_) = node.verdict { (GREY, 0.8) } else { (INK, 1.6) };
            drawing.add(line((from.0, from.1 + HEIGHT / 2.0), (to.0, to.1 - HEIGHT / 2.0 + 2.0), colour, thickness));
        }
        let mut constraints = FastSet::default();
        for (index, visit) in kept.iter().enumerate() {
            let (x, y) = place(index);
            let tip =
                self.choice(visit) + &self.pruned_by(visit).map(|instance| format!(": {instance}")).unwrap_or_default();
            drawing
                .add(node(visit.verdict, &self.value(visit), (x, y), widths[index]).add(Title::new(printable(&tip))));
            if let Verdict::Pruned(instance) = visit.verdict {
                let rank = constraints.insert_full(&self.model.constraint_of(self.model.instances[instance]).name).0;
                drawing.add(label(&letter(rank), (x, y + 22.0), 13.0).set("fill", RED).set("font-style", "italic"));
            } else if visit.cut_off > 0 {
                drawing.add(label(&cut_off(visit.cut_off), (x, y + 24.0), 12.0).set("fill", GREY));
            }
            drawing.reach((x + widths[index] / 2.0 + 4.0, y + 32.0));
        }

        let entry =
            |verdict, mark: &str, meaning: &str| LegendEntry { verdict, mark: mark.into(), meaning: meaning.into() };
        let mut legend =
            vec![entry(Verdict::Promising, "", "promising"), entry(Verdict::Solution { is_new: true }, "", "solution")];
        for (rank, name) in constraints.iter().enumerate() {
            legend.push(entry(Verdict::Pruned(0), &letter(rank), &format!("pruned by {name}")));
        }
        if kept.iter().any(|node| node.cut_off > 0) {
            legend.push(entry(Verdict::Promising, "+n", "n nodes below it are cut off"));
        }
        add_legend(&mut drawing, &legend);
        drawing.finish(self.title)
    }
}
