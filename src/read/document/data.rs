//! Plain data, from a param or a data file.

use crate::base::decimal::Rational;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::source::Span;
use crate::base::text::{Doubt, Text};
use rustc_hash::FxHashSet;

#[derive(Clone, Debug)]
pub struct Data {
    pub span: Option<Span>,
    pub shape: Shape,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Number(Rational),
    /// A fraction that its column spells in two ways, such as `1.1` and `1.10`, with this cell's spelling.
    Twin(Rational, Text),
    InDoubt(Box<Doubt>),
    Truth(bool),
    Text(Text),
    List(Vec<Data>),
    Table(Vec<(Text, Data)>),
    /// Tables that share their keys.
    Rows {
        header: Vec<Text>,
        rows: Vec<(Span, Vec<Data>)>,
    },
}

impl Shape {
    /// Fails if a key comes twice, which it may in two Unicode spellings even where the format forbids it.
    pub fn table(entries: Vec<(Text, Data)>) -> Result<Shape> {
        let mut seen = FxHashSet::default();
        for (key, _) in &entries {
            if let Some(first) = seen.replace(key) {
                let error = Diagnostic::new(Code::BadData, format!("the key '{key}' comes a second time"));
                let error = error.at(key.origin(), "here").at(first.origin(), "and here");
                return Err(error.help("rename one, or put both values in an array"));
            }
        }
        Ok(Shape::Table(entries))
    }

    pub fn at(self, span: impl Into<Option<Span>>) -> Data {
        Data { span: span.into(), shape: self }
    }
}
