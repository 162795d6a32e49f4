//! Decodes a TOML string or key again, this time noting where each piece came from.

use crate::base::source::{Quoted, Span, offset_in};
use toml_parser::Raw;
use toml_parser::decoder::{Encoding, StringBuilder};

/// `written` must be a valid TOML string or key, exactly as it appears at `span`.
pub fn decode(written: &str, span: Span) -> Quoted {
    let encodings = [
        ("\"\"\"", Encoding::MlBasicString),
        ("'''", Encoding::MlLiteralString),
        ("\"", Encoding::BasicString),
        ("'", Encoding::LiteralString),
    ];
    let mut pieces = Pieces { written, quoted: Quoted::new(span), done: 0 };
    match encodings.into_iter().find(|(quote, _)| written.starts_with(quote)) {
        Some((_, encoding)) => {
            let raw = Raw::new_unchecked(written, Some(encoding), toml_parser::Span::new_unchecked(0, written.len()));
            let _kind = raw.decode_scalar(&mut pieces, &mut ());
        }
        None => pieces.add(written, 0, written.len()),
    }
    pieces.quoted
}

struct Pieces<'t> {
    written: &'t str,
    quoted: Quoted,
    /// How much of `written` is accounted for.
    done: usize,
}

impl Pieces<'_> {
    fn add(&mut self, piece: &str, start: usize, length: usize) {
        let base = self.quoted.span.start as usize;
        self.done = start + length;
        self.quoted.push(piece, base + start..base + self.done);
    }
}

impl<'t> StringBuilder<'t> for Pieces<'t> {
    fn clear(&mut self) {
        self.quoted = Quoted::new(self.quoted.span);
    }

    /// The decoder passes slices of `written`.
    fn push_str(&mut self, piece: &'t str) -> bool {
        if !piece.is_empty() {
            self.add(piece, offset_in(self.written, piece), piece.len());
        }
        true
    }

    /// Only an escape arrives as a character. A backslash before white space is a line continuation instead.
    fn push_char(&mut self, escaped: char) -> bool {
        let bytes = self.written.as_bytes();
        let is_escape = |at: &usize| bytes[*at] == b'\\' && !bytes[at + 1].is_ascii_whitespace();
        let start = (self.done..bytes.len() - 1).find(is_escape).unwrap_or(self.done);
        let length = match bytes[start + 1] {
            b'x' => 4,
            b'u' => 6,
            b'U' => 10,
            _ => 2,
        };
        self.add(escaped.encode_utf8(&mut [0; 4]), start, length);
        true
    }
}
