//! The textbook's state-space tree: walked node by node, or estimated from random probes.

mod estimate;
mod searcher;
mod walk;

pub use estimate::{Estimate, Magnitude, Probes, Quantity, estimate};
pub use searcher::Plain;
pub use walk::{Verdict, Walk};

use crate::model::{Cone, Interval, Model, VarId};
use std::sync::Arc;

/// Decides whether a node is promising: whether no instance is false yet, by interval arithmetic.
struct Judge {
    model: Arc<Model>,
    order: Vec<VarId>,
    /// How many variables at the start of `order` are visible.
    visible: usize,
    /// Each variable's index in `order`. Its entry in `values` is valid only at nodes that are deeper than that index.
    levels: Vec<usize>,
    values: Vec<i64>,
    cones: Vec<Cone>,
    /// For each depth, the instances that mention the variable assigned last. For the root, all the instances.
    touched: Vec<Vec<usize>>,
    scratch: Vec<Interval>,
    work: usize,
}

impl Judge {
    fn new(model: &Arc<Model>) -> Self {
        let order = model.variables_in_order();
        let mut levels = vec![0; order.len()];
        for (level, variable) in order.iter().enumerate() {
            levels[*variable] = level;
        }
        let cones: Vec<Cone> = model.instances.iter().map(|instance| Cone::of(&model.terms, instance.term)).collect();
        let mut touched = vec![Vec::new(); order.len() + 1];
        touched[0].extend(0..cones.len());
        for (instance, cone) in cones.iter().enumerate() {
            for variable in &cone.variables {
                touched[levels[*variable] + 1].push(instance);
            }
        }
        let visible = model.visible_variables().count();
        Judge {
            model: model.clone(),
            values: vec![0; order.len()],
            order,
            visible,
            levels,
            cones,
            touched,
            scratch: Vec::new(),
            work: 0,
        }
    }

    /// The number of children of a promising node.
    fn children(&self, depth: usize) -> usize {
        self.order.get(depth).map_or(0, |variable| self.model.array_of(*variable).domain.size())
    }

    /// Moves to a child of the node at `depth`, and returns the first instance that is false there.
    fn enter(&mut self, depth: usize, child: usize) -> Option<usize> {
        let variable = self.order[depth];
        self.values[variable] = self.model.array_of(variable).domain.value(child);
        self.clash(depth + 1)
    }

    fn clash(&mut self, depth: usize) -> Option<usize> {
        let given = |variable: VarId| (self.levels[variable] < depth).then(|| self.values[variable]);
        self.work += 1;
        self.touched[depth].iter().copied().find(|instance| {
            self.work += self.cones[*instance].work;
            self.cones[*instance].is_false(&self.model, &mut self.scratch, given)
        })
    }
}

/// The number of nodes in the tree with nothing pruned.
pub fn unpruned(model: &Model) -> Magnitude {
    let size_of = |variable| Magnitude::of(model.array_of(variable).domain.size() as f64);
    let sizes = model.variables_in_order().into_iter().map(size_of);
    sizes.rev().fold(Magnitude::ONE, |below, size| below.times(size).plus(Magnitude::ONE))
}
