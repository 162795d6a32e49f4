//! `solve FILE`.

use super::console::{Console, Exit, Handled};
use super::flags::{Method, Search};
use super::output::{self, Format, Output};
use super::request::Request;
use super::{each, load};
use crate::api::subject::{Subject, mode_of};
use crate::query::Settings;
use crate::render::json::fields;
use crate::stored::Identity;
use serde_json::json;
use std::time::Instant;

pub fn run(flags: &Search, console: &mut Console<'_>) -> Handled {
    let start = Instant::now();
    let mode = flags.mode.chosen().map(|(_, mode)| mode);
    let file = flags.file.as_deref().expect("clap requires it");
    let settings = Settings { plain: flags.method == Method::Plain, ..flags.effort.settings() };
    let program = load::program(file, flags.overrides(), &settings.stop)?;
    let inputs = output::inputs(&program);
    let svg = Output::of(flags.svg.as_deref(), Format::Svg, &inputs)?;
    let xlsx = Output::of(flags.xlsx.as_deref(), Format::Workbook, &inputs)?;
    output::check_distinct([&flags.svg, &flags.xlsx, &flags.checkpoint])?;
    let mode = mode.unwrap_or_else(|| mode_of(&program));
    let request = Request { flags, mode, settings, svg: svg.as_ref(), xlsx: xlsx.as_ref() };
    if !flags.blank {
        request.check()?;
    }
    if let Some((name, path)) = &flags.each {
        return each::run(&request, &program, name, path, console);
    }
    // `solve merge` must be able to tell which part was stopped, however early.
    if flags.part.is_some() {
        console
            .extra
            .insert("part".into(), json!(Identity::new(&program, &flags.overrides(), request.mode, flags.part)));
    }
    let grounded = load::ground(&program, &request.settings.stop, console)?;
    let subject = Subject { program: &program, grounded: &grounded, sources: &program.sources };
    let outcome = match &svg {
        Some(svg) if flags.blank => draw_blank(subject, svg, console),
        _ => request.answer(subject, start, console),
    };
    let exit = console.conclude(outcome, &program.sources);
    // The process is about to end, and freeing a large model piece by piece would take a while.
    std::mem::forget((grounded, program));
    Ok(exit)
}

fn draw_blank(subject: Subject<'_>, svg: &Output<'_>, console: &mut Console<'_>) -> Handled {
    svg.save(subject.handout()?, console)?;
    let sentence = if svg.is_file() { format!("Wrote {}", svg.path.display()) } else { String::new() };
    console.last_line(fields! { "status": "valid" }, &sentence);
    Ok(Exit::Yes)
}
