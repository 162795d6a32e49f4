//! Unrolls a program into a model.

use super::dice::Dice;
use super::evaluator::{Evaluator, MOST_INSTANCES, Slot};
use super::faults::Evaluated;
use super::lists::Pending;
use super::prefix::Prefix;
use super::program::{Definition, Program, Rule};
use super::ranks::{Phase, Scores};
use crate::base::budget::Stop;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::source::Sources;
use crate::base::stack::with_stack;
use crate::model::{Builder, Model, TermId};
use crate::read::value::{Annotated, Value};
use std::sync::Arc;

#[derive(Clone)]
pub struct Grounded {
    pub model: Annotated,
    /// The value of the program's question, if it has one.
    pub answer: Option<Value>,
    /// The names whose values are the same in every solution.
    pub(super) constants: Vec<Slot>,
    pub(super) scores: Scores,
}

pub enum Ungrounded {
    /// There is an error among the diagnostics, whether found now or on loading.
    Faulty,
    Stopped,
}

/// How one grounding differs from the program as it was loaded.
#[derive(Clone, Copy, Default)]
pub struct Variation<'v> {
    /// Other values for some params.
    pub params: &'v [(usize, Value)],
    /// What was grounded beforehand without the one param in `params`.
    pub prefix: Option<&'v Prefix>,
    /// It is to draw a solution to make a puzzle from, with these dice.
    pub drawing: Option<&'v Dice>,
    /// Terms that are equal to this model's get the same ids. The result is sound only if it has the same variables.
    pub alongside: Option<&'v Model>,
}

impl Program {
    /// `sources` holds the program's own, and those of the variation's params.
    pub fn ground(
        &self,
        variation: Variation<'_>,
        sources: &Sources,
        stop: &Stop,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Grounded, Ungrounded> {
        let mut evaluator = self.evaluator_with(variation.params, sources, stop);
        if let Some(model) = variation.alongside {
            evaluator.model = Builder::with_terms_of(model);
        }
        let rules_done = variation.prefix.map_or(0, |prefix| evaluator.resume(prefix));
        evaluator.dice = variation.drawing;
        // While a puzzle is being made, its clues are not the author's.
        let has_own_data = variation.drawing.is_none() && variation.alongside.is_none();
        let answer = with_stack(|| evaluator.ground(rules_done, has_own_data));
        let Evaluator { model, bindings, earlier, known, scores, diagnostics: found, is_stopped, .. } = evaluator;
        let failed = self.diagnostics.iter().chain(&found).any(Diagnostic::is_error);
        diagnostics.extend(found);
        if failed || is_stopped {
            return Err(if failed { Ungrounded::Faulty } else { Ungrounded::Stopped });
        }
        let keep =
            |slot: Slot| if matches!(&slot, Slot::Known(value) if value.is_constant()) { slot } else { Slot::Pending };
        Ok(Grounded {
            model: Annotated { bare: Arc::new(model.finish()), bindings: Arc::new(bindings), earlier },
            answer,
            constants: known.into_iter().map(keep).collect(),
            scores,
        })
    }
}

impl Evaluator<'_> {
    pub(super) fn ground(&mut self, rules_done: usize, checks_data: bool) -> Option<Value> {
        let (program, is_drawing) = (self.program, self.dice.is_some());
        if checks_data {
            self.run_checks();
            if self.diagnostics.iter().any(|error| error.code == Code::FailedCheck) {
                return None;
            }
        }
        self.declare_variables();
        if !self.diagnostics.iter().any(Diagnostic::is_error) {
            self.attempt(Self::take_answers);
        }
        self.scores.phase = Phase::Wishes;
        for wish in program.rules.iter().filter(|rule| rule.cost.is_some()) {
            let costs = if wish.is_active(is_drawing) {
                self.attempt(|this| this.add_instances(wish))
            } else {
                Some(Vec::new())
            };
            self.attempt(|this| this.score_wish(&wish.name, costs));
        }
        self.scores.phase = Phase::Rest;
        for rule in program.rules[rules_done..].iter().filter(|rule| rule.is_active(is_drawing) && rule.cost.is_none())
        {
            self.attempt(|this| this.add_instances(rule));
        }
        self.add_ranks();
        if checks_data {
            self.try_words();
        }
        let answer = program.question.as_ref().and_then(|expr| self.attempt(|this| this.eval_shown(expr)));
        if !self.is_stopped {
            self.report_unknown_texts();
            self.report_doubtful_cells();
        }
        answer
    }

    pub(super) fn declare_variables(&mut self) {
        for (place, global) in self.program.globals.iter().enumerate() {
            if matches!(global.definition, Definition::Variable(_)) {
                self.attempt(|this| this.global(place));
            }
        }
    }

    /// Reports a failure and goes on, unless the work is used up and so everything would fail.
    pub fn attempt<T>(&mut self, task: impl FnOnce(&mut Self) -> Evaluated<T>) -> Option<T> {
        let is_used_up = self.afford(100).is_err() && self.diagnostics.iter().any(|error| error.code == Code::Limit);
        if is_used_up || self.is_stopped {
            return None;
        }
        task(self).map_err(|error| self.report(error)).ok()
    }

    /// For a wish, gives the cost of each instance, with the truth that it is false.
    pub(super) fn add_instances(&mut self, rule: &Rule) -> Evaluated<Vec<(Value, TermId)>> {
        let expr = rule.expr.as_ref().ok_or(None)?;
        let (body, clauses) = rule.unrolled().ok_or(None)?;
        let loop_names = rule.loop_names().iter().map(|name| name.text.clone()).collect();
        self.model.constraint(rule.name.clone(), rule.item, expr.span, loop_names);
        let mut has_instance = false;
        let (mut costs, mut pending) = (Vec::new(), Vec::new());
        self.each_binding(clauses, TermId::TRUE, true, &mut |this, when| {
            has_instance = true;
            let holds = this.eval_truth(body).map_err(|fault| {
                let is_goal = ["minimize", "maximize", "minimise", "maximise"].contains(&&*rule.name);
                let error = fault?;
                let is_misplaced = is_goal && error.code == Code::WrongKind;
                Some(if is_misplaced { error.help("an objective goes under `[goal]`") } else { error })
            })?;
            let cost = if rule.cost.is_some() { Some(this.cost_of_wish(rule, body)?) } else { None };
            if this.model.lists.is_empty() || this.model.case_of(when).is_none() {
                return this.add_instance(rule, (when, holds), cost, &mut costs);
            }
            pending.push(Pending { when, holds, cost, locals: this.locals.clone() });
            this.reserve(this.locals.len())
        })?;
        for Pending { when, holds, cost, locals } in self.merge_instances(pending)? {
            self.locals = locals;
            let added = self.add_instance(rule, (when, holds), cost, &mut costs);
            self.locals.clear();
            added?;
        }
        if !has_instance {
            let warning = Diagnostic::new(Code::NoInstance, format!("`{}` makes no instance", rule.name));
            let help = "a range is empty, or a condition never holds; if that is meant, list it under `[allow]`";
            self.report(Some(warning.at(expr.span, "this loop never runs").help(help)));
        }
        Ok(costs)
    }

    /// Adds the instance `when -> holds` under the present loop values. For a wish, also adds its cost to `costs`.
    fn add_instance(
        &mut self,
        rule: &Rule,
        (when, holds): (TermId, TermId),
        cost: Option<Value>,
        costs: &mut Vec<(Value, TermId)>,
    ) -> Evaluated<()> {
        let term = self.implies(when, holds)?;
        self.pay_for_instance(term)?;
        if let Some(cost) = cost {
            let number = self.symbolic(&cost)?;
            let bindings = self.keep_loop_values(term);
            self.model.wish(term, number, bindings);
            // A cost for each unit is 0 by itself where the wish holds.
            let needs_no_test = rule.is_per_unit && !self.model.terms.bounds(number.term).partial;
            costs.push((cost, if needs_no_test && term != TermId::TRUE { when } else { self.not(term)? }));
            return Ok(());
        }
        if let Some((body, _)) = rule.unrolled().filter(|_| term == TermId::FALSE) {
            self.here = body.span;
            if !self.has_reported(Code::AlwaysFalse) {
                let message = format!("`{}` is false whatever the variables are", rule.name);
                let warning = self.fault(Code::AlwaysFalse, message, "constant and false");
                let warning = warning.help("so the puzzle has no solution");
                self.report(Some(self.with_bindings(warning, rule.loop_names(), 0)));
            }
        }
        let bindings = self.keep_loop_values(term);
        self.model.instance_with(term, bindings);
        Ok(())
    }

    /// Returns where they start in `bindings`. An instance that is the constant true is dropped, and needs none.
    fn keep_loop_values(&mut self, term: TermId) -> u32 {
        let start = self.bindings.len() as u32;
        if term != TermId::TRUE {
            self.bindings.extend_from_slice(&self.locals);
        }
        start
    }

    fn pay_for_instance(&mut self, term: TermId) -> Evaluated<()> {
        if term != TermId::TRUE {
            if self.usage().instances == MOST_INSTANCES {
                return Err(self.too_many(MOST_INSTANCES, "constraint instance"));
            }
            self.spend(2 + 3 * self.locals.len())?;
        }
        Ok(())
    }
}
