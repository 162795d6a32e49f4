//! The searches that stream their solutions to the listener: `solve`, and `relax`, which drops the fewest instances.

use super::{Answered, Asking, Halt};
use crate::api::outcome::Findings;
use crate::api::stepping::{self, Beat};
use crate::api::update::Stage;
use crate::api::{Advice, Goal, Outcome, Progress, Puzzle, Solution, Update, afterthought};
use crate::base::diagnostic::{Result, counted};
use crate::base::text::Text;
use crate::model::Model;
use crate::query::{self, Frontier, Mode, Report, Settings, Status};
use crate::read::compile::ASSUMPTIONS;
use crate::show::render::json::{Fields, fields};
use crate::show::render::members;
use crate::show::render::verdict::Verdict;
use crate::show::stored::{Identity, checkpoint};
use std::sync::Arc;

/// One search whose solutions go to the listener.
struct Run<'r> {
    /// The puzzle that each `Solution` refers to.
    puzzle: &'r Puzzle,
    model: &'r Arc<Model>,
    mode: Mode,
    settings: Settings,
    /// The costs, by rank, that all solutions have when the model is held to its optimum. Otherwise empty.
    optimum: &'r [i128],
    identity: Option<&'r Identity>,
}

impl Asking<'_> {
    pub(super) fn solve(&mut self, goal: Goal, best: bool) -> Answered {
        let mode = self.puzzle.mode(goal);
        let (model, optimum) =
            if best && mode != Mode::Best { self.optimum()? } else { (self.puzzle.model_for(mode), Vec::new()) };
        let (settings, identity) = self.starting_point(&model, mode)?;
        let run =
            Run { puzzle: self.puzzle, model: &model, mode, settings, optimum: &optimum, identity: identity.as_ref() };
        let report = self.run(&run)?;

        let mut verdict = Verdict::of(&model, mode, &report);
        verdict.objectives.extend(self.model().as_written(&optimum));
        let mut outcome = Outcome::of_verdict(&verdict);
        outcome.statistics = Some(statistics(&model, &report));
        Ok(match self.options.part {
            Some(part) => {
                let sentence = format!("Part {part} only. {}", outcome.sentence);
                outcome.with(fields! { "part": identity }).saying(sentence)
            }
            None => self.with_afterthought(outcome, &verdict, &model),
        })
    }

    /// Optimises, and returns the model restricted to its optimal solutions, with the optimal costs by rank.
    pub(super) fn optimum(&mut self) -> Answered<(Arc<Model>, Vec<i128>)> {
        let (model, mode) = (self.model(), Mode::Best);
        let report = stepping::run(model, None, mode, &self.settings, self.options, &mut |beat| match beat {
            Beat::Solution { .. } => std::ops::ControlFlow::Continue(()),
            Beat::Pause(search, _) => {
                let progress =
                    Progress { model, mode, report: search.report(), stage: Stage::Preparing, checkpoint: &|| None };
                (self.listener)(Update::Progress(&progress))
            }
        })?;
        let report = report.filter(|report| report.is_exhaustive).ok_or(Halt::Stopped)?;
        Ok((Arc::new(model.held_to(&report.costs)), report.costs))
    }

    pub(super) fn relax(&mut self, names: &[String]) -> Answered {
        let program = self.puzzle.subject().program;
        let names: Vec<Text> = names.iter().map(|name| program.hard_constraint_named(name)).collect::<Result<_>>()?;
        let may_go = |name: &Text| if names.is_empty() { &**name != ASSUMPTIONS } else { names.contains(name) };
        let puzzle = &self.puzzle.with_model(self.model().relaxed(|constraint| may_go(&constraint.name)));
        let (model, mode, settings) = (puzzle.model(), Mode::Best, self.settings.clone());
        let report = self.run(&Run { puzzle, model, mode, settings, optimum: &[], identity: None })?;

        let verdict = Verdict::of(model, mode, &report);
        let outcome = Outcome::of_verdict(&verdict);
        Ok(match (verdict.status, report.costs.first()) {
            (Status::Optimal, Some(0)) => outcome.saying("There is a solution as it stands, so nothing need go."),
            (Status::Optimal, Some(count)) => outcome
                .saying(format!("There is a solution without {}, and none without fewer.", counted(count, "instance"))),
            (Status::Unsatisfiable, _) => outcome.saying("There is no solution even without all of those."),
            _ => outcome,
        })
    }

    fn run(&mut self, run: &Run<'_>) -> Answered<Report> {
        let &Run { model, mode, .. } = run;
        let mut solution = Solution::new(run.puzzle, &[], &[]);
        let mut listen = |beat: Beat<'_>| match beat {
            Beat::Solution { assignment, costs } => {
                solution.replace(assignment, if mode == Mode::Best { costs } else { run.optimum });
                (self.listener)(Update::Solution(&solution))
            }
            Beat::Pause(search, stage) => {
                let checkpoint = &|| Some(checkpoint::write(&search.frontier()?, run.identity?, model));
                let progress = Progress { model, mode, report: search.report(), stage, checkpoint };
                (self.listener)(Update::Progress(&progress))
            }
        };
        let report = stepping::run(model, run.puzzle.common_rules(), mode, &run.settings, self.options, &mut listen)?;
        report.ok_or(Halt::Stopped)
    }

    /// The settings that resume a checkpoint or restrict the search to a part. In those cases there is also an
    /// `Identity`, which ties a checkpoint or a part's output to this search.
    fn starting_point(&mut self, model: &Arc<Model>, mode: Mode) -> Answered<(Settings, Option<Identity>)> {
        let (saved, part) = (self.options.saved.as_ref(), self.options.part);
        if saved.is_none() && part.is_none() {
            return Ok((self.settings.clone(), None));
        }
        let mut identity = self.puzzle.draft().identity(mode, part);
        identity.record_ranks(model);
        let mut resume = None;
        if let Some((saved, text)) = saved.and_then(|saved| Some((saved, saved.text.as_ref()?))) {
            let frontier = checkpoint::read(text, &mut identity, model).map_err(|cause| saved.refusal(&cause))?;
            let found = counted(&frontier.found, "solution");
            self.tell(Update::Remark(&format!("Going on from the checkpoint, with {found} found.")));
            resume = Some(frontier);
        } else if let Some(part) = part {
            let parts = self.query(model, move |model, settings| query::parts(model, mode, part.of, settings))?;
            let mut parts = parts.ok_or(Halt::Stopped)?;
            identity.record_split(&parts);
            resume = Some(Frontier::of_part(parts.swap_remove(part.number - 1)));
        }
        Ok((Settings { resume, keeps_frontier: saved.is_some(), ..self.settings.clone() }, Some(identity)))
    }

    /// Adds how many solutions there are, or why there is none, if the options ask for that and it is quick to find.
    fn with_afterthought(&self, mut outcome: Outcome, verdict: &Verdict, model: &Arc<Model>) -> Outcome {
        let is_wanted = self.options.afterthoughts && !self.settings.plain;
        match verdict.status {
            Status::Solved => {
                let census = is_wanted.then(|| self.query(model, afterthought::census).ok()?).flatten();
                let census = census.filter(|all| all.is_exhaustive || all.count > verdict.count);
                outcome.advice = census.is_none().then_some(Advice::AskHowMany);
                outcome.saying(verdict.sentence(census.as_ref()))
            }
            Status::Unsatisfiable => {
                outcome.advice = Some(Advice::AskWhy);
                match is_wanted.then(|| self.query(model, afterthought::conflict).ok()?).flatten() {
                    Some(conflict) => outcome.finding(self.puzzle, Findings::Conflict(conflict)),
                    None => outcome,
                }
            }
            _ => outcome,
        }
    }
}

fn statistics(model: &Model, report: &Report) -> Fields {
    let work = report.accounts.statistics();
    fields! {
        "method": report.methods.join(", "),
        "variables": model.variable_count(),
        "instances": model.instances.len(),
        "nodes": work.nodes,
        "conflicts": work.conflicts,
        "restarts": work.restarts,
        "work": report.accounts.iter().map(|account| account.work).sum::<u64>(),
        "members": members::json(&report.accounts),
    }
}
