//! `region_size`, `region_sum` and `joined`.

use super::graphs::{cell_number, sides};
use super::grids::rows;
use crate::base::decimal::Rational;
use crate::model::{Board, Kind, Node, RegionSum, Relation, Symbolic, TermId};
use crate::read::compile::evaluator::Evaluator;
use crate::read::compile::faults::Evaluated;
use crate::read::value::Value;
use std::sync::Arc;

pub fn region_size(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let rows = rows(evaluator, &given[0])?;
    totals(evaluator, &given[0], &rows, &vec![Value::Integer(1); rows.iter().map(Vec::len).sum()])
}

pub fn region_sum(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let (cells, amounts) = (rows(evaluator, &given[0])?, rows(evaluator, &given[1])?);
    if !cells.iter().map(Vec::len).eq(amounts.iter().map(Vec::len)) {
        return Err(evaluator.wrong_size("the grid and the amounts differ in shape".into()));
    }
    totals(evaluator, &given[0], &cells, &amounts.concat())
}

/// Encoded as a region sum: the second cell has the amount 1 and all others 0, so the first cell's region has a total
/// of at least 1 exactly if it contains the second.
pub fn joined(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let rows = rows(evaluator, &given[0])?;
    let cell = cell_number(evaluator, &given[0], &rows, &given[1])?;
    let marked = cell_number(evaluator, &given[0], &rows, &given[2])?;
    let board = board(evaluator, &rows)?;
    let amounts = (0..board.cells.len()).map(|cell| TermId::of_truth(cell == marked)).collect();
    let marks = evaluator.region_total(RegionSum { board, amounts, cell })?;
    match marks.as_truth() {
        Some(truth) => Ok(Value::Truth(truth)),
        None => evaluator.node(Node::Compare(Relation::AtMost, TermId::TRUE, marks)).map(Value::truth),
    }
}

fn board(evaluator: &mut Evaluator<'_>, rows: &[Vec<Value>]) -> Evaluated<Arc<Board>> {
    let values = rows.concat();
    // Constants need only be told apart, so a grid may mix `.` with numbers.
    let cells = if values.iter().all(|value| value.is_constant() && value.kind().is_some()) {
        let mut seen = crate::model::FastSet::default();
        let labels = values.iter().map(|value| value.as_number().map_or_else(|| value.clone(), Value::number));
        labels.map(|label| evaluator.constant(seen.insert_full(label).0 as i128)).collect()
    } else {
        evaluator.alike(values.iter())?.terms
    };
    let mut beside = vec![Vec::new(); cells.len()];
    for [a, b] in sides(rows) {
        beside[a].push(b);
        beside[b].push(a);
    }
    Ok(Arc::new(Board { cells, beside }))
}

/// The total of each cell's region, shaped like the grid. Each cell's term reads the whole grid, so the terms are
/// cached for loops that make the same call again.
fn totals(evaluator: &mut Evaluator<'_>, grid: &Value, rows: &[Vec<Value>], amounts: &[Value]) -> Evaluated<Value> {
    if let Some(text) = amounts.iter().find(|amount| amount.kind() == Some(Kind::Text)) {
        return Err(evaluator.wrong_kind("a number", text));
    }
    let board = board(evaluator, rows)?;
    let alike = evaluator.alike(amounts.iter())?;
    let first = RegionSum { board, amounts: alike.terms.into(), cell: 0 };
    let terms = match evaluator.region_totals.get(&first) {
        Some(known) => known.clone(),
        None => {
            let terms = (0..amounts.len()).map(|cell| evaluator.region_total(RegionSum { cell, ..first.clone() }));
            let terms: Vec<TermId> = terms.collect::<Evaluated<_>>()?;
            evaluator.region_totals.insert(first, terms.clone());
            terms
        }
    };
    let mut terms = terms.into_iter();
    let mut shaped = Vec::new();
    let grid = evaluator.collection(grid)?;
    for row in grid.values() {
        let row = evaluator.collection(&row)?;
        let total = |term| match evaluator.model.terms.as_constant(term) {
            Some(total) => Value::number(Rational::new(total, alike.like.scale.into())),
            None => Value::Term(Symbolic { term, kind: Kind::Number, ..alike.like }),
        };
        let values = terms.by_ref().take(row.len()).map(total).collect();
        shaped.push(evaluator.keyed(row.keys.clone(), values)?.into_array().into());
    }
    Ok(evaluator.keyed(grid.keys.clone(), shaped)?.into_array().into())
}

impl Evaluator<'_> {
    /// The term for a region's total, folded to a constant if all its operands are constant.
    fn region_total(&mut self, sum: RegionSum) -> Evaluated<TermId> {
        self.spend(sum.amounts.len())?;
        let constant = |term: TermId| self.model.terms.as_constant(term);
        if sum.operands().all(|term| constant(term).is_some()) {
            let bounds = sum.bounds(&|term| self.model.terms.bounds(term)).map(|(total, _)| total);
            let total =
                bounds.filter(|total| crate::base::decimal::fits(&(*total).into())).ok_or_else(|| self.too_large())?;
            return Ok(self.constant(total));
        }
        self.node(Node::RegionSum(Box::new(sum)))
    }
}
