//! The critical path of a task: the tasks that it waits for, one behind another. Only a change on that path can make
//! it start earlier.

use super::Schedule;
use super::builder::{BACKWARDS, FORWARDS, Hold, NOBODY};
use rand::RngExt;
use rand::seq::IteratorRandom;
use smallvec::SmallVec;

/// Why a task on the path cannot start earlier.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    /// It is the first, or a precedence ties it to the one before. No order can change that.
    Precedence,
    Machine(u32),
    /// The one before holds another resource, or is its partner in a pair.
    Conflict,
}

impl Schedule {
    /// Traces a path to a task, first task first. Where several are tight, one is drawn at random.
    pub(super) fn trace(&mut self, mut task: u32) {
        self.path.clear();
        while self.path.len() < self.list.len() {
            let Some((before, cause)) = self.cause(task) else { break };
            self.path.push((std::mem::replace(&mut task, before), cause));
        }
        self.path.push((task, Cause::Precedence));
        self.path.reverse();
        self.builder.work += 4 * self.path.len();
    }

    fn cause(&mut self, task: u32) -> Option<(u32, Cause)> {
        let (builder, times) = (&self.builder, &self.heads.times);
        let start = times[task as usize];
        let mut causes = SmallVec::<[(u32, Cause); 4]>::new();
        let links = builder.links(task, FORWARDS).iter().filter(|(other, lag)| times[*other as usize] + lag == start);
        causes.extend(links.map(|(other, _)| (*other, Cause::Precedence)));
        let (free, before) = self.heads.waits[task as usize];
        let machine = self.machine_of(task).filter(|hold| before != NOBODY && free == start + hold.offsets[FORWARDS]);
        causes.extend(machine.map(|hold| (before, Cause::Machine(hold.resource))));
        for pair in &self.shape().tasks[task as usize].pairs {
            let [lag, excuse] = [pair.lags[FORWARDS], pair.excuse].map(|amount| builder.amounts[amount as usize]);
            if excuse <= 0 && lag > 0 && times[pair.other as usize] + lag == start {
                causes.push((pair.other, Cause::Conflict));
            }
        }
        if causes.is_empty() && start > builder.floor(task, FORWARDS) {
            let makes_room = |&other: &u32| {
                let time = times[other as usize];
                let ends_there = |its: &Hold| {
                    let begins_there = |own: &Hold| time - its.offsets[BACKWARDS] == start + own.offsets[FORWARDS];
                    builder.holds(task).iter().any(|own| own.resource == its.resource && begins_there(own))
                };
                time < start && builder.holds(other).iter().any(ends_there)
            };
            let other = (0..times.len() as u32).filter(makes_room).choose(&mut self.rest.walk.random);
            self.builder.work += self.list.len();
            return other.map(|other| (other, Cause::Conflict));
        }
        let place = if causes.len() > 1 { self.rest.walk.random.random_range(0..causes.len()) } else { 0 };
        causes.get(place).copied()
    }

    /// A task's first hold on a machine.
    pub(super) fn machine_of(&self, task: u32) -> Option<Hold> {
        self.builder.holds(task).iter().copied().find(Hold::is_on_machine)
    }
}
