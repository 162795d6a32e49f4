//! Sets of variables that differ in pairs.

use super::{Problem, Rule};
use crate::model::VarId;

/// The work allowed for each edge: `THOROUGH` until that comes to `MOST_THOROUGH_WORK`, plus `CURSORY`. So a small
/// graph is searched thoroughly, and a large one in linear time.
const THOROUGH: usize = 200;
const MOST_THOROUGH_WORK: usize = 1_000_000;
const CURSORY: usize = 10;

pub struct Graph {
    /// Each variable's neighbours, in rising order.
    pub neighbours: Vec<Vec<VarId>>,
    work_left: usize,
}

impl Graph {
    /// The graph whose edges are the plain `a != b` rules. `None` if cliques are of no use: there is no such rule, or
    /// no variable has more than two values.
    pub fn of(problem: &Problem) -> Option<Graph> {
        problem.variables.iter().find(|variable| problem.domains[**variable].size() > 2)?;
        let edges = problem
            .rules
            .iter()
            .filter_map(|rule| if let Rule::Differ { a, b, offset: 0 } = rule { Some((*a, *b)) } else { None });
        Graph::of_edges(problem.domains.len(), edges)
    }

    /// `None` if there is no edge.
    pub fn of_edges(variables: usize, edges: impl Iterator<Item = (VarId, VarId)> + Clone) -> Option<Graph> {
        let count = edges.clone().count();
        let mut neighbours = vec![Vec::new(); if count > 0 { variables } else { return None }];
        for (a, b) in edges {
            neighbours[a].push(b);
            neighbours[b].push(a);
        }
        for list in &mut neighbours {
            list.sort_unstable();
            list.dedup();
        }
        Some(Graph { neighbours, work_left: (THOROUGH * count).min(MOST_THOROUGH_WORK) + CURSORY * count })
    }

    /// Whether the work allowed for finding cliques has run out.
    pub fn is_tired(&self) -> bool {
        self.work_left == 0
    }

    /// A clique around `seed`, grown greedily by the best-connected candidate that `is_allowed`.
    pub fn grow(&mut self, seed: &[VarId], is_allowed: impl Fn(VarId) -> bool) -> Vec<VarId> {
        let mut clique = Vec::new();
        let mut candidates: Vec<VarId> =
            self.neighbours[seed[0]].iter().copied().filter(|other| is_allowed(*other)).collect();
        let degree = |variable: &VarId| (self.neighbours[*variable].len(), std::cmp::Reverse(*variable));
        while let Some(member) =
            seed.get(clique.len()).copied().or_else(|| candidates.iter().copied().max_by_key(degree))
        {
            self.work_left = self.work_left.saturating_sub(candidates.len() + 4);
            if !clique.is_empty() {
                candidates.retain(|other| self.neighbours[member].binary_search(other).is_ok());
            }
            clique.push(member);
        }
        clique
    }

    /// A greedy edge cover: cliques, each sorted, until every edge is in one or the work runs out. Cliques are grown
    /// only from the variables for which `is_seed(variable, degree)` holds.
    pub fn cover(&mut self, is_seed: impl Fn(VarId, usize) -> bool) -> Vec<Vec<VarId>> {
        let mut is_covered: Vec<Vec<bool>> = self.neighbours.iter().map(|list| vec![false; list.len()]).collect();
        let mut cliques = Vec::new();
        for a in 0..self.neighbours.len() {
            let degree = self.neighbours[a].len();
            for place in 0..if is_seed(a, degree) { degree } else { 0 } {
                let b = self.neighbours[a][place];
                if is_covered[a][place] || b < a || self.is_tired() {
                    continue;
                }
                let mut clique = self.grow(&[a, b], |_| true);
                clique.sort_unstable();
                for (u, v) in clique.iter().flat_map(|u| clique.iter().map(move |v| (*u, v))) {
                    if let Ok(place) = self.neighbours[u].binary_search(v) {
                        is_covered[u][place] = true;
                    }
                }
                cliques.push(clique);
            }
        }
        cliques
    }
}

/// Adds a redundant `Distinct` for each clique of `!=` that has no more values than members. Searchers can then infer
/// that each value is taken by some member, however the puzzle was written.
pub fn add_tight_cliques(problem: &mut Problem) {
    let Some(mut graph) = Graph::of(problem) else { return };
    let size = |variable: VarId| problem.domains[variable].size();
    for clique in graph.cover(|variable, degree| size(variable) != 2 && degree as u64 + 1 >= size(variable)) {
        if clique.len() >= 3 && clique.len() as u64 >= size(clique[0]) {
            let members: Vec<_> = clique.into_iter().map(|variable| (variable, 0)).collect();
            if problem.union(&members).size() <= members.len() as u64 {
                problem.rules.push(Rule::Distinct(members));
            }
        }
    }
}
