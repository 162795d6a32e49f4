//! One search, from the point where it starts to its last line.

use super::best::{self, Optimum};
use super::checkpoint::Checkpoint;
use super::console::{Console, Exit, Failure, Handled};
use super::flags::Search;
use super::output::Output;
use super::printer::Printer;
use super::{stepping, stopping};
use crate::api::afterthought;
use crate::api::subject::Subject;
use crate::diagnostic::{Code, Diagnostic, Result, counted};
use crate::model::Model;
use crate::query::{self, Frontier, Mode, Report, Settings, Status};
use crate::render::verdict::Verdict;
use crate::stored::Identity;
use serde_json::json;
use std::sync::Arc;
use std::time::Instant;

/// A search as the flags and the file's goal ask for it.
pub struct Request<'f> {
    pub flags: &'f Search,
    pub mode: Mode,
    pub settings: Settings,
    pub svg: Option<&'f Output<'f>>,
    pub xlsx: Option<&'f Output<'f>>,
}

impl Request<'_> {
    pub fn check(&self) -> Result<()> {
        let flags = self.flags;
        let refusal = if self.settings.plain && (flags.checkpoint.is_some() || flags.part.is_some()) {
            "`--method plain` walks the whole tree in one go, so it takes neither `--checkpoint` nor `--part`"
        } else if flags.checkpoint.is_some() && self.mode.wanted().is_some() {
            "`--checkpoint` is for `--count`, `--all` and optimising"
        } else if self.mode == Mode::Count && (flags.svg.is_some() || flags.xlsx.is_some() || flags.csv) {
            "the goal is a count, so there is no solution to write; add `--first`"
        } else {
            return Ok(());
        };
        Err(Diagnostic::new(Code::BadFlag, refusal))
    }

    pub fn answer(&self, subject: Subject<'_>, start: Instant, console: &mut Console<'_>) -> Handled {
        let flags = self.flags;
        let mode = self.mode;
        let whole = &subject.grounded.model;
        let loaded = Instant::now();
        let Optimum { model, costs } = if flags.best && mode != Mode::Best {
            best::optimum(whole, &self.settings, console)?
        } else {
            Optimum { model: whole.clone(), costs: Vec::new() }
        };
        let model = &model;
        let (settings, checkpoint) = self.starting_point(subject, model, console)?;
        let mut printer = Printer::new(subject, mode, &settings.stop, console);
        printer.costs = costs.clone();
        printer.is_csv = flags.csv;
        printer.svg = self.svg;
        printer.xlsx = self.xlsx;
        printer.checkpoint = checkpoint;
        let report = stepping::run(model, mode, &settings, &mut printer)?;
        let is_saved = printer.is_saved;
        let has_served_its_reader = printer.has_served_its_reader();
        printer.finish()?;
        if flags.checkpoint.is_some() && !is_saved {
            console.aside("The search was at a point that cannot be saved, so the next run repeats the work since the last save.\n");
        }
        if flags.stats {
            statistics(model, &report, [loaded - start, loaded.elapsed()].map(|time| time.as_secs_f64()), console);
        }
        let mut verdict = Verdict::of(model, mode, &report);
        verdict.objectives.extend(whole.as_written(&costs));
        let sentence =
            if console.manner.is_json { String::new() } else { self.sentence(&verdict, subject, model, console) };
        if flags.csv {
            console.aside(format!("{sentence}\n"));
        }
        let exit = console.finish(verdict.status, verdict.fields(), if flags.csv { "" } else { &sentence })?;
        Ok(if has_served_its_reader { Exit::Yes } else { exit })
    }

    /// The settings that take up a checkpoint, or keep to a part.
    fn starting_point<'s>(
        &'s self,
        subject: Subject<'s>,
        model: &'s Arc<Model>,
        console: &mut Console<'_>,
    ) -> Handled<(Settings, Option<Checkpoint<'s>>)> {
        let flags = self.flags;
        if flags.checkpoint.is_none() && flags.part.is_none() {
            return Ok((self.settings.clone(), None));
        }
        let mut identity = Identity::new(subject.program, &flags.overrides(), self.mode, flags.part);
        identity.record_ranks(model);
        let mut resume =
            flags.checkpoint.as_ref().map(|path| Checkpoint::read(path, &mut identity, model)).transpose()?.flatten();
        if let Some(frontier) = &resume {
            console
                .aside(format!("Going on from the checkpoint, with {} found.\n", counted(&frontier.found, "solution")));
        } else if let Some(part) = flags.part {
            let mode = self.mode;
            let parts = stopping::ask(model, &self.settings, move |model, settings| {
                query::parts(model, mode, part.of, settings)
            });
            let mut parts = parts.flatten().ok_or(Failure::Stopped)?;
            identity.record_split(&parts);
            resume = Some(Frontier::of_part(parts.swap_remove(part.number - 1)));
        }
        if flags.part.is_some() {
            console.extra.insert("part".into(), json!(identity));
        }
        let checkpoint = flags.checkpoint.as_ref().map(|path| Checkpoint::new(path, identity, model));
        Ok((Settings { resume, keeps_frontier: checkpoint.is_some(), ..self.settings.clone() }, checkpoint))
    }

    fn sentence(
        &self,
        verdict: &Verdict,
        subject: Subject<'_>,
        model: &Arc<Model>,
        console: &mut Console<'_>,
    ) -> String {
        let flags = self.flags;
        let adds_afterthought = flags.each.is_none() && !self.settings.plain;
        console.flush();
        match (verdict.status, flags.part) {
            (_, Some(part)) => format!("Part {part} only. {}", verdict.sentence(None)),
            (Status::Solved, _) if adds_afterthought => {
                verdict.sentence(stopping::ask(model, &self.settings, afterthought::census).flatten().as_ref())
            }
            (Status::Unsatisfiable, _) => {
                if adds_afterthought
                    && !flags.csv
                    && let Some(conflict) = stopping::ask(model, &self.settings, afterthought::conflict).flatten()
                {
                    console.show(&conflict, subject.sources);
                    return verdict.sentence(None);
                }
                verdict.sentence(None) + " `solve why` shows the reason."
            }
            (Status::Stopped, _) if flags.checkpoint.is_some() => {
                verdict.sentence(None) + " The same command goes on from here."
            }
            _ => verdict.sentence(None),
        }
    }
}

fn statistics(model: &Model, report: &Report, [loading, searching]: [f64; 2], console: &mut Console<'_>) {
    let method = report.methods.join(", ");
    let statistics = report.statistics;
    let size = [counted(model.variable_count(), "variable"), counted(model.instances.len(), "instance")].join(", ");
    let work = [
        counted(statistics.nodes, "node"),
        counted(statistics.conflicts, "conflict"),
        counted(statistics.restarts, "restart"),
    ]
    .join(", ");
    console.aside(format!(
        "model   {size}\nmethod  {method}\nsearch  {work}\ntime    {:.1} ms to load, {:.1} ms to search\n",
        loading * 1e3,
        searching * 1e3
    ));
    let stats = json!({
        "method": method, "variables": model.variable_count(), "instances": model.instances.len(), "nodes": statistics.nodes,
        "conflicts": statistics.conflicts, "restarts": statistics.restarts, "load_seconds": loading, "search_seconds": searching,
    });
    console.extra.insert("stats".into(), stats);
}
