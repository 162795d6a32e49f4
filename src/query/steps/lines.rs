//! Instances that are too long to take in at a glance, yet no longer than a line or two of the grid, such as the rows of
//! a large nonogram. A person sweeps those one after another, and fills in all that each one settles.

use super::pencil::told_of;
use super::{Claim, Step, Steps};

impl Steps {
    pub(super) fn find_lines(&mut self) {
        let longest = 2 * self.told.len().isqrt();
        let is_line =
            |instance: &usize| !self.is_taken_in_at_a_glance(*instance) && self.scopes[*instance].len() <= longest;
        self.lines = (0..self.scopes.len()).filter(is_line).collect();
    }

    /// The step of the next line that settles a variable, and the number of lines that were looked at to find it.
    pub(super) fn sweep(&mut self) -> Option<(Step, usize)> {
        for looked_at in 1..=self.lines.len() {
            let line = self.lines[0];
            self.lines.rotate_left(1);
            let known = told_of(&self.problem.model, &self.told, &self.scopes[line]);
            let left = self.glance(line).left_by_propagation(&known).unwrap_or_default();
            let settled = self.scopes[line]
                .iter()
                .zip(left)
                .filter(|(variable, left)| left.len() == 1 && self.told[**variable].len() > 1);
            let gives = Vec::from_iter(settled.map(|(variable, left)| Claim::is(*variable, left[0])));
            if !gives.is_empty() {
                return Some((Step::new(gives, known, vec![line]), looked_at));
            }
        }
        None
    }
}
