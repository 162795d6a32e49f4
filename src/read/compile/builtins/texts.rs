//! The functions on texts, dates and times.

use crate::base::decimal::Rational;
use crate::base::diagnostic::Code;
use crate::base::moment::{self, Moment, ORDERS, Order};
use crate::base::text::{Column, Text};
use crate::read::compile::evaluator::Evaluator;
use crate::read::compile::faults::{Evaluated, Fault, pointing_at_data};
use crate::read::compile::texts::{advice_on_order, is_unsettled};
use crate::read::document::sheet_integer;
use crate::read::value::Value;
use jiff::ToSpan;
use jiff::civil::Date;
use std::sync::Arc;

fn text_value(text: &str) -> Value {
    Value::Text(text.into())
}

fn unreadable(evaluator: &Evaluator<'_>, value: &Value, message: String, help: &str) -> Fault {
    Some(pointing_at_data(evaluator.fault(Code::BadData, message, "here"), value).help(help))
}

/// Reads a date in `order` if one is given, and otherwise in the order of the cell's column.
fn read_date(evaluator: &Evaluator<'_>, value: &Value, order: Option<Order>) -> Evaluated<Date> {
    let text = evaluator.text(value)?;
    let moment = match order {
        Some(order) => Moment::read(text, order),
        None if text.is_exact() => Moment::read_in(text, &moment::settle(&[text])),
        None if is_unsettled(text) => {
            let message = format!("the date {value} can be read two ways");
            return Err(unreadable(evaluator, value, message, &advice_on_order(text)));
        }
        None => text.readings().first().map(|(_, moment)| *moment),
    };
    match moment.and_then(|moment| moment.date) {
        Some(date) => Ok(date),
        None => Err(unreadable(evaluator, value, format!("{value} is not a date"), "write it like `'2026-03-20'`")),
    }
}

pub fn date(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let mut order = None;
    if let Some(name) = given.get(1) {
        let name = evaluator.text(name)?;
        let unknown = || evaluator.fault(Code::WrongKind, format!("'{name}' is no order of a date"), "here");
        order = Some(Order::named(name).ok_or_else(|| unknown().help("write `'dmy'`, `'mdy'` or `'ymd'`"))?);
    }
    Ok(text_value(&read_date(evaluator, &given[0], order)?.to_string()))
}

/// The first date, and how many days later the second is.
fn period(evaluator: &Evaluator<'_>, given: &[Value]) -> Evaluated<(Date, i64)> {
    let first = read_date(evaluator, &given[0], None)?;
    let last = read_date(evaluator, &given[1], None)?;
    Ok((first, last.duration_since(first).as_hours() / 24))
}

pub fn dates(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let (first, days) = period(evaluator, given)?;
    let length = (days + 1).max(0) as usize;
    evaluator.reserve(length)?;
    evaluator.list(first.series(1.day()).take(length).map(|date| text_value(&date.to_string())).collect())
}

pub fn days(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    Ok(Value::Integer(period(evaluator, given)?.1))
}

pub fn weekday(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    Ok(text_value(&read_date(evaluator, &given[0], None)?.strftime("%a").to_string()))
}

/// The minutes since midnight, of a time or a timestamp. Seconds make a fraction.
pub fn minutes(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    const NANOSECONDS_IN_A_MINUTE: i128 = 60_000_000_000;
    let text = evaluator.text(&given[0])?;
    let is_time = |moment: &Moment| moment.date.is_none() || text.contains(':') || !moment.clock.is_zero();
    let Some(moment) = ORDERS.into_iter().find_map(|order| Moment::read(text, order)).filter(is_time) else {
        let message = format!("{} is not a time", given[0]);
        return Err(unreadable(evaluator, &given[0], message, "write it like `'9:30'` or `'9:30 AM'`"));
    };
    Ok(Value::number(Rational::new(moment.clock.as_nanos(), NANOSECONDS_IN_A_MINUTE)))
}

/// Formats minutes as `HH:MM`. The hours do not wrap at 24, so that `minutes` is the inverse.
pub fn clock(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    match evaluator.integer(&given[0], "the argument of `clock`")? {
        minutes @ 0.. => Ok(text_value(&format!("{:02}:{:02}", minutes / 60, minutes % 60))),
        _ => Err(evaluator.undefined("a clock shows no negative time")),
    }
}

pub fn text(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let mut text = String::new();
    for value in given {
        match value {
            Value::Term(_) | Value::Restricted(_) => return Err(evaluator.not_constant("an argument of `text`")),
            Value::Collection(_) | Value::Undefined | Value::InDoubt(_) => {
                return Err(evaluator.wrong_kind("a single value", value));
            }
            _ => text += &value.plain(),
        }
        evaluator.check_length(text.len())?;
    }
    evaluator.spend(text.len())?;
    Ok(text_value(&text))
}

/// Also accepts an integer, because a cell that lists just one number has already been read as a number.
pub fn split(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let separator = evaluator.text(&given[1])?;
    if separator.is_empty() {
        let error = evaluator.fault(Code::WrongSize, "a separator cannot be empty", "here");
        return Err(error.help("`chars(...)` gives each character").into());
    }
    if let Value::Integer(_) = given[0] {
        return evaluator.list(vec![given[0].clone()]);
    }
    let text = evaluator.text(&given[0])?;
    evaluator.spend(text.len())?;
    let parts = text.split(&**separator).map(str::trim).filter(|part| !part.is_empty());
    // The parts are cells too, but the column's facts about whole cells, such as date orders, do not apply to them.
    let column = text.column().map(|whole| {
        let (name, entry) = (whole.name.clone(), whole.entry.clone());
        Arc::new(Column { name, entry, is_exact: whole.is_exact, ..Column::default() })
    });
    let part = |part| match sheet_integer(part) {
        Some(number) => Value::number(number),
        None => Value::Text(Text::cell(part, text.origin(), column.as_ref())),
    };
    evaluator.list(parts.map(part).collect())
}

pub fn lower(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let text = evaluator.text(&given[0])?;
    evaluator.spend(text.len())?;
    Ok(Value::Text(Text::new(&text.to_lowercase(), text.origin())))
}
