//! Turns the place where parsing stopped into a message about what was probably meant.

use super::{ParseError, RESERVED, Rule};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::source::{Quoted, Span, shortened};
use pest::error::{ErrorVariant, InputLocation};
use std::ops::Range;

/// Spellings from other languages and from typeset text, with ours. Longer ones come before their prefixes.
const HABITS: &[(&[&str], &str)] = &[
    (&["<=>", "<==>", "↔", "⇔", "iff"], "<->"),
    (&["==>", "=>", "→", "⇒", "implies"], "->"),
    (&["<>", "!==", "=/=", "~=", "/=", "≠", "xor", "is not"], "!="),
    (&["=<", "≤"], "<="),
    (&["≥"], ">="),
    (&["===", "=", "is"], "=="),
    (&["&&", "/\\", "&", "∧", "AND", "And", ";"], "and"),
    (&["||", "\\/", "|", "∨", "OR", "Or"], "or"),
    (&["!", "~", "¬", "NOT"], "not"),
    (&["^"], "**"),
    (&["mod"], "%"),
    (&["div"], "//"),
    (&["×", "·", "⋅"], "*"),
    (&["÷"], "/"),
    (&["−", "–", "—"], "-"),
    (&["...", "…", "to"], ".."),
    (&["step"], "by"),
    (&["∈", "IN"], "in"),
    (&["∉"], "not in"),
    (&["where"], "if"),
    (&["elif", "elseif"], "else if"),
    (&["，", "、"], ","),
];

/// How many bytes before the error a foreign spelling may start. The parser may have accepted a prefix of it, such as
/// the `==` of `===`.
const LONGEST_LOOK_BACK: usize = 3;
/// A message quotes no more than this, so that it stays on a line.
const LONGEST_QUOTED_KEY: usize = 60;
const LONGEST_QUOTED_TOKEN: usize = 40;

/// The limit on a tree's depth, which protects the stack of every later pass, since they all recurse.
pub const DEEPEST: usize = 250;

pub fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::new(Code::Limit, "this expression is nested too deeply")
        .at(span, format!("more than {DEEPEST} levels"))
        .help("name some of its parts under `[define]`")
}

pub fn bad_name(error: &ParseError, key: &Quoted) -> Diagnostic {
    let at = position(error);
    let found = token(&key.text[at..]);
    if RESERVED.contains(&found) {
        return Diagnostic::new(Code::BadName, format!("`{found}` is a reserved word"))
            .at(key.locate(at..at + found.len()), "cannot be a name")
            .help(format!("choose another name, such as `{found}_`"));
    }
    Diagnostic::new(Code::BadName, format!("`{}` is not a name", shortened(&key.text, LONGEST_QUOTED_KEY)))
        .at(key.span, "expressions could not refer to this")
        .help("a name has letters, digits and `_`, and does not start with a digit")
}

pub fn explain(error: &ParseError, quoted: &Quoted) -> Diagnostic {
    let at = position(error);
    let ErrorVariant::ParsingError { positives, .. } = &error.variant else {
        return too_deep(quoted.locate(at..at + token(&quoted.text[at..]).len()));
    };
    let stop = Stop { quoted, at, before: &quoted.text[..at], found: token(&quoted.text[at..]), expected: positives };
    stop.empty()
        .or_else(|| stop.foreign_number())
        .or_else(|| stop.habit())
        .or_else(|| stop.foreign_form())
        .or_else(|| stop.unfinished_form())
        .or_else(|| stop.unbalanced())
        .unwrap_or_else(|| stop.unexpected())
}

fn position(error: &ParseError) -> usize {
    match error.location {
        InputLocation::Pos(at) | InputLocation::Span((at, _)) => at,
    }
}

fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The word or the one character that `text` starts with.
fn token(text: &str) -> &str {
    let word = text.find(|c| !is_word_part(c)).unwrap_or(text.len());
    &text[..text.ceil_char_boundary(word.max(1))]
}

/// Whether `text` starts with `spelling`, and not just with a longer word that does.
fn starts_with_spelling(text: &str, spelling: &str) -> bool {
    let Some(after) = text.strip_prefix(spelling) else { return false };
    !(spelling.starts_with(is_word_part) && after.starts_with(is_word_part))
}

/// Where the parser stopped.
struct Stop<'a> {
    quoted: &'a Quoted,
    at: usize,
    before: &'a str,
    /// The token at which the parser stopped. Empty at the end of the text.
    found: &'a str,
    expected: &'a [Rule],
}

impl Stop<'_> {
    fn error(&self, message: impl Into<String>, bytes: Range<usize>, label: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Code::Syntax, message).at(self.quoted.locate(bytes), label)
    }

    /// The bytes to point at: the token that was found or, at the end of the text, the last character.
    fn here(&self) -> Range<usize> {
        match self.before.trim_end().char_indices().next_back() {
            Some((at, last)) if self.found.is_empty() => at..at + last.len_utf8(),
            _ => self.at..self.at + self.found.len(),
        }
    }

    fn after_operand(&self) -> bool {
        self.expected.contains(&Rule::operator)
    }

    fn empty(&self) -> Option<Diagnostic> {
        let is_blank = |line: &str| matches!(token(line.trim()), "" | "#");
        if !self.found.is_empty() || !self.before.lines().all(is_blank) {
            return None;
        }
        let error = Diagnostic::new(Code::Syntax, "this expression is empty").at(self.quoted.span, "nothing here");
        Some(error.help("write an expression between the quotes, or delete the entry"))
    }

    fn foreign_number(&self) -> Option<Diagnostic> {
        let after = &self.quoted.text[self.at + self.found.len()..];
        let follows_digit = self.before.ends_with(|c: char| c.is_ascii_digit());
        let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let (message, help) = match self.found {
            "|" if !self.after_operand() => ("bars are no absolute value here", "write `abs(a - b)`"),
            "," if follows_digit && token(after).len() == 3 && is_digits(token(after)) => {
                ("a number has no commas", "write `1000` or `1_000`, and a list in `[...]`")
            }
            word if follows_digit && word.strip_prefix(['e', 'E']).is_some_and(is_digits) => {
                ("a number has no exponent", "write `10**3`")
            }
            _ => return None,
        };
        Some(self.error(message, self.here(), "here").help(help))
    }

    fn habit(&self) -> Option<Diagnostic> {
        for start in self.at.saturating_sub(LONGEST_LOOK_BACK)..=self.at {
            let Some(rest) = self.quoted.text.get(start..) else { continue };
            for (spellings, ours) in HABITS {
                let Some(theirs) = spellings.iter().find(|theirs| starts_with_spelling(rest, theirs)) else { continue };
                let end = start + theirs.len();
                if end > self.at {
                    let error =
                        self.error(format!("`{theirs}` is not an operator"), start..end, format!("write `{ours}`"));
                    return Some(error.help(format!("write `{ours}` instead of `{theirs}`")));
                }
            }
        }
        None
    }

    fn foreign_form(&self) -> Option<Diagnostic> {
        let (message, help) = match self.found {
            "‘" | "’" | "“" | "”" | "`" => {
                ("these are not plain quotes", "write a text in straight quotes: `'red'`")
            }
            "'" | "\"" if !self.after_operand() => ("this text is never closed", "end it with the same quote"),
            ":" => ("`:` has no meaning here", "a range or slice is `1..3`, and includes both ends"),
            "?" => ("`?` has no meaning here", "write `if condition then a else b`"),
            "{" | "}" => ("braces have no meaning here", "write a list: `[1, 2, 3]`"),
            "endif" => ("`if` needs no `endif`", "delete it; use parentheses to end an `if` early"),
            "." if self.before.ends_with("..") => ("a range has two dots", "write `1..9`"),
            "." if !self.after_operand() => ("a number starts with a digit", "write `0.5`, or a range with both ends"),
            "(" if self.before.trim_end().ends_with(')') && self.before.contains(" in ") => {
                ("the loop comes after the expression", "write `x[i] != i for i in 1..n`, or `sum(x[i] for i in 1..n)`")
            }
            "if" if self.after_operand() => {
                ("the condition comes first", "write `if condition then a else b`, or `condition -> rule`")
            }
            "for" if self.after_operand() => (
                "a loop cannot stand here",
                "a loop stands in `[...]`, as a function's only argument, or as a constraint",
            ),
            "for" => ("the loop comes after the expression", "write `x[i] != i for i in 1..n`"),
            _ => return None,
        };
        Some(self.error(message, self.here(), "here").help(help))
    }

    fn unfinished_form(&self) -> Option<Diagnostic> {
        let ends_operand = matches!(self.found, "" | ")" | "]" | "," | "else" | "then");
        let (word, help) = if self.expected.contains(&Rule::else_word) && ends_operand {
            ("else", "an `if` always has an `else`; for a rule that only sometimes applies, write `condition -> rule`")
        } else if self.expected.contains(&Rule::then_word) {
            ("then", "write `if condition then a else b`")
        } else if self.expected.contains(&Rule::in_word) {
            ("in", "write `for i in 1..n`, or `for (u, v) in edges`")
        } else {
            return None;
        };
        let side = if self.found.is_empty() { "after" } else { "before" };
        let label = format!("expected `{word}` {side} this");
        Some(self.error(format!("`{word}` is missing"), self.here(), label).help(help))
    }

    /// The innermost bracket that is still open, and its closing partner.
    fn open_bracket(&self) -> Option<(usize, &'static str)> {
        let mut open = Vec::new();
        let mut skip_to = None;
        for (at, c) in self.before.char_indices() {
            match (skip_to, c) {
                (Some(end), _) if c == end => skip_to = None,
                (None, '\'' | '"') => skip_to = Some(c),
                (None, '#') => skip_to = Some('\n'),
                (None, '(') => open.push((at, ")")),
                (None, '[') => open.push((at, "]")),
                (None, ')' | ']') => drop(open.pop()),
                _ => {}
            }
        }
        open.pop()
    }

    fn unbalanced(&self) -> Option<Diagnostic> {
        Some(match (self.found, self.open_bracket()) {
            ("", Some((at, closer))) if self.after_operand() => self
                .error("this bracket is never closed", at..at + 1, "opened here")
                .help(format!("add the `{closer}`")),
            (")" | "]", None) => self
                .error(format!("this `{}` closes nothing", self.found), self.here(), "no bracket is open")
                .help("delete it, or add its opening partner"),
            (")" | "]", Some((at, closer))) if closer != self.found => self
                .error(format!("expected `{closer}`, found `{}`", self.found), self.here(), "the wrong kind")
                .at(self.quoted.locate(at..at + 1), "opened here")
                .help(format!("close it with `{closer}`")),
            _ => return None,
        })
    }

    fn unexpected(&self) -> Diagnostic {
        let found = shortened(self.found, LONGEST_QUOTED_TOKEN);
        if self.found.is_empty() {
            return self.error("the expression ends too soon", self.here(), "something must follow this");
        }
        if !self.after_operand() {
            let wants_word = self.expected == [Rule::word];
            let wanted = match self.expected {
                _ if wants_word => "a word",
                [.., Rule::name | Rule::binding | Rule::patterns | Rule::tuple] => "a name",
                _ => "a value",
            };
            let error = self.error(format!("expected {wanted}, found `{found}`"), self.here(), "cannot stand here");
            return match self.found {
                word if RESERVED.contains(&word) => error.help(format!("`{word}` is a reserved word")),
                _ if wants_word => error.help("write any other key in brackets: `row['Unit price']`, `x[1]`"),
                _ => error.help(format!("put {wanted} before it, or delete it")),
            };
        }
        let error = self.error(format!("expected an operator, found `{found}`"), self.here(), "cannot stand here");
        let gap = &self.before[self.before.trim_end().len()..];
        let starts_value = self.found.starts_with(|c| is_word_part(c) || c == '(');
        match self.found {
            "not" => error.help("`not` goes before a truth, or in `not in`; for unequal values write `!=`"),
            "," if !self.before.contains(['=', '<', '>', '(']) => {
                error.help("write a list in brackets: `[1, 2, 3]`, `['red', 'green']`")
            }
            "," => error.help("join truths with `and`, or write a list in `[...]`"),
            _ if gap.contains('\n') && starts_value => {
                error.help("a line break is only a space: join the lines with `and`, or write an array of strings")
            }
            _ if starts_value && self.before.ends_with(|c: char| c.is_ascii_digit() || c == ')') => {
                error.help("multiplication needs `*`: write `2 * x`")
            }
            _ if starts_value => error.help("an operator or a comma is missing before it"),
            _ => error.help(format!("`{found}` has no meaning in an expression")),
        }
    }
}
