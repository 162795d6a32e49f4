//! The parts of a puzzle file. These types read the file, and the JSON Schema is derived from them.

use super::data::{Data, Shape};
use super::expressions::Expressions;
use super::file_entry::DataFile;
use super::reader::{Entries, Placed, Read, Reader, Toml, read_document, section};
use super::setting::{Clue, Link, Words};
use crate::base::decimal::Rational;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::source::{Quoted, SourceId, Sources};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Deserialize;
use toml::de::DeValue;

section! {
    /// A puzzle for `solve`.
    #[schemars(extend("anyOf" = [{"required": ["variables"]}, {"required": ["use"]}]))]
    PuzzleFile "parts" {
        /// Files whose parts come first: a path that ends in .toml, the name of a gallery puzzle, or an array of those.
        r#use: Expressions,
        /// The name of the puzzle.
        title: String,
        /// What the puzzle is about.
        description: String,
        /// Data, as plain TOML values. `--set` replaces one.
        params: Entries<Data>,
        /// Data files, by their path from this file. `--file` replaces a path.
        files: Entries<DataFile>,
        /// What must hold of the data before any search: an expression, under the message that says what is wanted.
        checks: Entries<Expressions>,
        /// Named expressions, and functions such as "next_to(a, b)".
        define: Entries<Quoted>,
        /// The unknowns.
        variables: Entries<Variable>,
        /// What must hold: an expression or an array of them, under any name.
        constraints: Entries<Expressions>,
        /// What should hold: each is like a constraint, but its instances may be false at a cost.
        wishes: Entries<Wish>,
        /// What to look for.
        goal: Goal,
        /// Expressions to show for each solution.
        display: Entries<Quoted>,
        /// How to draw a solution: as a grid, a graph, a map or a timeline.
        picture: Picture,
        /// For `solve make`: under the name of each param that holds clues, what a solution would show there.
        clues: Entries<Clue>,
        /// A player's words for a constraint, a wish or an array such as "cell[r, c]". `{...}` holds an expression.
        words: Entries<Words>,
        /// For `solve link` and `solve import`: how the sites where people play code this genre.
        link: Link,
        /// Slips and warnings that are meant: under each code, the names of the entries, or `true` for all.
        allow: Entries<Allowed>,
    }
}

section! {
    /// A variable, or an array of variables.
    #[schemars(extend("oneOf" = [{"required": ["domain"]}, {"required": ["lists"]}]))]
    VariableTable "keys of a variable" {
        /// The keys of an array; commas separate the axes.
        index: Values,
        /// The values that each variable may take.
        domain: Values,
        /// In place of `domain`: each variable is a list, and each of these values stands in exactly one of them.
        lists: Values,
        /// With `lists`: a value may stand in no list.
        optional: Placed<bool>,
        /// A hidden variable is a helper: it is not shown, and does not tell solutions apart.
        hidden: bool,
    }
}

section! {
    /// A wish with a cost of its own.
    #[schemars(extend("required" = ["rule"]))]
    WishTable "keys of a wish" {
        /// What should hold: an expression, or an array of them.
        rule: Expressions,
        /// What each false instance costs: a number, or an expression that may use the rule's loop names.
        cost: Cost,
        /// In place of `cost`, for a comparison or `x in a..b`: what each unit costs by which it is missed.
        per_unit: Cost,
    }
}

section! {
    /// One of `find`, `minimize` and `maximize`.
    #[schemars(extend("maxProperties" = 1))]
    Goal "keys of the goal" {
        /// Which solutions to look for.
        find: Placed<Find>,
        /// An expression to make as small as possible, or an array of them in which a later one only breaks ties.
        minimize: Placed<Expressions>,
        /// An expression to make as large as possible, or an array of them in which a later one only breaks ties.
        maximize: Placed<Expressions>,
    }
}

section! {
    /// Expressions that say what to draw.
    Picture "keys of the picture" {
        /// Grid: rows of what is written in each cell.
        grid: Quoted,
        /// Grid: rows of truths (dark where true) or of labels (a colour for each).
        shade: Quoted,
        /// Grid: rows of truths; a true cell is a clue, and is bold.
        given: Quoted,
        /// Grid: rows of labels; a thick border runs between cells whose labels differ.
        regions: Quoted,
        /// Grid: rows of small notes for the corner of each cell.
        notes: Quoted,
        /// Grid: rows of blanks or (across, down); such a cell is split by a diagonal, with a clue on each side.
        splits: Quoted,
        /// Grid: (from, to) or (from, to, how many) between cell centres, each a (row, column) from (1, 1).
        lines: Quoted,
        /// Grid: like `lines`, between cell corners, from (0, 0).
        fences: Quoted,
        /// Grid: rows of labels; a dashed outline runs round the cells of each.
        cages: Quoted,
        /// Grid: places, or (place, filled), for circles as large as a cell. A place may lie between cells: (1, 1.5).
        circles: Quoted,
        /// Grid: like `circles`, but small.
        dots: Quoted,
        /// Grid: lists of places, each drawn with a head at its end.
        arrows: Quoted,
        /// Grid: lists of places, each drawn with a bulb at its start.
        thermometers: Quoted,
        /// Grid: (places, style), where the style has words such as 'thick', 'dashed' or a colour.
        paths: Quoted,
        /// Grid: (place, text), where the place may lie outside the grid.
        labels: Quoted,
        /// Grid: a clue, or a list of them, over each column.
        above: Quoted,
        /// Grid: a clue, or a list of them, under each column.
        below: Quoted,
        /// Grid: a clue, or a list of them, before each row.
        left: Quoted,
        /// Grid: a clue, or a list of them, after each row.
        right: Quoted,
        /// Graph: the label that colours each node, keyed by node.
        nodes: Quoted,
        /// Graph: pairs of nodes.
        edges: Quoted,
        /// Map: (x, y) for each point, keyed by point.
        points: Quoted,
        /// Map: like `points`, with (latitude, longitude).
        globe: Quoted,
        /// Map: a list of points, or several lists, each drawn as a route in a colour of its own.
        routes: Quoted,
        /// Timeline: (row, start, length, label) for each task.
        tasks: Quoted,
    }
}

/// The keys of `[picture]` that draw over a grid, in the order of drawing. Each used file may add its own.
pub const MARK_KEYS: [&str; 10] =
    ["thermometers", "paths", "arrows", "circles", "dots", "labels", "above", "below", "left", "right"];

impl Picture {
    /// Each key that is present, with its expression.
    pub fn layers(&self) -> impl Iterator<Item = (&'static str, &Quoted)> {
        // The pattern has no `..`, so a new key cannot be left out.
        macro_rules! named {
            ($($key:ident)*) => {{
                let Picture { $($key,)* has_unknown_key: _ } = self;
                [$((stringify!($key), $key)),*]
            }};
        }
        let layers = named!(grid shade given regions notes splits lines fences cages circles dots arrows thermometers
            paths labels above below left right nodes edges points globe routes tasks);
        layers.into_iter().filter_map(|(key, layer)| Some((key, layer.as_ref()?)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Find {
    First,
    All,
    Count,
    Unique,
}

/// A domain alone, or a table with `domain` or `lists`, and perhaps `index` and `hidden`.
#[derive(JsonSchema)]
#[serde(untagged)]
pub enum Variable {
    Domain(Values),
    Table(VariableTable),
}

/// An expression such as "1..9", or an array that lists the values.
#[derive(Clone, JsonSchema)]
#[serde(untagged)]
pub enum Values {
    Expression(Quoted),
    Listed(#[schemars(with = "Vec<serde_json::Value>")] Data),
}

/// A rule alone, whose instances cost 1 each, or a table with `rule`, and `cost` or `per_unit`.
#[derive(JsonSchema)]
#[serde(untagged)]
pub enum Wish {
    Rule(Expressions),
    Table(WishTable),
}

#[derive(JsonSchema)]
#[serde(untagged)]
pub enum Cost {
    Number(#[schemars(with = "f64")] Placed<Rational>),
    Expression(Quoted),
}

#[derive(JsonSchema)]
#[serde(untagged)]
pub enum Allowed {
    Everywhere(bool),
    One(Quoted),
    Several(Vec<Quoted>),
}

pub fn schema() -> serde_json::Value {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<PuzzleFile>().to_value()
}

impl Read for Find {
    fn read(value: &Toml<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        reader.deserialize(value).or_else(|| {
            let word = reader.written(value).trim_matches(['"', '\'']);
            let error = Diagnostic::new(Code::WrongShape, format!("`find` cannot be `{word}`"));
            let known = ["first", "all", "count", "unique"];
            reader.report(error.at(reader.span(value), "not a goal").suggest(word, &known, "goals"))
        })
    }
}

impl Read for Values {
    fn read(value: &Toml<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        match value.get_ref() {
            DeValue::String(_) => Quoted::read(value, reader).map(Values::Expression),
            DeValue::Array(_) => Data::read(value, reader).map(Values::Listed),
            DeValue::Integer(last) => {
                let help = format!("write `\"1..{last}\"` for a range, or `[{last}]` for this one value");
                reader.report(reader.wrong_shape(value, "a domain or axis").help(help))
            }
            _ => {
                let help = "write `\"1..9\"`, `\"bool\"` or `[\"red\", \"blue\"]`";
                reader.report(reader.wrong_shape(value, "a domain or axis").help(help))
            }
        }
    }
}

impl Read for Variable {
    fn read(value: &Toml<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        if !value.get_ref().is_table() {
            return Values::read(value, reader).map(Variable::Domain);
        }
        let table: VariableTable = reader.without_errors(value)?;
        match (&table.domain, &table.lists, &table.optional) {
            (None, None, _) => {
                let help = "add `domain = \"1..9\"`";
                reader.refuse(value, "this variable has no `domain`", "which values may it take?", help)
            }
            (Some(_), Some(_), _) => {
                let help = "`domain` gives it one of the values, and `lists` puts them in order";
                reader.refuse(value, "this variable has both `domain` and `lists`", "keep one", help)
            }
            (Some(_), None, Some(Placed(span, _))) => {
                let error = Diagnostic::new(Code::WrongShape, "`optional` goes only with `lists`");
                let error = error.at(*span, "this variable has a `domain`");
                reader.report(error.help("give the domain a value that stands for none, such as 0 or ''"))
            }
            _ => Some(Variable::Table(table)),
        }
    }
}

impl Read for Wish {
    fn read(value: &Toml<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        if !value.get_ref().is_table() {
            return Expressions::read(value, reader).map(Wish::Rule);
        }
        let table: WishTable = reader.without_errors(value)?;
        if table.rule.is_none() {
            return reader.refuse(value, "this wish has no `rule`", "what should hold?", "add `rule = \"x < y\"`");
        }
        if table.cost.is_some() && table.per_unit.is_some() {
            let help = "for both costs, make two wishes";
            return reader.refuse(value, "this wish has both `cost` and `per_unit`", "keep one", help);
        }
        Some(Wish::Table(table))
    }
}

impl Read for Cost {
    fn read(value: &Toml<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        if value.get_ref().is_str() {
            return Quoted::read(value, reader).map(Cost::Expression);
        }
        match Data::read(value, reader)?.shape {
            Shape::Number(number) => Some(Cost::Number(Placed(reader.span(value), number))),
            _ => reader.report(reader.wrong_shape(value, "a number, or an expression in quotes")),
        }
    }
}

impl Read for Allowed {
    fn read(value: &Toml<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        match value.get_ref() {
            DeValue::Boolean(is_allowed) => Some(Allowed::Everywhere(*is_allowed)),
            DeValue::String(_) => Quoted::read(value, reader).map(Allowed::One),
            DeValue::Array(items) => reader.each(items).map(Allowed::Several),
            _ => reader.report(
                reader.wrong_shape(value, "names in quotes, or `true`").help("write `no-instance = [\"leave\"]`"),
            ),
        }
    }
}

/// Reads a puzzle file. An entry with an error is `None`, so that the others can still be checked.
pub fn read_puzzle(sources: &Sources, source: SourceId, diagnostics: &mut Vec<Diagnostic>) -> Option<PuzzleFile> {
    read_document(&sources.get(source).text, source, diagnostics)
}
