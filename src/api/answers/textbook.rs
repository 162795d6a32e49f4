//! The textbook's state-space tree, and an estimate of its size.

use super::{Answered, Asking};
use crate::api::outcome::Findings;
use crate::api::update::Stage;
use crate::api::{Outcome, Progress, Update, Walk};
use crate::base::budget::Statistics;
use crate::base::source::shortened;
use crate::query::{self, Account, Accounts, Mode, Probes, Report, Settings, Status, TreeOptions};
use crate::show::render::estimate;
use crate::show::render::json::fields;
use crate::show::render::tree::TreeView;
use std::time::Instant;

/// The default method's work budget, for each node of the tree. It runs only so that its node count can be compared,
/// and so must not take much longer than the walk.
const WORK_FOR_EACH_NODE: u64 = 100;
const LEAST_WORK: u64 = 10_000_000;

impl Asking<'_> {
    pub(super) fn tree(&mut self, walk: &Walk) -> Answered {
        let model = self.model();
        let mode = if walk.first { Mode::First(1) } else { Mode::Count };
        let limits = TreeOptions {
            depth: walk.depth.unwrap_or(usize::MAX),
            most_kept: walk.max_nodes,
            most_walked: walk.max_walked.unwrap_or(u64::MAX),
            ends_at_first: walk.first,
        };
        let tree = query::tree(model, &limits, &self.settings.stop.clone(), |tree| {
            let statistics = Statistics { nodes: tree.nodes, ..Statistics::default() };
            let mut accounts = Accounts::default();
            accounts.add([Account { statistics, ..Account::default() }]);
            let report = Report { count: tree.solutions.into(), accounts, ..Report::default() };
            self.tell(Update::Progress(&Progress { model, mode, report, stage: Stage::Midway, checkpoint: &|| None }));
        });

        let most_work = Some(tree.nodes.saturating_mul(WORK_FOR_EACH_NODE).max(LEAST_WORK));
        let by_default = self.query(model, move |model, settings| {
            query::run(model, mode, &Settings { threads: 1, most_work, ..settings.clone() }, &mut Vec::new())
        });
        let default_nodes = by_default
            .ok()
            .transpose()?
            .filter(|report| mode.status(&report.count, report.is_exhaustive) != Status::Stopped)
            .map(|report| report.accounts.statistics().nodes);

        let params = self.puzzle.draft().overrides().params.iter();
        let params = String::from_iter(params.map(|(name, value)| format!(", {name} = {}", shortened(value, 20))));
        let title = self.puzzle.title().unwrap_or("The state-space tree").to_owned() + &params;
        let status = mode.status(&tree.solutions.into(), tree.is_exhaustive);
        let stopped = if status == Status::Stopped { "\nStopped before the walk was done." } else { "" };
        let sentence =
            TreeView { tree: &tree, model: self.puzzle.annotated(), title: &title }.summary(default_nodes) + stopped;
        let outcome = Outcome::new(status, sentence).with(fields! {
            "count": tree.solutions.to_string(),
            "nodes": tree.nodes,
            "promising": tree.promising,
            "default_nodes": default_nodes,
        });
        Ok(outcome.finding(self.puzzle, Findings::Tree { tree, title }))
    }

    pub(super) fn estimate(&self, probes: Option<u64>) -> Outcome {
        let probes = match probes {
            Some(probes) => Probes::Exactly(probes.max(1)),
            None if self.options.has_time_limit() => Probes::UntilStopped,
            None => Probes::Usual,
        };
        // WebAssembly has no clock, so there the time of a walk is left out.
        let start = (!cfg!(target_family = "wasm")).then(Instant::now);
        let stopwatch = || start.map_or(0.0, |start| start.elapsed().as_secs_f64());
        let Settings { seed, stop, .. } = &self.settings;
        match query::estimate(self.model(), probes, seed.unwrap_or(0), stop, &stopwatch) {
            Some(found) => Outcome::new(crate::api::Status::Estimated, estimate::text(&found, start.is_some()))
                .with(estimate::fields(&found, start.is_some())),
            None => Outcome::new(Status::Stopped, "Stopped before one probe was done."),
        }
    }
}
