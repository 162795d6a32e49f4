//! A small set of instances that cannot hold together.

use super::Settings;
use super::selectors::{Allowance, Selectors, Trial};
use crate::base::budget::Budget;
use crate::model::{Cone, Cube, IntSet, Model, VarId};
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
/// An instance with at most this many variables is local. A variable is near a conflict if a chain of `NEAR` local
/// instances leads to it. Far variables are worth fixing only if there are many.
const MOST_IN_A_LOCAL_INSTANCE: usize = 30;
const NEAR: usize = 3;
const FEWEST_FAR: usize = 1000;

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
        let mut selectors = Selectors::of_instances(model, &instances, cube, settings);
        selectors.trim(&mut instances);
        selectors.try_first(&far_variables_at_rest(model, &instances, cube));
        let rotation = Rotation::new(model, &instances, cube);
        let rotate = |selectors: &Selectors<usize>, clash: &[usize], broken, needed: &mut FxHashSet<usize>| {
            rotation.run(selectors.assignment(), clash, broken, needed);
        };
        let is_minimal = selectors.extract_mus(&[], &mut instances, &mut allowance, rotate);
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

/// The far variables of a conflict's one wide instance, each at its least value. A solution with a loop or a region near
/// the conflict is found much sooner than one that may wander over the whole grid.
fn far_variables_at_rest(model: &Model, conflict: &[usize], cube: &Cube) -> Cube {
    let scope = |instance: &usize| model.scope_of(*instance);
    let is_local = |instance: &usize| {
        Cone::is_narrow(&model.terms, [model.instances[*instance].term].into_iter(), MOST_IN_A_LOCAL_INSTANCE)
    };
    let (local, wide): (Vec<usize>, Vec<usize>) = conflict.iter().partition(|instance| is_local(instance));
    let [only] = wide[..] else { return Cube::new() };
    let mut far = scope(&only);
    if far.len() < FEWEST_FAR {
        return Cube::new();
    }
    let mut near = FxHashSet::from_iter(local.iter().flat_map(scope).chain(cube.iter().map(|(variable, _)| *variable)));
    let scopes = Vec::from_iter((0..model.instances.len()).filter(is_local).map(|instance| scope(&instance)));
    for _ in 0..NEAR {
        let touching = Vec::from_iter(scopes.iter().filter(|scope| scope.iter().any(|it| near.contains(it))));
        near.extend(touching.into_iter().flatten());
    }
    far.retain(|variable| !near.contains(variable));
    far.into_iter().map(|variable| (variable, IntSet::single(model.array_of(variable).domain.set.min()))).collect()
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
            users.remove(&variable);
        }
        users.retain(|variable, _| model.lists_owning(*variable).is_none());
        Rotation { model, cones, users }
    }

    fn run(&self, mut assignment: Vec<i64>, clash: &[usize], mut broken: usize, needed: &mut FxHashSet<usize>) {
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
