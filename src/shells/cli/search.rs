//! `solve FILE`.

use super::checkpoint::Checkpoint;
use super::console::{Console, Exit, Handled};
use super::flags::{Method, Search};
use super::output::{self, Format, Output};
use super::request::Request;
use super::{each, load};
use crate::api::{Attempt, Goal, Puzzle, Question};
use crate::show::render::json::fields;
use serde_json::json;
use std::time::Instant;

pub fn run(flags: &Search, console: &mut Console<'_>) -> Handled {
    let start = Instant::now();
    let (flag, goal) = flags.mode.chosen().unzip();
    let goal = goal.unwrap_or(Goal::AsWritten);
    let question = &Question::Solve { goal, best: flags.best };
    let has_afterthoughts = !console.manner.is_json && flags.each.is_none();
    let mut options = flags.effort.options()?.plain(flags.method == Method::Plain).afterthoughts(has_afterthoughts);
    options.part = flags.part;
    options.times_members = flags.stats;

    let loader = flags.changes.loader(flags.file.as_deref().expect("clap requires it"));
    let loader = flags.start.iter().fold(loader, |loader, path| loader.start(Attempt::File(path.clone())));
    let draft = loader.goal_replaced_by(flag).for_question(question).read(&options)?;
    let svg = Output::of(flags.svg.as_deref(), Format::Svg, &draft.inputs())?;
    let xlsx = Output::of(flags.xlsx.as_deref(), Format::Workbook, &draft.inputs())?;
    output::check_distinct([&flags.svg, &flags.xlsx, &flags.checkpoint])?;
    let mut request =
        Request { flags, question, mode: draft.mode(goal), options, svg: svg.as_ref(), xlsx: xlsx.as_ref() };
    if !flags.blank {
        request.check()?;
    }
    if let Some((name, path)) = &flags.each {
        return each::run(&request, &draft, name, path, console);
    }
    // Record the part before unrolling, so that `solve merge` can tell which part was stopped, however early.
    if flags.part.is_some() {
        console.extra.insert("part".into(), json!(draft.identity(request.mode, flags.part)));
    }
    let puzzle = load::unroll(&draft, &request.options, console)?;
    request.options.saved = flags.checkpoint.as_deref().map(Checkpoint::read).transpose()?;
    let handled = match &svg {
        Some(svg) if flags.blank => draw_blank(&puzzle, svg, console),
        _ => request.answer(&puzzle, start, console),
    };
    // The process is about to end, and freeing a large model piece by piece would take a while.
    std::mem::forget(puzzle);
    handled
}

fn draw_blank(puzzle: &Puzzle, svg: &Output<'_>, console: &mut Console<'_>) -> Handled {
    svg.save(puzzle.blank()?, console)?;
    console.last_line(fields! { "status": "valid" }, &svg.wrote());
    Ok(Exit::Yes)
}
