//! How badly a global constraint is broken. Each measure is 0 exactly when the constraint holds, and tends to fall as
//! an assignment comes nearer to that, which gives local search a slope to follow.

use crate::model::{Edge, Global, Node, Stretch, Task, TermId, run_lengths};
use crate::search::analyse::UnionFind;

type Operand<'o> = &'o dyn Fn(TermId) -> i128;

pub fn of(term: &Node, value: Operand<'_>) -> i128 {
    let global = match term {
        Node::Global(global) => &**global,
        Node::Table(columns, rows) => return wrong_columns(columns, rows, value),
        _ => unreachable!("only globals and tables are measured"),
    };
    let present = |edges: &[Edge]| Vec::from_iter(edges.iter().filter(|it| value(it.present) == 1).map(|it| it.ends));
    match global {
        Global::Runs { cells, lengths } => {
            wrong_runs(&run_lengths(cells.iter().map(|cell| value(*cell) == 1)), lengths)
        }
        Global::Regular(_) => (!global.holds(value)).into(),
        Global::Circuit { keys, next, may_skip } => broken_circuit(keys, next, *may_skip, value),
        Global::Connected { on, edges } => {
            extra_components(&Vec::from_iter(on.iter().map(|on| value(*on) == 1)), &present(edges))
        }
        Global::Loop { points, edges } => broken_loop(*points, &present(edges)),
        Global::Cumulative { tasks, capacity } => overload(tasks, value(*capacity), value),
        Global::Rectangles(rectangles) => shared_area(rectangles, value),
    }
}

/// The fewest columns in which the values differ from a row.
fn wrong_columns(columns: &[TermId], rows: &[i64], value: Operand<'_>) -> i128 {
    let values = Vec::from_iter(columns.iter().map(|column| value(*column)));
    let differences = |row: &[i64]| row.iter().zip(&values).filter(|(cell, own)| i128::from(**cell) != **own).count();
    rows.chunks(columns.len()).map(differences).min().unwrap_or(1) as i128
}

/// The edit distance between two lists of runs, in cells.
fn wrong_runs(found: &[usize], wanted: &[usize]) -> i128 {
    let mut distances = vec![0];
    for length in wanted {
        distances.push(distances[distances.len() - 1] + length.max(&1));
    }
    for run in found {
        let mut diagonal = distances[0];
        distances[0] += run;
        for (place, length) in wanted.iter().enumerate() {
            let without_one = (distances[place + 1] + run).min(distances[place] + length.max(&1));
            let distance = without_one.min(diagonal + run.abs_diff(*length));
            diagonal = std::mem::replace(&mut distances[place + 1], distance);
        }
    }
    distances[wanted.len()] as i128
}

/// The nodes that no arc enters, plus the pieces beyond the first.
fn broken_circuit(keys: &[i64], next: &[TermId], may_skip: bool, value: Operand<'_>) -> i128 {
    let mut places = Vec::from_iter(keys.iter().map(|key| i128::from(*key)).zip(0..));
    places.sort_unstable();
    let is_on = Vec::from_iter(keys.iter().zip(next).map(|(key, next)| !may_skip || value(*next) != (*key).into()));
    let mut is_entered = vec![false; keys.len()];
    let mut arcs = Vec::new();
    for (from, next) in next.iter().enumerate().filter(|(from, _)| is_on[*from]) {
        if let Ok(found) = places.binary_search_by_key(&value(*next), |(key, _)| *key) {
            is_entered[places[found].1] = true;
            arcs.push([from, places[found].1]);
        }
    }
    let missed = is_on.iter().zip(is_entered).filter(|(is_on, is_entered)| **is_on && !is_entered).count();
    missed as i128 + extra_components(&is_on, &arcs)
}

fn extra_components(is_on: &[bool], edges: &[[usize; 2]]) -> i128 {
    let mut sets = UnionFind::new(is_on.len());
    for ends in edges.iter().filter(|[u, v]| is_on[*u] && is_on[*v]) {
        sets.join(*ends);
    }
    (0..is_on.len()).filter(|node| is_on[*node] && sets.root(*node) == *node).skip(1).count() as i128
}

fn broken_loop(points: usize, edges: &[[usize; 2]]) -> i128 {
    let mut degrees = vec![0i128; points];
    for point in edges.iter().flatten() {
        degrees[*point] += 1;
    }
    let wrong_degrees: i128 = degrees.iter().map(|degree| (degree - 2).abs().min(*degree)).sum();
    let is_on = Vec::from_iter(degrees.iter().map(|degree| *degree > 0));
    i128::from(edges.is_empty()) + wrong_degrees + extra_components(&is_on, edges)
}

/// The area of the load above the capacity. Negative sizes count by their magnitude.
fn overload(tasks: &[Task], capacity: i128, value: Operand<'_>) -> i128 {
    let mut total = (-capacity).max(0);
    let mut changes = Vec::with_capacity(2 * tasks.len());
    for task in tasks {
        let (start, length, need) = (value(task.start), value(task.length), value(task.need));
        total += (-length).max(0) + (-need).max(0);
        if length > 0 && need > 0 {
            changes.extend([(start, need), (start + length, -need)]);
        }
    }
    changes.sort_unstable_by_key(|(time, _)| *time);
    let mut load = 0;
    for pair in changes.windows(2) {
        load += pair[0].1;
        total = total.saturating_add((load - capacity).max(0).saturating_mul(pair[1].0 - pair[0].0));
    }
    total
}

fn shared_area(rectangles: &[[Stretch; 2]], value: Operand<'_>) -> i128 {
    let covered = |side: Stretch| value(side.start)..value(side.start) + value(side.length);
    let mut all = Vec::from_iter(rectangles.iter().map(|sides| sides.map(covered)));
    let mut total: i128 = all.iter().flatten().map(|side| (side.start - side.end).max(0)).sum();
    all.sort_by_key(|[x, _]| x.start);
    for (place, own) in all.iter().enumerate() {
        for other in all[place + 1..].iter().take_while(|[x, _]| x.start < own[0].end) {
            let shared = |axis: usize| own[axis].end.min(other[axis].end) - own[axis].start.max(other[axis].start);
            total = total.saturating_add(shared(0).max(0).saturating_mul(shared(1).max(0)));
        }
    }
    total
}
