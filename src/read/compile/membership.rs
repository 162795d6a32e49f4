//! `in` and `not in`.

use super::evaluator::Evaluator;
use super::faults::Evaluated;
use crate::base::diagnostic::Code;
use crate::model::{Arithmetic, IntSet, Key, Keys, Kind, Node, Progression, Relation, Symbolic, TermId};
use crate::read::value::{Collection, Restricted, Value};
use std::sync::Arc;

impl Evaluator<'_> {
    pub fn membership(&mut self, item: &Value, within: &Value, wanted: bool) -> Evaluated<TermId> {
        let rows = match within.as_restricted() {
            Some(Restricted::Ragged(rows)) => rows.clone(),
            _ if self.is_picked_from_nothing(within) => Vec::new(),
            _ => vec![(TermId::TRUE, within.clone())],
        };
        let mut cases = Vec::with_capacity(rows.len());
        for (picked, row) in rows {
            let (found, defined) = if let Some(view) = row.as_list() {
                let operands = [std::slice::from_ref(item), &view.before, &view.after].concat();
                (self.is_in_list(item, view)?, self.defined(&operands)?)
            } else {
                let narrowed = self.possible_equals(item, &row);
                let options = narrowed.as_ref().map_or_else(|| self.collection(&row), Ok)?;
                (self.member(item, options)?, self.defined(&[item.clone(), row])?)
            };
            let parts = [picked, defined, if wanted { found } else { self.not(found)? }];
            cases.push(self.all(parts)?);
        }
        self.any(cases)
    }

    /// `item in low..high`, where the ends may depend on variables.
    pub fn between(&mut self, item: &Value, low: &Value, high: &Value) -> Evaluated<TermId> {
        if let (Value::Integer(low), Value::Integer(high)) = (low, high) {
            match item {
                Value::Integer(item) => return Ok(TermId::of_truth((low..=high).contains(&item))),
                Value::Term(Symbolic { term, kind: Kind::Number, scale: 1, .. }) => {
                    return self.node(Node::Within(*term, Arc::new(IntSet::between(*low, *high))));
                }
                _ => {}
            }
        }
        for end in [low, high].into_iter().filter(|end| !matches!(end, Value::Integer(_))) {
            self.integer_term(end, "a range")?;
        }
        let is_whole = match item {
            Value::Text(text) if low.is_constant() && high.is_constant() => {
                self.check_text_beside_numbers(text, |number| {
                    (low.as_number()..=high.as_number()).contains(&Some(*number))
                });
                return Ok(TermId::FALSE);
            }
            Value::Term(number) => self.is_congruent(number.term, number.scale.into(), 0)?,
            _ if let Some(quotient) = item.as_quotient() => {
                let rest =
                    self.node(Node::Arithmetic(Arithmetic::Remainder, quotient.numerator, quotient.denominator))?;
                self.node(Node::Compare(Relation::Equal, rest, TermId::FALSE))?
            }
            Value::Restricted(_) => return Err(self.wrong_kind("a plain value", item)),
            _ => TermId::of_truth(item.as_number().is_some_and(|number| number.is_integer())),
        };
        let parts = [is_whole, self.relate(Relation::AtMost, low, item)?, self.relate(Relation::AtMost, item, high)?];
        self.all(parts)
    }

    /// Whether `term` leaves the same remainder as `example`.
    fn is_congruent(&mut self, term: TermId, modulus: i128, example: i128) -> Evaluated<TermId> {
        if modulus == 1 {
            return Ok(TermId::TRUE);
        }
        let wanted = self.constant(example.rem_euclid(modulus));
        let modulus = self.constant(modulus);
        let remainder = self.node(Node::Arithmetic(Arithmetic::Remainder, term, modulus))?;
        self.node(Node::Compare(Relation::Equal, remainder, wanted))
    }

    fn member(&mut self, item: &Value, options: &Collection) -> Evaluated<TermId> {
        if let Some(range) = options.as_range().filter(|range| range.length > 0 && item.as_quotient().is_none()) {
            return self.in_range(item, range);
        }
        self.spend(options.len())?;
        if options.is_constant()
            && !item.is_constant()
            && let Some(truth) = self.in_constants(item, options)?
        {
            return Ok(truth);
        }
        if matches!(item, Value::Text(_)) && options.is_constant() && options.values().any(|option| option == *item) {
            return Ok(TermId::TRUE);
        }
        let mut cases = Vec::new();
        for option in options.values() {
            let same = self.relate(Relation::Equal, item, &option)?;
            if same == TermId::TRUE && options.is_constant() {
                return Ok(same);
            }
            cases.extend((same != TermId::FALSE).then_some(same));
        }
        if cases.is_empty()
            && matches!(options.keys, Keys::Table(_))
            && Key::of(item).is_some_and(|key| options.place(&key).is_some())
        {
            let message = format!("{item} is a key of this table, but `in` looks at values");
            let error = self.fault(Code::KeyNotValue, message, "never found");
            self.report(Some(error.help("write `in keys(...)`")));
        }
        match (cases.is_empty(), item) {
            // Nothing to equal, but the answer is still no constant.
            (true, Value::Term(item)) => self.node(Node::Within(item.term, Arc::new(IntSet::between(1, 0)))),
            _ => self.any(cases),
        }
    }

    fn in_range(&mut self, item: &Value, range: Progression) -> Evaluated<TermId> {
        let (low, high) = range.ends().expect("the range is not empty");
        match item {
            Value::Integer(integer) => Ok(TermId::of_truth(range.position(*integer).is_some())),
            Value::Truth(truth) => Ok(TermId::of_truth(range.position((*truth).into()).is_some())),
            Value::Term(number) if number.kind != Kind::Text => {
                let set = IntSet::progression(range);
                if number.scale == 1 && set.step() == 1 {
                    return self.node(Node::Within(number.term, Arc::new(set)));
                }
                let scale = i128::from(number.scale);
                let on_step =
                    self.is_congruent(number.term, scale * i128::from(range.step.abs()), scale * i128::from(low))?;
                let parts = [on_step, self.between(item, &Value::Integer(low), &Value::Integer(high))?];
                self.all(parts)
            }
            Value::Text(_) => self.between(item, &Value::Integer(low), &Value::Integer(high)),
            _ => self.relate(Relation::Equal, item, &Value::Integer(low)),
        }
    }

    /// A set or a table of codes. `None` where the values do not suit one.
    fn in_constants(&mut self, item: &Value, options: &Collection) -> Evaluated<Option<TermId>> {
        let columns: Vec<Value> = item.as_collection().map_or_else(|| vec![item.clone()], |row| row.values().collect());
        self.spend(options.len().saturating_mul(columns.len()))?;
        let Some(columns) = columns.iter().map(|column| self.column(column)).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let mut codes = Vec::with_capacity(options.len() * columns.len());
        for option in options.values() {
            let cells: Vec<Value> = match (item.as_collection(), option.as_collection()) {
                (Some(_), Some(row)) if row.len() != columns.len() => continue,
                (Some(_), Some(row)) => row.values().collect(),
                (None, None) => vec![option],
                _ => return Ok(None),
            };
            for (column, cell) in columns.iter().zip(&cells) {
                let code = match (column.kind, cell) {
                    (Kind::Text, Value::Text(text)) => Some(self.code_of(text)),
                    (Kind::Text, _) => None,
                    (_, Value::Integer(integer)) => integer.checked_mul(column.scale),
                    (_, Value::Truth(truth)) => Some(i64::from(*truth) * column.scale),
                    _ => None,
                };
                let Some(code) = code else { return Ok(None) };
                codes.push(code);
            }
        }
        let node = match *columns {
            [only] => Node::Within(only.term, Arc::new(codes.into_iter().collect())),
            _ => Node::Table(columns.iter().map(|column| column.term).collect(), Arc::new(codes)),
        };
        self.node(node).map(Some)
    }

    /// A single value as a term. `None` for any other.
    fn column(&mut self, value: &Value) -> Option<Symbolic> {
        value.kind()?;
        let alike = self.alike(std::slice::from_ref(value).iter()).ok()?;
        Some(Symbolic { term: alike.terms[0], ..alike.like })
    }
}
