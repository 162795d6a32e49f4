//! `--part K/N`.

use std::fmt;
use std::str::FromStr;

const MOST_PARTS: usize = 100_000;

/// Part `number` of `of`, from 1.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub number: usize,
    pub of: usize,
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

impl FromStr for Part {
    type Err = String;

    fn from_str(text: &str) -> Result<Part, String> {
        match text.split_once('/').map(|(number, of)| (number.parse(), of.parse())) {
            Some((Ok(number), Ok(of))) if (1..=of).contains(&number) && of <= MOST_PARTS => Ok(Part { number, of }),
            _ => Err(format!("write it as 3/16, with 1 <= K <= N <= {MOST_PARTS}")),
        }
    }
}
