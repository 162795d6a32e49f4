//! `no_overlap` and `cumulative`.

use crate::model::{Global, Node, Stretch, Task, TermId};
use crate::read::compile::evaluator::Evaluator;
use crate::read::compile::faults::Evaluated;
use crate::read::value::Value;

pub fn no_overlap(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let global = match given {
        [xs, widths, ys, heights] => {
            let [xs, widths, ys, heights] =
                evaluator.alongside([(xs, "xs"), (widths, "widths"), (ys, "ys"), (heights, "heights")])?;
            let sides = evaluator.stretches(&xs, &widths)?.into_iter().zip(evaluator.stretches(&ys, &heights)?);
            Global::Rectangles(sides.map(Into::into).collect())
        }
        [starts, lengths, present] => {
            let [starts, lengths, present] =
                evaluator.alongside([(starts, "starts"), (lengths, "lengths"), (present, "truths")])?;
            let mut tasks = Vec::new();
            for (place, is_present) in evaluator.truths(&present)?.into_iter().enumerate() {
                if is_present != TermId::FALSE {
                    tasks.push(evaluator.optional_task(&starts[place], &lengths[place], is_present)?);
                }
            }
            Global::Cumulative { tasks, capacity: TermId::TRUE }
        }
        _ => {
            let [starts, lengths] = evaluator.alongside([(&given[0], "starts"), (&given[1], "lengths")])?;
            let task = |Stretch { start, length }| Task { start, length, need: TermId::TRUE };
            let tasks = evaluator.stretches(&starts, &lengths)?.into_iter().map(task).collect();
            Global::Cumulative { tasks, capacity: TermId::TRUE }
        }
    };
    evaluator.global_truth(global).map(Value::truth)
}

pub fn cumulative(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let [starts, lengths, needs] =
        evaluator.alongside([(&given[0], "starts"), (&given[1], "lengths"), (&given[2], "needs")])?;
    let mut tasks = Vec::new();
    for (Stretch { start, length }, need) in evaluator.stretches(&starts, &lengths)?.into_iter().zip(&needs) {
        tasks.push(Task { start, length, need: evaluator.amount(need, "a task")? });
    }
    let capacity = evaluator.amount(&given[3], "a capacity")?;
    evaluator.global_truth(Global::Cumulative { tasks, capacity }).map(Value::truth)
}

impl Evaluator<'_> {
    /// The values of some collections, which must all have one length. Each comes with a plural noun for the error.
    fn alongside<const N: usize>(&mut self, collections: [(&Value, &str); N]) -> Evaluated<[Vec<Value>; N]> {
        let mut all: [Vec<Value>; N] = std::array::from_fn(|_| Vec::new());
        for (place, (collection, plural)) in collections.into_iter().enumerate() {
            all[place] = self.values(collection)?;
            if all[place].len() != all[0].len() {
                let message =
                    format!("there are {} {}, but {} {plural}", all[0].len(), collections[0].1, all[place].len());
                return Err(self.wrong_size(message));
            }
        }
        Ok(all)
    }

    fn amount(&mut self, value: &Value, taker: &str) -> Evaluated<TermId> {
        if value.as_number().is_some_and(|number| *number.numer() < 0) {
            return Err(self.undefined("a length, need or capacity is negative"));
        }
        self.integer_term(value, taker)
    }

    fn stretch(&mut self, start: &Value, length: &Value) -> Evaluated<Stretch> {
        Ok(Stretch { start: self.integer_term(start, "a task")?, length: self.amount(length, "a task")? })
    }

    fn stretches(&mut self, starts: &[Value], lengths: &[Value]) -> Evaluated<Vec<Stretch>> {
        starts.iter().zip(lengths).map(|(start, length)| self.stretch(start, length)).collect()
    }

    /// A task that uses the resource only when present. While it is absent, its start and length may be undefined and
    /// its length negative, so such terms are replaced with 0 in that case.
    fn optional_task(&mut self, start: &Value, length: &Value, is_present: TermId) -> Evaluated<Task> {
        let Stretch { mut start, mut length } = self.stretch(start, length)?;
        if self.model.terms.bounds(start).partial {
            start = self.node(Node::If(is_present, start, TermId::FALSE))?;
        }
        let lengths = self.model.terms.bounds(length);
        if lengths.partial || lengths.low < 0 {
            length = self.node(Node::If(is_present, length, TermId::FALSE))?;
        }
        Ok(Task { start, length, need: is_present })
    }
}
