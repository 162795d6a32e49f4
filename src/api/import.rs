//! From a link to a puzzle file that uses the gallery's rules.

use super::{Error, Loader, Puzzle};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::files::Disk;
use crate::read::compile::{Coding, Overrides, Program, as_toml};
use crate::read::gallery;
use crate::read::link::{Address, Link, Payload, Site, unstated};
use crate::read::value::Value;
use crate::show::render::terminal::printable;
use indexmap::IndexMap;
use toml_edit::{Array, DocumentMut};

/// The text of a puzzle file for a link of puzz.link, f-puzzles or SudokuPad. No host is asked for anything.
///
/// ```
/// let text = puzzle_solve::import("https://puzz.link/p?slither/5/5/cbcbcddad")?;
/// assert_eq!(puzzle_solve::Puzzle::parse(&text, &[])?.count()?, "1");
/// # Ok::<(), puzzle_solve::Error>(())
/// ```
pub fn import(link: &str) -> Result<String, Error> {
    imported(link).map(|(text, _)| text)
}

pub(super) fn imported(link: &str) -> Result<(String, Puzzle), Error> {
    let text = match Link::read(link)? {
        Link::PuzzLink(address) => of_address(&address)?,
        Link::SudokuPad(payload) => of_payload(payload)?,
    };
    // The genre's checks refuse any clue that its rules cannot state.
    let puzzle = Loader::dropped("<link>", &text, Vec::new()).load()?;
    Ok((text, puzzle))
}

/// A gallery puzzle that has an entry of its own for some site.
struct Genre {
    name: &'static str,
    program: Program,
    site: Site,
}

impl Genre {
    fn all(site: Site) -> impl Iterator<Item = Genre> {
        let heading = format!("\n[link.{}]", site.key());
        let genres = gallery::puzzles().filter(move |(_, text)| text.contains(&heading));
        genres.map(move |(name, text)| Genre {
            name,
            program: Program::parse(&Disk, text, &Overrides::default()),
            site,
        })
    }

    fn coding(&self) -> &Coding {
        self.program.codings.iter().rfind(|coding| coding.site == self.site).expect("its text has the heading")
    }

    fn params(&self, parts: Vec<Value>) -> Result<Vec<(String, Value)>, Diagnostic> {
        let params = self.program.params_from(self.coding(), parts);
        params.map_err(|_| unstated(&format!("such clues in {}", self.name)))
    }
}

/// Whether the gallery has a genre under the same names, so that a link which `coding` writes can be imported.
pub(super) fn is_known(coding: &Coding) -> bool {
    Genre::all(coding.site).any(|genre| genre.coding().scheme.names == coding.scheme.names)
}

fn of_address(address: &Address) -> Result<String, Diagnostic> {
    let is_named = |genre: &Genre| genre.coding().scheme.names.contains(&address.genre);
    let Some(genre) = Genre::all(Site::PuzzLink).find(is_named) else {
        let known = Vec::from_iter(Genre::all(Site::PuzzLink).map(|genre| genre.coding().scheme.names[0].clone()));
        let error = Diagnostic::new(Code::Unsupported, format!("the gallery has no genre `{}`", address.genre));
        return Err(error.suggest(&address.genre, &known, "genres"));
    };
    let params = genre.params(address.parts(&genre.coding().scheme)?)?;
    Ok(file(&[genre.name], None, params))
}

fn of_payload(mut payload: Payload) -> Result<String, Diagnostic> {
    let present = Genre::all(Site::SudokuPad).filter(|genre| payload.has(&genre.coding().scheme));
    // The file with the givens goes first, since the others stand on it.
    let (mut genres, others): (Vec<_>, Vec<_>) =
        present.partition(|genre| genre.coding().scheme.codes.iter().any(|code| code == "givens"));
    genres.extend(others);
    let mut params: IndexMap<String, (&str, Value)> = IndexMap::new();
    for genre in &genres {
        for (name, value) in genre.params(payload.parts(&genre.coding().scheme)?)? {
            if let Some((other, _)) = params.insert(name, (genre.name, value)) {
                return Err(unstated(&format!("{other} together with {}", genre.name)));
            }
        }
    }
    let names = Vec::from_iter(genres.iter().map(|genre| genre.name));
    let params = params.into_iter().map(|(name, (_, value))| (name, value)).collect();
    let mut text = file(&names, payload.remark("title"), params);
    for (field, lead) in
        [("author", "Set by"), ("ruleset", "The setter's own words, which may have more rules than this file:")]
    {
        let lines = payload.remark(field).into_iter().flat_map(|remark| [lead].into_iter().chain(remark.lines()));
        text.extend(lines.map(|line| format!("# {}\n", printable(line))));
    }
    payload.check_all_is_read()?;
    Ok(text)
}

fn file(used: &[&str], title: Option<&str>, params: Vec<(String, Value)>) -> String {
    let mut document = DocumentMut::new();
    document["use"] = if let [only] = used {
        toml_edit::value(*only)
    } else {
        toml_edit::value(Array::from_iter(used.iter().copied()))
    };
    if let Some(title) = title {
        document["title"] = toml_edit::value(&*printable(title));
    }
    document["params"] = toml_edit::table();
    for (name, value) in params {
        document["params"][&name] = toml_edit::value(as_toml(&value));
    }
    document.to_string()
}
