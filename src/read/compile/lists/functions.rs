//! What can be asked of a list variable without a loop.

use crate::base::diagnostic::Code;
use crate::model::{Gather, Relation, Symbolic, TermId};
use crate::read::compile::builtins::{Item, values_of};
use crate::read::compile::evaluator::Evaluator;
use crate::read::compile::faults::Evaluated;
use crate::read::value::{ListForm, ListView, Restricted, Value};

impl Evaluator<'_> {
    pub fn list_length(&mut self, view: &ListView) -> Evaluated<Value> {
        let ones = self.list_items(view)?.into_iter().map(|(_, when)| (Value::Integer(1), when)).collect();
        self.sum_of(ones)
    }

    /// The places in `members` that may equal `wanted`, each with the truth that it is there and does.
    fn occurrences(&mut self, view: &ListView, wanted: &Value) -> Evaluated<Vec<(usize, TermId)>> {
        let lists = self.lists(view);
        let is_bare = view.before.is_empty() && view.after.is_empty();
        if let Some(node) = lists.node_of(wanted).filter(|_| is_bare) {
            return Ok(vec![(node, self.holds_node(&lists, view.list, node))]);
        }
        let mut found = Vec::new();
        for (place, (value, when)) in self.list_items(view)?.into_iter().enumerate() {
            let is_equal = self.relate(Relation::Equal, &value, wanted)?;
            if is_equal != TermId::FALSE {
                found.push((place, self.all([when, is_equal])?));
            }
        }
        if let Value::Text(text) = wanted
            && found.is_empty()
            && self.sources.text(self.here).contains(&format!("'{text}'"))
        {
            let error = self.fault(Code::NeverEqual, format!("`{}` never holds {wanted}", lists.name), "never found");
            let known = Vec::from_iter((0..lists.value_count).map(|node| lists.value(node).plain()));
            self.report(Some(error.suggest(text, &known, "values")));
        }
        Ok(found)
    }

    pub fn is_in_list(&mut self, wanted: &Value, view: &ListView) -> Evaluated<TermId> {
        let occurrences = self.occurrences(view, wanted)?;
        self.any(occurrences.into_iter().map(|(_, truth)| truth))
    }

    /// The first key under which the list has a value.
    pub fn key_in_list(&mut self, view: &ListView, wanted: &Value) -> Evaluated<Value> {
        let occurrences = self.occurrences(view, wanted)?;
        if occurrences.is_empty() {
            return Err(self.undefined(&format!("no key holds {wanted}")));
        }
        let places = self.places(view)?;
        match &Vec::from_iter(occurrences.into_iter().map(|(place, when)| (places[place].clone(), when)))[..] {
            [(only, TermId::TRUE)] => Ok(only.clone()),
            keys => self.gather(Gather::Min, keys),
        }
    }

    /// The value under a key. Exactly one member is there, if any, so it is their maximum.
    pub fn value_in_list(&mut self, view: &ListView, key: &Value) -> Evaluated<Value> {
        self.integer_term(key, "a list")?;
        match key {
            Value::Integer(..1) => {
                let error = self.fault(Code::MissingKey, format!("a list has no key {key}"), "no such key");
                return Err(error.help("keys count from 1; the last value is `r[len(r)]`").into());
            }
            Value::Integer(key) if let Some(joined) = view.before.get(*key as usize - 1) => return Ok(joined.clone()),
            _ => {}
        }
        let mut candidates: Vec<Item> = Vec::new();
        for (place, (value, when)) in self.places(view)?.into_iter().zip(self.list_items(view)?) {
            let is_there = self.relate(Relation::Equal, &place, key)?;
            candidates.push((value, self.all([when, is_there])?));
        }
        let kind = self.alike(values_of(&candidates))?.like.kind;
        Ok(match self.gather(Gather::Max, &candidates)? {
            Value::Term(chosen) => Value::Term(Symbolic { kind, ..chosen }),
            constant => constant,
        })
    }

    /// `left + right`, where one of them is a list variable.
    pub fn join_to_list(&mut self, left: &Value, right: &Value) -> Evaluated<Value> {
        let view = match (left.as_list(), right.as_list()) {
            (Some(view), None) => {
                ListView { after: [view.after.clone(), self.values(right)?].concat(), ..view.clone() }
            }
            (None, Some(view)) => {
                ListView { before: [self.values(left)?, view.before.clone()].concat(), ..view.clone() }
            }
            _ => return Err(self.wrong_kind("a constant list", right)),
        };
        if let Some(odd) = view.before.iter().chain(&view.after).find(|value| value.kind().is_none()) {
            return Err(self.wrong_kind("a single value", odd));
        }
        Ok(Restricted::List(view).into())
    }

    /// `items` or `windows` of a list variable.
    pub fn list_as(view: &ListView, form: ListForm) -> Value {
        Restricted::List(ListView { form, ..view.clone() }).into()
    }
}
