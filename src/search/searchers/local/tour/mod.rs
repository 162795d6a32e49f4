//! The landscape of a tour. Every move keeps the cycle whole, and the loads and times along it are computed.
//!
//! A move is judged in stages, cheapest first: by the cost of its arcs, by its dimensions, and last by the problem's
//! other rules. Most moves fail the first stage, so another rule slows the search only a little.

mod cycle;
mod moves;
mod neighbours;
mod rebuild;
mod timing;

use super::anneal::Landscape;
use super::rest::Rest;
use super::walk::Reserved;
use crate::model::VarId;
use crate::search::analyse::{FORBIDDEN, Spelling, TourShape};
use cycle::Cycle;
use rand::RngExt;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use timing::Clock;

/// How many steps on the cycle make a unit of work, and the work of the first cooling for each node.
const STEPS_IN_A_UNIT: usize = 3;
const FIRST_COOLING: u64 = 10_000;
/// The temperatures, as fractions of what an arc of the tour typically costs above the cheapest. Coolings take the
/// first ones in turn.
const HEATS: [f64; 2] = [1.0, 0.5];
const COLD: f64 = 0.025;
/// At each review a price is multiplied by one of these, and it stays within `WIDEST_SWING` times its first.
const DEARER: f64 = 1.03;
const CHEAPER: f64 = 0.98;
const WIDEST_SWING: f64 = 1000.0;

pub struct Tour {
    cycle: Cycle,
    rest: Rest,
    /// Whether the other rules read the tour's own variables, and each dimension's.
    is_read: bool,
    are_dimensions_read: Vec<bool>,
    /// Whether they read the labels or the positions of lists.
    are_lists_read: bool,
    clock: Clock,
    node_of: FxHashMap<VarId, u32>,
    /// For each node, the others that are cheapest to join to it, leaving out the resets.
    near: Vec<Vec<u32>>,
    /// The nodes at which some dimension starts afresh. The runs between them are the routes.
    resets: Vec<u32>,
    is_reset: Vec<bool>,
    /// A node that is always on the tour. An order starts from it.
    anchor: u32,
    /// Rankings of the nodes, in which those that are hard to place come first.
    orders: Vec<Vec<i64>>,
    is_symmetric: bool,
    is_flat: bool,
    /// Whether every node must be visited, and a detour is hardly ever cheaper.
    is_metric: bool,
    /// The nodes that the construction has yet to insert.
    unplaced: Vec<u32>,
    first_prices: Vec<f64>,
    /// How far the work of rebuilding is ahead of its share of all the work. While this is negative, a move rebuilds.
    rebuilding_lead: f64,
    /// For an order, the number of places whose domain lacks their node. For precedences, their violation.
    misplaced: usize,
    scratch: Vec<i64>,
}

impl Tour {
    pub fn new(shape: &Arc<TourShape>, seed: Option<u64>) -> Option<Tour> {
        let variables = shape.variables();
        let rest =
            Rest::new(&shape.rest, &shape.rest_of_cost, &Reserved { variables: &variables, watched: &[] }, seed)?;
        let is_read = rest.walk.graph.choices_read();
        let nodes = 0..shape.nodes as u32;
        let is_reset =
            |node: u32| shape.is_head(node) || shape.dimensions.iter().any(|own| own.is_reset[node as usize]);
        let is_reset = Vec::from_iter(nodes.clone().map(is_reset));
        let mut node_of = FxHashMap::default();
        for own in &shape.dimensions {
            node_of.extend(own.variables.iter().zip(0..).filter_map(|(variable, node)| Some(((*variable)?, node))));
        }
        let (own, is_restricted) = match &shape.spelling {
            Spelling::Successors { next, .. } => (next, false),
            Spelling::Order { places, .. } => {
                (places, places.iter().any(|place| shape.rest.domains[*place].size() < places.len() as u64))
            }
        };
        node_of.extend(own.iter().copied().zip(0..));
        let of_lists = shape.lists.iter().flat_map(|lists| [lists.labels.clone(), lists.positions.clone()]);
        node_of.extend(of_lists.clone().flat_map(|variables| variables.zip(0..)));
        let mut tour = Tour {
            cycle: Cycle::new(shape.clone()),
            is_read: is_restricted || own.iter().any(|variable| is_read[*variable]),
            are_dimensions_read: Vec::from_iter(
                shape.dimensions.iter().map(|own| own.variables.iter().flatten().any(|variable| is_read[*variable])),
            ),
            are_lists_read: of_lists.flatten().any(|variable| is_read[variable]),
            clock: Clock::default(),
            rest,
            node_of,
            near: neighbours::nearest(shape, &is_reset),
            resets: nodes.clone().filter(|node| is_reset[*node as usize]).collect(),
            is_reset,
            anchor: 0,
            orders: Vec::new(),
            is_symmetric: neighbours::is_symmetric(shape),
            is_flat: neighbours::is_flat(shape),
            is_metric: false,
            unplaced: Vec::new(),
            first_prices: Vec::new(),
            rebuilding_lead: 0.0,
            misplaced: 0,
            scratch: Vec::new(),
        };
        tour.anchor = tour.resets.first().copied().or(nodes.clone().rfind(|node| tour.is_required(*node))).unwrap_or(0);
        tour.is_metric = nodes.clone().all(|node| tour.is_required(node)) && neighbours::is_metric(shape, &tour.near);
        tour.orders = neighbours::orders(shape, tour.anchor);
        tour.first_prices = neighbours::prices(shape);
        tour.cycle.prices = tour.first_prices.iter().map(|price| price * WIDEST_SWING).collect();
        tour.cycle.link_ring(&Vec::from_iter(nodes.clone().filter(|node| shape.is_head(*node))));
        tour.cycle.keep();
        tour.anchor = shape.lists.as_ref().map_or(tour.anchor, |lists| lists.head(0) as u32);
        tour.unplaced = nodes.filter(|node| *node != tour.anchor && !shape.is_head(*node)).collect();
        tour.unplaced.sort_by_key(|node| (tour.is_reset[*node as usize], -tour.orders[0][*node as usize]));
        Some(tour)
    }

    fn is_required(&self, node: u32) -> bool {
        self.cycle.cost_of(node, node) == FORBIDDEN
    }

    /// Sets the variables that follow from the tour: all of them, or only those that the other rules read and the
    /// present move may have changed. Gives the new value of `misplaced`.
    fn tell_rest(&mut self, is_whole: bool) -> usize {
        let Tour { cycle, rest, scratch, .. } = self;
        let mut misplaced = 0;
        match &cycle.shape.spelling {
            _ if !is_whole && !self.is_read => {}
            Spelling::Successors { next, codes } => {
                let everyone = (0..next.len() as u32).filter(|_| is_whole);
                for node in cycle.relinked().chain(everyone) {
                    rest.set(next[node as usize], codes[cycle.after(node) as usize]);
                }
            }
            Spelling::Order { places, codes } => {
                let visited = std::iter::successors(Some(cycle.after(self.anchor)), |node| Some(cycle.after(*node)));
                let code = |node: u32| codes.get(node as usize).copied();
                let given = places.iter().zip(visited).filter_map(|(place, node)| Some((*place, code(node)?)));
                misplaced = given.filter(|(place, code)| !rest.set(*place, *code)).count();
            }
        }
        for (place, dimension) in cycle.shape.dimensions.iter().enumerate() {
            if is_whole || self.are_dimensions_read[place] {
                cycle.values(place, scratch);
                for (variable, value) in dimension.variables.iter().zip(&*scratch) {
                    if let Some(variable) = variable {
                        rest.set(*variable, *value);
                    }
                }
            }
        }
        if !cycle.shape.timing.variables.is_empty() {
            misplaced = self.clock.set(cycle);
            for (variable, time) in cycle.shape.timing.variables.iter().zip(&self.clock.times) {
                rest.set(*variable, *time);
            }
        }
        if is_whole || self.are_lists_read {
            self.tell_of_lists();
        }
        misplaced
    }

    /// Sets the labels and the positions. One that its domain lacks is a violation of some dimension.
    fn tell_of_lists(&mut self) {
        let Tour { cycle, rest, .. } = self;
        let Some(lists) = &cycle.shape.lists else { return };
        let mut set = |node: u32, label: usize, position: usize| {
            for (variables, code) in [(&lists.labels, label), (&lists.positions, position)] {
                if !variables.is_empty() {
                    rest.set(variables.start + node as usize, code as i64);
                }
            }
        };
        for list in 0..lists.count() {
            let nodes = std::iter::successors(Some(lists.head(list) as u32), |node| Some(cycle.after(*node))).skip(1);
            for (node, position) in nodes.take_while(|node| (*node as usize) < lists.value_count).zip(1..) {
                set(node, list, position);
            }
        }
        (0..lists.value_count as u32).filter(|node| cycle.is_out(*node)).for_each(|node| set(node, lists.count(), 0));
    }

    /// A node to move: often one that another rule blames.
    fn suspect(&mut self) -> u32 {
        let blamed = self.rest.suspect().and_then(|(choice, _)| Some((choice, *self.node_of.get(&choice)?)));
        match (blamed, &self.cycle.shape.spelling) {
            (Some((choice, _)), Spelling::Order { codes, .. }) => {
                codes.partition_point(|code| *code < self.rest.walk.graph.chosen(choice)) as u32
            }
            (Some((_, node)), _) => node,
            (None, _) => self.rest.walk.random.random_range(0..self.near.len() as u32),
        }
    }

    /// Makes a move, and says whether it is to be kept.
    fn try_move(&mut self, allowance: f64) -> bool {
        let (cost, penalty, work) = (self.cycle.cost, self.cycle.penalty(), self.cycle.work);
        let misplacement = |count: usize| count as f64 * FORBIDDEN as f64;
        let hope_of_rest = self.rest.hope() + misplacement(self.misplaced);
        let slack = allowance + penalty + hope_of_rest;
        let node = self.suspect();
        // Rebuilding is led by the arcs, so where they are all alike it serves only to take nodes in and out.
        let is_rebuilding = self.rebuilding_lead < 0.0 && !(self.is_flat && self.is_metric);
        let is_made = if is_rebuilding {
            self.rebuild(node, cost as f64 + slack)
        } else {
            self.make_small_move(node, slack);
            self.cycle.relinked().next().is_some()
        };
        let share = if self.cycle.prices.is_empty() { 0.5 } else { 0.8 };
        self.rebuilding_lead += (self.cycle.work - work + 1) as f64 * (f64::from(is_rebuilding) - share);
        let rise = (self.cycle.cost - cost) as f64;
        if !is_made || rise > slack {
            return false;
        }
        self.cycle.follow();
        let rise = rise + self.cycle.penalty() - penalty;
        if rise > allowance + hope_of_rest {
            return false;
        }
        let misplaced = self.tell_rest(false);
        let is_kept = self.rest.conclude(allowance - rise - misplacement(misplaced) + misplacement(self.misplaced));
        if is_kept {
            self.misplaced = misplaced;
        }
        is_kept
    }

    /// Keeps the tour as it stands, whatever it costs.
    fn accept(&mut self) {
        self.cycle.keep();
        self.misplaced = self.tell_rest(true);
        self.rest.keep();
    }

    /// What an arc of the tour typically costs above the cheapest from its node, plus the step to a near alternative.
    fn scale(&self) -> f64 {
        const ALTERNATIVE: usize = 4;
        let excess = |node: u32| {
            let near = &self.near[node as usize];
            let arcs = [*near.first()?, near[ALTERNATIVE.min(near.len() - 1)], self.cycle.after(node)];
            let [cheapest, other, own] = arcs.map(|to| self.cycle.cost_of(node, to));
            let is_usable = !self.cycle.is_out(node) && cheapest.max(other).max(own) < FORBIDDEN;
            is_usable.then(|| ((own - cheapest).max(0) + (other - cheapest).abs()) as f64)
        };
        let excesses = Vec::from_iter((0..self.near.len() as u32).filter_map(excess));
        excesses.iter().sum::<f64>() / excesses.len().max(1) as f64
    }
}

impl Landscape for Tour {
    const NAME: &'static str = "tour search";

    /// Cheapest insertion, of the resets and then of the nodes from the farthest.
    fn construct(&mut self) -> bool {
        let Some(node) = self.unplaced.pop() else {
            self.cycle.prices.clone_from(&self.first_prices);
            self.accept();
            return true;
        };
        self.insert(node);
        self.cycle.keep();
        false
    }

    fn load(&mut self, solution: &[i64]) {
        let shape = self.cycle.shape.clone();
        let (Spelling::Successors { next: own, codes } | Spelling::Order { places: own, codes }) = &shape.spelling;
        let node_of = FxHashMap::from_iter(codes.iter().copied().zip(0u32..));
        let mut nodes = Vec::from_iter(own.iter().map(|variable| node_of[&solution[*variable]]));
        if let Spelling::Order { .. } = shape.spelling {
            nodes.extend(codes.len() as u32..shape.nodes as u32);
            self.anchor = nodes[nodes.len() - 1];
            self.cycle.link_ring(&nodes);
        } else {
            for (from, to) in (0..shape.nodes as u32).zip(nodes) {
                self.cycle.link(from, to);
            }
        }
        // Where every node may be left out, the anchor must move to one that is not.
        if self.cycle.is_out(self.anchor) {
            self.anchor = (0..shape.nodes as u32).find(|node| !self.cycle.is_out(*node)).unwrap_or(self.anchor);
        }
        self.rest.walk.graph.load(solution);
        self.accept();
    }

    fn write(&mut self, assignment: &mut [i64]) {
        self.accept();
        self.rest.walk.write(assignment);
    }

    fn solution_cost(&self) -> Option<i128> {
        let rest = self.rest.solution_cost().filter(|_| self.misplaced == 0 && self.cycle.is_feasible())?;
        Some(rest + i128::from(self.cycle.cost))
    }

    fn step(&mut self, allowance: f64) {
        if self.rest.wants_turn(self.near.len()) {
            self.rest.step(allowance);
        } else if self.try_move(allowance) {
            self.cycle.keep();
        } else {
            self.cycle.undo();
        }
    }

    fn review_penalties(&mut self, was_feasible: bool) {
        self.rest.review(was_feasible);
        let are_broken = Vec::from_iter(self.cycle.violations().map(|violation| violation > 0));
        for ((price, first), is_broken) in self.cycle.prices.iter_mut().zip(&self.first_prices).zip(are_broken) {
            *price =
                (*price * if is_broken { DEARER } else { CHEAPER }).clamp(first / WIDEST_SWING, first * WIDEST_SWING);
        }
    }

    fn temperatures(&mut self, cooling: usize) -> (f64, f64) {
        let scale = self.rest.calibrate(self.scale());
        (scale * HEATS[cooling % HEATS.len()], scale * COLD)
    }

    fn first_cooling(&self) -> u64 {
        FIRST_COOLING * self.near.len() as u64
    }

    fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.cycle.work) / STEPS_IN_A_UNIT + self.rest.walk.take_work()
    }
}
