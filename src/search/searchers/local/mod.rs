//! Local search: moves among full assignments, changing a few variables at a step. It proves nothing, and ignores
//! cubes, so it must be given the whole problem.

mod anneal;
mod moves;
mod repair;
mod walk;

pub use anneal::Anneal;
pub use repair::Repair;
