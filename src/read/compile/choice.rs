//! A value that variables choose: by `if`, or as a key.

use super::evaluator::Evaluator;
use super::faults::{Evaluated, Fault, LOST_FORMAT, describe, pointing_at_data};
use super::sum::{SumBuilder, whole};
use crate::base::decimal;
use crate::base::diagnostic::Code;
use crate::base::moment::SERIAL_DAYS;
use crate::base::source::Span;
use crate::model::{Kind, Node, Relation, Symbolic, TermId};
use crate::read::syntax::Expr;
use crate::read::value::{Restricted, Value};
use smallvec::SmallVec;

pub enum Chooser {
    /// Takes the first of two options when true.
    Condition(TermId),
    /// Takes the option whose code the key has.
    Key(TermId, Vec<i64>),
}

/// Single values as terms of one kind and one denominator.
pub struct Alike {
    pub terms: Vec<TermId>,
    /// Its `term` means nothing.
    pub like: Symbolic,
}

fn is_date_beside_serial(date: &Value, serial: &Value) -> bool {
    matches!(date, Value::Text(text) if !text.readings().is_empty())
        && serial.as_number().is_some_and(|number| SERIAL_DAYS.contains(&number.to_integer()))
}

impl Evaluator<'_> {
    /// Whether a value is what a variable key picks from an empty collection. It is undefined, and nothing says of which
    /// kind, so it is kept as a number but may stand for a text or a truth too.
    pub fn is_picked_from_nothing(&self, value: &Value) -> bool {
        let Value::Term(picked) = value else { return false };
        matches!(&self.model.terms[picked.term], Node::Element(_, options) if options.is_empty())
    }

    pub fn alike<'v>(&mut self, values: impl Iterator<Item = &'v Value> + Clone) -> Evaluated<Alike> {
        let is_text = |value: &Value| value.kind() == Some(Kind::Text);
        if let Some(text) = values.clone().find(|value| is_text(value)) {
            let code = |value: &Value| match value {
                Value::Text(text) => {
                    let code = self.code_of(text);
                    Ok(self.constant(code.into()))
                }
                Value::Term(symbolic) if is_text(value) || self.is_picked_from_nothing(value) => Ok(symbolic.term),
                _ => Err(self.mixed_kinds(text, value)),
            };
            let like = Symbolic { term: TermId::FALSE, kind: Kind::Text, scale: 1, fractional: false };
            return Ok(Alike { terms: values.map(code).collect::<Evaluated<_>>()?, like });
        }
        let kind =
            if values.clone().all(|value| value.kind() == Some(Kind::Truth)) { Kind::Truth } else { Kind::Number };
        let numbers: SmallVec<[Symbolic; 16]> = values.map(|value| self.symbolic(value)).collect::<Evaluated<_>>()?;
        let scale = self.common_scale(numbers.iter().map(|number| number.scale.into()))?;
        let like =
            Symbolic { term: TermId::FALSE, kind, scale, fractional: numbers.iter().any(|number| number.fractional) };
        let mut terms = Vec::with_capacity(numbers.len());
        for number in numbers {
            terms.push(self.rescaled(number, scale)?);
        }
        Ok(Alike { terms, like })
    }

    pub fn mixed_kinds(&self, a: &Value, b: &Value) -> Fault {
        let is_odd = |value: &&Value| matches!(value, Value::Restricted(_) | Value::Undefined | Value::InDoubt(_));
        if let Some(odd) = [a, b].into_iter().find(is_odd) {
            return self.wrong_kind("a plain value", odd);
        }
        let error =
            self.fault(Code::WrongKind, format!("this mixes {} with {}", describe(a), describe(b)), "different kinds");
        let error = if a.as_collection().or(b.as_collection()).is_some() {
            error.help("pick one value with a key, or go through them with a loop: `v > 1 for v in x`")
        } else if is_date_beside_serial(a, b) || is_date_beside_serial(b, a) {
            error.help(LOST_FORMAT)
        } else {
            error.help("a text only goes with other texts, and a number or truth with numbers and truths")
        };
        Some(pointing_at_data(pointing_at_data(error, a), b))
    }

    pub fn conditional(&mut self, [condition, then, otherwise]: &[Expr; 3], span: Span) -> Evaluated<Value> {
        let condition = self.eval_truth(condition)?;
        if let Some(constant) = condition.as_truth() {
            return self.eval(if constant { then } else { otherwise });
        }
        let options = vec![self.eval(then)?, self.eval(otherwise)?];
        self.here = span;
        self.choose(&Chooser::Condition(condition), options)
    }

    pub fn choose(&mut self, chooser: &Chooser, options: Vec<Value>) -> Evaluated<Value> {
        if options.iter().any(|option| self.is_picked_from_nothing(option)) {
            // Such an option is as undefined as a missing key, so it is left out, and the others settle the kind.
            let (key, codes) = match chooser {
                Chooser::Condition(condition) => (*condition, vec![1, 0]),
                Chooser::Key(key, codes) => (*key, codes.clone()),
            };
            let (codes, options) =
                codes.into_iter().zip(options).filter(|(_, it)| !self.is_picked_from_nothing(it)).unzip();
            return self.choose(&Chooser::Key(key, codes), options);
        }
        self.spend(options.len())?;
        let is_ragged =
            |value: &Value| matches!(value.as_restricted(), Some(Restricted::Ragged(_) | Restricted::List(_)));
        let Some(first) = options.iter().find(|option| option.as_collection().is_some() || is_ragged(option)) else {
            let chosen = self.choose_single(chooser, &options)?;
            self.note_chosen_twins(&chosen, &options);
            return Ok(chosen);
        };
        if let Some(single) = options.iter().find(|option| option.as_collection().is_none() && !is_ragged(option)) {
            return Err(self.mixed_kinds(first, single));
        }
        let has_same_keys =
            |option: &Value| option.as_collection().zip(first.as_collection()).is_some_and(|(a, b)| a.has_keys_of(b));
        let Some(shape) = first.as_collection().filter(|_| options.iter().all(has_same_keys)) else {
            return self.choose_ragged(chooser, options);
        };
        self.check_length(shape.len().saturating_mul(options.len()))?;
        let across = |place| options.iter().filter_map(Value::as_collection).map(|option| option.get(place)).collect();
        let values = (0..shape.len()).map(|place| self.choose(chooser, across(place))).collect::<Evaluated<_>>()?;
        self.derived_from(shape, shape.keys.clone(), values)
    }

    fn choose_ragged(&mut self, chooser: &Chooser, options: Vec<Value>) -> Evaluated<Value> {
        let mut rows = Vec::new();
        for (place, option) in options.into_iter().enumerate() {
            let picked = match chooser {
                Chooser::Condition(condition) if place == 0 => *condition,
                Chooser::Condition(condition) => self.not(*condition)?,
                Chooser::Key(key, codes) => {
                    let code = self.constant(codes[place].into());
                    self.node(Node::Compare(Relation::Equal, *key, code))?
                }
            };
            match option.as_restricted() {
                Some(Restricted::Ragged(inner)) => {
                    for (also, row) in inner {
                        rows.push((self.all([picked, *also])?, row.clone()));
                    }
                }
                _ => rows.push((picked, option)),
            }
        }
        Ok(Restricted::Ragged(rows).into())
    }

    fn choose_single(&mut self, chooser: &Chooser, options: &[Value]) -> Evaluated<Value> {
        let Alike { terms, like } = self.alike(options.iter())?;
        let term = match chooser {
            Chooser::Condition(condition) => match (options[0].as_number(), options[1].as_number()) {
                // Between two constant numbers the choice is linear in its condition, which every searcher likes.
                (Some(then), Some(otherwise)) if like.kind == Kind::Number => {
                    let mut sum = SumBuilder::default();
                    let condition = Value::truth(*condition);
                    let gap = decimal::add(&then, &-otherwise).ok_or_else(|| self.too_large())?;
                    self.add_to(&mut sum, gap, &condition)?;
                    self.add_to(&mut sum, whole(1), &options[1])?;
                    return self.total(sum);
                }
                _ => self.node(Node::If(*condition, terms[0], terms[1]))?,
            },
            Chooser::Key(key, codes) => {
                let mut keyed: Vec<_> = codes.iter().copied().zip(terms).collect();
                keyed.sort_unstable();
                let picked = self.element(*key, keyed)?;
                match like.kind {
                    _ if options.is_empty() => return Ok(Value::term(picked, Kind::Number)),
                    Kind::Truth => self.node(Node::Compare(Relation::Equal, picked, TermId::TRUE))?,
                    _ => picked,
                }
            }
        };
        Ok(Value::Term(Symbolic { term, ..like }))
    }
}
