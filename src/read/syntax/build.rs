//! Groups the parser's flat list of operands and operators by precedence.

use super::Rule;
use super::mistakes::{DEEPEST, too_deep};
use super::tree::{Clause, Comparator, Expr, ExprKind, Loop, Meaning, Name, Operator, Pattern, Subscript};
use crate::base::decimal;
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::source::{Quoted, Span};
use crate::base::text::Text;
use pest::iterators::{Pair, Pairs};
use std::iter::Peekable;

/// In bytes: more stack than one level can use, and how much to add when less than that is left.
const STACK_RED_ZONE: usize = 64 << 10;
const STACK_GROWTH: usize = 1 << 20;

type Tokens<'t> = Peekable<Pairs<'t, Rule>>;

/// Precedence levels, the loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Iff,
    Implies,
    Or,
    And,
    Not,
    Comparison,
    Range,
    Sum,
    Product,
    Sign,
    Power,
}

enum Infix {
    /// An operator, with the loosest level that its right operand may have.
    Operator(Operator, Level),
    Comparator(Comparator),
    Dots,
    By,
}

fn infix(symbol: &str) -> (Level, Infix) {
    let comparison = |comparator| (Level::Comparison, Infix::Comparator(comparator));
    let product = |operator| (Level::Product, Infix::Operator(operator, Level::Sign));
    match symbol {
        "<->" => (Level::Iff, Infix::Operator(Operator::Iff, Level::Implies)),
        "->" => (Level::Implies, Infix::Operator(Operator::Implies, Level::Implies)),
        "or" => (Level::Or, Infix::Operator(Operator::Or, Level::And)),
        "and" => (Level::And, Infix::Operator(Operator::And, Level::Not)),
        "==" => comparison(Comparator::Equal),
        "!=" => comparison(Comparator::NotEqual),
        "<" => comparison(Comparator::Less),
        "<=" => comparison(Comparator::AtMost),
        ">" => comparison(Comparator::Greater),
        ">=" => comparison(Comparator::AtLeast),
        "in" => comparison(Comparator::In),
        ".." => (Level::Range, Infix::Dots),
        "by" => (Level::Range, Infix::By),
        "+" => (Level::Sum, Infix::Operator(Operator::Add, Level::Product)),
        "-" => (Level::Sum, Infix::Operator(Operator::Subtract, Level::Product)),
        "*" => product(Operator::Multiply),
        "/" => product(Operator::Divide),
        "//" => product(Operator::FloorDivide),
        "%" => product(Operator::Remainder),
        "**" => (Level::Power, Infix::Operator(Operator::Power, Level::Sign)),
        _ => comparison(Comparator::NotIn),
    }
}

fn has_part(pair: &Pair<'_, Rule>, rule: Rule) -> bool {
    pair.clone().into_inner().any(|part| part.as_rule() == rule)
}

pub struct Builder<'q> {
    quoted: &'q Quoted,
    depth: usize,
}

impl<'q> Builder<'q> {
    pub fn new(quoted: &'q Quoted) -> Self {
        Builder { quoted, depth: 0 }
    }

    fn span(&self, pair: &Pair<'_, Rule>) -> Span {
        self.quoted.locate(pair.as_span().start()..pair.as_span().end())
    }

    pub fn name(&self, pair: &Pair<'_, Rule>) -> Name {
        Name { text: pair.as_str().into(), span: self.span(pair), meaning: Meaning::Unknown }
    }

    pub fn expression(&mut self, pair: Pair<'_, Rule>) -> Result<Expr> {
        self.operation(&mut pair.into_inner().peekable(), Level::Iff)
    }

    fn deeper<T>(&mut self, span: Span, build: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= DEEPEST {
            return Err(too_deep(span));
        }
        self.depth += 1;
        let built = stacker::maybe_grow(STACK_RED_ZONE, STACK_GROWTH, || build(self));
        self.depth -= 1;
        built
    }

    /// Precedence climbing: parses an operand and every operator after it that binds at least as tightly as `loosest`.
    fn operation(&mut self, tokens: &mut Tokens<'_>, loosest: Level) -> Result<Expr> {
        let first = tokens.next().expect("the grammar puts an operand here");
        self.deeper(self.span(&first), |this| {
            let mut left = this.operand(first, tokens, loosest)?;
            let mut chained = None;
            while let Some(token) = tokens.next_if(|token| infix(token.as_str()).0 >= loosest) {
                let (level, infix) = infix(token.as_str());
                left = this.extend(left, infix, chained == Some(level), this.span(&token), tokens)?;
                chained = Some(level);
            }
            Ok(left)
        })
    }

    fn extend(&mut self, left: Expr, infix: Infix, chained: bool, at: Span, tokens: &mut Tokens<'_>) -> Result<Expr> {
        let level = match infix {
            Infix::Operator(_, right) => right,
            Infix::Comparator(_) => Level::Range,
            Infix::Dots | Infix::By => Level::Sum,
        };
        let right = self.operation(tokens, level)?;
        let span = left.span.to(right.span);
        let boxed = |form| Box::new(Expr::new(left.span, form));
        let form = match (infix, left.form) {
            (Infix::Operator(operator, _), ExprKind::Chain(first, mut rest)) if chained => {
                rest.push((operator, right));
                ExprKind::Chain(first, rest)
            }
            (Infix::Operator(operator, _), form) => ExprKind::Chain(boxed(form), vec![(operator, right)]),
            (Infix::Comparator(comparator), ExprKind::Comparison(first, mut rest)) if chained => {
                if comparator == Comparator::NotEqual && rest[rest.len() - 1].0 == Comparator::NotEqual {
                    return Err(Diagnostic::new(Code::Syntax, "`!=` does not chain")
                        .at(span, "this would let the first and the last be equal")
                        .help("write `all_different(a, b, c)`, or `a != b and b != c` if that is what you mean"));
                }
                rest.push((comparator, right));
                ExprKind::Comparison(first, rest)
            }
            (Infix::Comparator(comparator), form) => ExprKind::Comparison(boxed(form), vec![(comparator, right)]),
            (Infix::Dots, form) if !chained => {
                ExprKind::Range { first: boxed(form), last: Box::new(right), step: None }
            }
            (Infix::By, ExprKind::Range { first, last, step: None }) if chained => {
                ExprKind::Range { first, last, step: Some(Box::new(right)) }
            }
            (Infix::Dots | Infix::By, _) => {
                return Err(Diagnostic::new(Code::Syntax, "a range has two ends and at most one step")
                    .at(at, "not part of a range")
                    .help("write `1..9`, or `1..9 by 2`"));
            }
        };
        Ok(Expr::new(span, form))
    }

    fn operand(&mut self, first: Pair<'_, Rule>, tokens: &mut Tokens<'_>, loosest: Level) -> Result<Expr> {
        let start = self.span(&first);
        let (level, wrap): (Level, fn(Box<Expr>) -> ExprKind) = match first.as_rule() {
            Rule::minus => (Level::Sign, ExprKind::Negative),
            Rule::negation if loosest <= Level::Not => (Level::Not, ExprKind::Not),
            Rule::negation => {
                return Err(Diagnostic::new(Code::Syntax, "`not` needs parentheses here")
                    .at(start, "binds more loosely than the operator before it")
                    .help("write `a == (not b)`"));
            }
            _ => return self.indexed(first, tokens),
        };
        let operand = self.operation(tokens, level)?;
        Ok(Expr::new(start.to(operand.span), wrap(Box::new(operand))))
    }

    fn indexed(&mut self, primary: Pair<'_, Rule>, tokens: &mut Tokens<'_>) -> Result<Expr> {
        let base = self.primary(primary)?;
        let mut subscripts = Vec::new();
        while let Some(token) = tokens.next_if(|token| token.as_rule() != Rule::operator) {
            let span = self.span(&token);
            let keys = token.into_inner().map(|key| self.primary(key)).collect::<Result<_>>()?;
            subscripts.push(Subscript { span, keys });
        }
        Ok(match subscripts.last() {
            Some(last) => Expr::new(base.span.to(last.span), ExprKind::Index(Box::new(base), subscripts)),
            None => base,
        })
    }

    fn primary(&mut self, pair: Pair<'_, Rule>) -> Result<Expr> {
        let span = self.span(&pair);
        let written = pair.as_str();
        let form = match pair.as_rule() {
            Rule::expression => return self.expression(pair),
            Rule::number => ExprKind::Number(Box::new(decimal::parse(written).ok_or_else(|| {
                Diagnostic::new(Code::TooLarge, "this number has too many digits").at(span, "more than 37")
            })?)),
            Rule::text => ExprKind::Text(Text::new(&written[1..written.len() - 1], None)),
            Rule::word => ExprKind::Text(written.into()),
            Rule::truth => ExprKind::Truth(written == "true"),
            Rule::bool => ExprKind::List([false, true].map(|truth| Expr::new(span, ExprKind::Truth(truth))).into()),
            Rule::whole_axis => ExprKind::WholeAxis,
            Rule::conditional => {
                let parts: [Expr; 3] = self.items(pair)?.try_into().expect("the grammar gives `if` three parts");
                return Ok(Expr::new(span.to(parts[2].span), ExprKind::If(Box::new(parts))));
            }
            Rule::named => {
                let mut parts = pair.into_inner();
                let name = self.name(&parts.next().expect("the grammar starts with the name"));
                match parts.next() {
                    Some(arguments) => ExprKind::Call(name, self.items(arguments)?),
                    None => return Ok(Expr::new(name.span, ExprKind::Name(name))),
                }
            }
            // `[a for ...]` is the loop itself, not a list that holds it.
            Rule::bracketed if has_part(&pair, Rule::clauses) => self.items(pair)?.remove(0).form,
            Rule::bracketed => ExprKind::List(self.items(pair)?),
            // Parentheses: `(a)` only groups, but `(a,)` and `(a, b)` are lists.
            _ => {
                let has_last_comma = has_part(&pair, Rule::last_comma);
                let mut items = self.items(pair)?;
                if items.len() == 1 && !has_last_comma { items.remove(0).form } else { ExprKind::List(items) }
            }
        };
        Ok(Expr::new(span, form))
    }

    fn items(&mut self, pair: Pair<'_, Rule>) -> Result<Vec<Expr>> {
        let mut items = Vec::new();
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::expression => items.push(self.expression(part)?),
                Rule::clauses => items = vec![self.looped(items.remove(0), part)?],
                _ => {}
            }
        }
        Ok(items)
    }

    pub fn looped(&mut self, body: Expr, pair: Pair<'_, Rule>) -> Result<Expr> {
        let mut span = body.span;
        let mut clauses = Vec::new();
        for clause in pair.into_inner().filter(|part| part.as_rule() != Rule::for_word) {
            let mut parts = clause.into_inner();
            let head = parts.next().expect("a clause has a head");
            let tail = parts.last().expect("a clause ends with an expression");
            let expr = self.expression(tail)?;
            span = span.to(expr.span);
            if clauses.len() >= DEEPEST {
                return Err(too_deep(expr.span));
            }
            clauses.push(match head.as_rule() {
                Rule::patterns => Clause::For(self.pattern(head)?, expr),
                _ => Clause::If(expr),
            });
        }
        Ok(Expr::new(span, ExprKind::Loop(Box::new(Loop { body, clauses }))))
    }

    fn pattern(&mut self, pair: Pair<'_, Rule>) -> Result<Pattern> {
        let span = self.span(&pair);
        let rule = pair.as_rule();
        if rule == Rule::name {
            return Ok(Pattern::Name(self.name(&pair)));
        }
        let mut parts: Vec<_> = self.deeper(span, |this| pair.into_inner().map(|part| this.pattern(part)).collect())?;
        Ok(if rule == Rule::patterns && parts.len() == 1 { parts.remove(0) } else { Pattern::Several(span, parts) })
    }
}
