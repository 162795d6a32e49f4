//! Reads the results of parts, and adds them up.

use super::{Identity, Part};
use crate::base::decimal::{self, Rational};
use crate::base::diagnostic::{Code, Diagnostic, Result, counted, listed};
use crate::query::Mode;
use crate::show::render::verdict::Verdict;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;
use std::mem::take;
use std::path::Path;

/// The part that was read first. Every later part must belong to the same search.
struct First<'p> {
    identity: Identity,
    part: Part,
    path: &'p Path,
}

#[derive(Default)]
pub struct Merger<'p> {
    first: Option<First<'p>>,
    /// The file that each finished part came from.
    finished: FxHashMap<usize, &'p Path>,
    count: BigUint,
    /// The best values, by rank.
    objectives: Vec<Rational>,
    /// With an objective, the line of the solution that has them.
    best: Option<String>,
}

fn refuse(path: &Path, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(Code::BadPart, format!("`{}` {cause}", path.display()))
}

/// The values of the ranks on a line.
fn objectives(line: &Json) -> Option<Vec<Rational>> {
    let exactly = |number: &Json, fraction: &Json| match fraction.as_str() {
        Some(fraction) => fraction.parse().ok().filter(decimal::fits),
        None => decimal::parse(number.as_number()?.as_str()),
    };
    let Some(numbers) = line["objectives"].as_array() else {
        return Some(vec![exactly(&line["objective"], &line["objective_exact"])?]);
    };
    numbers.iter().enumerate().map(|(rank, number)| exactly(number, &line["objectives_exact"][rank])).collect()
}

impl<'p> Merger<'p> {
    /// Reads one file of results. It may hold several parts, and a part may consist of several runs that resumed from
    /// one checkpoint. `keep` is called with each solution line.
    pub fn read(
        &mut self,
        path: &'p Path,
        lines: impl Iterator<Item = (usize, Result<String>)>,
        mut keep: impl FnMut(&str) -> Result<()>,
    ) -> Result<()> {
        let mut solutions = 0u64;
        let mut latest = String::new();
        let mut unfinished = Some("is empty".to_owned());
        let mut stopped: Option<Identity> = None;
        for (number, line) in lines {
            let line = line?;
            let fields: Json = serde_json::from_str(&line).map_err(|_| {
                refuse(path, format!("is cut short or is not the output of `--json`: see line {number}"))
            })?;
            if fields.get("status").is_none() && fields["solution"].is_object() {
                keep(&line)?;
                solutions += 1;
                latest = line;
                unfinished = Some("is unfinished: it has no last line".into());
                continue;
            }
            let identity: Identity = serde_json::from_value(fields["part"].clone())
                .map_err(|_| refuse(path, "is not the result of a run with `--part`"))?;
            let part = self.admit(path, &identity)?;
            // A run that was stopped before its search was split has no digest, but is the same part.
            let is_other = |earlier: Identity| {
                Identity { split: earlier.split.clone().or(identity.split.clone()), ..earlier } != identity
            };
            if stopped.take().is_some_and(is_other) {
                break;
            }
            match fields["status"].as_str() {
                Some("stopped" | "error") | None => {
                    unfinished = Some(format!("is unfinished: part {part} did not run to its end"));
                    stopped = Some(identity);
                }
                Some(_) => {
                    self.add(path, part, &identity, &fields, take(&mut solutions), take(&mut latest))?;
                    unfinished = None;
                }
            }
        }
        unfinished.map_or(Ok(()), |cause| Err(refuse(path, cause)))
    }

    /// The merged verdict and, when optimising, the line of the best solution. At least one file must have been read.
    pub fn finish(self) -> Result<(Verdict, Option<String>)> {
        let First { identity, part, path } = self.first.expect("a file with no part is refused");
        let missing: Vec<String> = (1..=part.of)
            .filter(|number| !self.finished.contains_key(number))
            .map(|number| Part { number, ..part }.to_string())
            .collect();
        if !missing.is_empty() {
            return Err(Diagnostic::new(Code::BadPart, format!("missing: part {}", listed(missing.into_iter()))));
        }
        let mode =
            identity.mode().ok_or_else(|| refuse(path, "has a goal that this version of solve does not know"))?;
        let Merger { objectives, best, .. } = self;
        let most = if mode == Mode::Best { Some(1) } else { mode.wanted() };
        let count = most.map_or(self.count.clone(), |most| self.count.min(most.into()));
        Ok((Verdict { mode, status: mode.status(&count, true), count, objectives, bound: None }, best))
    }

    fn admit(&mut self, path: &'p Path, identity: &Identity) -> Result<Part> {
        let part: Option<Part> = identity.part.as_ref().and_then(|part| part.parse().ok());
        let part = part.ok_or_else(|| refuse(path, "does not say which part it is"))?;
        let First { identity: first, part: first_part, path: first_path } =
            self.first.get_or_insert_with(|| First { identity: identity.clone(), part, path });
        let cause = if let Some(cause) = identity.difference(first) {
            cause
        } else if part.of != first_part.of {
            format!("as one of {} parts, not {}", part.of, first_part.of)
        } else if identity.split.is_some() && first.split.is_some() && identity.split != first.split {
            // A part that was stopped before the search was split has no digest. It passes here, and is refused later
            // as unfinished.
            "by a version of solve that cuts the search differently".into()
        } else {
            return Ok(part);
        };
        Err(refuse(path, format!("does not belong with `{}`: it was made {cause}", first_path.display())))
    }

    /// Adds a finished part. `last` is its last line, and `latest` the last of its `solutions` solution lines.
    fn add(
        &mut self,
        path: &'p Path,
        part: Part,
        identity: &Identity,
        last: &Json,
        solutions: u64,
        latest: String,
    ) -> Result<()> {
        if let Some(other) = self.finished.insert(part.number, path) {
            return Err(refuse(path, format!("repeats part {part}, which is in `{}` too", other.display())));
        }
        let count: BigUint =
            last["count"].as_str().and_then(|count| count.parse().ok()).ok_or_else(|| refuse(path, "has no count"))?;
        match identity.mode() {
            Some(Mode::Count) if solutions == 0 => {}
            Some(Mode::Best) if count > BigUint::ZERO => {
                let found = objectives(&serde_json::from_str(&latest).unwrap_or_default())
                    .filter(|found| Some(found) == objectives(last).as_ref());
                let found = found.ok_or_else(|| refuse(path, "lacks its best solution"))?;
                if self.best.is_none() || identity.costs(&found) < identity.costs(&self.objectives) {
                    (self.objectives, self.best) = (found, Some(latest));
                }
            }
            _ if count == solutions.into() => {}
            _ => {
                let held = counted(solutions, "solution");
                return Err(refuse(path, format!("holds {held}, but part {part} counts {count}")));
            }
        }
        if identity.best {
            self.objectives = objectives(last).unwrap_or_default();
        }
        self.count += count;
        Ok(())
    }
}
