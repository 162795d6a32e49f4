//! Optimises a small problem by trying every assignment, changing one variable at a time and updating an invariant
//! graph. Where bounds say next to nothing about the cost, as with squares of sums, that is far quicker than
//! propagating.

use super::{Best, FULL_SHARE, Searched, Searcher};
use crate::base::budget::{Budget, Statistics, Step};
use crate::model::{Cube, TermId, VarId};
use crate::search::analyse::{LinearForm, Problem};
use crate::search::invariants::{Design, InvariantGraph};
use std::sync::Arc;

/// The most assignments that are attempted, about a minute's work. Up to `FEW_ASSIGNMENTS`, about a second's, the
/// searcher asks for a larger share.
const MOST_ASSIGNMENTS: u64 = 1 << 28;
const FEW_ASSIGNMENTS: u64 = 1 << 22;
const MOST_VALUES: u64 = 1 << 16;

pub struct Odometer {
    problem: Arc<Problem>,
    graph: InvariantGraph,
    assignments: u64,
    /// One wheel for each variable that has a choice. The first turns fastest.
    wheels: Vec<Wheel>,
    is_finished: bool,
    /// Whether the present assignment has yet to be checked.
    is_fresh: bool,
    to_beat: i128,
    cube: Cube,
    steps: u64,
}

/// A variable that cycles through its values. It is not reset when a slower wheel turns, so each step changes exactly
/// one variable, as in a Gray code.
struct Wheel {
    variable: VarId,
    values: Vec<i64>,
    place: usize,
    turns_left: usize,
}

impl Odometer {
    pub fn new(problem: &Arc<Problem>, cost: TermId) -> Option<Odometer> {
        let sizes = problem.roots().into_iter().map(|variable| problem.domains[variable].size());
        let count = sizes.map(|size| if size > MOST_VALUES { u64::MAX } else { size }).fold(1, u64::saturating_mul);
        let cost = LinearForm::of(&problem.model.terms, &[(1, cost)]).filter(|_| count <= MOST_ASSIGNMENTS)?;
        let graph = InvariantGraph::new(problem, &Design { cost: Some(&cost), ..Design::default() })?;
        Some(Odometer {
            problem: problem.clone(),
            graph,
            assignments: count,
            wheels: Vec::new(),
            is_finished: true,
            is_fresh: false,
            to_beat: i128::MAX,
            cube: Cube::new(),
            steps: 0,
        })
    }

    fn turn(&mut self) {
        for wheel in &mut self.wheels {
            if wheel.turns_left > 0 {
                wheel.turns_left -= 1;
                wheel.place = (wheel.place + 1) % wheel.values.len();
                self.graph.set(wheel.variable, wheel.values[wheel.place]);
                self.graph.settle();
                self.graph.keep();
                return;
            }
            wheel.turns_left = wheel.values.len() - 1;
        }
        self.is_finished = true;
    }

    /// Checks the cube's restrictions on aliases, which have no wheel. The wheels take only values that the cube
    /// allows.
    fn is_in_cube(&self) -> bool {
        self.cube.iter().all(|(variable, set)| set.contains(self.graph.value(*variable).into()))
    }
}

impl Searcher for Odometer {
    fn name(&self) -> &'static str {
        "odometer"
    }

    fn start(&mut self, cube: &Cube) {
        let within = self.problem.within(cube);
        self.cube.clone_from(cube);
        self.wheels.clear();
        self.is_finished = within.is_contradictory;
        self.is_fresh = true;
        for variable in self.graph.choices.clone().into_iter().filter(|_| !within.is_contradictory) {
            let values: Vec<i64> = within.domains[variable].values().collect();
            self.graph.set(variable, values[0]);
            self.wheels.push(Wheel { variable, place: 0, turns_left: values.len() - 1, values });
        }
        self.wheels.retain(|wheel| wheel.turns_left > 0);
        self.graph.settle();
        self.graph.keep();
    }

    fn improve_on(&mut self, best: &Arc<Best>) {
        self.to_beat = best.cost;
    }

    fn next(&mut self, budget: &mut Budget, assignment: &mut [i64]) -> Searched {
        while !budget.is_spent() {
            if !std::mem::take(&mut self.is_fresh) && !self.is_finished {
                self.turn();
            }
            if self.is_finished {
                return Ok(Step::Exhausted);
            }
            self.steps += 1;
            budget.spend(1 + std::mem::take(&mut self.graph.work) / 3);
            if self.graph.broken().is_empty() && i128::from(self.graph.cost()) < self.to_beat && self.is_in_cube() {
                self.graph.write(&self.problem.variables, assignment);
                return Ok(Step::Solution);
            }
        }
        Ok(Step::Paused)
    }

    fn share(&self) -> u64 {
        if self.assignments <= FEW_ASSIGNMENTS { 4 * FULL_SHARE } else { FULL_SHARE }
    }

    fn statistics(&self) -> Statistics {
        Statistics { nodes: self.steps, ..Statistics::default() }
    }
}
