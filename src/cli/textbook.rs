//! `solve tree` and `solve estimate`.

use super::console::{Console, Exit, Handled};
use super::flags::{self, Question};
use super::output::{self, Format, Output};
use super::progress::Bar;
use super::stopping;
use crate::api::subject::Subject;
use crate::budget::Statistics;
use crate::diagnostic::{Code, Diagnostic};
use crate::query::{self, Mode, Probes, Report, Settings, Status, TreeOptions};
use crate::render::estimate;
use crate::render::json::{Fields, fields};
use crate::render::tree::TreeView;
use crate::source::shortened;
use std::time::Instant;

/// The default method is only there for comparison, so it may not take much longer than the walk.
const WORK_FOR_EACH_NODE: u64 = 100;
const LEAST_WORK: u64 = 10_000_000;

pub fn tree(flags: &flags::Tree, console: &mut Console<'_>) -> Handled {
    let ending =
        flags.output.as_ref().map(|path| path.extension().unwrap_or_default().to_string_lossy().to_lowercase());
    let (format, usual_nodes) = match ending.as_deref() {
        None => (None, 200),
        Some("dot") => (Some(Format::Dot), 1000),
        Some("svg") => (Some(Format::Svg), 1000),
        Some("html") => (Some(Format::Html), 20_000),
        Some(_) => {
            return Err(Diagnostic::new(Code::BadFlag, "`-o` needs a name that ends in .dot, .svg or .html").into());
        }
    };
    let (program, grounded, settings) = flags.question.load(console)?;
    let output = flags.output.as_deref().zip(format);
    let output = output.map(|(path, format)| Output::new(path, format, &output::inputs(&program))).transpose()?;
    let model = &grounded.model;
    let options = TreeOptions {
        depth: flags.depth.unwrap_or(usize::MAX),
        most_kept: flags.max_nodes.unwrap_or(usual_nodes),
        most_walked: u64::MAX,
        ends_at_first: flags.first,
    };
    let mut bar = Bar::new(console.manner.shows_progress, &[]);
    let tree = query::tree(model, &options, &settings.stop, |tree| {
        let statistics = Statistics { nodes: tree.nodes, ..Statistics::default() };
        bar.progress(&Report { count: tree.solutions.into(), statistics, ..Report::default() });
    });
    bar.clear();
    let changes = flags.question.changes.set.iter().map(|(name, value)| format!(", {name} = {}", shortened(value, 20)));
    let title = program.title.as_deref().unwrap_or("The state-space tree").to_owned() + &changes.collect::<String>();
    let view = TreeView { tree: &tree, model, title: &title };
    match output {
        Some(output) => {
            let text = match output.format {
                Format::Dot => view.dot(),
                Format::Svg => view.svg(),
                _ => Subject { program: &program, grounded: &grounded, sources: &program.sources }.tree_page(&view),
            };
            output.save(text, console)?;
        }
        _ if console.manner.is_json => {}
        _ => {
            for line in view.lines(console.manner.paint).chain(["\n".into()]) {
                console.write(line);
            }
        }
    }
    let mode = if flags.first { Mode::First(1) } else { Mode::Count };
    let settings = Settings {
        threads: 1,
        most_work: Some(tree.nodes.saturating_mul(WORK_FOR_EACH_NODE).max(LEAST_WORK)),
        ..settings
    };
    let default =
        stopping::ask(model, &settings, move |model, settings| query::run(model, mode, settings, &mut Vec::new()))
            .transpose()?;
    let default_nodes = default
        .filter(|default| mode.status(&default.count, default.is_exhaustive) != Status::Stopped)
        .map(|default| default.statistics.nodes);
    let status = mode.status(&tree.solutions.into(), tree.is_exhaustive);
    let stopped = if status == Status::Stopped { "\nStopped before the walk was done." } else { "" };
    let fields = fields! { "count": tree.solutions.to_string(), "nodes": tree.nodes, "promising": tree.promising, "default_nodes": default_nodes };
    console.finish(status, fields, &(view.summary(default_nodes) + stopped))
}

pub fn estimate(question: &Question, probes: Option<u64>, console: &mut Console<'_>) -> Handled {
    let (_, grounded, settings) = question.load(console)?;
    let probes = match probes {
        Some(probes) => Probes::Exactly(probes),
        None if question.effort.time_limit.is_some() => Probes::UntilStopped,
        None => Probes::Usual,
    };
    let start = Instant::now();
    let stopwatch = || start.elapsed().as_secs_f64();
    let Some(estimate) =
        query::estimate(&grounded.model, probes, settings.seed.unwrap_or(0), &settings.stop, &stopwatch)
    else {
        return console.finish(Status::Stopped, Fields::new(), "Stopped before one probe was done.");
    };
    console.last_line(estimate::fields(&estimate), &estimate::text(&estimate));
    Ok(Exit::Yes)
}
