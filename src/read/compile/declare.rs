//! Makes the variables of one name.

use super::evaluator::{Evaluator, VARIABLE_COST};
use super::faults::{Evaluated, Fault, describe};
use super::program::{Declaration, Written};
use crate::base::decimal::{self, Rational};
use crate::base::diagnostic::Code;
use crate::model::{Declared, Domain, FastSet, Keys, Kind, LARGEST_VALUE, Symbolic};
use crate::read::value::Value;

const MOST_VARIABLES: usize = 4_000_000;
const MOST_AXES: usize = 32;
const AXIS: &str = "an axis";
const DOMAIN: &str = "a domain";

/// Adds a label where `value` is written, if it is a text.
fn at_text(fault: Fault, value: &Value, label: &str) -> Fault {
    let Value::Text(text) = value else { return fault };
    Some(fault?.at(text.origin(), label))
}

impl Evaluator<'_> {
    pub fn declare(&mut self, global: usize, declaration: &Declaration) -> Evaluated<Value> {
        let name = &self.program.globals[global].name;
        // All the axes are read before any failure counts, so that each faulty one is reported.
        let axis = |axis| self.distinct_keys(axis, AXIS).map_err(|error| self.report(error)).ok();
        let axes = Vec::from_iter(declaration.axes.iter().map(axis));
        let axes: Option<Vec<(Keys, usize)>> = axes.into_iter().collect();
        if declaration.is_lists && declaration.axes.len() <= MOST_AXES {
            return self.declare_lists(global, declaration, axes.ok_or(None)?);
        }
        let values = self.constant_collection(&declaration.domain, DOMAIN)?;
        let axes = axes.ok_or(None)?;
        let count = axes.iter().map(|(_, length)| *length).fold(1, usize::saturating_mul);
        let (kind, domain) = self.domain(&values, count)?;

        self.here = name.span;
        if count > MOST_VARIABLES - self.model.variable_count() {
            return Err(self.too_many(MOST_VARIABLES, "variable"));
        }
        if axes.len() > MOST_AXES {
            return Err(self.too_many(MOST_AXES, "dimension"));
        }
        // An empty axis leaves no variables, but the rows before it are still made.
        let mut rows: usize = 1;
        for (_, length) in &axes {
            self.spend(rows.saturating_mul(VARIABLE_COST))?;
            rows = rows.saturating_mul(*length);
        }
        self.spend(count * VARIABLE_COST)?;

        let declared =
            Declared { name: name.text.clone(), rank: global, hidden: declaration.hidden, axes, kind, domain };
        let array = self.model.declare(declared).clone();
        let scale = array.domain.scale;
        Ok(array.shaped(|variable| {
            Value::Term(Symbolic { term: self.model.variable(variable), kind, scale, fractional: scale > 1 })
        }))
    }

    fn constant_collection(&mut self, written: &Written, role: &str) -> Evaluated<Value> {
        let value = match written {
            Written::Expression(expr) => self.eval(expr.as_ref().ok_or(None)?)?,
            Written::Listed(span, value) => {
                self.here = *span;
                value.clone()
            }
        };
        if !value.is_constant() {
            let help = "give the widest domain here, and state the rest as a constraint";
            return Err(self.not_constant(role).map(|error| error.help(help)));
        }
        self.collection(&value)?;
        Ok(value)
    }

    pub fn bad_domain(&self, message: String, help: &str) -> Fault {
        Some(self.fault(Code::BadDomain, message, "here").help(help))
    }

    /// The one kind that all the values of a domain or axis have.
    fn kind_of_all(&self, values: &[Value], role: &str) -> Evaluated<Kind> {
        let kind = values.first().and_then(Value::kind).unwrap_or(Kind::Number);
        for value in values {
            let error = match value {
                Value::Integer(integer) if integer.unsigned_abs() > LARGEST_VALUE as u64 => self.beyond_values(),
                Value::Rational(number) if number.is_integer() => self.beyond_values(),
                Value::Rational(number) if role != DOMAIN || decimal::finite(number).is_none() => {
                    self.bad_domain(format!("{role} cannot hold {value}"), "count in a smaller unit, such as cents")
                }
                Value::InDoubt(doubt) => self.in_doubt(doubt),
                Value::Collection(_) => {
                    self.bad_domain(format!("{role} cannot hold a collection"), "use `keys(...)` or `flat(...)` of it")
                }
                _ if value.kind() == Some(kind) => continue,
                _ => self.bad_domain(
                    format!("{role} mixes {} with {}", describe(&values[0]), describe(value)),
                    "list only numbers, or only texts",
                ),
            };
            return Err(at_text(error, value, "this one"));
        }
        Ok(kind)
    }

    /// The keys of an axis, or the values of lists.
    pub fn distinct_keys(&mut self, written: &Written, role: &str) -> Evaluated<(Keys, usize)> {
        let value = self.constant_collection(written, role)?;
        if let Some(range) = self.collection(&value)?.as_range().filter(|range| range.step == 1) {
            return Ok((if range.length == 0 { Keys::LIST } else { Keys::From(range.first) }, range.length));
        }
        let values = self.values(&value)?;
        self.kind_of_all(&values, role)?;
        let mut keys = FastSet::default();
        for (value, key) in values.iter().zip(self.keys_of(&values)?) {
            if !keys.insert(key) {
                let what = if role == AXIS { "this axis has the key" } else { "these lists have the value" };
                let error = self.bad_domain(format!("{what} {value} twice"), "use `keys(...)` or `unique(...)`");
                return Err(at_text(error, value, "the second"));
            }
        }
        Ok((Keys::of(keys), values.len()))
    }

    fn domain(&mut self, value: &Value, variables: usize) -> Evaluated<(Kind, Domain)> {
        let collection = self.collection(value)?;
        if collection.is_empty() && variables > 0 {
            let help = "a range rises, as `1..9`, unless it says `9..1 by -1`";
            return Err(self.bad_domain("this domain has no value".into(), help));
        }
        if let Some(range) = collection.as_range() {
            return Ok((Kind::Number, Domain::range(range)));
        }
        let values = self.values(value)?;
        self.reserve(values.len())?;
        let kind = self.kind_of_all(&values, DOMAIN)?;
        let identities = self.identities(&values)?;
        if kind == Kind::Text {
            let texts: Vec<_> = values.iter().map(|value| self.text(value)).collect::<Evaluated<_>>()?;
            let domain = Domain::of_texts(texts.into_iter().map(|it| (self.code_of(it), it.clone())).collect());
            if domain.size() < FastSet::from_iter(identities).len() {
                let message = "two values of this domain match one cell of a sheet, as they differ only by letter case";
                return Err(self.bad_domain(message.into(), "list that cell's column under `text` in `[files]`"));
            }
            return Ok((kind, domain));
        }
        let numbers: Vec<Rational> = values.iter().filter_map(Value::as_number).collect();
        let scale = self.common_scale(numbers.iter().map(|number| *number.denom()))?;
        let numerator = |number: &Rational| {
            let numerator = decimal::multiply(number, &i128::from(scale).into()).map(|scaled| scaled.to_integer());
            let numerator = numerator.filter(|numerator| numerator.abs() <= LARGEST_VALUE.into());
            numerator.map(|numerator| numerator as i64).ok_or_else(|| self.beyond_values())
        };
        Ok((kind, Domain::of_decimals(numbers.iter().map(numerator).collect::<Evaluated<_>>()?, scale)))
    }
}
