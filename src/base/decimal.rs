//! Exact numbers, to and from decimal notation.

use num_rational::Ratio;
use num_traits::{CheckedAdd, CheckedMul, Signed};

pub type Rational = Ratio<i128>;

/// The limit on every numerator, denominator and bound. A few such numbers can be added without overflowing `i128`.
pub const LARGEST: i128 = 10i128.pow(37);

pub fn fits(number: &Rational) -> bool {
    (-LARGEST..=LARGEST).contains(number.numer()) && *number.denom() <= LARGEST
}

/// `None` if the sum's numerator or denominator exceeds `LARGEST`.
pub fn add(a: &Rational, b: &Rational) -> Option<Rational> {
    if a.is_integer() && b.is_integer() { Some((a.numer() + b.numer()).into()) } else { a.checked_add(b) }.filter(fits)
}

/// `None` if the product's numerator or denominator exceeds `LARGEST`.
pub fn multiply(a: &Rational, b: &Rational) -> Option<Rational> {
    let whole = a.is_integer() && b.is_integer();
    if whole { i128::checked_mul(*a.numer(), *b.numer()).map(Rational::from) } else { a.checked_mul(b) }.filter(fits)
}

/// `None` if the power exceeds `LARGEST`. The exponent must not be negative.
pub fn power(base: i128, exponent: i128) -> Option<i128> {
    let exponent = if base.abs() <= 1 && exponent > 2 { 2 + exponent % 2 } else { exponent };
    base.checked_pow(u32::try_from(exponent).ok()?).filter(|power| (-LARGEST..=LARGEST).contains(power))
}

/// Reads `-12.5`, `1_000` or `2.5e-3`. `None` if the text is no such number, or has too many digits.
pub fn parse(text: &str) -> Option<Rational> {
    let text = text.replace('_', "");
    let (mantissa, exponent) = match text.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, exponent.parse::<i32>().ok()?),
        None => (text.as_str(), 0),
    };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if !fraction.bytes().all(|byte| byte.is_ascii_digit()) || !mantissa.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let fraction = match fraction.trim_end_matches('0') {
        "" if !whole.ends_with(|c: char| c.is_ascii_digit()) => "0",
        digits => digits,
    };
    let digits: i128 = format!("{whole}{fraction}").parse().ok().filter(|digits| *digits != i128::MIN)?;
    let shift = exponent.checked_sub(i32::try_from(fraction.len()).ok()?)?;
    let power = 10i128.checked_pow(shift.unsigned_abs())?;
    Some(if shift < 0 { Ratio::new(digits, power) } else { Ratio::from(digits.checked_mul(power)?) }).filter(fits)
}

/// The number in full, if it is a finite decimal.
pub fn finite(number: &Rational) -> Option<String> {
    let denominator = *number.denom();
    let mut rest = denominator >> denominator.trailing_zeros();
    while rest % 5 == 0 {
        rest /= 5;
    }
    (rest == 1).then(|| written(number, usize::MAX))
}

/// The decimal expansion, cut off at `longest` characters.
fn written(number: &Rational, longest: usize) -> String {
    let denominator = *number.denom();
    let sign = if number.is_negative() { "-" } else { "" };
    let mut text = format!("{sign}{}", number.numer().abs() / denominator);
    let mut remainder = number.numer().abs() % denominator;
    if remainder != 0 {
        text.push('.');
    }
    while remainder != 0 && text.len() < longest {
        text.push(char::from(b'0' + (remainder * 10 / denominator) as u8));
        remainder = remainder * 10 % denominator;
    }
    text
}

/// A decimal where there is one, else a fraction such as `1/3`.
pub fn exact(number: &Rational) -> String {
    finite(number).unwrap_or_else(|| number.to_string())
}

pub fn approximate(number: &Rational) -> f64 {
    // Dividing two rounded doubles could miss the nearest one; parsing enough decimal places does not.
    written(number, 100).parse().unwrap_or(f64::NAN)
}
