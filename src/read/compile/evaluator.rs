//! Evaluates an expression to a value.

use super::builtins::{Apply, BUILT_INS};
use super::dice::Dice;
use super::faults::Evaluated;
use super::forecast::Usage;
use super::joins::Indexes;
use super::lists::ListMemory;
use super::lookup::Matrices;
use super::memo::Memos;
use super::pattern::Pattern;
use super::program::{Definition, Program};
use super::ranks::Scores;
use super::shared_sums::LongSums;
use super::slips::{Opposite, falling_range};
use crate::base::budget::Stop;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::source::{Sources, Span};
use crate::base::stack::with_stack;
use crate::base::text::Text;
use crate::model::{Builder, Keys, LARGEST_VALUE, Model, Node, Progression, RegionSum, TermId, VarId};
use crate::read::syntax::{Expr, ExprKind, Meaning, Name, Operator};
use crate::read::value::{Collection, Comparisons, Fraction, Restricted, Value};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::rc::Rc;
use std::sync::Arc;

/// The steps that one grounding may take. What is stored costs more than a step, which bounds memory too.
pub const MOST_WORK: usize = 400_000_000;
pub const MOST_INSTANCES: usize = 5_000_000;
/// A few milliseconds at most.
const WORK_BETWEEN_LOOKS: usize = 50_000;
pub const MOST_VALUES: usize = 10_000_000;
pub const VARIABLE_COST: usize = 16;
const VALUE_COST: usize = 4;
const COLLECTION_COST: usize = 16;
const TERM_COST: usize = 16;
pub const DEEPEST_COLLECTION: usize = 100;
const DEEPEST_CALL: usize = 1000;

#[derive(Clone)]
pub enum Slot {
    Pending,
    Known(Value),
    Failed,
}

pub struct Evaluator<'p> {
    pub program: &'p Program,
    pub sources: &'p Sources,
    pub model: Builder,
    /// `bindings` and `earlier` become the fields of `Annotated` with those names.
    pub bindings: Vec<Value>,
    pub earlier: Option<Arc<[(VarId, Value)]>>,
    /// The value of each of the file's names.
    pub known: Vec<Slot>,
    pub has_read_a_failure: bool,
    /// Loop values and arguments. The innermost function's start at `frame`.
    pub locals: Vec<Value>,
    pub frame: usize,
    calls: usize,
    /// The operation being applied, which is where an error in it points.
    pub here: Span,
    work: usize,
    pub stop: &'p Stop,
    /// The work after which the stop is looked at again.
    pub next_look: usize,
    pub is_stopped: bool,
    /// In a display, the model that was solved. Its variables are constants, and an undefined constant is no error.
    pub solved: Option<&'p Model>,
    /// While a puzzle is made, what `random` reads.
    pub dice: Option<&'p Dice>,
    /// While a failing check is traced, the places in the data that its instance has read.
    pub trail: Option<Vec<Span>>,
    /// For each cell that has matched a text of the puzzle, that text.
    pub matched: FxHashMap<Text, Text>,
    /// Each text that was compared with a variable, with an array whose domain lacks it. `None` once a variable that it
    /// was compared with can take it.
    pub opposites: IndexMap<Opposite, Option<usize>, FxBuildHasher>,
    /// Each cell that has met a variable, and where it first did.
    pub coded_cells: IndexMap<Text, Span, FxBuildHasher>,
    /// For a term that variables choose among cells, those of the cells that are twins.
    pub chosen_twins: FxHashMap<TermId, Vec<Arc<Fraction>>>,
    pub scores: Scores,
    /// How some truths were written. Only those that already have a key here are recorded.
    pub comparisons: Comparisons,
    /// The region totals of all the cells of a grid, under the `RegionSum` of its first cell.
    pub region_totals: FxHashMap<RegionSum, Vec<TermId>>,
    pub matrices: Matrices,
    pub memos: Memos,
    pub indexes: Indexes,
    pub long_sums: LongSums,
    pub list_memory: ListMemory,
    pub patterns: FxHashMap<Text, Rc<Pattern>>,
    pub diagnostics: Vec<Diagnostic>,
    reported: FxHashSet<(Code, Option<Span>)>,
}

impl<'p> Evaluator<'p> {
    pub fn new(program: &'p Program, sources: &'p Sources, known: Vec<Slot>, stop: &'p Stop) -> Self {
        Evaluator {
            program,
            sources,
            model: Builder::default(),
            bindings: Vec::new(),
            earlier: None,
            known,
            has_read_a_failure: false,
            locals: Vec::new(),
            frame: 0,
            calls: 0,
            here: Span::default(),
            work: 0,
            stop,
            next_look: WORK_BETWEEN_LOOKS,
            is_stopped: false,
            solved: None,
            dice: None,
            trail: None,
            matched: FxHashMap::default(),
            opposites: IndexMap::default(),
            coded_cells: IndexMap::default(),
            chosen_twins: FxHashMap::default(),
            scores: Scores::default(),
            comparisons: Comparisons::default(),
            region_totals: FxHashMap::default(),
            matrices: Matrices::default(),
            memos: Memos::default(),
            indexes: Indexes::default(),
            long_sums: LongSums::default(),
            list_memory: ListMemory::default(),
            patterns: FxHashMap::default(),
            diagnostics: Vec::new(),
            reported: FxHashSet::default(),
        }
    }

    /// Keeps the first diagnostic of each kind at each place, so that a slip in a loop is told once.
    pub fn report(&mut self, diagnostic: Option<Diagnostic>) {
        if let Some(new) = diagnostic
            && self.reported.insert((new.code, new.span()))
            && !self.program.allows(&new)
        {
            self.diagnostics.push(new);
        }
    }

    /// Whether there is a diagnostic of this kind at `here` already.
    pub fn has_reported(&self, code: Code) -> bool {
        self.reported.contains(&(code, Some(self.here)))
    }

    #[inline]
    pub fn spend(&mut self, work: usize) -> Evaluated<()> {
        self.afford(work)?;
        self.work += work;
        if self.work > self.next_look { self.look_at_stop() } else { Ok(()) }
    }

    #[cold]
    fn look_at_stop(&mut self) -> Evaluated<()> {
        self.is_stopped |= self.stop.is_due();
        if self.is_stopped {
            return Err(None);
        }
        self.next_look = self.work + WORK_BETWEEN_LOOKS;
        Ok(())
    }

    pub fn usage(&self) -> Usage {
        Usage { work: self.work, instances: self.model.instances.len() + self.model.wishes.len() }
    }

    pub fn check_usage(&self, usage: Usage) -> Evaluated<()> {
        if usage.instances > MOST_INSTANCES {
            return Err(self.too_many(MOST_INSTANCES, "constraint instance"));
        }
        self.afford(usage.work - self.work)
    }

    /// Refuses at once what could not be finished.
    #[inline]
    pub fn afford(&self, work: usize) -> Evaluated<()> {
        if work > MOST_WORK - self.work { Err(self.too_much_work()) } else { Ok(()) }
    }

    /// Pays for storing this many values.
    pub fn reserve(&mut self, values: usize) -> Evaluated<()> {
        self.check_length(values)?;
        self.spend(values * VALUE_COST + COLLECTION_COST)
    }

    pub fn check_length(&self, values: usize) -> Evaluated<()> {
        if values > MOST_VALUES { Err(self.too_many(MOST_VALUES, "value")) } else { Ok(()) }
    }

    pub fn node(&mut self, node: Node) -> Evaluated<TermId> {
        let node = self.sharing_sums(node)?;
        let term = self.build(|model| model.term(node))?;
        self.note_if_long(term);
        Ok(term)
    }

    /// Makes a term, and pays for it.
    pub fn build(&mut self, make: impl FnOnce(&mut Builder) -> Option<TermId>) -> Evaluated<TermId> {
        let known = self.model.terms.count();
        let term = make(&mut self.model).ok_or_else(|| self.too_large())?;
        if self.model.terms.count() > known {
            let mut operands = 0;
            self.model.terms[term].each_operand(|_| operands += 1);
            self.spend(TERM_COST + operands)?;
        }
        Ok(term)
    }

    pub fn constant(&mut self, value: i128) -> TermId {
        self.model.constant(value)
    }

    pub fn list(&mut self, values: Vec<Value>) -> Evaluated<Value> {
        self.keyed(Keys::LIST, values).map(Value::from)
    }

    pub fn keyed(&mut self, keys: Keys, values: Vec<Value>) -> Evaluated<Collection> {
        self.reserve(values.len())?;
        // A quotient may wait in a collection, on its way into `sum` or `product`, and so may a list variable.
        let is_barred = |it: &&Value| matches!(it.as_restricted(), Some(Restricted::Ragged(_) | Restricted::Runs(_)));
        if let Some(restricted) = values.iter().find(is_barred) {
            return Err(self.wrong_kind("a value for a collection", restricted));
        }
        let collection = Collection::keyed(keys, values);
        if collection.depth() > DEEPEST_COLLECTION {
            return Err(self.too_many(DEEPEST_COLLECTION, "nested collection"));
        }
        Ok(collection)
    }

    /// A collection of `values` that is an array of variables if `source` is one.
    pub fn derived_from(&mut self, source: &Collection, keys: Keys, values: Vec<Value>) -> Evaluated<Value> {
        let mut collection = self.keyed(keys, values)?;
        collection.is_array = source.is_array;
        Ok(collection.into())
    }

    /// Leaves `here` at the expression.
    pub fn eval(&mut self, expr: &Expr) -> Evaluated<Value> {
        self.here = expr.span;
        self.spend(1)?;
        let value = match &expr.form {
            ExprKind::Number(number) => return Ok(Value::number(**number)),
            ExprKind::Truth(truth) => return Ok(Value::Truth(*truth)),
            ExprKind::Text(text) => return Ok(Value::Text(text.clone())),
            ExprKind::Name(Name { meaning: Meaning::Local(slot), .. }) => {
                return Ok(self.locals[self.frame + slot].clone());
            }
            ExprKind::Call(..) | ExprKind::Loop(_) if self.may_repeat(expr) => self.memoised(expr),
            // Each list repeats the lookups of the one before it, and those read a whole row of a table.
            ExprKind::Index(..) if self.list_memory.loops > 0 && self.may_repeat(expr) => self.memoised(expr),
            _ => self.compound(expr),
        };
        self.here = expr.span;
        value
    }

    pub fn compound(&mut self, expr: &Expr) -> Evaluated<Value> {
        match &expr.form {
            ExprKind::Name(Name { meaning: Meaning::Global(global), .. }) => {
                let value = self.global(*global)?;
                self.note_read(|| value.origin());
                Ok(value)
            }
            ExprKind::List(items) => self.written_list(items, expr.span),
            ExprKind::Loop(looped) => self.comprehension(looped, expr.span),
            ExprKind::Call(name, arguments) => self.call(name, arguments, expr.span),
            ExprKind::Index(base, subscripts) => self.indexed(base, subscripts),
            ExprKind::Negative(operand) => {
                let value = self.eval(operand)?;
                self.arithmetic(Operator::Subtract, &Value::Integer(0), &value)
            }
            ExprKind::Not(operand) => {
                let value = self.eval_entry(operand)?;
                self.negated(&value)
            }
            ExprKind::Chain(first, rest) => match rest[0].0 {
                Operator::Iff | Operator::Implies | Operator::Or | Operator::And => {
                    self.connective(first, rest).map(Value::truth)
                }
                Operator::Add | Operator::Subtract => self.additive(first, rest),
                _ => self.fold(first, rest),
            },
            ExprKind::Comparison(first, rest) => {
                let truth = self.comparison(first, rest);
                self.unless_undefined(truth, TermId::FALSE).map(Value::truth)
            }
            ExprKind::Range { first, last, step } => {
                let from = self.eval_integer(first, "the end of a range")?;
                let to = self.eval_integer(last, "the end of a range")?;
                if from > to && step.is_none() {
                    self.report(falling_range((first, from), (last, to)));
                }
                let step = step.as_ref().map_or(Ok(1), |step| self.eval_integer(step, "the step of a range"))?;
                self.range(from, to, step)
            }
            ExprKind::If(parts) => self.conditional(parts, expr.span),
            _ => unreachable!("`eval` takes leaves, `indexed` takes `..`, and every name is resolved"),
        }
    }

    fn fold(&mut self, first: &Expr, rest: &[(Operator, Expr)]) -> Evaluated<Value> {
        let mut value = self.eval(first)?;
        for (operator, operand) in rest {
            let right = self.eval(operand)?;
            self.here = first.span.to(operand.span);
            value = self.arithmetic(*operator, &value, &right)?;
        }
        Ok(value)
    }

    fn written_list(&mut self, items: &[Expr], span: Span) -> Evaluated<Value> {
        if let [Expr { form: ExprKind::Range { .. }, span: range, .. }] = items {
            let error = Diagnostic::new(Code::NestedRange, "this list has one value, which is a range");
            let help = format!("a range is a collection already: write `{}`", self.sources.excerpt(*range));
            self.report(Some(error.at(span, "a list of one range").help(help)));
        }
        if let [Expr { form: ExprKind::Text(text), .. }] = items
            && let Some((low, high)) = text.split_once("..")
            && [low, high].iter().all(|end| end.parse::<i64>().is_ok())
        {
            let error = Diagnostic::new(Code::QuotedRange, format!("this list holds the text '{text}', not a range"));
            self.report(Some(error.at(span, "a list of one text").help(format!("write `{text}`"))));
        }
        let values = items.iter().map(|item| self.eval_entry(item)).collect::<Evaluated<_>>()?;
        self.here = span;
        self.list(values)
    }

    /// A value for a collection, which in a display may be undefined on its own.
    pub fn eval_entry(&mut self, expr: &Expr) -> Evaluated<Value> {
        let value = self.eval(expr);
        self.unless_undefined(value, Value::Undefined)
    }

    fn eval_integer(&mut self, expr: &Expr, role: &str) -> Evaluated<i64> {
        let value = self.eval(expr)?;
        self.integer(&value, role)
    }

    pub fn range(&mut self, first: i64, last: i64, step: i64) -> Evaluated<Value> {
        if step == 0 {
            return Err(self.fault(Code::Undefined, "a range cannot step by 0", "this is 0").into());
        }
        if [first, last, step].iter().any(|end| end.unsigned_abs() > LARGEST_VALUE as u64) {
            return Err(self.beyond_values());
        }
        let length = (num_integer::Integer::div_floor(&(last - first), &step) + 1).max(0) as usize;
        Ok(Collection::range(Progression { first, step, length }).into())
    }

    pub fn global(&mut self, global: usize) -> Evaluated<Value> {
        match &self.known[global] {
            Slot::Known(value) => return Ok(value.clone()),
            Slot::Failed => {
                self.has_read_a_failure = true;
                return Err(None);
            }
            Slot::Pending => {}
        }
        let program = self.program;
        let value = self.in_frame(self.locals.len(), |this| match &program.globals[global].definition {
            Definition::Param(value) | Definition::File(value) => value.clone().ok_or(None),
            Definition::Define(Some(body)) => this.eval_entry(body),
            Definition::Variable(Some(declaration)) => this.declare(global, &program.declarations[*declaration]),
            _ => Err(None),
        });
        self.known[global] = value.as_ref().map_or(Slot::Failed, |value| Slot::Known(value.clone()));
        // The error is the name's own, so the loop values of whoever asked first do not belong in it.
        value.map_err(|error| {
            self.report(error);
            None
        })
    }

    fn in_frame(&mut self, frame: usize, evaluate: impl FnOnce(&mut Self) -> Evaluated<Value>) -> Evaluated<Value> {
        if self.calls == DEEPEST_CALL {
            return Err(self.too_many(DEEPEST_CALL, "nested define"));
        }
        let outer = std::mem::replace(&mut self.frame, frame);
        self.calls += 1;
        let value = with_stack(|| evaluate(self));
        self.calls -= 1;
        self.frame = outer;
        value
    }

    fn call(&mut self, name: &Name, arguments: &[Expr], span: Span) -> Evaluated<Value> {
        if let Meaning::BuiltIn(place) = name.meaning
            && let Apply::Aggregate(aggregate) = BUILT_INS[place].apply
        {
            return self.aggregate(aggregate, name, arguments, span);
        }
        let values = self.arguments(arguments)?;
        self.here = span;
        self.spend(2)?;
        match name.meaning {
            Meaning::Global(global) => self.call_own(global, values, span),
            Meaning::BuiltIn(place) => BUILT_INS[place].call(self, &values),
            _ => unreachable!("every function is resolved"),
        }
    }

    fn arguments(&mut self, arguments: &[Expr]) -> Evaluated<SmallVec<[Value; 4]>> {
        let mut values = SmallVec::new();
        for argument in arguments {
            values.push(self.eval_entry(argument)?);
        }
        Ok(values)
    }

    fn call_own(&mut self, global: usize, values: SmallVec<[Value; 4]>, span: Span) -> Evaluated<Value> {
        let Definition::Function(parameters, Some(body)) = &self.program.globals[global].definition else {
            return Err(None);
        };
        let frame = self.locals.len();
        self.locals.extend(values);
        let value = self.in_frame(frame, |this| this.eval(body)).map_err(|fault| {
            let error = fault?;
            // A long chain of calls would bury the error under its labels.
            if error.labels.len() > 3 {
                return Some(error);
            }
            Some(self.with_bindings(error, parameters.iter().collect(), frame).at(span, "in this call"))
        });
        self.locals.truncate(frame);
        value
    }
}
