//! What the puzzle unrolls to, and the value of an expression. Neither takes a search.

use super::Asking;
use crate::api::outcome::Findings;
use crate::api::{Outcome, Status};
use crate::show::render::inventory;
use crate::show::render::json::{self, fields};
use crate::show::render::tables::inline;

/// A constant with more values is shown in its short form, such as `1..n`, rather than listed.
const MOST_VALUES: usize = 1_000_000;

impl Asking<'_> {
    pub(super) fn check(&self) -> Outcome {
        let subject = self.puzzle.subject();
        let file = subject.sources.iter().next().map_or("", |source| &source.name);
        let sentence = format!("{}{file} has no errors.", inventory::text(self.model()));
        Outcome::new(Status::Valid, sentence).with(inventory::fields(self.model()))
    }

    pub(super) fn eval(&self) -> Outcome {
        let value = self.puzzle.subject().grounded.answer.as_ref().expect("the puzzle was read with the expression");
        if !value.is_constant() || value.size() > MOST_VALUES {
            let shape = if value.is_constant() { value.to_string() } else { inventory::shape(self.model(), value) };
            return Outcome::new(Status::Evaluated, &shape).with(fields! { "shape": shape });
        }
        let outcome = Outcome::new(Status::Evaluated, "").with(fields! { "value": json::value(value) });
        if value.as_collection().is_none_or(|items| items.depth() == 1) {
            outcome.saying(inline(value))
        } else {
            outcome.finding(self.puzzle, Findings::Value(value.clone()))
        }
    }
}
