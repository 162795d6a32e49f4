//! `solve merge`.

use super::console::{Console, Handled};
use super::lines::Lines;
use crate::api::{Outcome, text_of_solution_line};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::show::stored::Merger;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::path::PathBuf;

/// Beyond this size, the spooled solutions move to a temporary file.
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
    let listed = BufReader::new(spool).lines().take(verdict.solutions_listed());
    for line in best.map(Ok).into_iter().chain(listed) {
        let line = line.map_err(spool_failed)?;
        console.write(if console.manner.is_json {
            line + "\n"
        } else {
            text_of_solution_line(&line, console.manner.paint)
        });
    }
    Ok(console.finish(Outcome::of_verdict(&verdict)))
}
