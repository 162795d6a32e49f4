//! Models, solutions and diagnostics as text, pictures and stored files.

pub mod render;
pub mod stored;
