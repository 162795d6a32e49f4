//! The lines of a file that are not blank, read one at a time.

use crate::diagnostic::{Code, Diagnostic, Result};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

const LONGEST_LINE_MIB: u64 = 64;

pub struct Lines<'p> {
    path: &'p Path,
    /// `None` after an error.
    reader: Option<Box<dyn BufRead + Send>>,
    number: usize,
}

/// Its number, from 1, and its text.
pub type Line = (usize, Result<String>);

impl<'p> Lines<'p> {
    pub fn open(path: &'p Path) -> Result<Self> {
        let file: Box<dyn Read + Send> = if path == Path::new("-") {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(path).map_err(|error| unreadable(path, error.kind()))?)
        };
        let decoded = encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
        Ok(Lines { path, reader: Some(Box::new(BufReader::new(decoded))), number: 0 })
    }
}

fn unreadable(path: &Path, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(Code::CannotRead, format!("cannot read `{}`: {cause}", path.display()))
}

impl Iterator for Lines<'_> {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        let error = loop {
            let mut bytes = Vec::new();
            self.number += 1;
            match self.reader.as_mut()?.take(LONGEST_LINE_MIB << 20).read_until(b'\n', &mut bytes) {
                Ok(0) => return None,
                Ok(length) if length as u64 == LONGEST_LINE_MIB << 20 => {
                    break unreadable(self.path, format!("a line is longer than {LONGEST_LINE_MIB} MiB"));
                }
                Ok(_) => match String::from_utf8(bytes) {
                    Ok(line) if line.trim().is_empty() => {}
                    Ok(line) => return Some((self.number, Ok(line.trim_end_matches(['\r', '\n']).into()))),
                    Err(_) => {
                        return Some((
                            self.number,
                            Err(unreadable(self.path, format!("line {} is not UTF-8 text", self.number))),
                        ));
                    }
                },
                Err(error) => break unreadable(self.path, error.kind()),
            }
        };
        self.reader = None;
        Some((self.number, Err(error)))
    }
}
