//! Forward checking on small domains, which are stored as bits side by side in vector registers.
//!
//! A *literal* is a variable with one of its values. A *lane* holds a bit for each of some literals, exactly one of
//! which must be chosen: the values of a variable, the places of a value in a permutation, or truths that add up to
//! one. Choosing a literal is one AND with a precomputed row, and the next choice is made in the lane with the fewest
//! bits.

mod board;
mod groups;
mod kernels;
mod layout;
mod spread;

use super::{FULL_SHARE, Searched, Searcher};
use crate::base::budget::{Budget, Statistics, Step};
use crate::model::Cube;
use crate::search::analyse::{Problem, Rule};
use board::Board;
use fearless_simd::{Level, dispatch};
use layout::Layout;
use num_bigint::BigUint;
use spread::Spread;
use std::sync::Arc;

/// With more lanes the searcher asks for a smaller share: each node is slow, and without learning it is likely to
/// thrash.
const MOST_CHEAP_LANES: usize = 512;

#[derive(Clone)]
pub struct Packed {
    layout: Arc<Layout>,
    board: Width,
    level: Level,
}

#[derive(Clone)]
enum Width {
    Narrow(Board<u16>),
    Medium(Board<u32>),
    Wide(Board<u64>),
    Spread(Spread),
}

macro_rules! on_board {
    ($width:expr, $board:ident => $action:expr) => {
        match $width {
            Width::Narrow($board) => $action,
            Width::Medium($board) => $action,
            Width::Wide($board) => $action,
            Width::Spread($board) => $action,
        }
    };
}

impl Packed {
    /// `None` if the problem is too large, or has a rule or a hidden variable that does not suit.
    pub fn new(problem: &Problem, seed: Option<u64>) -> Option<Packed> {
        Packed::with_level(problem, seed, Level::new())
    }

    pub fn suits_rule(problem: &Problem, rule: &Rule) -> bool {
        !layout::needs_table(problem, rule) || problem.is_narrow(rule, 2)
    }

    pub fn with_level(problem: &Problem, seed: Option<u64>, level: Level) -> Option<Packed> {
        let layout = Layout::new(problem, seed)?;
        let board = match layout.widest_lane() {
            ..16 => Width::Narrow(dispatch!(level, _simd => Board::new(&layout))?),
            16..32 => Width::Medium(dispatch!(level, _simd => Board::new(&layout))?),
            32..64 => Width::Wide(dispatch!(level, _simd => Board::new(&layout))?),
            _ => Width::Spread(Spread::new(&layout)?),
        };
        Some(Packed { layout: Arc::new(layout), board, level })
    }
}

impl Searcher for Packed {
    fn name(&self) -> &'static str {
        "packed"
    }

    fn start(&mut self, cube: &Cube) {
        let ruled_out = self.layout.outside(cube);
        on_board!(&mut self.board, board => board.start(ruled_out));
    }

    fn next(&mut self, budget: &mut Budget, assignment: &mut [i64]) -> Searched {
        on_board!(&mut self.board, board => {
            let step = dispatch!(self.level, _simd => board.descend(budget));
            if step == Step::Solution {
                self.layout.read(|lane| board.chosen(lane), |literal| board.has(board.depth, literal), assignment);
            }
            Ok(step)
        })
    }

    fn count(&mut self, budget: &mut Budget, _scratch: &mut [i64], found: &mut BigUint) -> Searched {
        let mut more = 0;
        let step = on_board!(&mut self.board, board => dispatch!(self.level, _simd => board.count(budget, &mut more)));
        *found += more;
        Ok(step)
    }

    fn open(&self) -> Option<Vec<Cube>> {
        on_board!(&self.board, board => {
            Some((0..board.depth).map(|state| self.layout.cube(|literal| board.has(state, literal))).collect())
        })
    }

    fn share(&self) -> u64 {
        if self.layout.lanes.len() > MOST_CHEAP_LANES { FULL_SHARE / 4 } else { FULL_SHARE }
    }

    fn statistics(&self) -> Statistics {
        Statistics { nodes: on_board!(&self.board, board => board.nodes), ..Statistics::default() }
    }
}
