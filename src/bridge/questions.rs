//! A question, and the events that answer it. The last is always an `end`, with a status and a sentence.

use super::views::{Ticket, slide};
use crate::api::afterthought;
use crate::api::maker::{Maker, NOTHING_TO_MAKE, Unmade, Wanted};
use crate::api::subject::{Subject, mode_of};
use crate::api::walkthrough::{Conclusion, Walkthrough};
use crate::api::{Error, Options, Puzzle};
use crate::budget::Budget;
use crate::compile::Symmetry;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::Model;
use crate::query::{self, Event, Forced, Mode, Report, STEP, Search, Settings, Status, Steps, TreeOptions};
use crate::render::json::{self, Fields, fields};
use crate::render::standing::Standing;
use crate::render::terminal::Paint;
use crate::render::tree::TreeView;
use crate::render::verdict::{FLAGS_THAT_TELL, Verdict, status_name};
use crate::render::{self, diagnostics, explain, steps};
use serde::Deserialize;
use serde_json::Value as Json;
use std::path::Path;
use std::sync::Arc;

/// A tree larger than its page shows is only counted, and not for long.
const TREE: TreeOptions =
    TreeOptions { depth: usize::MAX, most_kept: 20_000, most_walked: 2_000_000, ends_at_first: false };

#[derive(Deserialize)]
struct Question {
    ask: Ask,
    /// A person waits for the answer, so it comes with pictures and afterthoughts.
    #[serde(default)]
    for_a_page: bool,
    #[serde(default)]
    symmetry: Symmetry,
    #[serde(default)]
    keeps_all: bool,
    difficulty: Option<[f64; 2]>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Ask {
    AsWritten,
    /// The best, where there is an objective.
    One,
    All,
    Count,
    Unique,
    Why,
    Forced,
    Steps,
    Make,
    Tree,
}

struct Asking<'a> {
    puzzle: &'a Puzzle,
    subject: Subject<'a>,
    question: Question,
    settings: Settings,
    tell: &'a mut dyn FnMut(String),
}

/// The fields of the `end`, or the errors.
type Outcome = Result<Fields, Vec<Diagnostic>>;

impl From<Diagnostic> for Vec<Diagnostic> {
    fn from(error: Diagnostic) -> Self {
        vec![error]
    }
}

pub fn ask(puzzle: &Puzzle, question: &str, options: &Options, tell: &mut dyn FnMut(String)) -> Result<(), Error> {
    let question: Question = serde_json::from_str(question)
        .map_err(|error| Error::placeless(Diagnostic::new(Code::BadFlag, error.to_string())))?;
    let (ask, subject) = (question.ask, puzzle.subject());
    let mut asking = Asking { puzzle, subject, question, settings: options.settings(), tell };
    let outcome = match ask {
        Ask::AsWritten => asking.search(mode_of(subject.program)),
        Ask::One if subject.grounded.model.cost().is_some() => asking.search(mode_of(subject.program)),
        Ask::One => asking.search(Mode::First(1)),
        Ask::All => asking.search(Mode::All),
        Ask::Count => asking.search(Mode::Count),
        Ask::Unique => asking.search(Mode::Unique),
        Ask::Why => asking.why(),
        Ask::Forced => asking.forced(),
        Ask::Steps => asking.steps(),
        Ask::Make => asking.make(options.time_limit.is_some()),
        Ask::Tree => Ok(asking.tree()),
    };
    asking.event("end", outcome.map_err(|errors| Error::new(&errors, subject.sources))?);
    Ok(())
}

fn ending(status: Status, sentence: &str) -> Fields {
    fields! { "status": status_name(status), "sentence": sentence }
}

fn verdict(model: &Model, mode: Mode, report: &Report, census: Option<&Report>) -> Fields {
    let verdict = Verdict::of(model, mode, report);
    let mut fields = verdict.fields();
    fields.extend(fields! { "sentence": verdict.sentence(census).replace(FLAGS_THAT_TELL, "") });
    fields.extend(fields! { "nodes": report.statistics.nodes, "done": report.done });
    fields
}

impl Asking<'_> {
    fn event(&mut self, kind: &str, mut fields: Fields) {
        fields.insert("event".into(), kind.into());
        (self.tell)(Json::Object(fields).to_string());
    }

    fn solution(&mut self, ticket: &Ticket) {
        let model = &self.subject.grounded.model;
        let mut fields = Standing::of(model, &ticket.assignment, &ticket.costs).fields();
        fields.insert("values".into(), json::entries(&render::variables(model, &ticket.assignment)));
        fields.insert("ticket".into(), serde_json::to_string(ticket).expect("it holds only integers").into());
        self.event("solution", fields);
    }

    /// Each `progress` says what would be known if the search were stopped there.
    fn search(&mut self, mode: Mode) -> Outcome {
        let model = self.puzzle.model_for(mode);
        let mut search = Search::new(&model, mode, &self.settings);
        let mut rivals = Vec::new();
        loop {
            match search.step(STEP)? {
                Event::Solution { assignment, costs } => {
                    let ticket = Ticket { assignment: assignment.to_vec(), costs: costs.to_vec() };
                    self.solution(&ticket);
                    rivals.extend((mode == Mode::Unique).then_some(ticket.assignment));
                }
                Event::Progress => self.event("progress", verdict(&model, mode, &search.report(), None)),
                Event::Done => break,
            }
        }
        let report = search.report();
        let status = Some(mode.status(&report.count, report.is_exhaustive)).filter(|_| self.question.for_a_page);
        let census = (status == Some(Status::Solved)).then(|| afterthought::census(&model, &self.settings)).flatten();
        let mut fields = verdict(&model, mode, &report, census.as_ref());
        if let [first, second] = &*rivals {
            let differences = explain::differences(&model, first, second);
            fields
                .insert("sentence".into(), format!("The solution is not unique. Two differ at {differences}.").into());
        }
        if status == Some(Status::Unsatisfiable) {
            fields.extend(afterthought::conflict(&model, &self.settings).map(|conflict| self.drawn(&conflict)));
        }
        Ok(fields)
    }

    fn drawn(&self, diagnostic: &Diagnostic) -> (String, Json) {
        ("text".into(), diagnostics::text(diagnostic, self.subject.sources, Paint::default()).into())
    }

    /// A solution, or else the `end` that says why there is none.
    fn any_solution(&self, model: &Arc<Model>) -> Result<Result<Vec<i64>, Fields>, Diagnostic> {
        let mut solutions = Vec::new();
        let report = query::run(model, Mode::First(1), &self.settings, &mut solutions)?;
        Ok(solutions.pop().ok_or_else(|| verdict(model, Mode::First(1), &report, None)))
    }

    fn why(&mut self) -> Outcome {
        let model = &self.subject.grounded.model;
        let mut fields = match self.any_solution(model)? {
            Ok(assignment) => {
                self.solution(&Ticket { assignment, costs: Vec::new() });
                return Ok(ending(Status::Solved, explain::NOTHING_CONFLICTS));
            }
            Err(fields) if fields["status"] == status_name(Status::Stopped) => return Ok(fields),
            Err(fields) => fields,
        };
        let conflict = query::conflict(model, &Vec::new(), &self.settings, Budget::UNLIMITED);
        if !conflict.is_minimal {
            return Ok(ending(Status::Stopped, "There is no solution, but the search for the reason was stopped."));
        }
        fields.insert("conflict".into(), json::instances(model, &conflict.instances));
        fields.extend([self.drawn(&explain::conflict(model, &conflict.instances, true))]);
        Ok(fields)
    }

    fn forced(&mut self) -> Outcome {
        let model = &self.subject.grounded.model;
        let values = match query::forced(model, &self.settings)? {
            Forced::Values(values) => values,
            Forced::Unsatisfiable => return Ok(ending(Status::Unsatisfiable, "There is no solution.")),
            Forced::Stopped => return Ok(ending(Status::Stopped, explain::FORCED_IS_STOPPED)),
        };
        let mut fields = ending(Status::Complete, &explain::how_much_is_forced(model, &values, false));
        fields.insert("values".into(), json::possible(model, &values));
        if self.question.for_a_page {
            let svg = self.subject.program.has_picture().then(|| self.subject.forced_picture(&values)).transpose()?;
            fields.extend(slide(svg, &explain::possible_tables(model, &values), ""));
        }
        Ok(fields)
    }

    fn steps(&mut self) -> Outcome {
        let model = self.puzzle.model_for(Mode::First(1));
        let solution = match self.any_solution(&model)? {
            Ok(solution) => solution,
            Err(fields) => return Ok(fields),
        };
        let given = vec![None; model.variable_count()];
        let mut steps = Steps::new(&model, &given, &solution, false, &self.settings)?;
        let mut walkthrough = Walkthrough::new(self.subject, &given);
        for step in steps.by_ref() {
            walkthrough.follow(&step);
            let is_clue = walkthrough.deductions == 0;
            let svg = (self.question.for_a_page && !is_clue).then(|| walkthrough.svg(&step)).transpose()?;
            let mut fields = steps::fields(&model, &step);
            fields.extend(slide(svg, &[], &walkthrough.text("", &step, Paint::default())));
            fields.insert("is_clue".into(), is_clue.into());
            self.event("step", fields);
        }
        let Conclusion { status, difficulty, sentence } = Conclusion::of(&mut steps, walkthrough.deductions);
        let mut fields = ending(status, &sentence);
        fields.insert("difficulty".into(), difficulty.into());
        Ok(fields)
    }

    fn make(&mut self, is_patient: bool) -> Outcome {
        let Question { symmetry, keeps_all, difficulty, .. } = self.question;
        let difficulty = difficulty.map(|[easiest, hardest]| easiest..=hardest);
        let wanted = Wanted { symmetry, keeps_all, difficulty, is_patient };
        let program = self.subject.program;
        let mut why_not = String::new();
        let made = Maker::new(program, wanted, &self.settings).and_then(|mut maker| {
            let made = maker.make().inspect_err(|_| why_not = maker.why_not())?;
            let rating = made.difficulty.map(|difficulty| format!(" The difficulty is {difficulty}."));
            let sentence = format!("Made a puzzle with one solution.{}", rating.unwrap_or_default());
            let mut fields = ending(Status::Solved, &sentence);
            fields.extend(made.fields(program));
            fields.extend(slide(Some(maker.subject(&made).handout()?), &[], ""));
            let text = program.rewritten(&made.params, self.puzzle.overrides(), &Path::to_owned);
            fields.insert("puzzle".into(), text.into());
            Ok(fields)
        });
        match made {
            Ok(fields) => Ok(fields),
            Err(Unmade::Unsatisfiable) => Ok(ending(Status::Unsatisfiable, NOTHING_TO_MAKE)),
            Err(Unmade::Stopped) => Ok(ending(Status::Stopped, &format!("No puzzle was made.{why_not}"))),
            Err(Unmade::Faulty(errors)) => Err(errors),
        }
    }

    fn tree(&mut self) -> Fields {
        let model = &self.subject.grounded.model;
        let tree = query::tree(model, &TREE, &self.settings.stop, |_| ());
        let view = TreeView { tree: &tree, model, title: self.subject.title() };
        let mut fields = ending(Mode::Count.status(&tree.solutions.into(), tree.is_exhaustive), &view.summary(None));
        fields.insert("page".into(), self.subject.tree_page(&view).into());
        fields
    }
}
