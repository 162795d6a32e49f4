//! Twins are cells of one column that spell the same number in two ways, as `1.1` and `1.10` do. They may be amounts or
//! distinct codes, so they can be added up, but it is an error if the answer depends on whether they are equal.

use super::evaluator::Evaluator;
use crate::base::decimal::Rational;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::read::value::{Fraction, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

impl Evaluator<'_> {
    /// Call before treating two numbers as equal. Reports cells such as `1.1` and `1.10`, which may be distinct codes.
    pub fn check_twins(&mut self, a: &Fraction, b: &Fraction) {
        let Some((own, other)) = a.twin.as_ref().zip(b.twin.as_ref()).filter(|(own, other)| own != other) else {
            return;
        };
        let error = Diagnostic::new(Code::OddData, format!("`{own}` and `{other}` may be one number, or two codes"));
        let error =
            error.at(own.origin(), "this cell").at(other.origin(), "and this one").at(self.here, "compared here");
        let advice = own.column().map(|column| column.advice_as_text()).unwrap_or_default();
        self.report(Some(error.help(format!("spell them alike; if they are codes, {advice}"))));
    }

    /// Like `check_twins`, for values that are tested for equality with each other, and that variables may choose.
    pub fn check_chosen_twins(&mut self, values: &mut dyn Iterator<Item = &Value>) {
        if self.chosen_twins.is_empty() {
            return;
        }
        let mut earlier: FxHashMap<Rational, Vec<Arc<Fraction>>> = FxHashMap::default();
        for twins in Vec::from_iter(values.map(|value| self.twins_in(value))) {
            for twin in &twins {
                if let Some(other) = earlier.get(&twin.value).into_iter().flatten().find(|it| it.twin != twin.twin) {
                    return self.check_twins(other, twin);
                }
            }
            for twin in twins {
                let spellings = earlier.entry(twin.value).or_default();
                if spellings.iter().all(|it| it.twin != twin.twin) {
                    spellings.push(twin);
                }
            }
        }
    }

    /// Remembers the twins among the options of a choice, since a term keeps only their numbers.
    pub fn note_chosen_twins(&mut self, chosen: &Value, options: &[Value]) {
        let (mut twins, mut spellings) = (Vec::new(), FxHashSet::default());
        for option in options {
            twins.extend(self.twins_in(option).into_iter().filter(|it| spellings.insert(it.twin.clone())));
        }
        if let Value::Term(chosen) = chosen
            && !twins.is_empty()
        {
            self.chosen_twins.insert(chosen.term, twins);
        }
    }

    fn twins_in(&self, value: &Value) -> Vec<Arc<Fraction>> {
        match value {
            Value::Rational(number) if number.twin.is_some() => vec![number.clone()],
            Value::Term(chosen) => self.chosen_twins.get(&chosen.term).cloned().unwrap_or_default(),
            _ => Vec::new(),
        }
    }
}
