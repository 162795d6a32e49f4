//! The functions on edges: making them from a grid, and requiring that they be connected, a loop or a path.

use super::collections::{lists, tuple};
use super::grids::{cells, place_in, place_of_key, rows};
use crate::base::diagnostic::Code;
use crate::model::{Edge, FastSet, Global, Keys, Relation, TermId};
use crate::read::compile::evaluator::Evaluator;
use crate::read::compile::faults::{Evaluated, describe};
use crate::read::value::Value;
use std::ops::Range;

pub fn connected(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let is_grid = evaluator.collection(&given[0])?.depth() > 1;
    let (on, edges) = match given {
        [grid] => {
            let rows = rows(evaluator, grid)?;
            (rows.concat(), sides(&rows).into_iter().map(|ends| Edge { ends, present: TermId::TRUE }).collect())
        }
        [grid, edges] if is_grid => {
            let rows = rows(evaluator, grid)?;
            let node = |evaluator: &Evaluator<'_>, end: &Value| cell_number(evaluator, grid, &rows, end);
            (rows.concat(), edges_between(evaluator, edges, &node)?)
        }
        _ => {
            let node = |evaluator: &Evaluator<'_>, end: &Value| {
                place_of_key(evaluator, "the collection of nodes", &given[0], end)
            };
            (evaluator.values(&given[0])?, edges_between(evaluator, &given[1], &node)?)
        }
    };
    let on = evaluator.truths(&on)?;
    evaluator.global_truth(without_absent_nodes(on, edges)).map(Value::truth)
}

/// A rule about one room of a grid is often written over the whole grid, with every other cell false.
fn without_absent_nodes(mut on: Vec<TermId>, edges: Vec<Edge>) -> Global {
    let mut kept = 0..;
    let numbers = Vec::from_iter(on.iter().map(|truth| if *truth == TermId::FALSE { None } else { kept.next() }));
    let renumbered = |Edge { ends: [a, b], present }| Some(Edge { ends: [numbers[a]?, numbers[b]?], present });
    on.retain(|truth| *truth != TermId::FALSE);
    Global::Connected { on, edges: edges.into_iter().filter_map(renumbered).collect() }
}

/// The pairs of cells that share a side, each by its number in reading order.
pub fn sides(rows: &[Vec<Value>]) -> Vec<[usize; 2]> {
    let mut sides = Vec::new();
    let mut start = 0;
    for (place, row) in rows.iter().enumerate() {
        let below = rows.get(place + 1).map_or(0, Vec::len).min(row.len());
        sides.extend((start + 1..start + row.len()).map(|cell| [cell - 1, cell]));
        sides.extend((start..start + below).map(|cell| [cell, cell + row.len()]));
        start += row.len();
    }
    sides
}

/// The number in reading order of the cell `(row, column)`.
pub fn cell_number(evaluator: &Evaluator<'_>, grid: &Value, rows: &[Vec<Value>], cell: &Value) -> Evaluated<usize> {
    let keys = tuple(evaluator, cell, &[2], "a cell (row, column)")?;
    let (row, column) = place_in(evaluator, grid, &keys[0], &keys[1])?;
    Ok(rows[..row].iter().map(Vec::len).sum::<usize>() + column)
}

fn edges_between(
    evaluator: &mut Evaluator<'_>,
    edges: &Value,
    node: &dyn Fn(&Evaluator<'_>, &Value) -> Evaluated<usize>,
) -> Evaluated<Vec<Edge>> {
    let edges = evaluator.values(edges)?;
    let read = |edge: &Value| {
        let parts = tuple(evaluator, edge, &[2, 3], "an edge (u, v) or (u, v, present)")?;
        let ends = [node(evaluator, &parts[0])?, node(evaluator, &parts[1])?];
        Ok(Edge { ends, present: parts.get(2).map_or(Ok(TermId::TRUE), |present| evaluator.truth(present))? })
    };
    edges.iter().map(read).collect()
}

/// Reads edges whose ends are any constants, and numbers those points. Returns the number of points and the edges.
/// `closing` is empty, or has the ends of one more edge, which is always present.
fn graph(evaluator: &mut Evaluator<'_>, given: &Value, closing: &[Value]) -> Evaluated<(usize, Vec<Edge>)> {
    let (mut ends, mut present) = (Vec::new(), Vec::new());
    evaluator.spend(given.size().saturating_mul(2))?;
    for edge in evaluator.values(given)? {
        let parts = tuple(evaluator, &edge, &[3], "an edge (u, v, present)")?;
        if !parts[..2].iter().all(Value::is_constant) {
            return Err(evaluator.not_constant("the end of an edge"));
        }
        present.push(evaluator.truth(&parts[2])?);
        ends.extend_from_slice(&parts[..2]);
    }
    let ends = evaluator.identities(ends.iter().chain(closing))?;
    if let Some(pair) = ends.chunks(2).take(present.len()).find(|pair| pair[0] == pair[1]) {
        let message = format!("an edge leads from {} to itself", pair[0]);
        return Err(evaluator.fault(Code::WrongKind, message, "among these edges").into());
    }
    let mut points = FastSet::default();
    let edge = |(pair, present): (&[Value], TermId)| Edge {
        ends: [0, 1].map(|end| points.insert_full(pair[end].clone()).0),
        present,
    };
    let edges = ends.chunks(2).zip(present.into_iter().chain([TermId::TRUE])).map(edge).collect();
    Ok((points.len(), edges))
}

pub fn single_loop(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let (points, edges) = graph(evaluator, &given[0], &[])?;
    evaluator.global_truth(Global::Loop { points, edges }).map(Value::truth)
}

/// A path is a loop, once one more edge joins its ends.
pub fn path(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    if !given[1..].iter().all(Value::is_constant) {
        return Err(evaluator.not_constant("the end of a path"));
    }
    let (points, edges) = graph(evaluator, &given[0], &given[1..])?;
    if edges.last().is_some_and(|closing| closing.ends[0] == closing.ends[1]) {
        return Ok(Value::Truth(false));
    }
    evaluator.global_truth(Global::Loop { points, edges }).map(Value::truth)
}

pub fn degree(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    if !given[1].is_constant() {
        return Err(evaluator.not_constant("a point"));
    }
    let point = &given[1];
    let mut ending = Vec::new();
    for edge in evaluator.values(&given[0])? {
        let Some(parts) = edge.as_collection().filter(|parts| (2..=3).contains(&parts.len())) else {
            let message = format!("expected an edge (u, v) or (u, v, present), found {}", describe(&edge));
            return Err(evaluator.wrong_size(message));
        };
        let mut ends_here = false;
        for end in parts.values().take(2) {
            ends_here |= match (&end, point) {
                _ if !end.is_constant() => return Err(evaluator.not_constant("the end of an edge")),
                (Value::Text(_), Value::Text(_) | Value::Integer(_))
                | (Value::Integer(_), Value::Text(_))
                | (Value::InDoubt(_), _) => evaluator.relate(Relation::Equal, &end, point)? == TermId::TRUE,
                (Value::Truth(_), _) | (_, Value::Truth(_)) => end.as_number() == point.as_number(),
                _ => end == *point,
            };
        }
        if ends_here {
            let present = parts.values().nth(2).unwrap_or(Value::Truth(true));
            evaluator.truth(&present)?;
            ending.push((present, TermId::TRUE));
        }
    }
    evaluator.sum_of(ending)
}

pub fn links(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let (across, down) = (extent(evaluator, &given[0])?, extent(evaluator, &given[1])?);
    let one_less = |all: &Range<i64>, most: &Range<i64>| {
        most.end - most.start == all.end - all.start - 1 && (most.is_empty() || most.start == all.start)
    };
    // With a single row of points `down` is empty, so its columns cannot be checked.
    let fits = one_less(&across[0], &down[0]) && (down[0].is_empty() || one_less(&down[1], &across[1]));
    if !fits {
        let shown = |[rows, columns]: &[Range<i64>; 2]| {
            format!("{}..{}, {}..{}", rows.start, rows.end - 1, columns.start, columns.end - 1)
        };
        let message = format!("the keys `{}` and `{}` do not fit one grid of points", shown(&across), shown(&down));
        let help = "for the points `1..h, 1..w`, across has the keys `1..h, 1..w-1`, and down `1..h-1, 1..w`";
        return Err(evaluator.wrong_size(message).map(|error| error.help(help)));
    }
    let mut edges = Vec::new();
    for (grid, (down, right)) in given.iter().zip([(0, 1), (1, 0)]) {
        let cells = cells(evaluator, std::slice::from_ref(grid))?;
        for cell in evaluator.values(&cells)? {
            let parts = evaluator.values(&cell)?;
            let (row, column) = (evaluator.integer(&parts[0], "a key")?, evaluator.integer(&parts[1], "a key")?);
            let mut point = |row, column| evaluator.list(vec![Value::Integer(row), Value::Integer(column)]);
            edges.push(vec![point(row, column)?, point(row + down, column + right)?, parts[2].clone()]);
        }
    }
    lists(evaluator, edges.len(), edges.into_iter())
}

/// The keys of the rows, and those of the columns.
fn extent(evaluator: &mut Evaluator<'_>, grid: &Value) -> Evaluated<[Range<i64>; 2]> {
    let keys = |evaluator: &Evaluator<'_>, line: &Value| match evaluator.collection(line)? {
        line if let Keys::From(first) = line.keys => Ok(first..first + line.len() as i64),
        _ => Err(evaluator.wrong_size("the keys of a grid of points are consecutive integers".into())),
    };
    let rows = evaluator.values(grid)?;
    let columns: Vec<Range<i64>> = rows.iter().map(|row| keys(evaluator, row)).collect::<Evaluated<_>>()?;
    if columns.windows(2).any(|pair| pair[0] != pair[1]) {
        return Err(evaluator.wrong_size("the rows of this grid differ in their keys".into()));
    }
    Ok([keys(evaluator, grid)?, columns.first().cloned().unwrap_or(1..1)])
}
