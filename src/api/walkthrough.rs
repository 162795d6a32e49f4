//! Steps as a shell shows them: in words, and on the picture as it stands after each.

use super::subject::Subject;
use crate::base::diagnostic::Result;
use crate::model::Kind;
use crate::query::{self, Claim, Step};
use crate::show::render::picture::{Emphasis, Picture};
use crate::show::render::steps;

pub struct Walkthrough<'p> {
    subject: Subject<'p>,
    /// The value that each variable has been given so far.
    filled: Vec<Option<i64>>,
    clues: Vec<Option<i64>>,
    /// How many steps have been followed since those that only write the clues in.
    pub deductions: usize,
}

impl<'p> Walkthrough<'p> {
    pub fn new(subject: Subject<'p>, given: &[Option<i64>]) -> Self {
        let clues = query::handed_out(&subject.grounded.model);
        let filled = given.iter().zip(&clues).map(|(given, clue)| given.or(*clue)).collect();
        Walkthrough { subject, filled, clues, deductions: 0 }
    }

    pub fn follow(&mut self, step: &Step) {
        for claim in step.gives.iter().filter(|claim| claim.holds) {
            self.filled[claim.variable] = Some(claim.value);
        }
        self.deductions += usize::from(self.deductions > 0 || !self.is_clue(step));
    }

    /// Whether a step only writes in what one instance says of one variable.
    fn is_clue(&self, step: &Step) -> bool {
        matches!(*step.by, [only] if self.subject.grounded.model.scope_of(only).len() == 1)
    }

    /// The instances cited by a step that merely state a clue, each with that clue as a claim.
    fn clues_in(&self, step: &Step) -> Vec<(usize, Claim)> {
        let clue = |&instance: &usize| match *self.subject.grounded.model.scope_of(instance) {
            [variable] if !self.is_clue(step) => {
                Some((instance, Claim { variable, value: self.clues[variable]?, holds: true }))
            }
            _ => None,
        };
        step.by.iter().filter_map(clue).collect()
    }

    pub fn paragraphs(&self, step: &Step) -> Vec<String> {
        steps::paragraphs(&self.subject.words(), step, &self.clues_in(step))
    }

    /// The picture after `step`, with its cells marked. Call `follow` on the step first.
    pub fn picture(&self, step: &Step) -> Result<Picture> {
        let model = &self.subject.grounded.model;
        let mut picture = self.subject.sketch(&self.filled)?;
        let scopes = step.by.iter().map(|instance| model.scope_of(*instance));
        for variable in scopes.filter(|scope| 2 * scope.len() <= model.variable_count()).flatten() {
            picture.point_out(model, variable, Some(Emphasis::Near), "", false);
        }
        let from: Vec<Claim> =
            step.from.iter().copied().chain(self.clues_in(step).into_iter().map(|(_, claim)| claim)).collect();
        for (claims, emphasis) in [(&step.gives, Emphasis::Conclusion), (&from, Emphasis::Premise)] {
            for claims in steps::by_variable(model, claims) {
                let Claim { variable, value, holds } = claims[0];
                let is_false = model.array_of(variable).kind == Kind::Truth && value == 0;
                let note = match holds {
                    true if is_false => "×".into(),
                    true => String::new(),
                    false => format!(
                        "×{}",
                        self.subject.in_a_corner(variable, &Vec::from_iter(claims.iter().map(|claim| claim.value)))
                    ),
                };
                picture.point_out(model, variable, Some(emphasis), &note, is_false);
            }
        }
        let words = self.subject.words();
        for cell in step.by.iter().flat_map(|instance| words.cells_named_by(model.instances[*instance])) {
            picture.ring(cell);
        }
        Ok(picture)
    }
}
