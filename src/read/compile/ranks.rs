//! The cost of wishes, `missed`, and the ranks that a search for the best minimises.

use super::evaluator::{Evaluator, Slot};
use super::faults::{Evaluated, Fault};
use super::goal::Goal;
use super::program::{Definition, Rule};
use super::sum::whole;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::text::Text;
use crate::model::{Model, Objective, TermId};
use crate::read::syntax::{Expr, Operator};
use crate::read::value::{Evaluation, Value};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

/// The numbers that say how good a solution is, apart from the file's own expressions.
#[derive(Clone, Default)]
pub struct Scores {
    pub phase: Phase,
    /// For each wish, the total cost of its false instances. `None` after an error in that wish.
    wishes: IndexMap<Text, Option<Value>>,
    /// The wishes whose cost a call of `missed` has read.
    reached: FxHashSet<Text>,
    /// How many variables differ from the answer of `--near`, and whether a call of `changed` has read that.
    pub changed: Option<Value>,
    pub has_reached_changed: bool,
}

/// How far grounding has got. `changed` needs the variables to be declared, and `missed` needs the wishes too.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Variables,
    Wishes,
    Rest,
}

impl Scores {
    /// The scores as constants for one solution. Without an assignment, those that depend on variables are undefined.
    pub fn of_solution(&self, model: &Model, assignment: Option<&[i64]>) -> Scores {
        let mut scores = self.clone();
        let mut evaluation = None;
        for score in scores.wishes.values_mut().chain([&mut scores.changed]).flatten() {
            if let Value::Term(number) = score {
                *score = assignment.map_or(Value::Undefined, |assignment| {
                    evaluation.get_or_insert_with(|| Evaluation::of(model, assignment)).number(*number)
                });
            }
        }
        scores
    }
}

impl Evaluator<'_> {
    /// What the instance of a wish under the present loop values costs if it is missed. `body` is its rule.
    pub fn cost_of_wish(&mut self, wish: &Rule, body: &Expr) -> Evaluated<Value> {
        let cost = self.eval(wish.cost.as_ref().and_then(Option::as_ref).ok_or(None)?)?;
        let number = self.symbolic(&cost)?;
        let bounds = self.model.terms.bounds(number.term);
        if bounds.low.is_negative() {
            let message = if cost.is_constant() { "a cost is negative" } else { "this cost could be negative" };
            let help =
                "to reward something, wish for it; `max(0, ...)` or `abs(...)` keeps a cost from falling below 0";
            return Err(self.fault(Code::BadWish, message, "below 0").help(help).into());
        }
        if !wish.is_per_unit {
            return Ok(cost);
        }
        let units = self.shortfall(body)?;
        self.arithmetic(Operator::Multiply, &cost, &units)
    }

    /// Adds the instances of one expression to the total of the wish `name`. `costs` has each cost with the truth
    /// that it is due, or is `None` after an error.
    pub fn score_wish(&mut self, name: &Text, costs: Option<Vec<(Value, TermId)>>) -> Evaluated<()> {
        self.model.note_wishes();
        let earlier = self.scores.wishes.insert(name.clone(), None).unwrap_or(Some(Value::Integer(0)));
        let mut costs = costs.ok_or(None)?;
        costs.retain(|(_, is_missed)| *is_missed != TermId::FALSE);
        costs.push((earlier.ok_or(None)?, TermId::TRUE));
        let total = self.sum_of(costs)?;
        self.scores.wishes.insert(name.clone(), Some(total));
        Ok(())
    }

    /// The cost of these wishes, or of all if none is named.
    pub fn missed(&mut self, names: &[Value]) -> Evaluated<Value> {
        match self.scores.phase {
            Phase::Variables => return Err(self.not_constant("a domain or an axis")),
            Phase::Wishes => {
                let error = self.fault(Code::BadWish, "a wish cannot use `missed`", "in a wish");
                let help = "to limit what is missed, make this a constraint, or a rank of the goal";
                return Err(error.help(help).into());
            }
            Phase::Rest => {}
        }
        let mut named = Vec::new();
        for name in names {
            let name = self.text(name)?;
            if !self.scores.wishes.contains_key(name) {
                return Err(self.no_such_wish(name));
            }
            named.push(name.clone());
        }
        self.cost_of_wishes(|name| names.is_empty() || named.contains(name))
    }

    fn cost_of_wishes(&mut self, is_wanted: impl Fn(&Text) -> bool) -> Evaluated<Value> {
        let mut costs = Vec::new();
        for (name, cost) in self.scores.wishes.iter().filter(|(name, _)| is_wanted(name)) {
            costs.push((cost.clone().ok_or(None)?, TermId::TRUE));
            self.scores.reached.insert(name.clone());
        }
        self.spend(self.scores.wishes.len())?;
        self.sum_of(costs)
    }

    fn no_such_wish(&self, name: &Text) -> Fault {
        let error = Diagnostic::new(Code::UnknownName, format!("there is no wish called `{name}`"));
        let error = error.at(self.place_of(name), "not under `[wishes]`");
        Some(if self.program.rules.iter().any(|rule| rule.name == *name) {
            error.help(format!("`{name}` is a constraint, which is never missed: move it to `[wishes]`"))
        } else {
            error.suggest(name, &Vec::from_iter(self.scores.wishes.keys().map(|name| &**name)), "wishes")
        })
    }

    pub fn add_ranks(&mut self) {
        let program = self.program;
        self.forget_what_was_reached();
        let sign = if program.goal == Goal::Maximize { -1 } else { 1 };
        let mut written = Vec::new();
        for expr in program.objectives.iter().flatten().filter(|_| program.heeded.objectives) {
            written.extend(self.attempt(|this| this.eval(expr)).map(|value| (expr.span, value)));
        }
        if let Some(changed) =
            self.scores.changed.clone().filter(|_| program.heeded.changes && !self.scores.has_reached_changed)
        {
            self.attempt(|this| this.add_rank("changed()", 1, &changed));
        }
        for (span, value) in written {
            self.here = span;
            self.attempt(|this| this.add_rank(&this.sources.excerpt(span), sign, &value));
        }
        let unreached = self.scores.wishes.keys().filter(|name| !self.scores.reached.contains(*name));
        let unreached: Vec<Text> = unreached.cloned().collect();
        if program.heeded.wishes && !unreached.is_empty() {
            let named = if unreached.len() == self.scores.wishes.len() { &[] } else { &unreached[..] };
            let names: Vec<String> = named.iter().map(|name| format!("'{name}'")).collect();
            self.attempt(|this| {
                let cost = this.cost_of_wishes(|name| unreached.contains(name))?;
                this.add_rank(&format!("missed({})", names.join(", ")), 1, &cost)
            });
        }
    }

    /// Clears the record of which wishes and changes have been read, since only reads by the objective count. Cached
    /// defines are dropped too, so that a `missed` or `changed` inside one is seen again.
    fn forget_what_was_reached(&mut self) {
        if std::mem::take(&mut self.scores.reached).is_empty() & !std::mem::take(&mut self.scores.has_reached_changed) {
            return;
        }
        for (slot, global) in self.known.iter_mut().zip(&self.program.globals) {
            if matches!((&slot, &global.definition), (Slot::Known(_), Definition::Define(_))) {
                *slot = Slot::Pending;
            }
        }
    }

    fn add_rank(&mut self, name: &str, sign: i64, value: &Value) -> Evaluated<()> {
        let cost = self.scaled(whole(sign.into()), value)?;
        let number = self.symbolic(&cost)?;
        let defined = Some(self.defined(&[cost])?).filter(|defined| *defined != TermId::TRUE);
        let divisor = sign * number.scale;
        self.model.add_objective(Objective { name: name.into(), cost: number.term, defined, divisor });
        Ok(())
    }
}
