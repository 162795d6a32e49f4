//! `solve merge`.

use super::console::{Console, Handled};
use super::lines::Lines;
use crate::compile::value_of_json;
use crate::diagnostic::{Code, Diagnostic};
use crate::query::Mode;
use crate::render::tables::tables;
use crate::render::text;
use crate::stored::Merger;
use serde_json::Value as Json;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::path::PathBuf;

/// A longer list of solutions waits on the disk.
const MOST_BYTES_IN_MEMORY: usize = 16 << 20;

fn spool_failed(error: io::Error) -> Diagnostic {
    Diagnostic::new(Code::CannotWrite, format!("cannot keep the solutions in a temporary file: {}", error.kind()))
}

pub fn run(paths: &[PathBuf], console: &mut Console<'_>) -> Handled {
    // Solution lines wait here, since none may be printed before every part is known to be sound.
    let mut spool = BufWriter::new(tempfile::spooled_tempfile(MOST_BYTES_IN_MEMORY));
    let mut merger = Merger::default();
    for path in paths {
        merger.read(path, Lines::open(path)?, |line| writeln!(spool, "{line}").map_err(spool_failed))?;
    }
    let (verdict, best) = merger.finish()?;
    let mut spool = spool.into_inner().map_err(|error| spool_failed(error.into_error()))?;
    spool.rewind().map_err(spool_failed)?;
    let shown = if verdict.mode == Mode::Best { Some(0) } else { verdict.mode.wanted() };
    let listed = BufReader::new(spool).lines().take(shown.map_or(usize::MAX, |most| most as usize));
    for line in best.map(Ok).into_iter().chain(listed) {
        print(&line.map_err(spool_failed)?, console);
    }
    console.finish(verdict.status, verdict.fields(), &verdict.sentence(None))
}

fn print(line: &str, console: &mut Console<'_>) {
    if console.manner.is_json {
        return console.write(format!("{line}\n"));
    }
    let line: Json = serde_json::from_str(line).unwrap_or_default();
    let shown = line.get("display").unwrap_or(&line["solution"]).as_object().into_iter().flatten();
    let entries: Vec<_> =
        shown.filter_map(|(name, value)| Some((name.as_str().into(), value_of_json(value)?))).collect();
    console.write(text::tables(&tables(&entries), &[], console.manner.paint) + "\n");
}
