//! Orders the loops greedily: the next variable is always the one that is estimated to have the fewest values left.

use super::shape::{Bounded, LoopSum, Shape, span};
use crate::model::IntSet;

/// A guess at the share of its values that a sum leaves to its last variable. An equation leaves only one or none.
const KEPT_BY_AN_EQUATION: f64 = 0.02;
const KEPT_BY_AN_INEQUALITY: f64 = 0.5;
/// The most that a group is assumed to have taken of its values. It is below 1, so that the variables of a crowded
/// group do not all tie at an estimate of 0.
const MOST_TAKEN_SHARE: f64 = 0.99;

/// The variables in loop order, outermost first, and an estimate of the number of nodes in the tree.
pub fn order(shape: &Shape, domains: &[IntSet]) -> (Vec<usize>, f64) {
    let mut width = 1.0;
    let mut nodes = 0.0;
    let mut is_placed = vec![false; domains.len()];
    let mut order: Vec<usize> = (0..domains.len()).filter(|variable| domains[*variable].size() == 1).collect();
    for variable in &order {
        is_placed[*variable] = true;
    }
    let spans: Vec<f64> =
        shape.groups.iter().map(|group| span(group, domains)).map(|(low, high)| (high - low + 2) as f64).collect();
    while order.len() < domains.len() {
        let open = |sum: &LoopSum| sum.terms.iter().filter(|(_, variable)| !is_placed[*variable]).count();
        let mut values: Vec<f64> = domains.iter().map(|domain| domain.size() as f64).collect();
        for Bounded { sum, low, high } in shape.bounded.iter().filter(|bounded| bounded.sum.terms.len() > 1) {
            // The fewer open variables a sum has, the more it is expected to prune them, so they are placed sooner.
            let kept = if low == high { KEPT_BY_AN_EQUATION } else { KEPT_BY_AN_INEQUALITY };
            let share = 1.0 - (1.0 - kept) / (open(sum).max(1) as f64).powi(2);
            for (_, variable) in &sum.terms {
                values[*variable] *= share;
            }
        }
        for (group, span) in shape.groups.iter().zip(&spans) {
            let complete = group.iter().filter(|member| open(member) == 0).count();
            let free = 1.0 - (complete as f64 / span).min(MOST_TAKEN_SHARE);
            for (_, variable) in group.iter().filter(|member| open(member) == 1).flat_map(|member| &member.terms) {
                values[*variable] *= free;
            }
        }
        let next = (0..domains.len())
            .filter(|variable| !is_placed[*variable])
            .min_by(|a, b| values[*a].total_cmp(&values[*b]));
        let next = next.expect("some variable is not placed");
        order.push(next);
        is_placed[next] = true;
        width *= values[next];
        nodes += width;
    }
    (order, nodes)
}
