//! Makes puzzles: draws a random solution, fills the clues from it, and then blanks clues while that solution stays
//! unique.

use super::Wanted;
use crate::base::diagnostic::{Code, Diagnostic, counted};
use crate::model::{Model, Value};
use crate::query::{self, Drawer, Mode, Rival, Settings, Status, Steps};
use crate::read::compile::{Clues, Grounded, Program, Ungrounded, Variation};
use crate::show::render::json::{self, Fields, fields};
use crate::show::render::{self, Entries};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rustc_hash::FxHashSet;

/// Without a time limit, the maker gives up after this many draws in a row that yield no puzzle.
const MOST_IN_VAIN: usize = 1000;
const MOST_RATED_IN_VAIN: usize = 200;

const WHILE_DRAWING: &str = "while a solution is drawn every clue is '.': skip those with `if ... != '.'`, or list the \
                             constraint under `without`";

type Params = Vec<(usize, Value)>;

pub struct Made {
    pub params: Params,
    pub grounded: Grounded,
    pub solution: Vec<i64>,
    pub difficulty: Option<f64>,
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
    ruled_out: usize,
    several: usize,
    repeated: usize,
    ratings: Vec<f64>,
}

pub struct Maker<'p> {
    program: &'p Program,
    wanted: &'p Wanted,
    /// Whether to keep drawing until the stop, however many draws fail.
    is_patient: bool,
    settings: Settings,
    drawing: Grounded,
    drawer: Drawer,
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

impl<'p> Maker<'p> {
    /// `program` must be free of errors.
    pub fn new(
        program: &'p Program,
        wanted: &'p Wanted,
        is_patient: bool,
        settings: &Settings,
    ) -> Result<Self, Unmade> {
        if !program.has_clues() {
            let error =
                Diagnostic::new(Code::WrongShape, "this puzzle has no `[clues]`, so it is not known what to make");
            return Err(error
                .help("under `[clues]`, say what a solution shows in each param that holds clues: `given = \"cell\"`")
                .into());
        }
        let blank = Variation { params: &program.blank_params(), is_drawing: true, alongside: None };
        let drawing = ground(program, blank, settings).map_err(|unmade| match unmade {
            Unmade::Faulty(errors) => {
                Unmade::Faulty(errors.into_iter().map(|error| error.help(WHILE_DRAWING)).collect())
            }
            unmade => unmade,
        })?;
        Ok(Maker {
            drawer: Drawer::new(&drawing.model, settings).ok_or(Unmade::Stopped)?.ok_or(Unmade::Unsatisfiable)?,
            random: Xoshiro256PlusPlus::seed_from_u64(settings.seed.unwrap_or(0)),
            // A search on one thread is deterministic, so a seed always gives the same puzzle.
            settings: Settings { threads: 1, seed: None, ..settings.clone() },
            program,
            wanted,
            is_patient,
            drawing,
            made: FxHashSet::default(),
            misses: Misses::default(),
        })
    }

    /// Makes a puzzle that differs from all that this maker has made before.
    pub fn make(&mut self) -> Result<Made, Unmade> {
        self.misses = Misses::default();
        while !self.settings.stop.is_due() && (self.is_patient || !self.misses.are_too_many()) {
            if let Some(made) = self.attempt()? {
                return Ok(made);
            }
        }
        Err(Unmade::Stopped)
    }

    /// Explains why the draws failed, once `make` has given up.
    pub fn why_not(&self) -> String {
        let Misses { ruled_out, several, repeated, ratings } = &self.misses;
        let range =
            ratings.iter().copied().reduce(f64::min).zip(ratings.iter().copied().reduce(f64::max)).unwrap_or_default();
        let causes = [
            (*several, "all the clues together leave other solutions too".to_owned()),
            (*ruled_out, "the clues rule out the very solution that they were taken from".into()),
            (*repeated, "the puzzle had been made already".into()),
            (ratings.len(), format!("the difficulty was not as wanted, but from {} to {}", range.0, range.1)),
        ];
        let causes = causes.iter().filter(|(count, _)| *count > 0);
        causes.map(|(count, cause)| format!(" For {} drawn, {cause}.", counted(count, "solution"))).collect()
    }

    fn attempt(&mut self) -> Result<Option<Made>, Unmade> {
        let drawn = self.drawer.draw(&mut self.random);
        let clues = self.program.clues_of(&self.drawing, &drawn, &self.settings.stop).ok_or(Unmade::Stopped)??;
        if let Some(param) = clues.against(self.wanted.symmetry) {
            let message = format!("the clues of `{}` cannot be made symmetric", self.program.param_name(param));
            let help = "they have `keep = true`, so the solution alone decides where they lie; ask for no symmetry";
            return Err(Diagnostic::new(Code::BadFlag, message).help(help).into());
        }
        let answer = render::variables(&self.drawing.model, &drawn);
        let (all, mut groups) = clues.arranged(self.wanted.symmetry);
        let full = match self.check(clues.params(&all), &answer)? {
            Ok(full) => full,
            Err(status) => {
                *(if status == Status::Multiple { &mut self.misses.several } else { &mut self.misses.ruled_out }) += 1;
                return Ok(None);
            }
        };
        groups.shuffle(&mut self.random);
        groups.retain(|_| !self.wanted.keep);
        let blanked = self.blank(&clues, all.clone(), groups, &full, &answer)?;
        let with_blanks = |count: usize| {
            let params = clues.params(&without(all.clone(), &blanked[..count]));
            self.check(params, &answer)?
                .map_err(|_| Unmade::from(Diagnostic::bug("a puzzle that was made is not unique")))
        };
        let mut made = with_blanks(blanked.len())?;
        if let Some((easiest, hardest)) = self.wanted.difficulty {
            made = self.eased(made, hardest, blanked.len(), with_blanks)?;
            if let Some(rating) = made.difficulty.filter(|rating| !(easiest..=hardest).contains(rating)) {
                self.misses.ratings.push(rating);
                return Ok(None);
            }
        }
        let is_new = self.made.insert(made.params.clone());
        self.misses.repeated += usize::from(!is_new);
        Ok(is_new.then_some(made))
    }

    /// Grounds the puzzle with these params. Returns it if `answer` is its only solution, and otherwise the status.
    fn check(&self, params: Params, answer: &Entries) -> Result<Result<Made, Status>, Unmade> {
        let grounded = ground(self.program, Variation { params: &params, ..Variation::default() }, &self.settings)?;
        let mut solutions = Vec::new();
        let report = query::run(&grounded.model, Mode::Unique, &self.settings, &mut solutions)?;
        Ok(match (Mode::Unique.status(&report.count, report.is_exhaustive), solutions.pop()) {
            (Status::Stopped, _) => return Err(Unmade::Stopped),
            (Status::Unique, Some(solution)) if render::variables(&grounded.model, &solution) == *answer => {
                Ok(Made { params, grounded, solution, difficulty: None })
            }
            (status, _) => Err(status),
        })
    }

    /// Greedily blanks each group of clues whose removal keeps the solution unique. Returns those groups, in order.
    fn blank(
        &self,
        clues: &Clues,
        mut is_shown: Vec<bool>,
        groups: Vec<Vec<usize>>,
        full: &Made,
        answer: &Entries,
    ) -> Result<Vec<Vec<usize>>, Unmade> {
        if groups.is_empty() {
            return Ok(groups);
        }
        let model = &full.grounded.model;
        let alongside = |params: &Params| {
            ground(self.program, Variation { params, is_drawing: false, alongside: Some(model) }, &self.settings)
        };
        let blank = alongside(&clues.params(&without(is_shown.clone(), &groups)));
        let mut rival = Rival::new(
            model,
            blank.as_ref().map_or(&Model::default(), |blank| &blank.model),
            &full.solution,
            &self.settings,
        );
        let mut blanked = Vec::new();
        for group in groups {
            let fewer = without(is_shown.clone(), std::slice::from_ref(&group));
            let params = clues.params(&fewer);
            let stays_unique = match alongside(&params) {
                Ok(trial) if rival.can_judge(&trial.model) => !rival.exists_in(&trial.model).ok_or(Unmade::Stopped)?,
                _ => self.check(params, answer)?.is_ok(),
            };
            if stays_unique {
                is_shown = fewer;
                blanked.push(group);
            }
        }
        Ok(blanked)
    }

    /// Rates a puzzle. If it is harder than `hardest`, bisects on the number of blanked groups, to put back about as
    /// few clues as are needed.
    fn eased(
        &self,
        made: Made,
        hardest: f64,
        blanks: usize,
        with_blanks: impl Fn(usize) -> Result<Made, Unmade>,
    ) -> Result<Made, Unmade> {
        let is_too_hard = |made: &Made| made.difficulty > Some(hardest);
        let mut best = self.rated(made)?;
        let mut counts = if is_too_hard(&best) { 0..blanks } else { 0..0 };
        while !counts.is_empty() {
            let count = counts.start.midpoint(counts.end);
            let made = self.rated(with_blanks(count)?)?;
            counts = if is_too_hard(&made) { counts.start..count } else { count + 1..counts.end };
            if is_too_hard(&best) || !is_too_hard(&made) {
                best = made;
            }
        }
        Ok(best)
    }

    fn rated(&self, made: Made) -> Result<Made, Unmade> {
        let model = &made.grounded.model;
        let mut steps = Steps::new(model, &vec![None; model.variable_count()], &made.solution, false, &self.settings)?;
        Ok(Made { difficulty: Some(steps.difficulty().ok_or(Unmade::Stopped)?), ..made })
    }
}

fn without(mut is_shown: Vec<bool>, groups: &[Vec<usize>]) -> Vec<bool> {
    for clue in groups.iter().flatten() {
        is_shown[*clue] = false;
    }
    is_shown
}

impl Misses {
    fn are_too_many(&self) -> bool {
        self.ruled_out + self.several + self.repeated >= MOST_IN_VAIN || self.ratings.len() >= MOST_RATED_IN_VAIN
    }
}
