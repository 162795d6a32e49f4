//! Rectangles that must fill their box exactly. Then every cell is covered by exactly one, which refutes a gap as soon
//! as it appears. Keeping pairs apart would find that out only when the last rectangle has no room.

use super::Lowering;
use crate::base::budget::Budget;
use crate::search::engine::{Fact, Int};
use crate::search::propagators::Job;
use std::ops::Range;

/// The most truths that say that a rectangle covers a cell, and the most widths that are tried to find a least area.
const MOST_COVERINGS: i128 = 200_000;
const MOST_WIDTHS: i128 = 200;
const WORK_OF_A_PROBE: u64 = 100_000;

impl Lowering {
    /// The places along an axis that a rectangle may cover. `end` is its start plus its length.
    pub(super) fn reach_of(&self, (job, end): (Job, Int)) -> Range<i128> {
        self.bounds(job.start).0..self.bounds(end).1
    }

    /// Lowers the upper bound of a number as far as propagation refutes the values above. A rule on `x + w` says
    /// nothing about the variable that stands for that sum until it is probed.
    pub(super) fn shave(&mut self, int: Int) {
        let (mut low, mut high) = self.engine.store.root_bounds(int);
        // The first probe is at the bound, which usually stands.
        let mut tried = high;
        while low < high && !self.is_stopped(100) {
            if self.engine.probe(&[int.at_least(tried)], &mut Budget::new(WORK_OF_A_PROBE)) {
                low = tried;
            } else {
                high = tried - 1;
                self.engine.add_clause([int.at_most(high)]);
            }
            tried = high - (high - low) / 2;
        }
        self.engine.assume(&[]);
    }

    /// The least area that propagation allows, which sees a rule such as `width * height == 12`.
    fn least_area(&mut self, Job { length: width, need: height, .. }: Job) -> i128 {
        let (narrowest, widest) = self.bounds(width);
        if narrowest == widest || widest - narrowest > MOST_WIDTHS {
            return narrowest * self.bounds(height).0;
        }
        let area = |value: i128| {
            let facts = [width.at_least(value as i64), width.at_most(value as i64)];
            let is_possible = self.engine.probe(&facts, &mut Budget::new(WORK_OF_A_PROBE));
            // A probe that runs out of work may not have got as far as its facts, which leaves a weaker bound.
            is_possible.then(|| value * i128::from(self.engine.store.low(height)))
        };
        let least = (narrowest..=widest).filter_map(area).min().unwrap_or(0);
        self.engine.assume(&[]);
        least
    }

    /// `axes` has each rectangle along either axis, with its end. The rectangles must always be kept apart.
    pub(super) fn tile(&mut self, axes: &[Vec<(Job, Int)>; 2]) -> Option<()> {
        let reaches = axes.each_ref().map(|axis| Vec::from_iter(axis.iter().map(|side| self.reach_of(*side))));
        let hull =
            |reaches: &Vec<Range<i128>>| reaches.iter().cloned().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
        let (columns, rows) = (hull(&reaches[0])?, hull(&reaches[1])?);
        let size = |reach: &Range<i128>| (reach.end - reach.start).clamp(0, MOST_COVERINGS + 1);
        let coverings: i128 = reaches[0].iter().zip(&reaches[1]).map(|(across, down)| size(across) * size(down)).sum();
        let cells = size(&columns) * size(&rows);
        (cells <= coverings && coverings <= MOST_COVERINGS).then_some(())?;
        (axes[0].iter().map(|(job, _)| self.least_area(*job)).sum::<i128>() >= cells).then_some(())?;
        self.literals_left = self.literals_left.checked_sub(coverings as usize)?;
        let mut coverers = vec![Vec::new(); cells as usize];
        for rectangle in 0..axes[0].len() {
            let [across, down] = [0, 1].map(|axis| {
                let (job, end) = axes[axis][rectangle];
                let covers = |at: i128| (at, self.all_of([job.start.at_most(at as i64), end.at_least(at as i64 + 1)]));
                Vec::from_iter(reaches[axis][rectangle].clone().map(covers))
            });
            for ((column, in_column), (row, in_row)) in across.iter().flat_map(|x| down.iter().map(move |y| (*x, *y))) {
                let cell = (row - rows.start) * size(&columns) + column - columns.start;
                coverers[cell as usize].push(self.all_of([in_column, in_row]));
            }
        }
        for coverers in coverers {
            let count = self.count_of(coverers.iter().copied())?;
            self.sum_at_most(Fact::TRUE, &count, 1);
            self.engine.add_clause(coverers);
        }
        Some(())
    }
}
