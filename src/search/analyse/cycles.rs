//! Refutes negative cycles of difference constraints, by the Bellman-Ford algorithm. Over huge domains, propagation
//! would refute `x < y` and `y < x` only one value at a time.

use super::{Problem, Rule};
use crate::model::VarId;
use rustc_hash::FxHashMap;

/// Propagation gets through a narrower domain soon enough.
const WIDE: u64 = 10_000;
/// The algorithm is quadratic, so it gives up after this many steps, a fraction of a second.
const MOST_STEPS: usize = 20_000_000;

/// `to <= from + gap`.
struct Edge {
    from: usize,
    to: usize,
    gap: i128,
}

pub fn refute(problem: &mut Problem) {
    let wide = |term| problem.model.terms.as_variable(term).filter(|variable| problem.domains[*variable].size() > WIDE);
    let mut places: FxHashMap<VarId, usize> = FxHashMap::default();
    let mut edges: Vec<Edge> = Vec::new();
    for rule in &problem.rules {
        if let Rule::Linear { parts, low, high } = rule
            && let [(1, a), (-1, b)] = **parts
            && let Some((a, b)) = wide(a).zip(wide(b))
        {
            let [a, b] = [a, b].map(|variable| {
                let next = places.len();
                *places.entry(variable).or_insert(next)
            });
            edges.extend([Edge { from: b, to: a, gap: *high }, Edge { from: a, to: b, gap: -low }]);
        }
    }
    let mut distances = vec![0; places.len()];
    let mut parents = vec![usize::MAX; places.len()];
    for _ in 0..MOST_STEPS / edges.len().max(1) {
        let mut last_lowered = None;
        for &Edge { from, to, gap } in edges.iter().chain(edges.iter().rev()) {
            if distances[from] + gap < distances[to] {
                (distances[to], parents[to], last_lowered) = (distances[from] + gap, from, Some(to));
            }
        }
        // A chain of parents that is longer than the graph goes round a cycle, and such a cycle is negative.
        let mut chain =
            std::iter::successors(last_lowered, |node| Some(parents[*node]).filter(|parent| *parent != usize::MAX));
        problem.is_contradictory |= chain.nth(places.len()).is_some();
        if problem.is_contradictory || last_lowered.is_none() {
            return;
        }
    }
}
