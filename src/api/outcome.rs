//! How a question ends: a status, a sentence, fields for a program, and findings for a person.

use super::{Error, Puzzle, Values};
use crate::query::{self, Conflict, Spare, Tree};
use crate::read::answer::Answer;
use crate::read::value::{Evaluation, Value};
use crate::show::render::booklet::Leaf;
use crate::show::render::json::{Fields, fields};
use crate::show::render::standing::Standing;
use crate::show::render::tables::{Table, tables};
use crate::show::render::terminal::{Paint, printable_lines};
use crate::show::render::tree::TreeView;
use crate::show::render::verdict::{Verdict, status_name};
use crate::show::render::{self, diagnostics, explain, steps, text};
use serde::de::DeserializeOwned;
use std::fmt;

/// What is proved, as `status` in the command's JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// As many solutions as were asked for were found. More may exist.
    Solved,
    /// All were listed or counted.
    Complete,
    /// There is exactly one.
    Unique,
    /// There is more than one.
    Multiple,
    /// The last solution is the best.
    Optimal,
    /// There is no solution.
    Unsatisfiable,
    /// The search has not reached its end.
    Stopped,
    /// The puzzle has no error, or someone's answer breaks no rule.
    Valid,
    /// Someone's answer is not a solution, and cannot be completed to one.
    Invalid,
    /// An expression has been evaluated.
    Evaluated,
    /// The size of a tree has been estimated.
    Estimated,
}

impl From<query::Status> for Status {
    fn from(status: query::Status) -> Status {
        match status {
            query::Status::Solved => Status::Solved,
            query::Status::Complete => Status::Complete,
            query::Status::Unique => Status::Unique,
            query::Status::Multiple => Status::Multiple,
            query::Status::Optimal => Status::Optimal,
            query::Status::Unsatisfiable => Status::Unsatisfiable,
            query::Status::Stopped => Status::Stopped,
        }
    }
}

/// What a person might ask next. Each shell words it for itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Advice {
    /// There is no solution, and [`Question::Why`](super::Question::Why) shows the reason.
    AskWhy,
    /// There may be more solutions, which [`Goal::Unique`](super::Goal::Unique) or a count would tell.
    AskHowMany,
}

/// How a question ends. It displays as the command prints it.
#[non_exhaustive]
pub struct Outcome {
    /// What is proved.
    pub status: Status,
    /// The status as a sentence, for a person.
    pub sentence: String,
    /// What to ask next, if anything.
    pub advice: Option<Advice>,
    /// The command's last line of JSON.
    pub(crate) fields: Fields,
    /// For a search: its method, the size of its model and the work done.
    pub(crate) statistics: Option<Fields>,
    pub(super) findings: Option<(Puzzle, Findings)>,
}

/// What is shown above the sentence.
pub(super) enum Findings {
    Conflict(Conflict),
    /// The values that each variable takes in some solution, indexed by variable.
    Forced(Vec<Vec<i64>>),
    Spare(Spare),
    Valid {
        answer: Answer,
        completion: Vec<i64>,
    },
    Invalid {
        answer: Answer,
        broken: Vec<usize>,
        message: &'static str,
    },
    /// The steps that only wrote the clues in, when no deduction followed them.
    Clues(Vec<query::Step>),
    /// The result of `eval`, when it is a nested collection and so is shown as tables.
    Value(Value),
    /// The page to play on.
    Page(String),
    Leaf(Leaf),
    Tree {
        tree: Tree,
        title: String,
    },
}

#[derive(Clone, Copy)]
pub enum TreeFormat {
    Dot,
    Svg,
    Html,
}

impl Outcome {
    pub(super) fn new(status: impl Into<Status>, sentence: impl Into<String>) -> Outcome {
        let status = status.into();
        let name = match status {
            Status::Solved => status_name(query::Status::Solved),
            Status::Complete => status_name(query::Status::Complete),
            Status::Unique => status_name(query::Status::Unique),
            Status::Multiple => status_name(query::Status::Multiple),
            Status::Optimal => status_name(query::Status::Optimal),
            Status::Unsatisfiable => status_name(query::Status::Unsatisfiable),
            Status::Stopped => status_name(query::Status::Stopped),
            Status::Valid => "valid",
            Status::Invalid => "invalid",
            Status::Evaluated => "evaluated",
            Status::Estimated => "estimated",
        };
        let (sentence, fields) = (sentence.into(), fields! { "status": name });
        Outcome { status, sentence, advice: None, fields, statistics: None, findings: None }
    }

    pub(crate) fn of_verdict(verdict: &Verdict) -> Outcome {
        Outcome::new(verdict.status, verdict.sentence(None)).with(verdict.fields())
    }

    pub(super) fn no_solution() -> Outcome {
        let outcome = Outcome::new(Status::Unsatisfiable, "There is no solution.").with(fields! { "count": "0" });
        Outcome { advice: Some(Advice::AskWhy), ..outcome }
    }

    pub(crate) fn stopped_early() -> Outcome {
        Outcome::new(Status::Stopped, "Stopped before there was an answer.").with(fields! { "count": "0" })
    }

    pub(super) fn with(mut self, fields: Fields) -> Outcome {
        self.fields.extend(fields);
        self
    }

    pub(super) fn saying(self, sentence: impl Into<String>) -> Outcome {
        Outcome { sentence: sentence.into(), ..self }
    }

    pub(super) fn finding(self, puzzle: &Puzzle, findings: Findings) -> Outcome {
        Outcome { findings: Some((puzzle.clone(), findings)), ..self }
    }

    /// A field of the last line that the command writes with `--json`, as [`Values::get`] reads it.
    pub fn get<T: DeserializeOwned>(&self, field: &str) -> Option<T> {
        T::deserialize(self.fields.get(field)?).ok()
    }

    /// The statistics of a search: `method`, `variables`, `instances`, `nodes`, `conflicts`, `restarts`, `work` and
    /// `members`.
    pub fn statistics(&self) -> Option<Values> {
        self.statistics.clone().map(|fields| Values(fields.into()))
    }

    /// A picture of what is forced, or of the tree.
    pub fn svg(&self) -> Result<Option<String>, Error> {
        let Some((puzzle, Findings::Forced(values))) = &self.findings else { return Ok(self.tree(TreeFormat::Svg)) };
        puzzle.subject().forced_picture(values).map(Some).map_err(|error| puzzle.subject().error(error))
    }

    /// The tree, the page to play on or the booklet, as a page that needs nothing else.
    pub fn html(&self) -> Option<String> {
        match &self.findings {
            Some((_, Findings::Page(page))) => Some(page.clone()),
            Some((_, Findings::Leaf(_))) => Some(booklet([self])),
            _ => self.tree(TreeFormat::Html),
        }
    }

    pub(crate) fn leaf(&self) -> Option<&Leaf> {
        if let Some((_, Findings::Leaf(leaf))) = &self.findings { Some(leaf) } else { None }
    }

    /// The tree, for Graphviz.
    pub fn dot(&self) -> Option<String> {
        self.tree(TreeFormat::Dot)
    }

    pub(crate) fn tree(&self, format: TreeFormat) -> Option<String> {
        let (puzzle, Findings::Tree { tree, title }) = self.findings.as_ref()? else { return None };
        let view = TreeView { tree, model: puzzle.annotated(), title };
        Some(match format {
            TreeFormat::Dot => view.dot(),
            TreeFormat::Svg => view.svg(),
            TreeFormat::Html => puzzle.subject().tree_page(&view),
        })
    }

    pub(crate) fn shows_conflict(&self) -> bool {
        matches!(self.findings, Some((_, Findings::Conflict(_))))
    }

    /// The findings, where they are tables.
    pub(crate) fn tables(&self) -> Vec<Table> {
        match &self.findings {
            Some((puzzle, Findings::Forced(values))) => explain::possible_tables(puzzle.model(), values),
            Some((_, Findings::Value(value))) => tables(&[("".into(), value.clone())]),
            _ => Vec::new(),
        }
    }

    /// The findings, safe for a terminal.
    pub(crate) fn text(&self, paint: Paint) -> String {
        let Some((puzzle, findings)) = &self.findings else { return String::new() };
        let (model, sources) = (puzzle.annotated(), puzzle.subject().sources);
        let words = puzzle.subject().words();
        let drawn = |note| diagnostics::text(&note, sources, paint) + "\n";
        match findings {
            Findings::Conflict(conflict) => drawn(explain::conflict(&words, &conflict.instances, conflict.is_minimal)),
            Findings::Forced(_) => text::tables(&self.tables(), &[], paint) + "\n",
            Findings::Value(_) => text::tables(&self.tables(), &[], paint).trim_start_matches('\n').into(),
            Findings::Spare(spare) if spare.alone.is_empty() => String::new(),
            Findings::Spare(spare) => {
                let list = |places: &[usize]| {
                    let names =
                        places.iter().map(|at| explain::instance_in_full(&words, model.instances[*at], sources));
                    String::from_iter(names.map(|name| format!("  {name}\n")))
                };
                let (alone, together) = (list(&spare.alone), list(&spare.together));
                printable_lines(&format!(
                    "Each of these can go alone:\n{alone}\n\
                     These can all go together, and then no other can:\n{together}\n"
                ))
            }
            Findings::Valid { answer, completion } => standing_of(puzzle, answer, completion).text(&words, paint),
            Findings::Invalid { answer, broken, message } => {
                let outside = answer.outside.iter().map(|(variable, value)| {
                    let domain = explain::domain(model, model.array_of(*variable));
                    format!("{} = {value} is outside its domain, {domain}\n", model.variable_name(*variable))
                });
                let outside = outside.chain(answer.flaws.iter().map(|flaw| format!("{}\n", flaw.sentence)));
                let note =
                    (!broken.is_empty()).then(|| explain::broken(&words, (*message).into(), broken, &answer.given));
                printable_lines(&String::from_iter(outside)) + &note.map(drawn).unwrap_or_default()
            }
            Findings::Page(_) | Findings::Leaf(_) => String::new(),
            Findings::Clues(clues) => steps::clues_text(model, clues),
            Findings::Tree { tree, title } => {
                TreeView { tree, model, title }.lines(paint).chain(["\n".into()]).collect()
            }
        }
    }
}

/// One booklet, as a page to print, from the outcomes of [`Question::Booklet`](super::Question::Booklet) for any puzzles.
/// Any other outcome is left out.
pub fn booklet<'o>(outcomes: impl IntoIterator<Item = &'o Outcome>) -> String {
    render::booklet::page(&Vec::from_iter(outcomes.into_iter().filter_map(Outcome::leaf).cloned()))
}

/// The objectives, the missed wishes and the changes of a valid answer. For a partial answer, only the wishes and
/// changes that hold however its open variables are filled.
pub(super) fn standing_of<'p>(puzzle: &'p Puzzle, answer: &Answer, completion: &[i64]) -> Standing<'p> {
    let model = puzzle.annotated();
    if answer.open(model) == 0 {
        let evaluation = Evaluation::of(model, completion);
        let costs = Vec::from_iter(model.objectives.iter().map(|it| evaluation.value(it.cost)));
        return Standing::of(model, completion, &costs);
    }
    let mut standing = Standing::of(model, completion, &[]);
    standing.keep_what_is_settled_by(&answer.given);
    standing
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.text(Paint::default()), self.sentence)
    }
}

impl fmt::Debug for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Outcome").field(&self.fields).finish()
    }
}
