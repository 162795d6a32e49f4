//! Checks the arguments of the global constraints, and makes their terms.

use crate::model::{Global, Node, TermId, run_lengths};
use crate::read::compile::evaluator::Evaluator;
use crate::read::compile::faults::Evaluated;
use crate::read::value::{Restricted, Value};

impl Evaluator<'_> {
    /// The constraint as a term, folded to a constant if all its operands are constant.
    pub fn global_truth(&mut self, global: Global) -> Evaluated<TermId> {
        let constant = |term: TermId| self.model.terms.as_constant(term);
        let operands = global.operands();
        if operands.iter().all(|term| constant(*term).is_some()) {
            let holds = global.holds(&|term| constant(term).unwrap_or_default());
            return self.spend(operands.len() * 8).map(|()| TermId::of_truth(holds));
        }
        self.node(Node::Global(Box::new(global)))
    }

    pub(super) fn truths(&mut self, values: &[Value]) -> Evaluated<Vec<TermId>> {
        values.iter().map(|value| self.truth(value)).collect()
    }
}

pub fn runs(evaluator: &mut Evaluator<'_>, given: &[Value]) -> Evaluated<Value> {
    let values = evaluator.values(&given[0])?;
    let cells = evaluator.truths(&values)?;
    let Some(truths) = cells.iter().map(|cell| cell.as_truth()).collect::<Option<Vec<bool>>>() else {
        return Ok(Restricted::Runs(cells).into());
    };
    evaluator.list(run_lengths(truths.into_iter()).into_iter().map(|length| Value::Integer(length as i64)).collect())
}

pub fn circuit(evaluator: &mut Evaluator<'_>, given: &[Value], may_skip: bool) -> Evaluated<Value> {
    let mut values = evaluator.values(&given[0])?;
    let length = values.len();
    values.extend(evaluator.collection(&given[0])?.each_key().map(Value::from));
    let alike = evaluator.alike(values.iter())?;
    if alike.like.fractional {
        for value in &values {
            evaluator.integer_term(value, "a circuit")?;
        }
    }
    let code = |key: &TermId| evaluator.model.terms.as_constant(*key).expect("a key is constant") as i64;
    let keys = alike.terms[length..].iter().map(code).collect();
    let next = alike.terms[..length].to_vec();
    evaluator.global_truth(Global::Circuit { keys, next, may_skip }).map(Value::truth)
}
