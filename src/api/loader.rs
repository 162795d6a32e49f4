//! The builder that reads a puzzle with overrides, like those of the command's flags.

use super::dropped::Dropped;
use super::prompt::{self, QuickFiles};
use super::{Attempt, Draft, Error, Options, Puzzle, Question};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::files::{Disk, Files, Overlay};
use crate::read::compile::{Overrides, Program};
use std::path::{Path, PathBuf};

/// Reads a puzzle with changes. [`Puzzle::from_file`] and [`Puzzle::from_text`] make one.
///
/// ```
/// use puzzle_solve::Puzzle;
/// use std::collections::BTreeMap;
///
/// let text = r#"
///     files.bills = "bills.csv"
///     variables.pay = { index = "keys(bills)", domain = "bool" }
///     constraints.total = "sum(bills[k].Amount * pay[k] for k in keys(bills)) == 12"
/// "#;
/// let rows = [5, 7, 12].map(|amount| BTreeMap::from([("Amount", amount)]));
/// let puzzle = Puzzle::from_text(text).rows("bills", &rows).assume("pay[1]").load()?;
/// assert_eq!(puzzle.solve()?.unwrap().get("pay"), Some([true, true, false]));
///
/// let puzzle = Puzzle::from_text(text).data("bills", "upload.csv", "Amount\n1\n2").without("total").load()?;
/// assert_eq!(puzzle.count()?, "4");
/// # Ok::<(), puzzle_solve::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Loader {
    origin: Origin,
    pub(super) overrides: Overrides,
    in_memory: Vec<(PathBuf, Vec<u8>)>,
    /// The first change that could not be made.
    error: Option<Diagnostic>,
}

#[derive(Clone, Debug)]
pub(super) enum Origin {
    File(PathBuf),
    Text(String),
    /// The name and the text of a puzzle where there is no disk. It can read only the files in memory.
    Dropped(String, String),
}

impl Loader {
    pub(super) fn new(origin: Origin) -> Loader {
        Loader { origin, overrides: Overrides::default(), in_memory: Vec::new(), error: None }
    }

    /// A loader that never touches the disk. Diagnostics refer to the text as `name`.
    pub(crate) fn dropped(name: &str, text: &str, files: Vec<(PathBuf, Vec<u8>)>) -> Loader {
        Loader { in_memory: files, ..Loader::new(Origin::Dropped(name.into(), text.into())) }
    }

    /// Replaces a param, as `--set` does: the value is TOML, or bare text where the param is text.
    pub fn set(mut self, name: &str, value: &str) -> Loader {
        self.overrides.params.push((name.into(), value.into()));
        self
    }

    /// Replaces an entry of `[files]` with another path, as `--file` does.
    pub fn file(mut self, name: &str, path: impl Into<PathBuf>) -> Loader {
        self.overrides.files.push((name.into(), path.into()));
        self
    }

    /// Replaces an entry of `[files]` with a file in memory. The ending of `file_name` says how to read it.
    pub fn data(mut self, name: &str, file_name: &str, contents: impl Into<Vec<u8>>) -> Loader {
        // The entry's name serves as a folder, because two entries may be given files with the same name.
        let path = PathBuf::from(format!("<{name}>")).join(file_name);
        self.in_memory.push((path.clone(), contents.into()));
        self.file(name, path)
    }

    /// Replaces an entry of `[files]` with anything that serde can write as JSON, such as a list of structs.
    pub fn rows(mut self, name: &str, rows: &(impl serde::Serialize + ?Sized)) -> Loader {
        match serde_json::to_vec_pretty(rows) {
            Ok(json) => self.data(name, "rows.json", json),
            Err(error) => {
                let message = format!("the rows for `{name}` are not plain data: {error}");
                self.error.get_or_insert(Diagnostic::new(Code::BadData, message));
                self
            }
        }
    }

    /// Adds a constraint, as `--assume` does.
    pub fn assume(mut self, expression: &str) -> Loader {
        self.overrides.assume.push(expression.into());
        self
    }

    /// Switches a constraint off, as `--without` does.
    pub fn without(mut self, constraint: &str) -> Loader {
        self.overrides.without.push(constraint.into());
        self
    }

    /// Looks for the solution that differs least from an earlier answer, as `--near` does.
    pub fn near(mut self, answer: Attempt) -> Loader {
        self.overrides.near = Some(self.path_of(answer, "<near>"));
        self
    }

    /// Begins from an answer, as a first guess, as `--start` does.
    pub fn start(mut self, answer: Attempt) -> Loader {
        self.overrides.start = Some(self.path_of(answer, "<start>"));
        self
    }

    /// The path from which to read an answer. JSON text is stored as a file in memory, called `name`.
    pub(super) fn path_of(&mut self, answer: Attempt, name: &str) -> PathBuf {
        match answer {
            Attempt::File(path) => path,
            Attempt::Json(text) => {
                self.in_memory.retain(|(path, _)| path != Path::new(name));
                self.in_memory.push((name.into(), text.into()));
                name.into()
            }
        }
    }

    /// Reads and checks the puzzle.
    pub fn load(&self) -> Result<Puzzle, Error> {
        self.load_within(&Options::default())
    }

    pub(crate) fn load_within(&self, options: &Options) -> Result<Puzzle, Error> {
        self.read(options)?.unroll(options)
    }

    /// Records that `flag` replaces the file's goal, so the objective need not be unrolled. A note tells the user so.
    pub(crate) fn goal_replaced_by(mut self, flag: Option<&'static str>) -> Loader {
        self.overrides.mode_flag = flag;
        self
    }

    /// Adds the overrides that a question needs at load time: `best`, or the expression to evaluate.
    pub(crate) fn for_question(mut self, question: &Question) -> Loader {
        match question {
            Question::Solve { best, .. } | Question::Forced { best } => self.overrides.best |= best,
            Question::Eval(expression) => self.overrides.question = Some(expression.clone()),
            _ => {}
        }
        self
    }

    pub(super) fn suits(&self, question: &Question) -> bool {
        match question {
            Question::Solve { best, .. } | Question::Forced { best } => self.overrides.best || !best,
            Question::Eval(expression) => self.overrides.question.as_ref() == Some(expression),
            _ => true,
        }
    }

    pub(crate) fn read(&self, options: &Options) -> Result<Draft, Error> {
        if let Some(error) = &self.error {
            return Err(error.clone().into());
        }
        // Try reading on this thread first. If a file is large or may block, start again on a thread that can be
        // abandoned at the stop.
        let quick = QuickFiles::default();
        let mut program = self.program(if options.is_prompt { &quick } else { &Disk });
        if quick.has_refused.get() {
            let loader = self.clone();
            program = prompt::unless_stopped(&options.stop(), move || loader.program(&Disk)).ok_or_else(Error::stop)?;
        }
        Ok(Draft::new(self.clone(), program?))
    }

    fn program(&self, disk: &dyn Files) -> Result<Program, Diagnostic> {
        self.with_files(disk, |files| match &self.origin {
            Origin::File(path) => Program::open(files, path, &self.overrides),
            Origin::Text(text) => Ok(Program::parse(files, text, &self.overrides)),
            Origin::Dropped(name, text) => Ok(Program::unsaved(files, Path::new(name), text, &self.overrides)),
        })
    }

    pub(super) fn with_files<T>(&self, disk: &dyn Files, read: impl FnOnce(&dyn Files) -> T) -> T {
        match self.origin {
            Origin::Dropped(..) => read(&Dropped::new(&self.in_memory)),
            _ => read(&Overlay { files: &self.in_memory, rest: disk }),
        }
    }
}
