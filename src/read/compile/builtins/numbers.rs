//! Rounding, roots and distances, on constants.

use super::collections::tuple;
use crate::base::decimal::{self, Rational};
use crate::base::diagnostic::Code;
use crate::read::compile::evaluator::Evaluator;
use crate::read::compile::faults::Evaluated;
use crate::read::value::Value;
use num_bigint::BigUint;
use num_traits::Signed;

const BILLION: i128 = 1_000_000_000;
const RADIUS_IN_METRES: f64 = 6_371_000.0;
const MOST_PLACES: i64 = 30;

fn constant(evaluator: &Evaluator<'_>, value: &Value, function: &str) -> Evaluated<Rational> {
    if !value.is_constant() {
        let help = "work it out beforehand, in a table under `[define]` that variables can index; `//` rounds down";
        return Err(evaluator.not_constant(&format!("the argument of `{function}`")).map(|error| error.help(help)));
    }
    value.as_number().ok_or_else(|| evaluator.wrong_kind("a number", value))
}

pub fn floor(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    Ok(Value::number(constant(evaluator, &given[0], "floor")?.floor()))
}

pub fn ceil(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    Ok(Value::number(constant(evaluator, &given[0], "ceil")?.ceil()))
}

/// Negative places round to tens, hundreds and so on.
pub fn round(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let number = constant(evaluator, &given[0], "round")?;
    let Some(places) = given.get(1) else { return Ok(Value::number(number.round())) };
    let places = evaluator.integer(places, "the number of places")?;
    if !(-MOST_PLACES..=MOST_PLACES).contains(&places) {
        return Err(evaluator.too_many(MOST_PLACES as usize, "place"));
    }
    let scale = Rational::from(10).pow(places as i32);
    let rounded = decimal::multiply(&number, &scale).and_then(|it| decimal::multiply(&it.round(), &scale.recip()));
    rounded.map(Value::number).ok_or_else(|| evaluator.too_large())
}

pub fn sqrt(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let number = constant(evaluator, &given[0], "sqrt")?;
    if number.is_negative() {
        return Err(evaluator.undefined("a negative number has no square root"));
    }
    evaluator.spend(4)?;
    let root = match number.numer().checked_mul(BILLION * BILLION) {
        Some(scaled) => (scaled / number.denom()).isqrt(),
        None => {
            let [top, bottom] = [number.numer(), number.denom()].map(|part| BigUint::from(part.unsigned_abs()));
            (top * (BILLION * BILLION).unsigned_abs() / bottom).sqrt().try_into().expect("it is below 10**28")
        }
    };
    Ok(Value::number(Rational::new(root, BILLION)))
}

/// The haversine formula. `libm` gives the same bits on every machine, which the system's functions do not.
pub fn kilometres(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let radians = |place: &Value| {
        let pair = tuple(evaluator, place, &[2], "a pair (latitude, longitude)")?;
        let latitude = constant(evaluator, &pair[0], "kilometres")?;
        let longitude = constant(evaluator, &pair[1], "kilometres")?;
        if latitude.abs() > 90.into() || longitude.abs() > 360.into() {
            let error = evaluator.fault(Code::BadData, format!("{place} is no place on the globe"), "out of range");
            return Err(error.help("give (latitude, longitude) in degrees; a latitude is from -90 to 90").into());
        }
        Evaluated::Ok([latitude, longitude].map(|it| (*it.numer() as f64 / *it.denom() as f64).to_radians()))
    };
    let ([north, east], [other_north, other_east]) = (radians(&given[0])?, radians(&given[1])?);
    evaluator.spend(10)?;
    let haversine = |angle: f64| libm::sin(angle / 2.0) * libm::sin(angle / 2.0);
    let across = libm::cos(north) * libm::cos(other_north) * haversine(other_east - east);
    let angle = 2.0 * libm::asin((haversine(other_north - north) + across).clamp(0.0, 1.0).sqrt());
    Ok(Value::number(Rational::new((angle * RADIUS_IN_METRES).round() as i128, 1000)))
}
