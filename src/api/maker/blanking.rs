//! Blanks clues for as long as the solution stays unique.

use super::drawing::Drawn;
use super::{Made, Maker, Unmade, ground};
use crate::base::diagnostic::Diagnostic;
use crate::model::Model;
use crate::query::{self, Mode, Rival, Status};
use crate::read::compile::{Params, Variation};
use crate::show::render::{self, Entries};
use rand::seq::SliceRandom;

/// A puzzle, with the groups of clues that can be blanked. It stays unique with any first few of them blanked.
pub(super) struct Sample {
    drawn: Drawn,
    is_shown: Vec<bool>,
    pub blanked: Vec<Vec<usize>>,
}

fn without(is_shown: &[bool], groups: &[Vec<usize>]) -> Vec<bool> {
    let mut is_shown = is_shown.to_vec();
    for clue in groups.iter().flatten() {
        is_shown[*clue] = false;
    }
    is_shown
}

impl Sample {
    /// The params with the first `count` groups blanked.
    pub fn params(&self, count: usize) -> Params {
        self.drawn.clues.params(&without(&self.is_shown, &self.blanked[..count]))
    }
}

impl Maker<'_> {
    /// `None` after a miss, which has been counted.
    pub(super) fn thinned(&mut self, drawn: Drawn) -> Result<Option<Sample>, Unmade> {
        let (is_shown, mut groups) = drawn.clues.arranged(self.wanted.symmetry);
        let full = match self.check(drawn.clues.params(&is_shown), &drawn.answer)? {
            Ok(full) => full,
            Err(status) => {
                match status {
                    Status::Multiple => self.misses.several += 1,
                    _ => self.misses.ruled_out += 1,
                }
                return Ok(None);
            }
        };
        groups.shuffle(&mut self.random);
        let mut sample = Sample { drawn, is_shown, blanked: Vec::new() };
        if !self.wanted.keep && !groups.is_empty() {
            sample.blanked = self.blank(&sample, groups, &full)?;
        }
        let is_good = self.program.flaws(&sample.params(sample.blanked.len()))? == 0;
        self.misses.flawed += usize::from(!is_good);
        Ok(is_good.then_some(sample))
    }

    /// The puzzle with the first `count` groups blanked, after a search of its own has proved it unique.
    pub(super) fn finished(&self, sample: &Sample, count: usize) -> Result<Made, Unmade> {
        let made = self.check(sample.params(count), &sample.drawn.answer)?;
        made.map_err(|_| Diagnostic::bug("a puzzle that was made is not unique").into())
    }

    /// Grounds the puzzle with these params. Returns it if `answer` is its only solution, and otherwise the status.
    fn check(&self, params: Params, answer: &Entries) -> Result<Result<Made, Status>, Unmade> {
        let grounded = ground(self.program, Variation { params: &params, ..Variation::default() }, &self.settings)?;
        let mut solutions = Vec::new();
        let report = query::run(&grounded.model.bare, Mode::Unique, &self.settings, &mut solutions)?;
        Ok(match (Mode::Unique.status(&report.count, report.is_exhaustive), solutions.pop()) {
            (Status::Stopped, _) => return Err(Unmade::Stopped),
            (Status::Unique, Some(solution)) if render::variables(&grounded.model, &solution) == *answer => {
                Ok(Made { params, grounded, solution, difficulty: None, level: None })
            }
            (status, _) => Err(status),
        })
    }

    /// Greedily blanks each group of clues without which the puzzle is still unique, and no less `good`. Returns those
    /// groups, in order.
    fn blank(&self, sample: &Sample, groups: Vec<Vec<usize>>, full: &Made) -> Result<Vec<Vec<usize>>, Unmade> {
        let (clues, model) = (&sample.drawn.clues, &full.grounded.model.bare);
        let alongside = |params: &Params| {
            ground(self.program, Variation { params, alongside: Some(model), ..Variation::default() }, &self.settings)
        };
        let blank = alongside(&clues.params(&without(&sample.is_shown, &groups)));
        let no_rules = Model::default();
        let mut rival =
            Rival::new(model, blank.as_ref().map_or(&no_rules, |it| &it.model), &full.solution, &self.settings);
        let mut flaws = self.program.flaws(&full.params)?;
        let mut blanked = Vec::new();
        for group in groups {
            blanked.push(group);
            let params = clues.params(&without(&sample.is_shown, &blanked));
            let new_flaws = self.program.flaws(&params)?;
            let may_go = new_flaws <= flaws
                && match alongside(&params) {
                    Ok(trial) if rival.can_judge(&trial.model) => {
                        !rival.may_exist_in(&trial.model).ok_or(Unmade::Stopped)?
                    }
                    _ => self.check(params, &sample.drawn.answer)?.is_ok(),
                };
            if may_go {
                flaws = new_flaws;
            } else {
                blanked.pop();
            }
        }
        Ok(blanked)
    }
}
