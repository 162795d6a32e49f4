//! Reads a problem as a tour: one cycle through some nodes, with a cost on each arc, and with quantities that are
//! carried along it. What does not fit that form is left over as a smaller problem.

mod lists;
mod order;
mod precedences;
mod successors;
mod supposing;

pub use precedences::Precedence;

use super::followers::dominated;
use super::{LinearForm, Problem};
use crate::model::{IntSet, Lists, VarId};
use precedences::Timing;

/// What an arc that is not allowed costs. All the other arcs of a tour together cost less than half of it.
pub const FORBIDDEN: i64 = 1 << 48;
const DEAREST_ARC: i128 = 1 << 34;
/// A matrix has a cell for each pair of nodes, so their number is limited.
const MOST_NODES: usize = 3200;
const FEWEST_NODES: usize = 3;

pub struct TourShape {
    pub nodes: usize,
    pub spelling: Spelling,
    /// The cost of the arc from `a` to `b` is at `a * nodes + b`. An arc from a node to itself leaves it out.
    pub costs: Vec<i64>,
    pub totals: Vec<Total>,
    pub dimensions: Vec<Dimension>,
    /// If the tour is that of a list variable. Its heads must then keep their order.
    pub lists: Option<Lists>,
    pub timing: Timing,
    /// The other rules, and the rest of the cost.
    pub rest: Problem,
    pub rest_of_cost: LinearForm,
}

/// How the model's variables state the tour. `codes` has the value that stands for each node.
pub enum Spelling {
    /// Each node has a variable for the next.
    Successors { next: Vec<VarId>, codes: Vec<i64> },
    /// Each place has a variable for its node. If the tour is not closed, one more node joins its ends.
    Order { places: Vec<VarId>, codes: Vec<i64> },
}

/// A rule that keeps the sum of an amount over the tour's arcs in `low..=high`, such as a limit on its length.
pub struct Total {
    pub amounts: Vec<i64>,
    pub low: i64,
    pub high: i64,
}

/// A number at each node, such as a load or a time, which each arc ties to the number before it. The name is that of
/// OR-Tools' routing library.
pub struct Dimension {
    /// By node. A node may have none.
    pub variables: Vec<Option<VarId>>,
    /// By arc, like the costs.
    pub legs: Vec<Leg>,
    /// The nodes at which the number starts afresh, such as depots. There is at least one that cannot be left out.
    pub is_reset: Vec<bool>,
    /// For the first few nodes, the values that the number may have there. It is then never left a choice.
    pub allowed: Vec<IntSet>,
}

/// The least and the greatest value of a number.
pub type Window = (i32, i32);

/// Where an arc lets a dimension's number lie at its two ends, and by how much it may rise between them.
#[derive(Clone, Copy)]
pub struct Leg {
    pub before: Window,
    pub rise: Window,
    pub after: Window,
}

impl Leg {
    /// No window reaches this far, so a rise of this much either way is no limit.
    pub const FREE: Window = (-i32::MAX, i32::MAX);
}

impl TourShape {
    pub fn of(problem: &Problem, cost: &LinearForm) -> Option<TourShape> {
        if !problem.model.lists.is_empty() {
            // This fixes a variable such as the time at the depot, which would otherwise tie all the lists together.
            return successors::shape(&problem.within(&dominated(problem, cost)), cost);
        }
        successors::shape(problem, cost).or_else(|| order::shape(problem, cost))
    }

    /// The variables whose values follow from the tour.
    pub fn variables(&self) -> Vec<VarId> {
        let (Spelling::Successors { next: own, .. } | Spelling::Order { places: own, .. }) = &self.spelling;
        let carried = self.dimensions.iter().flat_map(|dimension| dimension.variables.iter().flatten());
        let of_lists = self.lists.iter().flat_map(|lists| lists.labels.clone().chain(lists.positions.clone()));
        own.iter().chain(carried).chain(&self.timing.variables).copied().chain(of_lists).collect()
    }

    /// Whether a node is one of several heads of lists, whose order no move may change.
    pub fn is_head(&self, node: u32) -> bool {
        self.lists.as_ref().is_some_and(|lists| node as usize >= lists.value_count && lists.head_count() > 1)
    }
}

fn arc_cost(cost: i128) -> Option<i64> {
    (cost.abs() <= DEAREST_ARC).then_some(cost as i64)
}
