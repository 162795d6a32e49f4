//! A FlatZinc file with its names resolved and its calls checked, whichever form it was in.

use super::argument::{Argument, Reification};
use super::predicates::{self, Predicate};
use crate::base::diagnostic::{Code, Diagnostic, Result, counted};
use crate::base::source::Span;
use crate::model::IntSet;
use rustc_hash::FxHashMap;

#[derive(Clone)]
pub struct Variable {
    pub is_truth: bool,
    /// An unbounded side extends to the end of the `i64` range.
    pub domain: IntSet,
}

pub struct Constraint {
    pub predicate: &'static Predicate,
    pub form: Reification,
    pub arguments: Vec<Argument>,
    pub defines: Option<usize>,
    pub span: Span,
}

impl Constraint {
    /// Each variable, as often as it is mentioned.
    pub fn variables(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.arguments.iter().flat_map(Argument::variables)
    }
}

pub struct Output {
    pub name: String,
    pub value: Argument,
    /// The index ranges of an array, if they are to be written out.
    pub axes: Vec<IntSet>,
}

#[derive(Default)]
pub struct File {
    pub variables: Vec<Variable>,
    pub constraints: Vec<Constraint>,
    pub outputs: Vec<Output>,
    /// The objective, with the sign that makes it a minimisation: 1 for `minimize`, and -1 for `maximize`.
    pub objective: Option<(i64, Argument)>,
    pub search: Vec<Argument>,
    known_calls: FxHashMap<String, Vec<(&'static Predicate, Reification)>>,
}

pub fn unbounded() -> IntSet {
    IntSet::between(i64::MIN, i64::MAX)
}

pub fn unknown_name(name: &str, span: Span) -> Diagnostic {
    Diagnostic::new(Code::UnknownName, format!("unknown name `{name}`")).at(span, "not declared")
}

impl File {
    /// Declares a variable. If it is assigned a `value`, returns that value instead, constrained to the domain.
    pub fn declare(&mut self, variable: Variable, value: Option<Argument>, span: Span) -> Result<Argument> {
        let Some(value) = value else {
            self.variables.push(variable);
            return Ok(Argument::Variable(self.variables.len() - 1));
        };
        self.check(&value, if variable.is_truth { b'b' } else { b'i' }, span)?;
        if !variable.is_truth && variable.domain != unbounded() {
            self.call("set_in", vec![value.clone(), Argument::Set(variable.domain)], None, span)?;
        }
        Ok(value)
    }

    pub fn call(&mut self, name: &str, arguments: Vec<Argument>, defines: Option<usize>, span: Span) -> Result<()> {
        if !self.known_calls.contains_key(name) {
            self.known_calls.insert(name.into(), predicates::called(name, span)?);
        }
        let calls = &self.known_calls[name];
        let count = |(predicate, form): &(&Predicate, Reification)| {
            predicate.signature.len() + usize::from(*form != Reification::Plain)
        };
        let Some(&(predicate, form)) = calls.iter().find(|call| count(call) == arguments.len()) else {
            let message = format!("`{name}` takes {}", counted(count(&calls[0]), "argument"));
            return Err(Diagnostic::new(Code::ArgumentCount, message).at(span, format!("{} given", arguments.len())));
        };
        for (argument, kind) in arguments.iter().zip(predicate.signature.bytes().chain([b'b'])) {
            self.check(argument, kind, span)?;
        }
        if !(predicate.fits)(&arguments) {
            return Err(Diagnostic::new(Code::WrongSize, format!("the arrays of `{name}` do not fit together"))
                .at(span, "in this call"));
        }
        self.constraints.push(Constraint { predicate, form, arguments, defines, span });
        Ok(())
    }

    /// Checks the type of an argument. `kind` is a letter of `Predicate::signature`.
    pub fn check(&self, argument: &Argument, kind: u8, span: Span) -> Result<()> {
        let is_of_kind = |argument: &Argument| match (kind.to_ascii_lowercase(), argument) {
            (b'i' | b'k', Argument::Integer(_)) | (b'b' | b'v', Argument::Truth(_)) | (b's', Argument::Set(_)) => true,
            (b'v', Argument::Integer(_) | Argument::Variable(_))
            | (b'c', Argument::Integer(_) | Argument::Truth(_)) => true,
            (letter @ (b'i' | b'b'), Argument::Variable(variable)) => {
                self.variables[*variable].is_truth == (letter == b'b')
            }
            _ => false,
        };
        let is_array = matches!(argument, Argument::Array(_));
        if is_array == kind.is_ascii_uppercase() && argument.items().iter().all(is_of_kind) {
            return Ok(());
        }
        let wanted = match kind.to_ascii_lowercase() {
            b'i' => "integer",
            b'k' | b'c' => "constant",
            b'b' => "Boolean",
            b's' => "constant set",
            _ => "integer or Boolean",
        };
        let wanted = if kind.is_ascii_uppercase() { format!("an array of {wanted}s") } else { format!("one {wanted}") };
        Err(Diagnostic::new(Code::WrongKind, format!("expected {wanted}")).at(span, "in this item"))
    }

    pub fn output(&mut self, name: &str, value: Argument, axes: Vec<IntSet>, span: Span) -> Result<()> {
        self.check(&value, if matches!(value, Argument::Array(_)) { b'V' } else { b'v' }, span)?;
        self.outputs.push(Output { name: name.into(), value, axes });
        Ok(())
    }

    /// `method` is `minimize` or `maximize`.
    pub fn optimise(&mut self, method: &str, objective: Argument, span: Span) -> Result<()> {
        self.check(&objective, b'v', span)?;
        self.objective = Some((if method == "maximize" { -1 } else { 1 }, objective));
        Ok(())
    }
}
