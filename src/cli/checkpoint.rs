//! The checkpoint as a file.

use super::disk::{self, cannot_write};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::model::Model;
use crate::query::Frontier;
use crate::stored::{Identity, checkpoint};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

const BETWEEN_SAVES: Duration = Duration::from_secs(2);

pub struct Checkpoint<'c> {
    path: &'c Path,
    identity: Identity,
    model: &'c Arc<Model>,
    due: Instant,
}

impl<'c> Checkpoint<'c> {
    /// The first save is due at once, so that a path that cannot be written is known early.
    pub fn new(path: &'c Path, identity: Identity, model: &'c Arc<Model>) -> Self {
        Checkpoint { path, identity, model, due: Instant::now() }
    }

    pub fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    pub fn save(&mut self, frontier: &Frontier) -> Result<()> {
        disk::replace(self.path, checkpoint::write(frontier, &self.identity, self.model).as_bytes()).map_err(
            |error| cannot_write(self.path, &error).help("the last checkpoint, if there is one, is as it was"),
        )?;
        self.due = Instant::now() + BETWEEN_SAVES;
        Ok(())
    }

    /// `None` if there is no file yet. Takes the split of a part over into `identity`.
    pub fn read(path: &Path, identity: &mut Identity, model: &Arc<Model>) -> Result<Option<Frontier>> {
        let refuse = |cause: &str| {
            let error =
                Diagnostic::new(Code::BadCheckpoint, format!("cannot go on from `{}`: {cause}", path.display()));
            error.help("it is left as it was; to start afresh, delete it or name another")
        };
        if !path.exists() {
            return Ok(None);
        }
        let bytes = path.is_file().then(|| std::fs::read(path)).ok_or_else(|| refuse("it is not a file"))?;
        let bytes = bytes.map_err(|error| refuse(&error.kind().to_string()))?;
        checkpoint::read(&encoding_rs::UTF_8.decode(&bytes).0, identity, model)
            .map(Some)
            .map_err(|cause| refuse(&cause))
    }
}
