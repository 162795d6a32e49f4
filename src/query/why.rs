//! A small set of instances that cannot hold together.

use super::Settings;
use super::selectors::{Allowance, Selectors, Trial};
use crate::base::budget::Budget;
use crate::model::{Cone, Cube, Model, VarId};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// The minimal conflict that is found depends on the order of the instances. This many further orders are tried in
/// search of a smaller one, within `WORK_ON_MORE_ORDERS`.
const MORE_ORDERS: usize = 12;
const WORK_ON_MORE_ORDERS: u64 = 10_000_000;
const MOST_VALUES_ROTATED: usize = 16;

pub struct Conflict {
    /// In file order.
    pub instances: Vec<usize>,
    pub is_minimal: bool,
}

/// A small set of instances that cannot hold together within the cube. The model must have no solution there.
pub fn conflict(model: &Arc<Model>, cube: &Cube, settings: &Settings, budget: Budget) -> Conflict {
    let mut order: Vec<usize> = (0..model.instances.len()).collect();
    let mut whole = Selectors::of_instances(model, &order, cube, settings);
    let mut allowance = Allowance { stop: &settings.stop, budget };
    let mut best = Conflict { instances: order.clone(), is_minimal: false };
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    for attempt in 0..=MORE_ORDERS {
        let Some(Trial::Clash(mut instances)) = whole.try_out(&order, &mut allowance) else { break };
        allowance.budget.spend(20 * model.variable_count());
        let mut rotation = Rotation::new(model, &instances, cube);
        let rotate = |selectors: &Selectors<usize>, clash: &[usize], broken, needed: &mut FxHashSet<usize>| {
            rotation.run(selectors.assignment(), clash, broken, needed);
        };
        let is_minimal = Selectors::of_instances(model, &instances, cube, settings).extract_mus(
            &[],
            &mut instances,
            &mut allowance,
            rotate,
        );
        if attempt == 0 || is_minimal && instances.len() < best.instances.len() {
            best = Conflict { instances, is_minimal };
        }
        if best.instances.len() <= 2 || best.instances.len() == order.len() || !is_minimal {
            break;
        }
        allowance.budget = Budget::new(allowance.budget.left().min(WORK_ON_MORE_ORDERS));
        if attempt == 0 { order.reverse() } else { order.shuffle(&mut random) }
    }
    best.instances.sort_unstable();
    best
}

/// Model rotation (Belov and Marques-Silva, 2011). An assignment that breaks only one instance of a conflict shows that
/// this instance is needed. Changing one variable often repairs it and breaks exactly one other, which is then shown to
/// be needed too, without a search.
struct Rotation<'m> {
    model: &'m Model,
    cones: FxHashMap<usize, Cone>,
    /// For each variable that may be changed, the instances that mention it.
    users: FxHashMap<VarId, Vec<usize>>,
}

impl<'m> Rotation<'m> {
    fn new(model: &'m Model, instances: &[usize], cube: &Cube) -> Self {
        let cones: FxHashMap<_, _> = instances
            .iter()
            .map(|instance| (*instance, Cone::of(&model.terms, model.instances[*instance].term)))
            .collect();
        let mut users: FxHashMap<VarId, Vec<usize>> = FxHashMap::default();
        for instance in instances {
            for variable in &cones[instance].variables {
                users.entry(*variable).or_default().push(*instance);
            }
        }
        let in_cost = model.costs_defined().flat_map(|cost| Cone::of(&model.terms, cost).variables);
        for variable in cube.iter().map(|(variable, _)| *variable).chain(in_cost) {
            drop(users.remove(&variable));
        }
        Rotation { model, cones, users }
    }

    fn run(&mut self, mut assignment: Vec<i64>, clash: &[usize], mut broken: usize, needed: &mut FxHashSet<usize>) {
        let clash: FxHashSet<usize> = clash.iter().copied().collect();
        let mut scratch = Vec::new();
        loop {
            let variables = self.cones[&broken]
                .variables
                .iter()
                .filter(|variable| self.users.contains_key(variable))
                .take(MOST_VALUES_ROTATED);
            let mut changes = variables.flat_map(|variable| {
                self.model.array_of(*variable).domain.values().take(MOST_VALUES_ROTATED).map(|value| (*variable, value))
            });
            let next = changes.find_map(|(variable, value)| {
                let changed = |other| if other == variable { value } else { assignment[other] };
                let mut holds =
                    |instance: &usize| self.cones[instance].value(&self.model.terms, &mut scratch, changed) == 1;
                if !holds(&broken) {
                    return None;
                }
                let mut now_broken =
                    self.users[&variable].iter().filter(|instance| clash.contains(instance) && !holds(instance));
                now_broken
                    .next()
                    .filter(|only| !needed.contains(*only) && now_broken.next().is_none())
                    .map(|only| (variable, value, *only))
            });
            let Some((variable, value, only)) = next else { return };
            assignment[variable] = value;
            broken = only;
            needed.insert(only);
        }
    }
}
