//! The lines of a file that are not blank, read one at a time.

use crate::base::budget::Stop;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

const LONGEST_LINE_MIB: u64 = 64;

pub struct Lines {
    path: PathBuf,
    /// `None` after an error.
    reader: Option<Box<dyn BufRead + Send>>,
    number: usize,
}

/// A line's number, from 1, and its text.
pub type Line = (usize, Result<String>);

impl Lines {
    pub fn open(path: &Path) -> Result<Self> {
        let file: Box<dyn Read + Send> = if path == Path::new("-") {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(path).map_err(|error| unreadable(path, error.kind()))?)
        };
        Ok(Lines { path: path.into(), reader: Some(Box::new(BufReader::new(file))), number: 0 })
    }

    /// Adds a decoder for a byte-order mark, unless the input starts with ASCII. The decoder waits for three bytes, so
    /// it would block on a short first line from a pipe.
    fn decode_unless_ascii(&mut self) {
        let starts_in_ascii = |reader: &mut Box<dyn BufRead + Send>| {
            reader.fill_buf().is_ok_and(|bytes| bytes.first().is_none_or(u8::is_ascii))
        };
        if let Some(reader) = self.reader.take_if(|reader| !starts_in_ascii(reader)) {
            let decoded =
                encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader);
            self.reader = Some(Box::new(BufReader::new(decoded)));
        }
    }

    /// The same lines, except that waiting on a pipe or a terminal ends at the stop.
    pub fn until(self, stop: &Stop) -> Box<dyn Iterator<Item = Line> + Send> {
        /// How many lines the reading thread may be ahead.
        const AHEAD: usize = 64;
        if self.path.is_file() {
            return Box::new(self);
        }
        let (sender, lines) = std::sync::mpsc::sync_channel(AHEAD);
        std::thread::spawn(move || self.map(|line| sender.send(line)).all(|sent| sent.is_ok()));
        let stop = stop.clone();
        Box::new(std::iter::from_fn(move || crate::api::prompt::receive(&lines, &stop)))
    }
}

fn unreadable(path: &Path, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(Code::CannotRead, format!("cannot read `{}`: {cause}", path.display()))
}

impl Iterator for Lines {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        if self.number == 0 {
            self.decode_unless_ascii();
        }
        let error = loop {
            let mut bytes = Vec::new();
            self.number += 1;
            match self.reader.as_mut()?.take(LONGEST_LINE_MIB << 20).read_until(b'\n', &mut bytes) {
                Ok(0) => return None,
                Ok(length) if length as u64 == LONGEST_LINE_MIB << 20 => {
                    break unreadable(&self.path, format!("a line is longer than {LONGEST_LINE_MIB} MiB"));
                }
                Ok(_) => match String::from_utf8(bytes) {
                    Ok(line) if line.trim().is_empty() => {}
                    Ok(line) => return Some((self.number, Ok(line.trim_end_matches(['\r', '\n']).into()))),
                    Err(_) => {
                        let error = unreadable(&self.path, format!("line {} is not UTF-8 text", self.number));
                        return Some((self.number, Err(error)));
                    }
                },
                Err(error) => break unreadable(&self.path, error.kind()),
            }
        };
        self.reader = None;
        Some((self.number, Err(error)))
    }
}
