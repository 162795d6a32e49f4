//! The two search loops. They are plain loops over lanes, inlined into a caller for each instruction set, where the
//! compiler turns them into vector code.

use super::board::{Board, Lane, strike};
use super::layout::MOST_LANES;
use crate::base::budget::{Budget, Step};

/// How many states `count_in_blocks` takes off the stack together.
const BLOCK: usize = 32;
/// The number of low bits of a `rank` that hold the lane's index.
const LANE_BITS: usize = MOST_LANES.ilog2() as usize;
/// A pass over a state is a few vector instructions, so its work goes by size.
const BYTES_IN_A_UNIT: usize = 256;

/// Orders the lanes: dead ends first, then open lanes by their number of literals, then those that are done.
#[inline(always)]
fn rank<L: Lane>(lane: L, place: usize) -> L {
    let flipped = lane ^ L::OPEN;
    (flipped & L::OPEN) | L::of(flipped.count_ones() as usize) << LANE_BITS | L::of(place)
}

#[inline(always)]
fn best_rank<L: Lane>(state: &[L]) -> usize {
    let mut best = L::max_value();
    for (place, lane) in state.iter().enumerate() {
        best = best.min(rank(*lane, place));
    }
    best.as_() as usize
}

impl<L: Lane> Board<L> {
    /// Depth first, up to the next solution.
    #[inline(always)]
    pub fn descend(&mut self, budget: &mut Budget) -> Step {
        let rows = &*self.rows;
        let width = rows.width;
        while self.depth > 0 {
            if budget.is_spent() {
                return Step::Paused;
            }
            budget.spend(1 + width * size_of::<L>() / BYTES_IN_A_UNIT);
            if self.stack.len() < (self.depth + 1) * width {
                self.stack.resize((self.depth + 1) * width, L::zero());
            }
            let (state, above) = self.stack[(self.depth - 1) * width..].split_at_mut(width);
            let best = best_rank(state);
            let lane = best % MOST_LANES;
            let choices = best >> LANE_BITS;
            if choices == 0 || choices >= L::BITS {
                self.depth -= 1;
                if choices == 0 {
                    continue;
                }
                return Step::Solution;
            }
            self.nodes += 1;
            let literal = usize::from(rows.literals[lane * L::BITS + state[lane].trailing_zeros() as usize]);
            let row = &rows.choose[literal * width..][..width];
            if choices == 1 {
                for (lane, mask) in state.iter_mut().zip(row) {
                    *lane = *lane & *mask;
                }
            } else {
                for (child, (lane, mask)) in above.iter_mut().zip(state.iter().zip(row)) {
                    *child = *lane & *mask;
                }
                strike(state, &rows.places[literal]);
                self.depth += 1;
            }
        }
        Step::Exhausted
    }

    #[inline(always)]
    pub fn count(&mut self, budget: &mut Budget, found: &mut u64) -> Step {
        match self.rows.width {
            _ if self.rows.refuse.is_empty() => loop {
                match self.descend(budget) {
                    Step::Solution => *found += 1,
                    step => return step,
                }
            },
            16 => self.count_in_blocks::<16>(budget, found),
            32 => self.count_in_blocks::<32>(budget, found),
            _ => self.count_in_blocks::<64>(budget, found),
        }
    }

    /// Counts solutions without branching on the data, since mispredicted branches cost more than instructions do. Both
    /// children of a state are always stored, and the top of the stack moves by 0 or 1. States are taken in blocks, so
    /// that the processor can overlap the work on them.
    #[inline(always)]
    fn count_in_blocks<const WIDTH: usize>(&mut self, budget: &mut Budget, found: &mut u64) -> Step {
        let rows = &*self.rows;
        let choose = rows.choose.as_chunks::<WIDTH>().0;
        let refuse = rows.refuse.as_chunks::<WIDTH>().0;
        let mut depth = self.depth;
        let mut solutions = 0;
        let mut block = [[L::zero(); WIDTH]; BLOCK];
        while depth > 0 && !budget.is_spent() {
            if self.stack.len() < (depth + BLOCK + 1) * WIDTH {
                self.stack.resize((depth + 4 * BLOCK) * WIDTH, L::zero());
            }
            let stack = self.stack.as_chunks_mut::<WIDTH>().0;
            let taken = depth.min(BLOCK);
            depth -= taken;
            block[..taken].copy_from_slice(&stack[depth..depth + taken]);
            for state in &block[..taken] {
                let lane = best_rank(state) % WIDTH;
                let literal = usize::from(rows.literals[lane * L::BITS + state[lane].trailing_zeros() as usize]);
                let refused = masked(state, &refuse[literal]);
                stack[depth] = refused.state;
                depth += usize::from(refused.is_alive);
                let chosen = masked(state, &choose[literal]);
                stack[depth] = chosen.state;
                depth += usize::from(chosen.is_alive & chosen.is_open);
                solutions += u64::from(!chosen.is_open);
            }
            self.nodes += taken as u64;
            budget.spend(1 + taken * WIDTH * size_of::<L>() / BYTES_IN_A_UNIT + taken / 4);
        }
        self.depth = depth;
        *found += solutions;
        if depth == 0 { Step::Exhausted } else { Step::Paused }
    }
}

struct Child<L, const WIDTH: usize> {
    state: [L; WIDTH],
    /// No lane is a dead end.
    is_alive: bool,
    /// Some lane is open.
    is_open: bool,
}

#[inline(always)]
fn masked<L: Lane, const WIDTH: usize>(state: &[L; WIDTH], mask: &[L; WIDTH]) -> Child<L, WIDTH> {
    let mut child = *state;
    let mut is_dead = false;
    let mut is_open = false;
    for lane in 0..WIDTH {
        child[lane] = state[lane] & mask[lane];
        is_dead |= child[lane] == L::OPEN;
        is_open |= child[lane] >= L::OPEN;
    }
    Child { state: child, is_alive: !is_dead, is_open }
}
