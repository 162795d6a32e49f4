//! `solve why`, `solve forced` and `solve spare`.

use super::best::optimum;
use super::console::{Console, Failure, Handled};
use super::flags::Question;
use super::output::{self, Format, Output};
use super::printer::Printer;
use super::stepping::Listener;
use super::stopping::ask;
use crate::api::subject::Subject;
use crate::budget::{Budget, Stop};
use crate::compile::{Grounded, Overrides, Program};
use crate::diagnostic::{Result, counted, grouped};
use crate::query::{self, Forced, Mode, Settings, Status};
use crate::render::json::{self, Fields, fields};
use crate::render::verdict::Verdict;
use crate::render::{explain, text};
use std::path::Path;

pub const NO_SOLUTION: &str = "There is no solution. `solve why` shows the reason.";

fn search(grounded: &Grounded, mode: Mode, settings: &Settings) -> Handled<(Verdict, Vec<Vec<i64>>)> {
    let run = move |model: &_, settings: &_| {
        let mut solutions = Vec::new();
        query::run(model, mode, settings, &mut solutions).map(|report| (report, solutions))
    };
    let (report, solutions) = ask(&grounded.model, settings, run).ok_or(Failure::Stopped)??;
    Ok((Verdict::of(&grounded.model, mode, &report), solutions))
}

/// Prints the solutions that show why a question does not arise.
fn print(
    program: &Program,
    grounded: &Grounded,
    verdict: &Verdict,
    solutions: &[Vec<i64>],
    sentence: &str,
    console: &mut Console<'_>,
) -> Handled {
    let mut printer =
        Printer::new(Subject { program, grounded, sources: &program.sources }, verdict.mode, &Stop::default(), console);
    let printed: Result<()> = solutions.iter().try_for_each(|solution| printer.solution(solution, &[]));
    drop(printer);
    let outcome =
        printed.map_err(Failure::Error).and_then(|()| console.finish(verdict.status, verdict.fields(), sentence));
    Ok(console.conclude(outcome, &program.sources))
}

pub fn why(question: &Question, console: &mut Console<'_>) -> Handled {
    let (program, grounded, settings) = question.load(console)?;
    let model = &grounded.model;
    let (verdict, solutions) = search(&grounded, Mode::First(1), &settings)?;
    match verdict.status {
        Status::Solved => {
            return print(&program, &grounded, &verdict, &solutions, explain::NOTHING_CONFLICTS, console);
        }
        Status::Stopped => return console.finish(verdict.status, verdict.fields(), &verdict.sentence(None)),
        _ => {}
    }
    let conflict =
        ask(model, &settings, |model, settings| query::conflict(model, &Vec::new(), settings, Budget::UNLIMITED))
            .ok_or(Failure::Stopped)?;
    console.show(&explain::conflict(model, &conflict.instances, conflict.is_minimal), &program.sources);
    let fields = fields! { "count": "0", "conflict": json::instances(model, &conflict.instances), "minimal": conflict.is_minimal };
    console.finish(
        if conflict.is_minimal { Status::Unsatisfiable } else { Status::Stopped },
        fields,
        &verdict.sentence(None),
    )
}

pub fn forced(question: &Question, best: bool, svg: Option<&Path>, console: &mut Console<'_>) -> Handled {
    let (program, grounded, settings) =
        question.load_with(Overrides { best, ..question.changes.overrides() }, console)?;
    let svg = Output::of(svg, Format::Svg, &output::inputs(&program))?;
    let model = &if best { optimum(&grounded.model, &settings, console)?.model } else { grounded.model.clone() };
    let values = match ask(model, &settings, query::forced).unwrap_or(Ok(Forced::Stopped))? {
        Forced::Values(values) => values,
        Forced::Unsatisfiable => return console.finish(Status::Unsatisfiable, fields! { "count": "0" }, NO_SOLUTION),
        Forced::Stopped => {
            return console.finish(Status::Stopped, Fields::new(), explain::FORCED_IS_STOPPED);
        }
    };
    if let Some(svg) = svg {
        let picture =
            Subject { program: &program, grounded: &grounded, sources: &program.sources }.forced_picture(&values);
        svg.save(console.reported(picture, &program.sources)?, console)?;
    }
    if console.manner.is_json {
        return console.finish(Status::Complete, fields! { "values": json::possible(model, &values) }, "");
    }
    console.write(text::tables(&explain::possible_tables(model, &values), &[], console.manner.paint) + "\n");
    console.finish(Status::Complete, Fields::new(), &explain::how_much_is_forced(model, &values, best))
}

pub fn spare(question: &Question, name: &str, console: &mut Console<'_>) -> Handled {
    let (program, grounded, settings) = question.load(console)?;
    let model = &grounded.model;
    let name = program.hard_constraint_named(name)?;
    let (verdict, solutions) = search(&grounded, Mode::Unique, &settings)?;
    match verdict.status {
        Status::Unique => {}
        Status::Unsatisfiable => return console.finish(verdict.status, verdict.fields(), NO_SOLUTION),
        _ => return print(&program, &grounded, &verdict, &solutions, &verdict.sentence(None), console),
    }
    let (clues, solution) = (name.clone(), solutions[0].clone());
    let Some(spare) =
        ask(model, &settings, move |model, settings| query::spare(model, &clues, &solution, settings)).flatten()
    else {
        return console.finish(
            Status::Stopped,
            verdict.fields().into_iter().skip(1).collect(),
            "The solution is unique, but the search for spare instances was stopped.",
        );
    };
    let lists = [
        ("Each of these can go alone:", &spare.alone),
        ("These can all go together, and then no other can:", &spare.together),
    ];
    let shows_lists = !spare.alone.is_empty() && !console.manner.is_json;
    for (heading, instances) in lists.into_iter().filter(|_| shows_lists) {
        let lines: String = instances
            .iter()
            .map(|instance| {
                format!("  {}\n", explain::instance_in_full(model, model.instances[*instance], &program.sources))
            })
            .collect();
        console.say(&format!("{heading}\n{lines}"));
    }
    let alone = grouped(spare.alone.len());
    let together = grouped(spare.together.len());
    let sentence = format!(
        "The solution is unique. Of {} of `{name}`, {alone} can go alone and {together} together.",
        counted(spare.candidates, "instance")
    );
    console.finish(Status::Unique, fields! { "count": "1", "spare": json::instances(model, &spare.alone), "together": json::instances(model, &spare.together) }, &sentence)
}
