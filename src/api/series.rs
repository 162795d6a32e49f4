//! Many puzzles that differ in one param, such as a list of Sudoku. What does not depend on the param is grounded and
//! laid out only once.

use super::{Draft, Error, Options, Puzzle};
use crate::query::CommonRules;
use crate::read::compile::{Prefix, Variation};
use std::sync::Arc;

pub struct Series {
    draft: Draft,
    param: usize,
    prefix: Option<Prefix>,
    common: Option<Arc<CommonRules>>,
}

impl Draft {
    /// Fails unless the puzzle has a param of this name.
    pub fn series(&self, name: &str, options: &Options) -> Result<Series, Error> {
        let param = self.program().param(name)?;
        let prefix = self.program().prefix(param, &options.stop());
        let common = prefix.as_ref().and_then(|prefix| CommonRules::of(&prefix.model, &options.settings()));
        Ok(Series { draft: self.clone(), param, prefix, common: common.map(Arc::new) })
    }
}

impl Series {
    /// The puzzle with this value for the param. Its diagnostics do not repeat the draft's.
    pub fn unroll(&self, value: &str, options: &Options) -> Result<Puzzle, Error> {
        let program = self.draft.program();
        let mut sources = program.sources.clone();
        let value = program.read_param(self.param, value, &mut sources).map_err(|it| Error::new(&[it], &sources))?;
        let variation =
            Variation { params: &[(self.param, value)], prefix: self.prefix.as_ref(), ..Variation::default() };
        Ok(self.draft.ground(variation, sources, Vec::new(), options)?.sharing(self.common.clone()))
    }
}
