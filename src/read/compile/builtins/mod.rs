//! The table of built-in functions.

mod aggregates;
mod collections;
mod globals;
mod graphs;
mod grids;
mod matches;
mod numbers;
mod random;
mod regions;
mod scheduling;
mod texts;

pub use aggregates::{Item, values_of};

use super::evaluator::Evaluator;
use super::faults::Evaluated;
use crate::model::Gather;
use crate::read::value::Value;
use aggregates::Aggregate;
use std::ops::RangeInclusive;

type Function = fn(&mut Evaluator<'_>, &[Value]) -> Evaluated<Value>;

pub struct BuiltIn {
    pub usage: &'static str,
    pub arguments: RangeInclusive<usize>,
    pub apply: Apply,
}

#[derive(Clone, Copy)]
pub enum Apply {
    /// Gets a loop among its arguments unevaluated, so that the loop's condition may depend on variables.
    Aggregate(Aggregate),
    Plain(Function),
}

const MANY: usize = usize::MAX;

const fn aggregate(usage: &'static str, aggregate: Aggregate) -> BuiltIn {
    BuiltIn { usage, arguments: 1..=MANY, apply: Apply::Aggregate(aggregate) }
}

const fn plain(usage: &'static str, arguments: RangeInclusive<usize>, function: Function) -> BuiltIn {
    BuiltIn { usage, arguments, apply: Apply::Plain(function) }
}

pub static BUILT_INS: &[BuiltIn] = &[
    aggregate("sum(numbers)", Aggregate::Sum),
    aggregate("product(numbers)", Aggregate::Product),
    aggregate("count(truths)", Aggregate::Count),
    aggregate("all(truths)", Aggregate::All),
    aggregate("any(truths)", Aggregate::Any),
    aggregate("min(numbers)", Aggregate::Gather(Gather::Min)),
    aggregate("max(numbers)", Aggregate::Gather(Gather::Max)),
    aggregate("all_different(values)", Aggregate::Gather(Gather::AllDifferent)),
    aggregate("count_distinct(values)", Aggregate::Gather(Gather::CountDistinct)),
    plain("abs(number)", 1..=1, |evaluator, given| evaluator.abs(&given[0])),
    plain("round(number, places)", 1..=2, numbers::round),
    plain("floor(number)", 1..=1, numbers::floor),
    plain("ceil(number)", 1..=1, numbers::ceil),
    plain("sqrt(number)", 1..=1, numbers::sqrt),
    plain("kilometres(place, other)", 2..=2, numbers::kilometres),
    plain("number(digits)", 1..=MANY, aggregates::number),
    plain("missed(wishes)", 0..=MANY, |evaluator, given| evaluator.missed(given)),
    plain("changed()", 0..=0, |evaluator, _| evaluator.changed()),
    plain("len(collection)", 1..=1, collections::len),
    plain("keys(collection)", 1..=1, collections::keys),
    plain("items(collection)", 1..=1, collections::items),
    plain("table(pairs)", 1..=1, collections::table),
    plain("get(collection, key, default)", 3..=3, collections::get),
    plain("key_of(collection, value)", 2..=2, collections::key_of),
    plain("groups(collection, labels)", 2..=2, collections::groups),
    plain("flat(collection)", 1..=1, collections::flat),
    plain("reverse(collection)", 1..=1, collections::reverse),
    plain("zip(a, b)", 1..=MANY, collections::zip),
    plain("sorted(constants)", 1..=1, collections::sorted),
    plain("unique(constants)", 1..=1, collections::unique),
    plain("pairs(collection)", 1..=1, collections::pairs),
    plain("windows(collection, length)", 2..=3, collections::windows),
    plain("leading(truths)", 1..=1, collections::leading),
    plain("chars(text)", 1..=1, grids::chars),
    plain("text(values)", 1..=MANY, texts::text),
    plain("split(text, separator)", 2..=2, texts::split),
    plain("lower(text)", 1..=1, texts::lower),
    plain("date(text, order)", 1..=2, texts::date),
    plain("dates(first, last)", 2..=2, texts::dates),
    plain("days(first, last)", 2..=2, texts::days),
    plain("weekday(date)", 1..=1, texts::weekday),
    plain("minutes(time)", 1..=1, texts::minutes),
    plain("clock(minutes)", 1..=1, texts::clock),
    plain("grid(text, width)", 1..=2, grids::grid),
    plain("cells(grid)", 1..=1, grids::cells),
    plain("columns(grid)", 1..=1, grids::columns),
    plain("blocks(grid, height, width)", 3..=3, grids::blocks),
    plain("neighbours(grid, row, column)", 3..=3, grids::neighbours),
    plain("neighbors(grid, row, column)", 3..=3, grids::neighbours),
    plain("around(grid, row, column)", 3..=3, grids::around),
    plain("ray(grid, row, column, down, right)", 5..=5, grids::ray),
    plain("places(text)", 1..=1, grids::places),
    plain("links(across, down)", 2..=2, graphs::links),
    plain("degree(edges, point)", 2..=2, graphs::degree),
    plain("region_size(grid)", 1..=1, regions::region_size),
    plain("region_sum(grid, amounts)", 2..=2, regions::region_sum),
    plain("joined(grid, cell, other)", 3..=3, regions::joined),
    plain("random(row, column, throw)", 2..=3, random::random),
    plain("random_rooms(grid, least, most, most_seeds)", 3..=4, random::random_rooms),
    plain("paired(grid)", 1..=1, random::paired),
    plain("runs(truths)", 1..=1, globals::runs),
    plain("matches(values, pattern)", 2..=2, matches::matches),
    plain("circuit(next)", 1..=1, |evaluator, given| globals::circuit(evaluator, given, false)),
    plain("subcircuit(next)", 1..=1, |evaluator, given| globals::circuit(evaluator, given, true)),
    plain("connected(on, edges)", 1..=2, graphs::connected),
    plain("loop(edges)", 1..=1, graphs::single_loop),
    plain("path(edges, from, to)", 3..=3, graphs::path),
    plain("no_overlap(starts, lengths)", 2..=4, scheduling::no_overlap),
    plain("cumulative(starts, lengths, needs, capacity)", 4..=4, scheduling::cumulative),
];

impl BuiltIn {
    pub fn name(&self) -> &'static str {
        self.usage.split('(').next().unwrap_or_default()
    }

    pub fn call(&self, evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
        let Apply::Plain(function) = self.apply else { unreachable!("an aggregate takes its arguments unevaluated") };
        function(evaluator, given).map_err(|fault| {
            fault.map(|error| {
                if error.help.is_none() { error.help(format!("the function is `{}`", self.usage)) } else { error }
            })
        })
    }
}

pub fn find(name: &str) -> Option<usize> {
    BUILT_INS.iter().position(|built_in| built_in.name() == name)
}

/// Our spelling of a function from Python, MiniZinc or OR-Tools.
pub fn habit(name: &str) -> Option<&'static str> {
    Some(match name.to_lowercase().as_str() {
        "range" => "`1..n`, which includes both ends",
        "forall" => "`all(x[i] > 0 for i in 1..n)`",
        "exists" => "`any(x[i] > 0 for i in 1..n)`",
        "alldifferent" | "alldiff" | "distinct" | "addalldifferent" => "`all_different(...)`",
        "enumerate" => "`items(c)`",
        "length" | "size" | "card" => "`len(c)`",
        "reversed" => "`reverse(c)`",
        "set" => "`unique(c)`",
        "list" | "int" | "bool2int" | "values" => "the argument alone",
        "dict" => "`table(pairs)`",
        "pow" => "`a ** b`",
        "ceiling" => "`ceil(x)`",
        "kilometers" | "haversine" | "km" => "`kilometres((latitude, longitude), (latitude, longitude))`",
        "prod" => "`product(...)`",
        "nvalue" => "`count_distinct(...)`",
        "transpose" => "`columns(g)`",
        "flatten" | "array1d" => "`flat(c)`",
        "combinations" => "`pairs(c)`",
        "index_set" => "`keys(c)`",
        "disjunctive" => "`no_overlap(starts, lengths)`",
        "diffn" => "`no_overlap(xs, widths, ys, heights)`",
        "regular" | "addautomaton" => "`matches(values, pattern)`",
        "increasing" => "`a <= b for (a, b) in windows(x, 2)`",
        _ => return None,
    })
}
