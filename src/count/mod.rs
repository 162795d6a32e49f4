//! Totals without listing.

mod order;
mod plan;
mod sums;
mod sweep;
mod tally;

pub use sums::Sums;
pub use sweep::Sweep;

/// A table has outgrown the memory that it may have.
#[derive(Debug)]
pub struct TooWide;
