//! From the integers that a search works with to the values that they stand for, and back.

use super::{Collection, Value};
use crate::base::decimal::{self, Rational};
use crate::model::{Array, Key, Keys, Kind, Lists, Model, VarId};

impl Model {
    /// `code` is in the array's domain.
    pub fn decode(&self, array: &Array, code: i64) -> Value {
        match array.kind {
            Kind::Number if array.domain.scale == 1 => Value::Integer(code),
            Kind::Number => Value::number(Rational::new(code.into(), array.domain.scale.into())),
            Kind::Truth => Value::Truth(code != 0),
            Kind::Text => Value::Text(array.domain.spelling(code).unwrap_or(&self.texts[code as usize]).clone()),
        }
    }

    /// The code of a constant in a variable's domain.
    pub fn encode(&self, variable: VarId, value: &Value) -> Option<i64> {
        let array = self.array_of(variable);
        let code = match (array.kind, value) {
            (Kind::Number, Value::Integer(integer)) => integer.checked_mul(array.domain.scale)?,
            (Kind::Number, Value::Rational(number)) => {
                let code =
                    decimal::multiply(number, &i128::from(array.domain.scale).into()).filter(Rational::is_integer)?;
                code.to_integer().try_into().ok()?
            }
            (Kind::Truth, Value::Truth(truth)) => i64::from(*truth),
            (Kind::Text, Value::Text(text)) => self.texts.code(text)?,
            _ => return None,
        };
        array.domain.position(code).map(|_| code)
    }

    /// An array's variables under an assignment.
    pub fn solved(&self, array: &Array, assignment: &[i64]) -> Value {
        match self.lists_of(array) {
            Some(lists) => lists.solved(|variable| Some(assignment[variable])),
            None => array.shaped(|variable| self.decode(array, assignment[variable])),
        }
    }

    /// Like `solved`, for a partial assignment. A variable without a value is `Value::Undefined`.
    pub fn partly_solved(&self, array: &Array, given: &[Option<i64>]) -> Value {
        match self.lists_of(array) {
            Some(lists) => lists.solved(|variable| given[variable]),
            None => array.shaped(|variable| given[variable].map_or(Value::Undefined, |code| self.decode(array, code))),
        }
    }

    /// What a variable's code stands for, also where it belongs to a list.
    pub fn meaning(&self, variable: VarId, code: i64) -> Value {
        let plain = || self.decode(self.array_of(variable), code);
        self.lists_owning(variable).map_or_else(plain, |lists| lists.meaning(variable, code))
    }
}

impl Array {
    /// A value for each variable, nested along the axes.
    pub fn shaped(&self, mut value: impl FnMut(VarId) -> Value) -> Value {
        nested(&self.axes, |place| value(self.variables.start + place))
    }
}

impl Lists {
    pub fn value(&self, node: usize) -> Value {
        self.values.key(node).into()
    }

    pub fn node_of(&self, value: &Value) -> Option<usize> {
        self.values.place(&Key::of(value)?, self.value_count)
    }

    /// A value for each list, nested along the axes.
    pub fn shaped(&self, value: impl FnMut(usize) -> Value) -> Value {
        nested(&self.axes, value)
    }

    /// The lists as constants. One that is open is undefined.
    pub fn solved(&self, next: impl Fn(VarId) -> Option<i64>) -> Value {
        let values = |nodes: Vec<usize>| Value::list(nodes.into_iter().map(|node| self.value(node)).collect());
        self.shaped(|list| self.nodes(list, &next).map_or(Value::Undefined, values))
    }

    /// A value's list and the value before it, as a record. An empty one says that it is in no list.
    pub fn described(&self, placing: Option<(usize, Option<Value>)>) -> Value {
        let Some((list, before)) = placing else { return Value::list(Vec::new()) };
        let keys = self.keys_of(list).into_iter().map(Value::from).collect();
        let names = Keys::of(["list", "after"].into_iter().map(|name| Key::Text(name.into())).collect());
        Collection::keyed(names, vec![Value::list(keys), before.unwrap_or(Value::Undefined)]).into()
    }

    /// What a value of one of the variables stands for.
    pub fn meaning(&self, variable: VarId, code: i64) -> Value {
        let code = code as usize;
        let is_value = code < self.value_count && self.next.start + code != variable;
        if self.next.contains(&variable) && is_value {
            self.value(code)
        } else if self.positions.contains(&variable) && code > 0 {
            Value::Integer(code as i64)
        } else if self.labels.contains(&variable) && code < self.count() {
            match &self.keys_of(code)[..] {
                [only] => only.clone().into(),
                keys => Value::list(keys.iter().cloned().map(Value::from).collect()),
            }
        } else {
            Value::list(Vec::new())
        }
    }
}

/// A value for the place of each cell, nested along the axes.
fn nested(axes: &[(Keys, usize)], mut value: impl FnMut(usize) -> Value) -> Value {
    fn nest(axes: &[(Keys, usize)], next: &mut impl FnMut() -> Value) -> Value {
        let Some(((keys, length), inner)) = axes.split_first() else { return next() };
        Collection::keyed(keys.clone(), (0..*length).map(|_| nest(inner, next)).collect()).into_array().into()
    }
    let mut places = 0..;
    nest(axes, &mut || value(places.next().expect("there is no end of them")))
}
