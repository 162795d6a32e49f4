//! Draws random solutions. A search with shuffled values still favours those that are quick to find, such as a tiny
//! loop. So each variable in turn is given a random value, which it keeps if a solution with that value is soon found.

use super::Settings;
use super::selectors::Allowance;
use crate::base::budget::{Budget, Stop};
use crate::model::{Model, VarId};
use crate::search::analyse::Problem;
use crate::search::engine::{Fact, Strategy};
use crate::search::lower::Lowering;
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use std::sync::Arc;

const WORK_ON_A_VALUE: u64 = 30_000;

pub struct Drawer {
    problem: Problem,
    lowering: Lowering,
    stop: Stop,
    solution: Vec<i64>,
}

impl Drawer {
    /// `Some(None)` if there is no solution, and `None` if the allowance runs out first. The first solution is looked for
    /// near `guess`, which may be empty.
    pub fn new(model: &Arc<Model>, guess: &[i64], budget: Budget, settings: &Settings) -> Option<Option<Drawer>> {
        let problem = Problem::new(model.clone(), &settings.tuning);
        if problem.is_contradictory {
            return Some(None);
        }
        let mut lowering = Lowering::new(&problem, None, settings.tuning);
        if guess.len() == model.variable_count() {
            lowering.engine.pin(Strategy::Activity);
            let possible = problem.visible().iter().filter(|it| problem.domains[**it].contains(guess[**it].into()));
            for fact in lowering.fixing(&Vec::from_iter(possible.copied()), guess) {
                lowering.engine.prefer(fact);
            }
        }
        let is_solved = Allowance { stop: &settings.stop, budget }.solve(&mut lowering.engine, &[])?;
        let mut solution = vec![0; model.variable_count()];
        lowering.read(&problem.variables, &mut solution);
        lowering.engine.pin(Strategy::Activity);
        Some(is_solved.then(|| Drawer { problem, lowering, stop: settings.stop.clone(), solution }))
    }

    /// The solution that was found last.
    pub fn latest(&self) -> &[i64] {
        &self.solution
    }

    pub fn draw(&mut self, random: &mut Xoshiro256PlusPlus) -> Vec<i64> {
        self.redraw(&self.solution.clone(), |_| true, random)
    }

    /// Draws the variables that are free anew, and keeps the other visible ones of a solution.
    pub fn redraw(
        &mut self,
        old: &[i64],
        is_free: impl Fn(VarId) -> bool,
        random: &mut Xoshiro256PlusPlus,
    ) -> Vec<i64> {
        let Drawer { problem, lowering, stop, solution } = self;
        solution.copy_from_slice(old);
        let (mut order, fixed): (Vec<VarId>, Vec<VarId>) = problem.visible().iter().partition(|it| is_free(**it));
        order.shuffle(random);
        let mut kept: Vec<Fact> = lowering.fixing(&fixed, solution);
        for variable in order {
            lowering.engine.probe(&kept, &mut { Budget::UNLIMITED });
            let values = lowering.possible(variable);
            let value = values.nth(random.random_range(0..values.size())).expect("it has that many");
            let present = std::mem::replace(&mut solution[variable], value);
            if value != present {
                let tried = [&kept[..], &lowering.fixing(&[variable], solution)].concat();
                match (Allowance { stop, budget: Budget::new(WORK_ON_A_VALUE) }).solve(&mut lowering.engine, &tried) {
                    Some(true) => lowering.read(&problem.variables, solution),
                    _ => solution[variable] = present,
                }
            }
            kept.extend(lowering.fixing(&[variable], solution));
        }
        solution.clone()
    }
}
