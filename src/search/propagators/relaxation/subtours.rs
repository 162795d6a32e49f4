//! Subtour elimination rows for a circuit. There are exponentially many, so each is made only when the LP solution
//! violates it.

use super::row::Row;
use crate::search::engine::Fact;

/// A circuit crosses every cut at least twice. The threshold is a little lower, so that rounding error does not pass
/// for a violation.
const LEAST_CUT: f64 = 1.99;

/// `guard -> the arcs form one circuit`.
pub struct Tour {
    pub guard: Fact,
    pub nodes: usize,
    /// Two nodes, a column, and whether the arc is taken when the column is 0 rather than 1.
    pub arcs: Vec<([usize; 2], usize, bool)>,
}

impl Tour {
    /// The subtour rows that the LP solution violates. Each phase of the minimum cut algorithm (Stoer and Wagner, 1997)
    /// yields one cut, which gives a row if the flow across it is below `LEAST_CUT`.
    pub fn broken_rows(&self, value: impl Fn(usize) -> f64) -> Vec<Row> {
        let mut flow = vec![vec![0.0; self.nodes]; self.nodes];
        for &([from, to], column, is_negated) in &self.arcs {
            let taken = if is_negated { 1.0 - value(column) } else { value(column) };
            flow[from][to] += taken;
            flow[to][from] += taken;
        }
        let mut sets: Vec<Vec<usize>> = (0..self.nodes).map(|node| vec![node]).collect();
        let mut left: Vec<usize> = (0..self.nodes).collect();
        let mut rows = Vec::new();
        while left.len() > 1 {
            let mut pull = vec![0.0f64; self.nodes];
            for joined in 1..left.len() {
                for node in &left[joined..] {
                    pull[*node] += flow[left[joined - 1]][*node];
                }
                let tightest = (joined..left.len()).max_by(|a, b| pull[left[*a]].total_cmp(&pull[left[*b]]));
                left.swap(joined, tightest.unwrap_or(joined));
            }
            let [.., before, last] = *left else { break };
            left.pop();
            let set = std::mem::take(&mut sets[last]);
            if pull[last] < LEAST_CUT {
                rows.push(self.row(&set));
            }
            sets[before].extend(set);
            for &node in &left {
                flow[before][node] += flow[last][node];
                flow[node][before] = flow[before][node];
            }
        }
        rows
    }

    /// The subtour row for the set or its complement, whichever is smaller: fewer arcs are chosen within it than it has
    /// nodes.
    fn row(&self, set: &[usize]) -> Row {
        let is_smaller = 2 * set.len() <= self.nodes;
        let mut is_inside = vec![!is_smaller; self.nodes];
        for node in set {
            is_inside[*node] = is_smaller;
        }
        let inside = self.arcs.iter().filter(|(ends, ..)| ends.iter().all(|end| is_inside[*end]));
        let parts: Vec<_> = inside.map(|(_, column, is_negated)| (*column, if *is_negated { -1 } else { 1 })).collect();
        let least = parts.iter().map(|(_, factor)| *factor.min(&0)).sum();
        let most_arcs = set.len().min(self.nodes - set.len()).min(parts.len() + 1) as i64 - 1;
        let count = parts.len() as i64;
        Row::new(self.guard, parts, (least, least + most_arcs), (least, least + count), count.into())
    }
}
