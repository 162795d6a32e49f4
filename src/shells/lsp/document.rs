//! An open file, and the thread that analyses its latest text.

use crate::base::budget::Stop;
use crate::base::files::{Disk, Overlay};
use crate::base::stack::STACK;
use crate::read::compile::{Inspection, Overrides, Program};
use crate::read::document::is_puzzle;
use crate::shells::editor::{Analysis, reads};
use gen_lsp_types::Uri;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// How far the analysis of a text has come. In a large puzzle, names are known long before values are.
#[derive(Clone, Default)]
pub enum Stage {
    #[default]
    Unread,
    NoPuzzle,
    Names(Arc<Program>),
    Values(Arc<Program>, Arc<Inspection>),
}

impl Stage {
    pub fn is_final(&self) -> bool {
        matches!(self, Stage::NoPuzzle | Stage::Values(..))
    }

    pub fn analysis(&self) -> Option<Analysis<'_>> {
        match self {
            Stage::Unread | Stage::NoPuzzle => None,
            Stage::Names(program) => Some(Analysis { program, inspection: None }),
            Stage::Values(program, inspection) => Some(Analysis { program, inspection: Some(inspection) }),
        }
    }
}

/// The open files, by their URIs as the editor spells them.
pub type Documents = FxHashMap<Uri, Document>;

#[derive(Default)]
pub struct Document {
    pub path: PathBuf,
    pub text: Arc<str>,
    /// Tells the reports of the latest analysis from those of earlier ones.
    pub revision: u64,
    pub stage: Stage,
    /// The latest analysis that found any values. It serves completion while the text is not valid TOML.
    last_full: Option<Stage>,
    is_outdated: Arc<AtomicBool>,
}

impl Document {
    /// Stops any earlier analysis and starts a new one. `buffers` are the open files, which take precedence over the
    /// disk.
    pub fn analyse(&mut self, buffers: Vec<(PathBuf, Vec<u8>)>, report: impl Fn(Stage) + Send + 'static) {
        std::mem::take(&mut self.is_outdated).store(true, Ordering::Relaxed);
        self.stage = Stage::Unread;
        let (path, text, is_outdated) = (self.path.clone(), self.text.clone(), self.is_outdated.clone());
        // A slip in typing may hide the headings of a file that was a puzzle a moment ago.
        let was_puzzle = self.last_full.is_some();
        let work = move || {
            let stop = Stop::when(move || is_outdated.load(Ordering::Relaxed));
            if stop.is_due() || !was_puzzle && !is_puzzle(&text) {
                return report(Stage::NoPuzzle);
            }
            let files = Overlay { files: &buffers, rest: &Disk };
            let program = Arc::new(Program::unsaved(&files, &path, &text, &Overrides::default()));
            report(Stage::Names(program.clone()));
            if let Some(inspection) = program.inspect(&stop) {
                report(Stage::Values(program, Arc::new(inspection)));
            }
        };
        // If no thread can be started, there are no diagnostics until the next change.
        let _ = std::thread::Builder::new().stack_size(STACK).spawn(work);
    }

    pub fn reach(&mut self, stage: Stage) {
        if matches!(&stage, Stage::Values(_, inspection) if !inspection.values.is_empty()) {
            self.last_full = Some(stage.clone());
        }
        self.stage = stage;
    }

    pub fn fullest_analysis(&self) -> Option<Analysis<'_>> {
        self.last_full.as_ref().unwrap_or(&self.stage).analysis()
    }

    pub fn reads(&self, path: &Path) -> bool {
        self.stage.analysis().is_some_and(|analysis| reads(analysis.program, path))
    }

    /// Whether the puzzle may depend on the file. Unlike `reads`, also true before the text has been analysed, and if
    /// an earlier version read the file but a typing error now hides that.
    pub fn may_read(&self, path: &Path) -> bool {
        let did_read = self.fullest_analysis().is_some_and(|analysis| reads(analysis.program, path));
        matches!(self.stage, Stage::Unread) || did_read || self.reads(path)
    }
}

impl Drop for Document {
    fn drop(&mut self) {
        self.is_outdated.store(true, Ordering::Relaxed);
    }
}
