//! Computes once what does not change in a loop. A call or a list that leaves some enclosing loop name unread may come
//! again with the same inputs, so if it was costly its value is kept.

use super::evaluator::Evaluator;
use super::faults::Evaluated;
use crate::read::syntax::{Expr, Slots};
use crate::read::value::Value;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// A value that took less work is as quickly computed again.
const LEAST_WORK_KEPT: usize = 40;
/// An expression forgets its values once they are this large together, which bounds the memory that they hold.
const MOST_VALUES_KEPT: usize = 250_000;

/// A value that equals only itself. Equal texts from different columns can compare differently, and equal collections
/// can have different keys.
#[derive(Clone)]
pub struct Same(pub Value);

impl Same {
    fn address(&self) -> Option<usize> {
        match &self.0 {
            Value::Text(text) => Some(text.address()),
            Value::Collection(items) => Some(Arc::as_ptr(items) as usize),
            Value::Rational(number) if number.twin.is_some() => Some(Arc::as_ptr(number) as usize),
            Value::Restricted(restricted) => Some(Arc::as_ptr(restricted) as usize),
            Value::InDoubt(doubt) => Some(Arc::as_ptr(doubt) as usize),
            _ => None,
        }
    }
}

impl PartialEq for Same {
    fn eq(&self, other: &Self) -> bool {
        self.address() == other.address() && (self.address().is_some() || self.0 == other.0)
    }
}

impl Eq for Same {}

impl Hash for Same {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.address() {
            Some(address) => address.hash(state),
            None => self.0.hash(state),
        }
    }
}

type Inputs = SmallVec<[Same; 2]>;

#[derive(Default)]
pub struct Memo {
    values: FxHashMap<Inputs, Value>,
    size: usize,
}

/// By the address of the expression.
pub type Memos = FxHashMap<usize, Memo>;

impl Evaluator<'_> {
    /// A check that is being traced must note every cell that it reads, so nothing is skipped then.
    #[inline]
    pub fn may_repeat(&self, expr: &Expr) -> bool {
        !expr.reads.covers(Slots::first(self.locals.len() - self.frame)) && self.trail.is_none()
    }

    pub fn memoised(&mut self, expr: &Expr) -> Evaluated<Value> {
        let address = std::ptr::from_ref(expr) as usize;
        if let Some(known) = self.memos.get(&address).and_then(|memo| memo.values.get(&self.inputs(expr))) {
            return Ok(known.clone());
        }
        let before = self.usage().work;
        let value = self.compound(expr)?;
        if self.usage().work - before >= LEAST_WORK_KEPT {
            let inputs = self.inputs(expr);
            let memo = self.memos.entry(address).or_default();
            if memo.size > MOST_VALUES_KEPT {
                *memo = Memo::default();
            }
            memo.size = memo.size.saturating_add(value.size()).saturating_add(inputs.len());
            memo.values.insert(inputs, value.clone());
        }
        Ok(value)
    }

    fn inputs(&self, expr: &Expr) -> Inputs {
        let locals = self.locals[self.frame..].iter().enumerate();
        locals.filter(|(slot, _)| expr.reads.meets(Slots::only(*slot))).map(|(_, value)| Same(value.clone())).collect()
    }
}
