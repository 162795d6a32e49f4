//! The exact side of the relaxation: rows over integers, and what a weighted sum of them implies.

use crate::search::engine::{Fact, Int, Propagated, Store};

/// `guard -> low <= sum of factor * column <= high`. Its terms, at their largest, add up to less than `LARGEST`.
pub struct Row {
    pub guard: Fact,
    pub parts: Vec<(usize, i64)>,
    pub bounds: (i64, i64),
    /// The bounds that hold without the guard.
    pub reach: (i64, i64),
    /// The largest magnitude of a factor. The simplex method sees the row divided by this.
    pub scale: f64,
    /// An upper bound on the magnitude of the row's bounds, and on the sum of the magnitudes of its terms.
    pub size: f64,
    /// Whether the row is a rounding cut. No further cuts are derived from those.
    pub is_cut: bool,
}

impl Row {
    /// The limit on `size`. A float cannot hold such an integer exactly, but floats only choose the multipliers.
    pub const LARGEST: i128 = 1 << 62;

    /// `size` is what the terms add up to at their largest.
    pub fn new(guard: Fact, parts: Vec<(usize, i64)>, bounds: (i64, i64), reach: (i64, i64), size: i128) -> Row {
        let scale = parts.iter().map(|(_, factor)| factor.abs()).max().unwrap_or(1) as f64;
        Row { guard, parts, bounds, reach, scale, size: size.max(1) as f64, is_cut: false }
    }

    /// Replaces some columns by their values. The row's `size` must be less than half of `LARGEST`.
    pub fn substitute(&mut self, values: &[Option<i64>]) {
        let fixed = self.parts.extract_if(.., |(column, _)| values[*column].is_some());
        let constant: i64 = fixed.filter_map(|(column, factor)| Some(factor * values[column]?)).sum();
        for end in [&mut self.bounds.0, &mut self.bounds.1, &mut self.reach.0, &mut self.reach.1] {
            *end -= constant;
            self.size = self.size.max(end.abs() as f64);
        }
    }

    pub fn present_bounds(&self, store: &Store) -> (i64, i64) {
        if store.holds(self.guard) { self.bounds } else { self.reach }
    }
}

/// `sum of factor * column >= bound`, given the guards. It follows from the rows whatever the multipliers are, since
/// those are rounded first and the rest is done in integers (Neumaier and Shcherbina, 2004).
pub struct Combination {
    factors: Vec<i128>,
    bound: i128,
    guards: Vec<Fact>,
}

impl Combination {
    /// The multipliers are scaled so that the largest product of one with its row's `size` is this. Thousands of such
    /// products fit in 128 bits.
    const LARGEST_PRODUCT: f64 = (1u128 << 108) as f64;
    /// A multiplier of a scaled row that is below this fraction of the largest is taken for rounding error, and
    /// dropped.
    const NEGLIGIBLE_SHARE: f64 = 1e-13;
    /// A reason may give up one part in this many of the slack, and this much more, to leave out causes that are there
    /// only because the multipliers were rounded.
    const SPARE_SLACK_DIVISOR: i128 = 1000;
    const SPARE_SLACK: i128 = 1000;

    pub fn of(rows: &[(f64, &Row)], columns: usize, store: &Store) -> Combination {
        let largest_by = |measure: fn(&Row) -> f64| {
            rows.iter().map(|(multiplier, row)| multiplier.abs() * measure(row)).fold(f64::MIN_POSITIVE, f64::max)
        };
        let negligible = Self::NEGLIGIBLE_SHARE * largest_by(|row| row.scale);
        let largest = largest_by(|row| row.size);
        let mut combination = Combination { factors: vec![0; columns], bound: 0, guards: Vec::new() };
        for (multiplier, row) in rows.iter().filter(|(multiplier, row)| multiplier.abs() * row.scale > negligible) {
            let times = (multiplier / largest * Self::LARGEST_PRODUCT) as i128;
            for (column, factor) in &row.parts {
                combination.factors[*column] += times * i128::from(*factor);
            }
            let side = |(low, high)| if times > 0 { low } else { high };
            let bound: i64 = side(row.present_bounds(store));
            combination.bound += times * i128::from(bound);
            if bound != side(row.reach) && row.guard != Fact::TRUE {
                combination.guards.push(row.guard);
            }
        }
        combination
    }

    /// Propagates the combination like a linear inequality: fails if the columns cannot reach the bound, and otherwise
    /// tightens their bounds. Where the objective is among the rows, this is reduced-cost fixing.
    pub fn enforce(self, columns: &[Int], store: &mut Store) -> Propagated {
        let signed = |(factor, int): (&i128, &Int)| (factor.abs(), if *factor < 0 { -*int } else { *int });
        let parts: Vec<(i128, Int)> =
            self.factors.iter().zip(columns).map(signed).filter(|(factor, _)| *factor > 0).collect();
        let mut slack =
            parts.iter().map(|(factor, int)| factor * i128::from(store.high(*int))).sum::<i128>() - self.bound;
        let span = |store: &Store, int: Int| i128::from(store.high(int) - store.low(int));
        if slack >= 0 && parts.iter().all(|(factor, int)| factor * span(store, *int) <= slack) {
            return Ok(());
        }
        let loss = |&(factor, int): &(i128, Int)| {
            (factor * i128::from(store.root_bounds(int).1 - store.high(int)), int.at_most(store.high(int)))
        };
        let mut causes: Vec<(i128, Fact)> = parts.iter().map(loss).filter(|(loss, _)| *loss > 0).collect();
        causes.sort_unstable();
        // Drop the bounds that contribute least from the reason: for a conflict, as many as still leave it a conflict,
        // and otherwise only as many as the spare slack allows.
        let most_slack = if slack < 0 { -1 } else { slack + slack / Self::SPARE_SLACK_DIVISOR + Self::SPARE_SLACK };
        let mut needless = 0;
        for (loss, _) in &causes {
            if slack + loss > most_slack {
                break;
            }
            slack += loss;
            needless += 1;
        }
        let needed = causes[needless..].iter().map(|(_, fact)| *fact);
        let reason = store.because(needed.chain(self.guards));
        if slack < 0 {
            return store.set(Fact::FALSE, reason);
        }
        // `slack` now includes the contribution of each bound that was dropped, so these inferences follow from the
        // shorter reason.
        for (factor, int) in parts {
            if factor * span(store, int) > slack {
                store.set(int.at_least(store.high(int) - (slack / factor) as i64), reason)?;
            }
        }
        Ok(())
    }
}
