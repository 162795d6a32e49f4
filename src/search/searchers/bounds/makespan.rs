//! A bound on the makespan: the longest chain of tasks, or the time that a resource needs for its load.

use crate::search::analyse::{Amount, LinearForm, Problem, ScheduleShape};
use num_integer::Integer;
use std::cmp::Reverse;

/// `None` if the cost has no makespan.
pub fn least(shape: &ScheduleShape, problem: &Problem) -> Option<i128> {
    let reach = |form: &LinearForm| {
        let (low, high) = LinearForm::reach(&form.parts, &problem.model.terms)?;
        Some((low + form.constant, high + form.constant))
    };
    let reaches: Vec<_> = shape.amounts.iter().map(reach).collect::<Option<_>>()?;
    let least = |amount: &Amount| reaches[*amount as usize].0;
    // A head is a task's earliest start. A tail is how long the schedule must go on after that, if it must at all.
    let (mut heads, mut tails) = (vec![0; shape.tasks.len()], vec![None; shape.tasks.len()]);
    for place in shape.in_order(0, |_| 0) {
        let task = &shape.tasks[place as usize];
        let links = task.links[0].iter().map(|(other, lag)| heads[*other as usize] + least(lag));
        heads[place as usize] = links.chain(task.releases.iter().map(least)).fold(task.starts.min().into(), i128::max);
    }
    for place in shape.in_order(1, |_| 0) {
        let task = &shape.tasks[place as usize];
        let links = task.links[1].iter().filter_map(|(other, lag)| Some(tails[*other as usize]? + least(lag)));
        tails[place as usize] = links.chain(task.ends.iter().map(least)).max();
    }
    let mut bound = heads.iter().zip(&tails).filter_map(|(head, tail)| Some(head + (*tail)?)).max()?;
    // For each usage, the time before it and after it, and its energy.
    let mut loads = vec![Vec::new(); shape.resources.len()];
    for (task, (head, tail)) in shape.tasks.iter().zip(heads.into_iter().zip(tails)) {
        for (usage, tail) in task.usages.iter().filter_map(|usage| Some((usage, tail?))) {
            let after = tail - reaches[usage.offset as usize].1 - least(&usage.length);
            let energy = least(&usage.length) * least(&usage.need);
            if energy > 0 {
                loads[usage.resource as usize].push(([head + least(&usage.offset), after], energy));
            }
        }
    }
    for (resource, mut load) in shape.resources.iter().zip(loads) {
        let capacity = reaches[resource.capacity as usize].1.max(1);
        for side in 0..2 {
            load.sort_by_key(|(margins, _)| Reverse(margins[side]));
            let (mut total, mut beyond) = (0, i128::MAX);
            for (margins, energy) in &load {
                (total, beyond) = (total + energy, beyond.min(margins[1 - side]));
                bound = bound.max(margins[side] + Integer::div_ceil(&total, &capacity) + beyond);
            }
        }
    }
    Some(bound)
}
