//! The rows and the stack of states, for one width of lane.
//!
//! The top bit of a lane says that it is still open. So a lane that is only that bit is a dead end, and a lane without
//! it holds the literal that was chosen.

use super::layout::{Layout, Literal};
use num_traits::{AsPrimitive, PrimInt};
use smallvec::SmallVec;
use std::sync::Arc;

/// Each node reads a whole state and a whole row, so both have to stay in cache.
const LARGEST_STATE_BYTES: usize = 4096;
const LARGEST_ROWS_BYTES: usize = 8 << 20;

pub trait Lane: PrimInt + AsPrimitive<u64> + Send + Sync {
    const BITS: usize;
    const OPEN: Self;

    fn of(number: usize) -> Self;
}

macro_rules! lanes {
    ($($lane:ty),*) => {$(
        impl Lane for $lane {
            const BITS: usize = <$lane>::BITS as usize;
            const OPEN: Self = 1 << (<$lane>::BITS - 1);

            #[inline(always)]
            fn of(number: usize) -> Self {
                number as Self
            }
        }
    )*};
}

lanes!(u16, u32, u64);

pub struct Rows<L> {
    /// Lanes in a state, padded to whole registers.
    pub width: usize,
    fresh: Vec<L>,
    /// For each literal, what to AND a state with to choose it.
    pub choose: Vec<L>,
    /// For each literal, what to AND a state with to rule it out. Empty unless `count_in_blocks` applies.
    pub refuse: Vec<L>,
    /// The literal of each bit of a state, at the index `lane * BITS + bit`.
    pub literals: Vec<u16>,
    /// Each literal's lanes, with its bit in each.
    pub places: Vec<SmallVec<[(u16, L); 4]>>,
}

#[derive(Clone)]
pub struct Board<L> {
    pub rows: Arc<Rows<L>>,
    /// The states that are still to be searched are the first `depth` here. After `Step::Solution`, the solution is the
    /// state that follows them.
    pub stack: Vec<L>,
    pub depth: usize,
    pub nodes: u64,
}

impl<L: Lane> Board<L> {
    /// The widest state that `count_in_blocks` is compiled for.
    pub const MOST_LANES_IN_BLOCKS: usize = 64;

    #[inline(always)]
    pub fn new(layout: &Layout) -> Option<Self> {
        let width = if layout.lanes.len() <= 16 { 16 } else { layout.lanes.len().next_multiple_of(32) };
        let count = layout.literal_count();
        if width * size_of::<L>() > LARGEST_STATE_BYTES || count * width * size_of::<L>() > LARGEST_ROWS_BYTES {
            return None;
        }
        // Literals are numbered in 16 bits.
        u16::try_from(count).ok()?;
        let mut fresh = vec![L::zero(); width];
        let mut literals = vec![0; width * L::BITS];
        let mut places: Vec<SmallVec<[(u16, L); 4]>> = vec![SmallVec::new(); count];
        for (lane, members) in layout.lanes.iter().enumerate() {
            fresh[lane] = L::OPEN | ((L::one() << members.len()) - L::one());
            for (bit, literal) in members.iter().enumerate() {
                literals[lane * L::BITS + bit] = *literal as u16;
                places[*literal].push((lane as u16, L::one() << bit));
            }
        }
        let strike = |rows: &mut [L], row: Literal, literal: Literal| {
            strike(&mut rows[row * width..][..width], &places[literal]);
        };
        let mut choose = vec![L::max_value(); count * width];
        for &(a, b) in &layout.clashes {
            strike(&mut choose, a, b);
            strike(&mut choose, b, a);
        }
        let mut rivals = vec![L::max_value(); width];
        for members in &layout.lanes {
            rivals.fill(L::max_value());
            for member in members {
                strike(&mut rivals, 0, *member);
            }
            for member in members {
                for (lane, mask) in choose[member * width..][..width].iter_mut().zip(&rivals) {
                    *lane = *lane & *mask;
                }
            }
        }
        // Counting in blocks branches on every state, so there must be a lane to branch on.
        let counts_in_blocks = width <= Self::MOST_LANES_IN_BLOCKS && !layout.lanes.is_empty();
        let mut refuse = vec![L::max_value(); if counts_in_blocks { count * width } else { 0 }];
        for (literal, places) in places.iter().enumerate() {
            for &(lane, bit) in places {
                choose[literal * width + usize::from(lane)] = bit;
            }
            if !refuse.is_empty() {
                strike(&mut refuse, literal, literal);
            }
        }
        Some(Board {
            rows: Arc::new(Rows { width, fresh, choose, refuse, literals, places }),
            stack: Vec::new(),
            depth: 0,
            nodes: 0,
        })
    }

    pub fn start(&mut self, ruled_out: Option<Vec<Literal>>) {
        self.stack.clone_from(&self.rows.fresh);
        for literal in ruled_out.iter().flatten() {
            strike(&mut self.stack, &self.rows.places[*literal]);
        }
        self.depth = usize::from(ruled_out.is_some() && !self.stack.contains(&L::OPEN));
    }

    /// Whether a state of the stack still has a literal.
    #[inline]
    pub fn has(&self, state: usize, literal: Literal) -> bool {
        let holds =
            |(lane, bit): &(u16, L)| self.stack[state * self.rows.width + usize::from(*lane)] & *bit != L::zero();
        self.rows.places[literal].first().is_some_and(holds)
    }

    /// The literal that is chosen in a lane of the last solution.
    #[inline]
    pub fn chosen(&self, lane: usize) -> Literal {
        let bit = self.stack[self.depth * self.rows.width + lane].trailing_zeros() as usize;
        self.rows.literals[lane * L::BITS + bit].into()
    }
}

#[inline(always)]
pub fn strike<L: Lane>(state: &mut [L], places: &[(u16, L)]) {
    for &(lane, bit) in places {
        state[usize::from(lane)] = state[usize::from(lane)] & !bit;
    }
}
