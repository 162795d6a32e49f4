//! What an editor needs of a program: its names, where each is used, and what it stands for, even if some part is
//! wrong.

use super::builtins::BUILT_INS;
use super::program::{Definition, Program};
use crate::base::budget::Stop;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::base::stack::with_stack;
use crate::base::text::Text;
use crate::model::Model;
use crate::read::value::Value;

/// What a name in the text stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    /// An index into `Program::names`.
    Global(usize),
    /// A loop name or an argument, identified by the span of its declaration.
    Local(Span),
    /// A built-in function, identified by its usage, such as `sum(numbers)`.
    BuiltIn(&'static str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Param,
    File,
    Define,
    Function,
    Variable,
}

pub struct NameInfo<'p> {
    pub name: &'p Text,
    pub span: Span,
    pub role: Role,
    /// The name, with its parameters if it is a function.
    pub usage: String,
    pub body: Option<Span>,
}

/// The result of grounding as much of a program as its errors allow.
pub struct Inspection {
    pub model: Model,
    /// The value of each of `Program::names`, where it could be evaluated.
    pub values: Vec<Option<Value>>,
    /// The diagnostics from grounding. They do not include the program's own.
    pub diagnostics: Vec<Diagnostic>,
}

/// The usage of each built-in function, such as `sum(numbers)`.
pub fn built_in_usages() -> impl Iterator<Item = &'static str> {
    BUILT_INS.iter().map(|built_in| built_in.usage)
}

impl Program {
    pub fn names(&self) -> Vec<NameInfo<'_>> {
        let mut names = Vec::new();
        for global in &self.globals {
            let name = &global.name.text;
            let (role, usage, body) = match &global.definition {
                Definition::Param(_) => (Role::Param, name.to_string(), &None),
                Definition::File(_) => (Role::File, name.to_string(), &None),
                Definition::Variable(_) => (Role::Variable, name.to_string(), &None),
                Definition::Define(body) => (Role::Define, name.to_string(), body),
                Definition::Function(parameters, body) => {
                    let parameters: Vec<&str> = parameters.iter().map(|parameter| &*parameter.text).collect();
                    (Role::Function, format!("{name}({})", parameters.join(", ")), body)
                }
            };
            let body = body.as_ref().map(|body| body.span);
            names.push(NameInfo { name, span: global.name.span, role, usage, body });
        }
        names
    }

    /// Grounds the program, carrying on past errors. `None` if it is stopped.
    pub fn inspect(&self, stop: &Stop) -> Option<Inspection> {
        let mut evaluator = self.evaluator_with(&[], &self.sources, stop);
        with_stack(|| evaluator.ground(0, true));
        let diagnostics = evaluator.diagnostics.clone();
        // The diagnostics were copied first, because a define that only a display uses may fail here, where the
        // variables are not constants.
        let values = (0..self.globals.len()).map(|global| evaluator.attempt(|this| this.global(global))).collect();
        (!evaluator.is_stopped).then(|| Inspection { model: evaluator.model.finish(), values, diagnostics })
    }
}
