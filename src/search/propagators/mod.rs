//! One algorithm a file.

mod checker;
mod circuit;
mod clique_bound;
mod connected;
mod edge_finding;
mod element;
mod fill;
mod forward_check;
mod hall;
mod linear;
mod long_sum;
mod lookup;
mod matching;
mod maximum;
mod one_loop;
mod overload;
mod power;
mod product;
mod radius;
mod reach;
mod region_totals;
mod relaxation;
mod subset_sum;
mod throttled;
mod timetable;

pub use checker::Checker;
pub use circuit::Circuit;
pub use clique_bound::CliqueBound;
pub use connected::{Connected, Link};
pub use edge_finding::EdgeFinding;
pub use element::Element;
pub use fill::{Block, Fill};
pub use forward_check::ForwardCheck;
pub use hall::HallIntervals;
pub use linear::Linear;
pub use long_sum::LongSum;
pub use lookup::Lookup;
pub use matching::Matching;
pub use maximum::Maximum;
pub use one_loop::OneLoop;
pub use overload::Overload;
pub use power::Power;
pub use product::Product;
pub use radius::Radius;
pub use reach::Reach;
pub use region_totals::RegionTotals;
pub use relaxation::{Relaxation, Row, Tour};
pub use subset_sum::{SubsetSum, Summand};
pub use throttled::Throttled;
pub use timetable::{Job, Timetable};

/// Clamps a bound that was computed in 128 bits to 64. No variable has a value that far out, so the fact made from it
/// is true or false just as before.
fn narrow(bound: i128) -> i64 {
    bound.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}
