//! Local search: moves among full assignments, changing a few variables at a step. It proves nothing, and ignores
//! cubes, so it must be given the whole problem.
//!
//! `Repair` looks for a solution, and `Anneal` for a cheaper one. What a move is depends on the landscape. `Choices`
//! changes any variables. `Tour` and `Schedule` make only moves that keep a circuit, or the resources, in order.

mod anneal;
mod axes;
mod choices;
mod construction;
mod moves;
mod regroup;
mod repair;
mod rest;
mod schedule;
mod selector;
mod tour;
mod walk;

pub use anneal::{Anneal, Landscape};
pub use choices::Choices;
pub use repair::Repair;
pub use schedule::Schedule;
pub use tour::Tour;
