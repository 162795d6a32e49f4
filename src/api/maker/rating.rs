//! Brings a new puzzle to the difficulty that is wanted.

use super::blanking::Sample;
use super::{Made, Maker, Unmade};
use crate::api::Difficulty;
use crate::query::Steps;

/// After this many ratings it is known roughly which ones the genre and the size give.
const ENOUGH_RATINGS: usize = 10;

pub(super) fn extremes(ratings: &[f64]) -> (f64, f64) {
    ratings.iter().copied().reduce(f64::min).zip(ratings.iter().copied().reduce(f64::max)).unwrap_or_default()
}

impl Maker<'_> {
    /// `None` after a miss, which has been counted.
    pub(super) fn of_wanted_difficulty(&mut self) -> Result<Option<Made>, Unmade> {
        let (level, rank, percent_put_back) = match self.wanted.difficulty {
            None => return self.sample().and_then(|it| self.finished(&it, it.blanked.len())).map(Some),
            Some(Difficulty::Between(easiest, hardest)) => return self.between(easiest, hardest),
            Some(Difficulty::Easy) => ("easy", 0, 33),
            Some(Difficulty::Medium) => ("medium", 1, 10),
            Some(Difficulty::Hard) => ("hard", 2, 0),
        };
        let mut three: Vec<Made> = Vec::new();
        for _ in 0..3 {
            let sample = self.sample()?;
            let count = self.good_from(&sample, sample.blanked.len() * (100 - percent_put_back) / 100)?;
            let made = self.rated(&sample, count)?;
            three.insert(three.partition_point(|easier| easier.difficulty <= made.difficulty), made);
        }
        Ok(Some(Made { level: Some(level), ..three.swap_remove(rank) }))
    }

    /// The least number of blanked groups, from `count` on, with which the puzzle is `good`.
    fn good_from(&self, sample: &Sample, mut count: usize) -> Result<usize, Unmade> {
        while self.program.flaws(&sample.params(count))? > 0 {
            count += 1;
        }
        Ok(count)
    }

    /// If a puzzle is harder than `hardest`, bisects on the number of blanked groups, to put back about as few clues as
    /// are needed.
    fn between(&mut self, easiest: f64, hardest: f64) -> Result<Option<Made>, Unmade> {
        let sample = self.sample()?;
        let is_too_hard = |made: &Made| made.difficulty > Some(hardest);
        let mut best = self.rated(&sample, sample.blanked.len())?;
        let mut counts = if is_too_hard(&best) { self.good_from(&sample, 0)?..sample.blanked.len() } else { 0..0 };
        while !counts.is_empty() {
            let count = counts.start.midpoint(counts.end);
            let made = self.rated(&sample, count)?;
            counts = if is_too_hard(&made) { counts.start..count } else { count + 1..counts.end };
            if is_too_hard(&best) || !is_too_hard(&made) {
                best = made;
            }
        }
        let Some(rating) = best.difficulty.filter(|it| !(easiest..=hardest).contains(it)) else {
            return Ok(Some(best));
        };
        self.misses.ratings.push(rating);
        // The range is out of reach if it lies further from the ratings so far than they do from each other.
        let (low, high) = extremes(&self.misses.ratings);
        let is_out_of_reach = (easiest - high).max(low - hardest) > high - low;
        if self.misses.ratings.len() >= ENOUGH_RATINGS && is_out_of_reach { Err(Unmade::Stopped) } else { Ok(None) }
    }

    fn rated(&self, sample: &Sample, count: usize) -> Result<Made, Unmade> {
        let made = self.finished(sample, count)?;
        let model = &made.grounded.model.bare;
        let mut steps = Steps::new(model, &vec![None; model.variable_count()], &made.solution, false, &self.settings)?;
        Ok(Made { difficulty: Some(steps.difficulty().ok_or(Unmade::Stopped)?), ..made })
    }
}
