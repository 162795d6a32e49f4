//! One entry under `[picture]`, evaluated.

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::source::Span;
use crate::read::value::Value;

pub struct Layer<'v> {
    pub name: &'v str,
    pub span: Span,
    pub value: &'v Value,
}

impl Layer<'_> {
    pub fn fault(&self, wanted: &str) -> Diagnostic {
        Diagnostic::new(Code::WrongShape, format!("`{}` needs {wanted}", self.name))
            .at(self.span, format!("this is {}", self.value))
    }
}
