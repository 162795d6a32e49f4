//! The API that every shell goes through. A [`Question`] goes in, and [`Update`]s come out until there is an
//! [`Outcome`]. A shell only parses the question and shows the results. Each public item must stay compatible.

mod afterthought;
mod answers;
mod diagnostics;
mod draft;
pub(crate) mod dropped;
pub(crate) mod flatzinc;
mod import;
mod loader;
mod maker;
mod options;
mod outcome;
pub(crate) mod prompt;
mod puzzle;
mod question;
mod refusals;
mod search;
mod series;
mod sketches;
mod solution;
mod stepping;
mod subject;
mod typed_answers;
mod update;
mod viewer;
mod walkthrough;

pub use crate::read::compile::Symmetry;
pub use crate::read::link::Site;
pub use diagnostics::{Diagnostic, Error, Place, Severity};
pub use import::import;
pub use loader::Loader;
pub use options::{Cancel, Goal, Options};
pub use outcome::{Advice, Outcome, Status, booklet};
pub use puzzle::Puzzle;
pub use question::{Attempt, Difficulty, Question, Walk, Wanted};
pub use search::{Answer, Event, Search};
pub use solution::{Number, Solution, Values};
pub use typed_answers::{Forced, Instance, Why};
pub use update::{Made, Progress, Step, Update};

pub(crate) use crate::query::Mode;
pub(crate) use crate::read::compile::schema;
pub(crate) use draft::{Draft, file_of};
pub(crate) use options::{MOST_THREADS, Saved};
pub(crate) use outcome::TreeFormat;
#[cfg(feature = "cli")]
pub(crate) use series::Series;
pub(crate) use viewer::{Viewer, text_of_solution_line};
