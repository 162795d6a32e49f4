//! Expression text to a tree, by `grammar/expression.pest`.

mod build;
mod mistakes;
mod tree;

pub use tree::{Clause, Comparator, Expr, ExprKind, Loop, Meaning, Name, Operator, Pattern, Slots, Subscript};

use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::source::Quoted;
use build::Builder;
use pest::Parser;
use pest::iterators::Pairs;
use std::ops::Range;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/expression.pest"]
struct Grammar;

pub const RESERVED: [&str; 12] = ["and", "or", "not", "in", "for", "if", "then", "else", "by", "true", "false", "bool"];

/// Parses an expression. Unlike a constraint, it may not be a loop without brackets.
pub fn expression(quoted: &Quoted) -> Result<Expr> {
    match constraint(quoted)? {
        (expr, false) => Ok(expr),
        (expr, true) => Err(Diagnostic::new(Code::Syntax, "only a constraint may be a loop without brackets")
            .at(expr.span, "this loop stands alone")
            .help("put it in `[...]` to make a list, or in a function such as `sum(...)`")),
    }
}

/// A constraint, and whether it is a loop without brackets, which makes an instance for each binding.
pub fn constraint(quoted: &Quoted) -> Result<(Expr, bool)> {
    let mut parts = parse(Rule::whole_expression, quoted).map_err(|error| mistakes::explain(&error, quoted))?;
    let mut builder = Builder::new(quoted);
    let body = builder.expression(parts.next().expect("the grammar starts with an expression"))?;
    match parts.find(|part| part.as_rule() == Rule::clauses) {
        Some(clauses) => Ok((builder.looped(body, clauses)?, true)),
        None => Ok((body, false)),
    }
}

/// A text with expressions in braces, as a list of its parts. `{{` is a brace.
pub fn template(quoted: &Quoted) -> Result<Expr> {
    let text = &quoted.text;
    let literal = |bytes: Range<usize>| Expr::new(quoted.locate(bytes.clone()), ExprKind::Text(text[bytes].into()));
    let (mut parts, mut done) = (Vec::new(), 0);
    while let Some(open) = text[done..].find('{').map(|at| done + at) {
        if text[open + 1..].starts_with('{') {
            parts.push(literal(done..open + 1));
            done = open + 2;
            continue;
        }
        let Some(close) = text[open..].find('}').map(|at| open + at) else {
            let error = Diagnostic::new(Code::Syntax, "this brace is never closed");
            return Err(error.at(quoted.locate(open..open + 1), "here").help("write `{{` for the brace itself"));
        };
        parts.extend([literal(done..open), expression(&quoted.slice(open + 1..close))?]);
        done = close + 1;
    }
    parts.push(literal(done..text.len()));
    Ok(Expr::new(quoted.span, ExprKind::List(parts)))
}

/// The `index` of an array: expressions between commas.
pub fn axes(quoted: &Quoted) -> Result<Vec<Expr>> {
    let parts = parse(Rule::whole_axes, quoted).map_err(|error| mistakes::explain(&error, quoted))?;
    let mut builder = Builder::new(quoted);
    parts.filter(|part| part.as_rule() == Rule::expression).map(|part| builder.expression(part)).collect()
}

/// The key of a define: a name, with parameters if it is a function.
pub fn head(quoted: &Quoted) -> Result<(Name, Option<Vec<Name>>)> {
    let mut parts = parse(Rule::whole_head, quoted).map_err(|error| mistakes::bad_name(&error, quoted))?;
    let builder = Builder::new(quoted);
    let name = builder.name(&parts.next().expect("the grammar starts with a name"));
    let parameters = parts.find(|part| part.as_rule() == Rule::parameters);
    Ok((name, parameters.map(|list| list.into_inner().map(|name| builder.name(&name)).collect())))
}

/// A key that declares names, between commas.
pub fn names(quoted: &Quoted) -> Result<Vec<Name>> {
    let parts = parse(Rule::whole_names, quoted).map_err(|error| mistakes::bad_name(&error, quoted))?;
    let builder = Builder::new(quoted);
    Ok(parts.filter(|part| part.as_rule() == Rule::name).map(|name| builder.name(&name)).collect())
}

type ParseError = Box<pest::error::Error<Rule>>;

fn parse(rule: Rule, quoted: &Quoted) -> std::result::Result<Pairs<'_, Rule>, ParseError> {
    Ok(Grammar::parse(rule, &quoted.text)?.next().expect("a match has its root").into_inner())
}
