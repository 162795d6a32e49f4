//! Two outcomes as types of their own: why there is no solution, and what is forced.

use super::outcome::Findings;
use super::{Error, Options, Puzzle, Question, Solution, Status, Update, Values};
use crate::show::render::{json, words};
use std::fmt;
use std::ops::ControlFlow;

/// The answer to [`Puzzle::why`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Why {
    /// A minimal conflict, in file order: these instances cannot all hold, but can once any one is dropped.
    Conflict(Vec<Instance>),
    /// There is a solution, so nothing conflicts.
    Solved(Solution),
    /// A limit came first.
    Stopped,
}

/// The answer to [`Puzzle::forced`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Forced {
    /// Shaped like a solution, with a list in each place: the values that some solution has there, in domain order.
    Values(Values),
    /// There is no solution.
    Unsatisfiable,
    /// A limit came first.
    Stopped,
}

/// A constraint for one binding of its loop names. It displays as the command names it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Instance {
    /// The name under `[constraints]`.
    pub constraint: String,
    /// Which of its expressions, from 1, if it has an array of them.
    pub item: Option<usize>,
    /// The loop names whose values are constant.
    pub with: Values,
    name: String,
}

impl fmt::Display for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl Puzzle {
    /// Why there is no solution.
    ///
    /// ```
    /// use puzzle_solve::{Options, Puzzle, Why};
    ///
    /// let puzzle = Puzzle::parse("variables.x = '1..2'\nconstraints.avoid = 'x != k for k in 0..3'", &[])?;
    /// let Why::Conflict(instances) = puzzle.why(&Options::default())? else { panic!() };
    /// assert_eq!(Vec::from_iter(instances.iter().map(|instance| instance.with.get("k"))), [Some(1), Some(2)]);
    /// # Ok::<(), puzzle_solve::Error>(())
    /// ```
    pub fn why(&self, options: &Options) -> Result<Why, Error> {
        let mut solved = None;
        let outcome = self.ask(&Question::Why, options, |update| {
            if let Update::Solution(solution) = update {
                solved = Some(solution.clone());
            }
            ControlFlow::Continue(())
        })?;
        let model = self.annotated();
        let instance = |instance| Instance {
            constraint: model.constraint_of(instance).name.to_string(),
            item: model.constraint_of(instance).item,
            with: Values(json::loop_values(model, instance)),
            name: words::instance_name(model, instance),
        };
        Ok(match outcome.findings {
            Some((_, Findings::Conflict(conflict))) if conflict.is_minimal => {
                Why::Conflict(conflict.instances.into_iter().map(|place| instance(model.instances[place])).collect())
            }
            _ => solved.map_or(Why::Stopped, Why::Solved),
        })
    }

    /// The values that each variable takes in some solution.
    ///
    /// ```
    /// use puzzle_solve::{Forced, Options, Puzzle};
    ///
    /// let puzzle = Puzzle::parse("variables.'x, y' = '1..3'\nconstraints.order = 'x < y'", &[])?;
    /// let Forced::Values(values) = puzzle.forced(&Options::default())? else { panic!() };
    /// assert_eq!(values.get("y"), Some([2, 3]));
    /// # Ok::<(), puzzle_solve::Error>(())
    /// ```
    pub fn forced(&self, options: &Options) -> Result<Forced, Error> {
        let mut outcome = self.ask(&Question::Forced { best: false }, options, |_| ControlFlow::Continue(()))?;
        Ok(match outcome.fields.remove("values") {
            Some(values) => Forced::Values(Values(values)),
            None if outcome.status == Status::Unsatisfiable => Forced::Unsatisfiable,
            None => Forced::Stopped,
        })
    }
}
