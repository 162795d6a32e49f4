//! The landscape of a schedule. The search holds a list of the tasks, and their starts are computed from it, so every
//! precedence and every capacity always holds. Deadlines and the problem's other rules are penalties.

mod builder;
mod moves;
mod path;
mod profile;

use super::anneal::Landscape;
use super::construction::Construction;
use super::rest::Rest;
use super::walk::Reserved;
use crate::model::VarId;
use crate::search::analyse::{ScheduleShape, Scheduling};
use builder::{BACKWARDS, Builder, FORWARDS, Timing};
use path::Cause;
use rand::RngExt;
use rand::seq::IteratorRandom;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

/// How many steps of the builder make a unit of work, and the work of the first cooling for each task.
const STEPS_IN_A_UNIT: usize = 3;
const FIRST_COOLING: u64 = 10_000;
/// The temperatures, as fractions of the cost of a task's mean length. Coolings take the first ones in turn.
const HEATS: [f64; 2] = [0.5, 0.2];
const COLD: f64 = 0.04;
/// Many schedules have the same makespan. Among them the search leans to those that keep the machines less busy, as if
/// the mean time of a machine counted this much towards the makespan.
const WEIGHT_OF_BUSYNESS: f64 = 0.5;
/// At each review the price of an excess is multiplied by one of these. It stays within `PRICES`.
const DEARER: f64 = 1.05;
const CHEAPER: f64 = 0.98;
const PRICES: (f64, f64) = (0.05, 1000.0);
/// One move in this many is of a kind that cannot be estimated.
const RARELY: u32 = 32;
/// Dispatching stops looking for the earliest task after this many tries, which is quadratic at worst.
const MOST_RETRIES: usize = 2_000_000;

pub struct Schedule {
    scheduling: Arc<Scheduling>,
    builder: Builder,
    rest: Rest,
    construction: Option<Construction>,
    /// The tasks in the order in which they are placed, and each one's place there.
    list: Vec<u32>,
    places: Vec<u32>,
    heads: Timing,
    tails: Timing,
    /// The list and the timing of the move that is being tried.
    trial: Vec<u32>,
    trial_heads: Timing,
    /// A critical path of the present schedule, or nothing if it has not been traced yet.
    path: Vec<(u32, Cause)>,
    /// The amounts that depend on choices, which the invariant graph watches. `watched_places` has each amount's index
    /// in this list, and `watched_by` the indices that each task depends on.
    watched: Vec<usize>,
    watched_places: Vec<Option<usize>>,
    watched_by: Vec<Vec<u32>>,
    task_of: FxHashMap<VarId, u32>,
    /// Whether the other rules read a time.
    is_read: bool,
    /// Whether moves are estimated before they are built. That needs a makespan in the cost, and only machines.
    is_estimated: bool,
    /// Whether `build` justifies each schedule. That needs a makespan too, and a resource that is not a machine.
    is_justified: bool,
    /// What a unit of excess costs, in units of time, and what a unit of time costs.
    price: f64,
    time_cost: f64,
    busyness_cost: f64,
    /// Marks on the tasks and then the resources, which are valid while they equal `stamp`.
    stamps: Vec<u64>,
    stamp: u64,
}

impl Schedule {
    pub fn new(scheduling: &Arc<Scheduling>, seed: Option<u64>) -> Option<Schedule> {
        let shape = &scheduling.shape;
        let watched = Vec::from_iter((0..shape.amounts.len()).filter(|it| !shape.amounts[*it].parts.is_empty()));
        let mut watched_places = vec![None; shape.amounts.len()];
        watched.iter().enumerate().for_each(|(place, amount)| watched_places[*amount] = Some(place));
        let watched_by = shape.tasks.iter().map(|task| {
            let of_usages = task.usages.iter().flat_map(|usage| [usage.length, usage.need]);
            let amounts =
                of_usages.chain(task.pairs.iter().map(|pair| pair.excuse)).chain(task.links[1].iter().map(|it| it.1));
            amounts.filter_map(|amount| Some(watched_places[amount as usize]? as u32)).collect()
        });
        let variables = shape.variables();
        let forms = Vec::from_iter(watched.iter().map(|it| shape.amounts[*it].clone()));
        let reserved = Reserved { variables: &variables, watched: &forms };
        let mut rest = Rest::new(&scheduling.rest, &scheduling.rest_of_cost, &reserved, seed)?;
        let is_read = rest.walk.graph.choices_read();
        let starts = shape.tasks.iter().zip(0..).filter_map(|(task, place)| Some((task.variable?, place)));
        let machines = shape.resources.iter().filter(|resource| resource.is_machine).count();
        let has_makespan = shape.makespan_factor > 0;
        Some(Schedule {
            scheduling: scheduling.clone(),
            builder: Builder::new(shape),
            construction: Some(Construction::new(&mut rest.walk)),
            rest,
            list: Vec::new(),
            places: vec![0; shape.tasks.len()],
            heads: Timing::default(),
            tails: Timing::default(),
            trial: Vec::new(),
            trial_heads: Timing::default(),
            path: Vec::new(),
            watched_by: watched_by.collect(),
            watched,
            watched_places,
            task_of: starts.chain(shape.derived.iter().map(|(variable, task, _)| (*variable, *task))).collect(),
            is_read: variables.iter().any(|variable| is_read[*variable]),
            is_estimated: has_makespan && machines == shape.resources.len(),
            is_justified: has_makespan && machines < shape.resources.len(),
            price: 1.0,
            time_cost: 1.0,
            busyness_cost: WEIGHT_OF_BUSYNESS * shape.makespan_factor as f64 / machines.max(1) as f64,
            stamps: vec![0; shape.tasks.len() + shape.resources.len()],
            stamp: 0,
        })
    }

    fn shape(&self) -> &ScheduleShape {
        &self.scheduling.shape
    }

    /// Reads the amounts from the graph, after the choices have changed.
    fn refresh(&mut self) {
        self.rest.walk.graph.settle();
        for (place, amount) in self.watched.iter().enumerate() {
            self.builder.amounts[*amount] = self.rest.walk.graph.watched(place);
        }
        self.builder.work += self.watched.len();
        self.builder.flatten(&self.scheduling.shape);
    }

    /// A first list, by dispatching: the next task is the one that can start earliest, and of those the one with the
    /// longest chain of tasks behind it.
    fn dispatch(&mut self) {
        let (shape, builder) = (&self.scheduling.shape, &mut self.builder);
        let mut chains = vec![0; shape.tasks.len()];
        for task in shape.in_order(BACKWARDS, |_| 0) {
            let own = builder.holds(task).iter().map(|hold| hold.length).max().unwrap_or(0);
            let behind = builder.links(task, BACKWARDS).iter().map(|(later, lag)| chains[*later as usize] + lag);
            chains[task as usize] = behind.fold(own, i64::max);
        }
        // A task that would be late at the horizon of the others is the more urgent for it.
        let horizon = builder.busy + chains.iter().max().unwrap_or(&0);
        let urgency = Vec::from_iter((0..).zip(chains).map(|(task, chain)| chain + builder.lateness(task, horizon)));
        let mut waiting = Vec::from_iter(shape.tasks.iter().map(|task| task.links[FORWARDS].len()));
        let entry = |task: u32, time: i64| (Reverse(time), urgency[task as usize], task);
        let free = (0..waiting.len() as u32).filter(|task| waiting[*task as usize] == 0);
        let mut ready = BinaryHeap::from_iter(free.map(|task| entry(task, i64::MIN)));
        let mut retries = MOST_RETRIES;
        builder.begin(&mut self.trial_heads);
        self.trial.clear();
        while let Some((Reverse(hoped), _, task)) = ready.pop() {
            let time = builder.earliest(shape, task, FORWARDS, &self.trial_heads.times);
            if time > hoped && retries > 0 {
                retries -= 1;
                ready.push(entry(task, time));
                continue;
            }
            builder.place(task, FORWARDS, time, &mut self.trial_heads);
            self.trial.push(task);
            for (later, _) in builder.links(task, BACKWARDS) {
                waiting[*later as usize] -= 1;
                ready.extend((waiting[*later as usize] == 0).then(|| entry(*later, time)));
            }
        }
    }

    /// Builds the trial list. Where tasks share a capacity, they are then packed towards the end and back towards the
    /// start, which often closes gaps. That is *double justification* (Valls, Ballestín and Quintanilla, 2005).
    fn build(&mut self) {
        let Schedule { builder, trial, trial_heads: timing, .. } = self;
        let shape = &self.scheduling.shape;
        builder.build(shape, trial.iter().copied(), FORWARDS, timing);
        for side in [BACKWARDS, FORWARDS].into_iter().filter(|_| self.is_justified) {
            let end = |task: u32| {
                let lengths = builder.holds(task).iter().map(|hold| hold.offsets[1 - side] + hold.length);
                timing.times[task as usize] + lengths.max().unwrap_or(0)
            };
            *trial = shape.in_order(side, |task| -end(task));
            builder.work += 10 * trial.len();
            builder.build(shape, trial.iter().copied(), side, timing);
        }
    }

    /// The schedule's own part of the cost and the penalty.
    fn energy(&self, timing: &Timing) -> f64 {
        let makespan = self.shape().makespan_factor * timing.makespan;
        makespan as f64 + self.price * self.time_cost * timing.excess as f64
    }

    fn tell_rest(&mut self, is_trial: bool) {
        let shape = &self.scheduling.shape;
        let times = if is_trial { &self.trial_heads.times } else { &self.heads.times };
        for (task, time) in shape.tasks.iter().zip(times) {
            if let Some(variable) = task.variable {
                self.rest.set(variable, (*time).min(task.starts.max()));
            }
        }
        for (variable, task, lag) in &shape.derived {
            self.rest.set(*variable, times[*task as usize] + self.builder.amounts[*lag as usize]);
        }
    }

    /// Makes the trial the present schedule.
    fn adopt(&mut self) {
        std::mem::swap(&mut self.list, &mut self.trial);
        std::mem::swap(&mut self.heads, &mut self.trial_heads);
        // Neighbours in the list should be neighbours in time. No lag is negative, so precedence still holds.
        if !self.is_estimated || !self.watched.is_empty() {
            self.list.sort_by_key(|task| self.heads.times[*task as usize]);
            self.builder.work += 2 * self.list.len();
        }
        for (task, place) in self.list.iter().zip(0..) {
            self.places[*task as usize] = place;
        }
        if self.is_estimated {
            self.builder.build(&self.scheduling.shape, self.list.iter().rev().copied(), BACKWARDS, &mut self.tails);
        }
        self.path.clear();
    }

    fn accept(&mut self) {
        self.tell_rest(true);
        self.rest.keep();
        self.adopt();
    }

    /// Traces the path to a task that is late, is blamed by another rule, or ends last.
    fn aim(&mut self) {
        let blamed = self.rest.suspect().and_then(|(choice, _)| self.task_of.get(&choice).copied());
        let (heads, random) = (&self.heads, &mut self.rest.walk.random);
        let has_makespan = self.scheduling.shape.makespan_factor > 0;
        if blamed.is_none() && has_makespan && !self.path.is_empty() && random.random_range(0..self.list.len()) > 0 {
            return;
        }
        let mends = heads.excess > 0 && random.random_range(0..4) > 0;
        let is_target = |task: &u32| match heads.times[*task as usize] {
            start if mends => self.builder.lateness(*task, start) > 0,
            start => start + self.builder.floor(*task, BACKWARDS) == heads.makespan,
        };
        let tasks = 0..self.list.len() as u32;
        let target =
            blamed.or_else(|| tasks.clone().filter(|_| mends || has_makespan).filter(is_target).choose(random));
        self.builder.work += if blamed.is_none() { self.list.len() / 2 } else { 0 };
        let target = target.unwrap_or_else(|| random.random_range(tasks));
        self.trace(target);
    }

    /// Makes a move. Says whether it is worth building, and whether it has changed choices.
    fn propose(&mut self, allowance: f64) -> (bool, bool) {
        self.aim();
        let slack = allowance + self.rest.hope() + self.price * self.time_cost * self.heads.excess as f64;
        let longest = match self.is_estimated {
            true => self.heads.makespan as f64 + slack / self.shape().makespan_factor as f64,
            false => f64::INFINITY,
        };
        if self.rest.wants_turn(self.list.len()) {
            if !self.watched.is_empty() && self.rest.walk.random.random_range(0..RARELY) > 0 {
                return (self.change_mode(longest), true);
            }
            self.rest.try_move();
            self.trial.clone_from(&self.list);
            return (true, true);
        }
        let is_blind = self.rest.walk.random.random_range(0..if self.is_estimated { 8 * RARELY } else { 2 }) == 0;
        (if is_blind { self.shift_anywhere() } else { self.reorder_path(longest) }, false)
    }
}

impl Landscape for Schedule {
    const NAME: &'static str = "schedule search";

    fn construct(&mut self) -> bool {
        if self.construction.as_mut().is_some_and(|construction| !construction.step(&mut self.rest.walk)) {
            return false;
        }
        self.construction = None;
        self.refresh();
        self.dispatch();
        self.accept();
        true
    }

    fn load(&mut self, solution: &[i64]) {
        self.rest.walk.graph.load(solution);
        self.refresh();
        let shape = &self.scheduling.shape;
        let start = |task: u32| shape.tasks[task as usize].variable.map_or(0, |variable| solution[variable]);
        let offset = |task: u32| self.builder.holds(task).first().map_or(0, |hold| hold.offsets[FORWARDS]);
        self.trial = shape.in_order(FORWARDS, |task| start(task) + offset(task));
        self.builder.build(shape, self.trial.iter().copied(), FORWARDS, &mut self.trial_heads);
        self.accept();
    }

    fn write(&mut self, assignment: &mut [i64]) {
        self.tell_rest(false);
        self.rest.keep();
        self.rest.walk.write(assignment);
    }

    fn solution_cost(&self) -> Option<i128> {
        let rest = self.rest.solution_cost().filter(|_| self.heads.excess == 0)?;
        Some(rest + i128::from(self.shape().makespan_factor) * i128::from(self.heads.makespan))
    }

    fn step(&mut self, allowance: f64) {
        let (is_promising, changes_choices) = self.propose(allowance);
        if !is_promising {
            return self.rest.walk.graph.undo();
        }
        let (busy, changes_amounts) = (self.builder.busy, changes_choices && !self.watched.is_empty());
        if changes_amounts {
            self.refresh();
        }
        self.build();
        let busier = self.busyness_cost * (self.builder.busy - busy) as f64;
        let rise = self.energy(&self.trial_heads) - self.energy(&self.heads) + busier;
        let is_hopeful = rise <= allowance + self.rest.hope();
        if is_hopeful && self.is_read {
            self.tell_rest(true);
        }
        if is_hopeful && self.rest.conclude(allowance - rise) {
            return self.adopt();
        }
        self.rest.walk.graph.undo();
        if changes_amounts {
            self.refresh();
        }
    }

    fn review_penalties(&mut self, was_feasible: bool) {
        self.rest.review(was_feasible);
        self.price = (self.price * if self.heads.excess > 0 { DEARER } else { CHEAPER }).clamp(PRICES.0, PRICES.1);
    }

    fn temperatures(&mut self, cooling: usize) -> (f64, f64) {
        let lengths = self.list.iter().filter_map(|task| {
            let of_pairs =
                self.shape().tasks[*task as usize].pairs.first().map(|it| self.builder.amounts[it.lags[1] as usize]);
            self.builder.holds(*task).first().map(|hold| hold.length).or(of_pairs)
        });
        let lengths = Vec::from_iter(lengths);
        let length = (lengths.iter().sum::<i64>() as f64 / lengths.len().max(1) as f64).max(1.0);
        let scale = self.rest.calibrate(length * self.shape().makespan_factor as f64);
        self.time_cost = scale / length;
        (scale * HEATS[cooling % HEATS.len()], scale * COLD)
    }

    fn first_cooling(&self) -> u64 {
        FIRST_COOLING * self.places.len() as u64
    }

    fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.builder.work) / STEPS_IN_A_UNIT + self.rest.walk.take_work()
    }
}
