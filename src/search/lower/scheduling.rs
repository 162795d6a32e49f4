//! `no_overlap`, of tasks and of rectangles, and `cumulative`.

use super::Lowering;
use crate::base::budget::Budget;
use crate::model::{Stretch, Task, TermId};
use crate::search::engine::{Fact, Int, LIMIT};
use crate::search::propagators::{Block, EdgeFinding, Fill, Job, Overload, Throttled, Timetable};

/// Past this many tasks, a truth for each pair is too many.
pub const MOST_ORDERED: usize = 200;
/// Past this many tasks, the `Overload` propagator, which is quadratic, is replaced by one check at the root.
const MOST_WINDOWS: usize = 1000;
const WORK_ON_BOUNDS: u64 = 5_000_000;

impl Lowering {
    pub(super) fn cumulative(&mut self, guard: Fact, tasks: &[Task], capacity: TermId) -> Option<()> {
        let capacity = self.number(capacity)?;
        let jobs: Vec<Job> =
            tasks.iter().map(|task| self.job(task.start, task.length, task.need)).collect::<Option<_>>()?;
        for size in jobs.iter().flat_map(|job| [job.length, job.need]).chain([capacity]) {
            self.engine.add_clause([!guard, size.at_least(0)]);
        }
        let (least, most) = self.bounds(capacity);
        let is_exclusive = |job: &Job| self.bounds(job.need).0 * 2 > most && self.bounds(job.length).0 > 0;
        let exclusive =
            jobs.iter().filter(|job| is_exclusive(job)).map(|job| (job.start, self.bounds(job.length).0 as i64));
        let exclusive = Vec::from_iter(exclusive);
        let is_machine =
            jobs.iter().all(|job| is_exclusive(job) && self.size(job.length) == 1 && self.bounds(job.need).1 <= least);
        if !(self.find_edges(guard, &exclusive) && is_machine) {
            self.check_overload(guard, &jobs, capacity);
            self.fill(guard, &jobs, most);
        }
        let mut orders_suffice = jobs.len() <= MOST_ORDERED && jobs.iter().all(|job| self.bounds(job.need).1 <= least);
        for (place, a) in jobs.iter().enumerate().filter(|_| jobs.len() <= MOST_ORDERED) {
            for b in &jobs[..place] {
                // A task whose need is 0 overlaps freely, so two tasks clash if their least positive needs exceed the
                // capacity.
                let clash = self.bounds(a.need).0.max(1) + self.bounds(b.need).0.max(1) > most;
                orders_suffice &= clash;
                if clash {
                    self.keep_apart(guard, a, b)?;
                }
            }
        }
        if !orders_suffice {
            self.engine.add_propagator(guard, Timetable { jobs, capacity });
        }
        Some(())
    }

    /// Posts that of each two rectangles, one lies beside or above the other. It also posts a redundant `cumulative`
    /// along each axis, in which a rectangle is a task that needs its width across that axis.
    pub(super) fn rectangles(&mut self, guard: Fact, rectangles: &[[Stretch; 2]]) -> Option<()> {
        self.literals_left = self.literals_left.checked_sub(2 * rectangles.len() * rectangles.len())?;
        let mut axes = [Vec::new(), Vec::new()];
        for (axis, jobs) in axes.iter_mut().enumerate() {
            for sides in rectangles {
                let Stretch { start, length } = sides[axis];
                let job = self.job(start, length, sides[1 - axis].length)?;
                self.engine.add_clause([!guard, job.length.at_least(0)]);
                jobs.push(job);
            }
        }
        let mut with_end = |job: &Job| Some((*job, self.total(&self.sum_of([(1, job.start), (1, job.length)])?)?));
        let [across, down] = axes.each_ref().map(|jobs| jobs.iter().map(&mut with_end).collect::<Option<Vec<_>>>());
        let sides = [across?, down?];
        // The other rules have been lowered, and may keep each rectangle within a small part of the plane.
        self.engine.probe(&[], &mut Budget::new(WORK_ON_BOUNDS));
        for (_, end) in sides.iter().flatten() {
            self.shave(*end);
            self.shave(-*end);
        }
        if guard == Fact::TRUE && self.tile(&sides).is_some() {
            return Some(());
        }
        for (a, b) in (0..rectangles.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let reaches = sides.each_ref().map(|axis| [a, b].map(|rectangle| self.reach_of(axis[rectangle])));
            if reaches.iter().any(|[a, b]| a.end <= b.start || b.end <= a.start) {
                continue;
            }
            let mut ways = vec![!guard];
            for (first, second) in axes.iter().flat_map(|jobs| [(jobs[a], jobs[b]), (jobs[b], jobs[a])]) {
                let is_before = self.engine.new_truth();
                self.ends_before(is_before, &first, &second)?;
                ways.extend([is_before, first.length.at_most(0)]);
            }
            self.engine.add_clause(ways);
        }
        for (jobs, across) in [(&axes[0], &axes[1]), (&axes[1], &axes[0])] {
            if let Some(room) = self.extent(across).try_into().ok().filter(|room| *room <= LIMIT).map(Int::constant) {
                self.check_overload(guard, jobs, room);
                self.fill(guard, jobs, self.bounds(room).1);
                self.engine.add_propagator(guard, Timetable { jobs: jobs.clone(), capacity: room });
            }
        }
        Some(())
    }

    fn job(&mut self, start: TermId, length: TermId, need: TermId) -> Option<Job> {
        Some(Job { start: self.number(start)?, length: self.number(length)?, need: self.number(need)? })
    }

    /// Posts `guard -> first ends before second starts`.
    fn ends_before(&mut self, guard: Fact, first: &Job, second: &Job) -> Option<()> {
        let overrun = self.sum_of([(1, first.start), (1, first.length), (-1, second.start)])?;
        self.sum_at_most(guard, &overrun, 0);
        Some(())
    }

    /// Adds edge finding for tasks that may not overlap, unless they are too few, too many or too long. Says whether it
    /// did.
    pub(super) fn find_edges(&mut self, guard: Fact, tasks: &[(Int, i64)]) -> bool {
        let is_modest = |(start, length): &(Int, i64)| {
            let (low, high) = self.bounds(*start);
            high.max(-low).max((*length).into()) < 1 << 50
        };
        let suits = (3..=MOST_ORDERED).contains(&tasks.len()) && tasks.iter().all(is_modest);
        if suits {
            self.engine.add_propagator(guard, Throttled::while_idle(EdgeFinding::new(tasks)));
        }
        suits
    }

    fn check_overload(&mut self, guard: Fact, jobs: &[Job], capacity: Int) {
        if jobs.len() <= MOST_WINDOWS {
            self.engine.add_propagator(guard, Throttled::new(Overload { jobs: jobs.to_vec(), capacity }));
        } else if !self.has_room(jobs, self.bounds(capacity).1) {
            self.engine.add_clause([!guard]);
        }
    }

    /// Adds `Fill` if the tasks have fixed sizes, and leave less of the capacity unused in all than one moment has.
    fn fill(&mut self, guard: Fact, jobs: &[Job], capacity: i128) -> Option<()> {
        (guard == Fact::TRUE && jobs.len() <= MOST_ORDERED).then_some(())?;
        let size = |int: Int| Some(self.bounds(int)).filter(|(low, high)| low == high && (1..1 << 50).contains(low));
        let block = |job: &Job| {
            Some(Block { start: job.start, length: size(job.length)?.0 as i64, need: size(job.need)?.0 as i64 })
        };
        let blocks: Vec<Block> = jobs.iter().map(block).collect::<Option<_>>()?;
        let start = jobs.iter().map(|job| self.bounds(job.start).0).min()?;
        let energy: i128 = blocks.iter().map(|block| i128::from(block.length) * i128::from(block.need)).sum();
        let least_load = capacity - (self.extent(jobs) * capacity - energy);
        if least_load > 0 {
            let window = start as i64..(start + self.extent(jobs)) as i64;
            self.engine.add_adviser(Fill { blocks, window, least_load }, 0);
        }
        Some(())
    }

    /// From the earliest start to the latest end.
    fn extent(&self, jobs: &[Job]) -> i128 {
        let start = jobs.iter().map(|job| self.bounds(job.start).0).min().unwrap_or(0);
        let end = jobs.iter().map(|job| self.bounds(job.start).1 + self.bounds(job.length).1).max().unwrap_or(0);
        (end - start).max(0)
    }

    /// Whether the tasks' total energy fits between the earliest start and the latest end. Search would be slow to
    /// refute a problem where it does not.
    fn has_room(&self, jobs: &[Job], capacity: i128) -> bool {
        let least = |int: Int| self.bounds(int).0.max(0);
        let work = jobs.iter().map(|job| least(job.length) * least(job.need)).fold(0, i128::saturating_add);
        work <= self.extent(jobs) * capacity.max(0)
    }

    /// Posts that one of two tasks ends before the other starts, with a precedence literal for each order. Branching on
    /// these is far more effective than on start times, which follow once the order is fixed.
    fn keep_apart(&mut self, guard: Fact, a: &Job, b: &Job) -> Option<()> {
        let must =
            self.all_of([a.length, b.length, a.need, b.need].map(|size| size.at_least(1)).into_iter().chain([guard]));
        let b_first = self.engine.new_truth();
        let a_first = if must == Fact::TRUE { !b_first } else { self.engine.new_truth() };
        self.engine.add_clause([!must, a_first, b_first]);
        for (is_first, first, second) in [(a_first, a, b), (b_first, b, a)] {
            self.ends_before(is_first, first, second)?;
            self.starts.insert(first.start.variable());
        }
        self.engine.prefer(if self.bounds(a.start).0 < self.bounds(b.start).0 { a_first } else { b_first });
        Some(())
    }
}
