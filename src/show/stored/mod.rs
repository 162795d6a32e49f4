//! What users keep from one run to the next. Every later release must open it: docs/long-runs.md has the formats.

pub mod checkpoint;
mod identity;
mod merger;
mod part;

pub use identity::Identity;
pub use merger::Merger;
pub use part::Part;
