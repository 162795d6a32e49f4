//! Tests that run the binary as a user would.

mod answers;
mod checks;
mod data_files;
mod door;
mod flatzinc;
mod gallery;
mod hard_knocks;
mod imports;
#[cfg(unix)]
mod language_server;
mod limits;
mod links;
mod lists;
#[cfg(unix)]
mod long_runs;
mod misreads;
#[cfg(unix)]
mod outputs;
mod pictures;
mod portfolio;
mod series;
mod setting;
#[cfg(unix)]
mod stopping;
mod sums;
#[cfg(unix)]
mod transcripts;
mod trees;
mod undefined;
mod uses;
mod wishes;
mod words;
mod work;
mod workbooks;

use serde_json::Value as Json;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;

const SOLVE: &str = env!("CARGO_BIN_EXE_solve");

fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn files_in(folder: &str, ending: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(project(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = entries.filter(|path| path.to_string_lossy().ends_with(ending)).collect();
    files.sort();
    files
}

/// A scratch folder with a copy of `puzzles`.
struct Folder(TempDir);

struct Run {
    exit: Option<i32>,
    out: String,
    err: String,
}

impl Folder {
    fn new() -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        fs::create_dir(folder.path("puzzles")).unwrap();
        for file in files_in("puzzles", "") {
            fs::copy(&file, folder.path("puzzles").join(file.file_name().unwrap())).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Folder {
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The words are split at spaces.
    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(SOLVE);
        command.args(words.split_whitespace()).current_dir(self.0.path()).stdin(Stdio::null());
        command
    }

    fn solve(&self, words: &str) -> Run {
        let output = self.command(words).output().unwrap();
        Run {
            exit: output.status.code(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }

    fn json(&self, words: &str) -> Vec<Json> {
        self.solve(&format!("{words} --json")).out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn last(&self, words: &str) -> Json {
        self.json(words).pop().unwrap()
    }

    #[track_caller]
    fn assert_refuses(&self, words: &str, cause: &str) {
        let run = self.solve(words);
        assert!(
            run.exit == Some(2) && run.err.contains(cause),
            "`{words}` exits {:?} with: {:.2000}",
            run.exit,
            run.err
        );
    }
}
