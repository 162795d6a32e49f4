//! Sets of truths of which at most one holds, where that was said pair by pair.

use super::cliques::Graph;
use super::{Problem, Rule};
use crate::model::{Node, TermId, VarId};

/// A set is grown from a truth together with each of up to this many truths that it excludes, and the largest result is
/// kept.
const MOST_PARTNERS: usize = 8;

/// At-most-one sets of three truths or more, which between them cover most exclusive pairs. Largest first.
pub fn exclusive_sets(problem: &Problem) -> Vec<Vec<VarId>> {
    let Some(mut graph) = graph_of(problem) else { return Vec::new() };
    let mut sets = graph.cover(|_, _| true);
    sets.retain(|set| set.len() >= 3);
    sets.sort_by_cached_key(|set| std::cmp::Reverse(set.len()));
    sets
}

/// Disjoint at-most-one sets, found greedily.
pub fn exclusive_partition(problem: &Problem) -> Vec<Vec<VarId>> {
    let Some(mut graph) = graph_of(problem) else { return Vec::new() };
    let mut order = problem.variables.clone();
    order.sort_by_cached_key(|variable| graph.neighbours[*variable].len());
    let mut is_taken = vec![false; problem.domains.len()];
    let mut sets = Vec::new();
    for variable in order {
        if is_taken[variable] || graph.is_tired() {
            continue;
        }
        let partners: Vec<VarId> =
            graph.neighbours[variable].iter().copied().filter(|other| !is_taken[*other]).take(MOST_PARTNERS).collect();
        let sets_round_it =
            partners.into_iter().map(|other| graph.grow(&[variable, other], |member| !is_taken[member]));
        if let Some(set) = sets_round_it.max_by_key(Vec::len) {
            for member in &set {
                is_taken[*member] = true;
            }
            sets.push(set);
        }
    }
    sets
}

fn graph_of(problem: &Problem) -> Option<Graph> {
    Graph::of_edges(problem.domains.len(), exclusive_pairs(problem))
}

pub fn exclusive_pairs(problem: &Problem) -> impl Iterator<Item = (VarId, VarId)> + Clone {
    problem.rules.iter().filter_map(|rule| exclusive_pair(problem, rule))
}

fn exclusive_pair(problem: &Problem, rule: &Rule) -> Option<(VarId, VarId)> {
    let terms = &problem.model.terms;
    let truth = |term: TermId| terms.as_variable(term).filter(|variable| problem.domains[*variable].runs() == [(0, 1)]);
    let negated = |term: TermId| if let Node::Not(inner) = terms[term] { truth(inner) } else { None };
    let (a, b) = match rule {
        Rule::Linear { parts, high: 1, .. } if let [(1, a), (1, b)] = **parts => truth(a).zip(truth(b))?,
        Rule::Other(term, holds) => match (&terms[*term], holds) {
            (Node::All(parts), false) if let [a, b] = **parts => truth(a).zip(truth(b))?,
            (Node::Any(parts), true) if let [a, b] = **parts => negated(a).zip(negated(b))?,
            _ => return None,
        },
        _ => return None,
    };
    (a != b).then_some((a, b))
}
