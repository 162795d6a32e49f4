//! The global constraints, and what each means.

use super::{Automaton, TermId};
use rustc_hash::FxHashMap;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Global {
    Runs {
        cells: Vec<TermId>,
        lengths: Vec<usize>,
    },
    Regular(Regular),
    /// `next[i]` is the key that follows `keys[i]`. With `may_skip`, a key that follows itself is left out.
    Circuit {
        keys: Vec<i64>,
        next: Vec<TermId>,
        may_skip: bool,
    },
    Connected {
        on: Vec<TermId>,
        edges: Vec<Edge>,
    },
    Loop {
        points: usize,
        edges: Vec<Edge>,
    },
    Cumulative {
        tasks: Vec<Task>,
        capacity: TermId,
    },
    /// No two share any area.
    Rectangles(Vec<[Stretch; 2]>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Regular {
    pub cells: Vec<TermId>,
    /// The value of each symbol. One more symbol stands for every other value.
    pub codes: Vec<i64>,
    pub automaton: Arc<Automaton>,
}

impl Regular {
    pub fn symbol(&self, value: i128) -> usize {
        self.codes.iter().position(|code| i128::from(*code) == value).unwrap_or(self.codes.len())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub ends: [usize; 2],
    pub present: TermId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stretch {
    pub start: TermId,
    pub length: TermId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Task {
    pub start: TermId,
    pub length: TermId,
    pub need: TermId,
}

impl Global {
    pub fn operands(&self) -> Vec<TermId> {
        match self {
            Global::Runs { cells: terms, .. } | Global::Circuit { next: terms, .. } => terms.clone(),
            Global::Regular(regular) => regular.cells.clone(),
            Global::Rectangles(rectangles) => {
                rectangles.iter().flatten().flat_map(|side| [side.start, side.length]).collect()
            }
            Global::Connected { on, edges } => {
                on.iter().copied().chain(edges.iter().map(|edge| edge.present)).collect()
            }
            Global::Loop { edges, .. } => edges.iter().map(|edge| edge.present).collect(),
            Global::Cumulative { tasks, capacity } => {
                tasks.iter().flat_map(|task| [task.start, task.length, task.need]).chain([*capacity]).collect()
            }
        }
    }

    pub fn operands_mut(&mut self) -> Vec<&mut TermId> {
        match self {
            Global::Runs { cells: terms, .. }
            | Global::Circuit { next: terms, .. }
            | Global::Regular(Regular { cells: terms, .. }) => terms.iter_mut().collect(),
            Global::Rectangles(rectangles) => {
                rectangles.iter_mut().flatten().flat_map(|side| [&mut side.start, &mut side.length]).collect()
            }
            Global::Connected { on, edges } => {
                on.iter_mut().chain(edges.iter_mut().map(|it| &mut it.present)).collect()
            }
            Global::Loop { edges, .. } => edges.iter_mut().map(|edge| &mut edge.present).collect(),
            Global::Cumulative { tasks, capacity } => tasks
                .iter_mut()
                .flat_map(|it| [&mut it.start, &mut it.length, &mut it.need])
                .chain([capacity])
                .collect(),
        }
    }

    /// Whether the constraint holds, given the value of each operand. Every operand must be defined.
    pub fn holds(&self, value: &dyn Fn(TermId) -> i128) -> bool {
        let present =
            |edges: &[Edge]| edges.iter().filter(|edge| value(edge.present) == 1).map(|edge| edge.ends).collect();
        match self {
            Global::Runs { cells, lengths } => run_lengths(cells.iter().map(|cell| value(*cell) == 1)) == *lengths,
            Global::Regular(regular) => {
                regular.automaton.accepts(regular.cells.iter().map(|cell| regular.symbol(value(*cell))))
            }
            Global::Circuit { keys, next, may_skip } => {
                let arcs = keys.iter().zip(next).map(|(key, next)| (i128::from(*key), value(*next)));
                is_circuit(arcs.filter(|(key, next)| !may_skip || key != next).collect())
            }
            Global::Connected { on, edges } => {
                is_connected(on.iter().map(|on| value(*on) == 1).collect(), present(edges))
            }
            Global::Loop { points, edges } => is_loop(*points, present(edges)),
            Global::Cumulative { tasks, capacity } => fits_capacity(tasks, value(*capacity), value),
            Global::Rectangles(rectangles) => are_apart(rectangles, value),
        }
    }
}

pub fn run_lengths(truths: impl Iterator<Item = bool>) -> Vec<usize> {
    let truths: Vec<bool> = truths.collect();
    truths.split(|truth| !truth).map(<[bool]>::len).filter(|length| *length > 0).collect()
}

fn is_circuit(mut unvisited: FxHashMap<i128, i128>) -> bool {
    let Some(&start) = unvisited.keys().next() else { return true };
    let mut at = start;
    while let Some(next) = unvisited.remove(&at) {
        at = next;
    }
    unvisited.is_empty() && at == start
}

fn is_connected(mut unvisited: Vec<bool>, edges: Vec<[usize; 2]>) -> bool {
    let mut beside = vec![Vec::new(); unvisited.len()];
    for [u, v] in edges {
        beside[u].push(v);
        beside[v].push(u);
    }
    let mut todo: Vec<usize> = unvisited.iter().position(|on| *on).into_iter().collect();
    while let Some(node) = todo.pop() {
        if std::mem::take(&mut unvisited[node]) {
            todo.extend(&beside[node]);
        }
    }
    !unvisited.contains(&true)
}

fn is_loop(points: usize, edges: Vec<[usize; 2]>) -> bool {
    let mut degrees = vec![0; points];
    for point in edges.iter().flatten() {
        degrees[*point] += 1;
    }
    !edges.is_empty()
        && degrees.iter().all(|degree| matches!(degree, 0 | 2))
        && is_connected(degrees.iter().map(|degree| *degree > 0).collect(), edges)
}

fn fits_capacity(tasks: &[Task], capacity: i128, value: &dyn Fn(TermId) -> i128) -> bool {
    let mut changes = Vec::new();
    for task in tasks {
        let start = value(task.start);
        let length = value(task.length);
        let need = value(task.need);
        if length < 0 || need < 0 {
            return false;
        }
        if length > 0 {
            changes.extend([(start, need), (start + length, -need)]);
        }
    }
    // At one time, the tasks that end sort before those that start.
    changes.sort_unstable();
    let mut load = 0;
    capacity >= 0
        && changes.into_iter().all(|(_, change)| {
            load += change;
            load <= capacity
        })
}

fn are_apart(rectangles: &[[Stretch; 2]], value: &dyn Fn(TermId) -> i128) -> bool {
    let covered = |side: Stretch| value(side.start)..value(side.start) + value(side.length);
    let mut sides: Vec<_> = rectangles.iter().map(|sides| sides.map(covered)).collect();
    if sides.iter().flatten().any(|side| side.end < side.start) {
        return false;
    }
    sides.retain(|[x, y]| !x.is_empty() && !y.is_empty());
    sides.sort_by_key(|[x, _]| x.start);
    sides.iter().enumerate().all(|(place, [x, y])| {
        let mut beside = sides[place + 1..].iter().take_while(|[other, _]| other.start < x.end);
        beside.all(|[_, other]| other.end <= y.start || y.end <= other.start)
    })
}
