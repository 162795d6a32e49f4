//! The moves on a schedule. Each leaves a new order of the tasks in `trial`, and says whether it is worth building.
//!
//! Where the cost is a makespan, a move on one machine is first estimated from the heads and tails of the tasks that it
//! shifts (Balas and Vazacopoulos, 1998). Most moves are rejected by that alone.

use super::Schedule;
use super::builder::{BACKWARDS, FORWARDS, Hold, NEVER};
use super::path::Cause;
use crate::search::analyse::Amount;
use rand::RngExt;
use rand::seq::IndexedRandom;
use smallvec::SmallVec;

impl Schedule {
    /// Moves a task of a critical block, which is a run of the path on one machine, to or from an end of the block.
    /// These are the only changes of order that can shorten the path (Zhang, Li, Guan and Rao, 2007).
    pub(super) fn reorder_path(&mut self, longest: f64) -> bool {
        let (path, random) = (&self.path, &mut self.rest.walk.random);
        let mut draws = (0..4).map(|_| random.random_range(0..path.len()));
        let Some(second) = draws.find(|place| path[*place].1 != Cause::Precedence) else { return false };
        let cause = path[second].1;
        let (from, to) = match cause {
            Cause::Machine(_) => {
                let first = (0..second).rfind(|place| path[*place].1 != cause).unwrap_or(0);
                let last = (second..path.len()).take_while(|place| path[*place].1 == cause).last().unwrap_or(second);
                if random.random() { (first, second) } else { (second - 1, last) }
            }
            _ => (second - 1, second),
        };
        let side = random.random_range(0..2);
        let ends = [path[from].0, path[to].0];
        self.builder.work += 10 + 3 * (to - from);
        if cause != Cause::Conflict && longest.is_finite() && self.estimate(from..to + 1, side) as f64 > longest {
            return false;
        }
        let machine = if let Cause::Machine(machine) = cause { Some(machine) } else { None };
        self.shift(ends[side], ends[1 - side], machine)
    }

    /// The longest path through a stretch of a block, if its first task goes last or, on the other side, its last first.
    fn estimate(&self, stretch: std::ops::Range<usize>, side: usize) -> i64 {
        let mut tasks = SmallVec::<[u32; 16]>::from_iter(self.path[stretch].iter().map(|(task, _)| *task));
        let mut head = self.heads.waits[tasks[0] as usize].0;
        let mut tail = self.tails.waits[tasks[tasks.len() - 1] as usize].0;
        if side == FORWARDS {
            tasks.rotate_left(1)
        } else {
            tasks.rotate_right(1)
        }
        let timed = |task: u32, side: usize, free: &mut i64| {
            let times = &[&self.heads, &self.tails][side].times;
            let (offset, length) = self.machine_of(task).map_or((0, 0), |hold| (hold.offsets[side], hold.length));
            let time = self.builder.ready(task, side, times).max(*free - offset);
            *free = time + offset + length;
            time
        };
        let heads = SmallVec::<[i64; 16]>::from_iter(tasks.iter().map(|task| timed(*task, FORWARDS, &mut head)));
        tasks.iter().zip(heads).rev().map(|(task, own)| own + timed(*task, BACKWARDS, &mut tail)).fold(NEVER, i64::max)
    }

    /// Moves a random task a short way along the list.
    pub(super) fn shift_anywhere(&mut self) -> bool {
        let (count, random) = (self.list.len(), &mut self.rest.walk.random);
        let (place, reach) = (random.random_range(0..count), 2usize << random.random_range(0..count.ilog2().max(1)));
        let other = random.random_range(place.saturating_sub(reach)..count.min(place + reach));
        let machine = self.machine_of(self.list[place]).map(|hold| hold.resource);
        place != other && self.shift(self.list[place], self.list[other], machine)
    }

    /// Moves a task just past another in the list. What must follow it goes along: the tasks that it has precedence
    /// over, and those behind them on their machines. So only the order on `machine` changes, if one is given.
    fn shift(&mut self, task: u32, past: u32, machine: Option<u32>) -> bool {
        let [from, to] = [task, past].map(|task| self.places[task as usize] as usize);
        let side = if from < to { FORWARDS } else { BACKWARDS };
        let (first, last) = (from.min(to), from.max(to));
        self.trial.clone_from(&self.list);
        let stretch = &mut self.trial[first..=last];
        if side == BACKWARDS {
            stretch.reverse();
        }
        self.stamp += 1;
        let (dragged_tasks, dragged_machines) = self.stamps.split_at_mut(self.list.len());
        let mut dragged = SmallVec::<[u32; 32]>::new();
        let mut kept = 0;
        for place in 0..stretch.len() {
            let own = stretch[place];
            let machines = || self.builder.holds(own).iter().filter(|hold| machine.is_some() && hold.is_on_machine());
            let follows_task = |(other, _): &(u32, i64)| dragged_tasks[*other as usize] == self.stamp;
            let follows_on_machine = |hold: &Hold| dragged_machines[hold.resource as usize] == self.stamp;
            if place > 0
                && !self.builder.links(own, side).iter().any(follows_task)
                && !machines().any(follows_on_machine)
            {
                stretch[kept] = own;
                kept += 1;
                continue;
            }
            dragged.push(own);
            dragged_tasks[own as usize] = self.stamp;
            for hold in machines().filter(|hold| place > 0 || Some(hold.resource) != machine) {
                dragged_machines[hold.resource as usize] = self.stamp;
            }
        }
        stretch[kept..].copy_from_slice(&dragged);
        if side == BACKWARDS {
            stretch.reverse();
        }
        self.builder.work += 2 * (last - first) + self.list.len() / 16;
        dragged.last() != Some(&past)
    }

    /// Changes a choice that a task of the path depends on, such as its machine, and gives the task its best place
    /// there (after Mastrolilli and Gambardella, 2000).
    pub(super) fn change_mode(&mut self, longest: f64) -> bool {
        let walk = &mut self.rest.walk;
        let task = match walk.random.random_range(0..4) {
            0 => walk.random.random_range(0..self.list.len() as u32),
            _ => self.path[walk.random.random_range(0..self.path.len())].0,
        };
        let watched = self.watched_by[task as usize].choose(&mut walk.random);
        let suspect = watched.and_then(|watched| walk.graph.blame_watched(*watched as usize, &mut walk.random));
        let Some((choice, _)) = suspect.filter(|(choice, _)| walk.is_free[*choice]) else { return false };
        let value = walk.value_for((choice, 0));
        walk.graph.set(choice, value);
        walk.graph.settle();
        let (place, length) = self.best_place(task);
        if length as f64 > longest {
            return false;
        }
        self.trial.clone_from(&self.list);
        self.trial.remove(self.places[task as usize] as usize);
        self.trial.insert(place, task);
        true
    }

    /// Where in the list a task with new amounts gives the shortest path through itself, and that path's length.
    fn best_place(&mut self, task: u32) -> (usize, i64) {
        let (shape, graph) = (self.shape(), &self.rest.walk.graph);
        let own = &shape.tasks[task as usize];
        let now = |it: Amount| {
            self.watched_places[it as usize].map_or(self.builder.amounts[it as usize], |it| graph.watched(it))
        };
        let present = self.places[task as usize] as usize;
        let hold = own.usages.iter().filter_map(|usage| Hold::of(usage, shape, now)).find(Hold::is_on_machine);
        let Some(hold) = hold.filter(|_| self.is_estimated) else { return (present, NEVER) };
        let ready = |side: usize, floor: i64| {
            let times = &[&self.heads, &self.tails][side].times;
            own.links[side].iter().map(|(other, lag)| times[*other as usize] + now(*lag)).fold(floor, i64::max)
        };
        let head = ready(FORWARDS, self.builder.floor(task, FORWARDS));
        let tail = ready(BACKWARDS, own.ends.iter().map(|end| now(*end)).fold(NEVER, i64::max));
        let places = |side: usize| own.links[side].iter().map(|(other, _)| self.places[*other as usize] as usize);
        let first = places(FORWARDS).max().map_or(0, |place| place + 1);
        let end = places(BACKWARDS).min().unwrap_or(self.list.len());
        // The time from which the machine is free of another task, on either side.
        let free = |place: usize, side: usize| {
            let other = Some(self.list[place]).filter(|other| *other != task)?;
            let its = self.builder.holds(other).iter().find(|its| its.resource == hold.resource)?;
            Some([&self.heads, &self.tails][side].times[other as usize] + its.offsets[side] + its.length)
        };
        let mut before = (0..first).rev().find_map(|place| free(place, FORWARDS)).unwrap_or(NEVER);
        let mut best = (present, i64::MAX);
        let mut start = first;
        for place in first..=self.list.len() {
            let Some(after) = (if place < self.list.len() { free(place, BACKWARDS) } else { Some(NEVER) }) else {
                continue;
            };
            let length = head.max(before - hold.offsets[FORWARDS]) + tail.max(after - hold.offsets[BACKWARDS]);
            if length < best.1 {
                best = (start - usize::from(start > present), length);
            }
            if place >= end {
                break;
            }
            (before, start) = (free(place, FORWARDS).unwrap_or(before), place + 1);
        }
        self.builder.work += 30 + end - first;
        best
    }
}
