//! The ways in. Each parses what it is given, asks `api` or `editor`, and shows the answer.

#[doc(hidden)]
pub mod bridge;
#[cfg(feature = "cli")]
pub mod cli;
pub mod editor;
#[cfg(feature = "cli")]
pub mod lsp;
