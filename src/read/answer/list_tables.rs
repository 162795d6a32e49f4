//! Lists in the tables of an answer: a row for each list, or a column for a variable that has only one.

use super::cells::places;
use super::vocabulary::Cell;
use super::{Answer, add_misfit, misfit};
use crate::base::diagnostic::Result;
use crate::base::text::Text;
use crate::model::{Lists, Model};
use crate::read::document::{Row, readings};
use crate::read::value::Value;

/// One list as it stands in a sheet.
pub struct WrittenList<'r> {
    pub keys: Vec<Cell<'r>>,
    pub values: Vec<Cell<'r>>,
    /// In a column, the numbers that stand beside the values.
    pub numbers: Vec<Cell<'r>>,
}

impl<'r> WrittenList<'r> {
    /// The list in the cells after a row's first. `[]` is how an empty one is written.
    pub fn in_row(keys: Vec<Cell<'r>>, row: &'r Row) -> Self {
        let values = (1..row.reach()).map(|column| row.cell(column)).filter(|(text, _)| !text.is_empty());
        let values = if row.reach() == 2 && row.text(1) == "[]" { Vec::new() } else { values.collect() };
        WrittenList { keys, values, numbers: Vec::new() }
    }

    /// Someone may reorder a column by moving its rows or by renumbering them. Which was meant cannot be told.
    fn check_numbers(&self) -> Result<()> {
        let numbers =
            Vec::from_iter(self.numbers.iter().filter_map(|(text, span)| Some((readings(text).next()?, *span))));
        let Some(pair) = numbers.windows(2).find(|pair| pair[0].0 >= pair[1].0) else { return Ok(()) };
        let error = misfit("the numbers beside this list do not rise".into()).at(pair[1].1, "out of order");
        Err(error.help("the rows are read from the top down: sort them by their numbers, or delete the numbers"))
    }
}

impl Answer {
    pub(super) fn take_written_lists(
        &mut self,
        model: &Model,
        lists: &Lists,
        written: &[WrittenList<'_>],
    ) -> Result<()> {
        let mut numbers = vec![Some(0); written.len()];
        for (depth, axis) in lists.axes.iter().enumerate() {
            let keys = Vec::from_iter(written.iter().map(|list| list.keys[depth]));
            for ((number, place), (key, span)) in numbers.iter_mut().zip(places(axis, &keys)?).zip(keys) {
                *number = number.zip(place).map(|(number, place)| number * axis.1 + place);
                if place.is_none() {
                    let lacking = || misfit(format!("`{}` has no key `{key}`", lists.name)).at(span, "no such key");
                    add_misfit(&mut self.unknown_keys, lacking);
                }
            }
        }
        let cells = Vec::from_iter(written.iter().flat_map(|list| &list.values).copied());
        let nodes = places(&(lists.values.clone(), lists.value_count), &cells)?;
        let mut values = cells.iter().zip(nodes).map(|((text, span), node)| match node {
            Some(node) => lists.value(node),
            None => readings(text).next().map_or_else(|| Value::Text(Text::new(text, Some(*span))), Value::number),
        });
        let mut given = vec![None; lists.count()];
        for (list, number) in written.iter().zip(numbers) {
            list.check_numbers()?;
            let own = Vec::from_iter(values.by_ref().take(list.values.len()));
            if let Some(number) = number
                && given[number].replace(own).is_some()
            {
                let error = misfit(format!("the answer has `{}` twice", lists.list_name(number)));
                let again = list.keys.last().or(list.values.first()).map(|(_, span)| *span);
                return Err(error.at(again, "the second").help("keep one solution, with each key once"));
            }
        }
        self.take_lists(model, lists, given);
        Ok(())
    }
}
