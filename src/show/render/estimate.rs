//! The estimate of a tree's size, and how far to trust it.

use super::json::{Fields, fields};
use crate::base::diagnostic::{counted, grouped};
use crate::query::{Estimate, Magnitude, Quantity};
use serde_json::{Value as Json, json};

/// From this power of ten on, a double no longer holds every whole number.
const LARGEST_PLAIN: f64 = 15.0;

/// The mantissa, rounded to `places` decimal places, and the exponent.
fn scientific(number: Magnitude, places: i32) -> (f64, f64) {
    let scale = 10f64.powi(places);
    let mantissa = (10f64.powf(number.0.fract()) * scale).round() / scale;
    if mantissa >= 10.0 { (1.0, number.0.floor() + 1.0) } else { (mantissa, number.0.floor()) }
}

pub fn magnitude(number: Magnitude) -> String {
    if number.0 < LARGEST_PLAIN - 3.0 {
        let value = number.over(Magnitude::ONE);
        return if value < 10.0 { ((value * 100.0).round() / 100.0).to_string() } else { grouped(value.round()) };
    }
    let (mantissa, exponent) = scientific(number, 1);
    format!("{mantissa:.1} × 10^{exponent}")
}

fn number(number: Magnitude) -> Json {
    if number.0 < LARGEST_PLAIN {
        return ((number.over(Magnitude::ONE) * 1e4).round() / 1e4).into();
    }
    let (mantissa, exponent) = scientific(number, 5);
    format!("{mantissa}e{exponent}").parse().map_or(Json::Null, Json::Number)
}

fn duration(seconds: Magnitude) -> String {
    let units = [
        (31_557_600.0, "years"),
        (86_400.0, "days"),
        (3600.0, "hours"),
        (60.0, "minutes"),
        (1.0, "seconds"),
        (0.001, "milliseconds"),
    ];
    match units.iter().find(|(length, _)| seconds >= Magnitude::of(2.0 * length)) {
        Some((length, unit)) => match seconds.times(Magnitude::of(1.0 / length)) {
            amount if amount.0 < 2.0 => format!("about {:.0} {unit}", amount.over(Magnitude::ONE)),
            amount => format!("about {} {unit}", magnitude(amount)),
        },
        None => "a millisecond or so".into(),
    }
}

fn cautions(estimate: &Estimate) -> Vec<String> {
    let heavy = |what| {
        format!(
            "A few probes carry the estimate of {what}, so the truth may lie far above its interval. Try more probes."
        )
    };
    let mut cautions = Vec::from_iter(estimate.nodes.is_heavy_tailed.then(|| heavy("nodes")));
    if estimate.probes_solved == 0 {
        cautions.push("No probe reached a solution. That does not show that there is none: they may be rare.".into());
    } else if estimate.solutions.is_heavy_tailed {
        cautions.push(heavy("solutions"));
    }
    cautions
}

/// `is_timed` says that the probes were timed, so that the time of a whole walk is known.
pub fn fields(estimate: &Estimate, is_timed: bool) -> Fields {
    let quantity = |Quantity { estimate, low, high, is_heavy_tailed }| {
        json!({
            "estimate": number(estimate), "low": number(low), "high": number(high),
            "log10": estimate.0, "heavy_tailed": is_heavy_tailed,
        })
    };
    fields! {
        "nodes": quantity(estimate.nodes),
        "solutions": quantity(estimate.solutions),
        "probes": estimate.probes,
        "probes_solved": estimate.probes_solved,
        "seconds": is_timed.then(|| number(estimate.seconds)),
        "cautions": cautions(estimate),
    }
}

pub fn text(estimate: &Estimate, is_timed: bool) -> String {
    let interval = |quantity: Quantity| {
        let [middle, low, high] = [quantity.estimate, quantity.low, quantity.high].map(magnitude);
        format!("about {middle} (95% interval {low} to {high})")
    };
    let solutions = if estimate.probes_solved == 0 { "unknown".into() } else { interval(estimate.solutions) };
    let mut lines = vec![
        format!("nodes       {}", interval(estimate.nodes)),
        format!("solutions   {solutions}"),
        if is_timed { format!("plain walk  {} on this machine\n", duration(estimate.seconds)) } else { String::new() },
        format!(
            "Estimated from {}, of which {} reached a solution.",
            counted(estimate.probes, "random probe"),
            grouped(estimate.probes_solved)
        ),
    ];
    lines.extend(cautions(estimate));
    lines.join("\n")
}
