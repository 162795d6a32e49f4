//! Chooses the nodes and signals for a problem.
//!
//! Every number gets a signal that always has some value. For one that may be undefined, a second signal says whether
//! it is defined, and the truths that read it are false where it is not.

mod automata;
mod definedness;
mod layout;
mod nodes;
mod rules;
mod terms;
mod variables;

use super::InvariantGraph;
use super::signal::Signal;
use crate::model::{TermId, Terms, VarId};
use crate::search::analyse::{Follower, LinearForm, Problem, Row};
use rustc_hash::FxHashMap;

/// No value, and no input of a gate, is further from zero, so the difference of two fits.
const LARGEST: i128 = 1 << 61;
/// A larger graph is not built, which keeps it to a few hundred megabytes.
const MOST_NODES: usize = 2_000_000;
const MOST_OPERANDS: usize = 6_000_000;

/// What a graph is to hold besides the problem's rules.
#[derive(Default)]
pub struct Design<'d> {
    /// It must be defined in every solution.
    pub cost: Option<&'d LinearForm>,
    /// Whether there are rules that hold the cost below a bound, for `limit_cost`.
    pub limits_cost: bool,
    /// The variables to compute, and the rows of truths to treat as one choice each. Without either, a graph can
    /// represent every assignment.
    pub followers: &'d [Follower],
    pub rows: &'d [Row],
    /// Terms whose values the caller will read, with `watched`.
    pub watched: &'d [LinearForm],
}

struct Wirer<'p> {
    problem: &'p Problem,
    terms: &'p Terms,
    graph: InvariantGraph,
    signals: Vec<Option<Signal>>,
    definedness: FxHashMap<TermId, Signal>,
    followers: FxHashMap<VarId, variables::Following<'p>>,
    /// The index of a map, by the hash of its entries, so that equal maps are stored once.
    known_maps: FxHashMap<u64, u32>,
    /// The index of a shared table's first entry, by the address of its rows and the reach of its columns.
    known_tables: FxHashMap<(usize, Vec<(i64, i64)>), i64>,
    operand_count: usize,
}

impl InvariantGraph {
    /// Builds the graph, with each choice at its least value. `None` if the problem, or some number in it, is too
    /// large.
    pub fn new<'p>(problem: &'p Problem, design: &Design<'p>) -> Option<InvariantGraph> {
        let terms = &problem.model.terms;
        (problem.rules.len() <= MOST_NODES).then_some(())?;
        let mut wirer = Wirer {
            problem,
            terms,
            graph: InvariantGraph { model: problem.model.clone(), ..InvariantGraph::default() },
            signals: vec![None; terms.count()],
            definedness: FxHashMap::default(),
            followers: FxHashMap::default(),
            known_maps: FxHashMap::default(),
            known_tables: FxHashMap::default(),
            operand_count: 0,
        };
        wirer.add_variables(design)?;
        let mut rules = problem
            .rules
            .iter()
            .map(|rule| wirer.rule(rule).filter(|_| !problem.stop.is_due()))
            .collect::<Option<Vec<_>>>()?;
        wirer.graph.watched = design.watched.iter().map(|form| wirer.form(form)).collect::<Option<_>>()?;
        if let Some(cost) = design.cost {
            wirer.graph.cost = Some(wirer.form(cost)?);
            let ceilings = if design.limits_cost { wirer.ceilings(cost)? } else { Vec::new() };
            wirer.graph.ceilings = ceilings.len();
            rules.extend(ceilings);
        }
        wirer.add_rules(rules)?;
        let mut graph = wirer.graph;
        graph.lay_out();
        Some(graph)
    }
}

fn fitted(number: i128) -> Option<i64> {
    (number.abs() <= LARGEST).then_some(number as i64)
}
