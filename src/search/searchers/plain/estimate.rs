//! Knuth's estimate of a tree's size (1975). A *probe* follows a random path from the root, and each node on it stands
//! for as many nodes as the product of the numbers of choices above it. The mean over many probes is unbiased.

use super::{Verdict, Walk};
use crate::base::budget::Stop;
use crate::model::Model;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::sync::Arc;

/// Without `--probes`: about half a second, counted in steps so that a seed always gives the same figures.
const USUAL_WORK: usize = 60_000_000;
const USUAL_PROBES: u64 = 50_000;
/// A node with more children is judged by a random sample of this many.
const MOST_CHILDREN_TESTED: usize = 2000;

/// A number that may be far beyond a double, as its logarithm to base ten.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Magnitude(pub f64);

impl Magnitude {
    pub const ZERO: Magnitude = Magnitude(f64::NEG_INFINITY);
    pub const ONE: Magnitude = Magnitude(0.0);

    pub fn of(number: f64) -> Magnitude {
        Magnitude(number.max(0.0).log10())
    }

    pub fn times(self, other: Magnitude) -> Magnitude {
        Magnitude(self.0 + other.0)
    }

    pub fn plus(self, other: Magnitude) -> Magnitude {
        let larger = Magnitude(self.0.max(other.0));
        if larger == Magnitude::ZERO {
            larger
        } else {
            larger.times(Magnitude::of(self.over(larger) + other.over(larger)))
        }
    }

    pub fn over(self, other: Magnitude) -> f64 {
        if self == Magnitude::ZERO { 0.0 } else { 10f64.powf(self.0 - other.0) }
    }
}

/// An estimate with its 95% interval.
#[derive(Clone, Copy, Debug)]
pub struct Quantity {
    pub estimate: Magnitude,
    pub low: Magnitude,
    pub high: Magnitude,
    /// A few probes carry the estimate, so the interval cannot be trusted.
    pub is_heavy_tailed: bool,
}

pub struct Estimate {
    pub probes: u64,
    pub probes_solved: u64,
    pub nodes: Quantity,
    pub solutions: Quantity,
    /// How long the whole walk would take here.
    pub seconds: Magnitude,
}

#[derive(Clone, Copy)]
struct Samples {
    sum: Magnitude,
    squares: Magnitude,
}

impl Samples {
    const NONE: Samples = Samples { sum: Magnitude::ZERO, squares: Magnitude::ZERO };

    fn add(&mut self, sample: Magnitude) {
        *self = Samples { sum: self.sum.plus(sample), squares: self.squares.plus(sample.times(sample)) };
    }

    /// The mean of the samples, with its interval. The true value is known to lie between `least` and `most`.
    fn quantity(self, probes: u64, least: Magnitude, most: Magnitude) -> Quantity {
        let count = probes as f64;
        let estimate = self.sum.times(Magnitude::of(1.0 / count));
        // The inverse of this is the effective sample size.
        let concentration = self.squares.over(self.sum.times(self.sum));
        let is_heavy_tailed = concentration > (1.0 / 30.0f64).max(2.0 / count);
        if self.sum == Magnitude::ZERO || probes == 1 {
            return Quantity { estimate, low: least, high: most, is_heavy_tailed };
        }
        let margin = 1.96 * ((concentration * count - 1.0).max(0.0) / (count - 1.0)).sqrt();
        let low = Magnitude(estimate.times(Magnitude::of(1.0 - margin)).0.max(least.0).min(estimate.0));
        Quantity { estimate, low, high: estimate.times(Magnitude::of(1.0 + margin)), is_heavy_tailed }
    }
}

#[derive(Clone, Copy)]
pub enum Probes {
    Usual,
    Exactly(u64),
    UntilStopped,
}

/// `None` if stopped before one probe was done. `stopwatch` gives the seconds since this call.
pub fn estimate(
    model: &Arc<Model>,
    wanted: Probes,
    seed: u64,
    stop: &Stop,
    stopwatch: &dyn Fn() -> f64,
) -> Option<Estimate> {
    let mut prober = Prober { walk: Walk::new(model), random: Xoshiro256PlusPlus::seed_from_u64(seed), stop };
    let mut nodes = Samples::NONE;
    let mut solutions = Samples::NONE;
    let mut work = Samples::NONE;
    let mut probes = 0;
    let mut probes_solved = 0;
    let is_root_promising = prober.walk.judge.clash(0).is_none();
    let goes_on = |probes: u64, spent: usize| match wanted {
        Probes::Exactly(wanted) => probes < wanted,
        Probes::UntilStopped => true,
        Probes::Usual => probes == 0 || probes < USUAL_PROBES && spent < USUAL_WORK,
    };
    while goes_on(probes, prober.walk.judge.work) {
        let Some(probe) = prober.probe(is_root_promising) else { break };
        nodes.add(probe.nodes);
        solutions.add(probe.solutions);
        work.add(probe.work);
        probes += 1;
        probes_solved += u64::from(probe.solutions != Magnitude::ZERO);
    }
    let sizes = model.visible_variables().map(|variable| Magnitude::of(model.array_of(variable).domain.size() as f64));
    let least_solutions = if probes_solved > 0 { Magnitude::ONE } else { Magnitude::ZERO };
    let seconds_a_step = stopwatch() / prober.walk.judge.work as f64;
    (probes > 0).then(|| Estimate {
        probes,
        probes_solved,
        nodes: nodes.quantity(probes, Magnitude::ONE, super::unpruned(model)),
        solutions: solutions.quantity(probes, least_solutions, sizes.fold(Magnitude::ONE, Magnitude::times)),
        seconds: work.sum.times(Magnitude::of(seconds_a_step / probes as f64)),
    })
}

struct Prober<'a> {
    walk: Walk,
    random: Xoshiro256PlusPlus,
    stop: &'a Stop,
}

struct Probe {
    nodes: Magnitude,
    solutions: Magnitude,
    work: Magnitude,
}

impl Prober<'_> {
    /// Follows one random path from the root. `None` if stopped.
    fn probe(&mut self, is_root_promising: bool) -> Option<Probe> {
        let mut probe = Probe { nodes: Magnitude::ONE, solutions: Magnitude::ZERO, work: Magnitude::ONE };
        let mut weight = if is_root_promising { Magnitude::ONE } else { Magnitude::ZERO };
        for depth in 0..=self.walk.judge.order.len() {
            if self.stop.is_due() {
                return None;
            }
            if weight == Magnitude::ZERO {
                break;
            }
            if depth == self.walk.judge.visible && self.has_witness(depth)? {
                probe.solutions = weight;
            }
            let judge = &mut self.walk.judge;
            let children = judge.children(depth);
            let work_before = judge.work;
            let tested = children.min(MOST_CHILDREN_TESTED);
            let sample =
                (0..tested).map(|place| if tested < children { self.random.random_range(0..children) } else { place });
            let promising: Vec<usize> = sample.filter(|child| judge.enter(depth, *child).is_none()).collect();
            let each_tested = weight.times(Magnitude::of(children as f64 / tested.max(1) as f64));
            probe.nodes = probe.nodes.plus(weight.times(Magnitude::of(children as f64)));
            probe.work = probe.work.plus(each_tested.times(Magnitude::of((judge.work - work_before) as f64)));
            weight = each_tested.times(Magnitude::of(promising.len() as f64));
            if !promising.is_empty() {
                judge.enter(depth, promising[self.random.random_range(0..promising.len())]);
            }
        }
        Some(probe)
    }

    /// Whether the hidden variables can complete the node, as far as a short walk can tell. `None` if stopped.
    fn has_witness(&mut self, depth: usize) -> Option<bool> {
        const LONGEST_WALK: usize = 1_000_000;
        if depth == self.walk.judge.order.len() {
            return Some(true);
        }
        self.walk.restart_below(depth);
        let found =
            self.walk.by_ref().take(LONGEST_WALK).any(|visit| matches!(visit.verdict, Verdict::Solution { .. }));
        (!self.stop.is_due()).then_some(found)
    }
}
