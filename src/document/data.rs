//! Plain data, from a param or a data file.

use crate::decimal::Rational;
use crate::source::{Span, Text};

#[derive(Clone, Debug)]
pub struct Data {
    pub span: Option<Span>,
    pub shape: Shape,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Number(Rational),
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
    pub fn at(self, span: impl Into<Option<Span>>) -> Data {
        Data { span: span.into(), shape: self }
    }
}
