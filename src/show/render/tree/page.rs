//! The tree as one web page that needs nothing else.

use super::TreeView;
use super::figures::Figures;
use super::reason::{Reasoner, truths_in};
use crate::base::source::Sources;
use crate::model::{Cone, FastSet, TermId};
use crate::query::Verdict;
use crate::read::value::Comparisons;
use crate::show::render::terminal::in_script;
use crate::show::render::words::instance_name;
use serde_json::{Value as Json, json};

/// The matrix shows this many values of a domain, and this many variables beyond the deepest node.
const MOST_COLUMNS: usize = 40;
const MOST_ROWS_AHEAD: usize = 100;

/// How many solutions get the puzzle's `[display]`.
const MOST_DISPLAYED: usize = 500;

type Display<'d> = &'d mut dyn FnMut(&[i64]) -> Option<String>;

impl TreeView<'_> {
    /// The Boolean terms in the instances that prune a node. `page` needs the source comparisons of these.
    pub fn truths_that_prune(&self) -> FastSet<TermId> {
        let pruning = self.tree.kept.iter().filter_map(|node| match node.verdict {
            Verdict::Pruned(instance) => Some(self.model.instances[instance]),
            _ => None,
        });
        truths_in(self.model, pruning)
    }

    pub fn page(&self, sources: &Sources, comparisons: &Comparisons, display: Display<'_>) -> String {
        let script = concat!(
            include_str!("page/layout.js"),
            include_str!("page/panel.js"),
            include_str!("page/canvas.js"),
            include_str!("page/walk.js")
        );
        include_str!("page/page.html")
            .replace("/* style */", include_str!("page/page.css"))
            .replace("/* script */", script)
            .replace("/* data */", &in_script(&self.data(sources, comparisons, display)))
    }

    /// The JSON that the page's script reads. Its shape is `Data` in page/layout.js.
    fn data(&self, sources: &Sources, comparisons: &Comparisons, display: Display<'_>) -> Json {
        let model = self.model;
        let kept = &self.tree.kept;
        let deepest = kept.iter().map(|node| node.depth).max().unwrap_or(0);
        let order: FastSet<_> = model.variables_in_order().into_iter().take(deepest + MOST_ROWS_AHEAD).collect();
        let mut domains = FastSet::default();
        let mut variables = Vec::new();
        for &variable in &order {
            let array = model.array_of(variable);
            let values: Vec<String> =
                array.domain.values().take(MOST_COLUMNS).map(|code| model.decode(array, code).plain()).collect();
            let (domain, _) = domains.insert_full(values);
            variables.push(json!({ "name": model.variable_name(variable), "domain": domain }));
        }

        let mut instances = FastSet::default();
        let mut path = Vec::new();
        let mut nodes = Vec::new();
        let mut displayed = 0;
        for node in kept {
            path.truncate(node.depth.saturating_sub(1));
            if let Some((_, code)) = node.choice {
                path.push(code);
            }
            let kind = match node.verdict {
                Verdict::Promising => "promising",
                Verdict::Solution { .. } => "solution",
                Verdict::Pruned(_) => "pruned",
            };
            let mut pruned_by = None;
            let mut clash = Vec::new();
            let mut detail = None;
            let assigned = |variable| path.get(order.get_index_of(&variable)?).copied();
            if kind == "solution" && displayed < MOST_DISPLAYED {
                displayed += 1;
                let values: Option<Vec<i64>> = (0..model.variable_count()).map(assigned).collect();
                detail = values.and_then(|values| display(&values));
            }
            if let Verdict::Pruned(instance) = node.verdict {
                let figures = Figures { model, assigned: &assigned };
                detail = Reasoner { figures, sources, comparisons }.reason(model.instances[instance]);
                let culprits = Cone::of(&model.terms, model.instances[instance].term).culprits(model, assigned);
                pruned_by = Some(instances.insert_full(instance).0);
                clash = culprits.iter().map(|(variable, _)| order.get_index_of(variable)).collect();
            }
            nodes.push(json!({
                "parent": node.parent,
                "depth": node.depth,
                "value": self.value(node),
                "kind": kind,
                "instance": pruned_by,
                "clash": clash,
                "detail": detail,
                "cutOff": node.cut_off,
            }));
        }
        let instance = |&instance: &usize| {
            let instance = model.instances[instance];
            json!({ "name": instance_name(model, instance), "constraint": instance.constraint })
        };
        let drawn = kept.iter().filter(|node| node.verdict == Verdict::Solution { is_new: true }).count();
        json!({
            "title": self.title,
            "totals": self.totals(),
            "solutionsCutOff": self.tree.solutions - drawn as u64,
            "isExhaustive": self.tree.is_exhaustive,
            "variables": variables,
            "domains": domains.iter().collect::<Vec<_>>(),
            "nodes": nodes,
            "instances": instances.iter().map(instance).collect::<Json>(),
            "constraints": model.constraints.iter().map(|constraint| sources.text(constraint.span)).collect::<Json>(),
        })
    }
}
