//! A board for lanes of any width, as in exact cover. A state has one bit for each literal that is left, and then one
//! for each lane that is open. A lane is a mask over the literals.

use super::layout::{Layout, Literal};
use crate::base::budget::{Budget, Step};
use std::ops::Range;
use std::sync::Arc;

/// The rows grow with the square of the number of literals.
const LARGEST_ROWS_BYTES: usize = 32 << 20;
/// A step on a block is about one vector instruction, so many make one unit of work.
const STEPS_IN_A_UNIT: usize = 12;

/// As many words as the widest register holds.
type Block = [u64; 8];
const BLOCK_BITS: usize = 512;

struct Rows {
    /// Blocks in a state, and how many of them hold literals.
    width: usize,
    literal_blocks: usize,
    fresh: Vec<Block>,
    /// For each literal, what to AND a state with to choose it.
    choose: Vec<Block>,
    lanes: Vec<LaneMask>,
}

struct LaneMask {
    /// The blocks that the lane's literals are in.
    blocks: Range<usize>,
    /// The lane's literals as bits, over `blocks` alone.
    mask: Vec<Block>,
}

#[derive(Clone)]
pub struct Spread {
    rows: Arc<Rows>,
    /// The stack of states, which works as `Board::stack` does.
    stack: Vec<Block>,
    pub depth: usize,
    pub nodes: u64,
}

fn word(blocks: &mut [Block], bit: usize) -> &mut u64 {
    &mut blocks.as_flattened_mut()[bit / 64]
}

fn strike(blocks: &mut [Block], bit: usize) {
    *word(blocks, bit) &= !(1 << (bit % 64));
}

impl Spread {
    pub fn new(layout: &Layout) -> Option<Spread> {
        let count = layout.literal_count();
        let literal_blocks = count.div_ceil(BLOCK_BITS);
        let width = literal_blocks + layout.lanes.len().div_ceil(BLOCK_BITS);
        if count * width * size_of::<Block>() > LARGEST_ROWS_BYTES {
            return None;
        }
        let mut fresh = vec![[0; 8]; width];
        let mut choose = vec![[u64::MAX; 8]; count * width];
        let mut lanes = Vec::new();
        for (lane, members) in layout.lanes.iter().enumerate() {
            let mut mask = vec![[0; 8]; width];
            let bits = members.iter().copied().chain([literal_blocks * BLOCK_BITS + lane]);
            for bit in bits {
                for blocks in [&mut mask, &mut fresh] {
                    *word(blocks, bit) |= 1 << (bit % 64);
                }
            }
            for &member in members {
                let row = &mut choose[member * width..][..width];
                for (word, mask) in row.as_flattened_mut().iter_mut().zip(mask.as_flattened()) {
                    *word &= !mask;
                }
                *word(row, member) |= 1 << (member % 64);
            }
            let blocks = members.iter().min()? / BLOCK_BITS..members.iter().max()? / BLOCK_BITS + 1;
            lanes.push(LaneMask { blocks: blocks.clone(), mask: mask[blocks].to_vec() });
        }
        for &(a, b) in &layout.clashes {
            strike(&mut choose[a * width..], b);
            strike(&mut choose[b * width..], a);
        }
        Some(Spread {
            rows: Arc::new(Rows { width, literal_blocks, fresh, choose, lanes }),
            stack: Vec::new(),
            depth: 0,
            nodes: 0,
        })
    }

    pub fn start(&mut self, ruled_out: Option<Vec<Literal>>) {
        self.stack.clone_from(&self.rows.fresh);
        for literal in ruled_out.iter().flatten() {
            strike(&mut self.stack, *literal);
        }
        self.depth = usize::from(ruled_out.is_some());
    }

    /// Whether a state of the stack still has a literal.
    #[inline]
    pub fn has(&self, state: usize, literal: Literal) -> bool {
        self.stack[state * self.rows.width..].as_flattened()[literal / 64] >> (literal % 64) & 1 == 1
    }

    /// The literal that is chosen in a lane of the last solution.
    pub fn chosen(&self, lane: usize) -> Literal {
        self.rows.first(&self.stack[self.depth * self.rows.width..], lane).expect("every lane has chosen")
    }

    #[inline(always)]
    pub fn count(&mut self, budget: &mut Budget, found: &mut u64) -> Step {
        loop {
            match self.descend(budget) {
                Step::Solution => *found += 1,
                step => return step,
            }
        }
    }

    /// Depth first, up to the next solution.
    #[inline(always)]
    pub fn descend(&mut self, budget: &mut Budget) -> Step {
        let rows = &*self.rows;
        let width = rows.width;
        while self.depth > 0 {
            if budget.is_spent() {
                return Step::Paused;
            }
            self.stack.resize(self.stack.len().max((self.depth + 1) * width), [0; 8]);
            let (state, above) = self.stack[(self.depth - 1) * width..].split_at_mut(width);
            let Some((choices, lane)) = rows.fewest(state, budget) else {
                self.depth -= 1;
                return Step::Solution;
            };
            let Some(literal) = rows.first(state, lane) else {
                self.depth -= 1;
                continue;
            };
            self.nodes += 1;
            let row = rows.choose[literal * width..][..width].as_flattened();
            if choices == 1 {
                for (word, mask) in state.as_flattened_mut().iter_mut().zip(row) {
                    *word &= mask;
                }
            } else {
                for (child, (word, mask)) in
                    above.as_flattened_mut().iter_mut().zip(state.as_flattened().iter().zip(row))
                {
                    *child = word & mask;
                }
                strike(state, literal);
                self.depth += 1;
            }
        }
        Step::Exhausted
    }
}

impl Rows {
    #[inline(always)]
    fn first(&self, state: &[Block], lane: usize) -> Option<Literal> {
        let LaneMask { blocks, mask } = &self.lanes[lane];
        let left = state[blocks.clone()].as_flattened().iter().zip(mask.as_flattened()).map(|(word, mask)| word & mask);
        let (place, bits) = left.enumerate().find(|(_, bits)| *bits != 0)?;
        Some(blocks.start * BLOCK_BITS + place * 64 + bits.trailing_zeros() as usize)
    }

    /// The open lane with the fewest literals, as `(number of literals, lane)`. `None` if no lane is open.
    #[inline(always)]
    fn fewest(&self, state: &[Block], budget: &mut Budget) -> Option<(u64, usize)> {
        let mut best = None::<(u64, usize)>;
        let mut work = 8 + 2 * self.width;
        'lanes: for (place, &word) in state[self.literal_blocks..].as_flattened().iter().enumerate() {
            let mut open = word;
            while open != 0 {
                let lane = place * 64 + open.trailing_zeros() as usize;
                open &= open - 1;
                let LaneMask { blocks, mask } = &self.lanes[lane];
                let mut counts = [0; 8];
                for (block, mask) in state[blocks.clone()].iter().zip(mask) {
                    for word in 0..8 {
                        counts[word] += u64::from((block[word] & mask[word]).count_ones());
                    }
                }
                let found = (counts.iter().sum(), lane);
                work += 2 + mask.len();
                best = Some(best.map_or(found, |best| best.min(found)));
                if found.0 == 0 {
                    break 'lanes;
                }
            }
        }
        budget.spend(work / STEPS_IN_A_UNIT);
        best
    }
}
