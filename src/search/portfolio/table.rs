//! Which searcher runs when, and for what share. No rule tells which will be fastest, so the likeliest goes first and
//! the others get turns if it is not done at once.

use super::context::{Context, Kind, Role};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::search::analyse::exclusive_sets;
use crate::search::engine::Strategy;
use crate::search::lower::{Lowering, suits_relaxation};
use crate::search::searchers::{
    Anneal, Bounds, BranchAndBound, ByParts, Choices, CoreGuided, EngineSearcher, FULL_SHARE, Landscape, Lns, Odometer,
    Plain, Recolour, Repair, Schedule, Searcher, Sieve, SubmodelLns, Tabled, Tightening, Tour,
};
use std::sync::Arc;

/// A row of the table.
pub struct Member {
    /// For `--stats`, and for choosing members. Rows that run one searcher on different occasions share a name.
    pub name: &'static str,
    pub kind: Kind,
    pub joins: Joins,
    /// Whether the member suits the search. Asked once, when it is due to join.
    pub applies: fn(&Context) -> bool,
    /// The work that the portfolio must have done before the member gets turns. It spares a short run the cost of
    /// setting the member up.
    pub wait: fn(&Context) -> u64,
    pub role: fn(&Context) -> Role,
    pub tasks: Tasks,
    /// The member's share of each round, relative to `FULL_SHARE`. It is multiplied by `Searcher::share`.
    pub share: fn(&Context) -> u64,
    /// A heuristic ignores `share`. It starts on a quarter of a full share, which grows to a full one as a quick proof
    /// becomes less likely.
    pub is_heuristic: bool,
    /// Its weight in the bonus that the heuristics get on a large problem, whatever they have found.
    pub promise: u64,
    /// Whether it lowers the whole problem to an engine of its own, which for a large problem takes long and much memory.
    pub is_engine: bool,
    /// Makes the searcher on its first turn, given the number of the copy from 0. `None` withdraws the member.
    pub make: fn(&Context, usize) -> Option<Box<dyn Searcher>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Joins {
    /// The first such row that applies is the favourite, and has the first round to itself.
    AsFavourite,
    AfterFirstRound,
    /// One copy for each spare thread, up to `MOST_SPARE_COPIES`. One thread is kept for the favourite, and when
    /// optimising, another for the rivals.
    OnSpareThreads,
    WithIncumbent,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tasks {
    /// All that is asked for: the whole problem, a part, or what a checkpoint left.
    All,
    /// The same up to symmetry, where the question allows.
    Reduced,
    /// Like `Reduced`, but the whole problem if the engine breaks the symmetry itself (`Context::orders_values`).
    ForEngine,
    /// The same tasks as `ForEngine`, on the favourite's agenda, which all such members visit together.
    Shared,
    /// The whole problem, even in a part.
    Whole,
}

impl Context {
    pub fn admits(&self, member: &Member) -> bool {
        member.kind == self.kind() && !self.settings.switched_off.contains(&member.name)
    }
}

pub const MOST_SPARE_COPIES: usize = 3;

/// The work that a member waits for, for each rule, term or value of the problem. An engine waits about as long as it
/// takes to set up. A sweep that can only confirm that a list is complete is seldom needed, so it waits longer.
const WAIT_FOR_RECOLOURING: u64 = 30;
const WAIT_FOR_REPAIR: u64 = 30;
const WAIT_OF_AN_ENGINE: u64 = 300;
const WAIT_OF_A_SWEEP: u64 = 3000;

/// The wait that gives recolouring and repair a head start. Where they work at all, they solve a large problem sooner
/// than another member could be set up.
fn wait_for_local_search(context: &Context) -> u64 {
    if !context.may_recolour() {
        return 0;
    }
    let for_repair = if context.is_large() { context.wait(WAIT_FOR_REPAIR, context.size) } else { 0 };
    context.wait_by_rules(WAIT_FOR_RECOLOURING).max(for_repair)
}

const RIVAL: Member = Member {
    name: "",
    kind: Kind::Enumerating,
    joins: Joins::AfterFirstRound,
    applies: |_| true,
    wait: wait_for_local_search,
    role: Context::rival_role,
    tasks: Tasks::Reduced,
    share: |_| FULL_SHARE,
    is_heuristic: false,
    promise: 0,
    is_engine: false,
    make: |_, _| None,
};
const FAVOURITE: Member = Member { joins: Joins::AsFavourite, role: Context::own_role, ..RIVAL };
/// A local search for the one solution that is needed.
const FINDER: Member = Member {
    applies: |it| it.needs_one() && it.rival_role() == Role::Lists,
    wait: |it| it.settings.tuning.before_local_search,
    tasks: Tasks::Whole,
    ..RIVAL
};
const OPTIMISER: Member = Member { kind: Kind::Optimising, tasks: Tasks::Shared, ..RIVAL };
const PROVER: Member = Member { is_engine: true, ..OPTIMISER };
const HEURISTIC: Member = Member { is_heuristic: true, ..OPTIMISER };
const LOCAL_SEARCH: Member = Member {
    applies: Context::is_whole,
    wait: |it| it.settings.tuning.before_local_search,
    tasks: Tasks::Whole,
    ..HEURISTIC
};

/// Within a round, the favourite has its turn first and the others follow in this order.
pub static MEMBERS: &[Member] = &[
    // Listing and counting: the favourite follows the modeller's hints, or is the fastest that takes the problem.
    Member {
        name: "fixed-search",
        applies: Context::hints_lead,
        tasks: Tasks::All,
        make: |it, _| lister(it, it.lowering(false).with_fixed_search()),
        ..FAVOURITE
    },
    Member {
        name: "packed",
        applies: |it| it.packed().is_some(),
        make: |it, _| boxed(it.packed()?.clone()),
        ..FAVOURITE
    },
    Member { name: "nested", applies: Context::loops_lead, make: |it, _| boxed(it.nested()?.clone()), ..FAVOURITE },
    Member {
        name: "engine",
        tasks: Tasks::ForEngine,
        make: |it, _| lister(it, it.lowering(it.orders_values())),
        ..FAVOURITE
    },
    // If few solutions are wanted, spare threads race engines with other strategies and seeds.
    Member {
        name: "spare-engine",
        joins: Joins::OnSpareThreads,
        applies: Context::wants_few,
        wait: |it| it.wait_by_rules(WAIT_OF_AN_ENGINE),
        tasks: Tasks::ForEngine,
        make: |it, copy| {
            lister(it, it.spare_lowering(copy, [Strategy::Activity, Strategy::Dive, Strategy::DomWdeg][copy]))
        },
        ..RIVAL
    },
    Member {
        name: "fixed-search",
        applies: |it| it.has_hints() && !it.hints_lead(),
        tasks: Tasks::All,
        make: |it, _| lister(it, it.lowering(false).with_fixed_search()),
        ..RIVAL
    },
    Member {
        name: "packed",
        applies: |it| it.hints_lead() && it.packed().is_some(),
        make: |it, _| boxed(it.packed()?.clone()),
        ..RIVAL
    },
    Member {
        name: "recolour",
        applies: Context::may_recolour,
        wait: |_| 0,
        tasks: Tasks::Whole,
        make: |it, _| boxed(Recolour::new(&it.problem, it.settings.seed)?),
        ..RIVAL
    },
    Member {
        name: "repair",
        applies: |it| it.wants_few() && it.is_whole() && it.rival_role() == Role::Lists,
        wait: |it| if it.is_large() { 0 } else { it.settings.tuning.before_local_search },
        tasks: Tasks::Whole,
        share: |it| if it.is_large() { 2 * FULL_SHARE } else { it.share_of_a_finder() },
        make: |it, _| boxed(Repair::new(&it.problem, None, it.settings.seed)?),
        ..RIVAL
    },
    Member { name: "tour", make: tour, ..FINDER },
    Member { name: "schedule", make: schedule, ..FINDER },
    Member {
        name: "sieve",
        applies: |it| it.packed().is_none() && it.nested().is_none() && !it.is_large(),
        share: |it| if it.wants_few() { FULL_SHARE / 4 } else { FULL_SHARE },
        make: |it, _| boxed(Sieve::new(&it.problem)?),
        ..RIVAL
    },
    // Dynamic programming, where it can answer the question: a count, or a list for a problem of sums alone.
    Member {
        name: "tables",
        applies: tables_answer,
        tasks: Tasks::All,
        make: |it, _| boxed(Tabled::new(&it.problem, it.rival_role() == Role::Lists)),
        role: Context::own_role,
        ..RIVAL
    },
    // Otherwise its count can still show that a list is complete.
    Member {
        name: "sweep",
        applies: |it| !tables_answer(it),
        wait: |it| it.wait_by_rules(WAIT_OF_A_SWEEP),
        role: |_| Role::Counts,
        tasks: Tasks::All,
        share: |_| FULL_SHARE / 16,
        make: |it, _| boxed(Tabled::new(&it.problem, false)),
        ..RIVAL
    },
    // An engine as a rival. Learning escapes the failing subtrees in which a faster searcher thrashes, which matters
    // most for a first solution.
    Member {
        name: "engine",
        applies: |it| !it.engine_leads(),
        tasks: Tasks::ForEngine,
        share: |it| if it.wants_few() { 3 * FULL_SHARE } else { FULL_SHARE },
        make: |it, _| lister(it, it.lowering(it.orders_values())),
        ..RIVAL
    },
    Member {
        name: "nested",
        applies: |it| it.engine_leads() && it.nested().is_some(),
        share: |it| if it.wants_few() { it.share_of_a_finder() / 2 } else { FULL_SHARE },
        make: |it, _| boxed(it.nested()?.clone()),
        ..RIVAL
    },
    // A list must include symmetric solutions, but a proof that there is no solution may break the symmetry.
    Member {
        name: "symmetry-refuter",
        applies: |it| !it.needs_one() && !it.interchanges().is_empty(),
        role: |_| Role::Refutes,
        tasks: Tasks::Whole,
        make: |it, _| lister(it, it.lowering(true)),
        ..RIVAL
    },
    // The linear relaxation finds sums that are infeasible only in combination. Its nodes are too slow for a long list,
    // so there it only refutes.
    Member {
        name: "relaxation",
        applies: |it| it.is_whole() && has_relaxation(it),
        wait: wait_for_relaxation,
        role: |it| if it.wants_few() { it.rival_role() } else { Role::Refutes },
        tasks: Tasks::Whole,
        make: |it, _| lister(it, it.lowering(false).relaxed(&it.problem, None)),
        ..RIVAL
    },
    // Optimising.
    Member {
        name: "branch-and-bound",
        joins: Joins::AsFavourite,
        make: |it, _| optimiser(it, it.leading_lowering()),
        ..PROVER
    },
    Member {
        name: "spare-engine",
        joins: Joins::OnSpareThreads,
        make: |it, copy| {
            optimiser(it, it.spare_lowering(copy, [Strategy::Activity, Strategy::DomWdeg, Strategy::Dive][copy]))
        },
        ..PROVER
    },
    Member {
        name: "fixed-search",
        applies: Context::has_hints,
        share: |it| if it.hints_lead() { FULL_SHARE } else { FULL_SHARE / 3 },
        make: |it, _| optimiser(it, it.lowering(it.orders_values()).with_fixed_search()),
        ..PROVER
    },
    Member {
        name: "relaxation",
        applies: |it| suits_relaxation(&it.problem.model),
        wait: |it| {
            it.wait(WAIT_OF_AN_ENGINE / 3, it.problem.model.terms.count()).max(it.settings.tuning.before_relaxation)
        },
        role: |_| Role::Bounds,
        make: |it, _| optimiser(it, it.lowering(it.orders_values()).relaxed(&it.problem, it.cost())),
        ..PROVER
    },
    // Until there is a solution, a relaxation without the cost is far quicker at showing that there is none.
    Member {
        name: "relaxation-refuter",
        applies: |it| it.is_whole() && has_relaxation(it),
        wait: wait_for_relaxation,
        role: |_| Role::Refutes,
        tasks: Tasks::Whole,
        make: |it, _| lister(it, Lowering::new(&it.problem, None, it.settings.tuning).relaxed(&it.problem, None)),
        ..PROVER
    },
    Member {
        name: "tightening",
        joins: Joins::WithIncumbent,
        tasks: Tasks::Reduced,
        make: |it, _| boxed(Tightening::new(&it.problem, it.cost()?)),
        ..OPTIMISER
    },
    Member {
        name: "lns",
        joins: Joins::WithIncumbent,
        wait: |it| it.settings.tuning.before_lns,
        is_engine: true,
        make: |it, _| {
            boxed(Lns::new(&it.problem, it.cost()?, it.lowering(false), it.settings.seed, it.settings.tuning))
        },
        ..HEURISTIC
    },
    Member {
        name: "cores",
        applies: Context::is_whole,
        wait: |it| it.wait(WAIT_OF_AN_ENGINE / 10, it.problem.model.terms.count()).max(it.settings.tuning.before_cores),
        tasks: Tasks::Whole,
        make: |it, _| boxed(CoreGuided::new(&it.problem, it.cost()?, it.lowering(it.orders_values()))?),
        ..PROVER
    },
    Member {
        name: "parts",
        applies: Context::is_whole,
        wait: |it| it.settings.tuning.before_cores,
        tasks: Tasks::Whole,
        share: |_| 6 * FULL_SHARE,
        make: |it, _| boxed(ByParts::new(&it.problem, it.cost()?, it.settings.tuning)?),
        ..OPTIMISER
    },
    Member { name: "tour", promise: 30, make: tour, ..LOCAL_SEARCH },
    Member { name: "schedule", promise: 30, make: schedule, ..LOCAL_SEARCH },
    Member {
        name: "anneal",
        promise: 5,
        make: |it, _| annealer(it, Choices::new(it.unless_a_long_tour()?, it.cost()?, it.settings.seed)?),
        ..LOCAL_SEARCH
    },
    Member {
        name: "repair",
        promise: 2,
        make: |it, _| boxed(Repair::new(it.unless_a_long_tour()?, it.cost(), it.settings.seed)?),
        ..LOCAL_SEARCH
    },
    Member {
        name: "submodels",
        promise: 2,
        joins: Joins::WithIncumbent,
        wait: |it| it.settings.tuning.before_lns,
        make: |it, _| boxed(SubmodelLns::new(&it.problem, it.cost()?, it.settings.seed, it.settings.tuning)?),
        ..LOCAL_SEARCH
    },
    Member {
        name: "bounds",
        joins: Joins::WithIncumbent,
        is_heuristic: false,
        make: |it, _| boxed(Bounds::new(it.floor()?, it.tour().map(Arc::as_ref), it.scheduling().map(Arc::as_ref))),
        ..LOCAL_SEARCH
    },
    Member {
        name: "odometer",
        wait: |it| it.settings.tuning.before_local_search,
        tasks: Tasks::Reduced,
        make: |it, _| boxed(Odometer::new(&it.problem, it.cost()?)?),
        ..OPTIMISER
    },
    // The textbook's backtracker has no rivals.
    Member {
        name: "plain",
        kind: Kind::Textbook,
        make: |it, _| boxed(Plain::new(&it.problem.model, it.cost().is_some())),
        ..FAVOURITE
    },
];

/// The members that are off under a choice such as `lns,anneal`, which names those to run, or `-sieve`, which names
/// those to leave out.
pub fn switched_off(choice: &str) -> Result<Vec<&'static str>, Diagnostic> {
    let mut known = Vec::from_iter(MEMBERS.iter().map(|member| member.name));
    known.sort_unstable();
    known.dedup();
    let words = Vec::from_iter(choice.split(',').map(str::trim).filter(|word| !word.is_empty()));
    if let Some(name) = words.iter().map(|word| word.trim_start_matches('-')).find(|name| !known.contains(name)) {
        let error = Diagnostic::new(Code::BadFlag, format!("the portfolio has no member `{name}`"));
        return Err(error.suggest(name, &known, "members"));
    }
    let (left_out, chosen): (Vec<&str>, Vec<&str>) = words.iter().partition(|word| word.starts_with('-'));
    known
        .retain(|name| left_out.iter().any(|word| &word[1..] == *name) || !chosen.is_empty() && !chosen.contains(name));
    Ok(known)
}

fn has_relaxation(context: &Context) -> bool {
    // For smaller at-most-one sets, the engine soon learns what their rows in the relaxation would say.
    const FEWEST_EXCLUSIVE: usize = 6;
    suits_relaxation(&context.problem.model)
        || exclusive_sets(&context.problem).first().is_some_and(|largest| largest.len() >= FEWEST_EXCLUSIVE)
}

fn wait_for_relaxation(context: &Context) -> u64 {
    context.wait(WAIT_OF_AN_ENGINE, context.problem.model.terms.count()).max(context.settings.tuning.before_relaxation)
}

fn tables_answer(context: &Context) -> bool {
    context.own_role() == Role::Counts || context.rival_role() == Role::Lists && Tabled::can_list(&context.problem)
}

fn boxed(searcher: impl Searcher + 'static) -> Option<Box<dyn Searcher>> {
    Some(Box::new(searcher))
}

fn annealer(context: &Context, landscape: impl Landscape + 'static) -> Option<Box<dyn Searcher>> {
    boxed(Anneal::new(&context.problem, landscape, context.cost().is_some(), context.settings.seed))
}

fn tour(context: &Context, _copy: usize) -> Option<Box<dyn Searcher>> {
    annealer(context, Tour::new(context.tour()?, context.settings.seed)?)
}

fn schedule(context: &Context, _copy: usize) -> Option<Box<dyn Searcher>> {
    annealer(context, Schedule::new(context.scheduling()?, context.settings.seed)?)
}

fn lister(context: &Context, lowering: Lowering) -> Option<Box<dyn Searcher>> {
    boxed(EngineSearcher::new(&context.problem, lowering))
}

fn optimiser(context: &Context, lowering: Lowering) -> Option<Box<dyn Searcher>> {
    boxed(BranchAndBound::new(&context.problem, context.cost()?, lowering, context.settings.tuning))
}
