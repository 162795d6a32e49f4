//! Edge finding (Carlier and Pinson, 1989) for tasks of fixed length that may not overlap, in quadratic time.
//!
//! Take the tasks that must run within some window. If they do not fit, it fails. If they would not fit together with
//! one more task, that task must come after them all. The same rule on the mirrored tasks puts one before them all.

use crate::search::engine::{Fact, Int, Propagated, Propagator, Store, Trigger};

#[derive(Clone, Copy)]
struct Task {
    start: Int,
    length: i64,
    /// The earliest start and the latest end when the present run began.
    earliest: i64,
    latest: i64,
}

pub struct EdgeFinding {
    /// The tasks, and their mirror images in time.
    sides: [Vec<Task>; 2],
    /// The tasks that end within the present window, by earliest start, each with the length of it and all after it.
    inside: Vec<(Task, i64)>,
}

impl EdgeFinding {
    /// Each task is a start and a positive length. No start plus all the lengths may overflow.
    pub fn new(tasks: &[(Int, i64)]) -> EdgeFinding {
        let side = |start: fn(Int, i64) -> Int| {
            tasks
                .iter()
                .map(|&(own, length)| Task { start: start(own, length), length, earliest: 0, latest: 0 })
                .collect()
        };
        EdgeFinding { sides: [side(|start, _| start), side(|start, length| -(start + length))], inside: Vec::new() }
    }

    /// The facts that keep the tasks inside, from `first` on, between two times.
    fn confined(&self, first: usize, (from, end): (i64, i64)) -> impl Iterator<Item = Fact> {
        let tasks = self.inside[first..].iter();
        tasks.flat_map(move |(task, _)| [task.start.at_least(from), task.start.at_most(end - task.length)])
    }

    /// The earliest that the tasks inside, from `first` on, can all have ended.
    fn completion(&self, first: usize) -> i64 {
        self.inside[first].0.earliest + self.inside[first].1
    }

    fn propagate_window(&mut self, store: &mut Store, side: usize, end: i64) -> Propagated {
        self.inside.clear();
        self.inside.extend(self.sides[side].iter().filter(|task| task.latest <= end).map(|task| (*task, task.length)));
        (1..self.inside.len()).rev().for_each(|place| self.inside[place - 1].1 += self.inside[place].1);
        // `tightest` is the first of the set that ends latest, among those that begin before the present task.
        let (mut next, mut tightest) = (0, None);
        for task in &self.sides[side] {
            if task.latest <= end {
                if self.completion(next) > end {
                    return store.infer(Fact::FALSE, self.confined(next, (task.earliest, end)));
                }
                tightest = tightest.filter(|it| self.completion(*it) >= self.completion(next)).or(Some(next));
                next += 1;
                continue;
            }
            let with_earlier = tightest.map(|first| (first, self.inside[first].0.earliest));
            let with_later = (next < self.inside.len()).then_some((next, task.earliest));
            let overflows = |(first, from): &(usize, i64)| from + self.inside[*first].1 + task.length > end;
            let Some((first, from)) = with_earlier.filter(overflows).or(with_later.filter(overflows)) else { continue };
            let last = (first..self.inside.len()).max_by_key(|it| self.completion(*it)).expect("there is one");
            let later = self.inside[last..].iter().map(|(own, _)| own.start.at_least(self.inside[last].0.earliest));
            let because = self.confined(first, (from, end)).chain(later).chain([task.start.at_least(from)]);
            store.infer(task.start.at_least(self.completion(last)), because)?;
        }
        Ok(())
    }
}

impl Propagator for EdgeFinding {
    fn triggers(&self) -> Vec<Trigger> {
        self.sides[0].iter().flat_map(|task| Trigger::bounds(task.start)).collect()
    }

    fn cost(&self) -> usize {
        6 * self.sides[0].len().pow(2)
    }

    fn propagate(&mut self, store: &mut Store) -> Propagated {
        for side in 0..2 {
            for task in &mut self.sides[side] {
                (task.earliest, task.latest) = (store.low(task.start), store.high(task.start) + task.length);
            }
            self.sides[side].sort_by_key(|task| task.earliest);
            for place in 0..self.sides[side].len() {
                self.propagate_window(store, side, self.sides[side][place].latest)?;
            }
        }
        Ok(())
    }
}
