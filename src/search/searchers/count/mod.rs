//! Counting without enumerating, by dynamic programming. A problem of sums alone can also be listed from its tables.

pub mod halves;
pub mod knapsack;
mod order;
mod plan;
pub mod reached;
mod searcher;
pub mod sums;
mod sweep;
mod tally;
pub mod ways;

pub use searcher::Tabled;
