//! What a tour search works out once from the arcs: who is near whom, who is hard to place, and what violations cost.

use crate::search::analyse::{Dimension, FORBIDDEN, Leg, TourShape};

const MOST_NEAR: usize = 50;
/// The first price of a violation, in typical arcs for a typical amount.
const FIRST_PRICE: f64 = 2.0;

/// For each node, the nearest others that are not resets, by the cheaper of the two arcs between them.
pub fn nearest(shape: &TourShape, is_reset: &[bool]) -> Vec<Vec<u32>> {
    let TourShape { nodes, costs, .. } = shape;
    let of_node = |node: usize| {
        let others = (0..*nodes).filter(|other| *other != node && !is_reset[*other]);
        let apart = |other: usize| costs[node * nodes + other].min(costs[other * nodes + node]);
        let mut others = Vec::from_iter(others.map(|other| (apart(other), other as u32)).filter(|it| it.0 < FORBIDDEN));
        if others.len() > MOST_NEAR {
            others.select_nth_unstable(MOST_NEAR);
            others.truncate(MOST_NEAR);
        }
        others.sort_unstable();
        others.into_iter().map(|(_, other)| other).collect()
    };
    (0..*nodes).map(of_node).collect()
}

/// No move turns an arc between two heads round, so those do not count.
pub fn is_symmetric(shape @ TourShape { nodes, costs, .. }: &TourShape) -> bool {
    (0..*nodes).all(|a| (0..a).all(|b| costs[a * nodes + b] == costs[b * nodes + a] || shape.is_head(b as u32)))
}

/// Whether all the arcs cost the same, so that nearness means nothing.
pub fn is_flat(TourShape { costs, dimensions, totals, .. }: &TourShape) -> bool {
    let mut allowed = costs.iter().filter(|cost| **cost < FORBIDDEN);
    dimensions.is_empty() && totals.is_empty() && allowed.next().is_none_or(|first| allowed.all(|cost| cost == first))
}

/// Whether the triangle inequality holds among near nodes, but for rounding.
pub fn is_metric(TourShape { nodes, costs, .. }: &TourShape, near: &[Vec<u32>]) -> bool {
    let cost = |a: usize, b: usize| costs[a * nodes + b];
    near.iter().enumerate().all(|(via, near)| {
        let mut ends = near.windows(2).map(|ends| (ends[0] as usize, ends[1] as usize));
        ends.all(|(a, b)| cost(a, via) + cost(via, b) + 1 >= cost(a, b))
    })
}

/// The least that a dimension rises by on an arc out of a node.
fn least_rise(shape: &TourShape, dimension: &Dimension, node: usize) -> i64 {
    let rises = dimension.legs[node * shape.nodes..][..shape.nodes].iter().map(|leg| leg.rise);
    let sizes = rises.filter(|rise| *rise != Leg::FREE).map(|(low, high)| low.unsigned_abs().min(high.unsigned_abs()));
    sizes.min().unwrap_or(0).into()
}

/// Keys by which to sort the nodes for insertion: the farthest from the anchor first, the nearest, and for each
/// dimension the largest, and those with the narrowest window. Keys that do not tell the nodes apart are left out.
pub fn orders(shape: &TourShape, anchor: u32) -> Vec<Vec<i64>> {
    let by = |key: &dyn Fn(usize) -> i64| Vec::from_iter((0..shape.nodes).map(key));
    let distance = |node: usize| shape.costs[anchor as usize * shape.nodes + node];
    let mut orders = vec![by(&|node| -distance(node)), by(&distance)];
    for dimension in &shape.dimensions {
        let width = |node: usize| {
            let (low, high) = dimension.legs[node * shape.nodes + node].before;
            i64::from(high) - i64::from(low)
        };
        let keys = [by(&|node| -least_rise(shape, dimension, node)), by(&width)];
        orders.extend(keys.into_iter().filter(|keys| keys.iter().any(|key| *key != keys[0])));
    }
    orders
}

/// The first price of a unit of violation, for each dimension and then each total.
pub fn prices(shape: &TourShape) -> Vec<f64> {
    let mean = |sizes: &mut dyn Iterator<Item = i64>| {
        let (sum, count) = sizes.fold((0.0, 0.0f64), |(sum, count), size| (sum + size.abs() as f64, count + 1.0));
        (sum / count.max(1.0)).max(1.0)
    };
    let arc = FIRST_PRICE * mean(&mut shape.costs.iter().copied().filter(|cost| *cost < FORBIDDEN));
    let of_dimension = |own: &Dimension| mean(&mut (0..shape.nodes).map(|node| least_rise(shape, own, node)));
    let of_totals = shape.totals.iter().map(|total| mean(&mut total.amounts.iter().copied()));
    shape.dimensions.iter().map(of_dimension).chain(of_totals).map(|amount| arc / amount).collect()
}
