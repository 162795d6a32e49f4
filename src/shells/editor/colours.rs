//! Syntax highlighting for the expressions inside a puzzle's strings. It is purely lexical, so it works on half-typed
//! expressions too.

use crate::read::document::expression_strings;
use crate::read::syntax::RESERVED;
use std::ops::Range;

/// The kinds of token, by their names in the language server protocol.
pub const KINDS: [&str; 8] = ["keyword", "function", "variable", "property", "number", "string", "comment", "operator"];

pub struct Token {
    /// A token never spans lines.
    pub bytes: Range<usize>,
    pub kind: &'static str,
}

pub fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub fn colours(text: &str) -> Vec<Token> {
    expression_strings(text).into_iter().flat_map(|string| tokens(text, string)).collect()
}

pub fn tokens(text: &str, Range { mut start, end }: Range<usize>) -> Vec<Token> {
    let mut tokens = Vec::new();
    while let Some(first) = text[start..end].chars().next() {
        let rest = &text[start..end];
        let up_to = |ends: &dyn Fn(char) -> bool| {
            rest.char_indices().skip(1).find(|(_, next)| ends(*next)).map_or(rest.len(), |(at, _)| at)
        };
        let is_line_end = |next: char| next == '\n' || next == '\r';
        let (length, kind) = match first {
            '#' => (up_to(&is_line_end), "comment"),
            '\'' | '"' => {
                let inside = up_to(&|next| next == first || is_line_end(next));
                (inside + usize::from(rest[inside..].starts_with(first)), "string")
            }
            '0'..='9' => (up_to(&|next| !is_in_name(next)), "number"),
            _ if is_in_name(first) => {
                let length = up_to(&|next| !is_in_name(next));
                let kind = match &text[..start] {
                    before if before.ends_with('.') && !before.ends_with("..") => "property",
                    _ if RESERVED.contains(&&rest[..length]) => "keyword",
                    _ if rest[length..].starts_with('(') => "function",
                    _ => "variable",
                };
                (length, kind)
            }
            _ if first.is_whitespace() => (up_to(&|next| !next.is_whitespace()), ""),
            _ => (first.len_utf8(), "operator"),
        };
        if !kind.is_empty() {
            tokens.push(Token { bytes: start..start + length, kind });
        }
        start += length;
    }
    tokens
}
