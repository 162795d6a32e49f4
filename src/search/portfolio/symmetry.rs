//! Symmetry as tasks: a few cubes that hold one solution out of each symmetric set, weighted by the size of the set.

use super::Task;
use crate::model::{IntSet, narrowed};
use crate::search::analyse::{Interchange, Problem, is_mirror_symmetric};
use num_bigint::BigUint;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

const MOST_TASKS: usize = 24;

/// With a seed, shuffles the values of each interchange, so that the seed decides which symmetric solution is found.
pub fn shuffled(mut interchanges: Vec<Interchange>, seed: Option<u64>) -> Vec<Interchange> {
    if let Some(mut random) = seed.map(Xoshiro256PlusPlus::seed_from_u64) {
        for interchange in &mut interchanges {
            interchange.values.shuffle(&mut random);
        }
    }
    interchanges
}

/// The tasks, as a stack with the first to be searched last, and the name of the symmetry if one was used.
pub fn tasks(problem: &Problem, interchanges: &[Interchange], may_mirror: bool) -> (Vec<Task>, Option<&'static str>) {
    let (mut tasks, method) = if !interchanges.is_empty() {
        (interchanges.iter().take(1000).fold(vec![Task::whole()], order_values), Some("interchangeable values"))
    } else if may_mirror && is_mirror_symmetric(problem) {
        let tasks = halves(problem);
        let method = tasks.iter().any(|task| !task.cube.is_empty()).then_some("mirror symmetry");
        (tasks, method)
    } else {
        (vec![Task::whole()], None)
    };
    let share = 1.0 / tasks.len() as f64;
    for task in &mut tasks {
        task.share = share;
    }
    tasks.reverse();
    (tasks, method)
}

/// Splits the tasks by value precedence. Each variable in turn takes either a value that is already in use, or the
/// first unused one. That one stands for all the unused values, so it multiplies the task's weight by their number.
fn order_values(tasks: Vec<Task>, interchange: &Interchange) -> Vec<Task> {
    let values = &interchange.values;
    let mut tasks: Vec<(Task, usize)> = tasks.into_iter().map(|task| (task, 0)).collect();
    for (place, &variable) in interchange.variables.iter().enumerate() {
        let in_clique = place < interchange.clique;
        if !in_clique && (tasks.len() * 2 > MOST_TASKS || tasks.iter().all(|(_, used)| used + 1 >= values.len())) {
            break;
        }
        let children = |(task, used): (Task, usize)| {
            if !in_clique && used + 1 >= values.len() {
                return vec![(task, used)];
            }
            let child = |set, weight| Task { cube: narrowed(task.cube.clone(), variable, set), weight, share: 0.0 };
            let old =
                (!in_clique).then(|| (child(values[..used].iter().copied().collect(), task.weight.clone()), used));
            let new = values
                .get(used)
                .map(|value| (child(IntSet::single(*value), &task.weight * (values.len() - used)), used + 1));
            old.into_iter().chain(new).collect()
        };
        tasks = tasks.into_iter().flat_map(children).collect();
    }
    tasks.into_iter().map(|(task, _)| task).collect()
}

/// Tasks for mirror symmetry: one variable is held to the lower half of its domain, with weight 2. The middle value of
/// an odd domain is its own mirror image, so under that value the next variable is halved, for up to three variables.
fn halves(problem: &Problem) -> Vec<Task> {
    let mut roots: Vec<_> = problem.visible().iter().copied().filter(|variable| problem.is_root(*variable)).collect();
    roots.retain(|variable| problem.domains[*variable].size() > 1);
    // The search will start with this variable, so it should be one that matters: central, with few values.
    let middle = roots.get(roots.len() / 2).copied().unwrap_or(0);
    roots.sort_by_key(|variable| (problem.domains[*variable].size(), variable.abs_diff(middle)));
    let mut tasks = Vec::new();
    let mut centre = Task::whole();
    for variable in roots.into_iter().take(3) {
        let domain = &problem.domains[variable];
        let value = |place| domain.nth(place).expect("a place in the domain");
        let lower = IntSet::between(domain.min(), value(domain.size() / 2 - 1));
        tasks.push(Task {
            cube: narrowed(centre.cube.clone(), variable, lower),
            weight: BigUint::from(2u8),
            share: 0.0,
        });
        if domain.size().is_multiple_of(2) {
            return tasks;
        }
        centre.cube.push((variable, IntSet::single(value(domain.size() / 2))));
    }
    tasks.push(centre);
    tasks
}
