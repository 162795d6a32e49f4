//! A solution, and values in the shape of one.

use super::{Error, Puzzle, Viewer};
use crate::base::budget::Stop;
use crate::base::decimal::{self, Rational};
use crate::show::render::standing::Standing;
use crate::show::render::terminal::Paint;
use crate::show::render::{self, explain, json};
use serde::de::DeserializeOwned;
use std::fmt;
use std::sync::OnceLock;

/// A value for each visible variable. It displays as the JSON that `--json` prints.
///
/// ```
/// let puzzle = puzzle_solve::Puzzle::parse("variables.mood = ['calm']", &[])?;
/// assert_eq!(puzzle.solve()?.unwrap().to_string(), r#"{"mood":"calm"}"#);
/// # Ok::<(), puzzle_solve::Error>(())
/// ```
#[derive(Clone)]
pub struct Solution {
    pub(crate) puzzle: Puzzle,
    pub(crate) assignment: Vec<i64>,
    /// The cost of each rank, in the search's internal form. `objectives` has the values as the user wrote them.
    pub(crate) costs: Vec<i128>,
    objectives: Vec<Number>,
    variables: OnceLock<Values>,
}

impl Solution {
    pub(crate) fn new(puzzle: &Puzzle, assignment: &[i64], costs: &[i128]) -> Solution {
        let mut solution = Solution {
            puzzle: puzzle.clone(),
            assignment: Vec::new(),
            costs: Vec::new(),
            objectives: Vec::new(),
            variables: OnceLock::new(),
        };
        solution.replace(assignment, costs);
        solution
    }

    /// Overwrites this with another solution of the same puzzle. A listing may have millions, so the memory is reused.
    pub(super) fn replace(&mut self, assignment: &[i64], costs: &[i128]) {
        assignment.clone_into(&mut self.assignment);
        if self.costs != costs {
            self.costs = costs.to_vec();
            self.objectives = self.puzzle.model().as_written(costs).into_iter().map(Number).collect();
        }
        self.variables.take();
    }

    pub(crate) fn variables(&self) -> &Values {
        self.variables.get_or_init(|| Values(json::entries(&render::variables(self.puzzle.model(), &self.assignment))))
    }

    /// Its objectives, the wishes that it misses and the changes that it makes.
    pub(crate) fn standing(&self) -> Standing<'_> {
        Standing::of(self.puzzle.annotated(), &self.assignment, &self.costs)
    }

    /// The first few variables in which it differs from an earlier one.
    pub(crate) fn differences(&self, earlier: &Solution) -> String {
        explain::differences(self.puzzle.model(), &earlier.assignment, &self.assignment)
    }

    /// A variable or an array, as [`Values::get`] reads it.
    ///
    /// ```
    /// # use std::collections::HashMap;
    /// let puzzle = puzzle_solve::Puzzle::parse("variables.age = { index = ['Ann'], domain = [30] }", &[])?;
    /// let age: HashMap<String, u32> = puzzle.solve()?.unwrap().get("age").unwrap();
    /// assert_eq!(age["Ann"], 30);
    /// # Ok::<(), puzzle_solve::Error>(())
    /// ```
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        self.variables().get(name)
    }

    /// The value of the objective, or of its first rank, if the search was for the best.
    pub fn objective(&self) -> Option<Number> {
        self.objectives.first().copied()
    }

    /// The value of each rank, if the search was for the best.
    pub fn objectives(&self) -> &[Number] {
        &self.objectives
    }

    /// Evaluates the puzzle's `[display]`. Without one, these are the visible variables.
    ///
    /// ```
    /// let puzzle = puzzle_solve::Puzzle::parse("variables.x = [4]\ndisplay.square = 'x * x'", &[])?;
    /// assert_eq!(puzzle.solve()?.unwrap().display()?.get("square"), Some(16));
    /// # Ok::<(), puzzle_solve::Error>(())
    /// ```
    pub fn display(&self) -> Result<Values, Error> {
        Ok(Values(json::entries(&self.viewer().entries(&self.assignment)?)))
    }

    /// The wishes that it `missed` and the `changes` that it makes, where there are any, as in the command's JSON.
    pub fn details(&self) -> Values {
        Values(self.standing().fields().into())
    }

    /// As the command prints it.
    pub fn text(&self) -> Result<String, Error> {
        self.viewer().text(self, None, Paint::default())
    }

    /// As `--csv` writes it.
    pub fn csv(&self) -> Result<String, Error> {
        self.viewer().csv(self)
    }

    /// As `--svg` draws it.
    pub fn svg(&self) -> Result<String, Error> {
        self.viewer().svg(self)
    }

    /// As `--xlsx` writes it, but that its first sheet cannot say whether the solution is the best.
    pub fn xlsx(&self) -> Result<Vec<u8>, Error> {
        self.viewer().workbook(self, None)
    }

    /// As `--xlsx` writes it. `verdict` is the [`sentence`](super::Outcome::sentence) that ended the search.
    pub fn xlsx_with_verdict(&self, verdict: &str) -> Result<Vec<u8>, Error> {
        self.viewer().workbook(self, Some(verdict))
    }

    fn viewer(&self) -> Viewer<'_> {
        Viewer::new(&self.puzzle, Stop::default())
    }
}

/// Solutions are compared by their visible variables alone.
impl PartialEq for Solution {
    fn eq(&self, other: &Self) -> bool {
        self.variables() == other.variables()
    }
}

impl Eq for Solution {}

impl fmt::Debug for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Solution").field(&self.variables().0).finish()
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.variables().fmt(f)
    }
}

/// Values by name. It displays as a JSON object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Values(pub(crate) serde_json::Value);

impl Values {
    /// A value as any type that serde can read from its JSON. `None` if there is no such name, or the value does not
    /// fit the type.
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        T::deserialize(self.0.get(name)?).ok()
    }
}

impl fmt::Display for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// An exact number. It displays as a decimal in full, or else as a fraction such as `1/3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Number(pub(super) Rational);

impl Number {
    /// The nearest double.
    pub fn to_f64(self) -> f64 {
        decimal::approximate(&self.0)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&decimal::exact(&self.0))
    }
}
