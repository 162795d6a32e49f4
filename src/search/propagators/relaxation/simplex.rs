//! The dual simplex method on a dense inverse, with steepest-edge pricing and a bound-flipping ratio test (Koberstein,
//! 2005). Every variable has two bounds, so any basis is dual feasible and there is no first phase.
//!
//! Its results are only suggestions, of multipliers and of branches, so a numerical error here cannot change an answer.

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
const LEAST_WEIGHT: f64 = 1e-6;
/// The relative error in a row beyond which the inverse is no longer trusted.
const MOST_DRIFT: f64 = 1e-7;
/// A smaller entry is taken for 0, which keeps vectors sparse.
const NOISE: f64 = 1e-11;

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
pub struct Simplex {
    costs: Vec<f64>,
    rows: Vec<Vec<(usize, f64)>>,
    columns: Vec<Vec<(usize, f64)>>,
    variables: Vec<Variable>,
    basis: Vec<usize>,
    /// For each index of the basis, a row of the basis inverse. `weights` holds the squared norm of each, for
    /// steepest-edge pricing.
    inverse: Vec<Vec<f64>>,
    weights: Vec<f64>,
    /// The pivot row, by variable.
    slopes: Vec<f64>,
    /// Grows whenever the solution moves.
    pub moves: u64,
    /// Multiplications and the like, since the caller last took them.
    pub work: usize,
}

impl Simplex {
    pub fn new(costs: Vec<f64>) -> Simplex {
        let variable = |cost: &f64| Variable { low: 0.0, high: 0.0, value: 0.0, reduced_cost: *cost, place: NONBASIC };
        Simplex {
            variables: costs.iter().map(variable).collect(),
            columns: vec![Vec::new(); costs.len()],
            costs,
            rows: Vec::new(),
            basis: Vec::new(),
            inverse: Vec::new(),
            weights: Vec::new(),
            slopes: Vec::new(),
            moves: 0,
            work: 0,
        }
    }

    pub fn bound(&mut self, variable: usize, (low, high): (f64, f64)) {
        self.variables[variable].low = low;
        self.variables[variable].high = high;
    }

    pub fn value(&self, column: usize) -> f64 {
        self.variables[column].value
    }

    pub fn objective(&self) -> f64 {
        self.costs.iter().zip(&self.variables).map(|(cost, variable)| cost * variable.value).sum()
    }

    /// The multiplier of each row.
    pub fn duals(&self) -> Vec<f64> {
        self.variables[self.costs.len()..].iter().map(|variable| variable.reduced_cost).collect()
    }

    pub fn add_row(&mut self, parts: Vec<(usize, f64)>, (low, high): (f64, f64)) {
        let row = self.rows.len();
        let mut value = 0.0;
        for line in &mut self.inverse {
            line.push(0.0);
        }
        let mut line = vec![0.0; row + 1];
        for &(column, factor) in &parts {
            self.columns[column].push((row, factor));
            value += factor * self.variables[column].value;
            if let Some(other) = self.inverse.get(self.variables[column].place) {
                for (own, other) in line.iter_mut().zip(other) {
                    *own += factor * other;
                }
                self.work += row / 2;
            }
        }
        line[row] = -1.0;
        self.weights.push(line.iter().map(|entry| entry * entry).sum());
        self.inverse.push(line);
        self.basis.push(self.variables.len());
        self.variables.push(Variable { low, high, value, reduced_cost: 0.0, place: row });
        self.rows.push(parts);
        self.work += 4 * row;
    }

    /// Drops the rows whose slack variable is basic. Returns, for each former row, whether it stays.
    pub fn drop_slack_rows(&mut self) -> Vec<bool> {
        let width = self.costs.len();
        let stays: Vec<bool> = self.variables[width..].iter().map(|variable| variable.place == NONBASIC).collect();
        let place_stays: Vec<bool> = self.basis.iter().map(|variable| *variable < width).collect();
        keep(&mut self.inverse, &place_stays);
        keep(&mut self.basis, &place_stays);
        keep(&mut self.weights, &place_stays);
        keep(&mut self.rows, &stays);
        for line in &mut self.inverse {
            keep(line, &stays);
        }
        let mut variable_stays = vec![true; width];
        variable_stays.extend(&stays);
        keep(&mut self.variables, &variable_stays);
        for (place, variable) in self.basis.iter().enumerate() {
            self.variables[*variable].place = place;
        }
        for column in &mut self.columns {
            column.clear();
        }
        for (row, parts) in self.rows.iter().enumerate() {
            for (column, factor) in parts {
                self.columns[*column].push((row, *factor));
            }
        }
        self.work += stays.len().pow(2);
        stays
    }

    /// Pivots until it has a verdict, or `work` has reached `most_work`.
    pub fn solve(&mut self, cutoff: f64, most_work: usize) -> Verdict {
        loop {
            self.follow_reduced_costs();
            let Some((place, shortfall)) = self.leaving() else { return Verdict::Optimal };
            if self.objective() > cutoff {
                return Verdict::PastCutoff;
            }
            if self.work >= most_work {
                return Verdict::Unfinished;
            }
            let line: Vec<(usize, f64)> = nonzeros(self.inverse[place].iter().copied());
            match self.entering(&line, shortfall) {
                Some(entering) => self.pivot(place, &line, entering, shortfall),
                None => {
                    return Verdict::Infeasible(
                        self.inverse[place].iter().map(|entry| -shortfall.signum() * entry).collect(),
                    );
                }
            }
        }
    }

    fn column(&self, variable: usize) -> impl Iterator<Item = (usize, f64)> {
        let own_row = variable.checked_sub(self.costs.len()).map(|row| (row, -1.0));
        self.columns.get(variable).into_iter().flatten().copied().chain(own_row)
    }

    fn times_inverse(&mut self, vector: &[(usize, f64)]) -> Vec<(usize, f64)> {
        self.work += self.rows.len() * (vector.len() + 2);
        nonzeros(self.inverse.iter().map(|line| vector.iter().map(|(row, entry)| line[*row] * entry).sum()))
    }

    /// Puts each variable outside the basis on the bound that its reduced cost asks for.
    fn follow_reduced_costs(&mut self) {
        let mut shifts = vec![0.0; self.rows.len()];
        for variable in 0..self.variables.len() {
            let Variable { low, high, value, reduced_cost, place } = self.variables[variable];
            let is_high = reduced_cost < -DUAL_TOLERANCE || reduced_cost <= DUAL_TOLERANCE && value >= high;
            let target = if is_high { high } else { low };
            if place == NONBASIC && target != value {
                for (row, factor) in self.column(variable) {
                    shifts[row] += factor * (target - value);
                }
                self.variables[variable].value = target;
                self.moves += 1;
            }
        }
        self.work += 3 * self.variables.len();
        let shifts = nonzeros(shifts.into_iter());
        if shifts.is_empty() {
            return;
        }
        for (place, shift) in self.times_inverse(&shifts) {
            self.variables[self.basis[place]].value -= shift;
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

    /// The bound-flipping ratio test: chooses the variable that enters the basis, passing over those that can flip to
    /// their other bound without making up the shortfall. `None` if the LP is infeasible.
    fn entering(&mut self, line: &[(usize, f64)], shortfall: f64) -> Option<usize> {
        self.slopes.clear();
        self.slopes.resize(self.variables.len(), 0.0);
        for &(row, entry) in line {
            for (column, factor) in &self.rows[row] {
                self.slopes[*column] += entry * factor;
            }
            self.slopes[self.costs.len() + row] = -entry;
            self.work += self.rows[row].len();
        }
        let mut candidates = Vec::new();
        for (variable, (own, slope)) in self.variables.iter().zip(&self.slopes).enumerate() {
            let helps = slope.abs() > LEAST_PIVOT && (slope * shortfall < 0.0) == (own.value < own.high);
            if helps && own.place == NONBASIC && own.low < own.high {
                candidates.push(((own.reduced_cost / slope).abs(), variable));
            }
        }
        self.work += 3 * self.variables.len() + 20 * candidates.len();
        candidates.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let mut left = shortfall.abs();
        let size = |variable: usize| self.slopes[variable].abs();
        let mut last = 0;
        loop {
            let &(_, variable) = candidates.get(last)?;
            left -= size(variable) * (self.variables[variable].high - self.variables[variable].low);
            if left <= PRIMAL_TOLERANCE {
                break;
            }
            last += 1;
        }
        let passed = candidates[..=last].iter().map(|(_, variable)| *variable);
        let largest = passed.clone().map(size).fold(0.0, f64::max);
        passed.rev().find(|variable| size(*variable) >= LEAST_PIVOT_SHARE * largest)
    }

    fn pivot(&mut self, place: usize, line: &[(usize, f64)], entering: usize, shortfall: f64) {
        self.moves += 1;
        let leaving = self.basis[place];
        let pivot = self.slopes[entering];
        let column = self.times_inverse(&self.column(entering).collect::<Vec<_>>());
        let dual_step = self.variables[entering].reduced_cost / pivot;
        let step = -shortfall / pivot;
        for (variable, slope) in self.variables.iter_mut().zip(&self.slopes) {
            variable.reduced_cost -= if variable.place == NONBASIC { dual_step * slope } else { 0.0 };
        }
        for &(other, entry) in column.iter().filter(|(other, _)| *other != place) {
            self.variables[self.basis[other]].value -= entry * step;
            let own = &mut self.inverse[other];
            let times = entry / pivot;
            let mut weight = self.weights[other];
            for &(row, entry) in line {
                let after = own[row] - times * entry;
                weight += after * after - own[row] * own[row];
                own[row] = after;
            }
            self.weights[other] = weight.max(LEAST_WEIGHT);
        }
        for entry in &mut self.inverse[place] {
            *entry /= pivot;
        }
        self.weights[place] = line.iter().map(|(_, entry)| (entry / pivot).powi(2)).sum();
        self.work += 2 * (self.variables.len() + column.len() * line.len());
        let old = self.variables[leaving];
        let new = self.variables[entering];
        let bound = if shortfall > 0.0 { old.low } else { old.high };
        self.variables[leaving] = Variable { value: bound, reduced_cost: -dual_step, place: NONBASIC, ..old };
        self.variables[entering] = Variable { value: new.value + step, reduced_cost: 0.0, place, ..new };
        self.basis[place] = entering;
    }

    /// Restarts from the all-slack basis if rounding error has built up, so that some row no longer equals its slack
    /// variable.
    pub fn mend(&mut self) {
        let width = self.costs.len();
        let is_true = |(parts, own): (&Vec<(usize, f64)>, &Variable)| {
            let sum: f64 = parts.iter().map(|(column, factor)| factor * self.variables[*column].value).sum();
            (sum - own.value).abs() <= MOST_DRIFT * (1.0 + sum.abs())
        };
        if !self.rows.iter().zip(&self.variables[width..]).all(is_true) {
            let fresh = Simplex { moves: self.moves + 1, work: self.work, ..Simplex::new(self.costs.clone()) };
            let old = std::mem::replace(self, fresh);
            for (column, own) in old.variables[..width].iter().enumerate() {
                self.bound(column, (own.low, own.high));
            }
            for (parts, own) in old.rows.into_iter().zip(&old.variables[width..]) {
                self.add_row(parts, (own.low, own.high));
            }
        }
    }
}

fn nonzeros(entries: impl Iterator<Item = f64>) -> Vec<(usize, f64)> {
    entries.enumerate().filter(|(_, entry)| entry.abs() > NOISE).collect()
}

pub fn keep<T>(items: &mut Vec<T>, stays: &[bool]) {
    let mut stays = stays.iter();
    items.retain(|_| stays.next() == Some(&true));
}
