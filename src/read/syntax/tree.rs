//! The tree of an expression.

use crate::base::decimal::Rational;
use crate::base::source::Span;
use crate::base::text::Text;

#[derive(Clone, Debug)]
pub struct Expr {
    pub span: Span,
    pub form: ExprKind,
    /// The enclosing loop names and arguments that it reads. The parser leaves it at all of them.
    pub reads: Slots,
}

impl Expr {
    pub fn new(span: Span, form: ExprKind) -> Expr {
        Expr { span, form, reads: Slots::ALL }
    }
}

/// A set of slots, one bit each. A slot that has no bit of its own makes it the set of all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Slots(pub u64);

impl Slots {
    pub const ALL: Slots = Slots(u64::MAX);

    pub fn only(slot: usize) -> Slots {
        if slot < 63 { Slots(1 << slot) } else { Slots::ALL }
    }

    /// The first `count` slots.
    pub fn first(count: usize) -> Slots {
        if count < 63 { Slots((1 << count) - 1) } else { Slots::ALL }
    }

    pub fn meets(self, other: Slots) -> bool {
        self.0 & other.0 != 0
    }

    pub fn covers(self, other: Slots) -> bool {
        self.0 & other.0 == other.0
    }
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Number(Box<Rational>),
    Truth(bool),
    Text(Text),
    Name(Name),
    List(Vec<Expr>),
    Loop(Box<Loop>),
    Call(Name, Vec<Expr>),
    /// The keys of each pair of brackets in turn; `.word` is one key.
    Index(Box<Expr>, Vec<Subscript>),
    /// `..` as a key.
    WholeAxis,
    Negative(Box<Expr>),
    Not(Box<Expr>),
    /// Operators of one precedence, applied from the left. Flat, so that a long sum is not a deep tree.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    Comparison(Box<Expr>, Vec<(Comparator, Expr)>),
    Range {
        first: Box<Expr>,
        last: Box<Expr>,
        step: Option<Box<Expr>>,
    },
    If(Box<[Expr; 3]>),
}

#[derive(Clone, Debug)]
pub struct Subscript {
    pub span: Span,
    pub keys: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: Text,
    pub span: Span,
    pub meaning: Meaning,
}

/// What a name stands for. The parser leaves it `Unknown`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Unknown,
    /// A loop name or an argument, by its slot. Slots count from the start of the enclosing define or constraint.
    Local(usize),
    Global(usize),
    BuiltIn(usize),
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub body: Expr,
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Debug)]
pub enum Clause {
    For(Pattern, Expr),
    If(Expr),
}

#[derive(Clone, Debug)]
pub enum Pattern {
    Name(Name),
    Several(Span, Vec<Pattern>),
}

impl Pattern {
    /// The names in the order in which they are bound, `_` among them.
    pub fn names(&self) -> Vec<&Name> {
        match self {
            Pattern::Name(name) => vec![name],
            Pattern::Several(_, parts) => parts.iter().flat_map(Pattern::names).collect(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Iff,
    Implies,
    Or,
    And,
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparator {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
}
