//! Rows of truths of which at most one holds. Such a row is one choice, spelled another way.

use super::{Problem, Rule};
use crate::model::VarId;

/// A pair is as easily handled one truth at a time.
const FEWEST_TRUTHS: usize = 3;
const MOST_TRUTHS: usize = 4000;

pub struct Row {
    /// In rising order.
    pub truths: Vec<VarId>,
    /// Whether one of them must hold.
    pub is_exact: bool,
}

/// Disjoint rows: first those in which one truth must hold, and then the others, each in the order of the rules.
pub fn rows(problem: &Problem) -> Vec<Row> {
    let terms = &problem.model.terms;
    let row_of = |rule: &Rule| {
        let Rule::Linear { parts, low, high: 1 } = rule else { return None };
        let is_open = |truth: &VarId| problem.is_root(*truth) && matches!(problem.domains[*truth].runs(), [(0, 0 | 1)]);
        let truth = |(factor, term): &(i128, _)| terms.as_variable(*term).filter(|it| *factor == 1 && is_open(it));
        let mut truths: Vec<VarId> = parts.iter().map(truth).collect::<Option<_>>()?;
        truths.sort_unstable();
        let can_hold = truths.iter().any(|truth| problem.domains[*truth].max() == 1);
        (can_hold && (FEWEST_TRUTHS..=MOST_TRUTHS).contains(&truths.len()))
            .then_some(Row { truths, is_exact: *low == 1 })
    };
    let (mut rows, others): (Vec<Row>, Vec<Row>) =
        problem.rules.iter().filter_map(row_of).partition(|row| row.is_exact);
    rows.extend(others);
    let mut is_taken = vec![false; problem.domains.len()];
    rows.retain(|row| {
        let is_free = row.truths.iter().all(|truth| !is_taken[*truth]);
        row.truths.iter().for_each(|truth| is_taken[*truth] |= is_free);
        is_free
    });
    rows
}
