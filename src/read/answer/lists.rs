//! The lists of an answer.

use super::Answer;
use crate::model::{Lists, Model};
use crate::read::value::Value;

/// What an answer says of the lists of one name.
pub struct GivenLists {
    /// For each value that it has: the number of its list, and whatever stands before it.
    pub placings: Vec<Option<(usize, Option<Value>)>>,
    /// Whether it gives every list.
    pub is_whole: bool,
}

/// A value that keeps an answer's lists from being lists of their variable.
pub struct Flaw {
    pub variable: String,
    pub value: Value,
    pub sentence: String,
}

impl Answer {
    /// Takes the values of each list that is given. Repeated and unknown values are left out, and noted as flaws.
    pub(super) fn take_lists(&mut self, model: &Model, lists: &Lists, given: Vec<Option<Vec<Value>>>) {
        let mut placings = vec![None; lists.value_count];
        let is_whole = given.iter().all(Option::is_some);
        for (list, values) in given.into_iter().enumerate().filter_map(|(list, values)| Some((list, values?))) {
            let (mut nodes, mut before) = (Vec::new(), None);
            for value in values {
                let variable = lists.list_name(list);
                let sentence = match lists.node_of(&value) {
                    None => format!("{variable} has {value}, which is not one of its values"),
                    Some(node) if placings[node].is_some() => format!("{variable} has {value} a second time"),
                    Some(node) => {
                        placings[node] = Some((list, before.replace(lists.value(node))));
                        nodes.push(node);
                        continue;
                    }
                };
                before = Some(value.clone());
                self.flaws.push(Flaw { variable, value, sentence });
            }
            lists.codes_of(list, &nodes).into_iter().for_each(|(variable, code)| self.given[variable] = Some(code));
        }
        for node in (0..lists.value_count).filter(|node| is_whole && placings[*node].is_none()) {
            if lists.is_optional {
                lists.codes_of_absent(node).for_each(|(variable, code)| self.given[variable] = Some(code));
            } else {
                let (variable, value) = (lists.name.to_string(), lists.value(node));
                self.flaws.push(Flaw { sentence: format!("{variable} lacks {value}"), variable, value });
            }
        }
        let place = model.lists.iter().position(|own| own.name == lists.name).expect("they are this model's");
        self.lists.push((place, GivenLists { placings, is_whole }));
    }
}
