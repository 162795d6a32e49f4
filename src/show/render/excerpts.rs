//! The excerpts of source around a diagnostic's labels. miette is given only these, since it counts columns in bytes,
//! draws one file at a time, and cannot draw a very long line.

use super::terminal::{is_unsafe, printable, printable_lines};
use crate::base::source::{Sources, Span};
use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};
use std::ops::Range;

/// How many characters of a line are shown on each side of a label.
const MARGIN: usize = 90;
/// How many bytes are shown of one line of the label itself.
const LONGEST_LABEL: usize = 160;
const MOST_LINES_IN_A_LABEL: usize = 8;

#[derive(Default)]
pub struct Excerpts {
    text: String,
    pieces: Vec<Piece>,
    pub labels: Vec<LabeledSpan>,
}

struct Piece {
    bytes: Range<usize>,
    /// `file:line:column`.
    heading: String,
    line: usize,
}

/// A stretch of one source, and the labels in it.
struct Window<'l> {
    span: Span,
    labels: Vec<Label<'l>>,
}

struct Label<'l> {
    /// Its index among the diagnostic's labels.
    rank: usize,
    span: Span,
    words: &'l str,
}

/// The bytes in the first `most` characters of a line.
fn reach(characters: impl Iterator<Item = char>, most: usize) -> u32 {
    characters.take(most).take_while(|character| *character != '\n').map(char::len_utf8).sum::<usize>() as u32
}

fn window<'l>(sources: &Sources, rank: usize, mut label: Span, words: &'l str) -> Window<'l> {
    let text = &sources.get(label.source).text;
    // The end of a file is shown after its last line, not on an empty one.
    label.start = text.floor_char_boundary(text.trim_end().len().min(label.start as usize)) as u32;
    let mut length = 0;
    for line in sources.text(label).trim_end().split_inclusive('\n').take(MOST_LINES_IN_A_LABEL) {
        let kept = &line[..line.floor_char_boundary(LONGEST_LABEL)];
        length += kept.len();
        if kept.len() < line.len() {
            break;
        }
    }
    label.end = label.start + sources.text(label)[..length].trim_end().len() as u32;
    let start = label.start - reach(text[..label.start as usize].chars().rev(), MARGIN);
    let end = label.end + reach(text[label.end as usize..].chars(), MARGIN);
    Window { span: Span { start, end, ..label }, labels: vec![Label { rank, span: label, words }] }
}

impl Excerpts {
    pub fn new(sources: &Sources, labels: &[(Span, String)]) -> Self {
        let mut windows: Vec<_> =
            labels.iter().enumerate().map(|(rank, (span, words))| window(sources, rank, *span, words)).collect();
        windows.sort_by_key(|window| window.span);
        windows.dedup_by(|next, kept| {
            let touches = next.span.source == kept.span.source && next.span.start <= kept.span.end + 1;
            if touches {
                kept.span.end = kept.span.end.max(next.span.end);
                kept.labels.append(&mut next.labels);
            }
            touches
        });
        for window in &mut windows {
            window.labels.sort_by_key(|label| label.rank);
        }
        windows.sort_by_cached_key(|window| window.labels[0].rank);
        let mut excerpts = Excerpts::default();
        for window in &windows {
            excerpts.add(sources, window);
        }
        excerpts
    }

    fn add(&mut self, sources: &Sources, window: &Window<'_>) {
        let source = sources.get(window.span.source);
        let start = self.text.len();
        let before = &source.text[..window.span.start as usize];
        let after = &source.text[window.span.end as usize..];
        self.text += if before.is_empty() || before.ends_with('\n') { "" } else { "…" };
        for Label { span, words, .. } in &window.labels {
            let offset = self.text.len() + (span.start - window.span.start) as usize;
            let words = if words.is_empty() { None } else { Some(printable_lines(words)) };
            self.labels.push(LabeledSpan::new(words, offset, span.bytes().len()));
        }
        // Each replacement has as many bytes as the character that it replaces, so that the labels' offsets stay valid.
        self.text.extend(sources.text(window.span).chars().map(|character| match character {
            '\r' => ' ',
            _ if is_unsafe(character) && !matches!(character, '\n' | '\t') => {
                ['?', '¿', '\u{fffd}'][character.len_utf8() - 1]
            }
            _ => character,
        }));
        self.text += if after.is_empty() || after.starts_with('\n') { "\n" } else { "…\n" };
        let heading = printable(&source.address(window.labels[0].span.start as usize)).into_owned();
        self.pieces.push(Piece { bytes: start..self.text.len(), heading, line: source.position(before.len()).0 - 1 });
        // A gap, so that no label is at the end of one piece and the start of the next.
        self.text += "\n\n";
    }
}

impl SourceCode for Excerpts {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let holds =
            |piece: &&Piece| piece.bytes.start <= span.offset() && span.offset() + span.len() <= piece.bytes.end;
        let piece = self.pieces.iter().find(holds).ok_or(MietteError::OutOfBounds)?;
        let text = &self.text[piece.bytes.clone()];
        let (heading, bytes, lines) = (piece.heading.clone(), piece.bytes.clone().into(), text.lines().count());
        Ok(Box::new(MietteSpanContents::new_named(heading, text.as_bytes(), bytes, piece.line, 0, lines)))
    }
}
