//! What the keys and values in the cells of an answer mean.

use super::unknown_keys::UnknownKeys;
use super::vocabulary::{Cell, Vocabulary};
use super::{Answer, misfit};
use crate::base::diagnostic::Result;
use crate::base::source::Span;
use crate::base::text::Text;
use crate::model::{Array, Keys, Kind, Model};
use crate::read::document::readings;
use crate::read::value::Value;
use rustc_hash::{FxHashMap, FxHashSet};

/// The cells of one array.
pub struct Entries<'r> {
    /// `keys[axis][i]` is the key of `values[i]` on that axis.
    pub keys: Vec<Vec<Cell<'r>>>,
    pub values: Vec<Cell<'r>>,
}

pub fn places((keys, length): &(Keys, usize), cells: &[Cell<'_>]) -> Result<Vec<Option<usize>>> {
    let words: Vec<Text> = (0..*length)
        .map(|place| match keys.key(place).into() {
            Value::Text(text) => text,
            number => number.to_string().as_str().into(),
        })
        .collect();
    Vocabulary::of(&words).places(cells)
}

/// `true` or `false` in any letter case, or 1 or 0.
fn truth(cell: &str) -> Option<bool> {
    match cell.parse::<u8>() {
        Ok(bit @ (0 | 1)) => Some(bit == 1),
        _ => cell.to_lowercase().parse().ok(),
    }
}

/// What each cell says, or nothing if it is empty.
fn values(model: &Model, array: &Array, cells: &[Cell<'_>]) -> Result<Vec<Option<Value>>> {
    let words = array.domain.spellings();
    let known = Vocabulary::of(words).places(cells)?;
    let value = |((cell, span), place): (&Cell<'_>, Option<usize>)| {
        let numbers = || readings(cell).map(Value::number);
        let is_in_domain = |number: &Value| model.encode(array.variables.start, number).is_some();
        let read = match array.kind {
            Kind::Text => place.map(|place| Value::Text(words[place].clone())),
            Kind::Truth => truth(cell).map(Value::Truth),
            Kind::Number => numbers().find(is_in_domain).or_else(|| numbers().next()),
        };
        read.or_else(|| (!cell.is_empty()).then(|| Value::Text(Text::new(cell, Some(*span)))))
    };
    Ok(cells.iter().zip(known).map(value).collect())
}

impl Answer {
    pub(super) fn take_cells(&mut self, model: &Model, array: &Array, entries: &Entries<'_>) -> Result<()> {
        let mut offsets = vec![Some(0); entries.values.len()];
        let mut unknown_keys = UnknownKeys::default();
        // One cell is the key of a whole row or column, so an unknown key is met many times. Report it once.
        let mut reported = FxHashSet::default();
        for (number, (axis, cells)) in array.axes.iter().zip(&entries.keys).enumerate() {
            for ((offset, place), (key, span)) in offsets.iter_mut().zip(places(axis, cells)?).zip(cells) {
                *offset = offset.zip(place).map(|(offset, place)| offset * axis.1 + place);
                if place.is_none() && reported.insert(*span) {
                    unknown_keys.add(array, number, key, || {
                        let known = Vec::from_iter((0..axis.1).map(|place| axis.0.key(place).to_string()));
                        let stray = misfit(format!("`{}` has no key `{key}`", array.name));
                        stray.at(*span, "no such key").suggest(key, &known, "keys")
                    });
                }
            }
        }
        unknown_keys.hand_to(self, offsets.iter().any(Option::is_some));
        let mut seen: FxHashMap<usize, Span> = FxHashMap::default();
        for ((offset, value), (_, span)) in
            offsets.into_iter().zip(values(model, array, &entries.values)?).zip(&entries.values)
        {
            let Some((offset, value)) = offset.zip(value) else { continue };
            let variable = array.variables.start + offset;
            if let Some(earlier) = seen.insert(variable, *span) {
                let error = misfit(format!("the answer has `{}` twice", model.variable_name(variable)));
                let error = error.at(*span, "here").at(earlier, "and here");
                return Err(error.help("keep one solution, with each key once"));
            }
            self.set(model, variable, value);
        }
        Ok(())
    }
}
