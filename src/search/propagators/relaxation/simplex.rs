//! The dual simplex method on a sparse basis, with steepest-edge pricing and a bound-flipping ratio test (Koberstein,
//! 2005). Every variable has two bounds, so any basis is dual feasible and there is no first phase.
//!
//! Its results are only suggestions, of multipliers and of branches, so a numerical error here cannot change an answer.

use super::factors::{Entry, Factors, dot, nonzeros};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const NONBASIC: usize = usize::MAX;
/// A value may be this far out of bounds, since rounding alone can put it there.
const PRIMAL_TOLERANCE: f64 = 1e-7;
/// A reduced cost within this is 0. It is small, so that the noise that breaks ties among the costs still counts.
const DUAL_TOLERANCE: f64 = 1e-11;
/// Dividing by a small pivot magnifies rounding error. So a pivot must be at least this large, and at least
/// `LEAST_PIVOT_SHARE` of the largest candidate.
const LEAST_PIVOT: f64 = 1e-7;
const LEAST_PIVOT_SHARE: f64 = 1e-3;
/// Updating a weight can cancel it to 0 or below, and pricing divides by it.
const LEAST_WEIGHT: f64 = 1e-4;
/// The values and the reduced costs are updated at each pivot. After this many they are computed afresh, which clears
/// the rounding error.
const PIVOTS_BETWEEN_RECOMPUTATIONS: usize = 200;

pub enum Verdict {
    Optimal,
    /// With a Farkas certificate: a multiplier for each row.
    Infeasible(Vec<f64>),
    PastCutoff,
    Unfinished,
}

#[derive(Clone, Copy)]
struct Variable {
    low: f64,
    high: f64,
    value: f64,
    reduced_cost: f64,
    /// The variable's index in the basis, or `NONBASIC`.
    place: usize,
}

/// Minimises `costs . x`. The variables are the columns, followed by a slack variable for each row, which equals the
/// row's value.
#[derive(Default)]
pub struct Simplex {
    costs: Vec<f64>,
    rows: Vec<Vec<Entry>>,
    columns: Vec<Vec<Entry>>,
    variables: Vec<Variable>,
    basis: Vec<usize>,
    factors: Factors,
    is_factorised: bool,
    /// For each index of the basis, about the squared norm of that row of the basis inverse.
    weights: Vec<f64>,
    /// The pivot row, by variable. It is 0 but for the variables in `sloped`.
    slopes: Vec<f64>,
    sloped: Vec<usize>,
    objective: f64,
    pivots: usize,
    /// Grows whenever the solution moves.
    pub moves: u64,
    /// Multiplications and the like, since the caller last took them.
    pub work: usize,
}

fn column(columns: &[Vec<Entry>], variable: usize) -> impl Iterator<Item = Entry> {
    let own_row = variable.checked_sub(columns.len()).map(|row| (row, -1.0));
    columns.get(variable).into_iter().flatten().copied().chain(own_row)
}

impl Simplex {
    pub fn new(costs: Vec<f64>) -> Simplex {
        let variable = |cost: &f64| Variable { low: 0.0, high: 0.0, value: 0.0, reduced_cost: *cost, place: NONBASIC };
        Simplex {
            variables: costs.iter().map(variable).collect(),
            columns: vec![Vec::new(); costs.len()],
            costs,
            ..Simplex::default()
        }
    }

    pub fn bound(&mut self, variable: usize, (low, high): (f64, f64)) {
        self.variables[variable].low = low;
        self.variables[variable].high = high;
    }

    pub fn value(&self, column: usize) -> f64 {
        self.variables[column].value
    }

    /// As of the last `solve`.
    pub fn objective(&self) -> f64 {
        self.objective
    }

    /// The multiplier of each row.
    pub fn duals(&self) -> Vec<f64> {
        self.variables[self.costs.len()..].iter().map(|variable| variable.reduced_cost).collect()
    }

    pub fn add_row(&mut self, parts: Vec<Entry>, (low, high): (f64, f64)) {
        let row = self.rows.len();
        let (mut value, mut weight) = (0.0, 1.0);
        for &(column, factor) in &parts {
            self.columns[column].push((row, factor));
            value += factor * self.variables[column].value;
            weight += factor * factor * self.weights.get(self.variables[column].place).unwrap_or(&0.0);
        }
        self.work += 8 * parts.len();
        self.weights.push(weight);
        self.basis.push(self.variables.len());
        self.variables.push(Variable { low, high, value, reduced_cost: 0.0, place: row });
        self.rows.push(parts);
        self.is_factorised = false;
    }

    /// Drops the rows whose slack variable is basic. Returns, for each former row, whether it stays.
    pub fn drop_slack_rows(&mut self) -> Vec<bool> {
        let width = self.costs.len();
        let stays: Vec<bool> = self.variables[width..].iter().map(|variable| variable.place == NONBASIC).collect();
        let place_stays: Vec<bool> = self.basis.iter().map(|variable| *variable < width).collect();
        keep(&mut self.basis, &place_stays);
        keep(&mut self.weights, &place_stays);
        keep(&mut self.rows, &stays);
        keep(&mut self.variables, &[vec![true; width], stays.clone()].concat());
        for (place, variable) in self.basis.iter().enumerate() {
            self.variables[*variable].place = place;
        }
        self.columns.iter_mut().for_each(Vec::clear);
        for (row, parts) in self.rows.iter().enumerate() {
            parts.iter().for_each(|(column, factor)| self.columns[*column].push((row, *factor)));
            self.work += 4 * parts.len();
        }
        self.is_factorised = false;
        stays
    }

    /// Whether a column is outside the basis, at this value.
    pub fn rests_at(&self, column: usize, value: f64) -> bool {
        self.variables[column].place == NONBASIC && self.variables[column].value == value
    }

    /// Takes columns that will rest where they are out of the rows, which leaves the basis as it is. The caller must
    /// move the bounds of those rows to match.
    pub fn drop_columns(&mut self, is_dropped: impl Fn(usize) -> bool) {
        let (columns, slacks) = self.variables.split_at_mut(self.costs.len());
        for (parts, slack) in self.rows.iter_mut().zip(slacks) {
            self.work += 4 * parts.len();
            for (column, factor) in parts.extract_if(.., |(column, _)| is_dropped(*column)) {
                slack.value -= factor * columns[column].value;
                self.columns[column].clear();
            }
        }
    }

    /// Pivots until it has a verdict, or `work` has reached `most_work`.
    pub fn solve(&mut self, cutoff: f64, most_work: usize) -> Verdict {
        self.refresh();
        self.follow_reduced_costs(0..self.variables.len());
        self.add_up_objective();
        loop {
            self.work += std::mem::take(&mut self.factors.work);
            let Some((place, shortfall)) = self.leaving() else { return Verdict::Optimal };
            if self.objective > cutoff {
                return Verdict::PastCutoff;
            }
            if self.work >= most_work {
                return Verdict::Unfinished;
            }
            let mut line = vec![0.0; self.rows.len()];
            line[place] = 1.0;
            self.factors.solve_transposed(&mut line);
            self.compute_slopes(&line);
            match self.entering(shortfall) {
                Some(entering) => self.pivot(place, line, entering, shortfall),
                None => return Verdict::Infeasible(line.iter().map(|entry| -shortfall.signum() * entry).collect()),
            }
            self.refresh();
        }
    }

    fn add_up_objective(&mut self) {
        self.objective = self.costs.iter().zip(&self.variables).map(|(cost, variable)| cost * variable.value).sum();
    }

    /// Factorises the basis if that is due. One that rounding has made singular gives way to the basis of slacks.
    fn refresh(&mut self) {
        if self.is_factorised && !self.factors.is_worn() {
            return;
        }
        while self.factors.factorise(self.basis.iter().map(|variable| column(&self.columns, *variable))).is_none() {
            self.basis = (self.costs.len()..self.variables.len()).collect();
            for (variable, own) in self.variables.iter_mut().enumerate() {
                own.place = variable.checked_sub(self.costs.len()).unwrap_or(NONBASIC);
            }
            self.weights.fill(1.0);
            self.pivots = PIVOTS_BETWEEN_RECOMPUTATIONS;
        }
        self.is_factorised = true;
        if self.pivots >= PIVOTS_BETWEEN_RECOMPUTATIONS {
            self.pivots = 0;
            self.recompute();
        }
    }

    fn recompute(&mut self) {
        let cost = |variable: usize| self.costs.get(variable).copied().unwrap_or(0.0);
        let mut duals = Vec::from_iter(self.basis.iter().map(|variable| cost(*variable)));
        self.factors.solve_transposed(&mut duals);
        let mut residuals = vec![0.0; self.rows.len()];
        for (variable, own) in self.variables.iter_mut().enumerate() {
            let priced =
                self.columns.get(variable).map_or_else(|| -duals[variable - self.costs.len()], |it| dot(it, &duals));
            own.reduced_cost = if own.place == NONBASIC { cost(variable) - priced } else { 0.0 };
            if own.place == NONBASIC && own.value != 0.0 {
                column(&self.columns, variable).for_each(|(row, factor)| residuals[row] -= factor * own.value);
            }
        }
        self.factors.solve(&mut residuals);
        self.basis.iter().zip(residuals).for_each(|(variable, value)| self.variables[*variable].value = value);
        self.work += 2 * self.rows.iter().map(Vec::len).sum::<usize>();
        self.follow_reduced_costs(0..self.variables.len());
        self.add_up_objective();
    }

    /// Puts each of these variables, if it is outside the basis, on the bound that its reduced cost asks for.
    fn follow_reduced_costs(&mut self, variables: impl ExactSizeIterator<Item = usize>) {
        self.work += 3 * variables.len();
        let mut shifts = Vec::new();
        for variable in variables {
            let Variable { low, high, value, reduced_cost, place } = self.variables[variable];
            let is_high = reduced_cost < -DUAL_TOLERANCE || reduced_cost <= DUAL_TOLERANCE && value >= high;
            let target = if is_high { high } else { low };
            if place == NONBASIC && target != value {
                shifts.resize(self.rows.len(), 0.0);
                column(&self.columns, variable).for_each(|(row, factor)| shifts[row] += factor * (target - value));
                self.variables[variable].value = target;
                self.objective += reduced_cost * (target - value);
                self.moves += 1;
            }
        }
        if !shifts.is_empty() {
            self.factors.solve(&mut shifts);
            nonzeros(&shifts).for_each(|(place, shift)| self.variables[self.basis[place]].value -= shift);
        }
    }

    /// Pricing: the basis index of the variable that is to leave, and what it must gain to get back within its bounds.
    /// `None` if the solution is feasible.
    fn leaving(&self) -> Option<(usize, f64)> {
        let shortfalls = self.basis.iter().map(|variable| {
            let Variable { low, high, value, .. } = self.variables[*variable];
            value.max(low).min(high) - value
        });
        let steepness = |(place, shortfall): &(usize, f64)| shortfall * shortfall / self.weights[*place];
        shortfalls
            .enumerate()
            .filter(|(_, shortfall)| shortfall.abs() > PRIMAL_TOLERANCE)
            .max_by(|a, b| steepness(a).total_cmp(&steepness(b)))
    }

    /// `line` is the leaving variable's row of the basis inverse.
    fn compute_slopes(&mut self, line: &[f64]) {
        self.sloped.drain(..).for_each(|variable| self.slopes[variable] = 0.0);
        self.slopes.resize(self.variables.len(), 0.0);
        for (row, entry) in nonzeros(line) {
            for &(variable, factor) in self.rows[row].iter().chain(&[(self.costs.len() + row, -1.0)]) {
                let slope = &mut self.slopes[variable];
                if *slope == 0.0 {
                    self.sloped.push(variable);
                }
                // A slope that cancels out must not become 0, or the variable could be listed again.
                *slope = Some(*slope + entry * factor).filter(|sum| *sum != 0.0).unwrap_or(f64::MIN_POSITIVE);
            }
            self.work += 2 * self.rows[row].len();
        }
    }

    /// The bound-flipping ratio test: chooses the variable that enters the basis, passing over those that can flip to
    /// their other bound without making up the shortfall. `None` if the LP is infeasible.
    fn entering(&mut self, shortfall: f64) -> Option<usize> {
        let candidate = |variable: &usize| {
            let (own, slope) = (&self.variables[*variable], self.slopes[*variable]);
            let helps = slope.abs() > LEAST_PIVOT && (slope * shortfall < 0.0) == (own.value < own.high);
            // The bits of floats that are not negative have the same order as the floats.
            let ratio = || Reverse(((own.reduced_cost / slope).abs().to_bits(), *variable));
            (helps && own.place == NONBASIC && own.low < own.high).then(ratio)
        };
        let mut candidates = BinaryHeap::from_iter(self.sloped.iter().filter_map(candidate));
        self.work += 3 * self.sloped.len() + 6 * candidates.len();
        let size = |variable: &usize| self.slopes[*variable].abs();
        let (mut left, mut passed) = (shortfall.abs(), Vec::new());
        while passed.is_empty() || left > PRIMAL_TOLERANCE {
            let Reverse((_, variable)) = candidates.pop()?;
            left -= size(&variable) * (self.variables[variable].high - self.variables[variable].low);
            passed.push(variable);
            self.work += 20;
        }
        let largest = passed.iter().map(size).fold(0.0, f64::max);
        passed.into_iter().rfind(|variable| size(variable) >= LEAST_PIVOT_SHARE * largest)
    }

    fn pivot(&mut self, place: usize, mut line: Vec<f64>, entering: usize, shortfall: f64) {
        self.moves += 1;
        self.pivots += 1;
        let (leaving, pivot) = (self.basis[place], self.slopes[entering]);
        let mut solved = vec![0.0; self.rows.len()];
        column(&self.columns, entering).for_each(|(row, factor)| solved[row] += factor);
        self.factors.solve(&mut solved);
        let weight: f64 = line.iter().map(|entry| entry * entry).sum();
        self.factors.solve(&mut line);
        let (old, new) = (self.variables[leaving], self.variables[entering]);
        let (dual_step, step) = (new.reduced_cost / pivot, -shortfall / pivot);
        for (other, entry) in nonzeros(&solved) {
            self.variables[self.basis[other]].value -= entry * step;
            let times = entry / pivot;
            self.weights[other] =
                (self.weights[other] + times * (times * weight - 2.0 * line[other])).max(LEAST_WEIGHT);
        }
        self.weights[place] = (weight / (pivot * pivot)).max(LEAST_WEIGHT);
        for &variable in &self.sloped {
            let own = &mut self.variables[variable];
            own.reduced_cost -= if own.place == NONBASIC { dual_step * self.slopes[variable] } else { 0.0 };
        }
        let bound = if shortfall > 0.0 { old.low } else { old.high };
        self.variables[leaving] = Variable { value: bound, reduced_cost: -dual_step, place: NONBASIC, ..old };
        self.variables[entering] = Variable { value: new.value + step, reduced_cost: 0.0, place, ..new };
        self.basis[place] = entering;
        self.objective += new.reduced_cost * step;
        self.work += 2 * self.sloped.len() + 8 * self.rows.len();
        // The pivot has been computed by its row and by its column. If the two disagree, the factors have drifted.
        if (solved[place] - pivot).abs() > LEAST_PIVOT_SHARE * pivot.abs() {
            (self.is_factorised, self.pivots) = (false, PIVOTS_BETWEEN_RECOMPUTATIONS);
            return;
        }
        self.factors.update(place, &solved);
        let sloped = std::mem::take(&mut self.sloped);
        self.follow_reduced_costs(sloped.iter().copied());
        self.sloped = sloped;
    }
}

fn keep<T>(items: &mut Vec<T>, stays: &[bool]) {
    let mut stays = stays.iter();
    items.retain(|_| stays.next() == Some(&true));
}
