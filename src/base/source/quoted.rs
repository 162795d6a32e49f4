//! The map from a decoded string back to the file.

use super::{SourceId, Span};
use std::ops::Range;

/// A decoded string that can map its offsets back to the file. Escapes and line continuations make the two differ.
#[derive(Clone, Debug)]
pub struct Quoted {
    pub text: String,
    /// The whole string, quotes included.
    pub span: Span,
    /// Where each piece of `text` starts, and the bytes of the file that it came from.
    pieces: Vec<(usize, Range<usize>)>,
}

impl Quoted {
    pub fn new(span: Span) -> Self {
        Quoted { text: String::new(), span, pieces: Vec::new() }
    }

    /// For a source that consists of this text alone, such as the value of a flag.
    pub fn whole(source: SourceId, text: &str) -> Self {
        let mut quoted = Quoted::new(source.span(0..text.len()));
        quoted.push(text, 0..text.len());
        quoted
    }

    pub fn push(&mut self, piece: &str, origin: Range<usize>) {
        if !piece.is_empty() {
            self.pieces.push((self.text.len(), origin));
            self.text.push_str(piece);
        }
    }

    /// Some bytes of `text`, which still know their place.
    pub fn slice(&self, bytes: Range<usize>) -> Quoted {
        let mut slice = Quoted::new(self.locate(bytes.clone()));
        let cuts = self.pieces.iter().map(|(at, _)| *at).filter(|at| bytes.contains(at));
        let cuts = Vec::from_iter([bytes.start].into_iter().chain(cuts).chain([bytes.end]));
        for piece in cuts.windows(2).map(|pair| pair[0]..pair[1]) {
            slice.push(&self.text[piece.clone()], self.locate(piece).bytes());
        }
        slice
    }

    /// The place in the file of some bytes of `text`.
    pub fn locate(&self, bytes: Range<usize>) -> Span {
        if self.pieces.is_empty() {
            return self.span;
        }
        let start = self.offset(bytes.start, self.pieces.partition_point(|(at, _)| *at <= bytes.start));
        let end = self.offset(bytes.end, self.pieces.partition_point(|(at, _)| *at < bytes.end).max(1));
        self.span.source.span(start..end.max(start))
    }

    fn offset(&self, decoded: usize, next_piece: usize) -> usize {
        let (at, origin) = &self.pieces[next_piece - 1];
        let piece_end = self.pieces.get(next_piece).map_or(self.text.len(), |(next, _)| *next);
        if decoded == piece_end { origin.end } else { origin.start + (decoded - at) }
    }
}
