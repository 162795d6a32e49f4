//! Bounds for variables that were declared without them, where linear constraints imply some.

use super::argument::{Argument, Reification};
use super::file::{Constraint, File};
use crate::model::{IntSet, LARGEST_VALUE};

/// Each round of propagation carries a bound at least one variable further. Longer chains of unbounded variables are
/// rare.
const MOST_ROUNDS: usize = 10;

/// `sum of factor * argument <= 0`.
type Inequality<'f> = Vec<(i128, &'f Argument)>;

/// Whether a variable of the model can take this value.
pub fn fits(value: i64) -> bool {
    (-LARGEST_VALUE..=LARGEST_VALUE).contains(&value)
}

pub fn is_bounded(domain: &IntSet) -> bool {
    domain.is_empty() || fits(domain.min()) && fits(domain.max())
}

pub fn infer(file: &mut File) {
    let File { variables, constraints, .. } = file;
    let is_open = |variable: usize| !is_bounded(&variables[variable].domain);
    let concerned = constraints.iter().filter(|constraint| constraint.variables().any(is_open));
    let inequalities: Vec<Inequality<'_>> = concerned.flat_map(inequalities).collect();
    for _ in 0..MOST_ROUNDS {
        for parts in &inequalities {
            // The minimum of each part, or `None` if it is unbounded below.
            let least = |&(factor, argument): &(i128, &Argument)| {
                let Some(variable) = argument.as_variable() else {
                    return Some(factor * i128::from(argument.as_integer()?));
                };
                let domain = Some(&variables[variable].domain).filter(|domain| !domain.is_empty())?;
                let end = if factor > 0 { domain.min() } else { domain.max() };
                fits(end).then(|| factor * i128::from(end))
            };
            let leasts: Vec<Option<i128>> = parts.iter().map(least).collect();
            let missing = leasts.iter().filter(|least| least.is_none()).count();
            let Some(total) = leasts.iter().flatten().try_fold(0i128, |total, least| total.checked_add(*least)) else {
                continue;
            };
            for (&(factor, argument), own) in parts.iter().zip(leasts) {
                if let Some(variable) = argument.as_variable()
                    && !is_bounded(&variables[variable].domain)
                    && missing == usize::from(own.is_none())
                    && let Some(room) = own.unwrap_or(0).checked_sub(total)
                    && let Ok(bound) = i64::try_from(room.div_euclid(factor.abs()))
                    && fits(bound)
                {
                    let allowed =
                        if factor > 0 { IntSet::between(i64::MIN, bound) } else { IntSet::between(-bound, i64::MAX) };
                    variables[variable].domain = variables[variable].domain.intersection(&allowed);
                }
            }
        }
    }
}

fn inequalities(constraint: &Constraint) -> Vec<Inequality<'_>> {
    let arguments = &constraint.arguments;
    let parts: Inequality<'_> = match constraint.predicate.name {
        _ if constraint.form != Reification::Plain => return Vec::new(),
        "int_eq" | "int_le" | "int_lt" => vec![(1, &arguments[0]), (-1, &arguments[1])],
        "int_ge" | "int_gt" => vec![(-1, &arguments[0]), (1, &arguments[1])],
        "int_lin_eq" | "int_lin_le" => {
            let factors = arguments[0].items().iter().filter_map(Argument::as_integer).map(i128::from);
            factors.zip(arguments[1].items()).chain([(-1, &arguments[2])]).filter(|(factor, _)| *factor != 0).collect()
        }
        _ => return Vec::new(),
    };
    let converse = || parts.iter().map(|(factor, argument)| (-factor, *argument)).collect();
    if constraint.predicate.name.ends_with("eq") { vec![converse(), parts] } else { vec![parts] }
}
