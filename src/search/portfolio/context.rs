//! What the rows of the member table may ask about a search. Costly answers are computed on first use.

use super::{Mode, Settings, Task, symmetry};
use crate::model::{Cone, TermId, VarId};
use crate::search::analyse::{Interchange, LinearForm, Problem, Scheduling, TourShape, floor, interchanges};
use crate::search::engine::{Exchange, Strategy};
use crate::search::lower::{Lowering, MANY, Weight, weight_of_engine};
use crate::search::searchers::{FULL_SHARE, Nested, Packed};
use std::sync::{Arc, OnceLock};

/// If at most this many solutions are wanted, threads race different strategies. If more, they divide the search tree.
const FEW_SOLUTIONS: u64 = 1000;
/// From this size on, setting up an engine takes a noticeable time.
const LARGE: usize = 200_000;
/// Detecting symmetry reads the whole model. When counting, it is skipped for an independent part that has fewer than
/// one in this many of the model's variables.
const SMALLEST_SHARE_FOR_SYMMETRY: usize = 50;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Listing and counting.
    Enumerating,
    Optimising,
    /// `--method plain`.
    Textbook,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Lists,
    Counts,
    /// Can only prove that there is no solution, and withdraws on meeting one.
    Refutes,
    Improves,
    /// Improves, but keeps its share only while it bounds the cost better than the favourite does.
    Bounds,
}

pub struct Context {
    pub problem: Arc<Problem>,
    pub mode: Mode,
    pub settings: Settings,
    /// The tasks to search, reduced by symmetry where the question allows. `symmetry` names the symmetry that was used.
    pub reduced_tasks: Vec<Task>,
    pub symmetry: Option<&'static str>,
    /// About how many truths an engine would need: one for each value of a variable.
    pub size: usize,
    weight: OnceLock<Weight>,
    floor: OnceLock<Option<i128>>,
    is_separable: OnceLock<bool>,
    packed: OnceLock<Option<Packed>>,
    nested: OnceLock<Option<Nested>>,
    tour: OnceLock<Option<Arc<TourShape>>>,
    scheduling: OnceLock<Option<Arc<Scheduling>>>,
    interchanges: OnceLock<Vec<Interchange>>,
    /// Shares nogoods among the engines that break value symmetry exactly when `orders_values` says so. An engine that
    /// differs from them in this must not join.
    exchange: Arc<Exchange>,
}

impl Context {
    pub fn new(problem: Problem, mode: Mode, settings: Settings) -> Self {
        let values =
            |variable: &VarId| Some(problem.domains[*variable].size()).filter(|size| *size <= MANY).unwrap_or(1);
        let mut context = Context {
            size: problem.variables.iter().map(values).sum::<u64>() as usize,
            problem: Arc::new(Problem { stop: settings.stop.clone(), ..problem }),
            mode,
            settings,
            reduced_tasks: Vec::new(),
            symmetry: None,
            weight: OnceLock::new(),
            floor: OnceLock::new(),
            is_separable: OnceLock::new(),
            packed: OnceLock::new(),
            nested: OnceLock::new(),
            tour: OnceLock::new(),
            scheduling: OnceLock::new(),
            interchanges: OnceLock::new(),
            exchange: Arc::default(),
        };
        (context.reduced_tasks, context.symmetry) = if context.uses_symmetry() {
            symmetry::tasks(&context.problem, context.interchanges(), mode == Mode::Count)
        } else {
            (context.all_tasks(), None)
        };
        context
    }

    fn uses_symmetry(&self) -> bool {
        let repays = self.problem.variables.len() * SMALLEST_SHARE_FOR_SYMMETRY >= self.problem.domains.len();
        let allows_it = match self.mode {
            Mode::Count => repays,
            mode => mode == Mode::Best || mode == Mode::First(1),
        };
        allows_it && self.is_whole() && !self.settings.plain
    }

    pub fn all_tasks(&self) -> Vec<Task> {
        self.settings.resume.as_ref().map_or_else(|| vec![Task::whole()], |frontier| frontier.open.clone())
    }

    pub fn kind(&self) -> Kind {
        match self.cost() {
            _ if self.settings.plain => Kind::Textbook,
            Some(_) => Kind::Optimising,
            None => Kind::Enumerating,
        }
    }

    /// What is minimised, if anything is.
    pub fn cost(&self) -> Option<TermId> {
        self.problem.model.cost().filter(|_| self.mode == Mode::Best)
    }

    pub fn is_whole(&self) -> bool {
        self.settings.resume.is_none()
    }

    pub fn wants_few(&self) -> bool {
        self.mode.wanted().is_some_and(|wanted| wanted <= FEW_SOLUTIONS)
    }

    /// The share of a member that may find a solution soon, but hardly proves that there is no other. A puzzle whose
    /// uniqueness is asked for usually has it, and the proof is most of the work.
    pub fn share_of_a_finder(&self) -> u64 {
        if self.mode == Mode::Unique { FULL_SHARE / 8 } else { FULL_SHARE }
    }

    /// Whether any one solution of the whole problem answers the question.
    pub fn needs_one(&self) -> bool {
        self.mode == Mode::First(1) && self.is_whole()
    }

    /// Whether engines break value symmetry with precedence constraints. A frontier must describe all the remaining
    /// work as cubes, so an optimisation that keeps one breaks symmetry in its tasks instead.
    pub fn orders_values(&self) -> bool {
        self.needs_one() || self.cost().is_some() && self.is_whole() && !self.settings.keeps_frontier
    }

    /// The role of the favourite.
    pub fn own_role(&self) -> Role {
        match self.cost() {
            Some(_) => Role::Improves,
            None if self.mode == Mode::Count => Role::Counts,
            None => Role::Lists,
        }
    }

    /// The role of a rival. If a frontier is kept, rivals count instead of listing, because the frontier records only
    /// which solutions the favourite has given.
    pub fn rival_role(&self) -> Role {
        match self.own_role() {
            Role::Lists if self.settings.keeps_frontier => Role::Counts,
            role => role,
        }
    }

    pub fn interchanges(&self) -> &[Interchange] {
        self.interchanges.get_or_init(|| {
            let seed = self.settings.seed.filter(|_| self.needs_one());
            symmetry::shuffled(interchanges(&self.problem, self.cost()), seed)
        })
    }

    pub fn packed(&self) -> Option<&Packed> {
        self.packed.get_or_init(|| Packed::new(&self.problem, self.settings.seed)).as_ref()
    }

    /// The nested-loop searcher, if it suits the problem and the packed searcher, which is faster, does not.
    pub fn nested(&self) -> Option<&Nested> {
        self.nested.get_or_init(|| if self.packed().is_some() { None } else { Nested::new(&self.problem) }).as_ref()
    }

    /// The cost as a sum, which is empty if nothing is minimised.
    fn cost_form(&self) -> Option<LinearForm> {
        LinearForm::of(&self.problem.model.terms, &Vec::from_iter(self.cost().map(|cost| (1, cost))))
    }

    /// The least that the cost can be, without a search.
    pub fn floor(&self) -> Option<i128> {
        let declared = self.problem.model.terms.bounds(self.cost()?).low;
        let found =
            || self.cost_form().filter(|_| !self.problem.is_contradictory).and_then(|it| floor(&self.problem, &it));
        Some(declared).max(*self.floor.get_or_init(found))
    }

    /// Whether the cost is a sum with one variable in each part. A relaxation often settles such a problem outright.
    pub fn has_separable_cost(&self) -> bool {
        let is_unary = |(_, part): &(i128, TermId)| Cone::is_narrow(&self.problem.model.terms, [*part].into_iter(), 1);
        *self.is_separable.get_or_init(|| self.cost_form().is_some_and(|cost| cost.parts.iter().all(is_unary)))
    }

    pub fn weight_of_engine(&self) -> Weight {
        *self.weight.get_or_init(|| weight_of_engine(&self.problem))
    }

    pub fn tour(&self) -> Option<&Arc<TourShape>> {
        self.tour.get_or_init(|| TourShape::of(&self.problem, &self.cost_form()?).map(Arc::new)).as_ref()
    }

    /// The problem, unless it is a tour so long that moves which break the cycle would only waste time and memory.
    pub fn unless_a_long_tour(&self) -> Option<&Arc<Problem>> {
        const LONG: usize = 150;
        self.tour().is_none_or(|tour| tour.nodes < LONG).then_some(&self.problem)
    }

    pub fn scheduling(&self) -> Option<&Arc<Scheduling>> {
        self.scheduling.get_or_init(|| Scheduling::of(&self.problem, &self.cost_form()?).map(Arc::new)).as_ref()
    }

    /// Whether the nested loops are the favourite. They cannot be randomised and do not learn from failure, so they
    /// lead only if there is no seed and many solutions are wanted.
    pub fn loops_lead(&self) -> bool {
        !self.wants_few() && self.settings.seed.is_none() && self.nested().is_some_and(Nested::is_promising)
    }

    pub fn engine_leads(&self) -> bool {
        !self.hints_lead() && self.packed().is_none() && !self.loops_lead()
    }

    /// Whether there are search hints to follow. Hints refer to the whole model, so a count, which works on its
    /// independent parts, ignores them.
    pub fn has_hints(&self) -> bool {
        !self.problem.model.hints.is_empty() && self.mode != Mode::Count
    }

    pub fn hints_lead(&self) -> bool {
        self.has_hints() && !self.settings.is_free
    }

    pub fn is_large(&self) -> bool {
        self.size >= LARGE
    }

    pub fn may_recolour(&self) -> bool {
        self.kind() == Kind::Enumerating
            && self.wants_few()
            && self.is_whole()
            && self.problem.variables.len() >= self.settings.tuning.fewest_to_recolour
    }

    /// How much work a member waits for before it starts, if setting it up costs `each` for each of `things` items.
    pub fn wait(&self, each: u64, things: usize) -> u64 {
        each * things as u64 * self.settings.tuning.wait_percent / 100
    }

    /// Like `wait`, with a cost for each rule, less the work of the first round.
    pub fn wait_by_rules(&self, each: u64) -> u64 {
        self.wait(each, self.problem.rules.len()).saturating_sub(self.settings.tuning.first_round)
    }

    /// An engine with the run's own seed. With `is_ordered` it breaks value symmetry, and so finds only the solutions
    /// that use interchangeable values in order.
    pub fn lowering(&self, is_ordered: bool) -> Lowering {
        self.seeded_lowering(self.settings.seed, is_ordered)
    }

    /// The favourite's engine when optimising. On a scheduling problem it is pinned to activity, the only strategy that
    /// branches on the order of tasks.
    pub fn leading_lowering(&self) -> Lowering {
        let mut lowering = self.lowering(self.orders_values());
        if lowering.orders_tasks() {
            lowering.engine.pin(Strategy::Activity);
        }
        lowering
    }

    /// An engine for a spare thread, with one strategy and a seed of its own.
    pub fn spare_lowering(&self, copy: usize, strategy: Strategy) -> Lowering {
        let seed = self.settings.seed.unwrap_or(0).wrapping_add(copy as u64 + 1);
        let mut lowering = self.seeded_lowering(Some(seed), self.orders_values());
        lowering.engine.pin(strategy);
        lowering
    }

    fn seeded_lowering(&self, seed: Option<u64>, is_ordered: bool) -> Lowering {
        let mut lowering = Lowering::with_cost(&self.problem, self.cost(), seed, self.settings.tuning);
        if is_ordered {
            for interchange in self.interchanges() {
                lowering.order_values(interchange);
            }
        }
        let is_like_the_rest = is_ordered == self.orders_values() || self.interchanges().is_empty();
        if (self.wants_few() || self.cost().is_some()) && is_like_the_rest {
            lowering.engine.join(&self.exchange);
        }
        lowering
    }
}
