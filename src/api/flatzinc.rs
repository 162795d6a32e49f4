//! FlatZinc, the second front end. The only question is a search, and the answer follows MiniZinc's output format.

use super::stepping::{self, Beat};
use super::{Error, Mode, Options, prompt};
use crate::base::decimal;
use crate::base::files::Disk;
use crate::base::source::Sources;
use crate::query::{Report, Settings, Status};
use crate::read::document::read_source_up_to;
pub use crate::read::flatzinc::library;
use crate::read::flatzinc::{self, LARGEST_FILE_MIB, Translated};
use crate::show::render::members;
use std::ops::ControlFlow;
use std::path::Path;

pub const UNKNOWN: &str = "=====UNKNOWN=====\n";

pub struct FlatZinc {
    translated: Translated,
    mode: Mode,
}

pub enum Update<'u> {
    /// An assignment and, when optimising, its objective value.
    Solution(&'u [i64], Option<String>),
    Pause,
}

pub struct Outcome {
    /// The line that says what is proved, if anything is.
    pub verdict: String,
    /// Each figure under MiniZinc's name for it.
    pub statistics: Vec<(&'static str, String)>,
    /// As `members` in the statistics of any other search.
    pub members: serde_json::Value,
}

impl FlatZinc {
    /// `listing` is the mode, unless the model has an objective.
    pub fn read(path: &Path, listing: Mode, options: &Options) -> Result<FlatZinc, Error> {
        let path = path.to_owned();
        let read = move || {
            let mut sources = Sources::default();
            let source = read_source_up_to(LARGEST_FILE_MIB, &Disk, &path, None, &mut sources);
            let translated = source.and_then(|source| flatzinc::read(&sources, source, listing != Mode::First(1)));
            translated.map_err(|error| Error::new(&[error], &sources))
        };
        let translated = prompt::unless_stopped(&options.stop(), read).ok_or_else(Error::stop)??;
        Ok(FlatZinc { mode: if translated.model.cost().is_some() { Mode::Best } else { listing }, translated })
    }

    /// The numbers of variables and of constraints.
    pub fn size(&self) -> (usize, usize) {
        (self.translated.model.variable_count(), self.translated.model.instances.len())
    }

    pub fn text(&self, assignment: &[i64]) -> String {
        self.translated.shown.solution(&self.translated.model, assignment)
    }

    /// `is_free` is MiniZinc's free search: the solver need not follow the search annotations.
    pub fn search(
        &self,
        options: &Options,
        is_free: bool,
        listener: &mut dyn FnMut(Update<'_>) -> ControlFlow<()>,
    ) -> Result<Outcome, Error> {
        let settings = Settings { is_free, ..options.settings() };
        let report =
            stepping::run(&self.translated.model, None, self.mode, &settings, options, &mut |beat| match beat {
                Beat::Solution { assignment, costs } => {
                    listener(Update::Solution(assignment, self.objective(costs.first())))
                }
                Beat::Pause(..) => listener(Update::Pause),
            })?;
        let report = report.unwrap_or_default();
        let members = members::json(&report.accounts);
        Ok(Outcome { verdict: self.verdict(&report), statistics: self.statistics(&report), members })
    }

    fn objective(&self, cost: Option<&i128>) -> Option<String> {
        Some(decimal::exact(&self.translated.model.objectives.first()?.as_written(*cost?)))
    }

    fn verdict(&self, report: &Report) -> String {
        let is_truncated = self.translated.is_truncated;
        let line = match self.mode.status(&report.count, report.is_exhaustive && !is_truncated) {
            Status::Unsatisfiable => "=====UNSATISFIABLE=====\n",
            Status::Complete | Status::Optimal => "==========\n",
            _ if report.count == 0u8.into() => UNKNOWN,
            _ => "",
        };
        match report.is_exhaustive && is_truncated {
            true => format!("% A variable has no bounds, so the search was limited and proves nothing.\n{line}"),
            false => line.into(),
        }
    }

    fn statistics(&self, report: &Report) -> Vec<(&'static str, String)> {
        let work = report.accounts.statistics();
        let figures = [
            ("objective", self.objective(report.costs.first())),
            ("objectiveBound", self.objective(report.bound.as_ref().filter(|_| !self.translated.is_truncated))),
            ("nodes", Some(work.nodes.to_string())),
            ("failures", Some(work.conflicts.to_string())),
            ("restarts", Some(work.restarts.to_string())),
            ("variables", Some(self.size().0.to_string())),
            ("method", Some(format!("{:?}", report.methods.join(", ")))),
        ];
        figures.into_iter().filter_map(|(name, figure)| Some((name, figure?))).collect()
    }
}
