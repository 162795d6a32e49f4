//! Totals over the regions of a grid.
//!
//! Where few cells matter, each is an *anchor*, with a truth for every cell that may lie in its region, and a total is
//! a sum over those truths. Where most cells matter, those truths would be too many, so one `RegionTotals` propagator
//! works on the sides between the cells instead.

use super::Lowering;
use super::values::FEW;
use crate::model::{Board, Model, Node, RegionSum, Relation, TermId};
use crate::search::analyse::{Problem, Rule};
use crate::search::engine::{Fact, Int};
use crate::search::propagators::{Connected, Link, Radius, RegionTotals};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Anchors are used if at most one cell in this many matters.
const CELLS_FOR_AN_ANCHOR: usize = 3;

type Sums = (Arc<Board>, Arc<[TermId]>);
type Totals = FxHashMap<usize, TermId>;
/// The fact that a cell lies in an anchor's region, for the cells that may.
type Members = Arc<BTreeMap<usize, Fact>>;

#[derive(Default)]
pub struct Regions {
    /// The totals that the model uses, by cell.
    wanted: Option<FxHashMap<Sums, Totals>>,
    /// For a region total, the variable or constant that some rule says it equals.
    equals: FxHashMap<TermId, TermId>,
    /// For a cell, the most cells that its region can have, where some rule says so.
    largest: FxHashMap<(Arc<Board>, usize), usize>,
    members: FxHashMap<(Arc<Board>, usize), Members>,
    divided: FxHashMap<Sums, Vec<Int>>,
}

fn wanted_totals(model: &Model) -> FxHashMap<Sums, Totals> {
    let mut wanted: FxHashMap<Sums, Totals> = FxHashMap::default();
    for term in model.used_terms() {
        if let Node::RegionSum(sum) = &model.terms[term] {
            wanted.entry((sum.board.clone(), sum.amounts.clone())).or_default().insert(sum.cell, term);
        }
    }
    wanted
}

impl Lowering {
    pub(super) fn note_region_sizes(&mut self, problem: &Problem) {
        let terms = &problem.model.terms;
        for rule in &problem.rules {
            let (total, other, is_equal) = match rule {
                Rule::Other(term, true) if let Node::Compare(relation, a, b) = terms[*term] => match relation {
                    Relation::Equal if matches!(terms[b], Node::RegionSum(_)) => (b, a, true),
                    Relation::NotEqual => continue,
                    _ => (a, b, relation == Relation::Equal),
                },
                Rule::Linear { parts, low: 0, high: 0 } if let [(1, a), (-1, b)] = **parts => {
                    if matches!(terms[b], Node::RegionSum(_)) { (b, a, true) } else { (a, b, true) }
                }
                _ => continue,
            };
            let Node::RegionSum(sum) = &terms[total] else { continue };
            if is_equal && matches!(terms[other], Node::Variable(_) | Node::Constant(_)) {
                self.regions.equals.insert(total, other);
            }
            if sum.is_size() {
                let most = terms.bounds(other).high.clamp(1, sum.amounts.len() as i128) as usize;
                self.regions.largest.insert((sum.board.clone(), sum.cell), most);
            }
        }
    }

    pub(super) fn region_sum(&mut self, sum: &RegionSum) -> Option<Int> {
        let model = self.model.clone();
        let key = (sum.board.clone(), sum.amounts.clone());
        if let Some(totals) = self.regions.divided.get(&key) {
            return Some(totals[sum.cell]);
        }
        let few = (sum.amounts.len() / CELLS_FOR_AN_ANCHOR).max(1);
        let counted: Vec<usize> = (0..sum.amounts.len()).filter(|cell| sum.amounts[*cell] != TermId::FALSE).collect();
        let wanted =
            self.regions.wanted.get_or_insert_with(|| wanted_totals(&model)).get(&key).cloned().unwrap_or_default();
        let weight = |amount: &TermId| i64::from(u32::try_from(model.terms.as_constant(*amount)?).ok()?).into();

        let mut parts = Vec::new();
        if counted.len() <= few && counted.len() <= wanted.len() {
            for anchor in counted {
                parts.extend(self.members(&sum.board, anchor)?.get(&sum.cell).map(|is_in| (anchor, *is_in)));
            }
        } else if let Some(weights) =
            sum.amounts.iter().map(weight).collect::<Option<_>>().filter(|_| wanted.len() > few)
        {
            let totals = self.divide_board(&sum.board, weights, &wanted)?;
            return Some(self.regions.divided.entry(key).or_insert(totals)[sum.cell]);
        } else {
            parts.extend(self.members(&sum.board, sum.cell)?.iter().map(|(cell, is_in)| (*cell, *is_in)));
        }
        let total = self.total_where(&parts, &sum.amounts)?;
        if sum.is_size() && self.regions.members.contains_key(&(sum.board.clone(), sum.cell)) {
            self.limit_radius(sum, total)?;
        }
        Some(total)
    }

    /// The total of the amounts of the cells whose facts hold.
    fn total_where(&mut self, cells: &[(usize, Fact)], amounts: &[TermId]) -> Option<Int> {
        let mut parts = Vec::new();
        for &(cell, counts) in cells {
            parts.push(match self.model.terms.as_constant(amounts[cell]) {
                Some(amount) => (amount, self.indicator(counts)),
                None => {
                    let amount = self.number(amounts[cell])?;
                    (1, self.select(vec![(counts, amount), (!counts, Int::constant(0))])?)
                }
            });
        }
        self.total(&self.sum_of(parts)?)
    }

    fn are_alike(&mut self, board: &Board, a: usize, b: usize) -> Option<Fact> {
        let (a, b) = (self.number(board.cells[a])?, self.number(board.cells[b])?);
        Some(self.same(a, b))
    }

    /// The cells within reach of an anchor, in rising order.
    fn surroundings(&self, board: &Arc<Board>, anchor: usize) -> Vec<usize> {
        let largest = self.regions.largest.get(&(board.clone(), anchor)).copied().unwrap_or(usize::MAX);
        let mut reached = FxHashSet::from_iter([anchor]);
        let mut ring = vec![anchor];
        for _ in 1..largest.min(board.cells.len()) {
            let beside = ring.iter().flat_map(|cell| &board.beside[*cell]);
            ring = beside.copied().filter(|cell| reached.insert(*cell)).collect();
        }
        let mut cells = Vec::from_iter(reached);
        cells.sort_unstable();
        cells
    }

    fn members(&mut self, board: &Arc<Board>, anchor: usize) -> Option<Members> {
        if let Some(known) = self.regions.members.get(&(board.clone(), anchor)) {
            return Some(known.clone());
        }
        let cells = self.surroundings(board, anchor);
        self.literals_left = self.literals_left.checked_sub(4 * cells.len())?;
        let mut members = BTreeMap::new();
        for cell in cells {
            let is_in = match self.regions.members.get(&(board.clone(), cell)) {
                _ if cell == anchor => Fact::TRUE,
                Some(theirs) => theirs.get(&anchor).copied().unwrap_or(Fact::FALSE),
                None => self.engine.new_truth(),
            };
            let is_alike = self.are_alike(board, anchor, cell)?;
            self.engine.add_clause([!is_in, is_alike]);
            members.insert(cell, is_in);
        }
        for (&cell, &is_in) in &members {
            for &next in &board.beside[cell] {
                let is_alike = self.are_alike(board, anchor, next)?;
                self.engine.add_clause([!is_in, !is_alike, members.get(&next).copied().unwrap_or(Fact::FALSE)]);
            }
        }
        let (on, links) = graph_of(board, &members);
        self.engine.add_propagator(Fact::TRUE, Connected::new(on, links));
        let members = Arc::new(members);
        self.regions.members.insert((board.clone(), anchor), members.clone());
        Some(members)
    }

    fn limit_radius(&mut self, sum: &RegionSum, size: Int) -> Option<()> {
        let members = self.members(&sum.board, sum.cell)?;
        let (on, links) = graph_of(&sum.board, &members);
        self.engine.add_propagator(Fact::TRUE, Radius::new(on, links, members.range(..sum.cell).count(), size));
        Some(())
    }

    /// Lowers every cell's total at once, with one `RegionTotals` propagator, and returns the totals by cell.
    fn divide_board(&mut self, board: &Board, weights: Vec<i64>, wanted: &Totals) -> Option<Vec<Int>> {
        let whole: i64 = weights.iter().sum();
        let mut totals = Vec::new();
        for (cell, weight) in weights.iter().enumerate() {
            totals.push(match wanted.get(&cell).and_then(|total| self.regions.equals.get(total)).copied() {
                Some(other) => self.number(other)?,
                None => self.new_int((*weight).into(), whole.into())?,
            });
        }
        let mut sides = Vec::new();
        for (a, beside) in board.beside.iter().enumerate() {
            for &b in beside.iter().filter(|b| **b > a) {
                let is_alike = self.are_alike(board, a, b)?;
                if [a, b].iter().any(|cell| self.number(board.cells[*cell]) != Some(totals[*cell])) {
                    self.equal(is_alike, totals[a], totals[b]);
                }
                sides.push(([a, b], is_alike));
            }
        }
        let is_own_total = (0..totals.len()).all(|cell| self.number(board.cells[cell]) == Some(totals[cell]));
        let mut takers: BTreeMap<i64, Vec<Fact>> = BTreeMap::new();
        if is_own_total && let Some(literals) = self.literals_of_each(&totals, FEW) {
            for (cell, literals) in literals.into_iter().enumerate() {
                for (value, fact) in literals {
                    takers.entry(value).or_insert_with(|| vec![Fact::FALSE; totals.len()])[cell] = fact;
                }
            }
        }
        let links = Link::of(totals.len(), &sides);
        self.engine.add_propagator(
            Fact::TRUE,
            RegionTotals::new(links, weights, totals.clone(), takers.into_iter().collect()),
        );
        Some(totals)
    }
}

/// The subgraph of the member cells, renumbered in rising order: each node's fact, and its links.
fn graph_of(board: &Board, members: &BTreeMap<usize, Fact>) -> (Vec<Fact>, Vec<Vec<Link>>) {
    let cells: Vec<usize> = members.keys().copied().collect();
    let mut sides = Vec::new();
    for (node, cell) in cells.iter().enumerate() {
        let later =
            board.beside[*cell].iter().filter_map(|next| cells.binary_search(next).ok()).filter(|next| *next > node);
        sides.extend(later.map(|next| ([node, next], Fact::TRUE)));
    }
    (members.values().copied().collect(), Link::of(cells.len(), &sides))
}
