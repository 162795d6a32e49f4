//! Cuts by mixed-integer rounding of one row (Marchand and Wolsey, 2001), which among others give the covers of a
//! knapsack. Floats choose the divisor; the cut itself is worked out in integers.

use super::Row;
use crate::search::engine::Fact;

/// A value this near a bound is on it.
const TOLERANCE: f64 = 1e-6;
/// The least Euclidean distance by which a cut must cut off the LP solution.
const LEAST_DEPTH: f64 = 0.02;
const MOST_DIVISORS: usize = 6;
/// A row with larger numbers is left alone, so that those of its cuts fit easily.
const LARGEST_SIZE: f64 = 1e12;

/// A column's bounds at the root, and its value in the LP solution.
#[derive(Clone, Copy)]
pub struct Column {
    pub low: i64,
    pub high: i64,
    pub value: f64,
}

/// `factor * distance`, where the distance is that of a column from its nearer bound: `sign * (column - origin)`.
struct Part {
    column: usize,
    sign: i64,
    origin: i64,
    factor: i64,
    distance: f64,
}

/// `sum of parts <= bound`.
struct Base {
    parts: Vec<Part>,
    bound: i64,
}

/// The deepest cut from either side of a row, if it is deep enough.
pub fn cut_of(row: &Row, column: impl Fn(usize) -> Column) -> Option<Row> {
    if row.guard != Fact::TRUE || row.size > LARGEST_SIZE || row.scale < 2.0 {
        return None;
    }
    let bases = [Base::of(row, 1, row.bounds.1, &column), Base::of(row, -1, -row.bounds.0, &column)];
    let trials = bases.iter().flat_map(|base| base.divisors().map(move |divisor| (base.depth(divisor), base, divisor)));
    let (_, base, divisor) = trials.filter(|(depth, ..)| *depth > LEAST_DEPTH).max_by(|a, b| a.0.total_cmp(&b.0))?;
    base.cut(divisor, &column)
}

impl Base {
    fn of(row: &Row, side: i64, mut bound: i64, column: impl Fn(usize) -> Column) -> Base {
        let mut parts = Vec::new();
        for &(place, factor) in &row.parts {
            let Column { low, high, value } = column(place);
            let (sign, origin) = if value - low as f64 <= high as f64 - value { (1, low) } else { (-1, high) };
            bound -= side * factor * origin;
            if low < high {
                let distance = sign as f64 * (value - origin as f64);
                parts.push(Part { column: place, sign, origin, factor: side * factor * sign, distance });
            }
        }
        Base { parts, bound }
    }

    /// The divisors to try: the factors of the columns that lie strictly between their bounds, the halves of those, and
    /// the largest factor.
    fn divisors(&self) -> impl Iterator<Item = i64> {
        let inside = self.parts.iter().filter(|part| part.distance > TOLERANCE).take(MOST_DIVISORS);
        let largest = self.parts.iter().map(|part| part.factor.abs()).max();
        let sizes = inside.flat_map(|part| [part.factor.abs(), part.factor.abs() / 2]).chain(largest);
        sizes.filter(|divisor| *divisor > 1)
    }

    /// The mixed-integer rounding function, scaled to stay in integers. Applied to each factor and to the bound, it
    /// gives an inequality that every integer solution satisfies.
    fn rounded(&self, number: i64, divisor: i64) -> i64 {
        let remainder = self.bound.rem_euclid(divisor);
        number.div_euclid(divisor) * (divisor - remainder) + (number.rem_euclid(divisor) - remainder).max(0)
    }

    fn depth(&self, divisor: i64) -> f64 {
        let mut excess = -self.rounded(self.bound, divisor) as f64;
        let mut squares = f64::MIN_POSITIVE;
        for part in &self.parts {
            let factor = self.rounded(part.factor, divisor) as f64;
            excess += factor * part.distance;
            squares += factor * factor;
        }
        excess / squares.sqrt()
    }

    fn cut(&self, divisor: i64, column: impl Fn(usize) -> Column) -> Option<Row> {
        let mut parts = Vec::new();
        let mut bound = i128::from(self.rounded(self.bound, divisor));
        let (mut least, mut greatest, mut size) = (0, 0, 0);
        for part in &self.parts {
            let factor = part.sign * self.rounded(part.factor, divisor);
            let Column { low, high, .. } = column(part.column);
            let [a, b] = [low, high].map(|end| i128::from(factor) * i128::from(end));
            bound += i128::from(factor) * i128::from(part.origin);
            least += a.min(b);
            greatest += a.max(b);
            size += a.abs().max(b.abs());
            parts.extend((factor != 0).then_some((part.column, factor)));
        }
        (size < Row::LARGEST && least <= bound && bound < greatest)
            .then(|| Row::new(Fact::TRUE, parts, (least as i64, bound as i64), (least as i64, greatest as i64), size))
    }
}
