//! The last line of a search: what was proved.

use super::json::{self, Fields, fields};
use crate::base::decimal::{self, Rational};
use crate::base::diagnostic::{counted, grouped};
use crate::base::text::Text;
use crate::model::Model;
use crate::query::{Mode, Report, Status};
use num_bigint::BigUint;

pub struct Verdict {
    pub mode: Mode,
    pub status: Status,
    pub count: BigUint,
    /// The best values, by rank.
    pub objectives: Vec<Rational>,
    /// The proven bound, if an optimisation was stopped.
    pub bound: Option<Bound>,
}

/// The first rank that is still open, and a value that no solution beats in it.
pub struct Bound {
    /// Counted from 0.
    pub rank: usize,
    pub name: Text,
    pub value: Rational,
}

impl Bound {
    pub fn of(model: &Model, report: &Report) -> Option<Bound> {
        let objective = model.objectives.get(report.rank)?;
        Some(Bound { rank: report.rank, name: objective.name.clone(), value: objective.as_written(report.bound?) })
    }
}

/// The values with commas between them, such as `3, 7.5`.
pub fn in_a_row(values: &[Rational]) -> String {
    values.iter().map(decimal::exact).collect::<Vec<_>>().join(", ")
}

pub fn status_name(status: Status) -> &'static str {
    match status {
        Status::Solved => "solved",
        Status::Complete => "complete",
        Status::Unique => "unique",
        Status::Multiple => "multiple",
        Status::Optimal => "optimal",
        Status::Unsatisfiable => "unsatisfiable",
        Status::Stopped => "stopped",
    }
}

impl Verdict {
    pub fn of(model: &Model, mode: Mode, report: &Report) -> Verdict {
        let status = mode.status(&report.count, report.is_exhaustive);
        let bound = Bound::of(model, report).filter(|_| status == Status::Stopped);
        Verdict { mode, status, count: report.count.clone(), objectives: model.as_written(&report.costs), bound }
    }

    /// How many of the solutions that several parts have listed belong to their joint answer.
    pub fn solutions_listed(&self) -> usize {
        let most = if self.mode == Mode::Best { Some(0) } else { self.mode.wanted() };
        most.map_or(usize::MAX, |most| most as usize)
    }

    pub fn fields(&self) -> Fields {
        let mut fields = fields! { "status": status_name(self.status), "count": self.count.to_string() };
        fields.extend(json::objectives(&self.objectives));
        if let Some(bound) = &self.bound {
            fields.extend(fields! { "bound": json::number(&bound.value), "rank": bound.rank + 1 });
        }
        fields
    }

    /// How far the objective may be from the optimum.
    fn gap(&self) -> Option<String> {
        let Bound { rank, name, value: bound } = self.bound.as_ref()?;
        let [found, proved] = [self.objectives.get(*rank)?, bound].map(decimal::approximate);
        let subject = match (self.objectives.len(), rank) {
            (1, _) => "None is".into(),
            (_, 0) => format!("None has `{name}`"),
            _ => format!("The ranks before `{name}` are at their best, and in it none is"),
        };
        let percent = 100.0 * (found - proved).abs() / found.abs().max(proved.abs()).max(f64::MIN_POSITIVE);
        let rounded_up = (10.0 * percent).ceil() / 10.0;
        Some(format!(" {subject} better than {}, a gap of {rounded_up:.1}%.", decimal::exact(bound)))
    }

    /// `census` is a count of all solutions, finished or not.
    pub fn sentence(&self, census: Option<&Report>) -> String {
        let solutions = counted(&self.count, "solution");
        let values = in_a_row(&self.objectives);
        let (objective, is) = if self.objectives.len() > 1 { ("objectives", "are") } else { ("objective", "is") };
        let scope = if self.mode == Mode::Best || self.objectives.is_empty() {
            String::new()
        } else {
            format!(" Only the best count, whose {objective} {is} {values}.")
        };
        let outcome = match (self.status, self.mode == Mode::Best && !self.objectives.is_empty()) {
            (Status::Solved, _) => match census {
                Some(all) if all.is_exhaustive && all.count == self.count => {
                    format!("Found {solutions}, and there is no other.")
                }
                Some(all) if all.is_exhaustive => {
                    format!("Found {} of {} solutions.", grouped(&self.count), grouped(&all.count))
                }
                Some(all) if all.count > self.count => {
                    format!("Found {} of at least {} solutions.", grouped(&self.count), grouped(&all.count))
                }
                _ => format!("Found {solutions}. There may be more."),
            },
            (Status::Complete, _) if self.mode == Mode::Count => format!("Exactly {solutions}."),
            (Status::Complete, _) => format!("Found {solutions}, and there is no other."),
            (Status::Unique, _) => "The solution is unique.".into(),
            (Status::Multiple, _) => "The solution is not unique.".into(),
            (Status::Optimal, _) => format!("Optimal: the {objective} {is} {values}, and no solution is better."),
            (Status::Unsatisfiable, _) => "There is no solution.".into(),
            (Status::Stopped, true) => {
                let gap = self.gap().unwrap_or_default();
                format!("Stopped. The best {objective} so far {is} {values}; there may be a better one.{gap}")
            }
            (Status::Stopped, false) if self.count == BigUint::ZERO => {
                "Stopped before finding a solution; there may be one.".into()
            }
            (Status::Stopped, false) => format!("Stopped after {solutions}; there may be more."),
        };
        outcome + &scope
    }
}
