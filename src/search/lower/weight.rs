//! An estimate of what an engine for a problem would take, made without lowering it.

use super::MANY;
use super::scheduling::MOST_ORDERED;
use crate::model::{Global, Node, VarId};
use crate::search::analyse::Problem;

/// The bytes for each value literal, operand, pair of tasks, arc and state of an automaton, with their clauses.
const OF_A_VALUE: u64 = 450;
const OF_AN_OPERAND: u64 = 180;
const OF_A_PAIR: u64 = 600;
const OF_AN_ARC: u64 = 300;
const OF_A_STATE: u64 = 200;
/// Lowering takes about one unit of work for this many bytes.
const BYTES_IN_A_UNIT: u64 = 10;

#[derive(Clone, Copy)]
pub struct Weight {
    pub bytes: u64,
}

impl Weight {
    pub fn work(self) -> u64 {
        self.bytes / BYTES_IN_A_UNIT
    }
}

pub fn weight_of_engine(problem: &Problem) -> Weight {
    let terms = &problem.model.terms;
    let (mut bytes, mut is_timed) = (0, vec![false; problem.domains.len()]);
    for term in terms.ids() {
        terms[term].each_operand(|_| bytes += OF_AN_OPERAND);
        let Node::Global(global) = &terms[term] else { continue };
        bytes += match &**global {
            Global::Cumulative { tasks, .. } => {
                tasks.iter().filter_map(|task| terms.as_variable(task.start)).for_each(|start| is_timed[start] = true);
                if tasks.len() <= MOST_ORDERED { OF_A_PAIR * tasks.len().pow(2) as u64 / 2 } else { 0 }
            }
            Global::Rectangles(rectangles) => 2 * OF_A_PAIR * (rectangles.len() as u64).pow(2),
            Global::Circuit { next, .. } => {
                OF_AN_ARC
                    * next.iter().filter(|it| terms.as_constant(**it).is_none()).count() as u64
                    * next.len() as u64
            }
            Global::Regular(regular) => OF_A_STATE * regular.cells.len() as u64 * regular.automaton.next.len() as u64,
            _ => 0,
        };
    }
    // The start of a task has bounds only, however few its values.
    let values =
        |variable: &VarId| Some(problem.domains[*variable].size()).filter(|size| *size <= MANY && !is_timed[*variable]);
    Weight { bytes: bytes + OF_A_VALUE * problem.variables.iter().map(|it| values(it).unwrap_or(1)).sum::<u64>() }
}
