//! The links of the sites where people play. A link is a row of parts, each written in one of a few general codes. No
//! genre is known here: its file names the codes, and says what each part holds.

mod fpuzzles;
mod letters;
mod puzzlink;

use crate::base::diagnostic::{Code, Diagnostic, Result, counted};
use crate::read::value::Value;

pub use fpuzzles::Payload;
pub use puzzlink::Address;

/// Several times the longest link that a browser takes.
const LONGEST_LINK: usize = 200_000;

/// A site on which a puzzle can be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Site {
    /// puzz.link, for most pencil puzzles.
    PuzzLink,
    /// SudokuPad, for Sudoku and its variants.
    SudokuPad,
}

impl Site {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Site::PuzzLink => "puzz.link",
            Site::SudokuPad => "SudokuPad",
        }
    }

    /// Its key under `[link]`.
    pub(crate) fn key(self) -> &'static str {
        match self {
            Site::PuzzLink => "puzzlink",
            Site::SudokuPad => "sudokupad",
        }
    }
}

/// What a genre's file says of its links. See `SiteTable` for the fields.
pub struct Scheme {
    pub names: Vec<String>,
    pub codes: Vec<String>,
    pub ignores: String,
}

impl Scheme {
    pub fn check(&self, site: Site, parts: usize) -> Result<()> {
        let known: &[&str] = if site == Site::PuzzLink { &puzzlink::CODES } else { &fpuzzles::CODES };
        // On SudokuPad, a word after the code says which of a field's entries are meant.
        let mut codes =
            self.codes.iter().map(|code| if site == Site::PuzzLink { code } else { fpuzzles::split(code).0 });
        if let Some(code) = codes.find(|code| !known.contains(code)) {
            let error = Diagnostic::new(Code::UnknownName, format!("{} has no code `{code}`", site.name()));
            return Err(error.suggest(code, known, "codes"));
        }
        let has_names = if site == Site::PuzzLink { !self.names.is_empty() } else { self.names.len() == parts };
        if self.codes.len() != parts || !has_names {
            let message = format!("`write` has {}, so `codes` and `names` must fit that", counted(parts, "part"));
            return Err(Diagnostic::new(Code::WrongShape, message));
        }
        Ok(())
    }
}

pub enum Link {
    PuzzLink(Address),
    SudokuPad(Payload),
}

impl Link {
    pub fn read(link: &str) -> Result<Link> {
        if link.len() > LONGEST_LINK {
            return Err(too_large(&counted(LONGEST_LINK, "character")));
        }
        // A mail program may have put the link in angle brackets, or broken it into lines.
        let link = link.trim().trim_matches(['<', '>']).replace(['\r', '\n'], "");
        match Payload::read(&link) {
            Some(payload) => payload.map(Link::SudokuPad),
            None => Address::read(&link).map(Link::PuzzLink),
        }
    }
}

pub fn write(site: Site, parts: &[(&Scheme, Vec<Value>)], title: &str, rules: &str) -> Result<String> {
    let link = match (site, parts) {
        (Site::PuzzLink, [.., (scheme, parts)]) => puzzlink::write(scheme, parts),
        _ => fpuzzles::write(parts, title, rules),
    };
    link.ok_or_else(|| Diagnostic::new(Code::Unsupported, format!("{} has no way to write these clues", site.name())))
}

fn damaged(cause: &str) -> Diagnostic {
    Diagnostic::new(Code::BadData, format!("this link is damaged: {cause}")).help("copy the whole of it again")
}

fn too_large(limit: &str) -> Diagnostic {
    Diagnostic::new(Code::Limit, format!("this link is too large: the limit is {limit}"))
}

pub fn unstated(what: &str) -> Diagnostic {
    Diagnostic::new(Code::Unsupported, format!("the gallery has no rule for {what}, which this link has"))
}

fn text(text: &str) -> Value {
    Value::Text(text.into())
}

fn blank() -> Value {
    text(".")
}

fn rows(value: &Value) -> Option<Vec<Vec<Value>>> {
    value.items()?.iter().map(Value::items).collect()
}

fn in_rows(cells: &[Value], width: usize) -> Value {
    Value::list(cells.chunks(width).map(|row| Value::list(row.to_vec())).collect())
}

fn natural(value: &Value) -> Option<u32> {
    if let Value::Integer(integer) = value { (*integer).try_into().ok() } else { None }
}
