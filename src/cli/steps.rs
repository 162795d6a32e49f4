//! `solve steps` and `solve hint`.

use super::console::{Console, Handled};
use super::explain::NO_SOLUTION;
use super::flags::Solving;
use super::output::{self, Format, Output};
use super::verify;
use crate::answer::Answer;
use crate::api::subject::Subject;
use crate::api::walkthrough::{Conclusion, Walkthrough};
use crate::compile::{Grounded, Program};
use crate::query::{self, Ending, Mode, Settings, Status, Step, Steps};
use crate::render::json::{Fields, fields};
use crate::render::steps;
use std::path::Path;
use std::sync::Arc;

/// Runs `show` on the steps, unless there is no solution to step towards.
fn with_steps(
    flags: &Solving,
    (program, grounded, settings): (Program, Grounded, Settings),
    is_hint: bool,
    console: &mut Console<'_>,
    show: impl FnOnce(Subject<'_>, Steps, Walkthrough<'_>, &mut Console<'_>) -> Handled,
) -> Handled {
    let model = &grounded.model;
    let (answer, solution) = match &flags.answer {
        Some(path) => {
            let answer = verify::read(path, &program, model, console)?;
            match verify::complete(&answer, &program, model, &settings, console)? {
                Ok(solution) => (answer, solution),
                Err(exit) => return Ok(exit),
            }
        }
        None => {
            let mut solutions = Vec::new();
            let report = query::run(model, Mode::First(1), &settings, &mut solutions)?;
            match solutions.pop() {
                Some(solution) => (Answer::empty(model), solution),
                None if report.is_exhaustive => {
                    return console.finish(Status::Unsatisfiable, fields! { "count": "0" }, NO_SOLUTION);
                }
                None => {
                    return console.finish(
                        Status::Stopped,
                        Fields::new(),
                        "Stopped before finding a solution to step towards.",
                    );
                }
            }
        }
    };
    let subject = Subject { program: &program, grounded: &grounded, sources: &program.sources };
    let steps = Steps::new(model, &answer.given, &solution, is_hint, &settings)?;
    let outcome = show(subject, steps, Walkthrough::new(subject, &answer.given), console);
    Ok(console.conclude(outcome, &program.sources))
}

/// A step can cite only instances, so an objective must rule nothing out.
fn load(flags: &Solving, console: &mut Console<'_>) -> Handled<(Program, Grounded, Settings)> {
    let (program, mut grounded, settings) = flags.question.load(console)?;
    Arc::make_mut(&mut grounded.model).objectives.clear();
    Ok((program, grounded, settings))
}

fn write_json(subject: Subject<'_>, step: &Step, console: &mut Console<'_>) {
    console.write(format!("{}\n", serde_json::json!({ "step": steps::fields(&subject.grounded.model, step) })));
}

pub fn all(flags: &Solving, console: &mut Console<'_>) -> Handled {
    with_steps(flags, load(flags, console)?, false, console, |subject, mut steps, mut walkthrough, console| {
        let mut clues = Vec::new();
        let mut count = 0;
        for step in steps.by_ref() {
            count += 1;
            walkthrough.follow(&step);
            if console.manner.is_json {
                write_json(subject, &step, console);
            } else if walkthrough.deductions == 0 {
                clues.push(step);
            } else {
                write_clues(subject, &mut clues, console);
                console.write(walkthrough.text(
                    &format!("{:>3}. ", walkthrough.deductions),
                    &step,
                    console.manner.paint,
                ));
            }
            console.flush();
        }
        write_clues(subject, &mut clues, console);
        let Conclusion { status, difficulty, sentence } = Conclusion::of(&mut steps, walkthrough.deductions);
        let mut fields = fields! { "steps": count };
        fields.extend(difficulty.map(|difficulty| ("difficulty".into(), difficulty.into())));
        console.finish(status, fields, &format!("\n{sentence}"))
    })
}

fn write_clues(subject: Subject<'_>, clues: &mut Vec<Step>, console: &mut Console<'_>) {
    if !clues.is_empty() {
        console.write(steps::clues_text(&subject.grounded.model, &std::mem::take(clues)));
    }
}

pub fn hint(flags: &Solving, svg: Option<&Path>, console: &mut Console<'_>) -> Handled {
    let (program, grounded, settings) = load(flags, console)?;
    let mut inputs = output::inputs(&program);
    inputs.extend(flags.answer.as_deref().map(output::file_of));
    let svg = Output::of(svg, Format::Svg, &inputs)?;
    with_steps(flags, (program, grounded, settings), true, console, |subject, mut steps, mut walkthrough, console| {
        let mut count = 0;
        for step in steps.by_ref() {
            count += 1;
            walkthrough.follow(&step);
            if console.manner.is_json {
                write_json(subject, &step, console);
            } else {
                console.write(walkthrough.text("", &step, console.manner.paint));
            }
            if step.gives.iter().any(|claim| claim.holds && subject.grounded.model.is_visible(claim.variable)) {
                svg.map(|svg| svg.save(walkthrough.svg(&step)?, console)).transpose()?;
                return console.finish(Status::Solved, fields! { "steps": count }, "");
            }
        }
        let (status, sentence) = match steps.ending() {
            Ending::Unique => (Status::Solved, "There is nothing left to fill in."),
            Ending::Multiple => (Status::Multiple, "No value follows: each open variable differs between solutions."),
            Ending::Stopped => (Status::Stopped, "Stopped before a value followed."),
        };
        console.finish(status, fields! { "steps": count }, sentence)
    })
}
