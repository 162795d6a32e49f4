//! FlatZinc's text form.

use super::argument::{Argument, unsupported_floats, unsupported_sets};
use super::file::{File, Variable, unbounded, unknown_name};
use super::lexer::Lexer;
use super::lexer::Token::{self, Mark, Word};
use crate::base::diagnostic::{Code, Diagnostic, Result, counted};
use crate::base::source::{SourceId, Span};
use crate::model::IntSet;
use rustc_hash::FxHashMap;

/// The limit on nesting. Only annotations nest, and a real search annotation has just a few levels.
const DEEPEST: usize = 100;
/// The limit on an array of variables that is declared without a value, since a tiny file could otherwise ask for any
/// amount of memory.
const LONGEST_BARE_ARRAY: i64 = 4_000_000;

struct Parser<'t> {
    lexer: Lexer<'t>,
    names: FxHashMap<&'t str, Argument>,
    file: File,
    /// How many brackets are open, and whether the parser is in an annotation, where floats and unknown names are
    /// allowed.
    depth: usize,
    is_in_annotation: bool,
}

/// The type of a declaration, or of each member of an array.
enum Type {
    Parameter,
    Variable(Variable),
}

pub fn read(text: &str, source: SourceId) -> Result<File> {
    let mut parser = Parser {
        lexer: Lexer::new(text, source)?,
        names: FxHashMap::default(),
        file: File::default(),
        depth: 0,
        is_in_annotation: false,
    };
    loop {
        match parser.lexer.token {
            Word("predicate") => parser.skip_predicate()?,
            Word("constraint") => parser.constraint()?,
            Word("solve") => break,
            Token::End => return Err(parser.lexer.expected("a `solve` item")),
            _ => parser.declaration()?,
        }
        parser.lexer.expect(Mark(b';'))?;
    }
    parser.solve()?;
    parser.lexer.eat(Mark(b';'))?;
    if parser.lexer.token != Token::End {
        return Err(parser.lexer.expected("nothing after the `solve` item"));
    }
    Ok(parser.file)
}

impl<'t> Parser<'t> {
    fn skip_predicate(&mut self) -> Result<()> {
        while !matches!(self.lexer.token, Mark(b';') | Token::End) {
            self.lexer.advance()?;
        }
        Ok(())
    }

    fn constraint(&mut self) -> Result<()> {
        self.lexer.advance()?;
        let start = self.lexer.span();
        let name = self.lexer.word()?;
        self.lexer.expect(Mark(b'('))?;
        let arguments = self.list(b')')?;
        let span = self.lexer.since(start);
        let defined = self.annotation("defines_var")?;
        self.file.call(name, arguments, defined.and_then(|defined| defined.first()?.as_variable()), span)
    }

    fn solve(&mut self) -> Result<()> {
        self.lexer.advance()?;
        while self.lexer.eat(Token::Colons)? {
            self.is_in_annotation = true;
            let annotation = self.expression()?;
            self.file.search.push(annotation);
        }
        self.is_in_annotation = false;
        let start = self.lexer.span();
        let Word(method @ ("satisfy" | "minimize" | "maximize")) = self.lexer.token else {
            return Err(self.lexer.expected("`satisfy`, `minimize` or `maximize`"));
        };
        self.lexer.advance()?;
        if method != "satisfy" {
            let objective = self.expression()?;
            self.file.optimise(method, objective, self.lexer.since(start))?;
        }
        Ok(())
    }

    fn declaration(&mut self) -> Result<()> {
        let start = self.lexer.span();
        let length = if self.lexer.eat(Word("array"))? { Some(self.array_length()?) } else { None };
        let kind = self.declared_type()?;
        self.lexer.expect(Mark(b':'))?;
        let name_span = self.lexer.span();
        let name = self.lexer.word()?;
        let output = self.annotation(if length.is_some() { "output_array" } else { "output_var" })?;
        let given = if self.lexer.eat(Mark(b'='))? { Some(self.expression()?) } else { None };
        let span = self.lexer.since(start);
        let value = match (kind, length) {
            (Type::Parameter, _) => given.ok_or_else(|| self.lexer.expected("`=` and a value"))?,
            (Type::Variable(variable), None) => self.file.declare(variable, given, span)?,
            (Type::Variable(variable), Some(length)) => {
                if given.is_none() && length > LONGEST_BARE_ARRAY {
                    let message = format!("this makes more than {}", counted(LONGEST_BARE_ARRAY, "variable"));
                    return Err(Diagnostic::new(Code::Limit, message).at(span, "past the limit"));
                }
                let members = match given {
                    Some(given) => given.items().iter().cloned().map(Some).collect(),
                    None => vec![None; length as usize],
                };
                let member = |value| self.file.declare(variable.clone(), value, span);
                Argument::Array(members.into_iter().map(member).collect::<Result<_>>()?)
            }
        };
        if length.is_some_and(|length| !matches!(&value, Argument::Array(items) if items.len() as i64 == length)) {
            let message = format!("`{name}` is not an array of the length that it declares");
            return Err(Diagnostic::new(Code::WrongSize, message).at(span, "here"));
        }
        if let Some(arguments) = output {
            let axes = arguments.iter().flat_map(Argument::items).filter_map(Argument::as_set).cloned();
            self.file.output(name, value.clone(), axes.collect(), span)?;
        }
        match self.names.insert(name, value) {
            Some(_) => Err(Diagnostic::new(Code::DuplicateName, format!("`{name}` is declared twice"))
                .at(name_span, "the second time")),
            None => Ok(()),
        }
    }

    fn array_length(&mut self) -> Result<i64> {
        self.lexer.expect(Mark(b'['))?;
        if !self.lexer.eat(Token::Integer(1))? {
            return Err(self.lexer.expected("an index set that starts at 1"));
        }
        self.lexer.expect(Token::Dots)?;
        let length = self.lexer.integer()?.max(0);
        self.lexer.expect(Mark(b']'))?;
        self.lexer.expect(Word("of"))?;
        Ok(length)
    }

    fn declared_type(&mut self) -> Result<Type> {
        let is_variable = self.lexer.eat(Word("var"))?;
        let span = self.lexer.span();
        let is_truth = self.lexer.token == Word("bool");
        let domain = match self.lexer.token {
            Word("float") | Token::Float => return Err(unsupported_floats(span)),
            Word("set") if is_variable => return Err(unsupported_sets(span)),
            Word("set") => {
                self.lexer.advance()?;
                self.lexer.expect(Word("of"))?;
                if !self.lexer.eat(Word("int"))? {
                    self.domain()?;
                }
                return Ok(Type::Parameter);
            }
            Word("bool" | "int") => {
                self.lexer.advance()?;
                if is_truth { IntSet::between(0, 1) } else { unbounded() }
            }
            _ => self.domain()?,
        };
        Ok(if is_variable { Type::Variable(Variable { is_truth, domain }) } else { Type::Parameter })
    }

    fn domain(&mut self) -> Result<IntSet> {
        let start = self.lexer.span();
        if !matches!(self.lexer.token, Token::Integer(_) | Mark(b'{')) {
            return Err(self.lexer.expected("a type, a constraint or `solve`"));
        }
        if let Argument::Set(domain) = self.expression()? {
            return Ok(domain);
        }
        Err(Diagnostic::new(Code::Syntax, "expected a set of integers").at(self.lexer.since(start), "found this"))
    }

    /// Reads the annotations of an item, and gives the arguments of the one that is wanted.
    fn annotation(&mut self, wanted: &str) -> Result<Option<Vec<Argument>>> {
        let mut found = None;
        self.is_in_annotation = true;
        while self.lexer.eat(Token::Colons)? {
            if self.lexer.eat(Token::String)? {
                continue;
            }
            let name = self.lexer.word()?;
            let arguments = if self.lexer.eat(Mark(b'('))? { self.list(b')')? } else { Vec::new() };
            if name == wanted {
                found = Some(arguments);
            }
        }
        self.is_in_annotation = false;
        Ok(found)
    }

    /// Parses a comma-separated list up to `closing`. The opening bracket has been taken already.
    fn list(&mut self, closing: u8) -> Result<Vec<Argument>> {
        if self.depth == DEEPEST {
            return Err(Diagnostic::new(Code::Limit, format!("this is nested more than {DEEPEST} deep"))
                .at(self.lexer.span(), "here"));
        }
        self.depth += 1;
        let mut items = Vec::new();
        while !self.lexer.eat(Mark(closing))? {
            items.push(self.expression()?);
            if !self.lexer.eat(Mark(b','))? {
                self.lexer.expect(Mark(closing))?;
                break;
            }
        }
        self.depth -= 1;
        Ok(items)
    }

    fn expression(&mut self) -> Result<Argument> {
        let span = self.lexer.span();
        if matches!(self.lexer.token, Token::Colons | Token::Dots | Token::End)
            || matches!(self.lexer.token, Mark(mark) if !b"[{".contains(&mark))
        {
            return Err(self.lexer.expected("a value"));
        }
        Ok(match self.lexer.advance()? {
            Token::Integer(low) if self.lexer.eat(Token::Dots)? => {
                Argument::Set(IntSet::between(low, self.lexer.integer()?))
            }
            Token::Integer(integer) => Argument::Integer(integer),
            Word("true") => Argument::Truth(true),
            Word("false") => Argument::Truth(false),
            Word(name) => self.named(name, span)?,
            Mark(b'[') => Argument::Array(self.list(b']')?.into()),
            Mark(_) => {
                let members = self.list(b'}')?;
                match members.iter().map(Argument::as_integer).collect() {
                    Some(set) => Argument::Set(set),
                    None => Argument::Other,
                }
            }
            Token::Float if !self.is_in_annotation => return Err(unsupported_floats(span)),
            _ => {
                if self.lexer.eat(Token::Dots)? {
                    self.lexer.advance()?;
                }
                Argument::Other
            }
        })
    }

    fn named(&mut self, name: &'t str, span: Span) -> Result<Argument> {
        if self.is_in_annotation && self.lexer.eat(Mark(b'('))? {
            return Ok(Argument::annotation(name, self.list(b')')?));
        }
        let value = match self.names.get(name) {
            Some(value) => value.clone(),
            None if self.is_in_annotation => return Ok(Argument::annotation(name, Vec::new())),
            None => return Err(unknown_name(name, span)),
        };
        if !self.lexer.eat(Mark(b'['))? {
            return Ok(value);
        }
        let key = self.lexer.integer()?;
        self.lexer.expect(Mark(b']'))?;
        let member = usize::try_from(key - 1).ok().and_then(|place| value.items().get(place)).cloned();
        member.ok_or_else(|| {
            Diagnostic::new(Code::MissingKey, format!("`{name}` has no key {key}"))
                .at(self.lexer.since(span), "no such key")
        })
    }
}
