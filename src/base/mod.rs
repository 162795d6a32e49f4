//! What every other part stands on: places in files, texts, numbers, dates, diagnostics and counted work.

pub mod budget;
pub mod decimal;
pub mod diagnostic;
pub mod files;
pub mod moment;
pub mod source;
pub mod stack;
pub mod text;
