//! Counting without enumerating, by dynamic programming. A problem of sums alone can also be listed from its tables.

mod halves;
mod knapsack;
mod order;
mod plan;
mod reached;
mod searcher;
mod sums;
mod sweep;
mod tally;
mod ways;

pub use searcher::Tabled;

use knapsack::Knapsack;
use sums::Sums;
use sweep::Sweep;
