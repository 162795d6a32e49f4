//! The flags and subcommands.

use crate::api::{Difficulty, Goal, MOST_THREADS};
use crate::show::stored::Part;
use clap::builder::RangedU64ValueParser;
use clap::{Args, Parser, Subcommand, ValueEnum};
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

/// Solve the puzzle that a TOML file describes.
#[derive(Parser)]
#[command(name = "solve", version, arg_required_else_help = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct Flags {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub search: Search,
}

#[derive(Subcommand)]
pub enum Command {
    /// Report errors and warnings, and how many variables and instances each part makes
    Check {
        /// The puzzles
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        #[command(flatten)]
        changes: Changes,
    },
    /// Print a constant, or the shape of an expression over variables
    Eval {
        /// The puzzle, or - for standard input
        file: PathBuf,
        /// It may use the puzzle's names
        #[arg(allow_hyphen_values = true)]
        expression: String,
        #[command(flatten)]
        changes: Changes,
    },
    /// Check an answer of your own, whole or in part
    Verify {
        #[command(flatten)]
        asked: Asked,
        /// What --json, --csv or --xlsx wrote, edited or not; `null` or an empty cell leaves a value open
        answer: PathBuf,
    },
    /// Show why there is no solution
    Why(Asked),
    /// Find the fewest instances without which there is a solution
    Relax {
        #[command(flatten)]
        asked: Asked,
        /// The constraints that may give way [default: all but --assume]
        #[arg(value_name = "NAME")]
        names: Vec<String>,
    },
    /// Show the values that each variable takes in some solution
    Forced {
        #[command(flatten)]
        asked: Asked,
        /// Only the best solutions count
        #[arg(long)]
        best: bool,
        /// Draw what is forced
        #[arg(long, value_name = "PATH")]
        svg: Option<PathBuf>,
    },
    /// Show the instances of a constraint that a unique puzzle can do without
    Spare {
        #[command(flatten)]
        asked: Asked,
        /// The constraint that holds the clues
        name: String,
    },
    /// Solve as a person would, one deduction at a time, and rate the difficulty
    Steps(Solving),
    /// Show the easiest way to the next value
    Hint {
        #[command(flatten)]
        solving: Solving,
        /// Draw the step, with its cells marked
        #[arg(long, value_name = "PATH")]
        svg: Option<PathBuf>,
    },
    /// Make new puzzles by the same rules
    Make(Make),
    /// Write the puzzle file for a link of puzz.link, f-puzzles or SudokuPad
    Import {
        /// The whole link, in quotes; no host is asked for anything
        link: String,
        /// Write this file, and not standard output
        #[arg(short, long, value_name = "PATH")]
        output: Option<PathBuf>,
        // Never read: `main_as` scans the raw arguments for `--json`.
        /// Write JSON Lines
        #[arg(long)]
        json: bool,
    },
    /// Print a link that opens the puzzle on a site where people play
    Link {
        /// The puzzle, or - for standard input
        file: PathBuf,
        /// The site
        #[arg(long, default_value = "puzzlink")]
        to: Site,
        #[command(flatten)]
        changes: Changes,
    },
    /// Write one web page on which a reader solves the puzzle
    Play {
        #[command(flatten)]
        asked: Asked,
        /// The page
        #[arg(short, long, value_name = "PAGE.html")]
        output: PathBuf,
    },
    /// Write puzzles of any genres as a booklet to print, with their difficulty and their answers
    Booklet {
        /// The puzzles, in order
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// The booklet
        #[arg(short, long, value_name = "PAGE.html")]
        output: PathBuf,
        #[command(flatten)]
        changes: Changes,
        #[command(flatten)]
        effort: Effort,
    },
    /// Show the textbook's state-space tree
    Tree(Tree),
    /// Estimate the size of that tree from random probes
    Estimate {
        #[command(flatten)]
        asked: Asked,
        /// How many probes to send [default: about half a second's worth, or until the time limit]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
        probes: Option<u64>,
    },
    /// Add up the `--json` results of parts 1/N to N/N
    Merge {
        /// What each part wrote with --json
        #[arg(required = true, value_name = "RESULT")]
        results: Vec<PathBuf>,
        // Never read: `main_as` scans the raw arguments for `--json`, so that a bad flag is reported in JSON too.
        /// Write JSON Lines
        #[arg(long)]
        json: bool,
    },
    /// Write NAME.toml: the gallery puzzle of that name with its data, or else a starter
    New {
        /// The file to write, with or without .toml
        #[arg(required_unless_present = "list")]
        name: Option<PathBuf>,
        /// Copy this gallery puzzle, whatever NAME is
        #[arg(long, value_name = "PUZZLE")]
        from: Option<String>,
        /// List the gallery
        #[arg(long, exclusive = true)]
        list: bool,
    },
    /// Solve a FlatZinc file, as a solver for MiniZinc
    Flatzinc(FlatZinc),
    /// Set MiniZinc up to use solve: write solve.msc and the solver's library
    Minizinc {
        /// Where to write them [default: where MiniZinc looks]
        #[arg(value_name = "DIR")]
        folder: Option<PathBuf>,
    },
    /// Serve an editor, as a language server on standard input and output
    Lsp {
        /// Changes nothing; some editors pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print the JSON Schema of a puzzle file, for editors
    Schema,
    /// Print a completion script
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, for `man -l -`
    Manual,
}

#[derive(Args)]
pub struct Changes {
    /// Replace a param; VALUE is TOML, or bare text where the param is text
    #[arg(long, value_name = "NAME=VALUE", value_parser = named::<String>)]
    pub set: Vec<(String, String)>,
    /// Replace a data file
    #[arg(long = "file", value_name = "NAME=PATH", value_parser = named::<PathBuf>)]
    pub data: Vec<(String, PathBuf)>,
    /// Switch a constraint off
    #[arg(long, value_name = "NAME")]
    pub without: Vec<String>,
    /// Add a constraint
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    pub assume: Vec<String>,
    /// Change as little as can be of an earlier answer: JSON, CSV or a workbook
    #[arg(long, value_name = "ANSWER")]
    pub near: Option<PathBuf>,
    // Never read: `main_as` scans the raw arguments for `--json`, so that a bad flag is reported in JSON too.
    /// Write JSON Lines
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Effort {
    /// Stop after this long, such as 10s or 2h
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub time_limit: Option<Duration>,
    /// Use at most this many threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MOST_THREADS as u64))]
    pub threads: Option<usize>,
    /// Shuffle which solution comes first
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

#[derive(Args)]
pub struct Asked {
    /// The puzzle, or - for standard input
    pub file: PathBuf,
    #[command(flatten)]
    pub changes: Changes,
    #[command(flatten)]
    pub effort: Effort,
}

#[derive(Args)]
pub struct Solving {
    #[command(flatten)]
    pub asked: Asked,
    /// What has been filled in so far: JSON, CSV or a workbook
    pub answer: Option<PathBuf>,
}

#[derive(Args)]
pub struct Make {
    #[command(flatten)]
    pub asked: Asked,
    /// How many different puzzles
    #[arg(short, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u64).range(1..))]
    pub n: u64,
    /// Write a puzzle file, a folder of several, or a booklet that ends in .html
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// Clues go in pairs: by a half turn, or left and right
    #[arg(long, default_value = "none")]
    pub symmetry: Symmetry,
    /// Blank no clue
    #[arg(long)]
    pub keep: bool,
    /// easy, medium or hard for the genre and size; or ratings of `solve steps`, such as 2..3
    #[arg(long, value_name = "LEVEL", value_parser = difficulty)]
    pub difficulty: Option<Difficulty>,
    /// The grid's rows and columns, such as 10 or 10x18 [default: the puzzle's own]
    #[arg(long, value_name = "ROWSxCOLUMNS", value_parser = size)]
    pub size: Option<[usize; 2]>,
    /// Draw new rooms, cages or walls, although the puzzle has some
    #[arg(long)]
    pub layout: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Site {
    #[value(alias = "puzz.link")]
    Puzzlink,
    Sudokupad,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Symmetry {
    None,
    Turn,
    Mirror,
}

/// The standard flags of MiniZinc's handbook.
#[derive(Args)]
pub struct FlatZinc {
    /// FlatZinc as text or JSON, or - for standard input
    pub file: PathBuf,
    /// Print all solutions, or when optimising each better one
    #[arg(short = 'a')]
    pub all: bool,
    /// Stop after this many solutions, unless optimising
    #[arg(short = 'n', value_name = "N")]
    pub solutions: Option<u64>,
    /// When optimising, print each better solution
    #[arg(short = 'i')]
    pub intermediate: bool,
    /// Search freely: the annotations need not lead
    #[arg(short = 'f')]
    pub free: bool,
    /// Print statistics
    #[arg(short = 's')]
    pub statistics: bool,
    /// Log progress to standard error
    #[arg(short = 'v')]
    pub verbose: bool,
    /// Use this many threads
    #[arg(short = 'p', value_name = "N", default_value = "1")]
    pub threads: usize,
    /// The random seed
    #[arg(short = 'r', value_name = "N", allow_negative_numbers = true)]
    pub seed: Option<i128>,
    /// Stop after this many milliseconds
    #[arg(short = 't', value_name = "MS")]
    pub time_limit: Option<u64>,
}

#[derive(Args)]
pub struct Tree {
    #[command(flatten)]
    pub asked: Asked,
    /// Write a .dot, .svg or .html file instead
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// Show no node deeper than this
    #[arg(long, value_name = "N")]
    pub depth: Option<usize>,
    /// Show at most this many nodes [default: 200 as text, 1000 in .dot and .svg, 20000 in .html]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=200_000))]
    pub max_nodes: Option<usize>,
    /// Stop at the first solution
    #[arg(long)]
    pub first: bool,
}

#[derive(Args)]
pub struct Search {
    /// The puzzle, or - for standard input
    #[arg(required = true)]
    pub file: Option<PathBuf>,
    #[command(flatten)]
    pub mode: ModeFlags,
    /// With one of those: only the solutions that are best in every rank count
    #[arg(long)]
    pub best: bool,
    #[command(flatten)]
    pub changes: Changes,
    /// Begin from this answer, as a first guess
    #[arg(long, value_name = "ANSWER")]
    pub start: Option<PathBuf>,
    /// Solve once for each line of PATH, as if given by --set NAME=LINE
    #[arg(long, value_name = "NAME=PATH", value_parser = named::<PathBuf>)]
    #[arg(conflicts_with_all = ["checkpoint", "part", "svg", "xlsx"])]
    pub each: Option<(String, PathBuf)>,
    /// Write solutions for a spreadsheet
    #[arg(long, conflicts_with_all = ["json", "count"])]
    pub csv: bool,
    /// Write the first solution, or the best, as a workbook
    #[arg(long, value_name = "PATH", conflicts_with = "count")]
    pub xlsx: Option<PathBuf>,
    /// Draw the first solution, or the best
    #[arg(long, value_name = "PATH", conflicts_with = "count")]
    pub svg: Option<PathBuf>,
    /// With --svg: draw the puzzle as it is handed out, and do not solve it
    #[arg(long, requires = "svg", conflicts_with_all = ["csv", "xlsx", "checkpoint", "part"])]
    pub blank: bool,
    /// Report the method chosen, the nodes, the time, and each searcher's work
    #[arg(long)]
    pub stats: bool,
    #[command(flatten)]
    pub effort: Effort,
    /// Choose by the puzzle's structure, or use the textbook backtracker
    #[arg(long, default_value = "auto")]
    pub method: Method,
    /// Save progress here, and go on from it if it exists
    #[arg(long, value_name = "PATH")]
    pub checkpoint: Option<PathBuf>,
    /// Search one of N disjoint parts; `solve merge` adds them up
    #[arg(long, value_name = "K/N")]
    pub part: Option<Part>,
}

#[derive(Args)]
#[group(multiple = false)]
pub struct ModeFlags {
    /// Find one solution
    #[arg(long)]
    first: bool,
    /// List every solution
    #[arg(long)]
    all: bool,
    /// List up to N solutions
    #[arg(short, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    n: Option<u64>,
    /// Count the solutions
    #[arg(long)]
    count: bool,
    /// Check that there is exactly one
    #[arg(long)]
    unique: bool,
}

impl ModeFlags {
    pub fn chosen(&self) -> Option<(&'static str, Goal)> {
        let switches = [
            (self.first, "--first", Goal::First(NonZeroU64::MIN)),
            (self.all, "--all", Goal::All),
            (self.count, "--count", Goal::Count),
            (self.unique, "--unique", Goal::Unique),
        ];
        switches
            .into_iter()
            .find_map(|(is_on, flag, mode)| is_on.then_some((flag, mode)))
            .or(self.n.and_then(NonZeroU64::new).map(|wanted| ("-n", Goal::First(wanted))))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Method {
    Auto,
    Plain,
}

fn named<T: From<String>>(text: &str) -> Result<(String, T), &'static str> {
    text.split_once('=')
        .map(|(name, value)| (name.trim().to_owned(), value.to_owned().into()))
        .ok_or("there is no `=` after the name")
}

/// Either end of a range may be left out.
fn difficulty(text: &str) -> Result<Difficulty, &'static str> {
    let end = |end: &str, open: f64| if end.trim().is_empty() { Some(open) } else { end.trim().parse().ok() };
    let ends = text.split_once("..").and_then(|(low, high)| end(low, 0.0).zip(end(high, f64::INFINITY)));
    match (&*text.to_lowercase(), ends) {
        ("easy", _) => Ok(Difficulty::Easy),
        ("medium", _) => Ok(Difficulty::Medium),
        ("hard", _) => Ok(Difficulty::Hard),
        (_, Some((low, high))) if low <= high => Ok(Difficulty::Between(low, high)),
        _ => Err("write easy, medium or hard; or a range such as 2..3.5, the lower end first"),
    }
}

fn size(text: &str) -> Result<[usize; 2], std::num::ParseIntError> {
    let (rows, columns) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    Ok([rows.trim().parse()?, columns.trim().parse()?])
}

/// A bare number is seconds.
fn duration(text: &str) -> Result<Duration, humantime::DurationError> {
    let zero = if text.starts_with('.') { "0" } else { "" };
    let unit = if text.parse::<f64>().is_ok() { "s" } else { "" };
    humantime::parse_duration(&format!("{zero}{text}{unit}"))
}
