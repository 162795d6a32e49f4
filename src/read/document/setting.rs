//! The parts of a puzzle file that only a setter needs: `[clues]`, `[words]` and `[link]`.

use super::expressions::Expressions;
use super::reader::{Entries, Read, Reader, Toml, section};
use crate::base::source::Quoted;
use schemars::JsonSchema;
use serde::Deserialize;

section! {
    /// How `solve make` fills one param.
    #[schemars(extend("anyOf" = [{"required": ["shows"]}, {"required": ["layout"]}]))]
    ClueTable "keys of a clue" {
        /// What a solution would show in the param.
        shows: Quoted,
        /// What the param holds before a solution is drawn, such as rooms or walls. It may use `random`.
        layout: Quoted,
        /// The names of the constraints that are off while a solution is drawn.
        without: Expressions,
        /// Constraints that hold only while a solution is drawn.
        assume: Expressions,
        /// What must hold of the params of a finished puzzle.
        good: Expressions,
        /// No clue is blanked.
        keep: bool,
        /// For an array with a clue for each line of the grid: which lines, so that it follows a new size.
        per: Line,
    }
}

section! {
    /// A player's words, with more than a name.
    #[schemars(extend("required" = ["name"]))]
    WordsTable "keys of some words" {
        /// What a variable or an instance is called. A constraint with several expressions may have a name for each.
        name: Expressions,
        /// For a variable: a word for each value of its domain, in order, such as ["clear", "shaded"].
        values: Expressions,
        /// For a constraint: a sentence for when one instance rules out `{value}` with nothing else known.
        alone: Quoted,
        /// For a constraint: a sentence that follows the puzzle's description, if the constraint has any instance.
        rule: Quoted,
    }
}

section! {
    /// The sites that have this genre.
    Link "sites" {
        /// puzz.link and its kin.
        puzzlink: SiteTable,
        /// The format of f-puzzles, which SudokuPad reads.
        sudokupad: SiteTable,
    }
}

section! {
    /// How one site codes the clues. A link is a row of parts, each with a code.
    #[schemars(extend("required" = ["names", "codes", "write"]))]
    SiteTable "keys of a site" {
        /// On puzz.link, the genre's name and then its other names. On SudokuPad, the field of each part.
        names: Expressions,
        /// The code of each part.
        codes: Expressions,
        /// What each part holds.
        write: Expressions,
        /// For each param, its value from `part`, the list of what a link's parts hold.
        read: Entries<Quoted>,
        /// The letters of the site's options that change only the looks.
        ignores: String,
    }
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Line {
    Row,
    Column,
}

/// An expression alone, or a table with `shows` or `layout`.
#[derive(JsonSchema)]
#[serde(untagged)]
pub enum Clue {
    Shows(Quoted),
    Table(Box<ClueTable>),
}

/// A name alone, or a table with `name`.
#[derive(JsonSchema)]
#[serde(untagged)]
pub enum Words {
    Name(Expressions),
    Table(WordsTable),
}

impl Read for Line {
    fn read(value: &Toml<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        reader.deserialize(value).or_else(|| reader.report(reader.wrong_shape(value, "\"row\" or \"column\"")))
    }
}

impl Read for Clue {
    fn read(value: &Toml<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        if !value.get_ref().is_table() {
            return Quoted::read(value, reader).map(Clue::Shows);
        }
        let table: ClueTable = reader.without_errors(value)?;
        if table.shows.is_none() && table.layout.is_none() {
            let help = "add `shows = \"cell\"`";
            return reader.refuse(value, "these clues have no `shows`", "what would a solution show?", help);
        }
        Some(Clue::Table(table.into()))
    }
}

impl Read for Words {
    fn read(value: &Toml<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        if !value.get_ref().is_table() {
            return Expressions::read(value, reader).map(Words::Name);
        }
        let table: WordsTable = reader.without_errors(value)?;
        if table.name.is_none() {
            let help = "add `name = \"row {r}\"`";
            return reader.refuse(value, "these words have no `name`", "what is it called?", help);
        }
        Some(Words::Table(table))
    }
}
