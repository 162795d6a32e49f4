//! Orders in which to sweep the variables. A good one keeps few rules half decided at any time.

use crate::model::FastSet;

/// Some orders to choose from, given the variables of each rule. Variables are numbered from 0.
pub fn candidates(variables: usize, scopes: &[Vec<usize>]) -> [Vec<usize>; 3] {
    let mut rules_of = vec![Vec::new(); variables];
    for (rule, scope) in scopes.iter().enumerate() {
        for variable in scope {
            rules_of[*variable].push(rule);
        }
    }
    // Start from where another breadth-first search ends, at the rim of the constraint graph. That keeps the levels
    // narrow, as in Cuthill-McKee ordering.
    let rim = breadth_first(0, scopes, &rules_of).last().copied().unwrap_or(0);
    let by_first_mention: FastSet<usize> = scopes.iter().flatten().copied().chain(0..variables).collect();
    [(0..variables).collect(), Vec::from_iter(by_first_mention), breadth_first(rim, scopes, &rules_of)]
}

fn breadth_first(start: usize, scopes: &[Vec<usize>], rules_of: &[Vec<usize>]) -> Vec<usize> {
    let mut order = FastSet::default();
    let mut is_opened = vec![false; scopes.len()];
    let mut next = 0;
    for seed in (start..rules_of.len()).chain(0..start) {
        order.insert(seed);
        while let Some(&variable) = order.get_index(next) {
            next += 1;
            for &rule in &rules_of[variable] {
                if !is_opened[rule] {
                    is_opened[rule] = true;
                    order.extend(scopes[rule].iter().copied());
                }
            }
        }
    }
    Vec::from_iter(order)
}
