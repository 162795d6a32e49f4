//! The commands between a setter and the readers: `import`, `link`, `play` and `booklet`.

use super::console::{Console, Exit, Handled};
use super::flags::{self, Asked, Changes, Effort};
use super::output::{Format, Output};
use super::{load, questions};
use crate::api::{self, Question, Site, Status};
use crate::show::render::json::fields;
use crate::show::render::seal;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

pub fn import(link: &str, path: Option<&Path>, console: &mut Console<'_>) -> Handled {
    let output = Output::of(path, Format::Puzzle, &[])?;
    let text = api::import(link)?;
    match &output {
        Some(output) => output.save(seal::puzzle(&text), console)?,
        None if console.manner.is_json => {}
        None => console.write(&text),
    }
    let sentence = output.as_ref().map(Output::wrote).unwrap_or_default();
    console.last_line(fields! { "status": "valid", "puzzle": text }, &sentence);
    Ok(Exit::Yes)
}

pub fn link(file: &Path, site: flags::Site, changes: &Changes, console: &mut Console<'_>) -> Handled {
    let site = match site {
        flags::Site::Puzzlink => Site::PuzzLink,
        flags::Site::Sudokupad => Site::SudokuPad,
    };
    questions::inspect(file, changes, &Question::Link(site), console)
}

pub fn play(asked: &Asked, path: &Path, console: &mut Console<'_>) -> Handled {
    let (puzzle, options) = asked.load(&Question::Play, console)?;
    let output = Output::new(path, Format::Html, &puzzle.draft().inputs())?;
    let mut outcome = puzzle.ask(&Question::Play, &options, |_| ControlFlow::Continue(()))?;
    if let Some(page) = outcome.html() {
        output.save(page, console)?;
        outcome.sentence = format!("{}\n{}", outcome.sentence, output.wrote()).trim().into();
    }
    Ok(console.finish(outcome))
}

pub fn booklet(
    files: &[PathBuf],
    path: &Path,
    changes: &Changes,
    effort: &Effort,
    console: &mut Console<'_>,
) -> Handled {
    let options = effort.options()?;
    let drafts: Vec<_> = files.iter().map(|file| changes.loader(file).read(&options)).collect::<Result<_, _>>()?;
    let output = Output::new(path, Format::Html, &Vec::from_iter(drafts.iter().flat_map(|draft| draft.inputs())))?;
    let mut outcomes = Vec::new();
    for (file, draft) in files.iter().zip(&drafts) {
        let puzzle = load::unroll(draft, &options, console)?;
        let mut outcome = puzzle.ask(&Question::Booklet, &options, |_| ControlFlow::Continue(()))?;
        if outcome.status != Status::Unique {
            outcome.sentence = format!("{}: {}", file.display(), outcome.sentence);
            console.extra.insert("file".into(), file.display().to_string().into());
            return Ok(console.finish(outcome));
        }
        outcomes.push(outcome);
    }
    output.save(api::booklet(&outcomes), console)?;
    console.last_line(fields! { "status": "unique" }, &output.wrote());
    Ok(Exit::Yes)
}
