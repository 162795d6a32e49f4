//! Lowering: translates a problem into the engine's clauses and propagators.
//!
//! A *truth* is a Boolean term, and a *number* an integer one. A truth is posted half-reified, under a guard:
//! `guard -> truth has this value`. A number that may be undefined becomes an `Int`, which has some value either way,
//! and a fact that says it is defined. Whatever has no better lowering, or needs more than 64 bits, falls back to a
//! `Checker`.

mod checks;
mod combinations;
mod cost;
mod disjunctions;
mod distinct;
mod element;
mod exact_sums;
mod exclusions;
mod globals;
mod linear;
mod logic;
mod numbers;
mod pairings;
mod parity;
mod precedence;
mod regions;
mod regular;
mod relaxation;
mod scheduling;
mod spreads;
mod tables;
mod tallies;
mod tiling;
mod transitivity;
mod values;
mod weight;

pub use relaxation::suits_relaxation;
pub use values::MANY;
pub use weight::{Weight, weight_of_engine};

use crate::base::budget::{Budget, Stop};
use crate::base::stack::with_stack;
use crate::model::{Cube, Gather, Global, IntSet, Model, Node, TermId, VarId};
use crate::search::analyse::{LinearForm, Problem, Rule};
use crate::search::engine::{Engine, Fact, Int, LIMIT, Stage};
use crate::search::tuning::Tuning;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// The most value literals, and other truths made in bulk, that one engine may have. This keeps it within a gigabyte or
/// so.
const MOST_LITERALS: usize = 4_500_000;
/// The most pairs of an option and a value that one engine ties by clauses. Further choices get only a propagator.
const MOST_OPTION_CLAUSES: u64 = 500_000;
/// The most evaluation steps spent on turning small rules into tables: a fraction of a second.
const MOST_TESTS: usize = 20_000_000;

/// The steps of lowering between two checks of `Problem::stop`: a few milliseconds.
const STEPS_BETWEEN_LOOKS: usize = 2000;

pub struct Lowering {
    pub engine: Engine,
    model: Arc<Model>,
    tuning: Tuning,
    variables: FxHashMap<VarId, Int>,
    /// This field and the next six cache what has been lowered, so that equal terms share their variables.
    numbers: FxHashMap<TermId, Option<Int>>,
    truths: FxHashMap<TermId, Fact>,
    halves: FxHashMap<(TermId, bool), Fact>,
    definedness: FxHashMap<TermId, Fact>,
    sums: FxHashMap<Vec<(i128, Int)>, Int>,
    equalities: FxHashMap<(Int, Int), Fact>,
    indicators: FxHashMap<Fact, Int>,
    /// By variable of the engine: its domain, if that is not a plain range. `encoded` holds the variables that have
    /// value literals.
    values: FxHashMap<usize, IntSet>,
    encoded: FxHashSet<usize>,
    exclusions: exclusions::Exclusions,
    regions: regions::Regions,
    /// The pairs of variables that a sum numbers, by their variables in the engine.
    pairs: FxHashMap<[usize; 2], pairings::Choice>,
    /// For each variable, the `count_distinct` terms that it is a member of. Computed when value precedence first needs
    /// it.
    counts_by_member: Option<FxHashMap<VarId, Vec<TermId>>>,
    /// The start times of tasks that have precedence literals. The search branches on those literals, and fixes the
    /// starts last.
    starts: FxHashSet<usize>,
    literals_left: usize,
    /// How many more pairs of an option and a value may be tied to the result of a choice by clauses.
    option_clauses_left: u64,
    tests_left: usize,
    is_relaxed: bool,
    /// The problem's stop, while it is being lowered, and the steps left until it is next checked. The steps are `None`
    /// once lowering has given up.
    stop: Stop,
    steps_to_a_look: Option<usize>,
}

impl Lowering {
    pub fn new(problem: &Problem, seed: Option<u64>, tuning: Tuning) -> Lowering {
        Lowering::with_cost(problem, None, seed, tuning)
    }

    pub fn with_cost(problem: &Problem, cost: Option<TermId>, seed: Option<u64>, tuning: Tuning) -> Lowering {
        let mut lowering = Lowering {
            engine: Engine::new(seed, tuning),
            model: problem.model.clone(),
            tuning,
            variables: FxHashMap::default(),
            numbers: FxHashMap::default(),
            truths: FxHashMap::default(),
            halves: FxHashMap::default(),
            definedness: FxHashMap::default(),
            sums: FxHashMap::default(),
            equalities: FxHashMap::default(),
            indicators: FxHashMap::default(),
            values: FxHashMap::default(),
            encoded: FxHashSet::default(),
            exclusions: exclusions::Exclusions::default(),
            regions: regions::Regions::default(),
            pairs: FxHashMap::default(),
            counts_by_member: None,
            starts: FxHashSet::default(),
            literals_left: MOST_LITERALS,
            option_clauses_left: MOST_OPTION_CLAUSES,
            tests_left: MOST_TESTS,
            is_relaxed: false,
            stop: problem.stop.clone(),
            steps_to_a_look: Some(STEPS_BETWEEN_LOOKS),
        };
        let is_root = |variable: &&VarId| problem.is_root(**variable);
        for &variable in problem.variables.iter().filter(is_root) {
            let int = lowering.new_within(&problem.domains[variable]);
            lowering.variables.insert(variable, int);
        }
        for &variable in problem.variables.iter().filter(|variable| !is_root(variable)) {
            let alias = problem.aliases[variable];
            let root = lowering.variables[&alias.root];
            lowering.variables.insert(variable, if alias.sign < 0 { -root } else { root } + alias.offset);
        }
        lowering.note_exclusions(problem);
        lowering.note_region_sizes(problem);
        // Lower each `all_different` first: it gives its variables value literals, which the other rules can then use.
        // Rectangles come last, since they use the bounds that the other rules imply.
        let stage = |rule: &&Rule| match rule {
            Rule::Distinct(_) => 0,
            Rule::Other(term, _) => match &problem.model.terms[*term] {
                Node::Gather(Gather::AllDifferent, _) => 0,
                Node::Global(global) if matches!(**global, Global::Rectangles(_)) => 2,
                _ => 1,
            },
            _ => 1,
        };
        for rule in (0..3).flat_map(|now| problem.rules.iter().filter(move |rule| stage(rule) == now)) {
            if lowering.is_stopped(1) {
                return lowering;
            }
            lowering.add_rule(problem, rule);
        }
        if let Some(cost) = cost {
            lowering.number(cost);
        }
        if lowering.is_stopped(STEPS_BETWEEN_LOOKS) {
            return lowering;
        }
        lowering.stop = Stop::default();
        lowering.close_equalities();
        lowering.combine_parities(problem);
        lowering.add_up_tallies(problem);
        lowering.add_machines(problem);
        lowering.add_runs_of_values(problem);
        lowering.add_combinations(problem);
        for variable in problem.variables.iter().filter(is_root) {
            let int = lowering.variables[variable];
            lowering.engine.branch_on(int, !lowering.starts.contains(&int.variable()));
        }
        lowering
    }

    /// Counts some steps, and says whether to give up. The engine is then wrong, and is never run: see `Problem::stop`.
    fn is_stopped(&mut self, steps: usize) -> bool {
        self.steps_to_a_look = match self.steps_to_a_look {
            Some(left) if left <= steps => (!self.stop.is_due()).then_some(STEPS_BETWEEN_LOOKS),
            left => left.map(|left| left - steps),
        };
        if self.steps_to_a_look.is_none() {
            (self.literals_left, self.tests_left) = (0, 0);
        }
        self.steps_to_a_look.is_none()
    }

    fn add_rule(&mut self, problem: &Problem, rule: &Rule) {
        match rule {
            Rule::Differ { a, b, offset } => self.unequal(Fact::TRUE, self.variable(*a), self.variable(*b) + *offset),
            Rule::Distinct(members) => {
                let members = members.iter().map(|(variable, offset)| self.variable(*variable) + *offset).collect();
                self.all_different(Fact::TRUE, members, false);
            }
            _ if self.tabulate(problem, rule) || self.disjunction(problem, rule).is_some() => {}
            Rule::Linear { parts, low, high }
                if low == high
                    && self
                        .compare_element(Fact::TRUE, &LinearForm { parts: parts.clone(), constant: -low }, true)
                        .is_some() => {}
            Rule::Linear { parts, low, high } => match self.sum(parts) {
                Some(sum) => {
                    self.between(Fact::TRUE, &sum, *low, *high);
                    if low == high {
                        self.add_subset_sum(&sum, *low);
                    }
                }
                None => self.check_sum(parts, *low, *high),
            },
            Rule::Other(term, holds) => self.post(Fact::TRUE, *term, *holds),
        }
    }

    pub fn variable(&self, variable: VarId) -> Int {
        self.variables[&variable]
    }

    /// Copies the engine's values of `variables` into `assignment`, which is indexed by variable.
    pub fn read(&self, variables: &[VarId], assignment: &mut [i64]) {
        for variable in variables {
            assignment[*variable] = self.engine.store.low(self.variable(*variable));
        }
    }

    /// Steers later searches towards a solution that was found elsewhere, unless this engine has ruled it out.
    pub fn follow(&mut self, variables: &[VarId], assignment: &[i64], budget: &mut Budget) {
        let facts = self.fixing(variables, assignment);
        if self.engine.probe(&facts, budget) {
            self.engine.follow_solution();
        }
    }

    /// Facts that fix each of `variables` at its value in `assignment`.
    pub fn fixing(&self, variables: &[VarId], assignment: &[i64]) -> Vec<Fact> {
        let mut facts = Vec::new();
        for &variable in variables {
            let (int, value) = (self.variable(variable), assignment[variable]);
            if self.encoded.contains(&int.variable()) {
                facts.push(self.engine.store.equals(int, value));
            } else {
                facts.extend([int.at_least(value), int.at_most(value)]);
            }
        }
        facts.retain(|fact| !self.engine.store.always_holds(*fact));
        facts
    }

    pub fn possible_count(&self, variable: VarId) -> u64 {
        self.engine.store.values_left(self.variable(variable)).unwrap_or_else(|| self.possible(variable).size())
    }

    /// The values that propagation has left to a variable.
    pub fn possible(&self, variable: VarId) -> IntSet {
        let int = self.variable(variable);
        let store = &self.engine.store;
        let values = self.value_set(int).intersection(&IntSet::between(store.low(int), store.high(int)));
        if self.encoded.contains(&int.variable()) {
            values.values().filter(|value| !store.fails(store.equals(int, *value))).collect()
        } else {
            values
        }
    }

    /// The fact that a variable has a value.
    pub fn has_value(&mut self, variable: VarId, value: i64) -> Fact {
        self.is(self.variable(variable), value)
    }

    /// Facts that together say that the variables lie in a cube.
    pub fn facts_of(&mut self, cube: &Cube) -> Vec<Fact> {
        cube.iter().flat_map(|(variable, set)| self.within(self.variable(*variable), set)).collect()
    }

    /// Makes the engine branch as the model's hints say.
    pub fn with_fixed_search(mut self) -> Self {
        let model = self.model.clone();
        let mut stages = Vec::new();
        for hint in &model.hints {
            let ints = hint.terms.iter().filter_map(|term| self.number(*term)).collect();
            stages.push(Stage { ints, variable: hint.variable, value: hint.value });
        }
        self.engine.set_fixed_search(stages);
        self
    }

    pub fn require(&mut self, truth: TermId) {
        self.post(Fact::TRUE, truth, true);
    }

    pub fn require_below(&mut self, cost: TermId, bound: i128) {
        let is_below = self.at_most(cost, bound - 1);
        self.engine.add_clause([is_below]);
    }

    /// Posts a truth under a new selector literal, and returns that. Assuming the selector switches the truth on.
    pub fn switch(&mut self, truth: TermId) -> Fact {
        let switch = self.engine.new_truth();
        self.post(switch, truth, true);
        switch
    }

    /// Whether there are precedence literals between tasks. Only a search by activity branches on those before the
    /// start times.
    pub fn orders_tasks(&self) -> bool {
        !self.starts.is_empty()
    }

    /// The lower bound on a term that the engine has proved at the root.
    pub fn least(&self, term: TermId) -> i128 {
        let declared = self.model.terms.bounds(term).low;
        let lowered = match self.model.terms.as_variable(term) {
            Some(variable) => Some(self.variable(variable)),
            None => self.numbers.get(&term).copied().flatten(),
        };
        lowered.map_or(declared, |int| declared.max(self.bounds(int).0))
    }

    /// A fact that implies `term <= bound`.
    pub fn at_most(&mut self, term: TermId, bound: i128) -> Fact {
        if let Some(int) = self.number(term) {
            return int.at_most(bound.clamp((-LIMIT - 1).into(), LIMIT.into()) as i64);
        }
        let guard = self.engine.new_truth();
        match self.sum(&[(1, term)]) {
            Some(sum) => self.sum_at_most(guard, &sum, bound),
            None => self.check(guard, vec![term], Box::new(move |values| values[0].low <= bound)),
        }
        guard
    }

    /// A new variable, or a constant if there is only one value. `None` if a bound is beyond `LIMIT`.
    fn new_int(&mut self, low: i128, high: i128) -> Option<Int> {
        let fits = -i128::from(LIMIT) <= low && high <= LIMIT.into();
        fits.then(|| if low >= high { Int::constant(low as i64) } else { self.engine.new_int(low as i64, high as i64) })
    }

    fn bounds(&self, int: Int) -> (i128, i128) {
        let (low, high) = self.engine.store.root_bounds(int);
        (low.into(), high.into())
    }
}
