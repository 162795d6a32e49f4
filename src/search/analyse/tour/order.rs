//! A tour that is stated as an order: an `all_different` that is a permutation, and a cost that looks each two
//! neighbours up in one matrix.

use super::precedences::Timing;
use super::supposing::Supposing;
use super::{FEWEST_NODES, FORBIDDEN, MOST_NODES, Spelling, TourShape, arc_cost};
use crate::model::{Matrix, Node, VarId};
use crate::search::analyse::{LinearForm, Problem, Rule};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// For two variables, the part of the cost that looks them up: its place, its factor and its matrix.
type Links<'p> = FxHashMap<[VarId; 2], (usize, i128, &'p Arc<Matrix>)>;

const STEPS_FOR_A_VALUE: usize = 100;

pub fn shape(problem: &Problem, cost: &LinearForm) -> Option<TourShape> {
    let terms = &problem.model.terms;
    let link = |(place, (factor, term)): (usize, &(i128, _))| {
        let Node::Lookup([a, b], matrix) = &terms[*term] else { return None };
        Some(([terms.as_variable(*a)?, terms.as_variable(*b)?], (place, *factor, matrix)))
    };
    let links: Links<'_> = cost.parts.iter().enumerate().filter_map(link).collect();
    (0..problem.rules.len()).filter(|_| !links.is_empty()).find_map(|rule| of_rule(problem, rule, cost, &links))
}

fn of_rule(problem: &Problem, rule: usize, cost: &LinearForm, links: &Links<'_>) -> Option<TourShape> {
    let Rule::Distinct(members) = &problem.rules[rule] else { return None };
    let plain = |&(variable, offset): &(VarId, i64)| (offset == 0 && problem.is_root(variable)).then_some(variable);
    let places: Vec<VarId> = members.iter().map(plain).collect::<Option<_>>()?;
    let count = Some(places.len()).filter(|count| (FEWEST_NODES..MOST_NODES).contains(count))?;
    let &(_, factor, matrix) = links.get(&[places[0], places[1]])?;
    let part = |pair: [VarId; 2]| {
        let (place, own_factor, own) = links.get(&pair)?;
        (*own_factor == factor && (Arc::ptr_eq(own, matrix) || *own == matrix)).then_some(*place)
    };
    let closing = part([places[count - 1], places[0]]);
    let mut is_taken = vec![false; cost.parts.len()];
    for place in places.windows(2).map(|pair| part([pair[0], pair[1]])).chain(closing.map(Some)) {
        is_taken[place?] = true;
    }
    let codes = Vec::from_iter(Some(problem.union(members)).filter(|it| it.size() == count as u64)?.values());
    let nodes = count + usize::from(closing.is_none());
    let mut costs = vec![0; nodes * nodes];
    for (a, b) in (0..count).flat_map(|a| (0..count).map(move |b| (a, b))) {
        costs[a * nodes + b] = arc_cost(factor.checked_mul(matrix.get(codes[a].into(), codes[b].into())?.into())?)?;
    }
    // What the cost says of the first or the last place alone is the cost of an arc at the extra node.
    for (place, (factor, term)) in cost.parts.iter().enumerate().filter(|_| closing.is_none()) {
        for (variable, first, stride) in [(places[0], count * nodes, 1), (places[count - 1], count, nodes)] {
            let at = |value: &i64| {
                let mut supposing = Supposing { problem, variable, value: *value, steps_left: STEPS_FOR_A_VALUE };
                arc_cost(supposing.constant(*term)?.checked_mul(*factor)?)
            };
            if let Some(line) = codes.iter().map(at).collect::<Option<Vec<_>>>().filter(|_| !is_taken[place]) {
                is_taken[place] = true;
                line.into_iter().enumerate().for_each(|(node, cost)| costs[first + node * stride] += cost);
            }
        }
    }
    costs.iter().try_for_each(|cost| arc_cost((*cost).into()).map(drop))?;
    (0..nodes).for_each(|node| costs[node * nodes + node] = FORBIDDEN);
    let mut rest = problem.clone();
    rest.rules.remove(rule);
    let parts = cost.parts.iter().zip(is_taken).filter(|(_, is_taken)| !is_taken).map(|(part, _)| *part).collect();
    Some(TourShape {
        nodes,
        spelling: Spelling::Order { places, codes },
        costs,
        totals: Vec::new(),
        dimensions: Vec::new(),
        lists: None,
        timing: Timing::default(),
        rest,
        rest_of_cost: LinearForm { parts, constant: cost.constant },
    })
}
