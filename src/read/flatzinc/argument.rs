//! What a FlatZinc call is given, and in which form it is made.

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::source::Span;
use crate::model::IntSet;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub enum Argument {
    Integer(i64),
    Truth(bool),
    /// An index into `File::variables`.
    Variable(usize),
    Set(IntSet),
    Array(Rc<[Argument]>),
    /// Only among annotations. A bare word has no arguments.
    Annotation(Rc<(String, Vec<Argument>)>),
    /// A float or a string, which an annotation may hold.
    Other,
}

impl Argument {
    pub fn annotation(name: &str, arguments: Vec<Argument>) -> Argument {
        Argument::Annotation(Rc::new((name.into(), arguments)))
    }

    pub fn items(&self) -> &[Argument] {
        if let Argument::Array(items) = self { items } else { std::slice::from_ref(self) }
    }

    pub fn variables(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.items().iter().filter_map(Argument::as_variable)
    }

    pub fn as_variable(&self) -> Option<usize> {
        if let Argument::Variable(variable) = self { Some(*variable) } else { None }
    }

    pub fn as_integer(&self) -> Option<i64> {
        if let Argument::Integer(integer) = self { Some(*integer) } else { None }
    }

    pub fn as_set(&self) -> Option<&IntSet> {
        if let Argument::Set(set) = self { Some(set) } else { None }
    }

    pub fn as_annotation(&self) -> Option<(&str, &[Argument])> {
        if let Argument::Annotation(call) = self { Some((&call.0, &call.1)) } else { None }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reification {
    Plain,
    /// `_reif`: a last argument says whether the rest holds.
    Reified,
    /// `_imp`: a last argument implies the rest.
    HalfReified,
}

pub fn unsupported_floats(span: Span) -> Diagnostic {
    let error = Diagnostic::new(Code::Unsupported, "floats are not supported").at(span, "a float");
    error.help("count in a smaller unit, so that the variables are integers")
}

pub fn unsupported_sets(span: Span) -> Diagnostic {
    let error = Diagnostic::new(Code::Unsupported, "set variables must be decomposed").at(span, "a set variable");
    error.help("flatten with `minizinc --solver solve`, or add `include \"nosets.mzn\";` to the model")
}
