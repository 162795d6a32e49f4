//! The functions that reduce many values to one.

use crate::base::decimal;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::source::Span;
use crate::model::{FastSet, Gather, Kind, Member, Node, Symbolic, TermId};
use crate::read::compile::choice::{Alike, Chooser};
use crate::read::compile::evaluator::Evaluator;
use crate::read::compile::faults::Evaluated;
use crate::read::compile::sum::{SumBuilder, whole};
use crate::read::syntax::{Expr, ExprKind, Name, Operator};
use crate::read::value::{Restricted, Value};

#[derive(Clone, Copy)]
pub enum Aggregate {
    Sum,
    Product,
    Count,
    All,
    Any,
    Gather(Gather),
}

/// A value, and the truth under which it counts.
pub type Item = (Value, TermId);

pub fn values_of(items: &[Item]) -> impl Iterator<Item = &Value> + Clone {
    items.iter().map(|(value, _)| value)
}

impl Evaluator<'_> {
    pub fn aggregate(&mut self, aggregate: Aggregate, name: &Name, arguments: &[Expr], span: Span) -> Evaluated<Value> {
        let flattens = !matches!(aggregate, Aggregate::Gather(_));
        let mut items = Vec::new();
        if let [Expr { form: ExprKind::Loop(looped), .. }] = arguments {
            let depth = if flattens { Depth::Any } else { Depth::None };
            self.each_binding(&looped.clauses, TermId::TRUE, true, &mut |this, when| {
                let value = this.eval(&looped.body)?;
                this.take(aggregate, name, value, when, depth, &mut items)
            })?;
        } else {
            if let (Aggregate::Count, [counted, Expr { form: ExprKind::Truth(truth), span, .. }]) =
                (aggregate, arguments)
            {
                let message = format!("`count` takes this `{truth}` as one more truth to count");
                let error = Diagnostic::new(Code::ExtraTruth, message);
                let counted = self.sources.excerpt(counted.span);
                let fix =
                    if *truth { format!("count({counted})") } else { format!("count(not v for v in flat({counted}))") };
                self.report(Some(error.at(*span, "not the value to look for").help(format!("write `{fix}`"))));
            }
            for argument in arguments {
                let value = self.eval(argument)?;
                if arguments.len() == 1
                    && value.kind().is_some()
                    && matches!(aggregate, Aggregate::Gather(Gather::AllDifferent))
                {
                    let error = Diagnostic::new(Code::AlwaysTrue, "`all_different` of one value always holds");
                    let help = "a loop goes inside the brackets: `all_different(x[i] for i in 1..n)`";
                    self.report(Some(error.at(span, "nothing to differ from").help(help)));
                }
                let is_array = value.as_collection().is_some_and(|collection| collection.is_array);
                let depth = if flattens || is_array { Depth::Any } else { Depth::One };
                self.take(aggregate, name, value, TermId::TRUE, depth, &mut items)?;
            }
        }
        self.here = span;
        match aggregate {
            Aggregate::Sum | Aggregate::Count => self.sum_of(items),
            Aggregate::Product => items.into_iter().try_fold(Value::Integer(1), |product, (value, when)| {
                let factor = self.or_else(value, when, 1)?;
                self.arithmetic(Operator::Multiply, &product, &factor)
            }),
            Aggregate::All => {
                let truths = items.iter().map(|(value, when)| self.implies(*when, self.truth(value)?));
                let truths: Vec<_> = truths.collect::<Evaluated<_>>()?;
                self.all(truths).map(Value::truth)
            }
            Aggregate::Any => {
                let truths = items.iter().map(|(value, when)| self.all([*when, self.truth(value)?]));
                let truths: Vec<_> = truths.collect::<Evaluated<_>>()?;
                self.any(truths).map(Value::truth)
            }
            Aggregate::Gather(gather) => self.gather(gather, &items),
        }
    }

    /// Adds the single values in `value`, checking their kind while the loop values are still known.
    fn take(
        &mut self,
        aggregate: Aggregate,
        name: &Name,
        value: Value,
        when: TermId,
        depth: Depth,
        items: &mut Vec<Item>,
    ) -> Evaluated<()> {
        if let Some(view) = value.as_list().filter(|_| depth != Depth::None) {
            for (value, is_there) in self.list_items(view)? {
                let when = self.all([when, is_there])?;
                self.take(aggregate, name, value, when, Depth::None, items)?;
            }
            return Ok(());
        }
        let Some(collection) = value.as_collection() else {
            match (aggregate, value.kind()) {
                (Aggregate::Count | Aggregate::All | Aggregate::Any, _) if self.is_picked_from_nothing(&value) => {
                    items.push((Value::truth(TermId::FALSE), when));
                }
                (Aggregate::Count | Aggregate::All | Aggregate::Any, Some(Kind::Number | Kind::Text)) => {
                    let help = format!(
                        "`{0}` takes truths: `{0}(v == 1 for v in x)`; `sum` adds numbers, `len` gives a length",
                        name.text
                    );
                    return Err(self.wrong_kind("a truth", &value).map(|error| error.help(help)));
                }
                (Aggregate::Count, None) => return Err(self.wrong_kind("a truth", &value)),
                (
                    Aggregate::Sum | Aggregate::Product | Aggregate::Gather(Gather::Min | Gather::Max),
                    Some(Kind::Text),
                ) => {
                    return Err(self.wrong_kind("a number", &value));
                }
                _ => items.push((value, when)),
            }
            self.check_length(items.len())?;
            return self.spend(6);
        };
        if depth == Depth::None {
            let message = format!("`{}` takes single values, but these are collections", name.text);
            let help = "use `flat(...)` for all their values, or compare them whole: `a != b for (a, b) in pairs(...)`";
            return Err(self.fault(Code::WrongKind, message, "nested").help(help).into());
        }
        self.check_length(collection.size() / 2)?;
        items.reserve(collection.len());
        let inner = if depth == Depth::Any { depth } else { Depth::None };
        for value in collection.values() {
            self.take(aggregate, name, value, when, inner, items)?;
        }
        Ok(())
    }

    fn or_else(&mut self, value: Value, when: TermId, neutral: i64) -> Evaluated<Value> {
        match when {
            TermId::TRUE => Ok(value),
            _ if value.kind() == Some(Kind::Truth) && neutral == 0 => {
                self.all([when, self.truth(&value)?]).map(Value::truth)
            }
            _ if let Some(mut quotient) = value.as_quotient() => {
                let neutral = self.constant(neutral.into());
                quotient.numerator = self.node(Node::If(when, quotient.numerator, neutral))?;
                quotient.denominator = self.node(Node::If(when, quotient.denominator, TermId::TRUE))?;
                quotient.defined = self.implies(when, quotient.defined)?;
                Ok(Restricted::Quotient(quotient).into())
            }
            _ => self.choose(&Chooser::Condition(when), vec![value, Value::Integer(neutral)]),
        }
    }

    pub fn sum_of(&mut self, items: Vec<Item>) -> Evaluated<Value> {
        let mut sum = SumBuilder::default();
        for (value, when) in items {
            match value.as_number() {
                Some(weight) if when != TermId::TRUE => self.add_to(&mut sum, weight, &Value::truth(when))?,
                _ => {
                    let addend = self.or_else(value, when, 0)?;
                    self.add_to(&mut sum, whole(1), &addend)?;
                }
            }
        }
        self.total(sum)
    }

    pub fn gather(&mut self, gather: Gather, items: &[Item]) -> Evaluated<Value> {
        if items.iter().all(|(value, when)| value.is_constant() && *when == TermId::TRUE) {
            return self.gather_constants(gather, items);
        }
        if matches!(gather, Gather::AllDifferent | Gather::CountDistinct) {
            self.identities(values_of(items).filter(|value| value.is_constant()))?;
            self.check_chosen_twins(&mut values_of(items));
        }
        let Alike { terms, like } = self.alike(values_of(items))?;
        let members = terms.into_iter().zip(items).map(|(value, (_, when))| Member { value, when: *when });
        let term = self.node(Node::Gather(gather, members.collect()))?;
        Ok(match gather {
            Gather::Min | Gather::Max => Value::Term(Symbolic { term, kind: Kind::Number, ..like }),
            Gather::CountDistinct => Value::term(term, Kind::Number),
            Gather::AllDifferent => Value::truth(term),
        })
    }

    fn gather_constants(&mut self, gather: Gather, items: &[Item]) -> Evaluated<Value> {
        if let Some(undefined) = values_of(items).find(|value| value.kind().is_none()) {
            return Err(self.wrong_kind("a single value", undefined));
        }
        let numbers = values_of(items).filter_map(Value::as_number);
        let mut distinct = || Evaluated::Ok(FastSet::from_iter(self.identities(values_of(items))?).len());
        let extreme = match gather {
            Gather::Min => numbers.min(),
            Gather::Max => numbers.max(),
            Gather::CountDistinct => return Ok(Value::Integer(distinct()? as i64)),
            Gather::AllDifferent => return Ok(Value::Truth(distinct()? == items.len())),
        };
        extreme.map(Value::number).ok_or_else(|| self.undefined("there is no least or greatest of no values"))
    }
}

/// How many levels of collections an aggregate opens.
#[derive(Clone, Copy, PartialEq)]
enum Depth {
    None,
    One,
    Any,
}

pub fn number(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let digits = if let [only @ Value::Collection(_)] = given { evaluator.values(only)? } else { given.to_vec() };
    let mut sum = SumBuilder::default();
    for (place, digit) in digits.iter().rev().enumerate() {
        let weight = decimal::power(10, place as i128).ok_or_else(|| evaluator.too_large())?;
        evaluator.add_to(&mut sum, whole(weight), digit)?;
    }
    evaluator.total(sum)
}
