//! `[checks]`: what must hold of the data, each with the puzzle's own message.

use super::evaluator::{Evaluator, Slot};
use super::faults::Evaluated;
use super::program::{Global, Rule};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::source::Span;
use crate::model::TermId;

/// How many of the cells that a failing instance has read are shown.
const MOST_CELLS_SHOWN: usize = 3;

impl Evaluator<'_> {
    /// Reports the first false instance of each check.
    pub fn run_checks(&mut self) {
        let program = self.program;
        for check in &program.checks {
            match self.run_check(check) {
                Err(Some(error)) if error.code == Code::FailedCheck => {
                    let traced = self.trace(check);
                    self.report(traced.or(Some(error)));
                }
                outcome => self.report(outcome.err().flatten()),
            }
        }
    }

    /// Runs a failing check again, recording the span of everything that it reads. Tracing is a second pass so that
    /// checks which hold do not pay for it.
    fn trace(&self, check: &Rule) -> Option<Diagnostic> {
        let is_data = |(slot, global): (&Slot, &Global)| {
            if global.definition.is_data() { slot.clone() } else { Slot::Pending }
        };
        let known = self.known.iter().zip(&self.program.globals).map(is_data).collect();
        let mut tracer = Evaluator::new(self.program, self.sources, known, self.stop);
        tracer.trail = Some(Vec::new());
        tracer.run_check(check).err().flatten()
    }

    fn run_check(&mut self, check: &Rule) -> Evaluated<()> {
        let (body, clauses) = check.unrolled().ok_or(None)?;
        let mut outcome = self.each_binding(clauses, TermId::TRUE, false, &mut |this, _| {
            let truth = this.eval_truth(body)?.as_truth();
            if truth.ok_or_else(|| this.not_constant("a check").map(|it| it.help("move it to `[constraints]`")))? {
                return Ok(());
            }
            let error = Diagnostic::new(Code::FailedCheck, &*check.name);
            let cells = narrowest(this.trail.as_deref().unwrap_or_default());
            let error = cells.into_iter().fold(error, |error, cell| error.at(cell, "here"));
            Err(Some(error.at(body.span, "this check fails")))
        });
        // A label already points at the cell, so drop the loop values that would print its whole row.
        if let Err(Some(error)) = &mut outcome
            && error.code == Code::FailedCheck
            && error.labels.len() > 1
        {
            error.bindings.retain(|binding| !binding.contains(['{', '[']));
        }
        outcome
    }

    /// While a check is traced, notes that something written at `place` has been read.
    #[inline]
    pub fn note_read(&mut self, place: impl FnOnce() -> Option<Span>) {
        if let Some(trail) = &mut self.trail {
            trail.extend(place());
        }
    }
}

/// The last few spans of the trail that contain no other span: a cell, but not its row as well.
fn narrowest(trail: &[Span]) -> Vec<Span> {
    const MOST_LOOKED_AT: usize = 100;
    let trail = &trail[trail.len().saturating_sub(MOST_LOOKED_AT)..];
    let mut places = trail.to_vec();
    places.retain(|outer| !trail.iter().any(|inner| inner != outer && outer.contains(*inner)));
    let mut seen = rustc_hash::FxHashSet::default();
    places.retain(|place| seen.insert(*place));
    places.split_off(places.len().saturating_sub(MOST_CELLS_SHOWN))
}
