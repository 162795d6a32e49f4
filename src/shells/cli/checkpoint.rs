//! The checkpoint as a file.

use super::disk::{self, cannot_write};
use crate::api::Saved;
use crate::base::diagnostic::Result;
use std::path::Path;
use std::time::{Duration, Instant};

const BETWEEN_SAVES: Duration = Duration::from_secs(2);

pub struct Checkpoint<'c> {
    path: &'c Path,
    due: Instant,
}

impl<'c> Checkpoint<'c> {
    /// The first save is due at once, so that a path that cannot be written is known early.
    pub fn new(path: &'c Path) -> Self {
        Checkpoint { path, due: Instant::now() }
    }

    pub fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    pub fn save(&mut self, text: &str) -> Result<()> {
        disk::replace(self.path, text.as_bytes()).map_err(|error| {
            cannot_write(self.path, &error).help("the last checkpoint, if there is one, is as it was")
        })?;
        self.due = Instant::now() + BETWEEN_SAVES;
        Ok(())
    }

    pub fn read(path: &Path) -> Result<Saved> {
        let saved = Saved { name: path.display().to_string(), text: None };
        if !path.exists() {
            return Ok(saved);
        }
        if !path.is_file() {
            return Err(saved.refusal("it is not a file"));
        }
        let bytes = std::fs::read(path).map_err(|error| saved.refusal(&error.kind().to_string()))?;
        Ok(Saved { text: Some(encoding_rs::UTF_8.decode(&bytes).0.into()), ..saved })
    }
}
