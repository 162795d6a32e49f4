//! The serial schedule generation scheme: tasks are placed in the order of a list, each as early as those before it
//! allow. On a machine a task goes after all of them, so the list gives each machine's order. On a resource with more
//! capacity it takes the first gap that fits.
//!
//! The same works backwards, with time running from the end of the schedule. A task's time is then its *tail*: how long
//! the schedule must go on after it starts.

use super::profile::Profile;
use crate::search::analyse::{Amount, ScheduleShape, Usage};

pub const FORWARDS: usize = 0;
pub const BACKWARDS: usize = 1;
/// The time of a task that is not placed yet, and the time from which a machine is first free.
pub const NEVER: i64 = i64::MIN / 4;
pub const NOBODY: u32 = u32::MAX;

/// The result of one pass.
#[derive(Clone, Default)]
pub struct Timing {
    pub times: Vec<i64>,
    /// For each task's first machine, the time from which it was free and the task that it had before.
    pub waits: Vec<(i64, u32)>,
    pub makespan: i64,
    /// By how much deadlines and capacities are exceeded, in all.
    pub excess: i64,
}

pub struct Builder {
    pub amounts: Vec<i64>,
    /// The tasks, flattened for the present amounts. Each has its part of `links` for either side, and of `holds`.
    tasks: Vec<Flat>,
    links: Vec<(u32, i64)>,
    holds: Vec<Hold>,
    machines: Vec<(i64, u32)>,
    profiles: Vec<Profile>,
    /// By how much needs exceed whole capacities. Such a usage is left out.
    overdraft: i64,
    /// The time that the tasks take on machines, in all.
    pub busy: i64,
    pub work: usize,
}

struct Flat {
    /// The least time on either side: the release, and the task's part in the makespan.
    floors: [i64; 2],
    deadline: i64,
    links: [u32; 3],
    holds: [u32; 2],
    /// Whether it has no pair, no gap in its starts and no resource but machines.
    is_simple: bool,
}

/// A usage that takes some room. On either side, it begins at an offset from the task's time.
#[derive(Clone, Copy)]
pub struct Hold {
    pub resource: u32,
    pub offsets: [i64; 2],
    pub length: i64,
    need: i64,
    /// The capacity that is left beside it, or `None` on a machine.
    room: Option<i64>,
}

impl Hold {
    pub fn of(usage: &Usage, shape: &ScheduleShape, amount: impl Fn(Amount) -> i64) -> Option<Hold> {
        let [offset, length, need] = [usage.offset, usage.length, usage.need].map(&amount);
        let resource = &shape.resources[usage.resource as usize];
        let room = (!resource.is_machine).then(|| amount(resource.capacity) - need);
        (length > 0 && need > 0).then_some(Hold {
            resource: usage.resource,
            offsets: [offset, -offset - length],
            length,
            need,
            room,
        })
    }

    pub fn is_on_machine(&self) -> bool {
        self.room.is_none()
    }
}

impl Builder {
    pub fn new(shape: &ScheduleShape) -> Builder {
        Builder {
            amounts: shape.amounts.iter().map(|form| form.constant as i64).collect(),
            tasks: Vec::new(),
            links: Vec::new(),
            holds: Vec::new(),
            machines: vec![(NEVER, NOBODY); shape.resources.len()],
            profiles: vec![Profile::default(); shape.resources.len()],
            overdraft: 0,
            busy: 0,
            work: 0,
        }
    }

    /// Must be called whenever `amounts` has changed.
    pub fn flatten(&mut self, shape: &ScheduleShape) {
        let Builder { amounts, tasks, links, holds, .. } = self;
        let amount = |amount: Amount| amounts[amount as usize];
        tasks.clear();
        links.clear();
        holds.clear();
        (self.overdraft, self.busy) = (0, 0);
        for task in &shape.tasks {
            let (first_hold, mut bounds) = (holds.len(), [links.len() as u32; 3]);
            for side in [FORWARDS, BACKWARDS] {
                links.extend(task.links[side].iter().map(|(other, lag)| (*other, amount(*lag))));
                bounds[side + 1] = links.len() as u32;
            }
            for hold in task.usages.iter().filter_map(|usage| Hold::of(usage, shape, amount)) {
                match hold.room {
                    Some(room @ ..0) => self.overdraft -= room,
                    _ => holds.push(hold),
                }
                self.busy += if hold.is_on_machine() { hold.length } else { 0 };
            }
            let release = task.releases.iter().map(|it| amount(*it)).fold(task.starts.min(), i64::max);
            tasks.push(Flat {
                floors: [release, task.ends.iter().map(|it| amount(*it)).fold(NEVER, i64::max)],
                deadline: task.deadlines.iter().map(|it| amount(*it)).fold(task.starts.max(), i64::min),
                links: bounds,
                holds: [first_hold as u32, holds.len() as u32],
                is_simple: task.pairs.is_empty()
                    && task.starts.runs().len() == 1
                    && holds[first_hold..].iter().all(Hold::is_on_machine),
            });
            self.work += 8 + task.usages.len();
        }
    }

    pub fn links(&self, task: u32, side: usize) -> &[(u32, i64)] {
        let bounds = self.tasks[task as usize].links;
        &self.links[bounds[side] as usize..bounds[side + 1] as usize]
    }

    pub fn holds(&self, task: u32) -> &[Hold] {
        let [first, end] = self.tasks[task as usize].holds;
        &self.holds[first as usize..end as usize]
    }

    pub fn floor(&self, task: u32, side: usize) -> i64 {
        self.tasks[task as usize].floors[side]
    }

    pub fn lateness(&self, task: u32, start: i64) -> i64 {
        (start - self.tasks[task as usize].deadline).max(0)
    }

    /// The least time that a task's floor and links allow.
    #[inline]
    pub fn ready(&self, task: u32, side: usize, times: &[i64]) -> i64 {
        let links = self.links(task, side).iter();
        links.map(|(other, lag)| times[*other as usize] + lag).fold(self.floor(task, side), i64::max)
    }

    pub fn begin(&mut self, timing: &mut Timing) {
        self.machines.fill((NEVER, NOBODY));
        self.profiles.iter_mut().for_each(Profile::clear);
        timing.times.clear();
        timing.times.resize(self.tasks.len(), NEVER);
        timing.waits.resize(self.tasks.len(), (NEVER, NOBODY));
        (timing.makespan, timing.excess) = (NEVER, self.overdraft);
    }

    /// The least time at which a task fits, after those that are placed.
    #[inline]
    pub fn earliest(&mut self, shape: &ScheduleShape, task: u32, side: usize, times: &[i64]) -> i64 {
        let mut time = self.ready(task, side, times);
        for hold in self.holds(task).iter().filter(|hold| hold.is_on_machine()) {
            time = time.max(self.machines[hold.resource as usize].0 - hold.offsets[side]);
        }
        self.work += 2;
        if self.tasks[task as usize].is_simple { time } else { self.first_gap(shape, task, side, times, time) }
    }

    fn first_gap(&mut self, shape: &ScheduleShape, task: u32, side: usize, times: &[i64], mut time: i64) -> i64 {
        let own = &shape.tasks[task as usize];
        for pair in own.pairs.iter().filter(|pair| self.amounts[pair.excuse as usize] <= 0) {
            time = time.max(times[pair.other as usize] + self.amounts[pair.lags[side] as usize]);
        }
        let mut work = own.pairs.len() / 2;
        // The holds and the gaps take turns to push the time on, until it has passed them all unchanged.
        let holds = self.holds(task);
        let (mut turn, mut passed) = (0, 0);
        while passed <= holds.len() {
            let fitted = match holds.get(turn) {
                Some(&Hold { resource, offsets, length, room: Some(room), .. }) => {
                    self.profiles[resource as usize].fit(time + offsets[side], length, room, &mut work) - offsets[side]
                }
                None if side == FORWARDS => own.starts.run_from(time.into()).map_or(time, |run| run.0.max(time)),
                _ => time,
            };
            passed = if fitted == time { passed + 1 } else { 1 };
            (time, turn) = (fitted, if turn == holds.len() { 0 } else { turn + 1 });
        }
        self.work += work;
        time
    }

    #[inline]
    pub fn place(&mut self, task: u32, side: usize, time: i64, timing: &mut Timing) {
        let flat = &self.tasks[task as usize];
        timing.times[task as usize] = time;
        timing.makespan = timing.makespan.max(time + flat.floors[1 - side]);
        timing.excess += (time - flat.deadline).max(0);
        for hold in self.holds[flat.holds[0] as usize..flat.holds[1] as usize].iter().rev() {
            let start = time + hold.offsets[side];
            if hold.is_on_machine() {
                let machine = &mut self.machines[hold.resource as usize];
                timing.waits[task as usize] = std::mem::replace(machine, (start + hold.length, task));
            } else {
                self.profiles[hold.resource as usize].add(start, hold.length, hold.need);
                self.work += 8;
            }
        }
    }

    /// Places all the tasks. They must come in an order of precedence for this side.
    pub fn build(&mut self, shape: &ScheduleShape, order: impl Iterator<Item = u32>, side: usize, timing: &mut Timing) {
        self.begin(timing);
        for task in order {
            let time = self.earliest(shape, task, side, &timing.times);
            self.place(task, side, time, timing);
        }
    }
}
