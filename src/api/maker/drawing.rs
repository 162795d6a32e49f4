//! Draws a layout and a solution whose clues allow no other solution. In a large grid nearly every draw has some place
//! in doubt, so drawing the whole again would never end. Instead the draw is *mended*: the solution or the layout is
//! drawn anew around one such place, and the change is kept unless it leaves more in doubt.

use super::{Maker, Unmade, ground};
use crate::api::refusals::{AS_ARRAY, refuse_lists};
use crate::base::budget::Budget;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::query::{self, Doubt, Drawer, place_of};
use crate::read::compile::{Clues, Dice, Grounded, Params, Program, Symmetry, Variation};
use crate::show::render::{self, Entries};
use rand::RngExt;
use rand::seq::IndexedRandom;

/// A draw is given up once so many changes for each cell have left no less in doubt than there once was.
const IDLE_CHANGES_PER_CELL: usize = 10;
/// Some doubts go only by way of greater ones. So after this many changes in vain, one may add a few open variables.
const CHANGES_BEFORE_A_KICK: usize = 60;
const KICK: usize = 8;
/// A change reaches this many rows and columns from its centre.
const REACHES: std::ops::RangeInclusive<usize> = 1..=3;
/// For each cell: a random layout is dropped if it takes more work than this to find a solution.
const WORK_ON_A_LAYOUT: u64 = 200_000;

const WHILE_DRAWING: &str = "while a solution is drawn every clue is '.': skip those with `if ... != '.'`, or list the \
                             constraint under `without`";

/// The rules while a solution is drawn: with a layout, and with no clues.
pub(super) struct Stage {
    dice: Dice,
    params: Params,
    grounded: Grounded,
    drawer: Drawer,
}

pub(super) struct Drawn {
    pub clues: Clues,
    pub answer: Entries,
}

/// A solution, the dice that its clues are shown with, and those clues.
struct Draw {
    solution: Vec<i64>,
    dice: Dice,
    clues: Clues,
}

impl Maker<'_> {
    /// `None` after a miss, which has been counted.
    pub(super) fn draw(&mut self) -> Result<Option<Drawn>, Unmade> {
        let size = self.size();
        let [for_layout, dice] = [(); 2].map(|()| Dice::new(self.random.random(), self.wanted.symmetry, size));
        let stage = match self.stage.take() {
            Some(stage) => Some(stage),
            None => self.stage_for(self.program.laid_out(&self.blanks, &for_layout)?, for_layout, &[])?,
        };
        let Some(mut stage) = stage else {
            self.misses.no_solution += 1;
            return Ok(None);
        };
        let solution = stage.drawer.draw(&mut self.random);
        let draw = self.with_clues(&stage, solution, dice)?;
        let mended = self.mended(&mut stage, draw)?;
        let drawn =
            mended.map(|it| Drawn { clues: it.clues, answer: render::variables(&stage.grounded.model, &it.solution) });
        self.stage = (!stage.dice.is_read()).then_some(stage);
        Ok(drawn)
    }

    fn size(&self) -> [usize; 2] {
        self.wanted.size.or_else(|| Program::size_of_grid(&self.blanks)).unwrap_or([1, 1])
    }

    /// `params` has the layout that the dice give. `None` if a random one has no solution that is soon found.
    fn stage_for(&self, params: Params, dice: Dice, guess: &[i64]) -> Result<Option<Stage>, Unmade> {
        let blank = Variation { params: &params, drawing: Some(&dice), ..Variation::default() };
        let grounded = ground(self.program, blank, &self.settings).map_err(|unmade| match unmade {
            Unmade::Faulty(errors) => {
                Unmade::Faulty(errors.into_iter().map(|error| error.help(WHILE_DRAWING)).collect())
            }
            unmade => unmade,
        })?;
        refuse_lists(&grounded.model, "making a puzzle", AS_ARRAY)?;
        let is_random = dice.is_read();
        let cells = self.size().iter().product::<usize>() as u64;
        let budget = if is_random { Budget::new(WORK_ON_A_LAYOUT * cells) } else { Budget::UNLIMITED };
        match Drawer::new(&grounded.model.bare, guess, budget, &self.settings) {
            Some(Some(drawer)) => Ok(Some(Stage { dice, params, grounded, drawer })),
            _ if is_random => Ok(None),
            Some(None) if dice.has_paired.get() && dice.symmetry != Symmetry::None => {
                let error = Diagnostic::new(Code::BadFlag, "no solution of this size has that symmetry");
                Err(error.help("ask for the other symmetry, or for another size").into())
            }
            Some(None) => Err(Unmade::Unsatisfiable),
            None => Err(Unmade::Stopped),
        }
    }

    fn with_clues(&self, stage: &Stage, solution: Vec<i64>, dice: Dice) -> Result<Draw, Unmade> {
        let clues = self.program.clues_of(&self.blanks, &stage.grounded, &solution, [&stage.dice, &dice])?;
        if let Some(param) = clues.against(self.wanted.symmetry, stage.dice.has_paired.get()) {
            let message = format!("the clues of `{}` cannot be made symmetric", self.program.param_name(param));
            let help = "none may be blanked, so the solution or the layout decides where they lie; ask for no symmetry";
            return Err(Diagnostic::new(Code::BadFlag, message).help(help).into());
        }
        if let Some(param) = self.wanted.size.and_then(|[rows, _]| clues.without_rows(rows)) {
            let message = format!("the rules do not take their size from `{}`", self.program.param_name(param));
            return Err(Diagnostic::new(Code::WrongSize, message).into());
        }
        Ok(Draw { solution, dice, clues })
    }

    /// What all the clues of a draw leave in doubt. `None` if that is more than `most` variables, or if the clues rule
    /// the solution out.
    fn doubt(&self, draw: &Draw, most: usize) -> Result<Option<Doubt>, Unmade> {
        let params = draw.clues.params(&draw.clues.arranged(self.wanted.symmetry).0);
        let full = match ground(self.program, Variation { params: &params, ..Variation::default() }, &self.settings) {
            Err(Unmade::Faulty(errors)) if errors.iter().all(|it| it.code == Code::FailedCheck) => return Ok(None),
            full => full?.model.bare,
        };
        // If the clues change which variables there are, only the last check can tell.
        if full.variable_count() != draw.solution.len() {
            return Ok(Some(Doubt { open: Vec::new(), slack: 0 }));
        }
        Ok(query::doubt(&full, &draw.solution, most, &self.settings))
    }

    /// A draw like this one that its clues leave nothing in doubt about. The stage changes along with the layout.
    fn mended(&mut self, stage: &mut Stage, mut draw: Draw) -> Result<Option<Draw>, Unmade> {
        let Some(mut doubt) = self.doubt(&draw, usize::MAX)? else {
            self.misses.ruled_out += 1;
            return Ok(None);
        };
        let measure = |doubt: &Doubt| (doubt.open.len(), doubt.slack);
        let most_idle = IDLE_CHANGES_PER_CELL * self.size().iter().product::<usize>();
        let (mut least, mut idle, mut stuck) = (measure(&doubt), 0, 0);
        while let Some(&variable) = doubt.open.choose(&mut self.random) {
            if idle == most_idle || self.settings.stop.is_due() {
                self.misses.several += 1;
                self.misses.idle_changes += idle;
                return Ok(None);
            }
            (idle, stuck) = (idle + 1, stuck + 1);
            let Some((changed, new_stage)) = self.change_near(variable, stage, &draw)? else { continue };
            let worst = if stuck < CHANGES_BEFORE_A_KICK { measure(&doubt) } else { (least.0 + KICK, u64::MAX) };
            let left = self.doubt(&changed, worst.0)?;
            let Some(left) = left.filter(|left| measure(left) <= worst) else { continue };
            if measure(&left) != measure(&doubt) {
                stuck = 0;
            }
            if measure(&left) < least {
                (least, idle) = (measure(&left), 0);
            }
            if let Some(new) = new_stage {
                *stage = new;
            }
            (draw, doubt) = (changed, left);
        }
        Ok(Some(draw))
    }

    /// Changes one of three things around a variable: the dice of the clues, those of the layout, or the solution. A new
    /// layout comes with its stage. `None` if nothing has changed, or the new layout has no solution.
    fn change_near(
        &mut self,
        variable: usize,
        stage: &mut Stage,
        old: &Draw,
    ) -> Result<Option<(Draw, Option<Stage>)>, Unmade> {
        let model = stage.grounded.model.clone();
        let (place, size @ [height, _]) = place_of(&model, variable);
        let symmetry = self.wanted.symmetry;
        // A clue that may be blanked is shown only with its partner, so the cure may lie on the other side.
        let has_partners = symmetry != Symmetry::None && old.clues.may_be_blanked();
        let centre = if has_partners && self.random.random() { symmetry.image(place, size) } else { place };
        let (solution, dice, new_stage) = if height > 1 && old.dice.is_read() && self.random.random_ratio(2, 3) {
            (old.solution.clone(), self.rolled_near(centre, &old.dice), None)
        } else if height > 1 && stage.dice.is_read() && self.random.random() {
            let dice = self.rolled_near(centre, &stage.dice);
            let params = self.program.laid_out(&self.blanks, &dice)?;
            let new = if params == stage.params { None } else { self.stage_for(params, dice, &old.solution)? };
            let Some(new) = new else { return Ok(None) };
            (new.drawer.latest().into(), old.dice.clone(), Some(new))
        } else {
            let reach = self.random.random_range(REACHES);
            let is_near = |place: [usize; 2]| place.iter().zip(centre).all(|(a, b)| a.abs_diff(b) <= reach);
            // Where a rule ties the two sides, one can change only with the other.
            let is_free = |other| {
                let (place, size) = place_of(&model, other);
                is_near(place) || stage.dice.has_paired.get() && is_near(symmetry.image(place, size))
            };
            let solution = stage.drawer.redraw(&old.solution, is_free, &mut self.random);
            if solution == old.solution {
                return Ok(None);
            }
            (solution, old.dice.clone(), None)
        };
        let new = self.with_clues(new_stage.as_ref().unwrap_or(stage), solution, dice)?;
        let is_same = new_stage.is_none() && new.solution == old.solution && new.clues.is_like(&old.clues);
        Ok((!is_same).then_some((new, new_stage)))
    }

    fn rolled_near(&mut self, centre: [usize; 2], dice: &Dice) -> Dice {
        let mut dice = dice.clone();
        for _ in 0..self.random.random_range(1..=4) {
            dice.roll_again(centre.map(|at| at as i64 + 1 + self.random.random_range(-1..=1)), self.random.random());
        }
        dice
    }
}
