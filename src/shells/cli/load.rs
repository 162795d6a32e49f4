//! What every command starts with: the puzzle as the flags change it, and the limits on its search.

use super::console::Console;
use super::flags::{Asked, Changes, Effort};
use super::stopping::stop_at;
use crate::api::{Attempt, Draft, Error, Loader, Options, Puzzle, Question};
use std::path::Path;
use std::time::Instant;

impl Changes {
    pub fn loader(&self, file: &Path) -> Loader {
        let mut loader = Puzzle::from_file(file);
        for (name, value) in &self.set {
            loader = loader.set(name, value);
        }
        for (name, path) in &self.data {
            loader = loader.file(name, path);
        }
        for name in &self.without {
            loader = loader.without(name);
        }
        for expression in &self.assume {
            loader = loader.assume(expression);
        }
        self.near.iter().fold(loader, |loader, path| loader.near(Attempt::File(path.clone())))
    }
}

impl Effort {
    /// The options for the whole command. The time limit starts now, so it includes loading.
    pub fn options(&self) -> Result<Options, Error> {
        let stop = stop_at(self.time_limit.and_then(|limit| Instant::now().checked_add(limit)));
        let threads = self.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        let mut options = Options::default().threads(threads).until(stop);
        options = self.time_limit.into_iter().fold(options, Options::time_limit);
        options = self.seed.into_iter().fold(options, Options::seed);
        options.is_prompt = true;
        let [members, tuning] = ["SOLVE_MEMBERS", "SOLVE_TUNING"].map(|name| std::env::var(name).unwrap_or_default());
        Ok(options.tuned(&members, &tuning)?)
    }
}

impl Asked {
    pub fn load(&self, question: &Question, console: &mut Console<'_>) -> Result<(Puzzle, Options), Error> {
        let options = self.effort.options()?;
        let draft = self.changes.loader(&self.file).for_question(question).read(&options)?;
        Ok((unroll(&draft, &options, console)?, options))
    }
}

/// Unrolls a draft, and reports the warnings and notes from both reading and unrolling.
pub fn unroll(draft: &Draft, options: &Options, console: &mut Console<'_>) -> Result<Puzzle, Error> {
    let puzzle = draft.unroll(options)?;
    console.report(puzzle.diagnostics());
    Ok(puzzle)
}
