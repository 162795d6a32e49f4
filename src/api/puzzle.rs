//! A puzzle that has been read and checked.

use super::loader::Origin;
use super::subject::Subject;
use super::{Answer, Diagnostic, Draft, Error, Goal, Loader, Options, Question, Search, Solution};
use crate::base::source::Sources;
use crate::model::Model;
use crate::query::{self, CommonRules, Mode};
use crate::read::compile::Grounded;
use crate::read::value::Annotated;
use crate::show::render::words::Words;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

/// A puzzle that has been read and checked. Clones are cheap.
///
/// ```
/// let puzzle = puzzle_solve::Puzzle::load("puzzles/queens8.toml", &[])?;
/// assert!(puzzle.solve()?.is_some());
/// # Ok::<(), puzzle_solve::Error>(())
/// ```
#[derive(Clone)]
pub struct Puzzle(Arc<Loaded>);

#[derive(Clone)]
struct Loaded {
    draft: Draft,
    /// The draft's sources, plus the text of any param that was set for this puzzle alone.
    sources: Sources,
    grounded: Grounded,
    diagnostics: Vec<Diagnostic>,
    /// The rules that it has in common with the other puzzles of a series.
    common: Option<Arc<CommonRules>>,
}

impl Puzzle {
    /// Reads a puzzle file. Each of `params` replaces a param, as `--set` does.
    ///
    /// ```
    /// let puzzle = puzzle_solve::Puzzle::load("puzzles/queens8.toml", &[("n", "3")])?;
    /// assert!(puzzle.solve()?.is_none());
    /// # Ok::<(), puzzle_solve::Error>(())
    /// ```
    pub fn load(path: impl AsRef<Path>, params: &[(&str, &str)]) -> Result<Puzzle, Error> {
        with_params(Puzzle::from_file(path), params).load()
    }

    /// Like [`load`](Self::load), from text. Data files are relative to the working directory.
    ///
    /// ```
    /// let puzzle = puzzle_solve::Puzzle::parse("params.n = 2\nvariables.x = '1..n'", &[("n", "7")])?;
    /// assert_eq!(puzzle.count()?, "7");
    /// # Ok::<(), puzzle_solve::Error>(())
    /// ```
    pub fn parse(text: &str, params: &[(&str, &str)]) -> Result<Puzzle, Error> {
        with_params(Puzzle::from_text(text), params).load()
    }

    /// Begins to read a puzzle file with other data, or other constraints.
    pub fn from_file(path: impl AsRef<Path>) -> Loader {
        Loader::new(Origin::File(path.as_ref().into()))
    }

    /// Like [`from_file`](Self::from_file), from text.
    pub fn from_text(text: &str) -> Loader {
        Loader::new(Origin::Text(text.into()))
    }

    pub(super) fn new(draft: Draft, diagnostics: Vec<Diagnostic>, sources: Sources, grounded: Grounded) -> Puzzle {
        Puzzle(Arc::new(Loaded { draft, sources, grounded, diagnostics, common: None }))
    }

    pub(super) fn sharing(mut self, common: Option<Arc<CommonRules>>) -> Puzzle {
        Arc::make_mut(&mut self.0).common = common;
        self
    }

    pub(super) fn common_rules(&self) -> Option<&CommonRules> {
        self.0.common.as_deref()
    }

    /// Its `title`.
    pub fn title(&self) -> Option<&str> {
        self.draft().title()
    }

    /// The puzzle as it is handed out, with its title and its rules, in SVG. No search is made.
    pub fn blank(&self) -> Result<String, Error> {
        self.subject().handout().map_err(|error| self.subject().error(error))
    }

    /// Like `blank`, without the title and the rules.
    pub(crate) fn preview(&self) -> Result<String, Error> {
        let subject = self.subject();
        Ok(subject.blank().map_err(|error| subject.error(error))?.svg(subject.title()))
    }

    pub(crate) fn words(&self) -> Words<'_> {
        self.subject().words()
    }

    pub(crate) fn has_picture(&self) -> bool {
        self.subject().program.has_picture()
    }

    /// The numbers of variables and of constraint instances.
    pub(crate) fn size(&self) -> (usize, usize) {
        (self.model().variable_count(), self.model().instances.len())
    }

    /// The warnings and notes from reading it.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.diagnostics
    }

    /// Searches until the goal is met or a limit is reached.
    ///
    /// ```
    /// use puzzle_solve::{Goal, Options, Puzzle, Status};
    ///
    /// let answer = Puzzle::load("puzzles/job_shop.toml", &[])?.run(Goal::AsWritten, &Options::default())?;
    /// assert_eq!(answer.status, Status::Optimal);
    /// assert_eq!(answer.solutions[0].objective().map(|span| span.to_f64()), Some(25.0));
    /// # Ok::<(), puzzle_solve::Error>(())
    /// ```
    pub fn run(&self, goal: Goal, options: &Options) -> Result<Answer, Error> {
        self.search(goal, options).finish()
    }

    /// Like [`run`](Self::run), a step at a time.
    pub fn search(&self, goal: Goal, options: &Options) -> Search {
        let mode = self.mode(goal);
        let search = query::Search::new(&self.model_for(mode), mode, &options.settings());
        Search { puzzle: self.clone(), mode, search }
    }

    /// One solution, if there is any: the best, where the puzzle has an objective. For a time limit, use
    /// [`run`](Self::run).
    ///
    /// ```
    /// let puzzle = puzzle_solve::Puzzle::parse("variables.x = '1..9'\ngoal.maximize = 'x % 7'", &[])?;
    /// assert_eq!(puzzle.solve()?.and_then(|best| best.get("x")), Some(6));
    /// # Ok::<(), puzzle_solve::Error>(())
    /// ```
    pub fn solve(&self) -> Result<Option<Solution>, Error> {
        Ok(self.run(Goal::One, &Options::default())?.solutions.pop())
    }

    /// Every solution. The search goes on only as they are asked for.
    ///
    /// ```
    /// let puzzle = puzzle_solve::Puzzle::load("puzzles/queens8.toml", &[("n", "4")])?;
    /// let mut boards = Vec::new();
    /// for solution in puzzle.solutions() {
    ///     boards.extend(solution?.get::<Vec<u8>>("queen"));
    /// }
    /// boards.sort();
    /// assert_eq!(boards, [[2, 4, 1, 3], [3, 1, 4, 2]]);
    /// # Ok::<(), puzzle_solve::Error>(())
    /// ```
    pub fn solutions(&self) -> impl Iterator<Item = Result<Solution, Error>> {
        let mut search = Some(self.search(Goal::All, &Options::default()));
        std::iter::from_fn(move || {
            let next = search.as_mut()?.next_solution();
            search.take_if(|_| next.is_err());
            next.transpose()
        })
    }

    /// The number of solutions in decimal digits, since it may outgrow every integer type.
    ///
    /// ```
    /// let puzzle = puzzle_solve::Puzzle::load("puzzles/queens8.toml", &[])?;
    /// assert_eq!(puzzle.count()?.parse(), Ok(92));
    /// # Ok::<(), puzzle_solve::Error>(())
    /// ```
    pub fn count(&self) -> Result<String, Error> {
        Ok(self.run(Goal::Count, &Options::default())?.count)
    }

    pub(super) fn model(&self) -> &Arc<Model> {
        &self.annotated().bare
    }

    pub(super) fn annotated(&self) -> &Annotated {
        &self.0.grounded.model
    }

    /// The model to search in this mode. Unless optimising, objectives that can be undefined are dropped, so that they
    /// do not rule out the assignments for which they have no value.
    pub(super) fn model_for(&self, mode: Mode) -> Arc<Model> {
        let mut model = self.model().clone();
        if mode != Mode::Best && model.costs_defined().next().is_some() {
            Arc::make_mut(&mut model).objectives.clear();
        }
        model
    }

    /// A copy with another model, which must have the same variables.
    pub(super) fn with_model(&self, model: Model) -> Puzzle {
        let mut loaded = Loaded::clone(&self.0);
        loaded.grounded.model.bare = Arc::new(model);
        Puzzle(Arc::new(loaded))
    }

    /// This puzzle, or a fresh load of it if the question needs other overrides.
    pub(super) fn prepared_for(&self, question: &Question, options: &Options) -> Result<Puzzle, Error> {
        let loader = self.draft().loader();
        if loader.suits(question) {
            Ok(self.clone())
        } else {
            loader.clone().for_question(question).load_within(options)
        }
    }

    pub(crate) fn mode(&self, goal: Goal) -> Mode {
        self.draft().mode(goal)
    }

    pub(crate) fn draft(&self) -> &Draft {
        &self.0.draft
    }

    pub(super) fn subject(&self) -> Subject<'_> {
        Subject { program: self.draft().program(), grounded: &self.0.grounded, sources: &self.0.sources }
    }
}

fn with_params(loader: Loader, params: &[(&str, &str)]) -> Loader {
    params.iter().fold(loader, |loader, (name, value)| loader.set(name, value))
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Puzzle").field("title", &self.title()).finish_non_exhaustive()
    }
}
