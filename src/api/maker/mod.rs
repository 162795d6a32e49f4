//! Makes puzzles. It draws a layout and a solution, fills the clues from them, and mends those until the clues allow no
//! other solution. Then it blanks clues for as long as the solution stays unique.

mod blanking;
mod drawing;
mod rating;

use super::{Difficulty, Wanted};
use crate::base::diagnostic::{Code, Diagnostic, counted};
use crate::query::Settings;
use crate::read::compile::{Grounded, Params, Program, Symmetry, Ungrounded, Variation};
use crate::read::value::Value;
use crate::show::render;
use crate::show::render::json::{self, Fields, fields};
use blanking::Sample;
use drawing::Stage;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rustc_hash::FxHashSet;

/// Without a time limit, the maker gives up after this many draws in a row that yield no puzzle.
const MOST_IN_VAIN: usize = 1000;
const MOST_IDLE_CHANGES: usize = 5000;
const MOST_RATED_IN_VAIN: usize = 200;
const LONGEST_SIDE: usize = 300;

pub struct Made {
    pub params: Params,
    pub grounded: Grounded,
    pub solution: Vec<i64>,
    pub difficulty: Option<f64>,
    /// The level that was asked for, such as `easy`.
    pub level: Option<&'static str>,
}

impl Made {
    pub fn fields(&self, program: &Program) -> Fields {
        let param = |(param, value): &(usize, Value)| (program.param_name(*param).to_string(), json::value(value));
        let solution = json::entries(&render::variables(&self.grounded.model, &self.solution));
        let mut fields = fields! { "params": Fields::from_iter(self.params.iter().map(param)), "solution": solution };
        fields.extend(self.difficulty.map(|difficulty| ("difficulty".into(), difficulty.into())));
        fields
    }
}

pub enum Unmade {
    Faulty(Vec<Diagnostic>),
    /// Even with no clues there is no solution.
    Unsatisfiable,
    Stopped,
}

impl From<Diagnostic> for Unmade {
    fn from(error: Diagnostic) -> Self {
        Unmade::Faulty(vec![error])
    }
}

/// Why the draws since the last puzzle have failed, counted by cause.
#[derive(Default)]
struct Misses {
    no_solution: usize,
    ruled_out: usize,
    several: usize,
    flawed: usize,
    repeated: usize,
    ratings: Vec<f64>,
    /// The changes that were tried in vain on the draws that kept several solutions.
    idle_changes: usize,
}

pub struct Maker<'p> {
    program: &'p Program,
    wanted: &'p Wanted,
    /// Whether to keep drawing until the stop, however many draws fail.
    is_patient: bool,
    settings: Settings,
    /// The params that are to be filled.
    blanks: Params,
    /// Where no layout is drawn, one stage serves every draw.
    stage: Option<Stage>,
    random: Xoshiro256PlusPlus,
    made: FxHashSet<Params>,
    misses: Misses,
}

fn ground(program: &Program, variation: Variation<'_>, settings: &Settings) -> Result<Grounded, Unmade> {
    let mut found = Vec::new();
    program.ground(variation, &program.sources, &settings.stop, &mut found).map_err(|cause| match cause {
        Ungrounded::Faulty => Unmade::Faulty(found.into_iter().filter(Diagnostic::is_error).collect()),
        Ungrounded::Stopped => Unmade::Stopped,
    })
}

fn check_wanted(program: &Program, wanted: &Wanted) -> Result<(), Diagnostic> {
    if !program.has_clues() {
        let error = Diagnostic::new(Code::WrongShape, "this puzzle has no `[clues]`, so it is not known what to make");
        return Err(
            error.help("under `[clues]`, say what a solution shows in each param that holds clues: `given = \"cell\"`")
        );
    }
    let refusal = match (wanted.difficulty, wanted.size) {
        (Some(Difficulty::Between(easiest, hardest)), _) if easiest > hardest => {
            format!("no difficulty is from {easiest} to {hardest}: the lower end comes first")
        }
        (_, Some(size)) if size.iter().any(|side| !(2..=LONGEST_SIDE).contains(side)) => {
            format!("a grid has from 2 to {LONGEST_SIDE} rows and columns")
        }
        _ => return Ok(()),
    };
    Err(Diagnostic::new(Code::BadFlag, refusal))
}

impl<'p> Maker<'p> {
    /// `program` must be free of errors.
    pub fn new(
        program: &'p Program,
        wanted: &'p Wanted,
        is_patient: bool,
        settings: &Settings,
    ) -> Result<Self, Unmade> {
        check_wanted(program, wanted)?;
        Ok(Maker {
            program,
            wanted,
            is_patient,
            // A search on one thread is deterministic, so a seed always gives the same puzzle.
            settings: Settings { threads: 1, seed: None, ..settings.clone() },
            blanks: program.blank_params(wanted.size, wanted.layout),
            stage: None,
            random: Xoshiro256PlusPlus::seed_from_u64(settings.seed.unwrap_or(0)),
            made: FxHashSet::default(),
            misses: Misses::default(),
        })
    }

    /// Makes a puzzle that differs from all that this maker has made before.
    pub fn make(&mut self) -> Result<Made, Unmade> {
        self.misses = Misses::default();
        loop {
            match self.of_wanted_difficulty()? {
                Some(made) if self.made.insert(made.params.clone()) => return Ok(made),
                Some(_) => self.misses.repeated += 1,
                None => {}
            }
        }
    }

    /// Draws until there is a puzzle from which no more clues can be blanked.
    fn sample(&mut self) -> Result<Sample, Unmade> {
        while !self.settings.stop.is_due() && (self.is_patient || !self.misses.are_too_many()) {
            if let Some(drawn) = self.draw()?
                && let Some(sample) = self.thinned(drawn)?
            {
                return Ok(sample);
            }
        }
        Err(Unmade::Stopped)
    }

    /// Explains why the draws failed, once `make` has given up.
    pub fn why_not(&self) -> String {
        let Misses { no_solution, ruled_out, several, flawed, repeated, ratings, .. } = &self.misses;
        let (easiest, hardest) = rating::extremes(ratings);
        let kind = if self.wanted.symmetry == Symmetry::None { "" } else { " with that symmetry at this size" };
        let causes = [
            (*no_solution, format!("the layout has no solution{kind}")),
            (*several, "all the clues together leave other solutions too".into()),
            (*ruled_out, "the clues rule out the very solution that they were taken from".into()),
            (*flawed, "the puzzle is not `good`".into()),
            (*repeated, "the puzzle had been made already".into()),
            (ratings.len(), format!("the difficulty was not as wanted, but from {easiest} to {hardest}")),
        ];
        let causes = causes.iter().filter(|(count, _)| *count > 0);
        causes.map(|(count, cause)| format!(" In {}, {cause}.", counted(count, "draw"))).collect()
    }
}

impl Misses {
    fn are_too_many(&self) -> bool {
        let unrated = self.no_solution + self.ruled_out + self.several + self.flawed + self.repeated;
        unrated >= MOST_IN_VAIN || self.idle_changes >= MOST_IDLE_CHANGES || self.ratings.len() >= MOST_RATED_IN_VAIN
    }
}
