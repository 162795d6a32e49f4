//! Rewords the TOML parser's errors for someone who is writing a puzzle.

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::source::{SourceId, offset_in, shortened};
use std::ops::Range;
use toml::de::DeTable;

/// Explains the first error, and those after it for as long as each is a known slip that affects only its own line. An
/// unclosed bracket or string sets off a cascade of errors, of which only the first is real.
pub fn explain(mut errors: Vec<toml::de::Error>, text: &str, source: SourceId) -> Vec<Diagnostic> {
    const MOST: usize = 20;
    if let Some(error) = broken_long_string(text, source) {
        return vec![error];
    }
    errors.sort_by_key(|error| error.span().map(|bytes| bytes.start));
    let mut diagnostics = Vec::new();
    let mut explained_to = None;
    for error in errors {
        let Some(bytes) = error.span() else {
            return vec![Diagnostic::new(Code::Toml, format!("this is not valid TOML: {}", error.message()))];
        };
        let bytes = text.floor_char_boundary(bytes.start)..text.ceil_char_boundary(bytes.end);
        if explained_to.is_some_and(|end| bytes.start <= end) {
            continue;
        }
        let start = text[..bytes.start].rfind('\n').map_or(0, |at| at + 1);
        let end = text[bytes.start..].find('\n').map_or(text.len(), |at| bytes.start + at);
        let line = Line { text: text[start..end].trim_end(), start, source };
        explained_to = Some(end);
        match line.known_slip(&bytes) {
            Some(diagnostic) if diagnostics.len() < MOST => diagnostics.push(diagnostic),
            _ if diagnostics.is_empty() => return vec![line.other(error.message(), bytes, text)],
            _ => break,
        }
    }
    diagnostics
}

/// A string of several lines that lacks a quote swallows the lines after it, so the parser's own error is far away.
fn broken_long_string(text: &str, source: SourceId) -> Option<Diagnostic> {
    /// Each try parses the whole file.
    const MOST_BYTES_PARSED: usize = 20_000_000;
    let is_pair = |(at, _): &(usize, &str)| !text[..*at].ends_with('"') && !text[at + 2..].starts_with('"');
    let pairs = text.match_indices("\"\"").filter(is_pair).take(MOST_BYTES_PARSED / text.len().max(1));
    for (at, _) in pairs.filter(|_| text.contains("\"\"\"")) {
        let mended = [&text[..at], "\"", &text[at..]].concat();
        if DeTable::parse(&mended).is_ok() {
            let opening = offset_in(&mended, string_at(&mended, at + 1)?);
            let error = Diagnostic::new(Code::Toml, "a string of several lines needs three quotes at each end");
            let error = if opening < at { error.at(source.span(opening..opening + 3), "it opens here") } else { error };
            return Some(error.at(source.span(at..at + 2), "these are only two").help("write `\"\"\"`"));
        }
    }
    let last =
        string_at(text, text.len()).filter(|last| last.starts_with("\"\"\"") && !last[3..].ends_with("\"\"\""))?;
    let opening = text.len() - last.len();
    let error = Diagnostic::new(Code::Toml, "this string is never closed");
    Some(error.at(source.span(opening..opening + 3), "it opens here").help("end it with `\"\"\"`"))
}

struct Line<'t> {
    text: &'t str,
    start: usize,
    source: SourceId,
}

impl Line<'_> {
    fn error(&self, message: impl Into<String>, part: &str, label: &str) -> Diagnostic {
        let start = self.start + offset_in(self.text, part);
        Diagnostic::new(Code::Toml, message).at(self.source.span(start..start + part.len()), label)
    }

    /// The text at `bytes`, if it is a well-formed key. An error there can only mean that the key is a duplicate.
    fn sound_key(&self, bytes: &Range<usize>) -> Option<&str> {
        let key = self.text.get(bytes.start - self.start..bytes.end - self.start)?;
        let is_toml = |text: &str| DeTable::parse(text).is_ok();
        let before = self.text[..bytes.start - self.start].trim_end();
        let starts_entry = before.is_empty() || before.ends_with(['{', ',', '.']);
        let has_value = self.text[bytes.end - self.start..].trim_start().starts_with('=');
        (is_toml(&format!("{key} = 0")) && (starts_entry && has_value || is_toml(self.text))).then_some(key)
    }

    fn known_slip(&self, bytes: &Range<usize>) -> Option<Diagnostic> {
        let at = bytes.start - self.start;
        if let Some(key) = self.sound_key(bytes) {
            let help =
                "give each entry its own name, or put several constraints in an array: `clues = [\"...\", \"...\"]`";
            return Some(self.error(format!("`{key}` is given twice"), key, "the second time").help(help));
        }
        if self.text.contains('\r') {
            let line = self.text.split('\r').next()?;
            let error = self.error("this line ends with a carriage return alone", line, "this line");
            return Some(error.help("save the file with LF or CRLF line endings"));
        }
        let is_unseen = |c: char| !c.is_ascii() && c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}');
        if let Some(space) = self.text.split(['"', '\'', '#']).next()?.matches(is_unseen).next() {
            let message = format!("this looks like a space, but is U+{:04X}", u32::from(space.chars().next()?));
            return Some(self.error(message, space, "here").help("type a plain space in its place"));
        }
        let rule = self.text.trim();
        let start = &rule[..rule.find(['=', '"', '\'', '#']).unwrap_or(rule.len())];
        if !rule.starts_with('[')
            && (start.contains(['<', '>', '!', '(']) && !rule.contains('"') || rule[start.len()..].starts_with("=="))
        {
            let help = format!("write `name = \"{}\"`", shortened(rule, 60));
            return Some(self.error("a constraint needs a name and quotes", rule, "not `name = value`").help(help));
        }
        let (before, value) = self.text.split_once('=')?;
        let key = before.trim();
        let value = value.trim();
        if at < before.len() {
            let is_bare = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
            return (!key.contains(['"', '\'', '[']) && !key.chars().all(is_bare)).then(|| {
                self.error("this key needs quotes", key, "only A-Z, digits, `_` and `-` may stand bare")
                    .help(format!("write `\"{}\" = ...`", shortened(key, 60)))
            });
        }
        if value.starts_with(['“', '”', '‘', '’']) {
            let error = self.error("these are not plain quotes", value, "curly quotes");
            return Some(error.help("write straight quotes: `\"`"));
        }
        (!value.is_empty() && !value.starts_with(['"', '\'', '[', '{'])).then(|| {
            let value = value.split(" #").next().unwrap_or(value).trim_end();
            let error = self.error("this value needs quotes", value, "not a TOML value");
            match value.to_lowercase().as_str() {
                truth @ ("true" | "false") => error.help(format!("write the truth in lower case: `{truth}`")),
                _ => error.help(format!("put quotes round an expression or text: `\"{}\"`", shortened(value, 60))),
            }
        })
    }

    fn other(&self, message: &str, bytes: Range<usize>, file: &str) -> Diagnostic {
        let string = string_at(file, bytes.start).unwrap_or_default();
        let is_closed = string.len() > 1 && string.ends_with(&string[..1]);
        let before = self.text.get(..bytes.start - self.start).unwrap_or(self.text);
        let error = Diagnostic::new(Code::Toml, format!("this is not valid TOML: {message}"));
        let error = error.at(self.source.span(bytes), "here");
        if !string.is_empty() && !is_closed {
            error.help("close the string on its own line, or use `\"\"\"` round one of several lines")
        } else if string.starts_with('"') && string.contains('\\') {
            error.help(
                "a backslash starts an escape: write `\\\\`, use single quotes round the string, \
                 or in a path write `/`",
            )
        } else if before.ends_with('"') {
            error.help("a `\"` ends the string: inside an expression, write a text as `'red'`")
        } else if before.contains(['{', '[']) && !before.starts_with('[') {
            error.help("a range, an expression or a text needs quotes: `\"1..9\"`; values have commas between them")
        } else {
            error.help("each line is a `[heading]` or `name = value`; look too for a bracket left open above")
        }
    }
}

/// The string, quotes included, that reaches a place in the file.
fn string_at(file: &str, place: usize) -> Option<&str> {
    let token = toml_parser::Source::new(file).lex().find(|token| token.span().end() >= place)?;
    token.kind().encoding().map(|_| &file[token.span().start()..token.span().end()])
}
