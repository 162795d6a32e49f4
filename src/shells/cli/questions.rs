//! The commands that put one question to one puzzle, and show its answer as it comes.

use super::console::{Console, Exit, Handled};
use super::flags::{self, Asked, Changes, Solving};
use super::load;
use super::output::{Format, Output};
use super::printer::Printer;
use crate::api::{
    Attempt, Error, Mode, Options, Outcome, Puzzle, Question, Status, Step, TreeFormat, Update, Walk, file_of,
};
use crate::base::diagnostic::{Code, Diagnostic};
use serde_json::json;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

/// For `verify`, `why`, `spare`, `relax` and `estimate`, which write no file.
pub fn ask(asked: &Asked, question: &Question, console: &mut Console<'_>) -> Handled {
    let (puzzle, options) = asked.load(question, console)?;
    let mode = match question {
        Question::Relax(_) => Mode::Best,
        Question::Spare(_) => Mode::Unique,
        _ => Mode::First(1),
    };
    let mut printer = Printer::new(&puzzle, mode, &options, console);
    let outcome = printer.ask(question)?;
    let has_served_its_reader = printer.finish(&outcome)? && mode == Mode::Best;
    let exit = console.finish(outcome);
    Ok(if has_served_its_reader { Exit::Yes } else { exit })
}

/// For `check`, `eval` and `link`. They have nothing to save, so a signal simply ends them.
pub fn inspect(file: &Path, changes: &Changes, question: &Question, console: &mut Console<'_>) -> Handled {
    let options = Options::default();
    let puzzle = load::unroll(&changes.loader(file).for_question(question).read(&options)?, &options, console)?;
    Ok(console.finish(puzzle.ask(question, &options, |_| ControlFlow::Continue(()))?))
}

pub fn check(files: &[PathBuf], changes: &Changes, console: &mut Console<'_>) -> Exit {
    let check = |file: &PathBuf| {
        console.extra.insert("file".into(), file.display().to_string().into());
        let handled = inspect(file, changes, &Question::Check, console);
        console.conclude(handled)
    };
    files.iter().map(check).max().unwrap_or(Exit::Yes)
}

/// Asks a question whose only updates are progress, and shows the progress bar meanwhile.
fn await_outcome(
    puzzle: &Puzzle,
    question: &Question,
    options: &Options,
    console: &mut Console<'_>,
) -> Result<Outcome, Error> {
    Printer::new(puzzle, Mode::Count, options, console).ask(question)
}

pub fn forced(asked: &Asked, best: bool, svg: Option<&Path>, console: &mut Console<'_>) -> Handled {
    let question = Question::Forced { best };
    let (puzzle, options) = asked.load(&question, console)?;
    let output = Output::of(svg, Format::Svg, &puzzle.draft().inputs())?;
    let outcome = await_outcome(&puzzle, &question, &options, console)?;
    if let Some(output) = output
        && let Some(picture) = outcome.svg()?
    {
        output.save(picture, console)?;
    }
    Ok(console.finish(outcome))
}

pub fn tree(flags: &flags::Tree, console: &mut Console<'_>) -> Handled {
    let ending =
        flags.output.as_ref().map(|path| path.extension().unwrap_or_default().to_string_lossy().to_lowercase());
    let (formats, usual_nodes) = match ending.as_deref() {
        None => (None, 200),
        Some("dot") => (Some((Format::Dot, TreeFormat::Dot)), 1000),
        Some("svg") => (Some((Format::Svg, TreeFormat::Svg)), 1000),
        Some("html") => (Some((Format::Html, TreeFormat::Html)), Walk::default().max_nodes),
        Some(_) => {
            return Err(Diagnostic::new(Code::BadFlag, "`-o` needs a name that ends in .dot, .svg or .html").into());
        }
    };
    let max_nodes = flags.max_nodes.unwrap_or(usual_nodes);
    let question = Question::Tree(Walk { depth: flags.depth, max_nodes, max_walked: None, first: flags.first });
    let (puzzle, options) = flags.asked.load(&question, console)?;
    let Some((path, (format, tree_format))) = flags.output.as_deref().zip(formats) else {
        let outcome = await_outcome(&puzzle, &question, &options, console)?;
        return Ok(console.finish(outcome));
    };
    let output = Output::new(path, format, &puzzle.draft().inputs())?;
    let outcome = await_outcome(&puzzle, &question, &options, console)?;
    output.save(outcome.tree(tree_format).unwrap_or_default(), console)?;
    Ok(console.sum_up(outcome))
}

fn json_line(step: &Step<'_>) -> String {
    format!("{}\n", json!({ "step": step.fields().0 }))
}

pub fn steps(flags: &Solving, console: &mut Console<'_>) -> Handled {
    let question = Question::Steps(flags.answer.clone().map(Attempt::File));
    let (puzzle, options) = flags.asked.load(&question, console)?;
    let mut outcome = puzzle.ask(&question, &options, |update| {
        match update {
            Update::Step(step) if console.manner.is_json => console.write(json_line(step)),
            Update::Step(step) if let Some(number) = step.number() => {
                console.write(step.clues() + &step.painted(&format!("{number:>3}. "), console.manner.paint));
            }
            Update::Diagnostic(warning) => console.report(std::slice::from_ref(warning)),
            _ => {}
        }
        console.flush();
        ControlFlow::Continue(())
    })?;
    if outcome.fields.contains_key("steps") {
        outcome.sentence.insert(0, '\n');
    }
    Ok(console.finish(outcome))
}

pub fn hint(flags: &Solving, svg: Option<&Path>, console: &mut Console<'_>) -> Handled {
    let question = Question::Hint(flags.answer.clone().map(Attempt::File));
    let (puzzle, options) = flags.asked.load(&question, console)?;
    let mut inputs = puzzle.draft().inputs();
    inputs.extend(flags.answer.as_deref().map(file_of));
    let output = Output::of(svg, Format::Svg, &inputs)?;
    let mut last_picture = None;
    let outcome = puzzle.ask(&question, &options, |update| {
        match update {
            Update::Step(step) => {
                let manner = console.manner;
                console.write(if manner.is_json { json_line(step) } else { step.painted("", manner.paint) });
                last_picture = output.as_ref().map(|_| step.svg());
            }
            Update::Diagnostic(warning) => console.report(std::slice::from_ref(warning)),
            _ => {}
        }
        ControlFlow::Continue(())
    })?;
    if let Some((output, picture)) = output.zip(last_picture).filter(|_| outcome.status == Status::Solved) {
        output.save(picture?, console)?;
    }
    Ok(console.finish(outcome))
}
