//! Translates a FlatZinc file to a model. Flattening gave every subexpression a variable. Where it does no harm, such
//! variables are inlined as terms again, so that the analysis sees the structure that it would see in a puzzle file.

use super::argument::{Argument, Reification};
use super::arithmetic::{compare, equivalent, sum};
use super::file::{Constraint, File};
use super::output::Shown;
use super::predicates::Call;
use super::{annotations, bounds};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::source::Span;
use crate::base::stack::with_stack;
use crate::model::{Builder, IntSet, Kind, LARGEST_VALUE, Model, Node, Objective, Relation, TermId};
use std::sync::Arc;

/// An unbounded side of a domain is cut off this far beyond zero, or beyond the other bound if that is farther. The
/// product of two such values still fits in 64 bits.
const REACH_OF_THE_UNBOUNDED: i64 = 2_000_000_000;
/// A shared term that is made of more definitions than this is not inlined, so that no rule becomes huge.
const LARGEST_SHARED_TERM: usize = 50;

pub struct Translated {
    pub model: Arc<Model>,
    pub shown: Shown,
    /// Whether some unbounded domain was cut off. If so, exhausting the search proves nothing.
    pub is_truncated: bool,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    term: Option<TermId>,
    /// The index of the constraint that defines the variable, and may be inlined in its place.
    definition: Option<usize>,
    is_being_defined: bool,
    is_output: bool,
    uses: usize,
    /// How many definitions its term is made of.
    size: usize,
}

struct Translator<'f> {
    file: &'f File,
    model: Builder,
    slots: Vec<Slot>,
    is_posted: Vec<bool>,
    /// Whether variables that are not output are hidden.
    lists: bool,
    is_truncated: bool,
}

fn too_large(span: Span) -> Diagnostic {
    Diagnostic::new(Code::TooLarge, "this can be too large to hold exactly")
        .at(span, "here")
        .help("give its variables narrower domains")
}

pub fn translate(mut file: File, lists: bool) -> Result<Translated> {
    bounds::infer(&mut file);
    let file = &file;
    let mut translator = Translator {
        file,
        model: Builder::default(),
        slots: vec![Slot::default(); file.variables.len()],
        is_posted: vec![false; file.constraints.len()],
        lists: lists && file.objective.is_none(),
        is_truncated: false,
    };
    translator.model.constraint("constraint".into(), None, Span::default(), Vec::new());
    translator.survey();
    // Declare the variables without a definition first, in the order of the file. They are the real decisions.
    for variable in 0..file.variables.len() {
        if translator.slots[variable].definition.is_none() {
            translator.declare(variable, &file.variables[variable].domain);
        }
    }
    for variable in 0..file.variables.len() {
        translator.variable(variable)?;
    }
    for (place, constraint) in file.constraints.iter().enumerate() {
        if !translator.is_posted[place] {
            translator.post(constraint)?;
        }
    }
    translator.finish()
}

impl Translator<'_> {
    fn survey(&mut self) {
        let file = self.file;
        for variable in file.outputs.iter().flat_map(|output| output.value.variables()) {
            self.slots[variable].is_output = true;
        }
        for variable in file.objective.iter().flat_map(|(_, objective)| objective.variables()) {
            self.slots[variable].uses += 1;
        }
        for (place, constraint) in file.constraints.iter().enumerate() {
            let can_define = |variable: &usize| {
                let slot = self.slots[*variable];
                slot.definition.is_none()
                    && !(self.lists && slot.is_output)
                    && defining_place(constraint, *variable).is_some()
                    && constraint.variables().filter(|other| other == variable).count() == 1
            };
            let unbounded =
                || constraint.variables().rfind(|variable| !bounds::is_bounded(&file.variables[*variable].domain));
            let defined = constraint.defines.or_else(unbounded).filter(can_define);
            for variable in constraint.variables() {
                if Some(variable) == defined {
                    self.slots[variable].definition = Some(place)
                } else {
                    self.slots[variable].uses += 1
                }
            }
        }
    }

    fn declare(&mut self, variable: usize, domain: &IntSet) -> TermId {
        let mut domain = domain.clone();
        if !bounds::is_bounded(&domain) {
            self.is_truncated = true;
            let [low, high] = [domain.min(), domain.max()].map(|end| bounds::fits(end).then_some(end));
            let from = low.unwrap_or((high.unwrap_or(0).min(0) - REACH_OF_THE_UNBOUNDED).max(-LARGEST_VALUE));
            let to = high.unwrap_or((low.unwrap_or(0).max(0) + REACH_OF_THE_UNBOUNDED).min(LARGEST_VALUE));
            domain = domain.intersection(&IntSet::between(from, to));
        }
        let kind = if self.file.variables[variable].is_truth { Kind::Truth } else { Kind::Number };
        let term = self.model.nameless_variable(&domain, kind, self.lists && !self.slots[variable].is_output);
        self.slots[variable].term = Some(term);
        term
    }

    fn variable(&mut self, variable: usize) -> Result<TermId> {
        let slot = self.slots[variable];
        match (slot.term, slot.definition) {
            (Some(term), _) => Ok(term),
            (None, Some(definition)) if !slot.is_being_defined => with_stack(|| self.define(variable, definition)),
            // A cycle of definitions is broken here, by keeping this variable.
            _ => Ok(self.declare(variable, &self.file.variables[variable].domain)),
        }
    }

    fn define(&mut self, variable: usize, definition: usize) -> Result<TermId> {
        let constraint = &self.file.constraints[definition];
        let declared = &self.file.variables[variable];
        self.slots[variable].is_being_defined = true;
        let term = self.defining_term(constraint, variable)?;
        if let Some(in_circle) = self.slots[variable].term {
            return Ok(in_circle);
        }
        let size = constraint.variables().map(|operand| self.slots[operand].size).fold(1, usize::saturating_add);
        let bounds = self.model.terms.bounds(term);
        let [low, high] = [bounds.low, bounds.high].map(|end| end.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
        let reach = IntSet::between(low, high);
        let domain = declared.domain.intersection(&reach);
        let is_shared = self.slots[variable].uses > 1;
        // A long sum that is shared, or has bounds of its own, propagates better through one variable.
        let is_long_sum = match &self.model.terms[term] {
            Node::Sum(parts) => {
                parts.iter().filter(|(_, part)| self.model.terms.as_constant(*part).is_none()).count() > 1
            }
            _ => false,
        };
        let keeps_variable = bounds.partial
            || !bounds::is_bounded(&reach)
            || is_shared && size > LARGEST_SHARED_TERM
            || is_long_sum && (is_shared || domain != reach);
        if keeps_variable {
            return Ok(self.declare(variable, if declared.is_truth { &declared.domain } else { &domain }));
        }
        let term = if declared.is_truth { self.as_truth(term) } else { term };
        if domain != reach {
            let is_within =
                self.model.term(Node::Within(term, Arc::new(domain))).ok_or_else(|| too_large(constraint.span))?;
            self.model.instance(is_within);
        }
        self.is_posted[definition] = true;
        self.slots[variable].term = Some(term);
        self.slots[variable].size = size;
        Ok(term)
    }

    /// Makes a term Boolean. An `Element` is numeric even over an array of Booleans, so it is compared with 1.
    fn as_truth(&mut self, term: TermId) -> TermId {
        match self.model.terms[term] {
            Node::Element(..) => {
                compare(&mut self.model, Relation::Equal, term, TermId::TRUE).expect("a truth is never large")
            }
            _ => term,
        }
    }

    fn defining_term(&mut self, constraint: &Constraint, variable: usize) -> Result<TermId> {
        let arguments = &constraint.arguments;
        match defining_place(constraint, variable).expect("the survey chose it") {
            Defining::Truth => self.truth(constraint),
            Defining::Result => self.term(constraint),
            Defining::Summand(place) => {
                let factors: Vec<i64> = arguments[0].items().iter().filter_map(Argument::as_integer).collect();
                let sign = factors[place];
                let mut parts = vec![(sign, self.value(&arguments[2])?)];
                for (other, (factor, item)) in factors.iter().zip(arguments[1].items()).enumerate() {
                    if other != place {
                        parts.push((-sign * factor, self.value(item)?));
                    }
                }
                sum(&mut self.model, parts).ok_or_else(|| too_large(constraint.span))
            }
        }
    }

    /// The terms of an argument's items. Sets and annotations have none, and are skipped.
    fn values(&mut self, argument: &Argument) -> Result<Vec<TermId>> {
        let has_term =
            |item: &&Argument| matches!(item, Argument::Integer(_) | Argument::Truth(_) | Argument::Variable(_));
        argument.items().iter().filter(has_term).map(|item| self.value(item)).collect()
    }

    fn value(&mut self, argument: &Argument) -> Result<TermId> {
        match argument {
            Argument::Integer(integer) => Ok(self.model.constant((*integer).into())),
            Argument::Truth(truth) => Ok(TermId::of_truth(*truth)),
            Argument::Variable(variable) => self.variable(*variable),
            _ => unreachable!("the signature was checked"),
        }
    }

    /// The predicate's own term: a function's value, or else its truth.
    fn term(&mut self, constraint: &Constraint) -> Result<TermId> {
        let predicate = constraint.predicate;
        let mut terms = Vec::with_capacity(predicate.signature.len());
        for (place, (argument, kind)) in constraint.arguments.iter().zip(predicate.signature.bytes()).enumerate() {
            let is_read_as_written = predicate.result == Some(place) || b"KC".contains(&kind);
            terms.push(if is_read_as_written { Vec::new() } else { self.values(argument)? });
        }
        (predicate.term)(&mut self.model, &Call { arguments: &constraint.arguments, terms })
            .ok_or_else(|| too_large(constraint.span))
    }

    /// Whether the call holds, leaving aside the argument that reifies it.
    fn truth(&mut self, constraint: &Constraint) -> Result<TermId> {
        let term = self.term(constraint)?;
        let Some(place) = constraint.predicate.result else { return Ok(term) };
        let result = self.value(&constraint.arguments[place])?;
        let are_truths = constraint.predicate.signature.as_bytes()[place] == b'b'
            && !matches!(self.model.terms[term], Node::Element(..));
        let truth = if are_truths {
            equivalent(&mut self.model, term, result)
        } else {
            compare(&mut self.model, Relation::Equal, term, result)
        };
        truth.ok_or_else(|| too_large(constraint.span))
    }

    fn post(&mut self, constraint: &Constraint) -> Result<()> {
        let truth = self.truth(constraint)?;
        let last = constraint.arguments.last().expect("every predicate has an argument");
        let rule = match constraint.form {
            Reification::Plain => truth,
            Reification::Reified => {
                let switch = self.value(last)?;
                equivalent(&mut self.model, switch, truth).ok_or_else(|| too_large(constraint.span))?
            }
            Reification::HalfReified => {
                let switch = self.value(last)?;
                let is_off = self.model.not(switch);
                self.model.any([is_off, truth])
            }
        };
        self.model.instance(rule);
        Ok(())
    }

    fn finish(mut self) -> Result<Translated> {
        let file = self.file;
        if let Some((sign, objective)) = &file.objective {
            let objective = self.value(objective)?;
            let cost = sum(&mut self.model, [(*sign, objective)]).expect("a negation is as large as its operand");
            self.model.add_objective(Objective { name: "objective".into(), cost, defined: None, divisor: *sign });
        }
        let mut terms_of = |argument: &Argument| self.values(argument).expect("every variable has its term by now");
        let shown = Shown::new(file, &mut terms_of);
        let mut hints = Vec::new();
        annotations::hints(&file.search, &mut terms_of, &mut hints);
        self.model.set_hints(hints);
        Ok(Translated { model: Arc::new(self.model.finish()), shown, is_truncated: self.is_truncated })
    }
}

/// Where a variable stands in a constraint that determines it.
enum Defining {
    Truth,
    Result,
    /// At this index in a linear equation, with a coefficient of 1 or -1.
    Summand(usize),
}

fn defining_place(constraint: &Constraint, variable: usize) -> Option<Defining> {
    let arguments = &constraint.arguments;
    let is_it = |argument: &Argument| argument.as_variable() == Some(variable);
    match (constraint.form, constraint.predicate.result) {
        (Reification::Reified, _) => arguments.last().is_some_and(is_it).then_some(Defining::Truth),
        (Reification::Plain, Some(place)) => is_it(&arguments[place]).then_some(Defining::Result),
        (Reification::Plain, None) if constraint.predicate.name == "int_lin_eq" => {
            let place = arguments[1].items().iter().position(is_it)?;
            matches!(arguments[0].items()[place], Argument::Integer(1 | -1)).then_some(Defining::Summand(place))
        }
        _ => None,
    }
}
