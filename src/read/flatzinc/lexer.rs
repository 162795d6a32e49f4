//! The tokens of FlatZinc's text form. It is written by hand, since these files run to hundreds of megabytes.

use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::source::{SourceId, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'t> {
    Word(&'t str),
    Integer(i64),
    Float,
    String,
    /// `::` and `..`.
    Colons,
    Dots,
    Mark(u8),
    End,
}

pub struct Lexer<'t> {
    text: &'t str,
    source: SourceId,
    /// The next token, where it starts and ends, and where the one before it ended.
    pub token: Token<'t>,
    start: usize,
    end: usize,
    last_end: usize,
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t str, source: SourceId) -> Result<Self> {
        let mut lexer = Lexer { text, source, token: Token::End, start: 0, end: 0, last_end: 0 };
        lexer.advance()?;
        Ok(lexer)
    }

    pub fn span(&self) -> Span {
        self.source.span(self.start..self.end)
    }

    /// From `first` to the last token that was taken.
    pub fn since(&self, first: Span) -> Span {
        self.source.span(first.start as usize..self.last_end)
    }

    /// Takes the next token.
    pub fn advance(&mut self) -> Result<Token<'t>> {
        self.last_end = self.end;
        self.skip_blanks();
        self.start = self.end;
        let next = match self.text.as_bytes()[self.start..] {
            [] => Token::End,
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                self.skip(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
                Token::Word(&self.text[self.start..self.end])
            }
            [b'0'..=b'9', ..] | [b'-' | b'+', b'0'..=b'9', ..] => self.number()?,
            [b':', b':', ..] => self.two_bytes(Token::Colons),
            [b'.', b'.', ..] => self.two_bytes(Token::Dots),
            [b'"', ..] => self.string()?,
            [byte, ..] => {
                self.end = self.text.ceil_char_boundary(self.start + 1);
                Token::Mark(byte)
            }
        };
        Ok(std::mem::replace(&mut self.token, next))
    }

    /// Takes the token if it is next.
    pub fn eat(&mut self, token: Token<'_>) -> Result<bool> {
        let is_next = self.token == token;
        if is_next {
            self.advance()?;
        }
        Ok(is_next)
    }

    pub fn expect(&mut self, token: Token<'_>) -> Result<()> {
        if self.eat(token)? {
            return Ok(());
        }
        Err(self.expected(&match token {
            Token::Word(word) => format!("`{word}`"),
            Token::Mark(mark) => format!("`{}`", char::from(mark)),
            _ => "`..`".into(),
        }))
    }

    pub fn word(&mut self) -> Result<&'t str> {
        let Token::Word(word) = self.token else { return Err(self.expected("a name")) };
        self.advance()?;
        Ok(word)
    }

    pub fn integer(&mut self) -> Result<i64> {
        let Token::Integer(integer) = self.token else { return Err(self.expected("an integer")) };
        self.advance()?;
        Ok(integer)
    }

    pub fn expected(&self, wanted: &str) -> Diagnostic {
        let label = if self.token == Token::End { "the file ends here" } else { "found this" };
        let error = Diagnostic::new(Code::Syntax, format!("expected {wanted}")).at(self.span(), label);
        error.help("this command reads FlatZinc; for a model, run `minizinc --solver solve model.mzn`")
    }

    fn skip(&mut self, is_skipped: impl Fn(u8) -> bool) {
        self.end += self.text.as_bytes()[self.end..].iter().take_while(|byte| is_skipped(**byte)).count();
    }

    fn rest(&self) -> &[u8] {
        &self.text.as_bytes()[self.end..]
    }

    fn skip_blanks(&mut self) {
        self.skip(|byte| byte.is_ascii_whitespace());
        while self.rest().starts_with(b"%") {
            self.skip(|byte| byte != b'\n' && byte != b'\r');
            self.skip(|byte| byte.is_ascii_whitespace());
        }
    }

    fn two_bytes(&mut self, token: Token<'t>) -> Token<'t> {
        self.end += 2;
        token
    }

    fn number(&mut self) -> Result<Token<'t>> {
        let is_negative = self.rest()[0] == b'-';
        self.end += usize::from(!self.rest()[0].is_ascii_digit());
        let radix = match self.rest() {
            [b'0', b'x', ..] => 16,
            [b'0', b'o', ..] => 8,
            _ => 10,
        };
        self.end += if radix == 10 { 0 } else { 2 };
        let digits = self.end;
        self.skip(|byte| char::from(byte).is_digit(radix));
        if let [b'.', b'0'..=b'9', ..] | [b'e' | b'E', b'0'..=b'9' | b'+' | b'-', ..] = self.rest() {
            self.end += 1;
            self.skip(|byte| byte.is_ascii_digit() || b"eE+-".contains(&byte));
            return Ok(Token::Float);
        }
        let too_large =
            |_| Diagnostic::new(Code::TooLarge, "this is not an integer of 64 bits").at(self.span(), "cannot be held");
        let size = i64::from_str_radix(&self.text[digits..self.end], radix).map_err(too_large)?;
        Ok(Token::Integer(if is_negative { -size } else { size }))
    }

    fn string(&mut self) -> Result<Token<'t>> {
        self.end += 1;
        loop {
            self.skip(|byte| !b"\"\\\n".contains(&byte));
            match self.rest() {
                [b'"', ..] => break,
                [b'\\', b'"' | b'\\', ..] => self.end += 2,
                [b'\\', ..] => self.end += 1,
                _ => {
                    let error = Diagnostic::new(Code::Syntax, "this string is never closed");
                    return Err(error.at(self.span(), "it starts here"));
                }
            }
        }
        self.end += 1;
        Ok(Token::String)
    }
}
